//! What a standby makes of a file when it becomes active. That is a refresh from the queues that it started with,
//! followed by recovery.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::diff::Change;
use super::recovery::{Recovery, Work};
use super::{Drafts, Route, Side, refresh, stale};
use crate::diagnostic::Finding;
use crate::hadoop::keys;
use crate::queues::{Live, Store, Unrefreshed};
use crate::settings::{Settings, Unreadable};

/// The standby of a pair.
#[derive(Clone, Copy)]
pub struct Standby<'a> {
    /// What it started on, or had when it last became standby.
    pub side: &'a Side<'a>,
    pub store: Store,
}

#[derive(Default)]
pub struct Failover {
    /// The name of what the standby started on.
    pub standby: String,
    /// Nobody said so, and the old side stands for it.
    pub is_assumed: bool,
    /// Why it does not become active. Hadoop reports the first.
    pub refusals: Vec<Finding>,
    /// Where it does: from what would run then, to what the file says.
    pub unapplied: Vec<Change>,
    pub recovery: Recovery,
    /// What a standby that started earlier than assumed would do, or one whose store is its own.
    pub caveats: Vec<String>,
    /// A further way in which the assumption could matter.
    pub hint: Option<String>,
    /// It has a configuration store that the change does not reach.
    pub has_own_store: bool,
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
    /// `then` is shown the standby's queues if it becomes active.
    pub(super) fn transition(
        self,
        file: &Side,
        drafts: &dyn Drafts,
        bytes: &[u8],
        then: impl FnOnce(&Live),
    ) -> Result<Transition, Unreadable> {
        let Self { side, store } = self;
        let config = side.config.ok_or_else(|| Unreadable(format!("{} has no queues", side.name)))?;
        let reread = drafts.reread(bytes, Cow::Borrowed(file.settings), side.settings)?;
        let before = Live::standby(side.settings, config.clone(), store);
        let mut after = before.clone();
        let outcome = after.transition_to_active(&reread)?;
        let refusals = refresh::refusals([side, file], &before, &reread, outcome);
        if !refusals.is_empty() {
            return Ok(Transition {
                refusals: refusals.into_iter().map(|it| for_standby(it, file)).collect(),
                unapplied: Vec::new(),
            });
        }
        then(&after);
        let mut unapplied = refresh::unapplied(side, &after, file);
        if store != Store::File {
            unapplied.extend(kept_as_they_were(side, file, &reread));
        }
        Ok(Transition { refusals, unapplied })
    }
}

/// A fault of the file itself keeps its own advice.
fn for_standby(finding: Finding, file: &Side) -> Finding {
    if file.refusals.contains(&finding) {
        return finding;
    }
    let message = format!("on the standby, {}", finding.message);
    Finding { message, ..finding }.help("restart the standby where the steps say, so that it builds its queues anew")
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

impl Failover {
    /// With the new side on the standby's disk. `active` is what a refresh of the active ResourceManager leaves unapplied.
    pub(super) fn judge(
        [old, new]: [&Side; 2],
        standby: Standby,
        drafts: &dyn Drafts,
        active: &[Change],
        work: Work,
    ) -> Result<Self, Unreadable> {
        let mut failover = Self {
            standby: standby.side.name.to_owned(),
            is_assumed: std::ptr::eq(standby.side, old),
            ..Self::default()
        };
        if standby.store == Store::Local {
            failover.caveats.push(format!(
                "Each ResourceManager has a configuration store of its own, so the change does not reach the standby, \
                 and a failover undoes it. With {} set to zk they share one.",
                keys::STORE.name
            ));
            return Ok(Self { has_own_store: true, ..failover });
        }
        let recover = |tree: &Live| failover.recovery = Recovery::judge([old, new], tree, standby.side, work);
        let Transition { refusals, unapplied } =
            standby.transition(new, drafts, drafts.bytes(), recover)?.beside(active);
        Ok(Self { refusals, unapplied, ..failover })
    }

    /// Says where this verdict, or a step before the standby's first restart, rests on the assumption.
    pub(super) fn doubt_standby(&mut self, [old, new]: [&Side; 2], store: Store, route: Option<&mut Route>) {
        if let Some(route) = route {
            let mut doubts = Vec::new();
            for file in route.files_before_standby_restart(&route.interim_sides(old), new) {
                doubts.extend(stale::caveats([old, file], store));
            }
            route.doubts_standby = !doubts.is_empty();
            self.caveats = doubts;
        }
        if self.refusals.is_empty() && self.caveats.is_empty() {
            self.caveats = stale::caveats([old, new], store);
        }
        self.caveats.dedup();
    }

    pub fn is_accepted(&self) -> bool {
        self.refusals.is_empty() && !self.recovery.is_fatal
    }

    /// The standby's refresh takes the whole file.
    pub(super) fn is_clean(&self) -> bool {
        self.refusals.is_empty() && self.unapplied.is_empty()
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.refusals.iter().chain(&self.recovery.findings)
    }
}
