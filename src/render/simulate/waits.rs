//! How long applications took to start or to finish.

use std::fmt;

use crate::algorithms::{percentile, sort};
use crate::cluster::time;
use crate::engine::{AppView, Stage};

/// An application that was still at it when the run ended counts with the time so far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wait {
    pub seconds: u32,
    pub goes_on: bool,
}

impl Wait {
    /// `None` for one that was rejected or killed before it got there.
    pub fn until(app: AppView, last: u32, reached: fn(AppView) -> Option<u32>) -> Option<Self> {
        let end = reached(app).or(Some(last).filter(|_| !matches!(app.stage, Stage::Rejected | Stage::Killed)))?;
        Some(Self { seconds: end - app.submission.at, goes_on: reached(app).is_none() })
    }
}

impl fmt::Display for Wait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", time::rough(self.seconds), if self.goes_on { "+" } else { "" })
    }
}

/// Shortest first.
pub struct Waits(Vec<Wait>);

impl Waits {
    pub fn to_start<'a>(apps: impl Iterator<Item = AppView<'a>>, last: u32) -> Self {
        Self::until(apps, last, |app| app.started_at)
    }

    pub fn to_finish<'a>(apps: impl Iterator<Item = AppView<'a>>, last: u32) -> Self {
        Self::until(apps, last, |app| app.finished_at)
    }

    fn until<'a>(apps: impl Iterator<Item = AppView<'a>>, last: u32, reached: fn(AppView) -> Option<u32>) -> Self {
        let mut all: Vec<Wait> = apps.filter_map(|app| Wait::until(app, last, reached)).collect();
        sort::by(&mut all, Wait::cmp);
        Self(all)
    }

    /// By nearest rank; a dash when there are none.
    pub fn percentile(&self, percent: usize) -> String {
        percentile(&self.0, percent as f64).map_or("-".to_owned(), |wait| wait.to_string())
    }
}
