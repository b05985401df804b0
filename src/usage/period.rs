//! The time that a report covers.

use std::ops::Range;

use super::spans::{Spans, length};
use crate::cluster::traces::{Recorded, RecordedApp};
use crate::error::UsageError;

pub const HOUR: i64 = 3_600_000;
const MOST_YEARS: i64 = 10;

pub struct Period {
    /// From its first moment to its last.
    pub whole: Range<i64>,
    /// The same without the gaps of a recording. Every mean and every share of the time is of this.
    pub seen: Spans,
    /// It is that of a recording. Otherwise there are only finished applications.
    pub is_polled: bool,
    /// It begins with the first end of an application, since a few were submitted long before the others.
    pub begins_late: bool,
}

impl Period {
    pub fn of(recorded: &Recorded) -> Result<Self, UsageError> {
        let is_polled = !recorded.watched.is_empty();
        let (spans, begins_late) = if is_polled {
            (recorded.watched.clone(), false)
        } else {
            let (span, begins_late) = of_finished(&recorded.apps).ok_or(UsageError::NothingRecorded)?;
            (vec![span], begins_late)
        };
        let seen = Spans::of(spans);
        let (first, last) = seen.all().first().zip(seen.all().last()).ok_or(UsageError::NoTimeRecorded)?;
        let whole = first.start..last.end;
        if length(&whole) > MOST_YEARS * 366 * 24 * HOUR {
            return Err(UsageError::RecordedTooLong { years: MOST_YEARS });
        }
        Ok(Self { whole, seen, is_polled, begins_late })
    }

    pub fn length(&self) -> i64 {
        self.seen.length()
    }

    pub fn gaps(&self) -> impl Iterator<Item = Range<i64>> {
        self.seen.all().windows(2).map(|pair| pair[0].end..pair[1].start)
    }

    /// Whether any of an application's life falls between the first moment and the last.
    pub fn touches(&self, app: &RecordedApp) -> bool {
        app.submitted <= self.whole.end && app.ended.is_none_or(|ended| ended >= self.whole.start)
    }
}

/// From the first submission to the last end. But a log has only what ended after it was opened. If one job of today's log
/// began a month ago, that month is not in the log, and must not count as idle.
fn of_finished(apps: &[RecordedApp]) -> Option<(Range<i64>, bool)> {
    let ends = || apps.iter().filter_map(|app| app.ended);
    let (first, first_end, last_end) = (apps.first()?.submitted, ends().min()?, ends().max()?);
    let are_few = apps.iter().filter(|app| app.submitted < first_end).count() * 4 < apps.len();
    let begins_late = are_few && first_end - first > HOUR.max((last_end - first_end) / 10);
    Some((if begins_late { first_end } else { first }..last_end, begins_late))
}
