//! What a standby makes of a file when it becomes active. That is a refresh from the queues that it started with,
//! followed by recovery.

use std::borrow::Cow;

use super::diff::Change;
use super::recovery::{Recovery, Work};
use super::transition::{Standby, Transition};
use super::{Drafts, Route, Side, stale};
use crate::diagnostic::Finding;
use crate::error::Unreadable;
use crate::hadoop::keys;
use crate::queues::{Live, Store};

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
        let reread = drafts.reread(drafts.bytes(), Cow::Borrowed(new.settings), standby.side.settings)?;
        let recover = |tree: &Live| failover.recovery = Recovery::judge([old, new], tree, standby.side, work);
        let Transition { refusals, unapplied } = standby.transition(new, &reread, recover)?.beside(active);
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
