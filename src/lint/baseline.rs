//! The findings that a repository already had, so that only new ones block.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::diagnostic::{Finding, Severity};
use crate::error::ProjectError;

const VERSION: u32 = 1;

/// No line number, so that an entry outlives edits elsewhere in the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct KnownFinding {
    file: String,
    rule: String,
    queue: Option<String>,
    property: Option<String>,
}

impl KnownFinding {
    fn new(file: &str, rule: &str, queue: &Option<String>, property: Option<&String>) -> Self {
        Self { file: file.to_owned(), rule: rule.to_owned(), queue: queue.clone(), property: property.cloned() }
    }

    /// A finding with members has an entry for each, so that it cannot take in a new one unseen.
    fn of(file: &str, finding: &Finding) -> Vec<Self> {
        if finding.members.is_empty() {
            vec![Self::new(file, finding.rule, &finding.queue, finding.property.as_ref())]
        } else {
            finding.members.iter().map(|it| Self::new(file, finding.rule, &it.queue, Some(&it.property))).collect()
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    findings: Vec<KnownFinding>,
}

/// How many findings of each kind are known. One more of the same kind is new.
#[derive(Debug, Default)]
pub struct Baseline(BTreeMap<KnownFinding, usize>);

impl Baseline {
    pub fn parse(text: &str) -> Result<Self, ProjectError> {
        let stored: Stored = serde_json::from_str(text).map_err(|error| ProjectError::NotABaseline(error.into()))?;
        if stored.version != VERSION {
            return Err(ProjectError::BaselineVersion(stored.version));
        }
        Ok(Self(count(stored.findings)))
    }

    pub fn text(&self) -> String {
        let findings = self.0.iter().flat_map(|(entry, &times)| std::iter::repeat_n(entry.clone(), times)).collect();
        format!("{:#}\n", serde_json::json!(Stored { version: VERSION, findings }))
    }

    /// How many files have entries, other than `these`.
    pub fn other_files(&self, these: impl Fn(&str) -> bool) -> usize {
        BTreeSet::from_iter(self.0.keys().map(|entry| &entry.file).filter(|file| !these(file))).len()
    }

    /// Replaces what is known of `file` with its findings of at least this severity. Refusals are never recorded.
    ///
    /// Returns how many findings that is, as `check` counts them: one with several entries is one, and so is one that
    /// several releases have.
    pub fn record<'v>(
        &mut self,
        file: &str,
        verdicts: impl IntoIterator<Item = &'v Verdict>,
        least: Severity,
    ) -> usize {
        self.0.retain(|entry, _| entry.file != file);
        let mut findings = BTreeMap::new();
        for verdict in verdicts {
            let blocking = verdict.lints.iter().filter(|finding| finding.severity >= least);
            let entries: Vec<_> = blocking.map(|finding| KnownFinding::of(file, finding)).collect();
            keep_most(&mut self.0, count(entries.iter().flatten().cloned()));
            keep_most(&mut findings, count(entries));
        }
        findings.values().sum()
    }

    /// Takes in what `other` knows of `file`. A finding that both know is still one finding.
    pub fn include(&mut self, other: &Self, file: &str) {
        let own = other.0.iter().filter(|(entry, _)| entry.file == file);
        keep_most(&mut self.0, own.map(|(entry, &times)| (entry.clone(), times)));
    }

    /// Forgets the files that are gone.
    pub fn keep_files(&mut self, exists: impl Fn(&str) -> bool) {
        self.0.retain(|entry, _| exists(&entry.file));
    }

    pub fn subtract(&self, file: &str, verdict: &mut Verdict) {
        let before = verdict.lints.len();
        let mut seen = BTreeMap::<KnownFinding, usize>::new();
        let mut is_new = |entry: KnownFinding| {
            let known = self.0.get(&entry).copied().unwrap_or(0);
            let times = seen.entry(entry).or_default();
            *times += 1;
            *times > known
        };
        verdict.lints.retain_mut(|finding| match (finding.rule, finding.members.is_empty()) {
            (_, true) => KnownFinding::of(file, finding).into_iter().any(&mut is_new),
            (rule, false) => {
                finding.keep_others(|it| !is_new(KnownFinding::new(file, rule, &it.queue, Some(&it.property))))
            }
        });
        verdict.baselined += before - verdict.lints.len();
    }
}

fn keep_most<K: Ord>(counts: &mut BTreeMap<K, usize>, more: impl IntoIterator<Item = (K, usize)>) {
    for (key, times) in more {
        let known = counts.entry(key).or_default();
        *known = times.max(*known);
    }
}

fn count<K: Ord>(entries: impl IntoIterator<Item = K>) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    for entry in entries {
        *counts.entry(entry).or_default() += 1;
    }
    counts
}
