//! Everything that lets the engine leave work out, and all that makes it forget such knowledge.
//!
//! A full cluster has thousands of nodes with a sliver of room, and Hadoop tries every queue again at each heartbeat. The
//! engine remembers what came to nothing, and does not repeat it until something that it depended on has changed. So
//! whatever changes the engine's state must call one of the `changed` functions here. With
//! [`Options::plays_every_heartbeat`](super::Options) nothing is remembered, and `tests/engine.rs` compares the two.

use std::cell::RefCell;
use std::collections::HashMap;

use super::Refusal;
use super::ids::{AppId, NodeId, QueueSerial, Table};
use super::offer::{Alike, Fruitless};

/// A count of changes. Where two are equal, nothing has changed in between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp(u64);

/// Each application's last refusal, or `None` while containers are still being placed.
pub type Standstill = Option<HashMap<AppId, Refusal>>;

#[derive(Clone)]
pub struct Skips {
    is_off: bool,
    stamp: Stamp,
    /// For each node, whether it has room or a reservation, and so is worth a heartbeat.
    is_open: Table<NodeId, bool>,
    /// The last heartbeat, if it changed nothing. Until something changes, one like it would come to the same.
    stall: Option<(Stamp, Alike)>,
    /// Counts the changes that are not confined to one node or queue.
    era: u64,
    /// For each queue, the last offer to it that came to nothing.
    fruitless: Table<QueueSerial, Option<Fruitless>>,
    /// The era in which that offer was made, or [`NEVER`] if something has changed in or below the queue since.
    fruitless_in: Table<QueueSerial, u64>,
    /// When the last round of preemption ended, if it chose nothing.
    idle_round: Option<Stamp>,
    /// What playing on has shown, with the second and the stamp for which that holds.
    standstill: RefCell<Option<(u32, Stamp, Standstill)>>,
}

/// No era has this number.
const NEVER: u64 = 0;

impl Skips {
    pub fn new(is_off: bool) -> Self {
        Self {
            is_off,
            stamp: Stamp::default(),
            is_open: Table::new(),
            stall: None,
            era: NEVER + 1,
            fruitless: Table::new(),
            fruitless_in: Table::new(),
            idle_round: None,
            standstill: RefCell::default(),
        }
    }

    /// Makes room for queues and nodes that have been added, and drops nodes that have been taken off the end.
    pub fn resize(&mut self, queues: usize, nodes: usize) {
        self.fruitless.resize(queues, None);
        self.fruitless_in.resize(queues, NEVER);
        self.is_open.resize(nodes, false);
    }

    pub fn turn_off(&mut self) {
        self.is_off = true;
        self.changed_everywhere();
    }

    #[inline]
    pub fn is_off(&self) -> bool {
        self.is_off
    }

    #[inline]
    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Something has changed that could make a later heartbeat go otherwise, but no offer to a queue.
    #[inline]
    pub fn changed(&mut self) {
        self.stamp.0 += 1;
    }

    /// Something has changed in or below this queue. The caller says so for each of its ancestors too.
    #[inline]
    pub fn changed_in(&mut self, queue: QueueSerial) {
        self.changed();
        self.forget_fruitless(queue);
    }

    /// Something has changed that could make an offer to any queue go otherwise.
    pub fn changed_everywhere(&mut self) {
        self.changed();
        self.era += 1;
    }

    /// A node's room or its reservation has changed.
    #[inline]
    pub fn node_changed(&mut self, node: NodeId, is_open: bool) {
        self.changed();
        self.is_open[node] = is_open;
    }

    #[inline]
    pub fn is_open(&self, node: NodeId) -> bool {
        self.is_open[node]
    }

    /// A heartbeat has changed nothing, and neither would one of these nodes.
    pub fn note_stall(&mut self, nodes: Option<Alike>) {
        self.stall = nodes.map(|nodes| (self.stamp, nodes));
    }

    /// The nodes whose heartbeat is known to change nothing.
    #[inline]
    pub fn stalled(&self) -> Option<&Alike> {
        self.stall.as_ref().filter(|(stamp, _)| *stamp == self.stamp).map(|(_, nodes)| nodes)
    }

    pub fn note_fruitless(&mut self, queue: QueueSerial, offer: Option<Fruitless>) {
        if !self.is_off {
            self.fruitless[queue] = offer;
            self.fruitless_in[queue] = self.era;
        }
    }

    #[inline]
    pub fn forget_fruitless(&mut self, queue: QueueSerial) {
        self.fruitless_in[queue] = NEVER;
    }

    /// The last offer to a queue, if it came to nothing and nothing in or below the queue has changed since.
    #[inline]
    pub fn fruitless(&self, queue: QueueSerial) -> Option<&Fruitless> {
        if self.fruitless_in[queue] == self.era { self.fruitless[queue].as_ref() } else { None }
    }

    pub fn note_round(&mut self, chose_nothing: bool) {
        self.idle_round = chose_nothing.then_some(self.stamp);
    }

    /// Whether a round of preemption is known to choose nothing.
    pub fn is_round_idle(&self) -> bool {
        self.idle_round == Some(self.stamp)
    }

    /// Reads what `play_on` shows in this second, which is played only once while nothing changes.
    pub fn standstill<T>(
        &self,
        now: u32,
        play_on: impl FnOnce() -> Standstill,
        read: impl FnOnce(&Standstill) -> T,
    ) -> T {
        let known = self.standstill.take().filter(|&(second, stamp, _)| (second, stamp) == (now, self.stamp));
        let standstill = known.map_or_else(play_on, |(.., standstill)| standstill);
        let answer = read(&standstill);
        self.standstill.replace(Some((now, self.stamp, standstill)));
        answer
    }
}
