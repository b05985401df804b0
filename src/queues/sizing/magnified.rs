//! Sizes with the fractions that Hadoop rounds away.

use super::Sizing;
use crate::hadoop::Resources;
use crate::queues::{Config, Totals};

/// One vcore or MB becomes this many, so a fraction of one is kept to the precision of a 32-bit float.
const FACTOR: i64 = 1 << 24;
/// An amount that stands for "no limit" is held to this, which leaves room for sums.
const MOST: i64 = 1 << 58;

impl Sizing {
    /// The sizing of the same queues with the cluster and every absolute amount magnified alike. Its amounts mean nothing
    /// by themselves, but the ratio of two of them is free of Hadoop's rounding to whole vcores and MB.
    pub fn magnified(&self, config: &Config) -> Self {
        let magnify = |amounts: &Resources| amounts.map(|amount| amount.saturating_mul(FACTOR).min(MOST));
        let mut config = config.clone();
        for share in config.queues.iter_mut().flat_map(|queue| &mut queue.shares) {
            for capacity in [&mut share.capacity, &mut share.maximum] {
                if let Some(amounts) = &mut capacity.resources {
                    **amounts = magnify(amounts);
                }
                if let Some(vector) = &mut capacity.vector {
                    vector.change_absolute_amounts(|amount| (amount * FACTOR as f64).min(MOST as f64));
                }
            }
            if let Some(ceiling) = &mut share.ceiling {
                ceiling.value = magnify(&ceiling.value);
            }
        }
        let totals: Totals = self.totals().into_iter().map(|(label, total)| (label, magnify(&total))).collect();
        Self::new(&config, &totals)
    }
}
