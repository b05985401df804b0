//! From a request to a recommendation: which work the search is tuned on, and what its result is then tested on.

use super::chain::{Chain, steps_of};
use super::conflicts::conflicts;
use super::figures::{self, Verdict};
use super::trial::{Trials, Tried};
use super::world::{Work, World};
use super::{HeldOut, Noise, Recommendation, Request, choice, nodes, promises, waiting};
use crate::cluster::Fleet;
use crate::error::Unreadable;
use crate::expect::{Claim, Expectation};

/// With fewer applications, a third of them says too little.
const FEWEST_TO_HOLD_OUT: usize = 30;
/// One search may take the effort of so many plain runs. On a small workload it may take at least this much.
const RUNS: u64 = 14;
const LEAST_EFFORT: u64 = 300_000_000;

/// How many times as much it may take where the operator has named a time.
const PATIENCE: u64 = 20;

/// The place of a promise that covers no application. It would hold of anything.
pub struct AboutNothing(pub usize);

struct Adviser<'a> {
    trials: Trials<'a>,
    fleet: Fleet,
    work: Work,
    /// The effort that one search may take.
    allowance: u64,
    /// In how many shifted worlds a change is tuned. It is then tested in others.
    shifts: usize,
}

/// The best that a search has found, and all that it tried.
struct Found {
    best: Tried,
    all: Vec<Tried>,
}

/// How many of the applications a change is tuned on. Those of one second stay together.
fn split(request: Request) -> HeldOut {
    let apps = &request.setup.workload.apps;
    let from = apps.get(apps.len() * 2 / 3).map_or(0, |app| app.at);
    match apps.partition_point(|app| app.at < from) {
        _ if !request.is_sample || request.seeks_min_nodes => HeldOut::NotAsked,
        _ if request.promises.iter().any(|promise| promise.at.is_some()) => HeldOut::Indivisible,
        tuned_on if apps.len() < FEWEST_TO_HOLD_OUT || tuned_on < apps.len() / 3 => HeldOut::TooFewApps,
        tuned_on => HeldOut::Tested { tuned_on, rest: apps.len() - tuned_on, from },
    }
}

