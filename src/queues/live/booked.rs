//! The leaves of a reservable queue, which the plan follower adds, sizes and removes.

use super::Live;
use crate::hadoop::Partition;
use crate::queues::sizing::Frozen;
use crate::queues::{Capacity, Config, Limits, Queue, QueueId, QueueKind, Sizing};

impl Live<'_> {
    /// Adds a leaf that is like its siblings, and has no share yet.
    pub fn add_booked(&mut self, plan: QueueId, name: &str, sizing: &Sizing) -> Option<QueueId> {
        let tree = &mut self.tree;
        let config = &tree.config;
        let model = config.children(&config[plan]).next()?;
        let applications = Limits::of(config, sizing, model)?.of_plan(tree.settings);
        let path = format!("{}.{name}", config[plan].path);
        let queue = Queue { name: name.to_owned(), path, is_created: true, ..model.clone() };
        let nothing = config.cluster.types.zero();
        let mut history = tree.history.of(model.id).clone();
        history.earlier_parts.clear();
        history.frozen = Some(Box::new(Frozen { guaranteed: nothing.clone(), maximum: nothing, applications }));
        let of_plan = tree.statuses[plan.index()];
        let status = tree.new_status(of_plan.file, of_plan.state);
        let id = tree.attach(queue, status, history);
        self.entitle(id, [0.0, 0.0], sizing);
        Some(id)
    }

    /// Gives a leaf a fraction of its plan, and a maximum. Its size follows only when the queues are next sized.
    ///
    /// Hadoop: `CapacityScheduler.setEntitlement`.
    pub fn entitle(&mut self, leaf: QueueId, [fraction, most]: [f32; 2], sizing: &Sizing) {
        let frozen = self.freeze(&self.config[leaf], sizing);
        let history = self.tree.history.of_mut(leaf);
        history.frozen = frozen;
        history.keeps_shares = false;
        history.share_mut(Partition::DEFAULT).booked = Some(fraction);
        let share = &mut self.tree.config.queues[leaf.index()].shares[0];
        share.capacity = Capacity::of_percent(fraction * 100.0);
        share.maximum = Capacity::of_percent(most * 100.0);
    }

    /// The leaf keeps its place among the queues, so that no other's id changes.
    pub fn remove_booked(&mut self, leaf: QueueId) {
        let config = &mut self.tree.config;
        let queue = &mut config.queues[leaf.index()];
        queue.is_stranded = true;
        queue.is_removed = true;
        if let Some(plan) = queue.parent {
            config.queues[plan.index()].children.retain(|&child| child != leaf);
        }
        config.names.forget(&config.queues[leaf.index()]);
    }
}

impl Config {
    /// A refresh takes the follower's leaves out of Hadoop's table of names, and leaves them in the tree
    /// (`booking/refresh-loses-the-queue`).
    pub(super) fn forget_booked(&mut self) {
        let booked = self.queues.iter().filter(|queue| queue.is_created && queue.kind.value == QueueKind::Unbooked);
        for leaf in booked {
            self.names.forget(leaf);
        }
    }

    /// Whether the follower can no longer resize or remove it.
    pub fn is_forgotten(&self, leaf: &Queue) -> bool {
        self.at_path(&leaf.path).is_none_or(|known| known.id != leaf.id)
    }
}
