//! Where the mappings send one submission. From 3.4 every rule yields a path; `place_by_name` has the older way.

use std::borrow::Cow;

use super::submission::{Applicant, Misplaced, PLACEHOLDERS, Placed, queue_name};
use super::{Action, Fallback, Mapping, Subject, place_by_name};
use crate::hadoop::java;
use crate::queues::{Config, Queue};

impl Config {
    /// `None` leaves the application in the queue that it named.
    pub fn place(&self, who: Applicant) -> Result<Option<Placed>, Misplaced> {
        Ok(self.mapped(who)?.map(|(placed, _)| placed))
    }

    /// With the mapping that decides it.
    pub fn mapped(&self, who: Applicant) -> Result<Option<(Placed, &Mapping)>, Misplaced> {
        if !self.profile.has_mapping_rules() {
            return place_by_name::place(self, who);
        }
        if who.queue != "default" && !self.placement.overrides.value {
            return Ok(None);
        }
        self.follow_rules(who)
    }

    /// What Hadoop calls the queue of a placed submission. Its first tests go by the first name, and the scheduler by the
    /// second.
    pub fn names_of_queue(&self, who: Applicant, placed: Option<&Placed>) -> (String, String) {
        let by_path = self.profile.submits_by_mapped_path();
        let first = match placed.filter(|placed| !placed.leaf.eq_ignore_ascii_case(who.queue)) {
            Some(placed) if by_path => placed.path(),
            Some(placed) => placed.leaf.clone(),
            None => who.queue.to_owned(),
        };
        let second = placed.filter(|_| by_path).map_or(first.clone(), Placed::path);
        (first, second)
    }

    /// Recovery asks the mappings again, to learn the parent of a leaf whose short name was stored. `who.queue` is
    /// that.
    pub fn place_on_recovery(&self, who: Applicant) -> Option<Placed> {
        if self.profile.has_mapping_rules() {
            self.follow_rules(who).ok()?.map(|(placed, _)| placed).filter(|placed| placed.leaf == who.queue)
        } else {
            self.place(who).ok()?
        }
    }

    /// A managed parent's leaf takes only what a mapping has sent to that parent.
    pub fn lacks_mapping(&self, leaf: &Queue, placed: Option<&Placed>) -> bool {
        let named = placed.and_then(|placed| placed.parent.as_ref());
        let by_path = self.profile.maps_under_full_path();
        let is_named =
            |parent: &Queue| named.is_some_and(|named| *named == parent.name || by_path && *named == parent.path);
        self.is_managed_leaf(leaf) && !self.parent(leaf).is_some_and(is_named)
    }

    /// Hadoop: `CSMappingPlacementRule.getPlacementForApp`.
    fn follow_rules(&self, who: Applicant) -> Result<Option<(Placed, &Mapping)>, Misplaced> {
        let mut variables = Variables { config: self, who, default: "root.default".to_owned() };
        for mapping in &self.placement.mappings {
            let rejection = || Misplaced(mapping.name.clone());
            let path = match (&mapping.action, variables.matches(mapping)) {
                (_, false) => None,
                (Action::Reject, _) => return Err(rejection()),
                (Action::SetDefault(queue), _) => {
                    variables.default = variables.in_text(queue).into_owned();
                    None
                }
                (Action::Place { target, create }, _) => {
                    match (self.leaf_path(&variables.in_path(target), *create), mapping.fallback) {
                        (None, Fallback::Reject) => return Err(rejection()),
                        (None, Fallback::DefaultQueue) => {
                            Some(self.leaf_path(&variables.default, false).ok_or_else(rejection)?)
                        }
                        (path, _) => path,
                    }
                }
            };
            if let Some(path) = path {
                return Ok(Some((Placed::at(&path), mapping)));
            }
        }
        Ok(None)
    }

    /// The full path of a leaf that exists, or that a parent one or two levels up may create.
    fn leaf_path(&self, target: &str, create: bool) -> Option<String> {
        let mut parts: Vec<&str> = target.split('.').collect();
        let first = self.find(parts[0]).one().filter(|_| !parts.contains(&""))?;
        parts.splice(..1, first.path.split('.'));
        let above = |levels: usize| self.at_path(&parts[..parts.len().saturating_sub(levels)].join("."));
        let is_usable = match (above(0), above(1)) {
            (Some(queue), _) => queue.is_leaf(),
            (None, Some(parent)) => create && parent.creates_queues(),
            (None, None) => create && above(2).is_some_and(|grandparent: &Queue| grandparent.flexible.value),
        };
        is_usable.then(|| parts.join("."))
    }
}

struct Variables<'a> {
    config: &'a Config,
    who: Applicant<'a>,
    default: String,
}

impl Variables<'_> {
    /// A user without groups leaves the group placeholders as they are written.
    fn value(&self, name: &str) -> Option<String> {
        let who = self.who;
        match name {
            "%user" => Some(queue_name(who.user)),
            "%primary_group" => who.groups.first().map(|group| queue_name(group)),
            "%secondary_group" if who.groups.len() == 1 => Some(String::new()),
            "%application" => Some(who.application.to_owned()),
            "%specified" => Some(if who.queue == "default" { "" } else { who.queue }.to_owned()),
            "%default" => Some(self.default.clone()),
            _ => None,
        }
    }

    fn in_text<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if text.bytes().all(|byte| byte != b'%') {
            return text.into();
        }
        let present = PLACEHOLDERS.iter().filter(|name| text.contains(**name));
        present.fold(text.into(), |text, name| {
            self.value(name).map_or(text.clone(), |value| text.replace(name, &value).into())
        })
    }

    /// Only a whole part of a path is a placeholder. The secondary group is the first later one that has a queue there.
    fn in_path(&self, target: &str) -> String {
        let mut path = String::new();
        for part in java::split(target, '.') {
            let value = if part == "%secondary_group" && self.who.groups.len() > 1 {
                let mut later = self.who.groups[1..].iter().map(|group| queue_name(group));
                Some(
                    later.find(|group| self.config.find(&format!("{path}{group}")).one().is_some()).unwrap_or_default(),
                )
            } else {
                self.value(part)
            };
            path = format!("{path}{}.", value.as_deref().unwrap_or(part));
        }
        path.pop();
        path
    }

    fn matches(&self, mapping: &Mapping) -> bool {
        match &mapping.subject {
            Subject::AnyUser => true,
            Subject::User(user) => self.in_text(user) == self.who.user,
            Subject::Group(group) => self.who.groups.iter().any(|own| *own == self.in_text(group)),
            Subject::Application(name) => self.in_text(name) == self.who.application,
        }
    }
}
