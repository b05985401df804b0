//! The embedded scheduler: it plays a [`Workload`] a second at a time, and gives what the CapacityScheduler would.
//!
//! `state` holds the counters, in tables that the numbers of `ids` index, and `accounts` keeps them in step. `clock` runs
//! each second: `events` (with `nodes` and `resize`), the nodes' heartbeats (`heartbeat`), `asynchronous` scheduling, the
//! AMs' heartbeats (`master`, with `pace` for their stages), and then `preemption`. An application comes in through `admission` and `activation`, and leaves through `attempts`.
//!
//! A heartbeat is an `offer`, which walks the tree to a proposal that `commit` tests and carries out. Each test of a
//! request gives a typed [`Refusal`], and `why` puts the same tests to a waiting application without changing anything.
//! `skips` has every cache that lets work be left out, `renewal` counts how long reservations wait, and `effort` what
//! a run has cost.
//!
//! Other folders read an engine through `view`, and try changes on a copy of it through `trial`. `trace` and `usage` keep
//! what reports need. `found` puts a snapshot in place, `booking` is the reservation system, and `tenants` has the limits
//! of a tenants file.
//!
//! A name such as `schedule/preemption-dead-zone` in a comment is that of a case in `conformance/cases`, which was
//! recorded on a real ResourceManager.

mod accounts;
mod activation;
mod admission;
mod asynchronous;
mod attempts;
mod audit;
mod booking;
mod clock;
mod commit;
mod effort;
mod events;
mod found;
mod heartbeat;
mod ids;
mod master;
mod nodes;
mod offer;
mod pace;
mod preemption;
mod refusal;
mod renewal;
mod requests;
mod resize;
mod skips;
mod standstill;
mod state;
mod tenants;
mod trace;
mod trial;
mod usage;
mod view;
mod why;

use std::collections::{BTreeMap, HashMap};

pub use audit::Miscount;
pub use booking::{Booked, Plan};
pub use clock::Watcher;
pub use ids::{AppId, AskId, NodeId, PartitionId, QueueSerial};
pub use refusal::{Refusal, Rejection, SizeBounds};
pub use requests::{Request, RequestKind, Unbookable, Unfulfilled};
pub use state::{Ending, Stage};
pub use trace::{Allocation, Decision, TraceEntry};
pub use usage::{Curve, Series, Usage};
pub use view::{AccountView, AppView, EngineView, NodeView, PartitionView, QueueView, UserView, Wanted};
pub use why::Why;

use crate::cluster::{Action, NodeGroup, NodeLabel, Workload};
use crate::hadoop::{Calculator, Partition, Profile, Resources};
use crate::queues::{Config, Limits, Live, QueueId, ResourceLimits, Sizing, Totals};
use crate::settings::Settings;
use booking::ReservationSystem;
use ids::Table;
use skips::Skips;
use state::{Agenda, App, Containers, Node, PartitionState, QueueState, Roster, Scale, UserState};
use trace::Log;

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
    /// Among the decisions, also each offer that is passed over. No offer can then be skipped.
    pub keeps_refusals: bool,
    /// Plays even the heartbeats that can change nothing. The result is the same.
    pub plays_every_heartbeat: bool,
}

/// A ResourceManager at one moment. Others read it through [`Self::view`], and try things on a clone of it.
#[derive(Clone)]
pub struct Engine<'w> {
    setup: Setup<'w>,
    options: Options,
    /// The second being played, and between seconds the next one.
    now: u32,
    /// Nothing would ever change again.
    is_at_end: bool,

    live: Live<'w>,
    sizing: Sizing,
    profile: Profile,
    calculator: Calculator,
    resource_limits: ResourceLimits,
    /// All partitions together.
    cluster: Resources,
    nothing: Resources,
    /// The minimum allocation.
    smallest: Resources,
    /// Some partition is not exclusive.
    lends: bool,

    partitions: Table<PartitionId, PartitionState>,
    /// A queue that a refresh deletes stays here.
    queues: Table<QueueSerial, QueueState>,
    /// Every node that the scenario ever has, whether it has registered yet or not.
    nodes: Table<NodeId, Node>,
    roster: Roster,
    /// Those submitted so far.
    apps: Table<AppId, App<'w>>,
    attempts_ever: u64,
    containers: Containers,
    users: HashMap<&'w str, UserState>,

    agenda: Agenda,
    preemption: preemption::History,
    reservation_system: ReservationSystem,
    skips: Skips,
    log: Log,
}

