//! An offer of a node goes down the tree, to the most deserving queue first, until some request takes it.
//!
//! `order` says who comes first, `limits` has the tests, and `request` matches one request with a node. `fruitless`
//! spares the queues that would only refuse again.

mod fruitless;
mod limits;
mod order;
mod request;

pub use fruitless::{Alike, Fruitless, Seen};
pub use request::{Locality, Proposal};

use super::{Engine, Refusal};
use crate::hadoop::Resources;
use request::{Room, Try};

#[derive(Clone, Copy, Debug)]
pub struct Offer {
    pub partition: usize,
    /// A non-exclusive partition is offered to the default one's requests.
    pub is_loan: bool,
    /// `None` in multi-node placement, where the request chooses among the partition's nodes.
    pub node: Option<usize>,
}

impl Offer {
    /// The partition whose requests are served.
    #[inline(always)]
    pub fn serves(self) -> usize {
        if self.is_loan { 0 } else { self.partition }
    }
}

enum Outcome {
    Nothing,
    /// A request was too large for its queue's headroom, which is then withheld from later siblings.
    Blocked(Resources),
    Taken(Proposal),
}

impl Engine<'_> {
    pub(super) fn offer(&mut self, offer: Offer) -> Option<Proposal> {
        let limit = self.partitions[offer.serves()].total.clone();
        match self.is_asking(0, offer).then(|| self.offer_to_parent(0, offer, &limit)) {
            Some(Outcome::Taken(proposal)) => Some(proposal),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn is_asking(&self, queue: usize, offer: Offer) -> bool {
        let slots = &self.queues[queue].slots;
        (offer.is_loan || slots[offer.partition].is_accessible) && self.scale().is_some(&slots[offer.serves()].pending)
    }

    fn offer_to_parent(&mut self, parent: usize, offer: Offer, limit: &Resources) -> Outcome {
        if let Err(refusal) = self.headroom(parent, offer, limit, &self.queues[parent].unreservable) {
            return self.refuse_queue(parent, offer, &refusal);
        }
        let (mut free, mut blocked) = (self.left_to_children(parent, offer.partition, limit), None::<Resources>);
        for at in 0..self.queues[parent].slots[offer.partition].line.len() {
            let child = order::holder(self.queues[parent].slots[offer.partition].line[at]);
            match self.offer_unless_fruitless(child, offer, &free) {
                Outcome::Nothing => {}
                Outcome::Blocked(headroom) => {
                    let withheld = self.scale().greatest(&headroom, &self.nothing);
                    free.subtract(&withheld);
                    blocked = Some(blocked.map_or(withheld.clone(), |sum| sum.plus(&withheld)));
                }
                taken => return taken,
            }
        }
        blocked.map_or(Outcome::Nothing, Outcome::Blocked)
    }

    /// `free` is what its parent has left.
    #[inline(always)]
    fn offer_to_child(&mut self, child: usize, offer: Offer, free: &Resources) -> Outcome {
        if !self.is_asking(child, offer) {
            return Outcome::Nothing;
        }
        let limit = self.limit_of_child(child, offer.partition, free);
        match self.queues[child].is_leaf {
            true => self.offer_to_leaf(child, offer, &limit),
            false => self.offer_to_parent(child, offer, &limit),
        }
    }

    fn offer_to_leaf(&mut self, leaf: usize, offer: Offer, limit: &Resources) -> Outcome {
        // Hadoop 3.2 comes back to a reservation on any of several nodes only here.
        if offer.node.is_none()
            && !self.release.reserves_last_node()
            && let Some(outcome) = self.first_reservation(leaf, offer)
        {
            return outcome.map_or(Outcome::Nothing, Outcome::Taken);
        }
        self.sort_apps(leaf);
        let (mut headroom, mut needs_test, mut is_first) = (self.nothing.clone(), true, true);
        for at in 0..self.queues[leaf].active.len() {
            let app = self.queues[leaf].active[at].1;
            // Once the queue's own tests are done, only an application that asks for something matters.
            if !(needs_test || self.apps[app].attempt.unmet > 0) || !self.is_in_line(leaf, app, offer.partition) {
                continue;
            }
            // An application could make room by giving up its own reservations, so each with some is tested anew.
            if needs_test {
                let reserved = self.apps[app].attempt.reserved(0, &self.nothing);
                needs_test = self.live.tuning.keeps_looking && !reserved.is_zero();
                headroom = match self.headroom(leaf, offer, limit, reserved) {
                    Ok(headroom) => headroom,
                    Err(refusal) => return self.refuse_queue(leaf, offer, &refusal),
                };
            }
            if std::mem::take(&mut is_first) {
                let queue = &mut self.queues[leaf];
                queue.reach = self.reach.of_leaf(limit, &queue.slots[0].whole_maximum);
                queue.users.settle(offer.partition, offer.is_loan);
            }
            if !self.apps[app].attempt.wants(offer.serves()) {
                continue;
            }
            let excess = match self.user_excess(app, offer) {
                Ok(excess) => excess,
                Err(refusal) => {
                    self.pass_over(app, refusal);
                    continue;
                }
            };
            match self.offer_to_app(app, offer, &Room { limit, headroom: &headroom, user_excess: &excess }) {
                Try::Taken(proposal) => return Outcome::Taken(proposal),
                Try::Blocked => return Outcome::Blocked(headroom),
                Try::NextRequest | Try::NextApp => {}
            }
        }
        Outcome::Nothing
    }

    #[inline(always)]
    fn refuse_queue(&mut self, queue: usize, offer: Offer, refusal: &Refusal) -> Outcome {
        if self.options.keeps_decisions {
            self.pass_over_all(queue, offer.serves(), refusal);
        }
        Outcome::Nothing
    }

    /// The outer `None` when the leaf has no reservation in the partition.
    fn first_reservation(&mut self, leaf: usize, offer: Offer) -> Option<Option<Proposal>> {
        let mut all =
            self.reserved_nodes(Some(offer.partition)).into_iter().filter_map(|node| self.nodes[node].reserved);
        let slot = all.find(|&slot| self.apps[self.containers[slot].app].queue == leaf)?;
        Some(self.offer_to_reservation(slot, offer))
    }
}
