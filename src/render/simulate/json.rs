//! `simulate --format json`: the cluster as a ResourceManager would report it at the end.

use serde::{Serialize, Serializer};

use super::bounds::Bounds;
use super::effect::{Change, Effect, Runs};
use super::life::Wait;
use super::played::Played;
use super::trace::DecisionRow;
use crate::engine::{self, AppId, Booked, EngineView, Stage};
use crate::explain::Reasons;
use crate::hadoop::{MEMORY, Resources, VCORES};
use crate::queues::Queue;
use crate::render::cgroup;
use crate::render::json::{JSON_VERSION, Object, json_line, json_text};
use crate::render::queues::{Amounts, PartitionFacts, QueueFacts, in_order};

/// One run, at its end.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(rename = "Run"))]
pub(in crate::render) struct Document<'a> {
    /// The version of this format.
    version: u32,
    /// The scenario or the configuration.
    path: &'a str,
    /// The line, such as `3.4`, or a vendor's release, such as `emr-6.15.0`.
    hadoop: String,
    /// Always true.
    loaded: bool,
    /// Present where applications are known only by their totals: which answers are then bounds.
    #[serde(skip_serializing_if = "Option::is_none")]
    bounds: Option<Bounds<'a>>,
    /// The last second that was played, if any.
    until: Option<u32>,
    /// Whether the settings ask for asynchronous scheduling.
    asynchronous: bool,
    /// How many containers were allocated in all.
    containers_allocated: u64,
    /// Each refresh, kill, move and booking.
    requests: Vec<Request>,
    /// Depth first, siblings by path.
    queues: Vec<PlayedQueue>,
    /// The applications, in the order of their submission.
    apps: Vec<App<'a>>,
    /// The bookings that were admitted, if any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reservations: Vec<Booking<'a>>,
    /// With `--trace`, or the scenario's `trace: true`: every container that was allocated.
    #[serde(skip_serializing_if = "Option::is_none")]
    allocations: Option<Vec<Allocation<'a>>>,
    /// With `--against`: the size of the difference.
    #[serde(skip_serializing_if = "Option::is_none")]
    effect: Option<Effect>,
    /// With `--against`: the same work on the other configuration.
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Box<Document<'a>>>,
    /// With `--against`: the applications that fare better or worse there, by enough to be felt.
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<Vec<AppChange<'a>>>,
    /// With `--cgroups`: what `capsched cgroup` says of the containers that ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    cgroups: Option<cgroup::json::Document>,
}

/// Something that the scenario asks of the ResourceManager.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Request {
    /// The second at which it is asked.
    at: u32,
    /// What is asked, such as `refresh`.
    kind: &'static str,
    /// Whether Hadoop does it.
    accepted: bool,
    /// Why it does not.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// A queue at the end of the run.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct PlayedQueue {
    #[serde(flatten)]
    facts: QueueFacts,
    /// By label. The default partition is `""`.
    partitions: Object<PartitionFacts>,
}

/// An application at the end of the run. One that was rejected has no queue and no counts of containers.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct App<'a> {
    /// Its name.
    name: &'a str,
    /// Who submitted it.
    user: &'a str,
    /// Its state, such as `RUNNING` or `REJECTED`.
    state: &'static str,
    /// The second at which it was submitted.
    submitted_at: u32,
    /// Present and true if only its totals are known; see `bounds`.
    #[serde(skip_serializing_if = "Option::is_none")]
    demand_unknown: Option<bool>,
    #[serde(flatten)]
    progress: Option<Progress<'a>>,
    /// The name of what holds it up, or of why it was rejected.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    /// The same in words, or empty.
    diagnostics: String,
    /// With `--trace`, or if `--app` names it: each time that it waited, in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    waits: Option<&'a [Wait]>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Progress<'a> {
    /// Its queue, as the ResourceManager records it.
    queue: &'a str,
    /// The second at which its AM started.
    #[serde(skip_serializing_if = "Option::is_none")]
    started_at: Option<u32>,
    /// The second at which it finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    finished_at: Option<u32>,
    /// How many containers it has running.
    running: u64,
    /// How many containers it waits for.
    waiting: u64,
    /// How many of its containers have completed.
    completed: u64,
    /// How many of its containers were preempted.
    preempted: u64,
    /// How many attempts it has had.
    attempts: u32,
    /// Why Hadoop refused its AM's request for containers.
    #[serde(skip_serializing_if = "Option::is_none")]
    request_refused: Option<String>,
}

