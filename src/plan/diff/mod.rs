//! What differs in effect between two sides.
//!
//! `normal` spells each side's settings one way, `pairing` says which queue became which, and `mappings` does the same for
//! mapping rules. `limits`, `access` and `placements` find what nobody typed, the last by trying `submitters`. `trend` is
//! the direction of a change, and `sameness` says whether all the changes together come to nothing.

mod access;
mod limits;
mod mappings;
mod normal;
mod pairing;
mod placements;
mod sameness;
mod submitters;
mod trend;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

pub use limits::LimitKind;
use limits::Precision;
pub use mappings::{ListedRule, RuleChange, Rules};
pub use normal::text;
pub(super) use pairing::Pairing;
pub use placements::ANY_QUEUE;
pub use sameness::{Basis, Doubt, Sameness};
pub use trend::Trend;

use super::Side;
use super::spelling::{List, Normal};
use crate::diagnostic::{Source, Span};
use crate::hadoop::{Key, OwnedPartition, PREFIX, Partition, keys};
use crate::queues::Queue;
use crate::settings::{PropertyId, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Removed,
    Moved,
    Renamed,
    /// A setting.
    Changed,
    /// A size or limit that follows from settings.
    Limit,
    Access,
    /// Where the mappings send someone.
    Placement,
}

impl ChangeKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Moved => "moved",
            Self::Renamed => "renamed",
            Self::Changed => "changed",
            Self::Limit => "limit",
            Self::Access => "access",
            Self::Placement => "placement",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Change {
    /// Its path on the new side, if it has one there. `None` for the whole scheduler.
    pub queue: Option<String>,
    pub kind: ChangeKind,
    /// A key after the queue's path, a limit, a right, or who is placed.
    pub setting: Option<String>,
    /// Which limit it is, if it is one.
    pub limit: Option<LimitKind>,
    /// That of a limit.
    pub partition: OwnedPartition,
    /// The limit is that of a leaf that the queue would create.
    pub is_of_new_leaf: bool,
    /// Of a placement: the queue that the submission names, which may be [`ANY_QUEUE`].
    pub named_queue: Option<String>,
    pub trend: Trend,
    pub old: Option<String>,
    pub new: Option<String>,
    /// Of a rename: it is told only from the queue's place and its settings.
    pub is_guess: bool,
    /// Nobody typed it here.
    pub is_inherited: bool,
    /// What the values mean, where that is not plain.
    pub meaning: Option<String>,
    /// The value on the new side that causes it.
    pub place: Option<Span>,
    /// Of a setting for the whole scheduler.
    pub key: Option<&'static Key>,
}

impl Change {
    fn new(queue: Option<&str>, kind: ChangeKind, setting: Option<&str>, [old, new]: [Option<String>; 2]) -> Self {
        Self {
            queue: queue.map(String::from),
            kind,
            setting: setting.map(String::from),
            limit: None,
            partition: OwnedPartition::default(),
            is_of_new_leaf: false,
            named_queue: None,
            trend: Trend::default(),
            old,
            new,
            is_inherited: matches!(kind, ChangeKind::Limit | ChangeKind::Access | ChangeKind::Placement),
            is_guess: false,
            meaning: None,
            place: None,
            key: None,
        }
    }

    pub(super) fn of_queue(path: &str, setting: &str, values: [&str; 2]) -> Self {
        Self::new(Some(path), ChangeKind::Changed, Some(setting), values.map(|value| Some(value.to_owned())))
    }

    pub fn is_of(&self, setting: &str) -> bool {
        self.setting.as_deref() == Some(setting)
    }
}

#[derive(Debug, Default)]
pub struct Diff {
    pub changes: Vec<Change>,
    /// Keys that were added or edited, and that this release does not read there.
    pub unread: Vec<String>,
    /// Queues that someone may newly use or administer.
    pub opened: Vec<(String, String)>,
    /// `None` where a side's rules are not all known.
    pub mappings: Option<Rules>,
    /// The new path of each queue that has another, by its old one.
    pub new_paths: BTreeMap<String, String>,
    pub sameness: Sameness,
}

