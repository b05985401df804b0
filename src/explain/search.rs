//! From levers to remedies. Each lever is pulled all the way, with more for whatever binds next; then each is let back
//! as far as it can be, or dropped, while the application still gets as far.

use std::collections::BTreeMap;

use super::deadlock::has_only_its_am;
use super::levers::{Change, Lever, Rank};
use super::trial::{Gain, Trials};
use super::{Case, Reasons, Remedy, Situation, ease};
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

fn changes(chain: &[(Lever, usize)]) -> Vec<&Change> {
    chain.iter().map(|(lever, rung)| &lever.rungs[*rung]).collect()
}

/// The search among the levers of one rank, on one thread.
struct Search<'a, 't> {
    case: Case<'a>,
    trials: &'a Trials<'t>,
    reason: Reason,
    found: Vec<(Rank, Gain, Remedy)>,
    next: Option<(Reason, String)>,
}

pub fn remedies(case: Case) -> Result<Found, Unreadable> {
    let Some(why) = case.engine.why(case.app) else { return Ok(Found::default()) };
    let mut by_rank = BTreeMap::<Rank, Vec<Lever>>::new();
    for lever in case.levers(&why) {
        by_rank.entry(lever.rank).or_default().push(lever);
    }
    let trials = Trials::new(case, Vec::new())?;
    let (app, is_for_many_queues, reason) = (case.app, case.is_for_many_queues, why.reason());
    let search = |situation: &Situation, (rank, levers): (Rank, Vec<Lever>)| {
        let case = Case { is_for_many_queues, ..situation.case(app) };
        let own = (rank == Rank::Sharing).then(|| Trials::new(case, case.rivals_that_turn_over())).transpose()?;
        match &own {
            Some(trials) => Search::among(levers, case, trials, reason),
            None => Search::among(levers, case, &trials, reason),
        }
    };
    // Where Hadoop only has to look again, nothing else is worth offering.
    let mut all = Vec::from_iter(by_rank.remove_entry(&Rank::AsItIs).map(|it| search(case.situation, it)).transpose()?);
    if !all.iter().flat_map(|(found, _)| found).any(|&(_, gain, _)| gain >= Gain::AmAlone) {
        for searched in case.situation.on_all_cores(by_rank.into_iter().collect(), search) {
            all.push(searched?);
        }
    }
    let next = all.iter_mut().find_map(|(_, next)| next.take());
    let mut found: Vec<_> = all.into_iter().flat_map(|(found, _)| found).collect();
    sort::by_key(&mut found, |&(rank, gain, _)| (rank, std::cmp::Reverse(gain)));
    let mut remedies = Vec::<Remedy>::new();
    for (.., remedy) in found {
        if remedies.len() < MOST_REMEDIES && remedies.iter().all(|earlier| !earlier.is_within(&remedy)) {
            remedies.push(remedy);
        }
    }
    Ok(Found { remedies, next })
}

/// The remedies of one rank, and what binds next.
type Searched = (Vec<(Rank, Gain, Remedy)>, Option<(Reason, String)>);

impl<'a, 't> Search<'a, 't> {
    fn among(
        levers: Vec<Lever>,
        case: Case<'a>,
        trials: &'a Trials<'t>,
        reason: Reason,
    ) -> Result<Searched, Unreadable> {
        let mut search = Self { case, trials, reason, found: Vec::new(), next: None };
        for lever in levers {
            // One queue to move to is enough, and so is one application to end.
            if search.found.len() < lever.rank.most() {
                search.add(lever)?;
            }
        }
        Ok((search.found, search.next))
    }

    fn add(&mut self, lever: Lever) -> Result<(), Unreadable> {
        let rank = lever.rank;
        let Some((chain, gain)) = self.follow(lever)? else { return Ok(()) };
        // A job that has no task needs only to get going, so its containers are cut no further than that takes.
        let is_a_cut = rank == Rank::Resubmission && has_only_its_am(self.case.engine.app(self.case.app));
        let gain = if is_a_cut { gain.min(Gain::Some) } else { gain };
        let chain = ease(chain, |lever| lever.is_ordered, |chain| self.reaches(chain, gain))?;
        let changes = changes(&chain);
        let remedy = self
            .trials
            .run(self.case, &changes, None, |outcome| Remedy::new(self.trials, self.case, &changes, &outcome))?;
        if let Some(remedy) = remedy.filter(|new| self.found.iter().all(|(.., old)| !old.is_within(new))) {
            self.found.push((rank, gain, remedy));
        }
        Ok(())
    }

    fn reaches(&self, chain: &[(Lever, usize)], gain: Gain) -> Result<bool, Unreadable> {
        Ok(self.trials.run(self.case, &changes(chain), Some(gain.max(Gain::Some)), |outcome| Ok(outcome.gain))?
            >= Some(gain))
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
                tried =
                    self.trials.run(self.case, &changes(&longer), Some(Gain::Whole), read)?.map(|read| (longer, read));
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
            let may_follow = |lever: &Lever| match lever.rank {
                Rank::Preemption | Rank::NodeManagers => gain == Gain::None,
                rank => rank == Rank::Limit,
            };
            next = levers
                .into_iter()
                .find(|lever| may_follow(lever) && is_new(lever))
                .filter(|_| chain[0].0.rank.leads_chains());
        }
        Ok(best)
    }
}
