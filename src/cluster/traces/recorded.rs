//! What really happened on a cluster, from whichever file tells of it. Times are milliseconds since 1970.

use std::ops::Range;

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
