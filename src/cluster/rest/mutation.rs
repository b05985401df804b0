//! A `sched-conf` body: the change that a cluster with a configuration store takes in place of `refreshQueues`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::reply::{self, Fields, scalar};
use crate::diagnostic::words::quoted;
use crate::error::ReplyError;
use crate::hadoop::{PREFIX, Profile, java, keys};
use crate::settings::escape;

const PARTS: [&str; 4] = ["remove-queue", "add-queue", "update-queue", "global-updates"];

/// A store's settings, by their full keys.
pub type Stored = BTreeMap<String, String>;

/// A key without a value is unset.
type Values = Vec<(String, Option<String>)>;

/// Hadoop applies the parts in this order, whichever they are written in.
#[derive(Default, PartialEq, Eq)]
pub struct Mutation {
    removed: Vec<String>,
    added: Vec<(String, Values)>,
    updated: Vec<(String, Values)>,
    global: Values,
}

/// Why Hadoop refuses a change before it looks at the result.
#[derive(Clone, Debug, thiserror::Error)]
pub enum MutationRefusal {
    #[error("it {verb} {}, which is no full path below root", quoted(.path))]
    NoFullPath { verb: &'static str, path: String },
    #[error("it adds {0}, which is there already; use update-queue")]
    Exists(String),
    #[error("it removes {0}, which is not there")]
    Missing(String),
}

fn children(stored: &Stored, queue: &str) -> Vec<String> {
    stored.get(&keys::QUEUES.on(queue)).map_or(Vec::new(), |list| java::trimmed_list(list).map(String::from).collect())
}

/// Parents come before their children.
fn paths(stored: &Stored) -> Vec<String> {
    let mut all = vec!["root".to_owned()];
    let mut next = 0;
    while let Some(queue) = all.get(next).cloned() {
        all.extend(children(stored, &queue).iter().map(|child| format!("{queue}.{child}")));
        next += 1;
    }
    all
}

fn set(stored: &mut Stored, key: String, value: &str) {
    _ = if value.is_empty() { stored.remove(&key) } else { stored.insert(key, value.to_owned()) };
}

/// No file can hold an empty value, as a store can. Hadoop reads a space the same way.
fn given(value: &Option<String>, keeps_empty: bool) -> &str {
    value.as_deref().map_or("", |value| if value.is_empty() && keeps_empty { " " } else { value })
}

impl Mutation {
    pub fn begins(bytes: &[u8]) -> bool {
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(4096)]);
        let json = text.trim_start().strip_prefix('{').and_then(|rest| rest.split('"').nth(1));
        let mut reader = quick_xml::Reader::from_str(&text);
        let root = std::iter::from_fn(|| reader.read_event().ok()).find_map(|event| match event {
            quick_xml::events::Event::Start(tag) | quick_xml::events::Event::Empty(tag) => {
                Some(tag.name().into_inner() == "sched-conf")
            }
            quick_xml::events::Event::Eof => Some(false),
            _ => None,
        });
        json.map_or(root == Some(true), |key| key == "sched-conf" || PARTS.contains(&key))
    }

    pub fn read(bytes: &[u8]) -> Result<Self, ReplyError> {
        let all = reply::parse(bytes)?;
        let body = all.one("sched-conf").unwrap_or(&all);
        let known = |holder: &Value, expected: &'static [&'static str]| {
            let stray = holder
                .as_object()
                .into_iter()
                .flatten()
                .find(|(key, _)| !expected.contains(&key.as_str()) && *key != "subClusterId");
            stray.map_or(Ok(()), |(key, _)| Err(ReplyError::StrayKey { key: key.clone(), expected }))
        };
        let values = |holder: &Value| {
            known(holder, &["entry"])?;
            let entry = |it: &Value| Ok((it.text("key").ok_or(ReplyError::EntryWithoutKey)?, it.text("value")));
            holder
                .all("entry")
                .iter()
                .map(|it| known(it, &["key", "value"]).and_then(|()| entry(it)))
                .collect::<Result<Values, ReplyError>>()
        };
        let queues = |part: &'static str| {
            let queue = |it: &Value| {
                known(it, &["queue-name", "params"])?;
                Ok((
                    it.text("queue-name").ok_or(ReplyError::NoQueueName { part })?,
                    it.one("params").map_or(Ok(Vec::new()), values)?,
                ))
            };
            body.all(part).iter().map(queue).collect::<Result<Vec<_>, ReplyError>>()
        };
        known(body, &PARTS)?;
        Ok(Self {
            removed: body
                .all("remove-queue")
                .iter()
                .map(|it| scalar(it).ok_or(ReplyError::RemovalWithKeys))
                .collect::<Result<_, _>>()?,
            added: queues("add-queue")?,
            updated: queues("update-queue")?,
            global: body.all("global-updates").last().map_or(Ok(Vec::new()), values)?,
        })
    }

    pub fn apply(&self, stored: &mut Stored, profile: Profile) -> Result<(), MutationRefusal> {
        let keeps_empty = profile.mutation_keeps_empty_values();
        let removals = self.removed.iter().map(|path| (path, None));
        for (path, values) in removals.chain(self.added.iter().map(|(path, values)| (path, Some(values)))) {
            let verb = if values.is_some() { "adds" } else { "removes" };
            let (parent, name) =
                path.rsplit_once('.').ok_or_else(|| MutationRefusal::NoFullPath { verb, path: path.clone() })?;
            let mut siblings = children(stored, parent);
            let was_leaf = siblings.is_empty();
            match (siblings.iter().position(|it| it == name), values) {
                (Some(_), Some(_)) => return Err(MutationRefusal::Exists(path.clone())),
                (None, None) => return Err(MutationRefusal::Missing(path.clone())),
                (None, Some(_)) => siblings.push(name.to_owned()),
                (Some(at), None) => {
                    siblings.remove(at);
                    stored.retain(|key, _| !key.contains(&format!("{path}.")));
                }
            }
            for (key, value) in values.into_iter().flatten() {
                set(stored, format!("{PREFIX}{path}.{key}"), given(value, keeps_empty));
            }
            set(stored, keys::QUEUES.on(parent), &siblings.join(","));
            // A leaf's policies mean nothing to a parent, nor a parent's to a leaf.
            if (was_leaf || siblings.is_empty()) && profile.mutation_resets_ordering() {
                stored.remove(&keys::ORDERING_POLICY.on(parent));
            }
        }
        for (path, values) in &self.updated {
            for (key, value) in values {
                set(stored, format!("{PREFIX}{path}.{key}"), given(value, keeps_empty));
            }
        }
        for (key, value) in &self.global {
            set(stored, key.clone(), given(value, true));
        }
        Ok(())
    }

    /// The one that leaves a store that holds `old` with `new`.
    pub fn between(old: &Stored, new: &Stored, profile: Profile) -> Self {
        let [before, after] = [old, new].map(paths);
        let [had, has] =
            [&before, &after].map(|all| all.iter().map(String::as_str).collect::<std::collections::HashSet<_>>());
        let parent_stays = |path: &str| path.rsplit_once('.').is_some_and(|(parent, _)| has.contains(parent));
        let mut mutation = Self {
            removed: before.iter().filter(|path| !has.contains(path.as_str()) && parent_stays(path)).cloned().collect(),
            added: after
                .iter()
                .filter(|path| !had.contains(path.as_str()))
                .map(|path| (path.clone(), Vec::new()))
                .collect(),
            ..Self::default()
        };
        let mut stored = old.clone();
        // Where lists that no queue reads are in the way, plain updates of those lists do the same.
        if mutation.apply(&mut stored, profile).is_err() {
            mutation = Self::default();
            stored = old.clone();
        }
        let unset = stored.keys().filter(|key| !new.contains_key(*key)).map(|key| (key, None));
        let changed = new
            .iter()
            .filter(|(key, value)| stored.get(*key) != Some(value))
            .map(|(key, value)| (key, Some(value.clone())));
        let mut by_queue = BTreeMap::<String, Values>::new();
        for (key, value) in changed.chain(unset) {
            let rest = key.strip_prefix(PREFIX).unwrap_or("");
            match rest
                .rmatch_indices('.')
                .map(|(at, _)| (&rest[..at], &rest[at + 1..]))
                .find(|(path, _)| has.contains(path))
            {
                Some((path, name)) => by_queue.entry(path.to_owned()).or_default().push((name.to_owned(), value)),
                None => mutation.global.push((key.clone(), value)),
            }
        }
        for (path, values) in &mut mutation.added {
            // Adding a child sets these two of its parent, so they come afterwards.
            let is_early =
                |(key, _): &mut (String, _)| ![keys::QUEUES.name, keys::ORDERING_POLICY.name].contains(&key.as_str());
            values.extend(by_queue.get_mut(path).into_iter().flat_map(|all| all.extract_if(.., is_early)));
        }
        mutation.updated = by_queue.into_iter().filter(|(_, values)| !values.is_empty()).collect();
        mutation
    }

    pub fn xml(&self) -> String {
        let entries = |values: &Values, indent: &str| -> String {
            let entry = |(key, value): &(String, Option<String>)| {
                let value = value.as_ref().map_or(String::new(), |value| format!("<value>{}</value>", escape(value)));
                format!("{indent}<entry><key>{}</key>{value}</entry>\n", escape(key))
            };
            values.iter().map(entry).collect()
        };
        let mut text: String =
            self.removed.iter().map(|path| format!("  <remove-queue>{}</remove-queue>\n", escape(path))).collect();
        for (part, all) in [("add-queue", &self.added), ("update-queue", &self.updated)] {
            for (path, values) in all {
                let path = escape(path);
                let values = entries(values, "      ");
                text += &format!(
                    "  <{part}>\n    <queue-name>{path}</queue-name>\n    <params>\n{values}    </params>\n  </{part}>\n"
                );
            }
        }
        if !self.global.is_empty() {
            text += &format!("  <global-updates>\n{}  </global-updates>\n", entries(&self.global, "    "));
        }
        format!("<sched-conf>\n{text}</sched-conf>\n")
    }
}