/// Without an old side, every queue is added.
pub fn between(old: Option<&Side>, new: &Side) -> Diff {
    let mut diff = Diff::default();
    let Some(old) = old else {
        diff.changes.extend(new.queues().iter().map(|queue| lone(new, queue, ChangeKind::Added)));
        return diff;
    };
    if old.config.is_none() || new.config.is_none() {
        diff.changes = settings(None, &normal::as_written(old), &normal::as_written(new), new);
        diff.sameness = Sameness::Unknown(Doubt::Incomparable);
        return diff;
    }
    let mut read = HashSet::default();
    let mut note = |list: &List| read.extend(list.values().filter_map(|it| it.origin.property()));
    note(new.scheduler_settings());
    diff.changes = of_scheduler(old, new);
    let sides = [old, new];
    let pairing = Pairing::of(sides);
    let is_from_replies = old.hides_mappings || new.hides_mappings;
    let precision = if is_from_replies { Precision::Rounded } else { Precision::Exact };
    add_queues(sides, (&pairing, precision), &mut diff, note);
    diff.mappings = mappings::compare(sides);
    if is_from_replies {
        diff.changes.retain(|change| !change.is_of_placement_key());
    }
    // A release reads the same legacy mappings in its own way, which is no edit of a rule.
    if let Some(rules) = diff.mappings.as_mut().filter(|_| old.profile != new.profile) {
        let is_edited = diff.changes.iter().any(Change::is_of_placement_key);
        rules.changes.retain(|_| is_edited);
    }
    let mut uncompared = Vec::new();
    if old.starts && new.starts && !is_from_replies {
        let leaves = limits::of_new_leaves(sides, &pairing, precision);
        uncompared = leaves.uncompared;
        diff.changes.extend(leaves.changes);
        diff.changes.extend(placements::compare(sides, &pairing, diff.mappings.as_ref()));
    }
    diff.unread = unread(old, new, &read);
    diff.sameness = sameness::judge(sides, &diff, uncompared);
    diff
}

/// Only the changes of queues, between sides that both have some.
pub(super) fn of_queues(old: &Side, new: &Side) -> Vec<Change> {
    let mut diff = Diff::default();
    add_queues([old, new], (&Pairing::of([old, new]), Precision::Rounded), &mut diff, |_| {});
    diff.changes
}

/// `note` is shown the settings of each new queue.
fn add_queues(
    [old, new]: [&Side; 2],
    (pairing, precision): (&Pairing, Precision),
    diff: &mut Diff,
    mut note: impl FnMut(&List),
) {
    for queue in new.queues() {
        let after = normal::of_queue(new, queue);
        note(&after);
        let Some(twin) = pairing.old_of(queue).map(|id| &old.queues()[id]) else {
            diff.changes.push(lone(new, queue, ChangeKind::Added));
            continue;
        };
        if twin.path != queue.path {
            diff.new_paths.insert(twin.path.clone(), queue.path.clone());
        }
        if let Some(kind) = pairing.move_of(queue) {
            let paths = [twin, queue].map(|queue| Some(queue.path.clone()));
            let is_guess = kind == ChangeKind::Renamed && new.moves.iter().all(|(_, to)| *to != queue.path);
            let change = Change::new(Some(&queue.path), kind, None, paths);
            diff.changes.push(Change { place: queue.listed_at, is_guess, ..change });
        }
        let mut changes = settings(Some(&queue.path), &normal::of_queue(old, twin), &after, new);
        if twin.is_leaf() != queue.is_leaf() {
            // The two kinds have different defaults, which is nobody's change.
            changes.retain(|change| !change.is_inherited);
            let kinds = [twin, queue].map(|it| Some(if it.is_leaf() { "leaf" } else { "parent" }.to_owned()));
            changes.insert(0, Change::new(Some(&queue.path), ChangeKind::Changed, Some("type"), kinds));
        }
        diff.changes.extend(changes);
        if let Some((before, after)) = old.sizes.as_ref().zip(new.sizes.as_ref()) {
            diff.changes.extend(limits::of_queue([before, after], [twin, queue], precision));
        }
        access::compare([old, new], [twin, queue], diff);
    }
    let removed = old.queues().iter().filter(|queue| pairing.new_of(queue).is_none());
    diff.changes.extend(removed.map(|queue| lone(old, queue, ChangeKind::Removed)));
}

