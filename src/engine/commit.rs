//! Tests a proposal once more, in every resource, and carries it out.

use super::ids::{AskId, ContainerSlot, PartitionId, QueueSerial};
use super::offer::{Offer, Proposal};
use super::state::{List, Phase};
use super::{Decision, Ending, Engine, Refusal};
use crate::algorithms::sort;
use crate::hadoop::{MEMORY, Resources};

impl Engine<'_> {
    /// Hadoop: `CapacityScheduler.tryCommit`.
    pub(super) fn commit(&mut self, proposal: &Proposal, offer: Offer) {
        match proposal.kills {
            0 => self.commit_with(proposal, offer, &[]),
            _ => self.commit_and_kill(proposal, offer),
        }
    }

    #[cold]
    fn commit_and_kill(&mut self, proposal: &Proposal, offer: Offer) {
        self.commit_with(proposal, offer, &self.killable_on(proposal.node)[..proposal.kills]);
    }

    #[inline(always)]
    fn commit_with(&mut self, proposal: &Proposal, offer: Offer, victims: &[ContainerSlot]) {
        let &Proposal { app, ask, from, .. } = proposal;
        let leaf = self.apps[app].queue;
        let size = self.apps[app].attempt.asks[ask].size.clone();
        if let Err(refusal) = self.accept(proposal, offer, &size, victims) {
            return self.pass_over(app, refusal);
        }
        match (proposal.reserves, from) {
            (true, Some(_)) => return self.renew(app, ask),
            (true, None) => self.reserve(proposal, offer, size.clone()),
            (false, _) => self.allocate(proposal, offer, &size),
        }
        for &slot in victims {
            // Hadoop kills none in the same queue, and so overfills the node.
            if self.apps[self.containers[slot].app].queue != leaf {
                self.end_container(slot, Ending::Preempted);
            }
        }
        if let Some(slot) = proposal.gives_up {
            self.end_container(slot, Ending::Released);
        }
        if from.is_none() {
            self.add_used(app, offer.partition, &size);
            self.unsort(app);
            if !self.queues[QueueSerial::ROOT].accounts[offer.partition].killable.is_zero() {
                self.enforce_maximums(leaf, offer.partition);
            }
        }
    }

    /// A parent that is over its maximum kills what lazy preemption has given up below it.
    ///
    /// Hadoop: `AbstractParentQueue.killContainersToEnforceMaxQueueCapacity`.
    #[cold]
    fn enforce_maximums(&mut self, leaf: QueueSerial, partition: PartitionId) {
        for parent in self.lineage(leaf).skip(1).collect::<Vec<_>>() {
            let is_over = |engine: &Self| {
                let account = &engine.queues[parent].accounts[partition];
                engine.scale().more(&account.used, &account.maximum)
            };
            let nodes = self.partitions[partition].nodes.iter().filter(|_| is_over(self));
            let mut victims: Vec<ContainerSlot> = nodes.flat_map(|&node| self.killable_on(node)).collect();
            victims.retain(|&slot| self.lineage(self.apps[self.containers[slot].app].queue).any(|it| it == parent));
            sort::by_key(&mut victims, |&slot| self.containers[slot].id());
            for slot in victims {
                if is_over(self) {
                    self.end_container(slot, Ending::Preempted);
                }
            }
        }
    }

    #[inline(always)]
    fn accept(
        &self,
        proposal: &Proposal,
        offer: Offer,
        size: &Resources,
        victims: &[ContainerSlot],
    ) -> Result<(), Refusal> {
        let &Proposal { app, node, from, .. } = proposal;
        if self.nodes[node].reserved != from
            || victims.iter().any(|&slot| self.containers[slot].phase == Phase::Stopping)
        {
            return Err(Refusal::NoNodeFits {
                partition: offer.partition,
                free: self.nothing.clone(),
                wanted: size.clone(),
            });
        } else if from.is_some() {
            return Ok(());
        }
        let mut released = proposal.gives_up.map_or(&self.nothing, |slot| &self.containers[slot].size).clone();
        for &slot in victims {
            released.add(&self.containers[slot].size);
        }
        self.within_user_limit(&self.apps[app], offer, &released)?;
        self.fits_maximums(self.apps[app].queue, offer, &size.minus(&released))
    }

    #[inline(never)]
    pub(super) fn reserve(&mut self, proposal: &Proposal, offer: Offer, size: Resources) {
        let &Proposal { app, ask, node, .. } = proposal;
        let slot = self.containers.add(size.clone(), proposal.assignment(offer), Phase::Reserved, self.now);
        let request = &mut self.apps[app].attempt.asks[ask];
        request.reservations.push(slot);
        request.starved = 0;
        request.most_reservations = request.most_reservations.max(request.reservations.len());
        self.add_reserved(app, offer.partition, &size);
        self.nodes[node].reserved = Some(slot);
        self.roster.reserved += 1;
        self.node_changed(node);
        self.record(app, |_| Decision::Reserved { node, size });
    }

    #[inline(always)]
    pub(super) fn allocate(&mut self, proposal: &Proposal, offer: Offer, size: &Resources) {
        let &Proposal { app, ask, node, .. } = proposal;
        let phase = if ask == AskId::AM { Phase::Taken } else { Phase::Allocated };
        let slot = match proposal.from {
            Some(slot) => {
                self.lift_reservation(slot);
                let serial = self.containers.next_number();
                let container = &mut self.containers[slot];
                container.serial = serial;
                container.phase = phase;
                container.since = self.now;
                container.was_reserved = true;
                slot
            }
            None => self.containers.add(size.clone(), proposal.assignment(offer), phase, self.now),
        };
        // A reservation keeps its size when its request comes to another.
        let handle = self.containers.handle(slot);
        let size = self.containers[slot].size.clone();
        let own = &mut self.apps[app];
        let host = &mut self.nodes[node];
        self.containers.enlist(slot, List::OfApp, &mut own.attempt.containers);
        self.containers.enlist(slot, List::OfNode, &mut host.containers);
        own.attempt.memory += size[MEMORY];
        host.free.subtract(&size);
        let left = own.attempt.asks[ask].count - 1;
        if ask == AskId::AM {
            own.attempt.am = Some(handle);
            self.agenda.new_masters.push(app);
        } else {
            own.master.arrivals.push(handle);
        }
        self.set_count(app, ask, left);
        self.node_changed(node);
        self.has_news(app);
        self.record(app, |_| Decision::Allocated { node, size, is_am: ask == AskId::AM });
    }
}
