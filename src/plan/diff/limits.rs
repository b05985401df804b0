//! The sizes and limits that differ between two sides, for listed queues and for those that a parent would create.

use std::collections::{BTreeMap, BTreeSet};

use super::{Change, ChangeKind, Pairing, Trend};
use crate::hadoop::{Partition, Resources};
use crate::plan::Side;
use crate::queues::{Config, Limits, Load, Queue, QueueId, Sizing, lineage};
use crate::wording::{Scale, Sizes};

/// Shares are products of 32-bit floats. Two that are this close, as a fraction of either, are the same share.
const FLOAT_NOISE: f64 = 2e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimitKind {
    Guaranteed,
    Maximum,
    /// On a busy cluster.
    AmLimit,
    /// Of one user alone, on a busy cluster.
    UserAmLimit,
    IdleAmLimit,
    /// Of one user alone, on an idle cluster.
    UserLimit,
    Applications,
    ApplicationsPerUser,
}

impl LimitKind {
    fn name(self) -> &'static str {
        match self {
            Self::Guaranteed => "guaranteed",
            Self::Maximum => "maximum",
            Self::AmLimit => "am_limit",
            Self::UserAmLimit => "user_am_limit",
            Self::IdleAmLimit => "idle_am_limit",
            Self::UserLimit => "user_limit",
            Self::Applications => "max_applications",
            Self::ApplicationsPerUser => "max_applications_per_user",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    /// Every difference counts, down to one MB.
    Exact,
    /// Only a difference in about the first three digits counts. A running ResourceManager's shares can differ from those
    /// of a fresh start in their last bits.
    Rounded,
}

#[derive(PartialEq)]
enum Figure {
    Size(Resources),
    Count(i32),
}

fn figures(scale: Scale, queue: &Queue, label: &Partition) -> Vec<(LimitKind, Figure)> {
    let part = scale.sizing.part(queue, label);
    let mut all = Vec::with_capacity(8);
    all.extend([
        (LimitKind::Guaranteed, Figure::Size(part.guaranteed.clone())),
        (LimitKind::Maximum, Figure::Size(part.maximum.clone())),
    ]);
    if let Some(limits) = Limits::of(scale.config, scale.sizing, queue) {
        all.push((LimitKind::AmLimit, Figure::Size(limits.am_limit(label, Load::Busy))));
        all.push((LimitKind::UserAmLimit, Figure::Size(limits.user_am_limit(label, Load::Busy, 1))));
        // Only in the default partition does the AM limit grow with what other queues leave.
        if label.is_default() {
            all.push((LimitKind::IdleAmLimit, Figure::Size(limits.am_limit(label, Load::Idle))));
        }
        all.push((LimitKind::UserLimit, Figure::Size(limits.user_most(label, Load::Idle, 1))));
        if label.is_default() && !scale.lacks_nodes_for(queue) {
            all.push((LimitKind::Applications, Figure::Count(limits.applications())));
            all.push((LimitKind::ApplicationsPerUser, Figure::Count(limits.applications_per_user())));
        }
    }
    all
}

/// Each resource counts by itself. A share and an amount cannot be compared, so they neither rise nor fall.
fn trend([was, is]: [Scale; 2], [old, new]: [&Resources; 2]) -> Trend {
    let of = |resource: usize| {
        let (from, to) = (old[resource], new[resource]);
        let is_noise = was.is_share(from) && (from as f64 - to as f64).abs() <= FLOAT_NOISE * (from as f64).abs();
        let is_unlike = from != 0 && to != 0 && was.is_share(from) != is.is_share(to);
        if is_noise || is_unlike { Trend::default() } else { Trend::between(from, to) }
    };
    let is_on_both = |&resource: &usize| {
        let [before, after] = [was, is].map(|scale| scale.config.cluster.types.names().get(resource));
        before == after
    };
    was.resources().chain(is.resources()).filter(is_on_both).map(of).fold(Trend::default(), Trend::and)
}

/// The two figures in words that differ, if the figures do.
fn difference(scales: [Scale; 2], figures: [&Figure; 2], precision: Precision) -> Option<([String; 2], Trend)> {
    let amounts = match figures {
        [Figure::Size(old), Figure::Size(new)] => [old, new],
        [&Figure::Count(old), &Figure::Count(new)] if old != new => {
            return Some(([old, new].map(|count| count.to_string()), Trend::between(old, new)));
        }
        _ => return None,
    };
    let trend = trend(scales, amounts);
    let rounded = [0, 1].map(|side| scales[side].inline(amounts[side]));
    let has_moved = trend != Trend::default();
    let is_comparable = scales[0].reads_as(scales[1])
        && scales[0].resources().all(|it| scales[0].is_share(amounts[0][it]) == scales[1].is_share(amounts[1][it]));
    if is_comparable && !has_moved {
        return None;
    }
    let finer = (3..12).filter(|_| has_moved && precision == Precision::Exact);
    let finer = finer.map(|places| [0, 1].map(|side| scales[side].precisely(amounts[side], places)));
    [rounded].into_iter().chain(finer).find(|[old, new]| old != new).map(|texts| (texts, trend))
}

/// Of one queue, in each partition in which either side gives it a share.
pub fn of_queue([before, after]: [&Sizes; 2], queues: [&Queue; 2], precision: Precision) -> Vec<Change> {
    let labels: BTreeSet<&Partition> =
        queues.iter().flat_map(|queue| &queue.shares).map(|share| &*share.label).collect();
    let mut changes = Vec::new();
    for label in labels.into_iter().filter(|_| !queues[1].is_root()) {
        let was = before.scale(label);
        let is = after.scale_after(was, label);
        let is_alike = was.reads_as(is);
        let both = figures(was, queues[0], label).into_iter().zip(figures(is, queues[1], label));
        for ((limit, old), (_, new)) in both.filter(|(old, new)| !is_alike || old != new) {
            if let Some((texts, trend)) = difference([was, is], [&old, &new], precision) {
                let change = Change::new(Some(&queues[1].path), ChangeKind::Limit, Some(limit.name()), texts.map(Some));
                changes.push(Change { limit: Some(limit), partition: label.to_owned(), trend, ..change });
            }
        }
    }
    changes
}

/// What changes for the first leaf that each parent creates.
#[derive(Default)]
pub struct NewLeaves {
    pub changes: Vec<Change>,
    /// The parents for whose leaf a side has no figures.
    pub uncompared: Vec<String>,
}

/// Both sides must start.
pub fn of_new_leaves(sides: [&Side; 2], pairing: &Pairing, precision: Precision) -> NewLeaves {
    let mut found = NewLeaves::default();
    let [Some(old), Some(new)] = sides.map(|side| side.config) else { return found };
    // A created queue takes from its siblings and all below them. So parents at one depth can share a tree.
    let mut by_depth = BTreeMap::<_, Vec<(&Queue, [Queue; 2])>>::new();
    for parent in new.queues.iter().filter(|queue| queue.creates_queues()) {
        let Some(twin) = pairing.old_of(parent).map(|at| &old.queues[at]).filter(|it| it.creates_queues()) else {
            continue;
        };
        let before = old.new_leaf(sides[0].settings, twin, &mut Vec::new());
        match before.zip(new.new_leaf(sides[1].settings, parent, &mut Vec::new())) {
            Some(leaves) => {
                let depths = [twin, parent].map(|it| lineage(&it.path).count());
                by_depth.entry(depths).or_default().push((parent, leaves.into()));
            }
            None => found.uncompared.push(parent.path.clone()),
        }
    }
    for parents in by_depth.into_values() {
        let mut grown: [Config; 2] = [old.clone(), new.clone()];
        let attach = |(parent, [before, after]): (_, [Queue; 2])| {
            (parent, [grown[0].attach_new_leaf(before), grown[1].attach_new_leaf(after)])
        };
        let leaves: Vec<(&Queue, [QueueId; 2])> = parents.into_iter().map(attach).collect();
        let totals = |side: &Side| side.sizes.as_ref()?.sized.as_ref().map(Sizing::totals);
        let sizes = [0, 1].map(|side| Sizes::new(&grown[side], totals(sides[side])));
        for (parent, ids) in leaves {
            let changes = of_queue(sizes.each_ref(), [0, 1].map(|side| &grown[side][ids[side]]), precision);
            found.changes.extend(changes.into_iter().map(|change| Change {
                queue: Some(parent.path.clone()),
                setting: change.setting.as_ref().map(|name| format!("new_leaf.{name}")),
                is_of_new_leaf: true,
                ..change
            }));
        }
    }
    found
}

/// The size of a queue that only one side has.
pub fn outline(side: &Side, queue: &Queue) -> Option<String> {
    let scale = side.sizes.as_ref()?.scale(Partition::DEFAULT);
    let part = scale.sizing.part(queue, Partition::DEFAULT);
    Some(format!("guarantee {}, maximum {}", scale.inline(&part.guaranteed), scale.inline(&part.maximum)))
}
