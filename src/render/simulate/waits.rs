//! How long applications took to start or to finish, for a report.

use crate::algorithms::{percentile, sort};
use crate::engine::{AppView, Stage};
use crate::expect::{Milestone, Took};

/// `None` for one that was rejected or killed before it got there, since a report lists those apart.
pub fn took(app: AppView, last: u32, of: Milestone) -> Option<Took> {
    of.took(app, last, u32::MAX)
        .filter(|took| !took.is_unreached || !matches!(app.stage, Stage::Rejected | Stage::Killed))
}

/// Shortest first. An application that was still at it when the run ended counts with the time so far.
pub struct Waits(Vec<Took>);

impl Waits {
    pub fn to_start<'a>(apps: impl Iterator<Item = AppView<'a>>, last: u32) -> Self {
        Self::until(apps, last, Milestone::Start)
    }

    pub fn to_finish<'a>(apps: impl Iterator<Item = AppView<'a>>, last: u32) -> Self {
        Self::until(apps, last, Milestone::Finish)
    }

    fn until<'a>(apps: impl Iterator<Item = AppView<'a>>, last: u32, of: Milestone) -> Self {
        let mut all: Vec<Took> = apps.filter_map(|app| took(app, last, of)).collect();
        sort::by_key(&mut all, |took| (took.seconds, took.is_unreached));
        Self(all)
    }

    /// By nearest rank; a dash when there are none.
    pub fn percentile(&self, percent: usize) -> String {
        percentile(&self.0, percent as f64).map_or("-".to_owned(), |took| took.to_string())
    }
}
