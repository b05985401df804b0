//! JSON or YAML as a tree of text in which each value knows its place, so that any fault can name its line.

use std::fmt;
use std::ops::Range;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess};
use serde_saphyr::Spanned;

use super::format::Form;
use super::{size, time};
use crate::diagnostic::words::{self, quoted};

const MOST_VALUES: usize = 4_000_000;

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// From 1; 0 for a value that is in no file.
    pub line: u32,
    pub column: u32,
    pub bytes: Range<usize>,
    pub value: Value,
}

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    /// Numbers and booleans too, as they are written.
    Text(String),
    List(Vec<Node>),
    /// Each key is text.
    Map(Vec<(Node, Node)>),
}

/// What is wrong in a scenario, and where.
#[derive(Clone, Debug)]
pub struct Fault {
    pub line: u32,
    pub column: u32,
    pub message: String,
}

impl Fault {
    pub fn unplaced(message: String) -> Self {
        Self { line: 0, column: 0, message }
    }

    pub fn in_file(&self, name: &str) -> String {
        match self.line {
            0 => format!("{name}: {}", self.message),
            line => format!("{name}:{line}:{}: {}", self.column, self.message),
        }
    }
}

impl Node {
    pub const NULL: Self = Self { line: 0, column: 0, bytes: 0..0, value: Value::Null };

    pub fn parse(text: &str) -> Result<Self, Fault> {
        let budget = serde_saphyr::budget! {
            max_nodes: MOST_VALUES,
            max_events: 2 * MOST_VALUES,
            enforce_alias_anchor_ratio: false,
        };
        // A snippet could show a password from `set`.
        let unreadable = |error: serde_saphyr::Error| {
            Fault::unplaced(format!(
                "the scenario cannot be read: {}",
                error.without_snippet().render_with_formatter(&serde_saphyr::UserMessageFormatter)
            ))
        };
        let mut node: Self =
            serde_saphyr::from_str_with_options(text, serde_saphyr::options! { budget: budget }).map_err(unreadable)?;
        node.restore(text);
        Ok(node)
    }

    /// YAML would turn the label `y` into true and the version 3.10 into 3.1, so such values are taken from the text.
    fn restore(&mut self, text: &str) {
        match &mut self.value {
            Value::Text(own) if own == TYPED => *own = text.get(self.bytes.clone()).unwrap_or_default().to_owned(),
            Value::List(items) => items.iter_mut().for_each(|item| item.restore(text)),
            Value::Map(entries) => {
                entries.iter_mut().flat_map(|(key, value)| [key, value]).for_each(|node| node.restore(text))
            }
            Value::Text(_) | Value::Null => {}
        }
    }

    pub fn of(value: Value) -> Self {
        Self { value, ..Self::default() }
    }

    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault { line: self.line, column: self.column, message: message.into() }
    }

    pub fn text(&self) -> Result<&str, Fault> {
        match &self.value {
            Value::Text(text) => Ok(text),
            Value::Null => Ok(""),
            _ => Err(self.fault("expected one value here, not several")),
        }
    }

    pub fn string(&self) -> Result<String, Fault> {
        self.text().map(String::from)
    }

    pub fn read<T>(&self, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T, Fault> {
        parse(self.text()?).map_err(|why| self.fault(why))
    }

    /// 4, "4" and 4.0 are the same number.
    pub fn whole<T: std::str::FromStr>(&self) -> Result<T, Fault> {
        self.read(|text| {
            let digits = text.trim().trim_end_matches(".0");
            digits.parse().map_err(|_| match digits.parse::<i128>() {
                Ok(number) if number < 0 => format!("{number} is impossible here: it is below 0"),
                Ok(number) => format!("{number} is too large"),
                Err(_) => format!("{} is not a whole number", quoted(text)),
            })
        })
    }

    pub fn seconds(&self) -> Result<u32, Fault> {
        self.read(time::seconds)
    }

    pub fn megabytes(&self) -> Result<i64, Fault> {
        self.read(size::megabytes)
    }

    pub fn boolean(&self) -> Result<bool, Fault> {
        self.read(|text| match text.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "y" => Ok(true),
            "false" | "no" | "off" | "n" => Ok(false),
            _ => Err(format!("{} is not true or false", quoted(text))),
        })
    }

    /// A lone value is a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn each<T>(&self, read: impl FnMut(&Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        self.items().iter().map(read).collect()
    }

    pub fn entries(&self) -> Result<&[(Self, Self)], Fault> {
        match &self.value {
            Value::Map(entries) => Ok(entries),
            Value::Null => Ok(&[]),
            _ => Err(self.fault("expected keys with values here")),
        }
    }

    /// The value of a key, unless it is null.
    pub fn get(&self, name: &str) -> Option<&Self> {
        let is_named = |key: &Self| matches!(&key.value, Value::Text(key) if key == name);
        let value = self.entries().ok()?.iter().find(|(key, _)| is_named(key)).map(|(_, value)| value);
        value.filter(|value| !matches!(value.value, Value::Null))
    }

    pub fn optional<T>(&self, name: &str, read: impl FnOnce(&Self) -> Result<T, Fault>) -> Result<Option<T>, Fault> {
        self.get(name).map(read).transpose()
    }

    /// The items under a key, or none.
    pub fn list<T>(&self, name: &str, read: impl FnMut(&Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        self.get(name).map_or(Ok(Vec::new()), |list| list.each(read))
    }

    /// A fault for each key that `form` lacks, and whether it is nearly one that it has. Notes may stand anywhere.
    pub fn strays<'a>(&'a self, form: &'a Form) -> Result<impl Iterator<Item = (Fault, bool)> + 'a, Fault> {
        let known = || form.keys.iter().map(|key| key.name);
        Ok(self.entries()?.iter().filter_map(move |(key, _)| {
            let name = key.text().unwrap_or_default();
            if known().any(|known| known == name) || name.starts_with("note") {
                return None;
            }
            let meant = words::closest(name, known());
            let hint = meant.map_or_else(
                || format!("it takes {}", known().collect::<Vec<_>>().join(", ")),
                |meant| format!("did you mean \"{meant}\"?"),
            );
            Some((key.fault(format!("{} has the unknown key {}; {hint}", form.noun, quoted(name))), meant.is_some()))
        }))
    }

    /// Refuses any key that `form` lacks.
    pub fn exactly(&self, form: &Form) -> Result<&Self, Fault> {
        self.strays(form)?.next().map_or(Ok(self), |(fault, _)| Err(fault))
    }
}

/// Stands for a number or boolean until [`Node::restore`]. No scalar in a file can hold this character unescaped.
const TYPED: &str = "\u{0}";

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Spanned { value, defined, .. } = Spanned::<Value>::deserialize(deserializer)?;
        let start = defined.span().byte_offset().unwrap_or(0) as usize;
        let bytes = start..start + defined.span().byte_len().unwrap_or(0) as usize;
        Ok(Self { line: defined.line() as u32, column: defined.column() as u32, bytes, value })
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Visitor)
    }
}

struct Visitor;

macro_rules! typed {
    ($($visit:ident: $type:ty),*) => {
        $(fn $visit<E: de::Error>(self, _: $type) -> Result<Value, E> { self.visit_str(TYPED) })*
    };
}

impl<'de> de::Visitor<'de> for Visitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    typed!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.to_owned()))
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Value::Map)
    }
}
