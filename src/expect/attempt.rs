//! One made-up submission to a copy of the engine, and whether its fate rests on something that nobody has said.

use crate::cluster::Submission;
use crate::diagnostic::{Reason, words};
use crate::document::Fault;
use crate::engine::{AppView, EngineView, Rejection};
use crate::explain::Reasons;
use crate::hadoop::{classes, keys};
use crate::queues::placement::{Action, Applicant, Mapping, Misplaced, Subject};
use crate::queues::{Acl, Queue, Right, Uncreated};

const RIGHTS: [Right; 2] = [Right::Submit, Right::Administer];

pub(super) struct Attempt {
    pub fate: Fate,
    /// The path of the queue that it was bound for. `None` where that could be any.
    pub bound_for: Option<String>,
    /// What would have to be known for the fate to be certain.
    pub doubt: Option<String>,
}

pub(super) enum Fate {
    /// With what took it to that leaf, and what let the user in.
    Accepted { placed_by: String, admitted_by: String },
    /// `is_firm` unless another request, or the same one on a quieter cluster, might be accepted.
    Rejected { reason: Reason, words: String, is_firm: bool },
}

/// A variable that has no value stays in a setting as it was written.
fn is_unresolved(text: &str) -> bool {
    text.contains("${")
}

fn give_groups(user: &str) -> String {
    format!("the groups of {user} are not known; give them under \"users\", in a groups file or with --groups")
}

impl Attempt {
    pub fn new(engine: EngineView, user: &str, application: &str, queue: &str) -> Result<Self, Fault> {
        let who = Applicant { user, groups: engine.groups(user), application, queue };
        let submission = Submission::smallest(application, user, queue)?;
        let mut copy = engine.fork();
        let app = copy.submit(&submission);
        let mapped = engine.config().mapped(who);
        let mapping = match &mapped {
            Ok(mapped) => mapped.as_ref().map(|(_, mapping)| mapping.name.as_str()),
            Err(Misplaced(mapping)) => Some(mapping.as_str()),
        };
        let target = mapped.iter().flatten().next().map_or(queue.to_owned(), |(placed, _)| placed.path());
        let attempt = Tried { engine: copy.view(), who }.attempt(copy.view().app(app), mapping, target);
        Ok(match (Tried { engine, who }).doubt_of_mappings(mapping) {
            Some(doubt) => Self { bound_for: None, doubt: Some(doubt), ..attempt },
            None => attempt,
        })
    }
}

#[derive(Clone, Copy)]
struct Tried<'a> {
    engine: EngineView<'a>,
    who: Applicant<'a>,
}

