//! How a managed parent hands its capacity to its leaves. In each partition a leaf gets the whole of the template's
//! capacity, or none.
//!
//! Hadoop: `GuaranteedOrZeroCapacityOverTimePolicy`.

use super::Live;
use super::tree::Tree;
use super::uses::{Use, Uses};
use crate::algorithms::sort;
use crate::hadoop::{OwnedPartition, Partition, java};
use crate::queues::sizing::{self, Entitlement, QueueHistory};
use crate::queues::{Config, Limits, Part, Queue, QueueId, Share, Sizing, Totals, Uncreated};

/// A leaf whose capacity is being decided. The tree has it only afterwards.
pub(super) struct ManagedLeaf<'a> {
    tree: &'a Tree<'a>,
    sizing: &'a Sizing,
    parent: &'a Queue,
    pub queue: Queue,
    pub history: QueueHistory,
}

impl<'a> ManagedLeaf<'a> {
    /// Hadoop: `ManagedParentQueue.addChildQueue`.
    pub fn create(tree: &'a Tree, sizing: &'a Sizing, parent: &'a Queue, queue: Queue) -> Result<Self, Uncreated> {
        let mut leaf = Self { tree, sizing, parent, queue, history: QueueHistory::default() };
        leaf.drop_ignored_percentages();
        if parent.rejects_when_full && leaf.overdraws_parent() {
            return Err(Uncreated::ParentFull);
        }
        leaf.entitle(Entitlement::Denied);
        leaf.fix_figures();

        Ok(leaf)
    }

    fn entitlement(&self, share: &Share) -> Entitlement {
        self.history.share(&share.label).entitlement
    }

    /// Under an absolute parent Hadoop works the percentages out from the template's resources, even if it has none
    /// (`accepted/percent-template-under-absolute-parent`). A refresh reads the template before the parent's new capacity,
    /// so the form that the parent had until then decides (`refresh/managed-parent-absolute-to-percent`).
    fn drop_ignored_percentages(&mut self) {
        let config = &self.tree.config;
        let history = self.tree.history.of(self.parent.id);
        let is_absolute = history.was_absolute.unwrap_or(self.parent.is_absolute);
        if self.queue.is_absolute || !config.ignores_percent_template(is_absolute) {
            return;
        }
        for share in &mut self.queue.shares {
            share.capacity.percent = 0.0;
            if !self.parent.is_absolute && history.share(&share.label).had_ceiling {
                share.maximum.percent = 100.0;
            } else {
                measure_maximum(config, self.sizing, self.parent, share);
            }
        }
    }

    /// The fraction of the partition that the parent counts each of its leaves as.
    fn counted_as(&self, label: &Partition) -> f32 {
        let Tree { config, history, .. } = self.tree;
        let of_parent = if config.profile.measures_template_by_current_share() {
            self.sizing.part(self.parent, label).absolute_capacity
        } else {
            // A refresh reads the template before it reads the parent's new capacity
            // (`refresh/managed-parent-shrinks`).
            let earlier = history.of(self.parent.id).share(label).earlier_capacity;
            earlier.unwrap_or_else(|| {
                sizing::before_sizing(config, history, label)[self.parent.id.index()].absolute_capacity
            })
        };
        config.template_fraction(self.sizing, &self.queue, label) * of_parent
    }

    fn overdraws_parent(&self) -> bool {
        let capacity = |queue| self.sizing.part(queue, Partition::DEFAULT).absolute_capacity;
        self.counted_as(Partition::DEFAULT) + self.tree.config.children(self.parent).map(capacity).sum::<f32>()
            > capacity(self.parent)
    }

