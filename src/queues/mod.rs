//! From settings to queues: what Hadoop builds at the start, what it refuses, and what each queue then gets.
//!
//! `load` gives an immutable [`Config`], in which each value knows its [`Origin`], together with every refusal.
//! [`Sizing`] is a pure function of that and the cluster's [`Totals`], and [`Limits`] holds the formulas for
//! applications, AMs and users. [`Live`] is the tree of a running ResourceManager, which submissions grow and a
//! refresh changes.

mod acl;
mod availability;
mod capacity;
mod config;
mod effective;
#[cfg(test)]
mod fixture;
mod leaf;
mod limits;
mod live;
mod load;
mod lookup;
mod origin;
pub mod placement;
mod priority;
mod reader;
mod refusals;
mod reservation_policy;
mod resource_limits;
mod scale;
mod sizing;
mod template;
mod tenant;
mod tuning;
mod user_limit;

pub use acl::{Acl, Right};
pub use availability::{Availability, Store};
pub use capacity::{Amount, Capacity, Mode, Vector};
pub use config::{Cluster, Config, Queue, QueueId, QueueKind, Share, State, Template, TemplateKind};
pub use effective::Setting;
pub use leaf::Leaf;
pub use limits::{ApplicationLimit, Bound, Limits, Load};
pub use live::{Live, Occupant, Recoverer, RunState, Tree, Unrecovered, Unrefreshed, Use};
pub use load::created::Uncreated;
pub use load::overridden::Overridden;
pub use load::{Loaded, MOST_PARTITIONS, MOST_QUEUES, Starts, load, load_with_profile, start_on};
pub use lookup::{Found, lineage};
pub use origin::{Origin, Sourced};
pub use priority::PriorityGrant;
pub use refusals::hints::spells_queue;
pub use refusals::{below_capacity, resource_below_capacity};
pub use reservation_policy::ReservationPolicy;
pub use resource_limits::ResourceLimits;
pub use scale::{Scale, Sizes};
pub use sizing::{Fractions, Part, Sizing, Totals, as_configured};
pub use tenant::Tenant;
pub use tuning::{Preemption, Tuning};
pub use user_limit::UserLimit;
