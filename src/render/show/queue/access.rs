//! Who may use a queue, and who is sent there.

use crate::diagnostic::words;
use crate::queues::placement::{Action, Fallback, Mapping, Subject};
use crate::queues::{Acl, Enforcement, Grant, Queue, Right};
use crate::render::show::layout::Page;

pub fn rights(page: &mut Page, queue: &Queue) {
    let shown = page.shown;
    let access = shown.access();
    page.heading("Access");
    if let Some(remark) = shown.about_enforcement(Right::Submit) {
        page.line("  ", &remark);
    }
    if matches!(access.enforcement(Right::Submit), Enforcement::Elsewhere | Enforcement::Unseen) {
        return;
    }
    let mut has_templates = false;
    for (name, right) in [("submit", Right::Submit), ("administer", Right::Administer)] {
        let grants = access.grants(queue, right);
        has_templates |= grants.iter().any(Grant::is_of_created_queue);
        let mut lines: Vec<String> =
            grants.iter().map(|grant| format!("{}, by {}", grant.acl.value, shown.source_of(grant))).collect();
        let listed = Acl::of_grants(&grants);
        if lines.is_empty() {
            lines.push("nobody".to_owned());
        } else if !shown.input.users.is_empty() {
            let named = shown.input.users.iter().filter(|(user, groups)| listed.allows(user, groups));
            let named = words::list(named.map(|(user, _)| user), "and");
            lines.push(format!("of the known users: {}", if named.is_empty() { "none" } else { &named }));
        }
        page.facts(name, lines);
    }
    if has_templates {
        page.line("  ", shown.about_templates());
    }
}

pub fn mappings(page: &mut Page, queue: &Queue) {
    if !queue.takes_applications() {
        return;
    }
    let config = page.shown.config;
    let all = &config.placement.mappings;
    page.heading("Mappings that lead here");
    let is_fallback = config.default_queue().is_some_and(|default| default.id == queue.id);
    let falls_back = |mapping: &Mapping| mapping.fallback == Fallback::DefaultQueue && mapping.is_computed();
    let mut lines = Vec::new();
    for (at, (mapping, shadow)) in all.iter().zip(config.placement.shadows()).enumerate() {
        let when = match mapping.can_reach(config, queue) {
            true if mapping.is_computed() => ", when that comes to this queue",
            true => "",
            false if is_fallback && falls_back(mapping) => ", which can fall back to this queue",
            false => continue,
        };
        let when =
            shadow.map_or(when.to_owned(), |earlier| format!(", but never reached: {} matches first", earlier + 1));
        lines.push((
            format!("  {}. ", at + 1),
            format!("{}{when} ({})", describe(mapping), page.shown.place(mapping.span)),
        ));
    }
    for (number, line) in &lines {
        page.line(number, line);
    }
    let remark = match (lines.is_empty(), config.placement.overrides.value) {
        (true, _) if is_fallback => "None, but an application that names no queue and matches no mapping comes here.",
        (true, _) => "None.",
        (false, true) => "The first mapping that matches wins, even over a queue that the application names.",
        (false, false) => {
            "The first mapping that matches wins, unless the application names a queue other than default."
        }
    };
    page.line("  ", remark);
}

pub fn describe(mapping: &Mapping) -> String {
    let who = match &mapping.subject {
        Subject::AnyUser => "every user".to_owned(),
        Subject::User(name) => format!("user {name}"),
        Subject::Group(name) => format!("group {name}"),
        Subject::Application(name) => format!("application {name}"),
    };
    match &mapping.action {
        Action::Place { target, .. } => format!("{who} → {target}"),
        Action::SetDefault(target) => format!("{who} has {target} as the default queue"),
        Action::Reject => format!("{who} is rejected"),
    }
}
