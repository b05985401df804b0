//! Points the mappings away from queues that are about to stop.

use std::collections::BTreeSet;

use serde_json::Value;

use super::obstacles::Obstacles;
use crate::diagnostic::words;
use crate::hadoop::{java, keys};
use crate::plan::Side;
use crate::queues::placement::{Action, Mapping, Subject};
use crate::queues::{Config, Queue, QueueKind};
use crate::settings::{Rewrite, Settings, View};

/// Each mapping that must change, by its place among all, with its new target or none.
type Changes<'a> = [(usize, &'a Mapping, Option<&'a str>)];

/// Each takes the new side's target for the same people, where that can be used already, and is left out otherwise.
/// Returns what was done, in words.
pub fn away(
    file: &mut Rewrite,
    (config, settings): (&Config, &Settings),
    new: &Side,
    obstacles: &Obstacles,
) -> Vec<String> {
    let open = config.queues.iter().filter(|queue| queue.takes_applications());
    let (doomed, others): (Vec<&Queue>, Vec<&Queue>) = open.partition(|queue| obstacles.is_doomed(&queue.path));
    let reaches = |mapping: &Mapping, is_doomed: bool| match mapping.only_leaf(config) {
        Some(leaf) => obstacles.is_doomed(&leaf.path) == is_doomed,
        None => if is_doomed { &doomed } else { &others }.iter().any(|queue| mapping.can_reach(config, queue)),
    };
    let heir = |mapping: &Mapping| {
        let same = new.config?.placement.mappings.iter().find(|other| other.subject == mapping.subject)?;
        let is_usable = same.check_target(config).is_ok() && reaches(same, false) && !reaches(same, true);
        match (&mapping.action, &same.action) {
            (Action::Place { .. }, Action::Place { target, .. }) if is_usable => Some(target.as_str()),
            _ => None,
        }
    };
    // Before 3.4, recovery needs the mapping to create a draining leaf again (`managed-parent-loses-its-mapping`).
    let is_needed = |mapping: &Mapping| {
        let mut managed = doomed.iter().filter(|queue| queue.kind.value == QueueKind::Managed);
        !config.profile.submits_by_mapped_path() && managed.any(|parent| mapping.can_reach(config, parent))
    };
    let is_lost = |mapping: &Mapping| {
        mapping.check_target(config).is_err()
            || reaches(mapping, true) && !reaches(mapping, false) && !is_needed(mapping)
    };
    let lost = config.placement.mappings.iter().enumerate().filter(|(_, mapping)| is_lost(mapping));
    let changes: Vec<_> = lost.map(|(at, mapping)| (at, mapping, heir(mapping))).collect();
    write(file, (config, settings), &changes);
    let (pointed, dropped): (Vec<_>, Vec<_>) = changes.iter().partition(|(.., target)| target.is_some());
    let pointed =
        pointed.iter().map(|(_, mapping, target)| format!("map {} to {}", who(mapping), target.unwrap_or("")));
    let dropped: BTreeSet<String> = dropped.iter().map(|it| who(it.1)).collect();
    let dropped = (!dropped.is_empty()).then(|| format!("take out the mapping of {}", words::list(&dropped, "and")));
    Some(words::list(pointed, "and")).filter(|text| !text.is_empty()).into_iter().chain(dropped).collect()
}

/// Takes out the mappings whose targets these queues lack.
pub fn drop_unusable_mappings(file: &mut Rewrite, config: &Config, settings: &Settings) {
    let unusable = config.placement.mappings.iter().enumerate().filter(|(_, it)| it.check_target(config).is_err());
    write(file, (config, settings), &unusable.map(|(at, mapping)| (at, mapping, None)).collect::<Vec<_>>());
}

/// For an old side whose own mappings are not known.
pub fn copy_mappings(file: &mut Rewrite, new: &Side) {
    for name in keys::PLACEMENT.iter().map(|key| key.global()) {
        let value = new.settings.value(new.profile, View::Scheduler, &name);
        file.set(&name, value.as_ref().map_or("", |value| &value.text));
    }
}

fn write(file: &mut Rewrite, (config, settings): (&Config, &Settings), changes: &Changes) {
    for changes in changes.chunk_by(|a, b| a.1.property == b.1.property) {
        let name = &settings[changes[0].1.property].name;
        let value = settings.expand(config.profile, View::Scheduler, changes[0].1.property);
        match settings.mapping_file.filter(|_| *name == keys::MAPPING_FILE.global()) {
            // Rules that are written inline hide those of the file.
            Some(rules) => file.set(&keys::MAPPING_JSON.global(), &rules_with(&settings.sources[rules].text, changes)),
            None if *name == keys::MAPPING_JSON.global() => file.set(name, &rules_with(&value.text, changes)),
            None => file.set(name, &list_with(&value.text, changes)),
        }
    }
}

fn who(mapping: &Mapping) -> String {
    match &mapping.subject {
        Subject::AnyUser => "all users".to_owned(),
        Subject::User(name) => format!("user {name}"),
        Subject::Group(name) => format!("group {name}"),
        Subject::Application(name) => format!("application {name}"),
    }
}

/// The white space around each item stays.
fn list_with(text: &str, changes: &Changes) -> String {
    let item = |written: &str| {
        let item = java::trim(written);
        match changes.iter().find(|(_, mapping, _)| mapping.is_written(item)) {
            Some((.., target)) => {
                Some(written.replacen(item, &format!("{}:{}", item.rsplit_once(':')?.0, (*target)?), 1))
            }
            None => Some(written.to_owned()),
        }
    };
    text.split(',').filter_map(item).collect::<Vec<_>>().join(",")
}

fn rules_with(text: &str, changes: &Changes) -> String {
    let mut document: Value =
        serde_json::Deserializer::from_str(text).into_iter().next().and_then(Result::ok).unwrap_or_default();
    if let Some(rules) = document.get_mut("rules").and_then(Value::as_array_mut) {
        for &(at, _, target) in changes.iter().rev() {
            match (target, rules.get_mut(at).and_then(Value::as_object_mut)) {
                (Some(target), Some(rule)) => {
                    rule.shift_remove("parentQueue");
                    rule.extend([
                        ("policy".to_owned(), "custom".into()),
                        ("customPlacement".to_owned(), target.into()),
                    ]);
                }
                (None, Some(_)) => _ = rules.remove(at),
                (_, None) => {}
            }
        }
    }
    format!("{document:#}")
}
