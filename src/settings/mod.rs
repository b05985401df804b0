//! From bytes to ordered properties, each with its place in a file.
//!
//! A [`Builder`] takes files layer by layer, as Hadoop adds them. The resulting [`Settings`] keep every [`Property`]
//! written, know which one wins for each key, and give it as a [`Value`] with its variables expanded.

mod builder;
mod by_queue;
mod cited;
mod copied;
pub mod edit;
mod entry;
mod file;
mod limits;
mod list;
mod markers;
mod property;
mod read;
mod respell;
mod rewrite;
mod store;
mod variables;
mod winners;
mod xml;

pub use builder::{Asides, Builder};
pub use by_queue::QueuePath;
pub use cited::Cited;
pub use copied::{Copied, Original, Place};
pub use entry::{Entry, escape};
pub use file::{File, Files};
pub use limits::MOST_PROPERTIES;
pub use list::List;
pub use markers::{template_marker, template_markers};
pub use property::{Layer, Property, PropertyId, View};
pub use rewrite::Rewrite;
pub use store::Settings;
pub use variables::Value;
