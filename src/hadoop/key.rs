//! How a property is declared.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use super::versions::{ALWAYS, since};
use super::{Partition, Version, Versions, java};

pub const PREFIX: &str = "yarn.scheduler.capacity.";
/// What stands before a label, and before a user, in a queue's key.
pub const LABEL_INFIX: &str = "accessible-node-labels.";
pub const USER_INFIX: &str = "user-settings.";

/// `root.…` is short for the scheduler's key.
pub fn full_key(key: &str) -> String {
    if key.starts_with("root.") { [PREFIX, key].concat() } else { key.to_owned() }
}

/// Whether a full name is for `capacity-scheduler.xml`. One key has the scheduler's prefix and is the site's.
pub fn is_scheduler_key(name: &str) -> bool {
    name.starts_with(PREFIX) && name != super::keys::APPLICATION_FAIL_FAST.name
}

/// Where a key is written, and so what comes before its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// A full name, which counts only in `yarn-site.xml` or `resource-types.xml`.
    Site,
    /// A full name, which the scheduler takes from either file.
    EitherFile,
    /// After [`PREFIX`].
    Scheduler,
    /// After [`PREFIX`] and any queue's path.
    Queue,
    /// As `Queue`, but read only on a leaf.
    Leaf,
    /// As `Queue`, but read only on a parent.
    Parent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    Boolean,
    /// 32 bits.
    Integer,
    /// 64 bits.
    Long,
    Float,
    /// A percentage, a weight, absolute resources or a vector.
    Capacity,
    Acl,
    List,
    Text,
    /// One of these words, in any letter case.
    Keyword(&'static [&'static str]),
    /// One of these classes; the first is the default.
    Class(&'static [&'static str]),
}

/// What a queue gets when it does not set the key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inherit {
    No,
    Parent,
    /// Its ancestors' values hold as well as its own.
    AddsToParent,
    /// In these versions, the value of the same name after [`PREFIX`].
    SchedulerWide(Versions),
}

/// What makes a running cluster take a new value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Applied {
    ByRefresh,
    ByRestart,
    /// Neither, but this.
    By(&'static str),
}

#[derive(Debug)]
pub struct Key {
    /// `<name>` stands for a user, a resource or a policy.
    pub name: &'static str,
    pub scope: Scope,
    pub kind: ValueKind,
    pub default: Option<&'static str>,
    /// The default if it is a number, else 0.
    pub numeric_default: f64,
    pub inherit: Inherit,
    /// It can also be set for one label, after `accessible-node-labels.<label>.`.
    pub per_label: bool,
    /// Its name has a `<name>`.
    is_pattern: bool,
    pub versions: Versions,
    /// The versions that have another default, and that number.
    older_default: Option<(Versions, i32)>,
    pub applied: Applied,
    /// The scheduler reads it with its own file on top, and the rest of the ResourceManager without that file.
    pub is_read_twice: bool,
    pub about: &'static str,
}

/// Each key is declared once, so its address tells it from the others.
impl PartialEq for Key {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

const fn has_placeholder(name: &[u8]) -> bool {
    match name {
        [] => false,
        [first, rest @ ..] => *first == b'<' || has_placeholder(rest),
    }
}

/// `str::parse` is not `const`. Anything but a decimal number gives 0.
const fn decimal(text: &[u8]) -> f64 {
    let mut digits = 0.0;
    let mut divisor = 1.0;
    let mut step = 1.0;
    let mut rest = text;
    while let [first, others @ ..] = rest {
        match first {
            b'0'..=b'9' => {
                digits = digits * 10.0 + (*first - b'0') as f64;
                divisor = divisor * step;
            }
            b'.' => step = 10.0,
            b'-' => divisor = -divisor,
            _ => return 0.0,
        }
        rest = others;
    }
    digits / divisor
}

impl Key {
    pub(super) const fn new(scope: Scope, kind: ValueKind, name: &'static str, about: &'static str) -> Self {
        let default = if let ValueKind::Class(classes) = kind { Some(classes[0]) } else { None };
        let applied = if let Scope::Site = scope { Applied::ByRestart } else { Applied::ByRefresh };
        Self {
            name,
            scope,
            kind,
            default,
            numeric_default: 0.0,
            inherit: Inherit::No,
            per_label: false,
            is_pattern: has_placeholder(name.as_bytes()),
            versions: ALWAYS,
            older_default: None,
            applied,
            is_read_twice: false,
            about,
        }
    }

