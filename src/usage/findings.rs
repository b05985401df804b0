//! Which figures are worth an operator's attention. `docs/usage.md` lists the thresholds.

use serde::Serialize;

use super::figures::Figures;
use super::waits::Waits;
use super::{Origin, PartitionUse, Report};
use crate::algorithms::sort;
use crate::hadoop::{MEMORY, Resources};

/// A state counts from this share of the period, which is half an hour a day, and from this many milliseconds.
const OFTEN: f64 = 0.02;
const LEAST_TIME: i64 = 30_000;
const LONG_WAIT: i64 = 60_000;
/// The share of a queue's memory from which one user dominates it.
const DOMINANT: f64 = 0.7;
/// A guarantee is idle if the 95th percentile is below the first share of it. From totals, the mean must be below the second.
const IDLE_AT_P95: f64 = 0.25;
const IDLE_IN_THE_MEAN: f64 = 0.1;
/// A smaller share of the partition is not worth taking from a queue.
const SMALLEST_IDLE: f64 = 0.01;
/// From totals, a partition is full at this mean use.
const FULL_IN_THE_MEAN: f64 = 0.8;
/// A mean above this share of the nodes is no rounding.
const IMPOSSIBLE: f64 = 1.05;
/// If missing queues used this share of the memory, the configuration is not the one of that time.
const MOST_MISSING: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    /// More was used than the nodes have, so they are not the nodes of that time.
    WrongNodes,
    /// Much of the work ran in queues that the configuration lacks.
    WrongQueues,
    /// A queue waited while it used less than its guarantee.
    Starved,
    /// A queue waited at its maximum while the partition had room.
    AtMaximum,
    /// The partition was full.
    Full,
    /// Queues used little of their guarantees.
    Idle,
    /// One user had most of a queue, and the others waited long.
    DominantUser,
    /// A queue waited below its maximum while the partition had room.
    HeldBack,
    /// Applications waited long for their AMs.
    LongWaits,
}

pub struct Finding {
    pub kind: FindingKind,
    /// By its place among the report's.
    pub partition: usize,
    /// By their places in that partition. Only a finding of idle or missing queues has several, the largest first.
    pub queues: Vec<usize>,
    /// Orders those of one kind.
    weight: i64,
}

/// The worst of each kind comes before the second of any, so that the first few tell the whole story.
pub fn of(report: &Report) -> Vec<Finding> {
    let mut all = Vec::new();
    for (at, partition) in report.partitions.iter().enumerate() {
        all.extend(Judge { report, partition, at }.findings());
    }
    sort::by_key(&mut all, |finding| (finding.kind, -finding.weight));
    let ranks = Vec::from_iter(all.chunk_by(|a, b| a.kind == b.kind).flat_map(|same| 0..same.len()));
    let mut ranked = Vec::from_iter(ranks.into_iter().zip(all));
    sort::by_key(&mut ranked, |&(rank, _)| rank);
    ranked.into_iter().map(|(_, finding)| finding).collect()
}

struct Judge<'r> {
    report: &'r Report<'r>,
    partition: &'r PartitionUse<'r>,
    at: usize,
}

