//! The output of `check`.

pub mod json;
pub mod text;

use crate::hadoop::Release;
use crate::input::Input;
use crate::lint::Verdict;

/// One input, judged.
pub struct Checked {
    pub input: Input,
    pub verdicts: Vec<Verdict>,
    /// When no release was chosen: the others, and whether each would load it.
    pub others: Vec<(Release, bool)>,
}
