//! An application comes back from the state store: `RMAppManager.recoverApplication`.
//!
//! The store has the name by which the application asked for its queue, and not the queue. So the name is looked up
//! anew, and a queue that a submission had created is created again. The cases are in `conformance/failover`.

use std::collections::HashMap;

use super::{Live, RunState};
use crate::queues::placement::{Applicant, Placed};
use crate::queues::{Found, Limits, QueueId, QueueKind, Sizing};

/// Why an application does not come back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unrecovered {
    /// No queue has the name, and none can be created for it.
    Missing,
    Ambiguous,
    NotALeaf,
    /// This and the causes below apply only to an application without an AM, which is submitted as if it were new.
    Stopped,
    NotMapped,
    TooManyApplications,
}

/// A ResourceManager that takes applications back, the oldest first.
pub struct Recoverer<'s> {
    live: Live<'s>,
    sizing: Sizing,
    /// For each leaf, the recovered applications that have an AM. Those without one enter their leaves only afterwards,
    /// and so do not count against the limit.
    started: HashMap<QueueId, i32>,
}

impl<'s> Recoverer<'s> {
    pub fn new(live: Live<'s>) -> Self {
        Self { sizing: live.nominal_sizing(), live, started: HashMap::new() }
    }

    /// `who.queue` is the stored name. An application has started once its AM has had a container.
    pub fn recover(&mut self, who: Applicant, has_started: bool) -> Result<(), Unrecovered> {
        let placed = self.live.config.place_on_recovery(who);
        let leaf = self.get_or_create_leaf(who.queue, placed.as_ref())?;
        if has_started {
            *self.started.entry(leaf).or_default() += 1;
            Ok(())
        } else {
            self.add_application(leaf, placed.as_ref())
        }
    }

    /// Hadoop: `CapacityScheduler.addApplicationOnRecovery`.
    fn get_or_create_leaf(&mut self, stored: &str, placed: Option<&Placed>) -> Result<QueueId, Unrecovered> {
        let by_mapping = placed.filter(|_| self.live.config.profile.submits_by_mapped_path()).map(Placed::path);
        let name = by_mapping.as_deref().unwrap_or(stored);
        if let Some(Ok(queues)) = self.live.to_create_for(name, placed)
            && let Ok(leaf) = self.live.create(queues, &self.sizing)
        {
            self.sizing = self.live.nominal_sizing();
            return Ok(leaf);
        }
        match self.live.config.find_as_hadoop(name) {
            Found::One(queue) if queue.is_leaf() || queue.kind.value == QueueKind::Plan => Ok(queue.id),
            Found::One(_) => Err(Unrecovered::NotALeaf),
            Found::Ambiguous(_) => Err(Unrecovered::Ambiguous),
            Found::Missing => Err(Unrecovered::Missing),
        }
    }

    /// Hadoop: `CapacityScheduler.addApplication`.
    fn add_application(&self, id: QueueId, placed: Option<&Placed>) -> Result<(), Unrecovered> {
        let config = &self.live.config;
        let leaf = &config[id];
        let limits = Limits::of(config, &self.sizing, leaf).filter(Limits::enforces_applications);
        let started = self.started.get(&id).copied().unwrap_or(0);
        if config.lacks_mapping(leaf, placed) {
            Err(Unrecovered::NotMapped)
        } else if config.lineage(leaf).any(|queue| self.live.state(queue.id) != RunState::Running) {
            Err(Unrecovered::Stopped)
        } else if limits.is_some_and(|limits| started >= limits.applications()) {
            Err(Unrecovered::TooManyApplications)
        } else {
            Ok(())
        }
    }
}