    /// Gives the leaf the template's capacity in each partition where the parent has that much left.
    fn entitle(&mut self, otherwise: Entitlement) {
        let Tree { config, history, .. } = self.tree;
        let leeway = if config.profile.has_wide_leeway() { 0.001 } else { 0.0001 };
        for Share { label, .. } in &self.queue.shares {
            let each = self.counted_as(label);
            let all = self.sizing.part(self.parent, label).absolute_capacity;
            let siblings = config.children(self.parent).filter(|sibling| sibling.share(label).is_some());
            let shares = siblings.map(|sibling| history.of(sibling.id).share(label));
            let entitled = shares.filter(|share| share.entitlement == Entitlement::Given);
            // A refresh counts how many leaves fit, where a creation adds up what has been given away.
            let is_left = match otherwise {
                Entitlement::Revoked => each > 0.0 && (entitled.count() as f32) < ((all + leeway) / each).floor(),
                _ => all - entitled.map(|share| share.counted_as).sum::<f32>() + leeway >= each,
            };
            let own = self.history.share_mut(label);
            own.entitlement = if is_left { Entitlement::Given } else { otherwise };
            own.counted_as = each;
        }
    }

    /// Older releases work out a leaf's application limit and shares only now, from what its parent has at this moment.
    fn fix_figures(&mut self) {
        let config = &self.tree.config;
        if !config.profile.limits_applications_when_sized()
            && let Some(limit) = Limits::of(config, self.sizing, &self.queue).map(|limits| limits.applications())
            && let Some(leaf) = &mut self.queue.leaf
        {
            leaf.applications.value = limit;
        }
        if !config.profile.updates_shares_when_sized() && self.history.earlier_parts.is_empty() {
            self.history.keeps_shares = true;
            for share in &self.queue.shares {
                let fractions = self.history.fractions(share, Some(self.sizing.part(self.parent, &share.label)));
                let mut part = Part::without_sizes(fractions, &config.cluster.types);
                part.size_by_shares(self.sizing.total(&share.label));
                self.history.earlier_parts.push((share.label.clone(), part));
            }
        }
    }

    /// Outside legacy mode, an entitlement in one partition brings back the leaf's vectors in all of them
    /// (`refresh/managed-leaf-entitled-in-a-label-only`).
    fn restore_vectors(&mut self) {
        if !self.queue.shares.iter().any(|share| self.entitlement(share) == Entitlement::Given) {
            return;
        }
        for share in &self.queue.shares {
            let entitlement = &mut self.history.share_mut(&share.label).entitlement;
            if *entitlement == Entitlement::Revoked {
                *entitlement = Entitlement::Denied;
            }
        }
    }

    /// Outside legacy mode, a leaf without its capacity has the maximum that its old absolute parent made of it
    /// (`refresh/managed-parent-absolute-in-vector-mode`).
    fn measure_revoked_maximums(&mut self, old: &Config) {
        let old_parent = old.at_path(&self.queue.path).and_then(|leaf| old.parent(leaf));
        let Some(old_parent) = old_parent.filter(|parent| parent.is_absolute) else { return };
        for share in &mut self.queue.shares {
            if self.history.share(&share.label).entitlement == Entitlement::Revoked {
                measure_maximum(old, self.sizing, old_parent, share);
            }
        }
    }

    /// When Hadoop takes the capacity away, it goes through the partitions that the parent has keys for or has used,
    /// and writes each one's maximum over the default partition's. So the last in its hash order stays, until the leaf
    /// is given its capacity again (`refresh/managed-parent-that-borrowed-a-label`).
    fn overwrite_default_maximum(&mut self, used_by_parent: &[OwnedPartition]) {
        if self.queue.shares.first().is_none_or(|share| self.entitlement(share) != Entitlement::Revoked) {
            return;
        }
        let mut labels: Vec<&Partition> = self.parent.shares.iter().map(|share| &*share.label).collect();
        labels.extend(used_by_parent.iter().map(|label| &**label).filter(|label| self.parent.share(label).is_none()));
        let count = labels.len();
        let last = labels.into_iter().max_by_key(|label| java::bucket(java::hash(label.as_str()), count));
        let maximum = last.and_then(|label| self.queue.share(label)).map(|share| share.maximum.clone());
        self.queue.shares[0].maximum = maximum.unwrap_or_default();
    }
}

