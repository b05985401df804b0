//! Where in its window a booking goes. Hadoop first tries to spread it evenly, and else packs it as early as it can.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Load;
use crate::hadoop::{Calculator, Profile, Resources};

/// Times are in milliseconds; only the duration is in whole steps of the plan. To place a booking late, everything is given mirrored.
pub struct Placing<'a> {
    pub calculator: Calculator,
    pub profile: Profile,
    pub total: &'a Resources,
    /// By all users.
    pub booked: &'a Load,
    /// What this user could still book.
    pub room: &'a Load,
    pub window: (i64, i64),
    pub is_late: bool,
    pub duration: i64,
    pub gang: &'a Resources,
    pub gangs: i64,
}

impl Placing<'_> {
    fn gangs_in(&self, room: &Resources) -> i64 {
        self.calculator.divide(self.profile, self.total, room, self.gang).floor() as i64
    }

    fn nothing(&self) -> Load {
        Load::new(&self.total.scaled(0))
    }

    /// The window is cut into stretches of one duration, and a few gangs at a time go to the one that is booked least.
    pub fn spread(&self, smoothness: i64) -> Option<Load> {
        let stretches = (self.window.1 - self.window.0) / self.duration;
        let mut placed = self.nothing();
        let each_turn = (self.gangs.checked_div(stretches)?.max(1).checked_div(smoothness)?).max(1);
        let judge = |start: i64, placed: &Load| {
            let own = placed.at(start);
            let end = start + self.duration;
            let use_of = |(from, to, all): (i64, i64, &Resources)| {
                f64::from(self.calculator.ratio(self.profile, &all.plus(own), self.total)) * (to - from) as f64
            };
            let fit = self
                .room
                .within(start, end)
                .map(|(.., room)| self.gangs_in(&room.minus(own)))
                .min()
                .filter(|&fit| fit > 0)?;
            // Floats that are not negative are in the order of their bits.
            Some(Reverse((self.booked.within(start, end).map(use_of).sum::<f64>().to_bits(), start, fit)))
        };
        let mut best: BinaryHeap<_> =
            (0..stretches).filter_map(|at| judge(self.window.0 + at * self.duration, &placed)).collect();
        let mut left = self.gangs;
        while left > 0 {
            let Reverse((_, start, fit)) = best.pop()?;
            let gangs = each_turn.min(left).min(fit);
            placed.add(start, start + self.duration, &self.gang.scaled(gangs));
            left -= gangs;
            best.extend(judge(start, &placed));
        }
        Some(placed)
    }

    /// As many gangs as fit go at the start, and the rest from where the tightest point ends. Like Hadoop, this does not
    /// count what it has placed itself, so the result may turn out not to fit.
    pub fn pack(&self) -> Option<Load> {
        let mut start = self.window.0;
        let mut left = self.gangs;
        let mut placed = self.nothing();
        while left > 0 && start + self.duration <= self.window.1 {
            let end = start + self.duration;
            let mut fit = left;
            let mut next = end;
            // Going backwards, Hadoop looks at one moment too many.
            for (_, to, room) in self.room.within(start, (end + i64::from(self.is_late)).min(self.window.1)) {
                if fit > 0 && self.gangs_in(room).min(left) <= fit {
                    fit = self.gangs_in(room).min(left);
                    next = to.min(end);
                }
            }
            placed.add(start, end, &self.gang.scaled(fit.max(0)));
            start = next;
            left -= fit.max(0);
        }
        (left == 0).then_some(placed)
    }
}
