//! Preemption: when a round is due, and what becomes of the containers that it chooses.
//!
//! A `round` copies the queues (`temp_queue`) and works out each one's share (`ideal`). Up to four selectors then choose:
//! for a queue's `priority`, for a `reserved` node, for the shares `between` queues, and for those `within` one. Only
//! `between` is on by default, and balancing runs it a second time. A chosen container is marked, and is killed if a later round still chooses it after the
//! wait.

mod between;
mod ideal;
mod priority;
mod reserved;
mod round;
mod temp_queue;
mod within;

use foldhash::{HashMap, HashSet};

use super::ids::PartitionId;
use super::state::Phase;
use super::{Decision, Ending, Engine};
use crate::engine::ids::{ContainerSlot, QueueSerial};
use round::{Choice, Chosen, Round};
use temp_queue::TempTree;

#[derive(Clone, Default)]
pub struct History {
    /// The queue on which a round has failed: a managed parent with no child, or a leaf whose short name is ambiguous.
    pub failed_on: Option<QueueSerial>,
    /// The last round chose no container, and time alone would not change that.
    pub is_resting: bool,
    /// When each container, by its number, was first chosen, in milliseconds.
    marks: HashMap<u64, i64>,
    /// The numbers of the reservations that have been moved.
    moved: HashSet<u64>,
    /// The queues that preemption within a queue looks at, in the order in which they came to lack something.
    underserved: Vec<(PartitionId, QueueSerial)>,
    /// The last round's copy of the queues. The next one works out again only what has changed.
    tree: TempTree,
}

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

    /// Plays a round, if one is due in this second.
    ///
    /// Hadoop: `ProportionalCapacityPreemptionPolicy.containerBasedPreemptOrKill`.
    pub(super) fn preempt(&mut self) {
        let Some(seconds) = self.round_seconds().filter(|&seconds| self.now.is_multiple_of(seconds)) else { return };
        let is_due = !self.skips.is_round_idle() || self.skips.is_off();
        let Some(settings) = self.live.tuning.preemption.clone().filter(|_| is_due) else { return };
        let mut choice = Round::choose(self, &settings);
        if let Some(queue) = choice.failed_on {
            self.preemption.failed_on = Some(queue);
        }
        if settings.observes_only {
            choice = Choice::default();
        }
        // Preemption by priority waits for a reservation to grow old, so time alone can change what it chooses.
        let may_age = settings.priority_delay.is_some() && self.roster.reserved > 0;
        self.preemption.is_resting = choice.containers.is_empty() && !may_age;
        self.skips.note_round(self.preemption.is_resting && choice.reservations.is_empty());
        for slot in choice.reservations {
            self.end_container(slot, Ending::Preempted);
        }
        // Each round forgets the marks that are over twice the usual wait old.
        let last_round = (i64::from(self.now) - i64::from(seconds)) * 1000;
        let oldest = last_round.saturating_sub(settings.wait.saturating_mul(2));
        self.preemption.marks.retain(|_, at| *at >= oldest);
        for chosen in choice.containers {
            self.mark_or_kill(chosen, settings.is_lazy);
        }
        self.settle_masters();
    }

    /// The first round that chooses a container marks it. One that chooses it after its wait kills it, as the recorded
    /// case `schedule/preemption-waits-before-kill` shows.
    ///
    /// Hadoop: `ProportionalCapacityPreemptionPolicy.preemptOrkillSelectedContainerAfterWait`.
    fn mark_or_kill(&mut self, Chosen { slot, wait, escapes_kill }: Chosen, is_lazy: bool) {
        let container = &self.containers[slot];
        let now = i64::from(self.now) * 1000;
        if matches!(container.phase, Phase::Gone | Phase::Stopping) {
            return;
        }
        let Some(&marked_at) = self.preemption.marks.get(&container.number) else {
            self.preemption.marks.insert(container.number, now);
            let marked = Decision::Marked { node: container.node, size: container.size.clone() };
            return self.record(container.app, |_| marked);
        };
        if marked_at.saturating_add(wait) > now {
            return;
        }
        self.preemption.marks.remove(&container.number);
        if is_lazy {
            self.make_killable(slot);
        } else if !escapes_kill {
            self.end_container(slot, Ending::Preempted);
        }
    }

    /// Lazy preemption leaves a container running until another wants its room. A leaf that was created since the last
    /// refresh does not count it as killable: see `schedule/lazy-preemption-from-a-created-leaf`.
    fn make_killable(&mut self, slot: ContainerSlot) {
        let container = &mut self.containers[slot];
        if std::mem::replace(&mut container.is_killable, true) {
            return;
        }
        let node = container.node;
        let size = container.size.clone();
        let leaf = self.apps[container.app].queue;
        let partition = self.nodes[node].partition;
        self.nodes[node].killable.add(&size);
        if self.queues[leaf].id.is_none_or(|id| self.live.is_announced(id)) {
            self.containers[slot].is_killable_in_queue = true;
            self.upwards(leaf, |queue| queue.accounts[partition].killable.add(&size));
        }
        self.node_changed(node);
    }
}
