//! An amount that changes in steps over time, which is in milliseconds.

use std::collections::BTreeMap;

use crate::hadoop::Resources;

#[derive(Clone, Debug)]
pub struct Load {
    /// The amount from each time until the next.
    steps: BTreeMap<i64, Resources>,
    nothing: Resources,
}

impl Load {
    pub fn new(nothing: &Resources) -> Self {
        Self { steps: BTreeMap::new(), nothing: nothing.clone() }
    }

    pub fn at(&self, time: i64) -> &Resources {
        self.steps.range(..=time).next_back().map_or(&self.nothing, |(_, amount)| amount)
    }

    pub fn add(&mut self, from: i64, to: i64, amount: &Resources) {
        for edge in [from, to] {
            self.steps.insert(edge, self.at(edge).clone());
        }
        for (_, own) in self.steps.range_mut(from..to) {
            own.add(amount);
        }
        for edge in [from, to] {
            if self.at(edge) == self.at(edge - 1) {
                self.steps.remove(&edge);
            }
        }
    }

    pub fn add_all(&mut self, other: &Self, sign: i64) {
        for (from, to, amount) in other.stretches() {
            self.add(from, to, &amount.scaled(sign));
        }
    }

    /// The times at which it changes.
    pub fn edges(&self, from: i64, to: i64) -> impl Iterator<Item = i64> + '_ {
        self.steps.range(from..to.max(from)).map(|(&time, _)| time)
    }

    /// Those in which it is not nothing.
    pub fn stretches(&self) -> impl Iterator<Item = (i64, i64, &Resources)> {
        let all = self.steps.iter().zip(self.steps.keys().skip(1));
        all.map(|((&from, amount), &to)| (from, to, amount)).filter(|(.., amount)| !amount.is_zero())
    }

    /// The part from `from` to `to`.
    pub fn within(&self, from: i64, to: i64) -> impl Iterator<Item = (i64, i64, &Resources)> {
        let starts = [from].into_iter().chain(self.edges(from + 1, to));
        starts.zip(self.edges(from + 1, to).chain([to])).map(|(from, to)| (from, to, self.at(from)))
    }

    /// The same with time running backwards.
    pub fn mirrored(&self) -> Self {
        let mut mirror = Self::new(&self.nothing);
        for (from, to, amount) in self.stretches() {
            mirror.add(-to, -from, amount);
        }
        mirror
    }

    /// The highest mean over any `window`, as Hadoop has it: it knows the running total only where the amount changes and
    /// after whole windows, so a window that begins between those counts from the one before.
    pub fn highest_mean(&self, window: i64, (from, to): (i64, i64)) -> Resources {
        let mut sum = vec![0.0; self.nothing.kinds()];
        let mut totals = BTreeMap::new();
        for (start, end, amount) in self.stretches() {
            let total = |time: i64| -> Vec<f64> {
                sum.iter().zip(amount.iter()).map(|(sum, &each)| sum + each as f64 * (time - start) as f64).collect()
            };
            for time in (start..end).step_by(window as usize).chain([end]) {
                totals.insert(time, total(time).iter().map(|total| (total / window as f64).round() as i64).collect());
            }
            sum = total(end);
        }
        let totals = Self { steps: totals, nothing: self.nothing.clone() };
        let mean = |time: i64| totals.at(time).minus(totals.at(time - window));
        totals.edges(from, to + 1).map(mean).fold(self.nothing.clone(), |most, mean| most.zip(&mean, i64::max))
    }
}
