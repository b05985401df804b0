//! What a key's name means to Hadoop, if anything.

use crate::hadoop::{Inherit, Key, LABEL_INFIX, PREFIX, Partition, Scope, is_scheduler_key, keys};
use crate::queues::{Config, Queue};

const HADOOP1_PREFIXES: [&str; 2] = ["mapred.capacity-scheduler.", "mapred.queue."];
const HADOOP1_SETTINGS: [&str; 4] = ["acl_submit_jobs", "acl_administer_jobs", "acl-submit-job", "acl-administer-jobs"];
/// Keys, after the prefix, that a distribution writes and Apache Hadoop never reads.
const VENDOR_KEYS: [(&str, &str); 2] =
    [("default.minimum-user-limit-percent", "Ambari"), ("root.unfunded.capacity", "HDP")];

#[derive(Clone, Copy)]
pub(super) enum Meaning<'a> {
    Global(&'static Key),
    OnQueue(&'a Queue, QueueKey<'a>),
    /// On a path that may be created, or under a wildcard.
    ForCreated(&'a str, QueueKey<'a>),
    /// A sound key on a path that no list declares.
    Undeclared(&'a str),
    /// Under the scheduler's prefix, but none of its keys.
    Unknown,
    Hadoop1,
    Vendor(&'static str),
    /// Some value uses it as a variable, or it is a tenants file's own.
    Variable,
    /// No business of the scheduler's, as far as is known.
    Other,
}

/// What follows a queue's path.
#[derive(Clone, Copy)]
pub(super) struct QueueKey<'a> {
    pub key: &'static Key,
    pub label: &'a Partition,
    /// For a template's key, the switch that puts the template to use.
    pub template: Option<&'static Key>,
}

pub(super) fn meaning<'a>(config: &'a Config, name: &'a str) -> Meaning<'a> {
    let Some(rest) = name.strip_prefix(PREFIX).filter(|_| is_scheduler_key(name)) else {
        let known =
            keys::ALL.iter().find(|key| matches!(key.scope, Scope::Site | Scope::EitherFile) && key.is_named(name));
        let is_hadoop1 = HADOOP1_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        return known.map_or(if is_hadoop1 { Meaning::Hadoop1 } else { Meaning::Other }, |key| Meaning::Global(key));
    };
    let owner = config.owner(name);
    if let Some((owner, key)) = owner.and_then(|owner| Some((owner, queue_key(&rest[owner.path.len() + 1..])?))) {
        return Meaning::OnQueue(owner, key);
    }
    if let Some(key) = global_keys().find(|key| key.is_named(rest)) {
        return Meaning::Global(key);
    }
    if let Some((_, vendor)) = VENDOR_KEYS.iter().find(|(key, _)| *key == rest) {
        return Meaning::Vendor(vendor);
    }
    if HADOOP1_SETTINGS.iter().any(|setting| rest.ends_with(setting)) {
        return Meaning::Hadoop1;
    }
    let Some(owner) = owner else { return Meaning::Unknown };
    let mut splits = rest.match_indices('.').map(|(at, _)| at).filter(|&at| at > owner.path.len());
    match splits.find_map(|at| Some((&rest[..at], queue_key(&rest[at + 1..])?))) {
        Some((path, _)) if has_part_of_a_setting(path) => Meaning::Unknown,
        Some((path, key)) if owner.creates_queues() || path.split('.').any(|part| part == "*") => {
            Meaning::ForCreated(path, key)
        }
        Some((path, _)) => Meaning::Undeclared(path),
        None => Meaning::Unknown,
    }
}

/// Whether what was taken for a queue's path is more likely a path with the beginning of a setting.
pub(super) fn has_part_of_a_setting(path: &str) -> bool {
    ["accessible-node-label", "-template", "auto-queue-creation"].iter().any(|word| path.contains(word))
}

/// The keys that stand directly after the prefix.
pub(super) fn global_keys() -> impl Iterator<Item = &'static Key> {
    keys::ALL
        .iter()
        .copied()
        .filter(|key| key.scope == Scope::Scheduler || matches!(key.inherit, Inherit::SchedulerWide(_)))
}

pub(super) fn queue_keys() -> impl Iterator<Item = &'static Key> {
    keys::ALL.iter().copied().filter(|key| key.is_of_queue())
}

pub(super) static TEMPLATES: [(&str, &Key); 4] = [
    ("leaf-queue-template.", &keys::MANAGED),
    ("auto-queue-creation-v2.template.", &keys::FLEXIBLE),
    ("auto-queue-creation-v2.leaf-template.", &keys::FLEXIBLE),
    ("auto-queue-creation-v2.parent-template.", &keys::FLEXIBLE),
];

pub(super) fn queue_key(text: &str) -> Option<QueueKey<'_>> {
    let in_template = TEMPLATES.iter().find_map(|&(prefix, switch)| Some((Some(switch), text.strip_prefix(prefix)?)));
    let (template, text) = in_template.unwrap_or((None, text));
    let (label, name) = text.strip_prefix(LABEL_INFIX).and_then(|rest| rest.split_once('.')).unwrap_or(("", text));
    let key = queue_keys().find(|key| key.is_named(name) && (label.is_empty() || key.per_label))?;
    Some(QueueKey { key, label: Partition::of(label), template })
}
