//! Refreshes that leave the leaves of a managed parent without a guarantee, so that their applications wait for ever.
//!
//! No file has those leaves, so the other verdicts do not see them. Here one is made up under each managed parent.

use super::findings::unentitled;
use super::recovery::Work;
use super::{Refresh, Side};
use crate::diagnostic::words;
use crate::error::Unreadable;
use crate::hadoop::{MEMORY, OwnedPartition};
use crate::queues::{Live, Occupant, Totals, Use};
use crate::settings::Settings;

/// No key is likely to name this leaf.
const LEAF: &str = "NAME";

/// Both sides start. `files` are what the refreshes on the way from one to the other read.
pub(super) fn weigh(
    refresh: &mut Refresh,
    [old, new]: [&Side; 2],
    files: &[&Settings],
    work: Work,
) -> Result<(), Unreadable> {
    let (Some(before), Some(after), Some(&last)) = (old.config, new.config, files.last()) else { return Ok(()) };
    let stays = |path: &&str| new.at_path(path).is_some_and(|twin| twin.is_managed_parent() && !new.is_stopped(twin));
    let managed = before.queues.iter().filter(|queue| queue.is_managed_parent());
    let parents = Vec::from_iter(managed.map(|queue| queue.path.as_str()).filter(stays));
    if parents.is_empty() {
        return Ok(());
    }
    let totals = &old.totals(before);
    let mut fresh = Live::new(new.settings, after.clone());
    add_leaves(&mut fresh, &parents, totals);
    let meant = guaranteed(&fresh, &parents, totals);
    let lacking = |live: &Live| -> Vec<bool> {
        let has = guaranteed(live, &parents, totals);
        meant.iter().zip(has).map(|(meant, has)| meant.iter().any(|label| !has.contains(label))).collect()
    };
    // One tree has a busy leaf through the refreshes, and the other gets its leaf afterwards.
    let mut unused = Live::new(old.settings, before.clone());
    let mut busy = unused.clone();
    let uses = add_leaves(&mut busy, &parents, totals);
    for file in files {
        // A refusal is another verdict's business.
        if busy.refresh(file, totals, &uses)?.is_err() || unused.refresh(file, totals, &[])?.is_err() {
            return Ok(());
        }
    }
    let [mut busy_again, mut unused_again] = [busy.clone(), unused.clone()];
    let is_repeated =
        busy_again.refresh(last, totals, &uses)?.is_ok() && unused_again.refresh(last, totals, &[])?.is_ok();
    for live in [&mut unused, &mut unused_again] {
        add_leaves(live, &parents, totals);
    }
    let [of_busy, of_new, of_busy_again, of_new_again] = [&busy, &unused, &busy_again, &unused_again].map(lacking);
    let mut monitored = Vec::new();
    for (at, &path) in parents.iter().enumerate() {
        if !(of_new[at] || of_busy[at] && work.may_be_in(path)) {
            continue;
        } else if !of_new[at] && busy.tuning.manages_leaves {
            monitored.push(path);
        } else {
            let is_mended_by_repeating = is_repeated && !of_busy_again[at] && !of_new_again[at];
            refresh.unentitled.push(unentitled(path, is_mended_by_repeating, new));
        }
    }
    refresh.caveats.extend((!monitored.is_empty()).then(|| {
        let paths = words::list(monitored, "and");
        format!("The leaves of {paths} have no guarantee until QueueManagementDynamicEditPolicy next runs.")
    }));
    Ok(())
}

/// Returns the uses that give each of them an application.
fn add_leaves(live: &mut Live, parents: &[&str], totals: &Totals) -> Vec<Use> {
    let sizing = live.sizing(totals);
    let mut uses = Vec::new();
    for (number, parent) in parents.iter().enumerate() {
        let Some(parent) = live.config.at_path(parent) else { continue };
        let new = live.to_create_under(parent, &[LEAF]);
        let Ok(leaf) = new.and_then(|queues| live.create(queues, &sizing)) else { continue };
        for serial in live.config.lineage(&live.config[leaf]).map(|queue| live.serial(queue.id)) {
            uses.resize(uses.len().max(serial + 1), Use::default());
            uses[serial].oldest.get_or_insert(Occupant { is_parked: false, number });
        }
    }
    uses
}

/// For each parent, the partitions in which its leaf has a guarantee.
fn guaranteed(live: &Live, parents: &[&str], totals: &Totals) -> Vec<Vec<OwnedPartition>> {
    let sizing = live.sizing(totals);
    let of = |parent: &&str| {
        let leaf = live.config.at_path(&format!("{parent}.{LEAF}"))?;
        let labels = leaf.shares.iter().map(|share| &share.label);
        Some(labels.filter(|label| sizing.part(leaf, label).guaranteed[MEMORY] > 0).cloned().collect())
    };
    parents.iter().map(|parent| of(parent).unwrap_or_default()).collect()
}
