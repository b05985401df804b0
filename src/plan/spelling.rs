//! One spelling for each value, so that two that mean the same to Hadoop are the same text.

use std::borrow::Cow;
use std::collections::BTreeMap;

use crate::hadoop::{Key, ValueKind, java, keys};
use crate::queues::{Acl, Origin};

pub struct Normal {
    pub value: String,
    pub origin: Origin,
    pub meaning: Option<String>,
    pub key: Option<&'static Key>,
    pub is_default: bool,
}

pub type List = BTreeMap<Cow<'static, str>, Normal>;

impl Normal {
    pub fn new(key: Option<&'static Key>, text: &str, origin: Origin) -> Self {
        let value = key.map_or_else(|| java::trim(text).to_owned(), |key| spelt(key, text));
        let meaning = key.filter(|key| key.kind == ValueKind::Acl).map(|_| Acl::parse(text).to_string());
        let is_default = key.is_some_and(|key| {
            key.default == Some(text) || key.default.map_or(String::new(), |text| spelt(key, text)) == value
        });
        Self { value, origin, meaning, key, is_default }
    }
}

pub fn spelt(key: &Key, text: &str) -> String {
    let trimmed = java::trim(text);
    match key.kind {
        ValueKind::Acl => Acl::parse(text).text(),
        ValueKind::Boolean => trimmed.to_ascii_lowercase(),
        ValueKind::Keyword(all) => {
            all.iter().find(|word| word.eq_ignore_ascii_case(trimmed)).map_or(trimmed, |word| word).to_owned()
        }
        ValueKind::List => java::trimmed_list(text).collect::<Vec<_>>().join(","),
        ValueKind::Integer | ValueKind::Long => {
            trimmed.parse::<i64>().map_or(trimmed.to_owned(), |number| number.to_string())
        }
        ValueKind::Float | ValueKind::Capacity => {
            java::float(text).map_or(trimmed.to_owned(), |number| number.to_string())
        }
        ValueKind::Text if key == &keys::MAPPING_JSON => {
            let sorted = |mut rules: serde_json::Value| {
                rules.sort_all_objects();
                rules.to_string()
            };
            serde_json::from_str(text).map_or(trimmed.to_owned(), sorted)
        }
        ValueKind::Text | ValueKind::Class(_) => trimmed.to_owned(),
    }
}
