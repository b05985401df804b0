//! Nodes that join, leave, and change their size or label.

use super::ids::{AskId, NodeId, PartitionId, QueueSerial};
use super::state::Phase;
use super::{Ending, Engine};
use crate::cluster::Size;

impl Engine<'_> {
    /// Registers the next `count` of the scenario's nodes.
    pub(super) fn add_nodes(&mut self, count: usize) {
        // Each node raises the limits a little, which matters only to the order in which waiting AMs start.
        let mut is_any_waiting = true;
        for number in (self.roster.registered..self.roster.registered + count).map(NodeId::at) {
            self.roster.registered = number.index() + 1;
            self.roster.live += 1;
            self.nodes[number].is_live = true;
            self.enter_partition(number);
            let total = &self.nodes[number].total.clone();
            self.roster.largest =
                Some(self.roster.largest.as_ref().map_or(total.clone(), |most| most.zip(total, i64::max)));
            is_any_waiting = is_any_waiting && self.queues.iter().any(|queue| !queue.waiting.is_empty());
            if is_any_waiting {
                self.follow_nodes();
            }
        }
        if count > 0 && !is_any_waiting || self.now == 0 && self.roster.registered == 0 {
            self.follow_nodes();
        }
    }

    /// The label manager reports each change of a node once more, and the second pass can start AMs that the first did not.
    fn follow_nodes(&mut self) {
        self.resize(QueueSerial::ROOT);
        self.hand_down(QueueSerial::ROOT, &self.cluster.clone());
    }

    fn enter_partition(&mut self, number: NodeId) {
        let partition = &mut self.partitions[self.nodes[number].partition];
        partition.total.add(&self.nodes[number].total);
        partition.nodes.push(number);
        partition.is_declared = true;
        self.node_changed(number);
    }

    fn leave_partition(&mut self, number: NodeId) {
        let partition = &mut self.partitions[self.nodes[number].partition];
        partition.total.subtract(&self.nodes[number].total);
        partition.nodes.retain(|&other| other != number);
    }

    fn find_largest_node(&mut self) {
        let sizes = self.nodes.iter().filter(|node| node.is_live).map(|node| node.total.clone());
        self.roster.largest = sizes.reduce(|most, size| most.zip(&size, i64::max));
    }

    pub(super) fn remove_node(&mut self, number: NodeId) {
        if !std::mem::take(&mut self.nodes[number].is_live) {
            return;
        }
        self.leave_partition(number);
        for slot in self.containers.by_age(&self.nodes[number].containers) {
            match self.containers[slot].phase {
                Phase::Stopping => self.vacate(slot),
                _ => self.end_container(slot, Ending::NodeLost),
            }
        }
        if let Some(slot) = self.nodes[number].reserved {
            self.end_container(slot, Ending::NodeLost);
        }
        self.roster.live -= 1;
        self.live.note_lost_node();
        self.node_changed(number);
        self.find_largest_node();
        self.follow_nodes();
    }

    /// A node that shrinks keeps its containers. The label manager's report makes it a relabelling as well.
    /// See `schedule/node-resized-below-its-use`.
    pub(super) fn resize_node(&mut self, number: NodeId, size: &Size) {
        let total = size.resources(&self.config().cluster.types);
        if self.nodes[number].is_live && self.nodes[number].total == total {
            self.resize(QueueSerial::ROOT);
        } else if self.nodes[number].is_live {
            self.leave_partition(number);
            let node = &mut self.nodes[number];
            node.free.add(&total.minus(&node.total));
            node.total = total;
            self.enter_partition(number);
            self.find_largest_node();
            self.resize(QueueSerial::ROOT);
            self.relabel(number, self.nodes[number].partition);
        }
    }

    /// Giving a node the label that it has does nothing: see `events/relabel-to-the-same-label`. Taking
    /// the label from a node that has none counts as a change.
    pub(super) fn replace_label(&mut self, number: NodeId, to: PartitionId) {
        if to == PartitionId::DEFAULT || to != self.nodes[number].partition {
            self.relabel(number, to);
        }
    }

    /// The node's containers stay, and count in the new partition: see `schedule/relabelled-node-takes-its-use-along`.
    /// Its reservation is dropped.
    fn relabel(&mut self, number: NodeId, to: PartitionId) {
        let from = self.nodes[number].partition;
        self.partitions[to].is_declared = true;
        if !self.nodes[number].is_live {
            return;
        }
        self.leave_partition(number);
        self.nodes[number].partition = to;
        self.enter_partition(number);
        self.nodes[number].partition = from;
        for slot in self.containers.by_age(&self.nodes[number].containers) {
            let container = self.containers[slot].clone();
            if container.phase == Phase::Stopping {
                continue;
            }
            for (partition, amounts) in [(from, container.size.scaled(-1)), (to, container.size.clone())] {
                self.add_used(container.app, partition, &amounts);
                if container.ask == AskId::AM {
                    self.add_am_used(container.app, partition, &amounts);
                    self.apps[container.app].attempt.am_partition = to;
                }
            }
        }
        if let Some(slot) = self.nodes[number].reserved {
            self.end_container(slot, Ending::Released);
        }
        self.nodes[number].partition = to;
        self.resize(QueueSerial::ROOT);
    }
}
