//! The refresh by which a standby becomes active, from the queues that it started with to the file on its disk.

use std::collections::BTreeSet;

use super::diff::Change;
use super::{Side, refresh};
use crate::diagnostic::Finding;
use crate::error::{ScenarioError, Unreadable};
use crate::hadoop::keys;
use crate::queues::{Live, Store, Unrefreshed};
use crate::settings::Settings;

/// The standby of a pair.
#[derive(Clone, Copy)]
pub struct Standby<'a> {
    /// What it started on, or had when it last became standby.
    pub side: &'a Side<'a>,
    pub store: Store,
}

/// A standby's refresh alone.
pub(super) struct Transition {
    pub refusals: Vec<Finding>,
    pub unapplied: Vec<Change>,
}

impl Transition {
    /// What the active ResourceManager leaves unapplied too is no fault of the standby's.
    pub fn beside(mut self, active: &[Change]) -> Self {
        let known: BTreeSet<_> = active.iter().map(|change| (&change.queue, &change.setting)).collect();
        self.unapplied.retain(|change| !known.contains(&(&change.queue, &change.setting)));
        self
    }
}

impl Standby<'_> {
    /// `reread` is `file` as this standby reads it. `then` is shown the standby's queues if it becomes active.
    pub(super) fn transition(
        self,
        file: &Side,
        reread: &Settings,
        then: impl FnOnce(&Live),
    ) -> Result<Transition, Unreadable> {
        let Self { side, store } = self;
        let config = side.config.ok_or_else(|| ScenarioError::NoQueues { file: side.name.to_owned() })?;
        let before = Live::standby(side.settings, config.clone(), store);
        let mut after = before.clone();
        let outcome = after.transition_to_active(reread)?;
        let refusals = refresh::refusals([side, file], &before, reread, outcome);
        if !refusals.is_empty() {
            return Ok(Transition {
                refusals: refusals.into_iter().map(|it| for_standby(it, file)).collect(),
                unapplied: Vec::new(),
            });
        }
        then(&after);
        let mut unapplied = refresh::unapplied(side, &after, file);
        if store != Store::File {
            unapplied.extend(kept_as_they_were(side, file, reread));
        }
        Ok(Transition { refusals, unapplied })
    }
}

/// A fault of the file itself keeps its own advice.
fn for_standby(finding: Finding, file: &Side) -> Finding {
    if file.refusals.contains(&finding) {
        return finding;
    }
    finding
        .led_in_by("on the standby, ")
        .help("restart the standby where the steps say, so that it builds its queues anew")
}

/// With a store, a standby does not refuse a queue that has moved or become managed, and goes on with the one it had.
fn kept_as_they_were(standby: &Side, file: &Side, reread: &Settings) -> Vec<Change> {
    let Some((before, after)) = standby.config.zip(file.config) else { return Vec::new() };
    let change = |fault| match fault {
        Unrefreshed::Moved { from, to } => Some(Change::of_queue(&to, "path", [&from, &to])),
        Unrefreshed::ParentToManaged(path) => Some(Change::of_queue(&path, keys::MANAGED.name, ["false", "true"])),
        _ => None,
    };
    Live::new(standby.settings, before.clone()).hierarchy_faults(after, reread).filter_map(change).collect()
}
