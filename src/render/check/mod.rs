//! The output of `check`.

mod annotation;
pub mod diff;
mod github;
mod gitlab;
mod json;
mod junit;
mod sarif;
mod summary;
pub mod text;

use std::collections::HashMap;
use std::path::Path;

use annotation::{Annotated, Viewer};
use serde_json::Value;
use summary::Outcome;

use super::Terminal;
use crate::diagnostic::{Finding, Severity, words};
use crate::hadoop::Release;
use crate::input::{Coverage, Input};
use crate::lint::Verdict;

/// One input, judged.
pub struct Checked {
    pub input: Input,
    pub verdicts: Vec<Verdict>,
    /// When no release was chosen: the others, and whether each would load it.
    pub others: Vec<(Release, bool)>,
    pub shows_notes: bool,
    pub fail_on: Severity,
}

impl Checked {
    pub fn worst(&self) -> Option<Severity> {
        self.verdicts.iter().filter_map(Verdict::worst).max()
    }

    fn is_shown(&self, finding: &Finding) -> bool {
        self.shows_notes || finding.severity > Severity::Note
    }

    /// Each finding to show, once, with words for its releases if it is not in all.
    fn shown(&self) -> Vec<(&Finding, String)> {
        let mut releases = HashMap::<&Finding, Vec<Release>>::new();
        let all =
            || self.verdicts.iter().flat_map(|verdict| verdict.findings().map(|finding| (finding, verdict.release)));
        all()
            .filter(|(finding, _)| self.is_shown(finding))
            .for_each(|(finding, release)| releases.entry(finding).or_default().push(release));
        let aside = |releases: Vec<Release>| match releases.len() < self.verdicts.len() {
            true => format!(" [on Hadoop {}]", words::list(releases, "and")),
            false => String::new(),
        };
        all()
            .filter_map(|(finding, _)| releases.remove_entry(finding))
            .map(|(one, releases)| (one, aside(releases)))
            .collect()
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Concise,
    Json,
    Sarif,
    Junit,
    Github,
    Gitlab,
}

/// A line for each error, for a run whose standard output is taken.
pub fn errors(checked: &Checked) -> String {
    let all = Annotated::new(checked, Viewer::Editor).annotations;
    all.iter().filter(|one| one.at.severity == Severity::Error).map(|one| one.line() + "\n").collect()
}

/// A run's output. The formats that are lines come as each file is added, and the documents at the end.
pub struct CheckReport {
    format: Format,
    terminal: Terminal,
    entries: Vec<Value>,
    unreadable: Vec<Value>,
    annotated: Vec<Annotated>,
    /// The worst of each cluster's files.
    outcomes: Vec<Outcome>,
    /// Whether the last file had findings to show; `None` before the first.
    last_was_long: Option<bool>,
}

impl CheckReport {
    pub fn new(format: Format, terminal: Terminal) -> Self {
        let (entries, unreadable, annotated, outcomes) = Default::default();
        Self { format, terminal, entries, unreadable, annotated, outcomes, last_was_long: None }
    }

    /// The files that are added from here on are one cluster's.
    pub fn begin_cluster(&mut self) {
        self.outcomes.push(Outcome::Clean);
    }

    fn count(&mut self, outcome: Outcome) {
        self.outcomes.last_mut().into_iter().for_each(|worst| *worst = outcome.max(*worst));
    }

    pub fn add(&mut self, checked: &Checked) -> String {
        self.count(Outcome::of(checked));
        let is_long = self.format == Format::Text && !checked.shown().is_empty();
        let has_gap = self.last_was_long.replace(is_long).is_some_and(|was_long| is_long || was_long);
        match self.format {
            Format::Text => return if has_gap { "\n" } else { "" }.to_owned() + &text::file(checked, self.terminal),
            Format::Concise => {
                return Annotated::new(checked, Viewer::Editor)
                    .annotations
                    .iter()
                    .map(|one| one.line() + "\n")
                    .collect();
            }
            Format::Json => self.entries.extend(json::entries(checked)),
            _ => return self.annotate(Annotated::new(checked, Viewer::Service)),
        }
        String::new()
    }

    /// Standard error has been told, which is enough for people.
    pub fn add_unreadable(&mut self, file: &Path, why: &str) -> String {
        self.count(Outcome::Unreadable);
        let file = file.display().to_string();
        self.unreadable.push(serde_json::json!({ "path": file, "message": why }));
        match self.format {
            Format::Text | Format::Concise | Format::Json => String::new(),
            _ => self.annotate(Annotated::unreadable(&file, why, Viewer::Service)),
        }
    }

    fn annotate(&mut self, file: Annotated) -> String {
        if self.format == Format::Github {
            return github::commands(&file);
        }
        self.annotated.push(file);
        String::new()
    }

    /// Nothing has been judged, and standard error has said why.
    fn is_void(&self) -> bool {
        self.last_was_long.is_none() && !self.unreadable.is_empty()
    }

    pub fn summary(&self, coverage: &Coverage) -> Option<String> {
        (!self.is_void()).then(|| summary::line(&self.outcomes, coverage))
    }

    pub fn finish(self, summary: Option<&str>, coverage: &Coverage) -> String {
        match self.format {
            Format::Text => summary.map_or(String::new(), |line| {
                let gap = if self.outcomes.len() > 1 || self.last_was_long == Some(true) { "\n" } else { "" };
                format!("{gap}{}\n", self.terminal.paint(line, owo_colors::Style::new().bold()))
            }),
            Format::Json if !self.is_void() => json::document(&self.entries, &self.unreadable, &coverage.undeclared),
            Format::Concise | Format::Github | Format::Json => String::new(),
            Format::Sarif => sarif::document(&self.annotated),
            Format::Junit => junit::document(&self.annotated),
            Format::Gitlab => gitlab::document(&self.annotated),
        }
    }
}
