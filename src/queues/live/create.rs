//! Creating a leaf, and the parents that it lacks, for a submission.

use super::Live;
use super::managed::ManagedLeaf;
use super::tree::RunState;
use crate::queues::placement::Placed;
use crate::queues::sizing::QueueHistory;
use crate::queues::{Found, Queue, QueueId, Sizing, Uncreated};

impl Live<'_> {
    /// As [`Self::to_create`], for a submission to `name`. `None` where Hadoop does not even try to create a queue.
    pub fn to_create_for(&self, name: &str, placed: Option<&Placed>) -> Option<Result<Vec<Queue>, Uncreated>> {
        let needs_no_mapping = self.config.profile.creates_queues_without_mapping();
        let path = placed.map(Placed::path).or(needs_no_mapping.then(|| name.to_owned()))?;
        let is_lacking = match self.config.find_as_hadoop(name) {
            Found::One(_) => false,
            Found::Ambiguous(_) => !needs_no_mapping,
            Found::Missing => true,
        };
        let parent = placed
            .filter(|_| !self.config.profile.has_mapping_rules())
            .and_then(|placed| Some((placed.parent.as_ref()?, &placed.leaf)));
        (is_lacking && path.contains('.')).then(|| match parent {
            // Older releases keep the leaf's name whole, so a user such as ann.lee gets one leaf
            // (`placement/managed-user-with-a-dot`).
            Some((parent, leaf)) => {
                self.to_create_under(self.config.find_as_hadoop(parent).one().ok_or(Uncreated::NoSuchParent)?, &[leaf])
            }
            None => self.to_create(&path),
        })
    }

    /// The queues that would be created for `path`, the leaf last. Nothing changes yet.
    ///
    /// Hadoop: `CapacitySchedulerQueueManager.createQueue`.
    pub fn to_create(&self, path: &str) -> Result<Vec<Queue>, Uncreated> {
        let config = &self.config;
        let mut ancestors = path.rmatch_indices('.').map(|(at, _)| (config.find_as_hadoop(&path[..at]), at + 1));
        let found = ancestors.find_map(|(found, at)| Some((found.one()?, &path[at..])));
        let (parent, rest) = found.filter(|_| !path.split('.').any(str::is_empty)).ok_or(Uncreated::NoSuchParent)?;
        self.to_create_under(parent, &rest.split('.').collect::<Vec<_>>())
    }

    pub fn to_create_under(&self, parent: &Queue, names: &[&str]) -> Result<Vec<Queue>, Uncreated> {
        let config = &self.config;
        if !parent.is_managed_parent() || names.len() > 1 {
            self.check_flexible(parent, names.len())?;
        }
        config.read_created_path(self.file_of(parent), parent, names).map_err(Uncreated::Template)
    }

    fn check_flexible(&self, parent: &Queue, levels: usize) -> Result<(), Uncreated> {
        let created = self.config.lineage(parent).take_while(|queue| queue.is_created).count();
        let listed = self.config.lineage(parent).nth(created).filter(|_| parent.flexible.value);
        let most = self.config.flexible_depth(self.settings, listed.ok_or(Uncreated::NotAllowed)?);
        if (created + levels) as i64 > most.into() { Err(Uncreated::TooDeep(most)) } else { Ok(()) }
    }

    /// Whether the parent's present children let it create another.
    pub(super) fn check_room_under(&self, parent: &Queue) -> Result<(), Uncreated> {
        if parent.children.len() as i64 >= parent.most_children.value.into() {
            Err(Uncreated::TooMany(parent.most_children.value))
        } else if parent.is_managed_parent() || self.config.takes_weights(parent) {
            Ok(())
        } else {
            Err(Uncreated::SiblingsNotWeighted)
        }
    }

    /// Adds what [`Self::to_create`] gave, and returns the leaf.
    pub fn create(&mut self, queues: Vec<Queue>, sizing: &Sizing) -> Result<QueueId, Uncreated> {
        let mut last = Err(Uncreated::NoSuchParent);
        for queue in queues {
            last = Ok(self.create_one(queue, sizing)?);
        }
        last
    }

    fn create_one(&mut self, queue: Queue, sizing: &Sizing) -> Result<QueueId, Uncreated> {
        let config = &self.config;
        let parent = config.parent(&queue).ok_or(Uncreated::NoSuchParent)?;
        // Hadoop does not find a leaf whose parent is called by its short name, and so comes here to create it again. A
        // flexible parent then returns the leaf that it has, but a managed parent makes another
        // (`placement/managed-direct-submission`).
        if let Some(twin) = config.at_path(&queue.path).filter(|_| !parent.is_managed_parent()) {
            return Ok(twin.id);
        }
        self.check_room_under(parent)?;
        let (queue, history) = if parent.is_managed_parent() {
            let leaf = ManagedLeaf::create(self, sizing, parent, queue)?;
            (leaf.queue, leaf.history)
        } else {
            (queue, QueueHistory::default())
        };
        let of_parent = self.statuses[parent.id.index()];
        let state = if of_parent.state != RunState::Running {
            RunState::Stopped
        } else if queue.state.is_own() {
            RunState::of(&queue)
        } else {
            RunState::Running
        };
        let status = self.tree.new_status(of_parent.file, state);
        Ok(self.tree.attach(queue, status, history))
    }
}
