//! The two resource calculators: how amounts are compared, divided and rounded.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::{MEMORY, Release, Resources, VCORES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calculator {
    /// `DefaultResourceCalculator`: only memory counts.
    MemoryOnly,
    /// `DominantResourceCalculator`: an amount is as large as its largest share of the cluster.
    Dominant,
}

impl Calculator {
    /// How many of the leading resources count.
    pub fn counted(self, amounts: &Resources) -> usize {
        match self {
            Self::MemoryOnly => 1,
            Self::Dominant => amounts.len(),
        }
    }

    pub fn compare(self, cluster: &Resources, a: &Resources, b: &Resources) -> Ordering {
        match self {
            Self::MemoryOnly => a[MEMORY].cmp(&b[MEMORY]),
            // With no nodes, as at the start, amounts that are each larger in some resource count as equal.
            Self::Dominant if cluster.is_zero() => self.fits(b, a).cmp(&self.fits(a, b)),
            Self::Dominant => shares(cluster, a).partial_cmp(&shares(cluster, b)).unwrap_or(Ordering::Equal),
        }
    }

    /// The lesser of the two as a whole, not resource by resource; `a` on a tie.
    pub fn least(self, cluster: &Resources, a: &Resources, b: &Resources) -> Resources {
        if self.compare(cluster, a, b).is_le() { a } else { b }.clone()
    }

    pub fn greatest(self, cluster: &Resources, a: &Resources, b: &Resources) -> Resources {
        if self.compare(cluster, a, b).is_ge() { a } else { b }.clone()
    }

    pub fn fits(self, small: &Resources, large: &Resources) -> bool {
        (0..self.counted(small)).all(|resource| small[resource] <= large[resource])
    }

    /// How many of `each` fit in `room`.
    pub fn how_many(self, room: &Resources, each: &Resources) -> i64 {
        (0..self.counted(room)).filter(|&r| each[r] > 0).map(|r| room[r] / each[r]).min().unwrap_or(i64::MAX)
    }

    /// `part` as a fraction of `whole`; infinite or NaN when `whole` is nothing.
    pub fn divide(self, release: Release, cluster: &Resources, part: &Resources, whole: &Resources) -> f32 {
        match self {
            Self::MemoryOnly if part[MEMORY] == 0 && release.divides_zero_safely() => 0.0,
            Self::MemoryOnly => part[MEMORY] as f32 / whole[MEMORY] as f32,
            Self::Dominant => {
                let dominant = |amounts| shares(cluster, amounts).first().map_or(0.0, |share| share.max(0.0));
                (dominant(part) / dominant(whole)) as f32
            }
        }
    }

    pub fn round_up(self, amounts: &Resources, step: &Resources) -> Resources {
        self.settle(amounts.zip(step, |amount, step| {
            if step == 0 { amount } else { to_multiple(amount.wrapping_add(step).wrapping_sub(1), step) }
        }))
    }

    pub fn round_down(self, amounts: &Resources, step: &Resources) -> Resources {
        self.settle(amounts.zip(step, to_multiple))
    }

    /// `amounts × factor`, rounded up to whole steps. The two calculators reach a whole number differently first.
    pub fn times_up(self, amounts: &Resources, factor: f32, step: &Resources) -> Resources {
        let whole = |amount: i64| match (self, amount as f64 * f64::from(factor)) {
            (Self::MemoryOnly, product) => (product + 0.5) as i64,
            (Self::Dominant, product) => (product as f32).ceil() as i64,
        };
        self.round_up(&amounts.map(whole), step)
    }

    /// `amounts / parts`, rounded up to whole numbers in 32-bit floats.
    pub fn split(self, amounts: &Resources, parts: f32) -> Resources {
        self.settle(amounts.map(|amount| if parts == 0.0 { 0 } else { (amount as f32 / parts).ceil() as i64 }))
    }

    /// Whatever the memory-only calculator computes has one vcore, or none when it has no memory.
    fn settle(self, mut amounts: Resources) -> Resources {
        if self == Self::MemoryOnly {
            amounts[VCORES..].fill(0);
            amounts[VCORES] = i64::from(amounts[MEMORY] > 0);
        }
        amounts
    }
}

fn to_multiple(amount: i64, step: i64) -> i64 {
    amount.checked_div(step).map_or(amount, |steps| steps * step)
}

/// Shares of the resources that the cluster has, largest first.
fn shares(cluster: &Resources, amounts: &Resources) -> SmallVec<[f64; 4]> {
    let present = amounts.iter().zip(cluster.iter()).filter(|&(_, &total)| total != 0);
    let mut shares: SmallVec<[f64; 4]> = present.map(|(&amount, &total)| amount as f64 / total as f64).collect();
    shares.sort_by(|a, b| b.total_cmp(a));
    shares
}
