//! A profile that remembers what it was asked.

use std::cell::Cell;
use std::rc::Rc;

use super::facts::{Fact, method_for_each_fact};
use super::set::Profile;
use crate::hadoop::Key;
use crate::hadoop::release::Release;

/// Work that knows its profile only through this type is good for every release that would have answered alike. That
/// is how `check` reads a tree once for several releases. A clone shares the record.
#[derive(Clone)]
pub struct Asked {
    profile: Profile,
    alike: Rc<Cell<[bool; Release::ALL.len()]>>,
}

impl Asked {
    pub fn new(profile: Profile) -> Self {
        Self { profile, alike: Rc::new(Cell::new(Release::ALL.map(|_| true))) }
    }

    pub fn holds(&self, question: impl Fn(Profile) -> bool) -> bool {
        let answer = question(self.profile);
        let agrees = |at: usize| question(Release::ALL[at].profile()) == answer;
        self.alike.update(|alike| std::array::from_fn(|at| alike[at] && agrees(at)));
        answer
    }

    pub fn has(&self, fact: Fact) -> bool {
        self.holds(|profile| profile.has(fact))
    }

    method_for_each_fact!();

    pub fn has_key(&self, key: &Key) -> bool {
        self.holds(Profile::question_for(key))
    }

    /// The caller may now ask anything, so no release with another profile is alike after this.
    pub fn itself(&self) -> Profile {
        self.holds(|other| other == self.profile);
        self.profile
    }

    /// The releases that have answered alike so far.
    pub fn alike(&self) -> Vec<Release> {
        Release::ALL.into_iter().zip(self.alike.get()).filter_map(|(release, is)| is.then_some(release)).collect()
    }
}
