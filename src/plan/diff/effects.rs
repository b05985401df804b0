//! The changes that nobody typed.

use std::collections::BTreeSet;

use super::{Change, ChangeKind, Diff, LimitKind};
use crate::hadoop::{Partition, Resources};
use crate::plan::Side;
use crate::queues::placement::{Applicant, Subject};
use crate::queues::{Acl, Config, Limits, Load, Queue, Right};
use crate::wording::Scale;

const SUBMIT: &str = "may_submit";
const ADMINISTER: &str = "may_administer";

/// Stand for a user, a group and an application that no mapping names.
const STRANGER: [&str; 3] = ["USER", "GROUP", "APPLICATION"];

#[derive(PartialEq)]
enum Figure {
    Size(Resources),
    Count(i32),
}

impl Figure {
    fn text(&self, scale: Scale) -> String {
        match self {
            Self::Size(size) => scale.inline(size),
            Self::Count(count) => count.to_string(),
        }
    }
}

/// The sizes and limits that `show` has.
fn figures(scale: Scale, queue: &Queue, label: &Partition) -> Vec<(LimitKind, Figure)> {
    let part = scale.sizing.part(queue, label);
    let mut all = Vec::with_capacity(6);
    all.extend([
        (LimitKind::Guaranteed, Figure::Size(part.guaranteed.clone())),
        (LimitKind::Maximum, Figure::Size(part.maximum.clone())),
    ]);
    if let Some(limits) = Limits::of(scale.config, scale.sizing, queue) {
        all.push((LimitKind::AmLimit, Figure::Size(limits.am_limit(label, Load::Busy))));
        all.push((LimitKind::UserLimit, Figure::Size(limits.user_most(label, Load::Idle, 1))));
        if label.is_default() && !scale.lacks_nodes_for(queue) {
            all.push((LimitKind::Applications, Figure::Count(limits.applications())));
            all.push((LimitKind::ApplicationsPerUser, Figure::Count(limits.applications_per_user())));
        }
    }
    all
}

/// Those that differ in `show`'s words.
pub fn limits(sides: [&Side; 2], queues: [&Queue; 2]) -> Vec<Change> {
    let labels: BTreeSet<&Partition> =
        queues.iter().flat_map(|queue| &queue.shares).map(|share| &*share.label).collect();
    let mut changes = Vec::new();
    for label in labels.into_iter().filter(|_| !queues[1].is_root()) {
        let [Some(before), Some(after)] = sides.map(|side| side.sizes.as_ref()) else { continue };
        let was = before.scale(label);
        let is = after.scale_after(was, label);
        let is_alike = was.reads_as(is);
        let both = figures(was, queues[0], label).into_iter().zip(figures(is, queues[1], label));
        for ((limit, old), (_, new)) in both.filter(|(old, new)| !is_alike || old != new) {
            let texts = [Some(old.text(was)), Some(new.text(is))];
            if texts[0] != texts[1] {
                let change = Change::new(Some(&queues[1].path), ChangeKind::Limit, Some(limit.name()), texts);
                changes.push(Change { limit: Some(limit), partition: label.to_owned(), ..change });
            }
        }
    }
    changes
}

pub fn outline(side: &Side, queue: &Queue) -> Option<String> {
    let scale = side.sizes.as_ref()?.scale(Partition::DEFAULT);
    let part = scale.sizing.part(queue, Partition::DEFAULT);
    Some(format!("guarantee {}, maximum {}", scale.inline(&part.guaranteed), scale.inline(&part.maximum)))
}

/// Everyone who has a right in some of `queues`: by its lists, those above it, or those that it gives what it creates.
fn holders(config: &Config, queues: &[Queue], rights: &[Right]) -> Acl {
    let mut all = Acl::default();
    for queue in queues {
        let given =
            queue.templates.iter().filter(|template| rights.iter().any(|right| template.key == right.key().name));
        all = given.fold(all, |all, template| all.with(&Acl::parse(&template.value.value)));
        let lists = config.acl_holders(queue).flat_map(|holder| rights.iter().map(|&right| &holder.acl(right).value));
        all = lists.filter(|list| !list.is_nobody()).fold(all, Acl::with);
    }
    all
}

