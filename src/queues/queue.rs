//! One queue: its place in the tree, and its settings.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Acl, Capacity, Leaf, Mode, Origin, QueueId, Right, Sourced, Tenant};
use crate::diagnostic::Span;
use crate::hadoop::{Asked, LABEL_INFIX, OrderingPolicy, OwnedPartition, Partition, Resources};
use crate::settings::PropertyId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QueueKind {
    Leaf,
    Parent,
    /// A parent with `auto-create-child-queue`.
    Managed,
    /// A reservable queue, which Hadoop makes the parent of its bookings.
    Plan,
    /// A plan's leaf. One holds whatever is not booked, and on a running cluster there is one more for each booking.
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
    /// Where its name stands in its parent's `queues`.
    pub listed_at: Option<Span>,
    /// A submission created it from its parent's template.
    pub is_created: bool,
    /// Its parent does not have it among its children, so it is offered no nodes. It is an orphan, or was added by a
    /// refresh that failed half way.
    pub is_stranded: bool,
    /// Hadoop has forgotten it, and it is here only so that ids and links stay valid. It is the leaf of a booking that
    /// is over, or the deleted parent of an orphan.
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
    pub ordering: Sourced<OrderingPolicy>,
    pub labels: Sourced<Arc<BTreeSet<String>>>,
    pub default_label: Option<Sourced<OwnedPartition>>,
    /// The largest container, with an amount for each resource.
    pub maximum_allocation: Vec<Sourced<i64>>,
    pub parallel_apps: Sourced<i32>,
    pub user_weights: BTreeMap<String, Sourced<f32>>,
    /// The ACLs that are set, by [`Right`]. [`Queue::acl`] adds the defaults.
    pub(super) acls: [Option<Box<Sourced<Acl>>>; 2],
    pub maximum_lifetime: Sourced<i64>,
    pub default_lifetime: Sourced<i64>,
    pub(super) has_default_lifetime: bool,
    /// As set on the queue and its ancestors; see [`super::Config::preemption_disabled`] for the effect.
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
    pub label: OwnedPartition,
    /// One of the keys under this label, any of which makes Hadoop read a capacity for it here.
    pub named_by: Option<PropertyId>,
    pub capacity: Capacity,
    pub maximum: Capacity,
    /// The absolute maximum: the queue's own, or else its parent's when its capacity is absolute.
    pub ceiling: Option<Box<Sourced<Resources>>>,
    pub am_percent: Sourced<f32>,
    /// No key names the label on this queue, so from 3.4 the share is not sized. A created queue has such a share for
    /// each of its flexible parent's labels. So may a queue from which a refresh has taken a label's keys.
    pub(super) is_bare: bool,
}

impl Share {
    /// Whether it makes its queue one of absolute resources.
    pub(super) fn is_absolute(&self, profile: &Asked, legacy_mode: bool) -> bool {
        let capacity = &self.capacity;
        if !legacy_mode {
            return capacity
                .vector
                .as_ref()
                .is_some_and(|all| all.amounts().iter().all(|it| it.mode() == Mode::Absolute));
        }
        capacity.in_brackets && (capacity.resources.is_some() || profile.brackets_make_queue_absolute())
    }

    pub(super) fn bare(label: &Partition) -> Self {
        Self { label: label.to_owned(), is_bare: true, ..Self::default() }
    }
}

impl Queue {
    pub fn share(&self, label: &Partition) -> Option<&Share> {
        self.shares.iter().find(|share| share.label == label)
    }

    pub fn acl(&self, right: Right) -> &Sourced<Acl> {
        const fn unset(everyone: bool) -> Sourced<Acl> {
            Sourced {
                value: Acl { everyone, users: BTreeSet::new(), groups: BTreeSet::new() },
                origin: Origin::Default,
            }
        }
        static OPEN: Sourced<Acl> = unset(true);
        static CLOSED: Sourced<Acl> = unset(false);
        self.acls[right as usize].as_deref().unwrap_or(if self.is_root() { &OPEN } else { &CLOSED })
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

    /// Where its applications run unless they ask for a label.
    pub fn home_partition(&self) -> &Partition {
        self.default_label.as_ref().map_or(Partition::DEFAULT, |label| &label.value)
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
    pub fn leaf_template(&self, label: &Partition, key: &str) -> Option<&Template> {
        let key = if label.is_default() { key } else { &format!("{LABEL_INFIX}{label}.{key}") };
        self.template(TemplateKind::Leaves, key)
    }

    pub(super) fn template(&self, kind: TemplateKind, key: &str) -> Option<&Template> {
        let of = |kind| self.templates.iter().find(|template| template.kind == kind && template.key == key);
        of(kind).or_else(|| of(TemplateKind::Both))
    }

    pub fn may_use(&self, label: &Partition) -> bool {
        label.is_default() || self.labels.value.contains("*") || self.labels.value.contains(label.as_str())
    }
}
