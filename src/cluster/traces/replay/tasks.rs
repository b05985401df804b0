//! Requests for an application whose containers each run one task.
//!
//! A rise in what it holds and awaits together is a batch of new tasks, and a fall is tasks that have ended. The oldest are
//! taken to end first, which gives each its duration however long it waited.

use std::collections::VecDeque;

use serde_json::Value;

use super::course::{Course, Fate, Level, MOST_KINDS, Step};
use super::{request, whole};
use crate::algorithms::sort;

/// An application that asks more often is played as work, which takes one request however it varies.
const MOST_BATCHES: usize = 8;
/// A batch's tasks get so many durations at most, which differ at least by this factor.
const MOST_DURATIONS: f64 = 4.0;
const LEAST_FACTOR: f64 = 1.3;

/// Tasks that began and ended together.
#[derive(Clone, Copy)]
struct Run {
    count: u32,
    began: f64,
    seconds: f64,
}

/// Tasks that were asked for together.
#[derive(Default)]
struct Batch {
    kind: usize,
    asked_at: f64,
    /// They were asked for so many seconds after so many tasks had ended.
    after: u64,
    delay: f64,
    pending: u32,
    /// Oldest first, as when they began and how many.
    running: VecDeque<(f64, u32)>,
    runs: Vec<Run>,
}

impl Batch {
    fn tasks(&self) -> u64 {
        self.runs.iter().map(|run| u64::from(run.count)).sum()
    }

    fn seconds(&self) -> f64 {
        self.runs.iter().map(|run| f64::from(run.count) * run.seconds).sum()
    }

    fn mean(&self) -> Option<f64> {
        Some(self.seconds() / self.tasks() as f64).filter(|&seconds| seconds > 0.0)
    }
}

struct Ledger<'a> {
    course: &'a Course<'a>,
    is_mapreduce: bool,
    /// Of MapReduce, the first has the maps.
    batches: Vec<Batch>,
    ended: u64,
    /// The seconds since a task last ended, less those that were spent waiting for room.
    since_end: f64,
    /// How many more of the tasks that seem to end and to be asked for again were preempted.
    preempted: u64,
}

/// `None` where it asked too often to be played so.
pub fn requests(course: &Course, is_mapreduce: bool) -> Option<Vec<Value>> {
    let mut then = course.steps.first()?.at;
    let mut ledger =
        Ledger { course, is_mapreduce, batches: Vec::new(), ended: 0, since_end: 0.0, preempted: course.preempted };
    let mut before = [Level::default(); MOST_KINDS];
    for (number, step) in course.steps.iter().enumerate() {
        ledger.since_end += (step.at - std::mem::replace(&mut then, step.at)) * share_held(&before);
        if number + 1 == course.steps.len() && course.fate != Fate::Finished {
            ledger.break_off(step.at);
        } else {
            ledger.follow(&before, step);
        }
        before = step.levels;
        if ledger.batches.len() > MOST_BATCHES {
            return None;
        }
    }
    if is_mapreduce {
        ledger.put_reduces_after_maps();
    }
    Some(ledger.requests())
}

/// How much it has of the containers that it wants.
fn share_held(levels: &[Level]) -> f64 {
    let held: f64 = levels.iter().map(|level| f64::from(level.held)).sum();
    let wanted: f64 = levels.iter().map(|level| f64::from(level.wanted())).sum();
    if wanted > 0.0 { held / wanted } else { 1.0 }
}

