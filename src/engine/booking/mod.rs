//! YARN's reservation system: containers that are booked ahead of time, which has nothing to do with a reserved node.
//!
//! A booking is admitted here, against a plan's size and its user's quotas. `placing` finds its time, as a [`Load`], and
//! `follower` makes a queue of it while that lasts.

mod follower;
mod load;
mod placing;

pub use load::Load;
use placing::Placing;

use std::collections::BTreeMap;

use super::{Engine, Rejection, Setup, Unbookable};
use crate::cluster::{Booking, Submission};
use crate::engine::ids::{PlanId, QueueSerial, Table};

use crate::hadoop::Resources;
use crate::queues::ReservationPolicy;

/// The mean is taken at each window of a booking, so a shorter one than this is not looked at more often.
const LEAST_WINDOW: i64 = 1000;

#[derive(Clone, Default)]
pub(super) struct ReservationSystem {
    pub plans: Table<PlanId, Plan>,
    /// Those admitted, by their place in the workload.
    pub bookings: BTreeMap<usize, Booked>,
}

/// A reservable queue.
#[derive(Clone)]
pub struct Plan {
    pub queue: QueueSerial,
    /// What Hadoop calls it.
    name: String,
    pub policy: ReservationPolicy,
    /// As of the follower's last round.
    pub total: Resources,
    booked: Load,
}

/// A booking that was admitted.
#[derive(Clone)]
pub struct Booked {
    pub(super) plan: PlanId,
    pub holds: Load,
    /// When the plan shrank below what was booked.
    pub dropped_at: Option<u32>,
}

fn millis(second: u32) -> i64 {
    i64::from(second) * 1000
}

fn window(booking: &Booking) -> (i64, i64) {
    (millis(booking.arrival), millis(booking.deadline))
}

fn is_within(booking: &Booking, time: i64) -> bool {
    let (arrival, deadline) = window(booking);
    (arrival..deadline).contains(&time)
}

fn fits(amount: &Resources, room: &Resources) -> bool {
    amount.all(room, |amount, room| amount <= room)
}