/// A booking in a reservable queue.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Booking<'a> {
    /// Its name.
    name: &'a str,
    /// What it holds over time.
    holds: Vec<Stretch>,
    /// The second at which it was dropped, because its queue shrank.
    dropped_at: Option<u32>,
}

/// A time during which a booking holds the same amounts.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Stretch {
    /// The second at which it begins.
    from: i64,
    /// The second at which it ends.
    to: i64,
    /// In MB.
    memory: i64,
    /// Its vcores.
    vcores: i64,
}

/// A container that was allocated. Each resource has a key, such as `memory` in MB and `vcores`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Allocation<'a> {
    /// The second at which it was allocated.
    at: u32,
    /// The name of its application.
    app: &'a str,
    /// The name of its node.
    node: &'a str,
    #[serde(flatten)]
    #[cfg_attr(test, schemars(with = "std::collections::BTreeMap<String, i64>"))]
    size: NamedSize<'a>,
    /// Whether it is an AM.
    am: bool,
}

/// The same object as [`Amounts`], but borrowed, since there may be millions of allocations.
struct NamedSize<'a> {
    names: &'a [String],
    amounts: &'a Resources,
}

impl Serialize for NamedSize<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.names.iter().zip(self.amounts.iter()))
    }
}

/// An application that fares differently on the other configuration.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct AppChange<'a> {
    /// Its name.
    app: &'a str,
    /// How it fares there.
    change: Change,
}

/// How every document begins. A [`List`] can follow it.
pub const OPENING: &str = "{\n  \"version\": 1,\n";

/// One key of the document whose rows are printed one by one, a row to a line.
pub struct List {
    key: &'static str,
    is_begun: bool,
}

impl List {
    pub fn new(key: &'static str) -> Self {
        Self { key, is_begun: false }
    }

    fn row(&mut self, row: &impl Serialize) -> String {
        let lead =
            if std::mem::replace(&mut self.is_begun, true) { ",".to_owned() } else { format!("  \"{}\": [", self.key) };
        format!("{lead}\n    {}", json_line(row))
    }

    pub fn allocation(&mut self, engine: EngineView, allocation: &engine::Allocation) -> String {
        self.row(&allocation_row(engine, allocation))
    }

    pub fn decision(&mut self, row: &DecisionRow) -> String {
        self.row(row)
    }

    pub fn end(&self) -> String {
        if self.is_begun { "\n  ],\n".to_owned() } else { format!("  \"{}\": [],\n", self.key) }
    }
}

pub fn document(played: &Played, other: Option<&Played>, cgroups: Option<cgroup::json::Document>) -> String {
    let against = other.map(|other| Box::new(of_run(other)));
    let runs = other.map(|other| Runs([played, other]));
    let (effect, changes) = (runs.map(Runs::effect), runs.map(changes));
    json_text(&Document { effect, against, changes, cgroups, ..of_run(played) })
}

