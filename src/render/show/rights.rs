//! Who may use a queue, in words.

use super::Shown;
use crate::diagnostic::words;
use crate::hadoop::{Partition, keys};
use crate::queues::{Acl, Enforcement, Grant, Limits, Queue, Right, State};

/// Why a queue takes no application from anyone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closed {
    Stopped,
    /// Its application limit, or that of one user, comes to 0.
    NoApplications,
}

impl Closed {
    pub fn words(self) -> &'static str {
        match self {
            Self::Stopped => "is stopped",
            Self::NoApplications => "has an application limit of 0",
        }
    }
}

impl Shown<'_> {
    pub(super) fn closed(&self, queue: &Queue) -> Option<Closed> {
        let scale = self.scale(Partition::DEFAULT);
        if self.config.lineage(queue).any(|it| it.state.value == State::Stopped) {
            return Some(Closed::Stopped);
        }
        Limits::of(self.config, scale.sizing, queue).filter(|&it| scale.rejects_all(it)).map(|_| Closed::NoApplications)
    }

    /// Whether a user has the right that `grants` give, or `None` where that cannot be told.
    pub(super) fn has_right(&self, queue: &Queue, right: Right, grants: &[Grant], user: &str) -> Option<bool> {
        if right == Right::Submit && self.closed(queue).is_some() {
            return Some(false);
        }
        self.access().allows(queue, right, grants, user, self.input.users.get(user).map(Vec::as_slice))
    }

    /// Who can submit, in a few words.
    pub(super) fn submitters(&self, queue: &Queue) -> String {
        let mut who = self.holders(Right::Submit, &Acl::of_grants(&self.access().grants(queue, Right::Submit)));
        let by_priority = self.access().priority_lists(queue).map(|lists| lists.fold(Acl::default(), Acl::with));
        if let Some(listed) = by_priority.filter(|listed| !listed.everyone) {
            who += &format!(", but {} admits only {listed}", keys::PRIORITY_ACL.name);
        }
        match self.closed(queue) {
            Some(closed) => format!("nobody while it {}; otherwise {who}", closed.words()),
            None => who,
        }
    }

    /// Who has a right, where the lists name `listed`.
    pub(super) fn holders(&self, right: Right, listed: &Acl) -> String {
        match self.access().enforcement(right) {
            Enforcement::On => listed.to_string(),
            Enforcement::Unknown if listed.everyone => listed.to_string(),
            Enforcement::Unknown => format!("{listed} if ACLs are on, and everyone if they are off"),
            Enforcement::Off => "everyone: ACLs are off".to_owned(),
            Enforcement::Elsewhere => "decided elsewhere".to_owned(),
            Enforcement::Unseen => "not known: the cluster does not show its ACLs".to_owned(),
        }
    }

    /// A sentence for where the lists are not what decides, or may not be.
    pub(super) fn about_enforcement(&self, right: Right) -> Option<String> {
        let cluster = &self.config.cluster;
        let switch = keys::ACLS_ENABLED.name;
        Some(match self.access().enforcement(right) {
            Enforcement::On => return None,
            Enforcement::Off => {
                format!("Hadoop checks no list, since {switch} is off ({}).", self.origin(cluster.acls_enabled.origin))
            }
            Enforcement::Unknown => format!(
                "The lists count only if {switch} is on, and it is off by default. To tell, give --site or --set {switch}=true."
            ),
            Enforcement::Elsewhere => {
                let authorizer = cluster.authorizer.as_ref()?;
                let origin = self.origin(authorizer.origin);
                format!(
                    "Access is decided elsewhere, by {} ({origin}), and not by these lists alone.",
                    authorizer.value
                )
            }
            Enforcement::Unseen => {
                "This cluster does not show its ACLs. To tell, give its scheduler's file.".to_owned()
            }
        })
    }

    /// Such as "acl_submit_applications of root.prod (line 56)".
    pub(super) fn source_of(&self, grant: &Grant) -> String {
        let new = if grant.is_of_created_queue() { "a new " } else { "" };
        let holder = grant.holder().map_or(String::new(), |path| format!(" of {new}{path}"));
        format!("{}{holder} ({})", grant.key(), self.origin(grant.acl.origin))
    }

    /// Hadoop's authorizer hears of a created queue only at the next refresh (`acl/template-acl-on-second-submission`).
    pub(super) fn about_templates(&self) -> &'static str {
        if self.config.profile.has_mapping_rules() {
            "The ACL of a new queue counts for the submission that creates it, and then not again until the next refresh."
        } else {
            "The ACL of a new queue counts only from the first refresh after it was created."
        }
    }
}

/// How a list comes to name a user: "by name", "through group eng" or "like everyone". `None` if it does not.
pub fn membership(list: &Acl, user: &str, groups: &[String]) -> Option<String> {
    let shared: Vec<&String> = groups.iter().filter(|group| list.groups.contains(*group)).collect();
    match shared.len() {
        _ if list.everyone => Some("like everyone".to_owned()),
        _ if list.users.contains(user) => Some("by name".to_owned()),
        0 => None,
        1 => Some(format!("through group {}", shared[0])),
        _ => Some(format!("through groups {}", words::list(shared, "and"))),
    }
}
