//! What a rule looks at.

use std::collections::BTreeMap;

use super::vocabulary::{self, Written};
use super::{Policy, Review};
use crate::cluster::Nodes;
use crate::diagnostic::Finding;
use crate::hadoop::{Key, PREFIX, Scope, java};
use crate::queues::{Config, Kind, Limits, Loaded, Origin, Queue, Right, Share, Sizing, Sourced, State};
use crate::settings::{Layer, PropertyId, Settings, View};

pub(super) struct Context<'a> {
    pub settings: &'a Settings,
    pub config: &'a Config,
    pub loads: bool,
    pub unresolved: &'a [(String, PropertyId)],
    pub nodes: Option<&'a Nodes>,
    pub users: &'a BTreeMap<String, Vec<String>>,
    pub policy: &'a Policy,
    /// Sizes, when there are nodes.
    pub sized: Option<Sizing>,
    /// Shares, whatever the nodes.
    pub nominal: Sizing,
    /// Every property, with what its key means.
    pub written: Vec<Written<'a>>,
}

impl<'a> Context<'a> {
    pub fn new(review: Review<'a>, loaded: &'a Loaded, config: &'a Config) -> Self {
        let Review { settings, users, policy, .. } = review;
        let nodes = review.nodes.filter(|nodes| nodes.largest(&config.cluster.types).is_some());
        Self {
            settings,
            config,
            loads: loaded.refusals.is_empty(),
            unresolved: &loaded.unresolved,
            nodes,
            users,
            policy,
            sized: nodes.map(|nodes| Sizing::new(config, &nodes.totals(&config.cluster.types))),
            nominal: Sizing::nominal(config),
            written: vocabulary::classify(settings, config),
        }
    }

    /// A property's name without the prefix that nearly all have.
    pub fn name(&self, property: PropertyId) -> &'a str {
        self.settings[property].name.trim_start_matches(PREFIX)
    }

    /// A property's value, with its variables expanded.
    pub fn text(&self, property: PropertyId) -> String {
        self.settings.expand(self.config.release, View::Scheduler, property).text.into_owned()
    }

    /// The value of a key that names no queue, trimmed, if it is set where Hadoop looks for it.
    pub fn global(&self, key: &Key) -> Option<Sourced<String>> {
        let view = if key.scope == Scope::Site { View::Site } else { View::Scheduler };
        let value = self.settings.value(self.config.release, view, &key.global())?;
        Some(Sourced::new(value.text.trim().to_owned(), value.property))
    }

    /// The leaves that the file lists and that are running.
    pub fn leaves(&self) -> impl Iterator<Item = &'a Queue> + use<'a> {
        self.config.queues.iter().filter(|queue| queue.kind.value == Kind::Leaf && queue.state.value == State::Running)
    }

    pub fn shares(&self) -> impl Iterator<Item = (&'a Queue, &'a Share)> + use<'a> {
        self.config.queues.iter().flat_map(|queue| queue.shares.iter().map(move |share| (queue, share)))
    }

    /// The sizing in which a queue's share of the cluster is right, if there is one.
    pub fn shares_of(&self, queue: &Queue) -> Option<&Sizing> {
        if queue.needs_node_sizes { self.sized.as_ref() } else { Some(&self.nominal) }
    }

    /// The running leaves' limits on the nodes, in each partition that has nodes and in which they have a share.
    pub fn sized_leaves(&self) -> impl Iterator<Item = (Limits<'_>, &'a Share)> {
        let all =
            self.leaves().filter_map(|queue| Some((Limits::of(self.config, self.sized.as_ref()?, queue)?, queue)));
        let shares = all.flat_map(|(limits, queue)| queue.shares.iter().map(move |share| (limits, share)));
        shares.filter(|(limits, share)| {
            !limits.sizing.total(&share.label).is_zero() && limits.queue.may_use(&share.label)
        })
    }

    /// The submit and administer lists that the file sets, each with its property and text.
    pub fn acls(&self) -> impl Iterator<Item = (&'a Queue, Right, PropertyId, String)> {
        let lists =
            self.config.queues.iter().flat_map(|queue| [Right::Submit, Right::Administer].map(|right| (queue, right)));
        lists.filter_map(|(queue, right)| {
            let property = queue.acl(right).origin.property()?;
            Some((queue, right, property, self.text(property)))
        })
    }

    /// Whether a site switch was written, but misspelt, in the wrong file or with a strange value. That has its own finding.
    pub fn is_attempted(&self, switch: &Key) -> bool {
        let is_astray = |written: &Written| {
            written.property.layer == Layer::Scheduler || java::boolean(&self.text(written.id)).is_none()
        };
        let mut set = self.written.iter().filter(|written| written.is_set());
        set.any(|written| {
            written.suggestion.as_deref() == Some(switch.name)
                || written.property.name == switch.name && is_astray(written)
        })
    }

    /// A finding that rests on a site default is only a note while no site was given, since the cluster's may differ.
    pub fn resting_on(&self, finding: Finding, switch: Origin, key: &Key) -> Finding {
        let finding = finding.assuming_default(self.settings, switch, key.name);
        let is_guess = finding.depends_on.is_some();
        finding.note_if(is_guess)
    }
}

/// Gathers items by key, in the order in which the keys first come, so that one mistake gives one finding.
pub(super) fn grouped<K: Ord + Clone, T>(items: impl IntoIterator<Item = (K, T)>) -> Vec<(K, Vec<T>)> {
    let (mut places, mut groups) = (BTreeMap::new(), Vec::<(K, Vec<T>)>::new());
    for (key, item) in items {
        let place = *places.entry(key.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push((key, Vec::new()));
        }
        groups[place].1.push(item);
    }
    groups
}
