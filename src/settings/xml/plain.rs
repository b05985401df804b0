//! Recognises a property that has only bare tags and literal text, as nearly all do. No rule of XML can refuse one, so
//! the scanner passes it on without the parser, which takes several times as long.

use std::ops::Range;

/// A tag, and the text between it and the tag before.
pub struct Tag<'t> {
    pub after: &'t str,
    pub place: Range<usize>,
}

pub struct Element<'t> {
    pub open: Tag<'t>,
    pub close: Tag<'t>,
}

pub struct Property<'t> {
    pub whole: Element<'t>,
    pub name: Element<'t>,
    pub value: Element<'t>,
    pub description: Option<Element<'t>>,
}

/// The property that begins with the first tag from `at` on, if it is plain.
pub fn property(text: &str, at: usize) -> Option<Property<'_>> {
    let open = tag(text, at, "<property>")?;
    let name = element(text, open.place.end, ["<name>", "</name>"])?;
    let value = element(text, name.close.place.end, ["<value>", "</value>"])?;
    let description = element(text, value.close.place.end, ["<description>", "</description>"]);
    let close = tag(text, description.as_ref().unwrap_or(&value).close.place.end, "</property>")?;
    Some(Property { whole: Element { open, close }, name, value, description })
}

#[inline(always)]
fn element<'t>(text: &'t str, at: usize, [open, close]: [&str; 2]) -> Option<Element<'t>> {
    let open = tag(text, at, open)?;
    Some(Element { close: tag(text, open.place.end, close)?, open })
}

#[inline(always)]
fn tag<'t>(text: &'t str, at: usize, wanted: &str) -> Option<Tag<'t>> {
    let rest = &text.as_bytes()[at..];
    let start = at + if rest.starts_with(b"<") { 0 } else { memchr::memchr2(b'<', b'&', rest)? };
    text[start..].starts_with(wanted).then(|| Tag { after: &text[at..start], place: start..start + wanted.len() })
}
