//! Unknown keys in a scenario. A remark such as `owner` is passed over, but a key that was meant to change the answer
//! must not be.

use super::format::{self, Form};
use crate::diagnostic::words::quoted;
use crate::document::{Fault, Node, Value};
use crate::hadoop::NamedRelease;

/// People's other words for a key, and the key.
type Synonyms = &'static [(&'static [&'static str], &'static str)];

const OF_SCENARIO: Synonyms = &[
    (&["scheduler", "capacityscheduler", "conf", "configuration", "configfile", "queues", "file", "xml"], "config"),
    (&["yarnsite", "yarn", "sitefile", "sitexml"], "site"),
    (&["release", "hadoopversion", "hadooprelease"], "hadoop"),
    (&["overrides", "override", "properties", "settings"], "set"),
    (&["groups", "usergroups"], "users"),
    (&["nodelabels", "partitions"], "labels"),
    (&["nodegroups", "workers", "machines", "nodemanagers"], "nodes"),
    (&["jobs", "apps", "applications", "workload", "submit", "submissions"], "events"),
    (&["duration", "end", "horizon", "runfor"], "until"),
    (&["assert", "asserts", "assertions", "checks", "tests", "promises", "expectations"], "expect"),
];
const OF_NODES: Synonyms = &[
    (&["instances", "number", "num", "replicas", "nodes", "quantity"], "count"),
    (&["ram", "mem", "memorymb", "memorygb", "mb", "gb"], "memory"),
    (&["cpu", "cpus", "vcpu", "vcpus", "cores"], "vcores"),
    (&["gpu", "gpus", "fpga", "yarniogpu"], "resources"),
    (&["partition", "nodelabel", "nodelabels"], "label"),
];
const OF_LABEL: Synonyms =
    &[(&["shared", "sharable", "shareable", "nonexclusive", "isexclusive", "exclusivity"], "exclusive")];

/// Settings of `capsched.toml` that say how a file is read.
const OF_CLUSTER: [&str; 5] = ["vars", "base", "pick", "groups-file", "variants"];

/// What these hold is for people, whatever it looks like.
const REMARKS: [&str; 14] = [
    "owner",
    "team",
    "author",
    "contact",
    "name",
    "title",
    "description",
    "comment",
    "comments",
    "ticket",
    "id",
    "tags",
    "link",
    "metadata",
];

/// The unknown keys of `node` that can be passed over. `text` is the whole file.
pub fn harmless(node: &Node, form: &'static Form, text: &str) -> Result<Vec<Fault>, Fault> {
    let mut passed_over = Vec::new();
    for (key, value, fault) in node.strays(form)? {
        let name = key.text()?;
        let refuse = |advice: String| {
            let remark = "If it is only a remark, begin its name with note";
            Err(key.fault(format!("{} has the unknown key {}; {advice} {remark}", form.noun, quoted(name))))
        };
        let is_anchor = holds_anchor(key, value, text);
        if let Some(meant) = meant(name, value, node, form).filter(|_| !is_anchor) {
            return refuse(format!("did you mean \"{meant}\"?"));
        } else if OF_CLUSTER.contains(&name) && !is_anchor {
            return refuse("it belongs in the [[cluster]] of capsched.toml.".to_owned());
        } else if form.nearest_key(name).is_some() && !REMARKS.contains(&name) {
            return Err(fault);
        }
        passed_over.push(fault);
    }
    Ok(passed_over)
}

/// In YAML, a key may be there only to define what aliases repeat.
fn holds_anchor(key: &Node, value: &Node, text: &str) -> bool {
    fn end(node: &Node) -> usize {
        match &node.value {
            Value::List(items) => items.iter().map(end).max(),
            Value::Map(entries) => entries.iter().map(|(_, value)| end(value)).max(),
            _ => None,
        }
        .unwrap_or(node.bytes.start)
    }
    let mut anchors =
        text.get(key.bytes.end..end(value)).unwrap_or("").split_whitespace().filter_map(|word| word.strip_prefix('&'));
    anchors.any(|name| !name.is_empty() && text.contains(&format!("*{name}")))
}

/// The known key that an unknown one most likely stands for: by its name, or by a value that fits a key which is missing.
fn meant(name: &str, value: &Node, holder: &Node, form: &'static Form) -> Option<&'static str> {
    let is = |other: &Form| std::ptr::eq(form, other);
    let plain: String = name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
    let synonyms = if is(&format::SCENARIO) {
        OF_SCENARIO
    } else if is(&format::NODES) {
        OF_NODES
    } else {
        OF_LABEL
    };
    let lacks = |key: &&str| holder.get(key).is_none();
    if let Some((_, key)) = synonyms.iter().find(|(words, _)| words.contains(&plain.as_str())) {
        Some(key)
    } else if REMARKS.contains(&plain.as_str()) || name.starts_with("x-") || form.nearest_key(name).is_some() {
        None
    } else if is(&format::SCENARIO) && is_setting(name) {
        Some("set")
    } else if is(&format::SCENARIO) {
        by_shape(value).into_iter().find(lacks)
    } else if is(&format::NODES) {
        // Such as `type: m5.xlarge`, which leaves the nodes at 1 GB.
        let is_amount = value.megabytes().is_ok();
        ["memory", "count", "vcores"].into_iter().take(if is_amount { 3 } else { 1 }).find(lacks)
    } else {
        Some("exclusive").filter(|key| lacks(key) && value.boolean().is_ok())
    }
}

fn is_setting(key: &str) -> bool {
    key.starts_with("yarn.") || key.starts_with("root.")
}

/// The keys of a scenario that could have this value.
fn by_shape(value: &Node) -> Vec<&'static str> {
    const FILE_ENDINGS: [&str; 7] = [".xml", ".properties", ".json", ".yaml", ".yml", ".j2", ".env"];
    let text = value.text().unwrap_or("");
    let entries = value.items().iter().flat_map(|item| item.entries().unwrap_or(&[]));
    let keys: Vec<&str> = entries.filter_map(|(key, _)| key.text().ok()).collect();
    let has = |names: &[&str]| keys.iter().any(|key| names.contains(key));
    let is_directory = ["./", "../"].iter().any(|start| text.starts_with(start))
        && !text.rsplit('/').next().is_some_and(|name| name.contains('.'));
    if (is_directory || FILE_ENDINGS.iter().any(|ending| text.ends_with(ending))) && !text.contains([' ', ':']) {
        if text.contains("site") { vec!["site"] } else { vec!["config"] }
    } else if text.contains('.') && text.parse::<NamedRelease>().is_ok() {
        vec!["hadoop"]
    } else if keys.iter().any(|key| is_setting(key)) {
        vec!["set", "config"]
    } else if has(&["submit", "reserve", "refresh"]) {
        vec!["events"]
    } else if has(&["memory", "vcores", "nodes"]) {
        vec!["nodes"]
    } else if has(&["lands_in", "starts_within", "finishes_within", "holds_at_least", "holds_at_most", "app"]) {
        vec!["expect"]
    } else {
        Vec::new()
    }
}
