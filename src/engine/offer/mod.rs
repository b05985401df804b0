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

use super::effort::Step;
use super::state::QueueState;
use super::{Engine, Refusal};
use crate::engine::ids::{AppId, ContainerSlot, NodeId, PartitionId, QueueSerial};
use crate::hadoop::Resources;
use request::{Claim, Room, Try};

#[derive(Clone, Copy, Debug)]
pub struct Offer {
    pub partition: PartitionId,
    /// A non-exclusive partition is offered to the default one's requests.
    pub is_loan: bool,
    /// `None` in multi-node placement, where the request chooses among the partition's nodes.
    pub node: Option<NodeId>,
}

impl Offer {
    /// The partition whose requests are served.
    #[inline(always)]
    pub fn serves(self) -> PartitionId {
        if self.is_loan { PartitionId::DEFAULT } else { self.partition }
    }
}

/// An offer under way, and what it has found out.
pub struct Walk {
    pub offer: Offer,
    pub proposal: Option<Proposal>,
    pub seen: Seen,
    /// What the last queue that was blocked had left.
    withheld: Resources,
    /// A request has counted the offer towards a wait.
    is_counted: bool,
    /// For the trace, each with its application.
    refusals: Vec<(AppId, Refusal)>,
}

impl Walk {
    #[inline(always)]
    pub fn new(offer: Offer, nothing: &Resources) -> Self {
        Self {
            offer,
            proposal: None,
            seen: Seen::default(),
            withheld: nothing.clone(),
            is_counted: false,
            refusals: Vec::new(),
        }
    }

    #[inline(always)]
    fn block(&mut self, withheld: Resources) -> Outcome {
        self.withheld = withheld;
        Outcome::Blocked
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Nothing,
    /// A request was too large for its queue's headroom, which is then withheld from later siblings.
    Blocked,
    Taken,
}

impl Engine<'_> {
    #[inline(always)]
    pub(super) fn offer(&mut self, walk: &mut Walk) {
        if self.is_asking(&self.queues[QueueSerial::ROOT], walk.offer) {
            self.offer_to_parent(QueueSerial::ROOT, &self.partitions[walk.offer.serves()].total.clone(), walk);
            self.trace_refusals(walk);
        }
    }

    #[inline(always)]
    pub(super) fn is_asking(&self, queue: &QueueState, offer: Offer) -> bool {
        let account = &queue.accounts[offer.serves()];
        (offer.is_loan || account.is_accessible) && self.scale().is_some(&account.pending)
    }

    /// Hadoop: `AbstractParentQueue.assignContainers`.
    fn offer_to_parent(&mut self, parent: QueueSerial, limit: &Resources, walk: &mut Walk) -> Outcome {
        let offer = walk.offer;
        let headroom = match self.headroom(parent, offer, limit, &self.queues[parent].unreservable) {
            Ok(headroom) => headroom,
            Err(refusal) => return self.refuse_queue(parent, refusal, walk),
        };
        let mut free = self.left_to_children(parent, offer.partition, limit);
        let mut blocked = None::<Resources>;
        let mut at = 0;
        while let Some(child) = self.queues[parent].accounts[offer.partition].line.after(at) {
            match self.offer_unless_fruitless(child, &free, walk) {
                Outcome::Nothing => {}
                Outcome::Blocked => {
                    let withheld = self.scale().greatest(&walk.withheld, &self.nothing);
                    free.subtract(&withheld);
                    blocked = Some(blocked.map_or(withheld.clone(), |sum| sum.plus(&withheld)));
                }
                Outcome::Taken => return Outcome::Taken,
            }
            at += 1;
        }
        blocked.map_or(Outcome::Nothing, |sum| {
            walk.block(if self.profile.withholds_only_blocked_headroom() { sum } else { headroom })
        })
    }

    #[inline(always)]
    fn offer_to_child(&mut self, child: QueueSerial, limit: &Resources, walk: &mut Walk) -> Outcome {
        self.log.effort.add(Step::Visit, 2);
        if self.queues[child].is_leaf {
            self.offer_to_leaf(child, limit, walk)
        } else {
            self.offer_to_parent(child, limit, walk)
        }
    }

    /// Hadoop: `AbstractLeafQueue.assignContainers`.
    #[inline(never)]
    fn offer_to_leaf(&mut self, leaf: QueueSerial, limit: &Resources, walk: &mut Walk) -> Outcome {
        let offer = walk.offer;
        if offer.node.is_none()
            && let Some(outcome) = self.prepare_nodes(leaf, walk)
        {
            return outcome;
        }
        self.sort_apps(leaf);
        let queue = &self.queues[leaf];
        let Some(first) = queue.active.iter().position(|&(_, app)| self.is_in_line(queue, app, offer.partition)) else {
            return Outcome::Nothing;
        };
        let reserved = self.apps[queue.active[first].1].attempt.reserved(PartitionId::DEFAULT, &self.nothing);
        let headroom = match self.headroom(leaf, offer, limit, reserved) {
            Ok(headroom) => headroom,
            Err(refusal) => return self.refuse_queue(leaf, refusal, walk),
        };
        let queue = &mut self.queues[leaf];
        queue.current_limit = self.resource_limits.of_leaf(limit, &queue.accounts[PartitionId::DEFAULT].whole_maximum);
        queue.users.settle(offer.partition, offer.is_loan);
        let outcome = self.offer_to_apps(leaf, limit, headroom, walk);
        self.follow_counts(leaf, walk);
        outcome
    }

