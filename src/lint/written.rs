//! Every property in the files, with what it means to Hadoop or was probably meant to be.

use std::collections::HashSet;

use super::suggest;
use super::vocabulary::{Meaning, QueueKey, meaning};
use crate::hadoop::{Key, keys};
use crate::queues::Config;
use crate::settings::{Layer, Property, PropertyId, Settings};

/// A suggestion for a scheduler's key searches the queues, so of very many strange ones only the first get one. The
/// site's keys cost little, and a vendor's site has hundreds.
const MOST_SUGGESTIONS: usize = 500;

pub(super) struct Written<'a> {
    pub id: PropertyId,
    pub property: &'a Property,
    pub meaning: Meaning<'a>,
    /// For a key that Hadoop does not read, the one that was probably meant.
    pub suggestion: Option<String>,
    /// Kept here, since most rules ask it of every property and nothing more.
    is_set: bool,
}

impl Written<'_> {
    pub fn key(&self) -> Option<&'static Key> {
        match self.meaning {
            Meaning::Global(key)
            | Meaning::OnQueue(_, QueueKey { key, .. })
            | Meaning::ForCreated(_, QueueKey { key, .. }) => Some(key),
            _ => None,
        }
    }

    pub fn is_set(&self) -> bool {
        self.is_set
    }
}

pub(super) fn classify<'a>(settings: &'a Settings, config: &'a Config) -> Vec<Written<'a>> {
    let values = settings.all().filter_map(|(_, property)| property.value.as_deref());
    let variables: HashSet<&str> = values
        .filter(|value| value.contains('$'))
        .flat_map(|value| value.split("${").skip(1))
        .filter_map(|rest| rest.split(['}', ':']).next())
        .collect();
    let mut budget = 0..MOST_SUGGESTIONS;
    let written = |(id, property): (PropertyId, &'a Property)| {
        let meaning = match meaning(config, &property.name) {
            Meaning::Unknown | Meaning::Other | Meaning::Undeclared(_)
                if variables.contains(property.name.as_str()) =>
            {
                Meaning::Variable
            }
            _ if settings.dialect.has_tenant_keys()
                && keys::TENANT.iter().any(|key| property.name.ends_with(key.name)) =>
            {
                Meaning::Variable
            }
            meaning => meaning,
        };
        let is_strange = matches!(meaning, Meaning::Unknown | Meaning::Undeclared(_))
            || matches!(meaning, Meaning::Other)
                && (property.layer >= Layer::Scheduler || property.name.starts_with("yarn."));
        let is_searched =
            is_strange && (suggest::after_prefix(property.name.trim()).is_none() || budget.next().is_some());
        let suggestion = is_searched.then(|| suggest::key(settings, config, &property.name)).flatten();
        Written { id, property, meaning, suggestion, is_set: property.value.is_some() }
    };
    settings.all().map(written).collect()
}
