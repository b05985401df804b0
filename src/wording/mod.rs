//! Words for what `queues` decides: amounts, a queue's settings, ACLs, and why a refresh fails.

mod acl;
mod amounts;
mod settings;
mod unrefreshed;

pub use amounts::{Scale, Sizes};
pub use settings::Setting;
