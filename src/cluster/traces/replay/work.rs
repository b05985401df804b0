//! Requests for an application that keeps its containers from task to task, as Spark and Tez do.
//!
//! The time for which it held them is its work, and what it held and awaited together is how many it could have kept busy.

use serde_json::{Value, json};

use super::course::Course;
use super::{request, whole};

/// Neighbouring stretches whose counts differ by less than this factor are played as one.
const LEAST_FACTOR: f64 = 1.25;
/// So that a stretch's time, even scaled, stays one that a scenario can have.
const MOST_WORK: f64 = 1e9;

#[derive(Clone, Copy)]
struct Stretch {
    /// That of its first part, or 0 for a pause.
    count: u32,
    /// In container-seconds.
    work: f64,
    /// How long it takes with all the containers that it can use.
    shortest: f64,
}

pub fn requests(course: &Course) -> Vec<Value> {
    let mut all: Vec<_> = (0..course.kinds.len()).map(|kind| stretches(course, kind, false)).collect();
    if all.iter().all(Vec::is_empty) {
        all = (0..course.kinds.len()).map(|kind| stretches(course, kind, true)).collect();
    }
    let kinds = || course.kinds.iter().zip(&all).filter(|(_, stretches)| !stretches.is_empty());
    let found: f64 = kinds().flat_map(|((size, _), all)| all.iter().map(|it| it.work * size.memory as f64)).sum();
    let scale = course.work / found;
    let request = |(&(size, label), stretches): (_, &Vec<Stretch>)| {
        let stretch = |it: &Stretch| match it.count {
            0 => json!({ "count": 0, "time": whole(it.shortest) }),
            _ => json!({ "count": whole(it.work / it.shortest).max(1), "time": whole(it.work * scale).max(1) }),
        };
        let mut request = request(size, label);
        request["work"] = stretches.iter().map(stretch).collect();
        request
    };
    kinds().map(request).collect()
}

/// Where no poll saw it hold a container, `as_if_granted` takes what it asked for in their place.
fn stretches(course: &Course, kind: usize, as_if_granted: bool) -> Vec<Stretch> {
    let mut all = Vec::<Stretch>::new();
    let mut backlog = 0;
    for (step, seconds) in course.stretches() {
        let level = step.levels[kind];
        // While tasks wait, the demand falls only because some get done. With more room they would have run together.
        backlog = if level.pending > 0 { level.wanted().max(backlog) } else { 0 };
        let count = level.wanted().max(backlog);
        let work = f64::from(if as_if_granted { count } else { level.held }) * seconds;
        let shortest = if count == 0 { seconds } else { work / f64::from(count) };
        let is_like = |last: &&mut Stretch| {
            let (fewer, more) = (last.count.min(count), last.count.max(count));
            f64::from(more) <= f64::from(fewer) * LEAST_FACTOR && last.work < MOST_WORK
        };
        match all.last_mut().filter(is_like) {
            Some(last) => {
                last.work += work;
                last.shortest += shortest;
            }
            None if shortest > 0.0 => all.push(Stretch { count, work, shortest }),
            None => {}
        }
    }
    all.pop_if(|last| last.count == 0);
    all
}