/// Sets a leaf's maximum to a percentage of its parent's absolute one. Where the parent has none, that is 0 / 0.
fn measure_maximum(config: &Config, sizing: &Sizing, parent: &Queue, share: &mut Share) {
    let calculator = config.calculator();
    let nothing = config.cluster.types.zero();
    let above = parent.share(&share.label).and_then(|it| it.ceiling.as_ref()).map_or(&nothing, |it| &it.value);
    let own = calculator.least(&sizing.cluster, share.maximum.resources.as_deref().unwrap_or(above), above);
    share.maximum.percent = calculator.divide(config.profile, &sizing.cluster, &own, above) * 100.0;
}

/// The leaves of managed parents that the last refresh came to.
fn reread_leaves(tree: &Tree) -> Vec<QueueId> {
    let leaves = tree.config.queues.iter().filter(|queue| tree.config.is_managed_leaf(queue));
    leaves.map(|leaf| leaf.id).filter(|&leaf| tree.was_reread(leaf)).collect()
}

/// In a refresh, a managed parent takes all its capacity back, and hands it to the leaves that have applications,
/// oldest first. Nothing is sized yet, so a parent whose share comes from its size has nothing to hand out.
///
/// Hadoop: `ManagedParentQueue.reinitialize`.
pub(super) fn entitle_busy_leaves(tree: &mut Tree, old: &Config, totals: &Totals, uses: Uses) {
    let unused = Use::default();
    let use_of = |serial: usize| uses.get(serial).unwrap_or(&unused);
    let mut leaves = reread_leaves(tree);
    sort::by_key(&mut leaves, |&leaf| use_of(tree.serial(leaf)).oldest);
    for &leaf in &leaves {
        for share in &tree.config[leaf].shares {
            tree.history.of_mut(leaf).share_mut(&share.label).entitlement = Entitlement::Revoked;
        }
    }
    let sizing = &tree.sizing(totals);
    for id in leaves {
        let queue = tree.config[id].clone();
        let Some(parent) = tree.config.parent(&queue) else { continue };
        let mut leaf = ManagedLeaf { tree, sizing, parent, queue, history: tree.history.of(id).clone() };
        leaf.drop_ignored_percentages();
        if use_of(tree.serial(id)).oldest.is_some_and(|app| !app.is_parked) {
            leaf.entitle(Entitlement::Revoked);
        }
        leaf.fix_figures();
        if !tree.config.cluster.legacy_mode {
            leaf.restore_vectors();
            leaf.measure_revoked_maximums(old);
        }
        leaf.overwrite_default_maximum(&use_of(tree.serial(parent.id)).labels);

        let ManagedLeaf { queue, history, .. } = leaf;
        tree.config.queues[id.index()] = queue;
        *tree.history.of_mut(id) = history;
    }
}

impl Live<'_> {
    /// Sizes the leaves that the last refresh has entitled, ahead of all other queues. Returns their serial numbers.
    pub fn size_entitled_leaves(&mut self, sizing: &Sizing) -> Vec<usize> {
        let mut serials = Vec::new();
        for id in reread_leaves(self) {
            let leaf = &self.config[id];
            let is_entitled = |label: &Partition| leaf.share(label).is_some() && !self.is_withheld(id, label);
            if !leaf.shares.iter().any(|share| is_entitled(&share.label)) {
                continue;
            }
            let mut parts = self.history.of(id).earlier_parts.clone();
            for (label, part) in parts.iter_mut().filter(|(label, _)| is_entitled(label)) {
                *part = sizing.part(leaf, label).clone();
                part.size_by_shares(sizing.total(label));
            }
            self.tree.history.of_mut(id).earlier_parts = parts;
            serials.push(self.serial(id));
        }
        serials
    }
}
