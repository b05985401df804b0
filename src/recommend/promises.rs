//! The search for a chain that keeps every promise.
//!
//! It takes the chain that has come nearest so far, and tries each lever of its diagnosis on top. A lever that changes
//! nothing by itself is kept in mind too, since two limits often bind at once.

use std::sync::Arc;

use super::chain::{Chain, Rank, extended};
use super::proposals::{Diagnosis, Proposal};
use super::trial::{Trials, Tried};
use super::world::World;
use crate::algorithms::sort;
use crate::error::Unreadable;

const MOST_ROUNDS: usize = 16;
const LONGEST_CHAIN: usize = 8;
/// How many chains one round tries, as the effort allows.
const FEWEST_TRIALS: usize = 6;
const MOST_TRIALS: usize = 64;
/// Where what keeps the promises takes from other queues, so many more rounds look for limits that would do.
const GENTLE_ROUNDS: usize = 2;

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
pub fn best_of_each_lever(all: Vec<Tried>, measure: impl Fn(&Tried) -> f64) -> Vec<Tried> {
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
