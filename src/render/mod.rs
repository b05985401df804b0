//! Results as text and JSON: a folder for each command, a file for each format.

pub mod check;
mod finding;
pub mod init;
pub mod rules;
pub mod show;
mod terminal;

pub use finding::Located;
use terminal::json_text;
pub use terminal::{Terminal, safe};

/// The version of every JSON document.
const JSON_VERSION: u32 = 1;
