//! Containers, in slots that are used again, so that memory follows what is running and not what has run.

use std::ops::{Index, IndexMut};

use crate::engine::offer::{Offer, Proposal};
use crate::hadoop::Resources;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Reserved,
    /// Its AM has not heard of it yet.
    Allocated,
    Taken,
    /// The scheduler is done with it, but its room is held until its node confirms.
    Stopping,
    Gone,
}

/// A running cluster's containers are most of the engine's memory, so one takes a single cache line.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub struct Container {
    pub size: Resources,
    pub phase: Phase,
    /// Orders an application's containers as Hadoop's ids do. A reservation keeps its number when it is allocated.
    pub number: u64,
    /// Orders containers by allocation, and tells the users of one slot apart.
    pub serial: u64,
    app: u32,
    ask: u32,
    node: u32,
    offered: u32,
    is_loan: bool,
    /// When it was reserved or allocated.
    pub since: u32,
    /// An AM launches a container in the second of its allocation, or never.
    pub is_launched: bool,
    pub is_killable: bool,
    /// Its queues count it as killable, and not only its node.
    pub is_killable_in_queue: bool,
    pub is_growing: bool,
    pub was_reserved: bool,
}

impl Container {
    #[inline(always)]
    pub fn app(&self) -> usize {
        self.app as usize
    }

    /// 0 is the AM.
    #[inline(always)]
    pub fn ask(&self) -> usize {
        self.ask as usize
    }

    #[inline(always)]
    pub fn node(&self) -> usize {
        self.node as usize
    }

    /// Its application, request and node.
    #[inline(always)]
    pub fn place(&self) -> (usize, usize, usize) {
        (self.app(), self.ask(), self.node())
    }

    /// Returns the node that it was on.
    pub fn move_to(&mut self, node: usize) -> usize {
        std::mem::replace(&mut self.node, node as u32) as usize
    }

    /// The partition that was asked for.
    pub fn partition(&self) -> usize {
        if self.is_loan { 0 } else { self.offered as usize }
    }

    /// The partition that lent it a node.
    pub fn lent_by(&self) -> Option<usize> {
        self.is_loan.then_some(self.offered as usize)
    }

    /// Sorts as Hadoop's container ids do.
    pub fn id(&self) -> (usize, u64) {
        (self.app(), self.number)
    }
}

/// Names a container for longer than it may last: its serial number, then its slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Handle(u64);

/// Enough for all the containers that a scenario may have.
const SLOT_BITS: u32 = 28;

/// Each container is in two lists of slots.
#[derive(Clone, Copy)]
pub enum List {
    OfApp,
    OfNode,
}

#[derive(Clone)]
pub struct Containers {
    slots: Vec<Container>,
    /// For each slot, its place in each kind of [`List`].
    places: Vec<[u32; 2]>,
    unused: Vec<usize>,
    ever: u64,
}

impl Containers {
    /// Memory that is never written costs nothing, while growing would copy.
    pub fn new() -> Self {
        Self { slots: Vec::with_capacity(1 << 16), places: Vec::new(), unused: Vec::new(), ever: 0 }
    }

    #[inline(always)]
    pub fn enlist(&mut self, slot: usize, kind: List, list: &mut Vec<usize>) {
        self.places[slot][kind as usize] = list.len() as u32;
        list.push(slot);
    }

    #[inline(always)]
    pub fn delist(&mut self, slot: usize, kind: List, list: &mut Vec<usize>) {
        let at = self.places[slot][kind as usize];
        let last = list[list.len() - 1];
        self.places[last][kind as usize] = at;
        list.swap_remove(at as usize);
    }

    pub fn last_number(&self) -> u64 {
        self.ever
    }

    pub fn next_number(&mut self) -> u64 {
        self.ever += 1;
        self.ever
    }

    #[inline(always)]
    pub fn add(&mut self, size: Resources, proposal: &Proposal, offer: Offer, phase: Phase, since: u32) -> usize {
        let number = self.next_number();
        let container = Container {
            size,
            phase,
            number,
            serial: number,
            app: proposal.app as u32,
            ask: proposal.ask as u32,
            node: proposal.node as u32,
            offered: offer.partition as u32,
            is_loan: offer.is_loan,
            since,
            is_launched: false,
            is_killable: false,
            is_killable_in_queue: false,
            is_growing: false,
            was_reserved: false,
        };
        let Some(slot) = self.unused.pop() else {
            self.slots.push(container);
            self.places.push([0; 2]);
            return self.slots.len() - 1;
        };
        self.slots[slot] = container;
        slot
    }

    pub fn remove(&mut self, slot: usize) {
        self.slots[slot].phase = Phase::Gone;
        self.unused.push(slot);
    }

    #[inline(always)]
    pub fn handle(&self, slot: usize) -> Handle {
        Handle(self.slots[slot].serial << SLOT_BITS | slot as u64)
    }

    /// Its slot, unless it is gone.
    #[inline(always)]
    pub fn find(&self, handle: Handle) -> Option<usize> {
        let slot = handle.0 as usize & ((1 << SLOT_BITS) - 1);
        (self.handle(slot) == handle && self.slots[slot].phase != Phase::Gone).then_some(slot)
    }

    /// Oldest first.
    pub fn by_age(&self, slots: &[usize]) -> Vec<usize> {
        let mut sorted = slots.to_vec();
        sorted.sort_unstable_by_key(|&slot| self[slot].serial);
        sorted
    }
}

impl Index<usize> for Containers {
    type Output = Container;

    #[inline(always)]
    fn index(&self, slot: usize) -> &Container {
        &self.slots[slot]
    }
}

impl IndexMut<usize> for Containers {
    #[inline(always)]
    fn index_mut(&mut self, slot: usize) -> &mut Container {
        &mut self.slots[slot]
    }
}
