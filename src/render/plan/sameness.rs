//! The sentence that says whether changed keys come to nothing in effect.

use crate::diagnostic::words;
use crate::plan::diff::{Basis, Diff, Doubt, Sameness};

const SAME: &str = "No guarantee, maximum, limit, access or placement changes in effect";

/// `None` where no key has changed, or the report names what changes in effect.
pub fn sentence(diff: &Diff) -> Option<String> {
    let unknown = |why: &str| format!("No change in effect was found, but there may be one: {why}.");
    Some(match &diff.sameness {
        _ if diff.changes.is_empty() => return None,
        Sameness::Differs | Sameness::Unknown(Doubt::Incomparable) => return None,
        Sameness::Same(Basis::AnyNodes) => format!("{SAME}."),
        Sameness::Same(Basis::GivenNodes) => format!("{SAME} on these nodes."),
        Sameness::Same(Basis::Shares) => {
            format!("{SAME}, apart from any rounding, which --nodes for every partition would show.")
        }
        Sameness::Unknown(Doubt::Rules) => unknown("the mappings differ, and not every submission can be tried"),
        Sameness::Unknown(Doubt::Nodes) => unknown("absolute resources cannot be compared without --nodes"),
        Sameness::Unknown(Doubt::NewLeaves(parents)) => {
            unknown(&format!("queues created under {} could not be compared", words::list(parents, "or")))
        }
        Sameness::Unknown(Doubt::Unapplied) => unknown("a refresh or a failover does not apply all of the file"),
    })
}
