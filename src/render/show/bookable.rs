//! What can be booked in a reservable queue.

use serde_json::{Value, json};

use super::Shown;
use crate::cluster::time;
use crate::diagnostic::words::decimal;
use crate::hadoop::{MEMORY, Resources, VCORES, keys};
use crate::queues::{Queue, QueueKind, ReservationPolicy};
use crate::render::queues;

impl Shown<'_> {
    /// `None` for any other queue. The total is unknown without nodes.
    fn plan(&self, queue: &Queue) -> Option<(ReservationPolicy, Option<Resources>)> {
        let total = self
            .sizes
            .sized
            .as_ref()
            .map(|sized| ReservationPolicy::total(&sized.cluster, sized.part(queue, "").absolute_capacity));
        (queue.kind.value == QueueKind::Plan)
            .then(|| (ReservationPolicy::read(&self.input.settings, self.config, queue), total))
    }

    pub(super) fn bookable(&self, queue: &Queue) -> Option<String> {
        let (terms, total) = self.plan(queue)?;
        if !self.config.cluster.reservations.value {
            return Some(format!(
                "{} is reservable, but nothing can be booked while {} is off.",
                queue.path,
                keys::RESERVATIONS.name
            ));
        }
        let scale = self.scale("").exact();
        let size = |amounts: &Resources| {
            format!("{} and {}", scale.one(MEMORY, amounts[MEMORY]), scale.one(VCORES, amounts[VCORES]))
        };
        let quotas = total.as_ref().and_then(|total| terms.quotas(total));
        let [peak, average] = [(0, terms.peak), (1, terms.average)].map(|(at, percent)| {
            let amounts = quotas.as_ref().map_or(String::new(), |quotas| format!(" ({})", size(&quotas[at])));
            format!("{}%{amounts}", decimal(percent.value.into(), 2))
        });
        let window = time::text(u32::try_from(terms.window.value / 1000).unwrap_or(0));
        let each = if terms.has_quotas {
            format!("; by one user, {peak} at once and {average} on average over {window}")
        } else {
            String::new()
        };
        let fate = if terms.moves_on_expiry { "move to its unbooked part" } else { "are killed" };
        let all = total.as_ref().map_or("all of its guarantee".to_owned(), size);
        Some(format!("In {}, {all} can be booked{each}. When a booking ends, its applications {fate}.", queue.path))
    }

    pub(super) fn bookable_json(&self, queue: &Queue) -> Option<Value> {
        let (terms, total) = self.plan(queue).filter(|_| self.config.cluster.reservations.value)?;
        let quotas = total.as_ref().and_then(|total| terms.quotas(total));
        let [total, peak, average] =
            [total.as_ref(), quotas.as_ref().map(|it| &it[0]), quotas.as_ref().map(|it| &it[1])]
                .map(|amounts| amounts.map(|amounts| queues::amounts(self.config, amounts)));
        Some(json!({ "total": total, "user_peak": peak, "user_average": average, "window_ms": terms.window.value }))
    }
}
