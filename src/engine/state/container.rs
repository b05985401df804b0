//! Containers, in slots that are used again, so that memory follows what is running and not what has run.

use std::ops::{Index, IndexMut};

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

#[derive(Clone, Debug)]
pub struct Container {
    pub size: Resources,
    pub phase: Phase,
    /// Orders an application's containers as Hadoop's ids do. A reservation keeps its number when it is allocated.
    pub number: u64,
    /// Orders containers by allocation, and tells the users of one slot apart.
    pub serial: u64,
    pub app: usize,
    /// 0 is the AM.
    pub ask: usize,
    pub node: usize,
    /// The partition that was asked for.
    pub partition: usize,
    /// The partition that lent it a node.
    pub lent_by: Option<usize>,
    /// When it was reserved or allocated.
    pub since: u32,
    /// When its AM launched it.
    pub launched_at: Option<u32>,
    pub is_killable: bool,
    pub is_growing: bool,
    /// When preemption first chose it, in milliseconds.
    pub marked_at: Option<i64>,
    /// Its places in its application's list and its node's.
    pub in_app: usize,
    pub in_node: usize,
}

impl Container {
    /// Sorts as Hadoop's container ids do.
    pub fn id(&self) -> (usize, u64) {
        (self.app, self.number)
    }
}

/// Names a container for longer than it may last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Handle {
    serial: u64,
    slot: usize,
}

#[derive(Default)]
pub struct Containers {
    slots: Vec<Container>,
    unused: Vec<usize>,
    ever: u64,
}

impl Containers {
    pub fn next_number(&mut self) -> u64 {
        self.ever += 1;
        self.ever
    }

    pub fn add(&mut self, container: Container) -> usize {
        let Some(slot) = self.unused.pop() else {
            self.slots.push(container);
            return self.slots.len() - 1;
        };
        self.slots[slot] = container;
        slot
    }

    pub fn remove(&mut self, slot: usize) {
        self.slots[slot].phase = Phase::Gone;
        self.unused.push(slot);
    }

    pub fn handle(&self, slot: usize) -> Handle {
        Handle { serial: self.slots[slot].serial, slot }
    }

    /// Its slot, unless it is gone.
    pub fn find(&self, handle: Handle) -> Option<usize> {
        let container = &self.slots[handle.slot];
        (container.serial == handle.serial && container.phase != Phase::Gone).then_some(handle.slot)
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
