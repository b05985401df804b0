//! Makes submissions, each on the engine as it was before any of them.

use std::collections::BTreeSet;

use super::{Doubt, Route, Submitter, Topic};
use crate::cluster::Submission;
use crate::diagnostic::Reason;
use crate::document::Fault;
use crate::engine::{AppView, Rejection};
use crate::explain::Reasons;
use crate::hadoop::keys;
use crate::queues::placement::{Applicant, Misplaced};
use crate::queues::{Config, Enforcement, Right, Sizing, Uncreated, is_within};

/// One submission, and what became of it.
pub struct Attempt {
    pub route: Route,
    /// The mapping that places or rejects it, by its place in the list.
    pub mapping: Option<usize>,
    /// The path of the queue for which it was bound, or the name that it was sent to if that leads to none.
    pub bound_for: String,
    pub fate: Fate,
    /// What would have to be known for the fate to be certain.
    pub doubts: Vec<Doubt>,
    pub has_created_queue: bool,
}

pub enum Fate {
    /// With what let the user in, in words.
    Accepted { admitted_by: String },
    /// `is_firm` unless another request, or the same one on a quieter cluster, might be accepted.
    Rejected { reason: Reason, words: String, is_firm: bool },
}

/// The tree once a submission has created its leaf.
pub struct Grown {
    pub config: Config,
    /// On the nodes, if there are any.
    pub sized: Option<Sizing>,
    pub nominal: Sizing,
}

impl Attempt {
    pub fn is_accepted(&self) -> bool {
        matches!(self.fate, Fate::Accepted { .. })
    }

    pub fn is_surely_in(&self, top: &str) -> bool {
        self.is_accepted() && self.doubts.is_empty() && is_within(&self.bound_for, top)
    }

    /// Whether a mapping that could not be followed might send it to any other queue.
    pub fn may_go_elsewhere(&self) -> bool {
        self.doubts.iter().any(|doubt| matches!(doubt.topic, Topic::Mapping(_) | Topic::AllMappings))
    }
}

