//! The two resource calculators: how amounts are compared, divided and rounded.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::{MEMORY, Release, Resources, Shape, VCORES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Calculator {
    /// `DefaultResourceCalculator`: only memory counts.
    MemoryOnly,
    /// `DominantResourceCalculator`: an amount is as large as its largest share of the cluster.
    Dominant,
}

impl Calculator {
    /// Itself, as a constant where the shape settles it.
    #[inline(always)]
    fn of<S: Shape>(self) -> Self {
        S::CALCULATOR.unwrap_or(self)
    }

    /// How many of the leading resources count.
    pub fn counted<S: Shape>(self, amounts: &Resources<S>) -> usize {
        match self.of::<S>() {
            Self::MemoryOnly => 1,
            Self::Dominant => amounts.kinds(),
        }
    }

    #[inline(always)]
    pub fn compare<S: Shape>(self, cluster: &Resources<S>, a: &Resources<S>, b: &Resources<S>) -> Ordering {
        match self.of::<S>() {
            Self::MemoryOnly => a[MEMORY].cmp(&b[MEMORY]),
            Self::Dominant => compare_shares(cluster, a, b),
        }
    }

    /// Whether it compares as more than nothing.
    #[inline(always)]
    pub fn is_some<S: Shape>(self, cluster: &Resources<S>, amounts: &Resources<S>) -> bool {
        match self.of::<S>() {
            Self::MemoryOnly => amounts[MEMORY] > 0,
            Self::Dominant => compare_shares(cluster, amounts, &amounts.map(|_| 0)).is_gt(),
        }
    }

    /// The lesser of the two as a whole, not resource by resource; `a` on a tie.
    #[inline(always)]
    pub fn least<S: Shape>(self, cluster: &Resources<S>, a: &Resources<S>, b: &Resources<S>) -> Resources<S> {
        let is_first = self.compare(cluster, a, b).is_le();
        a.zip(b, move |a, b| if is_first { a } else { b })
    }

    #[inline(always)]
    pub fn greatest<S: Shape>(self, cluster: &Resources<S>, a: &Resources<S>, b: &Resources<S>) -> Resources<S> {
        let is_first = self.compare(cluster, a, b).is_ge();
        a.zip(b, move |a, b| if is_first { a } else { b })
    }

    #[inline(always)]
    pub fn fits<S: Shape>(self, small: &Resources<S>, large: &Resources<S>) -> bool {
        match self.of::<S>() {
            Self::MemoryOnly => small[MEMORY] <= large[MEMORY],
            Self::Dominant => small.all(large, |small, large| small <= large),
        }
    }

    /// Whether `holds` of any resource that counts.
    #[inline(always)]
    pub fn any<S: Shape>(self, amounts: &Resources<S>, holds: impl Fn(i64) -> bool) -> bool {
        match self.of::<S>() {
            Self::MemoryOnly => holds(amounts[MEMORY]),
            Self::Dominant => !amounts.all(amounts, |amount, _| !holds(amount)),
        }
    }

    /// How many of `each` fit in `room`.
    pub fn how_many<S: Shape>(self, room: &Resources<S>, each: &Resources<S>) -> i64 {
        (0..self.counted(room)).filter(|&r| each[r] > 0).map(|r| room[r] / each[r]).min().unwrap_or(i64::MAX)
    }

    /// `part` as a fraction of `whole`; infinite or NaN when `whole` is nothing.
    #[inline(always)]
    pub fn divide<S: Shape>(
        self,
        release: Release,
        cluster: &Resources<S>,
        part: &Resources<S>,
        whole: &Resources<S>,
    ) -> f32 {
        match self.of::<S>() {
            Self::MemoryOnly => self.ratio(release, part, whole),
            Self::Dominant => (dominant_share(cluster, part) / dominant_share(cluster, whole)) as f32,
        }
    }

