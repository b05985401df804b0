//! Finds the line that was meant to be a key that is missing.

use crate::diagnostic::Span;
use crate::hadoop::{PREFIX, Partition, keys};
use crate::settings::{Layer, Property, PropertyId, Settings};

/// Looking for what was meant reads every key or queue, so of very many faults only the first get a hint.
pub const MOST_HINTS: usize = 25;

pub struct Hint {
    pub span: Span,
    pub label: &'static str,
    pub help: String,
    pub edit: Option<(Span, String)>,
}

/// `is_queue` tells which paths are queues, so that one queue's key is not taken for a slip of another's.
pub fn missing_key(settings: &Settings, key: &str, is_queue: &dyn Fn(&str) -> bool) -> Option<Hint> {
    let wanted = key.strip_prefix(PREFIX)?;
    let (path, setting) = wanted.rsplit_once('.')?;
    let path = path.split(".accessible-node-labels.").next().unwrap_or(path);
    let written = || settings.all().map(|(_, property)| property).filter(|property| property.layer >= Layer::Scheduler);
    if let Some(empty) = written().find(|property| property.name == key && property.value.is_none()) {
        return Some(Hint {
            span: empty.value_span,
            label: "empty, so Hadoop drops it",
            help: format!("give {wanted} a value"),
            edit: None,
        });
    }
    let is_anothers = |name: &str| {
        let path = name.strip_prefix(PREFIX).and_then(|rest| rest.strip_suffix(setting)?.strip_suffix('.'));
        path.is_some_and(|path| is_queue(path.split(".accessible-node-labels.").next().unwrap_or(path)))
    };
    let without_root = [PREFIX, wanted.trim_start_matches("root.")].concat();
    let is_slip = |property: &&Property| {
        let name = property.name.as_str();
        let is_near =
            || name.len().abs_diff(key.len()) <= 2 && strsim::osa_distance(name, key) <= slips(name, key, setting);
        !is_anothers(name) && (name.eq_ignore_ascii_case(key) || name == without_root || name == wanted || is_near())
    };
    let slip = written().find(is_slip)?;
    Some(Hint {
        span: slip.name_span,
        label: "Hadoop does not read this key",
        help: format!("rename {} to {key}", slip.name),
        edit: settings.rename(slip, key).filter(|_| spells_queue(&slip.name, key, path)),
    })
}

/// Whether a misspelt `name` is plainly about the queue at `path`, whose key `meant` is. Otherwise a fix would move a
/// setting to that queue on a guess.
pub fn spells_queue(name: &str, meant: &str, path: &str) -> bool {
    let name = format!(".{}", name.trim().to_lowercase());
    let path = path.to_lowercase();
    let Some(below_root) = path.strip_prefix("root.") else {
        // What is set on root bears on every queue, so no other name may stand between it and the setting.
        let setting = |key: &str| Some(key.split_once(".root.")?.1.matches('.').count());
        return setting(&name).is_some() && setting(&name) == setting(meant);
    };
    let before = name.split_once(&format!(".{below_root}.")).map(|(before, _)| before.rsplit('.').next().unwrap_or(""));
    before.is_some_and(|word| {
        word.is_empty()
            || ["root", "capacity", "scheduler"].iter().any(|own| strsim::osa_distance(word, own) <= own.len() / 4)
    })
}

/// How many slips may part two keys. Short queue names differ by little, so they get less leeway.
fn slips(name: &str, key: &str, setting: &str) -> usize {
    let is_same_setting = name.starts_with(PREFIX) && name.ends_with(setting);
    let queue = key.rsplit('.').nth(1).unwrap_or_default();
    if is_same_setting { (queue.len() / 3).min(2) } else { 2 }
}

/// The names directly under `path` that have a capacity in this partition, listed or not.
pub fn capacities_under<'s>(
    settings: &'s Settings,
    path: &str,
    label: &Partition,
) -> impl Iterator<Item = (PropertyId, &'s str)> {
    let suffix = keys::CAPACITY.on_partition("", label).split_off(PREFIX.len());
    let named = settings.under(&[PREFIX, path, "."].concat());
    named
        .filter_map(move |(property, rest)| {
            Some((property, rest.strip_suffix(&suffix)?)).filter(|(_, name)| !name.contains('.'))
        })
        .filter(|&(_, name)| name != "leaf-queue-template")
}
