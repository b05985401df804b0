//! What each queue is guaranteed and may use: a pure function of the configuration and the cluster's totals.
//!
//! Each partition is sized by itself, from root down. `legacy` serves percentages, weights and absolute resources,
//! and `vectors` the mode that mixes them.

mod legacy;
mod vectors;

use std::collections::{BTreeMap, HashMap};

use super::config::Grant;
use super::{Amount, Config, Queue, QueueId, Share};
use crate::hadoop::{ResourceTypes, Resources, java};

/// The resources of the registered nodes, by partition; the default one is `""`.
pub type Totals = BTreeMap<String, Resources>;

/// A queue's part of one partition. Shares are fractions, in 32-bit floats as Hadoop keeps them.
#[derive(Clone, Debug)]
pub struct Part {
    /// Of the parent's guarantee. It stays 0 for a weight in legacy mode.
    pub capacity: f32,
    /// Of the parent's maximum.
    pub maximum_capacity: f32,
    pub absolute_capacity: f32,
    pub absolute_maximum: f32,
    pub guaranteed: Resources,
    pub maximum: Resources,
}

impl Part {
    fn nothing(types: &ResourceTypes) -> Self {
        let (guaranteed, maximum) = (types.zero(), types.zero());
        Self {
            capacity: 0.0,
            maximum_capacity: 0.0,
            absolute_capacity: 0.0,
            absolute_maximum: 0.0,
            guaranteed,
            maximum,
        }
    }

    /// The percentages as written, before any node is known.
    pub fn of_share(share: &Share, parent: Option<&Self>, types: &ResourceTypes) -> Self {
        let mut part = Self {
            capacity: if share.grant == Grant::Given { share.booked.unwrap_or(share.capacity.fraction()) } else { 0.0 },
            maximum_capacity: share.maximum.fraction(),
            ..Self::nothing(types)
        };
        part.place_under(parent, part.capacity);
        part
    }

    /// The sizes that its shares come to in a partition of `total`.
    pub(super) fn size_by_shares(&mut self, total: &Resources) {
        (self.guaranteed, self.maximum) = (total.times(self.absolute_capacity), total.times(self.absolute_maximum));
    }

    /// Turns shares of the parent into shares of the partition. One that is not positive leaves the old figure.
    fn place_under(&mut self, parent: Option<&Self>, capacity: f32) {
        if capacity > 0.0 {
            self.absolute_capacity = capacity * parent.map_or(1.0, |parent| parent.absolute_capacity);
        }
        if self.maximum_capacity > 0.0 {
            self.absolute_maximum = self.maximum_capacity * parent.map_or(1.0, |parent| parent.absolute_maximum);
        }
    }

    /// Works the shares of the parent back from the sizes, measured against `cluster`.
    fn derive_shares(&mut self, config: &Config, cluster: &Resources, parent: &Self) {
        let divide = |part, whole| match config.calculator().divide(config.release, cluster, part, whole) {
            share if share.is_infinite() && config.release.queues_size_themselves() => 0.0,
            share => share,
        };
        self.capacity = divide(&self.guaranteed, &parent.guaranteed);
        self.maximum_capacity = divide(&self.maximum, &parent.maximum);
    }
}

/// Every queue's part of a partition, by percentages alone, as Hadoop has it while it loads.
pub fn as_configured(config: &Config, label: &str) -> Vec<Part> {
    let types = &config.cluster.types;
    let mut parts: Vec<Part> = Vec::with_capacity(config.queues.len());
    for queue in &config.queues {
        let parent = queue.parent.map(|parent| &parts[parent.index()]);
        let written = |share: &Share| {
            let mut part = Part::of_share(share, parent, types);
            if config.cluster.legacy_mode {
                part.place_under(parent, java::max(part.capacity, share.earlier_weight));
            }
            part
        };
        // From 3.4 the shares are worked out again with the sizes.
        let is_kept = queue.keeps_shares && (config.keeps_sizes || !config.release.queues_size_themselves());
        let kept = queue.earlier_part(label).filter(|_| is_kept).cloned();
        parts.push(kept.or_else(|| queue.share(label).map(written)).unwrap_or_else(|| Part::nothing(types)));
    }
    parts
}

/// Each child's part of `parent` by weight alone; `None` where the children have no weights.
fn by_weight<'c>(config: &'c Config, parent: &Queue, label: &'c str) -> Option<impl Fn(&Queue) -> f32 + 'c> {
    parent.share(label)?;
    let weight = move |child: &Queue| child.share(label)?.capacity.weight;
    let all: f32 = config.children(parent).filter_map(weight).sum();
    (all > 1e-6).then_some(move |child: &Queue| weight(child).map_or(0.0, |own| own / all))
}

