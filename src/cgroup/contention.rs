//! How the kernel divides a node's CPU among containers that all want more.

use super::{Node, Written};
use crate::algorithms::sort;

/// So many containers of so many vcores.
#[derive(Clone, Copy, Debug)]
pub struct Crowd {
    pub count: u32,
    pub vcores: u32,
}

#[derive(Debug, thiserror::Error)]
#[error("expected COUNTxVCORES, as in 4x2,1x8")]
pub struct NotACrowd;

impl std::str::FromStr for Crowd {
    type Err = NotACrowd;

    fn from_str(text: &str) -> Result<Self, NotACrowd> {
        let number = |text: &str| text.trim().parse().ok().filter(|&number| number > 0);
        let crowd = text.split_once(['x', 'X', '×']).and_then(|(count, vcores)| number(count).zip(number(vcores)));
        let (count, vcores) = crowd.ok_or(NotACrowd)?;
        Ok(Self { count, vcores })
    }
}

/// What one container gets.
#[derive(Clone, Copy, Debug)]
pub struct Portion {
    /// Of YARN's CPU.
    pub share: f64,
    /// `None` where the host is not known.
    pub cores: Option<f64>,
    /// Its quota holds it, not the others.
    pub is_throttled: bool,
}

impl Node<'_> {
    /// Weights divide it, and what a quota leaves over goes to the rest.
    pub fn divide(&self, all: &[(u32, &Written)]) -> Vec<Portion> {
        let pool = self.cores("").ok().map(f64::from);
        let cap = |one: &Written| one.quota.and_then(|quota| Some(quota.cores()? / pool?)).unwrap_or(f64::INFINITY);
        let mut order: Vec<usize> = (0..all.len()).collect();
        sort::by(&mut order, |&a, &b| {
            (cap(all[a].1) / all[a].1.weight as f64).total_cmp(&(cap(all[b].1) / all[b].1.weight as f64))
        });
        let mut weights: f64 = all.iter().map(|&(count, one)| f64::from(count) * one.weight as f64).sum();
        let mut left = 1.0;
        let mut portions = vec![Portion { share: 0.0, cores: None, is_throttled: false }; all.len()];
        for at in order {
            let count = f64::from(all[at].0);
            let one = all[at].1;
            let fair = left * one.weight as f64 / weights;
            let share = fair.min(cap(one));
            portions[at] = Portion { share, cores: pool.map(|pool| pool * share), is_throttled: cap(one) < fair };
            left -= count * share;
            weights -= count * one.weight as f64;
        }
        portions
    }

    /// The least that it gets while other containers hold so many vcores, one each.
    pub fn least(&self, one: &Written, others: i64) -> Portion {
        let others = others.clamp(0, u32::MAX.into()) as u32;
        let other = self.write(super::Container { vcores: 1, is_opportunistic: false, ..one.container });
        // If a container of one vcore could not start on this node, there are no others.
        let all: Vec<_> =
            [(1, one)].into_iter().chain(other.iter().filter(|_| others > 0).map(|it| (others, it))).collect();
        self.divide(&all)[0]
    }

    /// The least that it gets on a node whose vcores are all taken. An opportunistic container takes none.
    pub fn guarantee(&self, one: &Written) -> Portion {
        self.least(one, i64::from(self.vcores) - if one.container.is_opportunistic { 0 } else { one.container.vcores })
    }

    /// The most cores that it can use on an idle node, and whether that is by a quota of its own.
    pub fn ceiling(&self, one: &Written) -> Option<(f64, bool)> {
        let all = [(one.quota, true), (self.quota, false)].into_iter();
        all.filter_map(|(quota, is_own)| Some((quota?.cores()?, is_own))).min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
