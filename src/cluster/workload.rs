//! A scenario's events, in the order in which they are played, with every name resolved.

use std::collections::{BTreeSet, HashMap};

use super::submission::node_number;
use super::{Booking, MOST_SECONDS, NodeGroup, Nodes, Size, Submission, SubmitFlag, Until, format, time};
use crate::algorithms::sort;
use crate::diagnostic::words::{self, quoted};
use crate::document::{Fault, Node};
use crate::hadoop::{OwnedPartition, Partition};
use crate::queues::State;

const MOST_NODES: usize = 100_000;
const MOST_EVENTS: u64 = 500_000;
const MOST_REFRESHES: usize = 100;
const MOST_BOOKINGS: usize = 1_000;
const MOST_CONTAINERS: u64 = 100_000_000;
/// How long a scenario without `until` goes on after its last event.
const TAIL: u32 = 60;

#[derive(Clone, Copy)]
enum EventKind {
    Submit,
    Found,
    Reserve,
    CreateQueue,
    Draining,
    Refresh,
    StopQueue,
    StartQueue,
    Kill,
    Move,
    AddNodes,
    RemoveNode,
    Unhealthy,
    Relabel,
    Resize,
    Release,
    Increase,
    Decrease,
}

/// Each kind of event, its key, and the other keys that it takes.
const KINDS: [(EventKind, &str, &[&str]); 18] = [
    (EventKind::Submit, "submit", &["repeat", "every"]),
    (EventKind::Found, "found", &[]),
    (EventKind::Reserve, "reserve", &[]),
    (EventKind::CreateQueue, "create_queue", &[]),
    (EventKind::Draining, "draining", &[]),
    (EventKind::Refresh, "refresh", &[]),
    (EventKind::StopQueue, "stop_queue", &[]),
    (EventKind::StartQueue, "start_queue", &[]),
    (EventKind::Kill, "kill", &["by"]),
    (EventKind::Move, "move", &["to", "by"]),
    (EventKind::AddNodes, "add_nodes", &[]),
    (EventKind::RemoveNode, "remove_node", &[]),
    (EventKind::Unhealthy, "unhealthy", &[]),
    (EventKind::Relabel, "relabel", &["label"]),
    (EventKind::Resize, "resize", &["memory", "vcores", "resources"]),
    (EventKind::Release, "release", &["count"]),
    (EventKind::Increase, "increase", &["count", "memory", "vcores", "resources"]),
    (EventKind::Decrease, "decrease", &["count", "memory", "vcores", "resources"]),
];

#[derive(Clone, Debug, Default)]
pub struct Workload {
    pub events: Vec<Event>,
    /// In order of submission. Events name one by its place here.
    pub apps: Vec<Submission>,
    pub refreshes: Vec<Refresh>,
    pub bookings: Vec<Booking>,
    /// As written.
    pub until: Option<Until>,
    pub trace: bool,
}

#[derive(Clone, Debug)]
pub struct Event {
    pub at: u32,
    pub action: Action,
}

/// Applications, bookings, nodes and refreshes are named by their number from 0.
#[derive(Clone, Debug)]
pub enum Action {
    Submit(usize),
    Reserve(usize),
    CreateQueue(String),
    /// A snapshot found this stopped queue DRAINING, though with no application.
    Draining(String),
    Refresh(usize),
    Kill {
        app: usize,
        by: Option<String>,
    },
    Move {
        app: usize,
        to: String,
        by: Option<String>,
    },
    AddNodes(NodeGroup),
    RemoveNode(usize),
    Unhealthy(usize),
    Relabel {
        node: usize,
        label: OwnedPartition,
    },
    Resize {
        node: usize,
        size: Size,
    },
    Order {
        app: usize,
        count: usize,
        order: Order,
    },
}

impl Action {
    /// The label that this gives some nodes.
    pub fn label(&self) -> Option<&Partition> {
        match self {
            Self::AddNodes(NodeGroup { label, .. }) | Self::Relabel { label, .. } => Some(label),
            _ => None,
        }
    }
}

/// What an AM is told to do with some of its containers.
#[derive(Clone, Debug)]
pub enum Order {
    Release,
    Increase(Size),
    Decrease(Size),
}

/// A change to the scheduler's file, with the value that names it.
#[derive(Clone, Debug)]
pub enum Refresh {
    File(Node),
    State { queue: Node, state: State },
}

