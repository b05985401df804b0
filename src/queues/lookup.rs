//! Finding a queue by name.

use smallvec::SmallVec;

use super::names::Names;
use super::{Config, Queue};
use crate::diagnostic::{Finding, words};
use crate::error::NameError;
use crate::hadoop::{Key, PREFIX, Partition};

/// A path, then those above it.
pub fn lineage(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(&path[..memchr::memrchr(b'.', path.as_bytes())?]))
}

/// Whether `path` is `top` or below it.
pub fn is_within(path: &str, top: &str) -> bool {
    path.strip_prefix(top).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub enum Found<'c> {
    One(&'c Queue),
    Ambiguous(Vec<&'c Queue>),
    Missing,
}

impl<'c> Found<'c> {
    pub fn one(self) -> Option<&'c Queue> {
        if let Self::One(queue) = self { Some(queue) } else { None }
    }
}

impl Config {
    /// Registers every queue anew, children before their parent. An orphan keeps its name from any newcomer, and before
    /// 3.3 so does a created leaf (`refresh/created-leaf-keeps-its-name`).
    ///
    /// Of several queues with one name, older releases know the one that comes last in `file`, whatever their order is now
    /// (`refresh/mapped-leaf-named-like-a-new-parent`).
    pub(super) fn register_names(&mut self, file: &Self) {
        self.names = Names::with_capacity(self.queues.len());
        let known = self.queues.iter().rev().filter(|queue| !queue.is_removed);
        let keeps_name = |queue: &&Queue| {
            let is_managed = |parent: &Queue| parent.is_managed_parent() && queue.is_created;
            let parent = queue.parent.map(|id| &self.queues[id.index()]);
            parent.is_some_and(|parent| parent.is_removed || is_managed(parent) && !self.profile.has_full_paths())
        };
        let is_last_in_file = |queue: &&Queue| {
            !self.profile.has_full_paths() && file.has_ambiguous_short_name(queue) && !file.is_hidden(queue)
        };
        for queue in known.clone().chain(known.filter(is_last_in_file)).chain(self.queues.iter().filter(keeps_name)) {
            self.names.register(queue);
        }
    }

    pub fn at_path(&self, path: &str) -> Option<&Queue> {
        self.names.by_path.get(path).map(|&id| &self[id])
    }

    /// The partition that an operator means by a label. `default` is the nodes without one, unless a label has that name.
    pub fn partition_called<'l>(&self, label: &'l str) -> &'l Partition {
        let named = Partition::of(label);
        if label == "default" && !self.partitions().contains(named) { Partition::DEFAULT } else { named }
    }

    /// The queue at `path`, or else the nearest one above it, as for a queue that is yet to be created.
    pub fn at_or_above(&self, path: &str) -> Option<&Queue> {
        lineage(path).find_map(|path| self.at_path(path))
    }

    /// No two queues have one name, so none is listed twice either.
    pub fn has_distinct_names(&self) -> bool {
        self.names.by_name.values().filter(|all| !all.is_empty()).count() == self.queues.len()
    }

    pub fn has_ambiguous_short_name(&self, queue: &Queue) -> bool {
        self.names.by_name.get(queue.name.as_str()).is_some_and(|all| all.len() > 1)
    }

    /// The deepest queue whose path begins a key. A child may be named like the key's last word, such as `priority`.
    pub fn owner(&self, key: &str) -> Option<&Queue> {
        lineage(key.strip_prefix(PREFIX)?).skip(1).find_map(|path| self.at_path(path))
    }

    /// The property that changes a setting of a queue. A created leaf is changed through the template that it came from.
    pub fn key_to_change(&self, queue: &Queue, key: &Key, label: &Partition) -> String {
        let name = key.for_label(label);
        match self.parent(queue).filter(|_| queue.is_created && queue.is_leaf()) {
            Some(parent) if parent.is_managed_parent() => format!("{PREFIX}{}.leaf-queue-template.{name}", parent.path),
            Some(parent) if parent.creates_queues() || parent.is_created => {
                let listed = self.parent(parent).filter(|_| parent.is_created);
                let path = listed.map_or(parent.path.clone(), |listed| format!("{}.*", listed.path));
                format!("{PREFIX}{path}.auto-queue-creation-v2.leaf-template.{name}")
            }
            _ => key.on_partition(&queue.path, label),
        }
    }

    /// Gives a finding and its members the queues that their properties are under, unless it names one itself.
    pub fn name_queues(&self, finding: &mut Finding) {
        let path = |key: &str| Some(self.owner(key)?.path.clone());
        for member in &mut finding.members {
            member.queue = path(&member.property);
        }
        finding.queue = finding.queue.take().or_else(|| path(finding.property.as_ref()?));
    }

    /// A queue by its full path or a short name that only it has.
    pub fn find(&self, name: &str) -> Found<'_> {
        match (self.at_path(name), self.names.by_name.get(name).map_or(&[][..], SmallVec::as_slice)) {
            (Some(queue), _) => Found::One(queue),
            (None, []) => Found::Missing,
            (None, &[only]) => Found::One(&self[only]),
            (None, several) => Found::Ambiguous(several.iter().map(|&id| &self[id]).collect()),
        }
    }

    /// The queue that an operator names.
    pub fn named(&self, name: &str) -> Result<&Queue, NameError> {
        let path = |queue: &Queue| queue.path.clone();
        match self.find(name) {
            Found::One(queue) => Ok(queue),
            Found::Ambiguous(queues) => {
                Err(NameError::AmbiguousQueue { name: name.to_owned(), paths: queues.into_iter().map(path).collect() })
            }
            Found::Missing => Err(match self.closest(name).or_else(|| self.closest(&format!("root.{name}"))) {
                Some(closest) => NameError::MisspeltQueue { name: name.to_owned(), closest: closest.to_owned() },
                None => {
                    NameError::UnknownQueue { name: name.to_owned(), known: self.queues.iter().map(path).collect() }
                }
            }),
        }
    }

    /// A queue as this release finds it. Older ones know short names alone, and the last of a name hides the others.
    pub fn find_as_hadoop(&self, name: &str) -> Found<'_> {
        if self.profile.has_full_paths() {
            return self.find(name);
        }
        self.names.by_name.get(name).and_then(|ids| ids.last()).map_or(Found::Missing, |&id| Found::One(&self[id]))
    }

    /// What a submission or a move must call the queue.
    pub fn name_for_hadoop<'q>(&self, queue: &'q Queue) -> &'q str {
        if self.profile.has_full_paths() { &queue.path } else { &queue.name }
    }

    /// Whether another queue's name hides this one from Hadoop's own tables.
    pub fn is_hidden(&self, queue: &Queue) -> bool {
        !self.profile.has_full_paths()
            && self.find_as_hadoop(&queue.name).one().is_some_and(|seen| seen.path != queue.path)
    }

    /// The path or name that `name` is most likely a slip for.
    pub fn closest(&self, name: &str) -> Option<&str> {
        let names = self.queues.iter().flat_map(|queue| [queue.path.as_str(), queue.name.as_str()]);
        words::closest(name, names)
    }
}
