//! From levers to remedies. Each lever is pulled all the way, with more for whatever binds next; then each is let back
//! as far as it can be, or dropped, while the application still gets as far.

use super::levers::{Change, Lever, Rank};
use super::trial::{Gain, Trials};
use super::{Case, Reasons, Remedy};
use crate::algorithms::sort;
use crate::diagnostic::Reason;
use crate::error::Unreadable;

const LONGEST_CHAIN: usize = 4;
const MOST_REMEDIES: usize = 5;

#[derive(Default)]
pub struct Found {
    pub remedies: Vec<Remedy>,
    /// What binds once the first setting is out of the way.
    pub next: Option<(Reason, String)>,
}

/// A lever, and the rung that it is at.
type Chain = Vec<(Lever, usize)>;

fn changes(chain: &Chain) -> Vec<&Change> {
    chain.iter().map(|(lever, rung)| &lever.rungs[*rung]).collect()
}

struct Search<'a> {
    trials: Trials<'a>,
    reason: Reason,
    next: Option<(Reason, String)>,
}

pub fn remedies(case: Case) -> Result<Found, Unreadable> {
    let Some(why) = case.engine.why(case.app) else { return Ok(Found::default()) };
    let mut search = Search { trials: Trials::new(case)?, reason: why.reason(), next: None };
    let mut levers = case.levers(&why);
    let mut found = Vec::<(Rank, Gain, Remedy)>::new();
    sort::by_key(&mut levers, |lever| lever.rank);
    for lever in levers {
        let rank = lever.rank;
        // One queue to move to is enough, and so is one application to end.
        if found.iter().filter(|(other, ..)| *other == rank).count() >= rank.most() {
            continue;
        }
        let Some((chain, gain)) = search.follow(lever)? else { continue };
        let chain = search.ease(chain, gain)?;
        let remedy =
            search.trials.run(&changes(&chain), |outcome| Remedy::new(&search.trials, &changes(&chain), &outcome))?;
        found.extend(
            remedy.filter(|new| found.iter().all(|(.., old)| !old.is_within(new))).map(|remedy| (rank, gain, remedy)),
        );
        if rank == Rank::AsItIs && gain == Gain::Whole {
            break;
        }
    }
    sort::by_key(&mut found, |&(rank, gain, _)| (rank, std::cmp::Reverse(gain)));
    Ok(Found {
        remedies: found.into_iter().map(|(.., remedy)| remedy).take(MOST_REMEDIES).collect(),
        next: search.next,
    })
}

impl Search<'_> {
    fn gain(&self, chain: &Chain) -> Result<Gain, Unreadable> {
        Ok(self.trials.run(&changes(chain), |outcome| Ok(outcome.gain))?.unwrap_or(Gain::None))
    }

    /// The shortest chain from this lever that gains most.
    fn follow(&mut self, first: Lever) -> Result<Option<(Chain, Gain)>, Unreadable> {
        let mut best = None::<(Chain, Gain)>;
        let mut chain = Chain::new();
        let mut next = Some(first);
        while let Some(lever) = next.take().filter(|_| chain.len() < LONGEST_CHAIN) {
            let rank = lever.rank;
            let mut tried = None;
            // Hadoop may refuse the highest rungs, and a cap on others need not help more as it tightens.
            for rung in (0..lever.rungs.len()).rev() {
                let longer = [chain.clone(), vec![(lever.clone(), rung)]].concat();
                let read = |outcome: super::trial::Outcome| {
                    let Case { engine, app, .. } = outcome.case;
                    let why = engine.why(app).filter(|_| outcome.gain < Gain::Whole);
                    let levers = why.as_ref().map_or_else(Vec::new, |why| outcome.case.levers(why));
                    Ok((outcome.gain, why.map(|why| (why.reason(), Reasons(engine).why(app, &why))), levers))
                };
                tried = self.trials.run(&changes(&longer), read)?.map(|read| (longer, read));
                if tried.as_ref().is_some_and(|(_, (gain, ..))| lever.is_ordered || *gain > Gain::None) {
                    break;
                }
            }
            let Some((longer, (gain, why, levers))) = tried else { break };
            chain = longer;
            if self.next.is_none() && chain.len() == 1 && rank == Rank::Limit {
                self.next = why.filter(|(name, _)| ![self.reason, Reason::AwaitsTurn].contains(name));
            }
            if gain > best.as_ref().map_or(Gain::None, |(_, gain)| *gain) {
                best = Some((chain.clone(), gain));
            }
            let keys = |lever: &Lever| {
                lever.rungs.iter().flat_map(|rung| &rung.values).map(|(key, _)| key.clone()).collect::<Vec<_>>()
            };
            let is_new =
                |lever: &Lever| keys(lever).iter().any(|key| chain.iter().all(|(known, _)| !keys(known).contains(key)));
            // Others lose containers only where nothing less gets it anywhere.
            let may_follow =
                |lever: &Lever| lever.rank == Rank::Limit || lever.rank == Rank::Preemption && gain == Gain::None;
            next = levers
                .into_iter()
                .find(|lever| may_follow(lever) && is_new(lever))
                .filter(|_| chain[0].0.rank.leads_chains());
        }
        Ok(best)
    }

    fn ease(&self, mut chain: Chain, gain: Gain) -> Result<Chain, Unreadable> {
        for at in (0..chain.len()).rev() {
            let mut without = chain.clone();
            without.remove(at);
            if !without.is_empty() && self.gain(&without)? >= gain {
                chain = without;
            }
        }
        for at in (0..chain.len()).rev() {
            let mut low = 0;
            let mut high = chain[at].1;
            while low < high {
                let rung = if chain[at].0.is_ordered { low.midpoint(high) } else { low };
                chain[at].1 = rung;
                (low, high) = if self.gain(&chain)? >= gain { (low, rung) } else { (rung + 1, high) };
            }
            chain[at].1 = high;
        }
        Ok(chain)
    }
}
