//! Adds people to a queue's `acl_submit_applications`, and takes them out.

use super::Person;
use super::draft::Draft;
use crate::diagnostic::words::shell_word;
use crate::error::{TenantError, Unreadable};
use crate::hadoop::keys;
use crate::queues::{Acl, Config, Queue, Right};
use crate::settings::List;

pub fn allow(draft: &mut Draft, path: &str, person: &Person) -> Result<(), Unreadable> {
    let note = draft.change(|stage, file| {
        let own = &stage.config.named(path)?.acl(Right::Submit).value;
        if lists(own, person, &[]) {
            return Ok(format!("The ACL of {path} lets {person} submit already."));
        }
        let mut names = Acl::default();
        match person {
            Person::User(name) => names.users.insert(name.clone()),
            Person::Group(name) => names.groups.insert(name.clone()),
        };
        let key = keys::SUBMIT_ACL.on(path);
        file.set(&key, &with_names(&file.value(&key, stage.config.profile), &names));
        Ok(format!("The ACL of {path} now lets {person} submit."))
    })?;
    draft.note(note);
    Ok(())
}

pub fn disallow(draft: &mut Draft, path: &str, person: &Person) -> Result<(), Unreadable> {
    draft.change(|stage, file| {
        let own = &stage.config.named(path)?.acl(Right::Submit).value;
        if own.everyone || !lists(own, person, &[]) {
            return Err(TenantError::NotInAcl {
                path: path.to_owned(),
                person: person.to_string(),
                acl: own.to_string(),
            }
            .into());
        }
        let key = keys::SUBMIT_ACL.on(path);
        let mut lists = lists_of(&file.value(&key, stage.config.profile));
        let (list, name) = match person {
            Person::User(name) => (&mut lists[0], name),
            Person::Group(name) => (&mut lists[1], name),
        };
        list.change(|item| (item != name).then(|| item.to_owned()));
        file.set(&key, &acl_text(&lists));
        Ok(())
    })?;
    draft.note(format!("The ACL of {path} no longer names {person}."));
    let now = draft.now();
    if let Some((holder, right)) = way_in(&now.config, now.config.named(path)?, person, groups(draft, person)) {
        let acl = &holder.acl(right).value;
        draft.note(format!(
            "But {} of {} still lets {person} submit there, since it lets in {acl}.",
            right.key().name,
            holder.path
        ));
    }
    Ok(())
}

/// A mapping that sends people to a queue which refuses them gets all of their jobs rejected.
pub fn note_refused(draft: &mut Draft) {
    let now = draft.now();
    let config = &now.config;
    let is_checked = config.cluster.acls_enabled.value || !config.cluster.acls_enabled.origin.is_known(&now.settings);
    for (person, path) in std::mem::take(&mut draft.mapped) {
        let Some(queue) =
            config.at_path(&path).filter(|it| it.is_leaf() && is_checked && config.cluster.authorizer.is_none())
        else {
            continue;
        };
        if way_in(config, queue, &person, groups(draft, &person)).is_none() {
            let flag = shell_word(&format!("{path}={}", person.flag_value()));
            draft.note(format!("No ACL of {path} or above it names {person}, whose jobs may be rejected there; --allow {flag} lets them in."));
        }
    }
}

fn groups<'d>(draft: &Draft<'d>, person: &Person) -> &'d [String] {
    match person {
        Person::User(name) => draft.users.get(name).map_or(&[], Vec::as_slice),
        Person::Group(_) => &[],
    }
}

fn lists(acl: &Acl, person: &Person, groups: &[String]) -> bool {
    match person {
        Person::User(name) => acl.allows(name, groups),
        Person::Group(name) => acl.everyone || acl.groups.contains(name),
    }
}

/// The nearest list that lets the person submit to the queue.
fn way_in<'c>(config: &'c Config, queue: &'c Queue, person: &Person, groups: &[String]) -> Option<(&'c Queue, Right)> {
    let mut all = config.acl_holders(queue).flat_map(|holder| [(holder, Right::Submit), (holder, Right::Administer)]);
    all.find(|(holder, right)| lists(&holder.acl(*right).value, person, groups))
}

/// An ACL's users and its groups. The first space parts them.
fn lists_of(text: &str) -> [List; 2] {
    let (users, groups) = text.split_once(' ').unwrap_or((text, ""));
    [users, groups].map(List::of)
}

/// A lone space is nobody, where no value at all would be Hadoop's default.
fn acl_text(lists: &[List; 2]) -> String {
    match lists.each_ref().map(List::to_string) {
        [users, groups] if groups.is_empty() && !users.is_empty() => users,
        [users, groups] => format!("{users} {groups}"),
    }
}

/// The text of an ACL with more names. Those that it has keep their order.
pub fn with_names(text: &str, names: &Acl) -> String {
    let mut lists = lists_of(text);
    for (list, names) in lists.iter_mut().zip([&names.users, &names.groups]) {
        for name in names {
            list.insert(None, name);
        }
    }
    acl_text(&lists)
}
