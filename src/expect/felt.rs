//! Which differences between two runs an operator would feel. Each takes a figure of the one run and of the other.

use std::cmp::Ordering;

/// One figure must change by this part of the smaller of the two, or by [`LONG`] seconds.
const PART: u64 = 10;
const LONG: u64 = 600;
/// The seconds by which a time must also change.
pub const LEAST_FINISH: u64 = 10;
pub const LEAST_WAIT: u64 = 60;
/// A sum must change by this part of the smaller of the two, and by [`LEAST_EACH`] seconds for each application in it.
const SUM_PART: u64 = 20;
const LEAST_EACH: u64 = 5;

fn beyond([before, after]: [u64; 2], least: u64) -> Ordering {
    if before.abs_diff(after) >= least { after.cmp(&before) } else { Ordering::Equal }
}

/// How the second figure compares with the first, if they are far enough apart.
pub fn in_one(figures: [u64; 2], least: u64) -> Ordering {
    beyond(figures, (figures[0].min(figures[1]) / PART).clamp(least, LONG))
}

/// The same for the sums of so many applications' times.
pub fn in_sum(sums: [u64; 2], apps: u64) -> Ordering {
    beyond(sums, (sums[0].min(sums[1]) / SUM_PART).max(LEAST_EACH * apps))
}
