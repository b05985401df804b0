//! Writes onto a queue what it has from the ancestors that it is about to leave, so that a move takes nothing from it.

use std::collections::BTreeSet;

use super::draft::{Draft, Stage};
use super::{access, maximums, queue_keys};
use crate::diagnostic::words;
use crate::error::Unreadable;
use crate::hadoop::{PREFIX, Partition, keys};
use crate::queues::{Acl, Config, Origin, Queue, Right, State};
use crate::settings::{PropertyId, Rewrite};

/// The queue at `path` has not moved yet. `home` is to be its parent.
pub fn keep(draft: &mut Draft, [path, home]: [&str; 2]) -> Result<(), Unreadable> {
    let notes = draft.change(|stage, file| {
        let [queue, home] = [stage.config.named(path)?, stage.config.named(home)?];
        settings(stage, [queue, home], file);
        templates(stage, queue, file);
        acls(&stage.config, [queue, home], file);
        maximums(&stage.config, [queue, home], file);
        let prefix = queue_keys::prefix(path);
        let written = file.values();
        let kept = words::list(written.iter().filter_map(|(key, _)| key.strip_prefix(&prefix)), "and");
        let note = (!kept.is_empty())
            .then(|| format!("So that it keeps what it had under its old parent, these keys are set on it: {kept}."));
        Ok(note.into_iter().chain(open_labels(&stage.config, [queue, home], file)).collect::<Vec<_>>())
    })?;
    draft.notes.extend(notes);
    Ok(())
}

/// Says what a queue that has moved to `path` gets from its new ancestors. That may be a limit that kills its jobs.
pub fn note_new(draft: &mut Draft, (before, queue): (&Stage, &Queue), path: &str) {
    let now = draft.now();
    let is_new = |holder: &Queue| before.config.lineage(queue).all(|above| above.path != holder.path);
    let setting = |origin| {
        let Origin::Inherited(holder, property) = origin else { return None };
        let (holder, property) = (&now.config[holder], &now.settings[property]);
        let key = property.name.strip_prefix(&queue_keys::prefix(&holder.path))?;
        is_new(holder).then(|| format!("{key}={}", words::quoted(property.value.as_deref().unwrap_or_default())))
    };
    let all = BTreeSet::from_iter(now.config.at_path(path).into_iter().flat_map(origins).filter_map(setting));
    if !all.is_empty() {
        let all = words::list(all, "and");
        draft.note(format!("Take care: under its new parent it inherits {all}. --set gives it values of its own."));
    }
}

/// Where each setting that children inherit comes from.
fn origins(queue: &Queue) -> Vec<Origin> {
    let mut all = vec![
        queue.labels.origin,
        queue.ordering.origin,
        queue.maximum_lifetime.origin,
        queue.default_lifetime.origin,
        queue.no_preemption.origin,
        queue.no_intra_preemption.origin,
    ];
    all.extend((queue.state.value == State::Stopped).then_some(queue.state.origin));
    all.extend(queue.default_label.iter().map(|it| it.origin));
    all.extend(queue.maximum_allocation.iter().map(|it| it.origin));
    all.extend(queue.user_weights.values().map(|it| it.origin));
    all.extend(queue.shares.iter().filter_map(|share| Some(share.ceiling.as_ref()?.origin)));
    all
}

fn settings(stage: &Stage, [queue, home]: [&Queue; 2], file: &mut Rewrite) {
    let passed_on: Vec<PropertyId> = origins(home).into_iter().filter_map(Origin::property).collect();
    for origin in origins(queue) {
        if let Origin::Inherited(holder, property) = origin
            && !passed_on.contains(&property)
        {
            let name = &stage.settings[property].name;
            let own = name.replacen(&[PREFIX, &stage.config[holder].path].concat(), &[PREFIX, &queue.path].concat(), 1);
            file.set(&own, &file.written(name));
        }
    }
}