impl Refresh {
    /// Completes "the refresh".
    pub fn purpose(&self) -> String {
        match self {
            Self::File(name) => format!("with {}", name.text().unwrap_or_default()),
            Self::State { queue, state } => {
                format!("that sets {} to {}", queue.text().unwrap_or_default(), state.name())
            }
        }
    }
}

impl Workload {
    /// Drops the first refresh with a file and all after it, or else what is past the end. Returns that second, which
    /// for a snapshot is the one at which it was taken.
    pub fn cut_at_refresh(&mut self) -> u32 {
        if self.is_snapshot() {
            return self.events.last().map_or(0, |event| event.at);
        }
        let is_file = |event: &Event| matches!(event.action, Action::Refresh(it) if matches!(self.refreshes[it], Refresh::File(_)));
        let after = self.end().map_or(0, |end| end.second().unwrap_or(MOST_SECONDS) + 1);
        let first = self.events.iter().position(|event| is_file(event) || event.at >= after);
        let at = first.map_or(after, |first| self.events[first].at.min(after));
        self.events.truncate(first.unwrap_or(usize::MAX));
        let kept = self
            .events
            .iter()
            .filter_map(|event| if let Action::Refresh(it) = event.action { Some(it + 1) } else { None });
        self.refreshes.truncate(kept.max().unwrap_or(0));
        at
    }
}

/// An event as written, at one of the times at which it is played.
struct Timed<'a> {
    at: u32,
    kind: EventKind,
    /// The key of that kind.
    name: &'static str,
    event: &'a Node,
    value: &'a Node,
    submission: Option<Submission>,
}

impl Workload {
    /// `scenario` is the whole document, and `nodes` are those at the start.
    pub fn read(scenario: &Node, flags: &[SubmitFlag], nodes: &Nodes) -> Result<Self, Fault> {
        let written =
            scenario.get("events").map_or(&[][..], Node::items).iter().chain(flags.iter().map(|flag| &*flag.0));
        let first: usize = nodes.groups().iter().map(|group| group.count as usize).sum();
        let added = written.clone().filter_map(|event| event.get("add_nodes"));
        let ever = added.map(|group| Ok(NodeGroup::read(group)?.count as usize)).sum::<Result<usize, Fault>>()? + first;
        if ever > MOST_NODES {
            return Err(Fault::unplaced(format!("{ever} nodes pass the limit of {MOST_NODES} for a simulation")));
        }
        let mut timed = Vec::new();
        let mut containers = 0;
        for event in written {
            containers += expand(event, ever, &mut timed)?;
            if containers > MOST_CONTAINERS {
                return Err(event.fault(format!("the scenario passes the limit of {MOST_CONTAINERS} containers")));
            }
        }
        sort::by_key(&mut timed, |event| event.at);
        let until = scenario.optional("until", |until| until.read(str::parse))?;
        let trace = scenario.optional("trace", Node::boolean)?.unwrap_or(false);
        let mut resolver = Resolver {
            workload: Self { until, trace, ..Self::default() },
            names: HashMap::new(),
            nodes: first,
            removed: Vec::new(),
        };
        for event in timed {
            resolver.add(event)?;
        }
        if resolver.workload.refreshes.len() > MOST_REFRESHES {
            return Err(Fault::unplaced(format!("the scenario passes the limit of {MOST_REFRESHES} refreshes")));
        }
        let Self { apps, bookings, .. } = &resolver.workload;
        let is_unknown = |app: &&Submission| {
            app.reservation.as_ref().is_some_and(|name| bookings.iter().all(|it| it.name != **name))
        };
        match apps.iter().find(is_unknown) {
            Some(app) => Err(app.fault(format!("no reserve event has the name of the reservation of {}", app.name))),
            None => Ok(resolver.workload),
        }
    }

    /// It only puts in place what a snapshot found.
    pub fn is_snapshot(&self) -> bool {
        self.until.is_none() && self.events.iter().all(|event| self.is_state(event))
    }

    pub(super) fn is_state(&self, event: &Event) -> bool {
        match event.action {
            Action::Submit(app) => self.apps[app].found.is_some(),
            _ => matches!(event.action, Action::CreateQueue(_) | Action::Draining(_)),
        }
    }

