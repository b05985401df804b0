//! What each queue really used, worked out from what was recorded. Nothing is simulated.
//!
//! A [`Report`] covers a `period`. Each application is put in its place in the `tree`, and becomes a `load`. A queue's
//! loads add up to its `levels`, which are held against the `capacity` of the time. That gives its [`Figures`], with its
//! `waits` and its `pattern` by the hours of a `zone`, and from those come the `findings`. Times are in milliseconds.

mod capacity;
mod figures;
mod findings;
mod levels;
mod load;
mod pattern;
mod period;
mod spans;
mod tree;
mod waits;
mod zone;

use std::collections::BTreeSet;

pub use capacity::NodesOverTime;
pub use figures::{Figures, UserUse};
pub use findings::{Finding, FindingKind};
pub use levels::{Polled, Times};
pub use pattern::{Curves, Pattern};
pub use period::Period;
pub use tree::{Certainty, Member, Origin};
pub use waits::{Wait, Waits};
pub use zone::{WEEKDAYS, Zone};

use crate::cluster::traces::Recorded;
use crate::error::{Unreadable, UsageError};
use crate::hadoop::{OwnedPartition, Partition};
use crate::queues::{Config, Live};
use crate::settings::Settings;
use capacity::Capacity;
use figures::Measurer;
use load::Loads;
use pattern::Calendar;
use tree::Tree;

pub struct Report<'a> {
    pub config: &'a Config,
    pub zone: &'a Zone,
    pub period: Period,
    /// Depth first, with siblings by path. Root is the first.
    pub queues: Vec<Member>,
    /// The default one first.
    pub partitions: Vec<PartitionUse<'a>>,
    /// For each queue, of all partitions together. Empty where there is only one.
    overall: Vec<Figures<'a>>,
    /// The gravest first.
    pub findings: Vec<Finding>,
    pub has_nodes: bool,
    pub nodes_changed: bool,
    /// Applications that ran only outside the period.
    pub outside: usize,
    /// Those that failed as soon as they were submitted.
    pub rejected: usize,
}

pub struct PartitionUse<'a> {
    pub name: OwnedPartition,
    /// Root first. Under a label, only the queues that have a guarantee there or that used it.
    pub queues: Vec<Figures<'a>>,
}

impl<'a> PartitionUse<'a> {
    /// By its place among the report's queues.
    pub fn of(&self, queue: usize) -> Option<&Figures<'a>> {
        self.queues.binary_search_by_key(&queue, |figures| figures.queue).ok().map(|at| &self.queues[at])
    }
}

impl<'a> Report<'a> {
    pub fn new(
        settings: &Settings,
        config: &'a Config,
        recorded: &'a Recorded,
        nodes: &NodesOverTime,
        zone: &'a Zone,
    ) -> Result<Self, Unreadable> {
        let period = Period::of(recorded)?;
        let inside = Vec::from_iter(recorded.apps.iter().filter(|app| period.touches(app)));
        let apps = Vec::from_iter(inside.iter().copied().filter(|app| !load::was_rejected(app)));
        if apps.is_empty() && !period.is_polled {
            return Err(UsageError::NothingRecorded.into());
        }
        let mut live = Live::new(settings, config.clone());
        let first_sizes = nodes.totals_at_first(config);
        let (tree, homes) = Tree::grow(&mut live, &first_sizes, &apps, &recorded.unfinished);
        let capacity = Capacity::new(&live, nodes, &period);
        let loads = Loads::new(&live.config, &tree, &period, apps.iter().copied().zip(homes));
        let calendar = Calendar::new(&period, zone);
        let measurer = Measurer {
            live: &live,
            tree: &tree,
            capacity: &capacity,
            loads: &loads,
            calendar: &calendar,
            period: &period,
        };

        let mut labels = BTreeSet::from([Partition::DEFAULT]);
        labels.extend(capacity.partitions().chain(loads.partitions()));
        let measure = |label: &Partition| PartitionUse { name: label.to_owned(), queues: measurer.queues(Some(label)) };
        let partitions = Vec::from_iter(labels.into_iter().map(measure));
        let overall = if partitions.len() > 1 { measurer.queues(None) } else { Vec::new() };
        let mut report = Self {
            config,
            zone,
            has_nodes: capacity.is_known(),
            nodes_changed: capacity.has_changed(),
            period,
            queues: tree.members,
            partitions,
            overall,
            findings: Vec::new(),
            outside: recorded.apps.len() - inside.len(),
            rejected: inside.len() - apps.len(),
        };
        report.findings = findings::of(&report);
        Ok(report)
    }

    /// For each of [`Self::queues`], of all partitions together.
    pub fn overall(&self) -> &[Figures<'a>] {
        if self.overall.is_empty() { &self.partitions[0].queues } else { &self.overall }
    }

    /// False for the default partition of a cluster all of whose nodes and work have labels.
    pub fn is_there(&self, partition: &PartitionUse) -> bool {
        let root = &partition.queues[0];
        self.partitions.len() == 1 || root.maximum.is_some() || root.user_count > 0
    }

    pub fn member(&self, figures: &Figures) -> &Member {
        &self.queues[figures.queue]
    }
}
