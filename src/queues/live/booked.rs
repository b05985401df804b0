//! The leaves of a reservable queue, which the plan follower adds, sizes and removes.

use super::{Live, Status};
use crate::queues::config::Unsized;
use crate::queues::{Capacity, Config, Limits, Queue, QueueId, QueueKind, Sizing};

impl Live<'_> {
    /// A leaf like its siblings, with nothing yet.
    pub fn add_booked(&mut self, plan: QueueId, name: &str, sizing: &Sizing) -> Option<QueueId> {
        let (config, plan) = (&self.config, &self.config[plan]);
        let (model, nothing) = (config.children(plan).next()?, config.cluster.types.zero());
        let applications = Limits::of(config, sizing, model)?.of_plan(self.settings);
        let mut queue = Queue {
            name: name.to_owned(),
            path: format!("{}.{name}", plan.path),
            is_created: true,
            earlier_parts: Vec::new(),
            ..model.clone()
        };
        queue.unsized_yet = Some(Box::new(Unsized { guaranteed: nothing.clone(), maximum: nothing, applications }));
        self.statuses.push(Status {
            serial: self.queues_ever,
            is_announced: false,
            was_reread: false,
            ..self.statuses[plan.id.index()]
        });
        self.queues_ever += 1;
        let id = self.config.attach(queue);
        self.entitle(id, [0.0, 0.0], sizing);
        Some(id)
    }

    /// Gives a leaf a fraction of its plan, and a maximum. Its size follows only when all queues are next sized.
    pub fn entitle(&mut self, leaf: QueueId, [fraction, most]: [f32; 2], sizing: &Sizing) {
        let (config, queue) = (&self.config, &self.config[leaf]);

        let (figures, capacity) = (Unsized::of(config, sizing, queue), Capacity::of_percent(fraction * 100.0));
        let queue = &mut self.config.queues[leaf.index()];
        queue.shares[0].maximum = Capacity::of_percent(most * 100.0);
        (queue.unsized_yet, queue.keeps_shares) = (figures, false);
        (queue.shares[0].capacity, queue.shares[0].booked) = (capacity, Some(fraction));
    }

    /// It keeps its place among the queues, so that no other's id changes.
    pub fn remove_booked(&mut self, leaf: QueueId) {
        let queue = &mut self.config.queues[leaf.index()];
        (queue.is_stranded, queue.is_removed) = (true, true);
        if let Some(plan) = self.config[leaf].parent {
            self.config.queues[plan.index()].children.retain(|&child| child != leaf);
        }
        self.config.names.forget(&self.config.queues[leaf.index()]);
    }

    /// Hadoop works out the sizes from `top` down.
    pub fn size_booked(&mut self, is_below_top: impl Fn(usize) -> bool) {
        for (queue, status) in self
            .config
            .queues
            .iter_mut()
            .zip(&self.statuses)
            .filter(|(queue, _)| queue.kind.value == QueueKind::Unbooked)
        {
            queue.unsized_yet.take_if(|_| is_below_top(status.serial));
        }
    }
}

impl Unsized {
    /// A leaf's figures as they are now.
    pub(super) fn of(config: &Config, sizing: &Sizing, leaf: &Queue) -> Option<Box<Self>> {
        leaf.unsized_yet.clone().or_else(|| {
            let (part, limits) = (sizing.part(leaf, ""), Limits::of(config, sizing, leaf)?);
            let applications = [limits.applications(), limits.applications_per_user()];
            Some(Box::new(Self { guaranteed: part.guaranteed.clone(), maximum: part.maximum.clone(), applications }))
        })
    }
}

impl Config {
    /// A refresh takes the follower's leaves out of Hadoop's table of names, and leaves them in the tree.
    pub(super) fn forget_booked(&mut self) {
        let booked = self.queues.iter().filter(|queue| queue.is_created && queue.kind.value == QueueKind::Unbooked);
        booked.for_each(|leaf| self.names.forget(leaf));
    }

    /// Whether the follower can no longer resize or remove it.
    pub fn is_forgotten(&self, leaf: &Queue) -> bool {
        self.at_path(&leaf.path).is_none_or(|known| known.id != leaf.id)
    }
}
