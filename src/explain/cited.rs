//! Finds the line from which a queue has a setting.

use crate::hadoop::{Key, keys};
use crate::queues::{Config, Origin, Queue};
use crate::settings::{Cited, PropertyId, Settings, View};

#[derive(Clone, Copy)]
pub struct Citer<'a> {
    pub config: &'a Config,
    pub settings: &'a Settings,
    pub reported_by: Option<&'a str>,
}

impl Citer<'_> {
    pub fn property(self, id: PropertyId) -> Option<Cited> {
        Cited::of(self.settings, self.config.release, id, self.reported_by)
    }

    pub fn written(self, key: &str) -> Option<Cited> {
        self.property(self.settings.find(View::Scheduler, key)?)
    }

    /// A key that names no queue.
    pub fn global(self, key: &Key) -> Cited {
        Cited::global(self.settings, self.config.release, key, self.reported_by)
    }

    /// Wherever the queue has the value from. `None` for a key that this release or this kind of queue does not read.
    pub fn on(self, queue: &Queue, key: &Key, label: &str) -> Option<Cited> {
        let name = key.for_label(label);
        match self.config.settings_of(self.settings, queue).into_iter().find(|setting| setting.name == name) {
            Some(setting) => self.origin(setting.origin, key.on(&queue.path, label), &setting.value),
            None if key == &keys::CAPACITY => Some(Cited::by_default(key.on(&queue.path, label), "")),
            None => None,
        }
    }

    pub fn origin(self, origin: Origin, key: String, value: &str) -> Option<Cited> {
        origin.property().map_or_else(|| Some(Cited::by_default(key, value)), |id| self.property(id))
    }
}

impl<'a> super::Case<'a, '_> {
    pub(super) fn citer(self) -> Citer<'a> {
        let reported_by = self.situation.reported_by.as_deref();
        Citer { config: self.engine.config(), settings: self.engine.live.settings, reported_by }
    }
}