impl Engine<'_> {
    pub(super) fn plan_named(&self, name: &str) -> Option<PlanId> {
        let queue = self.serial(self.config().find_as_hadoop(name).one()?.id);
        self.reservation_system.plans.position(|plan| plan.queue == queue)
    }

    /// Where reservation ACLs are on, Hadoop holds every submission to them, also to a queue that is not reservable.
    pub(super) fn check_reservation_acls(&self, submission: &Submission) -> Result<(), Rejection> {
        let Setup { settings, config, workload, .. } = &self.setup;
        let Submission { user, queue, .. } = submission;
        if !ReservationPolicy::enforces_acls(settings, config) {
            return Ok(());
        }
        let is_own = |&number: &usize| {
            let booking = &workload.bookings[number];
            Some(booking.name.as_str()) == submission.reservation.as_deref() && *booking.user == **user
        };
        let named = config.plans().find(|it| config.name_for_hadoop(it) == &**queue);
        let lists = |queue| ReservationPolicy::read(settings, config, queue).lets_book(user, self.groups(user));
        if self.plan_named(queue).is_some() && self.reservation_system.bookings.keys().any(is_own)
            || named.is_some_and(lists)
        {
            Ok(())
        } else {
            Err(Rejection::ReservationAcl { name: queue.to_string(), is_unlisted: named.is_none() })
        }
    }

    pub(super) fn book_ahead(&mut self, number: usize) -> Result<(), Box<Unbookable>> {
        let booking = &self.setup.workload.bookings[number];
        let missing = if self.setup.config.cluster.reservations.value {
            Unbookable::NotReservable
        } else {
            Unbookable::SystemOff
        };
        let at = self.plan_named(&booking.queue).ok_or(missing)?;
        self.check_booking(booking, &self.reservation_system.plans[at])?;
        let holds = self.place_booking(booking, at)?;
        let plan = &mut self.reservation_system.plans[at];
        plan.booked.add_all(&holds, 1);
        let is_due = millis(booking.arrival) - millis(self.now) < plan.policy.step && plan.name == booking.queue;
        self.reservation_system.bookings.insert(number, Booked { plan: at, holds, dropped_at: None });
        self.skips.changed();
        if is_due {
            self.follow_plan(at);
        }
        Ok(())
    }

    fn check_booking(&self, booking: &Booking, plan: &Plan) -> Result<(), Box<Unbookable>> {
        let config = self.setup.config;
        let Booking { user, count, gang, .. } = booking;
        let size = booking.size.resources(&config.cluster.types);
        let most = config.root().largest_container();
        let exceeds = |amount: &Resources, most: &Resources| self.calculator.compare(&plan.total, amount, most).is_gt();
        let is_short_name = plan.name != booking.queue;
        let is_listed = !is_short_name && plan.policy.lets_book(user, self.groups(user));
        Err(Box::new(match () {
            () if booking.deadline <= self.now => Unbookable::Past,
            () if booking.deadline < booking.arrival.saturating_add(booking.duration) => Unbookable::WindowTooShort,
            () if exceeds(&size.scaled((*gang).into()), &plan.total) => {
                Unbookable::GangTooLarge { total: plan.total.clone() }
            }
            () if ReservationPolicy::enforces_acls(self.setup.settings, config) && !is_listed => {
                Unbookable::AclDenied { is_short_name }
            }
            () if *count == 0 || count.checked_rem(*gang) != Some(0) => Unbookable::UnevenGangs,
            () if exceeds(&size, &most) => Unbookable::ContainerTooLarge { most },
            () => return Ok(()),
        }))
    }

    fn booked_by(&self, user: &str, plan: PlanId) -> Load {
        let mut own = Load::new(&self.nothing);
        for (&number, booked) in
            self.reservation_system.bookings.iter().filter(|(_, it)| it.plan == plan && it.dropped_at.is_none())
        {
            if self.setup.workload.bookings[number].user == user {
                own.add_all(&booked.holds, 1);
            }
        }
        own
    }

    fn place_booking(&self, booking: &Booking, at: PlanId) -> Result<Load, Box<Unbookable>> {
        let Plan { policy, total, booked, .. } = &self.reservation_system.plans[at];
        let own = self.booked_by(&booking.user, at);
        let window = window(booking);
        let highest = |load: &Load| {
            load.within(window.0, window.1).fold(total.scaled(0), |most, (.., it)| most.zip(it, i64::max))
        };
        let full = Unbookable::PlanFull { total: total.clone(), least_free: total.minus(&highest(booked)).positive() };
        if !fits(&highest(booked), total) {
            return Err(full.into());
        }
        let Some([peak, average]) = policy.quotas(total) else {
            return self.placings(booking, at, None).next().ok_or(full.into());
        };
        let mut refusal = match self.placings(booking, at, None).next() {
            Some(_) => Unbookable::UserPeak { quota: peak.clone(), own: highest(&own) },
            None => full,
        };
        for holds in self.placings(booking, at, Some((&peak, &own))) {
            let span = policy.window.value.clamp(LEAST_WINDOW, i64::MAX / 4);
            let mut all = holds.clone();
            if !own.at(window.1 + span).is_zero() {
                return Err(Unbookable::AverageOverflows.into());
            }
            for (from, to, amount) in own.within(window.0 - span, window.1 + span) {
                all.add(from, to, amount);
            }
            let mean = all.highest_mean(span, (window.0 - span, window.1 + span));
            if fits(&mean, &average) && policy.window.value > 0 {
                return Ok(holds);
            }
            refusal = Unbookable::UserAverage { quota: average.clone(), mean };
        }
        Err(refusal.into())
    }

    /// What each of the plan's ways of placing gives, if that fits. `quota` is a user's peak, and what they have booked.
    fn placings(
        &self,
        booking: &Booking,
        at: PlanId,
        quota: Option<(&Resources, &Load)>,
    ) -> impl Iterator<Item = Load> + use<> {
        let Plan { policy, total, booked, .. } = &self.reservation_system.plans[at];
        let (arrival, deadline) = window(booking);

        let mut room = Load::new(&total.scaled(0));
        for (start, end, all) in booked.within(arrival, deadline) {
            let Some((peak, own)) = quota else {
                room.add(start, end, &total.minus(all));
                continue;
            };
            for (start, end, own) in own.within(start, end) {
                room.add(start, end, &self.calculator.least(total, &total.minus(all), &peak.minus(own)));
            }
        }
        // To weigh the stretches, Hadoop sees only the changes between the window's first and last whole step.
        // See `booking/load-before-the-first-whole-step`.
        let first = policy.whole_steps(arrival);
        let last = deadline - deadline % policy.step;
        let mut seen = Load::new(&total.scaled(0));
        for (start, end, _) in booked.within(arrival, deadline).filter(|&(_, end, _)| end > first) {
            seen.add(start, end, booked.at(start.min(last)));
        }
        let turn = |load: &Load| if policy.is_early { load.clone() } else { load.mirrored() };
        let turned = |(from, to): (i64, i64)| if policy.is_early { (from, to) } else { (-to, -from) };
        let placing = Placing {
            calculator: self.calculator,
            profile: self.profile,
            total,
            booked: &turn(&seen),
            room: &turn(&room),
            window: turned((arrival, deadline)),
            is_late: !policy.is_early,
            duration: policy.whole_steps(millis(booking.duration)),
            gang: &booking.size.resources(&self.config().cluster.types).scaled(booking.gang.into()),
            gangs: (booking.count / booking.gang).into(),
        };
        let ways = [placing.spread(policy.smoothness).filter(|_| !policy.is_greedy), placing.pack()];
        let fits_in_room = |holds: &Load| {
            holds.stretches().all(|(from, to, amount)| room.within(from, to).all(|(.., room)| fits(amount, room)))
        };
        ways.map(|holds| holds.as_ref().map(turn).filter(fits_in_room)).into_iter().flatten()
    }
}
