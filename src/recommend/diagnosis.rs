//! Plays a world again, and asks the engine why the applications that fared badly wait.

use std::collections::BTreeMap;

use super::Values;
use super::chain::Lever;
use super::proposals::{Diagnosis, Proposer};
use super::trial::{Played, Trials};
use super::world::World;
use crate::algorithms::sort;
use crate::cluster::time;
use crate::diagnostic::Reason;
use crate::engine::{AppId, EngineView, PartitionId, QueueSerial, Why};
use crate::error::Unreadable;
use crate::expect::{Claim, Expectation, Milestone};
use crate::explain::{Reasons, Situation};
use crate::hadoop::MEMORY;

/// How often an application is looked at, and how many are for one promise or, without any, in all.
const LOOKS: u32 = 8;
const MOST_SUSPECTS: usize = 100;
const MOST_WITHOUT_PROMISES: usize = 1000;
/// What keeps a queue from its share at one moment has been doing so for about this many seconds.
const LEAD_UP: u32 = 30;

#[derive(Clone, Copy)]
struct Look {
    at: u32,
    app: AppId,
    promise: usize,
    weight: f64,
}

/// All the looks at which a leaf's applications met one reason, for one promise.
#[derive(Default)]
pub struct Cause {
    looks: usize,
    pub weight: f64,
    /// A sentence about one of them.
    pub example: String,
    /// Those of `explain`.
    pub levers: Vec<Lever>,
    /// The leaves that were over their guarantees, with how far in all.
    pub borrowers: BTreeMap<QueueSerial, f64>,
}

/// The applications to look at for a promise, each with the seconds in which it was held up.
fn suspects(promise: &Expectation, failed: &[AppId], played: &Played) -> Vec<(AppId, u32, u32)> {
    let window = |&app: &AppId| {
        let fate = played.fates.get(app.index())?;
        let took = match promise.claim {
            _ if fate.is_rejected => 0,
            Claim::StartsWithin(_) | Claim::Percentile { of: Milestone::Start, .. } => fate.wait?.seconds,
            Claim::PreemptedAtMost(_) | Claim::HoldsAtMost(_) => return None,
            _ => fate.finish?.seconds,
        };
        let end = (fate.submitted + took).min(promise.at.unwrap_or(u32::MAX));
        let is_moment = matches!(promise.claim, Claim::HoldsAtLeast(_));
        Some((app, if is_moment { end.saturating_sub(LEAD_UP).max(fate.submitted) } else { fate.submitted }, end))
    };
    failed.iter().filter_map(window).collect()
}

fn looks(world: &World, played: &Played) -> Vec<Look> {
    let promises = world.work.promises.iter().enumerate().filter(|&(at, _)| played.shortfall_of(at) > 0.0);
    let mut lists: Vec<_> = promises
        .map(|(at, promise)| (at, suspects(promise, &played.outcomes[at].failed_apps, played), MOST_SUSPECTS))
        .collect();
    if world.work.promises.is_empty() {
        let all = played.fates.iter().enumerate();
        let lives =
            all.filter_map(|(app, fate)| Some((AppId::at(app), fate.submitted, fate.submitted + fate.finish?.seconds)));
        lists.push((0, lives.collect(), MOST_WITHOUT_PROMISES));
    }
    let mut looks = Vec::new();
    for (promise, all, most) in lists {
        let some = all.iter().step_by(all.len().div_ceil(most).max(1));
        let weight = 1.0 / (some.len() as f64 * f64::from(LOOKS));
        for &(app, from, to) in some {
            let second = |look: u32| {
                from + (u64::from(to.saturating_sub(from)) * u64::from(2 * look + 1) / u64::from(2 * LOOKS)) as u32
            };
            looks.extend((0..LOOKS).map(|look| Look { at: second(look), app, promise, weight }));
        }
    }
    sort::by_key(&mut looks, |look| look.at);
    looks
}

/// What a replay has shown.
#[derive(Default)]
pub struct Findings {
    /// By promise, leaf, partition and reason.
    pub causes: BTreeMap<(usize, QueueSerial, PartitionId, Reason), Cause>,
    /// For each queue and partition: the MB-seconds so far, the MB in use, and since when.
    used: BTreeMap<(QueueSerial, PartitionId), (f64, i64, u32)>,
    last: u32,
}

