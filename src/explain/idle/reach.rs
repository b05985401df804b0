//! The queues that one user can get into, found by trying every way into each.

use std::collections::BTreeSet;

use super::{IdleCluster, Person};
use crate::algorithms::sort;
use crate::diagnostic::Reason;
use crate::document::Fault;
use crate::error::Unreadable;
use crate::explain::submitter::{Attempt, Doubt, Fate, Grown, Route, Submitter, Topic};
use crate::queues::{Config, Queue, QueueId, Right, lineage};

pub struct Reach {
    /// The first names no queue.
    pub ways: Vec<Way>,
    /// Queues to which no way leads, each with a mapping that may do so but could not be followed.
    pub by_mappings: Vec<(QueueId, usize)>,
}

/// An attempt, as far as it tells which queues the user has.
pub struct Way {
    pub route: Route,
    /// The leaf, or the parent that creates leaves, to which this is the usual way.
    pub aim: Option<QueueId>,
    /// The mapping that places or rejects it, by its place in the list.
    pub mapping: Option<usize>,
    /// The path of the leaf in which it runs, or may run.
    pub leaf: Option<String>,
    pub has_created_queue: bool,
    pub outcome: Outcome,
}

pub enum Outcome {
    Accepted,
    Rejected(Reason, String),
    Undecided(Vec<Doubt>),
}

impl Way {
    fn new(attempt: Attempt, aim: Option<QueueId>) -> Self {
        let Attempt { route, mapping, bound_for, fate, mut doubts, has_created_queue } = attempt;
        let has = |doubts: &[Doubt], topic| doubts.iter().any(|doubt| doubt.topic == topic);
        // Absolute queues have an application limit of 0 until there are nodes, which says nothing about the user.
        let is_in = matches!(fate, Fate::Accepted { .. }) || has(&doubts, Topic::Nodes);
        doubts.retain(|doubt| doubt.topic != Topic::Nodes);
        if let Fate::Rejected { words, is_firm: false, .. } = &fate
            && !is_in
        {
            let words = format!("{words}, but a job that asks otherwise may be accepted");
            doubts.push(Doubt { topic: Topic::Access, words, remedy: None });
        }
        let may_be_in = is_in || has(&doubts, Topic::Access);
        let is_guessed = mapping.is_some_and(|at| has(&doubts, Topic::Mapping(at)));
        let outcome = match fate {
            // Wherever another mapping may send a submission that names a queue, it does not get into that queue.
            Fate::Rejected { reason, words, .. }
                if !may_be_in && (doubts.is_empty() || aim.is_some() && !is_guessed) =>
            {
                Outcome::Rejected(reason, words)
            }
            _ if doubts.is_empty() => Outcome::Accepted,
            _ => Outcome::Undecided(doubts),
        };
        Self { route, aim, mapping, leaf: (may_be_in && !is_guessed).then_some(bound_for), has_created_queue, outcome }
    }

    /// Whether a mapping has put it somewhere other than in the queue that it names.
    pub fn is_redirected(&self, config: &Config) -> bool {
        let is_aim = |aim: &Queue, leaf: &str| config.at_or_above(leaf).is_some_and(|it| it.id == aim.id);
        let both = self.aim.zip(self.leaf.as_deref());
        self.mapping.is_some() && both.is_some_and(|(aim, leaf)| !is_aim(&config[aim], leaf))
    }

    /// The mappings that may or may not apply to it.
    pub fn doubted_mappings(&self) -> impl Iterator<Item = usize> {
        let doubts = if let Outcome::Undecided(doubts) = &self.outcome { &doubts[..] } else { &[] };
        doubts.iter().filter_map(|doubt| if let Topic::Mapping(at) = doubt.topic { Some(at) } else { None })
    }
}

