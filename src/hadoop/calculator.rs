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
            Self::Dominant => amounts.kinds(),
        }
    }

    #[inline(always)]
    pub fn compare(self, cluster: &Resources, a: &Resources, b: &Resources) -> Ordering {
        match self {
            Self::MemoryOnly => a[MEMORY].cmp(&b[MEMORY]),
            Self::Dominant => compare_shares(cluster, a, b),
        }
    }

    /// Whether it compares as more than nothing.
    #[inline(always)]
    pub fn is_some(self, cluster: &Resources, amounts: &Resources) -> bool {
        match self {
            Self::MemoryOnly => amounts[MEMORY] > 0,
            Self::Dominant => compare_shares(cluster, amounts, &amounts.map(|_| 0)).is_gt(),
        }
    }

    /// The lesser of the two as a whole, not resource by resource; `a` on a tie.
    #[inline(always)]
    pub fn least(self, cluster: &Resources, a: &Resources, b: &Resources) -> Resources {
        let is_first = self.compare(cluster, a, b).is_le();
        a.zip(b, move |a, b| if is_first { a } else { b })
    }

    #[inline(always)]
    pub fn greatest(self, cluster: &Resources, a: &Resources, b: &Resources) -> Resources {
        let is_first = self.compare(cluster, a, b).is_ge();
        a.zip(b, move |a, b| if is_first { a } else { b })
    }

    #[inline(always)]
    pub fn fits(self, small: &Resources, large: &Resources) -> bool {
        match self {
            Self::MemoryOnly => small[MEMORY] <= large[MEMORY],
            Self::Dominant => small.all(large, |small, large| small <= large),
        }
    }

    /// Whether `holds` of any resource that counts.
    #[inline(always)]
    pub fn any(self, amounts: &Resources, holds: impl Fn(i64) -> bool) -> bool {
        match self {
            Self::MemoryOnly => holds(amounts[MEMORY]),
            Self::Dominant => !amounts.all(amounts, |amount, _| !holds(amount)),
        }
    }

    /// How many of `each` fit in `room`.
    pub fn how_many(self, room: &Resources, each: &Resources) -> i64 {
        (0..self.counted(room)).filter(|&r| each[r] > 0).map(|r| room[r] / each[r]).min().unwrap_or(i64::MAX)
    }

    /// `part` as a fraction of `whole`; infinite or NaN when `whole` is nothing.
    #[inline(always)]
    pub fn divide(self, release: Release, cluster: &Resources, part: &Resources, whole: &Resources) -> f32 {
        match self {
            Self::MemoryOnly => self.ratio(release, part, whole),
            Self::Dominant => (dominant_share(cluster, part) / dominant_share(cluster, whole)) as f32,
        }
    }

    /// The largest fraction that `part` is of `whole` in any one resource.
    #[inline(always)]
    pub fn ratio(self, release: Release, part: &Resources, whole: &Resources) -> f32 {
        let of = move |part: i64, whole: i64| match (part, whole) {
            (0, 0) if release.divides_zero_safely() => 0.0,
            _ => part as f32 / whole as f32,
        };
        match self {
            Self::MemoryOnly => of(part[MEMORY], whole[MEMORY]),
            Self::Dominant => {
                let all = (0..part.kinds()).map(|resource| of(part[resource], whole[resource]));
                all.fold(0.0, |most, one| if most > one { most } else { one })
            }
        }
    }

    #[inline(always)]
    pub fn round_up(self, amounts: &Resources, step: &Resources) -> Resources {
        self.each(amounts, step, |amount, step| {
            if step == 0 { amount } else { to_multiple(amount.wrapping_add(step).wrapping_sub(1), step) }
        })
    }

    #[inline(always)]
    pub fn round_down(self, amounts: &Resources, step: &Resources) -> Resources {
        self.each(amounts, step, to_multiple)
    }

    /// `amounts × factor`, rounded up to whole steps. The two calculators reach a whole number differently first.
    #[inline(always)]
    pub fn times_up(self, amounts: &Resources, factor: impl Into<f64>, step: &Resources) -> Resources {
        let factor = factor.into();
        let whole = |amount: i64, _| match (self, amount as f64 * factor) {
            (Self::MemoryOnly, product) => (product + 0.5) as i64,
            (Self::Dominant, product) => ceiling(product as f32),
        };
        self.round_up(&self.each(amounts, step, whole), step)
    }

    /// `amounts / parts`, rounded up to whole numbers in 32-bit floats.
    #[inline(always)]
    pub fn split(self, amounts: &Resources, parts: f32) -> Resources {
        self.each(amounts, amounts, |amount, _| if parts == 0.0 { 0 } else { ceiling(amount as f32 / parts) })
    }

    /// Whatever the memory-only calculator computes has one vcore, or none when it has no memory.
    #[inline(always)]
    pub fn each(self, a: &Resources, b: &Resources, f: impl Fn(i64, i64) -> i64) -> Resources {
        if self == Self::Dominant {
            return a.zip(b, f);
        }
        let (memory, mut amounts) = (f(a[MEMORY], b[MEMORY]), a.map(|_| 0));
        (amounts[MEMORY], amounts[VCORES]) = (memory, i64::from(memory > 0));
        amounts
    }
}

/// `f32::ceil` is a library call on the oldest x86-64 processors, which builds are made for.
#[inline]
fn ceiling(number: f32) -> i64 {
    let whole = number as i64;
    whole.saturating_add(i64::from((whole as f32) < number))
}

#[inline]
fn to_multiple(amount: i64, step: i64) -> i64 {
    // The minimum allocation is nearly always a power of two, and a division takes as long as the rest of an offer.
    if amount >= 0 && step > 0 && step & (step - 1) == 0 {
        return amount & -step;
    }
    amount.checked_div(step).map_or(amount, |steps| steps * step)
}

/// Shares of the resources that the cluster has.
fn shares<'a>(cluster: &'a Resources, amounts: &'a Resources) -> impl Iterator<Item = f64> + 'a {
    let present = (0..cluster.kinds()).filter(|&resource| cluster[resource] != 0);
    present.map(|resource| amounts[resource] as f64 / cluster[resource] as f64)
}

#[inline]
fn dominant_share(cluster: &Resources, amounts: &Resources) -> f64 {
    shares(cluster, amounts).fold(0.0, f64::max)
}

#[inline]
fn compare_shares(cluster: &Resources, a: &Resources, b: &Resources) -> Ordering {
    // With no nodes, as at the start, amounts that are each larger in some resource count as equal. Where one has
    // more of everything, that is also what the shares would say.
    let (is_less, is_more) = (a.all(b, |a, b| a <= b), a.all(b, |a, b| a >= b));
    if (is_less || is_more) && cluster.all(cluster, |total, _| total > 0) || cluster.is_zero() {
        return is_more.cmp(&is_less);
    }
    compare_in_turn(cluster, a, b)
}

/// By the largest share, then the next.
#[inline(never)]
fn compare_in_turn(cluster: &Resources, a: &Resources, b: &Resources) -> Ordering {
    let largest = |amounts| shares(cluster, amounts).fold(f64::MIN, f64::max);
    let sorted = |amounts| {
        let mut all: SmallVec<[f64; 6]> = shares(cluster, amounts).collect();
        all.sort_unstable_by(|a, b| b.total_cmp(a));
        all
    };
    let order = largest(a).partial_cmp(&largest(b)).filter(|order| order.is_ne());
    order.or_else(|| sorted(a).partial_cmp(&sorted(b))).unwrap_or(Ordering::Equal)
}
