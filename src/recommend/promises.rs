//! The search for a chain that keeps every promise.
//!
//! It takes the chain that has come nearest so far, and tries each lever of its diagnosis on top. A lever that changes
//! nothing by itself is kept in mind too, since two limits often bind at once.

use std::sync::Arc;

use super::chain::{Chain, Lever, Rank, extended};
use super::figures::slowness;
use super::proposals::{Diagnosis, Proposal};
use super::trial::{Trials, Tried};
use super::world::World;
use crate::algorithms::sort;
use crate::error::Unreadable;
use crate::explain::ease;

const MOST_ROUNDS: usize = 16;
const LONGEST_CHAIN: usize = 8;
/// How many chains one round tries, as the effort allows.
const FEWEST_TRIALS: usize = 6;
const MOST_TRIALS: usize = 64;
/// Where what keeps the promises takes from other queues, so many more rounds look for limits that would do.
const GENTLE_ROUNDS: usize = 2;
/// How many of the chains that keep the promises are made smaller, before the smallest is chosen.
const FINALISTS: usize = 4;

/// The longer chains worth trying: first the best lever for each broken promise at once, and then each lever alone, at one
/// rung after another.
pub fn candidates(
    trials: &Trials,
    chain: &Chain,
    proposals: &[Proposal],
    most: usize,
) -> Result<Vec<Chain>, Unreadable> {
    let mut all = Vec::new();
    let mut together = [chain.clone(), chain.clone()];
    let mut served = Vec::new();
    for Proposal { lever, promise } in proposals {
        if !served.contains(promise) && trials.admits(&extended(&together[0], lever, lever.rungs_to_try()[0]))? {
            served.push(*promise);
            together = [(0, lever.rungs_to_try()[0]), (1, lever.rungs.len() - 1)]
                .map(|(at, rung)| extended(&together[at], lever, rung));
        }
    }
    for chain in together.into_iter().filter(|_| served.len() > 1) {
        all.extend(trials.admits(&chain)?.then_some(chain));
    }
    // Where there is not room for all, the less promising levers give way to more rungs of the better ones.
    let mut ladders: Vec<_> = proposals.iter().map(|it| (&it.lever, it.lever.rungs_to_try().into_iter())).collect();
    for pass in 0.. {
        let before = all.len();
        for (lever, rungs) in ladders.iter_mut().take(if pass == 0 { usize::MAX } else { most / 3 }) {
            if all.len() >= most || pass == 0 && all.len() >= most * 3 / 4 {
                break;
            }
            for rung in rungs {
                let longer = extended(chain, lever, rung);
                if trials.admits(&longer)? {
                    all.push(longer);
                    break;
                }
            }
        }
        if all.len() == before {
            break;
        }
    }
    Ok(all)
}

/// Everything that was tried, until something kept the promises or the effort reached `limit`.
pub fn search(trials: &Trials, worlds: &[&World], starts: Vec<Tried>, limit: u64) -> Result<Vec<Tried>, Unreadable> {
    let mut open = starts.clone();
    let mut all = starts;
    let is_gentle = |tried: &Tried| tried.chain.iter().all(|(lever, _)| lever.rank < Rank::Capacity);
    let mut gentle_rounds = 0;
    for _ in 0..MOST_ROUNDS {
        let is_met = all.iter().any(Tried::is_met);
        if is_met {
            gentle_rounds += 1;
            open.retain(|tried| is_gentle(tried) && !tried.is_met() && tried.chain.len() <= 2);
        }
        let distance = |tried: &Tried| tried.shortfall * (1.0 + 0.02 * tried.chain.len() as f64);
        sort::by(&mut open, |a, b| distance(a).total_cmp(&distance(b)));
        let affordable = open.first().map_or(0, |nearest| trials.affordable(nearest, limit));
        if open.is_empty() || gentle_rounds > GENTLE_ROUNDS || all.iter().any(|it| it.is_met() && is_gentle(it)) {
            break;
        } else if affordable < 3 {
            trials.ran_out.set(!is_met);
            break;
        }
        let nearest = open.remove(0);
        let worst = nearest.runs.iter().zip(worlds).rev().max_by(|a, b| a.0.shortfall().total_cmp(&b.0.shortfall()));
        let Some((played, world)) = worst else { break };
        let Diagnosis { mut proposals, causes, .. } = trials.diagnose(&trials.values(&nearest.chain), world, played)?;
        proposals.retain(|proposal| !is_met || proposal.lever.rank < Rank::Capacity);
        if nearest.chain.is_empty() {
            trials.causes.borrow_mut().extend(causes);
        }
        let most = (affordable / 3).clamp(FEWEST_TRIALS, MOST_TRIALS).min(affordable - 1);
        let mut chains = candidates(trials, &nearest.chain, &proposals, most)?;
        let known: Vec<_> = all.iter().map(|tried| trials.values(&tried.chain)).collect();
        chains.retain(|chain| !known.contains(&trials.values(chain)));
        let tried = trials.play_all(chains, worlds)?;
        all.extend(tried.iter().cloned());
        let best = best_of_each_lever(tried, |tried| tried.shortfall);
        open.extend(best.into_iter().filter(|tried| tried.chain.len() < LONGEST_CHAIN));
    }
    Ok(all)
}

/// One rung of each, in the order in which the levers were proposed.
fn best_of_each_lever(all: Vec<Tried>, measure: impl Fn(&Tried) -> f64) -> Vec<Tried> {
    let has_same_levers = |a: &Tried, b: &Tried| {
        a.chain.len() == b.chain.len() && a.chain.iter().zip(&b.chain).all(|(a, b)| Arc::ptr_eq(&a.0, &b.0))
    };
    let mut best = Vec::<Tried>::new();
    for tried in all {
        match best.iter_mut().find(|known| has_same_levers(known, &tried)) {
            Some(known) if measure(&tried) < measure(known) => *known = tried,
            Some(_) => {}
            None => best.push(tried),
        }
    }
    best
}