    /// The numbers of the nodes that its events and requests name, in order.
    pub(super) fn named_nodes(&self) -> Vec<usize> {
        let asks = self.apps.iter().flat_map(|app| app.asks.iter());
        let asked = asks.flat_map(|ask| ask.nodes.iter().chain(&ask.runs_on).chain(&ask.reserved_on)).copied();
        let changed = self.events.iter().filter_map(|event| match event.action {
            Action::RemoveNode(node)
            | Action::Unhealthy(node)
            | Action::Relabel { node, .. }
            | Action::Resize { node, .. } => Some(node),
            _ => None,
        });
        BTreeSet::from_iter(asked.chain(changed)).into_iter().collect()
    }

    /// How far it is played; `None` for no second at all.
    pub fn end(&self) -> Option<Until> {
        self.until.or(self.events.last().map(|event| Until::Second(event.at + TAIL)))
    }

    /// The second that `until` names, if it names one.
    pub fn last_second(&self) -> Option<u32> {
        self.until.and_then(Until::second)
    }
}

fn within_limit(node: &Node, second: u64) -> Result<u32, Fault> {
    let fault = || node.fault(format!("this passes the limit of {} for a simulation", time::text(MOST_SECONDS)));
    u32::try_from(second).ok().filter(|&second| second <= MOST_SECONDS).ok_or_else(fault)
}

/// Adds an event once for each time that it is played, and returns how many containers it asks for.
fn expand<'a>(event: &'a Node, nodes: usize, timed: &mut Vec<Timed<'a>>) -> Result<u64, Fault> {
    event.exactly(&format::EVENT)?;
    let mut kinds = KINDS.iter().filter_map(|&(kind, name, keys)| Some((kind, name, keys, event.get(name)?)));
    let all = || KINDS.map(|(_, name, _)| name).join(", ");
    let (kind, name, keys, value) =
        kinds.next().ok_or_else(|| event.fault(format!("this event does nothing; give it one of {}", all())))?;
    let is_own = |key: &Node| {
        key.text().is_ok_and(|key| [name, "at"].contains(&key) || keys.contains(&key) || key.starts_with("note"))
    };
    if let Some((key, _)) = event.entries()?.iter().find(|(key, _)| !is_own(key)) {
        return Err(key.fault(format!("{} does not go with {name} in one event", quoted(key.text()?))));
    }
    let at = event.optional("at", Node::seconds)?.unwrap_or(0);
    let either = |key| event.get(key).or(value.get(key));
    let repeat = either("repeat").map(Node::whole::<u32>).transpose()?;
    let every = either("every").map(Node::seconds).transpose()?;
    if let (None, Some(every)) = (repeat, either("every")) {
        return Err(every.fault("every needs repeat, which says how many"));
    }
    let times = repeat.unwrap_or(1);
    let every = every.unwrap_or(0);
    if timed.len() as u64 + u64::from(times) > MOST_EVENTS {
        return Err(event.fault(format!("the scenario passes the limit of {MOST_EVENTS} events")));
    }
    within_limit(event, u64::from(at) + u64::from(times.saturating_sub(1)) * u64::from(every))?;
    let submission = match kind {
        EventKind::Submit => Some(Submission::read(value, at, nodes)?),
        EventKind::Found if at > 0 => return Err(event.fault("an application is found at the start only; take at out")),
        EventKind::Found => Some(Submission::read_found(value, at, nodes)?),
        _ => None,
    };
    for turn in 0..times {
        let at = at + turn * every;
        let mut submission = submission.clone().map(|submission| Submission { at, ..submission });
        if let Some(one) = submission.as_mut().filter(|one| repeat.is_some() && !one.name.is_empty()) {
            one.name = format!("{}-{}", one.name, turn + 1);
        }
        timed.push(Timed { at, kind, name, event, value, submission });
    }
    let each: u64 =
        submission.iter().flat_map(|submission| submission.asks.iter()).map(|ask| u64::from(ask.count)).sum();
    Ok(each.saturating_mul(times.into()).min(MOST_CONTAINERS + 1))
}

struct Resolver {
    workload: Workload,
    names: HashMap<String, usize>,
    /// How many have been added so far.
    nodes: usize,
    removed: Vec<usize>,
}

