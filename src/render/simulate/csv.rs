//! `simulate --format csv`: a row for a queue and partition at the first second, the last, and each in which it changed.

use std::collections::HashMap;

use crate::engine::{EngineView, PartitionId, QueueSerial};
use crate::render::sheet::{self, as_text};

const AMOUNTS: [&str; 5] = ["used", "pending", "reserved", "guaranteed", "maximum"];

#[derive(Default)]
pub struct Series {
    /// For each queue and partition, its last row and the second of that.
    last: HashMap<(QueueSerial, PartitionId), (u32, Vec<i64>)>,
    rows: Vec<Vec<String>>,
}

impl Series {
    pub fn new(engine: EngineView) -> Self {
        let names = engine.config().cluster.types.names();
        let amounts = AMOUNTS.iter().flat_map(|amount| names.iter().map(move |name| format!("{amount}_{name}")));
        let header = ["second", "queue", "partition"].map(String::from).into_iter().chain(amounts);
        Self { rows: vec![header.collect()], ..Self::default() }
    }

    pub fn observe(&mut self, engine: EngineView, queue: QueueSerial, second: u32, is_last: bool) {
        let state = engine.queue(queue);
        for partition in engine.partitions().filter(|partition| partition.is_declared) {
            let at = partition.id;
            let account = engine.account(queue, at);
            let figures: Vec<i64> =
                [account.used, account.pending, account.reserved, account.guaranteed, account.maximum]
                    .into_iter()
                    .flat_map(|it| it.iter().copied())
                    .collect();
            if self.last.get(&(queue, at)).is_none_or(|(then, old)| *old != figures || is_last && *then != second) {
                let names = [second.to_string(), as_text(state.path), as_text(partition.name.as_str())];
                self.rows.push(names.into_iter().chain(figures.iter().map(i64::to_string)).collect());
                self.last.insert((queue, at), (second, figures));
            }
        }
    }

    /// The rows since the last call.
    pub fn take(&mut self) -> String {
        sheet::csv(self.rows.drain(..))
    }
}
