//! How a managed parent hands its capacity to its leaves: the whole of the template's, or none.

use super::refresh::{Use, Uses};
use super::{Live, Status};
use crate::hadoop::java;
use crate::queues::config::Grant;
use crate::queues::{Config, Fractions, Limits, Part, Queue, QueueId, QueueKind, Share, Sizing, Totals, as_configured};

/// Gives a leaf its template's capacity in each partition where the parent has that much left, and else `refusal`.
pub(super) fn entitle(config: &Config, sizing: &Sizing, leaf: &mut Queue, refusal: Grant) {
    let Some(parent) = config.parent(leaf) else { return };
    let leeway = if config.profile.has_wide_leeway() { 0.001 } else { 0.0001 };
    for at in 0..leaf.shares.len() {
        let label = &leaf.shares[at].label;
        let (each, all) = (price(config, sizing, parent, leaf, label), sizing.part(parent, label).absolute_capacity);
        let holders = config.children(parent).filter_map(|it| it.share(label)).filter(|it| it.grant == Grant::Given);
        let is_left = match refusal {
            Grant::Revoked => each > 0.0 && (holders.count() as f32) < ((all + leeway) / each).floor(),
            _ => all - holders.map(|share| share.price).sum::<f32>() + leeway >= each,
        };
        (leaf.shares[at].grant, leaf.shares[at].price) = (if is_left { Grant::Given } else { refusal }, each);
    }
}

/// Whether one more leaf would overdraw the parent.
pub(super) fn is_full(config: &Config, sizing: &Sizing, parent: &Queue, leaf: &Queue) -> bool {
    let capacity = |queue| sizing.part(queue, "").absolute_capacity;
    price(config, sizing, parent, leaf, "") + config.children(parent).map(capacity).sum::<f32>() > capacity(parent)
}

/// The part of the partition that each leaf counts as. Before 3.4 that is fixed when the template is read, which in a
/// refresh is before the parent's new capacity is.
fn price(config: &Config, sizing: &Sizing, parent: &Queue, leaf: &Queue, label: &str) -> f32 {
    let of_parent = if config.profile.measures_template_by_current_share() {
        sizing.part(parent, label).absolute_capacity
    } else {
        let earlier = parent.share(label).and_then(|share| share.earlier_capacity);
        earlier.unwrap_or_else(|| as_configured(config, label)[parent.id.index()].absolute_capacity)
    };
    config.template_fraction(sizing, leaf, label) * of_parent
}

/// Before 3.4, a leaf's shares and application limit stay as its parent's shares of the moment make them.
pub(super) fn fix_figures(config: &Config, sizing: &Sizing, leaf: &mut Queue) {
    let Some(parent) = config.parent(leaf) else { return };
    if !config.profile.limits_applications_when_sized() {
        let applications = Limits::of(config, sizing, leaf).map(|limits| limits.applications());
        leaf.leaf.iter_mut().zip(applications).for_each(|(leaf, limit)| leaf.applications.value = limit);
    }
    if !config.profile.updates_shares_when_sized() && leaf.earlier_parts.is_empty() {
        leaf.keeps_shares = true;
        for share in &leaf.shares {
            let mut part = Part::without_sizes(
                Fractions::of_share(share, Some(sizing.part(parent, &share.label))),
                &config.cluster.types,
            );
            part.size_by_shares(sizing.total(&share.label));
            leaf.earlier_parts.push((share.label.clone(), part));
        }
    }
}

/// A leaf's absolute maximum as a percentage of its absolute parent's. Where the parent has none, that is 0 / 0.
fn measure_maximum(config: &Config, sizing: &Sizing, parent: &Queue, share: &mut Share) {
    let (calculator, nothing) = (config.calculator(), config.cluster.types.zero());
    let above = parent.share(&share.label).and_then(|it| it.ceiling.as_ref()).map_or(&nothing, |it| &it.value);
    let own = calculator.least(&sizing.cluster, share.maximum.resources.as_deref().unwrap_or(above), above);
    share.maximum.percent = calculator.divide(config.release, &sizing.cluster, &own, above) * 100.0;
}

/// Works a leaf's percentages out from the resources in its template, where Hadoop expects some and there are none.
pub(super) fn drop_percentages(config: &Config, sizing: &Sizing, leaf: &mut Queue) {
    let parent = config.parent(leaf).filter(|parent| !leaf.is_absolute && config.ignores_percent_template(parent));
    let Some(parent) = parent else { return };
    for share in &mut leaf.shares {
        share.capacity.percent = 0.0;
        measure_maximum(config, sizing, parent, share);
    }
}

fn reread_leaves<'c>(config: &'c Config, statuses: &'c [Status]) -> impl Iterator<Item = &'c Queue> {
    let is_managed = |queue: &Queue| config.parent(queue).is_some_and(|parent| parent.kind.value == QueueKind::Managed);
    config
        .queues
        .iter()
        .filter(move |queue| queue.is_created && statuses[queue.id.index()].was_reread && is_managed(queue))
}

