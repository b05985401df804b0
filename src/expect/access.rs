//! Claims about where a user's applications land and where that user may submit. They need no event, since each way in
//! which an application could reach the queue is tried.

use std::collections::BTreeSet;

use super::Verdict;
use crate::document::Fault;
use crate::engine::EngineView;
use crate::explain::submitter::{Attempt, Doubt, Fate, Route, Submitter};
use crate::queues::{is_within, lineage};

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
    let groups = engine.setup().users.get(user).map(Vec::as_slice);
    let submitter = Submitter { engine, user, groups, is_reported: false };
    match access {
        Access::LandsIn { naming } => lands_in(submitter, queue, naming.as_deref()),
        Access::MaySubmit => may_submit(submitter, queue),
        Access::MayNotSubmit => may_not_submit(submitter, queue),
    }
}

/// Whether it was, or might have been, bound for that part of the tree. A queue that is yet to be created is rejected in
/// the name of its parent.
fn may_reach(attempt: &Attempt, top: &str) -> bool {
    attempt.may_go_elsewhere() || is_within(&attempt.bound_for, top) || is_within(top, &attempt.bound_for)
}

fn unknown(doubt: &Doubt) -> Verdict {
    Verdict::unknown(doubt.remedy.map_or(doubt.words.clone(), |remedy| format!("{}; {remedy}", doubt.words)))
}

fn application(user: &str, route: &Route) -> String {
    let called = route.application.as_ref().map_or(String::new(), |name| format!(" called {name}"));
    format!("an application of {user}{called} that names {}", route.queue.as_deref().unwrap_or("no queue"))
}

/// For an attempt that was to be accepted somewhere else than it was.
fn failure(submitter: Submitter, attempt: &Attempt) -> Verdict {
    let which = application(submitter.user, &attempt.route);
    match (attempt.doubts.first(), &attempt.fate) {
        (Some(doubt), _) => unknown(doubt),
        (None, Fate::Accepted { .. }) => {
            let mapping = attempt.mapping.map(|at| &submitter.engine.config().placement.mappings[at].name);
            let because = mapping.map_or("no mapping applies to it".to_owned(), |it| format!("{it} sends it there"));
            Verdict::broken(format!("{which} lands in {}", attempt.bound_for), Some(because))
        }
        (None, Fate::Rejected { reason, words, .. }) => {
            Verdict { reason: Some(*reason), ..Verdict::broken(format!("{which} is rejected"), Some(words.clone())) }
        }
    }
}

/// The path of a queue that is there, or that a submission could create.
fn path_of(engine: EngineView, name: &str) -> Result<String, Verdict> {
    let config = engine.config();
    config.named(name).map(|queue| queue.path.clone()).or_else(|why| {
        let mut parents = name.rmatch_indices('.').filter_map(|(at, _)| Some((config.find(&name[..at]).one()?, at)));
        let creator = parents.next().filter(|(parent, _)| parent.creates_queues() || parent.is_created);
        creator.map(|(parent, at)| [&parent.path, &name[at..]].concat()).ok_or_else(|| Verdict::no_queue(&why))
    })
}

/// The paths of the leaves at or below `top`, and of the parents there that create leaves.
fn entrances<'a>(engine: EngineView<'a>, top: &str) -> Vec<&'a str> {
    let all = engine.config().queues.iter().filter(|it| !it.is_removed && it.takes_applications());
    all.map(|it| it.path.as_str()).filter(|path| is_within(path, top)).collect()
}

fn lands_in(submitter: Submitter, queue: &str, naming: Option<&str>) -> Result<Option<Verdict>, Fault> {
    let config = submitter.engine.config();
    // The operator may write a path where an older release knows only short names.
    let named = |name| config.find(name).one().filter(|_| !config.profile.has_full_paths()).map_or(name, |it| &it.name);
    let route = naming.map_or(Route::default(), |name| Route::naming(named(name)));
    let Some(attempt) = submitter.attempts(vec![route])?.pop() else { return Ok(None) };
    let is_there = match path_of(submitter.engine, queue) {
        Ok(path) => attempt.bound_for == path,
        // The short name of a leaf that this very submission has created.
        Err(_) if attempt.has_created_queue && attempt.bound_for.ends_with(&format!(".{queue}")) => true,
        Err(_) if attempt.may_go_elsewhere() => false,
        Err(verdict) => return Ok(Some(verdict)),
    };
    Ok((!is_there || !attempt.is_surely_in(&attempt.bound_for)).then(|| failure(submitter, &attempt)))
}

/// Each leaf must have a way in. For one that has none, the verdict is that of the usual way, unless another tells more.
fn may_submit(submitter: Submitter, queue: &str) -> Result<Option<Verdict>, Fault> {
    let top = match path_of(submitter.engine, queue) {
        Ok(path) => path,
        Err(verdict) => return Ok(Some(verdict)),
    };
    let paths = Some(entrances(submitter.engine, &top)).filter(|all| !all.is_empty()).unwrap_or(vec![&top]);
    let mut attempts = submitter.attempts_at(&paths)?;
    // An application that gets in only under a certain name does not keep the promise.
    attempts.retain(|attempt| attempt.route.application.is_none());
    let accepted = attempts.iter().filter(|attempt| attempt.is_surely_in(&attempt.bound_for));
    let reached = BTreeSet::from_iter(accepted.flat_map(|attempt| lineage(&attempt.bound_for)));
    Ok(paths.iter().zip(&attempts[1..]).find(|(path, _)| !reached.contains(**path)).map(|(path, usual)| {
        let is_telling = |it: &&Attempt| if it.doubts.is_empty() { it.bound_for == *path } else { may_reach(it, path) };
        failure(submitter, [usual].into_iter().chain(&attempts).find(is_telling).unwrap_or(usual))
    }))
}

/// A queue that is not there keeps nobody out, since its name may be a slip for one that is.
fn may_not_submit(submitter: Submitter, queue: &str) -> Result<Option<Verdict>, Fault> {
    let user = submitter.user;
    let top = match submitter.engine.config().named(queue) {
        Ok(queue) => &queue.path,
        Err(why) => return Ok(Some(Verdict::no_queue(&why))),
    };
    let attempts = submitter.attempts_at(&entrances(submitter.engine, top))?;
    if let Some(attempt @ Attempt { fate: Fate::Accepted { admitted_by }, .. }) =
        attempts.iter().find(|it| it.is_surely_in(top))
    {
        let actual = format!("{} is accepted in {}", application(user, &attempt.route), attempt.bound_for);
        return Ok(Some(Verdict::broken(actual, Some(admitted_by.clone()))));
    }
    let doubt = |attempt: &Attempt| match (attempt.doubts.first(), &attempt.fate) {
        (Some(doubt), _) => Some(unknown(doubt)),
        (None, Fate::Rejected { words, is_firm: false, .. }) => {
            Some(Verdict::unknown(format!("{words}, which need not keep out every application of {user}")))
        }
        _ => None,
    };
    Ok(attempts.iter().filter(|attempt| may_reach(attempt, top)).find_map(doubt))
}
