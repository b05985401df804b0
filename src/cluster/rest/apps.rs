//! The applications of a reply.

use serde_json::Value;

use super::Finished;
use super::queues::label_of;
use super::reply::Fields;
use super::requests::Request;

use crate::cluster::traces::RecordedApp;
use crate::cluster::{AppState, Framework, Paste, Size};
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
    /// Its `applicationType`.
    pub(super) kind: String,
    /// Its times and totals, unless they are hidden.
    pub(super) account: Option<RecordedApp>,
    pub(super) framework: Option<Framework>,
    /// In percent.
    pub(super) progress: i64,
    /// When it was submitted, when its AM was launched, and when the reply was made, in milliseconds since 1970.
    pub(super) submitted: i64,
    pub(super) launched: i64,
    pub(super) moment: Option<i64>,
    /// The address of its AM's logs, which has the id of that container.
    pub(super) am_logs: String,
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
        let submitted = whole("startedTime");
        Some(Self {
            id: app.text("id")?,
            title: text("name"),
            user: text("user"),
            queue: text("queue"),
            state: text("state").into(),
            diagnostics: text("diagnostics"),
            is_hidden: app.whole("startedTime") == Some(0),
            kind: text("applicationType"),
            account: Finished::app(app),
            framework: Framework::named(&text("applicationType")),
            progress: whole("progress").min(100),
            submitted,
            launched: whole("launchTime"),
            moment: app.whole("elapsedTime").filter(|_| submitted > 0).map(|elapsed| submitted.saturating_add(elapsed)),
            am_logs: text("amContainerLogs"),
            priority: app.whole("priority").unwrap_or(0),
            is_unmanaged: app.is("unmanagedApplication", "true"),
            containers: whole("runningContainers"),
            am_node: ["masterNodeId", "amHostHttpAddress"].into_iter().map(text).find(|node| !node.is_empty()),
            uses: app.one("resourceInfo").map_or_else(|| vec![Use { used, ..Use::default() }], Use::all),
            requests: Request::all(app),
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

    /// It waits for its AM, or its AM asks for containers.
    pub(super) fn waits(&self) -> bool {
        self.state == AppState::Accepted || self.is_asking()
    }

    /// How many containers it runs beside its AM.
    pub fn tasks(&self) -> i64 {
        (self.containers - i64::from(!self.is_unmanaged)).max(0)
    }

    pub fn memory(&self) -> i64 {
        self.uses.iter().map(|it| it.used.memory).sum()
    }

    /// The sizes that its own reply shows, each with its partition: its AM's, and those that it asks for. Of the containers
    /// that run beside the AM, it has only the sum.
    pub fn known_sizes(&self) -> Vec<(Size, &Partition)> {
        let ams = self.uses.iter().map(|it| (it.am.clone(), &*it.label));
        let asked = self.requests.iter().map(|it| (it.size.clone(), &*it.label));
        ams.chain(asked).filter(|(size, _)| size.memory > 0).collect()
    }

    /// The whole seconds from a time, in milliseconds since 1970, to its reply.
    pub(super) fn seconds_since(&self, time: i64) -> Option<i64> {
        let moment = self.moment.filter(|_| time > 0)?;
        Some((moment.saturating_sub(time) / 1000).clamp(0, u32::MAX.into()))
    }

    /// What its diagnostics say.
    pub fn paste(&self) -> Paste {
        let told = Paste::of_diagnostics(&self.diagnostics, &self.state);
        let [app, user, queue] = [&self.id, &self.user, &self.queue].map(|it| Some(it.clone()));
        Paste { app, user, queue, ..told }
    }
}
