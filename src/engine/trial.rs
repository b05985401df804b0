//! What only a trial does to its copy of the engine. It also refreshes, kills, moves and submits, as events do.

use super::Engine;
use super::state::Node;
use crate::cluster::{NodeGroup, Size};
use crate::hadoop::Partition;

impl Engine<'_> {
    /// Leaves the rest of the scenario unplayed, and readies the next second for changes.
    pub fn drop_later_events(&mut self) {
        self.agenda.next_event = usize::MAX;
        self.roster.heard = 0;
        self.nodes.truncate(self.roster.registered);
        self.skips.resize(self.queues.len(), self.nodes.len());
        // A store takes the same change by another way.
        self.live.ignore_store();
    }

    /// After [`Self::drop_later_events`].
    pub fn add_node(&mut self, size: &Size, label: &Partition) {
        let group = NodeGroup { count: 1, size: size.clone(), label: label.to_owned(), ..NodeGroup::default() };
        for mut node in Node::all([&group].into_iter(), &self.partitions, &self.config().cluster.types) {
            // No blacklist names it.
            node.name.clear();
            self.nodes.push(node);
        }
        self.skips.resize(self.queues.len(), self.nodes.len());
        self.add_nodes(1);
    }

    /// What follows every event.
    pub fn settle(&mut self) {
        self.settle_masters();
        self.skips.changed_everywhere();
    }
}
