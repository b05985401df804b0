//! A queue's ticket in its parent's line.

use super::line::SEAT_BITS;
use super::{Account, Scale};
use crate::hadoop::{Profile, Resources};

/// The fields of a ticket, from the lowest bit. The last are the first to count.
const USE: u32 = SEAT_BITS;
const PRIORITY: u32 = USE + 31;
const SATISFIED: u32 = 61;
const NO_CAPACITY: u32 = 62;
const NO_ACCESS: u32 = 63;

/// Siblings with more different priorities than this share the last.
const LOWEST_PRIORITY: usize = (1 << (SATISFIED - PRIORITY)) - 1;

/// What does not change with use.
#[derive(Clone)]
pub struct Standing {
    bits: u64,
    /// What is added once the queue has its guarantee: priority counts only between queues on the same side of that.
    satisfied: u64,
    whole: Resources,
}

impl Standing {
    pub fn new(nothing: &Resources) -> Self {
        Self { bits: 0, satisfied: 0, whole: nothing.clone() }
    }
}

impl Account {
    /// Where its parent orders by priority, `higher` counts the siblings' priorities above its own. One that comes
    /// last for having no capacity is measured against the partition's `total`.
    pub fn seat(&mut self, seat: usize, higher: Option<usize>, total: Option<&Resources>) {
        let bits = u64::from(!self.is_accessible) << NO_ACCESS
            | u64::from(total.is_some()) << NO_CAPACITY
            | (higher.unwrap_or(0).min(LOWEST_PRIORITY) as u64) << PRIORITY
            | seat as u64;
        let whole = total.unwrap_or(&self.yardstick).clone();
        self.standing = Standing { bits, satisfied: u64::from(higher.is_some()) << SATISFIED, whole };
    }

    #[inline(always)]
    pub fn use_of(&self, whole: &Resources, scale: Scale, profile: Profile) -> f32 {
        if scale.is_some(scale.total) { scale.calculator.divide(profile, scale.total, &self.used, whole) } else { 0.0 }
    }

    #[inline(always)]
    pub fn ticket(&self, scale: Scale, profile: Profile) -> u64 {
        let Standing { bits, satisfied, whole } = &self.standing;
        let used = self.use_of(whole, scale, profile);
        bits | if used >= 1.0 { *satisfied } else { 0 }
            | u64::from(if used > 0.0 { used } else { 0.0 }.to_bits()) << USE
    }
}
