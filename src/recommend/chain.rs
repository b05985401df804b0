//! Levers, and the settings that come of pulling some of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::shares::{self, Shift};
use crate::explain;

use crate::queues::Config;

/// Each key in full, with its new value.
pub type Values = Vec<(String, String)>;

/// The less a change disturbs, the earlier it comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// A queue may use more of what is idle.
    Limit,
    /// The applications of one queue share it otherwise.
    Sharing,
    Capacity,
    /// A queue may use less, even of what is idle.
    Restriction,
    Preemption,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rung {
    pub values: Values,
    /// Capacities are moved and not set, so that one move among some siblings can be dropped and another stay.
    pub shifts: Vec<Shift>,
    /// What it allows from now on that others may mind.
    pub costs: String,
}

#[derive(Clone, Debug)]
pub struct Lever {
    pub rank: Rank,
    /// The smallest change first.
    pub rungs: Vec<Rung>,
    /// A higher rung does all that a lower one does.
    pub is_ordered: bool,
    /// Why it is tried, in whole sentences.
    pub reason: String,
}

/// Each lever with the rung that it is at.
pub type Chain = Vec<(Arc<Lever>, usize)>;

/// One change of a recommendation.
pub struct Step {
    pub values: Values,
    pub reason: String,
    /// A clause, or empty.
    pub costs: String,
}

impl Lever {
    pub fn new(rank: Rank, rungs: impl IntoIterator<Item = Rung>) -> Option<Self> {
        let rungs = Vec::from_iter(rungs);
        (!rungs.is_empty()).then_some(Self { rank, rungs, is_ordered: true, reason: String::new() })
    }

    pub fn of_explain(lever: explain::Lever) -> Option<Self> {
        let rank = match lever.rank {
            explain::Rank::Limit => Rank::Limit,
            explain::Rank::Sharing => Rank::Sharing,
            explain::Rank::Prevention => Rank::Restriction,
            explain::Rank::Preemption => Rank::Preemption,
            _ => return None,
        };
        let rung = |explain::Change { values, costs, .. }| Rung { values, costs, shifts: Vec::new() };
        Some(Self { is_ordered: lever.is_ordered, ..Self::new(rank, lever.rungs.into_iter().map(rung))? })
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.rungs[0].values.iter().map(|(key, _)| key.as_str())
    }

    /// Its rungs in the order in which they are worth trying: the middle, the top, and then those that fill the gaps.
    pub fn rungs_to_try(&self) -> Vec<usize> {
        let top = self.rungs.len() - 1;
        let mut order = Vec::new();
        for rung in [top / 2, top, top / 4, top * 3 / 4, 0].into_iter().chain(0..top) {
            order.extend(Some(rung).filter(|rung| !order.contains(rung)));
        }
        order
    }
}

/// A lever takes the place of an earlier one for the same keys.
pub fn extended(chain: &Chain, lever: &Arc<Lever>, rung: usize) -> Chain {
    let is_replaced = |earlier: &Lever| earlier.keys().next().is_some() && earlier.keys().eq(lever.keys());
    chain.iter().filter(|(earlier, _)| !is_replaced(earlier)).cloned().chain([(lever.clone(), rung)]).collect()
}

/// Sorted by key. `None` where it takes more capacity from a queue than that has.
pub fn values_of(chain: &Chain, config: &Config) -> Option<Values> {
    let rungs = || chain.iter().map(|(lever, rung)| &lever.rungs[*rung]);
    let mut values: BTreeMap<String, String> = rungs().flat_map(|rung| rung.values.clone()).collect();
    shares::apply(rungs().flat_map(|rung| &rung.shifts), config, &mut values)?;
    Some(values.into_iter().collect())
}

/// Each key is listed with the first lever that changes it, and has the value that it ends up with.
pub fn steps_of(chain: &Chain, config: &Config) -> Vec<Step> {
    let mut left = values_of(chain, config).unwrap_or_default();
    let step = |(at, (lever, rung)): (usize, &(Arc<Lever>, usize))| {
        let so_far = values_of(&chain[..=at].to_vec(), config).unwrap_or_default();
        let is_own = |key: &String| at + 1 == chain.len() || so_far.iter().any(|(own, _)| own == key);
        let values = Vec::from_iter(left.extract_if(.., |(key, _)| is_own(key)));
        (!values.is_empty()).then(|| Step {
            values,
            reason: lever.reason.clone(),
            costs: lever.rungs[*rung].costs.clone(),
        })
    };
    chain.iter().enumerate().filter_map(step).collect()
}
