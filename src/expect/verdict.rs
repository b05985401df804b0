//! Why a claim that needs no workload does not hold.

use super::judge::{Actual, Failure, Outcome};
use crate::diagnostic::Reason;
use crate::engine::EngineView;
use crate::error::NameError;

/// It is in words already, since it may be about a copy of the engine that is gone by the time of the report.
#[derive(Debug)]
pub struct Verdict {
    pub actual: String,
    pub because: Option<String>,
    /// Why Hadoop rejects the submission, if it does.
    pub reason: Option<Reason>,
    /// The claim may be true, but that rests on something that was not given.
    pub is_unknown: bool,
}

impl Verdict {
    pub(super) fn broken(actual: String, because: Option<String>) -> Self {
        Self { actual, because, reason: None, is_unknown: false }
    }

    pub(super) fn unknown(because: String) -> Self {
        Self { is_unknown: true, ..Self::broken("this cannot be told".to_owned(), Some(because)) }
    }

    /// A change that removes a queue breaks the promises about it, so this is a failure and not bad input.
    pub(super) fn no_queue(why: &NameError) -> Self {
        Self::broken(why.to_string(), None)
    }

    pub(super) fn outcome(self, engine: EngineView) -> Outcome {
        let failure = Failure::new(engine.now().saturating_sub(1), Actual::Configured(self));
        Outcome { failure: Some(failure), shortfall: 1.0, ..Outcome::default() }
    }
}
