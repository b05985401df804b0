//! What `refreshQueues` makes of a file: its verdict, and what it does that the file does not say.

use std::collections::BTreeSet;

use super::Side;
use super::diff::{self, Change, ChangeKind, LimitKind};
use super::findings::{orphan, other_resources, refusal};
use super::side::Subtrees;
use crate::diagnostic::{Finding, words};
use crate::error::Unreadable;
use crate::hadoop::{Applied, keys};
use crate::queues::{Config, Live, Queue, Tuning, Unrefreshed, lineage};
use crate::settings::Settings;

#[derive(Default)]
pub struct Refresh {
    /// Empty when it is accepted. Hadoop reports the first.
    pub refusals: Vec<Finding>,
    /// After an accepted one: from what runs, to what the file says.
    pub unapplied: Vec<Change>,
    /// After a refused one: what has changed all the same.
    pub partial: Vec<Change>,
    /// Queues that an accepted refresh takes from under their applications.
    pub orphans: Vec<Finding>,
    /// Managed parents whose leaves it leaves without a guarantee.
    pub unentitled: Vec<Finding>,
    /// Where the verdict rests on something that is not known.
    pub caveats: Vec<String>,
}

impl Refresh {
    pub fn meets_store(&self) -> bool {
        self.refusals.iter().any(|refusal| refusal.rule == "refresh-store")
    }

    pub fn is_accepted(&self) -> bool {
        self.refusals.is_empty()
    }

    /// What is refused, and what harm is done if nothing is.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.refusals.iter().chain(&self.orphans).chain(&self.unentitled)
    }

    /// `reread` is the new side as a running ResourceManager reads it.
    pub(super) fn when_idle(old: &Side, new: &Side, reread: &Settings, idle: &[String]) -> Result<Self, Unreadable> {
        let Some(config) = old.config else { return Ok(Self::default()) };
        let mut after = Live::new(old.settings, config.clone());
        let outcome = after.refresh(reread, &old.totals(config), &[])?;
        let before = Live::new(old.settings, config.clone());
        let mut refresh = Self::of([old, new], [&before, &after], reread, outcome);
        if let Some(next) = new.config.filter(|_| refresh.is_accepted()) {
            for label in config.labels_leaving_legacy_mode(next) {
                refresh.caveats.push(format!("The refresh is refused unless the cluster has the label {label}."));
            }
            refresh.weigh_busy_queues([old, new], before, (next, reread), idle);
        }
        let compares_amounts = |config: &Config| config.queues.iter().any(|queue| queue.is_absolute);
        if new.nodes.is_none() && config.calculator().is_dominant() && new.config.is_some_and(compares_amounts) {
            let caveat = "A refresh compares absolute amounts by their share of the cluster; give --nodes to be sure.";
            refresh.caveats.push(caveat.to_owned());
        }
        Ok(refresh)
    }

    /// From the tree before and after a refresh.
    pub(super) fn of(
        [old, new]: [&Side; 2],
        [before, after]: [&Live; 2],
        reread: &Settings,
        outcome: Result<(), Unrefreshed>,
    ) -> Self {
        let is_applied_in_part = outcome.is_err() && after.refreshes_applied() > before.refreshes_applied();
        let refusals = refusals([old, new], before, reread, outcome);
        if !refusals.is_empty() {
            let is_comparable = is_applied_in_part && other_resources(old, new).is_none();
            let partial = if is_comparable { partial(old, [before, after]) } else { Vec::new() };
            return Self { refusals, partial, ..Self::default() };
        }
        let need = |change: Change| match change.key?.applied {
            Applied::By(what) => Some(format!("The change of {} needs {what}.", change.setting?)),
            _ => None,
        };
        let mut caveats: Vec<String> = diff::of_scheduler(old, new).into_iter().filter_map(need).collect();
        if Tuning::stops_preemption(reread, after.config.profile) {
            caveats.push("Preemption stops: each round fails on a setting that Hadoop cannot read.".to_owned());
        }
        Self { unapplied: unapplied(old, after, new), caveats, ..Self::default() }
    }

    /// Any queue may have applications, and then one that is stopped is still draining.
    fn weigh_busy_queues(
        &mut self,
        [old, new]: [&Side; 2],
        mut busy: Live,
        next: (&Config, &Settings),
        idle: &[String],
    ) {
        let idle = Subtrees::of(idle);
        let is_busy = |queue: &&Queue| queue.takes_applications() && !idle.contain(&queue.path);
        let going: Vec<&Queue> = old.queues().iter().filter(is_busy).filter(|queue| new.lacks(queue)).collect();
        for queue in &going {
            busy.occupy(queue.id);
        }
        let guarded: BTreeSet<String> =
            busy.hierarchy_faults(next.0, next.1).filter_map(|it| Some(it.queue()?.to_owned())).collect();
        let (safe, exposed): (Vec<_>, Vec<_>) =
            going.into_iter().partition(|queue| lineage(&queue.path).any(|top| guarded.contains(top)));
        self.orphans = exposed.into_iter().map(|queue| orphan(&queue.path, None, new)).collect();
        if !safe.is_empty() {
            let paths = words::list(safe.iter().map(|queue| &queue.path), "or");
            self.caveats.push(format!("The refresh is refused while {paths} still has applications."));
        }
        for queue in old.queues().iter().filter(is_busy) {
            let Some(twin) = next.0.at_path(&queue.path) else { continue };
            if busy.config.creates_misfits(queue, next.0) {
                self.caveats.push(format!(
                    "The refresh is refused while {} has created queues: they have weights.",
                    queue.path
                ));
            }
            if queue.creates_queues() && !next.0.has_sound_template(next.1, twin) {
                let path = &queue.path;
                self.caveats
                    .push(format!("The refresh is refused while {path} has created leaves: its template has a fault."));
            }
            let held = queue.shares.iter().filter(|share| share.capacity.is_some() && queue.may_use(&share.label));
            if let Some(share) = held.into_iter().find(|share| !twin.may_use(&share.label)) {
                let path = &queue.path;
                let label = &share.label;
                self.caveats
                    .push(format!("Applications in {path} that ask for the label {label} get no more containers."));
            }
        }
    }
}

