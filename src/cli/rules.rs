//! `capsched rules`.

use super::flags::{Format, OutputFlags};
use super::{Console, Exit};
use crate::diagnostic::words;
use crate::error::Unreadable;
use crate::hadoop::keys;
use crate::lint::{self, Property, RuleNameError};
use crate::render::properties::PropertyPage;
use crate::render::rules::{self, RulePage};

#[derive(clap::Args)]
pub struct Flags {
    /// Explain this rule with an example, or this property, by its short or its full key
    #[arg(value_name = "RULE|KEY", value_parser = topic)]
    topic: Option<Topic>,
    #[command(flatten)]
    output: OutputFlags,
}

/// A name such as `ordering-policy` is both a rule's and a property's.
#[derive(Clone)]
struct Topic {
    rule: Option<&'static str>,
    properties: Vec<Property>,
}

#[derive(Debug, thiserror::Error)]
enum UnknownTopic {
    #[error("there is no such rule or property; did you mean {0}?")]
    Misspelt(String),
    #[error("there is no such rule or property; it is part of {}", words::list(.0, "and"))]
    Partial(Vec<&'static str>),
    #[error("there is no such rule or property; capsched rules lists the rules, and docs/properties.md the properties")]
    Unknown,
}

fn topic(name: &str) -> Result<Topic, UnknownTopic> {
    let name = name.trim();
    match (lint::known_name(name), Property::named(name)) {
        (rule, properties) if rule.is_ok() || !properties.is_empty() => Ok(Topic { rule: rule.ok(), properties }),
        (Err(RuleNameError::Misspelt { closest, .. }), _) => Err(UnknownTopic::Misspelt(closest.to_owned())),
        _ => Err(Property::closest(name).map_or_else(|| topics_with(name), UnknownTopic::Misspelt)),
    }
}

/// An operator often remembers only one word of a key, such as `weight`.
fn topics_with(word: &str) -> UnknownTopic {
    let names = keys::ALL.iter().map(|key| key.name).chain(RulePage::all().map(|page| page.name));
    let mut found = Vec::from_iter(names.filter(|name| !word.is_empty() && name.contains(word)));
    found.dedup();
    if found.is_empty() { UnknownTopic::Unknown } else { UnknownTopic::Partial(found) }
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let terminal = console.terminal(&flags.output.color);
    let is_json = flags.output.format == Format::Json;
    let text = match &flags.topic {
        None if is_json => rules::json(&Vec::from_iter(RulePage::all()), None),
        None => rules::list(&Vec::from_iter(RulePage::all()), terminal),
        Some(topic) => {
            let rules = Vec::from_iter(RulePage::all().filter(|page| Some(page.name) == topic.rule));
            let properties = Vec::from_iter(topic.properties.iter().map(PropertyPage::new));
            if is_json {
                rules::json(&rules, Some(&properties[..]).filter(|all| !all.is_empty()))
            } else {
                let texts = rules.iter().map(|page| rules::page(page, terminal));
                Vec::from_iter(texts.chain(properties.iter().map(|page| page.text(terminal)))).join("\n")
            }
        }
    };
    console.print(&text).map(|()| Exit::Fine)
}
