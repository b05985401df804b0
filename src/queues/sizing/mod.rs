//! What each queue is guaranteed and may use: a pure function of the configuration, the cluster's totals and, on a
//! running cluster, its `history`.
//!
//! Each partition is sized by itself, from root down. It begins with the shares that are `configured`. Then `legacy`
//! serves percentages, weights and absolute resources, or `vectors` the mode that mixes them.

mod configured;
mod fractions;
mod history;
mod legacy;
mod magnified;
mod part;
mod vectors;
mod weights;

use std::collections::BTreeMap;

pub use configured::as_configured;
pub(super) use configured::before_sizing;
pub use fractions::Fractions;
pub(super) use history::{ApplicationLimits, Entitlement, Frozen, History, KeptLimits, QueueHistory};
pub use part::Part;
pub use weights::normalized;
pub(super) use weights::normalized_weights;

use super::{Amount, Config, Queue, QueueId, Totals};
use crate::hadoop::{OwnedPartition, Partition, Resources};

/// Marks the queues whose share of the cluster changes with the cluster's size.
pub(super) fn mark_needs_node_sizes(queues: &mut [Queue], legacy_mode: bool) {
    if legacy_mode {
        for queue in queues.iter_mut().skip(1) {
            queue.needs_node_sizes = queue.is_absolute;
        }
        return;
    }
    let has_amount = |queue: &Queue| {
        let mut amounts = queue.shares.iter().flat_map(|share| share.capacity.amounts());
        amounts.any(|amount| matches!(amount, Amount::Absolute(amount) if *amount > 0.0))
    };
    for parent in 0..queues.len() {
        let children = std::mem::take(&mut queues[parent].children);
        let all_do = queues[parent].needs_node_sizes || children.iter().any(|child| has_amount(&queues[child.index()]));
        for child in &children {
            queues[child.index()].needs_node_sizes = all_do;
        }
        queues[parent].children = children;
    }
}

#[derive(Clone, Debug)]
pub struct Sizing {
    /// All partitions together.
    pub cluster: Resources,
    /// By label.
    partitions: Vec<(OwnedPartition, (Resources, Vec<Part>))>,
    nothing: Part,
    kept_limits: BTreeMap<QueueId, KeptLimits>,
}

impl Sizing {
    /// The amount of every resource in each partition of [`Self::nominal`].
    pub const NOMINAL: i64 = 1 << 52;

    /// For a configuration that has just been loaded. A running tree is sized by its own `sizing`, which knows its
    /// past.
    pub fn new(config: &Config, totals: &Totals) -> Self {
        Self::with_history(config, &History::at_start(config), totals)
    }

    pub(super) fn with_history(config: &Config, history: &History, totals: &Totals) -> Self {
        let types = &config.cluster.types;
        let cluster = types.sum(totals.values());
        let mut labels = config.partitions();
        labels.extend(totals.keys().map(|label| &**label));
        let mut partitions: Vec<(OwnedPartition, (Resources, Vec<Part>))> = Vec::with_capacity(labels.len());
        for label in labels {
            let total = totals.get(label).cloned().unwrap_or_else(|| types.zero());
            let by_default = partitions.first().map(|(_, (_, parts))| &parts[..]);
            let parts = size_partition(config, history, label, &total, &cluster, by_default);
            partitions.push((label.to_owned(), (total, parts)));
        }
        let kept_limits = |queue: &Queue| Some((queue.id, history.kept_limits(config, queue)?));
        Self {
            partitions,
            cluster,
            nothing: Part::without_sizes(Fractions::default(), types),
            kept_limits: config.queues.iter().filter_map(kept_limits).collect(),
        }
    }

    /// As [`Self::new`], on [`Self::nominal_totals`].
    pub fn nominal(config: &Config) -> Self {
        Self::new(config, &Self::nominal_totals(config))
    }

    /// A cluster so vast that shares can be read off the sizes, and no absolute amount has to shrink.
    pub fn nominal_totals(config: &Config) -> Totals {
        let total = config.cluster.types.each(Self::NOMINAL);
        config.partitions().into_iter().map(|label| (label.to_owned(), total.clone())).collect()
    }

