//! The cluster that a configuration runs on: its nodes, and the scenarios that describe it and its work.
//!
//! A scenario is first read as a `document` whose values know their place. [`Scenario`] takes the cluster from it,
//! which every command needs, and [`Workload`] the events, which only those that play it read. `format` lists the keys.
//! A running cluster is known from its `rest` replies, or from a [`Paste`] of what it printed.

mod booking;
mod fleet;
pub mod format;
mod nodes;
mod observed;
mod pace;
pub mod paste;
pub mod recording;
mod registration;
pub mod rest;
mod scenario;
pub mod size;
pub mod spark;
mod states;
mod strays;
mod submission;
mod submit_flag;
pub mod time;
pub mod traces;
mod unseen;
mod workload;

pub use booking::Booking;
pub use fleet::{Fleet, Loss};
pub use nodes::{DEFAULT_VCORES, NodeGroup, Nodes, NodesFlag, NodesOption, likely_node, node_of_site};
pub use observed::{Constraint, Framework, Observed, ObservedContainers};
pub use pace::{Cue, Overhead, Stretch};
pub use paste::{Clue, Paste, application_id, application_in, application_of};
pub use registration::Registration;
pub use scenario::{Given, NodeLabel, Scenario, inline_settings};
pub use size::Size;
pub use states::{AppState, NodeState, ReportedQueueState};
pub use submission::{Ask, Standing, Submission};
pub use submit_flag::SubmitFlag;
pub use time::{MOST_SECONDS, Until};
pub use unseen::Unseen;
pub use workload::{Action, Event, Order, Refresh, Workload};
