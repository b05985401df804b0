//! A scenario: a configuration together with the cluster that it runs on, in JSON or YAML.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_saphyr::Spanned;

use super::{NodeGroup, Nodes, Size, size};
use crate::diagnostic::words;

const KEYS: [&str; 9] = ["config", "site", "set", "users", "labels", "nodes", "events", "until", "trace"];
const NODE_KEYS: [&str; 6] = ["count", "memory", "vcores", "resources", "label", "rack"];

#[derive(Debug)]
pub struct Scenario {
    pub config: String,
    pub site: Option<String>,
    /// Site settings, each with the place of its value in the scenario's text.
    pub set: Vec<(String, String, Range<usize>)>,
    /// Each user's groups, the primary one first.
    pub users: BTreeMap<String, Vec<String>>,
    pub labels: Vec<NodeLabel>,
    pub nodes: Nodes,
}

#[derive(Clone, Debug, Deserialize)]
pub struct NodeLabel {
    pub name: String,
    /// Absent means exclusive.
    pub exclusive: Option<bool>,
}

#[derive(Deserialize)]
struct Written {
    config: Option<String>,
    site: Option<String>,
    #[serde(default)]
    set: BTreeMap<String, Spanned<String>>,
    #[serde(default)]
    users: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    labels: Vec<NodeLabel>,
    #[serde(default)]
    nodes: Vec<WrittenNodes>,
}

#[derive(Deserialize)]
struct WrittenNodes {
    count: Option<String>,
    memory: Option<String>,
    vcores: Option<String>,
    #[serde(default)]
    resources: BTreeMap<String, i64>,
    #[serde(default)]
    label: String,
}

#[derive(Deserialize)]
struct NodeKeys {
    #[serde(default)]
    nodes: Vec<BTreeMap<String, IgnoredAny>>,
}

impl Scenario {
    pub fn parse(text: &str) -> Result<Self, String> {
        let keys: BTreeMap<String, IgnoredAny> = read(text)?;
        if !keys.is_empty() && !keys.keys().any(|key| KEYS.contains(&key.as_str())) {
            return Err(format!("this is neither XML nor a scenario: it has none of the keys {}", KEYS.join(", ")));
        }
        refuse_slips(keys.keys(), &KEYS)?;
        read::<NodeKeys>(text)?.nodes.iter().try_for_each(|group| refuse_slips(group.keys(), &NODE_KEYS))?;
        let written: Written = read(text)?;
        let set = written.set.into_iter().map(|(key, value)| (key, value.value, place(text, &value.defined)));
        Ok(Self {
            config: written.config.unwrap_or_else(|| "capacity-scheduler.xml".to_owned()),
            site: written.site,
            set: set.collect(),
            users: written.users,
            labels: written.labels,
            nodes: Nodes::new(written.nodes.into_iter().map(group).collect::<Result<_, _>>()?)?,
        })
    }
}

fn read<'de, T: Deserialize<'de>>(text: &'de str) -> Result<T, String> {
    // A snippet could show a password from `set`.
    serde_saphyr::from_str(text).map_err(|error| format!("the scenario cannot be read: {}", error.without_snippet()))
}

/// Unknown keys may be notes, but one that is nearly a known key would silently change the answer.
fn refuse_slips<'a>(keys: impl Iterator<Item = &'a String>, known: &[&str]) -> Result<(), String> {
    let mut unknown = keys.filter(|key| !known.contains(&key.as_str()) && !key.starts_with("note"));
    match unknown.find_map(|key| Some((key, words::closest(key, known.iter().copied())?))) {
        Some((key, meant)) => Err(format!("the scenario has the unknown key \"{key}\"; did you mean \"{meant}\"?")),
        None => Ok(()),
    }
}

fn place(text: &str, location: &serde_saphyr::Location) -> Range<usize> {
    let span = location.span();
    let start = span.byte_offset().unwrap_or(0) as usize;
    text.floor_char_boundary(start)..text.floor_char_boundary(start + span.byte_len().unwrap_or(0) as usize)
}

fn group(written: WrittenNodes) -> Result<NodeGroup, String> {
    let memory = written.memory.as_deref().map_or(Ok(1024), size::megabytes)?;
    let size = Size::new(memory, whole("vcores", written.vcores)?.into(), written.resources)?;
    Ok(NodeGroup { count: whole("count", written.count)?, size, label: written.label })
}

/// 4, "4" and 4.0 are the same number, and an absent one is 1.
fn whole(key: &str, text: Option<String>) -> Result<u32, String> {
    let text = text.unwrap_or_else(|| "1".to_owned());
    text.trim()
        .trim_end_matches(".0")
        .parse()
        .map_err(|_| format!("the {key} of some nodes is \"{text}\", which is not a whole number"))
}
