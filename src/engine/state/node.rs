//! Nodes, and the partitions that their labels make.

use std::collections::HashMap;

use crate::cluster::NodeGroup;
use crate::engine::Setup;
use crate::engine::ids::{ContainerSlot, NodeId, PartitionId, Table};
use crate::hadoop::{OwnedPartition, Partition, ResourceTypes, Resources, java, keys};

/// A NodeManager's port is part of its identity, and so of the order in which Hadoop's tables yield nodes.
const PORT: u32 = 8041;

#[derive(Clone)]
pub struct PartitionState {
    pub name: OwnedPartition,
    /// The cluster has this label by now.
    pub is_declared: bool,
    /// It is not exclusive.
    pub is_lent: bool,
    pub total: Resources,
    /// Its nodes; in multi-node placement, the least used first.
    pub nodes: Vec<NodeId>,
    pub is_sorted: bool,
}

impl PartitionState {
    /// Every partition that a node or a request can come to name.
    pub fn all(setup: &Setup, nothing: &Resources) -> Table<PartitionId, Self> {
        let first = setup.nodes.iter().map(|group| &*group.label);
        let declared =
            [Partition::DEFAULT].into_iter().chain(setup.labels.iter().map(|label| &*label.name)).chain(first);
        let later = setup.workload.events.iter().filter_map(|event| event.action.label());
        // The label of an AM is not checked when its queue is yet to be created.
        let creators = setup.config.queues.iter().filter(|queue| queue.creates_queues());
        let defaults = creators.clone().flat_map(|queue| {
            let own = queue.leaf_template(Partition::DEFAULT, keys::DEFAULT_LABEL.name).map(|entry| &entry.value);
            let own = own.map(|label| Partition::of(java::trim(&label.value)));
            own.or(queue.default_label.as_ref().map(|label| &*label.value))
        });
        let refreshed = setup.refreshes.iter().flat_map(|settings| settings.all()).map(|(_, property)| property);
        let is_of_template =
            |name: &str| name.strip_suffix(keys::DEFAULT_LABEL.name).is_some_and(|it| it.ends_with("template."));
        let refreshed = refreshed
            .filter(|it| is_of_template(&it.name))
            .filter_map(|it| it.value.as_deref().map(java::trim))
            .map(Partition::of);
        let defaults = defaults.chain(refreshed);
        let of_ams = setup.workload.apps.iter().filter_map(|app| app.am_label());
        let others = later.chain(defaults).chain(of_ams.filter(|_| creators.clone().next().is_some()));
        let mut all = Table::<PartitionId, Self>::new();
        for (name, is_declared) in declared.map(|name| (name, true)).chain(others.map(|name| (name, false))) {
            if all.iter().all(|known| known.name != name) {
                let listed = setup.labels.iter().find(|label| label.name == name && !name.is_default());
                let is_lent = listed.is_some_and(|label| !label.is_exclusive);
                all.push(Self {
                    name: name.to_owned(),
                    is_declared,
                    is_lent,
                    total: nothing.clone(),
                    nodes: Vec::new(),
                    is_sorted: false,
                });
            }
        }
        all
    }
}

#[derive(Clone)]
#[repr(C, align(64))]
pub struct Node {
    pub partition: PartitionId,
    /// Negative after a shrink.
    pub free: Resources,
    /// Held by containers that lazy preemption has given up.
    pub killable: Resources,
    pub reserved: Option<ContainerSlot>,
    pub is_live: bool,
    pub total: Resources,
    pub containers: Vec<ContainerSlot>,

    pub rack: usize,
    pub rack_name: std::sync::Arc<str>,
    pub name: String,
    /// Its real name, or else `name`.
    pub host: String,
    pub hash: u32,
}

impl Node {
    /// Whether it or its rack is named.
    #[inline(never)]
    pub fn is_among(&self, places: &[String]) -> bool {
        places.iter().any(|place| *place == self.name || **place == *self.rack_name)
    }

    pub fn all<'a>(
        groups: impl Iterator<Item = &'a NodeGroup>,
        partitions: &Table<PartitionId, PartitionState>,
        types: &ResourceTypes,
    ) -> Table<NodeId, Self> {
        let mut all = Table::new();
        let mut racks = HashMap::new();
        for group in groups {
            let total = group.size.resources(types).clone();
            let next = racks.len();
            let rack_name: std::sync::Arc<str> = group.rack_name().into();
            let rack = *racks.entry(rack_name.clone()).or_insert(next);
            let partition =
                partitions.position(|partition| partition.name == group.label).unwrap_or(PartitionId::DEFAULT);
            for _ in 0..group.count {
                let name = format!("node{}", all.len() + 1);
                let hash = [java::hash(&name), PORT]
                    .into_iter()
                    .fold(8501u32, |hash, part| hash.wrapping_mul(493_217).wrapping_add(part));
                let free = total.clone();
                let total = total.clone();
                let killable = types.zero();
                let rack_name = rack_name.clone();
                all.push(Self {
                    partition,
                    total,
                    free,
                    killable,
                    reserved: None,
                    is_live: false,
                    containers: Vec::new(),
                    rack,
                    rack_name,
                    host: if group.host.is_empty() { name.clone() } else { group.host.clone() },
                    name,
                    hash,
                });
            }
        }
        all
    }
}

/// What holds of the nodes as a whole.
#[derive(Clone, Default)]
pub struct Roster {
    /// How many of the scenario's nodes have registered, whether or not they have left since.
    pub registered: usize,
    /// How many are in service.
    pub live: i64,
    /// How many have a reservation.
    pub reserved: usize,
    /// How many have had their heartbeat in this second, counting the one that is being played.
    pub heard: usize,
    /// The node with which the next round of asynchronous scheduling begins.
    pub next_offered: usize,
    /// How many rounds of asynchronous scheduling the present one stands for, beside itself.
    pub idle_rounds: u32,
    /// The most of each resource that any node in service has.
    pub largest: Option<Resources>,
}
