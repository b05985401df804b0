//! A whole file within one value of a document, as a ConfigMap holds XML.

use std::ops::Range;

use crate::settings::{Copied, Place};

/// `text` is the value that `written` spells. A line with escapes is only known to lie between its neighbours.
pub fn copy(text: &str, written: &Place) -> Copied {
    let mut copy = Copied::default();
    let mut rest = written.clone();
    for line in text.split_inclusive('\n') {
        let raw = rest.text();
        let inner = line.trim();
        let near = &raw[..raw.floor_char_boundary(line.len() * 2 + 256)];
        let found = near.find(inner).map(|at| at..at + inner.len());
        let Range { start, end } = found.unwrap_or_else(|| {
            let start = near.len() - near.trim_start_matches("\\n").trim_start().len();
            start..near[start..].find("\\n").or_else(|| near[start..].find('\n')).map_or(near.len(), |at| start + at)
        });
        let indent = line.len() - line.trim_start().len();
        let home = rest.at(rest.range.start + start..rest.range.start + end);
        copy.push(&line[..indent], Some(&home.at(home.range.start..0)));
        copy.push(inner, Some(&home));
        copy.push(&line[indent + inner.len()..], Some(&home.at(home.range.end..0)));
        rest = rest.at(home.range.end..written.range.end);
    }
    copy
}

/// Where a part of the copy is written.
pub fn place(copy: &Copied, range: Range<usize>, written: &Place) -> Place {
    let edge = |at: usize| {
        let (part, home) = copy.homes[..copy.homes.partition_point(|(part, _)| part.start <= at)].last()?;
        Some((home.range.start + at - part.start).min(home.range.end))
    };
    edge(range.start).zip(edge(range.end)).map_or_else(|| written.clone(), |(start, end)| written.at(start..end))
}
