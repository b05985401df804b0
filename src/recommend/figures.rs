//! What became of each application in a run, and the figures for each queue before and after a change.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::trial::{Played, Tried};
use crate::engine::{AppId, EngineView, PartitionView, QueueSerial, QueueView, Stage};
use crate::expect::{Figure, Milestone, Took, felt};
use crate::hadoop::MEMORY;

/// Added to each time, so that a few seconds do not weigh much with an application that takes only a few.
const UNFELT: f64 = 30.0;

#[derive(Clone, Copy)]
pub struct Fate {
    queue: QueueSerial,
    pub submitted: u32,
    /// `None` for one that somebody killed first.
    pub wait: Option<Took>,
    pub finish: Option<Took>,
    /// It has no end to wait for.
    is_endless: bool,
    preempted: u64,
    /// The containers that one without an end still waits for.
    lacking: u64,
    pub is_rejected: bool,
    /// It was rejected, or nothing would ever let it finish.
    pub is_stranded: bool,
    /// The seconds that it took, or without an end that it waited. One that has not finished is charged more, the more it still lacks.
    time: f64,
}

impl Fate {
    pub(super) fn new(engine: EngineView, id: AppId, last: u32) -> Self {
        let app = engine.app(id);
        let [wait, finish] = [Milestone::Start, Milestone::Finish].map(|it| it.took(app, last, u32::MAX));
        let seconds = |took: Option<Took>| took.map_or(0.0, |took| f64::from(took.seconds));
        let all: u64 = app.submission.tasks().iter().map(|ask| u64::from(ask.count)).sum();
        let lacking = if app.stage == Stage::Rejected { 2.0 } else { app.waiting() as f64 / all.max(1) as f64 };
        let is_endless = app.submission.never_ends();
        let time = match finish {
            _ if is_endless => seconds(wait),
            Some(took) if took.is_unreached => f64::from(took.seconds) * (1.5 + lacking),
            _ => seconds(finish),
        };
        let hangs = engine.is_at_end() && app.stage.is_unfinished() && (!is_endless || app.started_at.is_none());
        Self {
            queue: engine.bound_for(id),
            submitted: app.submission.at,
            wait,
            finish,
            is_endless,
            preempted: app.preemptions,
            lacking: if is_endless && app.stage.is_unfinished() { app.waiting() } else { 0 },
            is_rejected: app.stage == Stage::Rejected,
            is_stranded: app.stage == Stage::Rejected || hangs,
            time,
        }
    }
}

/// The logarithm of the geometric mean of the times. A difference in it is the part by which the usual application is
/// slower, so a short job that waits ten minutes weighs more than a long one that does.
pub fn slowness(fates: &[Fate]) -> f64 {
    fates.iter().map(|fate| (fate.time + UNFELT).ln()).sum::<f64>() / fates.len().max(1) as f64
}

/// The same of the applications that were submitted from this second on.
pub fn slowness_from(fates: &[Fate], second: u32) -> f64 {
    slowness(&fates[fates.partition_point(|fate| fate.submitted < second)..])
}

pub fn lacking(fates: &[Fate]) -> u64 {
    fates.iter().map(|fate| fate.lacking).sum()
}

pub fn total_time(fates: &[Fate]) -> f64 {
    fates.iter().map(|fate| fate.time).sum()
}

/// A leaf at the end of a run.
pub struct Leaf {
    serial: QueueSerial,
    path: String,
    /// Its part of the memory of all partitions.
    guarantee: f64,
}

impl Leaf {
    pub(super) fn all(engine: EngineView) -> Vec<Self> {
        let leaf = |queue: QueueView| {
            let of = |partition: PartitionView| {
                let share = queue
                    .id
                    .map_or(0.0, |id| engine.sizing().part(&engine.config()[id], partition.name).absolute_capacity);
                f64::from(share) * partition.total[MEMORY] as f64
            };
            let guarantee = engine.partitions().map(of).sum::<f64>() / engine.total()[MEMORY].max(1) as f64;
            Self { serial: queue.serial, path: queue.path.to_owned(), guarantee }
        };
        engine.queues().filter(|queue| queue.is_leaf).map(leaf).collect()
    }
}

/// Of some applications in one run.
#[derive(Clone, Copy, Default)]
pub struct Figures {
    /// As a part of the cluster's memory.
    pub guarantee: f64,
    pub apps: usize,
    pub wait_p95: Option<Took>,
    /// From submission to finish, of those that have an end.
    pub mean_time: Option<Took>,
    pub total_seconds: u64,
    pub preempted: u64,
    /// The containers that applications without an end still wait for when the run ends.
    pub lacking: u64,
    /// The sum of the times, with what is charged for not finishing.
    time: f64,
}

