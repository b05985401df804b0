//! A count that follows the processor time of a run, and that is the same on every machine.

use super::EngineView;

/// What the engine does often. Each value is about its cost, in hundreds of instructions of a release build.
#[derive(Clone, Copy)]
pub enum Step {
    /// A node's turn, or a queue's in an offer or in a round of preemption.
    Visit = 4,
    /// A container that preemption ranks, or an application that it sums up.
    Glance = 1,
    Second = 10,
    /// A slice in the sharing out of a round.
    Slice = 14,
    /// A container or a reservation that begins or ends.
    Container = 20,
    Event = 100,
}

#[derive(Clone, Copy, Default)]
pub struct Effort(u64);

impl Effort {
    #[inline(always)]
    pub fn add(&mut self, step: Step, times: usize) {
        self.0 += step as u64 * times as u64;
    }
}

impl EngineView<'_> {
    /// The work that the run has taken so far, that of an engine from which it was forked included.
    pub fn effort(self) -> u64 {
        self.0.log.effort.0
    }
}
