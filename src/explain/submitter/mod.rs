//! Where one user's submissions would go, found by making them on a copy of the engine.
//!
//! `routes` lists the ways in which an application might get into a queue, and `attempt` tries them. `doubt` says where the
//! answer rests on something that nobody has told, such as the user's groups. `show --user` and the promises about access
//! both ask here, so they cannot differ from each other or from `simulate`.

mod attempt;
mod doubt;
mod routes;

pub use attempt::{Attempt, Fate, Grown};
pub use doubt::{Doubt, Topic};
pub use routes::Route;

use crate::engine::EngineView;
use crate::queues::Access;

#[derive(Clone, Copy)]
pub struct Submitter<'a> {
    pub engine: EngineView<'a>,
    pub user: &'a str,
    /// `None` where they are not known.
    pub groups: Option<&'a [String]>,
    /// The settings are what a running cluster reported, which leaves out its mappings and perhaps its ACLs.
    pub is_reported: bool,
}

impl<'a> Submitter<'a> {
    fn access(self) -> Access<'a> {
        Access { config: self.engine.config(), settings: self.engine.live().settings, is_reported: self.is_reported }
    }
}
