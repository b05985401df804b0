//! Which scheduler's settings a file holds, and what follows from that. Code asks for one of these, never for the dialect.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Hadoop's own `capacity-scheduler.xml`, in any form.
    #[default]
    Capacity,
    /// A tenants file: the settings of Huawei MRS's Superior scheduler, as its manual describes them.
    Tenants,
}

impl Dialect {
    /// Queues have the limits and pools of a tenant, whose keys Hadoop lacks.
    pub fn has_tenant_keys(self) -> bool {
        self == Self::Tenants
    }

    /// Every key that the file was turned into counts, even one that this release of Hadoop does not read.
    pub fn reads_keys_of_later_releases(self) -> bool {
        self == Self::Tenants
    }

    /// A request that finds no room in its partition may go to another.
    pub fn crosses_pools(self) -> bool {
        self == Self::Tenants
    }

    /// Whenever an application ends, every one that is held back is tried again. Hadoop tries only those below a limit
    /// that it was the last to fill.
    pub fn retries_all_held_applications(self) -> bool {
        self == Self::Tenants
    }

    /// An application that leaves while `max-parallel-apps` holds it back is taken off its user's count, though it was
    /// never put on it: see `schedule/parked-application-killed`.
    pub fn miscounts_held_applications(self) -> bool {
        self == Self::Capacity
    }

    /// Its own word for a queue that takes no applications, if that is not the name of Hadoop's state.
    pub fn word_for_stopped(self) -> Option<&'static str> {
        (self == Self::Tenants).then_some("CLOSED")
    }

    /// What every answer says of a scheduler that could not be run.
    pub fn caveat(self) -> Option<String> {
        let modelled = "Tenant limits are modelled from the documented settings of MRS's Superior scheduler, on top of the \
                        Capacity Scheduler's allocation.";
        (self == Self::Tenants).then(|| modelled.to_owned())
    }
}
