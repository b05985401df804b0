//! Differences between lines, by Myers' algorithm. `similar::TextDiff` would compile five others, for several types each.

use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::udiff::UnifiedHunkHeader;
use similar::{DiffOp, DiffableStr};

/// The unchanged lines that are shown around a change.
const CONTEXT: usize = 3;

pub fn of_lines(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let mut hook = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut hook, old, 0..old.len(), new, 0..new.len());
    hook.into_inner().into_inner().into_ops()
}

/// The hunks of a unified diff, without the two lines that name the files. Empty if the texts are the same.
pub fn hunks(old: &str, new: &str) -> String {
    let old = old.tokenize_lines();
    let new = new.tokenize_lines();
    let mut text = String::new();
    for hunk in similar::group_diff_ops(of_lines(&old, &new), CONTEXT).iter().filter(|hunk| !hunk.is_empty()) {
        text += &format!("{}\n", UnifiedHunkHeader::new(hunk));
        for change in hunk.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            text += &format!("{}{}", change.tag(), change.value());
            if !change.value().ends_with_newline() {
                text += "\n\\ No newline at end of file\n";
            }
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn hunks_are_those_of_the_library(old in "([a-c](\n|\r\n|\r)){0,150}a?", cut in 0..300usize, put in "[a-d\n]{0,20}") {
            let cut = cut.min(old.len());
            let new = [&old[..cut / 2], &put, &old[cut / 2..cut], &old[(cut + 9).min(old.len())..]].concat();
            let expected = similar::TextDiff::from_lines(&old, &new).unified_diff().to_string();
            prop_assert_eq!(super::hunks(&old, &new), expected);
        }
    }
}
