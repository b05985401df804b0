//! What a rule is made of.

use super::{Context, rules};
use crate::diagnostic::{Finding, Refusal, Severity, words};

pub struct Rule {
    pub name: &'static str,
    /// Its findings have this severity, except where `why` says that some are notes.
    pub severity: Severity,
    pub summary: &'static str,
    pub why: &'static str,
    pub example: Example,
    pub(super) needs: Needs,
    pub(super) check: fn(&Context, &mut Vec<Finding>),
}

/// Lines of `key=value`, added to two leaves: `default` at 40 and `etl` at 60. A line may instead begin with `site`,
/// `nodes`, `hadoop`, `groups` or `toml`, or be raw XML. `␣` stands for a space and `⏎` for a line end.
pub struct Example {
    pub given: &'static [&'static str],
    pub bad: &'static [&'static str],
    pub good: &'static [&'static str],
}

/// What must be so for a rule to have anything sound to say.
#[derive(Clone, Copy)]
pub(super) enum Needs {
    /// Only that the queues could be read, even if Hadoop refuses them.
    Queues,
    /// That, and that Hadoop's own ACLs decide access.
    Acls,
    /// A configuration that loads.
    Loaded,
    /// That, and the nodes.
    Nodes,
}

impl Rule {
    pub(super) fn finding(&self, message: impl Into<String>) -> Finding {
        Finding::new(self.name, self.severity, message)
    }

    pub(super) fn applies(&self, context: &Context) -> bool {
        match self.needs {
            Needs::Queues => true,
            Needs::Acls => context.config.cluster.authorizer.is_none(),
            Needs::Loaded => context.loads,
            Needs::Nodes => context.loads && context.sized.is_some(),
        }
    }
}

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
    names().find(|known| *known == name).ok_or_else(|| match words::closest(name, names()) {
        Some(closest) => RuleNameError::Misspelt { name: name.to_owned(), closest },
        None => RuleNameError::Unknown(name.to_owned()),
    })
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    rules::ALL.iter().map(|rule| rule.name).chain(Refusal::ALL.iter().map(|refusal| refusal.name()))
}

/// The name of a rule that can be chosen or switched off, which a refusal cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleName(pub &'static str);

impl std::str::FromStr for RuleName {
    type Err = RuleNameError;

    fn from_str(name: &str) -> Result<Self, RuleNameError> {
        let name = known_name(name)?;
        match rules::has(name) {
            true => Ok(Self(name)),
            false => Err(RuleNameError::Refusal(name)),
        }
    }
}

impl<'de> serde::Deserialize<'de> for RuleName {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
    }
}
