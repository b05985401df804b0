//! How much one user may hold in a leaf.
//!
//! In each partition, the limit is worked out like this:
//!
//! ```text
//! base    = the leaf's guarantee, or one container if that is more
//! current = base, or once the leaf holds that much, what it holds and one more container
//! equal   = (what the active users hold + one container) / the number of active users, by weight
//! least   = current × minimum-user-limit-percent / 100
//! cap     = base × user-limit-factor
//! limit   = min(max(equal, least), cap), rounded up to whole containers
//! ```
//!
//! A user is active while asking for more. The limit is then multiplied by each user's own weight. A user is served
//! while at or under it, and so can end one container past it (`filled/tasks-of-one-user-with-factor`).
//!
//! [`Limits::user_rule`] settles what follows from the settings and the cluster's size, as a [`UserLimit`]. That has the
//! formula. The engine gives it the leaf's use, and `engine/state/users.rs` knows when Hadoop works it out again.

use super::limits::{Limits, Load};
use crate::hadoop::{Calculator, Resources};

/// The parts of the formula that do not change from one container to the next, for one leaf in one partition.
#[derive(Clone, Debug)]
pub struct UserLimit {
    calculator: Calculator,
    /// The whole partition, against which the dominant calculator compares amounts.
    total: Resources,
    /// One container, which here always means the minimum allocation.
    step: Resources,
    base: Resources,
    cap: Resources,
    /// `minimum-user-limit-percent`.
    percent: f32,
}

impl UserLimit {
    /// The limit that allocation goes by. The leaf holds `used`, of which `users` active users, by weight, hold `active`.
    ///
    /// Hadoop: `UsersManager.getComputedResourceLimitForActiveUsers`.
    #[inline]
    pub fn among_active(&self, used: &Resources, active: &Resources, users: f32) -> Resources {
        self.compute_user_limit(&self.current(used), &active.plus(&self.step), users)
    }

    /// The limit that preemption goes by. It divides the leaf's current size among all its `users`, active or not.
    ///
    /// Hadoop: `UsersManager.getComputedResourceLimitForAllUsers`.
    pub fn among_all(&self, used: &Resources, users: f32) -> Resources {
        let current = self.current(used);
        self.compute_user_limit(&current, &current, users)
    }

    /// Hadoop: `UsersManager.computeUserLimit`.
    #[inline]
    fn compute_user_limit(&self, current: &Resources, to_divide: &Resources, users: f32) -> Resources {
        let Self { calculator, total, .. } = self;
        let equal = calculator.split(to_divide, users);
        // Hadoop rounds the product down, and the division by 100 up.
        let least = current.times(self.percent).map(|amount| amount.saturating_add(99) / 100);
        let due = calculator.greatest(total, &equal, &least);
        calculator.round_up(&calculator.least(total, &due, &self.cap), &self.step)
    }

    /// The extra container lets a leaf that is past its guarantee go on growing.
    #[inline]
    fn current(&self, used: &Resources) -> Resources {
        let is_under = self.calculator.compare(&self.total, used, &self.base).is_lt();
        if is_under { self.base.clone() } else { used.plus(&self.step) }
    }

    /// One user's limit, from the common one and that user's weight.
    #[inline]
    pub fn weighted(&self, limit: &Resources, weight: f32) -> Resources {
        if weight == 1.0 { limit.clone() } else { self.calculator.round_down(&limit.times(weight), &self.step) }
    }

    /// What the leaf holds, as the formula takes it. Hadoop keeps that as a 32-bit fraction of the partition, and rounds
    /// it back up to whole containers, so it can be one container more than the truth.
    #[inline]
    pub fn used(&self, fraction: f32) -> Resources {
        self.calculator.times_up(&self.total, fraction, &self.step)
    }

    /// The rule on the nodes of a non-exclusive label that the leaf only borrows. It may have no guarantee there, so
    /// only the partition caps a user.
    pub fn on_loan(&self) -> Self {
        Self { cap: self.total.clone(), ..self.clone() }
    }
}

impl Limits<'_> {
    /// Where the factor does not apply, the cap is the leaf's maximum.
    pub fn user_rule(&self, label: &str) -> UserLimit {
        let calculator = self.config.calculator();
        let step = self.config.cluster.minimum_allocation.clone();
        let maximum = || calculator.round_down(&self.sizing.part(self.queue, label).maximum, &step);
        UserLimit {
            calculator,
            total: self.sizing.total(label).clone(),
            base: self.user_base(label),
            cap: self.user_cap(label).unwrap_or_else(maximum),
            percent: self.leaf.user_percent.value,
            step,
        }
    }

    /// The most that the factor lets one user hold, or `None` where only the queue's maximum binds.
    pub fn user_cap(&self, label: &str) -> Option<Resources> {
        self.has_user_cap(label).then(|| self.user_base(label).times(self.leaf.user_factor.value))
    }

    pub fn has_user_cap(&self, label: &str) -> bool {
        let is_unguaranteed = self.sizing.part(self.queue, label).guaranteed.is_zero()
            && self.config.profile.lifts_user_cap_without_guarantee();
        !is_unguaranteed && !self.has_no_user_factor()
    }

    /// The guarantee, or one container if that is more.
    pub fn user_base(&self, label: &str) -> Resources {
        let guaranteed = &self.sizing.part(self.queue, label).guaranteed;
        self.config.calculator().greatest(self.sizing.total(label), guaranteed, &self.config.cluster.minimum_allocation)
    }

    /// What each of `users` equal users can come to hold. That is their limit just before the last container that the
    /// leaf has room for.
    pub fn user_most(&self, label: &str, load: Load, users: u32) -> Resources {
        let step = &self.config.cluster.minimum_allocation;
        let most = self.whole_containers(label);
        let full = match load {
            Load::Idle => most.clone(),
            Load::Busy => self.config.calculator().round_down(&self.user_base(label), step),
        };
        let used = full.minus(step);
        let rule = UserLimit { cap: self.user_cap(label).unwrap_or_else(|| most.clone()), ..self.user_rule(label) };
        rule.among_active(&used, &used, users as f32).zip(&most, |limit, most| limit.clamp(0, most.max(0)))
    }
}
