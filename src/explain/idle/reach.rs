//! The queues that one user can get into, found by submitting to each.
//!
//! Each submission is tried twice: with no ACL enforced, which tells where it goes, and with the ACLs as strict as they
//! may be. Where the two differ for a reason that is not known, the outcome is a [`Doubt`] and never a refusal.

use std::collections::BTreeSet;

use super::{Bench, IdleCluster, Person, Route};
use crate::cluster::Submission;
use crate::diagnostic::Reason;
use crate::engine::{Engine, Rejection};
use crate::error::Unreadable;
use crate::explain::Reasons;
use crate::queues::placement::{Applicant, Misplaced, Subject, queue_name};
use crate::queues::{Access, Acl, Config, Enforcement, Queue, QueueId, Right, Sizing};

pub struct Reach {
    /// The first names no queue. Then comes one for each queue that takes applications, and then those that a mapping
    /// by an application's name may place.
    pub attempts: Vec<Attempt>,
    /// Queues that no attempt reached, each with a mapping that may lead there for a member of some group.
    pub by_groups: Vec<(QueueId, usize)>,
}

/// One submission, and what became of it.
pub struct Attempt {
    pub route: Route,
    /// The leaf that it names, or the parent under which it names a new one.
    pub aim: Option<QueueId>,
    /// The mapping that places or rejects it, by its place in the list.
    pub mapping: Option<usize>,
    /// The path of the leaf in which it would run if no ACL were enforced.
    pub leaf: Option<String>,
    /// If that leaf has to be created.
    pub grown: Option<Box<Grown>>,
    pub outcome: Outcome,
}

/// The tree once a submission has created its leaf.
pub struct Grown {
    pub config: Config,
    /// On the nodes, if they are known.
    pub sized: Option<Sizing>,
    pub nominal: Sizing,
}

pub enum Outcome {
    Accepted,
    Rejected(Reason, String),
    Undecided(Vec<Doubt>),
}

/// Something that was not told, and on which an outcome turns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The ACLs let the user in only as a member of one of these.
    Groups(BTreeSet<String>),
    /// These mappings go by groups, and come first.
    Mappings(Vec<usize>),
    /// A running cluster does not show its mappings.
    UnseenMappings,
    /// The lists may not be what decides.
    Acls(Enforcement),
}

impl Attempt {
    /// Whether a mapping has put it somewhere other than in the queue that it names.
    pub fn is_redirected(&self, config: &Config) -> bool {
        let is_aim = |aim: &Queue, leaf: &str| {
            if aim.is_leaf() { aim.path == leaf } else { self.route.queue.as_deref() == Some(leaf) }
        };
        let both = self.aim.zip(self.leaf.as_deref());
        self.mapping.is_some() && both.is_some_and(|(aim, leaf)| !is_aim(&config[aim], leaf))
    }
}

impl Reach {
    /// For each leaf that the user is not kept out of, the first attempt that gets there. One that is sure to be accepted
    /// wins over one that is not.
    pub fn by_leaf(&self) -> Vec<&Attempt> {
        let accepted = self.attempts.iter().filter(|it| matches!(it.outcome, Outcome::Accepted));
        let undecided = self.attempts.iter().filter(|it| matches!(it.outcome, Outcome::Undecided(_)));
        let mut seen = BTreeSet::new();
        let mut all: Vec<&Attempt> =
            accepted.chain(undecided).filter(|it| it.leaf.as_ref().is_some_and(|leaf| seen.insert(leaf))).collect();
        // Depth first, and siblings by path, as `show` lists queues.
        crate::algorithms::sort::by(&mut all, |a, b| {
            let [a, b] = [a, b].map(|it| it.leaf.as_deref().unwrap_or_default().split('.'));
            a.cmp(b)
        });
        all
    }
}

/// An engine that is idle again after each submission.
struct Trials<'w> {
    cluster: IdleCluster<'w>,
    fresh: Engine<'w>,
    engine: Engine<'w>,
}

type Admitted = Result<(String, Option<Box<Grown>>), (Reason, String)>;

impl<'w> Trials<'w> {
    fn new(cluster: IdleCluster<'w>, bench: &'w Bench) -> Self {
        let fresh = cluster.engine(bench);
        Self { cluster, engine: fresh.clone(), fresh }
    }

