//! The settings that only a queue that runs applications has.

use super::{PriorityGrant, Sourced};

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
