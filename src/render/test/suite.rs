//! The outcome of one scenario.

use std::path::{Path, PathBuf};

use super::cases::Case;
use crate::hadoop::Release;

/// One scenario on one release.
pub struct Suite {
    pub path: String,
    /// The scheduler's file that it ran on, unless it could not be played.
    pub cluster: Option<PathBuf>,
    pub instance: Option<String>,
    pub release: Release,
    /// The nodes that it was played without.
    pub lost: Option<String>,
    pub cases: Vec<Case>,
}

impl Suite {
    pub fn unplayable(path: &Path, why: String) -> Self {
        let cases = vec![Case::implied("the scenario can be played", "it is bad input", None, why)];
        Self {
            path: path.display().to_string(),
            cluster: None,
            instance: None,
            release: Release::default(),
            lost: None,
            cases,
        }
    }

    pub fn name(&self) -> String {
        let instance = self.instance.as_ref().map_or(String::new(), |name| format!(" for {name}"));
        let lost = self.lost.as_ref().map_or(String::new(), |lost| format!(" without {lost}"));
        format!("{}{instance} on Hadoop {}{lost}", self.path, self.release)
    }

    pub fn failures(&self) -> usize {
        self.cases.iter().filter(|case| case.failure.is_some()).count()
    }
}
