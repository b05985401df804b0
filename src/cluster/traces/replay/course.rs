//! What one application held and asked for over time, in seconds from the launch of its AM.

use std::collections::BTreeMap;

use crate::algorithms::sort;
use crate::cluster::Size;
use crate::cluster::recording::Circumstances;
use crate::cluster::traces::{Demand, RecordedApp};
use crate::hadoop::Partition;

/// The engine looks at each request in each offer, so rarer sizes are played as the nearest of so many.
pub const MOST_KINDS: usize = 4;
/// An AM hears of its last container's end with its next heartbeat.
const USUAL_SHUTDOWN: f64 = 1.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Finished,
    CutShort,
    Unfinished,
}

/// A size of container, and the partition that it is asked for in.
pub type Kind<'a> = (&'a Size, &'a Partition);

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Level {
    pub held: u32,
    pub pending: u32,
}

impl Level {
    pub fn wanted(self) -> u32 {
        self.held.saturating_add(self.pending)
    }
}

pub struct Step {
    pub at: f64,
    /// For each kind, from now until the next step.
    pub levels: [Level; MOST_KINDS],
}

impl Step {
    fn is_idle(&self) -> bool {
        self.levels.iter().all(|level| level.wanted() == 0)
    }
}

pub struct Course<'a> {
    pub kinds: Vec<Kind<'a>>,
    /// From the first request to the end of the last container, so the last step is idle. Empty for an AM alone.
    pub steps: Vec<Step>,
    /// Until its end, or that of the recording.
    pub length: f64,
    pub fate: Fate,
    /// The seconds between polls.
    pub every: f64,
    /// What its containers are to add up to, in MB-seconds.
    pub work: f64,
    /// How many containers were preempted, and the MB-seconds that were lost with them.
    pub preempted: u64,
    lost: f64,
}

impl<'a> Course<'a> {
    /// `None` if its AM was never launched.
    pub fn of(app: &'a RecordedApp, circumstances: &Circumstances) -> Option<Self> {
        let span = circumstances.span()?;
        let launched = app.launched?;
        let begin = launched.max(span.start);
        let end = app.ended.unwrap_or(span.end).max(begin);
        let second = |time: i64| (time.clamp(begin, end) - begin) as f64 / 1000.0;
        let fate = match app.ended {
            None => Fate::Unfinished,
            Some(_) if circumstances.cut_short.contains(&app.id) => Fate::CutShort,
            Some(_) => Fate::Finished,
        };

        let (kinds, place_of) = kinds(app, circumstances);
        let mut steps: Vec<Step> = Vec::with_capacity(app.samples.len() + 1);
        let mut seen = begin;
        for sample in &app.samples {
            // The change came at some time since the poll before.
            let at = second(circumstances.poll_before(sample.at).max(seen).midpoint(sample.at));
            seen = seen.max(sample.at);
            let mut levels = [Level::default(); MOST_KINDS];
            for demand in &sample.demands {
                let Some(&place) = place_of.get(&(&demand.size, &*demand.label)) else { continue };
                levels[place].held = levels[place].held.saturating_add(demand.held);
                levels[place].pending = levels[place].pending.saturating_add(demand.pending);
            }
            if levels != steps.last().map_or_else(Default::default, |last| last.levels) {
                steps.push(Step { at: at.max(steps.last().map_or(0.0, |last| last.at)), levels });
            }
        }
        let length = second(end);
        if steps.last().is_some_and(|last| !last.is_idle()) {
            let shutdown = if fate == Fate::Finished { USUAL_SHUTDOWN } else { 0.0 };
            steps.push(Step { at: (length - shutdown).max(second(seen)), levels: Default::default() });
        }

        let every = circumstances.pause_at(seen) as f64 / 1000.0;
        let preempted = app.totals.map_or(0, |spent| spent.preempted_containers);
        let lost = app.totals.map_or(0.0, |spent| spent.memory_seconds - app.useful_memory_seconds(spent));
        let mut course = Self { kinds, steps, length, fate, every, work: 0.0, preempted, lost };
        let sampled = course.sampled_work();
        course.work = match app.task_work().filter(|_| launched >= span.start) {
            // A ResourceManager that takes over knows nothing of the containers that had ended by then.
            Some(work) if circumstances.has_failover_within(begin..end) => work.max(sampled),
            Some(work) => work,
            None => sampled,
        };
        Some(course)
    }

    /// Each step with its length.
    pub fn stretches(&self) -> impl Iterator<Item = (&Step, f64)> {
        self.steps.windows(2).map(|pair| (&pair[0], pair[1].at - pair[0].at))
    }

    /// In MB-seconds, as far as the polls show it.
    fn sampled_work(&self) -> f64 {
        let memory = |step: &Step| -> f64 {
            self.kinds.iter().zip(step.levels).map(|((size, _), it)| size.memory as f64 * f64::from(it.held)).sum()
        };
        self.stretches().map(|(step, seconds)| memory(step) * seconds).sum()
    }

    /// The polls date the first request only roughly. Where the totals show more work than they do, it came earlier.
    pub fn startup(&self) -> f64 {
        let sampled = self.sampled_work();
        let is_holding = |(step, _): &(&Step, f64)| step.levels.iter().any(|level| level.held > 0);
        let busy: f64 = self.stretches().filter(is_holding).map(|(_, seconds)| seconds).sum();
        let earlier = if sampled > 0.0 { busy * ((self.work + self.lost) / sampled - 1.0) } else { 0.0 };
        let first = self.steps.first().map_or(0.0, |step| step.at);
        (first - earlier.clamp(-self.every / 2.0, self.every / 2.0)).max(0.0)
    }

    pub fn shutdown(&self) -> f64 {
        self.length - self.steps.last().map_or(0.0, |step| step.at)
    }
}

/// The kinds that are played, and which of them stands for each that was recorded.
fn kinds<'a>(app: &'a RecordedApp, circumstances: &Circumstances) -> (Vec<Kind<'a>>, BTreeMap<Kind<'a>, usize>) {
    let demands = || app.samples.iter().flat_map(|sample| &sample.demands).filter(|it| it.size.memory > 0);
    // A partition that is not exclusive lends its nodes to requests without a label.
    let is_borrowed = |label: &Partition| {
        let asks_there = |demand: &Demand| demand.pending > 0 && demand.label == label;
        circumstances.labels.iter().any(|it| it.name == label && !it.is_exclusive)
            && app.label != label
            && !demands().any(asks_there)
    };
    let mut recorded = BTreeMap::<Kind, u64>::new();
    for demand in demands() {
        *recorded.entry((&demand.size, &demand.label)).or_default() +=
            u64::from(demand.held) + u64::from(demand.pending);
    }
    let mut recorded = Vec::from_iter(recorded);
    sort::by_key(&mut recorded, |&(_, containers)| std::cmp::Reverse(containers));
    let mut kinds = Vec::new();
    let mut place_of = BTreeMap::new();
    for ((size, label), _) in recorded {
        let kind = (size, if is_borrowed(label) { Partition::DEFAULT } else { label });
        if !kinds.contains(&kind) && kinds.len() < MOST_KINDS {
            kinds.push(kind);
        }
        let distance = |&place: &usize| {
            let other: Kind = kinds[place];
            (other != kind, other.1 != kind.1, (other.0.memory - size.memory).abs())
        };
        place_of.extend((0..kinds.len()).min_by_key(distance).map(|place| ((size, label), place)));
    }
    (kinds, place_of)
}
