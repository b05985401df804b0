//! A set of times, as the stretches that it is made of.

use std::ops::Range;

use crate::algorithms::sort;

/// In order, and none touches another.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spans(Vec<Range<i64>>);

impl Spans {
    /// It must not begin before the last one does.
    pub fn push(&mut self, span: Range<i64>) {
        match self.0.last_mut() {
            _ if span.is_empty() => {}
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => self.0.push(span),
        }
    }

    pub fn of(mut all: Vec<Range<i64>>) -> Self {
        sort::by_key(&mut all, |span| span.start);
        let mut spans = Self::default();
        for span in all {
            spans.push(span);
        }
        spans
    }

    pub fn all(&self) -> &[Range<i64>] {
        &self.0
    }

    pub fn length(&self) -> i64 {
        self.0.iter().map(length).sum()
    }

    /// The parts of `times` that are in the set.
    pub fn within(&self, times: Range<i64>) -> impl Iterator<Item = Range<i64>> {
        overlapping(&self.0, |span| span, times).map(|(_, part)| part)
    }

    /// How much time is in both sets.
    pub fn overlap(&self, other: &Self) -> i64 {
        self.0.iter().flat_map(|span| other.within(span.clone())).map(|part| length(&part)).sum()
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut rest = Self::default();
        for span in &self.0 {
            let mut start = span.start;
            for part in other.within(span.clone()) {
                rest.push(start..part.start);
                start = part.end;
            }
            rest.push(start..span.end);
        }
        rest
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::of([&self.0[..], &other.0].concat())
    }

    pub fn at_least(mut self, shortest: i64) -> Self {
        self.0.retain(|span| length(span) >= shortest);
        self
    }
}

pub fn length(span: &Range<i64>) -> i64 {
    span.end - span.start
}

/// Of items that follow one another in time, those that overlap `times`: the place of each, and the common part.
pub fn overlapping<T>(
    items: &[T],
    span: fn(&T) -> &Range<i64>,
    Range { start, end }: Range<i64>,
) -> impl Iterator<Item = (usize, Range<i64>)> {
    let first = items.partition_point(|item| span(item).end <= start);
    let parts =
        (first..items.len()).map(move |at| (at, span(&items[at]).start.max(start)..span(&items[at]).end.min(end)));
    parts.take_while(|(_, part)| !part.is_empty())
}
