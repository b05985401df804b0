//! The copy of the queues that a round of preemption works on. Between two rounds few queues change, so it is kept.

use foldhash::HashMapExt;

use super::round::Sharing;
use crate::algorithms::sort;
use crate::engine::Engine;
use crate::engine::effort::Step;
use crate::engine::ids::{PartitionId, QueueSerial, Table};
use crate::hadoop::{Resources, java};
use crate::queues::{Preemption, QueueKind};

pub type TempQueues = Table<PartitionId, Table<QueueSerial, TempQueue>>;

#[derive(Clone, Default)]
pub struct TempTree {
    pub queues: TempQueues,
    /// In the order in which Hadoop visits them.
    pub leaves: Vec<QueueSerial>,
}

/// A queue in one partition, as it was when the round began, and what the round makes of it.
///
/// Hadoop: `TempQueuePerPartition`.
#[derive(Clone)]
pub struct TempQueue {
    pub used: Resources,
    pub guaranteed: Resources,
    pub maximum: Resources,
    /// Its absolute capacity.
    pub share: f32,
    pub pending: Pending,
    /// `disable_preemption` holds for it.
    pub is_exempt: bool,
    /// Its use above the guarantee: what may not be taken, and what may.
    pub untouchable: Resources,
    pub preemptable: Resources,
    /// What it would hold if its parent's share went to those most in need.
    pub ideal: Resources,
    /// What it holds above that, cut down to its part of what a round may take.
    pub excess: Resources,
    /// What a leaf owes in this round.
    pub to_take: Resources,
    pub is_underserved: bool,
    /// It is a leaf that is not exempt and is beyond the dead zone, or it has one below it.
    pub may_owe: bool,
    /// What the `ideal` and `excess` of the queues below it were worked out from, unless one of those has changed since.
    pub shared: Option<Basis>,
}

/// All that the shares of a queue's children depend on, beside the children themselves.
#[derive(Clone, PartialEq)]
pub struct Basis {
    pub total: Resources,
    pub allowance: Resources,
    pub sharing: Sharing,
}

/// What a queue asks for, as far as its users' limits would let it take that.
#[derive(Clone)]
pub struct Pending {
    pub all: Resources,
    /// Without what has been reserved for it.
    pub unreserved: Resources,
}

impl Pending {
    fn new(nothing: &Resources) -> Self {
        Self { all: nothing.clone(), unreserved: nothing.clone() }
    }
}

/// Whether a round works the shares out for one selector only. Others build on what an earlier one left, and so need a
/// fresh copy in each round.
pub fn shares_once(settings: &Preemption) -> bool {
    !settings.clears_reserved_nodes && settings.balance_wait.is_none() && !settings.within_queues
}

