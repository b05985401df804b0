//! Mapping rules in JSON. Each change replaces a part of the text, so the other rules keep their layout.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;
use serde_json::value::RawValue;

use super::Changes;
use crate::queues::placement::{self, Action, Fallback, Mapping, POLICIES, Subject};

/// A rule's fields, in the order in which they are written.
pub type Rule = Vec<(&'static str, Value)>;

/// The rule that means the same as a mapping, with one of Hadoop's named policies where one fits.
pub fn rule(who: &Subject, action: &Action, fallback: Fallback) -> Rule {
    let (kind, name) = match who {
        Subject::AnyUser => ("user", "*"),
        Subject::User(name) => ("user", name.as_str()),
        Subject::Group(name) => ("group", name.as_str()),
        Subject::Application(name) => ("application", name.as_str()),
    };
    let mut fields = vec![("type", kind), ("matches", name)];
    match action {
        Action::Reject => fields.push(("policy", "reject")),
        Action::SetDefault(queue) => fields.extend([("policy", "setDefaultQueue"), ("value", queue)]),
        Action::Place { target, .. } => fields.extend(policy(target)),
    }
    match fallback {
        Fallback::NextRule => {}
        Fallback::DefaultQueue => fields.push(("fallbackResult", "placeDefault")),
        Fallback::Reject => fields.push(("fallbackResult", "reject")),
    }
    let never_creates = matches!(action, Action::Place { create: false, .. }).then(|| ("create", false.into()));
    fields.into_iter().map(|(name, text)| (name, text.into())).chain(never_creates).collect()
}

fn policy(target: &str) -> Vec<(&'static str, &str)> {
    let (parent, leaf) = match target.find(".%").filter(|_| !target.starts_with('%')) {
        Some(dot) => (Some(&target[..dot]), &target[dot + 1..]),
        None => (None, target),
    };
    // Hadoop reads no parent for the first of these, and lets the second create no queue.
    let is_usable = |policy: &str| !(policy == "specified" && parent.is_some() || policy == "defaultQueue");
    match POLICIES.iter().find(|&&(policy, own)| own == leaf && is_usable(policy)) {
        Some(&(policy, _)) => [("policy", policy)].into_iter().chain(parent.map(|it| ("parentQueue", it))).collect(),
        None => vec![("policy", "custom"), ("customPlacement", target)],
    }
}

/// On one line, or with each field on a line of its own if the line of its braces has an indent.
fn rule_text(rule: &Rule, indent: Option<&str>) -> String {
    let fields = Vec::from_iter(rule.iter().map(|(name, value)| format!("\"{name}\": {value}")));
    match indent {
        Some(indent) => format!("{{\n{indent}  {}\n{indent}}}", fields.join(&format!(",\n{indent}  "))),
        None => format!("{{{}}}", fields.join(", ")),
    }
}

/// These mappings as a whole document, with a rule on each line.
pub fn rules_text(mappings: &[&Mapping]) -> String {
    document(&Vec::from_iter(mappings.iter().map(|it| rule(&it.subject, &it.action, it.fallback))))
}

fn document(rules: &[Rule]) -> String {
    let lines = Vec::from_iter(rules.iter().map(|rule| format!("\n      {}", rule_text(rule, None))));
    format!("{{\"rules\": [{}\n    ]}}", lines.join(","))
}

/// Where `part`, which is a slice of `text`, stands in it.
fn place(text: &str, part: &RawValue) -> Range<usize> {
    let start = part.get().as_ptr().addr() - text.as_ptr().addr();
    start..start + part.get().len()
}

fn places(text: &str) -> Vec<Range<usize>> {
    placement::json_rules(text).unwrap_or_default().into_iter().map(|rule| place(text, rule)).collect()
}

/// A rule laid out as the one at `model` is.
fn text_like(text: &str, model: &Range<usize>, rule: &Rule) -> String {
    let line = text[..model.end].rsplit('\n').next().unwrap_or("");
    rule_text(rule, text[model.clone()].contains('\n').then(|| &line[..line.len() - line.trim_start().len()]))
}

pub fn with_rule(text: &str, before: Option<usize>, rule: Rule) -> String {
    let all = places(text);
    let Some(last) = all.last() else { return document(&[rule]) };
    let lead = &text[..last.start];
    let gap = &lead[lead.trim_end().len()..];
    let new = text_like(text, last, &rule);
    match before.and_then(|at| all.get(at)) {
        Some(next) => format!("{}{new},{gap}{}", &text[..next.start], &text[next.start..]),
        None => format!("{},{gap}{new}{}", &text[..last.end], &text[last.end..]),
    }
}

pub fn changed(text: &str, changes: &Changes) -> String {
    let mut text = text.to_owned();
    for (at, mapping, target) in changes.iter().rev() {
        let all = places(&text);
        let Some(own) = all.get(*at) else { continue };
        let (range, new) = match (target, all.get(at + 1), all[..*at].last()) {
            (Some(target), ..) => retargeted(&text, own, mapping, target),
            (None, Some(next), _) => (own.start..next.start, String::new()),
            (None, None, previous) => (previous.map_or(own.start, |it| it.end)..own.end, String::new()),
        };
        text.replace_range(range, &new);
    }
    text
}

/// The field that names the queue is changed where that is enough, and otherwise the rule is written anew.
fn retargeted(text: &str, own: &Range<usize>, mapping: &Mapping, target: &str) -> (Range<usize>, String) {
    let action = match mapping.action {
        Action::Place { create, .. } => Action::Place { target: target.to_owned(), create },
        _ => Action::SetDefault(target.to_owned()),
    };
    let new = rule(&mapping.subject, &action, mapping.fallback);
    let old: HashMap<String, &RawValue> = serde_json::from_str(&text[own.clone()]).unwrap_or_default();
    let field = |name: &str| new.iter().find(|(own, _)| *own == name).map(|(_, value)| value.to_string());
    let policy = old.get("policy").map(|it| it.get());
    let change = match policy {
        Some("\"custom\"") => Some(("customPlacement", Value::from(target).to_string())),
        _ if policy == field("policy").as_deref() => {
            ["value", "parentQueue"].into_iter().find_map(|name| Some((name, field(name)?)))
        }
        _ => None,
    };
    let in_place = change.and_then(|(name, value)| Some((place(text, old.get(name)?), value)));
    in_place.unwrap_or_else(|| (own.clone(), text_like(text, own, &new)))
}
