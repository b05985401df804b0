//! One of the two configurations that are compared.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};

use super::spelling::List;
use crate::cluster::Nodes;
use crate::diagnostic::Finding;
use crate::hadoop::Profile;
use crate::queues::{Availability, Config, Live, Loaded, Queue, RunState, Sizing, Totals, lineage};
use crate::settings::Settings;
use crate::wording::Sizes;

pub struct Side<'a> {
    pub name: &'a str,
    pub settings: &'a Settings,
    pub profile: Profile,
    /// The nearest reading where Hadoop does not start on it; `None` without even that.
    pub config: Option<&'a Config>,
    /// Why a ResourceManager would not start on it.
    pub refusals: &'a [Finding],
    pub starts: bool,
    pub nodes: Option<&'a Nodes>,
    /// The groups of the users that are known.
    pub users: &'a BTreeMap<String, Vec<String>>,
    /// Only where it starts.
    pub sizes: Option<Sizes<'a>>,
    /// It was worked out from a ResourceManager's replies, which do not show the mappings.
    pub hides_mappings: bool,
    /// Its refusals rest on a vendor's default that is not known.
    pub is_in_doubt: bool,
    /// Where `edit` has made it: each queue's path on the other side and its path here, if those differ.
    pub moves: &'a [(String, String)],
    /// For the tree of a running ResourceManager, whose states need not be its file's.
    live: Option<&'a Live<'a>>,
    /// Filled in by `diff`, which compares one side with several others.
    pub(super) scheduler_settings: OnceCell<List>,
}

impl<'a> Side<'a> {
    pub fn new(
        (name, settings): (&'a str, &'a Settings),
        (profile, loaded): (Profile, &'a Loaded),
        nodes: Option<&'a Nodes>,
        users: &'a BTreeMap<String, Vec<String>>,
    ) -> Self {
        let sizes = loaded.accepted().map(|config| sizes(config, nodes));
        let config = loaded.config.as_ref();
        let starts = sizes.is_some();
        Self {
            name,
            settings,
            profile,
            config,
            refusals: &loaded.refusals,
            starts,
            nodes,
            users,
            sizes,
            hides_mappings: false,
            is_in_doubt: false,
            moves: &[],
            live: None,
            scheduler_settings: OnceCell::new(),
        }
    }

    /// The same cluster as it runs after refreshes, the last of them with `settings`.
    pub(super) fn running<'b>(&self, live: &'b Live, settings: &'b Settings) -> Side<'b>
    where
        'a: 'b,
    {
        let config = Some(&live.config);
        let sizes = Some(Sizes::of_running(live, self.nodes.map(|nodes| nodes.totals(&live.config.cluster.types))));
        let Self { name, profile, nodes, users, .. } = *self;
        Side {
            name,
            settings,
            profile,
            config,
            refusals: &[],
            starts: true,
            nodes,
            users,
            sizes,
            hides_mappings: false,
            is_in_doubt: false,
            moves: &[],
            live: Some(live),
            scheduler_settings: OnceCell::new(),
        }
    }

    pub(super) fn on_nodes<'b>(&self, nodes: Option<&'b Nodes>) -> Side<'b>
    where
        'a: 'b,
    {
        let sizes = self.config.filter(|_| self.starts).map(|config| sizes(config, nodes));
        Side { nodes, sizes, scheduler_settings: OnceCell::new(), ..*self }
    }

    pub fn queues(&self) -> &'a [Queue] {
        self.config.map_or(&[], |config| &config.queues)
    }

    pub fn at_path(&self, path: &str) -> Option<&'a Queue> {
        self.config?.at_path(path)
    }

    /// Whether another side's queue is gone here, or has changed between leaf and parent.
    pub fn lacks(&self, queue: &Queue) -> bool {
        self.at_path(&queue.path).is_none_or(|twin| twin.is_leaf() != queue.is_leaf())
    }

    pub fn availability(&self) -> Availability {
        Availability::read(self.settings, self.profile)
    }

    pub fn is_stopped(&self, queue: &Queue) -> bool {
        self.live.map_or(RunState::of(queue), |live| live.state(queue.id)) != RunState::Running
    }

    /// The totals that a running tree is sized on. Without nodes they are those of a cluster with room to spare.
    pub(super) fn totals(&self, config: &Config) -> Totals {
        let nodes = self.nodes.filter(|nodes| !nodes.groups().is_empty());
        nodes.map_or_else(|| Sizing::nominal_totals(config), |nodes| nodes.totals(&config.cluster.types))
    }
}

fn sizes<'a>(config: &'a Config, nodes: Option<&Nodes>) -> Sizes<'a> {
    Sizes::new(config, nodes.map(|nodes| nodes.totals(&config.cluster.types)))
}

/// Some queues, each with all that is below it. There may be thousands.
pub(super) struct Subtrees<'a>(HashSet<&'a str>);

impl<'a> Subtrees<'a> {
    pub fn of(tops: &'a [String]) -> Self {
        Self(tops.iter().map(String::as_str).collect())
    }

    pub fn contain(&self, path: &str) -> bool {
        lineage(path).any(|top| self.0.contains(top))
    }
}
