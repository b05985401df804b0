//! What each application held and waited for over time, in the terms of the configuration.

use std::collections::BTreeMap;
use std::ops::Range;

use super::period::Period;
use super::tree::Tree;
use crate::algorithms::sort;
use crate::cluster::Size;
use crate::cluster::traces::RecordedApp;
use crate::hadoop::{OwnedPartition, Partition, Resources};
use crate::queues::Config;

/// One that ends this soon without ever having had a container was turned away, and did not wait.
const REJECTED_WITHIN: i64 = 3_000;

pub struct Load<'a> {
    pub app: &'a RecordedApp,
    pub queue: usize,
    /// Where its AM ran, by its place in [`Loads::partitions`].
    pub partition: usize,
    pub holdings: Vec<Holding>,
    /// For one that is known only by its totals.
    pub spread: Option<Spread>,
}

/// Containers of one size, for as long as their numbers stayed the same.
pub struct Holding {
    pub span: Range<i64>,
    pub partition: usize,
    /// By its place in [`Loads::sizes`].
    pub size: usize,
    pub held: u32,
    pub pending: u32,
    pub is_am: bool,
}

/// Totals, spread evenly over the time for which the application ran.
pub struct Spread {
    pub span: Range<i64>,
    /// MB and vcores. Totals are read for no other resource.
    pub amounts: [f64; 2],
}

pub struct Loads<'a> {
    /// In the order of their queues.
    all: Vec<Load<'a>>,
    pub sizes: Vec<Resources>,
    partitions: Vec<OwnedPartition>,
}

pub fn never_ran(app: &RecordedApp) -> bool {
    let holds = app.samples.iter().flat_map(|sample| &sample.demands).any(|demand| demand.held > 0);
    app.launched.is_none() && !holds && app.totals.is_none_or(|spent| spent.memory_seconds <= 0.0)
}

pub fn was_rejected(app: &RecordedApp) -> bool {
    app.ended.is_some_and(|ended| ended - app.submitted < REJECTED_WITHIN) && never_ran(app)
}

impl<'a> Loads<'a> {
    /// Each application comes with the place of its queue.
    pub fn new(
        config: &Config,
        tree: &Tree,
        period: &Period,
        apps: impl Iterator<Item = (&'a RecordedApp, usize)>,
    ) -> Self {
        let types = &config.cluster.types;
        let least = Size::of(&config.cluster.minimum_allocation, types);
        let mut sizes = Vec::new();
        let mut numbers = BTreeMap::<&Size, usize>::new();
        let mut size_number = |size| {
            *numbers.entry(size).or_insert_with(|| {
                sizes.push(size.resources(types));
                sizes.len() - 1
            })
        };
        let mut partitions = Vec::<OwnedPartition>::new();
        let mut partition_number = |label: &Partition| {
            partitions.iter().position(|known| known == label).unwrap_or_else(|| {
                partitions.push(label.to_owned());
                partitions.len() - 1
            })
        };
        let mut all = Vec::new();
        for (app, queue) in apps {
            // Hadoop reports the label that an application asked for, and not the one that its queue then gave it.
            let of_queue = tree.members[queue].id.and_then(|id| config[id].default_label.as_ref());
            let asked = of_queue.filter(|_| app.label.is_default()).map_or(&app.label, |label| &label.value);
            let partition = partition_number(app.am.as_ref().map_or(asked, |(_, label)| label));
            let end = app.ended.unwrap_or(period.whole.end);
            let totals = app.totals.filter(|_| app.samples.is_empty());
            let spread = totals.map(|spent| {
                let start = app.launched.unwrap_or(app.submitted).min(end - 1);
                let seconds = (end - start) as f64 / 1000.0;
                Spread { span: start..end, amounts: [spent.memory_seconds, spent.vcore_seconds].map(|it| it / seconds) }
            });

            let size = size_number(app.am.as_ref().map_or(&least, |(size, _)| size));
            let waits_until = app.launched.or(never_ran(app).then_some(end));
            let runs_from = app.launched.filter(|_| spread.is_none() && app.am.is_some());
            let waiting = waits_until.map(|until| Holding {
                span: app.submitted..until,
                partition,
                size,
                held: 0,
                pending: 1,
                is_am: true,
            });
            let mut holdings = Vec::from_iter(waiting);
            if let Some(launched) = runs_from {
                // From its launch on, it by turns has an AM and waits for the next.
                let edges = app.without_am.iter().flat_map(|span| [span.start, span.end]).map(|edge| edge.min(end));
                let edges = Vec::from_iter([launched].into_iter().chain(edges).chain([end]));
                holdings.extend(edges.windows(2).zip([1, 0].into_iter().cycle()).map(|(span, held)| Holding {
                    span: span[0]..span[1],
                    partition,
                    size,
                    held,
                    pending: 1 - held,
                    is_am: true,
                }));
            }
            for (at, sample) in app.samples.iter().enumerate() {
                let until = app.samples.get(at + 1).map_or(end, |next| next.at.min(end));
                holdings.extend(sample.demands.iter().map(|demand| Holding {
                    span: sample.at..until,
                    partition: partition_number(&demand.label),
                    size: size_number(&demand.size),
                    held: demand.held,
                    pending: demand.pending,
                    is_am: false,
                }));
            }
            holdings.retain(|holding| !holding.span.is_empty());
            all.push(Load { app, queue, partition, holdings, spread });
        }
        sort::by_key(&mut all, |load| load.queue);
        Self { all, sizes, partitions }
    }

    pub fn partitions(&self) -> impl Iterator<Item = &Partition> {
        self.partitions.iter().map(|label| &**label)
    }

    /// Those of the queues at these places.
    pub fn of(&self, queues: Range<usize>) -> &[Load<'a>] {
        let [start, end] = [queues.start, queues.end].map(|at| self.all.partition_point(|load| load.queue < at));
        &self.all[start..end]
    }
}
