//! A queue's counters, and the figures from the queue model that every heartbeat needs.

use super::Line;
use super::standing::Standing;
use super::users::Users;
use crate::engine::offer::{Fruitless, NEVER};
use crate::hadoop::Resources;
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
    pub slots: Box<[Slot]>,
    pub parent: Option<usize>,
    /// Reserved in the default partition. Unlike the slot's figure, this follows an application that is moved.
    pub(in crate::engine) unreservable: Resources,
    /// The era in which its last offer was fruitless, unless something has changed in or below it since.
    pub(in crate::engine) fruitless_in: u64,
    pub is_leaf: bool,
    pub(in crate::engine) is_touched: bool,
    pub(in crate::engine) order: AppOrder,
    /// Sorted, as `waiting` is.
    pub(in crate::engine) active: Vec<(Rank, usize)>,
    /// Active applications whose place in a fair order may have changed.
    pub(in crate::engine) unsorted: Vec<usize>,
    pub(in crate::engine) own_lines: Box<[String]>,
    /// What the other queues left it when it was last offered a node. Its AM limit rests on this stale figure.
    pub reach: Resources,
    pub(in crate::engine) users: Users,

    /// `None` once a refresh has deleted it. Its applications keep what they hold, and are offered nothing more.
    pub id: Option<QueueId>,
    pub path: String,
    /// Its parent offers it nodes.
    pub(in crate::engine) is_in_tree: bool,
    pub(in crate::engine) children: Vec<usize>,
    /// In it or below it.
    pub(in crate::engine) applications: i32,
    /// Those of a parent's that `max-parallel-apps` has let through.
    pub(in crate::engine) parallel: i32,
    /// Its priority, where its parent orders by that.
    pub(in crate::engine) priority: Option<i32>,
    pub(in crate::engine) fruitless: Option<Fruitless>,
    pub(in crate::engine) waiting: Vec<(Rank, usize)>,
    /// How many of those are in `active` too.
    pub(in crate::engine) served_waiting: i32,
    /// Those that left while they were in both, or in a lost leaf, and that Hadoop counts as active for ever.
    pub(in crate::engine) ghosts: usize,
    pub(in crate::engine) parked: Vec<usize>,
    pub(in crate::engine) sorts_nodes: bool,
    /// While its short name is ambiguous, the number of the last container from before that.
    pub(in crate::engine) ambiguous_after: Option<u64>,
    pub(in crate::engine) largest_container: Resources,
}

/// A queue in one partition.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Slot {
    /// With what is reserved.
    pub used: Resources,
    pub pending: Resources,
    pub maximum: Resources,
    pub(in crate::engine) killable: Resources,
    pub(in crate::engine) standing: Standing,
    pub(in crate::engine) whole_maximum: Resources,
    /// It is in its parent's line.
    pub(in crate::engine) waits: bool,
    pub(in crate::engine) is_accessible: bool,
    /// It has asked for the partition, or a leaf below it has been lent some.
    pub(in crate::engine) is_known: bool,
    pub(in crate::engine) line: Line,
    pub reserved: Resources,

    /// What its use is measured against when siblings are compared.
    pub(in crate::engine) yardstick: Resources,
    pub guaranteed: Resources,
    pub am_used: Resources,
}

impl QueueState {
    /// Notes that its use, demand or size changes. `number` is its own.
    #[inline(always)]
    pub(in crate::engine) fn touch(&mut self, number: usize, touched: &mut Vec<usize>) {
        self.fruitless_in = NEVER;
        if !std::mem::replace(&mut self.is_touched, true) {
            touched.push(number);
        }
    }

    pub(in crate::engine) fn new(
        path: &str,
        parent: Option<usize>,
        is_leaf: bool,
        partitions: usize,
        nothing: &Resources,
    ) -> Self {
        let none = || nothing.clone();
        let slot = Slot {
            used: none(),
            pending: none(),
            maximum: none(),
            whole_maximum: none(),
            killable: none(),
            is_accessible: false,
            is_known: false,
            line: Line::default(),
            waits: false,
            standing: Standing::new(nothing),
            yardstick: none(),
            guaranteed: none(),
            reserved: none(),
            am_used: none(),
        };
        Self {
            slots: vec![slot; partitions].into(),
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
            is_touched: false,
            fruitless_in: NEVER,
            fruitless: None,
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
            reach: none(),
            users: Users::new(if is_leaf { partitions } else { 0 }, nothing),
        }
    }

    pub fn active_apps(&self) -> usize {
        self.active.len() + self.ghosts
    }

    /// The active applications, then those that only wait.
    pub(in crate::engine) fn lined_up(&self) -> impl Iterator<Item = usize> {
        let only_waits = |app: &usize| self.served_waiting == 0 || self.active.iter().all(|(_, other)| other != app);
        self.active.iter().map(|&(_, app)| app).chain(self.waiting.iter().map(|&(_, app)| app).filter(only_waits))
    }

    pub fn pending_apps(&self) -> usize {
        self.waiting.len()
    }

    /// Takes an application out of `waiting`. If it was served meanwhile, takes it out of `active` too and says so.
    pub(in crate::engine) fn stop_waiting(&mut self, at: usize, rank: Rank) -> bool {
        let (_, app) = self.waiting.remove(at);
        let Ok(at) = self.active.binary_search(&(rank, app)) else { return false };
        self.active.remove(at);
        self.served_waiting -= 1;
        true
    }

    /// What `max-parallel-apps` counts.
    pub(in crate::engine) fn parallel_apps(&self) -> i32 {
        if self.is_leaf { (self.active.len() + self.waiting.len()) as i32 - self.served_waiting } else { self.parallel }
    }

    /// What the application limit counts, and what keeps a stopped queue draining.
    pub(in crate::engine) fn held_apps(&self) -> i32 {
        if self.is_leaf {
            (self.active_apps() + self.waiting.len() + self.parked.len()) as i32
        } else {
            self.applications
        }
    }
}