impl Reach {
    /// For each leaf that the user is not kept out of, the first way there, and a sure one before one that is not. Of the
    /// new leaves that the user may name under one parent, one stands for all.
    pub fn by_leaf(&self, config: &Config) -> Vec<&Way> {
        let accepted = self.ways.iter().filter(|it| matches!(it.outcome, Outcome::Accepted));
        let undecided = self.ways.iter().filter(|it| matches!(it.outcome, Outcome::Undecided(_)));
        let mut seen = BTreeSet::new();
        let mut is_new = |way: &Way| {
            let Some(leaf) = way.leaf.as_deref() else { return false };
            let listed = lineage(leaf).find(|it| {
                *it != leaf && way.mapping.is_none() && config.at_path(leaf).is_none() && config.at_path(it).is_some()
            });
            seen.insert(leaf.to_owned()) && listed.is_none_or(|parent| seen.insert(parent.to_owned()))
        };
        let mut all: Vec<&Way> = accepted.chain(undecided).filter(|way| is_new(way)).collect();
        // Depth first, and siblings by path, as `show` lists queues.
        sort::by(&mut all, |a, b| {
            let [a, b] = [a, b].map(|it| it.leaf.as_deref().unwrap_or_default().split('.'));
            a.cmp(b)
        });
        all
    }
}

impl IdleCluster<'_> {
    /// Only the queues at or below `top` are aimed at.
    pub fn reach(self, person: Person, top: &Queue) -> Result<Reach, Unreadable> {
        let aims = Vec::from_iter(self.config().subtree(top).iter().filter(|queue| queue.takes_applications()));
        let paths = Vec::from_iter(aims.iter().map(|queue| queue.path.as_str()));
        let attempts = self.ask(person, |submitter| submitter.attempts_at(&paths))?;
        let way =
            |(at, attempt): (usize, _)| Way::new(attempt, at.checked_sub(1).and_then(|at| Some(aims.get(at)?.id)));
        let ways = Vec::from_iter(attempts.into_iter().enumerate().map(way));
        Ok(Reach { by_mappings: self.reached_by_mappings(person, &ways), ways })
    }

    /// The tree in which the way's leaf is, if that has to be created. It is large, so no way keeps its own.
    pub fn grown(self, person: Person, way: &Way) -> Option<Grown> {
        way.has_created_queue.then(|| self.ask(person, |submitter| submitter.grown(&way.route)).ok()).flatten()
    }

    fn ask<T>(self, person: Person, question: impl FnOnce(Submitter) -> Result<T, Fault>) -> Result<T, Unreadable> {
        let bench = self.bench(person);
        let engine = self.engine(&bench);
        let Person { name: user, groups } = person;
        question(Submitter { engine: engine.view(), user, groups, is_reported: self.access.is_reported })
            .map_err(|fault| Unreadable::located("show", fault))
    }

    fn reached_by_mappings(self, person: Person, ways: &[Way]) -> Vec<(QueueId, usize)> {
        let config = self.config();
        let mappings = &config.placement.mappings;
        let mut doubted = BTreeSet::from_iter(ways.iter().flat_map(Way::doubted_mappings));
        // If the mapping that has decided does not apply after all, any later one may.
        let guessed = ways.iter().filter_map(|way| way.mapping.filter(|at| way.doubted_mappings().any(|it| it == *at)));
        doubted.extend(guessed.min().into_iter().flat_map(|first| first..mappings.len()));
        // Only the way there is in question, so a queue that is shut for another reason stays shut.
        let lacks_way = |way: &&Way| match way.outcome {
            Outcome::Rejected(reason, _) => {
                [Reason::PlacementRejected, Reason::UnknownQueue].contains(&reason) || way.mapping.is_some()
            }
            _ => way.is_redirected(config) || way.leaf.is_none(),
        };
        let may_enter = |queue: &&Queue| {
            let grants = self.access.grants(queue, Right::Submit);
            self.access.allows(queue, Right::Submit, &grants, person.name, person.groups) != Some(false)
        };
        let queues = ways.iter().filter(lacks_way).filter_map(|way| Some(&config[way.aim?]));
        let way = |queue: &Queue| Some((queue.id, *doubted.iter().find(|&&at| mappings[at].can_reach(config, queue))?));
        queues.filter(may_enter).filter_map(way).collect()
    }
}
