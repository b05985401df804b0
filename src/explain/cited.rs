//! Finds the line from which a queue has a setting.

use crate::hadoop::{Key, Partition, keys};
use crate::queues::{Config, Live, Origin, Queue};
use crate::settings::{Cited, PropertyId, Settings, View};

#[derive(Clone, Copy)]
pub struct Citer<'a> {
    pub config: &'a Config,
    pub settings: &'a Settings,
    /// Where refreshes may have left the queues with other files.
    pub live: Option<&'a Live<'a>>,
    pub reported_by: Option<&'a str>,
}

impl Citer<'_> {
    /// For the origins of this queue's settings.
    pub fn of_queue(self, queue: &Queue) -> Self {
        Self { settings: self.live.map_or(self.settings, |live| live.file_of(queue)), ..self }
    }

    /// For the origins of the cluster's settings.
    pub fn of_cluster(self) -> Self {
        Self { settings: self.live.map_or(self.settings, Live::last_file), ..self }
    }

    pub fn property(self, id: PropertyId) -> Option<Cited> {
        Cited::of(self.settings, self.config.profile, id, self.reported_by)
    }

    pub fn written(self, key: &str) -> Option<Cited> {
        self.property(self.settings.find(View::Scheduler, key)?)
    }

    /// A key that names no queue.
    pub fn global(self, key: &Key) -> Cited {
        Cited::global(self.settings, self.config.profile, key, self.reported_by)
    }

    /// Wherever the queue has the value from. `None` for a key that this release or this kind of queue does not read.
    pub fn on(self, queue: &Queue, key: &Key, label: &Partition) -> Option<Cited> {
        let name = key.for_label(label);
        let own = self.of_queue(queue);
        match self.config.settings_of(own.settings, queue).into_iter().find(|setting| setting.name == name) {
            Some(setting) => own.origin(setting.origin, key.on_partition(&queue.path, label), &setting.value),
            None if key == &keys::CAPACITY => Some(Cited::by_default(key.on_partition(&queue.path, label), "")),
            None => None,
        }
    }

    fn origin(self, origin: Origin, key: String, value: &str) -> Option<Cited> {
        origin.property().map_or_else(|| Some(Cited::by_default(key, value)), |id| self.property(id))
    }
}

impl<'a> super::Case<'a> {
    pub(super) fn citer(self) -> Citer<'a> {
        let reported_by = self.situation.reported_by.as_deref();
        let live = self.engine.live();
        Citer { config: &live.config, settings: live.settings, live: Some(live), reported_by }
    }
}
