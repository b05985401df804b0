//! Claims about where a user's applications land and where she may submit. They need no event: each is an `attempt`, or
//! one for every way in which an application could reach the queue.

use std::collections::BTreeSet;

use super::Verdict;
use super::attempt::{Attempt, Fate};
use crate::document::Fault;
use crate::engine::EngineView;
use crate::hadoop::PREFIX;
use crate::queues::placement::{Subject, queue_name};
use crate::queues::{Queue, QueueKind, lineage};

/// What a client sends when its user names no queue.
const NO_QUEUE: &str = "default";
/// The name of an application that no mapping is meant for.
const ANY_NAME: &str = "application";

#[derive(Clone, Debug)]
pub enum Access {
    /// With the queue that the application names, if it names one.
    LandsIn {
        naming: Option<String>,
    },
    MaySubmit,
    MayNotSubmit,
}

/// The verdict, unless the claim holds.
pub(super) fn judge(engine: EngineView, user: &str, queue: &str, access: &Access) -> Result<Option<Verdict>, Fault> {
    let applicant = Applicant { engine, user };
    match access {
        Access::LandsIn { naming } => applicant.lands_in(queue, naming.as_deref().unwrap_or(NO_QUEUE)),
        Access::MaySubmit => applicant.may_submit(queue),
        Access::MayNotSubmit => applicant.may_not_submit(queue),
    }
}

fn is_within(path: &str, top: &str) -> bool {
    lineage(path).any(|above| above == top)
}

impl Attempt {
    fn is_accepted_in(&self, top: &str) -> bool {
        matches!(self.fate, Fate::Accepted { .. }) && self.bound_for.as_ref().is_some_and(|path| is_within(path, top))
    }

    /// Whether it was, or might have been, bound for that part of the tree. A queue that is yet to be created is
    /// rejected in the name of its parent.
    fn may_reach(&self, top: &str) -> bool {
        self.bound_for.as_ref().is_none_or(|path| is_within(path, top) || is_within(top, path))
    }

    /// For one that was to be accepted somewhere else than it was. `naming` is the queue that it named.
    fn failure(self, user: &str, naming: &str) -> Verdict {
        let which = application(user, naming, ANY_NAME);
        match (self.doubt, self.fate) {
            (Some(doubt), _) => Verdict::unknown(doubt),
            (None, Fate::Accepted { placed_by, .. }) => {
                Verdict::broken(format!("{which} lands in {}", self.bound_for.unwrap_or_default()), Some(placed_by))
            }
            (None, Fate::Rejected { reason, words, .. }) => {
                Verdict { reason: Some(reason), ..Verdict::broken(format!("{which} is rejected"), Some(words)) }
            }
        }
    }
}

fn application(user: &str, queue: &str, name: &str) -> String {
    let called = if name == ANY_NAME { String::new() } else { format!(" called {name}") };
    let queue = if queue == NO_QUEUE { "no queue" } else { queue };
    format!("an application of {user}{called} that names {queue}")
}

#[derive(Clone, Copy)]
struct Applicant<'a> {
    engine: EngineView<'a>,
    user: &'a str,
}

impl<'a> Applicant<'a> {
    /// The path of a queue that is there, or that a submission could create.
    fn path_of(self, name: &str) -> Result<String, Verdict> {
        self.engine.config().named(name).map(|queue| queue.path.clone()).or_else(|why| {
            let new = self.engine.live().to_create(name).ok().and_then(|mut new| new.pop());
            new.map(|leaf| leaf.path).ok_or_else(|| Verdict::no_queue(&why))
        })
    }

    fn lands_in(self, queue: &str, naming: &str) -> Result<Option<Verdict>, Fault> {
        let config = self.engine.config();
        // The operator may write a path where an older release knows only short names.
        let named = config.find(naming).one().filter(|_| naming != NO_QUEUE && !config.profile.has_full_paths());
        let attempt = Attempt::new(self.engine, self.user, ANY_NAME, named.map_or(naming, |it| &it.name))?;
        let landed = attempt.bound_for.as_deref().filter(|_| matches!(attempt.fate, Fate::Accepted { .. }));
        let is_there = match self.path_of(queue) {
            Ok(path) => landed == Some(&path),
            // The short name of a leaf that this very submission has created.
            Err(_) if landed.is_some_and(|it| config.at_path(it).is_none() && it.ends_with(&format!(".{queue}"))) => {
                true
            }
            Err(_) if attempt.bound_for.is_none() => false,
            Err(verdict) => return Ok(Some(verdict)),
        };
        Ok((!is_there || attempt.doubt.is_some()).then(|| attempt.failure(self.user, naming)))
    }

