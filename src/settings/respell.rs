//! The XML for a property's new value, written as its old value was.

use similar::DiffOp;

use super::escape;
use crate::algorithms::diff;

/// `written` is what stands between the tags now. Each of its comments stays beside the words that it stood beside.
pub fn respell(written: &str, value: &str, line_end: &str) -> String {
    let is_cdata = written.trim_start().starts_with("<![CDATA[") && !value.contains("]]>");
    let spell = |text: &str| match text {
        "" => String::new(),
        _ if is_cdata => format!("<![CDATA[{}]]>", text.replace('\n', line_end)),
        _ => escape(text).replace('\n', line_end),
    };
    let mut pieces = written.split("<!--");
    let mut old = Vec::from_iter(words(pieces.next().unwrap_or("")));
    let mut comments = Vec::new();
    for (comment, after) in pieces.filter_map(|piece| piece.split_once("-->")) {
        comments.push((old.len(), comment));
        old.extend(words(after));
    }
    if comments.is_empty() {
        return spell(value);
    }
    let new = Vec::from_iter(words(value));
    let changes = diff::of_lines(&old, &new);
    let mut text = String::new();
    let mut done = 0;
    for (at, comment) in comments {
        let now = place_after(&changes, at).unwrap_or(new.len()).max(done);
        text += &format!("{}<!--{comment}-->", spell(&new[done..now].concat()));
        done = now;
    }
    text + &spell(&new[done..].concat())
}

/// Where the old word at `at` has gone, or what has come in its place.
fn place_after(changes: &[DiffOp], at: usize) -> Option<usize> {
    let change = changes.iter().find(|change| change.old_range().contains(&at))?;
    Some((change.new_range().start + at - change.old_range().start).min(change.new_range().end))
}

/// The items of a list, and each comma and blank between them. A parser reads no carriage return, so they are left out.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| c == ',' || c.is_ascii_whitespace();
    let parts = text.split_inclusive(is_gap).flat_map(move |part| {
        let (word, gap) = part.split_at(part.trim_end_matches(is_gap).len());
        [word, gap]
    });
    parts.filter(|part| !part.is_empty() && *part != "\r")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_stay_beside_their_items() {
        let written = "\r\n u:a:x, <!-- one -->\r\n u:b:y <!-- two -->\r\n";
        let value = "\n u:a:z, \n u:b:y \n";
        assert_eq!(respell(written, value, "\r\n"), written.replace(":x", ":z"));
        assert_eq!(respell("<![CDATA[{}]]>", "{\"a\": \"<\"}", "\n"), "<![CDATA[{\"a\": \"<\"}]]>");
    }
}
