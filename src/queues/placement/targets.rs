//! Where a mapping leads: what each release checks at the start, and which queues it can reach.

use super::submission::{PLACEHOLDERS, queue_name};
use super::{Action, Mapping, Subject};
use crate::hadoop::java;
use crate::queues::{Config, Found, Queue, QueueKind};

pub enum Fault<'c> {
    EmptyPart,
    /// This release takes no target without a parent here.
    NoParent,
    Missing(String),
    Ambiguous(Vec<&'c Queue>),
    NotLeaf(&'c Queue),
    /// The target does not exist under this queue, which does not create it either.
    CreatesNoQueues(&'c Queue),
}

impl Mapping {
    pub fn check_target<'c>(&self, config: &'c Config) -> Result<(), Fault<'c>> {
        match &self.action {
            Action::Place { target, .. } if config.profile.has_mapping_rules() => check_path(config, target),
            Action::Place { target, .. } => check_name(config, target, matches!(self.subject, Subject::Application(_))),
            Action::SetDefault(_) | Action::Reject => Ok(()),
        }
    }

    /// Whether the target differs from one submission to the next.
    pub fn is_computed(&self) -> bool {
        matches!(&self.action, Action::Place { target, .. } if PLACEHOLDERS.iter().any(|placeholder| target.contains(placeholder)))
    }

    /// The leaf that it names outright, if it does.
    pub fn only_leaf<'c>(&self, config: &'c Config) -> Option<&'c Queue> {
        let Action::Place { target, .. } = &self.action else { return None };
        config.find_as_hadoop(target).one().filter(|queue| queue.is_leaf() && !self.is_computed())
    }

    /// Whether this mapping can put an application in `queue`, or in a queue that it would create there.
    pub fn can_reach(&self, config: &Config, queue: &Queue) -> bool {
        let Some(target) = self.target() else { return false };
        let target = match &self.subject {
            Subject::User(user) if config.profile.has_mapping_rules() => target.replace("%user", &queue_name(user)),
            // Older releases leave `%user` as it is in a mapping for one user.
            Subject::User(_) if target == "%user" => return false,
            _ if target == "%default" => config.placement.default_for_all().to_owned(),
            _ => target.to_owned(),
        };
        // Older releases look for a leaf of the computed name anywhere, before they create one under the parent.
        if !config.profile.has_mapping_rules()
            && target.contains(".%")
            && queue.is_leaf()
            && !matches!(self.subject, Subject::User(_))
        {
            return true;
        }
        let mut wanted: Vec<&str> = target.split('.').collect();
        let first = config.find_as_hadoop(wanted[0]).one();
        // Older releases go by the leaf's own name, whatever parent is written before it.
        let by_name = wanted
            .last()
            .and_then(|leaf| config.find_as_hadoop(leaf).one())
            .filter(|_| !config.profile.has_full_paths());
        if let Some(first) = by_name.or(first) {
            wanted.splice(..if by_name.is_some() { wanted.len() } else { 1 }, first.path.split('.'));
        }
        let path: Vec<&str> = queue.path.split('.').collect();
        let fits = |wanted: &[&str], path: &[&str]| {
            wanted.len() == path.len()
                && wanted.iter().zip(path).all(|(part, name)| part == name || PLACEHOLDERS.contains(part))
        };
        // A placeholder at the start of a path can stand for the short name of any queue, at any depth.
        let starts = if first.is_none() && by_name.is_none() { 1..path.len() } else { 0..1 };
        let creates =
            matches!(self.action, Action::Place { create: true, .. }) && config.at_path(&wanted.join(".")).is_none();
        starts.map(|start| &path[start..]).any(|path| match wanted.len().checked_sub(path.len()) {
            Some(0) => queue.is_leaf() && fits(&wanted, path),
            Some(1) => creates && queue.creates_queues() && fits(&wanted[..path.len()], path),
            Some(_) => creates && queue.flexible.value && fits(&wanted[..path.len()], path),
            None => false,
        })
    }
}

