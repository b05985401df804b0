//! Edits that keep the rest of a file: its comments, layout, encoding and line ends.

use super::xml::decode;
pub use super::xml::decode::encode_like;
use super::{Property, PropertyId, Settings};
use crate::algorithms::sort;
use crate::diagnostic::Span;

pub type Edit = (Span, String);

impl Settings {
    /// Only the scheduler's own file is edited, and only where it spells `text` out, with no entity or variable.
    fn replace(&self, span: Span, text: &str, new: &str) -> Option<Edit> {
        let is_plain = span.source == self.root_element.source && self.sources.text(span).trim() == text.trim();
        (is_plain && !text.contains("${")).then(|| (span, quick_xml::escape::escape(new).into_owned()))
    }

    pub fn replace_value(&self, property: PropertyId, new: &str) -> Option<Edit> {
        self.replace(self[property].value_span, self[property].value.as_ref()?, new)
    }

    /// The white space around the name stays.
    pub fn rename(&self, property: &Property, new: &str) -> Option<Edit> {
        self.replace(self.sources.narrow(property.name_span, &property.name), &property.name, new)
    }

    /// Deletes an element, with its lines if nothing else is on them.
    fn delete(&self, span: Span) -> Option<Edit> {
        let text = &self.sources[span.source].text;
        let inside = self.sources.text(span);
        let before = text[..span.start].trim_end_matches([' ', '\t']);
        let after = text[span.end..].trim_start_matches([' ', '\t']);
        let whole = match after.strip_prefix("\r\n").or_else(|| after.strip_prefix(['\n', '\r'])) {
            Some(rest) if before.is_empty() || before.ends_with(['\n', '\r']) => before.len()..text.len() - rest.len(),
            _ => span.start..span.end,
        };
        (span.source == self.root_element.source && inside.starts_with('<'))
            .then(|| (span.source.span(whole), String::new()))
    }

    /// Deletes a property with all that is in it, and the `capsched:` comments before it, which would pass to the next.
    pub(super) fn delete_whole(&self, property: &Property) -> Option<Vec<Edit>> {
        let is_single = self.sources.text(property.span).matches("<name").count() <= 1;
        let mut edits = vec![self.delete(property.span).filter(|_| is_single)?];
        let mut before = self.sources[property.span.source].text[..property.span.start].trim_end();
        while let Some(start) = before.strip_suffix("-->").and_then(|rest| rest.rfind("<!--")) {
            if before[start + "<!--".len()..].trim_start().starts_with("capsched:") {
                edits.extend(self.delete(property.span.source.span(start..before.len())));
            }
            before = before[..start].trim_end();
        }
        Some(edits)
    }

    /// Deletes a property, unless a comment or a description would go with it.
    pub fn delete_property(&self, property: &Property) -> Option<Edit> {
        let text = self.sources.text(property.span);
        let is_bare =
            !text.contains("<!--") && property.description.is_none() && text.matches("<property").count() == 1;
        self.delete(property.span).filter(|_| is_bare && text.matches("<name").count() <= 1)
    }
}

pub fn text(bytes: &[u8]) -> String {
    decode::decode(bytes).0.into_owned()
}

/// The file with these edits, which must not overlap. `None` if its bytes cannot be written back as they were.
pub fn apply(bytes: &[u8], edits: &[&Edit]) -> Option<Vec<u8>> {
    let text = text(bytes);
    let mut edits = edits.to_vec();
    sort::by_key(&mut edits, |(span, _)| std::cmp::Reverse(span.start));
    // From the end, so that of two edits at one place the later comes first.
    let mut pieces = Vec::new();
    let mut rest = text.as_str();
    for (span, new) in edits {
        pieces.extend([rest.get(span.end..).unwrap_or(""), new]);
        rest = rest.get(..span.start)?;
    }
    decode::encode_like(bytes, &pieces.into_iter().chain([rest]).rev().collect::<String>())
}
