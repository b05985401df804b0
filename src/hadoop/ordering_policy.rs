//! The values of `ordering-policy`, which orders a leaf's applications or a parent's children.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OrderingPolicy {
    Fifo,
    Fair,
    FifoWithPartitions,
    FifoForPendingApps,
    Utilization,
    PriorityUtilization,
}

impl OrderingPolicy {
    /// In the order of [`APPLICATION_ORDERS`](super::classes::APPLICATION_ORDERS).
    pub const OF_LEAVES: &[Self] = &[Self::Fifo, Self::Fair, Self::FifoWithPartitions, Self::FifoForPendingApps];
    pub const OF_PARENTS: &[Self] = &[Self::Utilization, Self::PriorityUtilization];

    pub fn name(self) -> &'static str {
        match self {
            Self::Fifo => "fifo",
            Self::Fair => "fair",
            Self::FifoWithPartitions => "fifo-with-partitions",
            Self::FifoForPendingApps => "fifo-for-pending-apps",
            Self::Utilization => "utilization",
            Self::PriorityUtilization => "priority-utilization",
        }
    }
}

impl fmt::Display for OrderingPolicy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
