//! The names of rules and refusals, as users type them.

use super::rules;
use crate::diagnostic::{Refusal, words};

/// A name that cannot be used for a rule.
#[derive(Clone, Debug, thiserror::Error)]
pub enum RuleNameError {
    #[error("there is no rule {name}; did you mean {closest}?")]
    Misspelt { name: String, closest: &'static str },
    #[error("there is no rule {0}; capsched rules lists them")]
    Unknown(String),
    #[error("{0} means that Hadoop does not start, so it is always reported")]
    Refusal(&'static str),
}

/// The name of a rule or a refusal, as the catalogue has it.
pub fn known_name(name: &str) -> Result<&'static str, RuleNameError> {
    let name = name.trim();
    all().find(|known| *known == name).ok_or_else(|| match words::closest(name, all()) {
        Some(closest) => RuleNameError::Misspelt { name: name.to_owned(), closest },
        None => RuleNameError::Unknown(name.to_owned()),
    })
}

pub(super) fn all() -> impl Iterator<Item = &'static str> {
    rules::ALL.iter().map(|rule| rule.name).chain(Refusal::ALL.iter().map(|refusal| refusal.name()))
}

/// The name of a rule that can be chosen or switched off, which a refusal cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleName(pub &'static str);

impl std::str::FromStr for RuleName {
    type Err = RuleNameError;

    fn from_str(name: &str) -> Result<Self, RuleNameError> {
        let name = known_name(name)?;
        if rules::has(name) { Ok(Self(name)) } else { Err(RuleNameError::Refusal(name)) }
    }
}

impl<'de> serde::Deserialize<'de> for RuleName {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}