    /// The largest fraction that `part` is of `whole` in any one resource.
    #[inline(always)]
    pub fn ratio<S: Shape>(self, release: Release, part: &Resources<S>, whole: &Resources<S>) -> f32 {
        let of = move |part: i64, whole: i64| match (part, whole) {
            (0, 0) if release.divides_zero_safely() => 0.0,
            _ => part as f32 / whole as f32,
        };
        match self.of::<S>() {
            Self::MemoryOnly => of(part[MEMORY], whole[MEMORY]),
            Self::Dominant => {
                let all = (0..part.kinds()).map(|resource| of(part[resource], whole[resource]));
                all.fold(0.0, |most, one| if most > one { most } else { one })
            }
        }
    }

    #[inline(always)]
    pub fn round_up<S: Shape>(self, amounts: &Resources<S>, step: &Resources<S>) -> Resources<S> {
        self.each(amounts, step, |amount, step| {
            if step == 0 { amount } else { to_multiple(amount.wrapping_add(step).wrapping_sub(1), step) }
        })
    }

    #[inline(always)]
    pub fn round_down<S: Shape>(self, amounts: &Resources<S>, step: &Resources<S>) -> Resources<S> {
        self.each(amounts, step, to_multiple)
    }

    /// `amounts × factor`, rounded up to whole steps. The two calculators reach a whole number differently first.
    #[inline(always)]
    pub fn times_up<S: Shape>(
        self,
        amounts: &Resources<S>,
        factor: impl Into<f64>,
        step: &Resources<S>,
    ) -> Resources<S> {
        let factor = factor.into();
        let whole = |amount: i64, _| match (self.of::<S>(), amount as f64 * factor) {
            (Self::MemoryOnly, product) => (product + 0.5) as i64,
            (Self::Dominant, product) => ceiling(product as f32),
        };
        self.round_up(&self.each(amounts, step, whole), step)
    }

    /// `amounts / parts`, rounded up to whole numbers in 32-bit floats.
    #[inline(always)]
    pub fn split<S: Shape>(self, amounts: &Resources<S>, parts: f32) -> Resources<S> {
        self.each(amounts, amounts, |amount, _| if parts == 0.0 { 0 } else { ceiling(amount as f32 / parts) })
    }

    /// Whatever the memory-only calculator computes has one vcore, or none when it has no memory.
    #[inline(always)]
    pub fn each<S: Shape>(self, a: &Resources<S>, b: &Resources<S>, f: impl Fn(i64, i64) -> i64) -> Resources<S> {
        if self.of::<S>() == Self::Dominant {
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
fn shares<'a, S: Shape>(cluster: &'a Resources<S>, amounts: &'a Resources<S>) -> impl Iterator<Item = f64> + 'a {
    let present = (0..cluster.kinds()).filter(|&resource| cluster[resource] != 0);
    present.map(|resource| amounts[resource] as f64 / cluster[resource] as f64)
}

#[inline]
fn dominant_share<S: Shape>(cluster: &Resources<S>, amounts: &Resources<S>) -> f64 {
    shares(cluster, amounts).fold(0.0, f64::max)
}

#[inline]
fn compare_shares<S: Shape>(cluster: &Resources<S>, a: &Resources<S>, b: &Resources<S>) -> Ordering {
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
fn compare_in_turn<S: Shape>(cluster: &Resources<S>, a: &Resources<S>, b: &Resources<S>) -> Ordering {
    let largest = |amounts| shares(cluster, amounts).fold(f64::MIN, f64::max);
    let sorted = |amounts| {
        let mut all: SmallVec<[f64; 6]> = shares(cluster, amounts).collect();
        all.sort_unstable_by(|a, b| b.total_cmp(a));
        all
    };
    let order = largest(a).partial_cmp(&largest(b)).filter(|order| order.is_ne());
    order.or_else(|| sorted(a).partial_cmp(&sorted(b))).unwrap_or(Ordering::Equal)
}
