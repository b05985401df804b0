//! The children of one parent that ask for a partition, in the order in which they are served.
//!
//! Hadoop sorts them at every offer. Here each holds a ticket, a number that sorts as Hadoop compares. Nearly every
//! offer ends with the first child, so a tournament keeps the least ticket and the rest are sorted only on demand.

use crate::engine::ids::QueueSerial;
/// A ticket's lowest bits are its holder's seat, which also breaks ties.
pub const SEAT_BITS: u32 = 20;
const NONE: u64 = u64::MAX;

#[derive(Clone, Default)]
pub struct Line {
    /// The seats' tickets in the second half; before them, at each place, the lesser of those at twice the place.
    tournament: Vec<u64>,
    seats: usize,
    holders: Vec<QueueSerial>,
    /// Empty when a ticket has changed since the last sort.
    sorted: Vec<u64>,
}

fn seat(ticket: u64) -> usize {
    (ticket & ((1 << SEAT_BITS) - 1)) as usize
}

impl Line {
    /// With a seat for each of `holders`, and nobody waiting.
    pub fn new(holders: Vec<QueueSerial>) -> Self {
        let seats = if holders.is_empty() { 0 } else { holders.len().next_power_of_two() };
        Self { tournament: vec![NONE; 2 * seats], seats, holders, sorted: Vec::new() }
    }

    #[inline(always)]
    pub fn enter(&mut self, ticket: u64) {
        self.set(seat(ticket), ticket);
    }

    pub fn leave(&mut self, ticket: u64) {
        self.set(seat(ticket), NONE);
    }

    #[inline(always)]
    fn set(&mut self, seat: usize, mut least: u64) {
        let all = &mut self.tournament[..];
        let mut at = self.seats + seat;
        // The length is a power of two, so the mask changes nothing. It spares the checks of bounds.
        let Some(mask) = all.len().checked_sub(1) else { return };
        while at > 1 {
            all[at & mask] = least;
            least = least.min(all[(at ^ 1) & mask]);
            at /= 2;
        }
        all[1 & mask] = least;
        self.sorted.clear();
    }

    /// The queue that comes after `others` of them.
    #[inline(always)]
    pub fn after(&mut self, others: usize) -> Option<QueueSerial> {
        if others > 0 && self.sorted.is_empty() {
            self.sort();
        }
        let ticket = if others == 0 { self.tournament.get(1) } else { self.sorted.get(others) };
        ticket.filter(|&&ticket| ticket != NONE).map(|&ticket| self.holders[seat(ticket)])
    }

    #[inline(never)]
    fn sort(&mut self) {
        let seats = &self.tournament[self.seats..][..self.holders.len()];
        self.sorted.extend(seats.iter().filter(|&&ticket| ticket != NONE));
        self.sorted.sort_unstable();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queues_come_by_ticket_and_then_by_seat() {
        let mut line = Line::new((10..15).map(QueueSerial::at).collect());
        let order =
            |line: &mut Line| (0..).map_while(|others| line.after(others)).map(QueueSerial::index).collect::<Vec<_>>();
        assert_eq!(order(&mut line), [0; 0]);
        for (seat, rank) in [(4, 1), (0, 7), (2, 1)] {
            line.enter(rank << SEAT_BITS | seat);
        }
        assert_eq!(order(&mut line), [12, 14, 10]);
        line.enter(9 << SEAT_BITS | 2);
        line.leave(4);
        assert_eq!(order(&mut line), [10, 12]);
    }
}
