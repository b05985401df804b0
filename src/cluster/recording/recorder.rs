//! What a recording knows so far, and what a look at the cluster adds to it.

use std::collections::{BTreeMap, BTreeSet};

use super::format::{AppChange, Cause, Poll, Shape, Watch};
use crate::algorithms::sort;
use crate::cluster::rest::{ClusterReport, LiveApp};
use crate::cluster::{AppState, Size};

/// An application's end is stored before it is shown, so the ends of the last minute are asked for again.
const OVERLAP: i64 = 60_000;
/// After a failover, nodes and AMs take this long at most to report again. Until then their absence means nothing.
const SETTLING: i64 = 60_000;
/// An AM that stays after its application's end is expired after 10 minutes by default.
const LONGEST_LINGERING: i64 = 15 * 60_000;
/// The replies are of different moments, so unlisted work counts only from this share and in so many polls in a row.
const UNLISTED_SHARE: i64 = 10;
const UNLISTED_POLLS: u32 = 3;

/// The replies of one poll.
pub struct Look {
    pub at: i64,
    /// The unfinished applications and those that ended lately, and perhaps the nodes, the labels and some containers.
    pub report: ClusterReport,
    /// The ends that were asked for. A gateway may drop the query, and send older ones too.
    pub since: i64,
}

#[derive(Default)]
struct OpenApp {
    known: AppChange,
    /// The sizes that it has had or asked for.
    sizes: BTreeSet<Size>,
    /// When its containers were last asked for.
    listed_at: i64,
}

#[derive(Default)]
pub struct Recorder {
    first: Option<i64>,
    last: Option<i64>,
    /// The latest, with the time of its first poll.
    watch: Option<(i64, Watch)>,
    addresses: BTreeSet<String>,
    labels: BTreeMap<String, bool>,
    nodes: BTreeMap<String, Shape>,
    open: BTreeMap<String, OpenApp>,
    /// When each was closed, for as long as a reply may still have it.
    closed: BTreeMap<String, i64>,
    unlisted_polls: u32,
}

impl Recorder {
    /// Takes in a poll, whether it was just made or is read from the file.
    pub fn add(&mut self, poll: Poll) {
        self.first.get_or_insert(poll.at);
        self.last = Some(poll.at);
        if let Some(watch) = poll.watch {
            self.addresses.extend(watch.addresses.iter().cloned());
            self.watch = Some((poll.at, watch));
        }
        self.labels.extend(poll.labels);
        for (id, node) in poll.nodes {
            match node {
                Some(node) => self.nodes.insert(id, node),
                None => self.nodes.remove(&id),
            };
        }
        for (id, change) in poll.apps {
            let app = self.open.entry(id.clone()).or_default();
            app.sizes.extend(change.containers.iter().flatten().map(|it| it.size()));
            app.known.update(*change);
            if app.known.is_closed() {
                self.closed.insert(id.clone(), poll.at.max(app.known.ended.unwrap_or(0)));
                self.open.remove(&id);
            }
        }
        self.closed.retain(|_, at| *at >= poll.at - LONGEST_LINGERING - 2 * OVERLAP);
    }

