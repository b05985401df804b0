//! The numbers by which the engine knows its things. Each has its own type, so that one cannot stand for another.

/// A list that only one kind of number can index.
pub(super) type Table<Id, T> = typed_index_collections::TiVec<Id, T>;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl $name {
            #[inline]
            pub const fn at(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl From<usize> for $name {
            #[inline]
            fn from(index: usize) -> Self {
                Self::at(index)
            }
        }

        impl From<$name> for usize {
            #[inline]
            fn from(id: $name) -> Self {
                id.index()
            }
        }
    )*};
}

ids! {
    /// An application, in the order of submission, which is its place in the workload too.
    AppId,
    /// One of an application's requests, in the order written. The growths of containers come after those.
    AskId,
    /// A container or a reservation. The slot is used again once that has gone.
    ContainerSlot,
    /// A user within one leaf.
    MemberId,
    /// A node, in the order of the scenario.
    NodeId,
    PartitionId,
    /// A reservable queue's plan.
    PlanId,
    /// A queue. Unlike a `QueueId`, this stays with it through refreshes, and after one has deleted it.
    QueueSerial,
}

impl AskId {
    pub const AM: Self = Self(0);
}

impl PartitionId {
    pub const DEFAULT: Self = Self(0);
}

impl QueueSerial {
    pub const ROOT: Self = Self(0);
}