/// `hear` is told how many runs have been played, and says whether to go on.
pub fn recommend<'a>(
    request: Request<'a>,
    hear: &'a mut dyn FnMut(usize) -> bool,
) -> Result<Result<Recommendation, AboutNothing>, Unreadable> {
    let trials = Trials::new(request, hear);
    let fleet = Fleet::new(request.setup.nodes, request.setup.workload);
    let work = Work {
        workload: request.setup.workload.clone(),
        promises: request.promises.to_vec(),
        is_sample: request.is_sample,
    };
    let count = work.promises.len();
    let mut held_out = split(request);
    // One run of all the work is also held to each promise among the applications that were held out.
    let mut whole = work.clone();
    if let HeldOut::Tested { tuned_on, .. } = held_out {
        whole.promises.extend(work.promises_among(tuned_on..usize::MAX));
    }
    let worlds = whole.on(&fleet, request.loss)?;
    let worlds = Vec::from_iter(&worlds);
    let before = trials.play_through(&Chain::new(), &worlds)?;
    let is_about_some = &before.runs[0].is_about_some;
    // A scenario may well promise that a queue stays empty, but a goal about an empty one is a slip.
    let needs_apps = |promise: &Expectation| promise.line == 0 || matches!(promise.claim, Claim::Percentile { .. });
    if let Some(promise) = (0..count).find(|&at| !is_about_some[at] && needs_apps(&work.promises[at])) {
        return Ok(Err(AboutNothing(promise)));
    } else if is_about_some[count..].contains(&false) {
        held_out = HeldOut::Indivisible;
    }
    trials.may_strand.set(before.runs.iter().map(|run| run.stranded).max().unwrap_or(0));
    let allowance = (trials.effort.get() * RUNS).max(LEAST_EFFORT) * if request.is_patient { PATIENCE } else { 1 };
    // A short recording is cheap to play, and luck counts for most in it.
    let shifts = match trials.effort.get() {
        effort if request.is_sample && effort < LEAST_EFFORT / 1000 => 15,
        effort if effort * RUNS < LEAST_EFFORT || request.is_patient => 2,
        _ => 1,
    };
    let adviser = Adviser { trials, fleet, work, allowance, shifts };
    let Adviser { trials, work, .. } = &adviser;
    let keeps_all = |tried: &Tried| (0..count).all(|promise| tried.keeps(promise));

    let mut sized = [None, None];
    let mut found = Found { best: before.clone(), all: Vec::new() };
    if request.seeks_min_nodes {
        (found, sized) = adviser.fewest_nodes(found)?;
    } else if count == 0 || !keeps_all(&before) {
        found = adviser.tuned(&whole, &worlds, &mut held_out)?;
    }
    let fleet = sized[1].as_ref().unwrap_or(&adviser.fleet);
    let from = if let HeldOut::Tested { from, .. } = held_out { from } else { 0 };
    let is_worth_testing = keeps_all(&found.best) && (count > 0 || !found.best.chain.is_empty());
    let noise = if is_worth_testing {
        Noise::measure(trials, (work, fleet), [&before, &found.best], (from, (adviser.shifts + 1).max(3)))?
    } else {
        None
    };
    let [slow, fast] = [&before, &found.best].map(|tried| figures::slowness_from(&tried.runs[0].fates, from));
    if count == 0 && (fast >= slow || noise.as_ref().is_some_and(Noise::hides_gain)) {
        found.best = before.clone();
    }
    let Found { best, all } = found;
    if !keeps_all(&best) && !request.seeks_min_nodes {
        sized[1] = nodes::smallest(trials, work, &adviser.fleet, &best.chain)?;
    }

    let rest = |promise| matches!(held_out, HeldOut::Tested { .. }).then_some(count + promise);
    let losses = |fleet: &Fleet| -> Result<Vec<Option<String>>, Unreadable> {
        Ok(work.on(fleet, request.loss)?.into_iter().map(|world| world.fleet.lost).collect())
    };
    let after_on = sized[1].as_ref().filter(|_| request.seeks_min_nodes).unwrap_or(&adviser.fleet);
    let sides = [(&before, losses(&adviser.fleet)?), (&best, losses(after_on)?)];
    let verdicts = |promise| sides.each_ref().map(|(tried, losses)| Verdict::of(tried, losses, promise, rest(promise)));
    let (queues, total) = figures::compare([&before.runs[0], &best.runs[0]], from);
    let [min_nodes_unchanged, min_nodes] = sized.each_ref().map(|fleet| fleet.as_ref().map(Fleet::groups));
    Ok(Ok(Recommendation {
        steps: steps_of(&best.chain, request.setup.config),
        promises: (0..count).map(verdicts).collect(),
        does_harm: best.does_harm,
        is_guessed: before.runs[0].is_guessed,
        held_out,
        queues,
        total,
        noise,
        conflicts: conflicts(&best, &all, count, &trials.causes.borrow()),
        min_nodes,
        racks: sized[1].as_ref().map_or(0, Fleet::racks),
        min_nodes_unchanged,
        broke_others: trials.broke_others.borrow().values().any(|&broke| broke),
        ruled_out_by: trials.ruled_out_by.borrow().iter().copied().collect(),
        trials: trials.runs.get(),
        was_stopped: trials.is_stopped(),
        ran_out: trials.ran_out.get(),
    }))
}

