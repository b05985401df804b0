//! The smallest cluster on which some settings keep the promises.

use super::chain::Chain;
use super::trial::Trials;
use super::world::Work;
use crate::cluster::Fleet;
use crate::error::Unreadable;

/// The multiples of the present cluster that are tried, until one will do.
const GROWTH: [f64; 7] = [1.0, 1.25, 1.5, 2.0, 4.0, 8.0, 16.0];
/// No simulation has more.
const MOST_NODES: usize = 100_000;

/// More nodes do not always help, so this is a cluster that keeps the promises, and with one node fewer does not. It has the
/// kinds of node of `fleet`, in their proportions. If the search is stopped, it is the smallest so far.
pub fn smallest(trials: &Trials, work: &Work, fleet: &Fleet, chain: &Chain) -> Result<Option<Fleet>, Unreadable> {
    let holds = |counts: &_| -> Result<bool, Unreadable> {
        // A cluster that is too small for the loss does not outlast it.
        let Ok(worlds) = work.on(&fleet.resized(counts), trials.request.loss) else { return Ok(false) };
        Ok(trials.play(chain, &Vec::from_iter(&worlds))?.is_some_and(|tried| tried.is_met()))
    };
    let mut enough = None;
    for times in GROWTH {
        let mut counts = fleet.counts();
        for count in counts.values_mut() {
            *count = (*count as f64 * times).ceil() as usize;
        }
        if counts.values().sum::<usize>() <= MOST_NODES && holds(&counts)? {
            enough = Some(counts);
            break;
        }
    }
    let Some(mut counts) = enough else { return Ok(None) };
    for label in fleet.counts().into_keys() {
        // A cluster that is far too small takes long to play, so the steps down begin short.
        let mut step = counts[&label].div_ceil(8);
        let mut too_few = 0;
        while counts[&label] > too_few + 1 && !trials.is_stopped() {
            let count = counts[&label].saturating_sub(step).max(too_few.midpoint(counts[&label]));
            let mut fewer = counts.clone();
            fewer.insert(label.clone(), count);
            if holds(&fewer)? {
                counts = fewer;
            } else {
                too_few = count;
            }
            step = step.saturating_mul(2);
        }
    }
    Ok(Some(fleet.resized(&counts)))
}
