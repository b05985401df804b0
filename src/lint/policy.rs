//! A repository's house policy: what its owners ask of queues, beyond what Hadoop does.

use globset::{GlobBuilder, GlobMatcher};
use regex_lite::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::vocabulary;
use crate::diagnostic::words;
use crate::queues::{Config, Queue, QueueKind};

/// House rules for queues.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Policy {
    /// The most levels below root.
    pub max_depth: Option<usize>,
    /// A regular expression that the whole of each queue's short name must match.
    pub name_pattern: Option<NamePattern>,
    /// No ACL may be open to everyone.
    pub no_open_acls: Option<bool>,
    /// Demands on the queues that match a pattern.
    #[serde(default)]
    pub queues: Vec<QueuePolicy>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct QueuePolicy {
    #[serde(rename = "match")]
    pub pattern: QueuePattern,
    /// Leaves out the parents that match.
    #[serde(default)]
    pub leaves_only: bool,
    /// The least guarantee, in percent of the default partition.
    pub min_capacity: Option<f32>,
    /// The most guarantee, in percent of the default partition.
    pub max_capacity: Option<f32>,
    /// Keys that the queue must set itself, such as `maximum-capacity`.
    #[serde(default)]
    pub require: Vec<RequiredKey>,
    /// One of the queue's properties must have a `<description>`.
    #[serde(default)]
    pub require_description: bool,
}

impl Policy {
    /// Lays a section's policy over this one.
    pub fn extend(&mut self, other: &Self) {
        self.max_depth = other.max_depth.or(self.max_depth);
        self.name_pattern = other.name_pattern.clone().or(self.name_pattern.take());
        self.no_open_acls = other.no_open_acls.or(self.no_open_acls);
        self.queues.extend(other.queues.iter().cloned());
    }

    /// Each listed queue with each demand on it.
    pub(super) fn demands<'a>(&'a self, config: &'a Config) -> impl Iterator<Item = (&'a Queue, &'a QueuePolicy)> {
        let all = config.queues.iter().flat_map(|queue| self.queues.iter().map(move |demand| (queue, demand)));
        all.filter(|(queue, demand)| demand.covers(queue))
    }
}

impl QueuePolicy {
    pub(super) fn covers(&self, queue: &Queue) -> bool {
        let is_listed = queue.kind.value != QueueKind::Unbooked;
        is_listed && self.pattern.matches(&queue.path) && (queue.is_leaf() || !self.leaves_only)
    }
}

/// A full path in which `*` stands for part or all of one name, and `**` for any number of levels.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct QueuePattern(#[schemars(with = "String")] GlobMatcher);

impl TryFrom<String> for QueuePattern {
    type Error = PolicyError;

    fn try_from(pattern: String) -> Result<Self, PolicyError> {
        if !pattern.starts_with("root") && !pattern.starts_with('*') {
            return Err(PolicyError::NoFullPath(pattern));
        }
        let glob = GlobBuilder::new(&pattern.replace('.', "/")).literal_separator(true).build();
        Ok(Self(glob.map_err(PolicyError::Pattern)?.compile_matcher()))
    }
}

impl QueuePattern {
    pub fn matches(&self, path: &str) -> bool {
        self.0.is_match(path.replace('.', "/"))
    }

    pub(super) fn text(&self) -> String {
        self.0.glob().glob().replace('/', ".")
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct NamePattern {
    pub text: String,
    #[schemars(skip)]
    pub whole: Regex,
}

impl TryFrom<String> for NamePattern {
    type Error = regex_lite::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Ok(Self { whole: Regex::new(&format!("^(?:{text})$"))?, text })
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct RequiredKey(pub String);

impl TryFrom<String> for RequiredKey {
    type Error = PolicyError;

    fn try_from(name: String) -> Result<Self, PolicyError> {
        let closest = words::closest(&name, vocabulary::queue_keys().map(|key| key.name));
        match (vocabulary::queue_key(&name), closest) {
            (Some(_), _) => Ok(Self(name)),
            (None, closest) => Err(PolicyError::UnknownKey { name, closest }),
        }
    }
}

/// A value of `[policy]` that cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
pub enum PolicyError {
    #[error("a queue pattern is a full path; write root.{0} or **.{0}")]
    NoFullPath(String),
    #[error("{}", .0.kind())]
    Pattern(globset::Error),
    #[error("queues have no key {name}{}", words::suggestion(*.closest))]
    UnknownKey { name: String, closest: Option<&'static str> },
}