impl Engine<'_> {
    /// Hadoop: `ProportionalCapacityPreemptionPolicy.cloneQueues`.
    pub(super) fn temp_tree(&mut self, settings: &Preemption) -> TempTree {
        let mut tree = std::mem::take(&mut self.preemption.tree);
        let is_kept = self.skips.note_tree_copied() && shares_once(settings);
        if !is_kept {
            tree.leaves = self.leaves_in_order();
            tree.queues = self.partitions.keys().map(|partition| self.idle_temp_queues(partition)).collect();
            self.log.effort.add(Step::Visit, self.queues.len() * (1 + self.partitions.len()));
        }
        self.copy_counters(QueueSerial::ROOT, is_kept, settings, &mut tree.queues);
        tree
    }

    /// Hadoop keeps the leaves in a hash table.
    fn leaves_in_order(&self) -> Vec<QueueSerial> {
        let mut leaves = Vec::new();
        self.leaves_below(QueueSerial::ROOT, &mut leaves);
        let bucket = |leaf: QueueSerial| {
            let path = self.queues[leaf].path.as_str();
            let name = if self.profile.has_full_paths() { path } else { path.rsplit('.').next().unwrap_or(path) };
            java::bucket(java::hash(name), leaves.len())
        };
        let mut placed: Vec<(usize, QueueSerial)> = leaves.iter().map(|&leaf| (bucket(leaf), leaf)).collect();
        sort::by_key(&mut placed, |&(bucket, _)| bucket);
        placed.into_iter().map(|(_, leaf)| leaf).collect()
    }

    /// Depth first. Hadoop 3.4 takes a managed parent without children for a leaf: see
    /// `schedule/childless-managed-parent-and-preemption`.
    fn leaves_below(&self, number: QueueSerial, leaves: &mut Vec<QueueSerial>) {
        let queue = &self.queues[number];
        let is_managed = || queue.id.is_some_and(|id| self.config()[id].kind.value == QueueKind::Managed);
        if queue.is_leaf
            || queue.children.is_empty() && self.profile.empty_managed_parent_stops_preemption() && is_managed()
        {
            leaves.push(number);
        }
        for &child in &queue.children {
            self.leaves_below(child, leaves);
        }
    }

    /// With their sizes and settings, and nothing used or wanted.
    fn idle_temp_queues(&self, partition: PartitionId) -> Table<QueueSerial, TempQueue> {
        let none = || self.nothing.clone();
        let empty = TempQueue {
            used: none(),
            guaranteed: none(),
            maximum: none(),
            share: 0.0,
            pending: Pending::new(&self.nothing),
            is_exempt: true,
            untouchable: none(),
            preemptable: none(),
            ideal: none(),
            excess: none(),
            to_take: none(),
            is_underserved: false,
            may_owe: false,
            shared: None,
        };
        let mut temp_queues: Table<QueueSerial, TempQueue> = vec![empty; self.queues.len()].into();
        let place = &self.partitions[partition];
        let size = |kept: &Resources, share: f32| {
            if self.profile.keeps_effective_resources() && !kept.is_zero() {
                kept.clone()
            } else {
                place.total.times(share)
            }
        };
        let mut unsized_queues = Vec::from_iter(place.is_declared.then_some(QueueSerial::ROOT));
        while let Some(number) = unsized_queues.pop() {
            let (temp_queue, state) = (&mut temp_queues[number], &self.queues[number]);
            unsized_queues.extend(&state.children);
            let Some(queue) = state.id.map(|id| &self.config()[id]) else { continue };
            let part = self.sizing.part(queue, &place.name);
            temp_queue.guaranteed = size(&part.guaranteed, part.absolute_capacity);
            temp_queue.maximum = size(&part.maximum, if place.is_lent { 1.0 } else { part.absolute_maximum });
            temp_queue.share = part.absolute_capacity;
            temp_queue.is_exempt = self.config().preemption_disabled(queue);
        }
        temp_queues
    }

    /// Of a queue and all below it. Where the copy `is_kept`, only of those that have changed.
    fn copy_counters(&mut self, queue: QueueSerial, is_kept: bool, settings: &Preemption, all: &mut TempQueues) {
        if self.skips.note_copied(queue) && is_kept {
            return;
        }
        for at in 0..self.queues[queue].children.len() {
            self.copy_counters(self.queues[queue].children[at], is_kept, settings, all);
        }
        for (partition, temp_queues) in all.iter_mut_enumerated() {
            if self.partitions[partition].is_declared {
                self.fill_temp_queue(queue, partition, settings.dead_zone, temp_queues);
            }
        }
    }

    /// After its children.
    fn fill_temp_queue(
        &mut self,
        number: QueueSerial,
        partition: PartitionId,
        dead_zone: f64,
        temp_queues: &mut Table<QueueSerial, TempQueue>,
    ) {
        let mut pending = self.pending_within_limits(number, partition);
        let state = &self.queues[number];
        self.log.effort.add(Step::Visit, 1);
        self.log.effort.add(Step::Glance, state.children.len() + state.active.len());
        let mut of_children = self.nothing.clone();
        let mut may_owe = false;
        for &child in &state.children {
            let child = &temp_queues[child];
            pending.all.add(&child.pending.all);
            pending.unreserved.add(&child.pending.unreserved);
            of_children.add(&child.preemptable);
            may_owe |= child.may_owe;
        }
        if state.id.is_none() {
            return;
        }
        let temp_queue = &mut temp_queues[number];
        let scale = self.scale_in(partition);
        let none = || self.nothing.clone();
        temp_queue.used = state.accounts[partition].used.clone();
        temp_queue.pending = pending;
        temp_queue.shared = None;
        temp_queue.may_owe = may_owe
            || state.children.is_empty()
                && !temp_queue.is_exempt
                && self.scale().more(&temp_queue.used, &temp_queue.guaranteed.times(1.0 + dead_zone));
        let extra = scale.greatest(&temp_queue.used.minus(&temp_queue.guaranteed), &self.nothing);
        (temp_queue.preemptable, temp_queue.untouchable) = if !state.children.is_empty() {
            let rest = if scale.more(&extra, &of_children) { extra.minus(&of_children) } else { none() };
            (scale.least(&of_children, &extra), rest)
        } else if temp_queue.is_exempt {
            (none(), extra)
        } else {
            (extra, none())
        };
    }

    /// Hadoop: `AbstractLeafQueue.getTotalPendingResourcesConsideringUserLimit`.
    fn pending_within_limits(&mut self, leaf: QueueSerial, partition: PartitionId) -> Pending {
        let mut sums = Pending::new(&self.nothing);
        if self.queues[leaf].active.is_empty() {
            return sums;
        }
        self.queues[leaf].users.settle(partition, false);
        let queue = &self.queues[leaf];
        let mut by_user = foldhash::HashMap::new();
        for app in queue.active.iter().map(|&(_, app)| &self.apps[app]).filter(|app| app.attempt.wants(partition)) {
            let pending = app.attempt.pending(partition, &self.nothing);
            let own = by_user.entry(app.member).or_insert_with(|| Pending::new(&self.nothing));
            own.unreserved.add(&pending.minus(app.attempt.reserved(partition, &self.nothing)).positive());
            own.all.add(&pending);
        }
        for (member, own) in by_user {
            let headroom = queue
                .users
                .limit(member, partition, false)
                .minus(&queue.users.members[member].parts[partition].used)
                .positive();
            sums.all.add(&own.all.zip(&headroom, i64::min));
            sums.unreserved.add(&own.unreserved.zip(&headroom, i64::min));
        }
        sums
    }
}
