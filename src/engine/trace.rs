//! The record of what the scheduler did.

use super::effort::Effort;
use super::ids::{AppId, NodeId, QueueSerial, Table};
use super::{Ending, Engine, Refusal, Request};
use crate::hadoop::Resources;

/// What the engine keeps for reports. Nothing in it bears on what the scheduler does.
#[derive(Clone, Default)]
pub(super) struct Log {
    pub requests: Vec<Request>,
    pub allocations: Vec<Allocation>,
    pub decisions: Vec<TraceEntry>,
    pub containers_allocated: u64,
    pub effort: Effort,
    /// Queues whose use, demand or size has changed since [`Engine::take_touched`].
    touched: Vec<QueueSerial>,
    is_touched: Table<QueueSerial, bool>,
}

impl Log {
    pub fn follow_tree(&mut self, queues: usize) {
        self.is_touched.resize(queues, false);
    }

    #[inline]
    pub fn touch(&mut self, queue: QueueSerial) {
        if !std::mem::replace(&mut self.is_touched[queue], true) {
            self.touched.push(queue);
        }
    }
}

/// A container as its AM takes it up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allocation {
    pub at: u32,
    pub app: AppId,
    pub node: NodeId,
    pub size: Resources,
    pub is_am: bool,
}

#[derive(Clone, Debug)]
pub struct TraceEntry {
    pub at: u32,
    pub app: AppId,
    /// Its queue at the time.
    pub queue: QueueSerial,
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
        node: NodeId,
        size: Resources,
        is_am: bool,
    },
    Reserved {
        node: NodeId,
        size: Resources,
    },
    Unreserved {
        node: NodeId,
    },
    Resized {
        node: NodeId,
        size: Resources,
    },
    /// Preemption has chosen a container, and waits before it kills.
    Marked {
        node: NodeId,
        size: Resources,
    },
    Ended {
        node: NodeId,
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
    /// The queues whose use, demand or size has changed since the last call.
    pub fn take_touched(&mut self) -> Vec<QueueSerial> {
        let touched = self.log.touched.split_off(0);
        for &queue in &touched {
            self.log.is_touched[queue] = false;
        }
        touched
    }

    /// The allocations since the last call. A long run has more than memory holds, so its reader takes them as it goes.
    pub fn take_allocations(&mut self) -> Vec<Allocation> {
        std::mem::take(&mut self.log.allocations)
    }

    /// The decisions since the last call.
    pub fn take_decisions(&mut self) -> Vec<TraceEntry> {
        std::mem::take(&mut self.log.decisions)
    }

    /// Begins to keep decisions, whatever the options were.
    pub fn keep_decisions(&mut self) {
        self.options.keeps_decisions = true;
    }

    #[inline(always)]
    pub(super) fn record(&mut self, app: AppId, decision: impl FnOnce(&Self) -> Decision) {
        if self.options.keeps_decisions {
            let decision = decision(self);
            self.keep(app, decision);
        }
    }

    #[inline(always)]
    pub(super) fn pass_over(&mut self, app: AppId, refusal: Refusal) {
        self.record(app, |_| Decision::PassedOver(refusal));
    }

    #[cold]
    pub(super) fn pass_over_each(&mut self, refusals: &mut Vec<(AppId, Refusal)>) {
        for (app, refusal) in refusals.drain(..) {
            self.pass_over(app, refusal);
        }
    }

    #[cold]
    fn keep(&mut self, app: AppId, decision: Decision) {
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
        self.log.decisions.push(TraceEntry { at: self.now, app, queue: self.apps[app].queue, decision });
    }
}
