//! Finds settings at any depth of a YAML or JSON document: as a map, as a list of names with values, or within a value.

use std::collections::HashSet;

use super::group::{Group, Part, Written};
use super::patch::Slot;
use super::{Form, bounds, embedded, lines};
use crate::document::{Node, Value};
use crate::error::{Unreadable, ValueError};
use crate::hadoop::{PREFIX, keys};
use crate::settings::{Entry, Place};

/// What the keys above a value have said about it.
#[derive(Clone)]
struct Within<'a> {
    path: String,
    form: Form,
    part: Option<Part>,
    /// Ambari lists the final keys apart.
    finals: Option<&'a Node>,
    /// Where the values begin that a YAML alias repeats. An edit of one would change the others.
    shared: &'a HashSet<usize>,
    top: Place,
}

pub fn groups(documents: &[Node], file: &Place) -> Result<Vec<Group>, Unreadable> {
    let mut groups = Vec::new();
    let mut shared = HashSet::new();
    if file.text().contains('&') {
        for document in documents {
            find_shared(document, &mut HashSet::new(), &mut shared);
        }
    }
    // A long scenario is not searched.
    let is_searched = |document: &&Node| document.get("events").is_none_or(|_| document.get("nodes").is_none());
    bounds::of_documents(documents.iter().filter(is_searched), file)?;
    for (at, document) in documents.iter().enumerate().filter(|(_, document)| is_searched(document)) {
        let name = document.get("metadata").and_then(|it| text(it, &["name"])).map(String::from);
        let path = if documents.len() > 1 { name.unwrap_or_else(|| at.to_string()) } else { String::new() };
        walk(
            document,
            &Within { path, form: Form::Yaml, part: None, finals: None, shared: &shared, top: file.at(0..0) },
            &mut groups,
        );
    }
    Ok(groups)
}

fn find_shared(node: &Node, seen: &mut HashSet<usize>, shared: &mut HashSet<usize>) {
    match &node.value {
        Value::List(items) => {
            for item in items {
                find_shared(item, seen, shared);
            }
        }
        Value::Map(entries) => {
            for (_, value) in entries {
                find_shared(value, seen, shared);
            }
        }
        _ => shared.extend(seen.replace(node.bytes.start)),
    }
}

/// A scenario may hold settings under these keys, and its notes may name the site's.
pub fn may_be_scenario(groups: &[Group]) -> bool {
    let is_own = |group: &Group| ["config", "site", "set"].contains(&group.path.as_str());
    let is_aside = |group: &Group| group.part != Part::Scheduler && group.form == Form::Yaml;
    groups.is_empty() || groups.iter().any(is_own) && groups.iter().all(|group| is_own(group) || is_aside(group))
}

fn field<'a>(node: &'a Node, names: &[&str]) -> Option<&'a Node> {
    let is_named = |key: &Node| key.text().is_ok_and(|key| names.iter().any(|name| key.eq_ignore_ascii_case(name)));
    node.entries().ok()?.iter().find(|(key, _)| is_named(key)).map(|(_, value)| value)
}

fn text<'a>(node: &'a Node, names: &[&str]) -> Option<&'a str> {
    field(node, names)?.text().ok()
}

impl Within<'_> {
    fn step(&self, name: &str) -> String {
        if self.path.is_empty() { name.to_owned() } else { format!("{}.{name}", self.path) }
    }

    fn place(&self, node: &Node) -> Place {
        self.top.at(node.bytes.clone())
    }

    fn written(&self, key: &Node, holder: &Node, slot: Slot) -> Option<Written> {
        let name = key.text().ok()?;
        // Salt's pillars give each property its XML elements.
        let (value, slot) =
            field(holder, &["value", "property_value"]).map_or((holder, slot), |value| (value, Slot::Value));
        let (said, fault) = match scalar(value) {
            Ok(text) => (text, None),
            Err(why) => (String::new(), Some(why)),
        };
        let mut entry = Entry::new((name, &self.place(key)), (&said, &self.place(value)));
        let mark = field(holder, &["final", "isFinal"]).or_else(|| self.finals?.get(name));
        entry.is_final = mark.is_some_and(|mark| mark.boolean().unwrap_or(false));
        entry.description = text(holder, &["description", "property_description"]).map(String::from);
        let part = text(holder, &["type"]).map(|name| Part::named(name).unwrap_or(Part::Other)).or(self.part);
        let slot = if value.text().is_ok_and(|text| !text.contains("{{")) && !self.shared.contains(&value.bytes.start) {
            slot
        } else {
            Slot::Fixed
        };
        Some(Written { entry, fault, part, slot })
    }

    fn item(&self, item: &Node) -> Option<Written> {
        if let Value::Text(line) = &item.value {
            let written = self.place(item).narrow(line);
            let one = lines::setting(line, self.part, |it| {
                written.at(written.range.start + it.start..(written.range.start + it.end).min(written.range.end))
            })?;
            return Some(Written { slot: Slot::Value, ..one });
        }
        let holder = item.get("StackConfigurations").unwrap_or(item);
        field(holder, &["value", "property_value"])?;
        self.written(field(holder, &["name", "key", "property_name"])?, holder, Slot::Value)
    }
}

