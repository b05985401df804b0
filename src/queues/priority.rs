//! `acl_application_max_priority`: who may ask for which application priority.

use super::Acl;
use super::reader::{At, SettingsReader};
use crate::algorithms::sort;
use crate::diagnostic::Refusal;
use crate::diagnostic::words::quoted;
use crate::hadoop::{java, keys};
use crate::settings::QueuePath;

#[derive(Clone, Debug)]
pub struct PriorityGrant {
    pub(super) acl: Acl,
    pub(super) maximum: i32,
    pub(super) default: Option<i32>,
}

/// Entries look like `[user=ann group=eng max_priority=5 default_priority=1]`; text outside brackets is passed over.
pub(super) fn read(reader: &mut SettingsReader, path: QueuePath) -> Vec<PriorityGrant> {
    let Some(value) = reader.value(&keys::PRIORITY_ACL, At::Queue(path)) else { return Vec::new() };
    let entries = value.text.split(']').filter_map(|part| Some(java::trim(part.split_once('[')?.1)));
    let grants = entries.filter(|entry| !entry.is_empty()).map(|entry| grant(entry).map_err(|fault| (entry, fault)));
    let mut grants: Vec<PriorityGrant> = grants.collect::<Result<_, _>>().unwrap_or_else(|(entry, fault)| {
        let help = "write each entry as [user=NAME group=NAME max_priority=N default_priority=N]; it needs \
                    max_priority, and user or group";
        reader.refuse_value(&value, Refusal::PriorityAcl, &format!("in which [{entry}] {fault}"), help);
        Vec::new()
    });
    sort::by_key(&mut grants, |grant| std::cmp::Reverse(grant.maximum));
    grants
}

/// Why an entry cannot be read. Each text completes a sentence about the entry.
#[derive(Debug, thiserror::Error)]
enum BadEntry<'a> {
    #[error("has {}, which is not a whole number", quoted(.0))]
    NotANumber(&'a str),
    #[error("has the unknown field {}", quoted(.0))]
    UnknownField(&'a str),
    #[error("has no max_priority")]
    NoMaximum,
    #[error("names no user or group")]
    NoNames,
}

fn grant(entry: &str) -> Result<PriorityGrant, BadEntry<'_>> {
    let mut names = Vec::new();
    let mut maximum = None;
    let mut default = None;
    for item in entry.split(' ') {
        let mut sides = java::split(item, '=');
        let Some((name, text)) = sides.next().zip(sides.next()) else { continue };
        let number = || java::plain_integer::<i32>(text).ok_or(BadEntry::NotANumber(text));
        match java::trim(name).to_ascii_lowercase().as_str() {
            "user" | "group" => names.push(java::trim(text)),
            "max_priority" => maximum = Some(number()?),
            "default_priority" => default = Some(number()?.max(0)),
            _ => return Err(BadEntry::UnknownField(name)),
        }
    }
    let maximum = maximum.ok_or(BadEntry::NoMaximum)?;
    if names.is_empty() {
        return Err(BadEntry::NoNames);
    }
    // The first list is of users and the second of groups, whatever each is called.
    names.truncate(2);
    Ok(PriorityGrant { acl: Acl::parse(java::trim(&names.join(" "))), maximum, default })
}
