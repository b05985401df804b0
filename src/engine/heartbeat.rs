//! The nodes' heartbeats. One that cannot change anything is not played.

use std::ops::Range;

use super::effort::Step;
use super::ids::{ContainerSlot, NodeId, PartitionId, QueueSerial};
use super::offer::{Locality, Offer, Walk};
use super::state::{Handle, Phase};
use super::{Ending, Engine};

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn node_heartbeats(&mut self) {
        let (mut ends, mut sick) = self.agenda.timers.take_node_news(self.now);
        // Looking them all up at once overlaps the waits for memory.
        ends.retain(|&(_, container)| self.containers.find(container).is_some());
        let mut rest = &ends[..];
        let rounds = self.live.tuning.asynchronous_rounds;
        while self.roster.heard < self.roster.registered {
            let with_news = rest.first().map(|&(node, _)| node).into_iter().chain(sick.last().copied()).min();
            let earlier = self.roster.heard..with_news.map_or(self.roster.registered, NodeId::index);
            let offered = if rounds.is_none() { self.next_to_offer(earlier) } else { None };
            let Some(node) = offered.or(with_news) else { break };
            let (own, later) = rest.split_at(rest.iter().take_while(|&&(other, _)| other == node).count());
            rest = later;
            self.roster.heard = node.index() + 1;
            if sick.pop_if(|other| *other == node).is_some() {
                self.remove_node(node);
            } else if self.nodes[node].is_live {
                for &(_, container) in own {
                    self.report_end(container);
                }
                if rounds.is_none() {
                    self.schedule(node);
                }
            }
            self.settle_masters();
        }
        self.roster.heard = usize::MAX;
        self.agenda.timers.recycle(ends);
        if let Some(rounds) = rounds {
            self.schedule_between_heartbeats(rounds);
        }
    }

    /// The first of some nodes on which something could be placed.
    #[inline]
    pub(super) fn next_to_offer(&self, mut nodes: Range<usize>) -> Option<NodeId> {
        let is_multi_node = self.live.tuning.is_multi_node;
        // In multi-node placement, any node's heartbeat returns to every reservation.
        if self.skips.is_off() || is_multi_node && self.roster.reserved > 0 {
            return nodes.next().map(NodeId::at);
        }
        let stalled = self.skips.stalled();
        if self.queues[QueueSerial::ROOT].accounts.iter().all(|account| account.pending.is_zero())
            || self.partitions.len() == 1 && stalled.is_some_and(|nodes| nodes.is_any_node())
        {
            return if self.roster.reserved == 0 { None } else { self.skips.next_reserved(nodes) };
        }
        loop {
            let node = if is_multi_node { NodeId::at(nodes.next()?) } else { self.skips.next_open(nodes.clone())? };
            match stalled {
                Some(alike) if self.nodes[node].reserved.is_none() && self.is_alike(alike, node) => {
                    nodes.start = node.index() + 1;
                }
                _ => return Some(node),
            }
        }
    }

    #[inline]
    fn report_end(&mut self, container: Handle) {
        match self.containers.find(container) {
            Some(slot) if self.containers[slot].phase == Phase::Stopping => self.vacate(slot),
            Some(slot) => self.end_container(slot, Ending::Completed),
            None => {}
        }
    }

    /// Hadoop: `CapacityScheduler.allocateContainersToNode`.
    fn schedule(&mut self, node: NodeId) {
        let most = self.live.tuning.per_heartbeat;
        let most_anywhere = self.live.tuning.off_switch_per_heartbeat;
        let mut placed = 0;
        let mut anywhere = 0;
        loop {
            let before = self.skips.stamp();
            let Some(locality) = self.place_one(node) else { return };
            placed += 1;
            anywhere += i32::from(locality == Locality::Anywhere);
            // A proposal that was refused would only be made again.
            let is_futile = self.skips.stamp() == before;
            if is_futile || anywhere >= most_anywhere || most.is_some_and(|most| placed >= most) {
                return;
            }
        }
    }

    /// `None` unless a container was proposed: a reservation ends the heartbeat too.
    #[inline(always)]
    pub(super) fn place_one(&mut self, node: NodeId) -> Option<Locality> {
        let partition = self.nodes[node].partition;
        let mut offer = Offer { partition, is_loan: false, node: Some(node) };
        self.log.effort.add(Step::Visit, 1);
        if self.live.tuning.is_multi_node {
            offer.node = offer.node.filter(|_| self.partitions[partition].nodes.len() == 1);
            if !self.open_partition(partition) {
                return None;
            }
        } else if self.nodes[node].reserved.is_some() {
            self.return_to_reservation(node);
            if self.profile.ends_heartbeat_at_reservation() {
                return None;
            }
        }
        if offer.node.is_some() && (self.nodes[node].reserved.is_some() || !self.skips.is_open(node)) {
            return None;
        }
        let before = self.skips.stamp();
        let mut walk = Walk::new(offer, &self.nothing);
        self.offer(&mut walk);
        if walk.proposal.is_none() && self.partitions[partition].is_lent {
            walk.offer.is_loan = true;
            self.offer(&mut walk);
            let mut below = walk.proposal.map(|it| self.apps[it.app].queue);
            while let Some(parent) = below.and_then(|queue| self.queues[queue].parent) {
                self.queues[parent].accounts[partition].is_known = true;
                below = Some(parent);
            }
        }
        if let Some(proposal) = &walk.proposal {
            self.commit(proposal, walk.offer);
        }
        if offer.node.is_none() && walk.proposal.is_none() && !self.profile.reserves_last_node() {
            self.drop_needless_reservation(walk.offer);
        }
        if self.skips.stamp() == before {
            // A proposal that `commit` refuses has found room, and so says nothing about nodes without.
            let alike = self.alike(&walk).filter(|_| walk.proposal.is_none() || offer.node.is_none());
            self.skips.note_stall(alike);
        }
        walk.proposal.as_ref().filter(|proposal| !proposal.reserves).map(|proposal| proposal.locality)
    }

    /// In multi-node placement: returns to the partition's reservations, and says whether anything new is placed.
    #[inline(never)]
    fn open_partition(&mut self, partition: PartitionId) -> bool {
        let is_full = self.relative_use(QueueSerial::ROOT, partition) >= 1.0
            && self.queues[QueueSerial::ROOT].accounts[partition].killable.is_zero();
        let searches = !is_full || self.profile.searches_full_partitions();
        if self.profile.searches_full_partitions() || is_full && self.profile.returns_to_reservations_when_full() {
            for node in self.reserved_nodes(Some(partition)) {
                self.return_to_reservation(node);
            }
        }
        searches
    }

    /// Multi-node placement in 3.2: an offer that comes to nothing drops a reservation that it met and that is not needed.
    /// See `schedule/multi-node-reservation-met-by-a-loan`.
    #[inline(never)]
    fn drop_needless_reservation(&mut self, offer: Offer) {
        let is_met_and_needless = |&slot: &ContainerSlot| {
            let (app, ask, _) = self.containers[slot].place();
            let mut parents = self.lineage(self.apps[app].queue).skip(1);
            self.apps[app].attempt.asks[ask].count == 0 && parents.all(|it| self.is_asking(&self.queues[it], offer))
        };
        let reserved = self.reserved_nodes(Some(offer.partition)).into_iter();
        if let Some(slot) = reserved.filter_map(|node| self.nodes[node].reserved).find(is_met_and_needless) {
            self.end_container(slot, Ending::Released);
        }
    }

    /// Hadoop: `CapacityScheduler.allocateFromReservedContainer`.
    fn return_to_reservation(&mut self, node: NodeId) {
        let Some(slot) = self.nodes[node].reserved else { return };
        let offer = Offer { partition: self.nodes[node].partition, is_loan: false, node: Some(node) };
        let container = &self.containers[slot];
        if self.apps[container.app].attempt.asks[container.ask].count == 0 {
            return self.end_container(slot, Ending::Released);
        }
        let mut walk = Walk::new(offer, &self.nothing);
        self.offer_to_reservation(slot, &mut walk);
        if let Some(proposal) = &walk.proposal {
            self.commit(proposal, offer);
        }
    }

    /// Milliseconds between sorts of the nodes, or 0 for a sort at each offer.
    pub(super) fn sorting_interval(&self) -> i64 {
        self.live.tuning.node_sorting.values().copied().min().unwrap_or(0)
    }
}
