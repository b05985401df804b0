//! Results as text and JSON: a folder for each command, a file for each format.

pub mod check;
mod finding;
pub mod init;
mod junit;
pub mod plan;
mod queues;
pub mod rules;
pub mod show;
pub mod simulate;
mod terminal;
pub mod test;

pub use finding::Located;
use terminal::json_text;
pub use terminal::{Terminal, safe};

/// The version of every JSON document.
const JSON_VERSION: u32 = 1;
