//! Words for what the rest of this folder decides. Nothing here is asked by the loader, by sizing or by the live tree.

mod acl;
mod amounts;
mod settings;
mod unrefreshed;

pub use amounts::{Scale, Sizes};
pub use settings::Setting;
