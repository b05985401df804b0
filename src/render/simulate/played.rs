//! A run that is over, with what was noted while it went on.

use super::history::History;
use crate::engine::{Allocation, Engine, EngineView, Usage};

pub struct Played<'w> {
    /// The scenario or the configuration, as the operator named it.
    pub name: String,
    pub engine: Engine<'w>,
    /// `None` unless the JSON document is to list them.
    pub allocations: Option<Vec<Allocation>>,
    pub usage: Usage,
    /// Kept only for a page.
    pub history: History,
    /// `None` when no second was played.
    pub last: Option<u32>,
}

impl Played<'_> {
    pub fn view(&self) -> EngineView<'_> {
        self.engine.view()
    }
}
