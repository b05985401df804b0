//! How amounts are kept in memory. Every formula is written once, for any shape.
//!
//! The engine is compiled for each shape, because its speed rests on the usual cluster's amounts being two numbers in
//! registers, with the other calculator's code left out.

use std::fmt::Debug;

use smallvec::SmallVec;

use super::Calculator;

pub trait Shape: Clone + Debug + Default + Ord + 'static {
    /// The only calculator that this shape is used with.
    const CALCULATOR: Option<Calculator>;

    fn of(amounts: &[i64]) -> Self;
    fn amounts(&self) -> &[i64];
    fn amounts_mut(&mut self) -> &mut [i64];
}

/// For any cluster. Only one with more than four custom resources needs the heap.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Any(SmallVec<[i64; INLINE]>);
const INLINE: usize = 6;

/// For a cluster with exactly `N` resources.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fixed<const N: usize, const IS_DOMINANT: bool>([i64; N]);

impl Any {
    #[inline]
    pub fn filled(amount: i64, kinds: usize) -> Self {
        Self(if kinds <= INLINE {
            SmallVec::from_buf_and_len([amount; INLINE], kinds)
        } else {
            SmallVec::from_elem(amount, kinds)
        })
    }
}

impl Clone for Any {
    /// `SmallVec`'s own goes through an iterator.
    #[inline]
    fn clone(&self) -> Self {
        Self::of(&self.0)
    }
}

impl Shape for Any {
    const CALCULATOR: Option<Calculator> = None;

    #[inline]
    fn of(amounts: &[i64]) -> Self {
        // A copy of unknown length would be a call into the C library.
        let padded = || std::array::from_fn(|resource| amounts.get(resource).copied().unwrap_or(0));
        Self(if amounts.len() <= INLINE {
            SmallVec::from_buf_and_len(padded(), amounts.len())
        } else {
            SmallVec::from_slice(amounts)
        })
    }

    #[inline(always)]
    fn amounts(&self) -> &[i64] {
        &self.0
    }

    #[inline(always)]
    fn amounts_mut(&mut self) -> &mut [i64] {
        &mut self.0
    }
}

impl<const N: usize, const IS_DOMINANT: bool> Default for Fixed<N, IS_DOMINANT> {
    fn default() -> Self {
        Self([0; N])
    }
}

impl<const N: usize, const IS_DOMINANT: bool> Shape for Fixed<N, IS_DOMINANT> {
    const CALCULATOR: Option<Calculator> =
        Some(if IS_DOMINANT { Calculator::Dominant } else { Calculator::MemoryOnly });

    #[inline]
    fn of(amounts: &[i64]) -> Self {
        Self(std::array::from_fn(|resource| amounts[resource]))
    }

    #[inline(always)]
    fn amounts(&self) -> &[i64] {
        &self.0
    }

    #[inline(always)]
    fn amounts_mut(&mut self) -> &mut [i64] {
        &mut self.0
    }
}
