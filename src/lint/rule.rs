//! What a rule is made of.

use super::Context;
use crate::diagnostic::{Finding, Severity};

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
