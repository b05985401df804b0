//! What really happened on a cluster, from whichever file tells of it. Times are milliseconds since 1970.

use std::ops::Range;

use crate::algorithms::sort;
use crate::cluster::{Framework, NodeGroup, Size};
use crate::hadoop::OwnedPartition;

#[derive(Clone, Debug, Default)]
pub struct Recorded {
    /// In order of submission.
    pub apps: Vec<RecordedApp>,
    /// The nodes in service from each time on. Empty where no file tells.
    pub nodes: Vec<(i64, Vec<NodeGroup>)>,
    /// The stretches in which the cluster was polled, in order. Empty where there are only finished applications.
    pub watched: Vec<Range<i64>>,
    /// Those of which little more is known than that they ran in a queue: a list of applications showed them while they
    /// still ran, they were hidden from a recorder, or they were moved away.
    pub unfinished: Vec<RecordedApp>,
}

#[derive(Clone, Debug, Default)]
pub struct RecordedApp {
    pub id: String,
    pub user: String,
    /// As the ResourceManager reported it: the path, or before 3.3 the short name.
    pub queue: String,
    pub label: OwnedPartition,
    pub priority: i32,
    pub framework: Option<Framework>,
    pub submitted: i64,
    /// When its AM was launched.
    pub launched: Option<i64>,
    pub ended: Option<i64>,
    /// Its AM's size and partition, where a poll has shown them.
    pub am: Option<(Size, OwnedPartition)>,
    /// `None` for one that had not ended.
    pub totals: Option<Spent>,
    /// Each change that a poll found. Empty where only its totals are known, and so its demand is not.
    pub samples: Vec<Sample>,
    /// The times after its launch in which it had lost its AM, and waited for another.
    pub without_am: Vec<Range<i64>>,
}

/// The ResourceManager's own sums for an application, with its AM.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spent {
    pub memory_seconds: f64,
    pub vcore_seconds: f64,
    /// How many containers it was given in all, where that is reported.
    pub containers: Option<u64>,
    pub preempted_containers: u64,
    pub preempted_memory_seconds: f64,
}

/// What an application held and asked for beside its AM, from one poll until its next sample or its end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    pub at: i64,
    pub demands: Vec<Demand>,
}

/// Containers of one size in one partition.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demand {
    pub size: Size,
    pub label: OwnedPartition,
    pub held: u32,
    pub pending: u32,
}

/// A time as Hadoop reports it, where 0 stands for none. One after the year 3000 is damaged.
pub fn instant(milliseconds: i64) -> Option<i64> {
    (1..32_503_680_000_000).contains(&milliseconds).then_some(milliseconds)
}

impl Recorded {
    /// Makes one application of all that have one id, and puts them in order. Files overlap, and a ResourceManager logs
    /// each application that it remembers once more when it starts or takes over.
    pub fn settle(&mut self) {
        sort::by(&mut self.apps, |a, b| a.id.cmp(&b.id).then(b.samples.len().cmp(&a.samples.len())));
        self.apps.dedup_by(|other, kept| {
            let is_same = other.id == kept.id;
            if is_same {
                kept.learn_from(other);
            }
            is_same
        });
        sort::by(&mut self.unfinished, |a, b| a.id.cmp(&b.id));
        self.unfinished.dedup_by(|a, b| a.id == b.id);
        self.unfinished.retain(|app| self.apps.binary_search_by(|known| known.id.cmp(&app.id)).is_err());
        sort::by_key(&mut self.apps, |app| app.submitted);
    }
}

impl RecordedApp {
    /// Its containers run one task after another, as executors do.
    pub fn keeps_containers(&self) -> bool {
        matches!(self.framework, Some(Framework::Spark | Framework::Tez))
    }

    /// A task that is preempted is done again, and a run will preempt for itself. An executor's earlier tasks stay done.
    pub fn useful_memory_seconds(&self, spent: Spent) -> f64 {
        spent.memory_seconds - if self.keeps_containers() { 0.0 } else { spent.preempted_memory_seconds }
    }

    /// The useful MB-seconds of the containers beside its AM, where its totals are known.
    pub fn task_work(&self) -> Option<f64> {
        // On the cluster of `conformance/replays`, an AM's container outlives its application by about so many seconds.
        let lingering = if self.framework == Some(Framework::MapReduce) { 6.0 } else { 1.0 };
        let am_seconds = (self.ended? - self.launched?) as f64 / 1000.0 + lingering;
        let am_memory = self.am.as_ref().map_or(0, |(size, _)| size.memory) as f64;
        Some((self.useful_memory_seconds(self.totals?) - am_memory * am_seconds).max(0.0))
    }

    /// Takes what only another account of it has.
    fn learn_from(&mut self, other: &Self) {
        self.priority = self.priority.max(other.priority);
        self.framework = self.framework.or(other.framework);
        self.launched = self.launched.or(other.launched);
        self.ended = self.ended.or(other.ended);
        self.am = self.am.take().or_else(|| other.am.clone());
        if self.label.is_default() {
            self.label = other.label.clone();
        }
        self.totals = self.totals.into_iter().chain(other.totals).reduce(Spent::fuller);
    }
}

impl Spent {
    /// A ResourceManager that has recovered an application reports all of its use as preempted, and no container as
    /// preempted: see the last two lines of `fixtures/usage/rm-appsummary.log`.
    pub fn credible(self) -> Self {
        let is_sound = self.preempted_containers > 0 && self.preempted_memory_seconds < self.memory_seconds;
        if is_sound { self } else { Self { preempted_memory_seconds: 0.0, ..self } }
    }

    /// Containers that end after their application still add to its totals, and a restart forgets how many were preempted.
    fn fuller(self, other: Self) -> Self {
        Self {
            memory_seconds: self.memory_seconds.max(other.memory_seconds),
            vcore_seconds: self.vcore_seconds.max(other.vcore_seconds),
            containers: self.containers.max(other.containers),
            preempted_containers: self.preempted_containers.max(other.preempted_containers),
            preempted_memory_seconds: self.preempted_memory_seconds.max(other.preempted_memory_seconds),
        }
    }
}
