//! Who gains or loses the right to use a queue, by its own lists or those above it.

use super::submitters::Users;
use super::{Change, ChangeKind, Diff, Trend};
use crate::plan::Side;
use crate::queues::{Acl, Config, Queue, Right};

const SUBMIT: &str = "may_submit";
const ADMINISTER: &str = "may_administer";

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

/// Of the users who are no longer named, those whom a known group still lets in, and whether an unknown one may do so.
fn through_groups(before: &Acl, after: &Acl, known: &Users) -> (Acl, bool) {
    let unnamed = || before.users.difference(&after.users);
    let kept = unnamed().filter(|user| known.get(*user).is_some_and(|groups| after.allows(user, groups)));
    let may_keep = !after.groups.is_empty() && unnamed().any(|user| !known.contains_key(user));
    (Acl { users: kept.cloned().collect(), ..Acl::default() }, may_keep)
}

pub fn compare(sides: [&Side; 2], queues: [&Queue; 2], diff: &mut Diff) {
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
        let (kept, may_keep) = through_groups(&before, &after, sides[1].users);
        let loses = beyond(&before.without(&kept), &after);
        let trend = Trend { rises: gains.is_some(), falls: loses.is_some() };
        let gains = gains.map(|who| format!("{who} may now {verb}"));
        let unless = if may_keep { ", except through a group" } else { "" };
        let loses = loses.map(|who| format!("{who} may no longer {verb}{unless}"));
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
        diff.changes.push(Change { meaning: Some(meaning), is_inherited: !is_typed, trend, ..change });
    }
}
