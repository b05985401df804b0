//! Amounts of memory, vcores and custom resources.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use crate::diagnostic::words;

pub const MEMORY: usize = 0;
pub const VCORES: usize = 1;

/// One amount for each of the cluster's [`ResourceTypes`], in their order. Memory is in MB.
///
/// Most clusters have no custom resource, and the engine's speed rests on that case being two numbers in registers.
/// So all that concerns the others is kept out of line.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Resources {
    memory: i64,
    vcores: i64,
    custom: Option<Custom>,
}

type Custom = Box<SmallVec<[i64; 2]>>;

#[cold]
#[inline(never)]
fn zip_custom(a: &Custom, b: Option<&Custom>, f: impl Fn(i64, i64) -> i64) -> Option<Custom> {
    Some(Box::new(a.iter().zip(b?.iter()).map(|(&a, &b)| f(a, b)).collect()))
}

#[cold]
#[inline(never)]
fn all_custom(a: &Custom, b: Option<&Custom>, holds: impl Fn(i64, i64) -> bool) -> bool {
    b.is_none_or(|b| a.iter().zip(b.iter()).all(|(&a, &b)| holds(a, b)))
}

#[cold]
#[inline(never)]
fn drop_custom(_: Custom) {}

/// The saturating operations take three times the instructions of a branch to here.
#[cold]
#[inline(never)]
fn overflow(is_negative: bool) -> i64 {
    if is_negative { i64::MIN } else { i64::MAX }
}

impl Drop for Resources {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(custom) = self.custom.take() {
            drop_custom(custom);
        }
    }
}

impl Clone for Resources {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.map(|amount| amount)
    }
}

impl Resources {
    pub fn iter(&self) -> impl Iterator<Item = &i64> + Clone {
        [&self.memory, &self.vcores].into_iter().chain(self.custom.iter().flat_map(|custom| custom.iter()))
    }

    /// How many resources there are.
    pub fn kinds(&self) -> usize {
        VCORES + 1 + self.custom.as_ref().map_or(0, |custom| custom.len())
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.all(self, |amount, _| amount == 0)
    }

    #[inline(always)]
    pub fn map(&self, f: impl Fn(i64) -> i64) -> Self {
        self.zip(self, move |amount, _| f(amount))
    }

    #[inline(always)]
    pub fn zip(&self, other: &Self, f: impl Fn(i64, i64) -> i64) -> Self {
        let (memory, vcores) = (f(self.memory, other.memory), f(self.vcores, other.vcores));
        Self { memory, vcores, custom: self.custom.as_ref().and_then(|own| zip_custom(own, other.custom.as_ref(), f)) }
    }

    /// Whether `holds` of every resource.
    #[inline(always)]
    pub fn all(&self, other: &Self, holds: impl Fn(i64, i64) -> bool) -> bool {
        holds(self.memory, other.memory)
            && holds(self.vcores, other.vcores)
            && self.custom.as_ref().is_none_or(|own| all_custom(own, other.custom.as_ref(), holds))
    }

    #[inline(always)]
    pub fn plus(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a.checked_add(b).unwrap_or_else(|| overflow(a < 0)))
    }

    #[inline(always)]
    pub fn minus(&self, other: &Self) -> Self {
        self.zip(other, |a, b| a.checked_sub(b).unwrap_or_else(|| overflow(a < 0)))
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        *self = self.plus(other);
    }

    #[inline(always)]
    pub fn subtract(&mut self, other: &Self) {
        *self = self.minus(other);
    }

    #[inline(always)]
    pub fn scaled(&self, count: i64) -> Self {
        self.map(move |amount| amount.checked_mul(count).unwrap_or_else(|| overflow((amount < 0) != (count < 0))))
    }

    /// With 0 for each negative amount.
    #[inline]
    pub fn positive(&self) -> Self {
        self.map(|amount| amount.max(0))
    }

    /// Hadoop widens its 32-bit factor and truncates, so 70% of 655360 MB is 458751 MB.
    #[inline(always)]
    pub fn times(&self, factor: impl Into<f64>) -> Self {
        let factor = factor.into();
        self.map(move |amount| (amount as f64 * factor) as i64)
    }
}

impl FromIterator<i64> for Resources {
    fn from_iter<I: IntoIterator<Item = i64>>(amounts: I) -> Self {
        let mut amounts = amounts.into_iter();
        let (memory, vcores) = (amounts.next().unwrap_or(0), amounts.next().unwrap_or(0));
        let custom: SmallVec<_> = amounts.collect();
        Self { memory, vcores, custom: (!custom.is_empty()).then(|| Box::new(custom)) }
    }
}

impl Index<usize> for Resources {
    type Output = i64;

    #[inline(always)]
    fn index(&self, resource: usize) -> &i64 {
        match resource {
            MEMORY => &self.memory,
            VCORES => &self.vcores,
            _ => &self.custom.as_deref().map_or(&[][..], SmallVec::as_slice)[resource - VCORES - 1],
        }
    }
}

impl IndexMut<usize> for Resources {
    #[inline(always)]
    fn index_mut(&mut self, resource: usize) -> &mut i64 {
        match resource {
            MEMORY => &mut self.memory,
            VCORES => &mut self.vcores,
            _ => &mut self.custom.as_deref_mut().map_or(&mut [][..], SmallVec::as_mut_slice)[resource - VCORES - 1],
        }
    }
}

/// The names of a cluster's resources: memory, vcores, then the custom ones.
#[derive(Clone, Debug)]
pub struct ResourceTypes(Vec<String>);

impl ResourceTypes {
    pub fn new(custom: impl IntoIterator<Item = String>) -> Self {
        Self(["memory".to_owned(), "vcores".to_owned()].into_iter().chain(custom).collect())
    }

    pub fn names(&self) -> &[String] {
        &self.0
    }

    pub fn custom(&self) -> &[String] {
        &self.0[VCORES + 1..]
    }

    pub fn index(&self, name: &str) -> Option<usize> {
        if name == "memory-mb" { Some(MEMORY) } else { self.0.iter().position(|known| known == name) }
    }

    pub fn each(&self, amount: i64) -> Resources {
        self.0.iter().map(|_| amount).collect()
    }

    pub fn zero(&self) -> Resources {
        self.each(0)
    }

    pub fn sum<'a>(&self, all: impl IntoIterator<Item = &'a Resources>) -> Resources {
        all.into_iter().fold(self.zero(), |sum, one| sum.plus(one))
    }

    /// One amount in full, for a message that compares numbers: "65536 MB", "16 vcores".
    pub fn exact(&self, resource: usize, amount: i64) -> String {
        match resource {
            MEMORY => format!("{amount} MB"),
            VCORES => words::count(amount, "vcore"),
            _ => format!("{amount} {}", self.0[resource]),
        }
    }
}
