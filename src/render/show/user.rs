//! `show --user`: where one user's applications land, which queues that user may use and why, and the limits there.

use std::collections::BTreeSet;

use super::Shown;
use super::layout::Page;
use super::queue::{bound, describe_mapping};
use super::rights::membership;
use super::summary::{by_load, lifetime, user_limit};
use crate::cluster::Size;
use crate::diagnostic::Reason;
use crate::diagnostic::words::{self, count, shell_word};
use crate::error::Unreadable;
use crate::explain::idle::{Executors, Job, Outcome, Person, Reach, Way};
use crate::explain::submitter::{Doubt, Route, Topic};
use crate::hadoop::{Partition, keys};
use crate::queues::{Enforcement, Grant, Limits, Queue, Right, is_within};
use crate::render::Terminal;

/// What is asked about a user.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub name: &'a str,
    /// Only the queues at or below this one are listed.
    pub top: &'a Queue,
    pub partition: Option<&'a Partition>,
    pub am: Option<&'a Size>,
    pub job: Option<Job<'a>>,
}

/// The answer, for the text and for JSON.
pub struct Prospects<'a> {
    pub(super) shown: &'a Shown<'a>,
    pub(super) question: Question<'a>,
    pub(super) person: Person<'a>,
    pub(super) reach: Reach,
    /// With `--container`, one for each of [`Self::leaves`].
    executors: Vec<Executors>,
}

/// A leaf that the user may use, or is not known to be kept out of.
pub(super) struct Usable<'a> {
    pub way: &'a Way,
    /// The tree that has the leaf, which may have been created.
    pub shown: &'a Shown<'a>,
    pub leaf: &'a Queue,
    pub label: &'a Partition,
    /// The lists that name the user, each with how it does.
    pub grants: Vec<(Grant, String)>,
    pub executors: Option<&'a Executors>,
}

impl<'a> Prospects<'a> {
    pub fn new(shown: &'a Shown, question: Question<'a>) -> Result<Self, Unreadable> {
        let person = Person { name: question.name, groups: shown.input.users.get(question.name).map(Vec::as_slice) };
        let cluster = shown.idle_cluster();
        let mut all =
            Self { shown, question, person, reach: cluster.reach(person, question.top)?, executors: Vec::new() };
        if let Some(job) = question.job {
            let counted = all.leaves().into_iter().map(|way| cluster.executors_of(person, &way.route, job));
            all.executors = counted.collect::<Result<_, _>>()?;
        }
        Ok(all)
    }

    fn is_asked(&self, path: &str) -> bool {
        is_within(path, &self.question.top.path)
    }

    fn ways(&self) -> Vec<&Way> {
        let mut all = self.reach.by_leaf(self.shown.config);
        all.retain(|way| way.leaf.as_deref().is_some_and(|leaf| self.is_asked(leaf)));
        all
    }

    /// The leaves that have figures. Hadoop does not create one for a submission that an ACL refuses.
    fn leaves(&self) -> Vec<&Way> {
        let has_leaf =
            |way: &&Way| way.has_created_queue || way.leaf.iter().any(|it| self.shown.config.at_path(it).is_some());
        self.ways().into_iter().filter(has_leaf).collect()
    }

    /// Calls `each` for the leaves in order.
    pub(super) fn for_each_leaf(&self, mut each: impl FnMut(Usable)) {
        for (at, way) in self.leaves().into_iter().enumerate() {
            let tree = self.shown.idle_cluster().grown(self.person, way);
            let grown = tree.as_ref().map(|tree| self.shown.grown(tree));
            let shown = grown.as_ref().unwrap_or(self.shown);
            let Some(leaf) = way.leaf.as_deref().and_then(|path| shown.config.at_path(path)) else { continue };
            let naming = |grant: Grant| {
                let how = membership(&grant.acl.value, self.person.name, self.person.groups.unwrap_or_default())?;
                Some((grant, how))
            };
            let is_shown = !matches!(shown.access().enforcement(Right::Submit), Enforcement::Unseen);
            let grants = shown.access().grants(leaf, Right::Submit).into_iter().filter(|_| is_shown);
            let label = self.question.partition.unwrap_or(leaf.home_partition());
            let executors = self.executors.get(at);
            each(Usable { way, shown, leaf, label, grants: grants.filter_map(naming).collect(), executors });
        }
    }

