//! Preemption. Each round works out every queue's ideal share (`ideal`), and lets up to four kinds of claim choose
//! containers in turn: a queue's `priority`, a `reserved` node, the shares `between` queues, and those `within` one.
//! A container is killed only when a later round still chooses it after the wait.

mod between;
mod ideal;
mod priority;
mod reserved;
mod within;

use std::collections::{HashMap, HashSet};

use super::state::Phase;
use super::{Decision, Ending, Engine};
use crate::engine::ids::{AppId, ContainerSlot, PartitionId, QueueSerial, Table};
use crate::hadoop::{Resources, java};
use crate::queues::{Preemption, QueueKind};
use ideal::Claim;

#[derive(Clone, Default)]
pub struct History {
    /// The queue on which a round has failed: a managed parent with no child, or a leaf whose short name is ambiguous.
    pub failed_on: Option<QueueSerial>,
    /// When each container, by its number, was first chosen, in milliseconds.
    marks: HashMap<u64, i64>,
    /// The numbers of the reservations that have been moved.
    moved: HashSet<u64>,
}

struct Round<'e, 'w> {
    engine: &'e mut Engine<'w>,
    settings: Preemption,
    /// By partition, then by queue.
    claims: Table<PartitionId, Table<QueueSerial, Claim>>,
    /// In the order in which Hadoop visits them.
    leaves: Vec<QueueSerial>,
    /// By partition, the queues that were found to want more, in that order.
    underserved: Table<PartitionId, Vec<QueueSerial>>,
    /// What this round may still take.
    allowance: Resources,
    /// Each with how long it is given.
    chosen: Vec<(ContainerSlot, i64)>,
    is_chosen: HashSet<ContainerSlot>,
    wait: i64,
    /// Reservations go at once.
    dropped: Vec<ContainerSlot>,
    /// A leaf's list of loans keeps the reservation that a container came from, and killing that does nothing.
    missed: HashSet<ContainerSlot>,
}

/// What is still to be taken from one queue, by partition.
type Owed = Table<PartitionId, Option<Resources>>;

impl Engine<'_> {
    fn round_seconds(&self) -> Option<u32> {
        let settings = self.live.tuning.preemption.as_ref()?;
        Some(u32::try_from(settings.interval / 1000).unwrap_or(u32::MAX).max(1))
    }

    /// The next second with a round that could choose something.
    pub(super) fn next_round(&self) -> Option<u32> {
        let is_idle = self.skips.is_round_idle();
        self.round_seconds().filter(|_| !is_idle).and_then(|seconds| self.now.checked_next_multiple_of(seconds))
    }

    /// Hadoop: `ProportionalCapacityPreemptionPolicy.containerBasedPreemptOrKill`.
    pub(super) fn preempt(&mut self) {
        let Some(seconds) = self.round_seconds().filter(|&seconds| self.now.is_multiple_of(seconds)) else { return };
        let is_due = self.next_round().is_some() || self.skips.is_off();
        let Some(settings) = self.live.tuning.preemption.clone().filter(|_| is_due) else { return };
        let mut round = Round::new(self, settings);
        let is_complete = round.choose().is_some();
        let Round { settings, mut chosen, mut dropped, missed, .. } = round;
        if settings.observes_only || !is_complete {
            chosen.clear();
        }
        dropped.retain(|_| !settings.observes_only);
        let may_age = settings.priority_delay.is_some() && self.roster.reserved > 0;
        self.skips.note_round(chosen.is_empty() && dropped.is_empty() && !may_age);
        for slot in dropped {
            self.end_container(slot, Ending::Preempted);
        }
        let now = i64::from(self.now) * 1000;
        // Each round forgets the marks that are over twice the usual wait old.
        let oldest = (now - i64::from(seconds) * 1000).saturating_sub(settings.wait.saturating_mul(2));
        self.preemption.marks.retain(|_, at| *at >= oldest);
        for (slot, wait) in chosen {
            let container = &self.containers[slot];
            let marks = &mut self.preemption.marks;
            match marks.get(&container.number) {
                _ if matches!(container.phase, Phase::Gone | Phase::Stopping) => {}
                Some(at) if at.saturating_add(wait) <= now => {
                    marks.remove(&container.number);
                    if settings.is_lazy || !missed.contains(&slot) {
                        self.give_up(slot, settings.is_lazy);
                    }
                }
                Some(_) => {}
                None => {
                    marks.insert(container.number, now);
                    let app = container.app;
                    let node = container.node;
                    let size = container.size.clone();
                    self.record(app, |_| Decision::Marked { node, size });
                }
            }
        }
        self.settle_masters();
    }

    /// Lazy preemption leaves a container running until another wants its room.
    fn give_up(&mut self, slot: ContainerSlot, is_lazy: bool) {
        let container = &mut self.containers[slot];
        if !is_lazy {
            self.end_container(slot, Ending::Preempted);
        } else if !std::mem::replace(&mut container.is_killable, true) {
            let app = container.app;
            let node = container.node;
            let size = container.size.clone();
            let partition = self.nodes[node].partition;
            self.nodes[node].killable.add(&size);
            let leaf = self.apps[app].queue;
            if self.queues[leaf].id.is_none_or(|id| self.live.is_announced(id)) {
                self.containers[slot].is_killable_in_queue = true;
                self.upwards(leaf, |queue| queue.accounts[partition].killable.add(&size));
            }
            self.node_changed(node);
        }
    }

    /// Depth first. Hadoop 3.4 takes a managed parent without children for a leaf.
    fn leaves_below(&self, number: QueueSerial, leaves: &mut Vec<QueueSerial>) {
        let queue = &self.queues[number];
        let is_managed = || queue.id.is_some_and(|id| self.config()[id].kind.value == QueueKind::Managed);
        if queue.is_leaf
            || queue.children.is_empty() && self.release.empty_managed_parent_stops_preemption() && is_managed()
        {
            leaves.push(number);
        }
        for &child in &queue.children {
            self.leaves_below(child, leaves);
        }
    }
}

