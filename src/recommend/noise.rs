//! Whether a change does more than shifting the arrivals a little would.

use super::chain::Chain;
use super::figures::slowness_from;
use super::trial::{Trials, Tried};
use super::world::{Work, World};
use crate::cluster::Fleet;
use crate::error::Unreadable;

/// Not those of the worlds in which a change is made smaller, which it has been fitted to.
const FIRST_SEED: u64 = 101;

pub struct Noise {
    /// The most seconds by which an arrival was delayed.
    pub shift: u32,
    pub runs: usize,
    /// In how many of them every promise held, without the change and with it.
    pub kept: [usize; 2],
    /// The part by which the usual application is faster with the change, over the shifted runs and the real one.
    pub gain: f64,
    /// The part by which shifting alone makes it faster or slower.
    pub spread: f64,
    /// The change did better in each of the runs.
    is_steady: bool,
}

impl Noise {
    /// `real` are the runs without the change and with it, and only the applications from the second `from` count.
    pub(super) fn measure(
        trials: &Trials,
        (work, fleet): (&Work, &Fleet),
        real: [&Tried; 2],
        (from, runs): (u32, usize),
    ) -> Result<Option<Self>, Unreadable> {
        let mut worlds = Vec::<Vec<World>>::new();
        for seed in (FIRST_SEED..).take(runs) {
            worlds.push(work.shifted(seed).on(fleet, trials.request.loss)?);
        }
        let chains = vec![Chain::new(), real[1].chain.clone()];
        // This fills each world's memory of its runs on all cores at once.
        trials.play_all(chains.clone(), &Vec::from_iter(worlds.iter().flatten()))?;
        let mut pairs = Vec::new();
        for own in &worlds {
            let Ok(pair) = <[Tried; 2]>::try_from(trials.play_all(chains.clone(), &Vec::from_iter(own))?) else {
                return Ok(None);
            };
            pairs.push(pair);
        }
        let of = |tried: &Tried| slowness_from(&tried.runs[0].fates, from);
        let all: Vec<[f64; 2]> = pairs.iter().map(|pair| pair.each_ref().map(of)).chain([real.map(of)]).collect();
        let unchanged = || all.iter().map(|[before, _]| *before);
        let gain = all.iter().map(|[before, after]| before - after).sum::<f64>() / all.len() as f64;
        let spread = unchanged().fold(f64::MIN, f64::max) - unchanged().fold(f64::MAX, f64::min);
        Ok(Some(Self {
            shift: work.shift(),
            runs: pairs.len(),
            kept: [0, 1].map(|side| pairs.iter().filter(|pair| pair[side].is_met()).count()),
            gain: 1.0 - (-gain).exp(),
            spread: 1.0 - (-spread).exp(),
            is_steady: all.iter().all(|[before, after]| after < before),
        }))
    }

    /// Shifting alone keeps the promises at least a third as often as the change does.
    pub fn keeps_promises_too(&self) -> bool {
        self.kept[0] > 0 && self.kept[0] * 3 >= self.kept[1]
    }

    pub fn is_narrow(&self) -> bool {
        self.kept[1] < self.runs
    }

    /// For a search without promises.
    pub fn hides_gain(&self) -> bool {
        !self.is_steady || self.gain <= self.spread
    }
}
