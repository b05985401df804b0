//! The virtual clock: what each second consists of, and which seconds need not be played.

use super::effort::Step;
use super::ids::QueueSerial;
use super::state::Stage;
use super::{Ending, Engine};
use crate::cluster::MOST_SECONDS;
use crate::error::Unreadable;

/// Is called after each second that is played, with that second.
pub type Watcher<'a, 'w> = dyn FnMut(&mut Engine<'w>, u32) -> Result<(), Unreadable> + 'a;

impl<'w> Engine<'w> {
    /// Plays to the end of the second `last`, or without one until nothing more can happen, and returns the last second.
    pub fn play(&mut self, last: Option<u32>) -> Result<u32, Unreadable> {
        self.play_watched(last, &mut |_, _| Ok(()))
    }

    /// As [`Self::play`], and calls `after` with each second that is played. In those between, nothing changes.
    pub fn play_watched(&mut self, last: Option<u32>, after: &mut Watcher<'_, 'w>) -> Result<u32, Unreadable> {
        let end = last.unwrap_or(MOST_SECONDS);
        while self.now <= end {
            let second = self.now;
            self.step(end)?;
            after(self, second)?;
            if last.is_none() && self.is_at_end {
                return Ok(second);
            }
        }
        Ok(end)
    }

    /// Plays one second. If nothing changed in it, the clock moves on to the next in which something can.
    pub fn step(&mut self, last: u32) -> Result<(), Unreadable> {
        let before = self.skips.stamp();
        self.log.effort.add(Step::Second, 1);
        self.play_events()?;
        self.expire();
        let awaits_sort = self.sort_on_time();
        self.node_heartbeats();
        self.master_heartbeats();
        self.preempt();
        if self.live.settings.dialect.crosses_pools() {
            self.cross_pools();
        }
        let is_at_rest = self.skips.stamp() == before && self.agenda.with_news.is_empty() && !awaits_sort;
        self.now += 1;
        let event = self.setup.workload.events.get(self.agenda.next_event).map(|event| event.at);
        self.is_at_end =
            event.is_none() && self.queues[QueueSerial::ROOT].applications == 0 && self.agenda.with_news.is_empty();
        if !is_at_rest {
            return Ok(());
        }
        let next =
            [event, self.next_round(), self.agenda.timers.next(), self.next_plan_round()].into_iter().flatten().min();
        if !self.skips.is_off() {
            let quiet = next.unwrap_or(u32::MAX).min(last.saturating_add(1)).saturating_sub(self.now);
            self.now += self.renew_at_rest(self.now - 1, quiet);
        }
        self.is_at_end |= next.is_none();
        Ok(())
    }

    /// The first part of the second that is to be played next.
    pub fn play_events(&mut self) -> Result<(), Unreadable> {
        self.roster.heard = 0;
        if !self.reservation_system.plans.is_empty() {
            self.follow_plans();
            self.settle();
        }
        while let Some(event) =
            self.setup.workload.events.get(self.agenda.next_event).filter(|event| event.at == self.now)
        {
            self.agenda.next_event += 1;
            self.log.effort.add(Step::Event, 1);
            self.apply(&event.action)?;
            if self.now == 0 && self.is_last_found(self.agenda.next_event - 1) {
                self.mark_unknown_limits();
                self.hand_down_and(|_, _| {}, QueueSerial::ROOT, &self.cluster.clone());
            }
            self.settle();
        }
        Ok(())
    }

    fn expire(&mut self) {
        for (app, container) in self.agenda.timers.take_expiries(self.now) {
            if let Some(slot) = container.and_then(|container| self.containers.find(container)) {
                self.end_container(slot, Ending::Expired);
            } else if container.is_none() && self.apps[app].stage.is_unfinished() {
                self.apps[app].has_expired = true;
                self.end_app(app, Stage::Killed);
            }
        }
    }

    /// Sorts the nodes for multi-node placement when that is due, and says whether a sort is still to come.
    fn sort_on_time(&mut self) -> bool {
        let interval = if self.live.tuning.is_multi_node { self.sorting_interval() } else { 0 };
        let is_unsorted = interval > 0 && self.partitions.iter().any(|partition| !partition.is_sorted);
        if is_unsorted && i64::from(self.now) % (interval / 1000).max(1) == 0 {
            for partition in self.partitions.keys() {
                self.sort_nodes(partition);
            }
            self.skips.changed();
        }
        is_unsorted
    }
}
