//! What every JSON document shares: its version, its spelling, and objects whose keys are data.
//!
//! Each command describes its output as `Serialize` structs. Their doc comments are for users, since `schemas.rs` turns
//! them into the descriptions in `docs/schemas/`. `JsonSchema` is derived only for tests, to keep it out of the binary.

use serde::{Serialize, Serializer};

use crate::diagnostic::words::acts;

/// The version of every JSON document.
pub const JSON_VERSION: u32 = 1;

/// An object whose keys are data, such as the names of resources. They are written in the order in which they were added.
#[derive(Clone)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(transparent, inline, description = ""))]
pub struct Object<V>(#[cfg_attr(test, schemars(with = "std::collections::BTreeMap<String, V>"))] Vec<(String, V)>);

impl<V> Object<V> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// A key that is there already keeps its place, and takes the new value.
    pub fn insert(&mut self, key: &str, value: V) {
        match self.0.iter_mut().find(|(known, _)| known == key) {
            Some((_, old)) => *old = value,
            None => self.0.push((key.to_owned(), value)),
        }
    }
}

/// The keys must differ. Where they may not, use [`Object::insert`].
impl<K: Into<String>, V> FromIterator<(K, V)> for Object<V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }
}

impl<V: Serialize> Serialize for Object<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// An indented document that is safe to print.
pub fn json_text(value: &impl Serialize) -> String {
    // Nothing that is written here has a key that is not text, which is all that could fail.
    spell_out_controls(serde_json::to_string_pretty(value).unwrap_or_default() + "\n")
}

/// A value on one line, without a line end, that is safe to print.
pub fn json_line(value: &impl Serialize) -> String {
    spell_out_controls(serde_json::to_string(value).unwrap_or_default())
}

/// `serde_json` escapes only the control characters below the space. Others can act on a terminal too.
fn spell_out_controls(text: String) -> String {
    if text.is_ascii() && !text.contains('\u{7f}') {
        return text;
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c != '\n' && acts(c) {
            safe += &format!("\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe
}