pub fn access(sides: [&Side; 2], queues: [&Queue; 2], diff: &mut Diff) {
    let [Some(old), Some(new)] = sides.map(|side| side.config) else { return };
    if !queues.into_iter().any(Queue::takes_applications) {
        return;
    }
    // A leaf that becomes a parent lives on in the queues below it.
    let homes = [(old, queues[0]), (new, queues[1])].map(|(config, queue)| {
        if queue.takes_applications() { std::slice::from_ref(queue) } else { config.subtree(queue) }
    });
    let rights =
        [(SUBMIT, "submit", &[Right::Submit, Right::Administer][..]), (ADMINISTER, "administer", &[Right::Administer])];
    for (name, verb, rights) in rights {
        let before = holders(old, homes[0], rights);
        let after = holders(new, homes[1], rights);
        let beyond = |own: &Acl, other: &Acl| match (own.everyone, other.everyone) {
            (_, true) => None,
            (true, _) if other.is_nobody() => Some("everyone".to_owned()),
            (true, _) => Some(format!("everyone but {other}")),
            _ => Some(own.without(other)).filter(|rest| !rest.is_nobody()).map(|rest| rest.to_string()),
        };
        let gains = beyond(&after, &before);
        let loses = beyond(&before, &after);
        let gains = gains.map(|who| format!("{who} may now {verb}"));
        let loses = loses.map(|who| format!("{who} may no longer {verb}"));
        diff.opened.extend(gains.clone().map(|what| (queues[1].path.clone(), what)));
        let mut meaning = gains.into_iter().chain(loses).collect::<Vec<_>>().join("; ");
        if meaning.is_empty() {
            continue;
        } else if new.cluster.authorizer.is_some() {
            meaning += " (by these lists; access is decided elsewhere)";
        } else if !new.cluster.acls_enabled.value && sides[1].settings.has_site {
            meaning += " (ACLs are not enforced)";
        }
        let is_typed = rights.iter().any(|&right| queues[0].acl(right).value != queues[1].acl(right).value);
        let change = Change::new(
            Some(&queues[1].path),
            ChangeKind::Access,
            Some(name),
            [before, after].map(|acl| Some(acl.to_string())),
        );
        diff.changes.push(Change { meaning: Some(meaning), is_inherited: !is_typed, ..change });
    }
}

/// Where a submission that names no queue lands: for each known user, and for whoever a mapping names.
pub fn placements<'a>(sides: [&Side<'a>; 2]) -> Vec<Change> {
    let [Some(old), Some(new)] = sides.map(|side| side.config) else { return Vec::new() };
    let [user, group, application] = STRANGER;
    let known = sides[1].users;
    let subjects =
        || [old, new].into_iter().flat_map(|config| &config.placement.mappings).map(|mapping| &mapping.subject);
    let has_groups = subjects().any(|subject| matches!(subject, Subject::Group(_)));
    let as_user = |name| match known.get(name) {
        Some(groups) => (format!("user {name}"), name, groups.clone(), application),
        None if has_groups => {
            (format!("user {name}, if in no mapped group"), name, vec![group.to_owned()], application)
        }
        None => (format!("user {name}"), name, vec![group.to_owned()], application),
    };
    let probe = |subject: &'a Subject| match subject {
        Subject::User(name) => Some(as_user(name.as_str())),
        Subject::Group(name) => Some((format!("group {name}"), user, vec![name.clone()], application)),
        Subject::Application(name) => {
            Some((format!("application {name}"), user, vec![group.to_owned()], name.as_str()))
        }
        Subject::AnyUser => None,
    };
    let named: BTreeSet<_> = subjects().filter_map(probe).chain(known.keys().map(|name| as_user(name))).collect();
    let others = if named.is_empty() { "anyone" } else { "anyone else" };
    let change = |(who, user, groups, application): (String, &str, Vec<String>, &str)| {
        let applicant = Applicant { user, groups: &groups, application, queue: "default" };
        let places = [old, new].map(|config| Some(landing(config, applicant)));
        (places[0] != places[1]).then(|| Change::new(None, ChangeKind::Placement, Some(&who), places))
    };
    named
        .into_iter()
        .chain([(others.to_owned(), user, vec![group.to_owned()], application)])
        .filter_map(change)
        .collect()
}

fn landing(config: &Config, applicant: Applicant) -> String {
    let Ok(placed) = config.place(applicant) else { return "rejected".to_owned() };
    let name = placed.as_ref().map_or(applicant.queue.to_owned(), |placed| placed.path());
    let found = |name: &str| config.find_as_hadoop(name).one();
    let by_leaf = || found(&placed.as_ref().filter(|_| !config.profile.submits_by_mapped_path())?.leaf);
    let to_create = || {
        let mut splits = name.rmatch_indices('.').map(|(at, _)| name.split_at(at));
        let (parent, rest) = splits.find_map(|(parent, rest)| Some((found(parent)?, rest)))?;
        config.lineage(parent).any(Queue::creates_queues).then(|| format!("{}{rest}", parent.path))
    };
    match found(&name).or_else(by_leaf) {
        Some(queue) => Some(queue.path.clone()).filter(|_| queue.is_leaf()),
        None => to_create(),
    }
    .unwrap_or_else(|| "rejected".to_owned())
}