impl Config {
    /// Where a mapping falls back to: `root.default` from 3.4, and before that whichever leaf is called `default`.
    pub fn default_queue(&self) -> Option<&Queue> {
        self.find_as_hadoop(if self.profile.has_mapping_rules() { "root.default" } else { "default" })
            .one()
            .filter(|queue| queue.is_leaf())
    }
}

fn existing<'c>(config: &'c Config, name: &str) -> Result<&'c Queue, Fault<'c>> {
    match config.find_as_hadoop(name) {
        Found::One(queue) => Ok(queue),
        Found::Ambiguous(queues) => Err(Fault::Ambiguous(queues)),
        Found::Missing => Err(Fault::Missing(name.to_owned())),
    }
}

fn leaf(queue: &Queue) -> Result<(), Fault<'_>> {
    if queue.is_leaf() { Ok(()) } else { Err(Fault::NotLeaf(queue)) }
}

/// Before 3.4, a target is a leaf, a placeholder, or either of them after a managed parent.
fn check_name<'c>(config: &'c Config, target: &str, of_application: bool) -> Result<(), Fault<'c>> {
    let profile = config.profile;
    let placeholders = &PLACEHOLDERS[..if profile.has_secondary_group() { 3 } else { 2 }];
    if !profile.has_managed_parents() {
        return if placeholders.contains(&target) { Ok(()) } else { leaf(existing(config, target)?) };
    }
    let (parent, name) =
        target.rsplit_once('.').map_or((None, target), |(parent, name)| (Some(java::trim(parent)), java::trim(name)));
    if of_application && parent.is_none() && profile.needs_parent_in_application_mapping() {
        return Err(Fault::NoParent);
    }
    let examined = if profile.has_full_paths() { name } else { target };
    let is_fixed = !placeholders.iter().any(|placeholder| examined.contains(placeholder));
    if is_fixed {
        let found = existing(config, target)
            .or_else(|fault| if profile.has_full_paths() { Err(fault) } else { existing(config, name) });
        match found {
            Err(Fault::Missing(_)) if parent.is_some() => {}
            found => return leaf(found?),
        }
    }
    match parent {
        Some("%primary_group" | "%secondary_group") if profile.maps_under_group_parents() && !of_application => Ok(()),
        Some(parent) => match existing(config, parent)? {
            parent if parent.kind.value == QueueKind::Managed => Ok(()),
            parent => Err(Fault::CreatesNoQueues(parent)),
        },
        None => Ok(()),
    }
}

/// From 3.4, the part of a path before its first placeholder must exist, or be one that a parent would create.
fn check_path<'c>(config: &'c Config, target: &str) -> Result<(), Fault<'c>> {
    let mut fixed: Vec<&str> = java::split(target, '.').take_while(|part| !PLACEHOLDERS.contains(part)).collect();
    let is_fixed = fixed.len() == java::split(target, '.').count();
    if fixed.contains(&"") || is_fixed && fixed.is_empty() {
        return Err(Fault::EmptyPart);
    }
    let Some(first) = fixed.first() else { return Ok(()) };
    fixed.splice(..1, existing(config, first)?.path.split('.'));
    let above = |levels: usize| config.at_path(&fixed[..fixed.len().saturating_sub(levels)].join("."));
    match (above(0), above(1), above(2)) {
        (Some(queue), ..) if is_fixed => leaf(queue),
        (Some(queue), ..) if queue.is_leaf() => Err(Fault::CreatesNoQueues(queue)),
        (Some(_), ..) => Ok(()),
        (None, Some(parent), _) if parent.creates_queues() => Ok(()),
        (None, Some(parent), _) => Err(Fault::CreatesNoQueues(parent)),
        (None, None, Some(grandparent)) if is_fixed && grandparent.flexible.value => Ok(()),
        (None, None, _) => Err(Fault::Missing(fixed[..fixed.len() - 1].join("."))),
    }
}
