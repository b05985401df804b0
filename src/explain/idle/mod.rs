//! Questions that are answered by submitting to an idle cluster in the engine, so that they cannot differ from `simulate`.
//!
//! `reach` finds the queues that one user can get into, and `executors` how many containers one application gets.

mod executors;
mod reach;

use std::collections::{BTreeMap, BTreeSet};

pub use executors::{Executors, Job};
pub use reach::{Attempt, Doubt, Grown, Outcome, Reach};

use super::ample_nodes;
use crate::cluster::{MOST_SECONDS, NodeGroup, NodeLabel, Nodes, Size, Submission, Until, Workload};
use crate::engine::{Engine, Options, Setup};
use crate::error::Unreadable;
use crate::hadoop::Partition;
use crate::queues::{Access, Config, Queue};

/// The name of an application that no mapping is written for.
const ANY_APPLICATION: &str = "APPLICATION";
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

/// What a submission says that decides where it goes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub queue: Option<String>,
    /// The application's name, where a mapping goes by that.
    pub application: Option<String>,
}

impl Route {
    fn naming(queue: &str) -> Self {
        Self { queue: Some(queue.to_owned()), application: None }
    }

    /// A client that is given no queue sends `default`.
    fn queue_sent(&self) -> &str {
        self.queue.as_deref().unwrap_or("default")
    }

    fn application_sent(&self) -> &str {
        self.application.as_deref().unwrap_or(ANY_APPLICATION)
    }

    fn submission(&self, user: &str, am: Size, tasks: Option<(u32, Size)>) -> Result<Submission, Unreadable> {
        Submission::endless(self.application_sent(), user, self.queue_sent(), am, tasks)
            .map_err(|fault| Unreadable::located("show", fault))
    }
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

    /// The mappings that can be followed for this user, with their places in the whole list.
    fn followed(self, person: Person) -> Vec<usize> {
        let all = &self.config().placement.mappings;
        (0..all.len()).filter(|&at| person.groups.is_some() || !all[at].turns_on_groups()).collect()
    }

    /// The cluster with no ACL enforced, and with only the mappings that can be followed for this user.
    fn bench(self, person: Person) -> Bench {
        let mut config = self.config().clone();
        config.cluster.acls_enabled.value = false;
        config.cluster.priority_acls_enabled.value = false;
        config.placement.mappings =
            self.followed(person).into_iter().map(|at| config.placement.mappings[at].clone()).collect();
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
            nodes: self.real_nodes().map_or_else(|| ample_nodes(&config, has_labels), |it| it.groups().to_vec()),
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

    /// What a submission may call a leaf, or a new leaf of this name under a parent that creates queues.
    fn route_to(self, queue: &Queue, new_name: &str) -> Route {
        let config = self.config();
        let name = config.name_for_hadoop(queue);
        if queue.is_leaf() {
            return Route::naming(name);
        }
        let mut leaf = new_name.to_owned();
        while config.children(queue).any(|child| child.name == leaf) {
            leaf.push('_');
        }
        Route::naming(&format!("{name}.{leaf}"))
    }
}
