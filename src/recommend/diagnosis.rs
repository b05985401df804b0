//! Plays a world again, asks the engine why the applications that fared badly wait, and proposes levers against that.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::chain::{Lever, Rank};
use super::levers::{Dials, faster_preemption};
use super::shares::Family;
use super::trial::{Played, Trials};
use super::world::World;
use super::{Scope, Values};
use crate::algorithms::sort;
use crate::cluster::time;
use crate::diagnostic::Reason;
use crate::diagnostic::words::{self, decimal};
use crate::engine::{AppId, EngineView, PartitionId, QueueSerial, Why};
use crate::error::Unreadable;
use crate::expect::{Claim, Expectation, Milestone};
use crate::explain::{Reasons, Situation};
use crate::hadoop::{MEMORY, Partition};
use crate::queues::Queue;

/// How often an application is looked at, and how many are for one promise or, without any, in all.
const LOOKS: u32 = 8;
const MOST_SUSPECTS: usize = 100;
const MOST_WITHOUT_PROMISES: usize = 1000;
/// What keeps a queue from its share at one moment has been doing so for about this many seconds.
const LEAD_UP: u32 = 30;

/// A lever, with the promise that it is for.
pub struct Proposal {
    pub lever: Arc<Lever>,
    pub promise: usize,
}

/// The proposals, the most promising first, and the levers that fit guarantees to use.
#[derive(Default)]
pub struct Diagnosis {
    pub proposals: Vec<Proposal>,
    pub fits: Vec<Arc<Lever>>,
}

#[derive(Clone, Copy)]
struct Look {
    at: u32,
    app: AppId,
    promise: usize,
    weight: f64,
}

/// All the looks at which a leaf's applications met one reason, for one promise.
#[derive(Default)]
struct Cause {
    looks: usize,
    weight: f64,
    /// A sentence about one of them.
    example: String,
    levers: Vec<Lever>,
    /// The leaves that were over their guarantees, with how far in all.
    borrowers: BTreeMap<QueueSerial, f64>,
}

