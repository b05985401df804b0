//! One round of preemption: the order of its selectors, and what they share.

use std::collections::BinaryHeap;

use super::temp_queue::{TempQueues, TempTree};
use crate::engine::Engine;
use crate::engine::effort::Step;
use crate::engine::ids::{AppId, ContainerSlot, PartitionId, QueueSerial, Table};
use crate::hadoop::Resources;
use crate::queues::Preemption;

pub struct Round<'e, 'w> {
    pub engine: &'e mut Engine<'w>,
    pub settings: &'e Preemption,
    pub temp_queues: TempQueues,
    /// In the order in which Hadoop visits them.
    pub leaves: Vec<QueueSerial>,
    /// By partition, the queues that were found to want more, in that order.
    pub underserved: Table<PartitionId, Vec<QueueSerial>>,
    /// What this round may still take, of its `total_preemption_per_round`.
    pub allowance: Resources,
    pub choice: Choice,
    /// For each slot, whether it is among `choice.containers`.
    pub is_chosen: Table<ContainerSlot, bool>,
    /// The milliseconds that the present selector gives a container before the kill.
    wait: i64,
}

/// What a round comes to.
#[derive(Default)]
pub struct Choice {
    pub containers: Vec<Chosen>,
    /// These go at once, without a wait.
    pub reservations: Vec<ContainerSlot>,
    /// The queue on which Hadoop's own round throws an exception. It then kills no container.
    pub failed_on: Option<QueueSerial>,
}

#[derive(Clone, Copy)]
pub struct Chosen {
    pub slot: ContainerSlot,
    /// Milliseconds from its mark to its kill.
    pub wait: i64,
    /// It is on a lent node and began as a reservation. Hadoop kills that reservation, which is long gone, in its place:
    /// see `schedule/loan-from-a-reservation-outlives-preemption`.
    pub escapes_kill: bool,
}

/// How one pass shares out.
#[derive(Clone, Copy, PartialEq)]
pub struct Sharing {
    /// What is reserved still counts as wanted.
    pub counts_reserved: bool,
    /// A leaf's ideal may pass both its guarantee and its use.
    pub evens_out: bool,
}

/// A round has failed half way, on this queue.
pub struct Failed(pub QueueSerial);

/// What is still to be taken from one leaf, by partition.
pub type Owed = Table<PartitionId, Option<Resources>>;

pub fn is_paid(owed: &Owed) -> bool {
    owed.iter().all(Option::is_none)
}

impl<'e, 'w> Round<'e, 'w> {
    pub fn choose(engine: &'e mut Engine<'w>, settings: &'e Preemption) -> Choice {
        let mut round = Self::new(engine, settings);
        let outcome = round.run_selectors();
        round.engine.preemption.tree = TempTree { queues: round.temp_queues, leaves: round.leaves };
        match outcome {
            Ok(()) => round.choice,
            Err(Failed(queue)) => Choice { containers: Vec::new(), failed_on: Some(queue), ..round.choice },
        }
    }

    fn new(engine: &'e mut Engine<'w>, settings: &'e Preemption) -> Self {
        let TempTree { queues, leaves } = engine.temp_tree(settings);
        engine.log.effort.add(Step::Glance, 3 * leaves.len());
        Self {
            temp_queues: queues,
            leaves,
            underserved: vec![Vec::new(); engine.partitions.len()].into(),
            allowance: engine.cluster.times(settings.per_round),
            choice: Choice::default(),
            is_chosen: vec![false; engine.containers.slots()].into(),
            wait: settings.wait,

            settings,
            engine,
        }
    }

    /// Lets each selector that is switched on choose its containers, in Hadoop's order.
    fn run_selectors(&mut self) -> Result<(), Failed> {
        if let Some(delay) = self.settings.priority_delay {
            self.choose_by_priority(delay);
        }
        if self.settings.clears_reserved_nodes {
            self.clear_reserved_nodes();
        }
        self.choose_between_queues(Sharing { counts_reserved: self.settings.counts_reserved, evens_out: false })?;
        if let Some(wait) = self.settings.balance_wait {
            self.wait = if wait > 0 { wait } else { self.settings.wait };
            self.choose_between_queues(Sharing { counts_reserved: false, evens_out: true })?;
            self.wait = self.settings.wait;
        }
        if self.settings.within_queues {
            self.choose_within_queues()?;
        }
        Ok(())
    }

    pub fn pick(&mut self, slot: ContainerSlot) {
        if !std::mem::replace(&mut self.is_chosen[slot], true) {
            self.choice.containers.push(Chosen { slot, wait: self.wait, escapes_kill: false });
        }
    }

    /// A container knows its queue by the short name, and Hadoop finds no queue by an ambiguous one: see
    /// `schedule/namesakes-and-balancing-preemption`.
    pub fn has_ambiguous_queue(&self, slot: ContainerSlot) -> bool {
        self.engine.queues[self.queue_of(slot)]
            .ambiguous_after
            .is_some_and(|last| self.engine.containers[slot].number > last)
    }

    /// A selector that looks at what the earlier ones chose fails on such a container.
    pub fn look_up_chosen(&self) -> Result<(), Failed> {
        let ambiguous = self.choice.containers.iter().find(|chosen| self.has_ambiguous_queue(chosen.slot));
        ambiguous.map_or(Ok(()), |chosen| Err(Failed(self.queue_of(chosen.slot))))
    }

    pub fn partition_of(&self, slot: ContainerSlot) -> PartitionId {
        self.engine.nodes[self.engine.containers[slot].node].partition
    }

    pub fn queue_of(&self, slot: ContainerSlot) -> QueueSerial {
        self.engine.apps[self.engine.containers[slot].app].queue
    }

    /// An application's containers that could still be chosen: the last request's first, and of those the newest. A round
    /// takes few of them, so they are not all sorted.
    ///
    /// Hadoop: `PreemptionCandidatesSelector.sortContainers`.
    pub fn victims(&mut self, app: AppId) -> impl Iterator<Item = ContainerSlot> + use<> {
        let held = &self.engine.apps[app].attempt.containers;
        self.engine.log.effort.add(Step::Glance, held.len());
        let mut ranked = Vec::with_capacity(held.len());
        for &slot in held {
            let container = &self.engine.containers[slot];
            if !self.is_chosen[slot] && !container.is_killable {
                ranked.push((container.ask, container.number, slot));
            }
        }
        let mut victims = BinaryHeap::from(ranked);
        std::iter::from_fn(move || victims.pop().map(|(.., slot)| slot))
    }

    /// Chooses a container if that helps with what is owed and the round allows it. With `is_conservative`, it helps only
    /// while something is owed in every resource.
    ///
    /// Hadoop: `CapacitySchedulerPreemptionUtils.tryPreemptContainerAndDeductResToObtain`.
    pub fn take(&mut self, slot: ContainerSlot, owed: &mut Owed, is_conservative: bool) -> bool {
        let scale = self.engine.scale();
        let size = &self.engine.containers[slot].size;
        let partition = self.partition_of(slot);
        let Some(due) = owed[partition].as_mut().filter(|_| !self.is_chosen[slot]) else { return false };
        // A resource of which nothing is owed counts as overpaid.
        let by_resource = self.engine.profile.preempts_by_resource();
        *due = due.map(|amount| if amount == 0 && by_resource { -1 } else { amount });
        let left = due.minus(size);
        let helps = if !by_resource {
            scale.is_some(due) && !scale.calculator.any(due, |amount| amount == 0)
        } else if is_conservative {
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
