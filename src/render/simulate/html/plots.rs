//! A run's curves as plots of use over time.

use super::axis;
use crate::engine::{PartitionId, QueueSerial};
use crate::render::html::plots::{Levels, TimeAxis, Use};
use crate::render::simulate::played::Played;

const COLUMNS: usize = 200;

/// One for each partition and resource of which anything was used.
pub fn uses(played: &Played, length: u32) -> Vec<Use> {
    let mut all: Vec<_> = played.history.curves.keys().map(|&(partition, resource, _)| (partition, resource)).collect();
    all.dedup();
    all.into_iter().filter_map(|(partition, resource)| use_of(played, partition, resource, length)).collect()
}

fn use_of(played: &Played, partition: PartitionId, resource: usize, length: u32) -> Option<Use> {
    let engine = played.view();
    let columns = COLUMNS.min(length as usize);
    let last_second = length - 1;
    let mut root = None;
    let mut leaves = Vec::new();
    for (&(.., queue), curves) in played
        .history
        .curves
        .range((partition, resource, QueueSerial::ROOT)..(partition, resource + 1, QueueSerial::ROOT))
    {
        let levels = Levels {
            name: engine.queue(queue).path,
            used: curves.used.levels(last_second, columns),
            guaranteed: curves.guaranteed.levels(last_second, columns),
        };
        if queue == QueueSerial::ROOT {
            root = Some(levels);
        } else {
            leaves.push(levels);
        }
    }
    let time = TimeAxis { ticks: &|parts| axis::ticks(last_second, if parts == 1 { 1 } else { parts * 2 }), gaps: &[] };
    Use::new(engine.config(), engine.partition(partition).name, resource, &root?, leaves, time)
}
