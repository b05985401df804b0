//! Where a value came from.

use super::QueueId;
use crate::diagnostic::Finding;
use crate::settings::{PropertyId, Settings};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// Hadoop's default.
    #[default]
    Default,
    /// The key itself.
    Set(PropertyId),
    /// A setting for all queues, or for the whole cluster.
    Wider(PropertyId),
    /// The key on an ancestor.
    Inherited(QueueId, PropertyId),
}

impl Origin {
    pub fn property(self) -> Option<PropertyId> {
        match self {
            Self::Default => None,
            Self::Set(property) | Self::Wider(property) | Self::Inherited(_, property) => Some(property),
        }
    }

    /// Whether a site setting's value is the cluster's, and not a default that stands in for a file not given.
    pub fn is_known(self, settings: &Settings) -> bool {
        settings.has_site || !self.is_default()
    }

    pub fn is_default(self) -> bool {
        self == Self::Default
    }

    pub fn is_own(self) -> bool {
        matches!(self, Self::Set(_))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sourced<T> {
    pub value: T,
    pub origin: Origin,
}

impl<T: Clone> Sourced<T> {
    pub fn new(value: T, property: PropertyId) -> Self {
        Self { value, origin: Origin::Set(property) }
    }

    pub fn by_default(value: T) -> Self {
        Self { value, origin: Origin::Default }
    }

    /// Whether the key itself sets it.
    pub fn is_own(&self) -> bool {
        self.origin.is_own()
    }

    pub fn map<U>(self, f: impl FnOnce(T) -> U) -> Sourced<U> {
        Sourced { value: f(self.value), origin: self.origin }
    }

    /// This value of `parent`, as a child has it.
    pub fn inherited(&self, parent: QueueId) -> Self {
        let origin =
            if let Origin::Set(property) = self.origin { Origin::Inherited(parent, property) } else { self.origin };
        Self { value: self.value.clone(), origin }
    }

    /// This value, as a queue has it from a setting that is not a queue's.
    pub fn widened(self) -> Self {
        Self { origin: self.origin.property().map_or(Origin::Default, Origin::Wider), ..self }
    }
}

impl Finding {
    /// Labels the value behind `origin`, if there is one. The first is the finding's property.
    pub fn at(mut self, settings: &Settings, origin: Origin, text: impl Into<String>) -> Self {
        let Some(property) = origin.property() else { return self };
        self.property.get_or_insert_with(|| settings[property].name.clone());
        self.label(settings[property].value_span, text)
    }

    /// As [`Self::at`], for one item of the value.
    pub fn at_item(self, settings: &Settings, origin: Origin, item: &str, text: impl Into<String>) -> Self {
        let mut finding = self.at(settings, origin, text);
        if let (Some(label), false) = (finding.labels.last_mut(), origin.is_default()) {
            label.span = settings.sources.narrow(label.span, item);
        }
        finding
    }

    /// As [`Self::at`], for one of several places with the same mistake.
    pub fn at_member(self, settings: &Settings, origin: Origin, text: impl Into<String>) -> Self {
        match origin.property() {
            Some(property) => self.at(settings, origin, text).member(&settings[property].name),
            None => self,
        }
    }

    /// Labels a property's name, as a member.
    pub fn at_name(mut self, settings: &Settings, property: PropertyId, text: impl Into<String>) -> Self {
        self.property.get_or_insert_with(|| settings[property].name.clone());

        self.label(settings[property].name_span, text).member(&settings[property].name)
    }

    /// Says so when the finding rests on a default that a `yarn-site.xml` may well change, and none was given.
    pub fn assuming_default(self, settings: &Settings, origin: Origin, key: &str) -> Self {
        if origin.is_known(settings) {
            return self;
        }
        self.depends_on(format!("a setting not given, {key}: pass --site yarn-site.xml, or --set {key}=…"))
    }
}
