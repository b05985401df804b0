//! Which rules run, and how much their findings matter.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{QueuePattern, Rule, RuleName};
use crate::diagnostic::{Finding, Severity};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Note,
    Warning,
    Error,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Note => Some(Severity::Note),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

/// Findings to leave out.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Ignore {
    /// The rule; without it, every rule.
    #[schemars(with = "Option<String>")]
    pub rule: Option<RuleName>,
    /// The queues; without it, every queue.
    pub queue: Option<QueuePattern>,
    /// Why, for the next reader.
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// When not empty, only these rules run, even if their level is off.
    pub only: Vec<RuleName>,
    pub never: Vec<RuleName>,
    pub levels: BTreeMap<RuleName, Level>,
    pub ignores: Vec<Ignore>,
}

impl Selection {
    pub(super) fn runs(&self, rule: &Rule) -> bool {
        let is_wanted = if self.only.is_empty() {
            self.levels.get(&RuleName(rule.name)) != Some(&Level::Off)
        } else {
            self.only.contains(&RuleName(rule.name))
        };
        is_wanted && !self.never.contains(&RuleName(rule.name))
    }

    pub(super) fn apply(&self, findings: &mut Vec<Finding>) {
        findings.retain_mut(|finding| self.ignores.iter().all(|ignore| ignore.leaves(finding)));
        for finding in findings {
            finding.severity =
                self.levels.get(&RuleName(finding.rule)).and_then(|level| level.severity()).unwrap_or(finding.severity);
        }
    }
}

impl Ignore {
    /// Whether anything is left of the finding.
    fn leaves(&self, finding: &mut Finding) -> bool {
        if self.rule.is_some_and(|rule| rule.0 != finding.rule) {
            return true;
        }
        let Some(pattern) = &self.queue else { return false };
        let matches = |queue: &Option<String>| queue.as_ref().is_some_and(|queue| pattern.matches(queue));
        let is_named = matches(&finding.queue);
        let Some(first) = finding.members.first().map(|member| member.queue.clone()) else { return !is_named };
        // A key with a slip in its path stands under another queue than the finding names.
        finding.keep_others(|member| matches(&member.queue) || is_named && member.queue == first)
    }
}