    /// Partitions that have a queue's key or a node, the default one first.
    pub fn partitions(&self) -> impl Iterator<Item = &Partition> {
        self.partitions.iter().map(|(label, _)| &**label)
    }

    /// The totals that this was worked out from.
    pub fn totals(&self) -> Totals {
        self.partitions.iter().map(|(label, (total, _))| (label.clone(), total.clone())).collect()
    }

    /// The default one is first, and is not compared for: see [`Queue::share`].
    fn partition(&self, label: &Partition) -> Option<&(Resources, Vec<Part>)> {
        let find = || self.partitions.binary_search_by(|(own, _)| (**own).cmp(label)).ok();
        Some(&self.partitions[if label.is_default() { 0 } else { find()? }].1)
    }

    pub fn total(&self, label: &Partition) -> &Resources {
        self.partition(label).map_or(&self.nothing.maximum, |(total, _)| total)
    }

    pub(super) fn kept_limits(&self, leaf: &Queue) -> Option<KeptLimits> {
        self.kept_limits.get(&leaf.id).copied()
    }

    pub fn part(&self, queue: &Queue, label: &Partition) -> &Part {
        self.partition(label).map_or(&self.nothing, |(_, parts)| &parts[queue.id.index()])
    }
}

/// Every queue's part of a partition that has `total`, in a cluster whose partitions together have `cluster`.
fn size_partition(
    config: &Config,
    history: &History,
    label: &Partition,
    total: &Resources,
    cluster: &Resources,
    by_default: Option<&[Part]>,
) -> Vec<Part> {
    // A queue that sizing passes over keeps the sizes that it had.
    let before = |(queue, fractions): (&Queue, Fractions)| match history.of(queue.id).earlier_part(label) {
        Some(earlier) if !cluster.is_zero() || history.keeps_shares(config, queue) => {
            Part { fractions, ..earlier.clone() }
        }
        _ => Part::without_sizes(fractions, &config.cluster.types),
    };
    let mut parts: Vec<Part> = config.queues.iter().zip(before_sizing(config, history, label)).map(before).collect();
    if !config.profile.keeps_effective_resources() {
        legacy::size_on_demand(config, total, &mut parts);
        return parts;
    }
    if !history.keeps_sizes {
        if config.cluster.legacy_mode {
            legacy::size(config, history, label, total, cluster, by_default, &mut parts);
        } else {
            vectors::size(config, history, label, total, &mut parts);
        }
    }
    if label.is_default() {
        for (queue, part) in config.queues.iter().zip(&mut parts) {
            if let Some(frozen) = &history.of(queue.id).frozen {
                part.guaranteed = frozen.guaranteed.clone();
                part.maximum = frozen.maximum.clone();
            }
        }
    }
    parts
}

