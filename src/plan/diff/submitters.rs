//! The submitters whose placement is tried on both sides. Nobody can list every user, so there is one for each case that
//! the mapping rules tell apart.

use std::collections::BTreeMap;

use crate::queues::placement::{Action, Applicant, Mapping, Subject, queue_name};
use crate::queues::{Config, Queue};

// These stand for names that no mapping and no queue has.
const USER: &str = "USER";
const GROUP: &str = "GROUP";
const APPLICATION: &str = "APPLICATION";

/// The groups of the users that are known.
pub type Users = BTreeMap<String, Vec<String>>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Submitter {
    /// What the report calls them.
    pub who: String,
    user: String,
    groups: Vec<String>,
    application: String,
    /// The groups are the user's real ones, so no others are tried.
    has_known_groups: bool,
}

impl Submitter {
    /// Someone whom no rule names.
    pub fn stranger(who: &str) -> Self {
        Self {
            who: who.to_owned(),
            user: USER.to_owned(),
            groups: vec![GROUP.to_owned()],
            application: APPLICATION.to_owned(),
            has_known_groups: false,
        }
    }

    /// Hadoop writes such a name in another way in a path, and not every rule matches it.
    pub fn with_a_dot() -> Self {
        Self { user: "FIRST.LAST".to_owned(), ..Self::stranger("a user with a dot in the name") }
    }

    /// A subject that is a placeholder names nobody in particular, so it gives a stranger.
    pub fn of(subject: &Subject, known: &Users) -> Self {
        let named = Self::stranger(&subject.to_string());
        match subject {
            Subject::User(user) if !user.starts_with('%') => match known.get(user) {
                Some(groups) => Self { user: user.clone(), groups: groups.clone(), has_known_groups: true, ..named },
                None => Self { user: user.clone(), ..named },
            },
            Subject::Group(group) if !group.starts_with('%') => Self { groups: vec![group.clone()], ..named },
            Subject::Application(name) if !name.starts_with('%') => Self { application: name.clone(), ..named },
            _ => Self::stranger(""),
        }
    }

    pub fn is_stranger(&self) -> bool {
        self.user == USER && self.groups == [GROUP] && self.application == APPLICATION
    }

    /// It is one user, who may be in groups that nobody has told us of.
    pub fn has_unknown_groups(&self) -> bool {
        self.user != USER && !self.has_known_groups
    }

    pub fn applicant<'a>(&'a self, queue: &'a str) -> Applicant<'a> {
        Applicant { user: &self.user, groups: &self.groups, application: &self.application, queue }
    }

    /// Someone who is this and also `subject`, if one submission can be both.
    pub fn also(&self, subject: &Subject) -> Option<Self> {
        let mut both = self.clone();
        match subject {
            Subject::User(user) if self.user == USER => both.user = user.clone(),
            Subject::Application(name) if self.application == APPLICATION => both.application = name.clone(),
            Subject::Group(group) if !self.has_known_groups && !self.groups.contains(group) => {
                both.groups.push(group.clone());
            }
            _ => return None,
        }
        Some(both.described_as(&subject.to_string()))
    }

    fn described_as(self, more: &str) -> Self {
        Self { who: if self.who.is_empty() { more.to_owned() } else { format!("{} and {more}", self.who) }, ..self }
    }

    /// A path that `general` lands in, with this submitter's names in the place of those of `general`.
    pub fn own_path(&self, general: &Self, path: &str) -> String {
        let own = |part: &str| match part {
            _ if part == general.user => queue_name(&self.user),
            _ if part == general.application => self.application.clone(),
            _ if general.groups.first().is_some_and(|group| group == part) => {
                self.groups.first().map_or(String::new(), |group| queue_name(group))
            }
            _ => part.to_owned(),
        };
        Vec::from_iter(path.split('.').map(own)).join(".")
    }

    /// Those for whom the placeholders of a rule come to the name of a listed queue.
    pub fn namesakes(&self, mapping: &Mapping, config: &Config) -> Vec<Self> {
        let Action::Place { target, .. } = &mapping.action else { return Vec::new() };
        let parts: Vec<&str> = target.split('.').collect();
        let of_queue = |queue: &Queue| {
            // Under a parent that creates queues, the last part may be any name.
            let above = parts.split_last().filter(|_| queue.creates_queues()).map(|(_, above)| above);
            [Some(&parts[..]), above].map(|parts| self.fitted(parts?, &queue.path))
        };
        config.queues.iter().skip(1).flat_map(of_queue).flatten().filter(|it| it.who != self.who).collect()
    }

    /// Takes the names for which `parts` are the end of `path`.
    fn fitted(&self, parts: &[&str], path: &str) -> Option<Self> {
        let names: Vec<&str> = path.split('.').collect();
        let names = &names[names.len().checked_sub(parts.len())?..];
        parts.iter().zip(names).try_fold(self.clone(), |mut one, (&part, &name)| match part {
            "%user" if one.user == USER => one.also(&Subject::User(name.to_owned())),
            "%application" => one.also(&Subject::Application(name.to_owned())),
            "%primary_group" if !one.has_known_groups => {
                one.groups.insert(0, name.to_owned());
                Some(one.described_as(&format!("primary group {name}")))
            }
            "%secondary_group" if !one.has_known_groups => {
                one.groups.push(name.to_owned());
                Some(one.described_as(&format!("secondary group {name}")))
            }
            _ => (part == name || part.starts_with('%')).then_some(one),
        })
    }
}