/// In a refresh, a managed parent takes all its capacity back, and hands it to the leaves that have applications,
/// oldest first. Nothing is sized yet, so a parent whose share comes from its size has nothing to hand out.
pub(super) fn entitle_busy_leaves(old: &Config, config: &mut Config, statuses: &[Status], totals: &Totals, uses: Uses) {
    let unused = Use::default();
    let use_of = |queue: QueueId| uses.get(statuses[queue.index()].serial).unwrap_or(&unused);
    let mut leaves: Vec<_> = reread_leaves(config, statuses).map(|leaf| (use_of(leaf.id).oldest, leaf.id)).collect();
    leaves.sort();
    for (_, id) in &leaves {
        config.queues[id.index()].shares.iter_mut().for_each(|share| share.grant = Grant::Revoked);
    }
    let sizing = Sizing::new(config, totals);
    for (oldest, id) in leaves {
        let mut leaf = config[id].clone();
        drop_percentages(config, &sizing, &mut leaf);
        if oldest.is_some_and(|app| !app.is_parked) {
            entitle(config, &sizing, &mut leaf, Grant::Revoked);
        }
        fix_figures(config, &sizing, &mut leaf);
        if !config.cluster.legacy_mode {
            // An entitlement in one partition brings back the vectors of all.
            if leaf.shares.iter().any(|share| share.grant == Grant::Given) {
                let revoked = leaf.shares.iter_mut().filter(|share| share.grant == Grant::Revoked);
                revoked.for_each(|share| share.grant = Grant::Denied);
            }
            if let Some(parent) = old.at_path(&leaf.path).and_then(|it| old.parent(it)).filter(|it| it.is_absolute) {
                let revoked = leaf.shares.iter_mut().filter(|share| share.grant == Grant::Revoked);
                revoked.for_each(|share| measure_maximum(old, &sizing, parent, share));
            }
        }
        // Taking the capacity away writes the maximum in each partition that the parent has had to do with over the
        // default partition's, and only a new entitlement mends that.
        let Some(parent) = config.parent(&leaf) else { continue };
        let mut labels: Vec<&str> = parent.shares.iter().map(|share| share.label.as_str()).collect();
        labels.extend(use_of(parent.id).labels.iter().map(String::as_str).filter(|it| parent.share(it).is_none()));
        let most = labels.len();
        let last = labels.into_iter().max_by_key(|label| java::bucket(java::hash(label), most));
        let maximum = last.and_then(|label| leaf.share(label)).map(|share| share.maximum.clone()).unwrap_or_default();
        if let Some(share) = leaf.shares.first_mut().filter(|share| share.grant == Grant::Revoked) {
            share.maximum = maximum;
        }
        config.queues[id.index()] = leaf;
    }
}

impl Live<'_> {
    /// Before 3.4, a leaf that a refresh entitles is sized there and then. Returns their serial numbers.
    pub fn size_entitled_leaves(&mut self, sizing: &Sizing) -> Vec<usize> {
        let is_entitled = |leaf: &&Queue| leaf.shares.iter().any(|share| share.grant == Grant::Given);
        let leaves = reread_leaves(&self.config, &self.statuses).filter(is_entitled);
        let leaves: Vec<QueueId> = leaves.map(|leaf| leaf.id).collect();
        for &id in &leaves {
            let mut parts = std::mem::take(&mut self.config.queues[id.index()].earlier_parts);
            for (label, part) in &mut parts {
                if self.config[id].share(label).is_some_and(|share| share.grant == Grant::Given) {
                    *part = sizing.part(&self.config[id], label).clone();
                    part.size_by_shares(sizing.total(label));
                }
            }
            self.config.queues[id.index()].earlier_parts = parts;
        }
        leaves.into_iter().map(|id| self.serial(id)).collect()
    }
}

impl Config {
    /// Whether a managed parent takes its leaves' capacities only from absolute resources in its template.
    pub fn ignores_percent_template(&self, parent: &Queue) -> bool {
        parent.is_absolute && self.cluster.legacy_mode && self.profile.absolute_parent_ignores_percent_template()
    }

    /// The part of its parent that a managed parent's leaf is meant to have, whether it got that or not.
    pub fn template_fraction(&self, sizing: &Sizing, leaf: &Queue, label: &str) -> f32 {
        let Some(capacity) = leaf.share(label).map(|share| &share.capacity) else { return 0.0 };
        let above = self.parent(leaf).and_then(|parent| parent.share(label)?.capacity.resources.as_ref());
        match capacity.resources.as_ref().zip(above) {
            Some((own, above)) => self.calculator().divide(self.release, &sizing.cluster, own, above),
            None => capacity.fraction(),
        }
    }
}
