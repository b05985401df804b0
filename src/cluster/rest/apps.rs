//! The applications of a reply.

use serde_json::Value;

use super::queues::label_of;
use super::reply::Fields;
use crate::algorithms::sort;
use crate::cluster::{AppState, Paste, Size};
use crate::hadoop::{OwnedPartition, Partition};

#[derive(Clone, Debug, Default)]
pub struct LiveApp {
    pub id: String,
    /// Its owner's name for it, which may hold a query, and so stays out of snapshots.
    pub title: String,
    pub user: String,
    pub queue: String,
    pub state: AppState,
    pub diagnostics: String,
    /// The ResourceManager's ACLs keep its sizes and requests from whoever asked.
    pub is_hidden: bool,
    pub(super) priority: i64,
    pub(super) is_unmanaged: bool,
    pub(super) containers: i64,
    /// A node's id, or its web address.
    pub(super) am_node: Option<String>,
    pub(super) uses: Vec<Use>,
    /// By priority, so the AM's first.
    pub(super) requests: Vec<Request>,
}

/// What an application or a user holds in one partition.
#[derive(Clone, Debug, Default)]
pub struct Use {
    pub label: OwnedPartition,
    pub used: Size,
    pub reserved: Size,
    pub am: Size,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub size: Size,
    pub count: i64,
    pub label: OwnedPartition,
    /// Hosts and racks.
    pub places: Vec<String>,
    pub relaxes: bool,
}

impl Use {
    pub fn all(usages: &Value) -> Vec<Self> {
        let one = |entry: &Value| {
            let [used, reserved, am] = ["used", "reserved", "amUsed"].map(|key| entry.size(key).unwrap_or_default());
            Self { label: label_of(entry), used, reserved, am }
        };
        usages.all("resourceUsagesByPartition").iter().map(one).collect()
    }
}

impl LiveApp {
    pub(super) fn read(app: &Value) -> Option<Self> {
        let text = |name| app.text(name).unwrap_or_default();
        let whole = |name| app.whole(name).unwrap_or(0).max(0);
        let used = Size::bounded(whole("allocatedMB"), whole("allocatedVCores"), []);
        Some(Self {
            id: app.text("id")?,
            title: text("name"),
            user: text("user"),
            queue: text("queue"),
            state: text("state").into(),
            diagnostics: text("diagnostics"),
            is_hidden: app.whole("startedTime") == Some(0),
            priority: app.whole("priority").unwrap_or(0),
            is_unmanaged: app.is("unmanagedApplication", "true"),
            containers: whole("runningContainers"),
            am_node: ["masterNodeId", "amHostHttpAddress"].into_iter().map(text).find(|node| !node.is_empty()),
            uses: app.one("resourceInfo").map_or_else(|| vec![Use { used, ..Use::default() }], Use::all),
            requests: requests(app.all("resourceRequests")),
        })
    }

    /// For what a user holds through applications that the list lacks.
    pub(super) fn stand_in(id: String, user: &str, queue: &str) -> Self {
        Self {
            id,
            user: user.to_owned(),
            queue: queue.to_owned(),
            state: AppState::Running,
            is_hidden: true,
            ..Self::default()
        }
    }

    /// Oldest first.
    pub(super) fn order(&self) -> (Vec<u64>, &str) {
        (self.id.split('_').filter_map(|part| part.parse().ok()).collect(), &self.id)
    }

    /// The scheduler has it.
    pub fn is_scheduled(&self) -> bool {
        matches!(self.state, AppState::Accepted | AppState::Running)
    }

    /// Its AM runs and asks for containers, so its blacklist matters.
    pub fn is_asking(&self) -> bool {
        self.state == AppState::Running && !self.requests.is_empty()
    }

    /// The sizes that it holds or asks for, each with its partition. Only their sum is known of those that run beside the
    /// AM, so they count as one size.
    pub fn sizes(&self) -> Vec<(Size, &Partition)> {
        let ams = self.uses.iter().map(|it| (it.am.clone(), &*it.label));
        let tasks = self.uses.iter().fold(Size::default(), |sum, it| sum.plus(&it.used.minus(&it.am)));
        let count = self.containers - i64::from(self.uses.iter().any(|it| it.am.memory > 0));
        let held = self.uses.iter().filter(|it| count > 0 && it.used.memory > it.am.memory);
        let held = held.map(|it| (tasks.part(count), &*it.label));
        let asked = self.requests.iter().map(|it| (it.size.clone(), &*it.label));
        ams.chain(held).chain(asked).filter(|(size, _)| size.memory > 0).collect()
    }

    /// What its diagnostics say.
    pub fn paste(&self) -> Paste {
        let told = if self.diagnostics.is_empty() { Paste::default() } else { Paste::read(&self.diagnostics) };
        let [app, user, queue] = [&self.id, &self.user, &self.queue].map(|it| Some(it.clone()));
        Paste { app, user, queue, state: Some(self.state.clone()), ..told }
    }
}

/// Hadoop lists one entry for anywhere, and one for each host and rack that is preferred.
fn requests(entries: &[Value]) -> Vec<Request> {
    let key = |entry: &Value| {
        (entry.whole("priority").or_else(|| entry.whole("priority.priority")), entry.whole("allocationRequestId"))
    };
    let is_guaranteed = |entry: &&Value| !entry.is("executionTypeRequest.executionType", "OPPORTUNISTIC");
    let mut open: Vec<&Value> =
        entries.iter().filter(is_guaranteed).filter(|it| it.whole("numContainers") > Some(0)).collect();
    sort::by_key(&mut open, |entry| key(entry));
    let request = |alike: &[&Value]| {
        let anywhere = alike.iter().find(|entry| entry.is("resourceName", "*"))?;
        Some(Request {
            size: anywhere.size("capability")?,
            count: anywhere.whole("numContainers")?,
            label: anywhere.text("nodeLabelExpression").unwrap_or_default().into(),
            places: alike.iter().filter_map(|entry| entry.text("resourceName")).filter(|place| place != "*").collect(),
            relaxes: !anywhere.is("relaxLocality", "false"),
        })
    };
    open.chunk_by(|a, b| key(a) == key(b)).filter_map(request).collect()
}

/// An attempt's application, and the places that its AM refuses.
pub(super) fn blacklist(attempt: &Value) -> Option<(String, Vec<String>)> {
    let id = attempt.text("appAttemptId")?;
    let numbers = id.strip_prefix("appattempt")?.rsplit_once('_')?.0;
    let places = attempt.text("blacklistedNodes")?;
    Some((format!("application{numbers}"), crate::hadoop::java::trimmed_list(&places).map(String::from).collect()))
}
