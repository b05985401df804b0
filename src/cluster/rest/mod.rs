//! What a ResourceManager's REST API says of a running cluster.
//!
//! Each `reply` is added to a [`ClusterReport`], which has its `queues`, `apps` (with their `requests`, `attempts` and
//! `containers`) and nodes as they were reported. `revealed` lists the settings that those show, and `drift` holds them against a file. `snapshot` makes a scenario of it all, for
//! which `found` lists the applications, `listed` the containers whose nodes are known, and `holdings` decides
//! where the others are. `draining` says what is
//! left in a stopped queue.

mod apps;
mod attempts;
mod containers;
mod draining;
mod drift;
mod finished;
mod found;
mod holdings;
mod listed;
mod mutation;
mod queues;
mod reply;
mod requests;
mod revealed;
mod sighting;
mod snapshot;

use std::collections::BTreeMap;

use serde_json::Value;

pub use apps::LiveApp;
pub use attempts::LiveAttempt;
pub use containers::LiveContainer;
pub use draining::Draining;
pub use finished::Finished;
pub use mutation::{Mutation, MutationRefusal};
pub use queues::{LivePart, LiveQueue};
use reply::Fields;
pub use reply::ReplyKind;

use super::{NodeLabel, NodeState, Size};
use crate::algorithms::sort;
use crate::cluster::application_of;
use crate::error::{ClusterError, ReplyError, Unreadable};
use crate::hadoop::{NamedRelease, OwnedPartition, Release, Scope, keys};

pub type Values = Vec<(String, String)>;

#[derive(Debug, Default)]
pub struct ClusterReport {
    /// The URL, the directory or the file.
    pub name: String,
    pub version: Option<String>,
    /// When the ResourceManager last became active, in milliseconds since 1970.
    pub active_since: Option<i64>,
    /// Depth first. Empty without the scheduler's reply.
    pub queues: Vec<LiveQueue>,
    pub apps: Option<Vec<LiveApp>>,
    pub nodes: Option<Vec<LiveNode>>,
    pub labels: Option<Vec<NodeLabel>>,
    /// What `/conf` has for the keys that capsched reads, less the defaults. Nothing else of it is kept.
    pub site: Option<Values>,
    /// The scheduler's own settings, where a store holds them.
    pub stored: Option<Values>,
    /// By application, for those that were asked about.
    pub attempts: BTreeMap<String, LiveAttempt>,
    containers: BTreeMap<String, Vec<LiveContainer>>,
}

#[derive(Clone, Debug, Default)]
pub struct LiveNode {
    pub id: String,
    pub host: String,
    pub state: NodeState,
    health: String,
    rack: String,
    pub label: OwnedPartition,
    pub used: Size,
    pub total: Size,
}

impl LiveNode {
    fn read(node: &Value) -> Self {
        let text = |name| node.text(name).unwrap_or_default();
        let plain = |[memory, vcores]: [&str; 2]| {
            Size::bounded(node.whole(memory).unwrap_or(0), node.whole(vcores).unwrap_or(0), [])
        };
        let used = node.size("usedResource").unwrap_or_else(|| plain(["usedMemoryMB", "usedVirtualCores"]));
        let free = node.size("availableResource").unwrap_or_else(|| plain(["availMemoryMB", "availableVirtualCores"]));
        Self {
            id: text("id"),
            host: text("nodeHostName"),
            state: text("state").into(),
            health: text("healthReport"),
            rack: text("rack"),
            label: text("nodeLabels").into(),
            total: node.size("totalResource").filter(|total| total.memory > 0).unwrap_or_else(|| used.plus(&free)),
            used,
        }
    }

    /// The scheduler counts it.
    pub fn is_live(&self) -> bool {
        matches!(self.state, NodeState::Running | NodeState::Decommissioning)
    }
}

impl ClusterReport {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Tells the kind of reply by its content.
    pub fn add(&mut self, bytes: &[u8]) -> Result<(), ReplyError> {
        let reply = reply::parse(bytes)?;
        let has = |key: &str| reply.get(key).is_some();
        if let Some(scheduler) = reply.one("scheduler.schedulerInfo") {
            self.queues = LiveQueue::tree(scheduler)?;
        } else if has("clusterInfo") {
            self.version = reply.text("clusterInfo.resourceManagerVersion");
            self.active_since = reply.whole("clusterInfo.startedOn").or_else(|| reply.whole("clusterInfo.id"));
        } else if has("apps") || has("app") {
            let new = reply.all("apps.app").iter().chain(reply.all("app"));
            self.add_apps(new.filter_map(LiveApp::read));
        } else if has("nodes") {
            let mut nodes: Vec<LiveNode> = reply.all("nodes.node").iter().map(LiveNode::read).collect();
            sort::by(&mut nodes, |a, b| (a.id.len(), &a.id).cmp(&(b.id.len(), &b.id)));
            self.nodes = Some(nodes);
        } else if has("nodeLabelInfo") || has("nodeLabelsInfo") {
            let label = |it: &Value| {
                Some(NodeLabel { name: it.text("name")?.into(), is_exclusive: !it.is("exclusivity", "false") })
            };
            let all = reply.all("nodeLabelInfo").iter().chain(reply.all("nodeLabelsInfo.nodeLabelInfo"));
            self.labels = Some(all.filter_map(label).collect());
        } else if has("appAttempts") {
            self.attempts.extend(LiveAttempt::last(&reply));
        } else if has("container") || has("containers") {
            self.add_containers(&reply);
        } else if has("properties") || has("property") || has("configuration") {
            self.add_settings(&reply);
        } else if let Some(message) = reply.text("RemoteException.message") {
            return Err(ReplyError::RemoteException { message });
        } else if !reply.is_null() && reply.as_object().is_none_or(|keys| !keys.is_empty()) {
            return Err(ReplyError::Foreign);
        }
        Ok(())
    }

