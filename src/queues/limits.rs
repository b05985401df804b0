//! The limits on a leaf's applications and AMs. How much one user may hold is in `user_limit`.

use super::reader::{At, SettingsReader};
use super::sizing::{ApplicationLimits, KeptLimits};
use super::{Config, Leaf, Queue, QueueKind, ResourceLimits, Sizing, State};
use crate::hadoop::{Partition, Resources, java, keys};
use crate::settings::Settings;

/// A plan's application limit comes from this number before 3.4, whatever `maximum-applications` says.
const PLAN_APPLICATIONS: i32 = 10000;

/// The limits of one leaf on a given cluster.
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub config: &'a Config,
    pub sizing: &'a Sizing,
    pub queue: &'a Queue,
    pub leaf: &'a Leaf,
}

/// How a leaf's application limit comes about.
pub enum ApplicationLimit {
    Fixed(i32),
    /// A number for the whole cluster, and the queue's share of it.
    Scaled(i32, f32),
}

/// How much the other queues leave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Load {
    /// They use nothing, so the queue can reach its maximum.
    Idle,
    /// They use all that they are guaranteed, so the queue has just its own guarantee.
    Busy,
}

/// What keeps one more application from running.
#[derive(Clone, Copy, Debug)]
pub enum Bound<'a> {
    AmLimit,
    UserAmLimit,
    QueueMaximum,
    Applications,
    ParallelApps(&'a Queue),
    UserParallelApps,
    /// This tenant is inactive, or limits each user's running applications.
    Tenant(&'a Queue),
}

impl<'a> Limits<'a> {
    /// `None` for a parent.
    pub fn of(config: &'a Config, sizing: &'a Sizing, queue: &'a Queue) -> Option<Self> {
        Some(Self { config, sizing, queue, leaf: queue.leaf.as_ref()? })
    }

    /// A leaf's own `maximum-applications` wins. Otherwise the limit is derived from the scheduler-wide settings.
    pub fn application_limit(&self) -> ApplicationLimit {
        if let Some(KeptLimits::Both(kept)) = self.sizing.kept_limits(self.queue) {
            ApplicationLimit::Fixed(kept.in_all)
        } else if self.leaf.applications.value >= 0 && !self.loses_own_limit() {
            ApplicationLimit::Fixed(self.leaf.applications.value)
        } else if self.config.profile.limits_applications_by_best_partition() {
            self.limit_by_best_partition()
        } else {
            self.limit_by_one_partition()
        }
    }

    /// Older releases overwrite the limit of an absolute leaf when they size it.
    fn loses_own_limit(&self) -> bool {
        self.queue.is_absolute
            && !self.sizing.cluster.is_zero()
            && !self.config.profile.absolute_leaves_keep_application_limit()
    }

    /// Hadoop: `AbstractLeafQueue.updateMaximumApplications`.
    fn limit_by_best_partition(&self) -> ApplicationLimit {
        let cluster = &self.config.cluster;
        let per_queue = Some(cluster.applications_per_queue.value).filter(|&limit| limit > 0);
        // This is negative, and a leaf for which nothing is derived is left with it.
        let unset = self.leaf.applications.value;
        if let Some(KeptLimits::PerUser(_)) = self.sizing.kept_limits(self.queue) {
            return ApplicationLimit::Fixed(per_queue.unwrap_or(unset));
        }
        let base = per_queue.unwrap_or(i32::MAX).min(cluster.applications.value);
        let has_no_shares_yet = self.sizing.cluster.is_zero() && !cluster.legacy_mode;
        if per_queue.is_some() && !self.queue.is_absolute || has_no_shares_yet {
            return ApplicationLimit::Fixed(base);
        }
        let shares =
            self.queue.shares.iter().filter(|own| !own.is_bare).map(|own| self.share_of(self.queue, &own.label));
        match shares.max_by_key(|&share| scaled(base, share)) {
            Some(share) if scaled(base, share) >= unset => ApplicationLimit::Scaled(base, share),
            _ => ApplicationLimit::Fixed(unset),
        }
    }

    /// Hadoop 3.3: `LeafQueue.setupQueueConfigs`, and for absolute resources
    /// `ParentQueue.deriveCapacityFromAbsoluteConfigurations`.
    fn limit_by_one_partition(&self) -> ApplicationLimit {
        let Self { config, queue, .. } = *self;
        let all = config.cluster.applications.value;
        let per_queue = Some(config.cluster.applications_per_queue.value).filter(|&limit| limit > 0);
        if queue.kind.value == QueueKind::Unbooked {
            ApplicationLimit::Scaled(PLAN_APPLICATIONS, self.plan_share())
        } else if queue.is_absolute && !self.sizing.cluster.is_zero() {
            // The parent sets the limit anew for each of its partitions, so the last one counts
            // (`start/absolute-application-limit-follows-last-label`).
            let last = config.parent(queue).and_then(|parent| parent.shares.iter().rfind(|share| !share.is_bare));
            let last = last.map_or(Partition::DEFAULT, |share| &share.label);
            let base = per_queue.filter(|_| !self.loses_own_limit()).unwrap_or(all);
            ApplicationLimit::Scaled(base, self.share_of(queue, last))
        } else if let Some(limit) = per_queue {
            ApplicationLimit::Fixed(limit)
        } else if let Some(parent) = config.parent(queue).filter(|_| queue.is_created) {
            // The limit is set from the template, before the leaf is given that capacity or denied it.
            ApplicationLimit::Scaled(
                all,
                config.template_fraction(self.sizing, queue, Partition::DEFAULT)
                    * self.share_of(parent, Partition::DEFAULT),
            )
        } else {
            ApplicationLimit::Scaled(all, self.share_of(queue, Partition::DEFAULT))
        }
    }

    /// A queue's guarantee as a fraction of the partition.
    fn share_of(&self, queue: &Queue, label: &Partition) -> f32 {
        self.sizing.part(queue, label).absolute_capacity
    }

    /// Running and waiting applications; one more is rejected.
    pub fn applications(&self) -> i32 {
        match self.application_limit() {
            ApplicationLimit::Fixed(limit) => limit,
            ApplicationLimit::Scaled(base, share) => scaled(base, share),
        }
    }

    /// Hadoop: `AbstractLeafQueue.updateMaxAppsPerUser`.
    pub fn applications_per_user(&self) -> i32 {
        self.per_user_of(self.applications())
    }

    fn per_user_of(&self, all: i32) -> i32 {
        if let Some(KeptLimits::Both(ApplicationLimits { per_user, .. }) | KeptLimits::PerUser(per_user)) =
            self.sizing.kept_limits(self.queue)
        {
            return per_user;
        }
        if self.has_no_user_factor() {
            return all;
        }
        // A factor above 1 can give one user more than all have together, and older plans do not cap that.
        let is_capped =
            self.queue.kind.value != QueueKind::Unbooked || self.config.profile.limits_plan_leaves_like_others();
        if is_capped { self.users_part(all).min(all) } else { self.users_part(all) }
    }

    fn users_part(&self, applications: i32) -> i32 {
        (applications as f32 * (self.leaf.user_percent.value / 100.0) * self.leaf.user_factor.value) as i32
    }

    fn plan_share(&self) -> f32 {
        self.config.parent(self.queue).map_or(0.0, |plan| self.share_of(plan, Partition::DEFAULT))
    }

    /// The two application limits that a plan gives a new leaf.
    pub(super) fn of_plan(&self, settings: &Settings) -> ApplicationLimits {
        let own = self.config.parent(self.queue).map(|plan| {
            SettingsReader::new(settings, self.config.profile)
                .integer(&keys::APPLICATIONS, At::Queue(settings.queue(&plan.path)))
                .value
        });
        let all = own.filter(|&own| own >= 0).unwrap_or(scaled(PLAN_APPLICATIONS, self.plan_share()));
        ApplicationLimits { in_all: all, per_user: if self.has_no_user_factor() { all } else { self.users_part(all) } }
    }

    /// Whether no submission can succeed, from anyone.
    pub fn rejects_all(&self) -> bool {
        let is_shut = |all| all <= 0 || self.per_user_of(all) <= 0;
        self.queue.state.value == State::Stopped || self.enforces_applications() && is_shut(self.applications())
    }

    /// From 3.4 a managed parent's leaf takes submissions past its limits (`accepted/managed-leaf-application-limit`).
    pub fn enforces_applications(&self) -> bool {
        !(self.config.is_managed_leaf(self.queue) && self.config.profile.exempts_managed_leaves())
    }

    pub fn has_no_user_factor(&self) -> bool {
        self.leaf.user_factor.value == -1.0 && self.config.profile.has_unlimited_user_factor()
    }

    pub fn am_percent(&self, label: &Partition) -> f32 {
        self.queue.share(label).map_or(0.0, |share| share.am_percent.value)
    }

    /// The amount that the AM percent is a percentage of. That is the guarantee, or in the default partition what the
    /// other queues leave to this one, if that is more.
    pub fn am_base(&self, label: &Partition, load: Load) -> Resources {
        self.am_base_within(
            label,
            &if load == Load::Idle { self.idle_reach() } else { self.config.cluster.types.zero() },
        )
    }

    pub fn am_base_within(&self, label: &Partition, reach: &Resources) -> Resources {
        let guaranteed = &self.am_guarantee(label);
        let reach = if label.is_default() { reach.clone() } else { self.config.cluster.types.zero() };
        let calculator = self.config.calculator();
        let profile = self.config.profile;
        if !profile.limits_ams_by_partition() {
            calculator.greatest(&self.sizing.cluster, guaranteed, &reach)
        } else if !profile.grows_am_limit_by_resource() {
            calculator.greatest(&self.sizing.cluster, &reach, guaranteed)
        } else if calculator.fits(guaranteed, &reach) {
            reach
        } else {
            guaranteed.clone()
        }
    }

    fn am_guarantee(&self, label: &Partition) -> Resources {
        if self.config.profile.measures_am_limit_by_partition() {
            self.sizing.part(self.queue, label).guaranteed.clone()
        } else {
            self.up(&self.sizing.cluster, self.share_of(self.queue, Partition::DEFAULT))
        }
    }

    /// The most that the queue could hold on an idle cluster: the least maximum on its way up, in whole containers.
    fn idle_reach(&self) -> Resources {
        let reach = ResourceLimits::new(self.config, self.sizing);
        let nothing = self.config.cluster.types.zero();
        let maximum = |queue: &Queue| &self.sizing.part(queue, Partition::DEFAULT).maximum;
        let lineage: Vec<&Queue> = self.config.lineage(self.queue).collect();
        let handed_down = lineage.windows(2).rev().fold(self.sizing.cluster.clone(), |limit, pair| {
            reach.of_child(&reach.shared(&limit, maximum(pair[1])), &nothing, &reach.whole(maximum(pair[0])))
        });
        reach.of_leaf(&handed_down, &reach.whole(maximum(self.queue)))
    }

    pub fn am_limit(&self, label: &Partition, load: Load) -> Resources {
        self.up(&self.am_base(label, load), self.am_percent(label))
    }

    /// The AM limit while the other queues leave this one `reach`.
    ///
    /// Hadoop: `AbstractLeafQueue.calculateAndGetAMResourceLimitPerPartition`.
    pub fn am_limit_within(&self, label: &Partition, reach: &Resources) -> Resources {
        self.up(&self.am_base_within(label, reach), self.am_percent(label))
    }

    /// The part of the queue that each of `users` active users is due.
    pub fn user_share(&self, users: u32) -> f32 {
        self.weighted_share(users, 1.0)
    }

    fn weighted_share(&self, users: u32, weight: f32) -> f32 {
        java::min(java::max(self.leaf.user_percent.value / 100.0, 1.0 / users.max(1) as f32) * weight, 1.0)
    }

    /// The number of users from which their share falls no further, if that is at most `most`.
    pub fn users_at_least_share(&self, most: u32) -> Option<u32> {
        (1..most).find(|&users| self.user_share(users) == self.user_share(users + 1))
    }

    /// One user's AMs. Unlike the queue's limit, this does not grow with idle capacity.
    pub fn user_am_limit(&self, label: &Partition, load: Load, users: u32) -> Resources {
        self.user_am_limit_within(label, &self.am_limit(label, load), users, 1.0)
    }

    /// The AMs of a user of this weight who is alone in the queue.
    pub fn weighted_am_limit(&self, label: &Partition, load: Load, weight: f32) -> Resources {
        self.user_am_limit_within(label, &self.am_limit(label, load), 1, weight)
    }

    /// Hadoop: `AbstractLeafQueue.getUserAMResourceLimitPerPartition`.
    pub fn user_am_limit_within(&self, label: &Partition, am_limit: &Resources, users: u32, weight: f32) -> Resources {
        let percent = self.am_percent(label);
        let factor = if self.has_no_user_factor() {
            percent
        } else {
            percent * self.weighted_share(users, weight) * self.leaf.user_factor.value
        };
        let own = self.up(&self.am_guarantee(label), factor);
        if self.config.profile.limits_ams_by_partition() {
            self.config.calculator().least(&self.sizing.cluster, &own, am_limit)
        } else {
            own
        }
    }

    /// How many applications with AMs of size `am` run at once, of all users or of one alone, and what stops the next.
    pub fn at_once(&self, label: &Partition, load: Load, am: &Resources, one_user: bool) -> (i64, Bound<'a>) {
        self.count_at_once(label, load, am, one_user, None)
    }

    /// As [`Self::at_once`] for one user alone, with that user's weight and `max-parallel-apps`.
    pub fn at_once_for(&self, label: &Partition, load: Load, am: &Resources, user: &str) -> (i64, Bound<'a>) {
        self.count_at_once(label, load, am, true, Some(user))
    }

    fn count_at_once(
        &self,
        label: &Partition,
        load: Load,
        am: &Resources,
        one_user: bool,
        user: Option<&str>,
    ) -> (i64, Bound<'a>) {
        let cluster = &self.config.cluster;
        let weight = user.map_or(1.0, |user| self.queue.user_weight(user));
        let user_am_limit = self.weighted_am_limit(label, load, weight);
        let calculator = self.config.calculator();
        // The first AM starts whatever the AM limits say.
        let within = |limit: Resources| calculator.how_many(&limit, am).max(1);
        let mut bounds = vec![(within(self.am_limit(label, load)), Bound::AmLimit)];
        let each = within(user_am_limit.clone());
        // If a user's own limit does not hold even one AM, no second AM starts, whoever submits it.
        if one_user || !calculator.fits(am, &user_am_limit) {
            bounds.push((each, Bound::UserAmLimit));
        }
        if self.rejects_all() {
            bounds.push((0, Bound::Applications));
        }
        if one_user {
            let own = user.and_then(|user| cluster.parallel_apps_by_user.get(user));
            bounds.push((own.unwrap_or(&cluster.parallel_apps_per_user).value.into(), Bound::UserParallelApps));
        }
        if self.enforces_applications() {
            bounds.push((
                if one_user { self.applications_per_user() } else { self.applications() }.into(),
                Bound::Applications,
            ));
        }
        bounds.extend(
            self.config.lineage(self.queue).map(|queue| (queue.parallel_apps.value.into(), Bound::ParallelApps(queue))),
        );
        for (queue, tenant) in self.config.lineage(self.queue).filter_map(|queue| Some((queue, queue.tenant.as_ref()?)))
        {
            let each = Some(tenant.running_per_user.value).filter(|&limit| limit == 0 || one_user && limit > 0);
            bounds.extend(
                tenant.is_inactive.value.then_some(0).or(each).map(|count| (count.into(), Bound::Tenant(queue))),
            );
        }
        bounds.push((calculator.how_many(&self.whole_containers(label), am), Bound::QueueMaximum));
        bounds
            .into_iter()
            .map(|(count, bound)| (count.max(0), bound))
            .min_by_key(|&(count, _)| count)
            .unwrap_or((0, Bound::AmLimit))
    }

    /// The queue's maximum, held to its ancestors' and the partition, in whole containers.
    pub(super) fn whole_containers(&self, label: &Partition) -> Resources {
        let maximums = self
            .config
            .lineage(self.queue)
            .filter(|queue| !queue.is_root())
            .map(|queue| &self.sizing.part(queue, label).maximum);
        let most = maximums.fold(self.sizing.total(label).clone(), |most, bound| most.zip(bound, i64::min));
        self.config.calculator().round_down(&most, &self.config.cluster.minimum_allocation)
    }

    fn up(&self, amounts: &Resources, factor: f32) -> Resources {
        self.config.calculator().share_up(self.config.profile, amounts, factor, &self.config.cluster.minimum_allocation)
    }
}

/// Truncated from a 32-bit product, so a tiny queue's limit is 0.
fn scaled(applications: i32, share: f32) -> i32 {
    (applications as f32 * share) as i32
}
