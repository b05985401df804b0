//! The last line of `check`: how many clusters it covered, and what it did not.

use super::checked::Checked;
use crate::diagnostic::{Severity, words};
use crate::input::Coverage;
use crate::render::coverage::left_out;

/// Of one cluster. The mildest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Clean,
    Warned,
    /// It starts, but a refresh between its variants fails, or the repository ranks a finding as an error.
    Failed,
    Refused,
    Unreadable,
}

impl Outcome {
    pub fn of(checked: &Checked) -> Self {
        match checked.worst() {
            _ if checked.verdicts.iter().any(|verdict| !verdict.loads()) => Self::Refused,
            Some(Severity::Error) => Self::Failed,
            Some(Severity::Warning) => Self::Warned,
            _ => Self::Clean,
        }
    }
}

pub fn line(outcomes: &[Outcome], coverage: &Coverage) -> String {
    let count = |kind: Outcome| outcomes.iter().filter(|&&one| one == kind).count();
    let some = |number: usize, what: &str| if number == 0 { String::new() } else { format!(", {number} {what}") };
    format!(
        "Checked {}: {} refused{}, {} with warnings, {} clean.{}",
        words::count(outcomes.len() - count(Outcome::Unreadable), "cluster"),
        count(Outcome::Refused),
        some(count(Outcome::Failed), "with errors"),
        count(Outcome::Warned),
        count(Outcome::Clean),
        left_out(count(Outcome::Unreadable), coverage),
    )
}
