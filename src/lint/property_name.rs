//! A property's name as an operator types it, with no file at hand to say which queues there are.

use super::suggest;
use super::vocabulary::{self, TEMPLATES};
use crate::diagnostic::words;
use crate::hadoop::{Key, OwnedPartition, PREFIX, Scope, keys};

/// A key of the catalogue, with what the name said beside it.
#[derive(Clone, Debug)]
pub struct Property {
    pub key: &'static Key,
    /// The name in full, if it was typed with all that belongs to it.
    pub full_name: Option<String>,
    pub queue: Option<String>,
    pub label: OwnedPartition,
    /// For a key in a template: what stands before it, and the switch that puts the template to use.
    pub template: Option<(&'static str, &'static Key)>,
}

impl Property {
    fn of(key: &'static Key, full_name: Option<String>) -> Self {
        Self { key, full_name, queue: None, label: OwnedPartition::default(), template: None }
    }

    fn on_queue(queue: Option<&str>, setting: &str) -> Option<Self> {
        let found = vocabulary::queue_key(setting)?;
        Some(Self {
            key: found.key,
            full_name: queue.map(|queue| format!("{PREFIX}{queue}.{setting}")),
            queue: queue.map(String::from),
            label: found.label.to_owned(),
            template: TEMPLATES.iter().copied().find(|(prefix, _)| setting.starts_with(prefix)),
        })
    }

    /// A short name may stand for several, as `maximum-applications` does for a leaf's limit and the cluster's.
    pub fn named(name: &str) -> Vec<Self> {
        if let Some(key) = of_site().find(|key| key.is_named(name)) {
            return vec![Self::of(key, Some(name.to_owned()))];
        }
        let rest = name.strip_prefix(PREFIX).unwrap_or(name);
        if rest.starts_with("root.") {
            return Vec::from_iter(splits(rest).find_map(|(path, setting)| Self::on_queue(Some(path), setting)));
        }
        let global = vocabulary::global_keys().filter(|key| key.is_named(rest));
        let in_full = |key| Self::of(key, Some([PREFIX, rest].concat()));
        if rest != name {
            return global.map(in_full).collect();
        }
        let of_scheduler = global.filter(|key| key.scope == Scope::Scheduler).map(in_full);
        let mut all = Vec::from_iter(Self::on_queue(None, name).into_iter().chain(of_scheduler));
        // The site's keys are known by their last words too, which say too little where many end in them.
        let ending = format!(".{name}");
        if let [only] = Vec::from_iter(of_site().filter(|key| key.name.ends_with(&ending)))[..] {
            all.push(Self::of(only, None));
        }
        all
    }

    /// The name that an unknown one is most likely a slip for.
    pub fn closest(name: &str) -> Option<String> {
        let rest = suggest::after_prefix(name).unwrap_or(name);
        let prefix = if name.len() - rest.len() > "yarn.".len() { PREFIX } else { "" };
        let on_queue = splits(rest).filter_map(|(path, setting)| {
            let setting = suggest::setting(setting)?;
            Some(if path == "root" || path.starts_with("root.") {
                format!("{prefix}{path}.{setting}")
            } else {
                setting
            })
        });
        let in_full = words::closest(name, of_site().map(|key| key.name)).map(String::from);
        let global = suggest::closest(rest, vocabulary::global_keys()).map(|key| [prefix, key.name].concat());
        let last_words = of_site().filter_map(|key| key.name.rsplit('.').next());
        let short = suggest::setting(rest).into_iter().chain(words::closest(name, last_words).map(String::from));
        let mut guesses = in_full.into_iter().chain(global).chain(short).chain(on_queue);
        guesses.find(|guess| !Self::named(guess).is_empty())
    }
}

fn of_site() -> impl Iterator<Item = &'static Key> {
    keys::ALL.iter().copied().filter(|key| !key.is_after_prefix())
}

/// Each way to cut a name into a queue's path and a setting, the shortest path first.
fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let all = name.match_indices('.').map(move |(at, _)| (&name[..at], &name[at + 1..]));
    all.take_while(|(path, _)| !vocabulary::has_part_of_a_setting(path))
}
