//! Round times to mark on the axis of a run.

use crate::cluster::time;
use crate::render::html::plots::TimeTick;

const MINUTE: u32 = 60;
const HOUR: u32 = 60 * MINUTE;
const DAY: u32 = 24 * HOUR;

/// The seconds from one tick to the next, so that a run that ends with `last` has at most `most` steps.
pub fn step(last: u32, most: u32) -> u32 {
    let within_sixty = [1, 2, 5, 10, 15, 30];
    let mut steps = within_sixty
        .into_iter()
        .chain(within_sixty.map(|minutes| minutes * MINUTE))
        .chain([1, 2, 3, 6, 12].map(|hours| hours * HOUR))
        .chain([1, 2, 5].map(|days| days * DAY));
    steps.find(|&step| last <= step * most).unwrap_or(10 * DAY)
}

/// With `most` at 1, they are the two ends.
pub fn ticks(last: u32, most: u32) -> Vec<TimeTick> {
    let step = if most == 1 { last.max(1) } else { step(last, most) };
    let tick = |second: u32| TimeTick { part: second as f32 / last.max(1) as f32, label: time::rough(second) };
    (0..=last).step_by(step as usize).map(tick).collect()
}
