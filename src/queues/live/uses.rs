//! What a refresh needs to know of the applications, which the engine keeps.

use crate::hadoop::OwnedPartition;
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occupant {
    /// `max-parallel-apps` holds it back. It keeps a queue draining, but earns a managed leaf no capacity.
    pub is_parked: bool,
    /// Lower is older.
    pub number: usize,
}

/// What a queue has been used for.
#[derive(Clone, Default)]
pub struct Use {
    /// The oldest application in or below it. One that is parked comes after all that are not.
    pub oldest: Option<Occupant>,
    /// The partitions that it has ever asked for or held a container in.
    pub labels: Vec<OwnedPartition>,
}

/// Each queue's use, by its serial number. A queue past the end has not been used.
pub type Uses<'a> = &'a [Use];
