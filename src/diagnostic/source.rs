//! The text of the files read, and places in it.

use std::ops::{Index, IndexMut, Range};
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceId(usize);

/// A range of bytes in a source's decoded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub source: SourceId,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn contains(self, other: Self) -> bool {
        self.source == other.source && self.start <= other.start && other.end <= self.end
    }
}

impl SourceId {
    pub fn span(self, range: Range<usize>) -> Span {
        Span { source: self, start: range.start, end: range.end }
    }
}

/// Line and column, both counted from 1; the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: Arc<str>,
    /// The file may hold secrets, so nothing outside a labelled span is ever shown.
    pub private: bool,
    /// The parts of a private file that are the scheduler's settings, and may be shown around a label.
    pub open: Vec<Range<usize>>,
    /// For XML that stands for a file in another form: where each part of it came from, in order.
    pub homes: Vec<(Range<usize>, Span)>,
    line_starts: OnceLock<Vec<usize>>,
    before_blocks: OnceLock<Vec<usize>>,
}

impl Source {
    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line = |&at: &usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
            std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect()
        })
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.line_of(offset);
        let [start, end] = [self.line_starts()[line - 1], offset].map(|at| self.characters_before(at));
        Position { line, column: end - start + 1 }
    }

    /// Counted in blocks, since a generated file may be one line with thousands of findings.
    fn characters_before(&self, offset: usize) -> usize {
        const BLOCK: usize = 1024;
        let count = |start: usize, end: usize| {
            self.text[self.text.floor_char_boundary(start)..self.text.floor_char_boundary(end)].chars().count()
        };
        let before_blocks = self.before_blocks.get_or_init(|| {
            let counts = (0..=self.text.len()).step_by(BLOCK).map(|start| count(start, start + BLOCK));
            counts.scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count))).collect()
        });
        let block = offset.min(self.text.len()) / BLOCK;
        before_blocks[block] + count(block * BLOCK, offset)
    }

    /// What may be shown together with `span`.
    pub fn visible(&self, span: Span) -> Range<usize> {
        let around = || self.open.iter().find(|open| open.start <= span.start && span.end <= open.end).cloned();
        if self.private { around().unwrap_or(span.start..span.end) } else { 0..self.text.len() }
    }

    /// The bytes of a line, without its line end.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start = self.line_starts()[line - 1];
        let next = self.line_starts().get(line).copied().unwrap_or(self.text.len());
        start..start + self.text[start..next].trim_end_matches(['\r', '\n']).len()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    pub fn add(&mut self, name: &str, text: impl Into<Arc<str>>, private: bool) -> SourceId {
        let name = name.to_owned();
        let text = text.into();
        let line_starts = OnceLock::new();
        self.0.push(Source {
            name,
            text,
            private,
            open: Vec::new(),
            homes: Vec::new(),
            line_starts,
            before_blocks: OnceLock::new(),
        });
        SourceId(self.0.len() - 1)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.0.iter()
    }

    pub fn text(&self, span: Span) -> &str {
        &self[span.source].text[span.start..span.end]
    }

    /// The place in the operator's own file.
    pub fn home(&self, span: Span) -> Span {
        let homes = &self[span.source].homes;
        let part =
            |at: usize| homes[..homes.partition_point(|(copy, _)| copy.start <= at)].last().filter(|it| at <= it.0.end);
        let within = |(copy, home): &(Range<usize>, Span)| {
            let wanted = span.start.max(copy.start)..span.end.min(copy.end);
            if self[span.source].text[copy.clone()] == *self.text(*home) {
                home.source.span(home.start + wanted.start - copy.start..home.start + wanted.end - copy.start)
            } else {
                self.narrow(*home, &self[span.source].text[wanted])
            }
        };
        let Some(first) = part(span.start).map(within) else { return span };
        let last = part(span.end.saturating_sub(1).max(span.start)).map(within);
        last.filter(|last| last.source == first.source && last.end >= first.end)
            .map_or(first, |last| Span { end: last.end, ..first })
    }

    /// The operator's file and the line in it.
    pub fn place(&self, span: Span) -> (&str, usize) {
        let home = self.home(span);
        (&self[home.source].name, self[home.source].line_of(home.start))
    }

    /// The first place inside `span` where `part` stands as a whole item, or all of `span` if it is spelt otherwise.
    pub fn narrow(&self, span: Span, part: &str) -> Span {
        let text = self.text(span);
        let in_word = |c: char| c.is_alphanumeric() || "_-.%".contains(c);
        let whole = |&at: &usize| !text[..at].ends_with(in_word) && !text[at + part.len()..].starts_with(in_word);
        match text.match_indices(part).map(|(at, _)| at).find(whole) {
            Some(at) if !part.is_empty() => span.source.span(span.start + at..span.start + at + part.len()),
            _ => span,
        }
    }

    /// Finds the items of a list in turn: as [`Self::narrow`], and `rest` then begins after the item.
    pub fn next_item(&self, rest: &mut Span, item: &str) -> Span {
        // An item that is spelt otherwise must not cost a search of the whole list.
        const REACH: usize = 4096;
        let end = self[rest.source].text.floor_char_boundary(rest.start + item.len() + REACH).min(rest.end);
        let ahead = Span { end, ..*rest };
        // Most lists have nothing but a comma between their items.
        let text = self.text(ahead);
        let skipped = usize::from(text.starts_with(','));
        let is_whole = |after: &str| !item.is_empty() && (after.is_empty() || after.starts_with(','));
        let is_next = text[skipped..].strip_prefix(item).is_some_and(is_whole);
        let start = rest.start + skipped;
        let found = if is_next { rest.source.span(start..start + item.len()) } else { self.narrow(ahead, item) };
        if !is_next && self.text(found) != item {
            return *rest;
        }
        rest.start = found.end;
        found
    }
}

impl Index<SourceId> for Sources {
    type Output = Source;

    fn index(&self, id: SourceId) -> &Source {
        &self.0[id.0]
    }
}

impl IndexMut<SourceId> for Sources {
    fn index_mut(&mut self, id: SourceId) -> &mut Source {
        &mut self.0[id.0]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_end_counts_once() {
        let mut sources = Sources::default();
        let id = sources.add("file", "a\r\nb\rc\néd", false);
        assert_eq!(sources[id].position(9), Position { line: 4, column: 2 });
        assert_eq!(sources[id].line(1), 0..1);
    }

    #[test]
    fn narrowing_skips_longer_names() {
        let mut sources = Sources::default();
        let id = sources.add("file", "etl2,etl", false);
        assert_eq!(sources.narrow(id.span(0..8), "etl"), id.span(5..8));
        assert_eq!(sources.narrow(id.span(0..8), "ml"), id.span(0..8));
    }
}