/// Each table has the settings and Hadoop's answer of the recorded case that it names.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::hadoop::Release::{self, V3_3, V3_4};
    use crate::queues::fixture;

    const TEN_NODES: [i64; 2] = [655_360, 160];

    /// A row has a queue's path, its guarantee and its maximum. Amounts are memory and vcores.
    fn assert_sizes(release: Release, lines: &[&str], [memory, vcores]: [i64; 2], rows: &[(&str, [i64; 2], [i64; 2])]) {
        let config = fixture::config(release, lines).unwrap();
        let sizing = Sizing::new(&config, &fixture::totals(memory, vcores));
        for &(path, guaranteed, maximum) in rows {
            let part = sizing.part(config.at_path(path).unwrap(), Partition::DEFAULT);
            assert_eq!(part.guaranteed, Resources::from_iter(guaranteed), "the guarantee of {path} on {release}");
            assert_eq!(part.maximum, Resources::from_iter(maximum), "the maximum of {path} on {release}");
        }
    }

    /// `load/percent-three-levels`
    #[test]
    fn percentages_multiply_down_the_tree_and_are_truncated() {
        let lines = [
            "root.queues=eng,ops",
            "root.eng.queues=dev,prod",
            "root.eng.prod.queues=web,db",
            "root.eng.capacity=60",
            "root.ops.capacity=40",
            "root.eng.dev.capacity=25",
            "root.eng.prod.capacity=75",
            "root.eng.prod.web.capacity=33.3",
            "root.eng.prod.db.capacity=66.7",
            "root.eng.maximum-capacity=80",
            "root.eng.prod.maximum-capacity=90",
            "root.eng.prod.db.maximum-capacity=70",
        ];
        let rows = [
            ("root", TEN_NODES, TEN_NODES),
            ("root.eng", [393_216, 96], [524_288, 128]),
            ("root.eng.prod", [294_912, 72], [471_859, 115]),
            ("root.eng.prod.db", [196_706, 48], [330_301, 80]),
            ("root.eng.prod.web", [98_205, 23], [471_859, 115]),
        ];
        assert_sizes(V3_3, &lines, TEN_NODES, &rows);
        assert_sizes(V3_4, &lines, TEN_NODES, &rows);
    }

    /// `load/weights-nested`
    #[test]
    fn weights_divide_the_parent() {
        let lines = [
            "root.queues=eng,ops",
            "root.eng.queues=dev,prod",
            "root.eng.capacity=3w",
            "root.ops.capacity=1w",
            "root.eng.dev.capacity=0.5w",
            "root.eng.prod.capacity=2w",
            "root.eng.dev.maximum-capacity=40",
        ];
        let rows = [
            ("root.eng", [491_520, 120], TEN_NODES),
            ("root.eng.dev", [98_304, 24], [262_144, 64]),
            ("root.eng.prod", [393_216, 96], TEN_NODES),
            ("root.ops", [163_840, 40], TEN_NODES),
        ];
        assert_sizes(V3_4, &lines, TEN_NODES, &rows);
    }

    /// `load/absolute-cluster-smaller-than-configured`
    #[test]
    fn absolute_resources_shrink_to_the_cluster() {
        let lines = [
            "root.queues=a,b",
            "root.a.capacity=[memory=98304,vcores=24]",
            "root.b.capacity=[memory=32768,vcores=40]",
            "root.a.maximum-capacity=[memory=131072,vcores=64]",
        ];
        let cluster = [65_536, 32];
        let rows = [("root.a", [49_152, 12], cluster), ("root.b", [16_384, 20], cluster)];
        assert_sizes(V3_3, &lines, cluster, &rows);
        assert_sizes(V3_4, &lines, cluster, &rows);
    }

    /// `start/no-nodes`
    #[test]
    fn without_nodes_absolute_resources_are_guaranteed_only_from_3_4() {
        let lines = [
            "root.queues=etl,adhoc",
            "root.etl.capacity=[memory=65536,vcores=16]",
            "root.adhoc.capacity=[memory=32768,vcores=8]",
        ];
        assert_sizes(V3_3, &lines, [0, 0], &[("root.etl", [0, 0], [0, 0])]);
        assert_sizes(V3_4, &lines, [0, 0], &[("root.etl", [65_536, 16], [0, 0])]);
    }

    /// `load/vector-mixed-within-one-queue`
    #[test]
    fn a_vector_serves_amounts_then_percentages_then_weights() {
        let lines = [
            "legacy-queue-mode.enabled=false",
            "resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
            "root.queues=a,b,c",
            "root.a.capacity=[memory=50%,vcores=1w]",
            "root.b.capacity=[memory=1w,vcores=40]",
            "root.c.capacity=[memory=65536,vcores=3w]",
            "root.a.maximum-capacity=[memory=80%,vcores=100]",
        ];
        let rows = [
            ("root.a", [294_912, 30], [524_288, 100]),
            ("root.b", [294_912, 40], TEN_NODES),
            ("root.c", [65_536, 90], TEN_NODES),
        ];
        assert_sizes(V3_4, &lines, TEN_NODES, &rows);
    }

    /// `load/vector-percentages-sum-above-100`
    #[test]
    fn outside_legacy_mode_a_later_sibling_gets_only_what_is_left() {
        let lines = ["legacy-queue-mode.enabled=false", "root.queues=a,b", "root.a.capacity=80", "root.b.capacity=60"];
        let rows = [("root.a", [524_288, 128], TEN_NODES), ("root.b", [131_072, 32], TEN_NODES)];
        assert_sizes(V3_4, &lines, TEN_NODES, &rows);
    }
}
