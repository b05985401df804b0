//! Why a refresh is refused.

use std::fmt;

use super::tree::RunState;
use crate::diagnostic::Finding;
use crate::diagnostic::words::{self, count};
use crate::hadoop::{MEMORY, Resources, VCORES, keys};

#[derive(Clone, Debug)]
pub enum Unrefreshed {
    /// The configuration is kept in a store, and changed through the REST API.
    Store,
    File(Box<Finding>),
    Deleted {
        queue: String,
        state: RunState,
    },
    Moved {
        from: String,
        to: String,
    },
    LeafToParent {
        queue: String,
        state: RunState,
    },
    ParentToManaged(String),
    ManagedToOther(String),
    /// This managed parent has had a child from the file since the start.
    ListedUnderManaged(String),
    LowerAllocation {
        queue: String,
        from: Box<Resources>,
        to: Box<Resources>,
    },
    /// Its leaves' capacities, in percent of it, add up to more than its own, in percent of its parent.
    ManagedOverdrawn {
        queue: String,
        leaves: f32,
        own: f32,
    },
    StoppedParent {
        queue: String,
        parent: String,
    },
    /// Legacy mode ends while the queues have keys for this label, which the cluster lacks.
    UnknownLabel(String),
}

impl From<Finding> for Unrefreshed {
    fn from(finding: Finding) -> Self {
        Self::File(Box::new(finding))
    }
}

impl Unrefreshed {
    /// The running queue that stands in the way.
    pub fn queue(&self) -> Option<&str> {
        match self {
            Self::Store | Self::File(_) | Self::UnknownLabel(_) => None,
            Self::Deleted { queue, .. }
            | Self::Moved { from: queue, .. }
            | Self::LeafToParent { queue, .. }
            | Self::ParentToManaged(queue)
            | Self::ManagedToOther(queue)
            | Self::ListedUnderManaged(queue)
            | Self::LowerAllocation { queue, .. }
            | Self::ManagedOverdrawn { queue, .. }
            | Self::StoppedParent { queue, .. } => Some(queue),
        }
    }
}

impl fmt::Display for Unrefreshed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
        Self::Store => format!("{} is not file, so queues are changed through the REST API", keys::STORE.name),
        Self::File(finding) => finding.message.clone(),
        Self::Deleted { queue, state } => format!("{queue} is deleted, but it is {}, not STOPPED", state.name()),
        Self::Moved { from, to } => format!("{from} cannot move to {to}"),
        Self::LeafToParent { queue, state } => {
            format!("{queue} becomes a parent, but it is {}, not STOPPED", state.name())
        }
        Self::ParentToManaged(queue) => format!("{queue} cannot become a managed parent"),
        Self::ManagedToOther(queue) => format!("{queue} cannot stop being a managed parent"),
        Self::ListedUnderManaged(queue) => {
            format!("the managed parent {queue} has had listed children since the start, which fails every refresh")
        }
        Self::LowerAllocation { queue, from, to } => {
            let [from, to] = [from, to].map(|size| format!("{} MB and {}", size[MEMORY], count(size[VCORES], "vcore")));
            format!("the largest container of {queue} cannot fall from {from} to {to}")
        }
        Self::ManagedOverdrawn { queue, leaves, own } => {
            let ([leaves, own], key) = ([*leaves, *own].map(words::percent), keys::MANAGED_STRICT.name);
            format!(
                "the leaves of {queue} have {leaves} of it, which under {key} Hadoop holds against its own capacity of {own}"
            )
        }
        Self::StoppedParent { queue, parent } => format!("{queue} cannot run while {parent} is stopped"),
        Self::UnknownLabel(label) => {
            format!("legacy mode cannot end while queues have keys for {label}, a label that the cluster lacks")
        }
    })
    }
}
