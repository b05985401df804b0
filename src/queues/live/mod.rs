//! The queues of a running ResourceManager, and everything that changes them.
//!
//! A [`Tree`] is what runs now, and a [`Live`] is the only way to change one.
//!
//! - `create` adds the queues that a submission needs, and `landing` says where one would go.
//! - `refresh` is the course of a `refreshQueues`. It asks `hierarchy` which queues may be deleted, moved or converted,
//!   and has `merge` apply the new file, sometimes only in part.
//! - `managed` shares out a managed parent, for both of those.
//! - `booked` is for the leaves of a reservable queue.
//! - `failover` is the refresh by which a standby becomes active, and `recovery` takes the applications back after that
//!   or after a restart.

mod booked;
mod create;
mod failover;
mod hierarchy;
mod landing;
mod managed;
mod merge;
mod recovery;
mod refresh;
mod tree;
mod unrefreshed;
mod uses;

use std::ops::Deref;

pub use recovery::{Recoverer, Unrecovered};
pub use tree::{RunState, Tree};
pub use unrefreshed::Unrefreshed;
pub use uses::{Occupant, Use};

use super::{Config, Queue, QueueId, QueueKind};
use crate::hadoop::OwnedPartition;
use crate::settings::Settings;

#[derive(Clone, Debug)]
pub struct Live<'s> {
    tree: Tree<'s>,
    /// The node labels that the cluster has, if that is known.
    labels: Option<Vec<OwnedPartition>>,
    /// False on a standby with a configuration store, which lets queues go that are not stopped.
    validates_hierarchy: bool,
    /// The reservable queues whose reservation policy has been read, which happens once.
    plans: Vec<String>,
    /// The first file, and each that a refresh has applied, whole or in part.
    files: Vec<&'s Settings>,
}

/// There is no `DerefMut`, so that nothing outside this folder can change the tree but by a method of [`Live`].
impl<'s> Deref for Live<'s> {
    type Target = Tree<'s>;

    fn deref(&self) -> &Tree<'s> {
        &self.tree
    }
}

impl<'s> Live<'s> {
    pub fn new(settings: &'s Settings, config: Config) -> Self {
        let switch = config.cluster.labels_enabled;
        Self {
            labels: (!switch.value && switch.origin.is_known(settings)).then(Vec::new),
            validates_hierarchy: true,
            plans: config.plans().map(|plan| plan.path.clone()).collect(),
            files: vec![settings],
            tree: Tree::at_start(settings, config),
        }
    }

    /// Counts those that were applied only in part, too.
    pub fn refreshes_applied(&self) -> usize {
        self.files.len() - 1
    }

    /// The file that a queue's origins point into. A refused refresh can leave some queues as it read them.
    pub fn file_of(&self, queue: &Queue) -> &'s Settings {
        self.files[self.statuses[queue.id.index()].file]
    }

    /// The file that the cluster's origins point into.
    pub fn last_file(&self) -> &'s Settings {
        self.files[self.refreshes_applied()]
    }

    /// These are all the node labels that the cluster has.
    pub fn set_labels(&mut self, labels: Vec<OwnedPartition>) {
        self.labels = Some(labels);
    }

    pub fn note_lost_node(&mut self) {
        self.tree.history.has_lost_nodes = true;
    }

    /// Lets a refresh stand for the same change through a configuration store's REST API.
    pub fn ignore_store(&mut self) {
        self.tree.tuning.has_store = false;
    }

    /// Goes back to the moment in a refresh when the queues have their new settings and their old sizes. Hadoop starts
    /// applications at that moment. It lasts until [`Self::note_sized`].
    pub fn hold_sizes(&mut self) {
        self.tree.history.keeps_sizes = true;
    }

    /// Hadoop has sized the queues again. `is_reached` says, by serial number, which leaves of a plan it came to.
    pub fn note_sized(&mut self, is_reached: impl Fn(usize) -> bool) {
        let Tree { config, history, statuses, .. } = &mut self.tree;
        history.keeps_sizes = false;
        for (queue, status) in config.queues.iter().zip(statuses) {
            if queue.kind.value == QueueKind::Unbooked && is_reached(status.serial) {
                history.of_mut(queue.id).frozen = None;
            }
        }
    }

    /// An application is in the queue, so it and its ancestors drain where they would be stopped.
    pub fn occupy(&mut self, queue: QueueId) {
        let Tree { config, statuses, .. } = &mut self.tree;
        for queue in config.lineage(&config[queue]) {
            let state = &mut statuses[queue.id.index()].state;
            if *state == RunState::Stopped {
                *state = RunState::Draining;
            }
        }
    }

    /// The queue's last application has left it.
    pub fn emptied(&mut self, queue: QueueId) {
        let state = &mut self.tree.statuses[queue.index()].state;
        if *state == RunState::Draining {
            *state = RunState::Stopped;
        }
    }
}
