//! The two sides, and the changes between them.

use serde::Serialize;

use crate::diagnostic::Finding;
use crate::hadoop::OwnedPartition;
use crate::plan::Side;
use crate::plan::diff::{self, Diff, ListedRule, RuleChange, Sameness};
use crate::render::Located;
use crate::render::plan::page::Sides;
use crate::render::plan::sameness;

/// Two configurations, compared.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Comparison {
    /// The new side's input.
    path: String,
    /// The new side's line, such as `3.4`, or a vendor's release, such as `emr-6.15.0`.
    hadoop: String,
    /// The old side. Null for a new file.
    old: Option<ComparedSide>,
    /// The new side.
    new: ComparedSide,
    /// Keys that were added or edited, and that this release does not read.
    unread: Vec<String>,
    /// The mapping rules that differ. Null where a side's rules are not all known.
    mappings: Option<Vec<MappingChange>>,
    /// True if no guarantee, maximum, limit, access or placement changes, and no other setting does. False if `changes`
    /// names such a change. Null if that cannot be told.
    same_in_effect: Option<bool>,
    /// Where keys changed and no effect was found: the sentence that says so, with what it rests on.
    sameness: Option<String>,
}

/// A mapping rule that differs, whichever format each side is written in.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct MappingChange {
    /// `added`, `removed`, `changed` or `moved`.
    kind: &'static str,
    /// Whom the rule matches, such as `group bi`.
    subject: String,
    /// Whether its order among the other rules has changed. A `changed` rule may have moved too.
    moved: bool,
    /// Null for an added rule.
    old: Option<MappingRule>,
    /// Null for a removed rule.
    new: Option<MappingRule>,
}

/// A mapping rule on one side.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct MappingRule {
    /// From 1, in the order in which Hadoop tries the rules.
    position: usize,
    /// What it does, in words.
    action: String,
    /// The file that holds it.
    file: String,
    /// The line in that file, from 1.
    line: usize,
}

impl MappingChange {
    fn new((old, new): Sides, change: &RuleChange) -> Self {
        let rule = |(side, rule): (&Side, &ListedRule)| {
            let (file, line) = side.settings.sources.place(rule.place);
            MappingRule { position: rule.position, action: rule.action.clone(), file: file.to_owned(), line }
        };
        Self {
            kind: change.fate(),
            subject: change.subject.to_string(),
            moved: change.is_moved,
            old: old.zip(change.old.as_ref()).map(rule),
            new: Some(new).zip(change.new.as_ref()).map(rule),
        }
    }
}

/// One of the two configurations.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ComparedSide {
    /// The input.
    path: String,
    /// The line, such as `3.4`, or a vendor's release, such as `emr-6.15.0`.
    hadoop: String,
    /// Whether a ResourceManager starts on it.
    loads: bool,
    /// What Hadoop refuses.
    findings: Vec<Located>,
}

/// One difference in effect.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Change {
    /// The queue's path, on the new side if it is there. Null for the whole scheduler.
    queue: Option<String>,
    /// `added`, `removed`, `moved`, `renamed`, `changed`, `limit`, `access` or `placement`.
    kind: &'static str,
    /// A key after the queue's path, a limit, a right, or who is placed.
    setting: Option<String>,
    /// The label of a limit. The default partition is `""`.
    partition: OwnedPartition,
    /// Of a placement: the queue that the submission names, or `*` for any. Null if it names none.
    named_queue: Option<String>,
    /// Whether the queue's users get `more`, `less` or some of `both`. Null for a change that has no direction.
    direction: Option<&'static str>,
    /// The old value.
    old: Option<String>,
    /// The new value.
    new: Option<String>,
    /// Whether it follows from a change elsewhere.
    inherited: bool,
    /// What the values mean, where that is not plain.
    meaning: Option<String>,
    /// The file of the new value that causes it.
    file: Option<String>,
    /// The line in that file, from 1.
    line: Option<usize>,
}

impl Comparison {
    pub fn new((old, new): Sides, diff: &Diff) -> Self {
        let side = |side: &Side| ComparedSide {
            path: side.name.to_owned(),
            hadoop: side.profile.release().line_or_vendor(),
            loads: side.starts,
            findings: findings(&mut side.refusals.iter(), side),
        };
        Self {
            path: new.name.to_owned(),
            hadoop: new.profile.release().line_or_vendor(),
            old: old.map(side),
            new: side(new),
            unread: diff.unread.clone(),
            mappings: diff
                .mappings
                .as_ref()
                .map(|rules| rules.changes.iter().map(|it| MappingChange::new((old, new), it)).collect()),
            same_in_effect: match diff.sameness {
                Sameness::Differs => Some(false),
                Sameness::Same(_) => Some(true),
                Sameness::Unknown(_) => None,
            },
            sameness: sameness::sentence(diff),
        }
    }
}

pub fn findings(all: &mut dyn Iterator<Item = &Finding>, side: &Side) -> Vec<Located> {
    Located::all(all, &side.settings.sources, side.name)
}

pub fn changes(all: &[diff::Change], side: &Side) -> Vec<Change> {
    let one = |change: &diff::Change| {
        let diff::Change { queue, kind, setting, partition, old, new, meaning, is_inherited, named_queue, .. } =
            change.clone();
        let direction = match (change.trend.rises, change.trend.falls) {
            (true, true) => Some("both"),
            (true, false) => Some("more"),
            (false, true) => Some("less"),
            (false, false) => None,
        };
        let (file, line) = change.place.map(|span| side.settings.sources.place(span)).unzip();
        let file = file.map(String::from);
        Change {
            queue,
            kind: kind.name(),
            setting,
            partition,
            named_queue,
            direction,
            old,
            new,
            inherited: is_inherited,
            meaning,
            file,
            line,
        }
    };
    all.iter().map(one).collect()
}
