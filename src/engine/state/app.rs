//! An application: what lasts, what the scheduler knows of its present attempt, and what its AM knows.

use std::cell::Cell;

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

#[derive(Clone)]
#[repr(C, align(64))]
pub struct App<'w> {
    /// Its leaf. Root while it is rejected.
    pub queue: usize,
    /// Its user's place among its leaf's.
    pub(in crate::engine) member: usize,
    pub(in crate::engine) attempt: Attempt,
    pub submission: &'w Submission,
    /// Containers that preemption has killed, whether its AM heard of it or not.
    pub preemptions: u64,
    pub stage: Stage,
    /// Its leaf counts it among those that ask for something.
    pub(in crate::engine) is_asking: bool,
    pub master: Master<'w>,

    pub rejection: Option<Box<Rejection>>,
    pub attempts: u32,
    /// Its queue's lifetime killed it.
    pub has_expired: bool,
    pub has_outlived_booking: bool,
    /// The ResourceManager keeps a record of it, as it does when the scheduler is what rejected it.
    pub(in crate::engine) is_on_record: bool,
    /// Its queue as the ResourceManager recorded it, which it looks up anew each time.
    pub(in crate::engine) queue_name: String,
    /// The name of its queue in the state store, by which recovery looks for it. No reply of the API tells that.
    pub stored_queue: Option<String>,
    pub(in crate::engine) priority: i32,
    pub am_size: Resources,
    /// `None` until its queue exists and so has a default label.
    pub(in crate::engine) am_label: Option<usize>,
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

#[derive(Clone, Default)]
#[repr(C)]
pub struct Attempt {
    /// The submission's requests, then one for each container that was to grow.
    pub asks: Vec<AskState>,
    /// By partition; empty while it has never reserved.
    pub reserved: Vec<Resources>,
    /// How many of its requests are not met.
    pub unmet: usize,
    /// The places in `asks` of the growths that are not met, in the order in which they are served.
    pub growths: Vec<usize>,
    pub containers: Vec<usize>,
    pub memory: i64,
    pub am: Option<Handle>,
    /// Its AM has sent its blacklist.
    pub has_blacklist: bool,
    pub needs_sorting: bool,
    /// Its leaf had a policy for ordering nodes when it began. A move or a refresh does not change that.
    pub sorts_nodes: bool,

    pub place: Place,
    pub rank: Rank,
    /// Orders attempts by age.
    pub start: u64,
    /// Where its AM counts against the limits.
    pub am_partition: usize,
    /// Its memory and its demand when the fair order last looked.
    pub fair_view: (i64, i64),
}

#[derive(Clone)]
#[repr(C, align(64))]
pub struct AskState {
    pub size: Resources,
    pub partition: usize,
    /// Oldest first.
    pub reservations: Vec<usize>,
    pub count: u32,
    pub relaxes: bool,
    pub was_asked: bool,
    pub is_launched: bool,
    pub hosts: Box<[usize]>,
    /// Offers that it has let pass while it waits for locality.
    pub missed: Cell<i64>,
    pub duration: Option<u32>,
    /// Heartbeats that its reservations have waited through.
    pub starved: u32,

    pub priority: usize,
    pub racks: Box<[usize]>,
    /// Offers since it last got a node without a label. A label is lent only after one for each node.
    pub missed_unlabelled: Cell<i64>,
    pub most_reservations: usize,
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
        let mut racks: Vec<usize> = hosts.iter().map(|&host| rack_of(host)).collect();
        racks.sort_unstable();
        racks.dedup();
        Self {
            count: 0,
            partition: 0,
            size,
            priority,
            was_asked: false,
            duration: None,
            is_launched: true,
            hosts: hosts.into(),
            racks: racks.into(),
            relaxes,
            missed: Cell::new(0),
            missed_unlabelled: Cell::new(0),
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
#[derive(Clone, Default)]
#[repr(C)]
pub struct Master<'w> {
    /// For each of the submission's requests: how many run, and how many are done.
    pub(in crate::engine) tasks: Vec<(u32, u32)>,
    pub(in crate::engine) arrivals: Vec<Handle>,
    pub(in crate::engine) endings: Vec<(usize, Ending)>,
    pub completed: u64,
    pub preempted: u64,
    pub(in crate::engine) orders: Vec<(&'w Order, usize)>,
    /// Its request was invalid, after which it does nothing more.
    pub refused: Option<Box<Rejection>>,
    pub(in crate::engine) has_news: bool,

    pub started_at: Option<u32>,
    pub finished_at: Option<u32>,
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
