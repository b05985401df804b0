//! The output of `check`.

mod annotation;
pub mod diff;
mod github;
mod gitlab;
mod json;
mod junit;
mod sarif;
pub mod text;

use std::collections::HashMap;

use annotation::Annotated;
use serde_json::Value;

use super::Terminal;
use crate::diagnostic::{Finding, Severity, words};
use crate::hadoop::Release;
use crate::input::Input;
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

/// A run's output. The formats that are lines come as each file is added, and the documents at the end.
pub struct Report {
    format: Format,
    terminal: Terminal,
    entries: Vec<Value>,
    annotated: Vec<Annotated>,
    outcomes: Vec<text::Outcome>,
    last_was_long: bool,
}

impl Report {
    pub fn new(format: Format, terminal: Terminal) -> Self {
        Self {
            format,
            terminal,
            entries: Vec::new(),
            annotated: Vec::new(),
            outcomes: Vec::new(),
            last_was_long: false,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.outcomes.is_empty()
    }

    pub fn add(&mut self, checked: &Checked) -> String {
        let is_first = self.is_empty();
        self.outcomes.push(text::Outcome::of(checked));
        match self.format {
            Format::Text => {
                let is_long = !checked.shown().is_empty();
                let was_long = std::mem::replace(&mut self.last_was_long, is_long);
                let gap = if !is_first && (is_long || was_long) { "\n" } else { "" };
                return gap.to_owned() + &text::file(checked, self.terminal);
            }
            Format::Concise => {
                return Annotated::new(checked).annotations.iter().map(|one| one.line() + "\n").collect();
            }
            Format::Github => return github::commands(&Annotated::new(checked)),
            Format::Json => self.entries.extend(json::entries(checked)),
            Format::Sarif | Format::Junit | Format::Gitlab => self.annotated.push(Annotated::new(checked)),
        }
        String::new()
    }

    pub fn finish(self) -> String {
        match self.format {
            Format::Text if self.outcomes.len() > 1 => text::summary(&self.outcomes, self.terminal),
            Format::Text | Format::Concise | Format::Github => String::new(),
            Format::Json => json::document(&self.entries),
            Format::Sarif => sarif::document(&self.annotated),
            Format::Junit => junit::document(&self.annotated),
            Format::Gitlab => gitlab::document(&self.annotated),
        }
    }
}
