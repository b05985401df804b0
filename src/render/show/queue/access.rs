//! Who may use a queue, and who is sent there.

use super::page::Page;
use crate::diagnostic::words;
use crate::hadoop::keys;
use crate::queues::placement::{Action, Fallback, Mapping, Subject};
use crate::queues::{Queue, Right};

pub fn rights(page: &mut Page, queue: &Queue) {
    let config = page.shown.config;
    let input = page.shown.input;
    let switch = keys::ACLS_ENABLED.name;
    let enabled = config.cluster.acls_enabled;
    if let Some(authorizer) = &config.cluster.authorizer {
        page.heading("Access: decided elsewhere");
        return page.line(
            "  ",
            &format!("{} ({}) decides, not these ACLs alone.", authorizer.value, page.origin(authorizer.origin)),
        );
    }
    page.heading(&match (enabled.value, enabled.origin.is_known(&input.settings)) {
        (true, _) => "Access".to_owned(),
        (false, true) => format!("Access: not enforced, since {switch} is off"),
        (false, false) => format!("Access: enforced only if {switch} is on, which was not given"),
    });
    for (name, rights) in [("submit", &[Right::Submit, Right::Administer][..]), ("administer", &[Right::Administer])] {
        let lists = rights
            .iter()
            .flat_map(|&right| config.acl_holders(queue).map(move |holder| (holder, right, holder.acl(right))));
        let grants = lists.filter(|(.., acl)| !acl.value.is_nobody()).map(|(holder, right, acl)| {
            let how = if right == rights[0] { "through" } else { "by administering" };
            format!("{}, {how} {} ({})", acl.value, holder.path, page.origin(acl.origin))
        });
        let mut lines: Vec<String> = grants.collect();
        if lines.is_empty() {
            lines.push("nobody".to_owned());
        } else if !input.users.is_empty() {
            let may = input
                .users
                .iter()
                .filter(|(user, groups)| rights.iter().any(|&right| config.lists(queue, right, user, groups)));
            let may: Vec<&String> = may.map(|(user, _)| user).collect();
            lines.push(format!(
                "of the known users: {}",
                if may.is_empty() { "none".to_owned() } else { words::list(may, "and") }
            ));
        }
        for (at, line) in lines.iter().enumerate() {
            page.fact(if at == 0 { name } else { "" }, line);
        }
    }
    let admins = &config.cluster.admin_acl;
    if !admins.value.is_nobody() {
        page.fact(
            "kill",
            &format!(
                "its owner, the queue's administrators and, through {}, {} ({})",
                keys::ADMIN_ACL.name,
                admins.value,
                page.origin(admins.origin)
            ),
        );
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
        lines.push((format!("  {}. ", at + 1), format!("{}{when} ({})", describe(mapping), page.place(mapping.span))));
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

fn describe(mapping: &Mapping) -> String {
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
