//! Shrinks the children of an absolute queue that has become too small for them. Percentages and weights do that unasked.

use super::draft::{Draft, Stage};
use crate::error::Unreadable;
use crate::hadoop::{Partition, Resources};
use crate::plan::shares::Family;
use crate::queues::Queue;
use crate::settings::Rewrite;

/// Each round shrinks one more level of the tree.
pub fn fit(draft: &mut Draft, before: &Stage, label: &Partition) -> Result<(), Unreadable> {
    loop {
        let notes = draft.change(|stage, file| {
            let has_changed = |queue: &&Queue| {
                before.config.at_path(&queue.path).is_some_and(|old| amounts(old, label) != amounts(queue, label))
            };
            let parents = stage.config.queues.iter().filter(|it| it.is_absolute && !it.children.is_empty());
            let mut notes = Vec::new();
            for parent in parents.filter(has_changed) {
                if shrink(stage, parent, label, file)? {
                    notes.push(format!("The children of {} shrink in proportion, to fit into it.", parent.path));
                }
            }
            Ok(if file.is_empty() { Vec::new() } else { notes })
        })?;
        if notes.is_empty() {
            return Ok(());
        }
        draft.notes.extend(notes);
    }
}

pub fn amounts<'q>(queue: &'q Queue, label: &Partition) -> Option<&'q Resources> {
    queue.share(label)?.capacity.resources.as_deref()
}

/// Returns whether the children had too much of any resource.
fn shrink(stage: &Stage, parent: &Queue, label: &Partition, file: &mut Rewrite) -> Result<bool, Unreadable> {
    let config = &stage.config;
    let mut family = Family::of(config, parent, label, stage.total(label))?;
    let is_of_amounts = config.children(parent).all(|child| child.is_absolute) && family.form.is_plain();
    let Some(own) = amounts(parent, label).filter(|_| is_of_amounts) else { return Ok(false) };
    let mut has_shrunk = false;
    for resource in 0..family.form.wholes.len() {
        let had = Vec::from_iter(config.children(parent).map(|it| (&*it.path, family.sizes(&it.path)[resource])));
        if had.iter().map(|(_, size)| size).sum::<f64>() > own[resource] as f64 {
            family.divide(resource, own[resource] as f64, had.into_iter());
            has_shrunk = true;
        }
    }
    family.write(file);
    Ok(has_shrunk)
}
