//! What each queue is guaranteed and may use: a pure function of the configuration and the cluster's totals.
//!
//! Each partition is sized by itself, from root down. `legacy` serves percentages, weights and absolute resources,
//! and `vectors` the mode that mixes them.

mod fractions;
mod legacy;
mod vectors;

use std::collections::{BTreeMap, HashMap};
use std::ops::{Deref, DerefMut};

pub use fractions::{Fractions, as_configured};

use super::{Amount, Config, Queue, QueueId};
use crate::hadoop::{ResourceTypes, Resources};

/// The resources of the registered nodes, by partition; the default one is `""`.
pub type Totals = BTreeMap<String, Resources>;

/// A queue's part of one partition.
#[derive(Clone, Debug)]
pub struct Part {
    pub fractions: Fractions,
    pub guaranteed: Resources,
    pub maximum: Resources,
}

impl Deref for Part {
    type Target = Fractions;

    fn deref(&self) -> &Fractions {
        &self.fractions
    }
}

impl DerefMut for Part {
    fn deref_mut(&mut self) -> &mut Fractions {
        &mut self.fractions
    }
}

impl Part {
    pub(super) fn without_sizes(fractions: Fractions, types: &ResourceTypes) -> Self {
        Self { fractions, guaranteed: types.zero(), maximum: types.zero() }
    }

    /// The sizes that its shares come to in a partition of `total`.
    pub(super) fn size_by_shares(&mut self, total: &Resources) {
        (self.guaranteed, self.maximum) = (total.times(self.absolute_capacity), total.times(self.absolute_maximum));
    }

    /// Works the shares of the parent back from the sizes, measured against `cluster`.
    fn derive_shares(&mut self, config: &Config, cluster: &Resources, parent: &Self) {
        let divide = |part, whole| match config.calculator().divide(config.release, cluster, part, whole) {
            share if share.is_infinite() && config.profile.zeroes_infinite_shares() => 0.0,
            share => share,
        };
        self.fractions.capacity = divide(&self.guaranteed, &parent.guaranteed);
        self.fractions.maximum_capacity = divide(&self.maximum, &parent.maximum);
    }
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
    if legacy_mode {
        return queues.iter_mut().skip(1).for_each(|queue| queue.needs_node_sizes = queue.is_absolute);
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
    partitions: Vec<(String, (Resources, Vec<Part>))>,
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
            let earlier = |(queue, fractions): (&Queue, Fractions)| match queue
                .earlier_part(label)
                .filter(|_| !cluster.is_zero() || fractions::are_kept(config, queue))
            {
                Some(earlier) => Part { fractions, ..earlier.clone() },
                None => Part::without_sizes(fractions, types),
            };
            let mut parts: Vec<Part> = config.queues.iter().zip(as_configured(config, label)).map(earlier).collect();
            match config.cluster.legacy_mode {
                _ if config.keeps_sizes && config.profile.keeps_effective_resources() => {}
                true => legacy::size(config, label, &total, &cluster, &mut parts),
                false => vectors::size(config, label, &total, &mut parts),
            }
            for (queue, part) in config
                .queues
                .iter()
                .zip(&mut parts)
                .filter(|_| label.is_empty() && config.profile.keeps_effective_resources())
            {
                if let Some(kept) = &queue.unsized_yet {
                    (part.guaranteed, part.maximum) = (kept.guaranteed.clone(), kept.maximum.clone());
                }
            }
            (label.to_owned(), (total, parts))
        };
        Self {
            partitions: labels.into_iter().map(size).collect(),
            cluster,
            nothing: Part::without_sizes(Fractions::default(), types),
        }
    }

    /// Sizes on a cluster so vast that shares can be read off them, and no absolute amount has to shrink.
    pub fn nominal(config: &Config) -> Self {
        let total = config.cluster.types.each(Self::NOMINAL);
        Self::new(config, &config.partitions().into_iter().map(|label| (label.to_owned(), total.clone())).collect())
    }

    /// Partitions that have a queue's key or a node, the default one first.
    pub fn partitions(&self) -> impl Iterator<Item = &str> {
        self.partitions.iter().map(|(label, _)| label.as_str())
    }

    /// The totals that this was worked out from.
    pub fn totals(&self) -> Totals {
        self.partitions.iter().map(|(label, (total, _))| (label.clone(), total.clone())).collect()
    }

    /// The default one is first, and is not compared for: see [`Queue::share`].
    fn partition(&self, label: &str) -> Option<&(Resources, Vec<Part>)> {
        let find = || self.partitions.binary_search_by(|(own, _)| own.as_str().cmp(label)).ok();
        Some(&self.partitions[if label.is_empty() { 0 } else { find()? }].1)
    }

    pub fn total(&self, label: &str) -> &Resources {
        self.partition(label).map_or(&self.nothing.maximum, |(total, _)| total)
    }

    pub fn part(&self, queue: &Queue, label: &str) -> &Part {
        self.partition(label).map_or(&self.nothing, |(_, parts)| &parts[queue.id.index()])
    }
}
