//! What can be booked in a reservable queue.

use serde::Serialize;

use super::Shown;
use crate::cluster::time;
use crate::diagnostic::words::decimal;
use crate::hadoop::{MEMORY, Partition, Resources, VCORES, keys};
use crate::queues::{Queue, QueueKind, ReservationPolicy};
use crate::render::queues::Amounts;

/// What can be booked in a reservable queue. The amounts are null without nodes.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Bookable {
    /// By all users together.
    total: Option<Amounts>,
    /// By one user at once. Null too where there are no quotas.
    user_peak: Option<Amounts>,
    /// By one user on average over the window. Null too where there are no quotas.
    user_average: Option<Amounts>,
    /// The length of that window, in milliseconds.
    window_ms: i64,
}

impl Shown<'_> {
    /// `None` for any other queue. The total is unknown without nodes.
    fn plan(&self, queue: &Queue) -> Option<(ReservationPolicy, Option<Resources>)> {
        let total = self.sizes.sized.as_ref().map(|sized| {
            ReservationPolicy::total(&sized.cluster, sized.part(queue, Partition::DEFAULT).absolute_capacity)
        });
        (queue.kind.value == QueueKind::Plan)
            .then(|| (ReservationPolicy::read(&self.input.settings, self.config, queue), total))
    }

    pub(super) fn bookable(&self, queue: &Queue) -> Option<String> {
        let (policy, total) = self.plan(queue)?;
        if !self.config.cluster.reservations.value {
            return Some(format!(
                "{} is reservable, but nothing can be booked while {} is off.",
                queue.path,
                keys::RESERVATIONS.name
            ));
        }
        let scale = self.scale(Partition::DEFAULT).exact();
        let size = |amounts: &Resources| {
            format!("{} and {}", scale.one(MEMORY, amounts[MEMORY]), scale.one(VCORES, amounts[VCORES]))
        };
        let [peak, average] = quotas(&policy, total.as_ref());
        let quota = |percent: f32, amounts: Option<Resources>| {
            let amounts = amounts.map_or(String::new(), |amounts| format!(" ({})", size(&amounts)));
            format!("{}%{amounts}", decimal(percent.into(), 2))
        };
        let peak = quota(policy.peak.value, peak);
        let average = quota(policy.average.value, average);
        let window = time::text(u32::try_from(policy.window.value / 1000).unwrap_or(0));
        let each = if policy.has_quotas {
            format!("; by one user, {peak} at once and {average} on average over {window}")
        } else {
            String::new()
        };
        let fate = if policy.moves_on_expiry { "move to its unbooked part" } else { "are killed" };
        let all = total.as_ref().map_or("all of its guarantee".to_owned(), size);
        Some(format!("In {}, {all} can be booked{each}. When a booking ends, its applications {fate}.", queue.path))
    }

    pub(super) fn bookable_amounts(&self, queue: &Queue) -> Option<Bookable> {
        let (policy, total) = self.plan(queue).filter(|_| self.config.cluster.reservations.value)?;
        let [peak, average] = quotas(&policy, total.as_ref());
        let amounts = |amounts: Option<Resources>| amounts.map(|amounts| Amounts::new(self.config, &amounts));
        Some(Bookable {
            total: amounts(total),
            user_peak: amounts(peak),
            user_average: amounts(average),
            window_ms: policy.window.value,
        })
    }
}

/// What one user may book at once, and on average.
fn quotas(policy: &ReservationPolicy, total: Option<&Resources>) -> [Option<Resources>; 2] {
    total.and_then(|total| policy.quotas(total)).map_or([None, None], |quotas| quotas.map(Some))
}
