//! Amounts of memory, vcores and custom resources.

use std::cmp::Ordering;
use std::ops::{Index, IndexMut};

use super::custom::Custom;
use crate::diagnostic::words;

pub const MEMORY: usize = 0;
pub const VCORES: usize = 1;
const FIRST_CUSTOM: usize = 2;

/// One amount for each of the cluster's [`ResourceTypes`], in their order. Memory is in MB. Sums wrap, as Java's do.
///
/// Hadoop: `Resource`.
#[derive(Default, PartialEq, Eq)]
pub struct Resources {
    memory: i64,
    vcores: i64,
    custom: Custom,
}

impl Resources {
    pub fn iter(&self) -> impl Iterator<Item = &i64> + Clone {
        (0..self.kinds()).map(|resource| &self[resource])
    }

    /// How many resources there are.
    #[inline]
    pub fn kinds(&self) -> usize {
        FIRST_CUSTOM + self.custom.amounts().len()
    }

    #[inline(always)]
    pub fn is_zero(&self) -> bool {
        self.all(self, |amount, _| amount == 0)
    }

    #[inline(always)]
    pub fn map(&self, f: impl Fn(i64) -> i64) -> Self {
        self.zip(self, move |amount, _| f(amount))
    }

    /// Combines two amounts of one cluster, resource by resource.
    #[inline(always)]
    pub fn zip(&self, other: &Self, f: impl Fn(i64, i64) -> i64) -> Self {
        let memory = f(self.memory, other.memory);
        let vcores = f(self.vcores, other.vcores);
        Self { memory, vcores, custom: self.custom.zip(&other.custom, f) }
    }

    /// Whether `holds` of every resource.
    #[inline(always)]
    pub fn all(&self, other: &Self, holds: impl Fn(i64, i64) -> bool) -> bool {
        holds(self.memory, other.memory) && holds(self.vcores, other.vcores) && self.custom.all(&other.custom, holds)
    }

    /// Folds two amounts of one cluster, resource by resource.
    #[inline(always)]
    pub fn fold<T>(&self, other: &Self, first: T, f: impl Fn(T, i64, i64) -> T) -> T {
        let usual = f(f(first, self.memory, other.memory), self.vcores, other.vcores);
        self.custom.fold(&other.custom, usual, f)
    }

    #[inline(always)]
    pub fn plus(&self, other: &Self) -> Self {
        self.zip(other, i64::wrapping_add)
    }

    #[inline(always)]
    pub fn minus(&self, other: &Self) -> Self {
        self.zip(other, i64::wrapping_sub)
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
        self.map(move |amount| amount.wrapping_mul(count))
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

impl Clone for Resources {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.map(|amount| amount)
    }
}

impl std::fmt::Debug for Resources {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// By memory, then by vcores and the rest, as `Resource.compareTo` has it. A calculator compares otherwise.
impl Ord for Resources {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.memory, self.vcores, self.custom.amounts()).cmp(&(other.memory, other.vcores, other.custom.amounts()))
    }
}

impl PartialOrd for Resources {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromIterator<i64> for Resources {
    fn from_iter<I: IntoIterator<Item = i64>>(amounts: I) -> Self {
        let mut amounts = amounts.into_iter();
        let memory = amounts.next().unwrap_or(0);
        let vcores = amounts.next().unwrap_or(0);
        Self { memory, vcores, custom: Custom::of(amounts.collect()) }
    }
}

impl Index<usize> for Resources {
    type Output = i64;

    #[inline(always)]
    fn index(&self, resource: usize) -> &i64 {
        match resource {
            MEMORY => &self.memory,
            VCORES => &self.vcores,
            _ => &self.custom.amounts()[resource - FIRST_CUSTOM],
        }
    }
}

impl IndexMut<usize> for Resources {
    #[inline(always)]
    fn index_mut(&mut self, resource: usize) -> &mut i64 {
        match resource {
            MEMORY => &mut self.memory,
            VCORES => &mut self.vcores,
            _ => &mut self.custom.amounts_mut()[resource - FIRST_CUSTOM],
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

    /// As absolute resources are written in a capacity.
    pub fn bracketed(&self, amounts: &Resources) -> String {
        let items = self.names().iter().zip(amounts.iter()).map(|(name, amount)| format!("{name}={amount}"));
        format!("[{}]", Vec::from_iter(items).join(","))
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
        std::iter::repeat_n(amount, self.0.len()).collect()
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
