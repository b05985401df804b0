//! `capsched rules`.

use super::flags::{Format, OutputFlags};
use super::{Console, Exit};
use crate::error::Unreadable;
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

#[derive(Clone)]
enum Topic {
    Rule(&'static str),
    Properties(Vec<Property>),
}

#[derive(Debug, thiserror::Error)]
enum UnknownTopic {
    #[error("there is no such rule or property; did you mean {0}?")]
    Misspelt(String),
    #[error("there is no such rule or property; capsched rules lists the rules, and docs/properties.md the properties")]
    Unknown,
}

fn topic(name: &str) -> Result<Topic, UnknownTopic> {
    let name = name.trim();
    match (lint::known_name(name), Property::named(name)) {
        (Ok(rule), _) => Ok(Topic::Rule(rule)),
        (_, all) if !all.is_empty() => Ok(Topic::Properties(all)),
        (Err(RuleNameError::Misspelt { closest, .. }), _) => Err(UnknownTopic::Misspelt(closest.to_owned())),
        _ => Err(Property::closest(name).map_or(UnknownTopic::Unknown, UnknownTopic::Misspelt)),
    }
}

pub fn run(flags: &Flags, console: &mut Console) -> Result<Exit, Unreadable> {
    let terminal = console.terminal(&flags.output.color);
    let is_json = flags.output.format == Format::Json;
    let text = match &flags.topic {
        None if is_json => rules::json(&Vec::from_iter(RulePage::all()), None),
        None => rules::list(&Vec::from_iter(RulePage::all()), terminal),
        Some(Topic::Rule(name)) => {
            let pages = Vec::from_iter(RulePage::all().filter(|page| page.name == *name));
            let texts = pages.iter().map(|page| rules::page(page, terminal));
            if is_json { rules::json(&pages, None) } else { Vec::from_iter(texts).join("\n") }
        }
        Some(Topic::Properties(all)) => {
            let pages = Vec::from_iter(all.iter().map(PropertyPage::new));
            let texts = pages.iter().map(|page| page.text(terminal));
            if is_json { rules::json(&[], Some(&pages)) } else { Vec::from_iter(texts).join("\n") }
        }
    };
    console.print(&text).map(|()| Exit::Fine)
}