    #[inline(always)]
    fn offer_to_apps(&self, leaf: QueueSerial, limit: &Resources, headroom: Resources, walk: &mut Walk) -> Outcome {
        let queue = &self.queues[leaf];
        let offer = walk.offer;
        // At its limit, a queue goes on only for an application that could make room by giving up its reservations.
        let mut needs_test = self.calculator.any(&headroom, |amount| amount <= 0);
        for &(_, number) in &queue.active {
            let app = &self.apps[number];
            if !(needs_test || app.attempt.unmet > 0) || !self.is_in_line(queue, number, offer.partition) {
                continue;
            }
            if needs_test {
                let reserved = app.attempt.reserved(PartitionId::DEFAULT, &self.nothing);
                needs_test = self.live.tuning.keeps_looking && !reserved.is_zero();
                if let Err(refusal) = self.headroom(leaf, offer, limit, reserved) {
                    return self.refuse_queue(leaf, refusal, walk);
                }
            }
            if !app.attempt.wants(offer.serves()) {
                continue;
            }
            let user_excess = match self.user_excess(&queue.users, app, offer) {
                Ok(excess) => excess,
                Err(refusal) => {
                    self.note(number, refusal, walk);
                    continue;
                }
            };
            match self.offer_to_app(number, app, &Room { limit, headroom: &headroom, user_excess: &user_excess }, walk)
            {
                Try::Taken => return Outcome::Taken,
                Try::Blocked => return walk.block(headroom),
                Try::NextRequest | Try::NextApp => {}
            }
        }
        Outcome::Nothing
    }

    /// A reservation has passed every limit already, so only its node is looked at.
    #[inline]
    pub(super) fn offer_to_reservation(&mut self, slot: ContainerSlot, walk: &mut Walk) {
        let container = &self.containers[slot];
        let limit = &self.nothing;
        let app = &self.apps[container.app];
        let room = &Room { limit, headroom: limit, user_excess: limit };
        let ask = container.ask;
        let request = &app.attempt.asks[container.ask];
        let claim = Claim { number: container.app, app, ask, request, offer: walk.offer, room, from: Some(slot) };
        if request.count > 0 {
            self.try_request(&claim, walk);
        }
        self.follow_counts(app.queue, walk);
        self.trace_refusals(walk);
    }

    #[inline(always)]
    fn note(&self, app: AppId, refusal: Refusal, walk: &mut Walk) {
        if self.options.keeps_refusals {
            walk.refusals.push((app, refusal));
        }
    }

    #[inline(always)]
    fn follow_counts(&mut self, leaf: QueueSerial, walk: &mut Walk) {
        if std::mem::take(&mut walk.is_counted) {
            self.changed_in(leaf);
        }
    }

    #[inline(always)]
    fn refuse_queue(&self, queue: QueueSerial, refusal: Refusal, walk: &mut Walk) -> Outcome {
        if self.options.keeps_refusals {
            self.note_for_all(queue, &refusal, walk);
        }
        Outcome::Nothing
    }

    /// A queue's refusal is that of every application below it that asks for the partition.
    #[cold]
    fn note_for_all(&self, queue: QueueSerial, refusal: &Refusal, walk: &mut Walk) {
        for &child in &self.queues[queue].children {
            self.note_for_all(child, refusal, walk);
        }
        let apps = self.queues[queue].active.iter().map(|&(_, app)| app);
        let partition = walk.offer.serves();
        walk.refusals
            .extend(apps.filter(|&app| self.apps[app].attempt.wants(partition)).map(|app| (app, refusal.clone())));
    }

    #[inline(always)]
    fn trace_refusals(&mut self, walk: &mut Walk) {
        if !walk.refusals.is_empty() {
            self.pass_over_each(&mut walk.refusals);
        }
    }

    /// Multi-node placement. Hadoop 3.2 comes back to a reservation only here, and that ends the leaf's turn.
    #[inline(never)]
    fn prepare_nodes(&mut self, leaf: QueueSerial, walk: &mut Walk) -> Option<Outcome> {
        let partition = walk.offer.partition;
        if !self.live.tuning.node_sorting.is_empty() && self.sorting_interval() == 0 {
            self.sort_nodes(partition);
        }
        if self.profile.reserves_last_node() {
            return None;
        }
        let mut all = self.reserved_nodes(Some(partition)).into_iter().filter_map(|node| self.nodes[node].reserved);
        let slot = all.find(|&slot| self.apps[self.containers[slot].app].queue == leaf)?;
        self.offer_to_reservation(slot, walk);
        Some(if walk.proposal.is_some() { Outcome::Taken } else { Outcome::Nothing })
    }
}
