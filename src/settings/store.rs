//! Every property read, and the winner for each key.

use std::ops::Index;
use std::sync::OnceLock;

use super::by_queue::ByQueue;
use super::winners::Winners;
use super::{Asides, Builder, Layer, Property, PropertyId, QueuePath, View};
use crate::algorithms::sort;
use crate::diagnostic::{Finding, SourceId, Sources, Span};
use crate::hadoop::{Dialect, Key, PREFIX};

#[derive(Clone, Debug)]
pub struct Settings {
    pub sources: Sources,
    /// Why Hadoop could not read a file. The properties are then incomplete.
    pub faults: Vec<Finding>,
    /// The opening tag of the scheduler file's outermost element.
    pub root_element: Span,
    pub asides: Asides,
    pub has_site: bool,
    /// The site is the ResourceManager's whole file, and not some settings that a vendor or a snapshot adds to.
    pub has_whole_site: bool,
    pub dialect: Dialect,
    /// The file that `mapping-rule-json-file` names, if it was found.
    pub mapping_file: Option<SourceId>,
    properties: Vec<Property>,
    site: Winners,
    scheduler: Winners,
    /// The scheduler's winners. Few runs need them in order.
    by_name: OnceLock<Vec<PropertyId>>,
    by_queue: ByQueue,
}

impl Settings {
    pub(super) fn new(builder: Builder, root_element: Span) -> Self {
        let Builder { sources, mut properties, faults, asides, has_site } = builder;
        sort::by_key(&mut properties, |property| property.layer);
        let [site, scheduler] = [View::Site, View::Scheduler].map(|view| Winners::of(&properties, view));
        let by_queue = ByQueue::of(&properties, &scheduler.all);
        Self {
            sources,
            faults,
            asides,
            root_element,
            has_site,
            has_whole_site: false,
            dialect: Dialect::Capacity,
            mapping_file: None,
            properties,
            site,
            scheduler,
            by_name: OnceLock::new(),
            by_queue,
        }
    }

    /// With these values above all others, as `--set` would put them. They are in no file.
    pub fn with(&self, values: &[(String, String)]) -> Self {
        let Self { sources, properties, faults, asides, has_site, .. } = self.clone();
        let mut builder = Builder { sources, properties, faults, asides, has_site };
        let nowhere = builder.source("", "", true).span(0..0);
        for (key, value) in values {
            builder.set(Layer::Override, (key, nowhere), (value, nowhere));
        }
        Self {
            mapping_file: self.mapping_file,
            has_whole_site: self.has_whole_site,
            dialect: self.dialect,
            ..Self::new(builder, self.root_element)
        }
    }

    /// The property that is in effect for a key.
    pub fn find(&self, view: View, name: &str) -> Option<PropertyId> {
        if view == View::Site { &self.site } else { &self.scheduler }.find(&self.properties, name)
    }

    pub fn queue<'a>(&'a self, path: &'a str) -> QueuePath<'a> {
        self.by_queue.queue(path)
    }

    /// A key that stands directly after the scheduler's prefix.
    pub fn find_wide(&self, key: &Key) -> Option<PropertyId> {
        self.by_queue.find_wide(key)
    }

    /// Whether a key is set on any path, or directly after the prefix.
    pub fn uses(&self, key: &Key) -> bool {
        self.by_queue.in_use.contains(&key)
    }

    /// The scheduler's properties that name a label, by name, each with its name after the prefix.
    pub fn labelled(&self) -> impl Iterator<Item = (PropertyId, &str)> {
        self.by_queue.labelled.iter().map(|&id| (id, &self[id].name[PREFIX.len()..]))
    }

    /// No fewer than the queues that have a key of their own.
    pub fn paths_with_keys(&self) -> usize {
        self.by_queue.paths()
    }

    /// Whether taking a property out of the scheduler's own file leaves its key unset.
    pub fn is_removable(&self, id: PropertyId) -> bool {
        let is_own = |it: &Property| it.layer == Layer::Scheduler && it.span.source == self.root_element.source;
        self.properties.iter().filter(|it| it.name == self[id].name).all(is_own)
    }

    /// `None` for an id from other settings, which have more properties than these.
    pub fn get(&self, id: PropertyId) -> Option<&Property> {
        self.properties.get(id.0 as usize)
    }

    /// Every property written, in the order in which Hadoop reads them.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = (PropertyId, &Property)> {
        self.properties.iter().enumerate().map(|(index, property)| (PropertyId(index as u32), property))
    }

    /// The properties in effect for the scheduler, in the order read.
    pub fn in_effect(&self) -> impl ExactSizeIterator<Item = PropertyId> {
        self.scheduler.all.iter().copied()
    }

    /// The properties in effect under a prefix, by name, each with the rest of its name.
    pub fn under<'s>(&'s self, prefix: &str) -> impl Iterator<Item = (PropertyId, &'s str)> + use<'s> {
        let all = self.by_name.get_or_init(|| {
            let mut all: Vec<_> = self.in_effect().collect();
            sort::by_key(&mut all, |&id| &self[id].name);
            all
        });
        let after = &all[all.partition_point(|&id| self[id].name.as_str() < prefix)..];
        let ids = &after[..after.partition_point(|&id| self[id].name.starts_with(prefix))];
        let skipped = prefix.len();
        ids.iter().map(move |&id| (id, &self[id].name[skipped..]))
    }
}

/// No file and no property.
impl Default for Settings {
    fn default() -> Self {
        let mut builder = Builder::default();
        let nowhere = builder.source("", "", true).span(0..0);
        Self::new(builder, nowhere)
    }
}

impl Index<PropertyId> for Settings {
    type Output = Property;

    fn index(&self, id: PropertyId) -> &Property {
        &self.properties[id.0 as usize]
    }
}
