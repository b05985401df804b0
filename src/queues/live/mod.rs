//! The queue tree of a running ResourceManager. Submissions grow it (`create`), and a refresh changes it, sometimes
//! only in part (`refresh` judges the new file, and `merge` applies it). Both have `managed` share out a managed parent.
//! `booked` is for the leaves of a reservable queue. `failover` is the refresh by which a standby becomes active, and
//! `recovery` takes the applications back after that or after a restart.

mod booked;
mod create;
mod failover;
mod managed;
mod merge;
mod recovery;
mod refresh;
mod unrefreshed;

pub use recovery::{Recoverer, Unrecovered};
pub use refresh::{Occupant, Use};
pub use unrefreshed::Unrefreshed;

use super::{Config, Queue, QueueId, State, Tuning};
use crate::settings::Settings;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunState {
    Running,
    /// Stopped, with applications still in it.
    Draining,
    Stopped,
}

impl RunState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Running => State::Running.name(),
            Self::Draining => "DRAINING",
            Self::Stopped => State::Stopped.name(),
        }
    }

    pub fn of(queue: &Queue) -> Self {
        if queue.state.value == State::Running { Self::Running } else { Self::Stopped }
    }
}

#[derive(Clone, Debug)]
pub struct Live<'s> {
    /// Its origins need not be in `settings`: see [`Self::file_of`].
    pub config: Config,
    pub tuning: Tuning,
    /// The last file whose queues and mappings were accepted.
    pub settings: &'s Settings,
    /// The node labels that the cluster has, if that is known.
    pub labels: Option<Vec<String>>,
    /// False on a standby with a configuration store, which lets queues go that are not stopped.
    validates_hierarchy: bool,
    /// One for each of the configuration's queues.
    statuses: Vec<Status>,
    queues_ever: usize,
    /// The reservable queues whose terms have been read, which happens once.
    plans: Vec<String>,
    /// The first file, and each that a refresh has applied, whole or in part.
    files: Vec<&'s Settings>,
}

#[derive(Clone, Copy, Debug)]
struct Status {
    serial: usize,
    /// Which of the files the queue was last read from.
    file: usize,
    state: RunState,
    /// The authorizer and lazy preemption hear of a created queue only with the next refresh.
    is_announced: bool,
    /// The last refresh came as far as this queue.
    was_reread: bool,
}

impl<'s> Live<'s> {
    pub fn new(settings: &'s Settings, config: Config) -> Self {
        let status = |queue: &Queue| Status {
            serial: queue.id.index(),
            file: 0,
            state: RunState::of(queue),
            is_announced: true,
            was_reread: false,
        };
        let statuses: Vec<Status> = config.queues.iter().map(status).collect();
        let switch = config.cluster.labels_enabled;
        Self {
            labels: (!switch.value && switch.origin.is_known(settings)).then(Vec::new),
            tuning: Tuning::read(settings, config.profile),
            validates_hierarchy: true,
            queues_ever: statuses.len(),
            plans: config.plans().map(|plan| plan.path.clone()).collect(),
            config,
            settings,
            statuses,
            files: vec![settings],
        }
    }

    /// A number that stays with a queue through refreshes, unlike its id. They count up from 0, parents first.
    pub fn serial(&self, queue: QueueId) -> usize {
        self.statuses[queue.index()].serial
    }

    /// Counts those that were applied only in part, too.
    pub fn refreshes_applied(&self) -> usize {
        self.files.len() - 1
    }

    /// The file that a queue's origins point into. A refused refresh can leave some queues as it read them.
    pub fn file_of(&self, queue: &Queue) -> &'s Settings {
        self.files[self.statuses[queue.id.index()].file]
    }

    /// The file that the cluster's origins point into.
    pub fn last_file(&self) -> &'s Settings {
        self.files[self.refreshes_applied()]
    }

    pub fn was_reread(&self, queue: QueueId) -> bool {
        self.statuses[queue.index()].was_reread
    }

    pub fn is_announced(&self, queue: QueueId) -> bool {
        self.statuses[queue.index()].is_announced
    }

    pub fn state(&self, queue: QueueId) -> RunState {
        self.statuses[queue.index()].state
    }

    /// An application is in the queue, so it and its ancestors drain where they would be stopped.
    pub fn occupy(&mut self, queue: QueueId) {
        for queue in self.config.lineage(&self.config[queue]) {
            let state = &mut self.statuses[queue.id.index()].state;
            if *state == RunState::Stopped {
                *state = RunState::Draining;
            }
        }
    }

    /// The queue's last application has left it.
    pub fn emptied(&mut self, queue: QueueId) {
        let state = &mut self.statuses[queue.index()].state;
        if *state == RunState::Draining {
            *state = RunState::Stopped;
        }
    }

    /// As [`Config::lists`], with the lists that the authorizer has been given.
    pub fn lists(&self, queue: &Queue, right: super::Right, user: &str, groups: &[String]) -> bool {
        let mut holders = self.config.acl_holders(queue).filter(|holder| self.is_announced(holder.id));
        holders.any(|holder| holder.acl(right).value.allows(user, groups))
    }
}
