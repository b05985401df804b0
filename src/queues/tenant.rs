//! A tenant's limits as Huawei MRS documents them, where Hadoop has no setting for them.

use super::Sourced;

/// Counts of -1 are no limit.
#[derive(Clone, Debug)]
pub struct Tenant {
    /// Vcores and memory, as written. They count only together.
    pub container: [Sourced<i32>; 2],
    pub running_per_user: Sourced<i32>,
    pub pending: Sourced<i32>,
    /// Of its containers, and of its AMs. Empty for the default pool.
    pub pools: [Sourced<String>; 2],
    /// Whether its containers, and its AMs, may go to its other pool.
    pub crosses: [Sourced<bool>; 2],
    pub is_inactive: Sourced<bool>,
}

impl Tenant {
    /// The pool other than the default that it is bound to.
    pub fn bound_pool(&self) -> Option<&Sourced<String>> {
        self.pools.iter().find(|pool| !pool.value.is_empty())
    }
}
