//! Moves of capacity among siblings, in round numbers and in the form in which they write it.

use std::collections::BTreeMap;

use super::chain::{Lever, Rank, Rung};
use crate::algorithms::sort;
use crate::diagnostic::words::{self, decimal};
use crate::engine::{EngineView, PartitionId};
use crate::hadoop::{MEMORY, OwnedPartition, Partition, keys};
use crate::plan::shares::{Form, apportion};
use crate::queues::{Config, Mode, Queue};

/// Siblings' shares are fitted to their use only where at least this much of their parent is in the wrong place.
const MISFIT: f64 = 0.1;

/// What is added to one queue's capacity, for each of the amounts that its [`Form`] has.
#[derive(Clone, Debug, PartialEq)]
pub struct Shift {
    path: String,
    label: OwnedPartition,
    amounts: Vec<f64>,
}

/// Adds the capacities that result to `values`. `None` where one would fall below nothing.
pub fn apply<'s>(
    shifts: impl Iterator<Item = &'s Shift>,
    config: &Config,
    values: &mut BTreeMap<String, String>,
) -> Option<()> {
    let mut sums = BTreeMap::<(&str, &Partition), Vec<f64>>::new();
    for shift in shifts {
        let sum = sums.entry((&shift.path, &shift.label)).or_insert_with(|| vec![0.0; shift.amounts.len()]);
        *sum = sum.iter().zip(&shift.amounts).map(|(sum, more)| sum + more).collect();
    }
    for ((path, label), more) in sums.into_iter().filter(|(_, more)| more.iter().any(|it| it.abs() > 1e-9)) {
        let queue = config.at_path(path)?;
        let form = Form::of(config, config.parent(queue)?, label, None).ok().filter(Form::is_plain)?;
        let amounts: Vec<f64> = form.amounts(queue, label).iter().zip(more).map(|(own, more)| own + more).collect();
        if amounts[0] <= 0.0 || amounts.iter().any(|&amount| amount < 0.0) {
            return None;
        }
        let text = form.text(config, &amounts);
        // A maximum that the guarantee passes goes up with it.
        let maximum = keys::MAXIMUM_CAPACITY.on_partition(path, label);
        let own = || queue.share(label).map(|share| share.maximum.written_percent());
        let most = values.get(&maximum).map_or_else(own, |value| value.parse().ok());
        if form.mode == Mode::Percentage && most.is_some_and(|most| (0.0..amounts[0]).contains(&most)) {
            values.insert(maximum, text.clone());
        }
        values.insert(keys::CAPACITY.on_partition(path, label), text);
    }
    Some(())
}

/// The largest of 1, 2, 5, 10, 20 and so on that is at most `most`.
fn round_below(most: f64) -> f64 {
    let power = 10f64.powf(most.log10().floor());
    power * [5.0, 2.0].into_iter().find(|times| times * power <= most * (1.0 + 1e-9)).unwrap_or(1.0)
}

/// A parent's children in one partition, with what each has used on average, in MB.
pub struct Family<'a> {
    engine: EngineView<'a>,
    parent: &'a Queue,
    partition: PartitionId,
    form: Form,
    children: Vec<(&'a Queue, f64)>,
}

impl<'a> Family<'a> {
    /// Of the children, it has those that may be changed and that have a share to speak of.
    pub fn new(
        engine: EngineView<'a>,
        (parent, partition): (&'a Queue, PartitionId),
        used: impl Fn(&Queue) -> f64,
        may_change: impl Fn(&str) -> bool,
    ) -> Option<Self> {
        let config = engine.config();
        let label = engine.partition(partition).name;
        let form = Form::of(config, parent, label, None).ok().filter(|form| form.is_plain() && form.wholes[0] > 0.0)?;
        let is_free = |queue: &&Queue| {
            !queue.is_created && queue.may_use(label) && may_change(&keys::CAPACITY.on_partition(&queue.path, label))
        };
        let children = config.children(parent).filter(is_free).map(|queue| (queue, used(queue))).collect();
        Some(Self { engine, parent, partition, form, children })
    }

    fn label(&self) -> &'a Partition {
        self.engine.partition(self.partition).name
    }

    fn amounts(&self, queue: &Queue) -> Vec<f64> {
        self.form.amounts(queue, self.label())
    }

    fn guaranteed(&self, queue: &Queue) -> f64 {
        self.engine.account(self.engine.serial(queue.id), self.partition).guaranteed[MEMORY] as f64
    }

    /// A round amount that is about so many percent of the whole. Memory goes in whole gigabytes.
    fn unit(&self, percent: f64) -> f64 {
        let part = self.form.wholes[0] * percent / 100.0;
        if self.form.mode == Mode::Absolute { round_below(part / 1024.0).max(1.0) * 1024.0 } else { round_below(part) }
    }

    /// Other resources go with memory in the proportion that the family has, so that the shifts add up to nothing.
    fn shifts(&self, changes: &[(&Queue, f64)]) -> Vec<Shift> {
        let in_resource = |resource: usize| -> Vec<f64> {
            let exact = changes.iter().map(|(_, more)| more * self.form.wholes[resource] / self.form.wholes[0]);
            if resource == 0 {
                return exact.collect();
            }
            // Rounding the running sum, and not each part, loses nothing.
            let whole = |sum: &mut f64, more: f64| {
                let before = sum.round();
                *sum += more;
                Some(sum.round() - before)
            };
            exact.scan(0.0, whole).collect()
        };
        let all: Vec<Vec<f64>> = (0..self.form.wholes.len()).map(in_resource).collect();
        let shift = |(at, (queue, _)): (usize, &(&Queue, f64))| Shift {
            path: queue.path.clone(),
            label: self.label().to_owned(),
            amounts: all.iter().map(|resource| resource[at]).collect(),
        };
        changes.iter().enumerate().filter(|(_, (_, more))| more.abs() > 1e-9).map(shift).collect()
    }

