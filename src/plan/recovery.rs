//! What becomes of the applications when a ResourceManager starts on the new side, or a standby takes over on it.
//!
//! Known applications are recovered one by one, on the new side and on the old, so that only what the change does to
//! them counts against it. For the others, `exposed` says in which queues an application would be lost.

use std::collections::{BTreeMap, BTreeSet};

use super::affected::{AffectedApp, affected};
use super::side::Subtrees;
use super::{Side, exposed, findings};
use crate::diagnostic::{Finding, words};
use crate::engine::{AppId, EngineView};
use crate::queues::placement::Applicant;
use crate::queues::{Live, Queue, QueueKind, Recoverer, Unrecovered};

/// An application as the state store has it.
#[derive(Clone)]
pub struct Stored {
    affected: AffectedApp,
    /// The path of its leaf, or of the nearest queue above that is in the file.
    listed: String,
    /// The name of its queue in the store. The API does not tell whether that is the path or the short name.
    names: [String; 2],
    has_started: bool,
}

/// What is known of the applications on the cluster.
#[derive(Clone, Copy)]
pub struct Work<'a> {
    /// `None` without a cluster, when any queue may have some.
    pub apps: Option<&'a [Stored]>,
    /// Paths of queues that are empty, with all below them.
    pub idle: &'a [String],
}

impl Work<'_> {
    /// Whether the queue at `path`, or one that it has created, may have an application.
    pub fn may_be_in(self, path: &str) -> bool {
        let is_idle = self.idle.iter().any(|top| crate::queues::is_within(path, top));
        self.apps.map_or(!is_idle, |apps| apps.iter().any(|app| app.listed == path))
    }
}

#[derive(Clone, Default)]
pub struct Recovery {
    /// Applications that the change would cost.
    pub findings: Vec<Finding>,
    /// Those, and those that recovery loses only for as long as they wait for an AM.
    pub lost: Vec<AffectedApp>,
    /// The ResourceManager gives up, since the site says to fail fast.
    pub is_fatal: bool,
    /// Losses that rest on what is not known, or that no order of steps avoids.
    pub caveats: Vec<String>,
}

impl Stored {
    pub(super) fn all(engine: EngineView) -> Vec<Self> {
        let config = engine.config();
        let one = |number: AppId| {
            let app = engine.app(number);
            let leaf = &config[engine.queue(app.queue).id?];
            let listed =
                config.lineage(leaf).find(|queue| !queue.is_created && queue.kind.value != QueueKind::Unbooked)?;
            let named = if listed.kind.value == QueueKind::Plan { listed } else { leaf };
            let names: [&str; 2] = match app.stored_queue {
                Some(name) => [name, name],
                // A mapping has sent it there, and older releases store the leaf's name alone.
                None if listed.kind.value == QueueKind::Managed && !config.profile.submits_by_mapped_path() => {
                    [leaf.name.as_str(); 2]
                }
                None if !config.profile.has_full_paths() => [named.name.as_str(); 2],
                None if named.is_created || config.has_ambiguous_short_name(named) => [named.path.as_str(); 2],
                None => [&named.path, &named.name],
            };
            Some(Self {
                affected: affected(engine, number),
                listed: listed.path.clone(),
                names: names.map(String::from),
                has_started: app.has_stored_attempt(),
            })
        };
        engine.app_ids().filter(|&app| engine.app(app).stage.is_unfinished()).filter_map(one).collect()
    }
}

/// For each application, and each name that the store may have, why it does not come back.
fn replay(tree: &Live, apps: &[&Stored], side: &Side) -> Vec<[Option<Unrecovered>; 2]> {
    let mut recoverers = [tree.clone(), tree.clone()].map(Recoverer::new);
    let mut fates = Vec::new();
    for app in apps {
        let AffectedApp { app: application, user, .. } = &app.affected;
        let groups = side.users.get(user).map_or(&[][..], Vec::as_slice);
        fates.push([0, 1].map(|guess| {
            let who = Applicant { user, groups, application, queue: &app.names[guess] };
            recoverers[guess].recover(who, app.has_started).err()
        }));
    }
    fates
}

impl Recovery {
    /// By a ResourceManager that has started on the new side.
    pub(super) fn after_start([old, new]: [&Side; 2], work: Work) -> Self {
        let Some(config) = new.config.filter(|_| new.starts) else { return Self::default() };
        Self::judge([old, new], &Live::new(new.settings, config.clone()), new, work)
    }

