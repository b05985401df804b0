//! The output of `test`, as `text`, `json` or `junit`. `cases` puts each expectation and its failure into words.

mod cases;
pub(super) mod json;
pub mod junit;
mod suite;
pub mod text;

pub use cases::{Case, Failure};
pub use json::json;
pub use suite::Suite;

use crate::engine::Engine;
use crate::explain::Reasons;

/// The bookings, kills and moves that Hadoop refused, which a scenario may well mean to show.
pub fn refused_actions<'a>(engine: &'a Engine) -> impl Iterator<Item = String> + 'a {
    engine
        .requests
        .iter()
        .filter(|request| request.kind != "refresh")
        .filter_map(|request| Reasons(engine).refused(request))
}
