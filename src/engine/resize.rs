//! Brings the engine's figures in line with the queue model, whenever the tree or the cluster's size has changed.

use super::Engine;
use super::ids::{PartitionId, QueueSerial};
use super::state::{AppOrder, Line, QueueState, Seat, Standing};
use crate::algorithms::sort;
use crate::hadoop::{OrderingPolicy, Resources};
use crate::queues::{Queue, ResourceLimits, Totals, Uncreated};

impl Engine<'_> {
    fn totals(&self) -> Totals {
        self.partitions.iter().map(|partition| (partition.name.clone(), partition.total.clone())).collect()
    }

    /// Gives each queue of the live tree its counters and its settings.
    pub(super) fn follow_tree(&mut self) {
        let live = &self.live;
        let partitions = self.partitions.len();
        for queue in &mut self.queues {
            queue.id = None;
            queue.is_in_tree = false;
            queue.children = Vec::new();
            for account in &mut queue.accounts {
                account.waits = false;
            }
        }
        for queue in live.config.queues.iter().filter(|queue| !queue.is_removed) {
            let serial = QueueSerial::at(live.serial(queue.id));
            let parent = live.config.parent(queue).filter(|_| !queue.is_stranded);
            let new = |path| {
                QueueState::new(
                    path,
                    parent.map(|parent| QueueSerial::at(live.serial(parent.id))),
                    queue.is_leaf(),
                    partitions,
                    &self.nothing,
                )
            };
            if serial.index() >= self.queues.len() || self.queues[serial].path.is_empty() {
                self.queues.resize_with(self.queues.len().max(serial.index() + 1), || new(""));
                self.queues[serial] = new(&queue.path);
            }
            let state = &mut self.queues[serial];
            state.id = Some(queue.id);
            state.largest_container = queue.largest_container().clone();
            state.is_in_tree = !queue.is_stranded;
            state.children = queue.children.iter().map(|&child| QueueSerial::at(live.serial(child))).collect();
            state.priority = parent
                .filter(|parent| parent.ordering.value == OrderingPolicy::PriorityUtilization)
                .map(|_| queue.priority.value);
            let Some(leaf) = &queue.leaf else { continue };
            state.order = match (queue.ordering.value, leaf.size_based_weight) {
                (OrderingPolicy::Fair, true) => AppOrder::FairBySize,
                (OrderingPolicy::Fair, false) => AppOrder::Fair,
                _ => AppOrder::Fifo,
            };
            state.own_lines = if queue.ordering.value == OrderingPolicy::FifoWithPartitions {
                leaf.own_lines[..].into()
            } else {
                Box::default()
            };
            state.sorts_nodes = live.tuning.node_sorting.contains_key(&leaf.node_sorting);
            let is_ambiguous = live.config.profile.has_full_paths() && live.config.has_ambiguous_short_name(queue);
            state.ambiguous_after =
                is_ambiguous.then(|| state.ambiguous_after.unwrap_or(self.containers.last_number()));
            state.users.set_weights(|user| queue.user_weight(user));
        }
        self.skips.resize(self.queues.len(), self.nodes.len());
        self.log.follow_tree(self.queues.len());
    }

    /// A leaf that is read again takes the whole cluster as its current limit. Before 3.4 it starts what fits there
    /// and then, with its new settings and its old size. Only a refresh that gets through the tree sizes it anew.
    pub(super) fn follow_refresh(&mut self) {
        let is_partial = self.live.keeps_sizes();
        self.live.hold_sizes();
        self.follow_tree();
        self.rank_anew();
        self.take_sizes();
        for leaf in self.queues.keys() {
            if self.queues[leaf].is_leaf && self.queues[leaf].id.is_some_and(|id| self.live.was_reread(id)) {
                self.queues[leaf].current_limit = self.cluster.clone();
                self.queues[leaf].users.invalidate();
                self.unsettle(leaf);
                if self.profile.activates_before_resizing() {
                    self.activate(leaf);
                }
            }
        }
        if self.profile.sizes_leaf_when_entitled() {
            let entitled = self.live.size_entitled_leaves(&self.sizing);
            if !entitled.is_empty() {
                self.take_sizes();
            }
            for leaf in entitled {
                self.activate(QueueSerial::at(leaf));
            }
        }
        if !is_partial {
            self.resize(QueueSerial::ROOT);
        }
    }

    /// A refresh gives each leaf a new ordering policy, which has not heard of the moves that the old one had pending.
    fn rank_anew(&mut self) {
        for leaf in self.queues.keys() {
            for app in std::mem::take(&mut self.queues[leaf].unsorted) {
                self.apps[app].attempt.needs_sorting = false;
            }
            let mut active = std::mem::take(&mut self.queues[leaf].active);
            for (rank, app) in &mut active {
                *rank = self.rank(*app, self.queues[leaf].order);
                self.apps[*app].attempt.rank = *rank;
            }
            sort::by(&mut active, Ord::cmp);
            self.queues[leaf].active = active;
        }
    }

    /// Adds created queues, and returns the leaf.
    pub(super) fn create(&mut self, queues: Vec<Queue>) -> Result<QueueSerial, Uncreated> {
        let home = queues.first().and_then(|first| first.parent);
        let count = self.config().queues.len();
        let created = self.live.create(queues, &self.sizing);
        if let Some(home) = home.filter(|_| self.config().queues.len() > count) {
            self.follow_tree();
            let home = self.serial(home);
            if self.profile.resizes_parent_after_creation() {
                // For each new queue, Hadoop starts from the parent as if that had the whole cluster, or outside legacy
                // mode one level up.
                let top = |engine: &Self, parent: QueueSerial| {
                    engine.queues[parent].parent.filter(|_| !engine.config().cluster.legacy_mode).unwrap_or(parent)
                };
                self.resize(top(self, home));
                let new_parents = self.config().queues[count..].iter().filter(|queue| !queue.is_leaf());
                for parent in new_parents.map(|queue| self.serial(queue.id)).collect::<Vec<_>>() {
                    self.hand_down(top(self, parent), &self.cluster.clone());
                }
            } else {
                self.take_sizes();
                if let Some(leaf) = self.queues.last_mut() {
                    leaf.current_limit = self.cluster.clone();
                }
            }
        }
        created.map(|leaf| self.serial(leaf))
    }

    /// Sizes every queue anew, and lets those from `top` down start what now fits.
    ///
    /// Hadoop: `AbstractParentQueue.updateClusterResource`.
    pub(super) fn resize(&mut self, top: QueueSerial) {
        let queues = &self.queues;
        self.live.note_sized(|leaf| {
            std::iter::successors(Some(QueueSerial::at(leaf)), |&queue| queues[queue].parent).any(|queue| queue == top)
        });
        self.take_sizes();
        self.hand_down(top, &self.cluster.clone());
    }

    /// After the plan follower has changed a leaf.
    pub(super) fn follow_shares(&mut self) {
        self.follow_tree();
        self.take_sizes();
    }

    fn take_sizes(&mut self) {
        self.sizing = self.live.sizing(&self.totals());
        self.cluster = self.sizing.cluster.clone();
        self.resource_limits = ResourceLimits::new(self.config(), &self.sizing);
        for partition in self.partitions.keys() {
            for queue in self.queues.keys() {
                self.take_size(queue, partition);
                self.log.touch(queue);
            }
            for parent in self.queues.keys() {
                self.line_up(parent, partition);
            }
        }
        self.skips.changed_everywhere();
    }

    fn take_size(&mut self, number: QueueSerial, partition: PartitionId) {
        let config = &self.live.config;
        let calculator = self.calculator;
        let label = &self.partitions[partition].name;
        let total = &self.partitions[partition].total;
        let Some(queue) = self.queues[number].id.map(|id| &config[id]) else { return };
        let part = self.sizing.part(queue, label);
        let rule = self.limits(number).map(|limits| limits.user_rule(label));
        let yardstick = if self.profile.keeps_effective_resources() {
            part.guaranteed.clone()
        } else {
            total.times(part.absolute_capacity)
        };
        let state = &mut self.queues[number];
        let account = &mut state.accounts[partition];
        account.yardstick = calculator.greatest(total, &yardstick, &self.smallest);
        account.guaranteed = part.guaranteed.clone();
        account.maximum = part.maximum.clone();
        account.whole_maximum = self.resource_limits.whole(&account.maximum);
        account.is_accessible = queue.may_use(label);
        if let Some(rule) = rule {
            state.users.set_rule(partition, rule);
        }
    }

    /// Of children that are used alike, the larger is served first, and then the one listed first.
    /// `schedule/sibling-tie-between-equal-queues` shows the latter.
    fn line_up(&mut self, parent: QueueSerial, partition: PartitionId) {
        let config = self.config();
        let label = &self.partitions[partition].name;
        let size = |&child: &QueueSerial| {
            let queue = &config[self.queues[child].id?];
            let absolute = self.live.claimed(queue.id, label).cloned();
            Some((child, absolute, self.sizing.part(queue, label).absolute_capacity))
        };
        let mut children: Vec<_> = self.queues[parent].children.iter().filter_map(size).collect();
        let by_amounts = self.profile.orders_mixed_siblings_by_amounts()
            || children.iter().all(|(_, absolute, _)| absolute.is_some());
        sort::by(&mut children, |(_, a, share), (_, b, other)| match (a, b) {
            (a, b) if by_amounts && (a.is_some() || b.is_some()) => b.cmp(a),
            _ => other.total_cmp(share),
        });
        let priority = |child: QueueSerial| std::cmp::Reverse(self.queues[child].priority);
        let mut priorities: Vec<_> = children.iter().map(|&(child, ..)| priority(child)).collect();
        sort::by(&mut priorities, Ord::cmp);
        priorities.dedup();
        self.queues[parent].accounts[partition].line = Line::new(children.iter().map(|&(child, ..)| child).collect());
        for (number, (child, _, share)) in children.into_iter().enumerate() {
            let queue = &mut self.queues[child];
            let comes_last = share == 0.0 && self.profile.serves_zero_capacity_last();
            let higher_priorities = queue.priority.map(|own| priorities.partition_point(|other| other.0 > Some(own)));
            let account = &mut queue.accounts[partition];
            let seat = Seat { number, is_accessible: account.is_accessible, comes_last, higher_priorities };
            let whole = if comes_last { &self.partitions[partition].total } else { &account.yardstick };
            account.standing = Standing::new(seat, whole.clone());
            self.take_place(child, partition);
        }
    }

    pub(super) fn hand_down(&mut self, queue: QueueSerial, limit: &Resources) {
        self.hand_down_and(Self::activate, queue, limit);
    }

    /// `then` is called with each leaf, once that has its current limit.
    pub(super) fn hand_down_and(&mut self, then: fn(&mut Self, QueueSerial), queue: QueueSerial, limit: &Resources) {
        if !self.queues[queue].is_leaf {
            let free = self.left_to_children(queue, PartitionId::DEFAULT, limit);
            for child in self.queues[queue].children.clone() {
                self.hand_down_and(then, child, &self.limit_of_child(child, PartitionId::DEFAULT, &free));
            }
            return;
        }
        let leaf = &mut self.queues[queue];
        leaf.current_limit = self.resource_limits.of_leaf(limit, &leaf.accounts[PartitionId::DEFAULT].whole_maximum);
        for (number, partition) in self.partitions.iter_enumerated() {
            leaf.users.measure(number, self.calculator, self.profile, &partition.total);
        }
        then(self, queue);
        self.unsettle(queue);
        let leaf = &mut self.queues[queue];
        leaf.users.invalidate();
        if !leaf.active.is_empty() {
            leaf.users.settle(PartitionId::DEFAULT, false);
        }
    }
}
