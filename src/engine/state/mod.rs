//! The scheduler's counters. Settings stay in the queue model, and decisions are made elsewhere.
//!
//! The engine's time goes on waiting for memory. So where a struct is `repr(C)`, the fields above its first blank line
//! are those that every container touches, and they share as few cache lines as can be.

mod agenda;
mod app;
mod container;
mod line;
mod node;
mod pace;
mod queue;
mod standing;
mod timers;
mod users;

use std::cmp::Ordering;

pub use agenda::Agenda;
pub use app::{App, AskState, Attempt, Master, Place, Stage, Tasks};
pub use container::{Assignment, Container, Containers, Ending, Handle, List, Phase};
pub use line::Line;
pub use node::{Node, PartitionState, Roster};
pub use pace::{Pace, Progress};
pub use queue::{Account, AppOrder, QueueState, Rank};

pub use standing::{Seat, Standing};
pub use users::{UserState, Users};

use crate::hadoop::{Calculator, Profile, Resources};

/// The calculator, and the total that it measures shares against.
#[derive(Clone, Copy)]
pub struct Scale<'a> {
    pub calculator: Calculator,
    pub total: &'a Resources,
}

impl Scale<'_> {
    #[inline(always)]
    pub fn compare(self, a: &Resources, b: &Resources) -> Ordering {
        self.calculator.compare(self.total, a, b)
    }

    #[inline(always)]
    pub fn more(self, a: &Resources, b: &Resources) -> bool {
        self.compare(a, b).is_gt()
    }

    #[inline(always)]
    pub fn is_some(self, amounts: &Resources) -> bool {
        self.calculator.is_some(self.total, amounts)
    }

    #[inline(always)]
    pub fn least(self, a: &Resources, b: &Resources) -> Resources {
        self.calculator.least(self.total, a, b)
    }

    #[inline(always)]
    pub fn greatest(self, a: &Resources, b: &Resources) -> Resources {
        self.calculator.greatest(self.total, a, b)
    }

    /// `used` as a part of `whole`, or 0 while there are no nodes.
    #[inline(always)]
    pub fn part_of(self, profile: Profile, used: &Resources, whole: &Resources) -> f32 {
        if self.is_some(self.total) { self.calculator.divide(profile, self.total, used, whole) } else { 0.0 }
    }

    /// Hadoop has come to test one limit after another in every resource; before, only as a whole.
    #[inline(always)]
    pub fn within(self, by_resource: bool, amounts: &Resources, limit: &Resources) -> bool {
        if by_resource { self.calculator.fits(amounts, limit) } else { !self.more(amounts, limit) }
    }
}
