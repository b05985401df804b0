//! What `check` has found in one input, and which of it is shown.

use std::collections::HashMap;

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

    pub(super) fn is_shown(&self, finding: &Finding) -> bool {
        self.shows_notes || finding.severity > Severity::Note
    }

    /// Each finding to show, once. One that only some releases have comes with words that name them.
    pub(super) fn shown(&self) -> Vec<(&Finding, String)> {
        let mut releases = HashMap::<&Finding, Vec<Release>>::new();
        let all =
            || self.verdicts.iter().flat_map(|verdict| verdict.findings().map(|finding| (finding, verdict.release)));
        for (finding, release) in all().filter(|(finding, _)| self.is_shown(finding)) {
            releases.entry(finding).or_default().push(release);
        }
        let aside = |releases: Vec<Release>| {
            if releases.len() < self.verdicts.len() {
                format!(" [on Hadoop {}]", words::list(releases, "and"))
            } else {
                String::new()
            }
        };
        all()
            .filter_map(|(finding, _)| releases.remove_entry(finding))
            .map(|(one, releases)| (one, aside(releases)))
            .collect()
    }
}