    fn submit(&mut self, submission: &'w Submission) -> Admitted {
        let id = self.engine.submit(submission);
        let view = self.engine.view();
        let nodes = self.cluster.real_nodes();
        let has_grown = view.queues().len() > self.fresh.view().queues().len();
        // The application limit of a queue with absolute resources means nothing on nodes that only stand in.
        let is_guessed =
            |path: &str| nodes.is_none() && view.config().at_path(path).is_some_and(|queue| queue.needs_node_sizes);
        let leaf = match view.app(id).rejection {
            None => Ok(view.queue(view.app(id).queue).path.to_owned()),
            Some(
                Rejection::MaxApplications { queue: Some(queue), .. } | Rejection::MaxApplicationsPerUser { queue, .. },
            ) if is_guessed(queue) => Ok(queue.clone()),
            Some(rejection) => Err((rejection.reason(), Reasons(view).rejection(rejection))),
        };
        let grown = has_grown.then(|| {
            let own = self.cluster.config();
            let mut config = view.config().clone();
            config.cluster = own.cluster.clone();
            config.placement = own.placement.clone();
            let sized = nodes.map(|nodes| view.live().sizing(&nodes.totals(&own.cluster.types)));
            Box::new(Grown { config, sized, nominal: view.live().nominal_sizing() })
        });
        if has_grown {
            self.engine = self.fresh.clone();
        } else {
            // A rejected application needs no killing, and Hadoop's refusal to kill it does not matter.
            let _ = self.engine.kill(id, None);
        }
        leaf.map(|leaf| (leaf, grown))
    }
}