impl Ledger<'_> {
    fn follow(&mut self, before: &[Level], step: &Step) {
        let mut new = [0; MOST_KINDS];
        for (kind, (old, now)) in before.iter().zip(step.levels).enumerate() {
            // A stage may end and the next be asked for between two polls, which shows as fewer held and more pending.
            let asked = now.wanted().saturating_sub(old.wanted()).max(now.pending.saturating_sub(old.pending));
            let gone = old.wanted().saturating_add(asked).saturating_sub(now.wanted());
            let preempted = asked.min(gone).min(old.held).min(u32::try_from(self.preempted).unwrap_or(u32::MAX));
            self.preempt(kind, preempted);
            self.end(kind, gone - preempted, step.at);
            new[kind] = asked - preempted;
        }
        for (kind, now) in step.levels.iter().enumerate() {
            self.ask(kind, new[kind], step.at);
            let pending =
                self.batches.iter().filter(|it| it.kind == kind).fold(0u32, |sum, it| sum.saturating_add(it.pending));
            self.grant(kind, pending.saturating_sub(now.pending), step.at);
        }
    }

    fn ask(&mut self, kind: usize, count: u32, at: f64) {
        if count == 0 {
            return;
        }
        // MapReduce asks for all its maps at once. More of their size are reduces, unless those have a size of their own.
        let may_be_maps = usize::from(self.course.kinds.len() == 1);
        match self.batches.iter_mut().skip(may_be_maps).find(|it| self.is_mapreduce && it.kind == kind) {
            Some(batch) => batch.pending = batch.pending.saturating_add(count),
            None => {
                let (after, delay) = (self.ended, self.since_end);
                self.batches.push(Batch { kind, asked_at: at, after, delay, pending: count, ..Batch::default() });
            }
        }
    }

    fn grant(&mut self, kind: usize, mut count: u32, at: f64) {
        let mut batches: Vec<&mut Batch> = self.batches.iter_mut().filter(|it| it.kind == kind).collect();
        // Reduces have the higher priority.
        if self.is_mapreduce {
            batches.reverse();
        }
        for batch in batches {
            let granted = count.min(batch.pending);
            batch.pending -= granted;
            count -= granted;
            batch.running.extend((granted > 0).then_some((at, granted)));
        }
    }

    fn end(&mut self, kind: usize, mut count: u32, at: f64) {
        if count > 0 {
            self.ended += u64::from(count);
            self.since_end = 0.0;
        }
        for batch in self.batches.iter_mut().filter(|it| it.kind == kind) {
            while let Some((began, running)) = batch.running.front_mut().filter(|_| count > 0) {
                let ended = count.min(*running);
                batch.runs.push(Run { count: ended, began: *began, seconds: at - *began });
                *running -= ended;
                count -= ended;
                batch.running.pop_front_if(|(_, running)| *running == 0);
            }
            // The others began and ended between two polls.
            let unseen = count.min(batch.pending);
            let seconds = self.course.every / 2.0;
            batch.runs.extend((unseen > 0).then_some(Run { count: unseen, began: at - seconds, seconds }));
            batch.pending -= unseen;
            count -= unseen;
        }
    }

    /// The newest containers are taken, and their tasks wait again.
    fn preempt(&mut self, kind: usize, mut count: u32) {
        self.preempted -= u64::from(count);
        for batch in self.batches.iter_mut().rev().filter(|it| it.kind == kind) {
            while let Some((_, running)) = batch.running.back_mut().filter(|_| count > 0) {
                let taken = count.min(*running);
                *running -= taken;
                count -= taken;
                batch.pending = batch.pending.saturating_add(taken);
                batch.running.pop_back_if(|(_, running)| *running == 0);
            }
        }
    }

    /// What runs ends here. What waits is never run if the application was killed, and else lasts as the others did.
    fn break_off(&mut self, at: f64) {
        for batch in &mut self.batches {
            let usual = batch.mean();
            batch.runs.extend(batch.running.drain(..).map(|(began, count)| Run { count, began, seconds: at - began }));
            if self.course.fate == Fate::Unfinished && batch.pending > 0 {
                let seconds = usual.or(batch.mean()).unwrap_or(self.course.every);
                batch.runs.push(Run { count: batch.pending, began: at, seconds });
            }
        }
    }

    /// A reduce that starts early stays until the last map has ended, which on another cluster is sooner or later. So only
    /// the rest is its duration, and the time before is played as so many more tasks beside the maps.
    fn put_reduces_after_maps(&mut self) {
        let Some((maps, reduces)) = self.batches.split_first_mut() else { return };
        let maps_end = maps.runs.iter().map(|run| run.began + run.seconds).fold(0.0, f64::max).min(self.course.length);
        let each = maps.mean().unwrap_or(self.course.every);
        let mut shuffles = Vec::new();
        for batch in reduces.iter_mut() {
            let mut early = 0.0;
            for run in &mut batch.runs {
                let own = (maps_end - run.began).clamp(0.0, run.seconds);
                early += own * f64::from(run.count);
                run.seconds -= own;
            }
            let count = (early / each).ceil() as u32;
            let run = Run { count, began: maps_end, seconds: early / f64::from(count.max(1)) };
            shuffles.extend((count > 0).then(|| Batch { kind: batch.kind, runs: vec![run], ..Batch::default() }));
        }
        let earlier = maps.tasks() + shuffles.iter().map(Batch::tasks).sum::<u64>();
        for batch in reduces {
            batch.after = earlier;
            batch.delay = (batch.asked_at - maps_end).max(0.0);
        }
        self.batches.splice(1..1, shuffles);
    }

    fn requests(&self) -> Vec<Value> {
        let Course { kinds, work, fate, every, .. } = self.course;
        let found: f64 = self.batches.iter().map(|it| it.seconds() * kinds[it.kind].0.memory as f64).sum();
        let scale = if found > 0.0 && *fate != Fate::Unfinished { work / found } else { 1.0 };
        let mut requests = Vec::new();
        let mut earlier = 0;
        for batch in &self.batches {
            let (size, label) = kinds[batch.kind];
            let after = batch.after.min(earlier);
            for run in alike(&batch.runs, *every) {
                let mut request = request(size, label);
                request["count"] = run.count.into();
                request["duration"] = whole(run.seconds * scale).max(1).into();
                for (key, value) in [("after", after), ("delay", whole(batch.delay).into())] {
                    if value > 0 {
                        request[key] = value.into();
                    }
                }
                earlier += u64::from(run.count);
                requests.push(request);
            }
        }
        requests
    }
}

/// Runs of about one duration as one, in the order in which they began. Either end of a run is unsure by half of `every`.
fn alike(runs: &[Run], every: f64) -> Vec<Run> {
    let mut runs = runs.to_vec();
    sort::by(&mut runs, |a, b| a.seconds.total_cmp(&b.seconds));
    let Some((shortest, longest)) = runs.first().zip(runs.last()) else { return runs };
    let factor = (longest.seconds / shortest.seconds.max(1.0)).powf(1.0 / MOST_DURATIONS).max(LEAST_FACTOR);
    let mut merged = Vec::new();
    let mut rest = &runs[..];
    while let Some(first) = rest.first() {
        let bound = (first.seconds.max(1.0) * factor).max(first.seconds + 2.0 * every);
        let (own, later) = rest.split_at(rest.partition_point(|run| run.seconds <= bound).max(1));
        let count: f64 = own.iter().map(|run| f64::from(run.count)).sum();
        let mean = |of: fn(&Run) -> f64| own.iter().map(|run| of(run) * f64::from(run.count)).sum::<f64>() / count;
        merged.push(Run { count: count as u32, began: mean(|run| run.began), seconds: mean(|run| run.seconds) });
        rest = later;
    }
    sort::by(&mut merged, |a, b| a.began.total_cmp(&b.began));
    merged
}