impl Figures {
    fn of<'f>(fates: impl Iterator<Item = &'f Fate> + Clone, guarantee: f64) -> Self {
        let times = fates.clone().filter(|fate| !fate.is_endless).filter_map(|fate| fate.finish);
        let total_seconds = times.clone().map(|took| u64::from(took.seconds)).sum::<u64>();
        let is_unreached = times.clone().any(|took| took.is_unreached);

        Self {
            guarantee,
            apps: fates.clone().count(),
            wait_p95: Took::percentile(fates.clone().filter_map(|fate| fate.wait), 95),
            mean_time: total_seconds
                .checked_div(times.count() as u64)
                .map(|mean| Took { seconds: mean as u32, is_unreached }),
            total_seconds,
            preempted: fates.clone().map(|fate| fate.preempted).sum(),
            lacking: fates.clone().map(|fate| fate.lacking).sum(),
            time: fates.map(|fate| fate.time).sum(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Gains,
    Loses,
    /// One figure is better and another worse.
    Mixed,
    None,
}

pub struct QueueFigures {
    pub path: String,
    pub sides: [Figures; 2],
}

impl QueueFigures {
    /// By the changes that a tenant would feel. Twice as much preemption is one, even where it costs no time.
    pub fn effect(&self) -> Effect {
        let waits = self.sides.map(|side| side.wait_p95.map_or(0, |took| took.seconds.into()));
        let times = self.sides.map(|side| side.time as u64);
        let changes = [
            felt::in_one(waits, felt::LEAST_WAIT),
            felt::in_sum(times, self.sides[1].apps as u64),
            felt::in_one(self.sides.map(|side| side.lacking), 1),
        ];
        let [lost, loses] = self.sides.map(|side| side.preempted);
        match (changes.contains(&Ordering::Less), changes.contains(&Ordering::Greater) || loses > 2 * lost + 2) {
            (true, true) => Effect::Mixed,
            (true, false) => Effect::Gains,
            (false, true) => Effect::Loses,
            (false, false) => Effect::None,
        }
    }
}

/// For each leaf and for all together, of the applications that were submitted from the second `from` on.
pub fn compare(runs: [&Played; 2], from: u32) -> (Vec<QueueFigures>, [Figures; 2]) {
    let mut queues = BTreeMap::<&str, [Figures; 2]>::new();
    let counted = |side: usize| runs[side].fates.iter().filter(move |fate| fate.submitted >= from);
    for (side, leaf) in (0..2).flat_map(|side| runs[side].leaves.iter().map(move |leaf| (side, leaf))) {
        queues.entry(&leaf.path).or_default()[side] =
            Figures::of(counted(side).filter(|fate| fate.queue == leaf.serial), leaf.guarantee);
    }
    let queues = queues.into_iter().map(|(path, sides)| QueueFigures { path: path.to_owned(), sides });
    (queues.collect(), [0, 1].map(|side| Figures::of(counted(side), 1.0)))
}

/// How one promise fares.
#[derive(Clone)]
pub struct Verdict {
    pub holds: bool,
    pub figure: Option<Figure>,
    /// The loss under which it fares worst, where it fails only under one.
    pub lost: Option<String>,
    /// The same among the applications that were held out.
    pub on_rest: Option<(bool, Option<Figure>)>,
}

impl Verdict {
    /// `losses` names each world. `rest` is the place of the same promise about the applications that were held out.
    pub(super) fn of(tried: &Tried, losses: &[Option<String>], promise: usize, rest: Option<usize>) -> Self {
        let worst = |promise: usize| {
            let shortfall = |at: usize| tried.runs[at].shortfall_of(promise);
            let figure = |at: usize| match tried.runs[at].outcomes[promise].figure {
                Some(Figure::Time(took)) => Some(took),
                _ => None,
            };
            let worlds = (0..tried.runs.len()).rev();
            worlds.max_by(|&a, &b| shortfall(a).total_cmp(&shortfall(b)).then(figure(a).cmp(&figure(b)))).unwrap_or(0)
        };
        let figure = |promise: usize| tried.runs[worst(promise)].outcomes[promise].figure;
        Self {
            holds: tried.keeps(promise),
            figure: figure(promise),
            lost: losses[worst(promise)].clone(),
            on_rest: rest.map(|rest| (tried.keeps(rest), figure(rest))),
        }
    }
}
