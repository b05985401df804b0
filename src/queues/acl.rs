//! Access control lists.

use std::collections::BTreeSet;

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
