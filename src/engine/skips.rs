//! Everything that lets the engine leave work out, and all that makes it forget such knowledge.
//!
//! A full cluster has thousands of nodes with a sliver of room, and Hadoop tries every queue again at each heartbeat. The
//! engine remembers what came to nothing, and does not repeat it until something that it depended on has changed. So
//! whatever changes the engine's state must call one of the `changed` functions here. With
//! [`Options::plays_every_heartbeat`](super::Options) nothing is remembered, and `tests/engine.rs` compares the two.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use super::Refusal;
use super::ids::{AppId, NodeId, QueueSerial, Table};
use super::offer::{Alike, Fruitless};

/// A count of changes. Where two are equal, nothing has changed in between.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp(u64);

/// Each application's last refusal, or `None` while containers are still being placed.
pub type Standstill = Option<HashMap<AppId, Refusal>>;

/// Why a node is worth a heartbeat.
#[derive(Clone, Copy)]
pub enum Opening {
    None,
    Room,
    Reserved,
}

/// What is still known of a queue: in which era each thing was found, or [`NEVER`] if something has changed in or below
/// the queue since.
#[derive(Clone, Copy, Default)]
struct Known {
    fruitless_in: u64,
    /// When a round of preemption copied it.
    copied_in: u64,
}

#[derive(Clone)]
pub struct Skips {
    is_off: bool,
    stamp: Stamp,
    /// Each node's [`Opening`], as a byte, since bytes are searched many at a time.
    openings: Table<NodeId, u8>,
    /// The last heartbeat, if it changed nothing. Until something changes, one like it would come to the same.
    stall: Option<(Stamp, Alike)>,
    /// Counts the changes that are not confined to one node or queue.
    era: u64,
    /// For each queue, the last offer to it that came to nothing.
    fruitless: Table<QueueSerial, Option<Fruitless>>,
    known: Table<QueueSerial, Known>,
    /// The era in which a round of preemption last copied the whole tree.
    tree_copied_in: u64,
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
            openings: Table::new(),
            stall: None,
            era: NEVER + 1,
            fruitless: Table::new(),
            known: Table::new(),
            tree_copied_in: NEVER,
            idle_round: None,
            standstill: RefCell::default(),
        }
    }

    /// Makes room for queues and nodes that have been added, and drops nodes that have been taken off the end.
    pub fn resize(&mut self, queues: usize, nodes: usize) {
        self.fruitless.resize(queues, None);
        self.known.resize(queues, Known::default());
        self.tree_copied_in = NEVER;
        self.openings.resize(nodes, Opening::None as u8);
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
        self.known[queue] = Known::default();
    }

    /// Something has changed that could make an offer to any queue go otherwise.
    pub fn changed_everywhere(&mut self) {
        self.changed();
        self.era += 1;
    }

    /// A node's room or its reservation has changed.
    #[inline]
    pub fn node_changed(&mut self, node: NodeId, opening: Opening) {
        self.changed();
        self.openings[node] = opening as u8;
    }

    #[inline]
    pub fn is_open(&self, node: NodeId) -> bool {
        self.openings[node] != Opening::None as u8
    }

    /// The first of some nodes that has room or a reservation.
    #[inline(always)]
    pub fn next_open(&self, nodes: Range<usize>) -> Option<NodeId> {
        let at = match self.openings.raw.get(nodes.clone())? {
            [first, ..] if *first != Opening::None as u8 => 0,
            all => memchr::memchr2(Opening::Room as u8, Opening::Reserved as u8, all)?,
        };
        Some(NodeId::at(nodes.start + at))
    }

    #[inline]
    pub fn next_reserved(&self, nodes: Range<usize>) -> Option<NodeId> {
        let at = memchr::memchr(Opening::Reserved as u8, self.openings.raw.get(nodes.clone())?)?;
        Some(NodeId::at(nodes.start + at))
    }

    /// A heartbeat has changed nothing, and neither would one of these nodes.
    #[inline(always)]
    pub fn note_stall(&mut self, nodes: Option<Alike>) {
        self.stall = nodes.map(|nodes| (self.stamp, nodes));
    }

    /// The nodes whose heartbeat is known to change nothing.
    #[inline]
    pub fn stalled(&self) -> Option<&Alike> {
        self.stall.as_ref().filter(|(stamp, _)| *stamp == self.stamp).map(|(_, nodes)| nodes)
    }

    #[inline(always)]
    pub fn note_fruitless(&mut self, queue: QueueSerial, offer: Fruitless) {
        if !self.is_off {
            self.fruitless[queue] = Some(offer);
            self.known[queue].fruitless_in = self.era;
        }
    }

    #[inline]
    pub fn forget_fruitless(&mut self, queue: QueueSerial) {
        self.known[queue].fruitless_in = NEVER;
    }

    /// The last offer to a queue, if it came to nothing and nothing in or below the queue has changed since.
    #[inline]
    pub fn fruitless(&self, queue: QueueSerial) -> Option<&Fruitless> {
        if self.known[queue].fruitless_in == self.era { self.fruitless[queue].as_ref() } else { None }
    }

    /// A round of preemption has copied the tree. Says whether the copy of an earlier round has its shape and sizes.
    pub fn note_tree_copied(&mut self) -> bool {
        std::mem::replace(&mut self.tree_copied_in, self.era) == self.era && !self.is_off
    }

    /// A round has copied a queue's counters. Says whether an earlier copy has them, and those of all below it.
    #[inline]
    pub fn note_copied(&mut self, queue: QueueSerial) -> bool {
        std::mem::replace(&mut self.known[queue].copied_in, self.era) == self.era
    }

    /// For a change that only a round would see. The caller says so for each of the queue's ancestors too.
    pub fn forget_copy(&mut self, queue: QueueSerial) {
        self.known[queue].copied_in = NEVER;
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
