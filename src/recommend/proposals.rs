//! From what a diagnosis has found to the levers that are worth a trial, the most promising first.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Scope;
use super::chain::{Lever, Rank, Rung};
use super::diagnosis::{Cause, Findings, lacks_room};
use super::levers::{Dials, faster_preemption};
use super::shares::Family;
use super::trial::Played;
use super::world::World;
use crate::algorithms::sort;
use crate::diagnostic::Reason;
use crate::diagnostic::words::{self, decimal};
use crate::engine::{AppId, EngineView, PartitionId, QueueSerial};
use crate::expect::{Actual, Bound, Claim, Expectation, Failure, Subject};
use crate::hadoop::Partition;
use crate::queues::Queue;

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
    /// For each broken promise, the sentences about what holds its applications back most.
    pub causes: Vec<(usize, String)>,
}

/// Makes levers of the findings, once the replay is over.
pub struct Proposer<'a> {
    pub engine: EngineView<'a>,
    pub findings: &'a Findings,
    pub scope: &'a Scope,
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

    /// For a guarantee that is too small or a maximum that is too large. Who may submit is never changed.
    fn for_size(&self, promise: &Expectation) -> Option<Vec<Lever>> {
        let (Subject::Queue { name, .. }, Claim::Size(bound, _)) = (&promise.subject, &promise.claim) else {
            return None;
        };
        let engine = self.engine;
        let queue = engine.config().find(name).one()?;
        let partition = engine.partition_named(promise.partition_for(engine, queue))?;
        Some(match bound {
            Bound::GuaranteeAtLeast => self.more_capacity(queue, partition),
            Bound::MaximumAtMost => Vec::from_iter(Dials { engine, queue, partition }.lower_maximum()),
        })
    }

    pub fn diagnosis(&self, world: &World, played: &Played) -> Diagnosis {
        let mut all = Vec::<(Lever, usize, f64)>::new();
        let mut told = Vec::new();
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
            told.push((cause.weight, promise, why.clone()));
            for lever in self.against(queue, partition, reason, cause) {
                all.push((Lever { reason: why.clone() + &lever.reason, ..lever }, promise, cause.weight));
            }
        }
        for (at, promise) in world.work.promises.iter().enumerate().filter(|&(at, _)| played.shortfall_of(at) > 0.0) {
            if let Some(Failure { actual: Actual::Configured(verdict), .. }) = &played.outcomes[at].failure {
                let because = verdict.because.iter().map(|because| format!(": {because}"));
                let why = format!("As it is, {}{}.", verdict.actual, String::from_iter(because));
                let levers = self.for_size(promise).unwrap_or_default();
                all.extend(levers.into_iter().map(|lever| (Lever { reason: why.clone(), ..lever }, at, 1.0)));
                told.push((1.0, at, why));
                continue;
            }
            // Work that has to be done again makes an application late, though it never waits.
            let is_direct = matches!(promise.claim, Claim::PreemptedAtMost(_) | Claim::HoldsAtMost(_));
            let levers = self.against_excess(promise, &played.outcomes[at].failed_apps);
            all.extend(levers.into_iter().map(|lever| (lever, at, if is_direct { 1.0 } else { 0.2 })));
        }
        all.retain(|(lever, ..)| lever.keys().all(|key| self.allows(key)));
        // A limit is cheap to raise and usually is the whole cause, so it is tried before its weight alone would have it.
        let prospect = |(lever, _, weight): &(Lever, usize, f64)| {
            weight * if lever.rank == Rank::Limit { 2.0 } else { 1.0 / (lever.rank as u8 as f64).sqrt() }
        };
        sort::by(&mut all, |a, b| prospect(b).total_cmp(&prospect(a)));
        let mut proposals = Vec::<Proposal>::new();
        for (lever, promise, _) in all {
            let same = |rung: &Rung| (rung.values.clone(), rung.shifts.clone());
            if proposals.iter().all(|known| known.lever.rungs.last().map(same) != lever.rungs.last().map(same)) {
                proposals.push(Proposal { lever: Arc::new(lever), promise });
            }
        }
        let parents = self.engine.config().queues.iter().filter(|queue| !queue.is_leaf());
        let families =
            parents.flat_map(|parent| self.engine.partition_ids().filter_map(move |it| self.family(parent, it)));
        sort::by(&mut told, |a, b| b.0.total_cmp(&a.0));
        sort::by_key(&mut told, |&(_, promise, _)| promise);
        told.dedup_by_key(|(_, promise, _)| *promise);
        let causes = told.into_iter().map(|(_, promise, why)| (promise, why)).collect();
        Diagnosis { proposals, causes, fits: families.filter_map(|family| family.fitted()).map(Arc::new).collect() }
    }
}