    /// Raises a child's capacity through round values, at the cost of some others in proportion.
    fn transfer(&self, taker: &Queue, givers: &[&Queue]) -> Option<Lever> {
        let [fine, coarse] = [1.0, 5.0].map(|percent| self.unit(percent));
        let own = self.amounts(taker)[0];
        let spare: Vec<f64> = givers.iter().map(|giver| (self.amounts(giver)[0] - fine).max(0.0)).collect();
        let most = if givers.is_empty() { own.max(self.form.wholes[0]) * 2.0 } else { spare.iter().sum() };
        let steps = |unit: f64| (1..).map(move |count| ((own / unit + 1e-9).floor() + f64::from(count)) * unit - own);
        let first = steps(coarse).next()?;
        let small = steps(fine).take_while(|&more| own < 2.0 * coarse && more < first - 1e-9);
        let rung = |more: f64| {
            // Those who have round shares keep round ones, where that leaves each of them something.
            let is_round = |parts: &Vec<f64>| parts.iter().zip(&spare).all(|(part, spare)| part <= spare);
            let parts = Some(apportion(more, &spare, 1.0 / coarse))
                .filter(is_round)
                .unwrap_or_else(|| apportion(more, &spare, 1.0 / fine));
            let taken = givers.iter().copied().zip(parts.into_iter().map(|it| -it));
            let taken: Vec<(&Queue, f64)> = taken.filter(|&(_, less)| less < 0.0).collect();
            let names = words::list(taken.iter().map(|(giver, _)| &giver.path), "and");
            let costs = match taken[..] {
                [] if self.form.mode == Mode::Weight => {
                    format!("the other queues of {} are guaranteed less", self.parent.path)
                }
                [] => String::new(),
                [_] => format!("{names} is guaranteed less"),
                _ => format!("{names} are guaranteed less"),
            };
            Rung {
                shifts: self.shifts(&Vec::from_iter([(taker, more)].into_iter().chain(taken))),
                costs,
                values: Vec::new(),
            }
        };
        Lever::new(
            Rank::Capacity,
            small.chain(steps(coarse)).take_while(|&more| more <= most + 1e-9).take(24).map(rung),
        )
    }

    /// The ways to guarantee a child more. Those who leave most of their own guarantee unused give first.
    pub fn for_more(&self, taker: &Queue) -> Vec<Lever> {
        let mut others: Vec<&(&Queue, f64)> = self.children.iter().filter(|(queue, _)| queue.id != taker.id).collect();
        if others.len() == self.children.len() {
            return Vec::new();
        }
        others.retain(|(queue, _)| self.amounts(queue)[0] > 0.0);
        sort::by(&mut others, |a, b| (self.guaranteed(b.0) - b.1).total_cmp(&(self.guaranteed(a.0) - a.1)));
        let others: Vec<&Queue> = others.into_iter().map(|&(queue, _)| queue).collect();
        let alone = (self.form.mode != Mode::Percentage).then_some(&others[..0]);
        let together = (others.len() > 1).then_some(&others[..]);
        let ways = others.chunks(1).take(1).chain(alone).chain(others.chunks(1).skip(1).take(2)).chain(together);
        ways.filter_map(|givers| self.transfer(taker, givers)).collect()
    }

    /// Moves the shares half or all of the way to the proportions of their use. An idle queue keeps a little.
    pub fn fitted(&self) -> Option<Lever> {
        let own: Vec<f64> = self.children.iter().map(|(queue, _)| self.amounts(queue)[0]).collect();
        let whole: f64 = own.iter().sum();
        let used: f64 = self.children.iter().map(|(_, used)| used).sum();
        let misfit = |at: usize| self.children[at].1 / used - own[at] / whole;
        let worst = |sign: f64| (0..own.len()).max_by(|&a, &b| (sign * misfit(a)).total_cmp(&(sign * misfit(b))));
        if used <= 0.0 || (0..own.len()).map(|at| misfit(at).max(0.0)).sum::<f64>() < MISFIT {
            return None;
        }
        let unit = self.unit(if own.len() <= 6 { 5.0 } else { 1.0 });
        let floors: Vec<f64> = own.iter().map(|own| own.min(unit)).collect();
        let rung = |way: f64| {
            let wanted = (0..own.len()).map(|at| (own[at] + way * misfit(at) * whole - floors[at]).max(0.0));
            let parts = apportion(whole - floors.iter().sum::<f64>(), &Vec::from_iter(wanted), 1.0 / unit);
            let changes = (0..own.len()).map(|at| (self.children[at].0, floors[at] + parts[at] - own[at]));
            Rung { shifts: self.shifts(&Vec::from_iter(changes)), ..Rung::default() }
        };
        let clause = |at: usize| {
            let (queue, own_use) = self.children[at];
            let [share, work] = [own[at] / whole, own_use / used].map(|it| decimal(it * 100.0, 0));
            format!("{} has {share}% of the guarantees and {work}% of the use", queue.path)
        };
        let place = self.label().qualifier();
        let reason =
            format!("Under {}{place}, {}, while {}.", self.parent.path, clause(worst(1.0)?), clause(worst(-1.0)?));
        Some(Lever { reason, ..Lever::new(Rank::Capacity, [0.5, 1.0].map(rung))? })
    }
}
