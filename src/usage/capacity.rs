//! What each queue was guaranteed and could use, as the nodes came and went.

use std::ops::Range;

use super::period::Period;
use super::spans::length;
use crate::cluster::Nodes;
use crate::hadoop::{Partition, Resources};
use crate::queues::{Config, Live, Part, Queue, Sizing, Totals};

pub struct NodesOverTime {
    /// The nodes from each time on, in order. The first also stand for any time before. Empty if they are not known.
    pub changes: Vec<(i64, Nodes)>,
    /// They were polled together with the work, so they cannot be another cluster's.
    pub are_recorded: bool,
}

impl NodesOverTime {
    /// Something to size created queues on, even where there are no nodes.
    pub(super) fn totals_at_first(&self, config: &Config) -> Totals {
        self.changes
            .first()
            .map_or_else(|| Sizing::nominal_totals(config), |(_, nodes)| nodes.totals(&config.cluster.types))
    }
}

/// A stretch that was seen, and in which the nodes stayed the same.
pub struct Epoch {
    pub span: Range<i64>,
    sizing: Option<usize>,
}

pub struct Capacity {
    /// They cover all that was seen.
    pub epochs: Vec<Epoch>,
    pub are_recorded: bool,
    sizings: Vec<(Totals, Sizing)>,
}

impl Capacity {
    pub fn new(live: &Live, nodes: &NodesOverTime, period: &Period) -> Self {
        let &NodesOverTime { ref changes, are_recorded } = nodes;
        let mut epochs = Vec::new();
        let mut sizings = Vec::<(Totals, Sizing)>::new();
        for (at, (since, nodes)) in changes.iter().enumerate() {
            let start = if at == 0 { i64::MIN } else { *since };
            let end = changes.get(at + 1).map_or(i64::MAX, |&(next, _)| next);
            let totals = nodes.totals(&live.config.cluster.types);
            for span in period.seen.within(start..end) {
                let sizing = sizings.iter().position(|(known, _)| *known == totals).unwrap_or_else(|| {
                    sizings.push((totals.clone(), live.sizing(&totals)));
                    sizings.len() - 1
                });
                epochs.push(Epoch { span, sizing: Some(sizing) });
            }
        }
        if changes.is_empty() {
            epochs.extend(period.seen.all().iter().map(|span| Epoch { span: span.clone(), sizing: None }));
        }
        Self { epochs, are_recorded, sizings }
    }

    pub fn is_known(&self) -> bool {
        self.partitions().next().is_some()
    }

    pub fn has_changed(&self) -> bool {
        self.sizings.len() > 1
    }

    /// Those that ever had a node, some more than once.
    pub fn partitions(&self) -> impl Iterator<Item = &Partition> {
        let all = self.sizings.iter().flat_map(|(totals, _)| totals);
        all.filter(|(_, total)| !total.is_zero()).map(|(label, _)| &**label)
    }

    /// A queue's part in each epoch. `None` if no node of the partition is known.
    pub fn parts(&self, queue: &Queue, label: &Partition) -> Option<Vec<&Part>> {
        self.partitions().find(|known| *known == label)?;
        self.epochs.iter().map(|epoch| Some(self.sizings[epoch.sizing?].1.part(queue, label))).collect()
    }

    /// The mean over time of amounts, of which there is one for each epoch.
    pub fn mean<'r>(&self, amounts: impl Iterator<Item = &'r Resources>) -> Resources {
        let mut sums = Vec::<f64>::new();
        let mut time = 0.0;
        for (epoch, amounts) in self.epochs.iter().zip(amounts) {
            let weight = length(&epoch.span) as f64;
            sums.resize(amounts.kinds(), 0.0);
            for (sum, &amount) in sums.iter_mut().zip(amounts.iter()) {
                *sum += amount as f64 * weight;
            }
            time += weight;
        }
        sums.into_iter().map(|sum| (sum / time).round() as i64).collect()
    }
}
