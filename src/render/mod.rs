//! Results for people and programs: a folder for each command, a file for each format.

mod answer;
pub mod cgroup;
pub mod check;
pub mod convert;
pub mod explain;
mod finding;
mod html;
pub mod init;
mod junit;
mod markdown;
pub mod plan;
mod queues;
pub mod rules;
mod sheet;
pub mod show;
pub mod simulate;
mod table;
mod terminal;
pub mod test;
pub mod wait;

pub use finding::Located;
pub use terminal::{Terminal, json_text, safe};

/// The version of every JSON document.
const JSON_VERSION: u32 = 1;
