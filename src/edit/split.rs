//! Splits a leaf into parts.

use super::draft::{Draft, Stage};
use super::queue_keys::OwnKey;
use super::{follow, maximums, queue_keys};
use crate::diagnostic::words;
use crate::error::{ShareError, TenantError, Unreadable};
use crate::hadoop::{Key, Scope, keys};
use crate::plan::shares::{Family, check_name, text};
use crate::queues::{Queue, QueueKind};
use crate::settings::{Rewrite, View};

/// The path and the percentage of each.
type Parts = [(String, f64)];

/// The leaf becomes the parent of its parts. If one of them has its name, it stays a leaf with the others beside it.
pub fn split(draft: &mut Draft, name: &str, parts: &[(String, f64)]) -> Result<(), Unreadable> {
    let before = draft.now();
    let (queue, parent) = before.listed(name)?;
    if queue.kind.value != QueueKind::Leaf {
        return Err(TenantError::SplitOfParent { path: queue.path.clone() }.into());
    }
    let stays = parts.iter().any(|(name, _)| *name == queue.name);
    let above = if stays { parent } else { queue };
    let paths = Vec::from_iter(parts.iter().map(|(name, percent)| (format!("{}.{name}", above.path), *percent)));
    let named = words::list(paths.iter().map(|(path, percent)| format!("{path} ({}%)", text(*percent))), "and");
    draft.note(format!("{} {} {named}.", queue.path, if stays { "is split into" } else { "becomes the parent of" }));
    for (at, ((name, _), (path, _))) in parts.iter().zip(&paths).enumerate() {
        check_name(name)?;
        if parts[..at].iter().any(|(other, _)| other == name) {
            return Err(ShareError::Twice { name: name.clone() }.into());
        } else if *path != queue.path && before.config.at_path(path).is_some() {
            return Err(TenantError::Taken { path: path.clone() }.into());
        } else if *path != queue.path {
            queue_keys::clear_place(draft, path)?;
        }
    }
    let new = Vec::from_iter(paths.iter().map(|(path, _)| path.as_str()).filter(|&path| path != queue.path));
    let copied = draft.change(|stage, file| {
        let queue = &stage.config[queue.id];
        for path in &new {
            file.extend_list(&keys::QUEUES.on(&above.path), &path[above.path.len() + 1..]);
        }
        shares(stage, [queue, &stage.config[parent.id]], &paths, stays, file)?;
        Ok(hand_down(stage, queue, &new, stays, file))
    })?;
    if !copied.is_empty() {
        draft.note(format!("Each part has these keys as {} had them: {copied}.", queue.path));
    }
    maximums::fit(draft, &before, false)?;
    let first = if stays { &queue.path } else { &paths[0].0 };
    follow::mappings(draft, &before, &|path| Some(if path == queue.path { first } else { path }.to_owned()))?;
    if !stays {
        draft.note(format!(
            "Jobs that name {} themselves must name one of its parts, or they will be rejected.",
            queue.name
        ));
    }
    draft.changed.extend(paths.into_iter().map(|(path, _)| path));
    Ok(())
}

/// The parts have the same percentages in every partition in which the leaf has a share.
fn shares(
    stage: &Stage,
    [queue, parent]: [&Queue; 2],
    parts: &Parts,
    stays: bool,
    file: &mut Rewrite,
) -> Result<(), ShareError> {
    let config = &stage.config;
    for share in queue.shares.iter().filter(|share| share.label.is_default() || share.capacity.is_some()) {
        let (label, total) = (&*share.label, stage.total(&share.label));
        let mut family = Family::by_resource(config, [if stays { parent } else { queue }, parent], label, total)?;
        let whole = match (stays, share.capacity.is_some()) {
            (true, _) => family.sizes(&queue.path).clone(),
            (false, true) => family.form.wholes.clone(),
            // Hadoop refuses percentages under a parent that has nothing.
            (false, false) => vec![0.0; family.form.wholes.len()],
        };
        for (resource, &whole) in whole.iter().enumerate() {
            family.divide(resource, whole, parts.iter().map(|(path, percent)| (path.as_str(), *percent)));
        }
        family.write(file);
    }
    Ok(())
}

/// Gives each new part the leaf's keys: all of them if it is to be a sibling, and otherwise those that a parent would not
/// pass on. Returns their names.
fn hand_down(stage: &Stage, queue: &Queue, new: &[&str], stays: bool, file: &mut Rewrite) -> String {
    let has_default_limit = stage.settings.find(View::Scheduler, &keys::PARALLEL_APPS.global()).is_some();
    let mut names = Vec::new();
    for key in stage.own_keys(queue).iter().filter(|key| !key.is(&keys::CAPACITY) && !key.is(&keys::QUEUES)) {
        let moves = !stays && is_for_leaves(key);
        // The parent's limit still holds for the parts together, but each would also get the scheduler's default.
        if !(stays || moves || key.is(&keys::PARALLEL_APPS) && has_default_limit) {
            continue;
        }
        for (at, path) in new.iter().enumerate() {
            if moves && at == 0 {
                file.rename(key.name, key.on(path));
            } else {
                file.set(&key.on(path), &file.written(key.name));
            }
        }
        names.push(key.rest);
    }
    words::list(names, "and")
}

/// Older releases read the largest container and the lifetimes only on a leaf, and a parent orders queues and not
/// applications.
fn is_for_leaves(key: &OwnKey) -> bool {
    let others: [&Key; 7] = [
        &keys::ORDERING_POLICY,
        &keys::ALLOCATION,
        &keys::ALLOCATION_MB,
        &keys::ALLOCATION_VCORES,
        &keys::MAXIMUM_LIFETIME,
        &keys::DEFAULT_LIFETIME,
        &keys::NODE_SORTING,
    ];
    keys::ALL
        .iter()
        .chain(keys::TENANT)
        .copied()
        .filter(|it| it.scope == Scope::Leaf)
        .chain(others)
        .any(|it| key.is(it))
}
