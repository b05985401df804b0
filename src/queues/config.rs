//! The queue configuration: settings only, with nothing that depends on the nodes or on what has happened.
//!
//! A loaded [`Config`] never changes. A running ResourceManager has a copy of its own, which only `live` can change, and
//! keeps what it remembers of earlier settings beside that copy.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::sync::Arc;

use super::lookup::Names;
use super::placement::Placement;
use super::{Acl, Capacity, Leaf, Origin, Sourced, Tenant};
use crate::diagnostic::Span;
use crate::hadoop::{Calculator, LABEL_INFIX, Profile, Release, ResourceTypes, Resources};
use crate::settings::PropertyId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct QueueId(u32);

impl QueueId {
    pub(super) fn at(index: usize) -> Self {
        Self(index as u32)
    }

    /// The queue's place in [`Config::queues`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub struct Config {
    /// The Hadoop that reads it.
    pub profile: Profile,
    /// The recorded release that is nearest to the profile.
    pub release: Release,
    pub cluster: Cluster,
    /// Depth first, siblings in the order listed; created queues come last. A parent is always before its children.
    pub queues: Vec<Queue>,
    pub placement: Placement,
    pub(super) names: Names,
}

/// What holds for the whole scheduler.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub types: ResourceTypes,
    pub calculator: Sourced<Calculator>,
    pub minimum_allocation: Resources,
    pub maximum_allocation: Vec<Sourced<i64>>,
    /// What requests are held to. Until the first refresh it leaves out the scheduler's file.
    pub largest_request: Resources,
    /// False when capacities are vectors.
    pub legacy_mode: bool,
    pub applications: Sourced<i32>,
    pub applications_per_queue: Sourced<i32>,
    pub parallel_apps_per_user: Sourced<i32>,
    pub parallel_apps_by_user: BTreeMap<String, Sourced<i32>>,
    pub preemption: Sourced<bool>,
    pub intra_queue_preemption: Sourced<bool>,
    /// Preemption only logs what it would take.
    pub observes_only: Sourced<bool>,
    pub admin_acl: Sourced<Acl>,
    pub acls_enabled: Sourced<bool>,
    /// The same switch as the scheduler read it at the start, with its own file on top.
    pub priority_acls_enabled: Sourced<bool>,
    /// An authorizer other than Hadoop's own, which makes the queue ACLs say nothing about access.
    pub authorizer: Option<Sourced<String>>,
    pub labels_enabled: Sourced<bool>,
    pub reservations: Sourced<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueueKind {
    Leaf,
    Parent,
    /// A parent with `auto-create-child-queue`.
    Managed,
    /// A reservable queue, which Hadoop makes the parent of its bookings.
    Plan,
    /// The leaf that holds whatever a plan has not booked, or on a running cluster one booking.
    Unbooked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Running,
    Stopped,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "RUNNING",
            Self::Stopped => "STOPPED",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Queue {
    pub id: QueueId,
    pub name: String,
    pub path: String,
    pub parent: Option<QueueId>,
    pub children: Vec<QueueId>,
    /// Its name in its parent's `queues`.
    pub listed_at: Option<Span>,
    /// A submission created it from its parent's template.
    pub is_created: bool,
    /// It is under no parent, so it is offered no nodes: an orphan, or added by a refresh that failed half way.
    pub is_stranded: bool,
    /// Hadoop has neither it nor its name: a booking's leaf that is over, or the parent of an orphan.
    pub is_removed: bool,
    /// The `queues` key that lists the children.
    pub listing: Origin,
    pub kind: Sourced<QueueKind>,
    /// `auto-queue-creation-v2` is on.
    pub flexible: Sourced<bool>,
    /// One for the default partition and one for each label that has a key here, in the order Hadoop visits them.
    pub shares: Vec<Share>,
    /// The capacity counts as absolute resources, in every partition.
    pub is_absolute: bool,
    /// Its share of the cluster changes with the cluster's size.
    pub needs_node_sizes: bool,
    pub allows_zero_sum: bool,
    pub state: Sourced<State>,
    pub priority: Sourced<i32>,
    pub ordering: Sourced<&'static str>,
    pub labels: Sourced<Arc<BTreeSet<String>>>,
    pub default_label: Option<Sourced<String>>,
    /// The largest container, with an amount for each resource.
    pub maximum_allocation: Vec<Sourced<i64>>,
    pub parallel_apps: Sourced<i32>,
    pub user_weights: BTreeMap<String, Sourced<f32>>,
    /// Those that are set, by [`super::Right`]; see [`Queue::acl`].
    pub(super) acls: [Option<Box<Sourced<Acl>>>; 2],
    pub maximum_lifetime: Sourced<i64>,
    pub default_lifetime: Sourced<i64>,
    pub(super) has_default_lifetime: bool,
    /// As set on the queue and its ancestors; see [`Config::preemption_disabled`] for the effect.
    pub no_preemption: Sourced<bool>,
    pub no_intra_preemption: Sourced<bool>,
    pub leaf: Option<Leaf>,
    /// How many children a parent that creates queues may come to have.
    pub most_children: Sourced<i32>,
    /// A managed parent creates no leaf that it cannot give the template's capacity.
    pub rejects_when_full: bool,
    pub templates: Vec<Template>,
    /// A managed parent's `leaf-queue-template` capacities.
    pub template_shares: Vec<Share>,
    /// The limits that only a tenants file can set.
    pub tenant: Option<Box<Tenant>>,
}

/// One setting that auto-created queues will get.
#[derive(Clone, Debug)]
pub struct Template {
    pub kind: TemplateKind,
    pub key: String,
    pub value: Sourced<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TemplateKind {
    Leaves,
    Parents,
    Both,
}

/// What a queue is given in one partition.
#[derive(Clone, Debug, Default)]
pub struct Share {
    /// Empty for the default partition.
    pub label: String,
    /// A key that made Hadoop take up this label here.
    pub named_by: Option<PropertyId>,
    pub capacity: Capacity,
    pub maximum: Capacity,
    /// The absolute maximum: the queue's own, or else its parent's when its capacity is absolute.
    pub ceiling: Option<Box<Sourced<Resources>>>,
    pub am_percent: Sourced<f32>,
    /// No key names the label here, so from 3.4 it is not sized. A created queue has such a share for each of its
    /// flexible parent's labels, and one that a refresh took a label's keys from may keep one.
    pub(super) is_bare: bool,
    /// A copy of `Tree::booked` for `explain`. Nothing is decided by it.
    pub booked: Option<f32>,
    /// A copy of `Tree::is_withheld` for `explain`. Nothing is decided by it.
    pub(super) is_withheld: bool,
}

impl Share {
    pub fn is_withheld(&self) -> bool {
        self.is_withheld
    }

    pub(super) fn bare(label: &str) -> Self {
        Self { label: label.to_owned(), is_bare: true, ..Self::default() }
    }
}

impl Queue {
    pub fn share(&self, label: &str) -> Option<&Share> {
        // The C library compares two empty strings very slowly on some processors.
        self.shares.iter().find(|share| if label.is_empty() { share.label.is_empty() } else { share.label == label })
    }

    pub fn largest_container(&self) -> Resources {
        self.maximum_allocation.iter().map(|most| most.value).collect()
    }

    pub fn takes_larger_containers_than(&self, other: &Self) -> bool {
        !self.largest_container().all(&other.largest_container(), |own, other| own <= other)
    }

    pub fn user_weight(&self, user: &str) -> f32 {
        self.user_weights.get(user).map_or(1.0, |weight| weight.value)
    }

    pub fn is_root(&self) -> bool {
        self.parent.is_none()
    }

    pub fn is_leaf(&self) -> bool {
        self.leaf.is_some()
    }

    pub fn is_managed_parent(&self) -> bool {
        self.kind.value == QueueKind::Managed
    }

    pub fn creates_queues(&self) -> bool {
        self.is_managed_parent() || self.flexible.value
    }

    /// Applications can run in it, or in the queues that it creates.
    pub fn takes_applications(&self) -> bool {
        self.is_leaf() || self.creates_queues()
    }

    /// The template entry that gives a new leaf this key. One for leaves alone beats one for every queue.
    pub fn leaf_template(&self, label: &str, key: &str) -> Option<&Template> {
        let key = if label.is_empty() { key } else { &format!("{LABEL_INFIX}{label}.{key}") };
        self.template(TemplateKind::Leaves, key)
    }

    pub(super) fn template(&self, kind: TemplateKind, key: &str) -> Option<&Template> {
        let of = |kind| self.templates.iter().find(|template| template.kind == kind && template.key == key);
        of(kind).or_else(|| of(TemplateKind::Both))
    }

    pub fn may_use(&self, label: &str) -> bool {
        label.is_empty() || self.labels.value.contains("*") || self.labels.value.contains(label)
    }
}

impl Config {
    pub fn root(&self) -> &Queue {
        &self.queues[0]
    }

    pub fn parent(&self, queue: &Queue) -> Option<&Queue> {
        queue.parent.map(|id| &self[id])
    }

    pub fn children<'c>(&'c self, queue: &'c Queue) -> impl Iterator<Item = &'c Queue> + Clone {
        queue.children.iter().map(|&id| &self[id])
    }

    /// The queue, then its ancestors up to root.
    pub fn lineage<'c>(&'c self, queue: &'c Queue) -> impl Iterator<Item = &'c Queue> {
        std::iter::successors(Some(queue), |queue| self.parent(queue))
    }

    /// The queue and everything below it in the file, which follow it in [`Self::queues`].
    pub fn subtree(&self, queue: &Queue) -> &[Queue] {
        let last =
            std::iter::successors(Some(queue), |queue| self.children(queue).filter(|child| !child.is_created).last())
                .last()
                .unwrap_or(queue);
        &self.queues[queue.id.index()..=last.id.index()]
    }

    /// Whether a managed parent has created it. Hadoop calls that an `AutoCreatedLeafQueue`.
    pub fn is_managed_leaf(&self, queue: &Queue) -> bool {
        queue.is_created && self.parent(queue).is_some_and(Queue::is_managed_parent)
    }

    /// Every partition in which some queue has a share, the default one first.
    pub fn partitions(&self) -> BTreeSet<&str> {
        let labels = self.queues.iter().flat_map(|queue| &queue.shares).map(|share| share.label.as_str());
        labels.filter(|label| !label.is_empty()).chain([""]).collect()
    }

    pub fn plans(&self) -> impl Iterator<Item = &Queue> {
        self.queues.iter().filter(|queue| queue.kind.value == QueueKind::Plan)
    }

    pub fn has_plans(&self) -> bool {
        self.plans().next().is_some()
    }

    pub fn calculator(&self) -> Calculator {
        self.cluster.calculator.value
    }

    pub fn preemption_disabled(&self, queue: &Queue) -> bool {
        !self.cluster.preemption.value || queue.no_preemption.value
    }

    pub fn intra_queue_preemption_disabled(&self, queue: &Queue) -> bool {
        self.preemption_disabled(queue) || !self.cluster.intra_queue_preemption.value || queue.no_intra_preemption.value
    }
}

impl Cluster {
    /// The maximum allocation as the scheduler's file has it.
    pub(super) fn largest_allocation(&self) -> Resources {
        self.maximum_allocation.iter().map(|most| most.value).collect()
    }

    /// The size that a request is granted; or the resource, counted or not, of which it asks more than `largest`.
    pub fn granted(&self, request: &Resources, largest: &Resources) -> Result<Resources, usize> {
        let step = &self.minimum_allocation;
        match (0..request.kinds()).find(|&resource| request[resource] > largest[resource]) {
            Some(resource) => Err(resource),
            None => Ok(self.calculator.value.round_up(&request.zip(step, i64::max), step).zip(largest, i64::min)),
        }
    }
}

impl Config {
    /// The least of the cluster's maximum, the largest node's size and the leaf's maximum.
    pub fn largest_container(&self, queue: Option<&Queue>, node: Option<&Resources>) -> Resources {
        let of_leaf = queue.filter(|queue| queue.is_leaf()).map(Queue::largest_container);
        node.into_iter()
            .chain(&of_leaf)
            .fold(self.cluster.largest_request.clone(), |most, bound| most.zip(bound, i64::min))
    }
}

impl Index<QueueId> for Config {
    type Output = Queue;

    fn index(&self, id: QueueId) -> &Queue {
        &self.queues[id.index()]
    }
}
