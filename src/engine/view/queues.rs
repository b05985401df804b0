//! Queues, with what each holds and may hold.

use super::EngineView;
use crate::engine::SizeBounds;
use crate::engine::ids::{PartitionId, QueueSerial};
use crate::engine::state::Account;
use crate::hadoop::Resources;
use crate::queues::{Limits, Queue, QueueId};

#[derive(Clone, Copy)]
pub struct QueueView<'e> {
    pub serial: QueueSerial,
    /// `None` once a refresh has deleted it.
    pub id: Option<QueueId>,
    pub path: &'e str,
    pub parent: Option<QueueSerial>,
    pub is_leaf: bool,
    pub active_apps: usize,
    /// Those that an AM limit holds back.
    pub pending_apps: usize,
    /// What the other queues left a leaf when it was last offered a node. Its AM limit rests on this.
    pub current_limit: &'e Resources,
}

/// A queue in one partition.
#[derive(Clone, Copy)]
pub struct AccountView<'e> {
    /// With what is reserved.
    pub used: &'e Resources,
    pub pending: &'e Resources,
    pub reserved: &'e Resources,
    pub am_used: &'e Resources,
    pub guaranteed: &'e Resources,
    pub maximum: &'e Resources,
}

impl<'e> EngineView<'e> {
    /// Parents first, and with those that a refresh has deleted.
    pub fn queues(self) -> impl ExactSizeIterator<Item = QueueView<'e>> + Clone {
        self.0.queues.keys().map(move |queue| self.queue(queue))
    }

    pub fn serial(self, queue: QueueId) -> QueueSerial {
        self.0.serial(queue)
    }

    pub fn queue(self, serial: QueueSerial) -> QueueView<'e> {
        let queue = &self.0.queues[serial];
        QueueView {
            serial,
            id: queue.id,
            path: &queue.path,
            parent: queue.parent,
            is_leaf: queue.is_leaf,
            active_apps: queue.active_apps(),
            pending_apps: queue.waiting.len(),
            current_limit: &queue.current_limit,
        }
    }

    pub fn account(self, queue: QueueSerial, partition: PartitionId) -> AccountView<'e> {
        let Account { used, pending, reserved, am_used, guaranteed, maximum, .. } =
            &self.0.queues[queue].accounts[partition];
        AccountView { used, pending, reserved, am_used, guaranteed, maximum }
    }

    /// The queue, then its ancestors up to root.
    pub fn lineage(self, queue: QueueSerial) -> impl Iterator<Item = QueueSerial> + Clone + use<'e> {
        self.0.lineage(queue)
    }

    /// `None` for a parent, and for a leaf that a refresh has deleted.
    pub fn limits(self, queue: QueueSerial) -> Option<Limits<'e>> {
        self.0.limits(queue)
    }

    /// The leaf's AM limit as Hadoop would work it out now.
    pub fn am_limit(self, leaf: QueueSerial, partition: PartitionId) -> Resources {
        self.0.am_limit(leaf, partition)
    }

    /// That of a user whose weight is 1.
    pub fn user_am_limit(self, leaf: QueueSerial, partition: PartitionId) -> Resources {
        self.weighted_am_limit(leaf, partition, 1.0)
    }

    pub fn weighted_am_limit(self, leaf: QueueSerial, partition: PartitionId, weight: f32) -> Resources {
        self.0.user_am_limit(leaf, partition, weight)
    }

    /// An amount rounded down to a multiple of the minimum allocation, as a queue's limit is.
    pub fn in_whole_containers(self, amounts: &Resources) -> Resources {
        self.0.resource_limits.whole(amounts)
    }

    pub fn size_bounds(self, queue: Option<&Queue>, resource: usize) -> SizeBounds {
        self.0.size_bounds(queue, resource)
    }

    /// The largest container that a queue takes on these nodes.
    pub fn largest(self, queue: Option<&Queue>) -> Resources {
        self.0.largest(queue)
    }
}
