//! The output of `explain`, as `text` or `json`.

mod action;
pub mod json;
pub mod text;

use crate::explain::{Explanation, Group};
use crate::hadoop::Release;

pub struct Answer {
    /// The scenario, the URL or the pasted file.
    pub source: String,
    /// `None` where nothing was replayed.
    pub release: Option<Release>,
    pub at: Option<u32>,
    pub subject: Subject,
    /// What was assumed, or cannot be known.
    pub unknown: Vec<String>,
}

pub enum Subject {
    One(Box<Explanation>),
    /// With how many applications are unfinished.
    All(Vec<Group>, usize),
}
