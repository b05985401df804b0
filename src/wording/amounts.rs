//! Words for amounts: sizes where the nodes are known, and shares of the partition where they are not.

use crate::diagnostic::words::{self, decimal};
use crate::hadoop::{MEMORY, Partition, Resources, VCORES};
use crate::queues::{Config, Limits, Queue, Sizing, State, Totals, Tree};

/// On the nominal cluster, an amount below this is one that the file spells out, and a larger one is a share.
const LEAST_SHARE: i64 = Sizing::NOMINAL >> 20;

/// A configuration sized on the nodes given and, for where there are none, on a nominal cluster.
pub struct Sizes<'a> {
    config: &'a Config,
    pub sized: Option<Sizing>,
    pub nominal: Sizing,
}

impl<'a> Sizes<'a> {
    pub fn new(config: &'a Config, totals: Option<Totals>) -> Self {
        Self { config, sized: totals.map(|totals| Sizing::new(config, &totals)), nominal: Sizing::nominal(config) }
    }

    /// For a copy of a running tree's `config`, with the sizes that the tree gave it.
    pub fn of_copy(config: &'a Config, sized: Option<Sizing>, nominal: Sizing) -> Self {
        Self { config, sized, nominal }
    }

    pub fn of_running(tree: &'a Tree, totals: Option<Totals>) -> Self {
        Self { config: &tree.config, sized: totals.map(|totals| tree.sizing(&totals)), nominal: tree.nominal_sizing() }
    }

    pub fn scale(&self, label: &Partition) -> Scale<'_> {
        let sized = self.sized.as_ref().filter(|sized| !sized.total(label).is_zero());
        let sizing = sized.unwrap_or(&self.nominal);
        Scale { config: self.config, sizing, total: sizing.total(label), has_nodes: sized.is_some() }
    }

    /// For a comparison with `before`. A partition that has lost its last node has nothing, and not shares.
    pub fn scale_after(&self, before: Scale, label: &Partition) -> Scale<'_> {
        match self.sized.as_ref().filter(|_| before.has_nodes) {
            Some(sizing) => Scale { config: self.config, sizing, total: sizing.total(label), has_nodes: true },
            None => self.scale(label),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Scale<'a> {
    pub config: &'a Config,
    pub sizing: &'a Sizing,
    pub total: &'a Resources,
    pub has_nodes: bool,
}

impl Scale<'_> {
    /// For amounts that the file spells out, which are sizes with or without nodes.
    pub fn exact(self) -> Self {
        Self { has_nodes: true, ..self }
    }

    /// Whether the two have the same words for every amount.
    pub fn reads_as(self, other: Self) -> bool {
        let names = [self, other].map(|scale| scale.config.cluster.types.names());
        self.has_nodes == other.has_nodes && names[0] == names[1] && self.resources().eq(other.resources())
    }

    /// Whether a count for this queue would be a guess.
    pub fn lacks_nodes_for(self, queue: &Queue) -> bool {
        !self.has_nodes && queue.needs_node_sizes
    }

    pub fn rejects_all(self, limits: Limits) -> bool {
        limits.queue.state.value == State::Stopped || limits.rejects_all() && !self.lacks_nodes_for(limits.queue)
    }

    pub fn is_share(self, amount: i64) -> bool {
        !self.has_nodes && amount.abs() >= LEAST_SHARE
    }

    pub fn one(self, resource: usize, amount: i64) -> String {
        match resource {
            _ if self.is_share(amount) => share(amount, 2),
            _ if amount == 0 && !self.has_nodes => "0".to_owned(),
            MEMORY => words::memory(amount),
            VCORES => format!("{amount} vc"),
            _ => format!("{amount} {}", self.short_name(resource)),
        }
    }

    fn short_name(&self, resource: usize) -> &str {
        let name = &self.config.cluster.types.names()[resource];
        name.rsplit('/').next().unwrap_or(name)
    }

    /// The resources that the calculator counts, less custom ones that the partition has none of.
    pub fn resources(self) -> impl Iterator<Item = usize> {
        let counted = self.config.calculator().counted(self.total);
        (0..counted).filter(move |&resource| resource <= VCORES || self.total[resource] > 0)
    }

    /// Each resource that matters. One share stands for all when they are the same.
    pub fn each(self, amounts: &Resources) -> Vec<String> {
        self.named(self.resources().map(|resource| self.one(resource, amounts[resource])).collect())
    }

    /// As [`Self::inline`], for amounts that it would round to the same words. Memory is in MB, and a share has `places`
    /// decimals.
    pub fn precisely(self, amounts: &Resources, places: usize) -> String {
        let one = |resource| match amounts[resource] {
            amount if self.is_share(amount) => share(amount, places),
            amount if resource == MEMORY => format!("{amount} MB"),
            amount => self.one(resource, amount),
        };
        self.named(self.resources().map(one).collect()).join(", ")
    }

    fn named(self, all: Vec<String>) -> Vec<String> {
        if all.iter().all(|text| *text == all[MEMORY]) {
            return all[..1].to_vec();
        }
        let named = |(resource, text): (usize, String)| match resource {
            _ if resource == MEMORY || text.contains(' ') => text,
            VCORES => text + " vc",
            _ => format!("{text} {}", self.short_name(resource)),
        };
        self.resources().zip(all).map(named).collect()
    }

    pub fn inline(self, amounts: &Resources) -> String {
        self.each(amounts).join(", ")
    }
}

fn share(amount: i64, places: usize) -> String {
    format!("{}%", decimal(amount as f64 * 100.0 / Sizing::NOMINAL as f64, places))
}