    pub(super) const fn default(self, value: &'static str) -> Self {
        Self { default: Some(value), numeric_default: decimal(value.as_bytes()), ..self }
    }

    pub(super) const fn inherit(self, inherit: Inherit) -> Self {
        Self { inherit, ..self }
    }

    pub(super) const fn per_label(self) -> Self {
        Self { per_label: true, ..self }
    }

    pub(super) const fn since(self, arrivals: &'static str) -> Self {
        Self { versions: since(arrivals), ..self }
    }

    pub(super) const fn older_default(self, older: (Versions, i32)) -> Self {
        Self { older_default: Some(older), ..self }
    }

    pub(super) const fn applied(self, applied: Applied) -> Self {
        Self { applied, ..self }
    }

    pub(super) const fn read_twice(self) -> Self {
        Self { is_read_twice: true, ..self }
    }

    pub fn needs_restart(&self) -> bool {
        self.applied == Applied::ByRestart
    }

    pub fn is_of_queue(&self) -> bool {
        matches!(self.scope, Scope::Queue | Scope::Leaf | Scope::Parent)
    }

    pub fn is_after_prefix(&self) -> bool {
        !matches!(self.scope, Scope::Site | Scope::EitherFile)
    }

    pub(super) fn exists_in(&self, version: Version) -> bool {
        self.versions.contains(version)
    }

    pub(super) fn is_scheduler_wide_in(&self, version: Version) -> bool {
        matches!(self.inherit, Inherit::SchedulerWide(versions) if versions.contains(version))
    }

    /// The default that some older versions have in the place of [`Self::default`], with those versions.
    pub fn other_default(&self) -> Option<(Versions, i32)> {
        self.older_default
    }

    /// Whether `name` is this key's, with anything for `<name>`.
    pub fn is_named(&self, name: &str) -> bool {
        match self.is_pattern.then(|| self.name.split_once("<name>")).flatten() {
            Some((before, after)) => {
                name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)).is_some_and(|it| !it.is_empty())
            }
            None => name == self.name,
        }
    }

    /// Whether `text` only spells out the default.
    pub fn is_default(&self, text: &str) -> bool {
        self.default.is_some_and(|default| self.means_the_same(text, default))
    }

    pub fn means_the_same(&self, a: &str, b: &str) -> bool {
        match self.kind {
            // White space counts in a list of names.
            ValueKind::Acl => a == b,
            ValueKind::Boolean | ValueKind::Keyword(_) => a.trim().eq_ignore_ascii_case(b.trim()),
            _ => a.trim() == b.trim() || java::float(a).is_some_and(|a| java::float(b) == Some(a)),
        }
    }

    /// The full name of the key where no queue is named.
    pub fn global(&self) -> String {
        if self.is_after_prefix() { [PREFIX, self.name].concat() } else { self.name.to_owned() }
    }

    /// Its name after a queue's path.
    pub fn for_label(&self, partition: &Partition) -> Cow<'static, str> {
        partition.label().map_or(self.name.into(), |label| [LABEL_INFIX, label, ".", self.name].concat().into())
    }

    /// The full name of the key on a queue.
    pub fn on(&self, queue: &str) -> String {
        self.on_partition(queue, Partition::DEFAULT)
    }

    /// The full name of the key for a queue's share of a partition.
    pub fn on_partition(&self, queue: &str, partition: &Partition) -> String {
        [PREFIX, queue, ".", &self.for_label(partition)].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hadoop::keys;

    #[test]
    fn each_numeric_default_is_what_its_text_parses_to() {
        for key in keys::ALL.iter().chain(keys::TENANT) {
            let text = key.default.unwrap_or("0");
            match key.kind {
                ValueKind::Float => assert_eq!(java::float(text), Some(key.numeric_default as f32), "{}", key.name),
                ValueKind::Integer | ValueKind::Long => {
                    assert_eq!(text.parse(), Ok(key.numeric_default as i64), "{}", key.name);
                }
                _ => {}
            }
        }
    }
}