/// CloudFormation's parameters become variables, which `--set` can give.
fn scalar(value: &Node) -> Result<String, ValueError> {
    match &value.value {
        Value::Null => Ok(String::new()),
        Value::Text(text) => Ok(text.clone()),
        Value::List(_) => Err(ValueError::List),
        Value::Map(entries) => match entries.first().map(|(key, inner)| (key.text().unwrap_or(""), &inner.value)) {
            Some(("!Ref" | "Ref", Value::Text(name))) => Ok(format!("${{{name}}}")),
            Some(("!Sub" | "Fn::Sub", Value::Text(text))) => Ok(text.clone()),
            Some((function, _)) if function.starts_with('!') || function.starts_with("Fn::") => {
                Err(ValueError::Computed { function: function.to_owned() })
            }
            _ if entries.iter().all(|(key, _)| key.text().is_err()) => Err(ValueError::BareTemplate),
            _ => Err(ValueError::Map),
        },
    }
}

fn walk(node: &Node, within: &Within, groups: &mut Vec<Group>) {
    let Within { path, top, .. } = within;
    match &node.value {
        Value::Null => {}
        Value::Text(text) => whole_file(text, node, within, groups),
        Value::List(items) => {
            let is_ambari = items.iter().any(|item| item.get("StackConfigurations").is_some());
            let form = if is_ambari {
                Form::Ambari
            } else if path.ends_with("property") {
                Form::SchedulerConf
            } else {
                within.form
            };
            let mut all: Vec<Written> = items.iter().filter_map(|item| within.item(item)).collect();
            // A store holds only the scheduler's file, where `/conf` has every setting.
            if form == Form::SchedulerConf && all.iter().all(|one| one.entry.name != keys::SCHEDULER_CLASS.name) {
                for one in &mut all {
                    one.part = one.part.or(Some(Part::Scheduler));
                }
            }
            groups.extend(Group::sort(all, form, path, top));
            for (at, item) in items.iter().enumerate().filter(|(_, item)| item.text().is_err()) {
                walk(item, &Within { path: within.step(&at.to_string()), ..within.clone() }, groups);
            }
        }
        Value::Map(entries) => {
            let is_flow = within.place(node).text().starts_with('{');
            let pair = |(key, value): &(Node, Node)| {
                within.written(
                    key,
                    value,
                    Slot::Pair { whole: top.at(key.bytes.start..value.bytes.end), value: within.place(value), is_flow },
                )
            };
            let is_setting =
                |(key, _): &&(Node, Node)| key.text().is_ok_and(|key| key.contains('.') && !key.ends_with(".xml"));
            groups.extend(Group::sort(
                entries.iter().filter(is_setting).filter_map(pair).collect(),
                within.form,
                path,
                top,
            ));
            let mut inner = Within {
                finals: field(node, &["properties_attributes"]).and_then(|it| it.get("final")),
                ..within.clone()
            };
            if let Some(name) = text(node, &["Classification"]) {
                inner.form = Form::Emr;
                inner.part = Part::named(name).or(Some(Part::Other));
            } else if let Some(part) = text(node, &["type"]).and_then(Part::named) {
                inner.form = Form::Ambari;
                inner.part = Some(part);
            } else if node.get("Blueprints").or(node.get("properties_attributes")).is_some() {
                inner.form = Form::Ambari;
            }
            for (key, value) in entries {
                let name = key.text().unwrap_or_default();
                // These only repeat the keys, or the whole object.
                if name != "properties_attributes"
                    && !name.ends_with("last-applied-configuration")
                    && !name.starts_with("yarn.")
                {
                    let part = Part::named(name).or(inner.part);
                    walk(
                        value,
                        &Within { path: within.step(name), part, top: within.place(key), ..inner.clone() },
                        groups,
                    );
                }
            }
        }
    }
}

/// XML, or several lines of `key=value`.
fn whole_file(text: &str, node: &Node, within: &Within, groups: &mut Vec<Group>) {
    let Some(part) =
        within.part.or(text.contains(PREFIX).then_some(Part::Scheduler)).filter(|&part| part != Part::Other)
    else {
        return;
    };
    let written = within.place(node);
    if text.contains("<configuration") && text.trim_start().starts_with('<') {
        let mut copy = embedded::copy(text, &written);
        copy.open.extend((part == Part::Scheduler).then(|| written.clone()));
        groups.push(Group::of_xml(Form::Configmap, part, within.path.clone(), copy, &written));
    } else if text.contains('\n') && lines::begins(text) {
        let copy = embedded::copy(text, &written);
        let all = lines::settings(text, within.part, |range| embedded::place(&copy, range, &written));
        groups.extend(Group::sort(all.unwrap_or_default(), within.form, &within.path, &within.top));
    }
}
