//! Every queue's shares of a partition by percentages alone, as Hadoop has them once it has read the queues.

use super::fractions::Fractions;
use super::history::History;
use crate::hadoop::{Partition, java};
use crate::queues::{Config, Share};

/// For a configuration that has just been loaded. They are in the order of [`Config::queues`].
pub fn as_configured(config: &Config, label: &Partition) -> Vec<Fractions> {
    before_sizing(config, &History::at_start(config), label)
}

pub fn before_sizing(config: &Config, history: &History, label: &Partition) -> Vec<Fractions> {
    let mut all: Vec<Fractions> = Vec::with_capacity(config.queues.len());
    for queue in &config.queues {
        let parent = queue.parent.map(|parent| &all[parent.index()]);
        let past = history.of(queue.id);
        let written = |share: &Share| {
            let mut own = past.fractions(share, parent);
            if config.cluster.legacy_mode {
                // Hadoop takes the greater of the percentage and a weight that it has never cleared
                // (`refresh/managed-leaf-counts-at-its-old-weight`).
                own.place_under(parent, java::max(own.capacity, past.share(label).earlier_weight));
            }
            own
        };
        let kept = past.earlier_part(label).filter(|_| history.keeps_shares(config, queue)).map(|part| part.fractions);
        all.push(kept.or_else(|| queue.share(label).map(written)).unwrap_or_default());
    }
    all
}
