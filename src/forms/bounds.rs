//! Counts what may be settings before any is built, since each takes a hundred times the bytes that can spell it.

use crate::document::{Node, Value};
use crate::error::{LimitError, Unreadable};
use crate::settings::{MOST_PROPERTIES, Place};

/// So many bytes of the keys that lead to a value cost as much as a setting.
const PATH_BYTES: usize = 1024;

pub fn of_lines(file: &Place) -> Result<(), Unreadable> {
    within(in_lines(file.text()), file)
}

pub fn of_documents<'a>(documents: impl Iterator<Item = &'a Node>, file: &Place) -> Result<(), Unreadable> {
    within(documents.map(|document| in_node(document, 0)).sum(), file)
}

fn within(count: usize, file: &Place) -> Result<(), Unreadable> {
    if count > MOST_PROPERTIES {
        Err(Unreadable::in_file(&file.original.name, LimitError::Properties(MOST_PROPERTIES)))
    } else {
        Ok(())
    }
}

fn in_lines(text: &str) -> usize {
    text.split(['\n', '\r', ',']).filter(|line| line.contains('=')).count()
}

fn in_node(node: &Node, path: usize) -> usize {
    let in_entry = |(key, value): &(Node, Node)| {
        let key = key.text().unwrap_or_default();
        let is_setting =
            key.contains('.') || key.eq_ignore_ascii_case("value") || key.eq_ignore_ascii_case("property_value");
        usize::from(is_setting) + in_node(value, path + key.len())
    };
    path / PATH_BYTES
        + match &node.value {
            Value::Null => 0,
            Value::Text(text) => in_lines(text),
            Value::List(items) => items.iter().map(|item| in_node(item, path)).sum(),
            Value::Map(entries) => entries.iter().map(in_entry).sum(),
        }
}
