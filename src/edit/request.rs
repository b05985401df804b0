//! What the operator asks `edit` to do.

use crate::queues::placement::Subject;

pub struct Request<'a> {
    /// They are carried out in this order, and each names queues as the earlier ones have left them.
    pub operations: &'a [Operation],
    /// The only siblings that give or take the difference of an added or resized queue, if any are named.
    pub from: &'a [String],
    /// The only siblings that take the share of a removed queue, if any are named.
    pub to: &'a [String],
    /// Siblings that neither give nor take.
    pub kept: &'a [String],
    /// The queue whose limits an added one gets.
    pub like: Option<&'a str>,
    /// The partition in which shares are added or resized.
    pub partition: Option<&'a str>,
    pub allowed: &'a [Grant],
    pub disallowed: &'a [Grant],
    pub mapped: &'a [Grant],
    pub unmapped: &'a [Grant],
}

#[derive(Clone, Debug)]
pub enum Operation {
    Add(String, Share),
    Resize(String, Share),
    Remove(String),
    /// A queue and its new name.
    Rename(String, String),
    /// A queue and its new parent.
    Move(String, String),
    /// A leaf, and the names of its parts with their percentages.
    Split(String, Vec<(String, f64)>),
    Migrate(Migration),
}

#[derive(Clone, Debug)]
pub enum Share {
    /// Of the parent. The siblings give or take the difference.
    Percent(f64),
    /// A weight, absolute resources or a vector, which is written as it is. The siblings' capacities stay.
    Written(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Migration {
    Weights,
    Percentages,
    JsonMappings,
}

/// Some people, for a queue's ACL or for mappings to it.
#[derive(Clone, Debug)]
pub struct Grant {
    /// `None` for the one queue that the command is about.
    pub queue: Option<String>,
    pub people: Vec<Person>,
}

#[derive(Clone, Debug)]
pub enum Person {
    User(String),
    Group(String),
}

impl Person {
    pub fn subject(&self) -> Subject {
        match self {
            Self::User(name) => Subject::User(name.clone()),
            Self::Group(name) => Subject::Group(name.clone()),
        }
    }

    /// As a flag takes it.
    pub fn flag_value(&self) -> String {
        match self {
            Self::User(name) => format!("u:{name}"),
            Self::Group(name) => format!("g:{name}"),
        }
    }
}

impl std::fmt::Display for Person {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&crate::plan::mapping_text::who(&self.subject()))
    }
}
