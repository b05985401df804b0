//! The beginning and the end of attempts and applications.

use super::ids::{AppId, AskId, NodeId, PartitionId};
use super::state::{AskState, Attempt, Place, Stage};
use super::{Decision, Ending, Engine};
use crate::cluster::Ask;

impl Engine<'_> {
    pub(super) fn new_attempt(&mut self, number: AppId) {
        self.attempts_ever += 1;
        let app = &mut self.apps[number];
        let nodes = &self.nodes;
        let request = |(priority, ask): (AskId, &Ask)| {
            let size = if priority == AskId::AM { &app.am_size } else { &self.nothing };
            let state = AskState::new(
                priority,
                size.clone(),
                ask.nodes.iter().copied().map(NodeId::at).collect(),
                nodes,
                ask.relaxes_locality && ask.constraint.is_none(),
            );
            AskState { duration: ask.duration, is_launched: ask.is_launched, ..state }
        };
        let asks = (0..).map(AskId::at).zip(app.submission.asks.iter()).map(request).collect();
        app.attempt = Attempt {
            asks,
            start: self.attempts_ever,
            am_partition: app.am_label.unwrap_or(PartitionId::DEFAULT),
            ..Attempt::default()
        };
        app.attempt.sorts_nodes = self.queues[app.queue].sorts_nodes;
        app.attempts += 1;
    }

    pub(super) fn start_attempt(&mut self, number: AppId) {
        self.new_attempt(number);
        let verdict = self.fits_parallel_limits(number);
        let is_parked = verdict.is_err();
        match verdict {
            Ok(()) => self.count_parallel(number, 1),
            Err(refusal) => {
                self.users.entry(&self.apps[number].submission.user).or_default().parked.push(number);
                self.pass_over(number, refusal);
            }
        }
        self.join_leaf(number, is_parked);
    }

    /// An AM whose queue was created for it takes that queue's default label only now, after it has been counted.
    pub(super) fn ask_for_am(&mut self, number: AppId) {
        let default = || {
            let queue = &self.config()[self.queues[self.apps[number].queue].id?];
            self.partition(&queue.default_label.as_ref()?.value)
        };
        let partition = self.apps[number].am_label.or_else(default).unwrap_or(PartitionId::DEFAULT);
        let app = &mut self.apps[number];
        app.am_label = Some(partition);
        app.attempt.asks[AskId::AM].partition = partition;
        app.attempt.asks[AskId::AM].was_asked = true;
        self.set_count(number, AskId::AM, 1);
    }

    fn end_attempt(&mut self, number: AppId) {
        let attempt = &self.apps[number].attempt;
        for slot in self.containers.by_age(&attempt.containers).into_iter().chain(attempt.reservations()) {
            self.end_container(slot, Ending::Killed);
        }
        // Its user goes on counting as one who asks until the application is over.
        let leaf = self.apps[number].queue;
        let attempt = &mut self.apps[number].attempt;
        let asks = std::mem::take(&mut attempt.asks);
        let was_parked = attempt.place == Place::Parked;
        attempt.am = None;
        attempt.unmet = 0;
        attempt.containers = Vec::new();
        attempt.growths = Vec::new();
        for ask in asks.iter().filter(|ask| ask.count > 0) {
            self.add_pending(leaf, ask.partition, &ask.size.scaled(-i64::from(ask.count)));
        }
        self.count_work(number);
        self.wake_at(number, None);
        self.leave_leaf(number);
        if was_parked {
            self.forget_parked(number);
        } else {
            self.count_parallel(number, -1);
            self.unpark_after(number);
        }
        self.has_news(number);
    }

    pub(super) fn end_app(&mut self, number: AppId, stage: Stage) {
        self.end_attempt(number);
        self.apps[number].stage = stage;
        self.apps[number].ended_at = Some(self.now);
        self.leave_queues(number);
        if stage == Stage::Killed {
            self.record(number, |_| Decision::Killed);
        }
    }

    /// Takes an application out of its leaf's counts. A draining queue stops when its last one has gone.
    pub(super) fn leave_queues(&mut self, number: AppId) {
        let app = &mut self.apps[number];
        let leaf = app.queue;
        self.queues[leaf].users.stop_asking(app.member, &mut app.is_asking);
        self.unsettle(leaf);
        self.upwards(leaf, |queue| queue.applications -= 1);
        let mut next = Some(leaf);
        while let Some(queue) = next.map(|queue| &self.queues[queue]) {
            if let Some(id) = queue.id.filter(|_| queue.applications == 0) {
                self.live.emptied(id);
            }
            next = queue.parent;
        }
    }

    /// What follows once the scheduler has handled an event in which AM containers began or ended. Losing a node or
    /// being preempted does not count against `am.max-attempts`, so there is always another attempt.
    #[inline(always)]
    pub(super) fn settle_masters(&mut self) {
        while let Some(app) = self.agenda.new_masters.pop() {
            let app = &self.apps[app];
            self.queues[app.queue].users.settle(app.attempt.asks[AskId::AM].partition, false);
        }
        if !self.agenda.lost_masters.is_empty() {
            self.follow_lost_masters();
        }
    }

    fn follow_lost_masters(&mut self) {
        let mut lost = std::mem::take(&mut self.agenda.lost_masters);
        for &app in &lost {
            match self.apps[app].stage {
                Stage::Finishing => self.end_app(app, Stage::Finished),
                _ => self.end_attempt(app),
            }
        }
        lost.retain(|&app| self.apps[app].stage.is_unfinished());
        for &app in &lost {
            self.apps[app].stage = Stage::Accepted;
            self.record(app, |_| Decision::NewAttempt);
            self.start_attempt(app);
        }
        for app in lost.drain(..) {
            self.ask_for_am(app);
        }
        self.agenda.lost_masters = lost;
    }
}
