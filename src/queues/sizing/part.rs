//! A queue's shares and sizes in one partition.

use std::ops::{Deref, DerefMut};

use super::fractions::Fractions;
use crate::hadoop::{ResourceTypes, Resources};
use crate::queues::Config;

/// A queue's part of one partition.
#[derive(Clone, Debug)]
pub struct Part {
    pub fractions: Fractions,
    pub guaranteed: Resources,
    pub maximum: Resources,
}

impl Deref for Part {
    type Target = Fractions;

    fn deref(&self) -> &Fractions {
        &self.fractions
    }
}

impl DerefMut for Part {
    fn deref_mut(&mut self) -> &mut Fractions {
        &mut self.fractions
    }
}

impl Part {
    pub(in crate::queues) fn without_sizes(fractions: Fractions, types: &ResourceTypes) -> Self {
        Self { fractions, guaranteed: types.zero(), maximum: types.zero() }
    }

    /// The sizes that its shares come to in a partition of `total`.
    pub(in crate::queues) fn size_by_shares(&mut self, total: &Resources) {
        self.guaranteed = total.times(self.absolute_capacity);
        self.maximum = total.times(self.absolute_maximum);
    }

    /// Root is guaranteed the whole partition, and may use it.
    pub(super) fn take_all(&mut self, total: &Resources) {
        self.guaranteed = total.clone();
        self.maximum = total.clone();
    }

    /// Works the shares of the parent back from the sizes, measured against `cluster`.
    pub(super) fn derive_shares(&mut self, config: &Config, cluster: &Resources, parent: &Self) {
        let divide = |part, whole| match config.calculator().divide(config.profile, cluster, part, whole) {
            share if share.is_infinite() && config.profile.zeroes_infinite_shares() => 0.0,
            share => share,
        };
        self.fractions.capacity = divide(&self.guaranteed, &parent.guaranteed);
        self.fractions.maximum_capacity = divide(&self.maximum, &parent.maximum);
    }
}
