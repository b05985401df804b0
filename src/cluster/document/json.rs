//! Finds the values and their places in JSON that is known to be well formed.
//!
//! Long scenarios are written by programs, in JSON, and a YAML parser takes five times as long over them.

use super::{Budget, Fault, Node, Value, distinct_keys, unreadable};

struct JsonReader<'t> {
    text: &'t str,
    at: usize,
    line: u32,
    column: u32,
    budget: Budget,
}

pub fn parse(text: &str) -> Result<Vec<Node>, Fault> {
    let mut reader = JsonReader { text, at: 0, line: 1, column: 1, budget: Budget::default() };
    std::iter::from_fn(|| reader.node(0).transpose()).collect()
}

impl JsonReader<'_> {
    /// `None` at the end of a list or a map.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Fault> {
        let mut node = self.token();
        let token = &self.text[node.bytes.clone()];
        if matches!(token, "]" | "}" | "") {
            return Ok(None);
        }
        self.budget.spend(&node, depth)?;
        node.value = match token.as_bytes() {
            b"null" => Value::Null,
            b"[" => Value::List(std::iter::from_fn(|| self.node(depth + 1).transpose()).collect::<Result<_, _>>()?),
            b"{" => {
                let mut entries = Vec::new();
                while let Some(key) = self.node(depth + 1)? {
                    entries.push((key, self.node(depth + 1)?.unwrap_or_default()));
                }
                distinct_keys(&entries)?;
                Value::Map(entries)
            }
            [b'"', ..] => Value::Text(serde_json::from_str(token).map_err(|why| unreadable(&node, &why.to_string()))?),
            _ => Value::Text(token.to_owned()),
        };
        Ok(Some(node))
    }

    /// The place of the next bracket, string or word.
    fn token(&mut self) -> Node {
        let bytes = self.text.as_bytes();
        while let Some(byte @ (b' ' | b'\t' | b'\r' | b'\n' | b',' | b':')) = bytes.get(self.at) {
            (self.line, self.column) = if *byte == b'\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
            self.at += 1;
        }
        let (rest, mut is_escaped) = (&bytes[self.at..], false);
        let length = match rest {
            [b'[' | b']' | b'{' | b'}', ..] => Some(1),
            [b'"', inner @ ..] => {
                let ends = |&byte: &u8| {
                    let was_escaped = is_escaped;
                    is_escaped = byte == b'\\' && !was_escaped;
                    byte == b'"' && !was_escaped
                };
                inner.iter().position(ends).map(|length| length + 2)
            }
            _ => rest.iter().position(|byte| byte.is_ascii_whitespace() || b",]}".contains(byte)),
        };
        let bytes = self.at..self.at + length.unwrap_or(rest.len());
        let node = Node { line: self.line, column: self.column, bytes: bytes.clone(), value: Value::Null };
        (self.at, self.column) = (bytes.end, self.column + self.text[bytes].chars().count() as u32);
        node
    }
}
