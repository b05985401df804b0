//! The cluster that a configuration runs on: its nodes, and the scenarios that describe it and its work.
//!
//! A scenario is first read as a [`document`] whose values know their place. [`Scenario`] takes the cluster from it,
//! which every command needs, and [`Workload`] the events, which only those that play it read. `format` lists the keys.

pub mod document;
pub mod format;
mod nodes;
mod scenario;
pub mod size;
mod submission;
mod submit_flag;
pub mod time;
mod workload;

pub use nodes::{NodeGroup, Nodes, NodesFlag};
pub use scenario::{NodeLabel, Scenario};
pub use size::Size;
pub use submission::{Ask, Submission};
pub use submit_flag::SubmitFlag;
pub use workload::{Action, Event, MOST_SECONDS, Order, Refresh, Workload};
