//! A queue's ticket in its parent's line: a number that is lower the sooner the queue is served.
//!
//! Hadoop: `PriorityUtilizationQueueOrderingPolicy.PriorityQueueComparator`.

use super::Scale;
use super::line::SEAT_BITS;
use crate::hadoop::{Profile, Resources};

/// The fields of a ticket, from the lowest bit. The last are the first to count.
const USE: u32 = SEAT_BITS;
const PRIORITY: u32 = USE + 31;
const SATISFIED: u32 = 61;
const NO_CAPACITY: u32 = 62;
const NO_ACCESS: u32 = 63;

/// Siblings with more different priorities than this share the last.
const LOWEST_PRIORITY: usize = (1 << (SATISFIED - PRIORITY)) - 1;

/// What places a queue among its siblings, apart from its use.
pub struct Seat {
    /// It breaks ties.
    pub number: usize,
    /// It may use the partition.
    pub is_accessible: bool,
    /// It has no capacity, on a release that serves such queues after the others.
    pub comes_last: bool,
    /// Where its parent orders by priority, how many of its siblings' priorities are above its own.
    pub higher_priorities: Option<usize>,
}

/// The part of a ticket that does not change with use.
#[derive(Clone)]
pub struct Standing {
    bits: u64,
    /// What is added once the queue has its guarantee: priority counts only between queues on the same side of that.
    satisfied: u64,
    /// What its use is measured against.
    whole: Resources,
}

impl Standing {
    /// Until the queue is given its seat.
    pub fn unseated(nothing: &Resources) -> Self {
        Self { bits: 0, satisfied: 0, whole: nothing.clone() }
    }

    pub fn new(Seat { number, is_accessible, comes_last, higher_priorities }: Seat, whole: Resources) -> Self {
        let bits = u64::from(!is_accessible) << NO_ACCESS
            | u64::from(comes_last) << NO_CAPACITY
            | (higher_priorities.unwrap_or(0).min(LOWEST_PRIORITY) as u64) << PRIORITY
            | number as u64;
        Self { bits, satisfied: u64::from(higher_priorities.is_some()) << SATISFIED, whole }
    }

    #[inline(always)]
    pub fn ticket(&self, used: &Resources, scale: Scale, profile: Profile) -> u64 {
        let part = scale.part_of(profile, used, &self.whole);
        let satisfied = if part >= 1.0 { self.satisfied } else { 0 };
        // Floats that are not negative are in the order of their bits.
        self.bits | satisfied | u64::from(if part > 0.0 { part } else { 0.0 }.to_bits()) << USE
    }
}