impl Adviser<'_> {
    /// Searches in `worlds`, which are `work` on `fleet`, from the unchanged settings and from `start`.
    fn search(
        &self,
        (work, fleet): (&Work, &Fleet),
        worlds: &[&World],
        start: &Chain,
        effort: u64,
    ) -> Result<Found, Unreadable> {
        let trials = &self.trials;
        let limit = trials.effort.get() + effort;
        let unchanged = trials.play_through(&Chain::new(), worlds)?;
        if work.promises.is_empty() {
            return Ok(Found {
                best: waiting::search(trials, worlds[0], &unchanged, limit + effort / 2)?,
                all: Vec::new(),
            });
        }
        let mut starts = vec![unchanged.clone()];
        if !start.is_empty() {
            starts.push(trials.play_through(start, worlds)?);
        }
        let all = promises::search(trials, worlds, starts, limit)?;
        let shifted =
            (1..).take(self.shifts).map(|seed| work.shifted(seed).on(fleet, None)).collect::<Result<Vec<_>, _>>()?;
        let shifted = Vec::from_iter(shifted.iter().flatten());
        let limit = trials.effort.get() + effort * 2;
        let mut best = choice::smallest(trials, worlds, &shifted, &all, limit)?.unwrap_or(unchanged);
        if work.is_sample && best.is_met() {
            best = choice::sturdier(trials, worlds, &shifted, &best, limit)?.unwrap_or(best);
        }
        Ok(Found { best, all })
    }

    /// Tunes on the first part of the work where some is held out, and gives the result on all of it.
    fn tuned(&self, whole: &Work, worlds: &[&World], held_out: &mut HeldOut) -> Result<Found, Unreadable> {
        let HeldOut::Tested { tuned_on, .. } = *held_out else {
            return self.search((whole, &self.fleet), worlds, &Chain::new(), self.allowance);
        };
        let first = self.work.first(tuned_on);
        let own = first.on(&self.fleet, self.trials.request.loss)?;
        let found = self.search((&first, &self.fleet), &Vec::from_iter(&own), &Chain::new(), self.allowance)?;
        let best = self.trials.play_through(&found.best.chain, worlds)?;
        if best.is_met() || !found.best.is_met() || self.trials.is_stopped() {
            return Ok(Found { best, ..found });
        } else if whole.promises.is_empty() {
            // It strands applications of the rest.
            return Ok(Found { best: self.trials.play_through(&Chain::new(), worlds)?, ..found });
        }
        *held_out = HeldOut::Retuned;
        self.search((whole, &self.fleet), worlds, &best.chain, self.allowance * 2 / 3)
    }

    /// Finds the smallest cluster for the settings as they are, and then looks for changes that let it be smaller still.
    /// Returns those two clusters, with the change as it plays on the second.
    fn fewest_nodes(&self, mut found: Found) -> Result<(Found, [Option<Fleet>; 2]), Unreadable> {
        let Self { trials, work, .. } = self;
        let size = |fleet: &Fleet| fleet.counts().into_values().sum::<usize>();
        let unchanged = nodes::smallest(trials, work, &self.fleet, &Chain::new())?;
        let mut smallest = unchanged.clone();
        let mut chain = Chain::new();
        for _ in 0..3 {
            // The present nodes come first, if they are not yet known to do.
            let target = match smallest.as_ref().filter(|fleet| size(fleet) <= size(&self.fleet)) {
                Some(fleet) => {
                    let fewer =
                        fleet.counts().into_iter().map(|(label, count)| (label, (count - count.div_ceil(10)).max(1)));
                    self.fleet.resized(&fewer.collect())
                }
                None => self.fleet.clone(),
            };
            let is_smaller = smallest.as_ref().is_none_or(|known| size(&target) < size(known));
            let (Ok(worlds), true) = (work.on(&target, trials.request.loss), is_smaller && !trials.is_stopped()) else {
                break;
            };
            found = self.search((work, &target), &Vec::from_iter(&worlds), &chain, self.allowance)?;
            if !found.best.is_met() {
                break;
            }
            chain = found.best.chain.clone();
            smallest = Some(nodes::smallest(trials, work, &target, &chain)?.unwrap_or(target));
        }
        if let Some(fleet) = &smallest {
            let worlds = work.on(fleet, trials.request.loss)?;
            found.best = trials.play_through(&chain, &Vec::from_iter(&worlds))?;
        }
        Ok((found, [unchanged, smallest]))
    }
}
