//! An application as its user submits it.

use std::sync::Arc;

use super::format::{self, Form};
use super::{Constraint, Cue, Observed, ObservedContainers, Overhead, Size, Stretch};
use crate::algorithms::sort;
use crate::document::{Fault, Node, Value};
use crate::hadoop::{OwnedPartition, Partition};

#[derive(Clone, Debug)]
pub struct Submission {
    pub name: String,
    /// The name as written, which all the applications of a repeated submission share.
    pub stream: Arc<str>,
    pub at: u32,
    pub user: Arc<str>,
    pub queue: Arc<str>,
    pub priority: Option<i32>,
    pub label: Option<OwnedPartition>,
    /// Request 0 is the AM, and each other has its place in the list as its priority.
    pub asks: Arc<[Ask]>,
    pub overhead: Overhead,
    /// It really ran in the queue that it names, which outweighs whatever turns on groups that are not known.
    pub is_recorded: bool,
    /// Its requests were made up from the totals of what it was given.
    pub is_demand_unknown: bool,
    pub blacklist: Arc<[String]>,
    /// The booking that it is to run in.
    pub reservation: Option<Arc<str>>,
    /// Where it stood, for one that a snapshot found. Its mappings and ACLs are behind it.
    pub found: Option<Standing>,
    pub observed: Observed,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub enum Standing {
    Activated,
    /// With the limit as Hadoop last worked it out, if that is known.
    HeldByAmLimit {
        is_users: bool,
        limit: Option<Box<Size>>,
    },
    HeldByParallelApps,
}

/// What keeps a found application from being activated: the values of a scenario's `held_by`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HeldBy {
    QueueAmLimit,
    UserAmLimit,
    ParallelApps,
}

impl HeldBy {
    const ALL: [Self; 3] = [Self::QueueAmLimit, Self::UserAmLimit, Self::ParallelApps];

    pub fn name(self) -> &'static str {
        match self {
            Self::QueueAmLimit => "queue-am-limit",
            Self::UserAmLimit => "user-am-limit",
            Self::ParallelApps => "max-parallel-apps",
        }
    }
}