impl IdleCluster<'_> {
    pub fn reach(self, person: Person) -> Result<Reach, Unreadable> {
        let config = self.config();
        let routes = self.routes(person);
        let submission = |(route, _): &(Route, _)| route.submission(person.name, self.smallest(), None);
        let submissions: Vec<Submission> = routes.iter().map(submission).collect::<Result<_, _>>()?;
        let open = self.bench(person);
        let mut strict = self.bench(person);
        let priority_switch = config.cluster.priority_acls_enabled;
        strict.config.cluster.acls_enabled.value = self.access.enforcement(Right::Submit) != Enforcement::Off;
        strict.config.cluster.priority_acls_enabled.value =
            priority_switch.value || !priority_switch.origin.is_known(self.access.settings);
        let mut open_trials = Trials::new(self, &open);
        let mut strict_trials = Trials::new(self, &strict);
        let mut attempts = Vec::new();
        for ((route, aim), submission) in routes.into_iter().zip(&submissions) {
            let (mapping, mut doubts) = self.placement(&open, person, &route);
            let (leaf, grown, refusal) = match open_trials.submit(submission) {
                Err(refusal) => (None, None, Some(refusal)),
                Ok((leaf, grown)) => {
                    let refusal = strict_trials.submit(submission).err();
                    let tree = grown.as_ref().map_or(config, |grown| &grown.config);
                    let doubt = self.doubt_of_acls(tree, &leaf, person, refusal.as_ref().map(|it| it.0));
                    let refusal = refusal.filter(|_| doubt.is_empty());
                    doubts.extend(doubt);
                    (Some(leaf), grown, refusal)
                }
            };
            let is_refused = refusal.is_some();
            let outcome = match refusal {
                // Wherever another mapping may send a submission that names a queue, it does not get into that queue.
                Some((reason, why)) if doubts.is_empty() || aim.is_some() => Outcome::Rejected(reason, why),
                None if doubts.is_empty() => Outcome::Accepted,
                _ => Outcome::Undecided(doubts),
            };

            // If only other mappings could save it, the leaf that has refused it is not one that the user may get into.
            let leaf = leaf.filter(|_| !is_refused || matches!(outcome, Outcome::Rejected(..)));
            attempts.push(Attempt { route, aim, mapping, leaf, grown, outcome });
        }
        Ok(Reach { by_groups: self.reached_by_groups(person, &attempts), attempts })
    }

    fn routes(self, person: Person) -> Vec<(Route, Option<QueueId>)> {
        let config = self.config();
        let own_name = queue_name(person.name);
        let mut routes = vec![(Route::default(), None)];
        for queue in config.queues.iter().filter(|queue| queue.takes_applications()) {
            routes.push((self.route_to(queue, &own_name), Some(queue.id)));
            // The template of a created parent may let in somebody whom that of a leaf does not.
            let grants = if queue.flexible.value { self.access.grants(queue, Right::Submit) } else { Vec::new() };
            let own = grants.iter().filter(|it| it.acl.value.allows(person.name, person.groups.unwrap_or_default()));
            for path in own.filter(|grant| grant.is_of_created_queue()).filter_map(|grant| grant.holder()) {
                let path = path.replace('*', &own_name);
                routes.extend([format!("{path}.{own_name}"), path].map(|path| (Route::naming(&path), None)));
            }
        }
        if config.placement.turns_on_names() {
            let mapped = config.placement.mappings.iter().filter_map(|mapping| match &mapping.subject {
                Subject::Application(name) if !name.contains('%') => Some(name),
                _ => None,
            });
            let leaves = config.queues.iter().filter(|queue| queue.is_leaf()).map(|leaf| &leaf.name);
            let by_name = |name: &String| (Route { queue: None, application: Some(name.clone()) }, None);
            routes.extend(mapped.chain(leaves).map(by_name));
        }
        routes
    }

    /// The mapping that decides, and what is not known about those before it.
    fn placement(self, bench: &Bench, person: Person, route: &Route) -> (Option<usize>, Vec<Doubt>) {
        let placement = &self.config().placement;
        let followed = &bench.config.placement.mappings;
        let groups = bench.users.get(person.name).map_or(&[][..], Vec::as_slice);
        let who =
            Applicant { user: person.name, groups, application: route.application_sent(), queue: route.queue_sent() };
        let at = match bench.config.mapped(who) {
            Ok(mapped) => mapped.and_then(|(_, mapping)| followed.iter().position(|it| std::ptr::eq(it, mapping))),
            Err(Misplaced(name)) => followed.iter().position(|it| it.name == name),
        };
        let deciding = at.map(|at| self.followed(person)[at]);
        let mut doubts = Vec::new();
        if who.queue == "default" && self.access.is_reported {
            doubts.push(Doubt::UnseenMappings);
        }
        if person.groups.is_none() && (who.queue == "default" || placement.overrides.value) {
            let may_match = |&at: &usize| self.may_match_by_groups(at, who);
            let earlier: Vec<usize> = (0..deciding.unwrap_or(placement.mappings.len())).filter(may_match).collect();
            doubts.extend((!earlier.is_empty()).then_some(Doubt::Mappings(earlier)));
        }
        (deciding, doubts)
    }

    /// Whether a mapping goes by groups, and is not written for another user or application.
    fn may_match_by_groups(self, at: usize, who: Applicant) -> bool {
        let mapping = &self.config().placement.mappings[at];
        mapping.turns_on_groups()
            && match &mapping.subject {
                Subject::User(name) => name == who.user || name.contains('%'),
                Subject::Application(name) => name == who.application || name.contains('%'),
                Subject::AnyUser | Subject::Group(_) => true,
            }
    }

    /// What keeps the strict trial's answer from being the last word. `refusal` is its reason, if it refused.
    fn doubt_of_acls(self, tree: &Config, leaf: &str, person: Person, refusal: Option<Reason>) -> Vec<Doubt> {
        let access = Access { config: tree, ..self.access };
        let enforcement = access.enforcement(Right::Submit);
        let is_open = match (enforcement, refusal) {
            (Enforcement::Unknown, Some(Reason::PriorityDenied)) => !tree.cluster.priority_acls_enabled.value,
            (Enforcement::Unknown, refusal) => refusal.is_some(),
            (Enforcement::Elsewhere | Enforcement::Unseen, refusal) => refusal != Some(Reason::PriorityDenied),
            (Enforcement::On | Enforcement::Off, _) => false,
        };
        let mut doubts = Vec::from_iter(is_open.then_some(Doubt::Acls(enforcement)));
        if let Some(leaf) = tree.at_path(leaf).filter(|_| person.groups.is_none()) {
            let lists = match refusal {
                Some(Reason::AclDenied) => Acl::of_grants(&access.grants(leaf, Right::Submit)),
                Some(Reason::PriorityDenied) => {
                    access.priority_lists(leaf).into_iter().flatten().fold(Acl::default(), Acl::with)
                }
                _ => Acl::default(),
            };
            doubts.extend((!lists.groups.is_empty()).then_some(Doubt::Groups(lists.groups)));
        }
        doubts
    }

    /// Without the user's groups, the mappings that go by them cannot be tried.
    fn reached_by_groups(self, person: Person, attempts: &[Attempt]) -> Vec<(QueueId, usize)> {
        let config = self.config();
        let mappings = &config.placement.mappings;
        let is_doubted = |at: &usize| {
            let lists_it = |doubt: &Doubt| matches!(doubt, Doubt::Mappings(all) if all.contains(at));
            attempts.iter().any(|it| matches!(&it.outcome, Outcome::Undecided(doubts) if doubts.iter().any(lists_it)))
        };
        let doubted: Vec<usize> = (0..mappings.len()).filter(is_doubted).collect();
        // Only the way there is in question, so a queue that is shut for another reason stays shut.
        let lacks_way = |attempt: &&Attempt| {
            attempt.is_redirected(config)
                || matches!(attempt.outcome, Outcome::Rejected(Reason::PlacementRejected | Reason::UnknownQueue, _))
                || attempt.mapping.is_some() && attempt.leaf.is_none()
        };
        let may_enter = |queue: &&Queue| {
            let grants = self.access.grants(queue, Right::Submit);
            self.access.allows(queue, Right::Submit, &grants, person.name, person.groups) != Some(false)
        };
        let queues = attempts.iter().filter(lacks_way).filter_map(|attempt| Some(&config[attempt.aim?]));
        let way = |queue: &Queue| Some((queue.id, *doubted.iter().find(|&&at| mappings[at].can_reach(config, queue))?));
        queues.filter(may_enter).filter_map(way).collect()
    }
}
