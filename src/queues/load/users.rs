//! What a queue allows each user, and how many applications it takes.

use std::collections::BTreeMap;

use crate::diagnostic::Refusal;
use crate::diagnostic::words::quoted;
use crate::hadoop::{Kind, PREFIX, Release, java, keys};
use crate::queues::reader::{At, Reader};
use crate::queues::{Leaf, Queue, Sourced};
use crate::settings::View;

/// The limits of a leaf. A plan's default leaf takes them from the plan.
pub fn leaf(reader: &mut Reader, path: &str, plan: Option<&Queue>) -> Leaf {
    let limits = plan.map_or(path, |plan| &plan.path);
    check_priority_acl(reader, path);
    let applications_at = if reader.release.queues_size_themselves() { path } else { limits };
    reader.integer(&keys::APPLICATIONS, At::Queue(limits));
    Leaf {
        applications: reader.integer(&keys::APPLICATIONS, At::Queue(applications_at)),
        user_percent: percent(reader, limits),
        weight_bound_percent: percent(reader, path),
        user_factor: reader.float(&keys::USER_FACTOR, At::Queue(limits)),
        default_priority: reader.integer(&keys::DEFAULT_PRIORITY, At::Queue(path)),
    }
}

fn percent(reader: &mut Reader, path: &str) -> Sourced<f32> {
    let at = At::Queue(path);
    if reader.release.has_fractional_user_limit() {
        return reader.float(&keys::USER_PERCENT, at);
    }
    if let Some(value) = reader.value(&keys::USER_PERCENT, at)
        && let (None, Some(percent)) = (java::integer::<i32>(&value.text), java::float(&value.text))
    {
        let fault =
            format!("but decimals here need Hadoop {} or later", Release::first(Release::has_fractional_user_limit));
        reader.refuse_value(&value, Refusal::NeedsNewerRelease, &fault, format!("write {}", percent.round()));
    }
    reader.integer(&keys::USER_PERCENT, at).map(|percent| percent as f32)
}

pub fn parallel_apps(reader: &mut Reader, path: &str) -> Sourced<i32> {
    let own = reader.value(&keys::PARALLEL_APPS, At::Queue(path));
    if own.is_some() && reader.release.parses_unused_numbers() {
        reader.integer(&keys::PARALLEL_APPS, At::Global);
    }
    let Some(value) = own else { return reader.integer(&keys::PARALLEL_APPS, At::Global).widened() };
    // Unlike other numbers, this one is not trimmed.
    let limit = java::plain_integer(&value.text).unwrap_or_else(|| {
        reader.refuse_number(&value, Kind::Integer);
        i32::MAX
    });
    Sourced::new(limit, value.property)
}

pub fn weights(reader: &mut Reader, path: &str, parent: Option<&Queue>) -> BTreeMap<String, Sourced<f32>> {
    let inherit = |parent: &Queue| {
        parent.user_weights.iter().map(|(user, own)| (user.clone(), own.inherited(parent.id))).collect()
    };
    let mut weights: BTreeMap<_, _> = parent.map(inherit).unwrap_or_default();
    for (property, rest) in reader.settings.under(&[PREFIX, path, ".user-settings."].concat()) {
        let Some((user, after)) = rest.split_once(".weight").filter(|(user, _)| !user.is_empty()) else { continue };
        if reader.release.weighs_any_user_name() || user.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            let value = reader.expand(View::Scheduler, property);
            match java::float(&value.text) {
                Some(weight) => _ = weights.insert([user, after].concat(), Sourced::new(weight, property)),
                None => reader.refuse_number(&value, Kind::Float),
            }
        }
    }
    weights
}

/// Entries look like `[user=ann group=eng max_priority=5 default_priority=1]`; text outside brackets is passed over.
fn check_priority_acl(reader: &mut Reader, path: &str) {
    let Some(value) = reader.value(&keys::PRIORITY_ACL, At::Queue(path)) else { return };
    let entries = value.text.split(']').filter_map(|part| Some(java::trim(part.split_once('[')?.1)));
    if let Some((entry, fault)) =
        entries.filter(|entry| !entry.is_empty()).find_map(|entry| Some((entry, entry_fault(entry)?)))
    {
        let help = "write each entry as [user=NAME group=NAME max_priority=N default_priority=N]; it needs \
                    max_priority, and user or group";
        reader.refuse_value(&value, Refusal::PriorityAcl, &format!("in which [{entry}] {fault}"), help);
    }
}

fn entry_fault(entry: &str) -> Option<String> {
    let (mut has_name, mut has_maximum) = (false, false);
    for item in entry.split(' ') {
        let mut sides = java::split(item, '=');
        let Some((name, text)) = sides.next().zip(sides.next()) else { continue };
        match java::trim(name).to_ascii_lowercase().as_str() {
            "user" | "group" => has_name = true,
            "max_priority" | "default_priority" if java::plain_integer::<i32>(text).is_none() => {
                return Some(format!("has {}, which is not a whole number", quoted(text)));
            }
            "max_priority" => has_maximum = true,
            "default_priority" => {}
            _ => return Some(format!("has the unknown field {}", quoted(name))),
        }
    }
    let missing = [(has_maximum, "has no max_priority"), (has_name, "names no user or group")];
    missing.into_iter().find(|(has, _)| !has).map(|(_, fault)| fault.to_owned())
}