impl<'e, 'w> Round<'e, 'w> {
    fn new(engine: &'e mut Engine<'w>, settings: Preemption) -> Self {
        let mut leaves = Vec::new();
        engine.leaves_below(QueueSerial::ROOT, &mut leaves);
        let most = leaves.len();
        let by_path = engine.release.has_full_paths();
        leaves.sort_by_cached_key(|&leaf| {
            let path = engine.queues[leaf].path.as_str();
            java::bucket(java::hash(if by_path { path } else { path.rsplit('.').next().unwrap_or(path) }), most)
        });
        Self {
            claims: engine.partitions.keys().map(|partition| engine.claims(partition)).collect(),
            leaves,
            underserved: vec![Vec::new(); engine.partitions.len()].into(),
            allowance: engine.cluster.times(settings.per_round),
            chosen: Vec::new(),
            is_chosen: HashSet::new(),
            wait: settings.wait,
            dropped: Vec::new(),
            missed: HashSet::new(),
            settings,
            engine,
        }
    }

    /// Lets each kind of claim choose its containers, in Hadoop's order. `None` when Hadoop's own round fails half way.
    fn choose(&mut self) -> Option<()> {
        if let Some(delay) = self.settings.priority_delay {
            self.choose_by_priority(delay);
        }
        if self.settings.clears_reserved_nodes {
            self.clear_reserved_nodes();
        }
        self.choose_between_queues(self.settings.counts_reserved, false)?;
        if let Some(wait) = self.settings.balance_wait {
            self.wait = if wait > 0 { wait } else { self.settings.wait };
            self.choose_between_queues(false, true)?;
            self.wait = self.settings.wait;
        }
        if self.settings.within_queues {
            self.choose_within_queues()?;
        }
        Some(())
    }

    fn pick(&mut self, slot: ContainerSlot) {
        if self.is_chosen.insert(slot) {
            self.chosen.push((slot, self.wait));
        }
    }

    /// A container knows its queue by the short name, and Hadoop finds no queue by an ambiguous one.
    fn is_nameless(&self, slot: ContainerSlot) -> bool {
        self.engine.queues[self.queue_of(slot)]
            .ambiguous_after
            .is_some_and(|last| self.engine.containers[slot].number > last)
    }

    /// A step that looks at what the earlier ones chose fails on such a container.
    fn look_up_chosen(&mut self) -> Option<()> {
        let nameless = self.chosen.iter().find(|&&(slot, _)| self.is_nameless(slot));
        nameless.map(|&(slot, _)| self.queue_of(slot)).map_or(Some(()), |leaf| self.fail_on(leaf))
    }

    fn fail_on(&mut self, queue: QueueSerial) -> Option<()> {
        self.engine.preemption.failed_on = Some(queue);
        None
    }

    fn partition_of(&self, slot: ContainerSlot) -> PartitionId {
        self.engine.nodes[self.engine.containers[slot].node].partition
    }

    fn queue_of(&self, slot: ContainerSlot) -> QueueSerial {
        self.engine.apps[self.engine.containers[slot].app].queue
    }

    /// An application's containers that could still be chosen: the last request's first, and of those the newest.
    ///
    /// Hadoop: `PreemptionCandidatesSelector.sortContainers`.
    fn victims(&self, app: AppId) -> Vec<ContainerSlot> {
        let containers = &self.engine.containers;
        let attempt = &self.engine.apps[app].attempt;
        let is_spare = |slot: &ContainerSlot| !self.is_chosen.contains(slot) && !containers[*slot].is_killable;
        let mut victims: Vec<ContainerSlot> = attempt.containers.iter().copied().filter(is_spare).collect();
        victims.sort_unstable_by_key(|&slot| std::cmp::Reverse((containers[slot].ask, containers[slot].number)));
        victims
    }

    /// Chooses a container if that helps with what is owed and the round allows it.
    ///
    /// Hadoop: `CapacitySchedulerPreemptionUtils.tryPreemptContainerAndDeductResToObtain`.
    fn take(&mut self, slot: ContainerSlot, owed: &mut Owed, is_conservative: bool) -> bool {
        let scale = self.engine.scale();
        let size = &self.engine.containers[slot].size;
        let partition = self.partition_of(slot);
        let Some(due) = owed[partition].as_mut().filter(|_| !self.is_chosen.contains(&slot)) else { return false };
        // A resource of which nothing is owed counts as overpaid.
        *due = due.map(|amount| if amount == 0 { -1 } else { amount });
        let left = due.minus(size);
        let helps = if is_conservative {
            !scale.calculator.any(due, |amount| amount <= 0)
        } else {
            scale.more(&due.positive(), &left.positive())
        };
        if !helps || !scale.calculator.any(due, |amount| amount > 0) || !scale.calculator.fits(size, &self.allowance) {
            return false;
        }
        self.allowance.subtract(size);
        owed[partition] = Some(left).filter(|left| scale.is_some(left));
        self.pick(slot);
        true
    }
}

fn is_paid(owed: &Owed) -> bool {
    owed.iter().all(Option::is_none)
}
