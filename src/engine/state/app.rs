//! An application: what lasts, what the scheduler knows of its present attempt, and what its AM knows.

use std::cell::Cell;

use super::{Ending, Handle, Node, Pace, Rank};
use crate::algorithms::sort;
use crate::cluster::{Order, Submission};
use crate::engine::ids::{AskId, ContainerSlot, MemberId, NodeId, PartitionId, QueueSerial, Table};
use crate::engine::{Refusal, Rejection};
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
    /// Those that a ResourceManager tells apart.
    pub const REPORTED: [Self; 5] = [Self::Rejected, Self::Accepted, Self::Running, Self::Finished, Self::Killed];

    /// One of [`Self::REPORTED`].
    pub fn reported(self) -> Self {
        if self == Self::Finishing { Self::Finished } else { self }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rejected => "REJECTED",
            Self::Accepted => "ACCEPTED",
            Self::Running => "RUNNING",
            Self::Finishing | Self::Finished => "FINISHED",
            Self::Killed => "KILLED",
        }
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
    pub queue: QueueSerial,
    /// Its user's place among its leaf's.
    pub member: MemberId,
    pub attempt: Attempt,
    pub submission: &'w Submission,
    /// Containers that preemption has killed, whether its AM heard of it or not.
    pub preemptions: u64,
    pub stage: Stage,
    /// Its leaf counts it among those that ask for something.
    pub is_asking: bool,
    pub master: Master<'w>,

    pub rejection: Option<Box<Rejection>>,
    pub attempts: u32,
    pub ended_at: Option<u32>,
    /// Its queue's lifetime killed it.
    pub has_expired: bool,
    pub has_outlived_booking: bool,
    /// The ResourceManager keeps a record of it, as it does when the scheduler is what rejected it.
    pub is_on_record: bool,
    /// Its queue as the ResourceManager recorded it, which it looks up anew each time.
    pub queue_name: String,
    /// The name of its queue in the state store, by which recovery looks for it. No reply of the API tells that.
    pub stored_queue: Option<String>,
    pub priority: i32,
    pub am_size: Resources,
    /// `None` until its queue exists and so has a default label.
    pub am_label: Option<PartitionId>,
    /// What last kept it from being activated.
    pub held_back: Option<Box<Refusal>>,
    /// The last refusal that the trace has.
    pub traced: Option<std::mem::Discriminant<Refusal>>,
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
    pub asks: Table<AskId, AskState>,
    /// By partition; empty while it has never reserved.
    pub reserved: Table<PartitionId, Resources>,
    /// How many of its requests are not met.
    pub unmet: usize,
    /// The places in `asks` of the growths that are not met, in the order in which they are served.
    pub growths: Vec<AskId>,
    pub containers: Vec<ContainerSlot>,
    pub memory: i64,
    pub am: Option<Handle>,
    /// Its AM has sent its blacklist.
    pub has_blacklist: bool,
    pub needs_sorting: bool,
    /// Its leaf had a policy for ordering nodes when it began. A move or a refresh does not change that.
    /// See `schedule/multi-node-policy-stays-with-moved-application`.
    pub sorts_nodes: bool,

    pub place: Place,
    pub rank: Rank,
    /// Orders attempts by age.
    pub start: u64,
    /// Where its AM counts against the limits.
    pub am_partition: PartitionId,
    /// Its memory and its demand when the fair order last looked.
    pub fair_view: (i64, i64),
    /// When its AM registers, once that has been launched.
    pub registers_at: Option<u32>,
}

#[derive(Clone)]
#[repr(C, align(64))]
pub struct AskState {
    pub size: Resources,
    pub partition: PartitionId,
    /// Oldest first.
    pub reservations: Vec<ContainerSlot>,
    pub count: u32,
    pub relaxes: bool,
    pub was_asked: bool,
    pub is_launched: bool,
    pub hosts: Box<[NodeId]>,
    /// Offers that it has let pass while it waits for locality.
    pub missed: Cell<i64>,
    pub duration: Option<u32>,
    /// Heartbeats that its reservations have waited through.
    pub starved: u32,

