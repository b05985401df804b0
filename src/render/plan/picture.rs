//! The queues before and after a change, as charts and a table.

use std::collections::BTreeSet;

use serde::Serialize;

use super::page::Sides;
use crate::hadoop::Partition;
use crate::plan::Side;
use crate::queues::Queue;
use crate::render::figures::Figures;
use crate::render::html::gauge::Gauge;
use crate::render::html::icicle::{Chart, Icicle};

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
    old: Option<Share>,
    new: Option<Share>,
}

#[derive(Serialize)]
struct Share {
    gauge: Gauge,
    guarantee: String,
    maximum: String,
}

impl Share {
    fn new(figures: &Figures) -> Self {
        Self {
            gauge: Gauge::new(figures),
            guarantee: figures.marked(&figures.guarantee.words()),
            maximum: figures.maximum.words(),
        }
    }
}

/// A picture of the default partition, and of each other in which something has changed.
pub fn of_partitions((old, new): Sides) -> Vec<Picture> {
    let configs = old.into_iter().chain([new]).filter(|side| side.starts).filter_map(|side| side.config);
    let labels: BTreeSet<&Partition> = configs.flat_map(|config| config.partitions()).collect();
    labels.into_iter().filter_map(|label| Compared { old, new, label }.picture()).collect()
}

/// One partition on both sides.
struct Compared<'a> {
    old: Option<&'a Side<'a>>,
    new: &'a Side<'a>,
    label: &'a Partition,
}

impl<'a> Compared<'a> {
    fn figures(&self, side: &'a Side, path: &str) -> Option<Figures<'a>> {
        let queue = side.at_path(path).filter(|queue| queue.share(self.label).is_some())?;
        Some(Figures::of(side.sizes.as_ref()?.scale(self.label), queue, self.label))
    }

    fn before(&self, path: &str) -> Option<Figures<'a>> {
        self.figures(self.old?, path)
    }

    fn after(&self, path: &str) -> Option<Figures<'a>> {
        self.figures(self.new, path)
    }

    /// A difference that is too small to show in the figures gets no mark.
    fn mark(&self, queue: &Queue) -> &'static str {
        if !(self.new.starts && self.old.is_some_and(|old| old.starts)) {
            return "";
        }
        match (self.before(&queue.path), self.after(&queue.path)) {
            (None, Some(_)) => "+ ",
            (Some(_), None) => "− ",
            (Some(old), Some(new)) if old.guarantee.words() != new.guarantee.words() => {
                if new.guarantee.share > old.guarantee.share { "▲ " } else { "▼ " }
            }
            (Some(old), Some(new)) if old.marks != new.marks || old.maximum.words() != new.maximum.words() => "~ ",
            _ => "",
        }
    }

    /// The queues that have a mark: the new side's, and then those that only the old side has.
    fn changed(&self) -> Vec<ChangedQueue> {
        let mut seen = BTreeSet::new();
        let mut all = Vec::new();
        for queue in [self.new].into_iter().chain(self.old).flat_map(Side::queues) {
            let path = queue.path.as_str();
            let mark = if seen.insert(path) { self.mark(queue) } else { "" };
            if !mark.is_empty() {
                let old = self.before(path).as_ref().map(Share::new);
                let new = self.after(path).as_ref().map(Share::new);
                all.push(ChangedQueue { mark, path: path.to_owned(), old, new });
            }
        }
        all
    }

    /// The lowest parent on both sides that holds every change. The charts begin there, so that a small change can be
    /// seen in a large tree.
    fn top<'c>(&self, changed: &'c [ChangedQueue]) -> &'c str {
        let holds_all =
            |path: &&str| changed.iter().all(|it| it.path.strip_prefix(path).is_some_and(|rest| rest.starts_with('.')));
        let first = changed.first().map_or("", |it| &it.path);
        let parents = first.rmatch_indices('.').map(|(at, _)| &first[..at]);
        parents
            .filter(holds_all)
            .find(|path| self.before(path).is_some() && self.after(path).is_some())
            .unwrap_or("root")
    }

    fn picture(&self) -> Option<Picture> {
        let label = self.label;
        let changed = self.changed();
        if changed.is_empty() && !label.is_default() {
            return None;
        }
        let top = self.top(&changed);
        let mark = |queue: &Queue| self.mark(queue);
        let icicle = |side: &'a Side<'a>| {
            let scale = side.sizes.as_ref()?.scale(label);
            Some((Icicle { scale, label, mark: &mark, link: &|_| None }, side.at_path(top)?))
        };
        let old = self.old.and_then(icicle);
        let new = icicle(self.new);
        let height = old.iter().chain(&new).map(|(icicle, top)| icicle.height(top)).fold(0.0, f32::max);
        let draw = |(icicle, top): (Icicle, &Queue)| icicle.draw(top, height);
        Some(Picture {
            heading: if label.is_default() { format!("Guarantees within {top}") } else { format!("Partition {label}") },
            old: Drawn { has_file: self.old.is_some(), chart: old.map(draw) },
            new: Drawn { has_file: true, chart: new.map(draw) },
            changed,
        })
    }
}