    /// `tree` has the new side's queues as the ResourceManager that recovers has them, and `site` is what it started on.
    pub(super) fn judge([old, new]: [&Side; 2], tree: &Live, site: &Side, work: Work) -> Self {
        let availability = site.availability();
        let mut recovery = Self::default();
        if !availability.recovers {
            return recovery;
        }
        let idle = Subtrees::of(work.idle);
        let is_busy = |queue: &&Queue| queue.takes_applications() && !idle.contain(&queue.path);
        let mut unsure: Vec<&Queue> = old.queues().iter().filter(is_busy).collect();
        if let Some((apps, config)) = work.apps.zip(old.config) {
            let apps: Vec<&Stored> = apps.iter().filter(|app| !idle.contain(&app.listed)).collect();
            let before = replay(&Live::new(old.settings, config.clone()), &apps, old);
            let after = replay(tree, &apps, new);
            let unsure_paths = recovery.weigh([old, new], site, &apps, [before, after]);
            unsure.retain(|queue| unsure_paths.contains(queue.path.as_str()));
        }
        recovery.caveats.extend(exposed::caveats([old, new], &unsure, availability.fails_fast));
        recovery
    }

    /// Returns the queues of the applications whose fate could not be replayed.
    fn weigh<'a>(
        &mut self,
        [old, new]: [&Side; 2],
        site: &Side,
        apps: &[&'a Stored],
        [before, after]: [Vec<[Option<Unrecovered>; 2]>; 2],
    ) -> BTreeSet<&'a str> {
        let mut by_cause = BTreeMap::<(&str, Unrecovered), Vec<&Stored>>::new();
        let mut by_spelling = BTreeMap::<(&str, &str), Vec<&str>>::new();
        let mut waiting = Vec::new();
        let mut unsure = BTreeSet::new();
        for ((&app, before), after) in apps.iter().zip(before).zip(after) {
            let goes = old.at_path(&app.listed).is_some_and(|queue| new.lacks(queue));
            match after {
                [None, None] => continue,
                [Some(Unrecovered::Stopped | Unrecovered::NotMapped), _] if !goes => {
                    waiting.push(app.affected.app.as_str());
                }
                [Some(cause), Some(_)] if goes || before[0].is_none() => {
                    by_cause.entry((&app.affected.queue, cause)).or_default().push(app);
                }
                // It is lost on the old side too, so a mapping must know more of its user than we do.
                [Some(_), Some(_)] => {
                    unsure.insert(app.listed.as_str());
                    continue;
                }
                [by_path, _] => {
                    let name = &app.names[usize::from(by_path.is_none())];
                    by_spelling.entry((&app.affected.queue, name)).or_default().push(&app.affected.app);
                    continue;
                }
            }
            self.lost.push(app.affected.clone());
        }
        for ((queue, cause), apps) in by_cause {
            let fails_fast = site.availability().fails_fast.filter(|_| apps.iter().any(|app| app.has_started));
            let names: Vec<&str> = apps.iter().map(|app| app.affected.app.as_str()).collect();
            self.is_fatal |= fails_fast.is_some();
            self.findings.push(findings::unrecovered(queue, cause, &names, fails_fast, new));
        }
        for ((queue, name), apps) in by_spelling {
            if let Some(key) = site.availability().fails_fast {
                let finding = findings::unrecovered(queue, Unrecovered::Ambiguous, &apps, Some(key), new);
                let message = format!("{}, if one of them was submitted to \"{name}\"", finding.message);
                self.findings.push(Finding { message, ..finding });
                continue;
            }
            let remedy = match new.at_path(queue) {
                Some(_) => format!("; a move to {queue} with -changeQueue stores its full path"),
                None => String::new(),
            };
            self.caveats.push(format!(
                "A restart or failover kills {} if submitted to \"{name}\", which then no longer names {queue}. \
                 The API does not tell how the queue was named{remedy}.",
                words::list(apps, "and")
            ));
        }
        if !waiting.is_empty() {
            self.caveats.push(format!(
                "A restart or failover fails {} for as long as no AM has started: recovery submits such an application \
                 anew, and its queue does not take it.",
                words::list(waiting, "and")
            ));
        }
        unsure
    }
}
