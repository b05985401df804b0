//! Levers for the limits that a queue sets on its applications, AMs and users.

use super::{Change, Lever, Rank, counts_above};
use crate::diagnostic::words::decimal;
use crate::engine::{PartitionId, QueueSerial, Refusal, Wanted};
use crate::explain::Case;
use crate::hadoop::{Key, MEMORY, Partition, Resources, keys};

use crate::queues::Queue;

const FACTORS: [f64; 15] = [0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 10.0, 20.0, 50.0, 100.0];
const LEAST_SHARES: [f64; 6] = [10.0, 20.0, 25.0, 34.0, 50.0, 100.0];

fn steps_above(now: f32, step: f64, most: f64) -> impl Iterator<Item = f64> {
    (1..)
        .map(move |count| f64::from(count) * step)
        .take_while(move |&it| it < most + 1e-9)
        .filter(move |&it| it > f64::from(now) + 1e-6)
}

impl Case<'_> {
    pub(super) fn against_limit(self, refusal: &Refusal) -> Vec<Option<Lever>> {
        let (Some(leaf), Some(Wanted { partition, size: wanted, .. })) = (self.leaf(), self.engine.wanted(self.app))
        else {
            return Vec::new();
        };
        let label = self.label(partition);
        match *refusal {
            Refusal::MaxParallelApps { queue, limit } => {
                vec![self.parallel_apps(queue.and_then(|queue| self.queue(queue)), limit)]
            }
            Refusal::Inactive { queue } => {
                let path = self.engine.queue(queue).path;
                vec![Lever::one(
                    Rank::Limit,
                    Change::set(keys::TENANT_ACTIVITY.on(path), "ACTIVE", format!("make {path} ACTIVE")),
                )]
            }
            Refusal::MaxUserApps { queue, limit } => {
                vec![self.queue(queue).and_then(|queue| self.tenants_count(queue, &keys::TENANT_USER_APPS, limit))]
            }
            Refusal::QueueAmLimit { .. } => vec![self.am_percent(leaf, label)],
            Refusal::UserAmLimit { .. } => {
                // A setting that is below its default is the likelier culprit.
                let (cut, whole): (Vec<_>, Vec<_>) =
                    self.user_levers(leaf).into_iter().partition(|&(is_cut, _)| is_cut);
                cut.into_iter()
                    .chain([(false, self.am_percent(leaf, label))])
                    .chain(whole)
                    .map(|(_, lever)| lever)
                    .collect()
            }
            Refusal::UserLimit { .. } => self.user_levers(leaf).into_iter().map(|(_, lever)| lever).collect(),
            Refusal::QueueMaximum { queue, .. } => {
                let lineage = self.engine.lineage(queue).filter_map(|queue| self.maximum(queue, partition, wanted));
                lineage.map(Some).collect()
            }
            Refusal::NoNodes { .. } => self.other_default_labels(partition),
            Refusal::NoPartitionCapacity { queue, .. } => {
                vec![self.share_of(leaf, partition), self.maximum(queue, partition, wanted)]
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn tenants_count(self, queue: &Queue, key: &Key, limit: i32) -> Option<Lever> {
        Lever::ladder(Rank::Limit, counts_above(limit).map(|count| self.raise(queue, key, Partition::DEFAULT, count)))
    }

    fn parallel_apps(self, queue: Option<&Queue>, limit: i32) -> Option<Lever> {
        let change = |count| match queue {
            Some(queue) => self.raise(queue, &keys::PARALLEL_APPS, Partition::DEFAULT, count).costing(format!(
                "{count} applications of {} then share its resources",
                self.reach(queue, &keys::PARALLEL_APPS)
            )),
            None => {
                let says = format!("let {} run {count} applications at once, in place of {limit}", self.user());
                Change::set(keys::USER_PARALLEL_APPS.global().replace("<name>", self.user()), count, says)
            }
        };
        Lever::ladder(Rank::Limit, counts_above(limit).map(change))
    }

    fn am_percent(self, leaf: &Queue, label: &Partition) -> Option<Lever> {
        let change = |fraction: f64| {
            let costs = format!(
                "AMs may hold {}% of {}, which leaves its tasks less",
                decimal(fraction * 100.0, 0),
                self.reach(leaf, &keys::AM_PERCENT)
            );
            self.raise(leaf, &keys::AM_PERCENT, label, decimal(fraction, 2)).costing(costs)
        };
        Lever::ladder(Rank::Limit, steps_above(leaf.share(label)?.am_percent.value, 0.05, 1.0).map(change))
    }

    /// Each with whether its setting is below the default.
    pub(super) fn user_levers(self, queue: &Queue) -> Vec<(bool, Option<Lever>)> {
        let Some(leaf) = &queue.leaf else { return Vec::new() };
        let factor = leaf.user_factor.value;
        let least = leaf.user_percent.value;
        let weight = queue.user_weight(self.user());
        let above = |all: &'static [f64], now: f32| {
            all.iter().copied().filter(move |&it| now >= 0.0 && it > f64::from(now) + 1e-6)
        };
        let factors = above(&FACTORS, factor).map(|it| {
            let costs = format!(
                "any one user of {} may hold {it} times its guarantee, as far as its maximum allows",
                self.reach(queue, &keys::USER_FACTOR)
            );
            self.raise(queue, &keys::USER_FACTOR, Partition::DEFAULT, it).costing(costs)
        });
        let shares = above(&LEAST_SHARES, least).map(|it| {
            let costs = format!(
                "the first users of {} may each keep {it}% of it while later ones wait",
                self.reach(queue, &keys::USER_PERCENT)
            );
            self.raise(queue, &keys::USER_PERCENT, Partition::DEFAULT, it).costing(costs)
        });
        let key = keys::USER_WEIGHT.on(&queue.path).replace("<name>", self.user());
        let full_weight = (weight < 1.0).then(|| {
            Change::set(key, 1, format!("raise the weight of {} in {} from {weight} to 1", self.user(), queue.path))
        });
        vec![
            (true, Lever::ladder(Rank::Limit, full_weight)),
            (factor < 1.0, Lever::ladder(Rank::Limit, factors)),
            (least < 100.0, Lever::ladder(Rank::Limit, shares)),
        ]
    }

    fn maximum(self, number: QueueSerial, partition: PartitionId, wanted: &Resources) -> Option<Lever> {
        let queue = self.queue(number).filter(|queue| !queue.is_root())?;
        let label = self.label(partition);
        let config = self.engine.config();
        let maximum = &queue.share(label)?.maximum;
        let now = self.engine.account(number, partition).maximum;
        let of_parent = self.engine.account(self.engine.queue(number).parent?, partition).maximum;
        let is_taken_back = if config.preemption_disabled(queue) { ", and no preemption takes it back" } else { "" };
        let change = |value: String, size: &Resources| {
            let costs = format!("{} may hold {} while others are idle{is_taken_back}", queue.path, self.amounts(size));
            self.raise(queue, &keys::MAXIMUM_CAPACITY, label, value).costing(costs)
        };
        if !maximum.text.starts_with('[') {
            let steps = steps_above(maximum.percent, 5.0, 100.0);
            return Lever::ladder(
                Rank::Limit,
                steps.map(|percent| change(decimal(percent, 0), &of_parent.times(percent / 100.0))),
            );
        }
        let used = self.engine.account(number, partition).used;
        let all = self.engine.app(self.app).waiting().max(1) as i64;
        let counts = [1, all / 4, all / 2, all].into_iter().collect::<std::collections::BTreeSet<_>>();
        let sizes = counts
            .into_iter()
            .map(|count| used.plus(&wanted.scaled(count.max(1))).zip(now, i64::max).zip(of_parent, i64::min));
        // Others in the queue may want room too, so the ladder goes on to all that the parent has.
        let mut sizes = Vec::from_iter(sizes);
        for part in [0.25, 0.5, 0.75, 1.0] {
            let size = self.engine.in_whole_containers(&of_parent.times(part)).zip(now, i64::max);
            sizes.extend(Some(size).filter(|size| sizes.last().is_none_or(|last| last[MEMORY] < size[MEMORY])));
        }
        let sizes = sizes.into_iter();
        let text = |size: &Resources| config.cluster.types.bracketed(size);
        Lever::ladder(Rank::Limit, sizes.filter(|size| size != now).map(|size| change(text(&size), &size)))
    }
}
