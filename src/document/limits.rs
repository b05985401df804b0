//! How large and how deep a document may be.

use super::{Fault, Node, Value};

/// A long text counts as several, and a YAML alias as all that it stands for.
const MOST_VALUES: usize = 4_000_000;
const BYTES_PER_VALUE: usize = 64;
const DEEPEST: usize = 64;

/// How many values have been read.
#[derive(Default)]
pub struct Budget(usize);

impl Budget {
    pub fn spend(&mut self, node: &Node, depth: usize) -> Result<(), Fault> {
        self.0 += 1;
        if depth > DEEPEST {
            return Err(node.unreadable(format!("it passes the limit of {DEEPEST} levels")));
        } else if self.0 > MOST_VALUES {
            return Err(node.unreadable(format!("it passes the limit of {MOST_VALUES} values")));
        }
        match &node.value {
            Value::Null => {}
            Value::Text(text) => self.0 += text.len() / BYTES_PER_VALUE,
            Value::List(items) => items.iter().try_for_each(|item| self.spend(item, depth + 1))?,
            Value::Map(entries) => {
                entries
                    .iter()
                    .flat_map(|(key, value)| [key, value])
                    .try_for_each(|node| self.spend(node, depth + 1))?;
            }
        }
        Ok(())
    }
}
