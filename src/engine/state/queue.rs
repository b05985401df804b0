//! A queue's counters, and the figures from the queue model that every heartbeat needs.

use super::users::Users;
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

pub struct QueueState {
    /// One for each partition.
    pub slots: Vec<Slot>,
    pub parent: Option<usize>,
    pub is_leaf: bool,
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
    /// Reserved in the default partition. Unlike the slot's figure, this follows an application that is moved.
    pub(in crate::engine) unreservable: Resources,
    /// Its priority, where its parent orders by that.
    pub(in crate::engine) priority: Option<i32>,
    pub(in crate::engine) is_touched: bool,

    pub(in crate::engine) order: AppOrder,
    /// These two are sorted.
    pub(in crate::engine) active: Vec<(Rank, usize)>,
    pub(in crate::engine) waiting: Vec<(Rank, usize)>,
    pub(in crate::engine) parked: Vec<usize>,
    /// Active applications whose place in a fair order may have changed.
    pub(in crate::engine) unsorted: Vec<usize>,
    pub(in crate::engine) own_lines: Vec<String>,
    pub(in crate::engine) sorts_nodes: bool,
    pub(in crate::engine) largest_container: Resources,
    /// What the other queues left it when it was last offered a node. Its AM limit rests on this stale figure.
    pub(in crate::engine) reach: Resources,
    pub(in crate::engine) users: Users,
}

/// A queue in one partition.
#[derive(Clone)]
pub struct Slot {
    /// With what is reserved.
    pub used: Resources,
    pub pending: Resources,
    pub maximum: Resources,
    pub(in crate::engine) whole_maximum: Resources,
    pub(in crate::engine) killable: Resources,
    pub(in crate::engine) is_accessible: bool,
    /// Its children that ask for this partition, in the order in which they are served.
    pub(in crate::engine) line: Vec<u128>,
    /// Its own entry in its parent's line, if it stands there.
    pub(in crate::engine) ticket: Option<u128>,
    /// The bits of a ticket that change only with the tree or the nodes.
    pub(in crate::engine) standing: u128,
    /// What its use is measured against when siblings are compared.
    pub(in crate::engine) yardstick: Resources,
    pub guaranteed: Resources,
    pub reserved: Resources,
    pub am_used: Resources,
}

impl QueueState {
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
            line: Vec::new(),
            ticket: None,
            standing: 0,
            yardstick: none(),
            guaranteed: none(),
            reserved: none(),
            am_used: none(),
        };
        Self {
            slots: vec![slot; partitions],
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
            order: AppOrder::Fifo,
            active: Vec::new(),
            waiting: Vec::new(),
            parked: Vec::new(),
            unsorted: Vec::new(),
            own_lines: Vec::new(),
            sorts_nodes: false,
            largest_container: none(),
            reach: none(),
            users: Users::new(if is_leaf { partitions } else { 0 }, nothing),
        }
    }

    pub fn active_apps(&self) -> usize {
        self.active.len()
    }

    pub fn pending_apps(&self) -> usize {
        self.waiting.len()
    }

    /// What `max-parallel-apps` counts.
    pub(in crate::engine) fn parallel_apps(&self) -> i32 {
        if self.is_leaf { (self.active.len() + self.waiting.len()) as i32 } else { self.parallel }
    }

    /// What the application limit counts, and what keeps a stopped queue draining.
    pub(in crate::engine) fn held_apps(&self) -> i32 {
        if self.is_leaf { self.parallel_apps() + self.parked.len() as i32 } else { self.applications }
    }
}
