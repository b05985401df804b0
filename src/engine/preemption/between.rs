//! Preemption between queues: takes back from each leaf what it holds above its ideal share.
//!
//! A leaf pays in this order, and stops once it owes nothing: its containers on nodes that were only lent to it; then,
//! for each application from the one that is served last, its reservations and its tasks; and last of all its AMs.

use super::round::{Chosen, Failed, Owed, Round, Sharing, is_paid};
use crate::algorithms::sort;
use crate::engine::ids::{AppId, AskId, ContainerSlot, PartitionId, QueueSerial};
use crate::engine::state::{Container, Phase};
use crate::hadoop::Partition;

impl Round<'_, '_> {
    /// Hadoop: `FifoCandidatesSelector.selectCandidates`.
    pub(super) fn choose_between_queues(&mut self, sharing: Sharing) -> Result<(), Failed> {
        self.find_excess(sharing);
        self.look_up_chosen()?;
        self.credit_chosen();
        for at in 0..self.leaves.len() {
            let leaf = self.leaves[at];
            if self.temp_queues[PartitionId::DEFAULT][leaf].is_exempt {
                continue;
            } else if !self.engine.queues[leaf].is_leaf {
                return Err(Failed(leaf));
            }
            self.engine.sort_apps(leaf);
            if !self.temp_queues.iter().any(|temp_queues| temp_queues[leaf].may_owe) {
                continue;
            }
            let owed = &mut self.owed(leaf);
            if !is_paid(owed) {
                self.take_loans(leaf, owed);
                self.take_from_apps(leaf, owed);
            }
        }
        Ok(())
    }

    /// What an earlier selector chose counts towards what is owed, except for a container that would settle it.
    fn credit_chosen(&mut self) {
        for &Chosen { slot, .. } in &self.choice.containers {
            let partition = self.partition_of(slot);
            let queue = self.queue_of(slot);
            let size = &self.engine.containers[slot].size;
            let scale = self.engine.scale_in(partition);
            let due = &mut self.temp_queues[partition][queue].to_take;
            if scale.more(due, size) {
                due.subtract(size);
            }
            *due = scale.greatest(due, &self.engine.nothing);
        }
    }

    /// Containers on nodes that were only lent go first, the newest application's before the others.
    fn take_loans(&mut self, leaf: QueueSerial, owed: &mut Owed) {
        let engine = &*self.engine;
        let queue = &self.engine.queues[leaf];
        let forgets_labels = !engine.profile.reservations_know_their_label();
        let lender = |container: &Container| {
            let seems_lent = forgets_labels && (container.was_reserved || container.phase == Phase::Reserved);
            container
                .lent_by()
                .or(Some(container.partition()).filter(|&partition| seems_lent && partition != PartitionId::DEFAULT))
        };
        let attempts = queue.lined_up().map(|app| &engine.apps[app].attempt).filter(|_| engine.lends || forgets_labels);
        let held = attempts.flat_map(|attempt| attempt.containers.iter().copied().chain(attempt.reservations()));
        let mut loans: Vec<ContainerSlot> = held
            .filter(|&slot| lender(&engine.containers[slot]).is_some_and(|lender| owed[lender].is_some()))
            .collect();
        sort::by_key(&mut loans, |&slot| std::cmp::Reverse(engine.containers[slot].id()));
        for slot in loans {
            if self.take(slot, owed, self.settings.is_conservative)
                && let Some(chosen) = self.choice.containers.last_mut()
            {
                chosen.escapes_kill = self.engine.containers[slot].was_reserved;
            }
        }
    }

    /// The application that is served last gives first: its reservations, then its tasks. AMs go after all of those:
    /// see `schedule/preemption-spares-application-masters`.
    fn take_from_apps(&mut self, leaf: QueueSerial, owed: &mut Owed) {
        let is_conservative = self.settings.is_conservative;
        let mut masters = Vec::new();
        for (_, app) in self.engine.queues[leaf].active.clone().into_iter().rev() {
            let attempt = &self.engine.apps[app].attempt;
            if is_paid(owed) {
                return;
            } else if attempt.containers.is_empty() && attempt.reserved.is_empty() {
                continue;
            }
            for slot in self.engine.reservations_in_order(app) {
                if !is_paid(owed) && !self.is_chosen[slot] {
                    // Hadoop drops the reservation whether or not it counts towards what is owed.
                    self.take(slot, owed, is_conservative);
                    self.choice.reservations.push(slot);
                }
            }
            for slot in self.victims(app) {
                match self.engine.containers[slot].ask {
                    _ if is_paid(owed) => return,
                    AskId::AM => masters.push(slot),
                    _ => _ = self.take(slot, owed, is_conservative),
                }
            }
        }
        self.take_masters(leaf, &masters, owed);
    }

    /// AMs keep the AM share of the queue's guarantee.
    fn take_masters(&mut self, leaf: QueueSerial, masters: &[ContainerSlot], owed: &mut Owed) {
        let Some(limits) = self.engine.limits(leaf) else { return };
        let spared =
            self.temp_queues[PartitionId::DEFAULT][leaf].guaranteed.times(limits.am_percent(Partition::DEFAULT));
        let mut held =
            self.engine.config().cluster.types.sum(masters.iter().map(|&slot| &self.engine.containers[slot].size));
        for &slot in masters {
            if self.engine.scale().more(&held, &spared) && self.take(slot, owed, self.settings.is_conservative) {
                held.subtract(&self.engine.containers[slot].size);
            }
        }
    }
}

impl crate::engine::Engine<'_> {
    /// As Hadoop's hash tables yield them.
    fn reservations_in_order(&self, app: AppId) -> Vec<ContainerSlot> {
        let attempt = &self.apps[app].attempt;
        let mut all = attempt.reservations();
        sort::by_key(&mut all, |&slot| {
            let container = &self.containers[slot];
            let ask = &attempt.asks[self.containers[slot].ask];
            (container.ask, self.hash_order(container.node, ask.most_reservations).0)
        });
        all
    }
}
