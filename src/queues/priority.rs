//! `acl_application_max_priority`: who may ask for which application priority.

use super::reader::{At, SettingsReader};
use super::{Acl, Leaf};
use crate::diagnostic::Refusal;
use crate::diagnostic::words::quoted;
use crate::hadoop::{java, keys};
use crate::settings::QueuePath;

#[derive(Clone, Debug)]
pub struct PriorityGrant {
    acl: Acl,
    maximum: i32,
    default: Option<i32>,
}

impl Leaf {
    /// The priority that an application gets, or `None` if it is rejected. `who` is given where ACLs are enforced.
    pub fn priority(&self, asked: Option<i32>, highest: i32, who: Option<(&str, &[String])>) -> Option<i32> {
        let Some((user, groups)) = who.filter(|_| !self.priority_acl.is_empty()) else {
            return Some(asked.unwrap_or(self.default_priority.value).min(highest));
        };
        let mut own = self.priority_acl.iter().filter(|grant| grant.acl.allows(user, groups));
        // An entry without a default makes Hadoop throw, which rejects the application.
        let priority = asked.or_else(|| own.clone().next_back()?.default)?.min(highest);
        own.any(|grant| priority <= grant.maximum).then_some(priority)
    }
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
    grants.sort_by_key(|grant| std::cmp::Reverse(grant.maximum));
    grants
}

fn grant(entry: &str) -> Result<PriorityGrant, String> {
    let (mut names, mut maximum, mut default) = (Vec::new(), None, None);
    for item in entry.split(' ') {
        let mut sides = java::split(item, '=');
        let Some((name, text)) = sides.next().zip(sides.next()) else { continue };
        let number = || {
            java::plain_integer::<i32>(text).ok_or_else(|| format!("has {}, which is not a whole number", quoted(text)))
        };
        match java::trim(name).to_ascii_lowercase().as_str() {
            "user" | "group" => names.push(java::trim(text)),
            "max_priority" => maximum = Some(number()?),
            "default_priority" => default = Some(number()?.max(0)),
            _ => return Err(format!("has the unknown field {}", quoted(name))),
        }
    }
    let maximum = maximum.ok_or("has no max_priority")?;
    if names.is_empty() {
        return Err("names no user or group".to_owned());
    }
    // The first list is of users and the second of groups, whatever each is called.
    names.truncate(2);
    Ok(PriorityGrant { acl: Acl::parse(java::trim(&names.join(" "))), maximum, default })
}