impl<'w> Engine<'w> {
    /// With the first nodes registered, and no second played.
    pub fn new(setup: Setup<'w>, options: Options) -> Self {
        let config = setup.config;
        let sizing = Sizing::new(config, &Totals::new());
        let nothing = config.cluster.types.zero();
        let partitions = PartitionState::all(&setup, &nothing);
        let added = setup.workload.events.iter().filter_map(|event| match &event.action {
            Action::AddNodes(group) => Some(group),
            _ => None,
        });
        let nodes = Node::all(setup.nodes.iter().chain(added), &partitions, &config.cluster.types);
        let mut engine = Self {
            setup,
            options,
            now: 0,
            is_at_end: false,
            live: Live::new(setup.settings, config.clone()),
            resource_limits: ResourceLimits::new(config, &sizing),
            sizing,
            profile: config.profile,
            calculator: config.calculator(),
            cluster: nothing.clone(),
            nothing,
            smallest: config.cluster.minimum_allocation.clone(),
            lends: partitions.iter().any(|partition| partition.is_lent),
            partitions,
            queues: Table::new(),
            nodes,
            roster: Roster::default(),
            apps: Table::with_capacity(setup.workload.apps.len()),
            attempts_ever: 0,
            containers: Containers::new(),
            users: HashMap::new(),
            agenda: Agenda::default(),
            preemption: preemption::History::default(),
            reservation_system: ReservationSystem::default(),
            skips: Skips::new(options.plays_every_heartbeat),
            log: Log::default(),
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

    /// What it plays, which outlives it.
    pub fn workload(&self) -> &'w Workload {
        self.setup.workload
    }

    fn config(&self) -> &Config {
        &self.live.config
    }

    fn serial(&self, queue: QueueId) -> QueueSerial {
        QueueSerial::at(self.live.serial(queue))
    }

    /// What an application's containers hold in a partition, its AM's too. Reservations do not count.
    fn held_by(&self, app: AppId, partition: PartitionId) -> Resources {
        let all = self.apps[app].attempt.containers.iter().map(|&slot| &self.containers[slot]);
        self.config()
            .cluster
            .types
            .sum(all.filter(|one| self.nodes[one.node].partition == partition).map(|one| &one.size))
    }

    fn partition(&self, label: &Partition) -> Option<PartitionId> {
        self.partitions.position(|partition| partition.name == label)
    }

    /// `None` for a parent, and for a leaf that a refresh has deleted.
    fn limits(&self, queue: QueueSerial) -> Option<Limits<'_>> {
        Limits::of(self.config(), &self.sizing, &self.config()[self.queues[queue].id?])
    }

    /// The queue, then its ancestors up to root.
    fn lineage(&self, queue: QueueSerial) -> impl Iterator<Item = QueueSerial> + Clone + use<'_, 'w> {
        std::iter::successors(Some(queue), |&queue| self.queues[queue].parent)
    }

    #[inline(always)]
    fn scale(&self) -> Scale<'_> {
        Scale { calculator: self.calculator, total: &self.cluster }
    }

    fn scale_in(&self, partition: PartitionId) -> Scale<'_> {
        Scale { calculator: self.calculator, total: &self.partitions[partition].total }
    }

    fn groups(&self, user: &str) -> &'w [String] {
        self.setup.users.get(user).map_or(&[], Vec::as_slice)
    }
}
