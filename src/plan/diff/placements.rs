//! Where submissions land on each side.
//!
//! Those that name no queue are tried for each known user, for whoever a rule names, and for anyone else. Rarer cases are
//! tried too, but are reported only where those first answers would mislead.

use std::collections::{BTreeMap, BTreeSet};

use super::mappings::Rules;
use super::submitters::{Submitter, Users};
use super::{Change, ChangeKind, Pairing};
use crate::plan::Side;
use crate::queues::placement::{Mapping, Subject};
use crate::queues::{Config, Live, Queue};

/// As a placement's named queue, it stands for any leaf.
pub const ANY_QUEUE: &str = "*";

const NO_QUEUE: &str = "default";
const REJECTED: &str = "rejected";
const AS_NAMED: &str = "the queue that it names";
/// Stands for the name of a queue that is yet to be created.
const NEW_NAME: &str = "NAME";

/// Each try goes through all the rules, so the rarer cases stop at this many tries times rules.
const MOST_WORK: usize = 5_000_000;

/// On the old side and on the new.
type Landings = [String; 2];

struct Trials<'a> {
    configs: [&'a Config; 2],
    lives: [Live<'a>; 2],
    known: &'a Users,
    pairing: &'a Pairing,
}

/// Both sides must start.
pub fn compare(sides: [&Side; 2], pairing: &Pairing, rules: Option<&Rules>) -> Vec<Change> {
    let [Some(old), Some(new)] = sides.map(|side| side.config) else { return Vec::new() };
    let lives = [(sides[0], old), (sides[1], new)].map(|(side, config)| Live::new(side.settings, config.clone()));
    let trials = Trials { configs: [old, new], lives, known: sides[1].users, pairing };
    let usual: Vec<(Submitter, Landings)> = trials.usual().into_iter().map(|it| trials.tried(it)).collect();
    let rare = trials.namesakes().into_iter().chain(rules.map_or_else(Vec::new, |rules| trials.overlaps(rules)));
    let mut seen = BTreeSet::new();
    let unnamed = usual.iter().cloned().chain(rare).filter(|(one, _)| seen.insert(one.who.clone()));
    let mut changes: Vec<Change> = unnamed.filter_map(|(one, places)| trials.change(&one.who, None, places)).collect();
    changes.extend(trials.naming_a_queue(&usual));
    changes
}

impl Trials<'_> {
    fn landings(&self, one: &Submitter, queue: &str) -> Landings {
        self.lives.each_ref().map(|live| live.landing(one.applicant(queue)).unwrap_or_else(|| REJECTED.to_owned()))
    }

    fn tried(&self, one: Submitter) -> (Submitter, Landings) {
        let places = self.landings(&one, NO_QUEUE);
        (one, places)
    }

    fn mappings(&self) -> impl Iterator<Item = &Mapping> {
        self.configs.iter().flat_map(|config| &config.placement.mappings)
    }

    fn most_tries(&self) -> usize {
        MOST_WORK / self.mappings().count().max(1)
    }

    fn change(&self, who: &str, named: Option<&str>, places: Landings) -> Option<Change> {
        let [old, new] = [0, 1].map(|side| self.configs[side].at_path(&places[side]));
        let follows = old.zip(new).is_some_and(|(old, new)| self.pairing.new_of(old) == Some(new.id.index()));
        (places[0] != places[1]).then(|| Change {
            named_queue: named.map(String::from),
            meaning: follows.then(|| "it follows the queue".to_owned()),
            ..Change::new(None, ChangeKind::Placement, Some(who), places.map(Some))
        })
    }

    /// The stranger comes last.
    fn usual(&self) -> Vec<Submitter> {
        // A mapping of a group counts for a user only if it comes before the user's own.
        let turns_on_groups = |one: &Submitter| {
            self.configs.iter().any(|config| {
                let own = Subject::User(one.applicant(NO_QUEUE).user.to_owned());
                let mut earlier =
                    config.placement.mappings.iter().take_while(|it| it.subject != own || it.is_computed());
                earlier.any(|mapping| matches!(mapping.subject, Subject::Group(_)))
            })
        };
        let known = self.known.keys().map(|user| Subject::User(user.clone()));
        let subjects = self.mappings().map(|mapping| mapping.subject.clone()).chain(known);
        let named = subjects.map(|subject| Submitter::of(&subject, self.known)).filter(|one| !one.is_stranger());
        let mut all = Vec::from_iter(BTreeSet::from_iter(named));
        for one in all.iter_mut().filter(|one| one.has_unknown_groups() && turns_on_groups(one)) {
            one.who += ", if in no mapped group";
        }
        all.push(Submitter::stranger(if all.is_empty() { "anyone" } else { "anyone else" }));
        all
    }

    /// Those who are named like a queue, where that takes them elsewhere than others whom the same rule matches.
    fn namesakes(&self) -> Vec<(Submitter, Landings)> {
        let mut cases = BTreeMap::from([(Submitter::with_a_dot(), Submitter::stranger(""))]);
        for config in self.configs {
            for mapping in config.placement.mappings.iter().filter(|mapping| mapping.is_computed()) {
                if cases.len() < self.most_tries() {
                    let general = Submitter::of(&mapping.subject, self.known);
                    cases.extend(general.namesakes(mapping, config).into_iter().map(|one| (one, general.clone())));
                }
            }
        }
        let stands_out = |(one, general): (Submitter, Submitter)| {
            let expected = self.landings(&general, NO_QUEUE).map(|path| one.own_path(&general, &path));
            Some(self.tried(one)).filter(|(_, places)| *places != expected)
        };
        cases.into_iter().filter_map(stands_out).collect()
    }

    /// Those whom an edited rule and another both match, where neither subject alone lands anywhere new. This is how a
    /// change in the order of the rules shows.
    fn overlaps(&self, rules: &Rules) -> Vec<(Submitter, Landings)> {
        let stays = |subject: &&Subject| {
            let (one, [old, new]) = self.tried(Submitter::of(subject, self.known));
            old == new && !one.is_stranger()
        };
        let mut edited: Vec<&Subject> = rules.changes.iter().map(|change| &change.subject).filter(stays).collect();
        if edited.is_empty() {
            return Vec::new();
        }
        let by_name = |subject| (ToString::to_string(subject), subject);
        let all = BTreeMap::from_iter(self.mappings().map(|mapping| &mapping.subject).filter(stays).map(by_name));
        edited.truncate((self.most_tries() / all.len().max(1)).max(1));
        let mut cases = BTreeSet::new();
        for (own, other) in edited.into_iter().flat_map(|own| all.values().map(move |&other| (own, other))) {
            // A user comes first, since the groups may be known, and each pair is taken in one order only.
            let (first, second) = if own.to_string() > other.to_string() { (own, other) } else { (other, own) };
            cases.extend(Submitter::of(first, self.known).also(second));
        }
        cases.into_iter().map(|one| self.tried(one)).collect()
    }

    /// Whether the mappings move a submission that names a queue, and where each name leads.
    fn naming_a_queue(&self, usual: &[(Submitter, Landings)]) -> Vec<Change> {
        let as_named = |places: Landings, paths: [&str; 2]| {
            [0, 1].map(|side| if places[side] == paths[side] { AS_NAMED.to_owned() } else { places[side].clone() })
        };
        let [old, new] = self.configs;
        let is_on_both = |queue: &&Queue| {
            let is_found = |config: &Config| {
                config
                    .find_as_hadoop(old.name_for_hadoop(queue))
                    .one()
                    .is_some_and(|it| it.path == queue.path && it.is_leaf())
            };
            queue.name != NO_QUEUE && is_found(old) && is_found(new)
        };
        let samples: Vec<&Queue> = old.queues.iter().filter(is_on_both).take(3).collect();
        let mut changes = Vec::new();
        let mut of_stranger = None;
        for (one, unnamed) in usual {
            // In the queue that the rules choose anyway, nobody could tell whether they were followed.
            let Some(sample) = samples.iter().find(|queue| !unnamed.contains(&queue.path)) else { continue };
            let places = as_named(self.landings(one, old.name_for_hadoop(sample)), [&sample.path; 2]);
            of_stranger = one.is_stranger().then(|| places.clone());
            changes.extend(self.change(&one.who, Some(ANY_QUEUE), places));
        }
        let Some((stranger, _)) = usual.last() else { return changes };
        for (name, paths) in self.names() {
            let places = self.landings(stranger, &name);
            let general = as_named(places.clone(), paths.each_ref().map(String::as_str));
            // A later release finds a queue by its full path as well, which harms nobody.
            let is_new_spelling = old.profile != new.profile && general == [REJECTED, AS_NAMED];
            let is_said = of_stranger.as_ref().is_some_and(|said| said[0] != said[1] && *said == general);
            if !is_new_spelling && !is_said {
                changes.extend(self.change("anyone", Some(&name), places));
            }
        }
        changes
    }

    /// The names by which submissions reach the queues that both sides have, each with the path that it stands for on each.
    fn names(&self) -> Vec<(String, [String; 2])> {
        let [old, new] = self.configs;
        let mut all = Vec::new();
        for queue in &old.queues {
            let Some(twin) = self.pairing.new_of(queue).map(|at| &new.queues[at]) else { continue };
            if queue.is_leaf() {
                let names = [&queue.name, &queue.path].into_iter().filter(|name| *name != NO_QUEUE);
                all.extend(names.map(|name| (name.clone(), [queue.path.clone(), twin.path.clone()])));
            }
            if queue.creates_queues() || twin.creates_queues() {
                let paths = [queue, twin].map(|parent| format!("{}.{NEW_NAME}", parent.path));
                all.push((paths[0].clone(), paths));
            }
        }
        let mut seen = BTreeSet::new();
        all.retain(|(name, _)| seen.insert(name.clone()));
        all
    }
}
