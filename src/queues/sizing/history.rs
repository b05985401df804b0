//! What a running ResourceManager remembers, beyond its settings, that sizes and limits depend on.
//!
//! Hadoop keeps a queue's figures in fields that it overwrites at different moments, and some that it never clears. So
//! a refreshed tree can differ from one that started on the same file. Only `live` writes a history. A configuration
//! that has just been loaded is sized with [`History::at_start`].

use super::fractions::Fractions;
use super::part::Part;
use crate::hadoop::{OwnedPartition, Partition, Resources};
use crate::queues::{Config, Queue, QueueId, Share};

#[derive(Clone, Debug)]
pub struct History {
    /// A refresh has read new settings, but the queues have not been sized since, so the old sizes hold
    /// (`refresh/refused-half-way-by-managed-parent`).
    pub keeps_sizes: bool,
    /// A node has left. From then on queues are sized even while the cluster has no node (`events/last-node-leaves`).
    pub has_lost_nodes: bool,
    /// Hadoop picks its way of working out shares at the start, and a refresh out of legacy mode does not change it
    /// (`refresh/legacy-to-vector-mode`).
    pub began_in_legacy_mode: bool,
    /// By id. Queues past the end have no history.
    queues: Vec<QueueHistory>,
}

#[derive(Clone, Debug, Default)]
pub struct QueueHistory {
    /// By label, its part before the last refresh or at its creation. Those sizes hold until it is sized again.
    pub earlier_parts: Vec<(OwnedPartition, Part)>,
    /// The last refresh skipped this queue, or a managed parent has just created it, so it keeps the shares in
    /// `earlier_parts` as well as the sizes.
    pub keeps_shares: bool,
    pub frozen: Option<Box<Frozen>>,
    /// A leaf's application limit for each user, before the refresh that read it last.
    pub earlier_per_user: Option<i32>,
    /// Whether it had absolute resources before the refresh that read it last.
    pub was_absolute: Option<bool>,
    /// By label. A label that is not here has no history.
    shares: Vec<(OwnedPartition, ShareHistory)>,
}

/// The figures of a leaf that sizing does not reach. A plan's leaf has them from a change of its share until the next
/// sizing (`booking/finished-in-a-lost-queue`), and an orphan has them for good.
#[derive(Clone, Debug)]
pub struct Frozen {
    pub guaranteed: Resources,
    pub maximum: Resources,
    pub applications: ApplicationLimits,
}

#[derive(Clone, Copy, Debug)]
pub struct ApplicationLimits {
    pub in_all: i32,
    pub per_user: i32,
}

/// The application limits that a leaf has from earlier, in the place of those that its settings would give.
#[derive(Clone, Copy, Debug)]
pub enum KeptLimits {
    Both(ApplicationLimits),
    /// A refresh has read the leaf and failed before it was sized. Its limit for all users is then as the file has it
    /// (`refresh/refused-half-way-by-managed-parent`).
    PerUser(i32),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ShareHistory {
    pub entitlement: Entitlement,
    /// The fraction of the partition that its managed parent counted it as, when it decided the entitlement.
    pub counted_as: f32,
    /// The fraction of its plan that the plan follower has given it.
    pub booked: Option<f32>,
    /// Its normalized weight before a refresh, which Hadoop keeps until new weights replace it
    /// (`refresh/weight-to-percent`).
    pub earlier_weight: f32,
    /// Its fraction of the partition before a refresh.
    pub earlier_capacity: Option<f32>,
    /// It had an absolute maximum before a refresh.
    pub had_ceiling: bool,
}

/// Whether a managed parent has given its leaf the template's capacity. Every other queue has its capacity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Entitlement {
    #[default]
    Given,
    /// None was left for it. That zeroes a percentage or absolute resources, but a vector still counts.
    Denied,
    /// A refresh took it back. That zeroes a percentage or a vector, but absolute resources still count.
    Revoked,
}

impl History {
    pub fn at_start(config: &Config) -> Self {
        Self {
            keeps_sizes: false,
            has_lost_nodes: false,
            began_in_legacy_mode: config.cluster.legacy_mode,
            queues: Vec::new(),
        }
    }

    /// The history of the cluster alone, for a tree that a refresh builds up anew.
    pub fn without_queues(&self) -> Self {
        Self { queues: Vec::new(), ..*self }
    }

    pub fn of(&self, queue: QueueId) -> &QueueHistory {
        static NONE: QueueHistory = QueueHistory {
            earlier_parts: Vec::new(),
            keeps_shares: false,
            frozen: None,
            earlier_per_user: None,
            was_absolute: None,
            shares: Vec::new(),
        };
        self.queues.get(queue.index()).unwrap_or(&NONE)
    }

    pub fn of_mut(&mut self, queue: QueueId) -> &mut QueueHistory {
        if self.queues.len() <= queue.index() {
            self.queues.resize_with(queue.index() + 1, QueueHistory::default);
        }
        &mut self.queues[queue.index()]
    }

    /// The absolute resources that a queue claims of its parent.
    pub fn claimed<'q>(&self, queue: &'q Queue, label: &Partition) -> Option<&'q Resources> {
        let resources = queue.share(label)?.capacity.resources.as_deref()?;
        (self.of(queue.id).share(label).entitlement != Entitlement::Denied).then_some(resources)
    }

    /// Whether a queue still has its earlier shares. A release that works shares out with the sizes keeps them only
    /// for as long as it keeps the sizes.
    pub(super) fn keeps_shares(&self, config: &Config, queue: &Queue) -> bool {
        self.of(queue.id).keeps_shares && (self.keeps_sizes || !config.profile.updates_shares_when_sized())
    }

    pub(super) fn kept_limits(&self, config: &Config, queue: &Queue) -> Option<KeptLimits> {
        let own = self.of(queue.id);
        if let Some(frozen) = &own.frozen {
            return Some(KeptLimits::Both(frozen.applications));
        }
        let awaits_sizing = self.keeps_sizes && config.profile.limits_applications_when_sized();
        own.earlier_per_user.filter(|_| awaits_sizing).map(KeptLimits::PerUser)
    }
}

impl QueueHistory {
    pub fn earlier_part(&self, label: &Partition) -> Option<&Part> {
        self.earlier_parts.iter().find(|(own, _)| own == label).map(|(_, part)| part)
    }

    pub fn share(&self, label: &Partition) -> ShareHistory {
        self.shares.iter().find(|(own, _)| own == label).map(|&(_, share)| share).unwrap_or_default()
    }

    pub fn share_mut(&mut self, label: &Partition) -> &mut ShareHistory {
        let at = self.shares.iter().position(|(own, _)| own == label).unwrap_or_else(|| {
            self.shares.push((label.to_owned(), ShareHistory::default()));
            self.shares.len() - 1
        });
        &mut self.shares[at].1
    }

    /// A share's percentages, with the capacity that its managed parent or its plan has given it.
    pub fn fractions(&self, share: &Share, parent: Option<&Fractions>) -> Fractions {
        let own = self.share(&share.label);
        let capacity = match own.entitlement {
            Entitlement::Given => own.booked.unwrap_or(share.capacity.fraction()),
            Entitlement::Denied | Entitlement::Revoked => 0.0,
        };
        Fractions::with_capacity(capacity, share, parent)
    }
}