    /// The submission that names no queue.
    pub(super) fn unnamed(&self) -> Option<&Way> {
        self.reach.ways.first()
    }

    /// The queues that no submission got into although one might, each with why that cannot be told.
    pub(super) fn without_figures(&self) -> Vec<(&'a Queue, String)> {
        let config = self.shown.config;
        let reached = BTreeSet::from_iter(self.leaves().into_iter().filter_map(|way| way.leaf.as_ref()));
        let uncreated = self.ways().into_iter().filter_map(|way| {
            let Outcome::Undecided(doubts) = &way.outcome else { return None };
            let leaf = way.leaf.as_ref().filter(|leaf| !reached.contains(leaf))?;
            Some((config.at_or_above(leaf)?, self.doubts(doubts)))
        });
        let all = self.reach.by_mappings.iter().map(|&(id, mapping)| (&self.shown.config[id], mapping));
        let mapped = all
            .filter(|(queue, _)| self.is_asked(&queue.path))
            .filter(|(queue, _)| !reached.contains(&queue.path))
            .map(|(queue, at)| (queue, format!("{} may lead there", self.mapping(at))));
        let mut seen = BTreeSet::new();
        uncreated.chain(mapped).filter(|(queue, _)| seen.insert(queue.id)).collect()
    }

    /// The queues that the user cannot get into, each with the reason and its words.
    pub(super) fn refused(&self) -> Vec<(&'a Queue, Option<Reason>, String)> {
        let config = self.shown.config;
        let mut is_reached = vec![false; config.queues.len()];
        let tops = self.leaves().into_iter().filter_map(|it| config.at_or_above(it.leaf.as_ref()?));
        for queue in tops.chain(self.without_figures().into_iter().map(|(queue, _)| queue)) {
            is_reached[queue.id.index()] = true;
        }
        let refusal = |way: &Way| {
            let queue = Some(&config[way.aim?]).filter(|it| !is_reached[it.id.index()] && self.is_asked(&it.path))?;
            Some(match (&way.outcome, way.mapping.filter(|_| way.is_redirected(config))) {
                (_, Some(at)) => (queue, None, format!("{} overrides the queue that is named", self.mapping(at))),
                (Outcome::Rejected(reason, why), _) => (queue, Some(*reason), why.clone()),
                _ => return None,
            })
        };
        self.reach.ways.iter().filter_map(refusal).collect()
    }

    fn mapping(&self, at: usize) -> String {
        let mapping = &self.shown.config.placement.mappings[at];
        format!("mapping {} ({}, {})", at + 1, describe_mapping(mapping), self.shown.place(mapping.span))
    }

    /// Of several mappings that may apply, the first says enough.
    pub(super) fn doubts(&self, doubts: &[Doubt]) -> String {
        let of_access = doubts.iter().skip(1).filter(|doubt| doubt.topic == Topic::Access);
        Vec::from_iter(doubts.first().into_iter().chain(of_access).map(|doubt| doubt.words.as_str())).join("; ")
    }

    /// What becomes of a submission.
    pub(super) fn fate(&self, way: &Way) -> String {
        let by = way.mapping.map_or(String::new(), |at| format!(", by {}", self.mapping(at)));
        let new = if way.has_created_queue { ", which is created" } else { "" };
        match (&way.outcome, &way.leaf) {
            (Outcome::Rejected(_, why), _) if by.is_empty() => format!("is rejected: {why}"),
            (Outcome::Rejected(_, why), _) => format!("is placed{}, and rejected: {why}", &by[1..]),
            (Outcome::Undecided(doubts), Some(leaf)) => {
                format!("cannot tell: {}. It may land in {leaf}{by}", self.doubts(doubts))
            }
            (Outcome::Undecided(doubts), None) => format!("cannot tell: {}", self.doubts(doubts)),
            (Outcome::Accepted, leaf) => format!("lands in {}{new}{by}", leaf.as_deref().unwrap_or_default()),
        }
    }