impl Submitter<'_> {
    /// Tries to get into each of these queues. The first attempt names no queue, and then comes the usual way to each.
    /// The rest are the other ways to those that were not reached so.
    pub fn attempts_at(self, paths: &[&str]) -> Result<Vec<Attempt>, Fault> {
        let usual = [Route::default()].into_iter().chain(paths.iter().map(|path| self.usual_route_to(path)));
        let mut all = self.attempts(usual.collect())?;
        let mut seen = BTreeSet::from_iter(all.iter().map(|attempt| attempt.route.clone()));
        let is_reached = |at: usize| [0, at + 1].iter().any(|&own| all[own].is_surely_in(paths[at]));
        let others = (0..paths.len()).filter(|&at| !is_reached(at)).flat_map(|at| self.other_routes_to(paths[at]));
        let others = self.attempts(others.filter(|route| seen.insert(route.clone())).collect())?;
        all.extend(others);
        Ok(all)
    }

    /// The tree after a submission that takes this route.
    pub fn grown(self, route: &Route) -> Result<Grown, Fault> {
        let submission = self.submission(route)?;
        let mut copy = self.engine.fork();
        copy.submit(&submission);
        let after = copy.view();
        let sized = self.has_nodes().then(|| after.live().sizing(&after.sizing().totals()));
        Ok(Grown { config: after.config().clone(), sized, nominal: after.live().nominal_sizing() })
    }

    fn submission(self, route: &Route) -> Result<Submission, Fault> {
        Submission::smallest(route.application_sent(), self.user, route.queue_sent())
    }

    pub fn attempts(self, routes: Vec<Route>) -> Result<Vec<Attempt>, Fault> {
        let submissions: Vec<Submission> =
            routes.iter().map(|route| self.submission(route)).collect::<Result<_, _>>()?;
        let mut copy = self.engine.fork();
        let mut all = Vec::new();
        for (route, submission) in routes.into_iter().zip(&submissions) {
            let app = copy.submit(submission);
            let after = Submitter { engine: copy.view(), ..self };
            let attempt = self.attempt(route, after, copy.view().app(app));
            // A copy of a large tree takes long, so one is made anew only where the last has changed for good.
            if attempt.has_created_queue {
                copy = self.engine.fork();
            } else {
                // A rejected application needs no killing, and Hadoop's refusal to kill it does not matter.
                let _ = copy.kill(app, None);
            }
            all.push(attempt);
        }
        Ok(all)
    }

    fn attempt(self, route: Route, after: Submitter, app: AppView) -> Attempt {
        let config = self.engine.config();
        let mappings = &config.placement.mappings;
        let groups = self.engine.groups(self.user);
        let who =
            Applicant { user: self.user, groups, application: route.application_sent(), queue: route.queue_sent() };
        let (mapping, target) = match config.mapped(who) {
            Ok(Some((placed, mapping))) => (mappings.iter().position(|it| std::ptr::eq(it, mapping)), placed.path()),
            Ok(None) => (None, who.queue.to_owned()),
            Err(Misplaced(name)) => (mappings.iter().position(|it| it.name == name), who.queue.to_owned()),
        };
        let mut doubts = self.doubts_of_mappings(who, mapping);
        let (bound_for, fate) = match app.rejection {
            None => {
                let path = after.engine.queue(app.queue).path;
                doubts.extend(after.doubt_of_acceptance(path));
                (path.to_owned(), Fate::Accepted { admitted_by: after.admitted_by(path) })
            }
            Some(rejection) => {
                let words = Reasons(after.engine).rejection(rejection);
                let path = match (rejection, config.find_as_hadoop(&target).one()) {
                    (Rejection::AclDenied { queue, .. }, _) => queue.clone(),
                    (_, Some(queue)) => queue.path.clone(),
                    (_, None) => self.engine.live().landing(who).unwrap_or(target),
                };
                doubts.extend(after.doubt_of_rejection(rejection, &path, &words));
                let is_firm = after.is_firm(rejection, &path);
                (path, Fate::Rejected { reason: rejection.reason(), words, is_firm })
            }
        };
        let has_created_queue = after.engine.queues().len() > self.engine.queues().len();
        Attempt { route, mapping, bound_for, fate, doubts, has_created_queue }
    }

    fn admitted_by(self, path: &str) -> String {
        let access = self.access();
        if access.enforcement(Right::Submit) == Enforcement::Off {
            return format!("{} is false, so no ACL is enforced", keys::ACLS_ENABLED.name);
        }
        let groups = self.groups.unwrap_or_default();
        let grants = self.grants_for(path);
        let Some(grant) = grants.iter().find(|grant| grant.acl.value.allows(self.user, groups)) else {
            return "Hadoop checks no ACL for this submission".to_owned();
        };
        let acl = &grant.acl.value;
        let whom = match groups.iter().find(|group| acl.groups.contains(*group)) {
            _ if acl.everyone => "is open to everyone".to_owned(),
            Some(group) if !acl.users.contains(self.user) => format!("names the group {group}"),
            _ => format!("names {}", self.user),
        };
        format!("{} of {} {whom}", grant.key(), grant.holder().unwrap_or_default())
    }

    fn is_firm(self, rejection: &Rejection, path: &str) -> bool {
        match rejection {
            // Whoever is in one of the entries may ask for a lower priority.
            Rejection::PriorityDenied { .. } => {
                let lists = self.engine.config().at_path(path).and_then(|leaf| self.access().priority_lists(leaf));
                lists
                    .is_some_and(|mut lists| !lists.any(|list| list.allows(self.user, self.groups.unwrap_or_default())))
            }
            Rejection::MaxApplications { limit, .. } | Rejection::MaxApplicationsPerUser { limit, .. } => *limit <= 0,
            Rejection::NotCreated { why: Uncreated::TooMany(_), .. } => false,
            _ => [
                Reason::AclDenied,
                Reason::QueueStopped,
                Reason::PlacementRejected,
                Reason::UnknownQueue,
                Reason::AmbiguousQueue,
                Reason::NotALeaf,
                Reason::QueueNotCreated,
            ]
            .contains(&rejection.reason()),
        }
    }
}
