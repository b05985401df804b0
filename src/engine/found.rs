//! Puts an application in place as a snapshot found it. No limit is tested: the real scheduler has done that.

use super::ids::{AppId, AskId, NodeId, PartitionId, QueueSerial};
use super::offer::{Locality, Offer, Proposal};
use super::state::{Phase, Stage, Tasks};
use super::{Decision, Engine, Refusal, Rejection};
use crate::cluster::{Action, Standing, Submission};

impl<'w> Engine<'w> {
    /// The leaf with this path, created if it has to be.
    pub(super) fn leaf_at(&mut self, path: &str) -> Result<QueueSerial, Rejection> {
        match self.config().find(path).one() {
            Some(queue) if queue.is_leaf() => Ok(self.serial(queue.id)),
            Some(queue) => self.leaf_named(&queue.name.clone()),
            None => {
                let created = self.live.to_create(path).and_then(|new| self.create(new));
                created.or_else(|_| self.leaf_named(path))
            }
        }
    }

    /// Whether this event is a `found`, and the next is not. The queues then take stock.
    pub(super) fn is_last_found(&self, event: usize) -> bool {
        let workload = self.setup.workload;
        let action = |at: usize| workload.events.get(at).map(|event| &event.action);
        let is_found = |at| matches!(action(at), Some(&Action::Submit(app)) if workload.apps[app].found.is_some());
        is_found(event) && !is_found(event + 1)
    }

    /// Once all are in place, it shows which of those that are held back no known limit accounts for.
    pub(super) fn mark_unknown_limits(&mut self) {
        for app in self.apps.keys() {
            if self.is_parked(app) && self.fits_parallel_limits(app).is_ok() {
                self.apps[app].held_back = Some(Box::new(Refusal::UnknownParallelApps));
            }
        }
    }

    pub(super) fn restore(&mut self, submission: &'w Submission, standing: &Standing) {
        let number = self.enrol(submission);
        let leaf = match self.leaf_at(&submission.queue) {
            Ok(leaf) => leaf,
            Err(rejection) => return self.apps[number].rejection = Some(Box::new(rejection)),
        };
        let queue = self.queues[leaf].id.map(|id| &self.live.config[id]);
        let name = queue.map_or(&*submission.queue, |queue| self.live.config.name_for_hadoop(queue)).to_owned();
        let types = &self.live.config.cluster.types;
        let partition = self.label_of(submission, AskId::AM);
        let app = &mut self.apps[number];
        app.stage = Stage::Accepted;
        app.queue = leaf;
        app.queue_name = name;
        app.is_on_record = true;
        app.am_size = submission.asks[0].size.resources(types);
        app.am_label = Some(partition);
        app.priority = submission.priority.unwrap_or(0);
        app.master.tasks = vec![Tasks::default(); submission.asks.len()].into();
        if let Some(id) = self.queues[leaf].id {
            self.live.occupy(id);
        }
        self.upwards(leaf, |queue| queue.applications += 1);
        self.record(number, |_| Decision::Accepted);
        self.new_attempt(number);
        self.stand(number, standing);
        self.ask_for_am(number);
        self.take_nodes(number, AskId::AM);
        if self.apps[number].attempt.am.is_some() {
            self.resume(number);
        }
    }

    fn label_of(&self, submission: &Submission, ask: AskId) -> PartitionId {
        submission.asks[ask.index()]
            .label
            .as_deref()
            .and_then(|label| self.partition(label))
            .unwrap_or(PartitionId::DEFAULT)
    }

    fn stand(&mut self, number: AppId, standing: &Standing) {
        let leaf = self.apps[number].queue;
        let is_parked = matches!(standing, Standing::HeldByParallelApps);
        if is_parked {
            self.users.entry(&self.apps[number].submission.user).or_default().parked.push(number);
        } else {
            self.count_parallel(number, 1);
        }
        self.line_up_in_leaf(number, is_parked);
        let app = &self.apps[number];
        let refusal = match standing {
            Standing::Activated => {
                let at = self.queues[leaf].waiting.iter().position(|&(_, other)| other == number);
                if let Some(at) = at {
                    self.let_start(leaf, at);
                }
                return;
            }
            Standing::HeldByParallelApps => return,
            Standing::HeldByAmLimit { limit: None, .. } => return,
            Standing::HeldByAmLimit { is_users, limit: Some(limit) } => {
                let queue = &self.queues[leaf];
                let partition = app.attempt.am_partition;
                let wanted = app.am_size.clone();
                let limit = limit.resources(&self.config().cluster.types);
                let own = &queue.users.members[app.member].parts[partition].am_used;
                match is_users {
                    true => Refusal::UserAmLimit { partition, limit, used: own.clone(), wanted },
                    false => Refusal::QueueAmLimit {
                        partition,
                        limit,
                        used: queue.accounts[partition].am_used.clone(),
                        wanted,
                    },
                }
            }
        };
        self.apps[number].held_back = Some(Box::new(refusal));
    }

    /// Its AM runs, and has asked for everything.
    fn resume(&mut self, number: AppId) {
        let submission = self.apps[number].submission;
        for (ask, written) in submission.asks.iter().enumerate().skip(1) {
            let ask = AskId::at(ask);
            let size = written.size.resources(&self.config().cluster.types);
            let partition = self.label_of(submission, ask);
            let request = &mut self.apps[number].attempt.asks[ask];
            request.size = size;
            request.partition = partition;
            request.was_asked = true;
            self.set_count(number, ask, written.count);
            self.take_nodes(number, ask);
            self.apps[number].master.tasks[ask].running = written.runs_on.len() as u32;
        }
        let app = &mut self.apps[number];
        app.stage = Stage::Running;
        app.master.started_at = Some(self.now);
        app.attempt.has_blacklist = !submission.blacklist.is_empty();
        app.master.arrivals.clear();
        for slot in app.attempt.containers.clone() {
            let container = &mut self.containers[slot];
            container.phase = Phase::Taken;
            container.is_launched = true;
            let node = container.node;
            let ask = container.ask;
            if let Some(duration) = submission.asks[ask.index()].duration.filter(|_| ask != AskId::AM) {
                self.agenda.timers.end_at(self.now.saturating_add(duration.max(1)), node, self.containers.handle(slot));
            }
        }
    }

    fn take_nodes(&mut self, app: AppId, ask: AskId) {
        let written = &self.apps[app].submission.asks[ask.index()];
        let request = &self.apps[app].attempt.asks[ask];
        let size = request.size.clone();
        let asked = request.partition;
        let running = written.runs_on.iter().map(|&node| (NodeId::at(node), false));
        for (node, reserves) in running.chain(written.reserved_on.iter().map(|&node| (NodeId::at(node), true))) {
            let partition = self.nodes[node].partition;
            let offer = Offer {
                partition,
                is_loan: asked == PartitionId::DEFAULT && partition != PartitionId::DEFAULT,
                node: Some(node),
            };
            let proposal = Proposal {
                app,
                ask,
                node,
                locality: Locality::Anywhere,
                reserves,
                from: None,
                gives_up: None,
                kills: 0,
            };
            match reserves {
                true if self.nodes[node].reserved.is_some() => continue,
                true => self.reserve(&proposal, offer, size.clone()),
                false => self.allocate(&proposal, offer, &size),
            }
            self.add_used(app, partition, &size);
            self.unsort(app);
        }
    }
}
