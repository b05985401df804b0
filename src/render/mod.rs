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
pub use terminal::{Terminal, json_line, json_text, safe};

/// The version of every JSON document.
const JSON_VERSION: u32 = 1;

/// What a gate's last line says of all that it did not cover. It is empty, or begins with a space.
fn left_out(unreadable: usize, coverage: &crate::input::Coverage) -> String {
    let parts = [
        (unreadable + coverage.faults.len(), "could not be read"),
        (coverage.excluded.len(), "excluded"),
        (coverage.undeclared.len(), "not declared"),
    ];
    let parts: Vec<String> =
        parts.iter().filter(|(count, _)| *count > 0).map(|(count, why)| format!("{count} {why}")).collect();
    if parts.is_empty() { String::new() } else { format!(" Left out: {}.", parts.join(", ")) }
}
