//! The entities that a `<!DOCTYPE>` declares.

use std::collections::HashMap;

use super::{Stop, malformed};
use crate::diagnostic::{Finding, Refusal, Span};
use crate::error::{FormError, Unreadable};
use crate::settings::Files;

/// Replacement text by name; `None` for an entity that stands for another file.
pub type Entities = HashMap<String, Option<String>>;

/// Reads a whole `<!DOCTYPE …>` declaration.
pub fn entities(declaration: &str, span: Span, files: &dyn Files) -> Result<Entities, Stop> {
    let broken = || malformed(span, "the DOCTYPE cannot be read", "correct it, or delete it: Hadoop needs none");
    let body = declaration.strip_prefix("<!DOCTYPE").and_then(|rest| rest.strip_suffix('>')).ok_or_else(broken)?;
    let (head, subset) = body.split_once('[').unwrap_or((body, "]"));
    if let Some(dtd) = head.rsplit(['"', '\'']).nth(1) {
        return Err(match files.open(dtd)? {
            Some(_) => Unreadable::from(FormError::ExternalDtd).into(),
            None => Finding::refusal(Refusal::MissingFile, "the DOCTYPE names a DTD that is not there")
                .label(span, "Hadoop must be able to open this")
                .help("delete the DOCTYPE: Hadoop needs none")
                .depends_on("a file that may be in the ResourceManager's working directory")
                .into(),
        });
    }
    let mut entities = Entities::new();
    let mut rest = subset.trim_end().strip_suffix(']').ok_or_else(broken)?.trim_start();
    while !rest.is_empty() {
        if rest.starts_with('%') {
            return Err(Unreadable::from(FormError::ParameterEntities).into());
        }
        let (item, after) = rest.split_at(item_length(rest).ok_or_else(broken)?);
        if let Some(entity) = item.strip_prefix("<!ENTITY") {
            let (name, definition) = entity.trim_start().split_once(char::is_whitespace).ok_or_else(broken)?;
            let definition = definition.trim_start();
            let literal = definition.chars().next().filter(|c| "\"'".contains(*c));
            let text = literal.and_then(|quote| definition.split(quote).nth(1)).map(expand_characters);
            // The first declaration of a name is the one that counts.
            entities.entry(name.to_owned()).or_insert(text);
        }
        rest = after.trim_start();
    }
    Ok(entities)
}

/// The length of the comment, instruction or declaration at the start of `text`.
fn item_length(text: &str) -> Option<usize> {
    for (open, close) in [("<!--", "-->"), ("<?", "?>")] {
        if text.starts_with(open) {
            return Some(text.find(close)? + close.len());
        }
    }
    ["<!ENTITY", "<!ELEMENT", "<!ATTLIST", "<!NOTATION"].iter().find(|keyword| text.starts_with(*keyword))?;
    let mut quote = None;
    let end = text.find(|c| {
        quote = if quote == Some(c) { None } else { quote.or(Some(c).filter(|c| "\"'".contains(*c))) };
        quote.is_none() && c == '>'
    });
    Some(end? + 1)
}

/// Character references are expanded where an entity is declared, and other entities where it is used.
fn expand_characters(literal: &str) -> String {
    let pieces = literal.split_inclusive(';').map(|piece| match piece.rfind("&#") {
        Some(at) => quick_xml::escape::unescape(&piece[at..]).map_or(piece.to_owned(), |c| piece[..at].to_owned() + &c),
        None => piece.to_owned(),
    });
    pieces.collect()
}
