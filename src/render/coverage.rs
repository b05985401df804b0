//! What a command that goes through a repository says of the clusters that it did not cover.

use crate::input::Coverage;

/// The end of the command's last line. It is empty, or begins with a space.
pub fn left_out(unreadable: usize, coverage: &Coverage) -> String {
    let parts = [
        (unreadable + coverage.faults.len(), "could not be read"),
        (coverage.excluded.len(), "excluded"),
        (coverage.undeclared.len(), "not declared"),
    ];
    let parts: Vec<String> =
        parts.iter().filter(|(count, _)| *count > 0).map(|(count, why)| format!("{count} {why}")).collect();
    if parts.is_empty() { String::new() } else { format!(" Left out: {}.", parts.join(", ")) }
}