fn changes(runs: Runs<'_>) -> Vec<AppChange<'_>> {
    let change =
        |app: AppId| Some(AppChange { app: &runs.0[0].view().app(app).submission.name, change: runs.change(app)? });
    runs.apps().filter_map(change).collect()
}

fn of_run<'a>(played: &'a Played<'a>) -> Document<'a> {
    let Played { name, last, .. } = played;
    let engine = played.view();
    let requests = engine.requests().iter().map(|request| Request {
        at: request.at,
        kind: request.kind.name(),
        accepted: request.outcome.is_ok(),
        error: request.outcome.as_ref().err().map(|fault| Reasons(engine).unfulfilled(fault)),
    });
    Document {
        version: JSON_VERSION,
        path: name,
        hadoop: engine.config().profile.release().line_or_vendor(),
        loaded: true,
        bounds: Bounds::of(played),
        until: *last,
        asynchronous: engine.live().tuning.asynchronous_rounds.is_some(),
        containers_allocated: engine.containers_allocated(),
        requests: requests.collect(),
        queues: in_order(engine.config()).into_iter().map(|one| queue(engine, one)).collect(),
        apps: engine.app_ids().map(|number| app(played, number)).collect(),
        reservations: engine.bookings().map(|(number, booked)| booking(engine, number, booked)).collect(),
        allocations: played.allocations.as_ref().map(|all| all.iter().map(|one| allocation_row(engine, one)).collect()),
        effect: None,
        against: None,
        changes: None,
        cgroups: None,
    }
}

fn allocation_row<'a>(engine: EngineView<'a>, allocation: &'a engine::Allocation) -> Allocation<'a> {
    Allocation {
        at: allocation.at,
        app: &engine.app(allocation.app).submission.name,
        node: engine.node(allocation.node).name,
        size: NamedSize { names: engine.config().cluster.types.names(), amounts: &allocation.size },
        am: allocation.is_am,
    }
}

fn booking<'a>(engine: EngineView<'a>, number: usize, booked: &Booked) -> Booking<'a> {
    let stretch = |(from, to, size): (i64, i64, &Resources)| Stretch {
        from: from / 1000,
        to: to / 1000,
        memory: size[MEMORY],
        vcores: size[VCORES],
    };
    Booking {
        name: &engine.setup().workload.bookings[number].name,
        holds: booked.holds.stretches().map(stretch).collect(),
        dropped_at: booked.dropped_at,
    }
}

fn queue(engine: EngineView, queue: &Queue) -> PlayedQueue {
    let config = engine.config();
    let number = engine.serial(queue.id);
    let state = engine.queue(number);
    let mut facts = QueueFacts::new(config, engine.sizing(), queue, true)
        .with_access(engine.setup().users, &|right, user, groups| engine.live().lists(queue, right, user, groups));
    facts.state = engine.live().state(queue.id).name_on(engine.config().profile, queue);
    if queue.is_leaf() {
        facts.active_apps = Some(state.active_apps);
        facts.pending_apps = Some(state.pending_apps);
    }
    let amounts = |amounts: &Resources| Some(Amounts::new(config, amounts));
    let declared = engine.partitions().filter(|partition| partition.is_declared);
    let partitions = declared.map(|partition| {
        let at = partition.id;
        let account = engine.account(number, at);
        let mut facts = PartitionFacts::of_sizes(config, engine.sizing(), queue, partition.name);
        if queue.is_leaf() {
            facts.am_limit = amounts(&engine.am_limit(number, at));
            facts.user_am_limit = amounts(&engine.user_am_limit(number, at));
            facts.am_used = amounts(account.am_used);
        }
        facts.used = amounts(account.used);
        facts.pending = amounts(account.pending);
        facts.reserved = amounts(account.reserved);
        (partition.name.as_str(), facts)
    });
    PlayedQueue { facts, partitions: partitions.collect() }
}

fn app<'a>(played: &'a Played, number: AppId) -> App<'a> {
    let engine = played.view();
    let app = engine.app(number);
    let reasons = Reasons(engine);
    let why = engine.why(number);
    let progress = (app.stage != Stage::Rejected).then(|| Progress {
        queue: engine.recorded_queue(number),
        started_at: app.started_at,
        finished_at: app.finished_at,
        running: app.running(),
        waiting: app.waiting(),
        completed: app.completed,
        preempted: app.preempted,
        attempts: app.attempts,
        request_refused: app.refused_request.as_ref().map(|rejection| reasons.rejection(rejection)),
    });
    App {
        name: &app.submission.name,
        user: &app.submission.user,
        state: app.stage.name(),
        submitted_at: app.submission.at,
        demand_unknown: app.submission.is_demand_unknown.then_some(true),
        progress,
        reason: why.as_ref().map(|why| why.reason().name()),
        diagnostics: why.map_or(String::new(), |why| reasons.why(number, &why)),
        waits: played.history.life(number).map(|life| &life.waits[..]),
    }
}
