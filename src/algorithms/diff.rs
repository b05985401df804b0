//! Differences between lines, by Myers' algorithm. The `text` feature of `similar` would compile five others, which
//! takes 18 seconds, so the little that we need of it is here, and a test holds that to the library's.

use std::ops::Range;

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers};

/// The unchanged lines that are shown around a change.
const CONTEXT: usize = 3;

pub fn of_lines(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let mut hook = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut hook, old, 0..old.len(), new, 0..new.len());
    hook.into_inner().into_inner().into_ops()
}

/// The hunks of a unified diff, without the two lines that name the files. Empty if the texts are the same.
pub fn hunks(old: &str, new: &str) -> String {
    let old = lines(old);
    let new = lines(new);
    let mut text = String::new();
    for hunk in similar::group_diff_ops(of_lines(&old, &new), CONTEXT).iter().filter(|hunk| !hunk.is_empty()) {
        let span = |side: fn(&DiffOp) -> Range<usize>| span(side(&hunk[0]).start..side(&hunk[hunk.len() - 1]).end);
        text += &format!("@@ -{} +{} @@\n", span(DiffOp::old_range), span(DiffOp::new_range));
        for change in hunk.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            text += &format!("{}{}", change.tag(), change.value());
            if !change.value().ends_with(['\r', '\n']) {
                text += "\n\\ No newline at end of file\n";
            }
        }
    }
    text
}

/// Each with its ending, which may be a lone carriage return.
fn lines(mut text: &str) -> Vec<&str> {
    let mut all = Vec::new();
    while !text.is_empty() {
        let ending = |at: usize| if text[at..].starts_with("\r\n") { at + 2 } else { at + 1 };
        let (line, rest) = text.split_at(text.find(['\r', '\n']).map_or(text.len(), ending));
        all.push(line);
        text = rest;
    }
    all
}

/// A hunk's lines on one side, as its header gives them.
fn span(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => lines.end.to_string(),
        count => format!("{},{count}", lines.start + 1),
    }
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
