//! The user limit, with everything settled that does not change from one container to the next.

use crate::hadoop::{Any, Calculator, Resources, Shape};

/// For one leaf in one partition. A user is served while at or under the limit, so can pass it by one container.
#[derive(Clone, Debug)]
pub struct UserLimit<S = Any> {
    pub(super) calculator: Calculator,
    /// The whole partition.
    pub(super) total: Resources<S>,
    /// The minimum allocation.
    pub(super) step: Resources<S>,
    /// The guarantee, or one container if that is more.
    pub(super) base: Resources<S>,
    /// The most that `user-limit-factor` lets one user hold.
    pub(super) cap: Resources<S>,
    /// `minimum-user-limit-percent`.
    pub(super) percent: f32,
}

impl<S: Shape> UserLimit<S> {
    pub fn cast<T: Shape>(&self) -> UserLimit<T> {
        let [total, step, base, cap] = [&self.total, &self.step, &self.base, &self.cap].map(Resources::cast);
        UserLimit { calculator: self.calculator, total, step, base, cap, percent: self.percent }
    }

    /// On nodes of a non-exclusive label that are only lent, the factor does not apply.
    pub fn on_loan(&self) -> Self {
        Self { cap: self.total.clone(), ..self.clone() }
    }

    /// Hadoop keeps the queue's use as a 32-bit fraction of the partition, and rounds it back to whole containers.
    #[inline]
    pub fn used(&self, fraction: f32) -> Resources<S> {
        self.calculator.times_up(&self.total, fraction, &self.step)
    }

    /// The limit while the queue holds `used`, of which `users` active users, by weight, hold `active`.
    ///
    /// Hadoop: `UsersManager.getComputedResourceLimitForActiveUsers`.
    #[inline]
    pub fn among_active(&self, used: &Resources<S>, active: &Resources<S>, users: f32) -> Resources<S> {
        self.compute_user_limit(&self.current(used), &active.plus(&self.step), users)
    }

    /// What preemption takes each of all the queue's `users` to be due.
    ///
    /// Hadoop: `UsersManager.getComputedResourceLimitForAllUsers`.
    pub fn among_all(&self, used: &Resources<S>, users: f32) -> Resources<S> {
        let current = self.current(used);
        self.compute_user_limit(&current, &current, users)
    }

    /// One user's limit, from the common one.
    #[inline]
    pub fn weighted(&self, limit: &Resources<S>, weight: f32) -> Resources<S> {
        if weight == 1.0 { limit.clone() } else { self.calculator.round_down(&limit.times(weight), &self.step) }
    }

    /// The size that the users share: the guarantee, or once the queue has passed that, its use and one more container.
    #[inline(always)]
    fn current(&self, used: &Resources<S>) -> Resources<S> {
        let is_under = self.calculator.compare(&self.total, used, &self.base).is_lt();
        if is_under { self.base.clone() } else { used.plus(&self.step) }
    }

    /// Each of `users` is due an equal part of `shared`, but at least `minimum-user-limit-percent` of the queue's `current`
    /// size, and at most what `user-limit-factor` allows. That is rounded up to whole containers.
    ///
    /// Hadoop: `UsersManager.computeUserLimit`.
    #[inline(always)]
    fn compute_user_limit(&self, current: &Resources<S>, shared: &Resources<S>, users: f32) -> Resources<S> {
        let Self { calculator, total, .. } = self;
        let least = current.times(self.percent).map(|amount| amount.saturating_add(99) / 100);
        let due = calculator.greatest(total, &calculator.split(shared, users), &least);
        calculator.round_up(&calculator.least(total, &due, &self.cap), &self.step)
    }
}
