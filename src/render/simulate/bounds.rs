//! What a run can tell when applications are known only by their totals, and so ask for the mean of what they were given.
//!
//! Such an application runs at least as long as it did. The real one, given no less than it had, takes no longer than it
//! did, so that time is an upper bound. A wait is no bound: real applications would take more of any new room, but also
//! leave it sooner. Nor is a peak, since a mean hides bursts and also fills the lulls between them.

use serde::Serialize;

use super::played::Played;
use crate::diagnostic::words::count;
use crate::expect::queues_of_unknown_demand;

/// What follows from applications whose demand is unknown.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Bounds<'a> {
    /// How many applications are known only by their totals.
    apps: usize,
    /// The queues in which they have over a tenth of the running time, by path. There, the time from `started_at` to
    /// `finished_at` is an upper bound for an application that would get no less than it had. Waits are estimates, and
    /// the counts and sizes of containers are made up.
    queues: Vec<&'a str>,
    /// The same in words.
    note: String,
}

impl<'a> Bounds<'a> {
    /// `None` where every application's demand is known.
    pub fn of(played: &'a Played) -> Option<Self> {
        let engine = played.view();
        let apps = engine.apps().filter(|app| app.submission.is_demand_unknown).count();
        if apps == 0 {
            return None;
        }
        let queues = queues_of_unknown_demand(engine, played.last.unwrap_or(0));
        let known = format!("{apps} of {}", count(engine.apps().len(), "application"));
        let note = if queues.is_empty() {
            format!("For {known} only totals are known. They ran too briefly to change much.")
        } else {
            format!(
                "These answers are only bounds and estimates. For {known} only totals are known, so each asks for the mean \
                 of what it was given, and not for what it wanted. Its running time is an upper bound wherever it would get \
                 no less than it had: with more room it may end much sooner, which this run cannot show. With less room \
                 it may be off either way, and so may any wait (~). Peaks and preemptions cannot be told (?). For a \
                 prediction, record the demand with capsched record."
            )
        };
        Some(Self { apps, queues, note })
    }

    pub fn note(&self) -> &str {
        &self.note
    }
}

/// Whether a queue's figures rest on demand that is unknown.
pub(super) fn spoil(bounds: Option<&Bounds>, path: &str) -> bool {
    bounds.is_some_and(|bounds| bounds.queues.contains(&path))
}
