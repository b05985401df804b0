//! Tests a proposal once more, in every resource, and books it.

use super::offer::{Offer, Proposal};
use super::state::{Container, Phase};
use super::{Decision, Ending, Engine, Refusal};
use crate::hadoop::MEMORY;

impl Engine<'_> {
    pub(super) fn commit(&mut self, proposal: Proposal, offer: Offer) {
        let Proposal { app, ask, node, from, .. } = proposal;
        let mut victims = if proposal.kills > 0 { self.killable_on(node) } else { Vec::new() };
        victims.truncate(proposal.kills);
        if let Err(refusal) = self.accept(proposal, offer, &victims) {
            return self.pass_over(app, refusal);
        }
        let size = self.apps[app].attempt.asks[ask].size.clone();
        match (proposal.reserves, from) {
            (true, Some(_)) => return self.renew(app, ask),
            (true, None) => self.reserve(proposal, offer),
            (false, _) => self.allocate(proposal, offer),
        }
        for slot in victims {
            // Hadoop kills none in the same queue, and so overfills the node.
            if self.apps[self.containers[slot].app].queue != self.apps[app].queue {
                self.end_container(slot, Ending::Preempted);
            }
        }
        if let Some(slot) = proposal.gives_up {
            self.end_container(slot, Ending::Released);
        }
        if from.is_none() {
            self.book(app, offer.partition, &size);
            self.unsort(app);
            if !self.queues[0].slots[offer.partition].killable.is_zero() {
                self.enforce_maximums(self.apps[app].queue, offer.partition);
            }
        }
    }

    /// A parent that is over its maximum kills what lazy preemption has given up below it.
    #[cold]
    fn enforce_maximums(&mut self, leaf: usize, partition: usize) {
        for parent in self.lineage(leaf).skip(1).collect::<Vec<_>>() {
            let is_over = |engine: &Self| {
                let slot = &engine.queues[parent].slots[partition];
                engine.scale().more(&slot.used, &slot.maximum)
            };
            let nodes = self.partitions[partition].nodes.iter().filter(|_| is_over(self));
            let mut victims: Vec<usize> = nodes.flat_map(|&node| self.killable_on(node)).collect();
            victims.retain(|&slot| self.lineage(self.apps[self.containers[slot].app].queue).any(|it| it == parent));
            victims.sort_unstable_by_key(|&slot| self.containers[slot].id());
            for slot in victims {
                if is_over(self) {
                    self.end_container(slot, Ending::Preempted);
                }
            }
        }
    }

    #[inline]
    fn accept(&self, proposal: Proposal, offer: Offer, victims: &[usize]) -> Result<(), Refusal> {
        let Proposal { app, ask, node, from, .. } = proposal;
        let size = &self.apps[app].attempt.asks[ask].size;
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
        let mut released = self.nothing.clone();
        victims.iter().chain(&proposal.gives_up).for_each(|&slot| released.add(&self.containers[slot].size));
        self.within_user_limit(app, offer, &released)?;
        self.fits_maximums(self.apps[app].queue, offer, &size.minus(&released))
    }

    #[inline(always)]
    fn new_container(&mut self, Proposal { app, ask, node, .. }: Proposal, offer: Offer, phase: Phase) -> usize {
        let (request, number) = (&self.apps[app].attempt.asks[ask], self.containers.next_number());
        self.containers.add(Container {
            size: request.size.clone(),
            phase,
            number,
            serial: number,
            app,
            ask,
            node,
            partition: request.partition,
            lent_by: (request.partition != offer.partition).then_some(offer.partition),
            since: self.now,
            launched_at: None,
            is_killable: false,
            is_growing: false,
            marked_at: None,
            in_app: 0,
            in_node: 0,
        })
    }

    fn reserve(&mut self, proposal: Proposal, offer: Offer) {
        let (Proposal { app, ask, node, .. }, slot) = (proposal, self.new_container(proposal, offer, Phase::Reserved));
        let request = &mut self.apps[app].attempt.asks[ask];
        request.reservations.push(slot);
        (request.starved, request.most_reservations) = (0, request.most_reservations.max(request.reservations.len()));
        let size = request.size.clone();
        self.book_reserved(app, offer.partition, &size);
        (self.nodes[node].reserved, self.reservations) = (Some(slot), self.reservations + 1);
        self.node_changed(node);
        self.record(app, |_| Decision::Reserved { node, size });
    }

    /// Waiting changes nothing until it lets the request reserve one more node.
    fn renew(&mut self, app: usize, ask: usize) {
        let may_reserve = |engine: &Self| engine.may_reserve(app, &engine.apps[app].attempt.asks[ask]).is_ok();
        let (before, starved) = (may_reserve(self), &mut self.apps[app].attempt.asks[ask].starved);
        *starved = starved.saturating_add(1).min(i32::MAX as u32);
        if !before && may_reserve(self) {
            self.changed_in(self.apps[app].queue);
        }
    }

    #[inline]
    fn allocate(&mut self, proposal: Proposal, offer: Offer) {
        let Proposal { app, ask, node, .. } = proposal;
        let slot = match proposal.from {
            Some(slot) => {
                self.lift_reservation(slot);
                self.containers[slot].serial = self.containers.next_number();
                slot
            }
            None => self.new_container(proposal, offer, Phase::Allocated),
        };
        let (handle, container) = (self.containers.handle(slot), &mut self.containers[slot]);
        let (attempt, host) = (&mut self.apps[app].attempt, &mut self.nodes[node]);
        (container.phase, container.since) = (if ask == 0 { Phase::Taken } else { Phase::Allocated }, self.now);
        (container.in_app, container.in_node) = (attempt.containers.len(), host.containers.len());
        attempt.containers.push(slot);
        attempt.memory += container.size[MEMORY];
        host.containers.push(slot);
        host.free.subtract(&container.size);
        let left = attempt.asks[ask].count - 1;
        if ask == 0 {
            attempt.am = Some(handle);
            self.new_masters.push(app);
        } else {
            self.apps[app].master.arrivals.push(handle);
        }
        self.set_count(app, ask, left);
        self.node_changed(node);
        self.has_news(app);
        self.record(app, |engine| Decision::Allocated {
            node,
            size: engine.containers[slot].size.clone(),
            is_am: ask == 0,
        });
    }
}
