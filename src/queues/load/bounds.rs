//! How large a queue tree may be. What every queue inherits or reads multiplies, so a small file can ask for much.

use crate::error::{LimitError, Unreadable};
use crate::hadoop::{java, keys};
use crate::queues::reader::{At, SettingsReader};
use crate::queues::{Config, Queue};
use crate::settings::Settings;

const MOST_DEPTH: usize = 100;
pub const MOST_QUEUES: usize = 50_000;
pub const MOST_PARTITIONS: usize = 1000;
const MOST_RESOURCE_TYPES: usize = 100;
/// Queues times partitions, since every queue is sized in each.
const MOST_SHARES: usize = 500_000;
const MOST_MAPPINGS: usize = 20_000;
const MOST_ACL_NAMES: usize = 5_000_000;
const MOST_MEGABYTES: usize = 64;
/// What an entry of a list takes besides its text, in bytes.
const ENTRY: usize = 64;

fn within(settings: &Settings, count: usize, most: usize, limit: fn(usize) -> LimitError) -> Result<(), Unreadable> {
    let file = &settings.sources[settings.root_element.source].name;
    if count > most { Err(Unreadable::in_file(file, limit(most))) } else { Ok(()) }
}

pub fn resource_types(reader: &SettingsReader) -> Result<(), Unreadable> {
    let listed = |at| java::trimmed_list(&reader.lenient().text(&keys::RESOURCE_TYPES, at).value).count();
    within(reader.settings, listed(At::Site).max(listed(At::Scheduler)), MOST_RESOURCE_TYPES, LimitError::ResourceTypes)
}

/// Mappings are bounded because a diff works out where each one's subject lands.
pub fn mappings(settings: &Settings, config: &Config) -> Result<(), Unreadable> {
    within(settings, config.placement.mappings.len(), MOST_MAPPINGS, LimitError::Mappings)
}

impl Config {
    /// The names in each queue's ACLs and in those above it, over all queues.
    pub fn names_in_acls(&self) -> usize {
        let mut reaching: Vec<usize> = Vec::with_capacity(self.queues.len());
        for queue in &self.queues {
            let own: usize =
                queue.acls.iter().flatten().map(|list| list.value.users.len() + list.value.groups.len()).sum();
            reaching.push(own + queue.parent.map_or(0, |parent| reaching[parent.index()]));
        }
        reaching.iter().sum()
    }
}

/// Names in ACLs are bounded because a diff works out who may use each queue.
pub fn access(settings: &Settings, config: &Config) -> Result<(), Unreadable> {
    within(settings, config.names_in_acls(), MOST_ACL_NAMES, LimitError::AclNames)
}

pub struct Bounds<'s> {
    settings: &'s Settings,
    partitions: usize,
    bytes_held: usize,
}

impl<'s> Bounds<'s> {
    pub fn new(settings: &'s Settings, partitions: usize) -> Result<Self, Unreadable> {
        within(settings, partitions, MOST_PARTITIONS, LimitError::LabelPartitions)?;
        Ok(Self { settings, partitions, bytes_held: 0 })
    }

    pub fn admit(&mut self, queue: &Queue, depth: usize, bytes_read: usize) -> Result<(), Unreadable> {
        let count = queue.id.index() + 1;
        within(self.settings, depth, MOST_DEPTH, LimitError::QueueDepth)?;
        within(self.settings, count, MOST_QUEUES, LimitError::Queues)?;
        within(self.settings, count * self.partitions, MOST_SHARES, LimitError::QueueShares)?;
        let templates = queue.templates.iter().flat_map(|template| [&template.key, &template.value.value]);
        let default_label = queue.default_label.iter().map(|label| label.value.as_str());
        let texts = queue
            .labels
            .value
            .iter()
            .chain(queue.user_weights.keys())
            .chain(templates)
            .map(String::as_str)
            .chain(default_label);
        self.bytes_held += queue.path.len() + texts.map(|text| text.len() + ENTRY).sum::<usize>();
        let megabytes = (self.bytes_held + bytes_read).div_ceil(1 << 20);
        within(self.settings, megabytes, MOST_MEGABYTES, LimitError::QueueMegabytes)
    }
}
