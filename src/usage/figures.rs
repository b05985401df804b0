//! Everything that is known of one queue in one partition.

use std::collections::HashMap;
use std::ops::Range;

use super::capacity::Capacity;
use super::levels::{Levels, Polled, Sweep, Times};
use super::load::{Holding, Load, Loads, Spread};
use super::pattern::{Calendar, Curves, Pattern};
use super::period::Period;
use super::spans::{Spans, length};
use super::tree::{self, Certainty, Tree};
use super::waits::Waits;
use crate::algorithms::sort;
use crate::cluster::traces::{HARMLESS_SHARE, RecordedApp};
use crate::hadoop::{MEMORY, Partition, Resources, VCORES};
use crate::queues::Live;

const MOST_USERS: usize = 5;

pub struct Figures<'a> {
    /// Its place among the report's queues.
    pub queue: usize,
    /// Of each resource. From totals, of memory and vcores alone.
    pub mean: Vec<f64>,
    /// `None` where too much of its work is known only by totals.
    pub polled: Option<Polled>,
    /// Each is the mean over the period, and `None` where it is not known.
    pub guaranteed: Option<Resources>,
    pub maximum: Option<Resources>,
    pub certainty: Certainty,
    pub apps: usize,
    pub waits: Option<Waits>,
    pub user_count: usize,
    /// Those who used most memory, in order.
    pub users: Vec<UserUse<'a>>,
    /// In a leaf, the waits of the others that began while the first of them ran something.
    pub waits_of_others: Option<Waits>,
    pub pattern: Pattern,
    /// For each resource of `mean`.
    pub curves: Vec<Curves>,
}

pub struct UserUse<'a> {
    pub name: &'a str,
    pub apps: usize,
    /// Of the queue's memory over time.
    pub share: f64,
}

impl Figures<'_> {
    pub fn times(&self) -> Option<Times> {
        self.polled.as_ref()?.times
    }

    pub fn is_used(&self) -> bool {
        self.mean[MEMORY] > 0.0
    }
}

pub struct Measurer<'m, 'a> {
    pub live: &'m Live<'m>,
    pub tree: &'m Tree,
    pub capacity: &'m Capacity,
    pub loads: &'m Loads<'a>,
    pub calendar: &'m Calendar,
    pub period: &'m Period,
}

/// The loads of a queue and of all below it, in one partition or in all.
#[derive(Clone, Copy)]
struct Scope<'m, 'a> {
    loads: &'m [Load<'a>],
    /// `None` is for all. A partition that no load uses has a number that none has.
    partition: Option<usize>,
}

