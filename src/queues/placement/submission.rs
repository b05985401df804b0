//! What the mappings are asked about one submission, and what they answer.

use crate::hadoop::java;

pub(super) const PLACEHOLDERS: [&str; 6] =
    ["%user", "%primary_group", "%secondary_group", "%application", "%specified", "%default"];

#[derive(Clone, Copy)]
pub struct Applicant<'a> {
    pub user: &'a str,
    /// The primary one first.
    pub groups: &'a [String],
    pub application: &'a str,
    pub queue: &'a str,
}

/// A mapping's answer. The leaf need not exist yet.
#[derive(Clone, Debug)]
pub struct Placed {
    pub parent: Option<String>,
    pub leaf: String,
}

impl Placed {
    pub(super) fn at(path: &str) -> Self {
        let (parent, leaf) = path.rsplit_once('.').map_or((None, path), |(parent, leaf)| (Some(parent), leaf));
        Self { parent: parent.map(|parent| java::trim(parent).to_owned()), leaf: java::trim(leaf).to_owned() }
    }

    pub fn path(&self) -> String {
        self.parent.as_ref().map_or(self.leaf.clone(), |parent| format!("{parent}.{}", self.leaf))
    }
}

/// The mapping that rejects a submission, as a message names it.
#[derive(Clone, Debug)]
pub struct Misplaced(pub String);

/// A user or group as part of a path, in which a dot would begin another level.
pub fn queue_name(name: &str) -> String {
    name.replace('.', "_dot_")
}
