//! The record of what the scheduler did.

use super::{Engine, Refusal};
use crate::hadoop::{Resources, Shape};

/// A container as its AM takes it up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allocation<S> {
    pub at: u32,
    pub app: usize,
    pub node: usize,
    pub size: Resources<S>,
    pub is_am: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Completed,
    Preempted,
    NodeLost,
    Expired,
    Released,
    /// Its attempt is over.
    Killed,
}

#[derive(Clone, Debug)]
pub struct TraceEntry<S> {
    pub at: u32,
    pub app: usize,
    /// Its queue at the time.
    pub queue: usize,
    pub decision: Decision<S>,
}

#[derive(Clone, Debug)]
pub enum Decision<S> {
    Accepted,
    Rejected,
    Activated,
    /// Kept only when the kind of refusal differs from the application's last.
    PassedOver(Refusal<S>),
    Allocated {
        node: usize,
        size: Resources<S>,
        is_am: bool,
    },
    Reserved {
        node: usize,
        size: Resources<S>,
    },
    Unreserved {
        node: usize,
    },
    Resized {
        node: usize,
        size: Resources<S>,
    },
    /// Preemption has chosen a container, and waits before it kills.
    Marked {
        node: usize,
        size: Resources<S>,
    },
    Ended {
        node: usize,
        size: Resources<S>,
        ending: Ending,
    },
    RequestRefused,
    NewAttempt,
    Moved,
    Finished,
    Killed,
}

impl<S: Shape> Engine<'_, S> {
    #[inline(always)]
    pub(super) fn record(&mut self, app: usize, decision: impl FnOnce(&Self) -> Decision<S>) {
        if self.options.keeps_decisions {
            let decision = decision(self);
            self.keep(app, decision);
        }
    }

    #[inline(always)]
    pub(super) fn pass_over(&mut self, app: usize, refusal: Refusal<S>) {
        self.record(app, |_| Decision::PassedOver(refusal));
    }

    #[cold]
    pub(super) fn pass_over_each(&mut self, refusals: &mut Vec<(usize, Refusal<S>)>) {
        refusals.drain(..).for_each(|(app, refusal)| self.pass_over(app, refusal));
    }

    #[cold]
    fn keep(&mut self, app: usize, decision: Decision<S>) {
        let traced = &mut self.apps[app].traced;
        match &decision {
            Decision::PassedOver(refusal) => {
                let kind = std::mem::discriminant(refusal);
                if traced.replace(kind) == Some(kind) {
                    return;
                }
            }
            Decision::Allocated { .. } | Decision::Activated => *traced = None,
            _ => {}
        }
        self.decisions.push(TraceEntry { at: self.now, app, queue: self.apps[app].queue, decision });
    }
}
