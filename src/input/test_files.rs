//! Which of a repository's JSON and YAML files are scenarios, and which of those have expectations.
//!
//! The latter are told loosely, so that one with a slip in it is reported and not passed over. But Ansible has `expect` too,
//! so one word is never enough.

use std::path::Path;

use super::{files, paths};
use crate::cluster::format;
use crate::diagnostic::words;
use crate::document::Node;
use crate::forms::{self, Content, Reading};

/// The claims of a scenario that may have nothing else by which to know it.
const WITHOUT_EVENTS: [&str; 5] = ["guarantee_at_least", "maximum_at_most", "lands_in", "may_submit", "may_not_submit"];

fn is_like(word: &str, key: &str) -> bool {
    word.to_lowercase().starts_with(key) || words::closest(word, [key]).is_some()
}

pub fn is_test(path: &Path) -> bool {
    if !paths::is_document(path) || !path.is_file() {
        return false;
    }
    let Some(text) = files::peek(path) else { return files::is_locked(path) };
    let has_any =
        ["event", "expect", "submit"].iter().chain(&WITHOUT_EVENTS).any(|word| text.to_lowercase().contains(word));
    has_any && Node::parse(&text).map_or_else(|_| has_lines_of_one(&text), |document| has_shape_of_one(&document))
}

fn entries(node: &Node) -> impl Iterator<Item = (&str, &Node)> {
    node.entries().unwrap_or_default().iter().filter_map(|(key, value)| Some((key.text().ok()?, value)))
}

/// Whether a map, or one in a list, has such a key.
fn holds(value: &Node, is_wanted: impl Fn(&str) -> bool) -> bool {
    value.items().iter().flat_map(entries).any(|(key, _)| is_wanted(key))
}

fn has_shape_of_one(document: &Node) -> bool {
    let is_subject = |key: &str| ["app", "queue", "user"].contains(&key);
    let is_claim = |key: &str| !is_subject(key) && key != "name" && format::EXPECTATION.nearest_key(key).is_some();
    let are_claims = |value: &Node| holds(value, is_subject) && holds(value, is_claim);
    let is_work = |key: &str| ["submit", "found", "reserve"].iter().any(|own| words::closest(key, [*own]).is_some());
    let events = entries(document).find(|(key, value)| is_like(key, "event") && holds(value, is_work));
    let has_cluster = document.get("nodes").is_some_and(|nodes| holds(nodes, |key| key == "memory" || key == "count"));
    let is_expect = |(key, value): (&str, &Node)| match events {
        Some((own, _)) => key != own && (is_like(key, "expect") || are_claims(value)),
        None if is_like(key, "expect") => holds(value, is_subject) || has_cluster,
        None => holds(value, is_subject) && holds(value, |key| WITHOUT_EVENTS.contains(&key)),
    };
    // It may have been indented into an event.
    entries(document).any(is_expect) || events.is_some_and(|(_, all)| holds(all, |key| is_like(key, "expect")))
}

/// For a text that does not parse: the words that begin its lines, or its items in brackets.
fn has_lines_of_one(text: &str) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    let starts =
        text.split(['\n', '{', ',']).map(|part| part.trim_start_matches([' ', '\t', '-', '"', '\'', '\u{a0}']));
    let keys = starts.filter_map(|part| part.split(|c| !is_letter(c)).next());
    let has = |names: &[&str]| keys.clone().any(|key| names.iter().any(|name| words::closest(key, [*name]).is_some()));
    has(&["expect"]) && (has(&["events", "submit"]) || has(&WITHOUT_EVENTS)) && has(&["app", "queue", "user"])
}

pub fn is_scenario(path: &Path) -> bool {
    let is_own =
        |document: &Node| ["events", "nodes", "config", "expect"].iter().any(|key| document.get(key).is_some());
    let read = || forms::read(&files::read(path).ok()?, &Reading::default()).ok();
    paths::is_document(path)
        && files::is_file(path)
        && matches!(read(), Some(Content::Scenario(document, _)) if is_own(&document))
}