    /// What becomes of a submission that names a queue.
    pub(super) fn when_named(&self) -> String {
        let config = self.shown.config;
        let named = || self.reach.ways.iter().filter(|way| way.aim.is_some());
        let is_overridden = |it: &&Way| it.is_redirected(config) || it.mapping.is_some() && it.leaf.is_none();
        let is_doubted = |it: &&Way| it.doubted_mappings().next().is_some();
        let key = keys::MAPPINGS_OVERRIDE.name;
        let overriding = named().find(is_overridden).or_else(|| named().find(is_doubted));
        match overriding.filter(|_| config.placement.overrides.value) {
            Some(way) => format!("{key} is on, so the mappings come first: {}", self.fate(way)),
            None if self.shown.is_reported => {
                "goes there, unless mappings that the cluster does not show override it".to_owned()
            }
            None if config.placement.overrides.value => {
                format!("goes there: {key} is on, but no mapping sends it elsewhere")
            }
            None => "goes there, since mappings do not override it".to_owned(),
        }
    }

    pub fn text(&self, terminal: Terminal) -> String {
        let shown = self.shown;
        let Person { name, groups } = self.person;
        let mut page = Page::new(shown, terminal);
        page.line("", &shown.title());
        let paths = |is_sure: bool| {
            let all = self.leaves().into_iter().filter(|it| matches!(it.outcome, Outcome::Accepted) == is_sure);
            all.filter_map(|it| it.leaf.clone()).collect::<Vec<_>>()
        };
        let sure = paths(true);
        let unsure = paths(false).len() + self.without_figures().len();
        let within =
            if self.question.top.is_root() { String::new() } else { format!(" in {}", self.question.top.path) };
        let perhaps = if unsure > 0 { format!(", and perhaps {}", count(unsure, "other")) } else { String::new() };
        page.heading(&match (sure.is_empty(), unsure) {
            (true, 0) => format!("{name} may use no queue{within}"),
            (true, _) => format!("{name} may perhaps use {}{within}", count(unsure, "queue")),
            _ => format!("{name} may use {}{perhaps}", words::list(&sure, "and")),
        });
        page.fact(
            "groups",
            &match groups {
                None => format!("not known; give them with --groups {}=GROUP,… or --groups-file", shell_word(name)),
                Some([]) => "none".to_owned(),
                Some(groups) => groups.join(", "),
            },
        );
        page.facts("by default", self.unnamed().map(|way| self.fate(way)));
        if shown.config.placement.turns_on_names() {
            page.fact("", "a mapping that goes by the application's name may send it elsewhere");
        }
        page.fact("named queue", &self.when_named());
        page.facts("ACLs", shown.about_enforcement(Right::Submit));
        self.for_each_leaf(|usable| self.leaf(&mut page, &usable, terminal));
        for (queue, why) in self.without_figures() {
            page.heading(&format!("{}: cannot tell", queue.path));
            page.fact("because", &why);
        }
        self.refusals(&mut page);
        page.finish()
    }

