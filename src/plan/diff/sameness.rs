//! Whether two sides are the same in effect although their keys differ, as after a move to weights or to JSON mappings.
//!
//! Finding no difference is not enough for that. Every key that differs must be one whose whole effect the diff compares.

use super::{Change, ChangeKind, Diff};
use crate::hadoop::{Key, LABEL_INFIX, keys};
use crate::plan::Side;
use crate::queues::{Config, Right};

#[derive(Debug, Default, PartialEq, Eq)]
pub enum Sameness {
    /// The diff names something that changes in effect.
    #[default]
    Differs,
    /// No guarantee, maximum, limit, access or placement changes.
    Same(Basis),
    /// No such change was found, but there may be one.
    Unknown(Doubt),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Basis {
    /// No key that sizes a queue has changed.
    AnyNodes,
    GivenNodes,
    /// Shares were compared, so Hadoop's rounding to whole MB and vcores was not.
    Shares,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Doubt {
    /// A side does not start, shows no mappings, or is on another release. The report says so already.
    Incomparable,
    /// The mapping rules differ, and not every submission can be tried.
    Rules,
    /// Some queues have absolute resources, and the nodes are not known.
    Nodes,
    /// There are no figures for the leaves that these parents create.
    NewLeaves(Vec<String>),
    /// A refresh or a failover does not give what a fresh start does.
    Unapplied,
}

impl Change {
    /// Whether it is of a key that only sizes queues, so that the guarantees, maximums and limits show all that it does.
    pub fn is_of_sizing_key(&self) -> bool {
        let name = self.setting.as_deref().filter(|_| self.kind == ChangeKind::Changed).unwrap_or("");
        if self.queue.is_none() {
            return name == keys::LEGACY_MODE.name;
        }
        // A flexible parent's template is not among them, since it also sizes the parents that are created.
        let own = name.strip_prefix("leaf-queue-template.").unwrap_or(name);
        let own = own.strip_prefix(LABEL_INFIX).and_then(|rest| rest.split_once('.')).map_or(own, |(_, key)| key);
        let sizing: [&Key; 4] = [&keys::CAPACITY, &keys::MAXIMUM_CAPACITY, &keys::APPLICATIONS, &keys::ZERO_SUM];
        sizing.iter().any(|key| key.name == own)
    }

    pub fn is_of_placement_key(&self) -> bool {
        self.key.is_some_and(|key| keys::PLACEMENT.contains(&key))
    }
}

/// `uncompared` are the parents whose new leaves have no figures.
pub fn judge(sides: [&Side; 2], diff: &Diff, uncompared: Vec<String>) -> Sameness {
    let [Some(old), Some(new)] = sides.map(|side| side.config) else { return Sameness::Unknown(Doubt::Incomparable) };
    // A template's list is counted with its parent's, and could hide a change of that.
    let compares_access = !has_acl_template(old) && !has_acl_template(new);
    let is_compared = |change: &Change| {
        let is_submit_acl = change.kind == ChangeKind::Changed && change.is_of(Right::Submit.key().name);
        change.is_of_sizing_key() || change.is_of_placement_key() || is_submit_acl && compares_access
    };
    if !diff.changes.iter().all(is_compared) {
        return Sameness::Differs;
    }
    let is_comparable = old.profile == new.profile && sides.iter().all(|side| side.starts);
    let Some(rules) = diff.mappings.as_ref().filter(|_| is_comparable) else {
        return Sameness::Unknown(Doubt::Incomparable);
    };
    if !rules.changes.is_empty() || rules.count > 0 && old.placement.overrides.value != new.placement.overrides.value {
        return Sameness::Unknown(Doubt::Rules);
    }
    if !diff.changes.iter().any(Change::is_of_sizing_key) {
        return Sameness::Same(Basis::AnyNodes);
    }
    let mut basis = Basis::GivenNodes;
    for (side, config) in sides.into_iter().zip([old, new]) {
        for label in config.partitions() {
            if side.sizes.as_ref().is_some_and(|sizes| sizes.scale(label).has_nodes) {
                continue;
            }
            if config.queues.iter().any(|queue| queue.needs_node_sizes && queue.share(label).is_some()) {
                return Sameness::Unknown(Doubt::Nodes);
            }
            basis = Basis::Shares;
        }
    }
    if uncompared.is_empty() { Sameness::Same(basis) } else { Sameness::Unknown(Doubt::NewLeaves(uncompared)) }
}

fn has_acl_template(config: &Config) -> bool {
    let mut templates = config.queues.iter().flat_map(|queue| &queue.templates);
    templates.any(|template| [Right::Submit, Right::Administer].iter().any(|right| template.key == right.key().name))
}
