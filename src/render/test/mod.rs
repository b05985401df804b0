//! The output of `test`, as `text`, `json` or `junit`. `cases` puts each expectation and its failure into words.

mod cases;
pub(super) mod json;
pub mod junit;
mod suite;
pub mod text;

pub use cases::{Case, Failure, expected};
pub use json::json;
pub use suite::Suite;

use crate::engine::{EngineView, RequestKind};
use crate::explain::Reasons;

/// The bookings, kills and moves that Hadoop refused, which a scenario may well mean to show.
pub fn refused_actions<'a>(engine: EngineView<'a>) -> impl Iterator<Item = String> + 'a {
    engine
        .requests()
        .iter()
        .filter(|request| !matches!(request.kind, RequestKind::Refresh(_)))
        .filter_map(move |request| Reasons(engine).refused(request))
}
