//! Which later offers would come to nothing, as one just has. `skips` keeps the answer for as long as it holds.

use super::{Outcome, Walk};
use crate::engine::Engine;
use crate::engine::ids::{NodeId, PartitionId, QueueSerial};
use crate::hadoop::Resources;

/// How the requests that passed an offer over depended on its node.
#[derive(Clone, Default)]
pub struct Seen {
    /// In each resource, the least of those that only lacked room.
    least: Option<Resources>,
    /// One prefers or refuses certain nodes.
    pub is_choosy: bool,
}

impl Seen {
    #[inline(always)]
    pub fn lacked_room(&mut self, size: &Resources) {
        self.least = Some(self.least.as_ref().unwrap_or(size).zip(size, i64::min));
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        if let Some(size) = &other.least {
            self.lacked_room(size);
        }
        self.is_choosy |= other.is_choosy;
    }
}

/// The nodes for which a fruitless offer would be fruitless again.
#[derive(Clone)]
pub struct Alike {
    partition: PartitionId,
    seen: Seen,
    total: Resources,
}

impl Alike {
    pub fn is_any_node(&self) -> bool {
        self.seen.least.is_none()
    }
}

/// An offer to a queue that came to nothing.
#[derive(Clone)]
pub struct Fruitless {
    is_loan: bool,
    /// What its parent handed it. Only the resources that count bear on an offer.
    limit: Resources,
    nodes: Alike,
    blocked: Option<Resources>,
}

impl Engine<'_> {
    /// `None` where the offer just made says nothing about other nodes.
    #[inline(always)]
    pub(in crate::engine) fn alike(&self, Walk { offer, seen, .. }: &Walk) -> Option<Alike> {
        let partition = offer.partition;
        let Some(node) = offer.node.map(|node| &self.nodes[node]) else {
            return Some(Alike { partition, seen: Seen::default(), total: self.nothing.clone() });
        };
        if seen.is_choosy || !node.killable.is_zero() {
            return None;
        }
        Some(Alike { partition, seen: seen.clone(), total: node.total.clone() })
    }

    #[inline(always)]
    pub(in crate::engine) fn is_alike(&self, alike: &Alike, node: NodeId) -> bool {
        let host = &self.nodes[node];
        let Some(least) = &alike.seen.least else { return host.partition == alike.partition };
        !self.fits_now(least, host)
            && host.partition == alike.partition
            && host.total == alike.total
            && host.killable.is_zero()
    }

    /// Whether two limits are the same to a queue. Those above its maximum are, since the maximum stands in for them.
    #[inline(always)]
    fn is_as_good(&self, queue: QueueSerial, partition: PartitionId, [one, other]: [&Resources; 2]) -> bool {
        if self.calculator.fits(one, other) && self.calculator.fits(other, one) {
            return true;
        }
        let accounts = &self.queues[queue].accounts;
        // A leaf's AM limit rests on its maximum in the default partition, whichever is offered.
        let maximums = [&accounts[partition].maximum, &accounts[PartitionId::DEFAULT].whole_maximum];
        for maximum in maximums {
            if !(self.scale().more(one, maximum) && self.scale().more(other, maximum)) {
                return false;
            }
        }
        true
    }

    /// `free` is what its parent has left.
    #[inline(always)]
    pub(super) fn offer_unless_fruitless(&mut self, child: QueueSerial, free: &Resources, walk: &mut Walk) -> Outcome {
        if !self.is_asking(&self.queues[child], walk.offer) {
            return Outcome::Nothing;
        }
        let limit = &self.limit_of_child(child, walk.offer.partition, free);
        if let Some(last) = self.skips.fruitless(child)
            && let Some(node) = walk.offer.node
            && last.is_loan == walk.offer.is_loan
            && self.is_alike(&last.nodes, node)
            && self.is_as_good(child, walk.offer.partition, [limit, &last.limit])
        {
            walk.seen.add(&last.nodes.seen);
            return last.blocked.clone().map_or(Outcome::Nothing, |withheld| walk.block(withheld));
        }
        self.skips.forget_fruitless(child);
        let before = self.skips.stamp();
        let outside = std::mem::take(&mut walk.seen);
        let outcome = self.offer_to_child(child, limit, walk);
        if outcome != Outcome::Taken {
            if self.skips.stamp() == before {
                self.remember(child, limit, outcome, walk);
            }
            walk.seen.add(&outside);
        }
        outcome
    }

    #[inline(never)]
    fn remember(&mut self, queue: QueueSerial, limit: &Resources, outcome: Outcome, walk: &Walk) {
        // A trace wants each refusal, and in multi-node placement every node bears on the outcome.
        if walk.offer.node.is_none() || self.options.keeps_refusals {
            return;
        }
        let Some(nodes) = self.alike(walk) else { return };
        let blocked = if outcome == Outcome::Blocked { Some(walk.withheld.clone()) } else { None };
        let fruitless = Fruitless { is_loan: walk.offer.is_loan, limit: limit.clone(), nodes, blocked };
        self.skips.note_fruitless(queue, fruitless);
    }
}
