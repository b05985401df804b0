//! A run that is over, with what was noted while it went on.

use super::history::History;
use crate::engine::{Allocation, Engine, EngineView, Usage};
use crate::hadoop::Resources;

pub struct Played<'w> {
    /// The scenario or the configuration, as the operator named it.
    pub name: String,
    pub engine: Engine<'w>,
    /// `None` unless the JSON document is to list them.
    pub allocations: Option<Vec<Allocation>>,
    pub usage: Usage,
    pub history: History,
    /// The nodes after the first second.
    pub first_nodes: Option<Roster>,
    /// Why it cannot be told whether this run's ACLs let in the work of the one that it is held against.
    pub doubt: Option<String>,
    /// `None` when no second was played.
    pub last: Option<u32>,
}

impl Played<'_> {
    pub fn view(&self) -> EngineView<'_> {
        self.engine.view()
    }
}

/// The nodes that are in service at one moment.
#[derive(PartialEq)]
pub struct Roster {
    pub(super) count: usize,
    pub(super) total: Resources,
}

impl Roster {
    /// A node that has left a recording stays in the engine with no size, so that its containers can end.
    pub fn of(engine: EngineView) -> Self {
        let count = engine.nodes().filter(|node| node.is_live && !node.total.is_zero()).count();
        Self { count, total: engine.sizing().cluster.clone() }
    }
}
