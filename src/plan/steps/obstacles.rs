//! What keeps one refresh from leading safely to the new side.

use std::collections::{BTreeMap, BTreeSet};

use crate::plan::Side;
use crate::queues::{Queue, QueueKind, lineage};

/// A queue that must be stopped and empty, with all below it, before it goes or is replaced.
struct Doomed {
    /// The new side has it again, and only a refresh without it lets that in.
    comes_anew: bool,
}

pub struct Obstacles {
    /// By path. None is below another.
    doomed: BTreeMap<String, Doomed>,
    /// The topmost of those, or of the queues below them, whose applications a restart would not recover either.
    lost: BTreeSet<String>,
    /// Stopped queues that the new side runs without saying so, which a refresh does not act on.
    pub to_start: Vec<String>,
}

impl Obstacles {
    pub fn between([old, new]: [&Side; 2]) -> Self {
        let mut doomed = BTreeMap::<String, Doomed>::new();
        let mut lost = BTreeSet::new();
        // An unbooked plan's leaf comes and goes with its parent.
        for queue in old.queues().iter().filter(|queue| !queue.is_root() && queue.kind.value != QueueKind::Unbooked) {
            let twin = new.at_path(&queue.path);
            let is_lost = new.lacks(queue) || twin.is_some_and(|twin| is_managed(queue) && !twin.creates_queues());
            if is_lost && !lineage(&queue.path).any(|path| lost.contains(path)) {
                lost.insert(queue.path.clone());
            }
            let comes_anew = twin.map_or_else(|| is_moved(queue, new), |twin| must_be_new(queue, twin));
            match lineage(&queue.path).find(|path| doomed.contains_key(*path)).and_then(|top| doomed.get_mut(top)) {
                Some(top) => top.comes_anew |= comes_anew,
                None if is_lost || comes_anew => _ = doomed.insert(queue.path.clone(), Doomed { comes_anew }),
                None => {}
            }
        }
        let mut obstacles = Self { doomed, lost, to_start: Vec::new() };
        let stays_stopped = |queue: &&Queue| {
            let runs = new.at_path(&queue.path).is_some_and(|twin| !new.is_stopped(twin) && !twin.state.is_own());
            runs && old.is_stopped(queue) && !obstacles.is_doomed(&queue.path)
        };
        let unsaid: Vec<&Queue> = old.queues().iter().filter(stays_stopped).collect();
        // None can start while its parent is stopped.
        let above: std::collections::HashSet<&str> =
            unsaid.iter().flat_map(|it| crate::queues::lineage(&it.path)).collect();
        let is_above = |queue: &&Queue| old.is_stopped(queue) && above.contains(queue.path.as_str());
        obstacles.to_start = old.queues().iter().filter(is_above).map(|queue| queue.path.clone()).collect();
        obstacles
    }

    /// A restart takes any queue as it comes, and needs only that those which go are empty.
    pub fn leave_to_restart(&mut self) {
        self.doomed = self.lost.iter().map(|path| (path.clone(), Doomed { comes_anew: false })).collect();
        self.to_start.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.doomed.is_empty() && self.to_start.is_empty()
    }

    pub fn is_doomed(&self, path: &str) -> bool {
        lineage(path).any(|top| self.doomed.contains_key(top))
    }

    pub fn anew(&self) -> impl Iterator<Item = &str> {
        self.doomed.iter().filter(|(_, it)| it.comes_anew).map(|(path, _)| path.as_str())
    }

    pub fn to_drain(&self) -> Vec<String> {
        self.doomed.keys().cloned().collect()
    }

    pub fn needs_first_step(&self, old: &Side) -> bool {
        !self.to_start.is_empty()
            || old.queues().iter().any(|queue| self.is_doomed(&queue.path) && !old.is_stopped(queue))
    }

    /// To empty the whole cluster for what a restart would keep running is no better than the restart.
    pub fn spares_a_leaf(&self, old: &Side) -> bool {
        self.doomed.keys().all(|path| self.lost.contains(path))
            || old.queues().iter().any(|it| it.is_leaf() && !self.is_doomed(&it.path))
    }
}

/// Older releases know a queue by its name alone, and refuse to find it elsewhere.
fn is_moved(queue: &Queue, new: &Side) -> bool {
    !new.profile.has_full_paths() && new.config.is_some_and(|config| config.find_as_hadoop(&queue.name).one().is_some())
}

fn is_managed(queue: &Queue) -> bool {
    queue.kind.value == QueueKind::Managed
}

fn must_be_new(queue: &Queue, twin: &Queue) -> bool {
    if queue.is_leaf() {
        twin.is_leaf() && queue.takes_larger_containers_than(twin)
    } else {
        is_managed(queue) != is_managed(twin)
    }
}