    /// Of two accounts of one application, the first stays.
    fn add_apps(&mut self, new: impl IntoIterator<Item = LiveApp>) {
        let all = self.apps.get_or_insert_default();
        all.extend(new);
        sort::by(all, |a, b| a.order().cmp(&b.order()));
        all.dedup_by(|a, b| a.id == b.id);
    }

    /// Adds the applications of a later report, in the place of what this one says of them.
    pub fn take_later_apps(&mut self, later: Self) {
        let earlier = std::mem::replace(&mut self.apps, later.apps);
        self.add_apps(earlier.unwrap_or_default());
    }

    /// Tells `/conf` from a store's reply by its content: only `/conf` has Hadoop's defaults.
    fn add_settings(&mut self, reply: &Value) {
        let all = ["properties", "property", "configuration.property"].into_iter().flat_map(|path| reply.all(path));
        let pair = |it: &Value| Some((it.text("key").or_else(|| it.text("name"))?, it.text("value")?));
        let mut all: Values = all.filter_map(pair).collect();
        let is_site = all.iter().any(|(name, _)| name == keys::SCHEDULER_CLASS.name)
            || all.iter().all(|(name, _)| !name.ends_with(".root.queues"));
        all.retain(|(name, value)| is_read(name, value, is_site));
        sort::by(&mut all, Ord::cmp);
        *if is_site { &mut self.site } else { &mut self.stored } = Some(all);
    }

    /// By the version, or else by the fields that each release added.
    pub fn release(&self) -> Option<NamedRelease> {
        let has = |field: &str| self.queues.iter().any(|queue| queue.fields.get(field).is_some());
        let marks = [
            ("queueType", Release::V3_4),
            ("isAbsoluteResource", Release::V3_3),
            ("minEffectiveCapacity", Release::V3_2),
            ("queueName", Release::V2_10),
        ];
        let guess = || marks.into_iter().find(|(field, _)| has(field))?.1.name().parse().ok();
        self.version.as_ref().and_then(|version| version.parse().ok()).or_else(guess)
    }

    pub fn app(&self, id: &str) -> Option<&LiveApp> {
        self.apps.iter().flatten().find(|app| app.id == id)
    }

    /// By its id, or by a name that only one unfinished application has.
    pub fn find(&self, name: &str) -> Result<&LiveApp, Unreadable> {
        let named: Vec<&LiveApp> = self.apps.iter().flatten().filter(|app| app.title == name).collect();
        let unfinished: Vec<&LiveApp> = named.iter().copied().filter(|app| app.is_scheduled()).collect();
        let by_id = self.app(name).or_else(|| self.app(&application_of(name)?));
        match (by_id, if unfinished.is_empty() { &named[..] } else { &unfinished[..] }) {
            (Some(app), _) | (None, &[app]) => Ok(app),
            (None, []) => Err(ClusterError::UnknownApp { cluster: self.name.clone(), name: name.to_owned() }.into()),
            (None, several) => Err(ClusterError::AmbiguousApp {
                name: name.to_owned(),
                ids: several.iter().map(|app| app.id.clone()).collect(),
            }
            .into()),
        }
    }

    /// Knox's `resourcemanager` service empties each node's host and encrypts its id. A blacklist or a strict request
    /// still has the real names, which then fit no node.
    pub fn is_bound_to_hidden_hosts(&self, app: &LiveApp) -> bool {
        let is_bound = !self.blacklist_of(app).is_empty() || app.requests.iter().any(|request| !request.relaxes);
        is_bound && self.live_nodes().any(|node| node.host.is_empty())
    }

    fn blacklist_of(&self, app: &LiveApp) -> &[String] {
        self.attempts.get(&app.id).map_or(&[], |attempt| &attempt.blacklist)
    }

    pub fn live_nodes(&self) -> impl Iterator<Item = &LiveNode> + Clone {
        self.nodes.iter().flatten().filter(|node| node.is_live())
    }
}

/// Whether a setting bears on scheduling. Only those are ever kept, since the others may be secrets.
fn is_read(name: &str, value: &str, skips_defaults: bool) -> bool {
    let is_whole =
        |key: &&&crate::hadoop::Key| matches!(key.scope, Scope::Site | Scope::EitherFile) && key.is_named(name);
    match keys::ALL.iter().find(is_whole) {
        _ if value.contains("${") => false,
        // Where a snapshot lacks these, a plan takes them to be on.
        Some(&key) if [&keys::HA, &keys::RECOVERY].contains(&key) => true,
        Some(key) => !(skips_defaults && key.is_default(value)),
        None => name.starts_with(crate::hadoop::PREFIX),
    }
}
