//! The size of a cluster.

use std::collections::BTreeMap;

use crate::hadoop::{OwnedPartition, Resources};

/// The resources of the registered nodes, by partition; the default one is `""`.
pub type Totals = BTreeMap<OwnedPartition, Resources>;
