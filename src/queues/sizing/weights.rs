//! Weights in legacy mode.

use std::collections::HashMap;

use crate::hadoop::Partition;
use crate::queues::{Config, Queue, QueueId};

/// Each child's weight as a fraction of its siblings' together; `None` where the children have no weights.
pub fn normalized<'c>(config: &'c Config, parent: &Queue, label: &'c Partition) -> Option<impl Fn(&Queue) -> f32 + 'c> {
    parent.share(label)?;
    let weight = move |child: &Queue| child.share(label)?.capacity.weight;
    let all: f32 = config.children(parent).filter_map(weight).sum();
    (all > 1e-6).then_some(move |child: &Queue| weight(child).map_or(0.0, |own| own / all))
}

/// [`normalized`] for the whole tree, by queue and label.
pub fn normalized_weights(config: &Config) -> HashMap<(QueueId, &Partition), f32> {
    let mut all = HashMap::new();
    for parent in &config.queues {
        for share in &parent.shares {
            if let Some(weight) = normalized(config, parent, &share.label) {
                all.extend(config.children(parent).map(|child| ((child.id, &*share.label), weight(child))));
            }
        }
    }
    all
}
