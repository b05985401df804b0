//! A fragment of overrides, laid over a whole file.

use std::collections::HashSet;

use super::Form;
use crate::hadoop::{PREFIX, java, keys};
use crate::settings::{Entry, Place};

pub const STOCK_NAME: &str = "Hadoop's stock capacity-scheduler.xml";

/// What the file that Hadoop ships sets. Its other values are the built-in defaults.
const STOCK: [(&str, &str); 8] = [
    ("root.queues", "default"),
    ("root.default.capacity", "100"),
    ("root.default.maximum-capacity", "100"),
    ("root.default.user-limit-factor", "1"),
    ("root.default.state", "RUNNING"),
    ("root.default.acl_submit_applications", "*"),
    ("root.default.acl_administer_queue", "*"),
    ("root.default.acl_application_max_priority", "*"),
];

fn top_queues(entries: &[Entry]) -> Option<&str> {
    let key = keys::QUEUES.on("root");
    entries.iter().rfind(|entry| entry.name == key).map(|entry| entry.value.as_str())
}

/// EMR and Dataproc always merge what they are given into their own file.
pub fn is_fragment(form: Form, entries: &[Entry]) -> bool {
    matches!(form, Form::Emr | Form::Dataproc) || top_queues(entries).is_none()
}

/// The stock file's entries. They are all about the queue `default`, so there are none if the fragment removes that
/// queue.
pub fn stock(fragment: &[Entry]) -> Vec<Entry> {
    let text: String = STOCK.iter().map(|(key, value)| format!("{PREFIX}{key}={value}\n")).collect();
    let file = Place::all(STOCK_NAME, text);
    let has_default = top_queues(fragment).is_none_or(|list| java::trimmed_list(list).any(|name| name == "default"));
    let all = super::lines::settings(file.text(), None, |range| file.at(range)).unwrap_or_default();
    all.into_iter().map(|written| written.entry).filter(|_| has_default).collect()
}

/// The entries of `base` that `fragment` does not set.
pub fn left(mut base: Vec<Entry>, fragment: &[Entry]) -> Vec<Entry> {
    let own: HashSet<&str> = fragment.iter().map(|entry| entry.name.as_str()).collect();
    base.retain(|entry| !own.contains(entry.name.as_str()));
    base
}
