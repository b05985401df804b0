//! The queues before and after a change, as charts and a table.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::marks::{self, Row};
use super::page::Sides;
use crate::hadoop::Partition;
use crate::plan::Side;
use crate::plan::diff::{Change, ChangeKind, Diff};
use crate::queues::{Queue, lineage};
use crate::render::html::icicle::{Chart, Icicle};
use crate::wording::Scale;

/// One partition, as `page.html` shows it.
#[derive(Serialize)]
pub struct Picture {
    heading: String,
    old: Drawn,
    new: Drawn,
    changed: Vec<ChangedQueue>,
}

#[derive(Serialize)]
struct Drawn {
    has_file: bool,
    /// `None` where Hadoop does not start on the file.
    chart: Option<Chart>,
}

#[derive(Serialize)]
struct ChangedQueue {
    mark: &'static str,
    path: String,
    rows: Vec<Row>,
}

/// A picture of the default partition, and of each other in which something has changed.
pub fn of_partitions((old, new): Sides, diff: &Diff) -> Vec<Picture> {
    let configs = old.into_iter().chain([new]).filter(|side| side.starts).filter_map(|side| side.config);
    let labels: BTreeSet<&Partition> = configs.flat_map(|config| config.partitions()).collect();
    labels.into_iter().filter_map(|label| Compared::new((old, new), diff, label).picture()).collect()
}

/// One partition on both sides.
struct Compared<'a> {
    old: Option<&'a Side<'a>>,
    new: &'a Side<'a>,
    diff: &'a Diff,
    label: &'a Partition,
    /// By the queue's path, on the new side if it has one there. Empty unless both sides start.
    changes: HashMap<&'a str, Vec<&'a Change>>,
}

impl<'a> Compared<'a> {
    fn new((old, new): Sides<'a>, diff: &'a Diff, label: &'a Partition) -> Self {
        let mut changes = HashMap::<_, Vec<_>>::new();
        if let Some(old) = old.filter(|old| old.starts && new.starts) {
            for (path, change) in diff.changes.iter().filter_map(|change| Some((change.queue.as_deref()?, change))) {
                let has_share = |side: &Side| side.at_path(path).is_some_and(|queue| queue.share(label).is_some());
                let belongs = match change.kind {
                    ChangeKind::Removed => has_share(old),
                    ChangeKind::Added | ChangeKind::Moved | ChangeKind::Renamed => has_share(new),
                    _ => marks::is_in(change, label),
                };
                if belongs {
                    changes.entry(path).or_default().push(change);
                }
            }
        }
        Self { old, new, diff, label, changes }
    }

    /// Those of the old side and of the new, as the diff has them.
    fn scales(&self) -> [Option<Scale<'a>>; 2] {
        let was = self.old.and_then(|old| old.sizes.as_ref()).map(|sizes| sizes.scale(self.label));
        let after = self.new.sizes.as_ref();
        [was, after.map(|sizes| was.map_or_else(|| sizes.scale(self.label), |was| sizes.scale_after(was, self.label)))]
    }

    /// Of a queue on either side. No queue of the new side has the old path of another.
    fn mark(&self, queue: &Queue) -> &'static str {
        let path = self.diff.new_paths.get(&queue.path).unwrap_or(&queue.path);
        self.changes.get(path.as_str()).map_or("", |changes| marks::mark(changes))
    }

    /// The queues that have a mark: the new side's, and then those that only the old side has.
    fn changed(&self) -> Vec<ChangedQueue> {
        let gone = self.old.into_iter().flat_map(Side::queues).filter(|queue| self.new.at_path(&queue.path).is_none());
        let changed = |queue: &Queue| {
            let changes = self.changes.get(queue.path.as_str())?;
            let rows = match changes[0].kind {
                kind @ (ChangeKind::Added | ChangeKind::Removed) => {
                    let is_added = kind == ChangeKind::Added;
                    let scale = self.scales()[usize::from(is_added)]?;
                    let part = scale.sizing.part(queue, self.label);
                    let sizes = [("guarantee", &part.guaranteed), ("maximum", &part.maximum)];
                    sizes.map(|(name, amounts)| Row::lone(name, scale.inline(amounts), is_added)).into()
                }
                _ => marks::rows(changes),
            };
            Some(ChangedQueue { mark: marks::mark(changes), path: queue.path.clone(), rows })
        };
        self.new.queues().iter().chain(gone).filter_map(changed).collect()
    }

    /// The lowest parent on both sides that holds every change. The charts begin there, so that a small change can be
    /// seen in a large tree.
    fn top(&self) -> &'a str {
        let moved = self.diff.new_paths.keys().map(String::as_str);
        let paths: Vec<&str> = self.changes.keys().copied().chain(moved).collect();
        let holds_all = |top: &&str| paths.iter().all(|path| lineage(path).skip(1).any(|above| above == *top));
        let is_on_both = |top: &&str| {
            self.old
                .into_iter()
                .chain([self.new])
                .all(|side| side.at_path(top).is_some_and(|it| it.share(self.label).is_some()))
        };
        paths.first().and_then(|&first| lineage(first).filter(holds_all).find(is_on_both)).unwrap_or("root")
    }

    fn picture(&self) -> Option<Picture> {
        let label = self.label;
        let changed = self.changed();
        if changed.is_empty() && !label.is_default() {
            return None;
        }
        let top = self.top();
        let mark = |queue: &Queue| self.mark(queue);
        let icicle = |side: &'a Side<'a>, scale: Option<Scale<'a>>| {
            Some((Icicle { scale: scale?, label, mark: &mark, link: &|_| None }, side.at_path(top)?))
        };
        let [was, is] = self.scales();
        let old = self.old.and_then(|old| icicle(old, was));
        let new = icicle(self.new, is);
        let height = old.iter().chain(&new).map(|(icicle, top)| icicle.height(top)).fold(0.0, f32::max);
        let draw = |(icicle, top): (Icicle, &Queue)| icicle.draw_changes(top, height);
        Some(Picture {
            heading: if label.is_default() { format!("Guarantees within {top}") } else { format!("Partition {label}") },
            old: Drawn { has_file: self.old.is_some(), chart: old.map(draw) },
            new: Drawn { has_file: true, chart: new.map(draw) },
            changed,
        })
    }
}