    /// The request as written that this is, or whose container this enlarges.
    pub priority: AskId,
    pub racks: Box<[usize]>,
    /// Offers since it last got a node without a label. A label is lent only after one for each node.
    pub missed_unlabelled: Cell<i64>,
    pub most_reservations: usize,
    /// The last second in which `starved` rose, and by how much.
    pub renewed_at: u32,
    pub renewals: u32,
    /// The container that this enlarges.
    pub grows: Option<Handle>,
}

impl AskState {
    pub fn new(
        priority: AskId,
        size: Resources,
        hosts: Box<[NodeId]>,
        nodes: &Table<NodeId, Node>,
        relaxes: bool,
    ) -> Self {
        let mut racks: Vec<usize> = hosts.iter().map(|&host| nodes[host].rack).collect();
        sort::by(&mut racks, Ord::cmp);
        racks.dedup();
        Self {
            count: 0,
            partition: PartitionId::DEFAULT,
            size,
            priority,
            was_asked: false,
            duration: None,
            is_launched: true,
            hosts,
            racks: racks.into(),
            relaxes,
            missed: Cell::new(0),
            missed_unlabelled: Cell::new(0),
            reservations: Vec::new(),
            most_reservations: 0,
            starved: 0,
            renewed_at: 0,
            renewals: 0,
            grows: None,
        }
    }
}

impl Attempt {
    #[inline]
    pub fn wants(&self, partition: PartitionId) -> bool {
        self.unmet > 0 && self.asks.iter().rev().any(|ask| ask.count > 0 && ask.partition == partition)
    }

    /// The request that is served next.
    pub fn first_unmet(&self) -> Option<&AskState> {
        self.asks.iter().find(|ask| ask.count > 0)
    }

    pub fn pending(&self, partition: PartitionId, nothing: &Resources) -> Resources {
        let own = self.asks.iter().filter(|ask| ask.partition == partition);
        own.fold(nothing.clone(), |sum, ask| sum.plus(&ask.size.scaled(ask.count.into())))
    }

    #[inline(always)]
    pub fn reserved<'a>(&'a self, partition: PartitionId, nothing: &'a Resources) -> &'a Resources {
        self.reserved.get(partition).unwrap_or(nothing)
    }

    pub fn reservations(&self) -> Vec<ContainerSlot> {
        self.asks.iter().flat_map(|ask| ask.reservations.iter().copied()).collect()
    }
}

/// The containers of one request that run, those that are done, and those that the AM does not want for now.
#[derive(Clone, Copy, Default)]
pub struct Tasks {
    pub running: u32,
    pub done: u32,
    pub deferred: u32,
}

/// The ApplicationMaster's side. It learns what the scheduler did only at its own heartbeat.
#[derive(Clone, Default)]
#[repr(C)]
pub struct Master<'w> {
    /// For each of the submission's requests.
    pub tasks: Table<AskId, Tasks>,
    pub arrivals: Vec<Handle>,
    pub endings: Vec<(AskId, Ending)>,
    pub completed: u64,
    pub preempted: u64,
    pub orders: Vec<(&'w Order, usize)>,
    /// Its request was invalid, after which it does nothing more.
    pub refused: Option<Box<Rejection>>,
    pub has_news: bool,
    /// `None` for an AM that asks for everything at once, and ends with its last container.
    pub pace: Option<Box<Pace>>,

    pub started_at: Option<u32>,
    pub finished_at: Option<u32>,
    /// When it last took up a container.
    pub served_at: Option<u32>,
    /// When it next does something of its own accord.
    pub wakes_at: Option<u32>,
}

impl App<'_> {
    pub fn running(&self) -> u64 {
        self.master.tasks.iter().map(|tasks| u64::from(tasks.running)).sum()
    }

    pub fn waiting(&self) -> u64 {
        self.master.tasks.keys().skip(1).map(|ask| u64::from(self.waiting_for(ask))).sum()
    }

    pub fn waiting_for(&self, ask: AskId) -> u32 {
        let Tasks { running, done, deferred } = self.master.tasks[ask];
        self.submission.asks[ask.index()].count.saturating_sub(running + done).saturating_sub(deferred)
    }
}
