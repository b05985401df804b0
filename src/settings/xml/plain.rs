//! Recognises a property that has only bare tags and literal text, as nearly all do. No rule of XML can refuse one, so
//! the scanner passes it on without the parser, which takes several times as long.

use crate::diagnostic::{SourceId, Span};

pub struct Field<'t> {
    pub text: &'t str,
    pub open: Span,
    pub close: Span,
}

pub struct Property<'t> {
    pub span: Span,
    pub name: Field<'t>,
    pub value: Field<'t>,
    pub description: Option<Field<'t>>,
}

/// The property that begins with the first tag from `at` on, if it is plain.
#[inline]
pub fn property(source: SourceId, text: &str, at: usize) -> Option<Property<'_>> {
    let open = tag(source, text, at, "<property>")?;
    let name = field(text, open, ["<name>", "</name>"])?;
    let value = field(text, name.close, ["<value>", "</value>"])?;
    let description = field(text, value.close, ["<description>", "</description>"]);
    let close = tag(source, text, description.as_ref().unwrap_or(&value).close.end, "</property>")?;
    Some(Property { span: Span { end: close.end, ..open }, name, value, description })
}

#[inline(always)]
fn field<'t>(text: &'t str, after: Span, [open, close]: [&str; 2]) -> Option<Field<'t>> {
    let open = tag(after.source, text, after.end, open)?;
    let close = tag(after.source, text, open.end, close)?;
    Some(Field { text: &text[open.end..close.start], open, close })
}

#[inline(always)]
fn tag(source: SourceId, text: &str, at: usize, wanted: &str) -> Option<Span> {
    let rest = &text.as_bytes()[at..];
    let skipped = if rest.starts_with(b"<") { 0 } else { memchr::memchr2(b'<', b'&', rest)? };
    rest[skipped..].starts_with(wanted.as_bytes()).then(|| source.span(at + skipped..at + skipped + wanted.len()))
}