impl Tried<'_> {
    fn knows_groups(self) -> bool {
        self.engine.setup().users.contains_key(self.who.user)
    }

    fn attempt(self, app: AppView, mapping: Option<&str>, target: String) -> Attempt {
        let config = self.engine.config();
        let Some(rejection) = app.rejection else {
            let path = self.engine.queue(app.queue).path;
            let leaf = config.at_path(path);
            let placed_by = mapping.map_or("no mapping applies to it".to_owned(), |it| format!("{it} sends it there"));
            let fate = Fate::Accepted { placed_by, admitted_by: self.admitted_by(leaf) };
            return Attempt { fate, bound_for: Some(path.to_owned()), doubt: self.doubt_of_acceptance(leaf) };
        };
        let is_firm = match rejection {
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
        };
        let words = Reasons(self.engine).rejection(rejection);
        let bound_for = match (rejection, config.find_as_hadoop(&target).one()) {
            (Rejection::AclDenied { queue, .. }, _) => queue.clone(),
            (_, Some(queue)) => queue.path.clone(),
            (_, None) => {
                self.engine.live().to_create(&target).ok().and_then(|mut new| new.pop()).map_or(target, |it| it.path)
            }
        };
        let doubt = self.doubt_of_rejection(rejection, &bound_for, &words);
        Attempt {
            fate: Fate::Rejected { reason: rejection.reason(), words, is_firm },
            bound_for: Some(bound_for),
            doubt,
        }
    }

    fn admitted_by(self, leaf: Option<&Queue>) -> String {
        let Applicant { user, groups, .. } = self.who;
        let config = self.engine.config();
        if !config.cluster.acls_enabled.value {
            return format!("{} is false, so no ACL is enforced", keys::ACLS_ENABLED.name);
        }
        let lists = leaf.into_iter().flat_map(|leaf| config.acl_holders(leaf));
        let mut lists = lists.flat_map(|holder| RIGHTS.map(|right| (holder, right, &holder.acl(right).value)));
        let Some((holder, right, acl)) = lists.find(|(.., acl)| acl.allows(user, groups)) else {
            return "Hadoop checks no ACL for this submission".to_owned();
        };
        let whom = match groups.iter().find(|group| acl.groups.contains(*group)) {
            _ if acl.everyone => "is open to everyone".to_owned(),
            Some(group) if !acl.users.contains(user) => format!("names the group {group}"),
            _ => format!("names {user}"),
        };
        format!("{} of {} {whom}", right.key().name, holder.path)
    }

    fn authorizer(self) -> Option<String> {
        let class = &self.engine.config().cluster.authorizer.as_ref()?.value;
        Some(format!("access is decided elsewhere, by {}", classes::simple_name(class)))
    }

    /// Groups only ever add to what an ACL allows, so it does not matter here that they are not known.
    fn doubt_of_acceptance(self, leaf: Option<&Queue>) -> Option<String> {
        let switch = self.engine.config().cluster.acls_enabled;
        let is_known = switch.value || switch.origin.is_known(self.engine.live().settings);
        let is_listed = leaf.is_some_and(|leaf| self.engine.may_submit(leaf, self.who.user));
        self.authorizer().or_else(|| {
            (!is_known && !is_listed).then(|| {
                let key = keys::ACLS_ENABLED.name;
                format!("that depends on {key}, and no yarn-site.xml was read; give one, or give the key under \"set\"")
            })
        })
    }

    fn doubt_of_rejection(self, rejection: &Rejection, path: &str, words: &str) -> Option<String> {
        let user = self.who.user;
        let lacks_nodes = self.engine.nodes().next().is_none();
        let needs_nodes =
            || format!("no nodes are given, and without them {words}; give them under \"nodes\" or with --nodes");
        match rejection {
            Rejection::AclDenied { .. } => self.authorizer().or_else(|| {
                let all = self.lists_of(path);
                if let Some(name) = all.users.iter().chain(&all.groups).find(|name| is_unresolved(name)) {
                    return Some(format!(
                        "an ACL of {path} or above it has {name}, whose value is not known; give it with --set"
                    ));
                }
                let groups = words::list(&all.groups, "or");
                (!groups.is_empty() && !self.knows_groups())
                    .then(|| format!("members of {groups} may submit to {path}, and {}", give_groups(user)))
            }),
            Rejection::ReservationAcl { is_unlisted: false, .. } | Rejection::PriorityDenied { .. } => {
                self.authorizer().or_else(|| (!self.knows_groups()).then(|| give_groups(user)))
            }
            Rejection::UnknownLabel(_) => lacks_nodes.then(needs_nodes),
            Rejection::MaxApplications { .. } | Rejection::MaxApplicationsPerUser { .. } => {
                let is_sized = self.engine.config().at_path(path).is_none_or(|queue| queue.needs_node_sizes);
                (lacks_nodes && is_sized).then(needs_nodes)
            }
            _ => None,
        }
    }

    /// Everyone whom the ACLs of a queue and its ancestors name. The queue may be yet to be created.
    fn lists_of(self, path: &str) -> Acl {
        let config = self.engine.config();
        let listed = config.at_path(path);
        let new = listed.is_none().then(|| self.engine.live().to_create(path).ok()).flatten().unwrap_or_default();
        let nearest = listed.or_else(|| config.parent(new.first()?));
        let holders = nearest.into_iter().flat_map(|queue| config.acl_holders(queue)).chain(&new);
        holders.flat_map(|holder| RIGHTS.map(|right| &holder.acl(right).value)).fold(Acl::default(), Acl::with)
    }

    /// Looks at the mappings that Hadoop tries, as far as the one that is `deciding`.
    fn doubt_of_mappings(self, deciding: Option<&str>) -> Option<String> {
        let config = self.engine.config();
        let Applicant { user, application, queue, .. } = self.who;
        if config.profile.has_mapping_rules() && queue != "default" && !config.placement.overrides.value {
            return None;
        }
        let all = &config.placement.mappings;
        let tried =
            all.iter().rposition(|it| Some(it.name.as_str()) == deciding).map_or(&all[..], |last| &all[..=last]);
        tried.iter().find_map(|mapping: &Mapping| {
            let (name, may_match) = match &mapping.subject {
                Subject::AnyUser => ("", true),
                Subject::Group(name) => (name.as_str(), true),
                Subject::User(name) => (name.as_str(), name == user || name.contains('%')),
                Subject::Application(name) => (name.as_str(), name == application || name.contains('%')),
            };
            let target = match &mapping.action {
                Action::Place { target, .. } | Action::SetDefault(target) => target.as_str(),
                Action::Reject => "",
            };
            let turns_on_groups = mapping.turns_on_groups() || [name, target].iter().any(|it| it.contains("_group"));
            if is_unresolved(name) || may_match && is_unresolved(target) {
                Some(format!("{} has a variable whose value is not known; give it with --set", mapping.name))
            } else {
                (may_match && turns_on_groups && !self.knows_groups())
                    .then(|| format!("{} goes by groups, and {}", mapping.name, give_groups(user)))
            }
        })
    }
}
