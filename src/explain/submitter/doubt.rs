//! What nobody has told, and on which the fate of a submission turns.

use super::Submitter;
use crate::diagnostic::words;
use crate::engine::Rejection;
use crate::hadoop::{classes, keys};
use crate::queues::placement::{Applicant, Mapping, Subject};
use crate::queues::{Acl, Enforcement, Grant, Right, has_variable};

const GIVE_GROUPS: &str = "give them under \"users\", in a groups file or with --groups";
const GIVE_VALUE: &str = "give it with --set";

pub struct Doubt {
    pub topic: Topic,
    pub words: String,
    /// What would settle it.
    pub remedy: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// The one at this place in the list may or may not apply.
    Mapping(usize),
    AllMappings,
    Access,
    Nodes,
}

fn of_access(words: String, remedy: Option<&'static str>) -> Option<Doubt> {
    Some(Doubt { topic: Topic::Access, words, remedy })
}

impl Submitter<'_> {
    pub(super) fn has_nodes(self) -> bool {
        self.engine.nodes().next().is_some()
    }

    /// The lists that count for the queue at `path`. If that is yet to be created, they are those of all that its parent
    /// may create.
    pub(super) fn grants_for(self, path: &str) -> Vec<Grant> {
        let nearest = self.engine.config().at_or_above(path);
        nearest.map_or(Vec::new(), |queue| self.access().grants(queue, Right::Submit))
    }

    fn unknown_groups(self) -> String {
        format!("the groups of {} are not known", self.user)
    }

    /// Where the lists are not what decides.
    fn doubt_of_enforcement(self) -> Option<Doubt> {
        match self.access().enforcement(Right::Submit) {
            Enforcement::Elsewhere => {
                let class = &self.engine.config().cluster.authorizer.as_ref()?.value;
                of_access(format!("access is decided elsewhere, by {}", classes::simple_name(class)), None)
            }
            Enforcement::Unseen => of_access("the cluster does not show its ACLs".to_owned(), None),
            _ => None,
        }
    }

    /// Groups only ever add to what an ACL allows, so it does not matter here that they are not known.
    pub(super) fn doubt_of_acceptance(self, path: &str) -> Option<Doubt> {
        let access = self.access();
        let leaf = access.config.at_path(path)?;
        self.doubt_of_enforcement().or_else(|| {
            let is_allowed = || access.allows(leaf, Right::Submit, &self.grants_for(path), self.user, self.groups);
            if access.enforcement(Right::Submit) != Enforcement::Unknown || is_allowed() == Some(true) {
                return None;
            }
            let words = format!("that depends on {}, whose value is not known", keys::ACLS_ENABLED.name);
            of_access(words, Some("give it in a yarn-site.xml, or with --set"))
        })
    }

    pub(super) fn doubt_of_rejection(self, rejection: &Rejection, path: &str, words: &str) -> Option<Doubt> {
        let of_nodes = || Doubt {
            topic: Topic::Nodes,
            words: format!("no nodes are given, and without them {words}"),
            remedy: Some("give them under \"nodes\" or with --nodes"),
        };
        match rejection {
            Rejection::AclDenied { .. } => self.doubt_of_enforcement().or_else(|| {
                let all = Acl::of_grants(&self.grants_for(path));
                // Hadoop's authorizer hears of a created queue's ACL only at a refresh
                // (`acl/template-acl-on-second-submission`).
                if all.allows(self.user, self.groups.unwrap_or_default()) {
                    let user = self.user;
                    return of_access(
                        format!(
                            "the ACL that is given to created queues names {user}, but in {path} it counts only after a refresh"
                        ),
                        None,
                    );
                } else if let Some(name) = all.unresolved() {
                    let words = format!("an ACL of {path} or above it has {name}, whose value is not known");
                    return of_access(words, Some(GIVE_VALUE));
                }
                let groups =
                    Some(words::list(&all.groups, "or")).filter(|it| !it.is_empty() && self.groups.is_none())?;
                of_access(
                    format!("members of {groups} may submit to {path}, and {}", self.unknown_groups()),
                    Some(GIVE_GROUPS),
                )
            }),
            Rejection::ReservationAcl { is_unlisted: false, .. } | Rejection::PriorityDenied { .. } => {
                self.groups.map_or_else(|| of_access(self.unknown_groups(), Some(GIVE_GROUPS)), |_| None)
            }
            Rejection::UnknownLabel(_) => (!self.has_nodes()).then(of_nodes),
            Rejection::MaxApplications { .. } | Rejection::MaxApplicationsPerUser { .. } => {
                let is_sized = self.engine.config().at_path(path).is_none_or(|queue| queue.needs_node_sizes);
                (!self.has_nodes() && is_sized).then(of_nodes)
            }
            _ => None,
        }
    }

    /// Looks at the mappings that Hadoop tries, as far as the one that is `deciding`.
    pub(super) fn doubts_of_mappings(self, who: Applicant, deciding: Option<usize>) -> Vec<Doubt> {
        let config = self.engine.config();
        // Older releases try the mappings even where they do not override, and reject a user who has no groups at all.
        let may_fail = !config.profile.has_mapping_rules() && who.groups.is_empty();
        let switch = keys::MAPPINGS_OVERRIDE.global();
        if who.queue != "default" && !config.placement.mappings.is_empty() && self.access().is_unresolved(&switch) {
            let words = format!("{} has a variable whose value is not known", keys::MAPPINGS_OVERRIDE.name);
            return vec![Doubt { topic: Topic::AllMappings, words, remedy: Some(GIVE_VALUE) }];
        } else if who.queue != "default" && !config.placement.overrides.value && !may_fail {
            return Vec::new();
        } else if self.is_reported && who.queue == "default" {
            let words = "the cluster does not show its mappings".to_owned();
            return vec![Doubt { topic: Topic::AllMappings, words, remedy: None }];
        }
        let all = &config.placement.mappings;
        let tried = deciding.map_or(&all[..], |last| &all[..=last]);
        tried.iter().enumerate().filter_map(|(at, mapping)| self.doubt_of_mapping(who, at, mapping)).collect()
    }

    fn doubt_of_mapping(self, who: Applicant, at: usize, mapping: &Mapping) -> Option<Doubt> {
        let (name, may_match) = match &mapping.subject {
            Subject::AnyUser => ("", true),
            Subject::Group(name) => (name.as_str(), true),
            Subject::User(name) => (name.as_str(), name == who.user || name.contains('%')),
            Subject::Application(name) => (name.as_str(), name == who.application || name.contains('%')),
        };
        let target = mapping.target().unwrap_or_default();
        let turns_on_groups = mapping.turns_on_groups() || name.starts_with('%') && name.ends_with("_group");
        let (words, remedy) = if has_variable(name) || may_match && has_variable(target) {
            ("has a variable whose value is not known".to_owned(), GIVE_VALUE)
        } else if may_match && turns_on_groups && self.groups.is_none() {
            (format!("goes by groups, and {}", self.unknown_groups()), GIVE_GROUPS)
        } else {
            return None;
        };
        Some(Doubt { topic: Topic::Mapping(at), words: format!("{} {words}", mapping.name), remedy: Some(remedy) })
    }
}