/// Every cause for which a refresh of `before` had this outcome, where Hadoop reports only the first.
pub(super) fn refusals(
    [old, new]: [&Side; 2],
    before: &Live,
    reread: &Settings,
    outcome: Result<(), Unrefreshed>,
) -> Vec<Finding> {
    if let Some(finding) = other_resources(old, new) {
        return vec![finding];
    }
    let Err(fault) = outcome else { return Vec::new() };
    let faults = match &fault {
        Unrefreshed::File(own) if new.refusals.contains(own) => return new.refusals.to_vec(),
        Unrefreshed::File(_) | Unrefreshed::Store | Unrefreshed::UnknownLabel(_) => Vec::new(),
        _ => new.config.map_or_else(Vec::new, |next| before.hierarchy_faults(next, reread).collect()),
    };
    let faults = if faults.is_empty() { vec![fault] } else { topmost(faults) };
    faults.iter().map(|fault| refusal(fault, new)).collect()
}

/// What is below a deleted queue goes without saying.
pub(super) fn topmost(mut faults: Vec<Unrefreshed>) -> Vec<Unrefreshed> {
    let tops: BTreeSet<String> = faults.iter().filter_map(|fault| Some(fault.queue()?.to_owned())).collect();
    let is_top = |path: &str| path.rsplit_once('.').is_none_or(|(parent, _)| !tops.contains(parent));
    faults.retain(|fault| fault.queue().is_none_or(is_top));
    faults
}

/// What is left unapplied, in a few words.
pub(super) fn names(changes: &[Change]) -> String {
    let name = |change: &Change| match (&change.queue, change.setting.as_deref().unwrap_or("")) {
        (Some(queue), _) if change.is_of(keys::STATE.name) => format!("the state of {queue}"),
        (Some(queue), _) => format!("all that changes in {queue}"),
        (None, setting) => setting.to_owned(),
    };
    let mut all: Vec<String> = changes.iter().map(name).collect();
    all.dedup();
    words::list(all, "and")
}

/// How the tree that runs differs from a fresh start on the new side.
pub(super) fn unapplied(old: &Side, live: &Live, new: &Side) -> Vec<Change> {
    if !new.starts {
        return Vec::new();
    }
    let mut changes = diff::of_scheduler(old, new);
    let needs_restart =
        |key, value: Option<&str>| Tuning::needs_restart(key, value.unwrap_or(""), new.settings, old.profile);
    changes.retain(|it| it.key.is_some_and(|key| needs_restart(key, it.new.as_deref())));
    // Under another calculator or minimum allocation, every limit differs as a matter of course.
    let has_same_scale = changes.is_empty();
    let of_queues = diff::of_queues(&new.running(live, new.settings), new).into_iter();
    changes.extend(of_queues.filter(|change| match change.kind {
        ChangeKind::Changed => has_same_scale || change.is_of(keys::STATE.name),
        ChangeKind::Limit => match change.limit {
            Some(LimitKind::Guaranteed | LimitKind::Maximum) => has_same_scale,
            Some(LimitKind::Applications) => has_same_scale && !is_rounding(change),
            _ => false,
        },
        _ => false,
    }));
    changes
}

/// A share that a refresh works out may differ from a fresh start's in its last bit, and so a count by one.
fn is_rounding(change: &Change) -> bool {
    let [old, new] = [&change.old, &change.new].map(|count| count.as_ref()?.parse::<i64>().ok());
    old.zip(new).is_some_and(|(old, new)| old.abs_diff(new) == 1 && old.min(new) > 0)
}

fn partial(old: &Side, lives: [&Live; 2]) -> Vec<Change> {
    let [before, after] = lives.map(|live| old.running(live, old.settings));
    let changes = diff::of_queues(&before, &after).into_iter();
    // The values may come from either file.
    changes.filter(|change| change.kind != ChangeKind::Limit).map(|change| Change { place: None, ..change }).collect()
}