/// How much a change disturbs, where one raised limit counts as 1. What is taken from others counts by how much it is, and
/// so does what the change does to the usual application: making it half as fast is worse than any second setting.
fn size(tried: &Tried) -> f64 {
    let lever = |(lever, rung): &(Arc<Lever>, usize)| {
        let height = *rung as f64 / 10.0;
        let taken = height * if lever.rank >= Rank::Capacity { 1.2 } else { 0.01 };
        1.0 + 0.2 * f64::from(lever.rank as u8) + 0.1 * lever.rungs[*rung].shifts.len() as f64 + taken
    };
    tried.chain.iter().map(lever).sum::<f64>() + 2.0 * slowness(&tried.runs[0].fates)
}

/// The smallest of the chains that keep the most promises. A change that is let back to the very edge would fail on the
/// next day's work, so it must also hold in each of the `shifted` worlds in which it held before.
pub fn smallest(
    trials: &Trials,
    worlds: &[&World],
    shifted: &[&World],
    all: &[Tried],
    limit: u64,
) -> Result<Option<Tried>, Unreadable> {
    let promises = worlds[0].work.promises.len();
    let kept = |tried: &Tried| Vec::from_iter((0..promises).filter(|&promise| tried.keeps(promise)));
    // A change that only trades one promise for another is for the operator to decide on.
    let already = all.first().map_or(Vec::new(), kept);
    let is_fair = |tried: &&Tried| !tried.does_harm && already.iter().all(|&promise| tried.keeps(promise));
    let most = all.iter().filter(is_fair).map(|tried| kept(tried).len()).max();
    let best = all.iter().filter(is_fair).filter(|tried| Some(kept(tried).len()) == most);
    let mut finalists = best_of_each_lever(best.cloned().collect(), size);
    if let Some(unchanged) = finalists.iter().find(|tried| tried.chain.is_empty()) {
        return Ok(Some(unchanged.clone()));
    }
    sort::by(&mut finalists, |a, b| size(a).total_cmp(&size(b)));
    let mut eased = Vec::new();
    for bold in finalists.iter().take(FINALISTS) {
        if !eased.is_empty() && trials.affordable(bold, limit) < 24 {
            break;
        }
        let is_as_good = |tried: &Tried| !tried.does_harm && kept(bold).into_iter().all(|promise| tried.keeps(promise));
        let mut proofs = Vec::new();
        if trials.affordable(bold, limit) > 16 {
            trials.play(&bold.chain, shifted)?;
            for &world in shifted {
                proofs.extend(trials.play(&bold.chain, &[world])?.filter(is_as_good).map(|_| world));
            }
        }
        let works = |chain: &[_]| {
            if trials.affordable(bold, limit) == 0 {
                trials.ran_out.set(true);
                return Ok(false);
            }
            let chain = &chain.to_vec();
            let holds_in = |worlds| Ok::<_, Unreadable>(trials.play(chain, worlds)?.as_ref().is_some_and(is_as_good));
            Ok(trials.admits(chain)? && holds_in(worlds)? && (proofs.is_empty() || holds_in(&proofs)?))
        };
        let chain = ease(bold.chain.clone(), |lever| lever.is_ordered, works)?;
        let tried = trials.play_through(&chain, worlds)?;
        // One that holds only with luck counts as up to half a setting larger.
        eased.push((size(&tried) - 0.5 * proofs.len() as f64 / shifted.len().max(1) as f64, tried));
    }
    Ok(eased.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, tried)| tried))
}

/// A change that keeps the promises only as the jobs happened to arrive fails when they next run. This searches on in the
/// `shifted` worlds in which `best` fails, if the effort allows, and gives a change that fails in fewer.
pub fn sturdier(
    trials: &Trials,
    worlds: &[&World],
    shifted: &[&World],
    best: &Tried,
    limit: u64,
) -> Result<Option<Tried>, Unreadable> {
    let failing = |chain: &Chain| -> Result<Vec<&World>, Unreadable> {
        let runs = trials.play(chain, shifted)?.map_or(Vec::new(), |tried| tried.runs);
        let all = shifted.iter().enumerate();
        Ok(all
            .filter(|&(at, _)| runs.get(at).is_none_or(|run| run.shortfall() > 0.0))
            .map(|(_, &world)| world)
            .collect())
    };
    if trials.affordable(best, limit) < 60 {
        return Ok(None);
    }
    let failed = failing(&best.chain)?;
    let harder = [worlds, &failed[..failed.len().min(2)]].concat();
    let starts = trials.play_all(vec![Chain::new(), best.chain.clone()], &harder)?;
    // To hold under every shift can take a far larger change, so a few failures are only reported.
    if failed.len() * 5 <= shifted.len() || starts.len() < 2 {
        return Ok(None);
    }
    // This search is an extra, so that it runs out says nothing about the answer.
    let ran_out = trials.ran_out.get();
    let all = search(trials, &harder, starts, trials.effort.get().midpoint(limit))?;
    let found = if all.iter().any(Tried::is_met) { smallest(trials, &harder, shifted, &all, limit)? } else { None };
    trials.ran_out.set(ran_out);
    match found {
        Some(found) if failing(&found.chain)?.len() < failed.len() => {
            trials.play_through(&found.chain, worlds).map(Some)
        }
        _ => Ok(None),
    }
}