impl Resolver {
    fn add(&mut self, Timed { at, kind, name, event, value, submission }: Timed) -> Result<(), Fault> {
        let needed = |key: &str| event.get(key).ok_or_else(|| event.fault(format!("{name} needs \"{key}\"")));
        let by = event.optional("by", Node::string)?;
        let count = event.optional("count", Node::whole)?.unwrap_or(1);
        let size = || needed("memory").and_then(|_| Size::read(event));
        let action = match (submission, kind) {
            (Some(submission), _) => self.submit(submission)?,
            (_, EventKind::Reserve) => self.reserve(value, at)?,
            (_, EventKind::Draining) => Action::Draining(value.string()?),
            (_, EventKind::CreateQueue) => Action::CreateQueue(value.string()?),
            (_, EventKind::Refresh) => self.refresh(Refresh::File(value.clone())),
            (_, EventKind::StopQueue) => self.refresh(Refresh::State { queue: value.clone(), state: State::Stopped }),
            (_, EventKind::StartQueue) => self.refresh(Refresh::State { queue: value.clone(), state: State::Running }),
            (_, EventKind::Kill) => Action::Kill { app: self.app(value)?, by },
            (_, EventKind::Move) => Action::Move { app: self.app(value)?, to: needed("to")?.string()?, by },
            (_, EventKind::AddNodes) => {
                let group = NodeGroup::read(value.exactly(&format::NODES)?)?;
                self.nodes += group.count as usize;
                Action::AddNodes(group)
            }
            (_, EventKind::RemoveNode) => {
                let node = self.node(value)?;
                self.removed.push(node);
                Action::RemoveNode(node)
            }
            (_, EventKind::Unhealthy) => Action::Unhealthy(self.node(value)?),
            (_, EventKind::Relabel) => Action::Relabel {
                node: self.node(value)?,
                label: event.optional("label", Node::string)?.unwrap_or_default().into(),
            },
            (_, EventKind::Resize) => Action::Resize { node: self.node(value)?, size: size()? },
            (_, EventKind::Increase) => Action::Order { app: self.app(value)?, count, order: Order::Increase(size()?) },
            (_, EventKind::Decrease) => Action::Order { app: self.app(value)?, count, order: Order::Decrease(size()?) },
            _ => Action::Order { app: self.app(value)?, count, order: Order::Release },
        };
        self.workload.events.push(Event { at, action });
        Ok(())
    }

    fn submit(&mut self, mut submission: Submission) -> Result<Action, Fault> {
        let number = self.workload.apps.len();
        if submission.name.is_empty() {
            submission.name = format!("app{}", number + 1);
        }
        if self.names.insert(submission.name.clone(), number).is_some() {
            return Err(
                submission.fault(format!("two applications are called {}; rename one", quoted(&submission.name)))
            );
        }
        let mut places = submission.asks.iter().flat_map(|ask| ask.runs_on.iter().chain(&ask.reserved_on));
        if let Some(node) = places.find(|&node| *node >= self.nodes || self.removed.contains(node)) {
            return Err(submission.fault(format!("node{} is not in the cluster at the start", node + 1)));
        }
        self.workload.apps.push(submission);
        Ok(Action::Submit(number))
    }

    fn reserve(&mut self, node: &Node, at: u32) -> Result<Action, Fault> {
        let booking = Booking::read(node, at)?;
        let all = &mut self.workload.bookings;
        if all.iter().any(|other| other.name == booking.name) {
            return Err(node.fault(format!("two bookings are called {}; rename one", quoted(&booking.name))));
        } else if all.len() == MOST_BOOKINGS {
            return Err(node.fault(format!("the scenario passes the limit of {MOST_BOOKINGS} bookings")));
        }
        all.push(booking);
        Ok(Action::Reserve(all.len() - 1))
    }

    fn refresh(&mut self, refresh: Refresh) -> Action {
        self.workload.refreshes.push(refresh);
        Action::Refresh(self.workload.refreshes.len() - 1)
    }

    fn app(&self, node: &Node) -> Result<usize, Fault> {
        let name = node.text()?;
        self.names.get(name).copied().ok_or_else(|| {
            let meant = words::closest(name, self.workload.apps.iter().map(|app| app.name.as_str()));
            let hint = meant.map_or(String::new(), |meant| format!("; did you mean {}?", quoted(meant)));
            node.fault(format!("no application {} has been submitted by then{hint}", quoted(name)))
        })
    }

    fn node(&self, name: &Node) -> Result<usize, Fault> {
        let number = node_number(name, self.nodes)?;
        if self.removed.contains(&number) { Err(name.fault("this node has been removed by then")) } else { Ok(number) }
    }
}
