//! How access control lists pass down the tree, and whom they let in.
//!
//! Hadoop accepts a submission if either list of the queue, or of any queue above it, names the user
//! (`acl/administer-implies-submit`). `yarn.admin.acl` lets its members kill and move applications, but not submit them
//! (`acl/cluster-admin-group`).

use std::collections::BTreeSet;

use super::{Acl, Config, Queue, Right, Sourced, lineage};
use crate::hadoop::{PREFIX, keys};
use crate::settings::{Settings, View};

/// Stands for any name in the path of a queue to be created. No key can have it, since lists of queues are cut at commas.
const ANY_NAME: &str = ",";
/// Templates are followed this many levels down, whatever `maximum-queue-depth` allows.
const MOST_LEVELS: usize = 16;

/// Whether the lists decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enforcement {
    On,
    /// `yarn.acl.enable` is off, so everyone has every right. Hadoop does not ask another authorizer either.
    Off,
    /// Nothing says whether `yarn.acl.enable` is on.
    Unknown,
    /// Another authorizer decides, such as Ranger.
    Elsewhere,
    /// A running cluster does not show its lists.
    Unseen,
}

/// One list that gives somebody a right.
#[derive(Clone, Debug, PartialEq)]
pub struct Grant {
    pub acl: Sourced<Acl>,
    pub source: GrantSource,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GrantSource {
    /// A list of the queue with this path.
    Queue(Right, String),
    /// A list that a queue gets when it is created. In the path, `*` stands for any name.
    Created(Right, String),
    /// `yarn.admin.acl`.
    Cluster,
}

impl Grant {
    pub fn key(&self) -> &'static str {
        match self.source {
            GrantSource::Queue(right, _) | GrantSource::Created(right, _) => right.key().name,
            GrantSource::Cluster => keys::ADMIN_ACL.name,
        }
    }

    pub fn holder(&self) -> Option<&str> {
        match &self.source {
            GrantSource::Queue(_, path) | GrantSource::Created(_, path) => Some(path),
            GrantSource::Cluster => None,
        }
    }

    pub fn is_of_created_queue(&self) -> bool {
        matches!(self.source, GrantSource::Created(..))
    }
}

/// Who has which right in the queues of one configuration. Whether a queue takes applications at all is not asked here.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub config: &'a Config,
    pub settings: &'a Settings,
    /// The settings are what a running cluster reported, and not its file.
    pub is_reported: bool,
}

impl Access<'_> {
    pub fn enforcement(self, right: Right) -> Enforcement {
        let cluster = &self.config.cluster;
        let switch = cluster.acls_enabled;
        // Where the switch is on by default, it is on for submissions alone.
        let is_on = switch.value && (right == Right::Submit || !switch.origin.is_default());
        let has_lists = || self.settings.uses(&keys::SUBMIT_ACL) || self.settings.uses(&keys::ADMINISTER_ACL);
        if !is_on && switch.origin.is_known(self.settings) && !self.is_unresolved(keys::ACLS_ENABLED.name) {
            Enforcement::Off
        } else if cluster.authorizer.is_some() {
            Enforcement::Elsewhere
        } else if self.is_reported && !has_lists() {
            Enforcement::Unseen
        } else if is_on {
            Enforcement::On
        } else {
            Enforcement::Unknown
        }
    }

    /// Whether a key's value has a variable that was not given. Hadoop takes such a switch for its default.
    pub fn is_unresolved(self, key: &str) -> bool {
        self.settings.value(self.config.profile, View::Scheduler, key).is_some_and(|value| has_variable(&value.text))
    }

    /// Every list that gives this right in the queue, or in a queue that it would create. The nearest comes first.
    pub fn grants(self, queue: &Queue, right: Right) -> Vec<Grant> {
        let kinds = if right == Right::Submit { &[Right::Submit, Right::Administer][..] } else { &[Right::Administer] };
        let created = self.created_below(queue);
        let mut all: Vec<Grant> = Vec::new();
        for &kind in kinds {
            for holder in created.iter().chain(self.config.acl_holders(queue)) {
                let acl = holder.acl(kind);
                // One template serves many queues.
                let is_repeated = |other: &Grant| other.is_of_created_queue() && other.acl.origin == acl.origin;
                let source = match holder.is_created {
                    _ if acl.value.is_nobody() => continue,
                    true if all.iter().any(is_repeated) => continue,
                    true => GrantSource::Created(kind, holder.path.replace(ANY_NAME, "*")),
                    false => GrantSource::Queue(kind, holder.path.clone()),
                };
                all.push(Grant { acl: acl.clone(), source });
            }
        }
        let admins = &self.config.cluster.admin_acl;
        if right == Right::Administer && !admins.value.is_nobody() {
            all.push(Grant { acl: admins.clone(), source: GrantSource::Cluster });
        }
        all
    }

    /// How many levels of queues a parent may create.
    pub fn levels_below(self, parent: &Queue) -> usize {
        let depth = if parent.is_managed_parent() { 1 } else { self.config.flexible_depth(self.settings, parent) };
        usize::try_from(depth).unwrap_or(0).min(MOST_LEVELS)
    }

    /// The queues that `parent` would create: one of any name on each level, and each that a key gives an ACL by name.
    fn created_below(self, parent: &Queue) -> Vec<Queue> {
        if !parent.creates_queues() {
            return Vec::new();
        }
        let depth = self.levels_below(parent);
        let mut named: BTreeSet<Vec<&str>> = [Vec::new()].into();
        for (_, key) in self.settings.under(&[PREFIX, &parent.path, "."].concat()) {
            let Some((path, name)) = key.rsplit_once('.') else { continue };
            let names = path.split('.').take_while(|&it| it != "auto-queue-creation-v2" && it != "leaf-queue-template");
            let names: Vec<&str> = names.map(|name| if name == "*" { ANY_NAME } else { name }).collect();
            let is_listed = || self.config.children(parent).any(|child| names.first() == Some(&child.name.as_str()));
            if [keys::SUBMIT_ACL.name, keys::ADMINISTER_ACL.name].contains(&name) && !is_listed() {
                named.insert(names);
            }
        }
        let mut all = Vec::new();
        for mut names in named {
            while names.len() <= depth {
                all.extend(self.config.read_created_path(self.settings, parent, &names).unwrap_or_default());
                names.push(ANY_NAME);
            }
        }
        all
    }

    /// Whether a user has the right that `grants` give in `queue`, or `None` where that cannot be told. `groups` is `None`
    /// where they are not known.
    pub fn allows(
        self,
        queue: &Queue,
        right: Right,
        grants: &[Grant],
        user: &str,
        groups: Option<&[String]>,
    ) -> Option<bool> {
        let by_lists = names(grants.iter().map(|grant| &grant.acl.value), user, groups);
        let by_priority = match self.priority_lists(queue) {
            Some(lists) if right == Right::Submit => names(lists, user, groups),
            _ => Some(true),
        };
        match (self.enforcement(right), by_lists, by_priority) {
            (Enforcement::Unknown, _, Some(false)) if !self.config.cluster.priority_acls_enabled.value => None,
            (_, _, Some(false)) => Some(false),
            (Enforcement::Off, ..) | (Enforcement::On | Enforcement::Unknown, Some(true), _) => by_priority,
            (Enforcement::On, answer, _) => answer,
            _ => None,
        }
    }

    /// The entries of a leaf's `acl_application_max_priority`, if it has any and they may be enforced. Hadoop then rejects
    /// whoever is in none of them (`schedule/priority-acl-rejects-other-users`).
    pub fn priority_lists(self, queue: &Queue) -> Option<impl Iterator<Item = &Acl> + Clone> {
        let switch = self.config.cluster.priority_acls_enabled;
        let may_count = switch.value || !switch.origin.is_known(self.settings);
        let leaf = queue.leaf.as_ref().filter(|leaf| may_count && !leaf.priority_acl.is_empty())?;
        Some(leaf.priority_acl.iter().map(|entry| &entry.acl))
    }
}

