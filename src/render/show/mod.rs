//! The output of `show`: the whole `tree` as a table, one `queue` in full, one `user`, an `audit` of who has access, `json`,
//! a page of `html`, or `sheets` for wikis and spreadsheets; and a `live` cluster.
//!
//! What more than one format says is worded once: `summary` has a queue's figures, `rights` who may use it, and
//! `executors` how many containers fit.

pub mod audit;
mod bookable;
mod executors;
pub mod html;
pub mod json;
mod layout;
pub mod live;
pub mod queue;
mod rights;
pub mod sheets;
mod summary;
pub mod tree;
pub mod user;

use std::collections::BTreeSet;

use crate::cluster::Size;
use crate::diagnostic::words;
use crate::explain::idle::IdleCluster;
use crate::explain::submitter::Grown;
use crate::hadoop::{Calculator, MEMORY, Partition, Resources};
use crate::input::Input;
use crate::queues::{Access, Config, Limits, Queue};
use crate::wording::{Scale, Sizes};

/// Limits are listed for up to this many active users, even where the share would go on falling.
const MOST_USERS: u32 = 10;

/// An AM asks for more of some resource than a queue grants. Both amounts are in words.
#[derive(Debug, thiserror::Error)]
#[error("an AM of {asked} is rejected, since the largest container has {most}")]
struct AmTooLarge {
    asked: String,
    most: String,
}

/// A configuration that loads.
pub struct Shown<'a> {
    input: &'a Input,
    config: &'a Config,
    /// The settings are what a running cluster reported, which leaves out its mappings.
    is_reported: bool,
    sizes: Sizes<'a>,
}

impl<'a> Shown<'a> {
    pub fn new(input: &'a Input, config: &'a Config, is_reported: bool) -> Self {
        let totals = input.nodes.as_ref().map(|nodes| nodes.totals(&config.cluster.types));
        Self { input, config, is_reported, sizes: Sizes::new(config, totals) }
    }

    /// The same cluster with another tree, such as one that has a new leaf.
    fn with_config<'b>(&'b self, config: &'b Config) -> Shown<'b> {
        Shown::new(self.input, config, self.is_reported)
    }

    /// The same cluster once a submission has created its leaf.
    fn grown<'b>(&'b self, grown: &'b Grown) -> Shown<'b> {
        let sizes = Sizes::of_copy(&grown.config, grown.sized.clone(), grown.nominal.clone());
        Shown { input: self.input, config: &grown.config, is_reported: self.is_reported, sizes }
    }

