//! From settings to queues: what Hadoop builds at the start, what it refuses, and what each queue then gets.
//!
//! 1. `load` gives a [`Config`], in which each value knows its [`Origin`]. It reads through a `reader`, and asks
//!    `refusals` what is wrong between queues.
//! 2. A [`Sizing`] is each queue's guarantee and maximum on a cluster of given [`Totals`].
//! 3. [`Limits`] has the formulas for a leaf's applications and AMs, and [`UserLimit`] the one for its users.
//! 4. [`Live`] is the tree of a running ResourceManager, which submissions grow and a refresh changes.
//!
//! [`placement`] follows the mappings. Hadoop's names in comments are those of
//! 3.4. A name such as `refresh/delete-after-stopping` is a recorded case in `conformance/cases`.

mod access;
mod acl;
mod availability;
mod capacity;
mod config;
#[cfg(test)]
mod fixture;
mod leaf;
mod limits;
mod live;
mod load;
mod lookup;
mod mapping;
mod names;
mod origin;
pub mod placement;
mod priority;
mod queue;
mod queue_id;
pub(crate) mod reader;
mod refusals;
mod reservation_policy;
mod resource_limits;
mod sizing;
mod template;
mod tenant;
mod totals;
mod tuning;
mod user_limit;

pub use access::{Access, Enforcement, Grant, GrantSource, has_variable};
pub use acl::{Acl, Right};
pub use availability::{Availability, Store};
pub use capacity::{Amount, Capacity, Mode, Vector};
pub use config::{Cluster, Config};
pub use leaf::Leaf;
pub use limits::{ApplicationLimit, Bound, Limits, Load};
pub use live::{Live, Occupant, Recoverer, RunState, Tree, Unrecovered, Unrefreshed, Use};
pub use load::created::Uncreated;
pub use load::overridden::Overridden;
pub use load::{Loaded, MOST_PARTITIONS, MOST_QUEUES, Starts, load, start_on};
pub use lookup::{Found, is_within, lineage};
pub use origin::{Origin, Sourced};
pub use priority::PriorityGrant;
pub use queue::{Queue, QueueKind, Share, State, Template, TemplateKind};
pub use queue_id::QueueId;
pub use refusals::hints::spells_queue;
pub use refusals::{below_capacity, resource_below_capacity, uneven_labels};
pub use reservation_policy::ReservationPolicy;
pub use resource_limits::ResourceLimits;
pub use sizing::{Fractions, Part, Sizing, as_configured, normalized};
pub use tenant::{Pooling, Tenant};
pub use totals::Totals;
pub use tuning::{Preemption, Tuning};
pub use user_limit::UserLimit;
