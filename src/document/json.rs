//! Builds a document from JSON that is known to be well formed. `serde_json` says where each value ends.
//!
//! The YAML parser cannot stand in. It refuses keys of more than 1,024 characters, DEL within quotes, and several values
//! in a row, which is how the Scheduler Load Simulator writes its traces. It also gives the key `<<` a meaning.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::limits::Budget;
use super::node::distinct_keys;
use super::{Fault, Node, Value};

struct JsonReader<'t> {
    text: &'t str,
    /// The byte that `line` and `column` are of.
    at: usize,
    line: u32,
    column: u32,
    budget: Budget,
}

/// Whether the text is nothing but JSON values, one after another.
pub fn is_well_formed(text: &str) -> bool {
    serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().all(|value| value.is_ok())
}

pub fn parse(text: &str) -> Result<Vec<Node>, Fault> {
    JsonReader { text, at: 0, line: 1, column: 1, budget: Budget::default() }.nodes(0..text.len(), 0)
}

impl JsonReader<'_> {
    /// The values that stand side by side in a part of the text. In a map, keys and values take turns.
    fn nodes(&mut self, mut part: Range<usize>, depth: usize) -> Result<Vec<Node>, Fault> {
        let mut nodes = Vec::new();
        loop {
            let rest = self.text[part.clone()].trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
            let Some(Ok(IgnoredAny)) = values.next() else { return Ok(nodes) };
            let start = part.end - rest.len();
            part.start = start + values.byte_offset();
            nodes.push(self.node(start..part.start, depth)?);
        }
    }

    fn node(&mut self, bytes: Range<usize>, depth: usize) -> Result<Node, Fault> {
        self.move_to(bytes.start);
        let mut node = Node { line: self.line, column: self.column, bytes: bytes.clone(), value: Value::Null };
        self.budget.spend(&node, depth)?;
        let written = &self.text[bytes.clone()];
        if written.starts_with(['[', '{']) {
            // As in YAML, the place of a list or a map is its opening bracket.
            node.bytes.end = bytes.start + 1;
            let inner = self.nodes(bytes.start + 1..bytes.end - 1, depth + 1)?;
            node.value = if written.starts_with('[') { Value::List(inner) } else { map(inner)? };
        } else if written.starts_with('"') {
            node.value = Value::Text(serde_json::from_str(written).map_err(|why| node.unreadable(why))?);
        } else if written != "null" {
            node.value = Value::Text(written.to_owned());
        }
        Ok(node)
    }

    fn move_to(&mut self, at: usize) {
        for character in self.text[self.at..at].chars() {
            if character == '\n' {
                self.line += 1;
                self.column = 0;
            }
            self.column += 1;
        }
        self.at = at;
    }
}

fn map(keys_and_values: Vec<Node>) -> Result<Value, Fault> {
    let mut nodes = keys_and_values.into_iter();
    let entries: Vec<_> = std::iter::from_fn(|| nodes.next().zip(nodes.next())).collect();
    distinct_keys(&entries)?;
    Ok(Value::Map(entries))
}
