//! The search without promises: it fits guarantees to use, and then adds whichever lever shortens waiting most.

use super::chain::{Chain, extended};
use super::figures::{lacking, slowness, total_time};
use super::promises::candidates;
use super::trial::{Trials, Tried};
use super::world::World;
use crate::error::Unreadable;
use crate::explain::ease;

const MOST_LEVERS: usize = 5;
/// A change is worth its line if it makes the usual application this much faster. One that disturbs more must gain more.
const LEAST_GAIN: f64 = 0.01;
/// The sum of all applications' times may grow by this much, where small ones gain at the cost of a large one.
const MOST_LOSS: f64 = 0.02;

fn measure(tried: &Tried) -> f64 {
    let price = tried.chain.iter().map(|(lever, _)| LEAST_GAIN * (1.0 + 0.5 * f64::from(lever.rank as u8)));
    slowness(&tried.runs[0].fates) + price.sum::<f64>()
}

pub fn search(trials: &Trials, world: &World, unchanged: &Tried, limit: u64) -> Result<Tried, Unreadable> {
    let longest = total_time(&unchanged.runs[0].fates) * (1.0 + MOST_LOSS);
    // An application without an end is no slower for lacking containers, so it may simply not lack more.
    let is_harmless = |tried: &Tried| {
        let fates = &tried.runs[0].fates;
        tried.is_met() && total_time(fates) <= longest && lacking(fates) <= lacking(&unchanged.runs[0].fates)
    };
    let better = |best: &Tried, chains: Vec<Chain>| -> Result<Option<Tried>, Unreadable> {
        let tried = trials.play_all(chains, &[world])?.into_iter().filter(is_harmless);
        Ok(tried.min_by(|a, b| measure(a).total_cmp(&measure(b))).filter(|tried| measure(tried) < measure(best)))
    };
    let diagnose = |tried: &Tried| trials.diagnose(&trials.values(&tried.chain), world, &tried.runs[0]);
    let mut best = unchanged.clone();
    let mut diagnosis = diagnose(&best)?;
    for fit in std::mem::take(&mut diagnosis.fits) {
        let mut chains = Vec::new();
        for chain in (0..fit.rungs.len()).map(|rung| extended(&best.chain, &fit, rung)) {
            chains.extend((trials.affordable(&best, limit / 3) > 0 && trials.admits(&chain)?).then_some(chain));
        }
        best = better(&best, chains)?.unwrap_or(best);
    }
    let fitted = best.chain.clone();
    for round in 0..MOST_LEVERS {
        let affordable = trials.affordable(&best, limit);
        if affordable < 6 {
            break;
        } else if round > 0 || !fitted.is_empty() {
            diagnosis = diagnose(&best)?;
        }
        let chains = candidates(trials, &best.chain, &diagnosis.proposals, (affordable / 4).clamp(4, 48))?;
        let Some(longer) = better(&best, chains)? else { break };
        best = longer;
    }
    // Each lever is let back for as long as nearly all of the gain stays.
    let [before, after] = [unchanged, &best].map(|tried| slowness(&tried.runs[0].fates));
    let whole = |rest: &[_]| [&fitted[..], rest].concat();
    let works = |rest: &[_]| {
        trials.ran_out.set(trials.affordable(&best, limit + limit * 2 / 3) == 0);
        let may_try = !trials.ran_out.get() && trials.admits(&whole(rest))?;
        let is_near =
            |tried: Tried| is_harmless(&tried) && slowness(&tried.runs[0].fates) <= after + (before - after) / 20.0;
        Ok(may_try && trials.play(&whole(rest), &[world])?.is_some_and(is_near))
    };
    let rest = ease(best.chain[fitted.len()..].to_vec(), |lever| lever.is_ordered, works)?;
    trials.play_through(&whole(&rest), &[world])
}
