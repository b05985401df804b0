//! Walks the `queues` lists from root and reads each queue.

use super::bounds::{Bounds, MOST_QUEUES};
use super::causes;
use super::labels::LabelKeys;
use super::queue::{self, Outline};
use crate::diagnostic::Span;
use crate::error::Unreadable;
use crate::queues::names::Names;
use crate::queues::reader::SettingsReader;
use crate::queues::{Cluster, Queue, QueueId, sizing};

/// `None` when root has no queues.
pub fn read(reader: &mut SettingsReader, cluster: &Cluster) -> Result<Option<(Vec<Queue>, Names)>, Unreadable> {
    let root = Outline::read(reader, reader.settings.queue("root"));
    if root.children.is_empty() && !(root.creates_queues() && reader.profile.auto_creation_makes_parent()) {
        reader.refuse([], causes::no_queues(reader.settings));
        return Ok(None);
    }
    let label_keys = LabelKeys::read(reader);
    let bounds = Bounds::new(reader.settings, label_keys.partitions())?;
    let expected = reader.settings.paths_with_keys().min(MOST_QUEUES);
    let queues = Vec::with_capacity(expected);
    let names = Names::with_capacity(expected);
    let mut tree = Tree { reader, cluster, label_keys, queues, names, bounds };
    tree.add(&mut String::new(), "root", None, None, 0)?;
    sizing::mark_needs_node_sizes(&mut tree.queues, cluster.legacy_mode);
    Ok(Some((tree.queues, tree.names)))
}

struct Tree<'a, 's> {
    reader: &'a mut SettingsReader<'s>,
    cluster: &'a Cluster,
    label_keys: LabelKeys<'s>,
    queues: Vec<Queue>,
    names: Names,
    bounds: Bounds<'s>,
}

impl Tree<'_, '_> {
    /// `full` is the parent's path and a dot, to which the name is added.
    ///
    /// Hadoop: `CapacitySchedulerQueueManager.parseQueue`.
    fn add(
        &mut self,
        full: &mut String,
        name: &str,
        listed_at: Option<Span>,
        parent: Option<QueueId>,
        depth: usize,
    ) -> Result<(), Unreadable> {
        let id = QueueId::at(self.queues.len());
        let above = parent.map(|parent| &self.queues[parent.index()]);
        full.push_str(name);
        let path = self.reader.settings.queue(full);
        let (mut queue, children) =
            queue::read(self.reader, self.cluster, &self.label_keys, (id, name, path), above, false);
        self.bounds.admit(&queue, depth, self.reader.bytes_read)?;
        queue.children.reserve_exact(children.len());
        let mut rest = queue.listing.property().map(|listing| self.reader.settings[listing].value_span);
        queue.listed_at = listed_at;
        self.queues.push(queue);
        if let Some(parent) = parent {
            self.queues[parent.index()].children.push(id);
        }
        full.push('.');
        let length = full.len();
        for child in children {
            full.truncate(length);
            let listed_at = rest.as_mut().map(|rest| self.reader.settings.sources.next_item(rest, &child));
            self.add(full, &child, listed_at, Some(id), depth + 1)?;
        }
        self.names.register(&self.queues[id.index()]);
        Ok(())
    }
}