    /// The leaves at or below a path, and the parents there that create leaves.
    fn entrances(self, top: &str) -> impl Iterator<Item = &'a Queue> {
        let all = self.engine.config().queues.iter();
        all.filter(move |it| !it.is_removed && is_within(&it.path, top) && (it.is_leaf() || it.creates_queues()))
    }

    /// What a submission might name to get to the queue at `path`, the most usual first.
    fn names_for(self, path: &str) -> Vec<String> {
        let config = self.engine.config();
        let own = queue_name(self.user);
        let mut names = match config.at_path(path) {
            Some(parent) if !parent.is_leaf() => vec![format!("{path}.{own}"), format!("{path}.{own}.{own}"), own],
            Some(leaf) => {
                // A reservable queue stands for the leaf that holds what is not booked.
                let plan = config.parent(leaf).filter(|parent| parent.kind.value == QueueKind::Plan);
                let names = |queue: &'a Queue| [config.name_for_hadoop(queue), &queue.name].map(String::from);
                plan.into_iter().chain([leaf]).flat_map(names).collect()
            }
            None => vec![path.to_owned(), path.rsplit('.').next().unwrap_or(path).to_owned()],
        };
        names.push(NO_QUEUE.to_owned());
        names.dedup();
        names
    }

    fn may_submit(self, queue: &str) -> Result<Option<Verdict>, Fault> {
        let top = match self.path_of(queue) {
            Ok(path) => path,
            Err(verdict) => return Ok(Some(verdict)),
        };
        let mut paths = Vec::from_iter(self.entrances(&top).map(|queue| queue.path.as_str()));
        if paths.is_empty() {
            paths.push(&top);
        }
        for path in paths {
            if let Some(verdict) = self.may_enter(path)? {
                return Ok(Some(verdict));
            }
        }
        Ok(None)
    }

    /// One way in is enough. Without one, the verdict is that of the most usual way, unless another is in doubt.
    fn may_enter(self, path: &str) -> Result<Option<Verdict>, Fault> {
        let mut failures = Vec::new();
        for name in self.names_for(path) {
            let attempt = Attempt::new(self.engine, self.user, ANY_NAME, &name)?;
            if attempt.is_accepted_in(path) && attempt.doubt.is_none() {
                return Ok(None);
            }
            failures.push((attempt, name));
        }
        let is_open = |attempt: &Attempt| attempt.doubt.is_some() && attempt.may_reach(path);
        let is_shut = |attempt: &Attempt| attempt.doubt.is_none() && attempt.bound_for.as_deref() == Some(path);
        let telling = failures.iter().position(|(it, _)| is_open(it) || is_shut(it)).unwrap_or(0);
        Ok(failures.into_iter().nth(telling).map(|(attempt, name)| attempt.failure(self.user, &name)))
    }

    /// The paths below `top` that are not queues yet, but for which the file has an ACL or a template with one.
    fn prepared_paths(self, top: &str) -> BTreeSet<String> {
        let own = queue_name(self.user);
        let keys = self.engine.live().settings.under(PREFIX).map(|(_, key)| key);
        let paths = keys.filter_map(|key| key.split_once(".acl_")?.0.split(".auto-queue-creation-v2.").next());
        let is_new = |path: &String| is_within(path, top) && self.engine.config().at_path(path).is_none();
        let paths = paths.map(|path| path.replace('*', &own)).filter(is_new);
        let paths = paths.flat_map(|path| [format!("{path}.{own}"), path]);
        paths.filter(|path| self.engine.live().to_create(path).is_ok()).collect()
    }

    /// The names under which a mapping might send an application to the queue at `path`.
    fn application_names(self, path: &str) -> Vec<String> {
        let placement = &self.engine.config().placement;
        let mut names = vec![ANY_NAME];
        if placement.turns_on_names() {
            names.extend(placement.mappings.iter().filter_map(|mapping| match &mapping.subject {
                Subject::Application(name) if !name.contains('%') => Some(name.as_str()),
                _ => None,
            }));
            names.extend(path.rsplit('.').take(1).chain([path]));
        }
        names.into_iter().map(String::from).collect()
    }

    /// A queue that is not there keeps nobody out, since its name may be a slip for one that is.
    fn may_not_submit(self, queue: &str) -> Result<Option<Verdict>, Fault> {
        let top = match self.engine.config().named(queue) {
            Ok(queue) => &queue.path,
            Err(why) => return Ok(Some(Verdict::no_queue(&why))),
        };
        let mut doubt = None;
        let mut tried = BTreeSet::new();
        for path in self.entrances(top).map(|queue| queue.path.clone()).chain(self.prepared_paths(top)) {
            let applications = self.application_names(&path);
            let names = self.names_for(&path);
            for (called, name) in applications.iter().flat_map(|it| names.iter().map(move |name| (it, name))) {
                if !tried.insert((called.clone(), name.clone())) {
                    continue;
                }
                let attempt = Attempt::new(self.engine, self.user, called, name)?;
                let (is_in, may_reach) = (attempt.is_accepted_in(top), attempt.may_reach(top));
                match (attempt.fate, attempt.doubt) {
                    (Fate::Accepted { admitted_by, .. }, None) if is_in => {
                        let leaf = attempt.bound_for.unwrap_or_default();
                        let actual = format!("{} is accepted in {leaf}", application(self.user, name, called));
                        return Ok(Some(Verdict::broken(actual, Some(admitted_by))));
                    }
                    (_, Some(why)) if may_reach => doubt = doubt.or(Some(why)),
                    (Fate::Rejected { words, is_firm: false, .. }, None) if may_reach => {
                        doubt = doubt
                            .or(Some(format!("{words}, which need not keep out every application of {}", self.user)));
                    }
                    _ => {}
                }
            }
        }
        Ok(doubt.map(Verdict::unknown))
    }
}
