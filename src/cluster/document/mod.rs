//! JSON or YAML as a tree of text in which each value knows its place, so that any fault can name its line.

mod json;
pub mod write;
mod yaml;

use std::collections::BTreeSet;
use std::ops::Range;

use super::format::Form;
use super::{size, time};
use crate::diagnostic::words::quoted;

/// A long text counts as several, and a YAML alias as all that it stands for.
const MOST_VALUES: usize = 4_000_000;
const BYTES_PER_VALUE: usize = 64;
const DEEPEST: usize = 64;
const NO_COMMENTS: &str = "JSON and YAML have no // comments";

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
    /// Each key is text. A value with a tag such as `!Ref` is a map from that tag to it.
    Map(Vec<(Node, Node)>),
}

/// What is wrong in a document, and where.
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

    /// What a paste brings along is a plainer cause than the syntax that it breaks.
    fn with_cause(self, text: &str) -> Self {
        let cause = |(at, line): (usize, &str)| {
            let why = match line.trim_start() {
                start if start.starts_with("```") => "this line is a Markdown fence",
                start if start.starts_with("//") => NO_COMMENTS,
                _ if line.contains('\u{a0}') => "this line has a no-break space",
                _ => return None,
            };
            Some(unreadable(&Node { line: at as u32 + 1, column: 1, ..Node::NULL }, why))
        };
        text.lines().enumerate().take(self.line as usize).filter_map(cause).last().unwrap_or(self)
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
        Self::only(Self::parse_all(text)?)
    }

    /// Each document that is not empty. JSON is YAML too, so whatever is not JSON gets YAML's verdict.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, Fault> {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
        let has_brackets = text.trim_start().starts_with(['{', '[']);
        let is_json = has_brackets && values.all(|value| value.is_ok());
        // Within brackets, YAML would take such a comment for the start of the next key.
        if has_brackets
            && !is_json
            && let Some(at) = text.lines().position(|line| line.trim_start().starts_with("//") || line.contains(", //"))
        {
            return Err(unreadable(&Node { line: at as u32 + 1, column: 1, ..Node::NULL }, NO_COMMENTS));
        }
        let all =
            if is_json { json::parse(text) } else { yaml::parse(text) }.map_err(|fault| fault.with_cause(text))?;
        Ok(all.into_iter().filter(|document| !matches!(document.value, Value::Null)).collect())
    }

    pub fn only(mut documents: Vec<Self>) -> Result<Self, Fault> {
        match documents.get(1) {
            Some(second) => Err(unreadable(second, "a second document begins here")),
            None => Ok(documents.pop().unwrap_or_default()),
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

    /// Each key that `form` lacks, with its value and a fault. Notes may stand anywhere.
    pub fn strays<'a>(&'a self, form: &'a Form) -> Result<impl Iterator<Item = (&'a Self, &'a Self, Fault)>, Fault> {
        let known = || form.keys.iter().map(|key| key.name);
        Ok(self.entries()?.iter().filter_map(move |(key, value)| {
            let name = key.text().unwrap_or_default();
            if known().any(|known| known == name) || name.starts_with("note") {
                return None;
            }
            let hint = form.nearest_key(name).map_or_else(
                || format!("it takes {}", known().collect::<Vec<_>>().join(", ")),
                |meant| format!("did you mean \"{meant}\"?"),
            );
            Some((key, value, key.fault(format!("{} has the unknown key {}; {hint}", form.noun, quoted(name)))))
        }))
    }

    /// Refuses any key that `form` lacks.
    pub fn exactly(&self, form: &Form) -> Result<&Self, Fault> {
        self.strays(form)?.next().map_or(Ok(self), |(.., fault)| Err(fault))
    }
}

fn unreadable(place: &Node, why: &str) -> Fault {
    place.fault(format!("the file cannot be read: {why}"))
}

fn distinct_keys(entries: &[(Node, Node)]) -> Result<BTreeSet<&str>, Fault> {
    let mut keys = BTreeSet::new();
    for (key, name) in entries.iter().filter_map(|(key, _)| Some((key, key.text().ok()?))) {
        if !keys.insert(name) {
            return Err(unreadable(key, &format!("the key {} is given twice", quoted(name))));
        }
    }
    Ok(keys)
}

/// How many values have been read.
#[derive(Default)]
struct Budget(usize);

impl Budget {
    fn spend(&mut self, node: &Node, depth: usize) -> Result<(), Fault> {
        self.0 += 1;
        if depth > DEEPEST {
            return Err(unreadable(node, &format!("it passes the limit of {DEEPEST} levels")));
        } else if self.0 > MOST_VALUES {
            return Err(unreadable(node, &format!("it passes the limit of {MOST_VALUES} values")));
        }
        match &node.value {
            Value::Null => {}
            Value::Text(text) => self.0 += text.len() / BYTES_PER_VALUE,
            Value::List(items) => items.iter().try_for_each(|item| self.spend(item, depth + 1))?,
            Value::Map(entries) => {
                entries.iter().flat_map(|(key, value)| [key, value]).try_for_each(|node| self.spend(node, depth + 1))?
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(text: &str) -> String {
        Node::parse(text).unwrap_err().in_file("s")
    }

    #[test]
    fn both_readers_give_the_same_values_and_places() {
        let text = "{\"é\": [1, 3.10, true, null],\r\n\t\"b\": {\"c\": \"x\\ny\\\"]\\\\\", \"d\": \"null\"}}";
        fn leaves(node: &Node) -> String {
            let within = match &node.value {
                Value::List(items) => items.iter().map(leaves).collect(),
                Value::Map(entries) => entries.iter().map(|(key, value)| leaves(key) + &leaves(value)).collect(),
                other => format!("{other:?} {:?}", node.bytes),
            };
            format!("({}:{} {within})", node.line, node.column)
        }
        assert_eq!(leaves(&Node::parse(text).unwrap()), leaves(&yaml::parse(text).unwrap()[0]));
    }

    #[test]
    fn a_merge_adds_only_new_keys() {
        let node = Node::parse("a: &a {x: 1, y: 2}\nb: {<<: [*a, {x: 5, z: 3}], y: 4}").unwrap();
        let values = ["x", "y", "z"].map(|key| node.get("b").unwrap().get(key).unwrap().text().unwrap());
        assert_eq!(values, ["1", "4", "3"]);
    }

    #[test]
    fn what_would_be_lost_is_refused() {
        assert_eq!(fault("a: 1\na: 2"), "s:2:1: the file cannot be read: the key \"a\" is given twice");
        assert_eq!(fault(r#"{"a":1,"a":2}"#), "s:1:8: the file cannot be read: the key \"a\" is given twice");
        assert!(fault("a: 1\n---\na: 2").ends_with("a second document begins here"));
        assert!(Node::parse("---\na: 1\n---\n").is_ok());
    }

    #[test]
    fn growth_and_depth_are_limited() {
        let double = |n: usize| format!("k{n}: &a{n} [*a{0}, *a{0}]\n", n - 1);
        let bomb = format!("k0: &a0 {}\n{}", "x".repeat(6400), (1..30).map(double).collect::<String>());
        assert!(fault(&bomb).ends_with("4000000 values"));
        assert!(fault(&("[".repeat(100) + &"]".repeat(100))).ends_with("64 levels"));
        assert!(fault("a: &a [*a]").ends_with("this contains itself"));
    }
}
