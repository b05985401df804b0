//! A queue's use from moment to moment, as the polls saw it, held against its guarantee and its maximum.

use std::ops::Range;

use foldhash::HashMap;

use super::capacity::Epoch;
use super::load::Holding;
use super::spans::{Spans, length, overlapping};
use crate::algorithms::{sort, weighted_percentile};
use crate::hadoop::Resources;
use crate::queues::{Config, Part};

/// Even an empty cluster takes a few heartbeats to start a container, so a shorter wait is none.
const SHORTEST_WAIT: i64 = 5_000;
/// What is left of a partition beyond this share is seldom on one node.
const FULL: f64 = 0.9;

/// What only polls can tell. Each resource has its own percentile and peak, which may be from different times.
pub struct Polled {
    pub p95: Resources,
    pub peak: Resources,
    /// `None` without nodes, and for all partitions together.
    pub times: Option<Times>,
}

/// In milliseconds.
#[derive(Clone, Copy)]
pub struct Times {
    /// It used more than its guarantee of some resource that counts. `None` for root, and unless the guarantee is exact.
    pub over_guarantee: Option<i64>,
    /// It waited for a container while it used less than its guarantee. For a parent, only while there was no room for it:
    /// what else holds up its children is their own matter. `None` for root, and if the guarantee is unknown.
    pub starved: Option<i64>,
    /// The part of that in which the partition was full, or a parent at its maximum.
    pub starved_by_others: i64,
    /// The part of the rest in which only AMs waited.
    pub only_ams_starved: i64,
    /// It waited for a container that would have taken it over its maximum.
    pub at_maximum: i64,
    /// The part of that in which the partition and its parents had room.
    pub at_maximum_with_room: i64,
    /// It waited while the partition was full.
    pub waiting_while_full: i64,
    /// It waited although the partition had room, and neither it nor a parent was at its maximum.
    pub held_back: i64,
    /// The part of that in which only AMs waited.
    pub only_ams_held_back: i64,
}

/// The times at which a queue stood in some way.
#[derive(Default)]
pub struct Levels {
    /// For each resource, how long each amount was in use.
    durations: Vec<HashMap<i64, u64>>,
    pub waiting: Spans,
    pub waiting_for_tasks: Spans,
    pub over: Spans,
    pub starved: Spans,
    pub at_maximum: Spans,
    /// It used nearly all of its maximum.
    pub nearly_full: Spans,
}

struct Change {
    at: i64,
    size: usize,
    held: i64,
    pending: i64,
    is_am: bool,
}

/// What a sweep over time is held against.
pub struct Sweep<'a> {
    pub config: &'a Config,
    pub sizes: &'a [Resources],
    pub epochs: &'a [Epoch],
    /// One for each epoch, where the nodes are known.
    pub parts: Option<&'a [&'a Part]>,
    /// Root's, where the nodes are those of the recording.
    pub roots: Option<&'a [&'a Part]>,
}

impl Sweep<'_> {
    /// `note` hears of each stretch of equal use, and of its epoch.
    pub fn run(
        &self,
        holdings: &mut dyn Iterator<Item = &Holding>,
        note: &mut dyn FnMut(Range<i64>, &Resources, usize),
    ) -> Levels {
        let mut changes = Vec::new();
        for &Holding { ref span, size, held, pending, is_am, .. } in holdings {
            let change = |at, sign: i64| Change {
                at,
                size,
                held: sign * i64::from(held),
                pending: sign * i64::from(pending),
                is_am,
            };
            changes.extend([change(span.start, 1), change(span.end, -1)]);
        }
        // There may be millions, which is too many for `algorithms::sort`.
        changes.sort_unstable_by_key(|change| change.at);
        changes.push(Change { at: i64::MAX, size: 0, held: 0, pending: 0, is_am: false });

        let mut used = self.config.cluster.types.zero();
        let mut levels = Levels { durations: vec![HashMap::default(); used.kinds()], ..Levels::default() };
        let mut pending = Vec::<(usize, i64)>::new();
        let mut pending_tasks = 0;
        let mut since = i64::MIN;
        for change in changes {
            if change.at > since {
                for (epoch, span) in overlapping(self.epochs, |epoch| &epoch.span, since..change.at) {
                    note(span.clone(), &used, epoch);
                    if pending_tasks > 0 {
                        levels.waiting_for_tasks.push(span.clone());
                    }
                    self.judge(&mut levels, span, &used, &pending, epoch);
                }
                since = change.at;
            }
            if change.held != 0 {
                used.add(&self.sizes[change.size].scaled(change.held));
            }
            pending_tasks += if change.is_am { 0 } else { change.pending };
            match pending.iter().position(|&(size, _)| size == change.size) {
                _ if change.pending == 0 => {}
                Some(at) if pending[at].1 == -change.pending => drop(pending.swap_remove(at)),
                Some(at) => pending[at].1 += change.pending,
                None => pending.push((change.size, change.pending)),
            }
        }
        for spans in [&mut levels.waiting, &mut levels.starved, &mut levels.at_maximum] {
            *spans = std::mem::take(spans).at_least(SHORTEST_WAIT);
        }
        levels
    }

    /// The use of one resource, but no more than the nodes had. An AM counts from its launch, and the container whose room
    /// it took until the next poll, though both cannot have run.
    pub fn possible(&self, used: &Resources, resource: usize, epoch: usize) -> i64 {
        let roots = self.roots.filter(|_| resource < self.config.calculator().counted(used));
        roots.map_or(used[resource], |roots| used[resource].min(roots[epoch].maximum[resource]))
    }

    fn judge(&self, levels: &mut Levels, span: Range<i64>, used: &Resources, pending: &[(usize, i64)], epoch: usize) {
        let calculator = self.config.calculator();
        for (resource, durations) in levels.durations.iter_mut().enumerate() {
            *durations.entry(self.possible(used, resource, epoch)).or_default() += length(&span) as u64;
        }
        let Some(Part { guaranteed, maximum, .. }) = self.parts.map(|parts| parts[epoch]) else { return };
        // A resource of which the queue has none and uses none decides nothing.
        let reaches = |limit: &Resources, share: f64| {
            let is_reached = |resource: usize| used[resource] as f64 >= limit[resource] as f64 * share;
            limit.is_zero() || (0..calculator.counted(used)).any(|it| (limit[it] > 0 || used[it] > 0) && is_reached(it))
        };
        let is_too_large = |&(size, _): &(usize, i64)| !calculator.fits(&used.plus(&self.sizes[size]), maximum);
        for (spans, holds) in [
            (&mut levels.waiting, !pending.is_empty()),
            (&mut levels.over, !calculator.fits(used, guaranteed)),
            (&mut levels.starved, !pending.is_empty() && !reaches(guaranteed, 1.0)),
            (&mut levels.at_maximum, pending.iter().any(is_too_large)),
            (&mut levels.nearly_full, reaches(maximum, FULL)),
        ] {
            if holds {
                spans.push(span.clone());
            }
        }
    }
}

impl Levels {
    /// The amount of each resource that its use did not exceed for this share of the time.
    pub fn percentile(&self, percent: f64) -> Resources {
        let of = |durations: &HashMap<i64, u64>| {
            let mut all = Vec::from_iter(durations.iter().map(|(&amount, &time)| (amount, time)));
            sort::by(&mut all, Ord::cmp);
            weighted_percentile(&all, percent).unwrap_or(0)
        };
        self.durations.iter().map(of).collect()
    }
}