    pub fn last_poll(&self) -> Option<i64> {
        self.last
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The earliest end that a poll at this time must ask for.
    pub fn since(&self, now: i64) -> i64 {
        let Some((first, last)) = self.first.zip(self.last) else { return now };
        let lingering = self.open.values().filter_map(|app| app.known.ended);
        lingering.fold(last - OVERLAP, i64::min).max(first)
    }

    /// Whether a ResourceManager other than the last one is active.
    pub fn has_failed_over(&self, report: &ClusterReport) -> bool {
        self.watch.as_ref().is_some_and(|(_, watch)| watch.active_since != report.active_since)
    }

    /// The addresses of the recording, if the report is of another cluster. Hadoop's API gives a cluster no lasting name.
    pub fn other_cluster(&self, report: &ClusterReport, addresses: &[String]) -> Option<Vec<String>> {
        let last = self.last?;
        let is_known = |app: &LiveApp| self.open.contains_key(&app.id) || self.closed.contains_key(&app.id);
        let has_same_manager = report.active_since.is_some() && !self.has_failed_over(report);
        // It cannot have been active while another of its cluster was.
        let could_follow = report.active_since.is_none_or(|since| since > last - OVERLAP);
        let has_same_address = addresses.iter().any(|address| self.addresses.contains(address));
        let is_same =
            has_same_manager || report.apps.iter().flatten().any(is_known) || could_follow && has_same_address;
        (!is_same).then(|| self.addresses.iter().cloned().collect())
    }

    /// Those that were there at the last poll, and that the report lacks.
    pub fn missing(&self, report: &ClusterReport) -> Vec<String> {
        let listed: BTreeSet<&String> = report.apps.iter().flatten().map(|app| &app.id).collect();
        self.open.keys().filter(|id| !listed.contains(id)).cloned().collect()
    }

    pub fn lacks_a_label(&self, report: &ClusterReport) -> bool {
        report.live_nodes().filter_map(|node| node.label.label()).any(|label| !self.labels.contains_key(label))
    }

    /// So many of the applications whose totals no known sizes explain, each in its turn.
    pub fn choose_to_list(&mut self, look: &Look, most: usize) -> Vec<String> {
        let unknown = OpenApp::default();
        let open = |app: &LiveApp| self.open.get(&app.id).unwrap_or(&unknown);
        let is_unexplained = |app: &&LiveApp| {
            let OpenApp { known, sizes, .. } = open(app);
            app.is_scheduled() && !app.is_hidden && app.sighting(known.am.as_ref(), sizes, &[]).estimated.is_some()
        };
        let mut apps: Vec<&LiveApp> = look.report.apps.iter().flatten().filter(is_unexplained).collect();
        sort::by_key(&mut apps, |app| (open(app).listed_at, -app.memory()));
        let ids: Vec<String> = apps.iter().take(most).map(|app| app.id.clone()).collect();
        for id in &ids {
            if let Some(app) = self.open.get_mut(id) {
                app.listed_at = look.at;
            }
        }
        ids
    }

    /// What has changed. It counts once it has been written and given to [`Self::add`].
    pub fn changes(&mut self, look: &Look, watch: Option<Watch>) -> Poll {
        let latest = watch.as_ref().map(|watch| (look.at, watch)).or(self.watch.as_ref().map(|(at, it)| (*at, it)));
        let is_settling = latest.is_some_and(|(at, watch)| watch.after == Cause::Failover && look.at - at < SETTLING);
        let labels = look.report.labels.iter().flatten().map(|it| (it.name.to_string(), it.is_exclusive));
        Poll {
            at: look.at,
            watch,
            labels: labels.filter(|(name, is_exclusive)| self.labels.get(name) != Some(is_exclusive)).collect(),
            nodes: self.node_changes(&look.report, is_settling),
            apps: self.app_changes(look, is_settling),
            unlisted: self.unlisted(&look.report),
        }
    }

    fn node_changes(&self, report: &ClusterReport, is_settling: bool) -> BTreeMap<String, Option<Shape>> {
        let now: BTreeMap<&String, Shape> = report.live_nodes().map(|node| (&node.id, node.shape())).collect();
        let is_complete = report.nodes.is_some() && !is_settling;
        let gone = self.nodes.keys().filter(|id| is_complete && !now.contains_key(id)).map(|id| (id.clone(), None));
        let changed = now.iter().filter(|&(&id, node)| self.nodes.get(id) != Some(node));
        gone.chain(changed.map(|(&id, node)| (id.clone(), Some(node.clone())))).collect()
    }

    fn app_changes(&self, look: &Look, is_settling: bool) -> BTreeMap<String, Box<AppChange>> {
        let unknown = OpenApp::default();
        let mut changes = BTreeMap::new();
        for app in look.report.apps.iter().flatten().filter(|app| !self.closed.contains_key(&app.id)) {
            let open = self.open.get(&app.id);
            let OpenApp { known, sizes, .. } = open.unwrap_or(&unknown);
            let mut seen = app.sighting(known.am.as_ref(), sizes, look.report.containers_of(app));
            let is_recovering = app.state == AppState::Accepted && known.state.as_deref() == Some("RUNNING");
            if open.is_none() && seen.ended.is_some_and(|ended| ended < look.since) || is_settling && is_recovering {
                continue;
            }
            if app.state.has_ended() {
                // A hidden application shows no times.
                let ended = *seen.ended.get_or_insert(known.ended.unwrap_or(look.at));
                // The sums for running containers are cached, so one that has just ended may be counted twice.
                seen.totals = seen.totals.filter(|_| !app.holds_containers() || look.at - ended > LONGEST_LINGERING);
            }
            seen.hidden = seen.hidden.or(known.hidden.and(Some(false)));
            changes.insert(app.id.clone(), seen.since(known));
        }
        let forgotten = AppChange { forgotten: Some(true), ..AppChange::default() };
        changes.extend(self.missing(&look.report).into_iter().map(|id| (id, forgotten.clone())));
        let news = changes.into_iter().filter(|(_, change)| *change != AppChange::default());
        news.map(|(id, change)| (id, Box::new(change))).collect()
    }

    /// With `yarn.webapp.filter-entity-list-by-user`, other users' applications are not even listed.
    fn unlisted(&mut self, report: &ClusterReport) -> Option<i64> {
        report.nodes.as_ref()?;
        let apps = || report.apps.iter().flatten();
        let used: i64 = report.live_nodes().map(|node| node.used.memory).sum();
        let unlisted = used - apps().map(LiveApp::memory).sum::<i64>();
        let is_lacking = unlisted * 100 > used * UNLISTED_SHARE && !apps().any(|app| app.is_hidden);
        self.unlisted_polls = if is_lacking { self.unlisted_polls.saturating_add(1) } else { 0 };
        (self.unlisted_polls == UNLISTED_POLLS).then_some(unlisted)
    }
}