/// A template under a path with `*` in it holds only at its own depth.
fn templates(stage: &Stage, queue: &Queue, file: &mut Rewrite) {
    let prefix = queue_keys::prefix(&queue.path);
    for parent in stage.config.subtree(queue) {
        let names = parent.templates.iter().filter_map(|it| Some(&stage.settings[it.value.origin.property()?].name));
        for name in names.filter(|name| !name.starts_with(&prefix)) {
            let Some((_, rest)) = name.rsplit_once("*.") else { continue };
            file.set(&[PREFIX, &parent.path, ".", rest].concat(), &file.written(name));
        }
    }
}

fn acls(config: &Config, [queue, home]: [&Queue; 2], file: &mut Rewrite) {
    for right in [Right::Submit, Right::Administer] {
        let of = |queue| config.acl_holders(queue).fold(Acl::default(), |all, it| all.with(&it.acl(right).value));
        let (had, keeps) = (of(queue), of(home).with(&queue.acl(right).value));
        let key = right.key().on(&queue.path);
        let lost = had.without(&keeps);
        if had.everyone && !keeps.everyone {
            file.set(&key, "*");
        } else if !keeps.everyone && !lost.is_nobody() {
            file.set(&key, &access::with_names(&file.value(&key, config.profile), &lost));
        }
    }
}

/// A percentage is one of the parent's maximum, so the same amount may need another number under the new parent.
fn maximums(config: &Config, [queue, home]: [&Queue; 2], file: &mut Rewrite) {
    for share in queue.shares.iter().filter(|share| !queue.is_absolute && !share.maximum.is_list()) {
        let reach = |queue| -> f64 { config.lineage(queue).map(|it| maximums::fraction(it, &share.label)).product() };
        let [now, needed] = [maximums::fraction(queue, &share.label), (reach(queue) / reach(home)).min(1.0)];
        if (now - needed).abs() > 1e-9 {
            // It is rounded up, since it may equal the capacity.
            let percent = (needed * 1e6 - 1e-3).ceil() / 1e4;
            file.set(&keys::MAXIMUM_CAPACITY.on_partition(&queue.path, &share.label), &words::decimal(percent, 4));
        }
    }
}

/// A queue may use only labels that its parent may. The new ancestors are given those that they lack, and their other
/// children keep the lists that they had.
fn open_labels(config: &Config, [queue, home]: [&Queue; 2], file: &mut Rewrite) -> Vec<String> {
    let mut needed = BTreeSet::new();
    for queue in config.subtree(queue) {
        needed.extend(queue.labels.value.iter().map(String::as_str).filter(|_| !queue.labels.origin.is_default()));
        needed.extend(queue.shares.iter().filter(|it| it.capacity.is_some()).filter_map(|it| it.label.label()));
        needed.extend(queue.default_label.iter().filter_map(|it| it.value.label()));
    }
    let list = |labels: BTreeSet<&str>| match labels {
        _ if labels.contains("*") => "*".to_owned(),
        _ if labels.is_empty() => " ".to_owned(),
        _ => Vec::from_iter(labels).join(","),
    };
    let mut notes = Vec::new();
    for parent in config.lineage(home) {
        let lacking = Vec::from_iter(needed.iter().copied().filter(|&label| !parent.may_use(Partition::of(label))));
        if lacking.is_empty() {
            break;
        }
        let had = || parent.labels.value.iter().map(String::as_str);
        file.set(&keys::LABELS.on(&parent.path), &list(had().chain(lacking.iter().copied()).collect()));
        let is_aside = |child: &&Queue| config.lineage(home).all(|it| it.id != child.id);
        for child in config.children(parent).filter(is_aside) {
            if !child.labels.is_own() {
                file.set(&keys::LABELS.on(&child.path), &list(had().collect()));
            }
            // The default passes only to a child that has all of its parent's labels.
            if let Some(label) = child.default_label.as_ref().filter(|it| !it.is_own()).and_then(|it| it.value.label())
            {
                file.set(&keys::DEFAULT_LABEL.on(&child.path), label);
            }
        }
        let labels = words::list(lacking, "and");
        notes.push(format!(
            "{} is given access to {labels}, and its other children keep the labels that they had.",
            parent.path
        ));
    }
    notes
}
