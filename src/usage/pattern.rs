//! Use by the hour of the week, and in equal steps for a plot.

use std::ops::Range;

use super::period::Period;
use super::spans::{length, overlapping};
use super::zone::Zone;

const COLUMNS: i64 = 200;
const HOURS: usize = 7 * 24;

/// Stretches of time that follow one another, each of which counts toward one of several bins.
pub struct Bins {
    slots: Vec<(Range<i64>, usize)>,
    /// How much of each bin was seen.
    seen: Vec<f64>,
}

impl Bins {
    fn new(slots: Vec<(Range<i64>, usize)>, bins: usize, period: &Period) -> Self {
        let mut seen = vec![0.0; bins];
        for (span, bin) in &slots {
            seen[*bin] += period.seen.within(span.clone()).map(|part| length(&part) as f64).sum::<f64>();
        }
        Self { slots, seen }
    }

    pub fn empty(&self) -> Vec<f64> {
        vec![0.0; self.seen.len()]
    }

    /// Adds an amount that was held for a time.
    pub fn add(&self, sums: &mut [f64], span: Range<i64>, amount: f64) {
        if amount != 0.0 {
            for (slot, part) in overlapping(&self.slots, |slot| &slot.0, span) {
                sums[self.slots[slot].1] += amount * length(&part) as f64;
            }
        }
    }

    /// The means, where bin `n` counts toward `group(n)`. `None` for one of which nothing was seen.
    fn grouped(&self, sums: &[f64], groups: usize, group: fn(usize) -> usize) -> Vec<Option<f64>> {
        let mut all = vec![(0.0, 0.0); groups];
        for (bin, (sum, seen)) in sums.iter().zip(&self.seen).enumerate() {
            all[group(bin)].0 += sum;
            all[group(bin)].1 += seen;
        }
        all.into_iter().map(|(sum, seen)| (seen > 0.0).then(|| sum / seen)).collect()
    }

    pub fn means(&self, sums: &[f64]) -> Vec<Option<f64>> {
        self.grouped(sums, sums.len(), |bin| bin)
    }
}

pub struct Calendar {
    pub hours: Bins,
    pub columns: Bins,
}

impl Calendar {
    pub fn new(period: &Period, zone: &Zone) -> Self {
        let Range { start, end } = period.whole;
        let starts = std::iter::successors(Some(start), |&at| Some(zone.next_hour(at)).filter(|&next| next < end));
        let hours = starts.map(|at| (at..zone.next_hour(at), zone.hour_of_week(at))).collect();
        let count = COLUMNS.min(end - start);
        let edge = |column: i64| start + (end - start) * column / count;
        let columns = (0..count).map(|column| (edge(column)..edge(column + 1), column as usize)).collect();
        Self { hours: Bins::new(hours, HOURS, period), columns: Bins::new(columns, count as usize, period) }
    }

    pub fn pattern(&self, sums: &[f64]) -> Pattern {
        Pattern {
            by_hour: self.hours.grouped(sums, 24, |hour| hour % 24),
            by_weekday: self.hours.grouped(sums, 7, |hour| hour / 24),
            by_hour_of_week: self.hours.means(sums),
        }
    }
}

/// Mean memory in MB, or `None` for a time that was never seen. The week begins on Monday.
pub struct Pattern {
    pub by_hour: Vec<Option<f64>>,
    pub by_weekday: Vec<Option<f64>>,
    pub by_hour_of_week: Vec<Option<f64>>,
}

/// The means of one resource in equal steps of the whole period, or `None` within a gap.
pub struct Curves {
    pub used: Vec<Option<f64>>,
    /// Empty where it is not known.
    pub guaranteed: Vec<Option<f64>>,
}
