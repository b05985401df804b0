//! Keeps the counters of nodes, applications, users and queues in step as containers come and go.

use super::effort::Step;
use super::ids::{AppId, AskId, ContainerSlot, NodeId, PartitionId, QueueSerial};
use super::skips::Opening;
use super::state::{AppOrder, Container, List, Phase, QueueState, Scale};
use super::{Decision, Ending, Engine};
use crate::hadoop::{MEMORY, Resources};

impl Engine<'_> {
    /// Adds to the use of an application's user, its leaf and all above it. `amounts` may be negative.
    ///
    /// Hadoop: `AbstractLeafQueue.allocateResource`.
    pub(super) fn add_used(&mut self, app: AppId, partition: PartitionId, amounts: &Resources) {
        let leaf = self.apps[app].queue;
        let member = self.apps[app].member;
        let profile = self.profile;
        self.log.effort.add(Step::Container, 1);
        let scale = Scale { calculator: self.calculator, total: &self.partitions[partition].total.clone() };
        self.queues[leaf]
            .users
            .add_used(member, partition, amounts, |used| scale.calculator.ratio(profile, used, scale.total));
        self.unsettle(leaf);
        let queues = self.queues.as_mut_slice();
        let mut next = Some(leaf);
        let mut ticket = None;
        while let Some(queue) = next {
            let state = &mut queues[queue];
            self.log.touch(queue);
            self.skips.changed_in(queue);
            let account = &mut state.accounts[partition];
            if let Some(of_child) = ticket {
                account.line.enter(of_child);
            }
            account.used.add(amounts);
            next = state.parent;
            ticket = account.waits.then(|| account.standing.ticket(&account.used, scale, profile));
        }
    }

    #[inline(always)]
    pub(super) fn add_pending(&mut self, leaf: QueueSerial, partition: PartitionId, amounts: &Resources) {
        let mut next = Some(leaf);
        while let Some(queue) = next {
            let state = &mut self.queues[queue];
            self.log.touch(queue);
            self.skips.changed_in(queue);
            let pending = &mut state.accounts[partition].pending;
            let was_idle = pending.is_zero();
            pending.add(amounts);
            next = state.parent;
            if was_idle != pending.is_zero() {
                self.take_place(queue, partition);
                // Lent partitions serve the default one's requests too.
                if partition == PartitionId::DEFAULT && self.lends {
                    for other in self.partitions.keys().skip(1) {
                        self.take_place(queue, other);
                    }
                }
            }
        }
    }

    pub(super) fn add_am_used(&mut self, app: AppId, partition: PartitionId, amounts: &Resources) {
        let leaf = &mut self.queues[self.apps[app].queue];
        let member = self.apps[app].member;
        leaf.accounts[partition].am_used.add(amounts);
        leaf.users.members[member].parts[partition].am_used.add(amounts);
    }

    /// Calls `change` on a queue and each of its ancestors.
    #[inline]
    pub(super) fn upwards(&mut self, queue: QueueSerial, mut change: impl FnMut(&mut QueueState)) {
        let mut next = Some(queue);
        while let Some(queue) = next {
            change(&mut self.queues[queue]);
            self.skips.changed_in(queue);
            next = self.queues[queue].parent;
        }
    }

    /// Something has changed that could make an offer to a leaf, and so to its ancestors, go otherwise.
    pub(super) fn changed_in(&mut self, leaf: QueueSerial) {
        self.upwards(leaf, |_| {});
    }

    #[inline(always)]
    pub(super) fn unsettle(&mut self, leaf: QueueSerial) {
        if !std::mem::replace(&mut self.queues[leaf].users.is_unsettled, true) {
            self.agenda.unsettled.push(leaf);
        }
    }

    /// Sets how many containers a request still wants.
    pub(super) fn set_count(&mut self, number: AppId, ask: AskId, count: u32) {
        let app = &mut self.apps[number];
        let leaf = app.queue;
        let request = &mut app.attempt.asks[ask];
        let before = std::mem::replace(&mut request.count, count);
        let partition = request.partition;
        let more = request.size.scaled(i64::from(count) - i64::from(before));
        app.attempt.unmet = app.attempt.unmet + usize::from(count > 0) - usize::from(before > 0);
        if before == 0 && count > 0 {
            self.queues[leaf].users.start_asking(app.member, &mut app.is_asking, &self.profile);
        } else if app.attempt.unmet == 0 {
            self.queues[leaf].users.stop_asking(app.member, &mut app.is_asking);
        }
        self.unsettle(leaf);
        self.add_pending(leaf, partition, &more);
    }

    /// Under a fair order, has the application's place worked out again before the next offer.
    #[inline]
    pub(super) fn unsort(&mut self, app: AppId) {
        let leaf = &mut self.queues[self.apps[app].queue];
        if leaf.order != AppOrder::Fifo && !std::mem::replace(&mut self.apps[app].attempt.needs_sorting, true) {
            leaf.unsorted.push(app);
        }
    }

    /// Notes whether a node is worth a heartbeat, after its room or its reservation has changed.
    #[inline(always)]
    pub(super) fn node_changed(&mut self, number: NodeId) {
        let node = &self.nodes[number];
        let has_room = self.calculator.fits(&self.smallest, &node.free.plus(&node.killable));
        let opening = match (node.is_live, node.reserved, has_room) {
            (true, Some(_), _) => Opening::Reserved,
            (true, None, true) => Opening::Room,
            _ => Opening::None,
        };
        self.skips.node_changed(number, opening);
        self.partitions[node.partition].is_sorted = false;
    }

    /// Adds to what is reserved; the reservation's own size, or its negative.
    pub(super) fn add_reserved(&mut self, app: AppId, partition: PartitionId, amounts: &Resources) {
        let reserved = &mut self.apps[app].attempt.reserved;
        if reserved.is_empty() {
            *reserved = vec![self.nothing.clone(); self.partitions.len()].into();
        }
        reserved[partition].add(amounts);
        self.upwards(self.apps[app].queue, |queue| {
            queue.accounts[partition].reserved.add(amounts);
            if partition == PartitionId::DEFAULT {
                queue.unreservable.add(amounts);
            }
        });
    }

    /// Frees a node of its reservation. The queues still count it as used.
    pub(super) fn lift_reservation(&mut self, slot: ContainerSlot) {
        let (app, ask, node) = self.containers[slot].place();
        let request = &mut self.apps[app].attempt.asks[ask];
        request.reservations.retain(|&other| other != slot);
        request.starved = 0;
        if request.reservations.is_empty() {
            request.most_reservations = 0;
        }
        self.add_reserved(app, self.nodes[node].partition, &self.containers[slot].size.scaled(-1));
        self.nodes[node].reserved = None;
        self.roster.reserved -= 1;
        self.node_changed(node);
    }

    /// Ends a container or a reservation, if it has not ended yet.
    ///
    /// Hadoop: `CapacityScheduler.completedContainerInternal`.
    pub(super) fn end_container(&mut self, slot: ContainerSlot, ending: Ending) {
        let (app, ask, node) = self.containers[slot].place();
        let phase = self.containers[slot].phase;
        let partition = self.nodes[node].partition;
        let less = self.containers[slot].size.scaled(-1);
        match phase {
            Phase::Stopping | Phase::Gone => return,
            Phase::Reserved => {
                self.record(app, |_| Decision::Unreserved { node });
                self.lift_reservation(slot);
                self.containers.remove(slot);
            }
            Phase::Allocated | Phase::Taken => {
                self.record(app, |_| Decision::Ended { node, size: less.scaled(-1), ending });
                self.leave_attempt(slot, ending);
                self.stop_on_node(slot, ending);
            }
        }
        self.unsort(app);
        self.add_used(app, partition, &less);
        // The AM never heard of it, so the scheduler asks again on its behalf.
        if phase == Phase::Allocated && ending != Ending::Released {
            self.set_count(app, ask, self.apps[app].attempt.asks[ask].count + 1);
        }
        // A reservation for a container's growth ends with the container.
        let is_for_this = |&reserved: &ContainerSlot| {
            let (app, ask, _) = self.containers[reserved].place();
            self.apps[app].attempt.asks[ask].grows == Some(self.containers.handle(slot))
        };
        if let Some(reserved) =
            self.nodes[node].reserved.filter(|_| self.containers[slot].is_growing).filter(is_for_this)
        {
            self.end_container(reserved, ending);
        }
    }

    fn leave_attempt(&mut self, slot: ContainerSlot, ending: Ending) {
        let Container { phase, is_killable_in_queue, .. } = self.containers[slot];
        let (app, ask, node) = self.containers[slot].place();
        let attempt = &mut self.apps[app].attempt;
        attempt.memory -= self.containers[slot].size[MEMORY];
        self.containers.delist(slot, List::OfApp, &mut attempt.containers);
        if ask == AskId::AM && ending != Ending::Killed {
            self.agenda.lost_masters.push(app);
        } else if ask != AskId::AM && phase == Phase::Taken && ending != Ending::Released {
            self.apps[app].master.endings.push((ask, ending));
            self.has_news(app);
        }
        self.apps[app].preemptions += u64::from(ending == Ending::Preempted);
        if is_killable_in_queue {
            let partition = self.nodes[node].partition;
            let size = self.containers[slot].size.clone();
            self.upwards(self.apps[app].queue, |queue| queue.accounts[partition].killable.subtract(&size));
        }
    }

    /// A node that has reported a container as running is told at its next heartbeat, and confirms at the one after.
    fn stop_on_node(&mut self, slot: ContainerSlot, ending: Ending) {
        let node = self.containers[slot].node;
        let next_heartbeat = self.now + u32::from(node.index() < self.roster.heard);
        let is_reported = || self.containers[slot].is_launched && self.containers[slot].since + 1 < next_heartbeat;
        if !matches!(ending, Ending::Completed | Ending::NodeLost) && is_reported() {
            self.containers[slot].phase = Phase::Stopping;
            self.agenda.timers.end_at(next_heartbeat + 1, node, self.containers.handle(slot));
        } else {
            self.vacate(slot);
        }
    }

    /// Gives a container's room back to its node.
    #[inline(always)]
    pub(super) fn vacate(&mut self, slot: ContainerSlot) {
        let number = self.containers[slot].node;
        let is_killable = self.containers[slot].is_killable;
        let node = &mut self.nodes[number];
        let size = &self.containers[slot].size;
        node.free.add(size);
        if is_killable {
            node.killable.subtract(size);
        }
        self.containers.delist(slot, List::OfNode, &mut node.containers);
        self.containers.remove(slot);
        self.node_changed(number);
    }

    #[inline]
    pub(super) fn has_news(&mut self, app: AppId) {
        if !std::mem::replace(&mut self.apps[app].master.has_news, true) {
            self.agenda.with_news.push(app);
        }
    }
}