/// [`by_weight`] for every child that has one, by label.
pub(super) fn weights(config: &Config) -> HashMap<(QueueId, &str), f32> {
    let mut all = HashMap::new();
    for (parent, share) in config.queues.iter().flat_map(|queue| queue.shares.iter().map(move |share| (queue, share))) {
        if let Some(weight) = by_weight(config, parent, &share.label) {
            all.extend(config.children(parent).map(|child| ((child.id, share.label.as_str()), weight(child))));
        }
    }
    all
}

/// Marks the queues whose share of the cluster changes with the cluster's size.
pub(super) fn mark_needs_node_sizes(queues: &mut [Queue], legacy_mode: bool) {
    let has_amount = |queue: &Queue| {
        let mut amounts = queue.shares.iter().flat_map(|share| share.capacity.amounts());
        amounts.any(|amount| matches!(amount, Amount::Absolute(amount) if *amount > 0.0))
    };
    for parent in 0..queues.len() {
        let children = queues[parent].children.clone();
        let all_do = queues[parent].needs_node_sizes || children.iter().any(|child| has_amount(&queues[child.index()]));
        for child in children {
            queues[child.index()].needs_node_sizes =
                if legacy_mode { queues[child.index()].is_absolute } else { all_do };
        }
    }
}

#[derive(Clone, Debug)]
pub struct Sizing {
    /// All partitions together.
    pub cluster: Resources,
    partitions: BTreeMap<String, (Resources, Vec<Part>)>,
    nothing: Part,
}

impl Sizing {
    /// The amount of every resource in each partition of [`Self::nominal`].
    pub const NOMINAL: i64 = 1 << 52;

    pub fn new(config: &Config, totals: &Totals) -> Self {
        let types = &config.cluster.types;
        let cluster = types.sum(totals.values());
        let mut labels = config.partitions();
        labels.extend(totals.keys().map(String::as_str));
        let size = |label: &str| {
            let total = totals.get(label).cloned().unwrap_or_else(|| types.zero());
            let mut parts = as_configured(config, label);
            for (queue, part) in config.queues.iter().zip(&mut parts) {
                if let Some(earlier) = queue.earlier_part(label).filter(|_| !cluster.is_zero()) {
                    (part.guaranteed, part.maximum) = (earlier.guaranteed.clone(), earlier.maximum.clone());
                }
            }
            match config.cluster.legacy_mode {
                _ if config.keeps_sizes && config.release.has_absolute_resources() => {}
                true => legacy::size(config, label, &total, &cluster, &mut parts),
                false => vectors::size(config, label, &total, &mut parts),
            }
            for (queue, part) in config
                .queues
                .iter()
                .zip(&mut parts)
                .filter(|_| label.is_empty() && config.release.has_absolute_resources())
            {
                if let Some(kept) = &queue.unsized_yet {
                    (part.guaranteed, part.maximum) = (kept.guaranteed.clone(), kept.maximum.clone());
                }
            }
            (label.to_owned(), (total, parts))
        };
        Self { partitions: labels.into_iter().map(size).collect(), cluster, nothing: Part::nothing(types) }
    }

    /// Sizes on a cluster so vast that shares can be read off them, and no absolute amount has to shrink.
    pub fn nominal(config: &Config) -> Self {
        let total = config.cluster.types.each(Self::NOMINAL);
        Self::new(config, &config.partitions().into_iter().map(|label| (label.to_owned(), total.clone())).collect())
    }

    /// Partitions that have a queue's key or a node, the default one first.
    pub fn partitions(&self) -> impl Iterator<Item = &str> {
        self.partitions.keys().map(String::as_str)
    }

    /// The totals that this was worked out from.
    pub fn totals(&self) -> Totals {
        self.partitions.iter().map(|(label, (total, _))| (label.clone(), total.clone())).collect()
    }

    /// The default one is first, and is not compared for: see [`Queue::share`].
    fn partition(&self, label: &str) -> Option<&(Resources, Vec<Part>)> {
        if label.is_empty() { self.partitions.values().next() } else { self.partitions.get(label) }
    }

    pub fn total(&self, label: &str) -> &Resources {
        self.partition(label).map_or(&self.nothing.maximum, |(total, _)| total)
    }

    pub fn part(&self, queue: &Queue, label: &str) -> &Part {
        self.partition(label).map_or(&self.nothing, |(_, parts)| &parts[queue.id.index()])
    }
}
