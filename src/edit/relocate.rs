//! Gives a queue another name or another parent. Every queue keeps its guarantee.

use super::add::has_share;
use super::draft::{Draft, Stage};
use super::{follow, inherited, maximums, queue_keys};
use crate::error::{ShareError, TenantError, Unreadable};
use crate::hadoop::{MEMORY, Partition, keys};
use crate::plan::shares::{Family, check_name, new_place};
use crate::queues::{Found, Queue};
use crate::settings::Rewrite;

pub fn rename(draft: &mut Draft, old: &str, name: &str) -> Result<(), Unreadable> {
    let before = draft.now();
    let (queue, parent) = before.listed(old)?;
    let name = match name.rsplit_once('.') {
        Some((above, name)) if before.config.find(above).one().is_some_and(|it| it.id == parent.id) => name,
        Some((above, _)) if above.starts_with("root") => {
            return Err(TenantError::RenameElsewhere { path: queue.path.clone(), parent: above.to_owned() }.into());
        }
        _ => name,
    };
    check_name(name)?;
    let path = format!("{}.{name}", parent.path);
    if before.config.at_path(&path).is_some() {
        return Err(TenantError::Taken { path }.into());
    }
    draft.note(format!("{} becomes {path}, with all of its keys.", queue.path));
    queue_keys::clear_place(draft, &path)?;
    draft.change(|stage, file| {
        stage.rename_keys(file, [&queue.path, &path]);
        stage.relist(file, &stage.config[queue.id], Some(name));
        Ok(())
    })?;
    arrive(draft, &before, queue, path)
}

pub fn move_under(draft: &mut Draft, name: &str, parent: &str) -> Result<(), Unreadable> {
    let path = draft.now().listed(name)?.0.path.clone();
    let home = home(draft, &path, parent)?;
    inherited::keep(draft, [&path, &home])?;
    let before = draft.now();
    let config = &before.config;
    let ((queue, old_home), home) = (before.listed(&path)?, config.named(&home)?);
    let path = format!("{}.{}", home.path, queue.name);
    queue_keys::clear_place(draft, &path)?;
    draft.change(|stage, file| {
        stage.rename_keys(file, [&queue.path, &path]);
        stage.relist(file, &stage.config[queue.id], None);
        file.extend_list(&keys::QUEUES.on(&home.path), &queue.name);
        Ok(())
    })?;
    // A parent that has lost its last child would be a leaf that nobody asked for.
    let is_emptied = |it: &&Queue| {
        it.children.len() == 1 && !it.creates_queues() && config.lineage(home).all(|above| above.id != it.id)
    };
    let emptied = config.lineage(old_home).take_while(is_emptied).last();
    draft.change(|stage, file| {
        for share in queue.shares.iter().filter(|share| share.label.is_default() || share.capacity.is_some()) {
            shift(&before, [queue, home], (&path, &share.label), file)?;
        }
        if let Some(emptied) = emptied {
            stage.erase(file, stage.config.named(&emptied.path)?);
            file.erase(&keys::QUEUES.on(&old_home.path));
        }
        Ok(())
    })?;
    draft.notes.extend(emptied.map(|it| format!("{} has no other child, and is removed.", it.path)));
    maximums::fit(draft, &before, true)?;
    inherited::note_new(draft, (&before, queue), &path);
    arrive(draft, &before, queue, path)
}

fn arrive(draft: &mut Draft, before: &Stage, queue: &Queue, path: String) -> Result<(), Unreadable> {
    draft.note_move(&queue.path, Some(&path));
    follow::mappings(draft, before, &|own| follow::going(own, &queue.path, Some(&path)))?;
    let now = draft.now();
    let keeps_name = now.config.at_path(&path).is_some_and(|twin| twin.name == queue.name || !twin.is_leaf());
    match (keeps_name, now.config.profile.has_full_paths()) {
        (false, _) if queue.name == "default" => draft.note(
            "Jobs that name no queue ask for default, and will be rejected unless a mapping places them.".to_owned(),
        ),
        (false, _) => {
            draft.note(format!("Jobs that name {} themselves must be changed, or they will be rejected.", queue.name))
        }
        (true, true) => {
            draft.note(format!("Jobs that name a queue by a path that begins with {} must be changed.", queue.path))
        }
        (true, false) => {}
    }
    draft.changed.push(path);
    Ok(())
}

