//! The ApplicationMasters. Each asks for its containers when `pace` says that they are due, and again for those that it
//! loses.

use super::ids::{AppId, AskId, ContainerSlot, PartitionId};
use super::state::{App, AppOrder, AskState, Handle, Phase, Stage};
use super::{Allocation, Decision, Ending, Engine, Rejection};
use crate::algorithms::sort;
use crate::cluster::{Order, Size};
use crate::hadoop::{MEMORY, Resources};

impl Engine<'_> {
    /// The heartbeat of an AM without news changes nothing, except that it has its user limit worked out.
    #[inline(never)]
    pub(super) fn master_heartbeats(&mut self) {
        self.wake_masters();
        let mut apps = std::mem::take(&mut self.agenda.with_news);
        apps.sort_unstable();
        for &app in &apps {
            self.apps[app].master.has_news = false;
            match (self.apps[app].stage, self.apps[app].attempt.am) {
                (Stage::Accepted, Some(am)) => self.launch(app, am),
                (Stage::Running, _) if self.apps[app].master.refused.is_none() => self.collect(app),
                (Stage::Running, _) => {}
                _ => {
                    let master = &mut self.apps[app].master;
                    for tasks in &mut master.tasks {
                        tasks.running = 0;
                    }
                    // Their memory serves the next application.
                    master.arrivals = Vec::new();
                    master.endings = Vec::new();
                }
            }
            let master = &mut self.apps[app].master;
            master.arrivals.clear();
            master.endings.clear();
            master.orders.clear();
        }
        apps.clear();
        apps.append(&mut self.agenda.with_news);
        self.agenda.with_news = apps;
        while let Some(leaf) = self.agenda.unsettled.pop() {
            self.queues[leaf].users.is_unsettled = false;
            for partition in self.partitions.keys() {
                let queue = &self.queues[leaf];
                if queue.users.is_stale(partition, false)
                    && queue.active.iter().any(|&(_, app)| self.hears_headroom(app, partition))
                {
                    self.queues[leaf].users.settle(partition, false);
                }
            }
        }
    }

    /// Each reply to an AM has its headroom in every partition that it has asked for.
    #[inline]
    fn hears_headroom(&self, app: AppId, partition: PartitionId) -> bool {
        let app = &self.apps[app];
        let is_alive = app.stage == Stage::Running || app.master.finished_at == Some(self.now);
        is_alive
            && app.master.refused.is_none()
            && app.attempt.asks.iter().rev().any(|ask| ask.was_asked && ask.partition == partition)
    }

    #[inline(never)]
    fn launch(&mut self, number: AppId, am: Handle) {
        let Some(slot) = self.containers.find(am) else { return };
        let app = &mut self.apps[number];
        if app.attempt.registers_at.is_none() {
            for tasks in &mut app.master.tasks {
                tasks.running = 0;
            }
            app.master.started_at.get_or_insert(self.now);
            app.attempt.registers_at = Some(self.now.saturating_add(app.submission.overhead.startup));
            self.containers[slot].is_launched = true;
            self.take_up(slot);
        }
        let app = &mut self.apps[number];
        if let Some(later) = app.attempt.registers_at.filter(|&second| second > self.now) {
            return self.wake_at(number, Some(later));
        }
        app.stage = Stage::Running;
        if app.submission.is_paced() {
            self.begin_pace(number);
        }
        self.ask_for_all(number);
        // One that has nothing to wait for finishes at its next heartbeat.
        self.has_news(number);
    }

    #[inline]
    fn take_up(&mut self, slot: ContainerSlot) {
        self.log.containers_allocated += 1;
        if self.options.keeps_allocations {
            let container = &self.containers[slot];
            let app = container.app;
            let node = container.node;
            let size = container.size.clone();
            self.log.allocations.push(Allocation { at: self.now, app, node, size, is_am: container.ask == AskId::AM });
        }
    }

    fn ask_for_all(&mut self, number: AppId) {
        self.ask(number, (1..self.apps[number].submission.asks.len()).map(AskId::at));
    }

    /// Tells the scheduler how many containers these requests still want. One that is not due yet is left out.
    pub(super) fn ask(&mut self, number: AppId, asks: impl Iterator<Item = AskId>) {
        let app = &self.apps[number];
        let submission = self.apps[number].submission;
        let queue = self.config().find_as_hadoop(&app.queue_name).one();
        let is_due = |&ask: &AskId| app.master.pace.as_ref().is_none_or(|pace| pace.phases[ask].is_due());
        let check = |id: AskId| {
            let ask = &submission.asks[id.index()];
            let label = ask.label.as_deref().or(submission.label.as_deref());
            let (size, partition) = self.check_request(queue, &ask.size, label)?;
            Ok((id, self.granted(&size, None), partition.unwrap_or(PartitionId::DEFAULT)))
        };
        let checked = match asks.filter(is_due).map(check).collect::<Result<Vec<_>, Rejection>>() {
            Ok(checked) => checked,
            Err(rejection) => {
                self.apps[number].master.refused = Some(Box::new(rejection));
                return self.record(number, |_| Decision::RequestRefused);
            }
        };
        for (ask, size, partition) in checked {
            let leaf = self.apps[number].queue;
            let request = &mut self.apps[number].attempt.asks[ask];
            // After a move or a refresh, the same request may come to another size or label.
            if (&request.size, request.partition) != (&size, partition) {
                let count = i64::from(request.count);
                let from = std::mem::replace(&mut request.partition, partition);
                let less = request.size.scaled(-count);
                request.size = size.clone();
                self.add_pending(leaf, from, &less);
                self.add_pending(leaf, partition, &size.scaled(count));
            }
            self.apps[number].attempt.asks[ask].was_asked = true;
            self.set_count(number, ask, self.apps[number].waiting_for(ask));
        }
        self.apps[number].attempt.has_blacklist = !submission.blacklist.is_empty();
        if self.queues[self.apps[number].queue].order == AppOrder::FairBySize && !submission.tasks().is_empty() {
            self.unsort(number);
        }
    }

    #[inline(never)]
    fn collect(&mut self, number: AppId) {
        let now = self.now;
        let is_paced = self.apps[number].master.pace.is_some();
        if is_paced {
            self.count_work(number);
        }
        for at in 0..self.apps[number].master.arrivals.len() {
            let handle = self.apps[number].master.arrivals[at];
            let Some(slot) = self.containers.find(handle) else { continue };
            let container = &mut self.containers[slot];
            let App { attempt, master, .. } = &mut self.apps[number];
            let Some(tasks) = master.tasks.get_mut(container.ask) else {
                self.grow(slot);
                continue;
            };
            let ask = &attempt.asks[container.ask];
            container.phase = Phase::Taken;
            container.is_launched = ask.is_launched;
            tasks.running += 1;
            master.served_at = Some(now);
            if !ask.is_launched {
                self.agenda.timers.expire_at(now.saturating_add(self.live.tuning.expiry_seconds), number, Some(handle));
            } else if let Some(duration) = ask.duration {
                self.agenda.timers.end_at(now.saturating_add(duration.max(1)), container.node, handle);
            }
            self.take_up(slot);
        }
        let master = &mut self.apps[number].master;
        let mut has_lost = false;
        for &(ask, ending) in &master.endings {
            let is_done = ending == Ending::Completed;
            master.tasks[ask].running -= 1;
            master.tasks[ask].done += u32::from(is_done);
            master.completed += u64::from(is_done);
            master.preempted += u64::from(ending == Ending::Preempted);
            has_lost |= !is_done;
        }
        if has_lost {
            self.ask_for_all(number);
        }
        for at in 0..self.apps[number].master.orders.len() {
            if self.apps[number].master.refused.is_none() {
                let (order, count) = self.apps[number].master.orders[at];
                self.obey(number, order, count);
            }
        }
        let app = &self.apps[number];
        if is_paced {
            self.keep_pace(number);
        } else if app.running() == 0 && app.waiting() == 0 && !app.submission.tasks().is_empty() {
            self.finish(number);
        }
    }

    pub(super) fn finish(&mut self, number: AppId) {
        let app = &mut self.apps[number];
        app.stage = Stage::Finishing;
        app.master.finished_at = Some(self.now);
        if let Some((am, slot)) = app.attempt.am.and_then(|am| Some((am, self.containers.find(am)?))) {
            self.agenda.timers.end_at(self.now + 1, self.containers[slot].node, am);
        }
        self.record(number, |_| Decision::Finished);
    }

    /// The containers beside its own that an AM has taken up, oldest first.
    fn tasks_of(&self, app: AppId) -> Vec<ContainerSlot> {
        let mut tasks = self.containers.by_age(&self.apps[app].attempt.containers);
        tasks.retain(|&slot| self.containers[slot].ask != AskId::AM && self.containers[slot].phase == Phase::Taken);
        tasks
    }

    /// Releases the newest containers of some requests, and returns the request of each.
    pub(super) fn give_back(&mut self, app: AppId, count: usize, is_meant: impl Fn(AskId) -> bool) -> Vec<AskId> {
        let mut tasks = self.tasks_of(app);
        tasks.retain(|&slot| is_meant(self.containers[slot].ask));
        let release = |&slot: &ContainerSlot| {
            let ask = self.containers[slot].ask;
            let master = &mut self.apps[app].master;
            master.tasks[ask].running -= 1;
            master.completed += 1;
            self.end_container(slot, Ending::Released);
            ask
        };
        tasks[tasks.len().saturating_sub(count)..].iter().map(release).collect()
    }

    fn obey(&mut self, app: AppId, order: &Order, count: usize) {
        match order {
            Order::Release => {
                for ask in self.give_back(app, count, |_| true) {
                    self.apps[app].master.tasks[ask].done += 1;
                }
            }
            Order::Increase(size) => {
                for (slot, size) in self.new_sizes(app, count, size, i64::max) {
                    self.ask_to_grow(slot, &size);
                }
            }
            Order::Decrease(size) => {
                for (slot, size) in self.new_sizes(app, count, size, i64::min) {
                    let less = size.minus(&self.containers[slot].size);
                    self.nodes[self.containers[slot].node].free.subtract(&less);
                    self.change_size(slot, &less);
                    self.add_used(app, self.nodes[self.containers[slot].node].partition, &less);
                }
            }
        }
    }

    /// The first `count` containers that `size` would change, with what each is granted. One too large is left out.
    fn new_sizes(
        &self,
        app: AppId,
        count: usize,
        size: &Size,
        pick: fn(i64, i64) -> i64,
    ) -> Vec<(ContainerSlot, Resources)> {
        let size = size.resources(&self.config().cluster.types);
        let queue = self.config().find_as_hadoop(&self.apps[app].queue_name).one();
        let wanted = self.tasks_of(app).into_iter().map(|slot| (slot, self.containers[slot].size.zip(&size, pick)));
        let changed =
            wanted.filter(|(slot, size)| *size != self.containers[*slot].size && !self.containers[*slot].is_growing);
        changed
            .take(count)
            .filter_map(|(slot, size)| Some((slot, self.config().cluster.granted(&size, &self.largest(queue)).ok()?)))
            .collect()
    }

    /// The difference is asked for like a container of its own, on the same node, after all other requests.
    /// See `events/container-grows-on-its-node`.
    fn ask_to_grow(&mut self, slot: ContainerSlot, size: &Resources) {
        self.containers[slot].is_growing = true;
        let container = &self.containers[slot];
        let app = container.app;
        let more = size.minus(&container.size).positive();
        if more.is_zero() {
            return;
        }
        let request = AskState::new(container.ask, more, [container.node].into(), &self.nodes, false);
        let attempt = &mut self.apps[app].attempt;
        let ask = attempt.asks.push_and_get_key(AskState {
            partition: container.partition(),
            grows: Some(self.containers.handle(slot)),
            ..request
        });
        attempt.growths.push(ask);
        sort::by_key(&mut attempt.growths, |&ask| (attempt.asks[ask].priority, attempt.asks[ask].grows));

        self.set_count(app, ask, 1);
    }

    /// Adds a granted difference to its container, or gives it back if that has ended.
    fn grow(&mut self, difference: ContainerSlot) {
        let app = self.containers[difference].app;
        let ask = self.containers[difference].ask;
        let attempt = &mut self.apps[app].attempt;
        attempt.growths.retain(|&other| other != ask);
        let target = attempt.asks[ask].grows.and_then(|target| self.containers.find(target));
        if let Some(slot) = target.filter(|&slot| self.containers[slot].phase == Phase::Taken) {
            let more = std::mem::replace(&mut self.containers[difference].size, self.nothing.clone());
            attempt.memory -= more[MEMORY];
            self.containers[slot].is_growing = false;
            self.change_size(slot, &more);
        }
        self.end_container(difference, Ending::Released);
    }

    fn change_size(&mut self, slot: ContainerSlot, more: &Resources) {
        let container = &mut self.containers[slot];
        container.size.add(more);
        let app = container.app;
        let node = container.node;
        let size = container.size.clone();
        self.apps[app].attempt.memory += more[MEMORY];
        self.unsort(app);
        self.node_changed(node);
        self.record(app, |_| Decision::Resized { node, size });
    }
}
