//! Keeps the mappings pointed at the same queues when those are renamed, moved, split or removed.

use super::draft::{Draft, Stage};
use crate::diagnostic::words;
use crate::error::Unreadable;
use crate::hadoop::keys;
use crate::plan::mapping_text;
use crate::queues::placement::Mapping;
use crate::queues::{Config, Queue, is_within};
use crate::settings::{List, Rewrite};

/// Where the queue at a path has gone; `None` if it is removed.
pub type Fate<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The fate of the queues at or below `from`, if they go to `to`. All others stay.
pub fn going(path: &str, from: &str, to: Option<&str>) -> Option<String> {
    Some(if is_within(path, from) { [to?, &path[from.len()..]].concat() } else { path.to_owned() })
}

/// The tree has changed since `before`, and the mappings have not. Even a queue that stays may need its full path now,
/// if another has taken its name.
pub fn mappings(draft: &mut Draft, before: &Stage, fate: Fate) -> Result<(), Unreadable> {
    for paths in [&mut draft.added, &mut draft.changed] {
        *paths = paths.iter().filter_map(|path| fate(path)).collect();
    }
    let notes = draft.change(|stage, file| {
        let Stage { config, settings, .. } = stage;
        let mut changes = Vec::new();
        for (at, mapping) in config.placement.mappings.iter().enumerate() {
            if let Some(target) = mapping.target().and_then(|it| new_target([&before.config, config], it, fate)) {
                changes.push((at, mapping, target));
            }
        }
        mapping_text::change(file, (config, settings), &changes);
        workflows(file, [&before.config, config], fate);
        let mut notes = Vec::from_iter(changes.iter().map(|(_, mapping, target)| {
            let who = mapping_text::who(&mapping.subject);
            match target {
                Some(target) => format!("The mapping of {who} now names {target}."),
                None => format!("The mapping of {who} is removed."),
            }
        }));
        notes.extend(left_behind([&before.config, config], fate));
        Ok(notes)
    })?;
    draft.notes.extend(notes);
    Ok(())
}

/// The deepest queue that a target names outright, and what follows it there, such as `.%user`.
pub fn anchor<'c, 't>(config: &'c Config, target: &'t str) -> Option<(&'c Queue, &'t str)> {
    // Older releases go by a leaf's own name, whatever is written before it.
    let by_name = target.rsplit('.').next().and_then(|name| config.find_as_hadoop(name).one());
    if let Some(leaf) = by_name.filter(|it| it.is_leaf() && !config.profile.has_full_paths()) {
        return Some((leaf, ""));
    }
    let first = target.split('.').next()?;
    let mut found = (config.find_as_hadoop(first).one()?, &target[first.len()..]);
    while let Some(name) = found.1.split('.').nth(1)
        && let Some(child) = config.at_path(&format!("{}.{name}", found.0.path))
    {
        found = (child, &found.1[1 + name.len()..]);
    }
    Some(found)
}

/// What a mapping must call a queue. The short name is taken where that is liked, and tells the queue from all others.
pub fn name_for_mapping<'q>(config: &Config, queue: &'q Queue, likes_short: bool) -> &'q str {
    if likes_short && !config.has_ambiguous_short_name(queue) { &queue.name } else { config.name_for_hadoop(queue) }
}

/// `None` for a target that can stay, and `Some(None)` for one whose queue is gone.
fn new_target([old, new]: [&Config; 2], target: &str, fate: Fate) -> Option<Option<String>> {
    let (queue, rest) = anchor(old, target)?;
    let Some(path) = fate(&queue.path) else { return Some(None) };
    if anchor(new, target).is_some_and(|(now, more)| [&now.path, more].concat() == [&path, rest].concat()) {
        return None;
    }
    Some(Some([name_for_mapping(new, new.at_path(&path)?, !target.starts_with("root.")), rest].concat()))
}

/// `workflow-priority-mappings` names queues too, as WORKFLOW:QUEUE:PRIORITY.
fn workflows(file: &mut Rewrite, [old, new]: [&Config; 2], fate: Fate) {
    let key = keys::WORKFLOW_MAPPINGS.global();
    let text = file.value(&key, new.profile);
    let mut list = List::of(&text);
    let unchanged = list.to_string();
    list.change(|item| {
        let fields = Vec::from_iter(item.split(':'));
        let [workflow, queue, priority] = fields[..] else { return Some(item.to_owned()) };
        let queue = new_target([old, new], queue.trim(), fate).unwrap_or(Some(queue.to_owned()))?;
        Some(format!("{workflow}:{queue}:{priority}"))
    });
    if list.to_string() != unchanged {
        file.set(&key, &list.to_string());
    }
}

/// A placeholder finds a queue by a user's or a group's name, so it cannot follow one whose name or place changes.
fn left_behind([old, new]: [&Config; 2], fate: Fate) -> Vec<String> {
    let goes_by_people = |it: &&Mapping| it.target().is_some_and(|it| it.contains("%user") || it.contains("_group"));
    let note = |mapping: &Mapping| {
        let own = anchor(old, mapping.target()?).map(|(queue, _)| queue);
        if own.is_some_and(|own| fate(&own.path).as_ref() != Some(&own.path)) {
            return None;
        }
        let is_lost = |queue: &&Queue| {
            let twin = fate(&queue.path).filter(|path| *path != queue.path).and_then(|path| new.at_path(&path));
            twin.is_some_and(|twin| {
                mapping.can_reach(old, queue) && (twin.name != queue.name || !mapping.can_reach(new, twin))
            })
        };
        let lost = words::list(old.queues.iter().filter(is_lost).map(|queue| &queue.path), "and");
        (!lost.is_empty()).then(|| {
            let name = &mapping.name;
            words::sentence(&format!("{name} goes by the names of users or groups, so it no longer leads to what was {lost}; --map sends people there"))
        })
    };
    old.placement.mappings.iter().filter(goes_by_people).filter_map(note).collect()
}
