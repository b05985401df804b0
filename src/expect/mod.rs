//! A scenario's expectations: `read` takes them from its `expect` list, and `judge` holds a run to them.

mod judge;
mod read;

use crate::diagnostic::Reason;
use crate::engine::Stage;
pub use judge::{Actual, Failure, Outcome, judge};
pub use read::read;

#[derive(Debug)]
pub struct Expectation {
    pub name: Option<String>,
    pub subject: Subject,
    pub claim: Claim,
    /// The second that is looked at; `None` for the last.
    pub at: Option<u32>,
    pub label: Option<String>,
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
    PreemptedAtMost(u64),
    HoldsAtLeast(Amount),
    HoldsAtMost(Amount),
}

/// Of memory.
#[derive(Clone, Copy, Debug)]
pub enum Amount {
    Megabytes(i64),
    /// Of the partition, or of the cluster when none is named.
    Percent(f64),
}
