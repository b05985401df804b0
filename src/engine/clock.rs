//! The virtual clock: what each second consists of, and which seconds need not be played.

use super::state::Stage;
use super::{Ending, Engine};
use crate::cluster::MOST_SECONDS;
use crate::settings::Unreadable;

impl Engine<'_> {
    /// Plays to the end of the second `last`, or without one until nothing more can happen, and returns the last second.
    /// `after` is called with each second that is played. In those between, nothing changes.
    pub fn play(
        &mut self,
        last: Option<u32>,
        mut after: impl FnMut(&mut Self, u32) -> Result<(), Unreadable>,
    ) -> Result<u32, Unreadable> {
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
        let before = self.changes;
        self.play_events()?;
        self.expire();
        let awaits_sort = self.sort_on_time();
        self.node_heartbeats();
        self.master_heartbeats();
        self.preempt();
        if self.live.settings.is_of_tenants {
            self.cross_pools();
        }
        let is_at_rest = self.changes == before && self.with_news.is_empty() && !awaits_sort;
        self.now += 1;
        let event = self.setup.workload.events.get(self.next_event).map(|event| event.at);
        self.is_at_end = event.is_none() && self.queues[0].applications == 0 && self.with_news.is_empty();
        if !is_at_rest {
            return Ok(());
        }
        let next = [event, self.next_round(), self.timers.next(), self.next_plan_round()].into_iter().flatten().min();
        // A reservation counts the heartbeats that it waits through.
        if self.reservations == 0 && !self.options.plays_every_heartbeat {
            self.now = next.unwrap_or(u32::MAX).clamp(self.now, self.now.max(last.saturating_add(1)));
        }
        self.is_at_end |= next.is_none();
        Ok(())
    }

    /// The first part of the second that is to be played next.
    pub fn play_events(&mut self) -> Result<(), Unreadable> {
        self.nodes_heard = 0;
        if !self.plans.is_empty() {
            self.follow_plans();
            self.settle();
        }
        while let Some(event) = self.setup.workload.events.get(self.next_event).filter(|event| event.at == self.now) {
            self.next_event += 1;
            self.apply(&event.action)?;
            if self.now == 0 && self.is_last_found(self.next_event - 1) {
                self.mark_unknown_limits();
                self.hand_down_and(|_, _| {}, 0, &self.cluster.clone());
            }
            self.settle();
        }
        Ok(())
    }

    fn expire(&mut self) {
        for (app, container) in self.timers.take_expiries(self.now) {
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
            for partition in 0..self.partitions.len() {
                self.sort_nodes(partition);
            }
            self.changes += 1;
        }
        is_unsorted
    }
}
