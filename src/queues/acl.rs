//! Access control lists, and how they pass down the tree.

use std::collections::BTreeSet;
use std::fmt;

use super::{Config, Origin, Queue, Sourced, lineage};
use crate::diagnostic::words;
use crate::hadoop::{Key, java, keys};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Acl {
    pub everyone: bool,
    pub users: BTreeSet<String>,
    pub groups: BTreeSet<String>,
}

impl Acl {
    /// The first space parts users from groups, and a lone asterisk on either side is everyone.
    pub fn parse(text: &str) -> Self {
        let (users, groups) = text.split_once(' ').unwrap_or((text, ""));
        if [users, groups].map(java::trim).contains(&"*") {
            return Self { everyone: true, ..Self::default() };
        }
        let [users, groups] = [users, groups].map(|names| java::trimmed_list(names).map(String::from).collect());
        Self { everyone: false, users, groups }
    }

    pub fn allows(&self, user: &str, groups: &[String]) -> bool {
        self.everyone || self.users.contains(user) || groups.iter().any(|group| self.groups.contains(group))
    }

    /// Those whom either list names.
    pub fn with(mut self, other: &Self) -> Self {
        self.users.extend(other.users.iter().cloned());
        self.groups.extend(other.groups.iter().cloned());
        if self.everyone || other.everyone { Self { everyone: true, ..Self::default() } } else { self }
    }

    /// The names that the other lacks.
    pub fn without(&self, other: &Self) -> Self {
        Self { everyone: false, users: &self.users - &other.users, groups: &self.groups - &other.groups }
    }

    /// As a file would have it.
    pub fn text(&self) -> String {
        let [users, groups] = [&self.users, &self.groups].map(|names| Vec::from_iter(names.clone()).join(","));
        match (self.everyone, groups.is_empty() && !users.is_empty()) {
            (true, _) => "*".to_owned(),
            (_, true) => users,
            _ => format!("{users} {groups}"),
        }
    }

    pub fn is_nobody(&self) -> bool {
        !self.everyone && self.users.is_empty() && self.groups.is_empty()
    }
}

impl fmt::Display for Acl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = |noun, names: &BTreeSet<String>| {
            let plural = if names.len() == 1 { "" } else { "s" };
            let all: Vec<&str> = names.iter().map(String::as_str).collect();
            (!names.is_empty()).then(|| format!("{noun}{plural} {}", all.join(", ")))
        };
        match (self.everyone, self.is_nobody()) {
            (true, _) => f.write_str("everyone"),
            (_, true) => f.write_str("nobody"),
            _ => {
                let parts = [named("user", &self.users), named("group", &self.groups)];
                f.write_str(&words::list(parts.into_iter().flatten(), "and"))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Right {
    Submit,
    /// Whoever may administer a queue may also submit to it.
    Administer,
}

impl Right {
    pub fn key(self) -> &'static Key {
        match self {
            Self::Submit => &keys::SUBMIT_ACL,
            Self::Administer => &keys::ADMINISTER_ACL,
        }
    }
}

impl Queue {
    pub fn acl(&self, right: Right) -> &Sourced<Acl> {
        const fn unset(everyone: bool) -> Sourced<Acl> {
            Sourced {
                value: Acl { everyone, users: BTreeSet::new(), groups: BTreeSet::new() },
                origin: Origin::Default,
            }
        }
        static OPEN: Sourced<Acl> = unset(true);
        static CLOSED: Sourced<Acl> = unset(false);
        self.acls[right as usize].as_deref().unwrap_or(if self.is_root() { &OPEN } else { &CLOSED })
    }
}

impl Config {
    /// The queues whose lists count for `queue`, nearest first. Hadoop finds them by cutting the path at each dot.
    pub fn acl_holders<'c>(&'c self, queue: &'c Queue) -> impl Iterator<Item = &'c Queue> {
        // It never forgets the lists of an orphan's parent.
        let removed = move |path: &str| self.parent(queue).filter(|parent| parent.is_removed && parent.path == path);
        lineage(&queue.path)
            .filter_map(move |path| self.at_path(path).filter(|it| !self.is_hidden(it)).or_else(|| removed(path)))
    }

    /// Whether a list of this one kind names the user, enforced or not.
    pub fn lists(&self, queue: &Queue, right: Right, user: &str, groups: &[String]) -> bool {
        self.acl_holders(queue).any(|holder| holder.acl(right).value.allows(user, groups))
    }
}
