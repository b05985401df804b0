//! The time zone in which hours and days are counted.

use std::str::FromStr;

use tz::{TimeZone, UtcDateTime};

use super::period::HOUR;

pub const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

#[derive(Clone, Debug)]
pub struct Zone {
    pub name: String,
    rules: TimeZone,
}

#[derive(Debug, thiserror::Error)]
#[error("expected UTC, an offset such as +05:30, or a name in this machine's zoneinfo such as Europe/Berlin")]
pub struct NotAZone;

impl FromStr for Zone {
    type Err = NotAZone;

    fn from_str(text: &str) -> Result<Self, NotAZone> {
        let upper = text.to_ascii_uppercase();
        // POSIX would take UTC+2 for two hours west, which nobody means.
        let offset = upper.strip_prefix("UTC").or(upper.strip_prefix("GMT")).unwrap_or(&upper);
        let (name, rules) = if offset.is_empty() && !text.is_empty() {
            ("UTC".to_owned(), Some(TimeZone::utc()))
        } else if offset.starts_with(['+', '-']) {
            (format!("UTC{offset}"), seconds_east(offset).and_then(|seconds| TimeZone::fixed(seconds).ok()))
        } else {
            let is_name = text.starts_with(char::is_alphabetic) && !text.contains('.');
            (text.to_owned(), is_name.then(|| TimeZone::from_posix_tz(&format!(":{text}")).ok()).flatten())
        };
        Ok(Self { name, rules: rules.ok_or(NotAZone)? })
    }
}

/// Reads `+2`, `-0330` or `+05:30`.
fn seconds_east(offset: &str) -> Option<i32> {
    let (sign, digits) = offset.split_at(1);
    let plain = if digits.len() == 4 { digits.split_at_checked(2)? } else { (digits, "0") };
    let (hours, minutes) = digits.split_once(':').unwrap_or(plain);
    let part = |text: &str, most: u8| text.parse::<u8>().ok().filter(|&number| number <= most).map(i32::from);
    Some((part(hours, 14)? * 3600 + part(minutes, 59)? * 60) * if sign == "-" { -1 } else { 1 })
}

impl Zone {
    /// The time that a clock in this zone shows, counted as if that were UTC.
    fn local(&self, at: i64) -> i64 {
        at + self.rules.find_local_time_type(at / 1000).map_or(0, |kind| i64::from(kind.ut_offset()) * 1000)
    }

    /// From 0 for the first hour of Monday. 1970 began on a Thursday.
    pub fn hour_of_week(&self, at: i64) -> usize {
        (self.local(at).div_euclid(HOUR) + 3 * 24).rem_euclid(7 * 24) as usize
    }

    pub fn next_hour(&self, at: i64) -> i64 {
        at + HOUR - self.local(at).rem_euclid(HOUR)
    }

    pub fn weekday(&self, at: i64) -> &'static str {
        WEEKDAYS[self.hour_of_week(at) / 24]
    }

    /// As `2026-03-02`.
    pub fn date(&self, at: i64) -> String {
        let date = UtcDateTime::from_timespec(self.local(at).div_euclid(1000), 0);
        date.map_or(String::new(), |it| format!("{}-{:02}-{:02}", it.year(), it.month(), it.month_day()))
    }

    /// As `09:05`.
    pub fn time(&self, at: i64) -> String {
        let minute = self.local(at).div_euclid(60_000).rem_euclid(24 * 60);
        format!("{:02}:{:02}", minute / 60, minute % 60)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_offset_is_east_of_greenwich() {
        // Midnight UTC on Monday 2 March 2026.
        let at = 1_772_409_600_000;
        let shown =
            |name: &str| name.parse().ok().map(|it: Zone| [it.weekday(at), &it.date(at), &it.time(at)].join(" "));
        assert_eq!(shown("utc").as_deref(), Some("Mon 2026-03-02 00:00"));
        assert_eq!(shown("UTC+2").as_deref(), Some("Mon 2026-03-02 02:00"));
        assert_eq!(shown("-0330").as_deref(), Some("Sun 2026-03-01 20:30"));
        assert!(
            ["", "+", "+25", "+é1", "Mars/Olympus", "../x", "/etc/hosts"].into_iter().all(|it| shown(it).is_none())
        );
    }
}
