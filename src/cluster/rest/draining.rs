//! How far a stopped queue has drained.

use super::reply::Fields;
use super::{ClusterReport, LiveApp, LiveQueue};
use crate::cluster::ReportedQueueState;
use crate::diagnostic::words;
use crate::error::{ClusterError, NameError, Unreadable};
use crate::queues::lineage;

/// A queue, with all that is below it.
pub struct Draining<'r> {
    pub path: &'r str,
    pub state: ReportedQueueState,
    is_parent: bool,
    /// As its leaves count them. The list of applications may be of another moment, or hide some.
    pub count: i64,
    pub apps: Vec<&'r LiveApp>,
}

impl Draining<'_> {
    /// The state alone does not tell, since 2.10 recovers applications into a queue that it calls STOPPED.
    pub fn is_drained(&self) -> bool {
        self.state == ReportedQueueState::Stopped && self.count == 0
    }

    /// A parent does not count the applications that are recovered below it while it is stopped, and so never sees its
    /// count come back to 0.
    pub fn is_stuck(&self) -> bool {
        self.is_parent && self.state == ReportedQueueState::Draining && self.count == 0
    }
}

impl ClusterReport {
    pub fn queue(&self, path: &str) -> Option<&LiveQueue> {
        self.queues.iter().find(|queue| queue.path == path)
    }

    /// `name` is a full path, or a short name that only one queue has.
    pub fn draining(&self, name: &str) -> Result<Draining<'_>, Unreadable> {
        let top = self.named(name)?;
        let is_below = |queue: &LiveQueue| lineage(&queue.path).any(|path| path == top.path);
        let leaves = self.queues.iter().filter(|queue| queue.is_leaf() && is_below(queue));
        let is_there = |app: &&LiveApp| self.leaf_named(&app.queue).is_some_and(|leaf| is_below(&self.queues[leaf]));
        Ok(Draining {
            path: &top.path,
            state: top.state().unwrap_or(ReportedQueueState::Running),
            is_parent: !top.is_leaf(),
            count: leaves.filter_map(|leaf| leaf.fields.whole("numApplications")).fold(0, i64::saturating_add),
            apps: self.apps.iter().flatten().filter(|app| app.is_scheduled()).filter(is_there).collect(),
        })
    }

    fn named(&self, name: &str) -> Result<&LiveQueue, Unreadable> {
        let alike: Vec<&LiveQueue> = self.queues.iter().filter(|queue| queue.name == name).collect();
        match (self.queue(name), &alike[..]) {
            (Some(queue), _) | (None, &[queue]) => Ok(queue),
            (None, []) => {
                let names = self.queues.iter().flat_map(|queue| [queue.path.as_str(), queue.name.as_str()]);
                let closest = words::closest(name, names).map(String::from);
                Err(ClusterError::UnknownQueue { cluster: self.name.clone(), name: name.to_owned(), closest }.into())
            }
            (None, several) => {
                let paths = several.iter().map(|queue| queue.path.clone()).collect();
                Err(NameError::AmbiguousQueue { name: name.to_owned(), paths }.into())
            }
        }
    }
}
