//! Points the mappings away from queues that are about to stop.

use std::collections::BTreeSet;

use super::obstacles::Obstacles;
use crate::diagnostic::words;
use crate::hadoop::keys;
use crate::plan::Side;
use crate::plan::mapping_text::{self, who};
use crate::queues::placement::{Action, Mapping};
use crate::queues::{Config, Queue, QueueKind};
use crate::settings::{Rewrite, Settings, View};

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
            (Action::Place { .. }, Action::Place { target, .. }) if is_usable => Some(target.clone()),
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
    mapping_text::change(file, (config, settings), &changes);
    let (pointed, dropped): (Vec<_>, Vec<_>) = changes.iter().partition(|(.., target)| target.is_some());
    let pointed = pointed
        .iter()
        .map(|(_, mapping, target)| format!("map {} to {}", who(&mapping.subject), target.as_deref().unwrap_or("")));
    let dropped: BTreeSet<String> = dropped.iter().map(|it| who(&it.1.subject)).collect();
    let dropped = (!dropped.is_empty()).then(|| format!("take out the mapping of {}", words::list(&dropped, "and")));
    Some(words::list(pointed, "and")).filter(|text| !text.is_empty()).into_iter().chain(dropped).collect()
}

/// Takes out the mappings whose targets these queues lack.
pub fn drop_unusable_mappings(file: &mut Rewrite, config: &Config, settings: &Settings) {
    let unusable = config.placement.mappings.iter().enumerate().filter(|(_, it)| it.check_target(config).is_err());
    mapping_text::change(
        file,
        (config, settings),
        &unusable.map(|(at, mapping)| (at, mapping, None)).collect::<Vec<_>>(),
    );
}

/// For an old side whose own mappings are not known.
pub fn copy_mappings(file: &mut Rewrite, new: &Side) {
    for name in keys::PLACEMENT.iter().map(|key| key.global()) {
        let value = new.settings.value(new.profile, View::Scheduler, &name);
        file.set(&name, value.as_ref().map_or("", |value| &value.text));
    }
}
