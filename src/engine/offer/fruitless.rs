//! What lets an offer be skipped: the last one came to nothing, and nothing that it depended on has changed.
//!
//! A full cluster has thousands of nodes with a sliver of room, and each heartbeat would try every queue again.

use super::{Offer, Outcome};
use crate::engine::Engine;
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
        other.least.iter().for_each(|size| self.lacked_room(size));
        self.is_choosy |= other.is_choosy;
    }
}

/// The nodes for which a fruitless offer would be fruitless again.
pub struct Alike {
    partition: usize,
    seen: Seen,
    total: Resources,
}

impl Alike {
    pub fn is_any_node(&self) -> bool {
        self.seen.least.is_none()
    }
}

/// The last offer to a queue, if it was fruitless. Any change in or below the queue forgets it.
pub struct Fruitless {
    /// `None` once forgotten.
    era: Option<u64>,
    is_loan: bool,
    /// What its parent had left. Only the resources that count bear on an offer.
    free: Resources,
    nodes: Alike,
    blocked: Option<Resources>,
}

impl Engine<'_> {
    /// `None` where the offer just made says nothing about other nodes.
    #[inline]
    pub(in crate::engine) fn alike(&self, offer: Offer) -> Option<Alike> {
        let partition = offer.partition;
        let Some(node) = offer.node.map(|node| &self.nodes[node]) else {
            return Some(Alike { partition, seen: Seen::default(), total: self.nothing.clone() });
        };
        (!self.seen.is_choosy && node.killable.is_zero()).then(|| Alike {
            partition,
            seen: self.seen.clone(),
            total: node.total.clone(),
        })
    }

    #[inline(always)]
    pub(in crate::engine) fn is_alike(&self, alike: &Alike, node: usize) -> bool {
        let host = &self.nodes[node];
        let lacks_room = |least| !self.fits_now(least, node) && host.total == alike.total && host.killable.is_zero();
        host.partition == alike.partition && alike.seen.least.as_ref().is_none_or(lacks_room)
    }

    #[inline(always)]
    pub(super) fn offer_unless_fruitless(&mut self, child: usize, offer: Offer, free: &Resources) -> Outcome {
        // A trace wants each refusal, and in multi-node placement every node bears on the outcome.
        let node = offer.node.filter(|_| !self.options.keeps_decisions && !self.options.plays_every_heartbeat);
        if let (Some(last), Some(node)) = (&self.fruitless[child], node)
            && (last.era, last.is_loan) == (Some(self.era), offer.is_loan)
            && self.calculator.fits(&last.free, free)
            && self.calculator.fits(free, &last.free)
            && self.is_alike(&last.nodes, node)
        {
            self.seen.add(&last.nodes.seen);
            return last.blocked.clone().map_or(Outcome::Nothing, Outcome::Blocked);
        }
        let (before, outside) = (self.changes, std::mem::take(&mut self.seen));
        let outcome = self.offer_to_child(child, offer, free);
        self.forget(child);
        if !matches!(outcome, Outcome::Taken(_)) {
            if node.is_some() && self.changes == before {
                self.remember(child, offer, free, &outcome);
            }
            self.seen.add(&outside);
        }
        outcome
    }

    #[inline(never)]
    fn remember(&mut self, queue: usize, offer: Offer, free: &Resources, outcome: &Outcome) {
        self.fruitless[queue] = self.alike(offer).map(|nodes| {
            let blocked = if let Outcome::Blocked(headroom) = outcome { Some(headroom.clone()) } else { None };
            Fruitless { era: Some(self.era), is_loan: offer.is_loan, free: free.clone(), nodes, blocked }
        });
    }

    #[inline(always)]
    fn forget(&mut self, queue: usize) {
        if let Some(last) = &mut self.fruitless[queue] {
            last.era = None;
        }
    }

    /// Something has changed that could make an offer to any queue go otherwise.
    pub(in crate::engine) fn changed_everywhere(&mut self) {
        (self.changes, self.era) = (self.changes + 1, self.era + 1);
    }

    /// The same for offers to this queue. The caller sees to its ancestors.
    #[inline(always)]
    pub(in crate::engine) fn changed(&mut self, queue: usize) {
        self.changes += 1;
        self.forget(queue);
    }

    /// The same for a leaf and its ancestors.
    #[inline]
    pub(in crate::engine) fn changed_in(&mut self, leaf: usize) {
        self.upwards(leaf, |_| {});
    }
}
