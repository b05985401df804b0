//! Partitions and their nodes.

use super::EngineView;
use crate::cluster::Ask;
use crate::engine::PartitionState;
use crate::engine::ids::{AppId, NodeId, PartitionId};
use crate::hadoop::{Partition, Resources};

#[derive(Clone, Copy)]
pub struct PartitionView<'e> {
    pub id: PartitionId,
    pub name: &'e Partition,
    /// The cluster has this label by now.
    pub is_declared: bool,
    pub total: &'e Resources,
    /// Those in service.
    pub nodes: &'e [NodeId],
}

#[derive(Clone, Copy)]
pub struct NodeView<'e> {
    /// As a scenario calls it.
    pub name: &'e str,
    /// Its real name, or else `name`.
    pub host: &'e str,
    pub partition: PartitionId,
    pub total: &'e Resources,
    pub free: &'e Resources,
    pub is_live: bool,
    pub is_reserved: bool,
}

impl<'e> EngineView<'e> {
    /// The default one first.
    pub fn partitions(self) -> impl ExactSizeIterator<Item = PartitionView<'e>> + Clone {
        self.partition_ids().map(move |partition| self.partition(partition))
    }

    pub fn partition_ids(self) -> impl ExactSizeIterator<Item = PartitionId> + Clone + use<> {
        (0..self.0.partitions.len()).map(PartitionId::at)
    }

    pub fn partition(self, id: PartitionId) -> PartitionView<'e> {
        let PartitionState { name, is_declared, total, nodes, .. } = &self.0.partitions[id];
        PartitionView { id, name, is_declared: *is_declared, total, nodes }
    }

    pub fn partition_named(self, label: &Partition) -> Option<PartitionId> {
        self.0.partition(label)
    }

    /// Of all partitions together.
    pub fn total(self) -> &'e Resources {
        &self.0.cluster
    }

    pub fn free_in(self, partition: PartitionId) -> Resources {
        self.0.free_in(partition)
    }

    /// Each reserved node of a partition, with the application and the size that it is kept for.
    pub fn reservations_in(self, partition: PartitionId) -> impl Iterator<Item = (NodeId, AppId, &'e Resources)> {
        self.0.partitions[partition].nodes.iter().filter_map(move |&node| {
            let container = &self.0.containers[self.0.nodes[node].reserved?];
            Some((node, container.app, &container.size))
        })
    }

    /// Every node that the scenario ever has.
    pub fn nodes(self) -> impl Iterator<Item = NodeView<'e>> + Clone {
        self.0.nodes.keys().map(move |node| self.node(node))
    }

    pub fn live_nodes(self) -> i64 {
        self.0.roster.live
    }

    pub fn node(self, id: NodeId) -> NodeView<'e> {
        let node = &self.0.nodes[id];
        NodeView {
            name: &node.name,
            host: &node.host,
            partition: node.partition,
            total: &node.total,
            free: &node.free,
            is_live: node.is_live,
            is_reserved: node.reserved.is_some(),
        }
    }

    /// The nodes that a request names. In a trial, which drops later events, some may be missing.
    pub fn nodes_named(self, ask: &'e Ask) -> impl Iterator<Item = NodeView<'e>> {
        ask.nodes.iter().filter(move |&&node| node < self.0.nodes.len()).map(move |&node| self.node(NodeId::at(node)))
    }

    /// How much of a size a node has free, in the resource that it lacks most.
    pub fn nearness(self, node: NodeId, size: &Resources) -> f64 {
        self.0.nearness(node, size)
    }
}
