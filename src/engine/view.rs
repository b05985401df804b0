//! All that other folders can read of an engine. Nothing here changes it, and its counters stay its own.

use super::ids::{AppId, NodeId, PartitionId, QueueSerial};
use super::{Allocation, Booked, Engine, Plan, Refusal, Rejection, Request, Setup, SizeBounds, Stage, Why};
use crate::cluster::{Ask, Submission};
use crate::hadoop::{Partition, Resources};
use crate::queues::{Config, Limits, Live, Queue, QueueId, Sizing};

/// The cluster at one moment, as a ResourceManager's pages would show it.
#[derive(Clone, Copy)]
pub struct EngineView<'e>(pub(super) &'e Engine<'e>);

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
    app: &'e super::App<'e>,
}

#[derive(Clone, Copy)]
pub struct QueueView<'e> {
    pub serial: QueueSerial,
    /// `None` once a refresh has deleted it.
    pub id: Option<QueueId>,
    pub path: &'e str,
    pub parent: Option<QueueSerial>,
    pub is_leaf: bool,
    pub active_apps: usize,
    /// Those that an AM limit holds back.
    pub pending_apps: usize,
    /// What the other queues left a leaf when it was last offered a node. Its AM limit rests on this.
    pub current_limit: &'e Resources,
}

/// A queue in one partition.
#[derive(Clone, Copy)]
pub struct AccountView<'e> {
    /// With what is reserved.
    pub used: &'e Resources,
    pub pending: &'e Resources,
    pub reserved: &'e Resources,
    pub am_used: &'e Resources,
    pub guaranteed: &'e Resources,
    pub maximum: &'e Resources,
}

#[derive(Clone, Copy)]
pub struct PartitionView<'e> {
    pub id: PartitionId,
    pub name: &'e Partition,
    /// The cluster has this label by now.
    pub is_declared: bool,
    pub total: &'e Resources,
    /// Those in service.
    pub nodes: &'e [NodeId],
}

#[derive(Clone, Copy)]
pub struct NodeView<'e> {
    /// As a scenario calls it.
    pub name: &'e str,
    /// Its real name, or else `name`.
    pub host: &'e str,
    pub partition: PartitionId,
    pub total: &'e Resources,
    pub free: &'e Resources,
    pub is_live: bool,
    pub is_reserved: bool,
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

impl Engine<'_> {
    pub fn view(&self) -> EngineView<'_> {
        EngineView(self)
    }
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

/// The cluster as a whole.
impl<'e> EngineView<'e> {
    /// An engine of its own to try things on.
    pub fn fork(self) -> Engine<'e> {
        self.0.clone()
    }

    pub fn setup(self) -> Setup<'e> {
        self.0.setup
    }

    pub fn live(self) -> &'e Live<'e> {
        &self.0.live
    }

    pub fn config(self) -> &'e Config {
        self.0.config()
    }

    pub fn sizing(self) -> &'e Sizing {
        &self.0.sizing
    }

    /// The second being played, and between seconds the next one.
    pub fn now(self) -> u32 {
        self.0.now
    }

    /// Nothing would ever change again.
    pub fn is_at_end(self) -> bool {
        self.0.is_at_end
    }

    pub fn has_later_events(self) -> bool {
        self.0.agenda.next_event < self.0.setup.workload.events.len()
    }

    pub fn requests(self) -> &'e [Request] {
        &self.0.log.requests
    }

    /// Those that were kept, and that nobody has taken.
    pub fn allocations(self) -> &'e [Allocation] {
        &self.0.log.allocations
    }

    pub fn containers_allocated(self) -> u64 {
        self.0.log.containers_allocated
    }

    /// Preemption is on, and its last round chose a container or may do so as a reservation ages.
    pub fn is_preempting(self) -> bool {
        self.0.live.tuning.preemption.is_some() && !self.0.preemption.is_resting
    }

    /// The queue on which a round of preemption has failed.
    pub fn preemption_failed_on(self) -> Option<QueueView<'e>> {
        self.0.preemption.failed_on.map(|queue| self.queue(queue))
    }

    /// Those admitted, each with its place in the workload.
    pub fn bookings(self) -> impl Iterator<Item = (usize, &'e Booked)> {
        self.0.reservation_system.bookings.iter().map(|(&number, booked)| (number, booked))
    }

    pub fn booking(self, number: usize) -> Option<&'e Booked> {
        self.0.reservation_system.bookings.get(&number)
    }

    pub fn plan_of(self, booked: &Booked) -> &'e Plan {
        &self.0.reservation_system.plans[booked.plan]
    }

    pub fn plan_named(self, name: &str) -> Option<&'e Plan> {
        self.0.plan_named(name).map(|plan| &self.0.reservation_system.plans[plan])
    }
}

/// Applications and their users.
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
        (attempt.place == super::state::Place::Active).then_some(attempt.am_partition)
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

