//! Who is affected by a change.

use serde::Serialize;

use crate::hadoop::OwnedPartition;
use crate::plan;

/// What the change does to the applications of a known cluster.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Impact {
    /// The second of the scenario at which the change is made.
    at: u32,
    /// How many applications are unfinished then.
    applications: usize,
    /// The applications in queues that the change removes.
    in_removed_queues: Vec<AffectedApp>,
    /// The applications in queues that the change stops.
    in_stopping_queues: Vec<AffectedApp>,
    /// The queues that hold more than their new maximum.
    over_maximum: Vec<Excess>,
    /// The queues of which more can be preempted than before.
    preemptable: Vec<Excess>,
    /// The applications that start soon after the change, and would not without it.
    starting: Vec<AffectedApp>,
    /// The applications that would start soon without the change, and do not with it.
    held_back: Vec<AffectedApp>,
}

/// An application that a change touches.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct AffectedApp {
    /// Its name or ID.
    app: String,
    /// Who submitted it.
    user: String,
    /// The path of its queue.
    queue: String,
    /// Its state, such as `RUNNING`.
    state: &'static str,
}

/// A queue that holds more than some limit. The amounts are in words.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Excess {
    /// The queue's path.
    queue: String,
    /// The label. The default partition is `""`.
    partition: OwnedPartition,
    /// What it holds.
    used: String,
    /// The limit.
    limit: String,
    /// The difference.
    over: String,
}

impl AffectedApp {
    pub fn new(affected: &plan::AffectedApp) -> Self {
        let plan::AffectedApp { app, user, queue, state } = affected;
        Self { app: app.clone(), user: user.clone(), queue: queue.clone(), state }
    }

    pub fn all(affected: &[plan::AffectedApp]) -> Vec<Self> {
        affected.iter().map(Self::new).collect()
    }
}

fn excesses(all: &[plan::Excess]) -> Vec<Excess> {
    let one = |it: &plan::Excess| Excess {
        queue: it.queue.clone(),
        partition: it.partition.clone(),
        used: it.used.clone(),
        limit: it.limit.clone(),
        over: it.over.clone(),
    };
    all.iter().map(one).collect()
}

impl Impact {
    pub fn new(impact: &plan::Impact) -> Self {
        Self {
            at: impact.at,
            applications: impact.applications,
            in_removed_queues: AffectedApp::all(&impact.in_removed_queues),
            in_stopping_queues: AffectedApp::all(&impact.in_stopping_queues),
            over_maximum: excesses(&impact.over_maximum),
            preemptable: excesses(&impact.preemptable),
            starting: AffectedApp::all(&impact.starting),
            held_back: AffectedApp::all(&impact.held_back),
        }
    }
}
