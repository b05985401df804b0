//! Questions that are answered by submitting to an idle cluster in the engine, so that they cannot differ from `simulate`.
//!
//! `reach` finds the queues that one user can get into, and `executors` how many containers one application gets.

mod executors;
mod reach;

use std::collections::{BTreeMap, BTreeSet};

pub use executors::{Executors, Job};
pub use reach::{Outcome, Reach, Way};

use crate::cluster::{MOST_SECONDS, NodeGroup, NodeLabel, Nodes, Size, Until, Workload};
use crate::engine::{Engine, Options, Setup};
use crate::hadoop::Partition;
use crate::queues::{Access, Config};

/// Stands in for groups that are not known, since older releases reject a user who has none at all.
const UNKNOWN_GROUP: &str = "(unknown group)";

#[derive(Clone, Copy)]
pub struct IdleCluster<'a> {
    /// With the configuration and its settings.
    pub access: Access<'a>,
    pub nodes: Option<&'a Nodes>,
    pub labels: &'a [NodeLabel],
}

/// The user who submits.
#[derive(Clone, Copy)]
pub struct Person<'a> {
    pub name: &'a str,
    /// `None` where they are not known.
    pub groups: Option<&'a [String]>,
}

/// All that an engine borrows.
struct Bench {
    config: Config,
    nodes: Vec<NodeGroup>,
    labels: Vec<NodeLabel>,
    users: BTreeMap<String, Vec<String>>,
    workload: Workload,
}

impl<'a> IdleCluster<'a> {
    fn config(self) -> &'a Config {
        self.access.config
    }

    fn real_nodes(self) -> Option<&'a Nodes> {
        self.nodes.filter(|nodes| !nodes.groups().is_empty())
    }

    fn smallest(self) -> Size {
        let cluster = &self.config().cluster;
        Size::of(&cluster.minimum_allocation, &cluster.types)
    }

    fn bench(self, person: Person) -> Bench {
        let config = self.config().clone();
        let switch = config.cluster.labels_enabled;
        let has_labels = switch.value || !switch.origin.is_known(self.access.settings);
        // That no node was given for a label does not say that the cluster lacks it.
        let defaults = config.queues.iter().filter_map(|queue| Some(&*queue.default_label.as_ref()?.value));
        let named: BTreeSet<&Partition> = config.partitions().into_iter().chain(defaults).collect();
        let is_new = |label: &&Partition| !label.is_default() && self.labels.iter().all(|it| *it.name != **label);
        let assumed = named.into_iter().filter(|_| has_labels).filter(is_new);
        let assumed = assumed.map(|label| NodeLabel { name: label.to_owned(), is_exclusive: true });
        let groups = person.groups.map_or_else(|| vec![UNKNOWN_GROUP.to_owned()], <[String]>::to_vec);
        Bench {
            labels: self.labels.iter().cloned().chain(assumed).collect(),
            nodes: self.real_nodes().map_or(Vec::new(), |it| it.groups().to_vec()),
            users: [(person.name.to_owned(), groups)].into(),
            // The plans of reservable queues are opened only for a workload that is played.
            workload: Workload { until: Some(Until::Second(MOST_SECONDS)), ..Workload::default() },
            config,
        }
    }

    fn engine<'w>(self, bench: &'w Bench) -> Engine<'w>
    where
        'a: 'w,
    {
        let Bench { config, nodes, labels, users, workload } = bench;
        let labels_enabled = !labels.is_empty() || nodes.iter().any(|group| !group.label.is_default());
        let settings = self.access.settings;
        let setup = Setup { settings, config, refreshes: &[], nodes, labels, labels_enabled, users, workload };
        Engine::new(setup, Options::default())
    }
}
