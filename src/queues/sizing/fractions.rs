//! A queue's shares of a partition, which Hadoop knows before it knows any node.

use crate::hadoop::java;
use crate::queues::config::Grant;
use crate::queues::{Config, Queue, Share};

/// In 32-bit floats, as Hadoop keeps them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fractions {
    /// Of the parent's guarantee. It stays 0 for a weight in legacy mode.
    pub capacity: f32,
    /// Of the parent's maximum.
    pub maximum_capacity: f32,
    pub absolute_capacity: f32,
    pub absolute_maximum: f32,
}

impl Fractions {
    /// The percentages as written.
    pub fn of_share(share: &Share, parent: Option<&Self>) -> Self {
        let mut own = Self {
            capacity: if share.grant == Grant::Given { share.booked.unwrap_or(share.capacity.fraction()) } else { 0.0 },
            maximum_capacity: share.maximum.fraction(),
            ..Self::default()
        };
        own.place_under(parent, own.capacity);
        own
    }

    /// Turns shares of the parent into shares of the partition. One that is not positive leaves the old figure.
    ///
    /// Hadoop: `CSQueueUtils.updateAbsoluteCapacitiesByNodeLabels`.
    pub(super) fn place_under(&mut self, parent: Option<&Self>, capacity: f32) {
        if capacity > 0.0 {
            self.absolute_capacity = capacity * parent.map_or(1.0, |parent| parent.absolute_capacity);
        }
        if self.maximum_capacity > 0.0 {
            self.absolute_maximum = self.maximum_capacity * parent.map_or(1.0, |parent| parent.absolute_maximum);
        }
    }
}

/// Every queue's shares of a partition, by percentages alone, as Hadoop has them while it loads.
pub fn as_configured(config: &Config, label: &str) -> Vec<Fractions> {
    let mut all: Vec<Fractions> = Vec::with_capacity(config.queues.len());
    for queue in &config.queues {
        let parent = queue.parent.map(|parent| &all[parent.index()]);
        let written = |share: &Share| {
            let mut own = Fractions::of_share(share, parent);
            if config.cluster.legacy_mode {
                own.place_under(parent, java::max(own.capacity, share.earlier_weight));
            }
            own
        };
        let kept = queue.earlier_part(label).filter(|_| are_kept(config, queue)).map(|part| part.fractions);
        all.push(kept.or_else(|| queue.share(label).map(written)).unwrap_or_default());
    }
    all
}

/// From 3.4 the shares are worked out again with the sizes.
pub(super) fn are_kept(config: &Config, queue: &Queue) -> bool {
    queue.keeps_shares && (config.keeps_sizes || !config.profile.updates_shares_when_sized())
}
