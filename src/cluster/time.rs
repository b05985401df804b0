//! Seconds, as an operator types and reads them.

use crate::document::{Fault, Node};

/// The longest that a scenario is played.
pub const MOST_SECONDS: u32 = 31 * 86_400;

const UNITS: [(char, u32); 4] = [('d', 86_400), ('h', 3_600), ('m', 60), ('s', 1)];

/// A text that [`seconds`] cannot read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TimeError {
    #[error("\"{0}\" is not a whole number of seconds")]
    Fraction(String),
    #[error("\"{0}\" is not a time, such as 90, 45s, 10m or 1h30m")]
    Malformed(String),
    #[error("this passes the limit of {} for a simulation", text(MOST_SECONDS))]
    TooLate,
}

/// How far something is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    Second(u32),
    /// Until nothing more can happen.
    Done,
}

impl Until {
    pub fn second(self) -> Option<u32> {
        if let Self::Second(second) = self { Some(second) } else { None }
    }
}

impl std::str::FromStr for Until {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        if text.eq_ignore_ascii_case("done") {
            return Ok(Self::Done);
        }
        Some(seconds(text)?).filter(|&second| second <= MOST_SECONDS).map(Self::Second).ok_or(TimeError::TooLate)
    }
}

/// Reads `90`, `90s`, `10m`, `1.5h` or `1h30m`.
pub fn seconds(text: &str) -> Result<u32, TimeError> {
    if let Ok(seconds) = text.parse() {
        return Ok(seconds);
    }
    let lower = text.to_ascii_lowercase().replace(' ', "").replace("min", "m").replace("sec", "s");
    let part = |part: &str| {
        let unit = UNITS.iter().find_map(|&(unit, seconds)| Some((part.strip_suffix(unit)?, seconds)));
        let (number, each) = unit.or((part == lower).then_some((part, 1)))?;
        let number: f64 = number.parse().ok().filter(|_| number.starts_with(|c: char| c.is_ascii_digit()))?;
        Some(number * f64::from(each))
    };
    let total: Option<f64> = lower.split_inclusive(char::is_alphabetic).map(part).sum();
    match total.filter(|_| !lower.is_empty()) {
        Some(total) if (total - total.round()).abs() < 1e-6 => Ok(total.round() as u32),
        Some(_) => Err(TimeError::Fraction(text.to_owned())),
        None => Err(TimeError::Malformed(text.to_owned())),
    }
}

/// `45s`, `10m`, `1h30m5s`: exact, and in the form that [`seconds`] reads.
pub fn text(seconds: u32) -> String {
    let mut rest = seconds;
    let parts = UNITS.iter().filter_map(|&(unit, each)| {
        let count = rest / each;
        rest %= each;
        (count > 0 || seconds == 0 && each == 1).then(|| format!("{count}{unit}"))
    });
    parts.collect()
}

/// As [`text`], cut to its two largest units.
pub fn rough(seconds: u32) -> String {
    let step = UNITS.windows(2).find(|pair| seconds >= pair[0].1).map_or(1, |pair| pair[1].1);
    text(seconds - seconds % step)
}

impl Node {
    pub fn seconds(&self) -> Result<u32, Fault> {
        self.read(seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_and_written() {
        assert_eq!(
            ["90", "45s", "10m", "1.5h", "1h 30m", "2 min", "4.0"].map(seconds),
            [90, 45, 600, 5400, 5400, 120, 4].map(Ok)
        );
        assert!(["", "m", "-5", "1h30", "0.5", "10ms", "1e3", "inf"].iter().all(|text| seconds(text).is_err()));
        assert_eq!([0, 59, 600, 90_061].map(text), ["0s", "59s", "10m", "1d1h1m1s"]);
        assert_eq!([59, 61, 3_661, 90_061].map(rough), ["59s", "1m1s", "1h1m", "1d1h"]);
    }
}