/// Queues.
impl<'e> EngineView<'e> {
    /// Parents first, and with those that a refresh has deleted.
    pub fn queues(self) -> impl ExactSizeIterator<Item = QueueView<'e>> + Clone {
        self.0.queues.keys().map(move |queue| self.queue(queue))
    }

    pub fn serial(self, queue: QueueId) -> QueueSerial {
        self.0.serial(queue)
    }

    pub fn queue(self, serial: QueueSerial) -> QueueView<'e> {
        let queue = &self.0.queues[serial];
        QueueView {
            serial,
            id: queue.id,
            path: &queue.path,
            parent: queue.parent,
            is_leaf: queue.is_leaf,
            active_apps: queue.active_apps(),
            pending_apps: queue.waiting.len(),
            current_limit: &queue.current_limit,
        }
    }

    pub fn account(self, queue: QueueSerial, partition: PartitionId) -> AccountView<'e> {
        let super::state::Account { used, pending, reserved, am_used, guaranteed, maximum, .. } =
            &self.0.queues[queue].accounts[partition];
        AccountView { used, pending, reserved, am_used, guaranteed, maximum }
    }

    /// The queue, then its ancestors up to root.
    pub fn lineage(self, queue: QueueSerial) -> impl Iterator<Item = QueueSerial> + Clone + use<'e> {
        self.0.lineage(queue)
    }

    /// `None` for a parent, and for a leaf that a refresh has deleted.
    pub fn limits(self, queue: QueueSerial) -> Option<Limits<'e>> {
        self.0.limits(queue)
    }

    /// The leaf's AM limit as Hadoop would work it out now.
    pub fn am_limit(self, leaf: QueueSerial, partition: PartitionId) -> Resources {
        self.0.am_limit(leaf, partition)
    }

    /// That of a user whose weight is 1.
    pub fn user_am_limit(self, leaf: QueueSerial, partition: PartitionId) -> Resources {
        self.weighted_am_limit(leaf, partition, 1.0)
    }

    pub fn weighted_am_limit(self, leaf: QueueSerial, partition: PartitionId, weight: f32) -> Resources {
        self.0.user_am_limit(leaf, partition, weight)
    }

    /// An amount rounded down to a multiple of the minimum allocation, as a queue's limit is.
    pub fn in_whole_containers(self, amounts: &Resources) -> Resources {
        self.0.resource_limits.whole(amounts)
    }

    pub fn size_bounds(self, queue: Option<&Queue>, resource: usize) -> SizeBounds {
        self.0.size_bounds(queue, resource)
    }

    /// The largest container that a queue takes on these nodes.
    pub fn largest(self, queue: Option<&Queue>) -> Resources {
        self.0.largest(queue)
    }
}

/// Partitions and their nodes.
impl<'e> EngineView<'e> {
    /// The default one first.
    pub fn partitions(self) -> impl ExactSizeIterator<Item = PartitionView<'e>> + Clone {
        self.partition_ids().map(move |partition| self.partition(partition))
    }

    pub fn partition_ids(self) -> impl ExactSizeIterator<Item = PartitionId> + Clone + use<> {
        (0..self.0.partitions.len()).map(PartitionId::at)
    }

    pub fn partition(self, id: PartitionId) -> PartitionView<'e> {
        let super::PartitionState { name, is_declared, total, nodes, .. } = &self.0.partitions[id];
        PartitionView { id, name, is_declared: *is_declared, total, nodes }
    }

    pub fn partition_named(self, label: &Partition) -> Option<PartitionId> {
        self.0.partition(label)
    }

    /// Of all partitions together.
    pub fn total(self) -> &'e Resources {
        &self.0.cluster
    }

    pub fn free_in(self, partition: PartitionId) -> Resources {
        self.0.free_in(partition)
    }

    /// Each reserved node of a partition, with the application and the size that it is kept for.
    pub fn reservations_in(self, partition: PartitionId) -> impl Iterator<Item = (NodeId, AppId, &'e Resources)> {
        self.0.partitions[partition].nodes.iter().filter_map(move |&node| {
            let container = &self.0.containers[self.0.nodes[node].reserved?];
            Some((node, container.app, &container.size))
        })
    }

    /// Every node that the scenario ever has.
    pub fn nodes(self) -> impl Iterator<Item = NodeView<'e>> + Clone {
        self.0.nodes.keys().map(move |node| self.node(node))
    }

    pub fn live_nodes(self) -> i64 {
        self.0.roster.live
    }

    pub fn node(self, id: NodeId) -> NodeView<'e> {
        let node = &self.0.nodes[id];
        NodeView {
            name: &node.name,
            host: &node.host,
            partition: node.partition,
            total: &node.total,
            free: &node.free,
            is_live: node.is_live,
            is_reserved: node.reserved.is_some(),
        }
    }

    /// The nodes that a request names. In a trial, which drops later events, some may be missing.
    pub fn nodes_named(self, ask: &'e Ask) -> impl Iterator<Item = NodeView<'e>> {
        ask.nodes.iter().filter(move |&&node| node < self.0.nodes.len()).map(move |&node| self.node(NodeId::at(node)))
    }

    /// How much of a size a node has free, in the resource that it lacks most.
    pub fn nearness(self, node: NodeId, size: &Resources) -> f64 {
        self.0.nearness(node, size)
    }
}
