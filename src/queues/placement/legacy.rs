//! Mappings written as lists of colon-separated fields.

use std::collections::HashSet;

use super::{Action, Fallback, Mapping, Subject};
use crate::diagnostic::words::quoted;
use crate::diagnostic::{Finding, Refusal};
use crate::hadoop::{Key, java, keys};
use crate::queues::Origin;
use crate::queues::reader::{At, SettingsReader};

const NOUN: &str = "the mapping ";

impl Mapping {
    /// Whether it is this item of a list.
    pub fn is_written(&self, item: &str) -> bool {
        self.name.strip_prefix(NOUN) == Some(item)
    }
}

pub fn users(reader: &mut SettingsReader) -> Vec<Mapping> {
    let help = "write u:USER:QUEUE or g:GROUP:QUEUE, with commas between mappings and one user or group in each";
    mappings(reader, &keys::MAPPINGS, help, |fields| match *fields {
        ["u", "%user", target] => Some((Subject::AnyUser, target)),
        ["u", user, target] => Some((Subject::User(user.to_owned()), target)),
        ["g", group, target] => Some((Subject::Group(group.to_owned()), target)),
        _ => None,
    })
}

pub fn applications(reader: &mut SettingsReader) -> Vec<Mapping> {
    mappings(reader, &keys::APPLICATION_MAPPINGS, "write APPLICATION:QUEUE", |fields| match *fields {
        [name, target] => Some((Subject::Application(name.to_owned()), target)),
        _ => None,
    })
}

pub fn check_workflows(reader: &mut SettingsReader) {
    items(reader, &keys::WORKFLOW_MAPPINGS, "write WORKFLOW:QUEUE:PRIORITY, with a whole number last", |_, fields| {
        match fields {
            [_, _, priority] => java::plain_integer::<i32>(priority),
            _ => None,
        }
    });
}

type Parse = for<'a> fn(&[&'a str]) -> Option<(Subject, &'a str)>;

fn mappings(reader: &mut SettingsReader, key: &Key, help: &str, parse: Parse) -> Vec<Mapping> {
    let settings = reader.settings;
    let fallback = if reader.profile.passes_over_missing_target() { Fallback::DefaultQueue } else { Fallback::Reject };
    let Some(property) = reader.value(key, At::Global).map(|value| value.property) else { return Vec::new() };
    let mut rest = settings[property].value_span;
    items(reader, key, help, |item, fields| {
        let (subject, target) = parse(fields)?;
        let span = settings.sources.next_item(&mut rest, item);
        let action = Action::Place { target: target.to_owned(), create: true };
        Some(Mapping {
            subject,
            action,
            fallback,
            unknown_fields: Vec::new(),
            name: [NOUN, item].concat(),
            property,
            span,
        })
    })
}

/// Parses each distinct item of a list from its fields, and refuses those that `parse` does not take.
fn items<T>(
    reader: &mut SettingsReader,
    key: &Key,
    help: &str,
    mut parse: impl FnMut(&str, &[&str]) -> Option<T>,
) -> Vec<T> {
    let Some(value) = reader.value(key, At::Global) else { return Vec::new() };
    let mut seen = HashSet::new();
    let mut parsed = Vec::new();
    let mut follows_fault = false;
    for item in java::trimmed_list(&value.text).filter(|&item| seen.insert(item)) {
        let fields: Vec<&str> = item.split(':').map(java::trim).filter(|field| !field.is_empty()).collect();
        let one = parse(item, &fields);
        // `u:ann,bob:etl` falls into two bad items, but it is one mistake.
        if one.is_none() && !(follows_fault && fields.len() < 3) {
            let finding = Finding::refusal(Refusal::MappingSyntax, format!("{} is not a mapping", quoted(item)))
                .at_item(reader.settings, Origin::Set(value.property), item, "cannot be read")
                .help(help);
            reader.refuse([Origin::Set(value.property)], finding);
        }
        follows_fault = one.is_none() && fields.len() < 3;
        parsed.extend(one);
    }
    parsed
}
