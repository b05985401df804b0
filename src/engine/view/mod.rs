//! All that other folders can read of an engine. Nothing here changes it, and its counters stay its own.

mod apps;
mod nodes;
mod queues;

pub use apps::{AppView, UserView, Wanted};
pub use nodes::{NodeView, PartitionView};
pub use queues::{AccountView, QueueView};

use super::{Allocation, Booked, Engine, Plan, Request, Setup};
use crate::queues::{Config, Live, Sizing};

/// The cluster at one moment, as a ResourceManager's pages would show it.
#[derive(Clone, Copy)]
pub struct EngineView<'e>(pub(super) &'e Engine<'e>);

impl Engine<'_> {
    pub fn view(&self) -> EngineView<'_> {
        EngineView(self)
    }
}

impl<'e> EngineView<'e> {
    /// An engine of its own to try things on.
    pub fn fork(self) -> Engine<'e> {
        self.0.clone()
    }

    pub fn setup(self) -> Setup<'e> {
        self.0.setup
    }

    pub fn live(self) -> &'e Live<'e> {
        &self.0.live
    }

    pub fn config(self) -> &'e Config {
        self.0.config()
    }

    pub fn sizing(self) -> &'e Sizing {
        &self.0.sizing
    }

    /// The second being played, and between seconds the next one.
    pub fn now(self) -> u32 {
        self.0.now
    }

    /// Nothing would ever change again.
    pub fn is_at_end(self) -> bool {
        self.0.is_at_end
    }

    pub fn has_later_events(self) -> bool {
        self.0.agenda.next_event < self.0.setup.workload.events.len()
    }

    pub fn requests(self) -> &'e [Request] {
        &self.0.log.requests
    }

    /// Those that were kept, and that nobody has taken.
    pub fn allocations(self) -> &'e [Allocation] {
        &self.0.log.allocations
    }

    pub fn containers_allocated(self) -> u64 {
        self.0.log.containers_allocated
    }

    /// Preemption is on, and its last round chose a container or may do so as a reservation ages.
    pub fn is_preempting(self) -> bool {
        self.0.live.tuning.preemption.is_some() && !self.0.preemption.is_resting
    }

    /// The queue on which a round of preemption has failed.
    pub fn preemption_failed_on(self) -> Option<QueueView<'e>> {
        self.0.preemption.failed_on.map(|queue| self.queue(queue))
    }

    /// Those admitted, each with its place in the workload.
    pub fn bookings(self) -> impl Iterator<Item = (usize, &'e Booked)> {
        self.0.reservation_system.bookings.iter().map(|(&number, booked)| (number, booked))
    }

    pub fn booking(self, number: usize) -> Option<&'e Booked> {
        self.0.reservation_system.bookings.get(&number)
    }

    pub fn plan_of(self, booked: &Booked) -> &'e Plan {
        &self.0.reservation_system.plans[booked.plan]
    }

    pub fn plan_named(self, name: &str) -> Option<&'e Plan> {
        self.0.plan_named(name).map(|plan| &self.0.reservation_system.plans[plan])
    }
}
