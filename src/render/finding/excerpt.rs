//! The few lines that `miette` may show for each label.
//!
//! Handing it whole files would put their control characters, their over-long lines and, next to a setting in
//! `yarn-site.xml`, their passwords on the terminal.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use crate::diagnostic::{Label, Position, Sources};
use crate::render::safe;

const MOST_LINES_ABOVE: usize = 3;
/// A key is not cut to the terminal's width, since its end is what tells it apart.
const LONGEST_NAME: usize = 200;

/// The excerpts, one after another in a text of their own.
#[derive(Debug, Default)]
pub struct Excerpts {
    text: String,
    all: Vec<Excerpt>,
    pub labels: Vec<LabeledSpan>,
}

#[derive(Debug)]
struct Excerpt {
    place: Range<usize>,
    file: String,
    first_line: usize,
    label_at: Position,
}

impl Excerpts {
    /// `room` is how many characters of a line fit.
    pub fn add(&mut self, sources: &Sources, label: &Label, room: usize) {
        let span = sources.home(label.span);
        let source = &sources[span.source];
        let whole = sources.text(span);
        // A value on lines of its own is shown from its first line with text.
        let blank =
            if whole.contains('\n') && !whole.trim().is_empty() { whole.len() - whole.trim_start().len() } else { 0 };
        let start = span.start + blank;
        let label_at = source.position(start);
        let line = source.line(label_at.line);
        let marked = start.min(line.end)..span.end.min(line.end).max(start.min(line.end));
        let visible = source.visible(span);
        let from = visible.start.clamp(line.start, marked.start);
        let to = visible.end.clamp(marked.end, line.end);
        let hidden = |part: Range<usize>, mark| match &source.text[part] {
            _ if visible == (span.start..span.end) && source.private => mark,
            part if part.chars().all(|c| " \t,\"'-".contains(c)) => part,
            _ => mark,
        };
        let before = &[hidden(line.start..from, "… "), &source.text[from..marked.start]].concat();
        let after = &[&source.text[marked.end..to], hidden(to..line.end, " …")].concat();
        let needs_name = before.contains("<value") && !before.contains("<name");
        let marked = head(&source.text[marked], room);
        let before = tail(before, room.saturating_sub(marked.chars().count() + label.text.len().min(room / 3)).max(12));
        let after = head(after, room.saturating_sub(before.chars().count() + marked.chars().count()).max(8));

        // A value means little without its name, which usually stands just above it.
        let above = (label_at.line.saturating_sub(MOST_LINES_ABOVE).max(1)..label_at.line).rev();
        let text_of = |line| &source.text[source.line(line)];
        let first_line = above
            .filter(|&line| needs_name && source.line(line).end > visible.start)
            .find(|&line| text_of(line).contains("<name>"))
            .unwrap_or(label_at.line);
        let from = self.text.len();
        for line in first_line..label_at.line {
            self.text += &(head(text_of(line), room.max(LONGEST_NAME)) + "\n");
        }
        self.text += &before;
        self.labels.push(LabeledSpan::new(Some(safe(&label.text)), self.text.len(), marked.len()));
        self.text += &(marked + &after + " \n");
        self.all.push(Excerpt { place: from..self.text.len(), file: safe(&source.name), first_line, label_at });
    }
}

fn shown(text: &str) -> String {
    safe(&text.replace('\t', "  "))
}

fn head(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| shown(text), |(cut, _)| shown(&text[..cut]) + "…")
}

fn tail(text: &str, most: usize) -> String {
    text.char_indices().nth_back(most).map_or_else(|| shown(text), |(cut, _)| "…".to_owned() + &shown(&text[cut..]))
}

impl SourceCode for Excerpts {
    /// A span over two excerpts is refused, which keeps `miette` from joining them. It passes a `context` of 0 only to
    /// learn the label's own line and column.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        context: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |excerpt: &&Excerpt| {
            excerpt.place.contains(&span.offset()) && span.offset() + span.len() < excerpt.place.end
        };
        let excerpt = self.all.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let at = if context == 0 { excerpt.label_at } else { Position { line: excerpt.first_line, column: 1 } };
        let place = excerpt.place.clone();
        let lines = excerpt.label_at.line - excerpt.first_line + 1;
        let data = self.text[place.clone()].as_bytes();
        Ok(Box::new(MietteSpanContents::new_named(
            excerpt.file.clone(),
            data,
            place.into(),
            at.line - 1,
            at.column - 1,
            lines,
        )))
    }
}
