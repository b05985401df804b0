//! A refresh between two files that take turns on one cluster. Nobody stands by to take steps, so it must work as it is.

use std::borrow::Cow;

use super::refresh::{Refresh, names};
use super::{Drafts, Side};
use crate::diagnostic::{Finding, Severity};
use crate::error::Unreadable;

/// Nothing is found where either does not start, which is a finding of its own. `drafts` are those of `to`.
pub fn between_variants(from: &Side, to: &Side, drafts: &dyn Drafts) -> Result<Vec<Finding>, Unreadable> {
    if !(from.starts && to.starts) {
        return Ok(Vec::new());
    }
    let reread = drafts.reread(drafts.bytes(), Cow::Borrowed(to.settings), from.settings)?;
    let Refresh { refusals, orphans, unapplied, .. } = Refresh::when_idle(from, to, &reread, &[])?;
    let kept = unapplied.first().map(|first| {
        let finding = Finding::new(
            "refresh-unapplied",
            Severity::Error,
            format!("Hadoop leaves {} as it was", names(&unapplied)),
        );
        let finding = Finding { queue: first.queue.clone(), ..finding };
        first.place.into_iter().fold(finding, |finding, place| finding.label(place, "this does not take effect"))
    });
    let in_turn = |finding: Finding| {
        let advice = "give both files the same queues, and set in each what the other sets, such as state";
        let message = format!("in a refresh from {}, {}", from.name, finding.message);
        Finding { message, fix: None, ..finding }.help(format!("{advice}; capsched plan on the two says more"))
    };
    Ok(refusals.into_iter().chain(orphans).chain(kept).map(in_turn).collect())
}
