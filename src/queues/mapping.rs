//! Queue mappings as they are set. Both of Hadoop's formats become one list of [`Mapping`]s.

use std::fmt;

use super::Sourced;
use crate::diagnostic::Span;
use crate::settings::PropertyId;

#[derive(Clone, Debug, Default)]
pub struct Placement {
    /// In the order in which they are tried.
    pub mappings: Vec<Mapping>,
    /// Mappings apply even to an application that names a queue.
    pub overrides: Sourced<bool>,
}

#[derive(Clone, Debug)]
pub struct Mapping {
    pub subject: Subject,
    pub action: Action,
    /// What happens when the target turns out not to exist.
    pub fallback: Fallback,
    /// Fields of a JSON rule that Hadoop passes over.
    pub unknown_fields: Vec<String>,
    /// How a message names it.
    pub name: String,
    pub property: PropertyId,
    pub span: Span,
}

impl Mapping {
    pub fn turns_on_groups(&self) -> bool {
        let has_group = |target: &str| target.contains("%primary_group") || target.contains("%secondary_group");
        matches!(self.subject, Subject::Group(_)) || self.target().is_some_and(has_group)
    }

    /// The queue that it names, with any placeholders. A rule that rejects has none.
    pub fn target(&self) -> Option<&str> {
        match &self.action {
            Action::Place { target, .. } | Action::SetDefault(target) => Some(target),
            Action::Reject => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    AnyUser,
    User(String),
    Group(String),
    Application(String),
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AnyUser => write!(f, "every user"),
            Self::User(name) => write!(f, "user {name}"),
            Self::Group(name) => write!(f, "group {name}"),
            Self::Application(name) => write!(f, "application {name}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// The target may hold placeholders such as `%user`.
    Place {
        target: String,
        create: bool,
    },
    SetDefault(String),
    Reject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fallback {
    NextRule,
    DefaultQueue,
    Reject,
}
