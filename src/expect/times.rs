//! How long applications took to start or to finish, and the percentiles of that.

use std::fmt;

use crate::algorithms::{percentile, sort};
use crate::cluster::time;
use crate::engine::{AppView, Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Milestone {
    /// Its AM is launched.
    Start,
    Finish,
}

/// The time from a submission to a milestone. One that was not reached counts as longer than any that was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Took {
    pub is_unreached: bool,
    /// Where it was not reached, the time until the run ended.
    pub seconds: u32,
}

impl Took {
    pub fn is_within(self, seconds: u32) -> bool {
        !self.is_unreached && self.seconds <= seconds
    }

    /// By nearest rank.
    pub fn percentile(all: impl Iterator<Item = Self>, percent: u8) -> Option<Self> {
        let mut all = Vec::from_iter(all);
        sort::by(&mut all, Self::cmp);
        percentile(&all, percent.into())
    }
}

impl fmt::Display for Took {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", time::rough(self.seconds), if self.is_unreached { "+" } else { "" })
    }
}

impl Milestone {
    /// `last` is the last second played. An application that somebody killed within `patience` says nothing about the
    /// scheduler, and gives `None`. One that was rejected, or outlived its queue's lifetime, never got there.
    pub fn took(self, app: AppView, last: u32, patience: u32) -> Option<Took> {
        let reached = if self == Self::Start { app.started_at } else { app.finished_at };
        let withdrawn = app.ended_at.filter(|_| app.stage == Stage::Killed && !app.has_expired);
        let seconds = reached.or(withdrawn).unwrap_or(last).saturating_sub(app.submission.at);
        let is_unreached = reached.is_none();
        Some(Took { is_unreached, seconds }).filter(|_| !(is_unreached && withdrawn.is_some() && seconds <= patience))
    }
}
