//! The name of a partition: the nodes that have one label, or those that have none.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use ref_cast::{RefCastCustom, ref_cast_custom};
use serde::{Serialize, Serializer};

/// It is to [`OwnedPartition`] as `str` is to `String`. The default partition sorts first.
#[derive(Debug, Eq, PartialOrd, Ord, RefCastCustom)]
#[repr(transparent)]
pub struct Partition(str);

#[derive(Clone, Debug, Default, Eq, PartialOrd, Ord)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(inline, with = "String"))]
pub struct OwnedPartition(Arc<str>);

impl Partition {
    /// That of the nodes without a label.
    ///
    /// Hadoop: `RMNodeLabelsManager.NO_LABEL`.
    pub const DEFAULT: &Self = Self::of("");

    /// As Hadoop spells it, where no label stands for the default partition.
    #[ref_cast_custom]
    pub const fn of(label: &str) -> &Self;

    pub fn is_default(&self) -> bool {
        self.0.is_empty()
    }

    /// `None` for the default partition.
    pub fn label(&self) -> Option<&str> {
        Some(&self.0).filter(|_| !self.is_default())
    }

    /// As Hadoop spells it, and as it is displayed.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// As an operator calls it.
    pub fn name(&self) -> &str {
        self.label().unwrap_or("default")
    }

    /// What a sentence about an amount ends with, which is nothing for the default partition.
    pub fn qualifier(&self) -> String {
        self.label().map_or(String::new(), |label| format!(" in partition {label}"))
    }

    /// "the default partition", or "partition gpu".
    pub fn in_words(&self) -> String {
        self.label().map_or("the default partition".to_owned(), |label| format!("partition {label}"))
    }
}

impl PartialEq for Partition {
    /// The C library compares two empty strings very slowly on some processors, and nearly every comparison is of those.
    fn eq(&self, other: &Self) -> bool {
        if self.is_default() { other.is_default() } else { self.0 == other.0 }
    }
}

impl PartialEq for OwnedPartition {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl PartialEq<Partition> for OwnedPartition {
    fn eq(&self, other: &Partition) -> bool {
        **self == *other
    }
}

impl PartialEq<&Partition> for OwnedPartition {
    fn eq(&self, other: &&Partition) -> bool {
        **self == **other
    }
}

impl std::hash::Hash for Partition {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl std::hash::Hash for OwnedPartition {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl Default for &Partition {
    fn default() -> Self {
        Partition::DEFAULT
    }
}

impl Deref for OwnedPartition {
    type Target = Partition;

    fn deref(&self) -> &Partition {
        Partition::of(&self.0)
    }
}

impl Borrow<Partition> for OwnedPartition {
    fn borrow(&self) -> &Partition {
        self
    }
}

impl ToOwned for Partition {
    type Owned = OwnedPartition;

    fn to_owned(&self) -> OwnedPartition {
        // An empty `Arc` by default needs no allocation.
        OwnedPartition(self.label().map(Arc::from).unwrap_or_default())
    }
}

impl From<&str> for OwnedPartition {
    fn from(label: &str) -> Self {
        Partition::of(label).to_owned()
    }
}

impl From<String> for OwnedPartition {
    fn from(label: String) -> Self {
        label.as_str().into()
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for OwnedPartition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Partition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl Serialize for OwnedPartition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}
