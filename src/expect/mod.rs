//! A scenario's expectations: `read` takes them from its `expect` list, and `judge` holds a run to them.
//! `percentiles` is for claims about many applications at once, whose `times` it ranks. `felt` says which
//! differences in those count, and `unknown` where they rest on demand that nobody has seen. `delays` says what held a late
//! application back.
//!
//! Two kinds of claim need no workload: `sizes` judges a queue's guarantee and maximum, and `access` where a user may
//! submit. One of those that does not hold has a `verdict`.

mod access;
mod delays;
pub mod felt;
mod judge;
mod percentiles;
mod read;
mod sizes;
mod times;
mod unknown;
mod verdict;

use crate::diagnostic::Reason;
use crate::engine::Stage;
pub use access::Access;
pub use delays::{Delays, add_delays};
pub use judge::{Actual, Failure, Figure, Outcome, judge};
pub use read::{Goal, Setting, read};
pub use sizes::{Bound, Quota};
pub use times::{Milestone, Took};
pub use unknown::queues_of_unknown_demand;
pub use verdict::Verdict;

#[derive(Clone, Debug)]
pub struct Expectation {
    pub name: Option<String>,
    pub subject: Subject,
    pub claim: Claim,
    /// The second that is looked at; `None` for the last.
    pub at: Option<u32>,
    pub label: Option<String>,
    /// A percentile is only of the applications that are submitted from this second on.
    pub since: u32,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub enum Subject {
    /// The name as written, and the numbers of the applications that have it.
    Apps(String, Vec<usize>),
    Queue {
        name: String,
        user: Option<String>,
    },
}

#[derive(Clone, Debug)]
pub enum Claim {
    LandsIn(String),
    State(Stage),
    Reason(Reason),
    StartsWithin(u32),
    FinishesWithin(u32),
    /// So many percent of the applications reach the milestone within so many seconds.
    Percentile {
        of: Milestone,
        percent: u8,
        within: u32,
    },
    PreemptedAtMost(u64),
    HoldsAtLeast(Amount),
    HoldsAtMost(Amount),
    /// Of the subject's queue.
    Size(Bound, Quota),
    /// Of the subject's user and queue.
    Access(Access),
}

impl Claim {
    /// Whether it is about the configuration, and not about any application of the workload.
    pub fn needs_no_workload(&self) -> bool {
        matches!(self, Self::Size(..) | Self::Access(_))
    }
}

/// Of memory.
#[derive(Clone, Copy, Debug)]
pub enum Amount {
    Megabytes(i64),
    /// Of the partition, or of the cluster when none is named.
    Percent(f64),
}
