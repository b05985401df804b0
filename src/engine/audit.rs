//! Recounts from the containers what the counters claim. The property tests run this after every second.

use super::Engine;
use super::state::Phase;

impl Engine<'_> {
    /// The first figure that does not add up. Users' are left out: Hadoop's own lose count after some moves.
    pub fn audit(&self) -> Result<(), String> {
        let mut used = vec![vec![self.nothing.clone(); self.queues.len()]; self.partitions.len()];
        let mut pending = used.clone();
        for node in &self.nodes {
            let held = self.config().cluster.types.sum(node.containers.iter().map(|&slot| &self.containers[slot].size));
            if held.plus(&node.free) != node.total {
                return Err(format!("{} holds {held:?} of {:?}, yet has {:?} free", node.name, node.total, node.free));
            }
            for container in node.containers.iter().chain(&node.reserved).map(|&slot| &self.containers[slot]) {
                if container.phase != Phase::Stopping {
                    for queue in self.lineage(self.apps[container.app()].queue) {
                        used[node.partition][queue].add(&container.size);
                    }
                }
            }
        }
        for app in &self.apps {
            for (partition, pending) in pending.iter_mut().enumerate() {
                let own = app.attempt.pending(partition, &self.nothing);
                for queue in self.lineage(app.queue) {
                    pending[queue].add(&own);
                }
            }
        }
        for (number, queue) in self.queues.iter().enumerate() {
            for (partition, slot) in queue.slots.iter().enumerate() {
                let counted = (&used[partition][number], &pending[partition][number]);
                if counted != (&slot.used, &slot.pending) {
                    return Err(format!(
                        "{} has {:?}, its containers {counted:?}",
                        queue.path,
                        (&slot.used, &slot.pending)
                    ));
                }
            }
        }
        Ok(())
    }

    /// A node that holds more than it has, in a resource that counts.
    pub fn overcommitted_node(&self) -> Option<&str> {
        self.nodes.iter().find(|node| !self.calculator.fits(&self.nothing, &node.free)).map(|node| node.name.as_str())
    }
}
