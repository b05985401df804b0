//! The search for the smallest change that keeps some promises, or that shortens waiting where there are none.
//!
//! A `world` is a workload on some nodes, with its promises. A `trial` plays changed settings in one. A `diagnosis` plays
//! it again to see which refusals hold the late applications back. Its `proposals` are the levers of `explain`, those of
//! `levers`, and the moves of capacity in `shares`. A `chain` is some levers, each at one rung, within the operator's
//! `scope`.
//!
//! `promises` searches for a chain that keeps them all, and `choice` makes it small. `waiting` searches for one that
//! shortens waits. `nodes` looks for the
//! smallest cluster, and `conflicts` for the promises that exclude each other. `advice` runs these in order, and tests
//! the result on the work that was held out and against `noise`. `figures` has the before and after.

mod advice;
mod chain;
mod choice;
mod conflicts;
mod diagnosis;
mod figures;
mod levers;
mod nodes;
mod noise;
mod promises;
mod proposals;
mod scope;
mod shares;
mod trial;
mod waiting;
mod world;

pub use advice::{AboutNothing, recommend};
pub use chain::{Step, Values};
pub use conflicts::Conflict;
pub use figures::{Effect, Figures, QueueFigures, Verdict};
pub use noise::Noise;
pub use scope::{Scope, key_of};

use crate::cluster::{Loss, NodeGroup};
use crate::diagnostic::Finding;
use crate::engine::Setup;
use crate::error::Unreadable;
use crate::expect::Expectation;
use crate::queues::Loaded;
use crate::settings::Settings;

/// What the repository's policy, guards and rules have against some settings.
pub type Objections<'a> = dyn Fn(&Settings, &Loaded) -> Result<Vec<Finding>, Unreadable> + 'a;

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub setup: Setup<'a>,
    /// With none, the search shortens waiting.
    pub promises: &'a [Expectation],
    pub scope: &'a Scope,
    pub objections: &'a Objections<'a>,
    /// Whether some values break a promise that another scenario of the repository makes, and that holds now.
    pub breaks_others: &'a dyn Fn(&Values) -> Result<bool, Unreadable>,
    /// For each of the workload's refreshes, whether it reads the file that is changed.
    pub rereads: &'a [bool],
    /// The promises have to outlast this too.
    pub loss: Option<Loss>,
    pub seeks_min_nodes: bool,
    /// The operator has named a time, and so the search may go on for far longer than it otherwise would.
    pub is_patient: bool,
    /// The work was recorded, and so is only a sample of what is to come.
    pub is_sample: bool,
}

pub struct Recommendation {
    pub steps: Vec<Step>,
    /// Before and after, for each promise.
    pub promises: Vec<[Verdict; 2]>,
    /// It leaves applications stuck or rejected that got through before, or breaks another scenario.
    pub does_harm: bool,
    /// The verdicts rest on applications that are known only by their totals.
    pub is_guessed: bool,
    pub held_out: HeldOut,
    /// Of the applications that were held out, if any were.
    pub queues: Vec<QueueFigures>,
    pub total: [Figures; 2],
    /// `None` where the search was stopped before this was looked at.
    pub noise: Option<Noise>,
    pub conflicts: Vec<Conflict>,
    /// The smallest cluster that keeps the promises with the change, where one was looked for and found.
    pub min_nodes: Option<Vec<NodeGroup>>,
    /// How many racks it is spread over.
    pub racks: usize,
    /// The same without the change, where that was looked for.
    pub min_nodes_unchanged: Option<Vec<NodeGroup>>,
    /// The rules and guards that forbade a change which would have been tried.
    pub ruled_out_by: Vec<&'static str>,
    /// A change that kept the promises broke another scenario's.
    pub broke_others: bool,
    pub trials: usize,
    /// The operator, or the operator's budget, ended the search.
    pub was_stopped: bool,
    /// The search had more to try when its own limit ended it.
    pub ran_out: bool,
}

/// Whether the change was tested on work that it was not tuned on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeldOut {
    /// A scenario is all the work that its promises are about, and a cluster is sized for all the work.
    NotAsked,
    TooFewApps,
    /// A promise is about one moment, or about no application of the last third.
    Indivisible,
    /// It was tuned on so many applications, and judged on the rest, which were submitted from this second on.
    Tested {
        tuned_on: usize,
        rest: usize,
        from: u32,
    },
    /// What was tuned on the first part failed on the rest, so this was tuned on all.
    Retuned,
}

impl Recommendation {
    pub fn is_met(&self) -> bool {
        !self.does_harm && self.promises.iter().all(|[_, after]| after.holds)
    }

    pub fn values(&self) -> Values {
        self.steps.iter().flat_map(|step| step.values.clone()).collect()
    }
}
