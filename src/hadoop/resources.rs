//! Amounts of memory, vcores and custom resources.

use std::ops::{Deref, DerefMut};

use crate::diagnostic::words;

pub const MEMORY: usize = 0;
pub const VCORES: usize = 1;

/// One amount for each of the cluster's [`ResourceTypes`], in their order. Memory is in MB.
#[derive(Debug, PartialEq, Eq)]
pub struct Resources(Amounts);

impl Clone for Resources {
    #[inline(always)]
    fn clone(&self) -> Self {
        self.map(|amount| amount)
    }
}

/// Most clusters have no custom resource, and the engine's speed rests on that case being two plain numbers.
/// An inline array for the other case would keep both out of registers.
#[derive(Debug, PartialEq, Eq)]
enum Amounts {
    Two([i64; 2]),
    More(Box<[i64]>),
}

impl Resources {
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.all(self, |amount, _| amount == 0)
    }

    #[inline(always)]
    pub fn map(&self, f: impl Fn(i64) -> i64) -> Self {
        self.zip(self, move |amount, _| f(amount))
    }

    /// Unlike indexing, this lets a value stay in registers.
    #[inline(always)]
    fn first_two(&self) -> [i64; 2] {
        match &self.0 {
            &Amounts::Two([memory, vcores]) => [memory, vcores],
            Amounts::More(all) => [all[MEMORY], all[VCORES]],
        }
    }

    #[inline(always)]
    pub fn memory(&self) -> i64 {
        self.first_two()[MEMORY]
    }

    /// Of the same resources, and with none of the custom ones.
    #[inline(always)]
    pub fn only(&self, memory: i64, vcores: i64) -> Self {
        Self(match &self.0 {
            Amounts::Two(_) => Amounts::Two([memory, vcores]),
            Amounts::More(all) => Amounts::More([memory, vcores].into_iter().chain(all[2..].iter().map(|_| 0)).collect()),
        })
    }

    #[inline(always)]
    pub fn zip(&self, other: &Self, f: impl Fn(i64, i64) -> i64) -> Self {
        if let (Amounts::More(a), Amounts::More(b)) = (&self.0, &other.0) {
            return Self(Amounts::More(zip_more(a, b, f)));
        }
        let (a, b) = (self.first_two(), other.first_two());
        Self(Amounts::Two([f(a[0], b[0]), f(a[1], b[1])]))
    }

    /// Whether `holds` of every resource.
    #[inline(always)]
    pub fn all(&self, other: &Self, holds: impl Fn(i64, i64) -> bool) -> bool {
        if let (Amounts::More(a), Amounts::More(b)) = (&self.0, &other.0) {
            return a.iter().zip(b).all(|(&a, &b)| holds(a, b));
        }
        let (a, b) = (self.first_two(), other.first_two());
        holds(a[0], b[0]) && holds(a[1], b[1])
    }

    #[inline(always)]
    pub fn plus(&self, other: &Self) -> Self {
        self.zip(other, i64::saturating_add)
    }

    #[inline(always)]
    pub fn minus(&self, other: &Self) -> Self {
        self.zip(other, i64::saturating_sub)
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        *self = self.plus(other);
    }

    #[inline(always)]
    pub fn subtract(&mut self, other: &Self) {
        self.add(&other.scaled(-1));
    }

    #[inline(always)]
    pub fn scaled(&self, count: i64) -> Self {
        self.map(|amount| amount.saturating_mul(count))
    }

    /// With 0 for each negative amount.
    #[inline]
    pub fn positive(&self) -> Self {
        self.map(|amount| amount.max(0))
    }

    /// Hadoop widens its 32-bit factor and truncates, so 70% of 655360 MB is 458751 MB.
    #[inline]
    pub fn times(&self, factor: impl Into<f64>) -> Self {
        let factor = factor.into();
        self.map(|amount| (amount as f64 * factor) as i64)
    }
}

#[cold]
#[inline(never)]
fn zip_more(a: &[i64], b: &[i64], f: impl Fn(i64, i64) -> i64) -> Box<[i64]> {
    a.iter().zip(b).map(|(&a, &b)| f(a, b)).collect()
}

impl FromIterator<i64> for Resources {
    fn from_iter<I: IntoIterator<Item = i64>>(amounts: I) -> Self {
        let all: Box<[i64]> = amounts.into_iter().collect();
        Self(<[i64; 2]>::try_from(&*all).map_or(Amounts::More(all), Amounts::Two))
    }
}

impl Deref for Resources {
    type Target = [i64];

    #[inline(always)]
    fn deref(&self) -> &[i64] {
        match &self.0 {
            Amounts::Two(amounts) => amounts,
            Amounts::More(amounts) => amounts,
        }
    }
}

impl DerefMut for Resources {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [i64] {
        match &mut self.0 {
            Amounts::Two(amounts) => amounts,
            Amounts::More(amounts) => amounts,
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
