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
            findings.extend(partitions.iter().filter_map(|label| loss(config, nodes, label)));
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

/// The queues are the new side's, so that a change which gives up the partition, or such containers, has no finding.
fn loss(config: &Config, [old, new]: [&Nodes; 2], label: &Partition) -> Option<Finding> {
    let types = &config.cluster.types;
    let sizes = |nodes: &Nodes| -> Vec<Resources> {
        let own = nodes.groups().iter().filter(|group| group.count > 0 && group.label == label);
        own.map(|group| group.size.resources(types)).collect()
    };
    let [before, after] = [old, new].map(sizes);
    let has_share = |queue: &&Queue| queue.takes_applications() && queue.may_use(label) && queue.share(label).is_some();
    let users = config.queues.iter().filter(has_share);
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
