//! An application: what lasts, what the scheduler knows of its present attempt, and what its AM knows.

use smallvec::SmallVec;

use super::{Handle, Rank};
use crate::cluster::{Order, Submission};
use crate::engine::{Ending, Refusal, Rejection};
use crate::hadoop::Resources;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Rejected,
    Accepted,
    Running,
    /// Its AM has said that it is done, and its container has yet to end.
    Finishing,
    Finished,
    Killed,
}

impl Stage {
    pub const NAMES: [&str; 5] = ["REJECTED", "ACCEPTED", "RUNNING", "FINISHED", "KILLED"];

    pub fn name(self) -> &'static str {
        Self::NAMES[match self {
            Self::Rejected => 0,
            Self::Accepted => 1,
            Self::Running => 2,
            Self::Finishing | Self::Finished => 3,
            Self::Killed => 4,
        }]
    }

    /// It has work left to do.
    pub fn is_unfinished(self) -> bool {
        matches!(self, Self::Accepted | Self::Running)
    }
}

pub struct App<'w> {
    pub submission: &'w Submission,
    pub stage: Stage,
    pub rejection: Option<Box<Rejection>>,
    /// Its leaf. Root while it is rejected.
    pub queue: usize,
    pub attempts: u32,
    /// Containers that preemption has killed, whether its AM heard of it or not.
    pub preemptions: u64,
    /// Its queue's lifetime killed it.
    pub has_expired: bool,
    pub master: Master<'w>,
    /// The ResourceManager keeps a record of it, as it does when the scheduler is what rejected it.
    pub(in crate::engine) is_on_record: bool,
    /// Its queue as the ResourceManager recorded it, which it looks up anew each time.
    pub(in crate::engine) queue_name: String,
    /// Its user's place among its leaf's.
    pub(in crate::engine) member: usize,
    pub(in crate::engine) priority: i32,
    pub(in crate::engine) am_size: Resources,
    /// `None` until its queue exists and so has a default label.
    pub(in crate::engine) am_label: Option<usize>,
    /// Its leaf counts it among those that ask for something.
    pub(in crate::engine) is_asking: bool,
    pub(in crate::engine) attempt: Attempt,
    /// What last kept it from being activated.
    pub(in crate::engine) held_back: Option<Box<Refusal>>,
    /// The last refusal that the trace has.
    pub(in crate::engine) traced: Option<std::mem::Discriminant<Refusal>>,
}

/// Which of its leaf's lists an attempt is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Place {
    #[default]
    Nowhere,
    /// Held back by `max-parallel-apps`.
    Parked,
    /// Held back by an AM limit.
    Waiting,
    Active,
}

#[derive(Default)]
pub struct Attempt {
    /// How many of its requests are not met.
    pub unmet: usize,
    /// The submission's requests, then one for each container that was to grow.
    pub asks: SmallVec<[AskState; 2]>,
    /// The places in `asks` of the growths that are not met, in the order in which they are served.
    pub growths: Vec<usize>,
    /// By partition; empty while it has never reserved.
    pub reserved: SmallVec<[Resources; 1]>,
    pub place: Place,
    pub rank: Rank,
    /// Orders attempts by age.
    pub start: u64,
    /// Where its AM counts against the limits.
    pub am_partition: usize,
    pub am: Option<Handle>,
    pub containers: Vec<usize>,
    pub memory: i64,
    /// Its memory and its demand when the fair order last looked.
    pub fair_view: (i64, i64),
    pub needs_sorting: bool,
    /// Its AM has sent its blacklist.
    pub has_blacklist: bool,
}

pub struct AskState {
    pub count: u32,
    pub partition: usize,
    pub size: Resources,
    pub priority: usize,
    pub was_asked: bool,
    pub hosts: SmallVec<[usize; 2]>,
    pub racks: SmallVec<[usize; 2]>,
    pub relaxes: bool,
    /// Offers that it has let pass while it waits for locality.
    pub missed: i64,
    /// Offers since it last got a node without a label. A label is lent only after one for each node.
    pub missed_unlabelled: i64,
    /// Oldest first.
    pub reservations: Vec<usize>,
    pub most_reservations: usize,
    /// Heartbeats that its reservations have waited through.
    pub starved: u32,
    /// The container that this enlarges.
    pub grows: Option<Handle>,
}

impl AskState {
    pub fn new(
        priority: usize,
        size: Resources,
        hosts: &[usize],
        rack_of: impl Fn(usize) -> usize,
        relaxes: bool,
    ) -> Self {
        let mut racks: SmallVec<[usize; 2]> = hosts.iter().map(|&host| rack_of(host)).collect();
        racks.sort_unstable();
        racks.dedup();
        Self {
            count: 0,
            partition: 0,
            size,
            priority,
            was_asked: false,
            hosts: hosts.into(),
            racks,
            relaxes,
            missed: 0,
            missed_unlabelled: 0,
            reservations: Vec::new(),
            most_reservations: 0,
            starved: 0,
            grows: None,
        }
    }
}

impl Attempt {
    #[inline]
    pub fn wants(&self, partition: usize) -> bool {
        self.unmet > 0 && self.asks.iter().rev().any(|ask| ask.count > 0 && ask.partition == partition)
    }

    pub fn pending(&self, partition: usize, nothing: &Resources) -> Resources {
        let own = self.asks.iter().filter(|ask| ask.partition == partition);
        own.fold(nothing.clone(), |sum, ask| sum.plus(&ask.size.scaled(ask.count.into())))
    }

    #[inline(always)]
    pub fn reserved<'a>(&'a self, partition: usize, nothing: &'a Resources) -> &'a Resources {
        self.reserved.get(partition).unwrap_or(nothing)
    }

    pub fn reservations(&self) -> Vec<usize> {
        self.asks.iter().flat_map(|ask| ask.reservations.iter().copied()).collect()
    }
}

/// The ApplicationMaster's side. It learns what the scheduler did only at its own heartbeat.
#[derive(Default)]
pub struct Master<'w> {
    pub started_at: Option<u32>,
    pub finished_at: Option<u32>,
    pub completed: u64,
    pub preempted: u64,
    /// Its request was invalid, after which it does nothing more.
    pub refused: Option<Box<Rejection>>,
    /// For each of the submission's requests: how many run, and how many are done.
    pub(in crate::engine) tasks: Vec<(u32, u32)>,
    pub(in crate::engine) arrivals: Vec<Handle>,
    pub(in crate::engine) endings: Vec<(usize, Ending)>,
    pub(in crate::engine) orders: Vec<(&'w Order, usize)>,
    pub(in crate::engine) has_news: bool,
}

impl App<'_> {
    pub fn running(&self) -> u64 {
        self.master.tasks.iter().map(|&(running, _)| u64::from(running)).sum()
    }

    pub fn waiting(&self) -> u64 {
        (1..self.master.tasks.len()).map(|ask| u64::from(self.waiting_for(ask))).sum()
    }

    pub(in crate::engine) fn waiting_for(&self, ask: usize) -> u32 {
        let (running, done) = self.master.tasks[ask];
        self.submission.asks[ask].count.saturating_sub(running + done)
    }
}
