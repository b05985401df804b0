//! `diff`, `plan` and `edit` for programs. This file has the whole document; `diff`, `verdicts`, `steps` and `impact`
//! have its parts.

mod diff;
mod impact;
mod steps;
mod verdicts;

pub use diff::{Change, Comparison, changes, findings};
use serde::Serialize;
pub use verdicts::{Planned, Rejected};

use crate::render::json::{JSON_VERSION, json_text};

/// `T` is what is said of one cluster. It is a parameter so that `diff` and `plan` can each have a schema.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(description = "Without `--since`, the keys of the one cluster stand beside `version`."))]
pub struct Document<'a, T> {
    /// The version of this format.
    version: u32,
    /// With `--since`: an entry for each cluster that has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    clusters: Option<Vec<&'a Cluster<T>>>,
    /// With `--since`: what could not be read or is not declared, if anything.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    left_out: Vec<&'a str>,
    #[serde(flatten)]
    only: Option<&'a Cluster<T>>,
}

/// One cluster.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Cluster<T = Outcome> {
    #[serde(flatten)]
    pub outcome: T,
    /// The cluster's `vars` or `pick`, where one file makes several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance: Option<String>,
    /// For `edit`: what it changes in the file, as a unified diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    /// For `edit`: what it did, and what the operator should know of that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notes: Option<Vec<String>>,
    /// For `edit`: each key that it sets or removes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<Vec<Value>>,
    /// What differs in effect between the two sides.
    changes: Vec<Change>,
}

/// A property after an edit.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Value {
    /// Its full name.
    pub key: String,
    /// Null if it is removed.
    pub value: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Outcome {
    Compared(Box<Comparison>),
    Planned(Box<Planned>),
    Deleted(Deleted),
    Rejected(Rejected),
}

/// A cluster whose file is gone.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Deleted {
    /// The file.
    path: String,
    /// Always true.
    deleted: bool,
}

impl Deleted {
    pub fn new(path: &str) -> Self {
        Self { path: path.to_owned(), deleted: true }
    }
}

impl Cluster {
    pub fn new(outcome: Outcome, changes: Vec<Change>) -> Self {
        Self { outcome, instance: None, patch: None, notes: None, values: None, changes }
    }

    pub fn plan_mut(&mut self) -> Option<&mut Planned> {
        match &mut self.outcome {
            Outcome::Planned(plan) => Some(plan),
            _ => None,
        }
    }
}

pub fn document(clusters: Vec<&Cluster>, is_sweep: bool, left_out: Vec<&str>) -> String {
    let only = clusters.first().copied().filter(|_| !is_sweep);
    json_text(&Document { version: JSON_VERSION, clusters: is_sweep.then_some(clusters), left_out, only })
}
