//! The embedded scheduler: it plays a [`Workload`] a second at a time, and gives what the CapacityScheduler would.
//!
//! `state` holds the counters, indexed by dense numbers, and `accounts` keeps them in step. `clock` runs each second:
//! `events` (with `nodes` and `resize`), the nodes' heartbeats (`heartbeat`), the AMs' (`master`), then `preemption`.
//! An application comes in through `admission` and `activation`, and leaves through `attempts`. A heartbeat is an
//! `offer`, which walks the tree to a proposal that `commit` tests and books. Each test of a request gives a typed
//! [`Refusal`], and `why` puts the same tests to a waiting application without changing anything. `trace` and `usage`
//! keep what reports need. `found` puts a snapshot in place, and `trial` is what can be tried on a copy of the engine.
//! `booking` is the reservation system, and `tenants` has the limits of a tenants file.

mod accounts;
mod activation;
mod admission;
mod attempts;
mod audit;
mod booking;
mod clock;
mod commit;
mod events;
mod found;
mod heartbeat;
mod master;
mod nodes;
mod offer;
mod preemption;
mod refusal;
mod resize;
mod standstill;
mod state;
mod tenants;
mod trace;
mod trial;
mod usage;
mod why;

use std::collections::{BTreeMap, HashMap};

pub use booking::{Booked, Plan, Unbookable};
pub use events::{Request, Unfulfilled};
pub use refusal::{Refusal, Rejection};
pub use state::{App, Node, Partition, QueueState, Slot, Stage};
pub use trace::{Allocation, Decision, Ending, TraceEntry};
pub use usage::{Curve, Series, Usage};
pub use why::Why;

use crate::cluster::{Action, NodeGroup, NodeLabel, Workload};
use crate::hadoop::{Calculator, Release, Resources};
use crate::queues::{Config, Limits, Live, ResourceLimits, Sizing, Totals};
use crate::settings::Settings;
use heartbeat::Stall;
use state::{Containers, Scale, Timers, UserState};

/// What is played.
#[derive(Clone, Copy)]
pub struct Setup<'w> {
    pub settings: &'w Settings,
    /// One that Hadoop starts on.
    pub config: &'w Config,
    /// One for each of the workload's refreshes.
    pub refreshes: &'w [Settings],
    pub nodes: &'w [NodeGroup],
    pub labels: &'w [NodeLabel],
    pub labels_enabled: bool,
    pub users: &'w BTreeMap<String, Vec<String>>,
    pub workload: &'w Workload,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub keeps_allocations: bool,
    pub keeps_decisions: bool,
    /// Plays even the heartbeats that can change nothing. The result is the same.
    pub plays_every_heartbeat: bool,
}

#[derive(Clone)]
pub struct Engine<'w> {
    pub setup: Setup<'w>,
    pub live: Live<'w>,
    pub sizing: Sizing,
    /// The default partition first.
    pub partitions: Vec<Partition>,
    /// By serial number, so root is 0. A queue that a refresh deletes stays here.
    pub queues: Vec<QueueState>,
    /// Those submitted so far, in order.
    pub apps: Vec<App<'w>>,
    pub requests: Vec<Request>,
    pub plans: Vec<Plan>,
    /// Those admitted, by their number in the workload.
    pub bookings: BTreeMap<usize, Booked>,
    pub allocations: Vec<Allocation>,
    pub decisions: Vec<TraceEntry>,
    pub containers_allocated: u64,
    /// The second being played, and between seconds the next one.
    pub now: u32,
    /// The queue on which a round of preemption failed: a managed parent with no child, or a leaf with a namesake.
    stopped_preemption: Option<usize>,
    /// Nothing would ever change again.
    pub is_at_end: bool,
    pub live_nodes: i64,
    pub options: Options,
    release: Release,
    calculator: Calculator,
    reach: ResourceLimits,
    /// All partitions together.
    cluster: Resources,
    nothing: Resources,
    /// The minimum allocation.
    smallest: Resources,
    /// Every node that the scenario ever has; those up to `nodes_added` have registered.
    pub nodes: Vec<Node>,
    nodes_added: usize,
    /// For each node, whether it has room or a reservation, and so is worth a heartbeat.
    open: Vec<bool>,
    largest_node: Option<Resources>,
    lends: bool,
    containers: Containers,
    users: HashMap<&'w str, UserState>,
    timers: Timers,
    /// The node whose heartbeat is being played, plus one; 0 before the first.
    nodes_heard: usize,
    next_event: usize,
    attempts_ever: u64,
    /// Counts everything that could make a later heartbeat go otherwise.
    changes: u64,
    stall: Option<Stall>,
    /// Counts those of the changes that are not confined to one node or queue.
    era: u64,
    reservations: usize,
    /// Applications whose AM container was just allocated, or has just ended.
    new_masters: Vec<usize>,
    lost_masters: Vec<usize>,
    with_news: Vec<usize>,
    /// Leaves whose user limit may have changed in this second.
    unsettled: Vec<usize>,
    /// Queues whose use, demand or size has changed since [`Self::take_touched`].
    touched: Vec<usize>,
    preemption: preemption::History,
    standstill: standstill::Standstill,
}

