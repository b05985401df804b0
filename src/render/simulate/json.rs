//! `simulate --format json`: the cluster as a ResourceManager would report it at the end.

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};
use serde_json::{Value, json};

use super::{Played, against, trace};
use crate::engine::{Allocation, Booked, Engine, Stage, TraceEntry, Why};
use crate::explain::Reasons;
use crate::hadoop::{MEMORY, Resources, VCORES};
use crate::queues::Queue;
use crate::render::{JSON_VERSION, json_line, json_text, queues};

#[derive(Serialize)]
#[serde(bound = "")]
struct Document<'a> {
    version: u32,
    path: &'a str,
    hadoop: &'static str,
    loaded: bool,
    until: Option<u32>,
    asynchronous: bool,
    containers_allocated: u64,
    requests: Vec<Value>,
    queues: Vec<Value>,
    apps: Vec<App<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reservations: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    allocations: Option<Vec<Row<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Box<Document<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cgroups: Option<Value>,
}

#[derive(Serialize)]
struct App<'a> {
    name: &'a str,
    user: &'a str,
    state: &'static str,
    submitted_at: u32,
    #[serde(flatten)]
    progress: Option<Progress<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    diagnostics: String,
}

#[derive(Serialize)]
struct Progress<'a> {
    queue: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    started_at: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    finished_at: Option<u32>,
    running: u64,
    waiting: u64,
    completed: u64,
    preempted: u64,
    attempts: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    request_refused: Option<String>,
}

/// There may be millions of these, so they are written without a value being built for each.
struct Row<'a>(&'a Engine<'a>, &'a Allocation);

impl Serialize for Row<'_> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let (Self(engine, allocation), mut map) = (self, serializer.serialize_map(None)?);
        map.serialize_entry("at", &allocation.at)?;
        map.serialize_entry("app", &engine.apps[allocation.app].submission.name)?;
        map.serialize_entry("node", engine.node_name(allocation.node))?;
        for (name, amount) in engine.config().cluster.types.names().iter().zip(allocation.size.iter()) {
            map.serialize_entry(name, amount)?;
        }
        map.serialize_entry("am", &allocation.is_am)?;
        map.end()
    }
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

    pub fn allocation(&mut self, engine: &Engine, allocation: &Allocation) -> String {
        self.row(&Row(engine, allocation))
    }

    pub fn decision(&mut self, engine: &Engine, entry: &TraceEntry) -> String {
        self.row(&trace::json(engine, entry))
    }

    pub fn end(&self) -> String {
        if self.is_begun { "\n  ],\n".to_owned() } else { format!("  \"{}\": [],\n", self.key) }
    }
}

pub fn document(played: &Played, other: Option<&Played>, cgroups: Option<Value>) -> String {
    let changes = other.map(|other| {
        let change = |app: usize| Some(json!({ "app": played.engine.apps[app].submission.name, "change": against::change(played, other, app).name()? }));
        (0..played.engine.apps.len().min(other.engine.apps.len())).filter_map(change).collect()
    });
    json_text(&Document { against: other.map(|other| Box::new(of_run(other))), changes, cgroups, ..of_run(played) })
}

fn of_run<'a>(Played { name, engine, last, .. }: &'a Played<'a>) -> Document<'a> {
    let requests = engine.requests.iter().map(|request| {
        let mut row = json!({ "at": request.at, "kind": request.kind, "accepted": request.outcome.is_ok() });
        request
            .outcome
            .as_ref()
            .err()
            .into_iter()
            .for_each(|fault| row["error"] = Reasons(engine).unfulfilled(fault).into());
        row
    });
    Document {
        version: JSON_VERSION,
        path: name,
        hadoop: engine.config().release.name(),
        loaded: true,
        until: *last,
        asynchronous: engine.live.tuning.is_asynchronous,
        containers_allocated: engine.containers_allocated,
        requests: requests.collect(),
        queues: queues::in_order(engine.config()).into_iter().map(|one| queue(engine, one)).collect(),
        apps: (0..engine.apps.len()).map(|number| app(engine, number)).collect(),
        reservations: engine.bookings.iter().map(|(&number, booked)| booking(engine, number, booked)).collect(),
        allocations: engine
            .options
            .keeps_allocations
            .then(|| engine.allocations.iter().map(|one| Row(engine, one)).collect()),
        against: None,
        changes: None,
        cgroups: None,
    }
}

fn booking(engine: &Engine, number: usize, booked: &Booked) -> Value {
    let stretch = |(from, to, size): (i64, i64, &Resources)| json!({ "from": from / 1000, "to": to / 1000, "memory": size[MEMORY], "vcores": size[VCORES] });
    let holds: Value = booked.holds.stretches().map(stretch).collect();
    json!({ "name": engine.setup.workload.bookings[number].name, "holds": holds, "dropped_at": booked.dropped_at })
}

fn queue(engine: &Engine, queue: &Queue) -> Value {
    let (config, sizing, number) = (engine.config(), &engine.sizing, engine.live.serial(queue.id));
    let (state, mut row) = (&engine.queues[number], queues::row(config, sizing, queue, true));
    row["state"] = engine.live.state(queue.id).name().into();
    if queue.is_leaf() {
        (row["active_apps"], row["pending_apps"]) = (state.active_apps().into(), state.pending_apps().into());
    }
    queues::add_access(&mut row, engine.setup.users, |right, user, groups| {
        engine.live.lists(queue, right, user, groups)
    });
    let declared = engine.partitions.iter().enumerate().filter(|(_, partition)| partition.is_declared);
    let partitions = declared.map(|(at, partition)| {
        let (slot, mut all) = (&state.slots[at], queues::shares(sizing, queue, &partition.name));
        all.extend(queues::sizes(config, sizing, queue, &partition.name));
        let mut add = |key: &str, size| _ = all.insert(key.to_owned(), queues::amounts(config, &size));
        if queue.is_leaf() {
            add("am_limit", engine.am_limit(number, at));
            add("user_am_limit", engine.user_am_limit(number, at, 1.0));
            add("am_used", slot.am_used.clone());
        }
        [("used", &slot.used), ("pending", &slot.pending), ("reserved", &slot.reserved)]
            .into_iter()
            .for_each(|(key, size)| add(key, size.clone()));
        (partition.name.as_str(), all)
    });
    row["partitions"] = partitions.collect();
    row
}

fn app<'a>(engine: &'a Engine, number: usize) -> App<'a> {
    let (app, reasons, why) = (&engine.apps[number], Reasons(engine), engine.why(number));
    let progress = (app.stage != Stage::Rejected).then(|| Progress {
        queue: engine.recorded_queue(number),
        started_at: app.master.started_at,
        finished_at: app.master.finished_at,
        running: app.running(),
        waiting: app.waiting(),
        completed: app.master.completed,
        preempted: app.master.preempted,
        attempts: app.attempts,
        request_refused: app.master.refused.as_ref().map(|rejection| reasons.rejection(rejection)),
    });
    App {
        name: &app.submission.name,
        user: &app.submission.user,
        state: app.stage.name(),
        submitted_at: app.submission.at,
        progress,
        reason: why.as_ref().map(Why::name),
        diagnostics: why.map_or(String::new(), |why| reasons.why(number, &why)),
    }
}
