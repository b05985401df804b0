//! How far an AM has come with requests that it makes in stages.

use crate::engine::ids::{AskId, Table};

#[derive(Clone, Default)]
pub struct Pace {
    /// For each of the submission's requests.
    pub phases: Table<AskId, Progress>,
    /// The second up to which work has been counted.
    pub counted_until: u32,
    /// When the AM unregisters, once its last container has completed.
    pub ends_at: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Progress {
    /// Too few containers have completed.
    #[default]
    Uncued,
    DueAt(u32),
    /// Its containers do this stretch of its work, and have done so many seconds of it.
    Working {
        stretch: usize,
        done: u64,
    },
    /// There is nothing more to time: its containers end by themselves, or its work is done.
    Free,
}

impl Progress {
    pub fn is_due(self) -> bool {
        matches!(self, Self::Working { .. } | Self::Free)
    }
}