impl Standing {
    fn read(node: &Node) -> Result<Self, Fault> {
        let Some(held_by) = node.get("held_by") else { return Ok(Self::Activated) };
        let limit = node.optional("limit", |limit| limit.read(str::parse))?.map(Box::new);
        let name = held_by.text()?;
        match HeldBy::ALL.into_iter().find(|it| it.name() == name) {
            Some(HeldBy::QueueAmLimit) => Ok(Self::HeldByAmLimit { is_users: false, limit }),
            Some(HeldBy::UserAmLimit) => Ok(Self::HeldByAmLimit { is_users: true, limit }),
            Some(HeldBy::ParallelApps) => Ok(Self::HeldByParallelApps),
            None => Err(held_by.fault("expected queue-am-limit, user-am-limit or max-parallel-apps")),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Ask {
    pub size: Size,
    pub count: u32,
    /// `None` is for ever, unless there is `work`. An AM runs at least so long.
    pub duration: Option<u32>,
    /// Empty for containers that end one by one.
    pub work: Vec<Stretch>,
    pub cue: Cue,
    pub label: Option<OwnedPartition>,
    /// Preferred nodes, by their number from 0.
    pub nodes: Vec<usize>,
    pub relaxes_locality: bool,
    pub is_launched: bool,
    /// Of a found application: the node of each container that runs, and those reserved for the others.
    pub runs_on: Vec<usize>,
    pub reserved_on: Vec<usize>,
    pub observed: ObservedContainers,
    pub constraint: Option<Constraint>,
}

/// The number, from 0, of a node that is called `node1`, `node2` and so on, when there are `nodes` of them.
pub(super) fn node_number(node: &Node, nodes: usize) -> Result<usize, Fault> {
    let name = node.text()?;
    let number = name.strip_prefix("node").and_then(|number| number.parse::<usize>().ok());
    number.filter(|number| (1..=nodes).contains(number)).map(|number| number - 1).ok_or_else(|| {
        node.fault(match nodes {
            0 => format!("there is no node \"{name}\": the cluster has none"),
            _ => format!("there is no node \"{name}\" by then; they are called node1 to node{nodes}"),
        })
    })
}

impl Submission {
    /// The name is empty if none is written. `nodes` is how many the scenario ever has.
    pub(super) fn read(node: &Node, at: u32, nodes: usize) -> Result<Self, Fault> {
        Self::read_as([&format::SUBMISSION, &format::MASTER, &format::CONTAINERS], node, at, nodes)
    }

    /// One with nothing but the smallest AM, which shows whether and where Hadoop would accept a submission.
    pub fn smallest(name: &str, user: &str, queue: &str) -> Result<Self, Fault> {
        Self::endless(name, user, queue, Size::bounded(1, 1, []), None)
    }

    pub(super) fn read_found(node: &Node, at: u32, nodes: usize) -> Result<Self, Fault> {
        let forms = [&format::FOUND, &format::FOUND_CONTAINERS, &format::FOUND_CONTAINERS];
        let found = Self::read_as(forms, node, at, nodes)?;
        let standing = Standing::read(node)?;
        let holds = |ask: &Ask| !ask.runs_on.is_empty() || !ask.reserved_on.is_empty();
        if found.asks[0].count != 1 || found.asks.iter().any(|ask| ask.runs_on.len() > ask.count as usize) {
            Err(node.fault("it has one AM, and runs_on names at most as many nodes as count says"))
        } else if found.asks[0].runs_on.is_empty() && found.tasks().iter().any(holds) {
            Err(node.fault("it holds containers, so its AM needs runs_on too"))
        } else if !matches!(standing, Standing::Activated) && holds(&found.asks[0]) {
            Err(node.fault("its AM has a node, so nothing holds it back; take held_by out"))
        } else {
            Ok(Self { found: Some(standing), observed: Observed::read(node)?, ..found })
        }
    }

    fn read_as([own, master, task]: [&Form; 3], node: &Node, at: u32, nodes: usize) -> Result<Self, Fault> {
        node.exactly(own)?;
        let text = |name, default: &str| Ok(node.optional(name, Node::text_arc)?.unwrap_or_else(|| default.into()));
        let am = match node.get("am") {
            Some(am @ Node { value: Value::Text(_), .. }) => {
                Ask { size: am.read(str::parse)?, ..Ask::read(&Node::default(), 0)? }
            }
            am => Ask::read(am.unwrap_or(&Node::default()).exactly(master)?, nodes)?,
        };
        let mut tasks: Vec<Ask> = Vec::new();
        let mut earlier = 0;
        for (key, follows) in [("containers", false), ("stages", true)] {
            for written in node.get(key).map_or(&[][..], Node::items) {
                let mut ask = Ask::read(written.exactly(task)?, nodes)?;
                match written.get("after") {
                    Some(after) if ask.cue.after > earlier => {
                        return Err(after.fault(format!("the requests before this one have only {earlier} containers")));
                    }
                    None if follows => ask.cue.after = earlier,
                    _ => {}
                }
                earlier += u64::from(ask.count);
                tasks.push(ask);
            }
        }
        let overhead = node.get("am").map(Overhead::read).transpose()?.unwrap_or_default();
        let stream: Arc<str> = text("name", "")?;
        let user: Arc<str> = text("user", "user")?;
        if user.is_empty() {
            return Err(node.fault("the user's name is empty"));
        }
        Ok(Self {
            name: stream.to_string(),
            stream,
            at,
            user,
            queue: text("queue", "default")?,
            priority: node.optional("priority", Node::whole)?,
            label: node.optional("label", Node::string)?.map(OwnedPartition::from),
            asks: [am].into_iter().chain(tasks).collect(),
            overhead,
            is_recorded: node.optional("recorded", Node::boolean)?.unwrap_or(false),
            is_demand_unknown: node.optional("demand_unknown", Node::boolean)?.unwrap_or(false),
            blacklist: node.list("blacklist", Node::string)?.into(),
            reservation: node.optional("reservation", Node::text_arc)?,
            found: None,
            observed: Observed::default(),
            line: node.line,
            column: node.column,
        })
    }

    /// An application that asks for one kind of container, if any, and keeps all that it gets for ever.
    pub fn endless(name: &str, user: &str, queue: &str, am: Size, tasks: Option<(u32, Size)>) -> Result<Self, Fault> {
        let ask = |(count, size)| Ok(Ask { count, size, ..Ask::read(&Node::default(), 0)? });
        let asks = [(1, am)].into_iter().chain(tasks).map(ask).collect::<Result<_, Fault>>()?;
        let blank = Self::read(&Node::default(), 0, 0)?;
        Ok(Self { name: name.to_owned(), stream: name.into(), user: user.into(), queue: queue.into(), asks, ..blank })
    }

    /// The AM's own label, or else the application's.
    pub fn am_label(&self) -> Option<&Partition> {
        self.asks[0].label.as_deref().filter(|label| !label.is_default()).or(self.label.as_deref())
    }

    pub fn tasks(&self) -> &[Ask] {
        &self.asks[1..]
    }

    /// It has a task that nothing ends, or nothing but an AM without a duration.
    pub fn never_ends(&self) -> bool {
        self.is_endless_am() || self.tasks().iter().any(|ask| ask.duration.is_none() && ask.work.is_empty())
    }

    pub fn is_endless_am(&self) -> bool {
        self.tasks().is_empty() && self.asks[0].duration.is_none()
    }

    /// Its AM does not simply ask for everything at once and end with the last container.
    pub fn is_paced(&self) -> bool {
        self.overhead.shutdown > 0
            || self.asks[0].duration.is_some()
            || self.tasks().iter().any(|ask| ask.cue != Cue::default() || !ask.work.is_empty())
    }

    pub fn fault(&self, message: String) -> Fault {
        Fault { line: self.line, column: self.column, message }
    }
}

impl Node {
    fn text_arc(&self) -> Result<Arc<str>, Fault> {
        self.text().map(Arc::from)
    }
}

impl Ask {
    fn read(node: &Node, nodes: usize) -> Result<Self, Fault> {
        let mut preferred = node.list("nodes", |name| node_number(name, nodes))?;
        sort::by(&mut preferred, Ord::cmp);
        preferred.dedup();
        let count = node.optional("count", Node::whole)?.unwrap_or(1);
        let work = Stretch::read_all(node, count)?;
        Ok(Self {
            size: Size::read(node)?,
            count: work.iter().map(|stretch| stretch.count).max().unwrap_or(count),
            work,
            cue: Cue::read(node)?,
            duration: node.optional("duration", Node::seconds)?,
            label: node.optional("label", Node::string)?.map(OwnedPartition::from),
            nodes: preferred,
            relaxes_locality: node.optional("relax_locality", Node::boolean)?.unwrap_or(true),
            is_launched: node.optional("launch", Node::boolean)?.unwrap_or(true),
            runs_on: node.list("runs_on", |name| node_number(name, nodes))?,
            reserved_on: node.list("reserved_on", |name| node_number(name, nodes))?,
            observed: ObservedContainers::read(node)?,
            constraint: Constraint::read(node)?,
        })
    }
}
