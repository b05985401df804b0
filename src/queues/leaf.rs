//! The settings that only a queue that runs applications has.

use super::{PriorityGrant, Sourced};
use crate::hadoop::OwnedPartition;

#[derive(Clone, Debug)]
pub struct Leaf {
    pub applications: Sourced<i32>,
    pub user_percent: Sourced<f32>,
    /// The percent against which user weights are checked. It differs from `user_percent` only in a plan's default
    /// leaf.
    pub(super) weight_bound_percent: Sourced<f32>,
    pub user_factor: Sourced<f32>,
    pub default_priority: Sourced<i32>,
    /// Highest maximum first.
    pub priority_acl: Vec<PriorityGrant>,
    pub size_based_weight: bool,
    /// Under `fifo-with-partitions`, the partitions whose applications are ordered apart from the others.
    pub own_lines: Vec<OwnedPartition>,
    /// The name of the policy that orders nodes; empty for none.
    pub node_sorting: String,
}

impl Leaf {
    /// The priority that an application gets, or `None` if it is rejected. `who` is given where ACLs are enforced.
    pub fn priority(&self, asked: Option<i32>, highest: i32, who: Option<(&str, &[String])>) -> Option<i32> {
        let Some((user, groups)) = who.filter(|_| !self.priority_acl.is_empty()) else {
            return Some(asked.unwrap_or(self.default_priority.value).min(highest));
        };
        let mut own = self.priority_acl.iter().filter(|grant| grant.acl.allows(user, groups));
        // An entry without a default makes Hadoop throw, which rejects the application
        // (`accepted/priority-acl-without-default`).
        let priority = asked.or_else(|| own.clone().next_back()?.default)?.min(highest);
        own.any(|grant| priority <= grant.maximum).then_some(priority)
    }
}
