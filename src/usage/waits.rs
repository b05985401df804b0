//! How long applications waited for their AMs.

use super::load::never_ran;
use super::period::Period;
use crate::algorithms::{percentile, sort};
use crate::cluster::traces::RecordedApp;

/// From submission to the launch of the AM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Wait {
    pub length: i64,
    /// The application was killed first, or the recording ended, so it would have waited longer.
    pub is_cut_short: bool,
}

#[derive(Clone, Copy)]
pub struct Waits {
    /// Of how many applications the wait is known.
    pub known: usize,
    pub median: Wait,
    pub p95: Wait,
    pub worst: Wait,
}

impl Wait {
    /// `None` if its launch is not reported, or came before the period.
    fn of(app: &RecordedApp, period: &Period) -> Option<Self> {
        let until = app.launched.or(never_ran(app).then(|| app.ended.unwrap_or(period.whole.end)))?;
        let wait = Self { length: (until - app.submitted).max(0), is_cut_short: app.launched.is_none() };
        (until >= period.whole.start).then_some(wait)
    }
}

impl Waits {
    pub(super) fn of(apps: &mut dyn Iterator<Item = &RecordedApp>, period: &Period) -> Option<Self> {
        let mut all = Vec::from_iter(apps.filter_map(|app| Wait::of(app, period)));
        sort::by(&mut all, Ord::cmp);
        let at = |percent| percentile(&all, percent);
        Some(Self { known: all.len(), median: at(50.0)?, p95: at(95.0)?, worst: at(100.0)? })
    }
}
