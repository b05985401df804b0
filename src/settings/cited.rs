//! A setting that an answer rests on, and its line.

use super::{PropertyId, Settings, View};
use crate::hadoop::{Key, Profile, Scope};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cited {
    /// In full, as it is written or would be.
    pub key: String,
    pub value: String,
    pub is_default: bool,
    /// The file and the line; `None` for a default, and for what only a running cluster has told.
    pub place: Option<(String, usize)>,
}

impl Cited {
    /// `reported_by` names a source that has no lines to point to.
    pub fn of(settings: &Settings, profile: Profile, id: PropertyId, reported_by: Option<&str>) -> Option<Self> {
        let property = settings.get(id)?;
        let (file, line) = settings.sources.place(property.value_span);
        let has_lines = !file.is_empty() && Some(file) != reported_by;
        Some(Self {
            key: property.name.clone(),
            value: settings.expand(profile, View::Scheduler, id).text.into_owned(),
            is_default: false,
            place: has_lines.then(|| (file.to_owned(), line)),
        })
    }

    /// A key that names no queue.
    pub fn global(settings: &Settings, profile: Profile, key: &Key, reported_by: Option<&str>) -> Self {
        let view = if key.scope == Scope::Site { View::Site } else { View::Scheduler };
        let own = settings.find(view, &key.global()).and_then(|id| Self::of(settings, profile, id, reported_by));
        own.unwrap_or_else(|| Self::by_default(key.global(), key.default.unwrap_or("")))
    }

    pub fn by_default(key: String, value: &str) -> Self {
        Self { key, value: value.to_owned(), is_default: true, place: None }
    }
}