    fn access(&self) -> Access<'a> {
        Access { config: self.config, settings: &self.input.settings, is_reported: self.is_reported }
    }

    pub fn idle_cluster(&self) -> IdleCluster<'a> {
        IdleCluster { access: self.access(), nodes: self.input.nodes.as_ref(), labels: &self.input.labels }
    }

    /// Every partition that a key, a node or the scenario names, the default one first.
    pub fn partitions(&self) -> BTreeSet<&Partition> {
        let declared = self.input.labels.iter().map(|label| &*label.name);
        self.sizes.sized.as_ref().unwrap_or(&self.sizes.nominal).partitions().chain(declared).collect()
    }

    fn chosen<'s>(&'s self, only: Option<&'s Partition>) -> impl Iterator<Item = &'s Partition> {
        self.partitions().into_iter().filter(move |&label| only.is_none_or(|only| only == label))
    }

    /// For each queue, whether it has a share of the partition or leads to one that has.
    fn in_partition(&self, label: &Partition) -> Vec<bool> {
        let mut all = vec![false; self.config.queues.len()];
        for queue in self.config.queues.iter().rev() {
            all[queue.id.index()] =
                queue.share(label).is_some() || queue.children.iter().any(|child| all[child.index()]);
        }
        all
    }

    fn scale(&self, label: &Partition) -> Scale<'_> {
        self.sizes.scale(label)
    }

    /// The queue's maximum allocation, which Hadoop caps at the largest node.
    fn largest_container(&self, queue: &Queue) -> Resources {
        let largest_node = self.input.nodes.as_ref().and_then(|nodes| nodes.largest(&self.config.cluster.types));
        largest_node.map_or(queue.largest_container(), |node| queue.largest_container().zip(&node, i64::min))
    }

    /// The container that is granted to an AM of this size, or else to the smallest.
    fn granted(&self, limits: Limits, am: Option<&Size>) -> Result<Resources, AmTooLarge> {
        let cluster = &self.config.cluster;
        let largest = self.largest_container(limits.queue);
        let asked = am.map_or_else(|| cluster.minimum_allocation.clone(), |am| am.resources(&cluster.types));
        cluster.granted(&asked, &largest).map_err(|resource| {
            let [asked, most] = [&asked, &largest].map(|amounts| cluster.types.exact(resource, amounts[resource]));
            AmTooLarge { asked, most }
        })
    }

    fn title(&self) -> String {
        let counted = match self.config.calculator() {
            Calculator::MemoryOnly => "memory only",
            Calculator::Dominant | Calculator::EarlyDominant => "dominant resource",
        };
        format!("{}: Hadoop {}, scheduling by {counted}", self.input.name, self.config.profile)
    }

    fn partition_title(&self, label: &Partition) -> String {
        let is_shared = self.input.labels.iter().any(|known| known.name == label && !known.is_exclusive);
        let name = match label.label() {
            None => "Default partition".to_owned(),
            _ => format!("Partition {label}{}", if is_shared { " (non-exclusive)" } else { "" }),
        };
        let scale = self.scale(label);
        match self.input.nodes.as_ref().filter(|nodes| !nodes.groups().is_empty()) {
            Some(nodes) if scale.has_nodes => {
                format!(
                    "{name}: {}, {}",
                    words::count(nodes.count(label), "node"),
                    scale.inline(scale.sizing.total(label))
                )
            }
            Some(_) => format!("{name}: no nodes, so shares only"),
            None => format!("{name}: shares only"),
        }
    }

    /// What the figures rest on, where the operator may not expect it.
    fn caveats(&self) -> Vec<String> {
        let config = self.config;
        let settings = &self.input.settings;
        let groups = self.input.nodes.as_ref().map_or(&[][..], |nodes| nodes.groups());
        let mut caveats = Vec::from_iter(settings.dialect.caveat());
        if groups.is_empty() {
            caveats.push(
                "For sizes, give the nodes: --nodes 10x64g:16, or --nodes 10 with their size in yarn-site.xml."
                    .to_owned(),
            );
            if config.queues.iter().any(|queue| queue.needs_node_sizes) {
                caveats.push(
                    "Absolute amounts are shown as on a cluster with room to spare; they shrink on a small one, and percentages beside them are of what they leave."
                        .to_owned(),
                );
            }
        }
        if let Some(small) = groups.iter().find(|group| group.size.memory < config.cluster.minimum_allocation[MEMORY]) {
            caveats.push(format!(
                "Nodes of {} MB hold no container; a bare number is MB, so write 64g for 64 GB.",
                small.size.memory
            ));
        }
        let undeclared = groups
            .iter()
            .flat_map(|group| group.size.custom.keys())
            .filter(|name| config.cluster.types.index(name).is_none());
        if let Some(name) = undeclared.min() {
            caveats.push(format!("The nodes' {name} is not counted: yarn.resource-types does not declare it."));
        }
        if settings.has_site && self.partitions().len() > 1 && !config.cluster.labels_enabled.value {
            caveats.push("yarn.node-labels.enabled is off, so no node can have a label.".to_owned());
        }
        if !settings.has_site {
            caveats.push("No yarn-site.xml was read, so Hadoop's defaults stand for it; --site names one.".to_owned());
        }
        caveats
    }
}
