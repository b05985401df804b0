//! Recounts from the containers what the counters claim. The property tests run this after every second.

use super::Engine;
use super::ids::{NodeId, PartitionId, QueueSerial, Table};
use super::state::Phase;
use crate::hadoop::Resources;

/// A counter that differs from what the containers add up to.
#[derive(Debug, PartialEq, Eq)]
pub enum Miscount {
    Free { node: NodeId, kept: Resources, counted: Resources },
    Used { queue: QueueSerial, partition: PartitionId, kept: Resources, counted: Resources },
    Pending { queue: QueueSerial, partition: PartitionId, kept: Resources, counted: Resources },
}

impl Engine<'_> {
    /// The first figure that does not add up. Users' are left out: Hadoop's own lose count after some moves.
    pub fn audit(&self) -> Result<(), Miscount> {
        let by_queue: Table<QueueSerial, _> = vec![self.nothing.clone(); self.queues.len()].into();
        let mut used: Table<PartitionId, _> = vec![by_queue; self.partitions.len()].into();
        let mut pending = used.clone();
        for (id, node) in self.nodes.iter_enumerated() {
            let held = self.config().cluster.types.sum(node.containers.iter().map(|&slot| &self.containers[slot].size));
            if held.plus(&node.free) != node.total {
                return Err(Miscount::Free { node: id, kept: node.free.clone(), counted: node.total.minus(&held) });
            }
            for container in node.containers.iter().chain(&node.reserved).map(|&slot| &self.containers[slot]) {
                if container.phase != Phase::Stopping {
                    for queue in self.lineage(self.apps[container.app].queue) {
                        used[node.partition][queue].add(&container.size);
                    }
                }
            }
        }
        for app in &self.apps {
            for (partition, pending) in pending.iter_mut_enumerated() {
                let own = app.attempt.pending(partition, &self.nothing);
                for queue in self.lineage(app.queue) {
                    pending[queue].add(&own);
                }
            }
        }
        for (number, queue) in self.queues.iter_enumerated() {
            for (partition, account) in queue.accounts.iter_enumerated() {
                let [used, pending] = [&used, &pending].map(|all| all[partition][number].clone());
                if used != account.used {
                    return Err(Miscount::Used { queue: number, partition, kept: account.used.clone(), counted: used });
                } else if pending != account.pending {
                    return Err(Miscount::Pending {
                        queue: number,
                        partition,
                        kept: account.pending.clone(),
                        counted: pending,
                    });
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