impl<'w> Engine<'w> {
    /// With the first nodes registered, and no second played.
    pub fn new(setup: Setup<'w>, options: Options) -> Self {
        let config = setup.config;
        let sizing = Sizing::new(config, &Totals::new());
        let nothing = config.cluster.types.zero().clone();
        let partitions = Partition::all(&setup, &nothing);
        let added = setup.workload.events.iter().filter_map(|event| match &event.action {
            Action::AddNodes(group) => Some(group),
            _ => None,
        });
        let nodes = Node::all(setup.nodes.iter().chain(added), &partitions, &config.cluster.types);
        let mut engine = Self {
            setup,
            live: Live::new(setup.settings, config.clone()),
            reach: ResourceLimits::new(config, &sizing),
            sizing,
            lends: partitions.iter().any(|partition| partition.is_lent),
            partitions,
            queues: Vec::new(),
            apps: Vec::with_capacity(setup.workload.apps.len()),
            requests: Vec::new(),
            plans: Vec::new(),
            bookings: BTreeMap::new(),
            allocations: Vec::new(),
            decisions: Vec::new(),
            containers_allocated: 0,
            now: 0,
            stopped_preemption: None,
            is_at_end: false,
            options,
            release: config.release,
            calculator: config.calculator(),
            cluster: nothing.clone(),
            nothing,
            smallest: config.cluster.minimum_allocation.clone(),
            open: vec![false; nodes.len()],
            nodes,
            nodes_added: 0,
            live_nodes: 0,
            largest_node: None,
            containers: Containers::new(),
            users: HashMap::new(),
            timers: Timers::new(),
            nodes_heard: 0,
            next_event: 0,
            attempts_ever: 0,
            changes: 0,
            stall: None,
            era: offer::NEVER + 1,
            reservations: 0,
            new_masters: Vec::new(),
            lost_masters: Vec::new(),
            with_news: Vec::new(),
            unsettled: Vec::new(),
            touched: Vec::new(),
            preemption: preemption::History::default(),
            standstill: Default::default(),
        };
        engine.follow_tree();
        if setup.workload.end().is_some() {
            // The follower's first round comes before the nodes have registered.
            engine.open_plans();
            engine.follow_plans();
        }
        engine.add_nodes(setup.nodes.iter().map(|group| group.count as usize).sum());
        engine
    }

    pub fn config(&self) -> &Config {
        &self.live.config
    }

    pub fn node_name(&self, node: usize) -> &str {
        &self.nodes[node].name
    }

    /// An application's queue as the ResourceManager reports it: the path, or the bare name if that finds none now.
    pub fn recorded_queue(&self, app: usize) -> &str {
        let name = &self.apps[app].queue_name;
        self.config().find_as_hadoop(name).one().map_or(name, |queue| &queue.path)
    }

    /// Whether an AM of its has had a container, at which the ResourceManager stores the attempt.
    pub fn has_stored_attempt(&self, app: usize) -> bool {
        let app = &self.apps[app];
        app.attempt.am.is_some() || app.attempts > 1
    }

    /// What an application's containers hold in a partition, its AM's too. Reservations do not count.
    pub fn held_by(&self, app: usize, partition: usize) -> Resources {
        let all = self.apps[app].attempt.containers.iter().map(|&slot| &self.containers[slot]);
        self.config()
            .cluster
            .types
            .sum(all.filter(|one| self.nodes[one.node()].partition == partition).map(|one| &one.size))
    }

    pub fn partition(&self, label: &str) -> Option<usize> {
        self.partitions.iter().position(|partition| partition.name == label)
    }

    /// `None` for a parent, and for a leaf that a refresh has deleted.
    pub fn limits(&self, queue: usize) -> Option<Limits<'_>> {
        Limits::of(self.config(), &self.sizing, &self.config()[self.queues[queue].id?])
    }

    /// The queue, then its ancestors up to root.
    pub fn lineage(&self, queue: usize) -> impl Iterator<Item = usize> + Clone + use<'_, 'w> {
        std::iter::successors(Some(queue), |&queue| self.queues[queue].parent)
    }

    #[inline(always)]
    fn scale(&self) -> Scale<'_> {
        Scale { calculator: self.calculator, total: &self.cluster }
    }

    fn scale_in(&self, partition: usize) -> Scale<'_> {
        Scale { calculator: self.calculator, total: &self.partitions[partition].total }
    }

    pub fn groups(&self, user: &str) -> &'w [String] {
        self.setup.users.get(user).map_or(&[], Vec::as_slice)
    }
}