/// The path of the new parent. One that is given by its full path is added if it is missing, with no share yet.
fn home(draft: &mut Draft, path: &str, parent: &str) -> Result<String, Unreadable> {
    let stage = draft.now();
    let config = &stage.config;
    let queue = config.named(path)?;
    let is_new = parent.starts_with("root.") && matches!(config.find(parent), Found::Missing);
    let (above, name) = if is_new { new_place(config, parent)? } else { (config.named(parent)?, &*queue.name) };
    let [path, nearest] = [queue, above].map(|it| it.path.clone());
    if config.lineage(above).any(|it| it.id == queue.id) {
        return Err(TenantError::UnderItself { path }.into());
    } else if above.is_leaf() && above.shares.iter().any(|share| has_share(above, &share.label)) {
        return Err(TenantError::UnderALeaf { path, leaf: nearest }.into());
    } else if config.at_path(&format!("{nearest}.{name}")).is_some() {
        return Err(TenantError::Taken { path: format!("{nearest}.{name}") }.into());
    } else if !config.cluster.legacy_mode
        && stage.totals().is_empty()
        && config.queues.iter().any(|it| it.needs_node_sizes)
    {
        return Err(ShareError::NeedsNodes { parent: nearest }.into());
    }
    new_place(config, &format!("{nearest}.{name}"))?;
    let home = if is_new { format!("{nearest}.{name}") } else { nearest };
    draft.note(format!(
        "{path} moves to {home}.{}. Capacities are worked out again, so that each queue keeps its guarantee, apart from rounding.",
        queue.name
    ));
    if is_new {
        draft.note(format!("{home} is added as its parent."));
        queue_keys::clear_place(draft, &home)?;
        draft.change(|_, file| {
            let model = config.parent(queue).unwrap_or(above);
            let mut family =
                Family::by_resource(config, [above, model], Partition::DEFAULT, stage.total(Partition::DEFAULT))?;
            family.sizes(&home);
            family.write(file);
            file.extend_list(&keys::QUEUES.on(&above.path), name);
            Ok(())
        })?;
    }
    Ok(home)
}

/// Takes a queue's share from each ancestor that it leaves, and gives it to each that it comes under.
fn shift(
    stage: &Stage,
    [queue, home]: [&Queue; 2],
    (path, label): (&str, &Partition),
    file: &mut Rewrite,
) -> Result<(), ShareError> {
    let config = &stage.config;
    let Some(old_home) = config.parent(queue) else { return Ok(()) };
    let family_of = |parent| Family::by_resource(config, [parent, old_home], label, stage.total(label));
    let is_above = |queue: &Queue, other: &Queue| config.lineage(other).any(|it| it.id == queue.id);
    let mut family = family_of(old_home)?;
    let mut sizes = family.take(&queue.path);
    for left in config.lineage(old_home).take_while(|it| !is_above(it, home)) {
        let mut above = family_of(config.parent(left).unwrap_or(left))?;
        sizes = family.shrink(&sizes, above.sizes(&left.path));
        family.write(file);
        above.add(&left.path, &sizes, -1.0);
        family = above;
    }
    let entered = Vec::from_iter(config.lineage(home).take_while(|it| !is_above(it, old_home)));
    for parent in entered.into_iter().rev() {
        let had = family.sizes(&parent.path).clone();
        family.add(&parent.path, &sizes, 1.0);
        family.write(file);
        family = family_of(parent)?;
        sizes = family.grow(&sizes, &had);
    }
    if sizes[MEMORY] > 0.0 || label.is_default() {
        *family.sizes(path) = sizes;
    }
    family.write(file);
    Ok(())
}
