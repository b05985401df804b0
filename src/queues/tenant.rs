//! A tenant's limits as Huawei MRS documents them, where Hadoop has no setting for them.

use super::Sourced;
use crate::hadoop::OwnedPartition;

/// Counts of -1 are no limit.
#[derive(Clone, Debug)]
pub struct Tenant {
    /// Vcores and memory, as written. They count only together.
    pub container: [Sourced<i32>; 2],
    pub running_per_user: Sourced<i32>,
    pub pending: Sourced<i32>,
    pub tasks: Pooling,
    pub ams: Pooling,
    pub is_inactive: Sourced<bool>,
}

/// Where one kind of a tenant's containers runs.
#[derive(Clone, Debug)]
pub struct Pooling {
    pub pool: Sourced<OwnedPartition>,
    /// Whether they may go to the tenant's other pool when theirs has no room.
    pub crosses: Sourced<bool>,
}

impl Tenant {
    pub fn pools(&self) -> [&Sourced<OwnedPartition>; 2] {
        [&self.tasks.pool, &self.ams.pool]
    }

    pub fn crossings(&self) -> [&Sourced<bool>; 2] {
        [&self.tasks.crosses, &self.ams.crosses]
    }

    /// The pool other than the default that it is bound to.
    pub fn bound_pool(&self) -> Option<&Sourced<OwnedPartition>> {
        self.pools().into_iter().find(|pool| !pool.value.is_default())
    }
}
