//! Why a booking was refused, and what became of one that was not.

use super::{ExplainedState, Explanation, Reasons, Situation};
use crate::cluster::{Booking, time};
use crate::diagnostic::words::{self, count, decimal};
use crate::engine::{Unbookable, Unfulfilled};
use crate::hadoop::{Key, MEMORY, Resources, VCORES, keys};
use crate::settings::{Cited, View};

/// Vcores count in a plan under either calculator.
fn both(amounts: &Resources) -> String {
    format!("{} and {}", words::memory(amounts[MEMORY]), count(amounts[VCORES], "vcore"))
}

impl Reasons<'_> {
    pub(super) fn unbookable(&self, number: usize, why: &Unbookable) -> String {
        let booking @ Booking { user, queue, count: containers, gang, .. } = &self.0.setup().workload.bookings[number];
        let size = booking.size.resources(&self.0.config().cluster.types);
        let each = both(&size.scaled((*gang).into()));
        let duration = time::text(booking.duration);
        let window = format!("from {} to {}", time::text(booking.arrival), time::text(booking.deadline));
        let asked = format!("{} of {each} for {duration}", count(containers.checked_div(*gang).unwrap_or(0), "gang"));
        match why {
            Unbookable::SystemOff => format!("{} is false", keys::RESERVATIONS.name),
            Unbookable::NotReservable => format!("there is no reservable queue {queue}"),
            Unbookable::Past => format!("its deadline of {} has passed", time::text(booking.deadline)),
            Unbookable::WindowTooShort => format!("a duration of {duration} does not fit {window}"),
            Unbookable::UnevenGangs => {
                format!("{} are no whole number of gangs of {gang}", count(containers, "container"))
            }
            Unbookable::ContainerTooLarge { most } => {
                format!("it asks for containers of {}, and the largest has {}", both(&size), both(most))
            }
            Unbookable::GangTooLarge { total } => {
                format!("a gang needs {each}, and {queue} has {} in all", both(total))
            }
            Unbookable::AclDenied { is_short_name: true } => {
                format!("with reservation ACLs on, Hadoop lets nobody book {queue} by that name; give its full path")
            }
            Unbookable::AclDenied { .. } => format!("no reservation ACL of {queue} names {user}"),
            Unbookable::PlanFull { total, least_free } => {
                format!(
                    "{queue} has no room {window} for {asked}; it has {}, and at its fullest {} free",
                    both(total),
                    both(least_free)
                )
            }
            Unbookable::UserPeak { quota, own } => {
                let own = if own.is_zero() { String::new() } else { format!(" and has booked up to {}", both(own)) };
                format!(
                    "{user} may hold {} of {queue} at once{own}, which leaves no room {window} for {asked}",
                    both(quota)
                )
            }
            Unbookable::UserAverage { quota, mean } => {
                format!(
                    "with it {user} would hold {} of {queue} on average over the reservation window, and may hold {}",
                    both(mean),
                    both(quota)
                )
            }
            Unbookable::AverageOverflows => format!(
                "another booking of {user} is running one reservation window after this one's deadline, so Hadoop's \
                 average overflows, which nearly always refuses it; end this one earlier or later, or make it before the other"
            ),
        }
    }

    /// For an application that named it at the second `at`.
    pub(super) fn not_active(&self, number: usize, at: u32) -> String {
        let Booking { name, arrival, deadline, .. } = &self.0.setup().workload.bookings[number];
        match (self.0.booking(number), self.refusal_of(number)) {
            (_, Some(why)) => format!("its booking {name} was refused: {}", self.unbookable(number, why)),
            (Some(booked), _) if booked.dropped_at.is_some_and(|dropped| dropped < at) => {
                format!("its booking {name} was dropped when the plan shrank")
            }
            _ if at >= *deadline => format!("its booking {name} ended at {}", time::text(*deadline)),
            _ if self
                .0
                .config()
                .queues
                .iter()
                .any(|leaf| leaf.name == *name && leaf.is_created && !leaf.is_removed) =>
            {
                format!("a refresh made Hadoop lose the queue of its booking {name}")
            }
            _ => format!(
                "its booking {name} has no queue until the plan follower's first round from {}; submit it then",
                time::text(*arrival)
            ),
        }
    }

    fn refusal_of(&self, number: usize) -> Option<&Unbookable> {
        self.0.requests().iter().find_map(|request| match &request.outcome {
            Err(Unfulfilled::Booking(booking, why)) if *booking == number => Some(&**why),
            _ => None,
        })
    }

    /// When an admitted booking holds how much.
    pub fn booked(&self, number: usize) -> Option<String> {
        let booked = self.0.booking(number)?;
        let booking = &self.0.setup().workload.bookings[number];
        let second = |millis: i64| time::text((millis / 1000) as u32);
        let holds = booked
            .holds
            .stretches()
            .map(|(from, to, size)| format!("{} from {} to {}", words::memory(size[MEMORY]), second(from), second(to)));
        let dropped = booked
            .dropped_at
            .map_or(String::new(), |at| format!("; it was dropped at {}, when the plan shrank", time::text(at)));
        let plan = self.0.queue(self.0.plan_of(booked).queue).path;
        Some(format!("{} of {} in {plan} holds {}{dropped}", booking.name, booking.user, words::list(holds, "and")))
    }
}

