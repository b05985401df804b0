//! A queue's shares of a partition, which Hadoop knows before it knows any node.

use crate::queues::Share;

/// They are 32-bit floats, as Hadoop's `QueueCapacities` keeps them.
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
        Self::with_capacity(share.capacity.fraction(), share, parent)
    }

    /// As [`Self::of_share`], with another capacity than the one that is written.
    pub(super) fn with_capacity(capacity: f32, share: &Share, parent: Option<&Self>) -> Self {
        let mut own = Self { capacity, maximum_capacity: share.maximum.fraction(), ..Self::default() };
        own.place_under(parent, capacity);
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
