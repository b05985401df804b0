//! The output of `check`.

mod annotation;
mod checked;
pub mod diff;
mod github;
mod gitlab;
pub(super) mod json;
mod junit;
mod sarif;
mod summary;
pub mod text;

use std::path::Path;

use annotation::{Annotated, Viewer};
pub use checked::Checked;
use summary::Outcome;

use super::Terminal;
use crate::diagnostic::Severity;
use crate::input::Coverage;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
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

/// A run's output. Text and the line formats are printed as each file is added; JSON and XML at the end.
pub struct CheckReport {
    format: Format,
    terminal: Terminal,
    entries: Vec<json::File>,
    unreadable: Vec<json::Unjudged>,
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
        if let Some(worst) = self.outcomes.last_mut() {
            *worst = outcome.max(*worst);
        }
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

    /// The formats for people print nothing here, since standard error has the message.
    pub fn add_unreadable(&mut self, file: &Path, why: &str) -> String {
        self.count(Outcome::Unreadable);
        let file = file.display().to_string();
        self.unreadable.push(json::Unjudged { path: file.clone(), message: why.to_owned() });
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
