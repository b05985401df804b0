//! The user limit, with everything settled that does not change from one container to the next.

use crate::hadoop::{Calculator, Resources};

/// For one leaf in one partition. A user is served while at or under the limit, so can pass it by one container.
#[derive(Clone, Debug)]
pub struct UserLimit {
    pub(super) calculator: Calculator,
    /// The whole partition.
    pub(super) total: Resources,
    /// The minimum allocation.
    pub(super) step: Resources,
    /// The guarantee, or one container if that is more.
    pub(super) base: Resources,
    /// The most that `user-limit-factor` lets one user hold.
    pub(super) cap: Resources,
    /// `minimum-user-limit-percent`.
    pub(super) percent: f32,
}

impl UserLimit {
    /// On nodes of a non-exclusive label that are only lent, the factor does not apply.
    pub fn on_loan(&self) -> Self {
        Self { cap: self.total.clone(), ..self.clone() }
    }

    /// Hadoop keeps the queue's use as a 32-bit fraction of the partition, and rounds it back to whole containers.
    #[inline]
    pub fn used(&self, fraction: f32) -> Resources {
        self.calculator.times_up(&self.total, fraction, &self.step)
    }

    /// The limit while the queue holds `used`, of which `users` active users, by weight, hold `active`.
    ///
    /// Hadoop: `UsersManager.getComputedResourceLimitForActiveUsers`.
    #[inline]
    pub fn among_active(&self, used: &Resources, active: &Resources, users: f32) -> Resources {
        self.compute_user_limit(&self.current(used), &active.plus(&self.step), users)
    }

    /// What preemption takes each of all the queue's `users` to be due.
    ///
    /// Hadoop: `UsersManager.getComputedResourceLimitForAllUsers`.
    pub fn among_all(&self, used: &Resources, users: f32) -> Resources {
        let current = self.current(used);
        self.compute_user_limit(&current, &current, users)
    }

    /// One user's limit, from the common one.
    #[inline]
    pub fn weighted(&self, limit: &Resources, weight: f32) -> Resources {
        if weight == 1.0 { limit.clone() } else { self.calculator.round_down(&limit.times(weight), &self.step) }
    }

    /// The size that the users share: the guarantee, or once the queue has passed that, its use and one more container.
    #[inline]
    fn current(&self, used: &Resources) -> Resources {
        let is_under = self.calculator.compare(&self.total, used, &self.base).is_lt();
        if is_under { self.base.clone() } else { used.plus(&self.step) }
    }

    /// Each of `users` is due an equal part of `shared`, but at least `minimum-user-limit-percent` of the queue's `current`
    /// size, and at most what `user-limit-factor` allows. That is rounded up to whole containers.
    ///
    /// Hadoop: `UsersManager.computeUserLimit`.
    #[inline]
    fn compute_user_limit(&self, current: &Resources, shared: &Resources, users: f32) -> Resources {
        let Self { calculator, total, .. } = self;
        let least = current.times(self.percent).map(|amount| amount.saturating_add(99) / 100);
        let due = calculator.greatest(total, &calculator.split(shared, users), &least);
        calculator.round_up(&calculator.least(total, &due, &self.cap), &self.step)
    }
}
