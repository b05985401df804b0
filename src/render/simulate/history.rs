//! What is noted of a run as it goes: each leaf's use for a page, and the `life` of the applications that are followed.

use std::collections::BTreeMap;

use super::life::{Life, Turn};
use crate::engine::{AppId, Curve, EngineView, PartitionId, QueueSerial};

#[derive(Default)]
pub struct History {
    /// By partition, resource and queue. Only root and the leaves have any.
    pub(super) curves: BTreeMap<(PartitionId, usize, QueueSerial), Curves>,
    pub(super) followed: Followed,
    /// In the order of submission.
    pub(super) lives: Vec<Life>,
    /// The places in `lives` of those that have not ended.
    unfinished: Vec<usize>,
    /// How many applications had been submitted at the last look.
    submitted: usize,
}

/// The applications whose waits are looked up. That takes time, so it is done only for a report that gives them.
#[derive(Default)]
pub enum Followed {
    #[default]
    None,
    All,
    Named(Vec<String>),
}

#[derive(Default)]
pub(super) struct Curves {
    pub used: Curve,
    pub guaranteed: Curve,
}

impl Followed {
    fn includes(&self, name: &str) -> bool {
        match self {
            Self::None => false,
            Self::All => true,
            Self::Named(names) => names.iter().any(|own| own == name),
        }
    }

    pub(super) fn names(&self) -> &[String] {
        if let Self::Named(names) = self { names } else { &[] }
    }
}

impl History {
    pub fn new(followed: Followed) -> Self {
        Self { followed, ..Self::default() }
    }

    pub fn observe_queue(&mut self, engine: EngineView, queue: QueueSerial, second: u32) {
        let state = engine.queue(queue);
        for partition in engine.partition_ids().filter(|_| state.is_leaf || queue == QueueSerial::ROOT) {
            let account = engine.account(queue, partition);
            for resource in 0..engine.config().calculator().counted(account.used) {
                let key = (partition, resource, queue);
                // A curve that has begun goes on when the last node leaves, or it would stay at its last level.
                if account.maximum[resource] <= 0 && account.used[resource] <= 0 && !self.curves.contains_key(&key) {
                    continue;
                }
                let curves = self.curves.entry(key).or_default();
                curves.used.set(second, account.used[resource] as f32);
                curves.guaranteed.set(second, account.guaranteed[resource] as f32);
            }
        }
    }

    /// Returns the waits that have begun or ended in this second.
    pub fn observe_apps(&mut self, engine: EngineView, second: u32) -> Vec<Turn> {
        let mut turns = Vec::new();
        if matches!(self.followed, Followed::None) {
            return turns;
        }
        let submitted = engine.apps().len();
        for app in (std::mem::replace(&mut self.submitted, submitted)..submitted).map(AppId::at) {
            if self.followed.includes(&engine.app(app).submission.name) {
                self.unfinished.push(self.lives.len());
                self.lives.push(Life::new(app));
            }
        }
        self.unfinished.retain(|&at| {
            self.lives[at].observe(engine, second, &mut turns);
            self.lives[at].ended.is_none()
        });
        turns
    }

    /// `None` for an application that is not followed.
    pub(super) fn life(&self, app: AppId) -> Option<&Life> {
        self.lives.binary_search_by_key(&app, |life| life.app).ok().map(|at| &self.lives[at])
    }
}
