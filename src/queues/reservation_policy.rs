//! The terms on which a reservable queue can be booked.

use super::reader::{At, SettingsReader};
use super::{Acl, Config, Queue, Sourced};
use crate::hadoop::{Key, Resources, classes, java, keys};
use crate::settings::Settings;

/// Times are in milliseconds. Hadoop reads these once, so a refresh does not change them.
#[derive(Clone, Debug)]
pub struct ReservationPolicy {
    pub step: i64,
    pub window: Sourced<i64>,
    /// What one user may book on average, and at once, in percent of the plan.
    pub average: Sourced<f32>,
    pub peak: Sourced<f32>,
    /// Whether `average` and `peak` are enforced. If not, only the plan's size limits a user.
    pub has_quotas: bool,
    pub is_greedy: bool,
    pub is_early: bool,
    pub smoothness: i64,
    pub looks_ahead: i64,
    pub moves_on_expiry: bool,
    /// Whoever one of these lists may book.
    pub acls: [Sourced<Acl>; 2],
}

impl ReservationPolicy {
    pub fn read(settings: &Settings, config: &Config, plan: &Queue) -> Self {
        let reader = &mut SettingsReader::new(settings, config.profile);
        let at = At::Queue(settings.queue(&plan.path));
        let step = java::milliseconds(&reader.text(&keys::PLAN_STEP, At::Global).value);
        let acl = |key: &Key| reader.lenient().text(key, at).map(|text| Acl::parse(&text));
        Self {
            acls: [&keys::RESERVATION_SUBMIT_ACL, &keys::RESERVATION_ADMINISTER_ACL].map(acl),
            step: step.filter(|&step| step > 0).unwrap_or(1000),
            window: reader.long(&keys::RESERVATION_WINDOW, at),
            average: reader.float(&keys::RESERVATION_AVERAGE, at),
            peak: reader.float(&keys::RESERVATION_PEAK, at),
            has_quotas: reader.class(&keys::RESERVATION_POLICY, at, false).value != classes::RESERVATION_POLICIES[1],
            is_greedy: reader.class(&keys::RESERVATION_AGENT, at, false).value == classes::RESERVATION_AGENTS[1],
            is_early: reader.boolean(&keys::PLAN_EARLY, At::Global).value,
            smoothness: reader.integer(&keys::PLAN_SMOOTHNESS, At::Global).value.into(),
            looks_ahead: reader.long(&keys::RESERVATION_ENFORCEMENT, at).value,
            moves_on_expiry: reader.boolean(&keys::RESERVATION_MOVE, at).value,
        }
    }

    pub fn enforces_acls(settings: &Settings, config: &Config) -> bool {
        config.cluster.reservations.value
            && config.cluster.acls_enabled.value
            && SettingsReader::new(settings, config.profile).boolean(&keys::RESERVATION_ACLS, At::Global).value
    }

    pub fn lets_book(&self, user: &str, groups: &[String]) -> bool {
        self.acls.iter().any(|acl| acl.value.allows(user, groups))
    }

    /// Rounds a time up to whole steps of the plan.
    pub fn whole_steps(&self, time: i64) -> i64 {
        (time + self.step - 1) / self.step * self.step
    }

    /// What can be booked in all. Hadoop takes it of every node, whatever its label.
    pub fn total(cluster: &Resources, absolute_capacity: f32) -> Resources {
        cluster.times(absolute_capacity)
    }

    /// One user's part of `total`: at once, and on average.
    pub fn quotas(&self, total: &Resources) -> Option<[Resources; 2]> {
        self.has_quotas.then(|| [self.peak, self.average].map(|percent| total.times(percent.value / 100.0)))
    }
}