/// The applications to look at for a promise, each with the seconds in which it was held up.
fn suspects(promise: &Expectation, failed: &[AppId], played: &Played) -> Vec<(AppId, u32, u32)> {
    let window = |&app: &AppId| {
        let fate = played.fates.get(app.index())?;
        let took = match promise.claim {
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
struct Findings {
    causes: BTreeMap<(usize, QueueSerial, PartitionId, Reason), Cause>,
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

    fn mean_use(&self, queue: QueueSerial, partition: PartitionId) -> f64 {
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
fn lacks_room(reason: Reason) -> bool {
    use Reason::{AwaitsTurn, NoNodeFits, PartitionFull, QueueMaximum, RoomWithheld};
    matches!(reason, PartitionFull | RoomWithheld | NoNodeFits | QueueMaximum | AwaitsTurn)
}

/// Makes levers of the findings, once the replay is over.
struct Proposer<'a> {
    engine: EngineView<'a>,
    findings: &'a Findings,
    scope: &'a Scope,
}

impl<'a> Proposer<'a> {
    fn queue(&self, serial: QueueSerial) -> Option<&'a Queue> {
        Some(&self.engine.config()[self.engine.queue(serial).id?])
    }

    fn allows(&self, key: &str) -> bool {
        self.scope.allows(key, self.engine.config())
    }

    fn family(&self, parent: &'a Queue, partition: PartitionId) -> Option<Family<'a>> {
        let used = |queue: &Queue| self.findings.mean_use(self.engine.serial(queue.id), partition);
        Family::new(self.engine, (parent, partition), used, |key| self.allows(key))
    }

    /// For the leaf itself, and then for each queue above it.
    fn more_capacity(&self, leaf: &'a Queue, partition: PartitionId) -> Vec<Lever> {
        let config = self.engine.config();
        let levers = |queue| Some(self.family(config.parent(queue)?, partition)?.for_more(queue));
        config.lineage(leaf).filter_map(levers).flatten().collect()
    }

    /// Holds back the two leaves that borrow most, or the whole branch of the tree that one of them is in.
    fn against_borrowers(&self, leaf: &Queue, partition: PartitionId, cause: &Cause) -> Vec<Lever> {
        let config = self.engine.config();
        let mut all =
            Vec::from_iter(cause.borrowers.iter().filter_map(|(&it, excess)| Some((self.queue(it)?, excess))));
        all.retain(|(other, _)| other.id != leaf.id);
        sort::by(&mut all, |a, b| b.1.total_cmp(a.1));
        let against = |&(rival, _): &(&Queue, _)| {
            let apart = config.lineage(rival).take_while(|above| config.lineage(leaf).all(|own| own.id != above.id));
            let dials = |queue| Dials { engine: self.engine, queue, partition };
            let branch = apart.last().filter(|top| top.id != rival.id).and_then(|top| dials(top).lower_maximum());
            let reason = format!(" Meanwhile {} holds more than it is guaranteed.", rival.path);
            let levers = [dials(rival).lower_maximum(), branch, dials(rival).lower_user_factor()].into_iter().flatten();
            levers.map(|lever| Lever { reason: reason.clone(), ..lever }).collect::<Vec<_>>()
        };
        all.iter().take(2).flat_map(against).collect()
    }

    fn against(&self, leaf: &'a Queue, partition: PartitionId, reason: Reason, cause: &Cause) -> Vec<Lever> {
        let dials = Dials { engine: self.engine, queue: leaf, partition };
        let mut levers = cause.levers.clone();
        if lacks_room(reason) || reason == Reason::UserLimit {
            levers.extend([dials.other_ordering(), dials.lower_user_percent()].into_iter().flatten());
        }
        if lacks_room(reason) || matches!(reason, Reason::UserLimit | Reason::QueueAmLimit | Reason::UserAmLimit) {
            levers.extend(self.more_capacity(leaf, partition));
        }
        if lacks_room(reason) {
            levers.extend(self.against_borrowers(leaf, partition, cause));
            levers.extend([dials.lower_am_share(), dials.lower_user_factor()].into_iter().flatten());
            levers.extend(faster_preemption(self.engine));
        }
        levers
    }

    /// For applications that get too much, or that lose containers. No refusal shows those.
    fn against_excess(&self, promise: &Expectation, failed: &[AppId]) -> Vec<Lever> {
        let engine = self.engine;
        let is_loss = !matches!(promise.claim, Claim::HoldsAtMost(_));
        let apps = failed.iter().filter(|&&app| engine.is_submitted(app)).map(|&app| engine.app(app));
        let mut leaves = BTreeMap::<QueueSerial, u64>::new();
        for app in apps.filter(|app| !is_loss || app.preemptions > 0) {
            *leaves.entry(app.queue).or_default() += app.preemptions;
        }
        let label = promise.label.as_deref().and_then(|label| engine.partition_named(Partition::of(label)));
        let partition = label.unwrap_or(PartitionId::DEFAULT);
        let of_leaf = |(leaf, lost): (&'a Queue, u64)| {
            let dials = |queue| Dials { engine, queue, partition };
            let caps = engine.config().lineage(leaf).filter_map(|queue| dials(queue).lower_maximum());
            let mut levers = Vec::from_iter(caps.chain(dials(leaf).lower_user_factor()));
            let mut reason = format!("{} holds more than the promise allows.", leaf.path);
            if is_loss {
                levers = [dials(leaf).against_preemption(), self.more_capacity(leaf, partition), levers].concat();
                let lost = words::count(lost, "container");
                reason = format!("The applications of {} that break the promise lose {lost} to preemption.", leaf.path);
            }
            levers.into_iter().map(move |lever| Lever { reason: reason.clone(), ..lever })
        };
        leaves.into_iter().filter_map(|(leaf, lost)| Some((self.queue(leaf)?, lost))).flat_map(of_leaf).collect()
    }

    fn diagnosis(&self, world: &World, played: &Played) -> Diagnosis {
        let mut all = Vec::<(Lever, usize, f64)>::new();
        let causes = &self.findings.causes;
        for (&(promise, leaf, partition, reason), cause) in causes {
            let Some(queue) = self.queue(leaf) else { continue };
            let of_leaf = causes.iter().filter(|((own, queue, ..), _)| (*own, *queue) == (promise, leaf));
            let share = cause.weight / of_leaf.map(|(_, cause)| cause.weight).sum::<f64>();
            let part = if share > 0.95 {
                "Nearly all".to_owned()
            } else {
                format!("About {}%", decimal((share * 20.0).ceil() * 5.0, 0))
            };
            let whose = if world.work.promises.is_empty() { "in" } else { "of the late applications in" };
            let why = format!("{part} of the waiting {whose} {} is for {reason}. {}", queue.path, cause.example);
            for lever in self.against(queue, partition, reason, cause) {
                all.push((Lever { reason: why.clone() + &lever.reason, ..lever }, promise, cause.weight));
            }
        }
        for (at, promise) in world.work.promises.iter().enumerate().filter(|&(at, _)| played.shortfall_of(at) > 0.0) {
            // Work that has to be done again makes an application late, though it never waits.
            let is_direct = matches!(promise.claim, Claim::PreemptedAtMost(_) | Claim::HoldsAtMost(_));
            let levers = self.against_excess(promise, &played.outcomes[at].failed_apps);
            all.extend(levers.into_iter().map(|lever| (lever, at, if is_direct { 1.0 } else { 0.2 })));
        }
        all.retain(|(lever, ..)| lever.keys().all(|key| self.allows(key)));
        let promise_of = |(lever, _, weight): &(Lever, usize, f64)| {
            weight * if lever.rank == Rank::Limit { 2.0 } else { 1.0 / (lever.rank as u8 as f64).sqrt() }
        };
        sort::by(&mut all, |a, b| promise_of(b).total_cmp(&promise_of(a)));
        let mut proposals = Vec::<Proposal>::new();
        for (lever, promise, _) in all {
            let same = |rung: &super::chain::Rung| (rung.values.clone(), rung.shifts.clone());
            if proposals.iter().all(|known| known.lever.rungs.last().map(same) != lever.rungs.last().map(same)) {
                proposals.push(Proposal { lever: Arc::new(lever), promise });
            }
        }
        let parents = self.engine.config().queues.iter().filter(|queue| !queue.is_leaf());
        let families =
            parents.flat_map(|parent| self.engine.partition_ids().filter_map(move |it| self.family(parent, it)));
        Diagnosis { proposals, fits: families.filter_map(|family| family.fitted()).map(Arc::new).collect() }
    }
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
