//! What other nodes take away that no limit shows: a whole partition, or room for the largest containers.

use std::collections::BTreeSet;

use super::Side;
use crate::cluster::Nodes;
use crate::diagnostic::{Finding, Severity, words};
use crate::hadoop::{OwnedPartition, Partition, Resources};
use crate::queues::{Config, Queue};

/// The new side runs on other nodes than the old.
pub struct Resize {
    pub nodes: [Nodes; 2],
    /// Those that have nodes on either side.
    pub partitions: Vec<OwnedPartition>,
    pub findings: Vec<Finding>,
    /// How many queues that take applications have a lower guarantee in some partition.
    pub lower_guarantees: usize,
}

impl Resize {
    /// `None` unless both sides have nodes.
    pub(super) fn between(old: &Side, new: &Side) -> Option<Self> {
        let nodes = [old.nodes?, new.nodes?];
        let groups = nodes.iter().flat_map(|nodes| nodes.groups()).filter(|group| group.count > 0);
        let partitions = Vec::from_iter(BTreeSet::from_iter(groups.map(|group| group.label.clone())));
        let mut findings = Vec::new();
        if let Some(config) = new.config.filter(|_| new.starts) {
            for label in &partitions {
                let lost = loss(config, nodes, label).or_else(|| outgrown(config, [old, new], label));
                findings.extend(lost.or_else(|| unused(config, nodes, label)));
            }
        }
        let lower_guarantees = new.queues().iter().filter(|queue| is_lower([old, new], queue, &partitions)).count();
        Some(Self { nodes: nodes.map(Nodes::clone), partitions, findings, lower_guarantees })
    }
}

fn is_lower([old, new]: [&Side; 2], queue: &Queue, partitions: &[OwnedPartition]) -> bool {
    let [Some(before), Some(after)] = [old, new].map(|side| side.sizes.as_ref()?.sized.as_ref()) else { return false };
    let Some((config, twin)) = new.config.zip(old.at_path(&queue.path)) else { return false };
    let falls = |label: &OwnedPartition| {
        !config.calculator().fits(&before.part(twin, label).guaranteed, &after.part(queue, label).guaranteed)
    };
    queue.takes_applications() && partitions.iter().any(falls)
}

fn runs_in(queue: &Queue, label: &Partition) -> bool {
    queue.takes_applications() && queue.may_use(label) && queue.share(label).is_some()
}

/// A partition that is new, and most likely a slip.
fn unused(config: &Config, [old, new]: [&Nodes; 2], label: &Partition) -> Option<Finding> {
    let is_unused = old.count(label) == 0 && !config.queues.iter().any(|queue| runs_in(queue, label));
    let message = format!(
        "no queue has capacity in the new partition {label}, with its {}",
        words::count(new.count(label), "node")
    );
    let finding = Finding::new("resize-unused-partition", Severity::Error, message).queue("root");
    is_unused.then(|| finding.help("check the label, or give a queue capacity there"))
}

/// A maximum in percent shrinks with the cluster, and may come to be less than one of the queue's containers.
fn outgrown(config: &Config, sides: [&Side; 2], label: &Partition) -> Option<Finding> {
    let [before, after] = sides.map(|side| side.sizes.as_ref()?.sized.as_ref());
    let (before, after) = before.zip(after)?;
    let node = sides[1].nodes?.largest(&config.cluster.types)?;
    let is_outgrown = |queue: &&Queue| {
        let size = queue.largest_container().zip(&node, i64::min);
        let holds = |maximum: &Resources| config.calculator().fits(&size, maximum);
        let held = sides[0].at_path(&queue.path).is_some_and(|twin| holds(&before.part(twin, label).maximum));
        runs_in(queue, label) && held && !holds(&after.part(queue, label).maximum)
    };
    let paths = Vec::from_iter(config.queues.iter().filter(is_outgrown).map(|queue| queue.path.as_str()));
    let message = format!(
        "the maximum of {}{} falls below the largest container that it takes",
        words::list(&paths, "and"),
        label.qualifier()
    );
    let help = "raise its maximum-capacity; or, if no job needs such a container, lower its maximum allocation";
    Some(Finding::new("resize-strands-containers", Severity::Error, message).help(help).queue(paths.first()?))
}

/// The queues are the new side's, so that a change which gives up the partition, or such containers, has no finding.
fn loss(config: &Config, [old, new]: [&Nodes; 2], label: &Partition) -> Option<Finding> {
    let types = &config.cluster.types;
    let sizes = |nodes: &Nodes| -> Vec<Resources> {
        let own = nodes.groups().iter().filter(|group| group.count > 0 && group.label == label);
        own.map(|group| group.size.resources(types)).collect()
    };
    let [before, after] = [old, new].map(sizes);
    let users = config.queues.iter().filter(|queue| runs_in(queue, label));
    let place = if label.is_default() { "the default partition".to_owned() } else { format!("the partition {label}") };
    let Some(largest) = new.largest(types).filter(|_| !after.is_empty()) else {
        let paths: Vec<&str> = users.map(|queue| queue.path.as_str()).collect();
        let message = format!("no node is left in {place}, so nothing runs there for {}", words::list(&paths, "and"));
        let finding = Finding::new("resize-empties-partition", Severity::Error, message);
        return Some(finding.help("keep a node there, or take the partition from these queues").queue(paths.first()?));
    };
    // The largest node caps a request in every resource, whichever of them the calculator counts.
    let is_held = |size: &Resources| {
        size.all(&largest, |wanted, most| wanted <= most)
            && after.iter().any(|node| config.calculator().fits(size, node))
    };
    let homeless = |queue: &Queue| {
        before.iter().map(|node| node.zip(&queue.largest_container(), i64::min)).filter(|size| !is_held(size)).max()
    };
    let (paths, sizes): (Vec<&str>, Vec<Resources>) =
        users.filter_map(|queue| Some((queue.path.as_str(), homeless(queue)?))).unzip();
    let size = sizes.into_iter().max()?;
    let amounts = (0..size.kinds()).filter(|&it| size[it] > 0).map(|it| types.exact(it, size[it]));
    let message = format!(
        "no new node in {place} holds a container of {}, as an old one does for {}",
        words::list(amounts, "and"),
        words::list(&paths, "and")
    );
    let help = "keep a node of that size; or, if no job needs one, lower the maximum allocation";
    Some(Finding::new("resize-strands-containers", Severity::Error, message).help(help).queue(paths.first()?))
}