/// Only the settings that belong to no queue.
pub(super) fn of_scheduler(old: &Side, new: &Side) -> Vec<Change> {
    settings(None, old.scheduler_settings(), new.scheduler_settings(), new)
}

/// A queue that only one side has, with its size.
fn lone(side: &Side, queue: &Queue, kind: ChangeKind) -> Change {
    let capacity = queue.share(Partition::DEFAULT).map(|share| normal::capacity(side, queue, &share.capacity));
    let (values, place) =
        if kind == ChangeKind::Added { ([None, capacity], queue.listed_at) } else { ([capacity, None], None) };
    Change { meaning: limits::outline(side, queue), place, ..Change::new(Some(&queue.path), kind, None, values) }
}

fn settings(queue: Option<&str>, before: &List, after: &List, new: &Side) -> Vec<Change> {
    let is_same = |(old, new): ((_, &Normal), (_, &Normal))| old.0 == new.0 && old.1.value == new.1.value;
    if before.len() == after.len() && before.iter().zip(after).all(is_same) {
        return Vec::new();
    }
    let names: BTreeSet<&str> = before.keys().chain(after.keys()).map(|name| &**name).collect();
    let change = |name: &str| {
        let both = [before.get(name), after.get(name)];
        let is_own = |it: &Normal| it.origin.is_own();
        let differs = match both {
            [Some(old), Some(new)] => old.value != new.value,
            // A key that only one kind of queue or one release has is no change while it is not set.
            [old, new] => old.or(new).is_some_and(|it| is_own(it) && !it.is_default),
        };
        let meanings = both.map(|it| it.and_then(|it| it.meaning.as_ref()));
        let values = both.map(|it| it.map(|it| it.value.as_str()));
        differs.then(|| Change {
            trend: if queue.is_some() { Trend::of_setting(name, values) } else { Trend::default() },
            is_inherited: !both.into_iter().flatten().any(is_own),
            meaning: meanings[0].zip(meanings[1]).map(|(old, new)| format!("{old} → {new}")),
            place: both[1]
                .and_then(|it| it.origin.property())
                .and_then(|id| new.settings.get(id))
                .map(|it| it.value_span),
            key: both.into_iter().flatten().find_map(|it| it.key).filter(|_| queue.is_none()),
            ..Change::new(queue, ChangeKind::Changed, Some(name), values.map(|it| it.map(String::from)))
        })
    };
    names.into_iter().filter_map(change).collect()
}

fn unread(old: &Side, new: &Side, read: &HashSet<PropertyId>) -> Vec<String> {
    let is_edited = |id: PropertyId| {
        let before = old.settings.find(View::Scheduler, &new.settings[id].name).map(|id| &old.settings[id].value);
        before != Some(&new.settings[id].value)
    };
    let is_listing = |name: &str| {
        name.strip_suffix(keys::QUEUES.name).is_some_and(|path| new.at_path(path.trim_end_matches('.')).is_some())
    };
    let keys = new.settings.under(PREFIX).filter(|&(id, name)| {
        !read.contains(&id) && !is_listing(name) && is_edited(id) && !normal::is_default(new, name, id)
    });
    keys.map(|(_, name)| name.to_owned()).collect()
}

impl Side<'_> {
    /// The names of the files beside the scheduler's own whose text the other side does not have.
    pub(super) fn companions(&self, other: &Side, diff: &Diff) -> Vec<String> {
        // Replies have no files to compare with, so only a change of the site tells.
        let is_of_site = |change: &Change| change.key.is_some_and(|key| !key.is_after_prefix());
        if other.hides_mappings && !diff.changes.iter().any(is_of_site) {
            return Vec::new();
        }
        let is_own = |source: &Source| source.name == self.name || !source.homes.is_empty();
        let is_new = |source: &&Source| other.settings.sources.iter().all(|it| it.text != source.text);
        let names = self.settings.sources.iter().filter(|it| !is_own(it)).filter(is_new).map(|it| it.name.clone());
        BTreeSet::from_iter(names).into_iter().collect()
    }
}
