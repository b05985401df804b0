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
//! [`Limits::user_rule`] settles what follows from the settings and the cluster's size, as a [`UserLimit`]. That has
//! the formula. The engine gives it the leaf's use, and `engine/state/users.rs` knows when Hadoop works it out again.

use super::limits::{Limits, Load};
use crate::hadoop::VCORES;
use crate::hadoop::{Calculator, Partition, Resources};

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
    splits_custom_resources: bool,
}

impl UserLimit {
    /// The limit that allocation goes by. The leaf holds `used`, of which `users` active users, by weight, hold
    /// `active`.
    ///
    /// Hadoop: `UsersManager.getComputedResourceLimitForActiveUsers`.
    #[inline(always)]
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
    #[inline(always)]
    fn compute_user_limit(&self, current: &Resources, to_divide: &Resources, users: f32) -> Resources {
        let Self { calculator, total, .. } = self;
        let equal = calculator.split(to_divide, users);
        let equal = if self.splits_custom_resources { equal } else { without_custom_resources(equal) };
        // Hadoop rounds the product down, and the division by 100 up.
        let least = current.times(self.percent).map(|amount| amount.saturating_add(99) / 100);
        let due = calculator.greatest(total, &equal, &least);
        calculator.round_up(&calculator.least(total, &due, &self.cap), &self.step)
    }

    /// The extra container lets a leaf that is past its guarantee go on growing.
    #[inline(always)]
    fn current(&self, used: &Resources) -> Resources {
        let is_under = self.calculator.compare(&self.total, used, &self.base).is_lt();
        if is_under { self.base.clone() } else { used.plus(&self.step) }
    }

    /// One user's limit, from the common one and that user's weight.
    #[inline(always)]
    pub fn weighted(&self, limit: &Resources, weight: f32) -> Resources {
        if weight == 1.0 { limit.clone() } else { self.calculator.round_down(&limit.times(weight), &self.step) }
    }

    /// What the leaf holds, as the formula takes it. Hadoop keeps that as a 32-bit fraction of the partition, and
    /// rounds it back up to whole containers, so it can be one container more than the truth.
    #[inline(always)]
    pub fn used(&self, fraction: f32) -> Resources {
        self.calculator.times_up(&self.total, fraction, &self.step)
    }

    /// The rule on the nodes of a non-exclusive label that the leaf only borrows. It may have no guarantee there, so
    /// only the partition caps a user.
    pub fn on_loan(&self) -> Self {
        Self { cap: self.total.clone(), ..self.clone() }
    }
}

#[cold]
fn without_custom_resources(amounts: Resources) -> Resources {
    amounts.iter().enumerate().map(|(resource, &amount)| if resource > VCORES { 0 } else { amount }).collect()
}

impl Limits<'_> {
    /// The leaf's rule for one partition. Where the factor does not apply, the cap is the leaf's maximum.
    pub fn user_rule(&self, label: &Partition) -> UserLimit {
        let calculator = self.config.calculator();
        let step = self.config.cluster.minimum_allocation.clone();
        let maximum = || calculator.round_down(&self.sizing.part(self.queue, label).maximum, &step);
        UserLimit {
            calculator,
            total: self.sizing.total(label).clone(),
            base: self.user_base(label),
            cap: self.user_cap(label).unwrap_or_else(maximum),
            percent: self.leaf.user_percent.value,
            splits_custom_resources: self.config.profile.splits_custom_resources(),
            step,
        }
    }

    /// The most that the factor lets one user hold, or `None` where only the queue's maximum binds.
    pub fn user_cap(&self, label: &Partition) -> Option<Resources> {
        self.has_user_cap(label).then(|| self.user_base(label).times(self.leaf.user_factor.value))
    }

    pub fn has_user_cap(&self, label: &Partition) -> bool {
        let is_unguaranteed = self.sizing.part(self.queue, label).guaranteed.is_zero()
            && self.config.profile.lifts_user_cap_without_guarantee();
        !is_unguaranteed && !self.has_no_user_factor()
    }

    /// The guarantee, or one container if that is more.
    pub fn user_base(&self, label: &Partition) -> Resources {
        let guaranteed = &self.sizing.part(self.queue, label).guaranteed;
        self.config.calculator().greatest(self.sizing.total(label), guaranteed, &self.config.cluster.minimum_allocation)
    }

    /// What each of `users` equal users can come to hold. That is their limit just before the last container that the
    /// leaf has room for.
    pub fn user_most(&self, label: &Partition, load: Load, users: u32) -> Resources {
        self.weighted_user_most(label, load, users, 1.0)
    }

    /// As [`Self::user_most`], for the one of these users who has this weight. The others have a weight of 1.
    pub fn weighted_user_most(&self, label: &Partition, load: Load, users: u32, weight: f32) -> Resources {
        let step = &self.config.cluster.minimum_allocation;
        let most = self.whole_containers(label);
        let full = match load {
            Load::Idle => most.clone(),
            Load::Busy => self.config.calculator().round_down(&self.user_base(label), step),
        };
        let used = full.minus(step);
        let rule = UserLimit { cap: self.user_cap(label).unwrap_or_else(|| most.clone()), ..self.user_rule(label) };
        let common = rule.among_active(&used, &used, users.saturating_sub(1) as f32 + weight);
        rule.weighted(&common, weight).zip(&most, |limit, most| limit.clamp(0, most.max(0)))
    }
}