    fn leaf(&self, page: &mut Page, usable: &Usable, terminal: Terminal) {
        let Usable { way, shown, leaf, label, grants, executors } = usable;
        let mut own = Page::new(shown, terminal);
        let new = if leaf.is_created { ", created on demand" } else { "" };
        let place = label.label().map_or(String::new(), |label| format!(", in partition {label}"));
        if let Outcome::Undecided(doubts) = &way.outcome {
            own.heading(&format!("{}{new}{place}: cannot tell", leaf.path));
            own.fact("because", &self.doubts(doubts));
        } else {
            own.heading(&format!("{}{new}{place}", leaf.path));
        }
        let enforcement = shown.access().enforcement(Right::Submit);
        if enforcement == Enforcement::Off {
            own.fact("may submit", "like everyone, since ACLs are off");
        } else {
            own.facts("may submit", grants.iter().map(|(grant, how)| format!("{how}, in {}", shown.source_of(grant))));
            if !grants.is_empty() && grants.iter().all(|(grant, _)| grant.is_of_created_queue()) {
                own.fact("", shown.about_templates());
            }
        }
        own.fact("gets there", &route_in_words(&way.route, leaf.is_created && way.mapping.is_none()));
        let scale = shown.scale(label);
        if let Some(limits) = Limits::of(shown.config, scale.sizing, leaf) {
            self.limits(&mut own, limits, label);
        }
        if let Some((executors, job)) = executors.zip(self.question.job) {
            own.facts("executors", shown.executor_lines(executors, job));
        }
        page.append(own);
    }

    fn limits(&self, page: &mut Page, limits: Limits, label: &Partition) {
        let shown = page.shown;
        let scale = shown.scale(label);
        let leaf = limits.queue;
        let name = self.person.name;
        if leaf.share(label).is_none() || !leaf.may_use(label) {
            let why = if leaf.may_use(label) { "has no capacity in" } else { "may not use" };
            return page.fact("may hold", &format!("nothing, since the queue {why} partition {}", label.name()));
        }
        let weight = leaf.user_weight(name);
        page.facts(
            "user weight",
            leaf.user_weights.get(name).map(|it| format!("{weight} ({})", shown.origin(it.origin))),
        );
        page.fact("may hold", &user_limit(scale, limits, label, weight));
        page.fact("AMs", &by_load(|load| scale.inline(&limits.weighted_am_limit(label, load, weight))));
        let accepted = shown.applications_of_one_user(leaf).map(|most| format!("{most} running or waiting"));
        let at_once = scale.has_nodes.then(|| match shown.granted(limits, self.question.am) {
            Err(why) => format!("none runs: {why}"),
            Ok(am) => {
                let counts = by_load(|load| {
                    let (most, limit) = limits.at_once_for(label, load, &am, name);
                    format!("{most} ({})", bound(limit))
                });
                format!("at once with AMs of {}: {counts}", scale.inline(&am))
            }
        });
        page.facts("applications", accepted.into_iter().chain(at_once));
        page.fact("containers", &format!("up to {}", shown.largest_in_words(leaf)));
        page.facts("killed after", lifetime(leaf));
    }

    /// Queues that are shut for the same reason share a line.
    fn refusals(&self, page: &mut Page) {
        let mut lines: Vec<(String, Vec<&str>)> = Vec::new();
        for (queue, reason, why) in self.refused() {
            let why =
                if reason == Some(Reason::AclDenied) { format!("no ACL names {}", self.person.name) } else { why };
            match lines.iter_mut().find(|(known, _)| *known == why) {
                Some((_, paths)) => paths.push(&queue.path),
                None => lines.push((why, vec![&queue.path])),
            }
        }
        if !lines.is_empty() {
            page.heading(&format!("Not for {}", self.person.name));
        }
        for (why, paths) in lines {
            page.line("  - ", &format!("{}: {why}", words::list(paths, "and")));
        }
    }
}

/// `is_free` where the user chooses the name of a new leaf.
fn route_in_words(route: &Route, is_free: bool) -> String {
    match (&route.queue, &route.application) {
        (Some(queue), _) if is_free => format!("by naming {queue}, or another new queue beside it"),
        (Some(queue), _) => format!("by naming {queue}"),
        (None, Some(name)) => format!("with an application called {name}, naming no queue"),
        (None, None) => "by naming no queue".to_owned(),
    }
}
