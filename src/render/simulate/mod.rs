//! The output of `simulate`: a `text` report, the `trace`, `csv`, `json`, `html`, and two runs `against` each other.

pub mod against;
pub mod csv;
pub mod html;
pub mod json;
pub mod text;
pub mod trace;
mod waits;

use super::table;
use crate::engine::{Allocation, Engine, EngineView, Usage};

/// A run that is over.
pub struct Played<'w> {
    /// The scenario or the configuration, as the operator named it.
    pub name: String,
    pub engine: Engine<'w>,
    /// `None` unless the JSON document is to list them.
    pub allocations: Option<Vec<Allocation>>,
    pub usage: Usage,
    /// Kept only for a page.
    pub history: html::History,
    /// `None` when no second was played.
    pub last: Option<u32>,
}

impl Played<'_> {
    pub fn view(&self) -> EngineView<'_> {
        self.engine.view()
    }
}
