//! Raises a maximum that a queue's guarantee has outgrown, which Hadoop would refuse or let waste the guarantee.

use super::descendants::amounts;
use super::draft::{Draft, Stage};
use crate::error::Unreadable;
use crate::hadoop::{MEMORY, Partition, Resources, keys};
use crate::plan::shares::{Form, text};
use crate::queues::{Config, Queue, Share};
use crate::settings::Rewrite;

/// Shares are worked out from rounded numbers, so a smaller gain than this part of the cluster is none.
const LEEWAY: f64 = 1e-9;

/// Looks at the queues that are new since `before`, and with `grown` also at those that have more than they had.
pub fn fit(draft: &mut Draft, before: &Stage, grown: bool) -> Result<(), Unreadable> {
    let notes = draft.change(|stage, file| {
        let mut notes = Vec::new();
        for label in stage.config.partitions() {
            let [had, has] = [before, stage].map(|it| guarantees(it, label));
            let is_meant = |queue: &Queue| match before.config.at_path(&queue.path) {
                Some(old) if queue.is_absolute => grown && amounts(old, label) != amounts(queue, label),
                // Its maximum has just become a percentage, and was rounded apart from its capacity.
                Some(old) if old.is_absolute => true,
                Some(old) => grown && has[queue.id.index()] > had[old.id.index()] + LEEWAY,
                None => true,
            };
            notes.extend(fit_partition(&stage.config, label, &has, &is_meant, file));
        }
        Ok(notes)
    })?;
    draft.notes.extend(notes);
    Ok(())
}

/// Each queue's capacity as a part of the partition's memory, before any maximum cuts it down.
fn guarantees(stage: &Stage, label: &Partition) -> Vec<f64> {
    let config = &stage.config;
    let mut all = vec![0.0; config.queues.len()];
    all[0] = 1.0;
    for parent in config.queues.iter().filter(|queue| !queue.children.is_empty()) {
        let form = Form::of(config, parent, label, stage.total(label)).ok().filter(|form| form.wholes[MEMORY] > 0.0);
        for (form, child) in form.iter().flat_map(|form| config.children(parent).map(move |child| (form, child))) {
            all[child.id.index()] = all[parent.id.index()] * form.amounts(child, label)[MEMORY] / form.wholes[MEMORY];
        }
    }
    all
}

/// A maximum that is a percentage, as a fraction of the parent's maximum.
pub fn fraction(queue: &Queue, label: &Partition) -> f64 {
    queue.share(label).map_or(1.0, |share| share.maximum.written_percent() / 100.0)
}

fn fit_partition(
    config: &Config,
    label: &Partition,
    guarantees: &[f64],
    is_meant: &dyn Fn(&Queue) -> bool,
    file: &mut Rewrite,
) -> Vec<String> {
    let mut notes = Vec::new();
    // Each queue's maximum after the change, as a part of the partition and as absolute resources.
    let mut reaches: Vec<(f64, Option<Resources>)> = Vec::with_capacity(config.queues.len());
    for queue in &config.queues {
        let (above, ceiling) = queue.parent.map_or((1.0, None), |parent| reaches[parent.index()].clone());
        let mut own =
            (fraction(queue, label), queue.share(label).and_then(|it| it.maximum.resources.as_deref()).cloned());
        if let Some(share) =
            queue.share(label).filter(|it| it.maximum.origin.is_own() && !queue.is_root() && is_meant(queue))
        {
            let needed = needed_percent(config, share, guarantees[queue.id.index()] / above);
            let fitted = own.1.as_ref().map(|most| fitted_amounts(share, most, ceiling.as_ref()));
            let value = match fitted.filter(|fitted| Some(fitted) != own.1.as_ref()) {
                Some(fitted) => Some(config.cluster.types.bracketed(own.1.insert(fitted))),
                None if !share.maximum.is_list() && needed > own.0 * 100.0 + LEEWAY => {
                    own.0 = needed / 100.0;
                    Some(text(needed))
                }
                None => None,
            };
            if let Some(value) = value {
                let (path, was) = (&queue.path, &share.maximum.text);
                notes.push(format!(
                    "The maximum-capacity of {path}{} goes from {was} to {value}, to fit its capacity.",
                    label.qualifier()
                ));
                file.set(&keys::MAXIMUM_CAPACITY.on_partition(path, label), &value);
            }
        }
        reaches.push((above * own.0, own.1.or(ceiling)));
    }
    notes
}

/// `part` is the guarantee as a fraction of the parent's maximum. Hadoop compares products of 32-bit floats, so the
/// answer is rounded up to hundredths.
fn needed_percent(config: &Config, share: &Share, part: f64) -> f64 {
    let as_written = if config.profile.compares_maximum_as_written() { share.capacity.written_percent() } else { 0.0 };
    ((part * 1e4 - 1e-6).ceil() / 100.0).max(as_written).min(100.0)
}

/// At least the capacity, and at most the parent's maximum.
fn fitted_amounts(share: &Share, most: &Resources, ceiling: Option<&Resources>) -> Resources {
    let lowered = ceiling.map_or_else(|| most.clone(), |ceiling| most.zip(ceiling, i64::min));
    share.capacity.resources.as_ref().map_or_else(|| lowered.clone(), |least| lowered.zip(least, i64::max))
}
