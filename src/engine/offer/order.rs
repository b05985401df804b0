//! Who is served first: among a parent's children, a leaf's applications, and a partition's nodes.
//!
//! Hadoop sorts a parent's children at every offer. Here each child that asks for something holds a ticket in its
//! parent's line, a number that sorts as Hadoop compares, and only a child whose use changes moves.

use crate::engine::Engine;
use crate::engine::state::{AppOrder, Rank};
use crate::hadoop::{MEMORY, Resources, java};

/// A ticket's fields, from the lowest bit. The last are the first to count.
const TIE: u32 = 30;
const USE: u32 = 60;
const PRIORITY: u32 = 92;
const SATISFIED: u32 = 124;
const NO_CAPACITY: u32 = 125;
const NO_ACCESS: u32 = 126;

#[inline(always)]
pub fn holder(ticket: u128) -> usize {
    ticket as usize & ((1 << TIE) - 1)
}

/// Higher priorities first.
fn precedence(priority: i32) -> u32 {
    i32::MAX.abs_diff(priority)
}

impl Engine<'_> {
    /// The part of a ticket that does not change with use. `tie` is its place among siblings that are used alike.
    pub(in crate::engine) fn standing(&self, queue: usize, partition: usize, tie: usize, comes_last: bool) -> u128 {
        let state = &self.queues[queue];
        u128::from(!state.slots[partition].is_accessible) << NO_ACCESS
            | u128::from(comes_last) << NO_CAPACITY
            | u128::from(precedence(state.priority.unwrap_or(0))) << PRIORITY
            | (tie as u128) << TIE
            | queue as u128
    }

    /// A queue's use as a multiple of its guarantee.
    #[inline(always)]
    pub(in crate::engine) fn relative_use(&self, queue: usize, partition: usize) -> f32 {
        self.use_of(queue, partition, &self.queues[queue].slots[partition].yardstick)
    }

    #[inline(always)]
    fn use_of(&self, queue: usize, partition: usize, whole: &Resources) -> f32 {
        let (used, total) = (&self.queues[queue].slots[partition].used, &self.partitions[partition].total);
        if self.calculator.is_some(total, total) {
            self.calculator.divide(self.release, total, used, whole)
        } else {
            0.0
        }
    }

    /// Moves a queue to where it now belongs in its parent's line, or out of it.
    #[inline]
    pub(in crate::engine) fn take_place(&mut self, queue: usize, partition: usize) {
        let state = &self.queues[queue];
        let Some(parent) = state.parent.filter(|_| state.is_in_tree) else { return };
        let slot = &state.slots[partition];
        let asks = !slot.pending.is_zero() || self.partitions[partition].is_lent && !state.slots[0].pending.is_zero();
        let new = asks.then(|| {
            let has_none = slot.standing >> NO_CAPACITY & 1 == 1;
            let used = self
                .use_of(queue, partition, if has_none { &self.partitions[partition].total } else { &slot.yardstick })
                .max(0.0);
            // Priority counts only between queues on the same side of their guarantees.
            slot.standing
                | u128::from(state.priority.is_some() && used >= 1.0) << SATISFIED
                | u128::from(used.abs().to_bits()) << USE
        });
        let old = std::mem::replace(&mut self.queues[queue].slots[partition].ticket, new);
        let line = &mut self.queues[parent].slots[partition].line;
        let place = |ticket: u128| line.partition_point(|&other| other < ticket);
        // The queue that is served is nearly always the first.
        match (old.map(|old| if line[0] == old { 0 } else { place(old) }), new) {
            (None, None) => {}
            (None, Some(new)) => line.insert(place(new), new),
            (Some(from), None) => _ = line.remove(from),
            (Some(from), Some(new)) => {
                let to = place(new);
                if to > from {
                    line.copy_within(from + 1..to, from);
                    line[to - 1] = new;
                } else {
                    line.copy_within(to..from, to + 1);
                    line[to] = new;
                }
            }
        }
    }

    pub(in crate::engine) fn rank(&self, number: usize, order: AppOrder) -> Rank {
        let app = &self.apps[number];
        let (used, demand) = app.attempt.fair_view;
        let weight = match order {
            AppOrder::Fifo => return (precedence(app.priority).into(), number as u64),
            AppOrder::FairBySize if used > 0 && demand > 0 => (demand as f64).ln_1p() / std::f64::consts::LN_2,
            AppOrder::Fair | AppOrder::FairBySize => 1.0,
        };
        ((used.max(0) as f64 / weight).to_bits(), app.attempt.start)
    }

    /// Brings a fair order up to date.
    #[inline]
    pub(in crate::engine) fn sort_apps(&mut self, leaf: usize) {
        while let Some(app) = self.queues[leaf].unsorted.pop() {
            let attempt = &mut self.apps[app].attempt;
            let pending: i64 = attempt.asks.iter().map(|ask| ask.size[MEMORY] * i64::from(ask.count)).sum();
            (attempt.fair_view, attempt.needs_sorting) = ((attempt.memory, attempt.memory + pending), false);
            let new = self.rank(app, self.queues[leaf].order);
            let (old, active) =
                (std::mem::replace(&mut self.apps[app].attempt.rank, new), &mut self.queues[leaf].active);
            if let Ok(at) = active.binary_search(&(old, app)) {
                active.remove(at);
                active.insert(active.partition_point(|&other| other < (new, app)), (new, app));
            }
        }
    }

    /// Under `fifo-with-partitions`, a listed partition serves only the applications that were submitted to it.
    #[inline(always)]
    pub(super) fn is_in_line(&self, leaf: usize, app: usize, partition: usize) -> bool {
        let lines = &self.queues[leaf].own_lines;
        let line = |label: &str| lines.iter().position(|own| own == label);
        lines.is_empty()
            || line(self.apps[app].submission.label.as_deref().unwrap_or("")) == line(&self.partitions[partition].name)
    }

    /// Puts a partition's nodes in order of what is allocated on them.
    pub(in crate::engine) fn sort_nodes(&mut self, partition: usize) {
        let (nodes, partition) = (&self.nodes, &mut self.partitions[partition]);
        if !std::mem::replace(&mut partition.is_sorted, true) {
            partition.nodes.sort_by(|&a, &b| {
                let [used, other] = [a, b].map(|node| nodes[node].total.minus(&nodes[node].free));
                (used, &nodes[a].name).cmp(&(other, &nodes[b].name))
            });
        }
    }

    /// Orders nodes as a hash table of `most` of them does.
    pub(in crate::engine) fn hash_order(&self, node: usize, most: usize) -> (usize, usize) {
        (java::bucket(self.nodes[node].hash, most), node)
    }

    /// The reserved nodes of a partition, or of all, in the order in which Hadoop comes to them.
    pub(in crate::engine) fn reserved_nodes(&self, partition: Option<usize>) -> Vec<usize> {
        let partitions = partition.map_or(&self.partitions[..], |at| &self.partitions[at..=at]);
        let all = partitions.iter().filter(|_| self.reservations > 0).flat_map(|partition| &partition.nodes).copied();
        let mut reserved: Vec<usize> = all.clone().filter(|&node| self.nodes[node].reserved.is_some()).collect();
        let most = all.count();
        reserved.sort_by_key(|&node| self.hash_order(node, most));
        reserved
    }
}
