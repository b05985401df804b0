//! The record of what the scheduler did.

use super::{Engine, Refusal};
use crate::hadoop::Resources;

/// A container as its AM takes it up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allocation {
    pub at: u32,
    pub app: usize,
    pub node: usize,
    pub size: Resources,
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
pub struct TraceEntry {
    pub at: u32,
    pub app: usize,
    /// Its queue at the time.
    pub queue: usize,
    pub decision: Decision,
}

#[derive(Clone, Debug)]
pub enum Decision {
    Accepted,
    Rejected,
    Activated,
    /// Kept only when the kind of refusal differs from the application's last.
    PassedOver(Refusal),
    Allocated {
        node: usize,
        size: Resources,
        is_am: bool,
    },
    Reserved {
        node: usize,
        size: Resources,
    },
    Unreserved {
        node: usize,
    },
    Resized {
        node: usize,
        size: Resources,
    },
    /// Preemption has chosen a container, and waits before it kills.
    Marked {
        node: usize,
        size: Resources,
    },
    Ended {
        node: usize,
        size: Resources,
        ending: Ending,
    },
    RequestRefused,
    NewAttempt,
    Moved,
    Finished,
    Killed,
}

impl Engine<'_> {
    #[inline(always)]
    pub(super) fn record(&mut self, app: usize, decision: impl FnOnce(&Self) -> Decision) {
        if self.options.keeps_decisions {
            let decision = decision(self);
            self.keep(app, decision);
        }
    }

    #[inline(always)]
    pub(super) fn pass_over(&mut self, app: usize, refusal: Refusal) {
        self.record(app, |_| Decision::PassedOver(refusal));
    }

    #[cold]
    pub(super) fn pass_over_each(&mut self, refusals: &mut Vec<(usize, Refusal)>) {
        for (app, refusal) in refusals.drain(..) {
            self.pass_over(app, refusal);
        }
    }

    #[cold]
    fn keep(&mut self, app: usize, decision: Decision) {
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
