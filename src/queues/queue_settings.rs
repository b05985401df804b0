//! A queue's settings other than its place and its size. Siblings that set none of them share one copy.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Acl, PriorityGrant, Queue, Share, Sourced, State, Tenant};

#[derive(Clone, Debug)]
pub struct QueueSettings {
    pub allows_zero_sum: bool,
    pub state: Sourced<State>,
    pub priority: Sourced<i32>,
    pub ordering: Sourced<&'static str>,
    pub labels: Sourced<Arc<BTreeSet<String>>>,
    pub default_label: Option<Sourced<String>>,
    pub maximum_allocation: Allocation,
    pub parallel_apps: Sourced<i32>,
    pub user_weights: BTreeMap<String, Sourced<f32>>,
    /// Those that are set, by [`super::Right`]; see [`Queue::acl`].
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

impl Deref for Queue {
    type Target = QueueSettings;

    #[inline]
    fn deref(&self) -> &QueueSettings {
        &self.settings
    }
}

/// A change reaches this queue alone.
impl DerefMut for Queue {
    fn deref_mut(&mut self) -> &mut QueueSettings {
        Arc::make_mut(&mut self.settings)
    }
}

/// An amount for each resource.
pub(super) type Allocation = SmallVec<[Sourced<i64>; 2]>;

/// What only a queue that runs applications has.
#[derive(Clone, Debug)]
pub struct Leaf {
    pub applications: Sourced<i32>,
    pub user_percent: Sourced<f32>,
    /// The percent that bounds user weights. It differs from `user_percent` only in a plan's default leaf.
    pub(super) weight_bound_percent: Sourced<f32>,
    pub user_factor: Sourced<f32>,
    pub default_priority: Sourced<i32>,
    /// Highest maximum first.
    pub priority_acl: Vec<PriorityGrant>,
    pub size_based_weight: bool,
    /// Under `fifo-with-partitions`, the partitions whose applications have a line of their own.
    pub own_lines: Vec<String>,
    /// The name of the policy that orders nodes; empty for none.
    pub node_sorting: String,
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
