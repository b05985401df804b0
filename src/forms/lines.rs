//! `key=value` text: Ambari's, Dataproc's properties file, and Docker's env files.

use std::ops::Range;

use super::group::{Group, Part, Written};
use super::patch::Slot;
use super::{Form, bounds};
use crate::error::{FormError, Unreadable, ValueError};
use crate::settings::{Entry, Place};

fn is_remark(line: &str) -> bool {
    line.trim().is_empty() || ["#", "!", ";", "//", "```"].iter().any(|mark| line.trim_start().starts_with(mark))
}

/// The key, and where the `=` is.
fn key(line: &str) -> Option<(&str, usize)> {
    let at = line.find('=')?;
    let key = line[..at].trim();
    let key = key.strip_prefix("export ").unwrap_or(key).trim();
    let is_plain = |c: char| c.is_alphanumeric() || "._-:\\/*%@$+".contains(c);
    (!key.is_empty() && (key.chars().all(is_plain) || key.contains("{{") && key.starts_with("yarn.")))
        .then_some((key, at))
}

pub fn begins(text: &str) -> bool {
    text.split(['\n', '\r']).find(|line| !is_remark(line)).and_then(key).is_some()
}

/// One `key=value`, in which a backslash at the end of a line goes on to the next. `place` finds a part of it.
pub fn setting(line: &str, part: Option<Part>, place: impl Fn(Range<usize>) -> Place) -> Option<Written> {
    let (key, at) = key(line)?;
    let mut value = &line[at + 1..];
    // A space after a bare = is part of the value, since it tells an ACL's groups from its users.
    if line[..at].ends_with([' ', '\t']) {
        value = value.strip_prefix([' ', '\t']).unwrap_or(value);
    }
    let value_at = place(line.len() - value.len()..line.len());
    if key.to_ascii_uppercase().contains(".XML_") {
        let inner = |quote: char| value.trim_end().strip_prefix(quote)?.strip_suffix(quote);
        value = inner('"').or_else(|| inner('\'')).unwrap_or(value);
    }
    let joined = value.replace("\\\r\n", "\n").replace("\\\n", "\n");
    let entry = Entry::new((key, &place(0..at)), (&joined, &value_at));
    let is_quoted =
        ['"', '\''].iter().any(|&quote| value.trim().strip_prefix(quote).is_some_and(|rest| rest.ends_with(quote)));
    let fault = is_quoted.then_some(ValueError::Quoted);
    Some(Written { entry, fault, part, slot: Slot::Line(place(0..line.len())) })
}

/// The settings, or the place of a line that is none.
pub fn settings(text: &str, part: Option<Part>, place: impl Fn(Range<usize>) -> Place) -> Result<Vec<Written>, Place> {
    let mut all = Vec::new();
    let mut start = 0;
    // Dataproc's `--properties` has commas for line ends.
    let begins_setting = |rest: &str| {
        let next = rest[..rest.floor_char_boundary(300)].split([',', '\n']).next().and_then(key);
        next.and_then(|(key, _)| key.split_once(':'))
            .is_some_and(|(file, name)| !file.contains('.') && name.contains('.'))
    };
    let ends =
        text.match_indices(['\n', '\r', ',']).filter(|&(at, mark)| mark != "," || begins_setting(&text[at + 1..]));
    let ends = ends.map(|(at, _)| at).chain([text.len()]);
    for end in ends {
        let line = &text[start..end];
        if is_remark(line) {
            start = end + 1;
        } else if end == text.len() || !line.trim_end_matches('\r').ends_with('\\') {
            let within = |range: Range<usize>| place(start + range.start..start + range.end);
            // An env file may name a variable alone, to pass it on.
            let is_passed_on = line.trim().chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
            match setting(line, part, within) {
                None if !is_passed_on => return Err(place(start..end)),
                one => all.extend(one),
            }
            start = end + 1;
        }
    }
    Ok(all)
}

pub fn groups(file: &Place) -> Result<Vec<Group>, Unreadable> {
    bounds::of_lines(file)?;
    let all = settings(file.text(), None, |range| file.at(range)).map_err(|line| {
        let place = line.cite();
        if line.text().starts_with("<<<<<<<") {
            FormError::MergeConflict { place }
        } else {
            FormError::NotKeyValue { place }
        }
    })?;
    Ok(Group::sort(all, Form::Properties, "", &file.at(0..0)))
}
