//! The table in which queues are looked up by path and by short name.
//!
//! Hadoop: `CSQueueStore`.

use compact_str::CompactString;
use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

use super::{Queue, QueueId};

#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    pub by_path: HashMap<CompactString, QueueId>,
    /// Queues of distinct paths, in the order in which Hadoop registers them: children before their parent.
    pub by_name: HashMap<CompactString, SmallVec<[QueueId; 2]>>,
}

impl Names {
    pub fn with_capacity(queues: usize) -> Self {
        Self { by_path: HashMap::with_capacity(queues), by_name: HashMap::with_capacity(queues) }
    }

    pub fn register(&mut self, queue: &Queue) {
        let of_this_name = self.by_name.entry(queue.name.as_str().into()).or_default();
        if let Some(twin) = self.by_path.insert(queue.path.as_str().into(), queue.id) {
            of_this_name.retain(|id| *id != twin);
        }
        of_this_name.push(queue.id);
    }

    pub fn forget(&mut self, queue: &Queue) {
        self.by_path.remove(queue.path.as_str());
        self.by_name.entry(queue.name.as_str().into()).or_default().retain(|id| *id != queue.id);
    }
}
