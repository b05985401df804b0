//! A unified diff, as `check --diff` prints it.

use crate::algorithms::diff;
use crate::render::safe;

/// Tabs and line ends stay, so that `patch` takes it. Other control characters are spelt out.
pub fn unified([old, new]: [&str; 2], before: &str, after: &str) -> String {
    let hunks = diff::hunks(before, after);
    let diff = if hunks.is_empty() { hunks } else { format!("--- {}\n+++ {}\n{hunks}", safe(old), safe(new)) };
    let line = |line: &str| {
        let text = line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line);
        text.split('\t').map(safe).collect::<Vec<_>>().join("\t") + &line[text.len()..]
    };
    diff.split_inclusive('\n').map(line).collect()
}
