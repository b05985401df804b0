//! Asynchronous scheduling: a thread offers each node in turn, one container at a time, many times a second.
//!
//! The real thread begins each round at a random node and races with the commits, so it never gives the same result twice.
//! Here a round begins after the node that was last used, which spreads containers as evenly.

use super::Engine;

impl Engine<'_> {
    /// Hadoop: `CapacityScheduler.schedule`.
    #[inline(never)]
    pub(super) fn schedule_between_heartbeats(&mut self, rounds: u32) {
        for round in 0..rounds {
            // The rounds that would place nothing are not played, but a reservation counts each as a wait.
            self.roster.idle_rounds = if round == 0 { rounds - 1 } else { 0 };
            let before = self.skips.stamp();
            let first = self.roster.next_offered;
            for mut nodes in [first..self.roster.registered, 0..first] {
                while let Some(node) = self.next_to_offer(nodes.clone()) {
                    nodes.start = node.index() + 1;
                    let placed = self.containers.last_number();
                    if self.nodes[node].is_live {
                        self.place_one(node);
                        self.settle_masters();
                    }
                    if self.containers.last_number() != placed {
                        self.roster.next_offered = nodes.start;
                    }
                }
            }
            if self.skips.stamp() == before {
                return;
            }
        }
    }
}
