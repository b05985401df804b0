//! The output of `usage`. `text` and `html` show the same `tables`, `findings` and `notes`; `json` and `csv` have the
//! figures themselves.

pub mod csv;
mod findings;
pub mod html;
pub mod json;
pub mod notes;
mod tables;
pub mod text;
mod words;

use crate::usage::Report;

/// A report, with what the command line knows of it.
pub struct Reported<'a> {
    pub report: &'a Report<'a>,
    /// The configuration, as the operator named it.
    pub name: &'a str,
    /// The words that give another command the same configuration and nodes.
    pub input: String,
    /// Those that give it the same work.
    pub workload: String,
    /// What the readers of the files have left out or assumed.
    pub remarks: &'a [String],
}
