//! Each queue's use over a run, in a fixed amount of memory however long that is.

use super::EngineView;
use super::ids::{PartitionId, QueueSerial, Table};
use crate::hadoop::Resources;

/// When a run outgrows these, neighbours are merged and each covers twice the time.
const BUCKETS: usize = 512;

#[derive(Default)]
pub struct Usage {
    /// By queue, then by partition.
    series: Table<QueueSerial, Table<PartitionId, Series>>,
}

#[derive(Clone)]
pub struct Series {
    /// The most of each resource.
    pub peak: Resources,
    /// From 0 to 1 within the guarantee, and from 1 to 2 between that and the maximum.
    pub level: Curve,
}

/// A figure that changes from second to second.
#[derive(Clone, Default)]
pub struct Curve {
    level: f32,
    since: u32,
    /// The sum of the levels in each stretch of `1 << shift` seconds.
    sums: Vec<f32>,
    shift: u32,
}

impl Usage {
    /// Notes how a queue stands after `second`.
    pub fn observe(&mut self, view: EngineView, queue: QueueSerial, second: u32) {
        let engine = view.0;
        let state = &engine.queues[queue];
        if !state.is_leaf && queue != QueueSerial::ROOT {
            return;
        }
        if self.series.len() <= queue.index() {
            self.series.resize(queue.index() + 1, Table::new());
        }
        let empty = || Series { peak: engine.nothing.clone(), level: Curve::default() };
        if self.series[queue].is_empty() {
            self.series[queue].resize_with(state.accounts.len(), empty);
        }
        for (series, account) in self.series[queue].iter_mut().zip(&state.accounts) {
            let of = |resource: usize| match (
                account.used[resource],
                account.guaranteed[resource],
                account.maximum[resource],
            ) {
                (..=0, ..) => 0.0,
                (used, guaranteed, _) if used <= guaranteed => used as f32 / guaranteed as f32,
                (used, guaranteed, maximum) => {
                    1.0 + ((used - guaranteed) as f32 / (maximum - guaranteed).max(1) as f32).min(1.0)
                }
            };
            let level = (0..engine.calculator.counted(&account.used)).map(of).fold(0.0, f32::max);
            series.level.set(second, level);
            series.peak = series.peak.zip(&account.used, i64::max);
        }
    }

    /// For a leaf or root.
    pub fn of(&self, queue: QueueSerial, partition: PartitionId) -> Option<&Series> {
        self.series.get(queue)?.get(partition)
    }
}

impl Curve {
    pub fn set(&mut self, second: u32, level: f32) {
        if level != self.level {
            self.hold_until(second);
            self.level = level;
        }
    }

    fn hold_until(&mut self, second: u32) {
        while (second >> self.shift) as usize >= BUCKETS {
            self.sums = self.sums.chunks(2).map(|pair| pair.iter().sum()).collect();
            self.shift += 1;
        }
        self.sums.resize(self.sums.len().max((second >> self.shift) as usize + 1), 0.0);
        while self.since < second && self.level > 0.0 {
            let bucket = self.since >> self.shift;
            let next = second.min((bucket + 1) << self.shift);
            self.sums[bucket as usize] += self.level * (next - self.since) as f32;
            self.since = next;
        }
        self.since = second;
    }

    /// The mean level in each of `count` equal stretches of a run that ended with the second `last`.
    pub fn levels(&self, last: u32, count: usize) -> Vec<f32> {
        let mut whole = self.clone();
        whole.hold_until(last + 1);
        let seconds = u64::from(last) + 1;
        let width = 1u64 << whole.shift;
        let mean = |at: u64| {
            let [from, to] = [at, at + 1].map(|edge| edge * seconds.div_ceil(width) / count as u64);
            let buckets = from..to.max(from + 1);
            let span = (buckets.end * width).min(seconds) - from * width;
            buckets.filter_map(|bucket| whole.sums.get(bucket as usize)).sum::<f32>() / span as f32
        };
        (0..count as u64).map(mean).collect()
    }
}