impl Judge<'_> {
    fn findings(&self) -> Vec<Finding> {
        let finding = |kind, queues, weight| Finding { kind, partition: self.at, queues, weight };
        let queues = &self.partition.queues;
        let root = &queues[0];
        let fill = root.guaranteed.as_ref().map_or(0.0, |total| self.fill(&root.mean, total));
        if fill > IMPOSSIBLE {
            return vec![finding(FindingKind::WrongNodes, vec![0], 0)];
        }
        let mut all = Vec::new();
        if root.times().map_or(fill >= FULL_IN_THE_MEAN, |times| self.is_often(times.waiting_while_full)) {
            all.push(finding(FindingKind::Full, vec![0], root.mean[MEMORY] as i64));
        }
        for (at, figures) in queues.iter().enumerate().skip(1) {
            all.extend(self.troubles(figures).into_iter().map(|(kind, weight)| finding(kind, vec![at], weight)));
        }
        let mut missing =
            Vec::from_iter((1..queues.len()).filter(|&at| self.report.member(&queues[at]).origin == Origin::Missing));
        if missing.iter().map(|&at| queues[at].mean[MEMORY]).sum::<f64>() > root.mean[MEMORY] * MOST_MISSING {
            // Any queue that looks idle may be where that work runs now.
            sort::by_key(&mut missing, |&at| -queues[at].mean[MEMORY] as i64);
            all.push(finding(FindingKind::WrongQueues, missing, 0));
            return all;
        }
        let guarantee = |&at: &usize| queues[at].guaranteed.as_ref().map_or(0, |amounts| amounts[MEMORY]);
        let is_troubled = |at: usize| all.iter().any(|finding| finding.queues == [at]);
        let mut idle = Vec::from_iter((1..queues.len()).filter(|&at| self.is_idle(&queues[at]) && !is_troubled(at)));
        sort::by_key(&mut idle, |at| -guarantee(at));
        let weight = idle.iter().map(guarantee).sum();
        all.extend((!idle.is_empty()).then(|| finding(FindingKind::Idle, idle, weight)));
        all
    }

    fn is_often(&self, time: i64) -> bool {
        time >= LEAST_TIME && time as f64 >= self.report.period.length() as f64 * OFTEN
    }

    /// The largest share that `used` is of `limit` in a resource that counts. A resource whose use is not known has none.
    fn fill(&self, used: &[f64], limit: &Resources) -> f64 {
        let counted = used.iter().zip(limit.iter()).take(self.report.config.calculator().counted(limit));
        counted.filter(|(used, _)| **used > 0.0).map(|(used, &limit)| used / limit as f64).fold(0.0, f64::max)
    }

    /// Why a queue's applications waited, each cause with its weight.
    fn troubles(&self, figures: &Figures) -> Vec<(FindingKind, i64)> {
        let member = self.report.member(figures);
        let long = |waits: Option<Waits>| waits.map(|waits| waits.p95.length).filter(|&wait| wait >= LONG_WAIT);
        let mut all = Vec::new();
        if let Some(times) = figures.times() {
            let parent = member.parent.and_then(|parent| self.partition.of(parent));
            let has_own_maximum = parent.is_some_and(|parent| parent.maximum != figures.maximum);
            let starved = times.starved.filter(|&time| member.is_leaf && self.is_often(time));
            all.extend(starved.map(|time| (FindingKind::Starved, time)));
            if has_own_maximum && self.is_often(times.at_maximum_with_room) {
                all.push((FindingKind::AtMaximum, times.at_maximum_with_room));
            }
            if member.is_leaf && starved.is_none() && self.is_often(times.held_back) {
                all.push((FindingKind::HeldBack, times.held_back));
            }
        }
        if member.is_leaf {
            let dominates = figures.users.first().is_some_and(|user| user.share >= DOMINANT);
            all.extend(
                long(figures.waits_of_others).filter(|_| dominates).map(|wait| (FindingKind::DominantUser, wait)),
            );
            all.extend(long(figures.waits).filter(|_| all.is_empty()).map(|wait| (FindingKind::LongWaits, wait)));
        }
        all
    }

    fn is_idle(&self, figures: &Figures) -> bool {
        let member = self.report.member(figures);
        let Some((guaranteed, total)) = figures.guaranteed.as_ref().zip(self.partition.queues[0].guaranteed.as_ref())
        else {
            return false;
        };
        let is_little = match &figures.polled {
            Some(polled) => {
                self.fill(&Vec::from_iter(polled.p95.iter().map(|&it| it as f64)), guaranteed) < IDLE_AT_P95
            }
            None => {
                // Totals do not say whether it kept its GPUs busy.
                let counted = guaranteed.iter().take(self.report.config.calculator().counted(guaranteed));
                let has_more = figures.is_used() && counted.skip(figures.mean.len()).any(|&amount| amount > 0);
                !has_more && self.fill(&figures.mean, guaranteed) < IDLE_IN_THE_MEAN
            }
        };
        let is_large = guaranteed[MEMORY] > 0 && guaranteed[MEMORY] as f64 >= total[MEMORY] as f64 * SMALLEST_IDLE;
        // The work of a missing queue of the same name may be its own.
        let name = member.path.rsplit('.').next();
        let has_namesake =
            self.report.queues.iter().any(|it| it.origin == Origin::Missing && it.path.rsplit('.').next() == name);
        member.takes_applications && !member.has_unfinished && !has_namesake && is_large && is_little
    }
}
