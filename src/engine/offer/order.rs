//! Who is served first: among a parent's children, a leaf's applications, and a partition's nodes.

use crate::algorithms::sort;
use crate::engine::Engine;
use crate::engine::ids::{AppId, NodeId, PartitionId, QueueSerial};
use crate::engine::state::{AppOrder, Place, QueueState, Rank, Scale};
use crate::hadoop::{MEMORY, OwnedPartition, Partition, java};

/// Higher priorities first.
fn precedence(priority: i32) -> u32 {
    i32::MAX.abs_diff(priority)
}

impl Engine<'_> {
    /// A queue's use as a multiple of its guarantee.
    #[inline(always)]
    pub(in crate::engine) fn relative_use(&self, queue: QueueSerial, partition: PartitionId) -> f32 {
        let account = &self.queues[queue].accounts[partition];
        self.scale_in(partition).part_of(self.profile, &account.used, &account.yardstick)
    }

    /// Puts a queue in its parent's line if it asks for something, and else takes it out.
    #[inline(never)]
    pub(in crate::engine) fn take_place(&mut self, queue: QueueSerial, partition: PartitionId) {
        let state = &mut self.queues[queue];
        let Some(parent) = state.parent.filter(|_| state.is_in_tree) else { return };
        let asks = |partition: PartitionId| !state.accounts[partition].pending.is_zero();
        let is_wanted = asks(partition);
        let waits = is_wanted || self.partitions[partition].is_lent && asks(PartitionId::DEFAULT);
        let account = &mut state.accounts[partition];
        account.is_known |= is_wanted;
        let scale = Scale { calculator: self.calculator, total: &self.partitions[partition].total };
        let waited = std::mem::replace(&mut account.waits, waits);
        let ticket = account.standing.ticket(&account.used, scale, self.profile);
        let line = &mut self.queues[parent].accounts[partition].line;
        if waits {
            line.enter(ticket);
        } else if waited {
            line.leave(ticket);
        }
    }

    pub(in crate::engine) fn rank(&self, number: AppId, order: AppOrder) -> Rank {
        let app = &self.apps[number];
        let (used, demand) = app.attempt.fair_view;
        let weight = match order {
            AppOrder::Fifo => return (precedence(app.priority).into(), number.index() as u64),
            // Hadoop divides 0 by 0 here, and what is not a number ties with everything.
            AppOrder::FairBySize if used == 0 && demand == 0 && !self.profile.weighs_empty_applications() => {
                return (u64::MAX, number.index() as u64);
            }
            AppOrder::FairBySize if used > 0 && demand > 0 => (demand as f64).ln_1p() / std::f64::consts::LN_2,
            AppOrder::Fair | AppOrder::FairBySize => 1.0,
        };
        let age = if self.profile.breaks_ties_by_attempt() { app.attempt.start } else { number.index() as u64 };
        ((used.max(0) as f64 / weight).to_bits(), age)
    }

    /// Brings a fair order up to date.
    #[inline(always)]
    pub(in crate::engine) fn sort_apps(&mut self, leaf: QueueSerial) {
        while let Some(app) = self.queues[leaf].unsorted.pop() {
            self.sort_app(leaf, app);
        }
    }

    #[inline(never)]
    fn sort_app(&mut self, leaf: QueueSerial, app: AppId) {
        let attempt = &mut self.apps[app].attempt;
        let pending: i64 = attempt.asks.iter().map(|ask| ask.size[MEMORY] * i64::from(ask.count)).sum();
        attempt.fair_view = (attempt.memory, attempt.memory + pending);
        attempt.needs_sorting = false;
        let new = self.rank(app, self.queues[leaf].order);
        let old = std::mem::replace(&mut self.apps[app].attempt.rank, new);
        let active = &mut self.queues[leaf].active;
        match active.binary_search(&(old, app)) {
            Ok(at) => _ = active.remove(at),
            // One that was moved here and waits is sorted in all the same, and so gets past the AM limit.
            // See `schedule/moved-application-passes-am-limit-in-fair-queue`.
            Err(_) if self.apps[app].attempt.place == Place::Waiting => {
                self.queues[leaf].served_waiting += 1;
                for queue in self.lineage(leaf).collect::<Vec<_>>() {
                    self.skips.forget_copy(queue);
                }
            }
            Err(_) => return,
        }
        let active = &mut self.queues[leaf].active;
        active.insert(active.partition_point(|&other| other < (new, app)), (new, app));
    }

    /// Under `fifo-with-partitions`, a listed partition serves only the applications that were submitted to it.
    #[inline(always)]
    pub(super) fn is_in_line(&self, leaf: &QueueState, app: AppId, partition: PartitionId) -> bool {
        leaf.own_lines.is_empty() || self.shares_line(&leaf.own_lines, app, partition)
    }

    #[cold]
    fn shares_line(&self, lines: &[OwnedPartition], app: AppId, partition: PartitionId) -> bool {
        let line = |label: &Partition| lines.iter().position(|own| own == label);
        line(self.apps[app].submission.label.as_deref().unwrap_or(Partition::DEFAULT))
            == line(&self.partitions[partition].name)
    }

    /// Puts a partition's nodes in order of what is allocated on them.
    pub(in crate::engine) fn sort_nodes(&mut self, partition: PartitionId) {
        let nodes = &self.nodes;
        let partition = &mut self.partitions[partition];
        if !std::mem::replace(&mut partition.is_sorted, true) {
            partition.nodes.sort_by(|&a, &b| {
                let [used, other] = [a, b].map(|node| nodes[node].total.minus(&nodes[node].free));
                (used, &nodes[a].name).cmp(&(other, &nodes[b].name))
            });
        }
    }

    /// Orders nodes as a hash table of `most` of them does.
    pub(in crate::engine) fn hash_order(&self, node: NodeId, most: usize) -> (usize, NodeId) {
        (java::bucket(self.nodes[node].hash, most), node)
    }

    /// The reserved nodes of a partition, or of all, in the order in which Hadoop comes to them.
    pub(in crate::engine) fn reserved_nodes(&self, partition: Option<PartitionId>) -> Vec<NodeId> {
        let partitions = partition.map_or(&self.partitions.raw[..], |one| std::slice::from_ref(&self.partitions[one]));
        let all =
            partitions.iter().filter(|_| self.roster.reserved > 0).flat_map(|partition| &partition.nodes).copied();
        let mut reserved: Vec<NodeId> = all.clone().filter(|&node| self.nodes[node].reserved.is_some()).collect();
        let most = all.count();
        sort::by_key(&mut reserved, |&node| self.hash_order(node, most));
        reserved
    }
}
