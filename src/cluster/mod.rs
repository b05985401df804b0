//! The cluster that a configuration runs on: its nodes, and scenarios that describe one.

mod nodes;
mod scenario;
mod size;

pub use nodes::{NodeGroup, Nodes, NodesFlag};
pub use scenario::{NodeLabel, Scenario};
pub use size::Size;
