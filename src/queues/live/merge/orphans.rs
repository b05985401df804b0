//! Created queues whose parent a refresh has deleted, or has made a leaf.
//!
//! Hadoop may still know such an orphan by name. It then takes submissions with the limits that it had, and is never
//! offered a node.

use std::collections::HashMap;

use super::Merge;
use crate::hadoop::keys;
use crate::queues::reader::At;
use crate::queues::{Queue, QueueId, QueueKind};

impl Merge<'_, '_> {
    pub(super) fn keep_orphans(&mut self) {
        let old = self.old;
        let merged = self.merged.config.queues.iter().map(|queue| (self.merged.serial(queue.id), queue.id));
        let mut by_serial: HashMap<usize, QueueId> = merged.collect();
        for orphan in old.config.queues.iter().filter(|queue| queue.is_created) {
            let Some(parent) = old.config.parent(orphan) else { continue };
            if by_serial.contains_key(&old.serial(orphan.id)) || !self.is_remembered(orphan, parent) {
                continue;
            }
            // The orphan still points to its old parent, so that is kept too, under the nearest queue that is left.
            let above = old.config.lineage(parent).find_map(|queue| by_serial.get(&old.serial(queue.id)).copied());
            let home = *by_serial.entry(old.serial(parent.id)).or_insert_with(|| {
                let id = self.keep_unlinked(parent, above);
                self.merged.config.queues[id.index()].is_removed = true;
                id
            });
            let id = self.keep_unlinked(orphan, Some(home));
            self.merged.history.of_mut(id).frozen = old.freeze(orphan, self.old_sizing);
            by_serial.insert(old.serial(orphan.id), id);
        }
    }

    /// Copies one running queue, without putting it among its parent's children.
    fn keep_unlinked(&mut self, old: &Queue, parent: Option<QueueId>) -> QueueId {
        let queue = Queue { parent, is_stranded: true, ..old.clone() };
        self.merged.attach(queue, self.old_statuses[old.id.index()], self.old.history.of(old.id).clone())
    }

    /// Whether the name stays in Hadoop's table of queues.
    ///
    /// Hadoop: `CapacitySchedulerQueueManager.updateQueues`.
    fn is_remembered(&self, orphan: &Queue, parent: &Queue) -> bool {
        let old = &self.old.config;
        let new = self.new.config;
        match parent.kind.value {
            QueueKind::Managed => {
                // Hadoop asks only whether the parent's switch is still on, and not whether the parent is still there
                // (`refresh/managed-parent-deleted-with-switch-left`).
                let at = At::Queue(self.new.reader.settings.queue(&parent.path));
                self.fault.is_some()
                    || self.new.reader.lenient().boolean(&keys::MANAGED, at).value
                    || new.find_as_hadoop(old.name_for_hadoop(orphan)).one().is_some()
            }
            QueueKind::Parent => {
                // A flexible parent's queues stay for as long as its path is in the file, even as a leaf
                // (`refresh/flexible-parent-to-leaf-with-application`).
                let is_listed = |queue: &Queue| new.at_path(&queue.path).is_some();
                let creator = old.lineage(parent).find(|queue| !queue.is_created || is_listed(queue));
                creator.is_some_and(is_listed) && (orphan.is_stranded || !is_listed(orphan))
            }
            _ => false,
        }
    }
}
