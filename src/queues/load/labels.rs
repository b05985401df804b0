//! Node labels: which a queue has keys for, and which it may use.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use smallvec::SmallVec;

use crate::diagnostic::{Finding, Refusal};
use crate::hadoop::{LABEL_INFIX, OwnedPartition, PREFIX, Partition, java, keys};
use crate::queues::reader::{At, SettingsReader};
use crate::queues::{Queue, Sourced};
use crate::settings::{PropertyId, QueuePath};

type Named<'s> = BTreeMap<&'s Partition, PropertyId>;

/// The labels that keys name. Any key under a label makes Hadoop read a capacity for it, set or not.
pub struct LabelKeys<'s> {
    by_path: HashMap<&'s str, Named<'s>>,
    all: Named<'s>,
    /// Keys that stop at the label, by path.
    unfinished: HashMap<&'s str, Vec<PropertyId>>,
}

impl<'s> LabelKeys<'s> {
    pub fn read(reader: &mut SettingsReader<'s>) -> Self {
        let mut keys = Self { by_path: HashMap::new(), all: Named::new(), unfinished: HashMap::new() };
        for (property, rest) in reader.settings.labelled() {
            let Some((before, after)) = rest.split_once(LABEL_INFIX) else { continue };
            let path = before.strip_suffix('.').unwrap_or(before);
            match after.split_once('.') {
                Some((label, _)) if !before.is_empty() => {
                    keys.by_path.entry(path).or_default().entry(Partition::of(label)).or_insert(property);
                    keys.all.entry(Partition::of(label)).or_insert(property);
                }
                _ if reader.profile.parses_every_label_key() => refuse_unfinished(reader, property),
                _ => keys.unfinished.entry(path).or_default().push(property),
            }
        }
        keys
    }

    /// The labels of one created queue, from the keys that its template gives it.
    pub fn of_created(path: &'s str, keys: impl Iterator<Item = (&'s str, PropertyId)>) -> Self {
        let named = keys.filter_map(|(key, property)| {
            Some((Partition::of(key.strip_prefix(LABEL_INFIX)?.split_once('.')?.0), property))
        });
        Self { by_path: HashMap::from([(path, named.collect())]), all: Named::new(), unfinished: HashMap::new() }
    }

    pub fn partitions(&self) -> usize {
        self.all.len() + 1
    }

    /// The default partition and the labels of a queue or template, in Hadoop's order, each with a key that names it.
    pub fn of(&self, reader: &mut SettingsReader, path: &str) -> SmallVec<[(&'s Partition, Option<PropertyId>); 1]> {
        for &property in self.unfinished.get(path).into_iter().flatten() {
            refuse_unfinished(reader, property);
        }
        let named = if path == "root" && !self.all.is_empty() && reader.profile.root_knows_every_label() {
            Some(&self.all)
        } else {
            self.by_path.get(path)
        };
        let Some(named) = named else { return [(Partition::DEFAULT, None)].into() };
        let mut labels = vec![""];
        labels.extend(named.keys().filter_map(|partition| partition.label()));
        java::sort_as_hash_set(&mut labels);
        labels.into_iter().map(Partition::of).map(|label| (label, named.get(label).copied())).collect()
    }
}

fn refuse_unfinished(reader: &mut SettingsReader, property: PropertyId) {
    let name = reader.settings[property].name.trim_start_matches(PREFIX);
    let (fault, help) = if name.starts_with(LABEL_INFIX) {
        ("names no queue", format!("put the queue's path first: {PREFIX}root.{name}"))
    } else {
        ("ends at the label", format!("add the setting: {PREFIX}{name}.capacity"))
    };
    let finding = Finding::refusal(Refusal::LabelKey, format!("the key {name} {fault}"));
    reader.refuse_property(property, finding.at_name(reader.settings, property, "incomplete key").help(help));
}

/// The labels that a queue may use, and its default one.
pub fn access(
    reader: &mut SettingsReader,
    path: QueuePath,
    parent: Option<&Queue>,
) -> (Sourced<Arc<BTreeSet<String>>>, Option<Sourced<OwnedPartition>>) {
    let any = || Arc::new(BTreeSet::from(["*".to_owned()]));
    let listed = reader.value(&keys::LABELS, At::Queue(path));
    let labels = match (parent, listed) {
        (None, _) => Sourced::by_default(any()),
        (Some(parent), None) => parent.labels.inherited(parent.id),
        (Some(_), Some(value)) => {
            let names = value.text.split(',').map(java::trim).filter(|name| !name.is_empty());
            let names: BTreeSet<String> = names.map(String::from).collect();
            Sourced::new(if names.contains("*") { any() } else { names.into() }, value.property)
        }
    };
    let own = reader.value(&keys::DEFAULT_LABEL, At::Queue(path));
    let default = own.map(|value| Sourced::new(java::trim(&value.text).into(), value.property)).or_else(|| {
        // The default passes only to a child that keeps all of its parent's labels.
        let parent =
            parent.filter(|parent| parent.default_label.is_some() && labels.value.is_superset(&parent.labels.value))?;
        Some(parent.default_label.as_ref()?.inherited(parent.id))
    });
    (labels, default)
}
