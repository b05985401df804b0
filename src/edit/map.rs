//! Adds and removes the mapping of a user or a group.

use super::draft::Draft;
use super::{Person, follow};
use crate::diagnostic::words;
use crate::error::{TenantError, Unreadable};
use crate::plan::mapping_text;
use crate::queues::placement::{Action, Applicant, Fallback, Mapping, Subject, queue_name};
use crate::queues::{Config, Queue};

/// Stands for any member of a group, when a new mapping is tried.
const MEMBER: &str = "somebody";

pub fn map(draft: &mut Draft, path: &str, person: &Person) -> Result<(), Unreadable> {
    let subject = person.subject();
    let is_own = |mapping: &Mapping| mapping.subject == subject && decides(mapping) && mapping.action != Action::Reject;
    let replaced = take_out(draft, &|_, mapping| is_own(mapping))?;
    let (user, groups) = match person {
        Person::User(user) => (user.as_str(), draft.users.get(user).cloned()),
        Person::Group(group) => (MEMBER, Some(vec![group.clone()])),
    };
    let known = groups.as_deref().filter(|_| matches!(person, Person::User(_)));
    let note = draft.change(|stage, file| {
        let config = &stage.config;
        let target = target(config, config.named(path)?, person)?;
        let all = &config.placement.mappings;
        let before = all.iter().position(|other| could_take(other, &subject, known));
        mapping_text::insert(file, (config, &stage.settings), before, &subject, &target);
        let place = before
            .map_or(String::new(), |at| format!(", ahead of the mapping of {}", mapping_text::who(&all[at].subject)));
        let which =
            if config.placement.overrides.value { "whatever queue they name" } else { "when they name no queue" };
        Ok(format!("Jobs of {person} go to {target} {which}{place}."))
    })?;
    draft.note(note);
    if !replaced.is_empty() {
        draft.note(format!("That replaces the mapping to {}.", words::list(replaced, "and")));
    }
    let now = draft.now();
    let groups = groups.unwrap_or_else(|| vec![user.to_owned()]);
    let landing = now.config.mapped(Applicant { user, groups: &groups, application: "", queue: "default" });
    let mapping = landing.as_ref().ok().and_then(Option::as_ref).map(|(_, mapping)| mapping);
    if !mapping.is_some_and(|it| {
        it.subject == subject && it.can_reach(&now.config, now.config.named(path).unwrap_or(now.config.root()))
    }) {
        let cause = landing.err().map(|misplaced| format!("{} rejects them", misplaced.0));
        return Err(TenantError::NotReached {
            person: person.to_string(),
            path: path.to_owned(),
            release: now.config.profile.to_string(),
            cause,
        }
        .into());
    }
    draft.mapped.push((person.clone(), path.to_owned()));
    Ok(())
}

pub fn unmap(draft: &mut Draft, path: &str, person: &Person) -> Result<(), Unreadable> {
    let subject = person.subject();
    let leads_there = |config: &Config, mapping: &Mapping| {
        mapping.target().and_then(|target| follow::anchor(config, target)).is_some_and(|(it, _)| it.path == path)
    };
    if take_out(draft, &|config, mapping| mapping.subject == subject && leads_there(config, mapping))?.is_empty() {
        return Err(TenantError::NotMapped { person: person.to_string(), path: path.to_owned() }.into());
    }
    draft.note(format!("The mapping of {person} to {path} is removed."));
    Ok(())
}

/// Returns the targets that they had.
fn take_out(draft: &mut Draft, is_meant: &dyn Fn(&Config, &Mapping) -> bool) -> Result<Vec<String>, Unreadable> {
    draft.change(|stage, file| {
        let meant = stage.config.placement.mappings.iter().enumerate().filter(|(_, it)| is_meant(&stage.config, it));
        let changes = Vec::from_iter(meant.map(|(at, mapping)| (at, mapping, None)));
        mapping_text::change(file, (&stage.config, &stage.settings), &changes);
        Ok(changes.iter().filter_map(|(_, mapping, _)| mapping.target().map(String::from)).collect())
    })
}

/// Under a parent that creates queues, each user gets a leaf of their own.
fn target(config: &Config, queue: &Queue, person: &Person) -> Result<String, TenantError> {
    let targets = || config.placement.mappings.iter().filter_map(Mapping::target);
    let likes_short =
        !config.profile.has_mapping_rules() || targets().count() > 0 && !targets().any(|it| it.starts_with("root."));
    let name = follow::name_for_mapping(config, queue, likes_short);
    match person {
        _ if queue.is_leaf() => Ok(name.to_owned()),
        _ if !queue.creates_queues() => Err(TenantError::MapToParent { path: queue.path.clone() }),
        // Older releases leave `%user` as it is in a mapping for one user.
        Person::User(user) if !config.profile.has_mapping_rules() => Ok(format!("{name}.{}", queue_name(user))),
        _ => Ok(format!("{name}.%user")),
    }
}

/// Whether it can settle a job that names no queue.
fn decides(mapping: &Mapping) -> bool {
    match &mapping.action {
        Action::Place { target, .. } => target != "%specified" || mapping.fallback != Fallback::NextRule,
        Action::SetDefault(_) => false,
        Action::Reject => true,
    }
}

/// Whether a mapping would get to these people first. Any group may have some of them in it, unless the user's groups
/// are known. A rule that rejects a group stays ahead, and so does one for a single user or application.
fn could_take(mapping: &Mapping, people: &Subject, groups: Option<&[String]>) -> bool {
    let is_for_them = match &mapping.subject {
        Subject::AnyUser => true,
        Subject::Application(name) => name == "%application",
        Subject::Group(group) => mapping.action != Action::Reject && groups.is_none_or(|all| all.contains(group)),
        Subject::User(_) => false,
    };
    is_for_them && decides(mapping) && mapping.subject != *people
}