impl<'m> Scope<'m, '_> {
    fn has(self, partition: usize) -> bool {
        self.partition.is_none_or(|own| own == partition)
    }

    fn holdings(self, load: &'m Load) -> impl Iterator<Item = &'m Holding> {
        load.holdings.iter().filter(move |holding| self.has(holding.partition))
    }

    fn spread(self, load: &'m Load) -> Option<&'m Spread> {
        load.spread.as_ref().filter(|_| self.has(load.partition))
    }
}

/// Amounts times the milliseconds for which they were held.
struct Sums {
    whole: Vec<f64>,
    memory_by_hour: Vec<f64>,
    by_column: Vec<Vec<f64>>,
}

impl Sums {
    /// `plotted` is as much of `amount` as the nodes could hold.
    fn add(&mut self, calendar: &Calendar, span: &Range<i64>, resource: usize, amount: f64, plotted: f64) {
        self.whole[resource] += amount * length(span) as f64;
        calendar.columns.add(&mut self.by_column[resource], span.clone(), plotted);
        if resource == MEMORY {
            calendar.hours.add(&mut self.memory_by_hour, span.clone(), amount);
        }
    }
}

impl<'m, 'a> Measurer<'m, 'a> {
    /// In one partition, or in all together.
    pub fn queues(&self, label: Option<&Partition>) -> Vec<Figures<'a>> {
        let partition = label.map(|label| self.loads.partitions().take_while(|known| *known != label).count());
        let roots = label
            .filter(|_| self.capacity.are_recorded)
            .and_then(|label| self.capacity.parts(self.live.config.root(), label));
        let mut full = Spans::default();
        // For each queue, when the partition was full, or it or a parent was at its maximum.
        let mut without_room = Vec::<Spans>::new();
        let mut all = Vec::new();
        for (at, member) in self.tree.members.iter().enumerate() {
            let scope = Scope { loads: self.loads.of(self.tree.subtree(at)), partition };
            let place = member.id.map(|id| &self.live.config[id]).zip(label);
            let parts = place.and_then(|(queue, label)| self.capacity.parts(queue, label));
            let certainty = place.map_or(Certainty::Unknown, |(queue, label)| tree::certainty(self.live, queue, label));
            let sweep = Sweep {
                config: &self.live.config,
                sizes: &self.loads.sizes,
                epochs: &self.capacity.epochs,
                parts: parts.as_deref(),
                roots: roots.as_deref(),
            };
            let (mut figures, levels) = self.measure(at, scope, &sweep, certainty);
            if member.parent.is_none() {
                full = levels.nearly_full.union(&levels.at_maximum);
            }
            let above = member.parent.map_or(&full, |parent| &without_room[parent]);
            let own = above.union(&levels.at_maximum);
            if let Some(polled) = figures.polled.as_mut().filter(|_| parts.is_some()) {
                let starved_by_others = levels.starved.overlap(above);
                let starved = if member.is_leaf { levels.starved.length() } else { starved_by_others };
                let held_back = levels.waiting.without(&own);
                polled.times = Some(Times {
                    over_guarantee: (at > 0 && certainty == Certainty::Exact).then(|| levels.over.length()),
                    starved: (at > 0 && certainty != Certainty::Unknown).then_some(starved),
                    starved_by_others,
                    only_ams_starved: levels.starved.without(above).without(&levels.waiting_for_tasks).length(),
                    at_maximum: levels.at_maximum.length(),
                    at_maximum_with_room: levels.at_maximum.without(above).length(),
                    waiting_while_full: levels.waiting.overlap(&full),
                    held_back: held_back.length(),
                    only_ams_held_back: held_back.without(&levels.waiting_for_tasks).length(),
                });
            }
            without_room.push(own);
            let has_share = figures.guaranteed.as_ref().is_some_and(|amounts| !amounts.is_zero());
            if at == 0 || label.is_none_or(Partition::is_default) || has_share || figures.is_used() || figures.apps > 0
            {
                all.push(figures);
            }
        }
        all
    }

    fn measure(
        &self,
        queue: usize,
        scope: Scope<'m, 'a>,
        sweep: &Sweep,
        certainty: Certainty,
    ) -> (Figures<'a>, Levels) {
        let Self { calendar, capacity, period, .. } = *self;
        let Sweep { config, parts, .. } = *sweep;
        let kinds = config.cluster.types.names().len();
        let mut sums = Sums {
            whole: vec![0.0; kinds],
            memory_by_hour: calendar.hours.empty(),
            by_column: vec![calendar.columns.empty(); kinds],
        };

        let levels =
            sweep.run(&mut scope.loads.iter().flat_map(|load| scope.holdings(load)), &mut |span, used, epoch| {
                for (resource, &amount) in used.iter().enumerate() {
                    sums.add(calendar, &span, resource, amount as f64, sweep.possible(used, resource, epoch) as f64);
                }
            });
        let seen_by_polls = sums.whole[MEMORY];
        for Spread { span, amounts } in scope.loads.iter().filter_map(|load| scope.spread(load)) {
            for span in period.seen.within(span.clone()) {
                for resource in [MEMORY, VCORES] {
                    sums.add(calendar, &span, resource, amounts[resource], amounts[resource]);
                }
            }
        }
        let is_polled = period.is_polled && seen_by_polls >= sums.whole[MEMORY] * (1.0 - HARMLESS_SHARE);
        sums.whole.truncate(if is_polled { kinds } else { VCORES + 1 });

        let guarantees = parts.filter(|_| certainty != Certainty::Unknown);
        let curves = |resource: usize| {
            let guaranteed = guarantees.map(|parts| {
                let mut sums = calendar.columns.empty();
                for (epoch, part) in capacity.epochs.iter().zip(parts) {
                    calendar.columns.add(&mut sums, epoch.span.clone(), part.guaranteed[resource] as f64);
                }
                calendar.columns.means(&sums)
            });
            Curves {
                used: calendar.columns.means(&sums.by_column[resource]),
                guaranteed: guaranteed.unwrap_or_default(),
            }
        };
        let apps = || scope.loads.iter().filter(|load| scope.has(load.partition)).map(|load| load.app);
        let mut users = self.users(scope);
        let user_count = users.len();
        users.truncate(MOST_USERS);
        let first = users.first().map(|user| user.name);
        let is_firsts = |app: &RecordedApp| Some(app.user.as_str()) == first;
        let of_first = apps().filter(|app| self.tree.members[queue].is_leaf && is_firsts(app));
        let runs = Vec::from_iter(of_first.map(|app| app.submitted..app.ended.unwrap_or(i64::MAX)));
        let waited_behind_first =
            |app: &&RecordedApp| !is_firsts(app) && runs.iter().any(|run| run.contains(&app.submitted));
        let figures = Figures {
            queue,
            mean: sums.whole.iter().map(|sum| sum / period.length() as f64).collect(),
            polled: is_polled.then(|| Polled {
                p95: levels.percentile(95.0),
                peak: levels.percentile(100.0),
                times: None,
            }),
            guaranteed: guarantees.map(|parts| capacity.mean(parts.iter().map(|part| &part.guaranteed))),
            maximum: parts.map(|parts| capacity.mean(parts.iter().map(|part| &part.maximum))),
            certainty,
            apps: apps().count(),
            waits: Waits::of(&mut apps(), period),
            waits_of_others: Waits::of(&mut apps().filter(waited_behind_first), period),
            user_count,
            users,
            pattern: calendar.pattern(&sums.memory_by_hour),
            curves: (0..sums.whole.len()).map(curves).collect(),
        };
        (figures, levels)
    }

    /// The one who used most memory first.
    fn users(&self, scope: Scope<'m, 'a>) -> Vec<UserUse<'a>> {
        let seen =
            |span: &Range<i64>| self.period.seen.within(span.clone()).map(|part| length(&part) as f64).sum::<f64>();
        let held = |it: &Holding| self.loads.sizes[it.size][MEMORY] as f64 * f64::from(it.held) * seen(&it.span);
        let mut by_name = HashMap::<&str, (usize, f64)>::new();
        let mut all = 0.0;
        for load in scope.loads {
            let spread = scope.spread(load).map_or(0.0, |it| it.amounts[MEMORY] * seen(&it.span));
            let memory = spread + scope.holdings(load).map(held).sum::<f64>();
            if memory > 0.0 || scope.has(load.partition) {
                let (apps, sum) = by_name.entry(&load.app.user).or_default();
                *apps += 1;
                *sum += memory;
                all += memory;
            }
        }
        let user = |(name, (apps, sum))| UserUse { name, apps, share: if all > 0.0 { sum / all } else { 0.0 } };
        let mut users = Vec::from_iter(by_name.into_iter().map(user));
        sort::by(&mut users, |a, b| b.share.total_cmp(&a.share).then(a.name.cmp(b.name)));
        users
    }
}
