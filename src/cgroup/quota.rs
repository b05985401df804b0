//! A limit on CPU time: so many microseconds in each period.

const SECOND: f32 = 1_000_000.0;

/// The kernel takes no shorter period.
const SHORTEST_PERIOD: i64 = 1000;

/// A NodeManager refuses a smaller limit.
pub const LEAST_CORES: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quota {
    /// `None` is no limit.
    pub time: Option<i64>,
    pub period: i64,
}

impl Quota {
    /// The longer of the two is always a second, and the other is cut to whole microseconds.
    pub fn of(cores: f32) -> Option<Self> {
        let whole = SECOND as i64;
        let period = (SECOND / cores) as i64;
        match cores {
            ..LEAST_CORES => None,
            ..1.0 => Some(Self { time: Some((SECOND * cores) as i64), period: whole }),
            _ if period < SHORTEST_PERIOD => Some(Self { time: None, period: whole }),
            _ => Some(Self { time: Some(whole), period }),
        }
    }

    pub fn cores(self) -> Option<f64> {
        Some(self.time? as f64 / self.period as f64)
    }
}
