//! What the search may change: the kinds of setting that it knows, less what `--only` and `--keep` rule out.

use crate::error::{Unreadable, UsageError};
use crate::hadoop::{Key, PREFIX, keys};
use crate::queues::{Config, Sizing, Totals, lineage};
use crate::settings::Settings;

/// Each kind's name for the operator, with its keys. `edit` and `explain` are for all others, such as ACLs.
static KINDS: [(&str, &[&Key]); 7] = [
    ("capacity", &[&keys::CAPACITY]),
    ("maximum", &[&keys::MAXIMUM_CAPACITY]),
    ("am-share", &[&keys::AM_PERCENT]),
    ("user-limit", &[&keys::USER_FACTOR, &keys::USER_PERCENT, &keys::USER_WEIGHT]),
    (
        "applications",
        &[
            &keys::PARALLEL_APPS,
            &keys::APPLICATIONS,
            &keys::USER_PARALLEL_APPS,
            &keys::TENANT_USER_APPS,
            &keys::TENANT_PENDING,
        ],
    ),
    ("ordering", &[&keys::ORDERING_POLICY]),
    (
        "preemption",
        &[
            &keys::MONITOR,
            &keys::MONITOR_POLICIES,
            &keys::OBSERVE_ONLY,
            &keys::NO_PREEMPTION,
            &keys::NO_INTRA_PREEMPTION,
            &keys::PREEMPTION_WAIT,
            &keys::PREEMPTION_PER_ROUND,
            &keys::PREEMPTION_FACTOR,
            &keys::PREEMPTION_FOR_RESERVED,
            &keys::INTRA_PREEMPTION,
            &keys::BALANCE,
            &keys::BALANCE_WAIT,
        ],
    ),
];

/// The key that a property sets, if it is one that the search may change.
pub fn key_of(property: &str) -> Option<&'static Key> {
    let endings =
        property.match_indices('.').map(|(at, _)| &property[at + 1..]).filter(|_| property.starts_with(PREFIX));
    let mut names = [property].into_iter().chain(endings);
    names.find_map(|name| KINDS.iter().flat_map(|(_, keys)| keys.iter().copied()).find(|key| key.is_named(name)))
}

/// The words of one flag.
#[derive(Default)]
struct Named {
    keys: Vec<&'static Key>,
    /// Paths, each of which stands for all below it too.
    queues: Vec<String>,
}

impl Named {
    fn read(flag: &'static str, words: &[String], config: &Config) -> Result<Self, Unreadable> {
        let mut named = Self::default();
        for word in words.iter().map(|word| word.trim()).filter(|word| !word.is_empty()) {
            let singular =
                word.strip_suffix("ies").map_or(word.trim_end_matches('s').to_owned(), |it| format!("{it}y"));
            let is_kind = |kind: &str| kind == word || kind == singular || kind == "capacity" && singular == "weight";
            let own =
                KINDS.iter().flat_map(|(kind, keys)| keys.iter().filter(move |key| is_kind(kind) || key.name == word));
            match (Vec::from_iter(own.copied()), config.named(word)) {
                (keys, _) if !keys.is_empty() => named.keys.extend(keys),
                (_, Ok(queue)) => named.queues.push(queue.path.clone()),
                (_, Err(why)) => {
                    let kinds = KINDS.map(|(kind, _)| kind).join(", ");
                    return Err(UsageError::NeitherQueueNorKind { flag, kinds, why: Box::new(why.into()) }.into());
                }
            }
        }
        Ok(named)
    }

    fn has_queue(&self, path: &str) -> bool {
        lineage(path).any(|top| self.queues.iter().any(|own| own == top))
    }
}

pub struct Scope {
    only: Named,
    kept: Named,
}

impl Scope {
    /// Each word is a kind of setting, a key's name or a queue.
    pub fn new(only: &[String], kept: &[String], config: &Config) -> Result<Self, Unreadable> {
        Ok(Self { only: Named::read("--only", only, config)?, kept: Named::read("--keep", kept, config)? })
    }

    pub(super) fn allows(&self, property: &str, config: &Config) -> bool {
        let path = config.owner(property).map(|queue| queue.path.as_str());
        key_of(property).is_some_and(|key| {
            (self.only.keys.is_empty() || self.only.keys.contains(&key))
                && !self.kept.keys.contains(&key)
                && (self.only.queues.is_empty() || self.only.has_queue(path.unwrap_or("root")))
                && path.map_or_else(|| self.may_change_for_all(config), |path| !self.kept.has_queue(path))
        })
    }

    /// The keys that name no queue are those of preemption, which reaches every queue that is not exempt.
    fn may_change_for_all(&self, config: &Config) -> bool {
        let mut kept =
            config.queues.iter().filter(|queue| queue.takes_applications() && self.kept.has_queue(&queue.path));
        !self.kept.has_queue("root") && kept.all(|queue| queue.no_preemption.value)
    }

    /// A queue that is left alone must not change through its parent, a sibling's weight or a variable either.
    pub(super) fn spares_others(&self, [old, new]: [&Config; 2], settings: [&Settings; 2], totals: &Totals) -> bool {
        let is_spared =
            |path: &str| self.kept.has_queue(path) || !self.only.queues.is_empty() && !self.only.has_queue(path);
        let [before, after] = [old, new].map(|config| Sizing::new(config, totals));
        let mut spared = old.queues.iter().zip(&new.queues).filter(|(queue, _)| is_spared(&queue.path));
        let values = |config: &Config, settings, queue| {
            Vec::from_iter(config.settings_of(settings, queue).into_iter().map(|setting| (setting.name, setting.value)))
        };
        spared.all(|(queue, twin)| {
            values(old, settings[0], queue) == values(new, settings[1], twin)
                && totals.keys().all(|label| {
                    let [was, is] = [before.part(queue, label), after.part(twin, label)];
                    // A share that is worked out anew may be one less in its last place.
                    let keeps = |was: i64, is: i64| is + 1 >= was;
                    was.guaranteed.all(&is.guaranteed, keeps) && was.maximum.all(&is.maximum, keeps)
                })
        })
    }
}