impl Findings {
    fn observe(&mut self, engine: EngineView, touched: Vec<QueueSerial>, second: u32) {
        self.last = second;
        for (queue, partition) in
            touched.into_iter().flat_map(|queue| engine.partition_ids().map(move |it| (queue, it)))
        {
            let (sum, held, since) = self.used.entry((queue, partition)).or_default();
            *sum += *held as f64 * f64::from(second - *since);
            *held = engine.account(queue, partition).used[MEMORY];
            *since = second;
        }
    }

    pub fn mean_use(&self, queue: QueueSerial, partition: PartitionId) -> f64 {
        let (sum, held, since) = self.used.get(&(queue, partition)).copied().unwrap_or_default();
        (sum + held as f64 * f64::from(self.last + 1 - since)) / f64::from(self.last + 1)
    }

    fn look(&mut self, start: &Situation, engine: EngineView, Look { at, app, promise, weight }: Look) {
        let Some(why) = engine.why_at_a_glance(app) else { return };
        let partition = engine.wanted(app).map_or(PartitionId::DEFAULT, |wanted| wanted.partition);
        // A limit that binds behind the first would be the next to lift.
        let is_active = engine.activated_in(app).is_some();
        let further = engine.refusals(app).into_iter().filter(|it| is_active && it.reason() != why.reason());
        let further: Vec<(Why, f64)> = further.map(|refusal| (Why::Refused(refusal), weight / 4.0)).collect();
        for (why, weight) in [(why, weight)].into_iter().chain(further) {
            let cause = self.causes.entry((promise, engine.bound_for(app), partition, why.reason())).or_default();
            cause.weight += weight;
            cause.looks += 1;
            // Levers take long to work out, and differ little from one look to the next.
            if [1, 5, 25].contains(&cause.looks) {
                let name = &engine.app(app).submission.name;
                cause.example = format!("For {name} at {}, {}.", time::rough(at), Reasons(engine).why(app, &why));
                cause
                    .levers
                    .extend(start.settings_against(engine, app, &why).into_iter().filter_map(Lever::of_explain));
            }
            for leaf in engine.queues().filter(|queue| queue.is_leaf && lacks_room(why.reason())) {
                let account = engine.account(leaf.serial, partition);
                if let excess @ 1.. = account.used[MEMORY] - account.guaranteed[MEMORY] {
                    *cause.borrowers.entry(leaf.serial).or_default() += excess as f64;
                }
            }
        }
    }
}

/// Others hold what it waits for.
pub fn lacks_room(reason: Reason) -> bool {
    use Reason::{AwaitsTurn, NoNodeFits, PartitionFull, QueueMaximum, RoomWithheld};
    matches!(reason, PartitionFull | RoomWithheld | NoNodeFits | QueueMaximum | AwaitsTurn)
}

impl Trials<'_> {
    /// `played` is what came of these values in this world. It is empty once the search is stopped.
    pub fn diagnose(&self, values: &Values, world: &World, played: &Played) -> Result<Diagnosis, Unreadable> {
        let scope = self.request.scope;
        let diagnosis = self.on_bench(true, |bench| {
            bench.with_engine(values, world, |mut engine, watch| {
                let start = Situation::of_scenario(engine.clone(), None);
                let mut findings = Findings::default();
                let seconds = looks(world, played).into_iter().map(Some).chain([None]);
                for look in seconds {
                    let until = look.map(|look| look.at).or(world.work.workload.last_second());
                    engine.play_watched(until, &mut |engine, second| {
                        let touched = engine.take_touched();
                        findings.observe(engine.view(), touched, second);
                        watch(engine, second)
                    })?;
                    if let Some(look) = look {
                        findings.look(&start, engine.view(), look);
                    }
                }
                Ok(Proposer { engine: engine.view(), findings: &findings, scope }.diagnosis(world, played))
            })
        })?;
        self.count(played.effort);
        Ok(diagnosis.unwrap_or_default())
    }
}