/// Whether one of the lists names the user. That cannot be told if it turns on groups or variables that are not known.
fn names<'a>(mut lists: impl Iterator<Item = &'a Acl> + Clone, user: &str, groups: Option<&[String]>) -> Option<bool> {
    let is_named = lists.clone().any(|list| list.allows(user, groups.unwrap_or_default()));
    let is_known = |list: &Acl| list.unresolved().is_none() && (groups.is_some() || list.groups.is_empty());
    (is_named || lists.all(is_known)).then_some(is_named)
}

/// A variable that has no value stays in a setting as it was written.
pub fn has_variable(text: &str) -> bool {
    text.contains("${")
}

impl Acl {
    /// A name in it that is a variable without a value.
    pub fn unresolved(&self) -> Option<&String> {
        self.users.iter().chain(&self.groups).find(|name| has_variable(name))
    }

    /// Everyone whom one of the grants names.
    pub fn of_grants<'a>(grants: impl IntoIterator<Item = &'a Grant>) -> Self {
        grants.into_iter().fold(Self::default(), |all, grant| all.with(&grant.acl.value))
    }
}

impl Config {
    /// The queues whose lists count for `queue`, nearest first. Hadoop finds them by cutting the path at each dot, and
    /// so misses a parent that another queue of the same name hides (`start/namesake-parent-hides-acl`).
    pub fn acl_holders<'c>(&'c self, queue: &'c Queue) -> impl Iterator<Item = &'c Queue> {
        // Hadoop's authorizer never forgets a queue, so an orphan's deleted parent still counts
        // (`refresh/orphan-keeps-the-acl-of-its-parent`).
        let removed = move |path: &str| self.parent(queue).filter(|parent| parent.is_removed && parent.path == path);
        // A leaf that only shows what a template gives has words in place of a path.
        let parent = self.parent(queue).filter(|parent| queue.is_created && !queue.path.starts_with(&parent.path));
        let above = lineage(&parent.unwrap_or(queue).path)
            .filter_map(move |path| self.at_path(path).filter(|it| !self.is_hidden(it)).or_else(|| removed(path)));
        parent.map(|_| queue).into_iter().chain(above)
    }

    /// Whether a list of this one kind names the user, enforced or not.
    pub fn lists(&self, queue: &Queue, right: Right, user: &str, groups: &[String]) -> bool {
        self.acl_holders(queue).any(|holder| holder.acl(right).value.allows(user, groups))
    }
}
