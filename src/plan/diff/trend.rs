//! Whether a change gives a queue's users more or less.

use std::collections::BTreeSet;

use crate::hadoop::{Key, java, keys};
use crate::queues::State;

/// Both are true where one resource rises and another falls, or some users gain access and others lose it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Trend {
    pub rises: bool,
    pub falls: bool,
}

impl Trend {
    pub(super) fn between<T: PartialOrd + Copy>(old: T, new: T) -> Self {
        Self { rises: new > old, falls: new < old }
    }

    pub fn and(self, other: Self) -> Self {
        Self { rises: self.rises || other.rises, falls: self.falls || other.falls }
    }

    /// Of a queue's setting that is a limit or a right by itself. Any other setting neither rises nor falls.
    pub(super) fn of_setting(name: &str, values: [Option<&str>; 2]) -> Self {
        let is_any = |all: &[&Key]| all.iter().any(|key| key.name == name);
        let [old, new] = values.map(|value| value.and_then(|text| text.parse::<f64>().ok()));
        let lifetime = |seconds: f64| if seconds <= 0.0 { f64::INFINITY } else { seconds };
        let bounds = [&keys::USER_PERCENT, &keys::PARALLEL_APPS];
        match (old.zip(new), values) {
            (Some((old, new)), _) if is_any(&bounds) || name.starts_with(keys::ALLOCATION.name) => {
                Self::between(old, new)
            }

            (Some((old, new)), _) if is_any(&[&keys::MAXIMUM_LIFETIME, &keys::DEFAULT_LIFETIME]) => {
                Self::between(lifetime(old), lifetime(new))
            }
            _ if keys::USER_WEIGHT.is_named(name) => Self::between(old.unwrap_or(1.0), new.unwrap_or(1.0)),
            (_, [old, new]) if is_any(&[&keys::STATE]) => {
                Self::between(old == Some(State::Running.name()), new == Some(State::Running.name()))
            }
            (_, [Some(old), Some(new)]) if is_any(&[&keys::LABELS]) => {
                let [old, new] = [old, new].map(|list| BTreeSet::from_iter(java::trimmed_list(list)));
                let covers = |all: &BTreeSet<&str>, others| all.contains("*") || all.is_superset(others);
                Self { rises: !covers(&old, &new), falls: !covers(&new, &old) }
            }
            _ => Self::default(),
        }
    }
}
