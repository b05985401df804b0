//! A queue's counters, and the figures from the queue model that every heartbeat needs.

use super::Line;
use super::standing::Standing;
use super::users::Users;
use crate::engine::ids::{AppId, PartitionId, QueueSerial, Table};

use crate::hadoop::{OwnedPartition, Resources};
use crate::queues::QueueId;

/// An application's place in its leaf: lower is served first.
pub type Rank = (u64, u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AppOrder {
    Fifo,
    Fair,
    FairBySize,
}

#[derive(Clone)]
#[repr(C, align(64))]
pub struct QueueState {
    /// One for each partition.
    pub accounts: Table<PartitionId, Account>,
    pub parent: Option<QueueSerial>,
    /// Reserved in the default partition. Unlike `Account::reserved`, this follows an application that is moved.
    pub unreservable: Resources,
    pub is_leaf: bool,

    pub order: AppOrder,
    /// Sorted, as `waiting` is.
    pub active: Vec<(Rank, AppId)>,
    /// Active applications whose place in a fair order may have changed.
    pub unsorted: Vec<AppId>,
    pub own_lines: Box<[OwnedPartition]>,
    /// What the other queues left it when it was last offered a node. Its AM limit rests on this stale figure.
    /// See `pending/am-share-shrinks-when-sibling-is-busy`.
    ///
    /// Hadoop: `QueueResourceLimitsInfo.queueCurrentLimit`.
    pub current_limit: Resources,
    pub users: Users,

    /// `None` once a refresh has deleted it. Its applications keep what they hold, and are offered nothing more.
    pub id: Option<QueueId>,
    pub path: String,
    /// Its parent offers it nodes.
    pub is_in_tree: bool,
    pub children: Vec<QueueSerial>,
    /// In it or below it.
    pub applications: i32,
    /// Those of a parent's that `max-parallel-apps` has let through.
    pub parallel: i32,
    /// Its priority, where its parent orders by that.
    pub priority: Option<i32>,

    pub waiting: Vec<(Rank, AppId)>,
    /// How many of those are in `active` too.
    pub served_waiting: i32,
    /// Those that left while they were in both, or in a lost leaf, and that Hadoop counts as active for ever.
    pub ghosts: usize,
    pub parked: Vec<AppId>,
    pub sorts_nodes: bool,
    /// While its short name is ambiguous, the number of the last container from before that.
    pub ambiguous_after: Option<u64>,
    pub largest_container: Resources,
}

/// What a queue holds, wants and may have in one partition.
///
/// Hadoop: `ResourceUsage` and `QueueResourceQuotas`.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Account {
    /// With what is reserved.
    pub used: Resources,
    pub pending: Resources,
    pub maximum: Resources,
    pub killable: Resources,
    pub standing: Standing,
    pub whole_maximum: Resources,
    /// It is in its parent's line.
    pub waits: bool,
    pub is_accessible: bool,
    /// It has asked for the partition, or a leaf below it has been lent some.
    pub is_known: bool,
    pub line: Line,
    pub reserved: Resources,

    /// What its use is measured against when siblings are compared.
    pub yardstick: Resources,
    pub guaranteed: Resources,
    pub am_used: Resources,
}

impl QueueState {
    pub fn new(path: &str, parent: Option<QueueSerial>, is_leaf: bool, partitions: usize, nothing: &Resources) -> Self {
        let none = || nothing.clone();
        let account = Account {
            used: none(),
            pending: none(),
            maximum: none(),
            whole_maximum: none(),
            killable: none(),
            is_accessible: false,
            is_known: false,
            line: Line::default(),
            waits: false,
            standing: Standing::unseated(nothing),
            yardstick: none(),
            guaranteed: none(),
            reserved: none(),
            am_used: none(),
        };
        Self {
            accounts: vec![account; partitions].into(),
            parent,
            is_leaf,
            id: None,
            path: path.to_owned(),
            is_in_tree: false,
            children: Vec::new(),
            applications: 0,
            parallel: 0,
            unreservable: none(),
            priority: None,

            order: AppOrder::Fifo,
            active: Vec::new(),
            waiting: Vec::new(),
            served_waiting: 0,
            ghosts: 0,
            parked: Vec::new(),
            unsorted: Vec::new(),
            own_lines: Box::default(),
            sorts_nodes: false,
            ambiguous_after: None,
            largest_container: none(),
            current_limit: none(),
            users: Users::new(if is_leaf { partitions } else { 0 }, nothing),
        }
    }

    pub fn active_apps(&self) -> usize {
        self.active.len() + self.ghosts
    }

    /// The active applications, then those that only wait.
    pub fn lined_up(&self) -> impl Iterator<Item = AppId> {
        let only_waits = |app: &AppId| self.served_waiting == 0 || self.active.iter().all(|(_, other)| other != app);
        self.active.iter().map(|&(_, app)| app).chain(self.waiting.iter().map(|&(_, app)| app).filter(only_waits))
    }

    /// Takes an application out of `waiting`. If it was served meanwhile, takes it out of `active` too and says so.
    pub fn stop_waiting(&mut self, at: usize, rank: Rank) -> bool {
        let (_, app) = self.waiting.remove(at);
        let Ok(at) = self.active.binary_search(&(rank, app)) else { return false };
        self.active.remove(at);
        self.served_waiting -= 1;
        true
    }

    /// What `max-parallel-apps` counts.
    pub fn parallel_apps(&self) -> i32 {
        if self.is_leaf { (self.active.len() + self.waiting.len()) as i32 - self.served_waiting } else { self.parallel }
    }

    /// What the application limit counts, and what keeps a stopped queue draining.
    pub fn held_apps(&self) -> i32 {
        if self.is_leaf {
            (self.active_apps() + self.waiting.len() + self.parked.len()) as i32
        } else {
            self.applications
        }
    }
}
