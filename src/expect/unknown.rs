//! Where a run rests on applications that are known only by their totals.

use std::collections::HashMap;

use crate::cluster::traces::HARMLESS_SHARE;
use crate::engine::EngineView;
use crate::queues::lineage;

/// The paths of the queues whose figures are only bounds and estimates. `last` is the last second played.
pub fn queues_of_unknown_demand(engine: EngineView<'_>, last: u32) -> Vec<&str> {
    if engine.apps().all(|app| !app.submission.is_demand_unknown) {
        return Vec::new();
    }
    let mut seconds = HashMap::<&str, (f64, f64)>::new();
    for app in engine.apps() {
        let end = app.finished_at.unwrap_or(last);
        let ran = f64::from(app.started_at.map_or(0, |start| end.saturating_sub(start)) + 1);
        for path in lineage(engine.queue(app.queue).path) {
            let (unknown, all) = seconds.entry(path).or_default();
            *unknown += if app.submission.is_demand_unknown { ran } else { 0.0 };
            *all += ran;
        }
    }
    let is_spoilt = |path: &&str| seconds.get(path).is_some_and(|&(unknown, all)| unknown > all * HARMLESS_SHARE);
    engine.queues().map(|queue| queue.path).filter(is_spoilt).collect()
}
