//! What the capacity in a managed parent's template comes to.

use super::{Config, Queue, Sizing};
use crate::hadoop::Partition;

impl Config {
    /// Whether a managed parent takes its leaves' capacities only from absolute resources in its template.
    pub fn ignores_percent_template(&self, is_parent_absolute: bool) -> bool {
        is_parent_absolute && self.cluster.legacy_mode && self.profile.absolute_parent_ignores_percent_template()
    }

    /// The part of its parent that a managed parent's leaf is meant to have, whether it got that or not.
    pub fn template_fraction(&self, sizing: &Sizing, leaf: &Queue, label: &Partition) -> f32 {
        let Some(capacity) = leaf.share(label).map(|share| &share.capacity) else { return 0.0 };
        let above = self.parent(leaf).and_then(|parent| parent.share(label)?.capacity.resources.as_ref());
        match capacity.resources.as_ref().zip(above) {
            Some((own, above)) => self.calculator().divide(self.profile, &sizing.cluster, own, above),
            None => capacity.fraction(),
        }
    }
}
