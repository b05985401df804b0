//! The mappings of two sides, compared rule by rule, whichever of Hadoop's formats each is written in.

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::{HashMap, HashSet};
use similar::DiffOp;

use crate::algorithms::{diff, sort};
use crate::diagnostic::{Refusal, Span};
use crate::plan::Side;
use crate::queues::placement::{Action, Fallback, Mapping, Subject};
use crate::queues::{Config, Queue};

/// How the rules in effect differ.
#[derive(Debug)]
pub struct Rules {
    /// In the order of the new side, with each removed rule near where it stood.
    pub changes: Vec<RuleChange>,
    /// How many rules the new side has.
    pub count: usize,
}

/// A rule that is added, removed, changed or moved. A changed rule is one for the same subject.
#[derive(Debug)]
pub struct RuleChange {
    pub subject: Subject,
    pub old: Option<ListedRule>,
    pub new: Option<ListedRule>,
    pub is_changed: bool,
    /// It is now tried before a rule that used to come first, or the reverse.
    pub is_moved: bool,
}

#[derive(Debug)]
pub struct ListedRule {
    /// From 1, in the order in which Hadoop tries the rules.
    pub position: usize,
    /// What it does, in words that follow the subject.
    pub action: String,
    pub place: Span,
}

impl RuleChange {
    /// A rule that is both changed and moved counts as changed.
    pub fn fate(&self) -> &'static str {
        match (&self.old, &self.new) {
            (None, _) => "added",
            (_, None) => "removed",
            _ if self.is_changed => "changed",
            _ => "moved",
        }
    }
}

/// What a rule does, without the parts that make no difference. Two rules with the same meaning place every submission
/// alike.
#[derive(PartialEq, Eq, Hash)]
struct Meaning<'a> {
    subject: &'a Subject,
    action: Action,
    /// `None` where the rule can never fall back.
    fallback: Option<Fallback>,
}

impl<'a> Meaning<'a> {
    fn of(mapping: &'a Mapping, config: &Config) -> Self {
        let subject = &mapping.subject;
        let (Action::Place { target, create }, true) = (&mapping.action, config.profile.has_mapping_rules()) else {
            return Self { subject, action: mapping.action.clone(), fallback: None };
        };
        // The first part of a target may be a short name.
        let (first, rest) = target.split_at(target.find('.').unwrap_or(target.len()));
        let target = config.find(first).one().map_or(target.clone(), |queue| format!("{}{rest}", queue.path));
        let exists = config.at_path(&target).is_some_and(Queue::is_leaf);
        let can_fail = !(exists || *create && can_always_be_created(config, &target));
        let action = Action::Place { target, create: *create || exists };
        Self { subject, action, fallback: can_fail.then_some(mapping.fallback) }
    }
}

/// Whether the target is one name under a parent that creates queues, where no name can be that of another parent.
fn can_always_be_created(config: &Config, target: &str) -> bool {
    let Some((parent, "%user" | "%primary_group")) = target.rsplit_once('.') else { return false };
    config.at_path(parent).is_some_and(|parent| parent.creates_queues() && config.children(parent).all(Queue::is_leaf))
}

fn listed(config: &Config, at: usize) -> ListedRule {
    let mapping = &config.placement.mappings[at];
    let action = match &mapping.action {
        Action::Reject => "is rejected".to_owned(),
        Action::SetDefault(queue) => format!("has {queue} as the default queue"),
        Action::Place { target, create } => {
            let otherwise = Meaning::of(mapping, config).fallback.map(|fallback| match fallback {
                Fallback::NextRule => "on to the next rule",
                Fallback::DefaultQueue => "to the default queue",
                Fallback::Reject => "is rejected",
            });
            let condition = if *create { "" } else { " if that exists" };
            let rest = otherwise.map(|otherwise| format!("{condition}, or else {otherwise}"));
            format!("goes to {target}{}", rest.unwrap_or_default())
        }
    };
    ListedRule { position: at + 1, action, place: mapping.span }
}

/// `None` where a side's rules could not all be read.
pub fn compare(sides: [&Side; 2]) -> Option<Rules> {
    let faults = [Refusal::MappingSyntax, Refusal::MissingFile].map(Refusal::name);
    if sides.iter().any(|side| side.hides_mappings || side.refusals.iter().any(|it| faults.contains(&it.rule))) {
        return None;
    }
    let (old, new) = sides[0].config.zip(sides[1].config)?;
    // Both lists are read in the new tree, so that a rule does not count as changed because its queue has moved.
    let [before, after] =
        [old, new].map(|side| Vec::from_iter(side.placement.mappings.iter().map(|it| Meaning::of(it, new))));
    let mut twins = vec![None; after.len()];
    pair(&mut twins, [&before, &after], |meaning| meaning);
    pair(&mut twins, [&before, &after], |meaning| meaning.subject);
    let in_order = kept_in_order(&twins);

    let mut changes = Vec::new();
    for (at, &twin) in twins.iter().enumerate() {
        let is_changed = twin.is_some_and(|twin| before[twin] != after[at]);
        let is_moved = twin.is_some_and(|twin| !in_order.contains(&twin));
        if twin.is_none() || is_changed || is_moved {
            let (old, new) = (twin.map(|twin| listed(old, twin)), Some(listed(new, at)));
            changes.push(RuleChange { subject: after[at].subject.clone(), old, new, is_changed, is_moved });
        }
    }
    let kept: HashSet<usize> = twins.iter().flatten().copied().collect();
    changes.extend((0..before.len()).filter(|at| !kept.contains(at)).map(|at| RuleChange {
        subject: before[at].subject.clone(),
        old: Some(listed(old, at)),
        new: None,
        is_changed: false,
        is_moved: false,
    }));
    sort::by_key(&mut changes, |it| (it.new.as_ref().or(it.old.as_ref()).map(|rule| rule.position), it.new.is_some()));
    Some(Rules { changes, count: after.len() })
}

/// Gives each new rule that has no twin yet the first free old rule with the same key.
fn pair<'a, K: Hash + Eq>(
    twins: &mut [Option<usize>],
    [before, after]: [&'a [Meaning<'a>]; 2],
    key: impl Fn(&'a Meaning<'a>) -> K,
) {
    let taken: HashSet<usize> = twins.iter().flatten().copied().collect();
    let mut free = HashMap::<K, VecDeque<usize>>::default();
    for (at, meaning) in before.iter().enumerate().filter(|(at, _)| !taken.contains(at)) {
        free.entry(key(meaning)).or_default().push_back(at);
    }
    for (twin, meaning) in twins.iter_mut().zip(after).filter(|(twin, _)| twin.is_none()) {
        *twin = free.get_mut(&key(meaning)).and_then(VecDeque::pop_front);
    }
}

/// The most old rules that keep their order among each other. The others have moved.
fn kept_in_order(twins: &[Option<usize>]) -> HashSet<usize> {
    let after: Vec<usize> = twins.iter().flatten().copied().collect();
    let mut before = after.clone();
    sort::by_key(&mut before, |&at| at);
    let texts = [&before, &after].map(|order| Vec::from_iter(order.iter().map(usize::to_string)));
    let [old, new] = texts.each_ref().map(|texts| Vec::from_iter(texts.iter().map(String::as_str)));
    let equal = diff::of_lines(&old, &new).into_iter().filter(|op| matches!(op, DiffOp::Equal { .. }));
    equal.flat_map(|op| op.old_range()).map(|at| before[at]).collect()
}
