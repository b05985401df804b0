//! Results for people and programs: a folder for each command, a file for each format.

mod answer;
pub mod cgroup;
pub mod check;
pub mod convert;
mod coverage;
pub mod explain;
mod figures;
mod finding;
mod html;
pub mod init;
mod json;
mod junit;
mod lists;
mod markdown;
pub mod plan;
pub mod properties;
mod queues;
pub mod recommend;
pub mod record;
pub mod rules;
#[cfg(test)]
mod schemas;
mod sheet;
pub mod show;
pub mod simulate;
mod table;
mod terminal;
pub mod test;
pub mod usage;
pub mod wait;

pub use finding::Located;
pub use json::json_text;
pub use terminal::{Terminal, safe};