/// The expected values are worked by hand from `UsersManager`. Amounts are in MB.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::hadoop::MEMORY;
    use crate::hadoop::Release::{self, V3_3, V3_4};
    use crate::queues::{Sizing, fixture};

    /// The rule of a leaf in a cluster of 65,536 MB. A capacity of 60 guarantees it 39,321 MB, and it may use 49,152.
    fn rule(release: Release, capacity: u32, percent: u32, factor: f32) -> UserLimit {
        let lines = [
            "root.queues=etl,adhoc",
            &format!("root.etl.capacity={capacity}"),
            &format!("root.adhoc.capacity={}", 100 - capacity),
            "root.etl.maximum-capacity=75",
            &format!("root.etl.minimum-user-limit-percent={percent}"),
            &format!("root.etl.user-limit-factor={factor}"),
        ];
        let config = fixture::config(release, &lines).unwrap();
        let sizing = Sizing::new(&config, &fixture::totals(65_536, 32));
        Limits::of(&config, &sizing, config.at_path("root.etl").unwrap()).unwrap().user_rule(Partition::DEFAULT)
    }

    fn memory(amount: i64) -> Resources {
        [amount, 1].into_iter().collect()
    }

    #[test]
    fn a_user_gets_an_equal_part_between_the_least_percent_and_the_factor() {
        // The percent and the factor; what the leaf holds, what its active users hold, and their weight; the limit.
        let rows = [
            // With the defaults a user has the guarantee, rounded up.
            (100, 1.0, 0, 0, 1.0, 39_936),
            // The factor caps at 51,117. In `filled/tasks-of-one-user-with-factor` the user ends with 52,224.
            (100, 1.3, 52_224, 52_224, 1.0, 51_200),
            // A third each. In `filled/tasks-of-3-users` the largest user ends with 17,408.
            (25, 5.0, 48_128, 48_128, 3.0, 16_384),
            // A fifth is less than the least percent.
            (25, 5.0, 48_128, 48_128, 5.0, 12_288),
            // Under the guarantee, the least percent is of the guarantee.
            (25, 5.0, 10_240, 10_240, 2.0, 10_240),
            // What users hold who ask for nothing more is not divided.
            (25, 5.0, 48_128, 20_480, 1.0, 21_504),
            (25, 5.0, 48_128, 48_128, 1.5, 32_768),
        ];
        for row @ (percent, factor, used, active, users, expected) in rows {
            let limit = rule(V3_4, 60, percent, factor).among_active(&memory(used), &memory(active), users);
            assert_eq!(limit[MEMORY], expected, "{row:?}");
        }
    }

    #[test]
    fn without_a_factor_or_a_guarantee_the_cap_depends_on_the_release() {
        // The release, the capacity and the factor; the limit of one user who holds 60,416.
        let rows = [(V3_4, 60, -1.0, 49_152), (V3_4, 0, 1.0, 49_152), (V3_3, 0, 1.0, 1024), (V3_3, 0, 4.0, 4096)];
        for row @ (release, capacity, factor, expected) in rows {
            let limit = rule(release, capacity, 100, factor).among_active(&memory(60_416), &memory(60_416), 1.0);
            assert_eq!(limit[MEMORY], expected, "{row:?}");
        }
    }

    #[test]
    fn on_borrowed_nodes_the_factor_does_not_cap() {
        let limit = rule(V3_4, 60, 100, 1.0).on_loan().among_active(&memory(60_416), &memory(60_416), 1.0);
        assert_eq!(limit[MEMORY], 61_440);
    }

    #[test]
    fn preemption_divides_the_current_size_among_all_users() {
        for (used, users, expected) in [(10_240, 2.0, 20_480), (48_128, 2.0, 24_576), (48_128, 8.0, 12_288)] {
            assert_eq!(rule(V3_4, 60, 25, 5.0).among_all(&memory(used), users)[MEMORY], expected, "{used} {users}");
        }
    }

    #[test]
    fn a_weighted_limit_is_rounded_down() {
        for (weight, expected) in [(1.0, 16_384), (1.5, 24_576), (0.3, 4096)] {
            assert_eq!(rule(V3_4, 60, 25, 5.0).weighted(&memory(16_384), weight)[MEMORY], expected, "{weight}");
        }
    }
}
