//! Applications and their users.

use super::EngineView;
use crate::cluster::{Ask, Submission};
use crate::engine::ids::{AppId, PartitionId, QueueSerial};
use crate::engine::state::Place;
use crate::engine::{App, Refusal, Rejection, Stage, Why};
use crate::hadoop::Resources;
use crate::queues::Queue;

#[derive(Clone, Copy)]
pub struct AppView<'e> {
    pub id: AppId,
    pub submission: &'e Submission,
    pub stage: Stage,
    /// Its leaf. Root while it is rejected.
    pub queue: QueueSerial,
    pub rejection: Option<&'e Rejection>,
    /// Why its AM's request was invalid, after which that does nothing more.
    pub refused_request: Option<&'e Rejection>,
    pub started_at: Option<u32>,
    pub finished_at: Option<u32>,
    /// When it left the scheduler, whether it finished or was killed.
    pub ended_at: Option<u32>,
    pub attempts: u32,
    /// The containers that its AM knows to have completed.
    pub completed: u64,
    /// The containers that its AM knows to have been preempted.
    pub preempted: u64,
    /// The containers that preemption has killed, whether its AM heard of it or not.
    pub preemptions: u64,
    /// Its queue's lifetime killed it.
    pub has_expired: bool,
    pub has_outlived_booking: bool,
    pub am_size: &'e Resources,
    /// The name of its queue in the state store, by which recovery looks for it. No reply of the API tells that.
    pub stored_queue: Option<&'e str>,
    app: &'e App<'e>,
}

/// An application's user, in its leaf and in one partition.
pub struct UserView<'e> {
    pub used: &'e Resources,
    pub limit: Resources,
    /// How many users share the leaf's AM limit.
    pub sharing_ams: u32,
}

/// The request that an application waits for.
#[derive(Clone, Copy)]
pub struct Wanted<'e> {
    /// As the submission has it.
    pub ask: &'e Ask,
    pub partition: PartitionId,
    /// Rounded as it will be granted.
    pub size: &'e Resources,
}

impl<'e> AppView<'e> {
    /// Its containers, without its AM.
    pub fn running(self) -> u64 {
        self.app.running()
    }

    /// When it last took up a container, other than its AM's.
    pub fn served_at(self) -> Option<u32> {
        self.app.master.served_at
    }

    /// Each of its requests after the AM's, with the size that Hadoop has made of it, once its AM has asked.
    pub fn granted_sizes(self) -> impl Iterator<Item = (&'e Ask, &'e Resources)> {
        let all = self.submission.asks.iter().zip(&self.app.attempt.asks).skip(1);
        all.filter(|(_, state)| state.was_asked).map(|(ask, state)| (ask, &state.size))
    }

    /// The containers that it has yet to get.
    pub fn waiting(self) -> u64 {
        self.app.waiting()
    }

    /// Whether an AM of its has had a container, at which the ResourceManager stores the attempt.
    pub fn has_stored_attempt(self) -> bool {
        self.app.attempt.am.is_some() || self.attempts > 1
    }
}

impl<'e> EngineView<'e> {
    /// Those submitted so far, in order.
    pub fn apps(self) -> impl ExactSizeIterator<Item = AppView<'e>> + DoubleEndedIterator + Clone {
        self.app_ids().map(move |app| self.app(app))
    }

    pub fn app_ids(self) -> impl ExactSizeIterator<Item = AppId> + DoubleEndedIterator + Clone + use<> {
        (0..self.0.apps.len()).map(AppId::at)
    }

    pub fn is_submitted(self, app: AppId) -> bool {
        app.index() < self.0.apps.len()
    }

    pub fn app(self, id: AppId) -> AppView<'e> {
        let app = &self.0.apps[id];
        AppView {
            id,
            submission: app.submission,
            stage: app.stage,
            queue: app.queue,
            rejection: app.rejection.as_deref(),
            refused_request: app.master.refused.as_deref(),
            started_at: app.master.started_at,
            finished_at: app.master.finished_at,
            ended_at: app.ended_at,
            attempts: app.attempts,
            completed: app.master.completed,
            preempted: app.master.preempted,
            preemptions: app.preemptions,
            has_expired: app.has_expired,
            has_outlived_booking: app.has_outlived_booking,
            am_size: &app.am_size,
            stored_queue: app.stored_queue.as_deref(),
            app,
        }
    }

    /// An application's queue as the ResourceManager reports it: the path, or the bare name if that finds none now.
    pub fn recorded_queue(self, app: AppId) -> &'e str {
        let name = &self.0.apps[app].queue_name;
        self.config().find_as_hadoop(name).one().map_or(name, |queue| &queue.path)
    }

    /// An application's leaf. For one that was rejected, it is the queue that it was bound for, or else root.
    pub fn bound_for(self, app: AppId) -> QueueSerial {
        let app = &self.0.apps[app];
        if app.stage != Stage::Rejected {
            return app.queue;
        }
        let names = [&app.queue_name, &*app.submission.queue];
        let queue = names.into_iter().find_map(|name| self.config().find(name).one());
        queue.map_or(QueueSerial::ROOT, |queue| self.serial(queue.id))
    }

    /// What an application's containers hold in a partition, its AM's too. Reservations do not count.
    pub fn held_by(self, app: AppId, partition: PartitionId) -> Resources {
        self.0.held_by(app, partition)
    }

    pub fn wanted(self, app: AppId) -> Option<Wanted<'e>> {
        let app = &self.0.apps[app];
        let ask = app.attempt.first_unmet()?;
        Some(Wanted { ask: &app.submission.asks[ask.priority.index()], partition: ask.partition, size: &ask.size })
    }

    /// Why an application is not getting on. `None` for one that has ended, or that has all it asked for.
    pub fn why(self, app: AppId) -> Option<Why> {
        self.0.probe(app, true)
    }

    /// As [`Self::why`], but quick: it does not play on, and so takes a standstill for a short wait.
    pub fn why_at_a_glance(self, app: AppId) -> Option<Why> {
        self.0.probe(app, false)
    }

    /// What each test of the request that it waits for says by itself, as if the application were activated.
    pub fn refusals(self, app: AppId) -> Vec<Refusal> {
        self.0.refusals(app)
    }

    /// Whether a container of this much memory could be placed for it now.
    pub fn has_room_for_a_task(self, app: AppId, memory: i64) -> bool {
        self.0.has_room_for_a_task(app, memory)
    }

    /// The partition in which an application's AM counts against the limits, once it is activated.
    pub fn activated_in(self, app: AppId) -> Option<PartitionId> {
        let attempt = &self.0.apps[app].attempt;
        (attempt.place == Place::Active).then_some(attempt.am_partition)
    }

    /// Whether `max-parallel-apps` holds it back.
    pub fn is_parked(self, app: AppId) -> bool {
        self.0.is_parked(app)
    }

    pub fn user_of(self, app: AppId, partition: PartitionId) -> UserView<'e> {
        let app = &self.0.apps[app];
        let users = &self.0.queues[app.queue].users;
        UserView {
            used: &users.members[app.member].parts[partition].used,
            limit: users.limit(app.member, partition, false),
            sharing_ams: users.sharing_ams(&self.config().profile),
        }
    }

    pub fn groups(self, user: &str) -> &'e [String] {
        self.0.groups(user)
    }

    pub fn may_submit(self, queue: &Queue, user: &str) -> bool {
        self.0.may_submit(queue, user)
    }
}
