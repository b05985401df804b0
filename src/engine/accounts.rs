//! Keeps the counters of nodes, applications, users and queues in step as containers come and go.

use super::state::{AppOrder, Container, Phase};
use super::{Decision, Ending, Engine};
use crate::hadoop::{MEMORY, Resources};

impl Engine<'_> {
    /// Adds to the use of an application's user, its leaf and all above it. `amounts` may be negative.
    pub(super) fn book(&mut self, app: usize, partition: usize, amounts: &Resources) {
        let (leaf, member) = (self.apps[app].queue, self.apps[app].member);
        let (calculator, release, total) = (self.calculator, self.release, &self.partitions[partition].total);
        self.queues[leaf].users.book(member, partition, amounts, |used| calculator.ratio(release, used, total));
        self.unsettle(leaf);
        let mut next = Some(leaf);
        while let Some(queue) = next {
            self.queues[queue].slots[partition].used.add(amounts);
            if self.queues[queue].slots[partition].ticket.is_some() {
                self.take_place(queue, partition);
            }
            self.touch(queue);
            next = self.queues[queue].parent;
        }
    }

    pub(super) fn book_pending(&mut self, leaf: usize, partition: usize, amounts: &Resources) {
        let mut next = Some(leaf);
        while let Some(queue) = next {
            let pending = &mut self.queues[queue].slots[partition].pending;
            let was_idle = pending.is_zero();
            pending.add(amounts);
            if was_idle != pending.is_zero() {
                // Lent partitions serve the default one's requests too.
                let others =
                    if partition == 0 && self.lends { 0..self.partitions.len() } else { partition..partition + 1 };
                others.for_each(|partition| self.take_place(queue, partition));
            }
            self.touch(queue);
            next = self.queues[queue].parent;
        }
    }

    pub(super) fn book_am(&mut self, app: usize, partition: usize, amounts: &Resources) {
        let (leaf, member) = (&mut self.queues[self.apps[app].queue], self.apps[app].member);
        leaf.slots[partition].am_used.add(amounts);
        leaf.users.members[member].parts[partition].am_used.add(amounts);
    }

    /// Calls `change` on a queue and each of its ancestors.
    pub(super) fn upwards(&mut self, queue: usize, mut change: impl FnMut(&mut super::QueueState)) {
        let mut next = Some(queue);
        while let Some(queue) = next {
            change(&mut self.queues[queue]);
            self.changed(queue);
            next = self.queues[queue].parent;
        }
    }

    #[inline(always)]
    pub(super) fn touch(&mut self, queue: usize) {
        self.changed(queue);
        if !std::mem::replace(&mut self.queues[queue].is_touched, true) {
            self.touched.push(queue);
        }
    }

    /// Calls `visit` on each queue whose use, demand or size has changed since the last call.
    pub fn take_touched(&mut self, mut visit: impl FnMut(&Self, usize)) {
        self.touched.sort_unstable_by(|a, b| b.cmp(a));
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
        let (leaf, request) = (app.queue, &mut app.attempt.asks[ask]);
        let before = std::mem::replace(&mut request.count, count);
        let (partition, more) = (request.partition, request.size.scaled(i64::from(count) - i64::from(before)));
        app.attempt.unmet = app.attempt.unmet + usize::from(count > 0) - usize::from(before > 0);
        if before == 0 && count > 0 {
            self.queues[leaf].users.start_asking(app.member, &mut app.is_asking);
        } else if app.attempt.unmet == 0 {
            self.queues[leaf].users.stop_asking(app.member, &mut app.is_asking);
        }
        self.unsettle(leaf);
        self.book_pending(leaf, partition, &more);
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
    #[inline]
    pub(super) fn node_changed(&mut self, number: usize) {
        let node = &self.nodes[number];
        self.open[number] = node.is_live && (node.reserved.is_some() || self.has_room(number));
        self.partitions[node.partition].is_sorted = false;
        self.changes += 1;
    }

    #[inline]
    pub(super) fn has_room(&self, node: usize) -> bool {
        let node = &self.nodes[node];
        self.calculator.fits(&self.config().cluster.minimum_allocation, &node.free.plus(&node.killable))
    }

    /// Adds to what is reserved; the reservation's own size, or its negative.
    pub(super) fn book_reserved(&mut self, app: usize, partition: usize, amounts: &Resources) {
        let reserved = &mut self.apps[app].attempt.reserved;
        reserved.resize(self.partitions.len(), self.nothing.clone());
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
        let Container { app, ask, node, .. } = self.containers[slot];
        let request = &mut self.apps[app].attempt.asks[ask];
        request.reservations.retain(|&other| other != slot);
        request.starved = 0;
        if request.reservations.is_empty() {
            request.most_reservations = 0;
        }
        self.book_reserved(app, self.nodes[node].partition, &self.containers[slot].size.scaled(-1));
        (self.nodes[node].reserved, self.reservations) = (None, self.reservations - 1);
        self.node_changed(node);
    }

    /// Ends a container or a reservation, if it has not ended yet.
    pub(super) fn end_container(&mut self, slot: usize, ending: Ending) {
        let Container { app, ask, node, phase, .. } = self.containers[slot];
        let (partition, less) = (self.nodes[node].partition, self.containers[slot].size.scaled(-1));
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
        self.book(app, partition, &less);
        // The AM never heard of it, so the scheduler asks again on its behalf.
        if phase == Phase::Allocated && ending != Ending::Released {
            self.set_count(app, ask, self.apps[app].attempt.asks[ask].count + 1);
        }
        // A reservation for a container's growth ends with the container.
        let is_for_this = |&reserved: &usize| {
            let Container { app, ask, .. } = self.containers[reserved];
            phase != Phase::Reserved && self.apps[app].attempt.asks[ask].grows == Some(self.containers.handle(slot))
        };
        if let Some(reserved) = self.nodes[node].reserved.filter(is_for_this) {
            self.end_container(reserved, ending);
        }
    }

    fn leave_attempt(&mut self, slot: usize, ending: Ending) {
        let Container { app, ask, in_app, phase, node, is_killable, .. } = self.containers[slot];
        let attempt = &mut self.apps[app].attempt;
        attempt.memory -= self.containers[slot].size[MEMORY];
        attempt.containers.swap_remove(in_app);
        if let Some(&moved) = attempt.containers.get(in_app) {
            self.containers[moved].in_app = in_app;
        }
        if ask == 0 && ending != Ending::Killed {
            self.lost_masters.push(app);
        } else if ask > 0 && phase == Phase::Taken && ending != Ending::Released {
            self.apps[app].master.endings.push((ask, ending));
            self.has_news(app);
        }
        self.apps[app].preemptions += u64::from(ending == Ending::Preempted);
        if is_killable {
            let (partition, size) = (self.nodes[node].partition, self.containers[slot].size.clone());
            self.upwards(self.apps[app].queue, |queue| queue.slots[partition].killable.subtract(&size));
        }
    }

    /// A node that has reported a container as running is told at its next heartbeat, and confirms at the one after.
    fn stop_on_node(&mut self, slot: usize, ending: Ending) {
        let Container { node, launched_at, .. } = self.containers[slot];
        let next_heartbeat = self.now + u32::from(node < self.nodes_heard);
        let is_reported = launched_at.is_some_and(|at| at + 1 < next_heartbeat);
        if is_reported && !matches!(ending, Ending::Completed | Ending::NodeLost) {
            self.containers[slot].phase = Phase::Stopping;
            self.timers.end_at(next_heartbeat + 1, node, self.containers.handle(slot));
        } else {
            self.vacate(slot);
        }
    }

    /// Gives a container's room back to its node.
    pub(super) fn vacate(&mut self, slot: usize) {
        let Container { node: number, in_node, is_killable, .. } = self.containers[slot];
        let (node, size) = (&mut self.nodes[number], &self.containers[slot].size);
        node.free.add(size);
        if is_killable {
            node.killable.subtract(size);
        }
        node.containers.swap_remove(in_node);
        if let Some(&moved) = node.containers.get(in_node) {
            self.containers[moved].in_node = in_node;
        }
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
