//! Amounts of memory, vcores and custom resources.

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use crate::diagnostic::words;

pub const MEMORY: usize = 0;
pub const VCORES: usize = 1;

/// One amount for each of the cluster's [`ResourceTypes`], in their order. Memory is in MB.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resources(SmallVec<[i64; 4]>);

impl Resources {
    pub fn is_zero(&self) -> bool {
        self.iter().all(|&amount| amount == 0)
    }

    pub fn map(&self, f: impl Fn(i64) -> i64) -> Self {
        self.iter().map(|&amount| f(amount)).collect()
    }

    pub fn zip(&self, other: &Self, f: impl Fn(i64, i64) -> i64) -> Self {
        self.iter().zip(other.iter()).map(|(&a, &b)| f(a, b)).collect()
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.zip(other, i64::saturating_add)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.zip(other, i64::saturating_sub)
    }

    /// Hadoop widens its 32-bit factor and truncates, so 70% of 655360 MB is 458751 MB.
    pub fn times(&self, factor: f32) -> Self {
        self.map(|amount| (amount as f64 * f64::from(factor)) as i64)
    }
}

impl FromIterator<i64> for Resources {
    fn from_iter<I: IntoIterator<Item = i64>>(amounts: I) -> Self {
        Self(amounts.into_iter().collect())
    }
}

impl Deref for Resources {
    type Target = [i64];

    fn deref(&self) -> &[i64] {
        &self.0
    }
}

impl DerefMut for Resources {
    fn deref_mut(&mut self) -> &mut [i64] {
        &mut self.0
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
