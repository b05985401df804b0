//! Keeps the counters of nodes, applications, users and queues in step as containers come and go.

use super::offer::NEVER;
use super::state::{AppOrder, Container, List, Phase, QueueState, Scale};
use super::{Decision, Ending, Engine};
use crate::hadoop::{MEMORY, Resources};

impl Engine<'_> {
    /// Adds to the use of an application's user, its leaf and all above it. `amounts` may be negative.
    ///
    /// Hadoop: `AbstractLeafQueue.allocateResource`.
    pub(super) fn add_used(&mut self, app: usize, partition: usize, amounts: &Resources) {
        let leaf = self.apps[app].queue;
        let member = self.apps[app].member;
        let release = self.release;
        let scale = Scale { calculator: self.calculator, total: &self.partitions[partition].total.clone() };
        self.queues[leaf]
            .users
            .add_used(member, partition, amounts, |used| scale.calculator.ratio(release, used, scale.total));
        self.unsettle(leaf);
        self.changes += 1;
        let queues = &mut self.queues[..];
        let mut next = Some(leaf);
        let mut ticket = None;
        while let Some(queue) = next {
            let state = &mut queues[queue];
            state.touch(queue, &mut self.touched);
            let slot = &mut state.slots[partition];
            if let Some(of_child) = ticket {
                slot.line.enter(of_child);
            }
            slot.used.add(amounts);
            next = state.parent;
            ticket = slot.waits.then(|| slot.ticket(scale, release));
        }
    }

    #[inline(always)]
    pub(super) fn add_pending(&mut self, leaf: usize, partition: usize, amounts: &Resources) {
        let mut next = Some(leaf);
        self.changes += 1;
        while let Some(queue) = next {
            let state = &mut self.queues[queue];
            state.touch(queue, &mut self.touched);
            let pending = &mut state.slots[partition].pending;
            let was_idle = pending.is_zero();
            pending.add(amounts);
            next = state.parent;
            if was_idle != pending.is_zero() {
                // Lent partitions serve the default one's requests too.
                let others =
                    if partition == 0 && self.lends { 0..self.partitions.len() } else { partition..partition + 1 };
                for partition in others {
                    self.take_place(queue, partition);
                }
            }
        }
    }

    pub(super) fn add_am_used(&mut self, app: usize, partition: usize, amounts: &Resources) {
        let leaf = &mut self.queues[self.apps[app].queue];
        let member = self.apps[app].member;
        leaf.slots[partition].am_used.add(amounts);
        leaf.users.members[member].parts[partition].am_used.add(amounts);
    }

    /// Calls `change` on a queue and each of its ancestors.
    #[inline(always)]
    pub(super) fn upwards(&mut self, queue: usize, mut change: impl FnMut(&mut QueueState)) {
        let mut next = Some(queue);
        self.changes += 1;
        while let Some(queue) = next.map(|queue| &mut self.queues[queue]) {
            change(queue);
            queue.fruitless_in = NEVER;
            next = queue.parent;
        }
    }

    /// Calls `visit` on each queue whose use, demand or size has changed since the last call.
    pub fn take_touched(&mut self, in_order: bool, mut visit: impl FnMut(&Self, usize)) {
        if in_order {
            self.touched.sort_unstable_by(|a, b| b.cmp(a));
        }
        while let Some(queue) = self.touched.pop() {
            self.queues[queue].is_touched = false;
            visit(self, queue);
        }
    }

    #[inline(always)]
    pub(super) fn unsettle(&mut self, leaf: usize) {
        if !std::mem::replace(&mut self.queues[leaf].users.is_unsettled, true) {
            self.unsettled.push(leaf);
        }
    }

    /// Sets how many containers a request still wants.
    pub(super) fn set_count(&mut self, number: usize, ask: usize, count: u32) {
        let app = &mut self.apps[number];
        let leaf = app.queue;
        let request = &mut app.attempt.asks[ask];
        let before = std::mem::replace(&mut request.count, count);
        let partition = request.partition;
        let more = request.size.scaled(i64::from(count) - i64::from(before));
        app.attempt.unmet = app.attempt.unmet + usize::from(count > 0) - usize::from(before > 0);
        if before == 0 && count > 0 {
            self.queues[leaf].users.start_asking(app.member, &mut app.is_asking);
        } else if app.attempt.unmet == 0 {
            self.queues[leaf].users.stop_asking(app.member, &mut app.is_asking);
        }
        self.unsettle(leaf);
        self.add_pending(leaf, partition, &more);
    }

    /// Under a fair order, has the application's place worked out again before the next offer.
    #[inline]
    pub(super) fn unsort(&mut self, app: usize) {
        let leaf = &mut self.queues[self.apps[app].queue];
        if leaf.order != AppOrder::Fifo && !std::mem::replace(&mut self.apps[app].attempt.needs_sorting, true) {
            leaf.unsorted.push(app);
        }
    }

    /// Notes whether a node is worth a heartbeat, after its room or its reservation has changed.
    #[inline(always)]
    pub(super) fn node_changed(&mut self, number: usize) {
        let node = &self.nodes[number];
        let has_room = self.calculator.fits(&self.smallest, &node.free.plus(&node.killable));
        self.open[number] = node.is_live & (node.reserved.is_some() | has_room);
        self.partitions[node.partition].is_sorted = false;
        self.changes += 1;
    }

    /// Adds to what is reserved; the reservation's own size, or its negative.
    pub(super) fn add_reserved(&mut self, app: usize, partition: usize, amounts: &Resources) {
        let reserved = &mut self.apps[app].attempt.reserved;
        if reserved.is_empty() {
            *reserved = vec![self.nothing.clone(); self.partitions.len()];
        }
        reserved[partition].add(amounts);
        self.upwards(self.apps[app].queue, |queue| {
            queue.slots[partition].reserved.add(amounts);
            if partition == 0 {
                queue.unreservable.add(amounts);
            }
        });
    }

    /// Frees a node of its reservation. The queues still count it as used.
    pub(super) fn lift_reservation(&mut self, slot: usize) {
        let (app, ask, node) = self.containers[slot].place();
        let request = &mut self.apps[app].attempt.asks[ask];
        request.reservations.retain(|&other| other != slot);
        request.starved = 0;
        if request.reservations.is_empty() {
            request.most_reservations = 0;
        }
        self.add_reserved(app, self.nodes[node].partition, &self.containers[slot].size.scaled(-1));
        self.nodes[node].reserved = None;
        self.reservations -= 1;
        self.node_changed(node);
    }

    /// Ends a container or a reservation, if it has not ended yet.
    ///
    /// Hadoop: `CapacityScheduler.completedContainerInternal`.
    pub(super) fn end_container(&mut self, slot: usize, ending: Ending) {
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
        let is_for_this = |&reserved: &usize| {
            let (app, ask, _) = self.containers[reserved].place();
            self.apps[app].attempt.asks[ask].grows == Some(self.containers.handle(slot))
        };
        if let Some(reserved) =
            self.nodes[node].reserved.filter(|_| self.containers[slot].is_growing).filter(is_for_this)
        {
            self.end_container(reserved, ending);
        }
    }

    fn leave_attempt(&mut self, slot: usize, ending: Ending) {
        let Container { phase, is_killable_in_queue, .. } = self.containers[slot];
        let (app, ask, node) = self.containers[slot].place();
        let attempt = &mut self.apps[app].attempt;
        attempt.memory -= self.containers[slot].size[MEMORY];
        self.containers.delist(slot, List::OfApp, &mut attempt.containers);
        if ask == 0 && ending != Ending::Killed {
            self.lost_masters.push(app);
        } else if ask > 0 && phase == Phase::Taken && ending != Ending::Released {
            self.apps[app].master.endings.push((ask, ending));
            self.has_news(app);
        }
        self.apps[app].preemptions += u64::from(ending == Ending::Preempted);
        if is_killable_in_queue {
            let partition = self.nodes[node].partition;
            let size = self.containers[slot].size.clone();
            self.upwards(self.apps[app].queue, |queue| queue.slots[partition].killable.subtract(&size));
        }
    }

    /// A node that has reported a container as running is told at its next heartbeat, and confirms at the one after.
    fn stop_on_node(&mut self, slot: usize, ending: Ending) {
        let node = self.containers[slot].node();
        let next_heartbeat = self.now + u32::from(node < self.nodes_heard);
        let is_reported = || self.containers[slot].is_launched && self.containers[slot].since + 1 < next_heartbeat;
        if !matches!(ending, Ending::Completed | Ending::NodeLost) && is_reported() {
            self.containers[slot].phase = Phase::Stopping;
            self.timers.end_at(next_heartbeat + 1, node, self.containers.handle(slot));
        } else {
            self.vacate(slot);
        }
    }

    /// Gives a container's room back to its node.
    #[inline(always)]
    pub(super) fn vacate(&mut self, slot: usize) {
        let number = self.containers[slot].node();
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
    pub(super) fn has_news(&mut self, app: usize) {
        if !std::mem::replace(&mut self.apps[app].master.has_news, true) {
            self.with_news.push(app);
        }
    }
}
