//! From the chains that keep the promises to the one that is recommended: small, and not kept only by luck.

use std::sync::Arc;

use super::Values;
use super::chain::{Chain, Lever, Rank};
use super::figures::slowness;
use super::promises::{best_of_each_lever, search};
use super::trial::{Trials, Tried};
use super::world::World;
use crate::algorithms::sort;
use crate::error::Unreadable;
use crate::explain::ease;

/// How many of the chains that keep the promises are made smaller, before the smallest is chosen.
const FINALISTS: usize = 4;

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

/// The smallest of the chains that keep the most promises.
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
        let (chain, sturdiness) = let_back(trials, [worlds, shifted], bold, &is_as_good, limit)?;
        let tried = trials.play_through(&chain, worlds)?;
        // One that holds only with luck counts as up to half a setting larger.
        eased.push((size(&tried) - 0.5 * sturdiness, tried));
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

/// Makes a chain as small as it can be while it `is_as_good`. One that is let back to the very edge would fail on the next
/// day's work, so it must also go on holding in each shifted world in which it held. Returns the share of those too.
fn let_back(
    trials: &Trials,
    [worlds, shifted]: [&[&World]; 2],
    bold: &Tried,
    is_as_good: &dyn Fn(&Tried) -> bool,
    limit: u64,
) -> Result<(Chain, f64), Unreadable> {
    let mut proofs = Vec::new();
    if trials.affordable(bold, limit) > 16 {
        trials.play(&bold.chain, shifted)?;
        for &world in shifted {
            proofs.extend(trials.play(&bold.chain, &[world])?.filter(is_as_good).map(|_| world));
        }
    }
    // Whether each lever is needed is known soonest if they are all left out at once, one on each core.
    let without = |at: usize| [&bold.chain[..at], &bold.chain[at + 1..]].concat();
    let mut shorter = Vec::new();
    for chain in (0..bold.chain.len()).map(without).take(trials.affordable(bold, limit)) {
        shorter.extend((!chain.is_empty() && trials.admits(&chain)?).then_some(chain));
    }
    let failed = trials.play_all(shorter, worlds)?.into_iter().filter(|tried| !is_as_good(tried));
    let failed: Vec<Values> = failed.map(|tried| trials.values(&tried.chain)).collect();
    // A few worlds are played side by side, and the others only if the change holds in those.
    let all_worlds = [worlds, &proofs].concat();
    let (first, rest) = all_worlds.split_at(all_worlds.len().min(worlds.len() + 1));
    let works = |chain: &[_]| {
        if trials.affordable(bold, limit) == 0 {
            trials.ran_out.set(true);
            return Ok(false);
        }
        let chain = &chain.to_vec();
        let holds_in = |worlds| Ok::<_, Unreadable>(trials.play(chain, worlds)?.as_ref().is_some_and(is_as_good));
        let is_open = !failed.contains(&trials.values(chain)) && trials.admits(chain)?;
        Ok(is_open && holds_in(first)? && (rest.is_empty() || holds_in(rest)?))
    };
    let chain = ease(bold.chain.clone(), |lever| lever.is_ordered, works)?;
    Ok((chain, proofs.len() as f64 / shifted.len().max(1) as f64))
}