impl Situation<'_> {
    /// `None` unless a booking of that name has been asked for.
    pub fn explain_booking(&self, name: &str) -> Option<Explanation> {
        let engine = self.view();
        let reasons = Reasons(engine);
        let (number, booking) = engine.setup().workload.bookings.iter().enumerate().find(|(_, it)| it.name == name)?;
        let plan = engine.plan_named(&booking.queue);
        let queue = plan.map(|plan| engine.queue(plan.queue).path.to_owned());
        let told = Explanation {
            app: name.to_owned(),
            user: Some(booking.user.clone()),
            queue: queue.clone(),
            ..Explanation::default()
        };
        let Some(why) = reasons.refusal_of(number) else {
            return Some(Explanation {
                state: ExplainedState::Booked,
                summary: format!("the booking {}", reasons.booked(number)?),
                ..told
            });
        };
        let settings = engine.setup().settings;
        let profile = engine.config().profile;
        let cite = |key: &&Key| {
            let full = key.on(queue.as_deref()?);
            let own = settings.find(View::Scheduler, &full).and_then(|id| Cited::of(settings, profile, id, None));
            Some(own.unwrap_or_else(|| Cited::by_default(full, key.default.unwrap_or(""))))
        };
        let (deciding, percent): (&[&Key], _) = match why {
            Unbookable::AclDenied { .. } => (&[&keys::RESERVATION_SUBMIT_ACL, &keys::RESERVATION_ADMINISTER_ACL], None),
            Unbookable::GangTooLarge { .. } | Unbookable::PlanFull { .. } => (&[&keys::CAPACITY], None),
            Unbookable::UserPeak { quota, .. } => {
                (&[&keys::RESERVATION_PEAK], plan.map(|plan| (plan.policy.peak, quota)))
            }
            Unbookable::UserAverage { quota, .. } => (
                &[&keys::RESERVATION_AVERAGE, &keys::RESERVATION_WINDOW],
                plan.map(|plan| (plan.policy.average, quota)),
            ),
            Unbookable::AverageOverflows => (&[&keys::RESERVATION_WINDOW], None),
            _ => (&[], None),
        };
        let switch =
            matches!(why, Unbookable::SystemOff).then(|| Cited::global(settings, profile, &keys::RESERVATIONS, None));
        let working = percent.map(|(percent, quota)| {
            format!("One user's quota = {}% of the plan = {}", decimal(percent.value.into(), 2), both(quota))
        });
        Some(Explanation {
            state: ExplainedState::BookingRefused,
            reason: Some(why.reason()),
            summary: format!("the booking {name} is refused: {}", reasons.unbookable(number, why)),
            working: Vec::from_iter(working),
            settings: deciding.iter().filter_map(cite).chain(switch).collect(),
            ..told
        })
    }
}
