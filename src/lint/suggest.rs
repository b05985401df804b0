//! The key that a strange one was meant to be.

use super::vocabulary::{self, Meaning, TEMPLATES};
use crate::diagnostic::words;
use crate::hadoop::{Key, PREFIX, Scope, keys};
use crate::queues::{Config, Queue};
use crate::settings::{Settings, View};

pub(super) fn key(settings: &Settings, config: &Config, name: &str) -> Option<String> {
    let is_read =
        |name: &String| matches!(vocabulary::meaning(config, name), Meaning::Global(_) | Meaning::OnQueue(..));
    let full_name = || {
        let mut all = keys::ALL.iter().filter(|key| matches!(key.scope, Scope::Site | Scope::EitherFile));
        all.find(|key| key.name.len().abs_diff(name.len()) <= 2 && strsim::osa_distance(name, key.name) <= 1)
            .map(|key| key.global())
    };
    let Some(rest) = after_prefix(name.trim()) else { return full_name().filter(is_read) };
    let rest = rest.trim_start_matches(PREFIX);
    let global = || closest(rest, vocabulary::global_keys()).map(Key::global);
    let as_written = [PREFIX, "yarn.scheduler."].map(|prefix| [prefix, rest].concat());
    let guesses = as_written.into_iter().chain(global()).chain(full_name()).chain(on_queue(settings, config, rest));
    guesses.filter(|guess| guess != name).find(is_read)
}

/// What follows the prefix, even when that is misspelt or missing.
pub(super) fn after_prefix(name: &str) -> Option<&str> {
    let third_dot = name.match_indices('.').nth(2).map(|(at, _)| name.split_at(at + 1));
    let near =
        third_dot.filter(|(prefix, _)| prefix.len() < 40 && strsim::osa_distance(&prefix.to_lowercase(), PREFIX) <= 2);
    near.map(|(_, rest)| rest).or_else(|| {
        let start = name.find("root.")?;
        ["", "capacity.", "scheduler.capacity.", "yarn.scheduler.", "yarn.capacity."]
            .contains(&&name[..start])
            .then(|| &name[start..])
    })
}

/// Follows the path down the tree, forgiving a slip in each name, and then looks for the setting.
fn on_queue(settings: &Settings, config: &Config, rest: &str) -> Option<String> {
    let mut parts: Vec<&str> = rest.split('.').filter(|part| !part.is_empty()).collect();
    if parts.first().is_some_and(|first| words::closest(first, ["root"]).is_some()) {
        parts.remove(0);
    }
    let mut queue: &Queue = config.root();
    let mut is_guess: bool = false;
    while let [name, _, ..] = parts[..] {
        let child = |name: &str| config.children(queue).find(|child| child.name == name);
        let same = child(name).or_else(|| config.children(queue).find(|child| child.name.eq_ignore_ascii_case(name)));
        let near = || {
            child(words::closest(name, config.children(queue).map(|child| child.name.as_str()))?)
                .filter(|near| !is_another_queue(settings, queue, name, near))
        };
        let Some(next) = same.or_else(near).or_else(|| config.find(name).one()) else { break };
        queue = next;
        is_guess = is_guess || same.is_none();
        parts.remove(0);
    }
    let rest = parts.join(".");
    // A hyphen may stand for the dot after a queue's name.
    let of_child = |child: &Queue| {
        let rest = rest.strip_prefix(child.name.as_str())?.strip_prefix(['-', '_'])?;
        Some([PREFIX, &child.path, ".", &setting(rest)?].concat())
    };
    let key = config
        .children(queue)
        .find_map(of_child)
        .or_else(|| Some([PREFIX, &queue.path, ".", &setting(&rest)?].concat()))?;
    // When the similar queue has that key already, this is more likely another queue's.
    (!is_guess || settings.find(View::Scheduler, &key).is_none()).then_some(key)
}

/// `team2` beside `team1` is no slip, and nor is a name with a capacity of its own.
fn is_another_queue(settings: &Settings, parent: &Queue, name: &str, near: &Queue) -> bool {
    let has_capacity = |path: &str| settings.find(View::Scheduler, &keys::CAPACITY.on(path)).is_some();
    let letters = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    letters(name) == letters(&near.name) || has_capacity(&near.path) && has_capacity(&format!("{}.{name}", parent.path))
}

pub(super) fn setting(text: &str) -> Option<String> {
    for (template, _) in &TEMPLATES {
        let length = text.match_indices('.').nth(template.matches('.').count() - 1).map_or(0, |(at, _)| at + 1);
        if length > 0 && strsim::osa_distance(&text[..length], template) <= 2 {
            return Some([template, setting(&text[length..])?.as_str()].concat());
        }
    }
    match text.splitn(3, '.').collect::<Vec<_>>()[..] {
        [labels, label, name] if words::closest(labels, [keys::LABELS.name]).is_some() => {
            Some(format!("{}.{label}.{}", keys::LABELS.name, closest(name, vocabulary::queue_keys())?.name))
        }
        _ if vocabulary::queue_keys().any(|key| key.is_named(text)) => Some(text.to_owned()),
        _ => closest(text, vocabulary::queue_keys()).map(|key| key.name.to_owned()),
    }
}

/// `etl-capacity` is only three letters from `max-capacity`, but those are a whole word.
fn has_another_word(name: &str, key: &str) -> bool {
    let differs = |(a, b): (&str, &str)| strsim::osa_distance(a, b) * 3 >= a.len().max(b.len()) * 2;
    let has_one_more = name.strip_suffix(key).is_some_and(|first| first.ends_with('-'));
    has_one_more
        || name.matches('-').count() == key.matches('-').count() && name.split('-').zip(key.split('-')).any(differs)
}

/// Hyphens and underscores, and `max` and `maximum`, count as the same. A minimum is never a slip for a maximum.
pub(super) fn closest(name: &str, keys: impl Iterator<Item = &'static Key>) -> Option<&'static Key> {
    let plain = |name: &str| name.to_lowercase().replace('_', "-").replace("maximum", "max").replace("minimum", "min");
    let name: String = plain(name);
    let keys: Vec<(String, &Key)> = keys.map(|key| (plain(key.name), key)).collect();
    // One more dot is more likely a short queue name than a slip.
    let is_alike = |key: &&str| {
        key.starts_with("min") == name.starts_with("min")
            && key.matches('.').count() >= name.matches('.').count()
            && !has_another_word(&name, key)
    };
    let undotted = name.replace('.', "-");
    let all = || keys.iter().map(|(key, _)| key.as_str());
    let best = all().find(|key| *key == undotted).or_else(|| words::closest(&name, all().filter(is_alike)))?;
    keys.iter().find(|(key, _)| key == best).map(|&(_, key)| key)
}
