//! The limits of a tenants file that Hadoop has no setting for. They are modelled from MRS's documentation.

use super::ids::{AppId, AskId, PartitionId, QueueSerial};
use super::state::Place;
use super::{Ending, Engine, Refusal, Rejection};
use crate::queues::Tenant;

impl Engine<'_> {
    pub(super) fn tenant(&self, queue: QueueSerial) -> Option<&Tenant> {
        self.config()[self.queues[queue].id?].tenant.as_deref()
    }

    fn tenants_above(&self, leaf: QueueSerial) -> impl Iterator<Item = (QueueSerial, &Tenant)> {
        self.lineage(leaf).map_while(|queue| Some((queue, self.tenant(queue)?)))
    }

    fn count_below(&self, queue: QueueSerial, count: &impl Fn(QueueSerial) -> usize) -> usize {
        let state = &self.queues[queue];
        if state.is_leaf {
            count(queue)
        } else {
            state.children.iter().map(|&child| self.count_below(child, count)).sum()
        }
    }

    /// Whether its queues let one more of its user's applications run.
    pub(super) fn fits_tenant(&self, app: AppId) -> Result<(), Refusal> {
        let user = &self.apps[app].submission.user;
        let running = |leaf: QueueSerial| {
            self.queues[leaf]
                .lined_up()
                .filter(|&other| other != app && self.apps[other].submission.user == *user)
                .count()
        };
        self.tenants_above(self.apps[app].queue).try_for_each(|(queue, tenant)| match tenant.running_per_user.value {
            _ if tenant.is_inactive.value => Err(Refusal::Inactive { queue }),
            limit @ 0.. if self.count_below(queue, &running) >= limit as usize => {
                Err(Refusal::MaxUserApps { queue, limit })
            }
            _ => Ok(()),
        })
    }

    /// Pending are those that a limit keeps from asking for their AM. One that can start at once is always let in.
    pub(super) fn check_pending(&mut self, app: AppId, leaf: QueueSerial) -> Result<(), Rejection> {
        let pending = |leaf: QueueSerial| self.queues[leaf].parked.len() + self.queues[leaf].waiting.len();
        let is_full = |(queue, tenant): &(QueueSerial, &Tenant)| {
            usize::try_from(tenant.pending.value).is_ok_and(|limit| self.count_below(*queue, &pending) >= limit)
        };
        let Some((queue, limit)) = self.tenants_above(leaf).find(is_full).map(|(queue, it)| (queue, it.pending.value))
        else {
            return Ok(());
        };
        let member = self.member(leaf, &self.apps[app].submission.user);
        let own = &mut self.apps[app];
        own.queue = leaf;
        own.member = member;
        own.attempt.am_partition = own.am_label.unwrap_or(PartitionId::DEFAULT);
        if self.fits_parallel_limits(app).and_then(|()| self.fits_am_limits(app, &mut self.unknown_am_limits())).is_ok()
        {
            return Ok(());
        }
        self.apps[app].queue = QueueSerial::ROOT;
        self.queues[leaf].users.leave_if_idle(member);
        self.upwards(leaf, |queue| queue.applications -= 1);
        Err(Rejection::MaxPending { queue: self.queues[queue].path.clone(), limit })
    }

    /// A request that names no label, and finds no room in its pool, goes to its queue's other pool if that has room.
    pub(super) fn cross_pools(&mut self) {
        for leaf in self.queues.keys() {
            let Some(tenant) = self.tenant(leaf).filter(|it| it.crossings().iter().any(|switch| switch.value)) else {
                continue;
            };
            let Some(bound) = tenant.bound_pool().and_then(|pool| self.partition(&pool.value)) else { continue };
            let [tasks_cross, ams_cross] = tenant.crossings().map(|switch| switch.value);
            for app in self.queues[leaf]
                .lined_up()
                .filter(|&app| self.apps[app].attempt.place == Place::Active)
                .collect::<Vec<_>>()
            {
                let submission = self.apps[app].submission;
                let asks = &self.apps[app].attempt.asks;
                let Some(ask) = asks.iter().take(submission.asks.len()).position(|ask| ask.count > 0).map(AskId::at)
                else {
                    continue;
                };
                let from = asks[ask].partition;
                let names_label = submission.label.is_some() || submission.asks[ask.index()].label.is_some();
                let to = if from == PartitionId::DEFAULT { bound } else { PartitionId::DEFAULT };
                let crosses = if ask == AskId::AM { ams_cross } else { tasks_cross };
                if crosses && !names_label && !self.has_room_in(app, ask, from) && self.has_room_in(app, ask, to) {
                    self.redirect(app, ask, to);
                }
            }
        }
    }

    fn redirect(&mut self, app: AppId, ask: AskId, to: PartitionId) {
        for slot in self.apps[app].attempt.asks[ask].reservations.clone() {
            self.end_container(slot, Ending::Released);
        }
        let leaf = self.apps[app].queue;
        let request = &mut self.apps[app].attempt.asks[ask];
        let from = std::mem::replace(&mut request.partition, to);
        let all = request.size.scaled(request.count.into());
        for (partition, amounts) in [(from, all.scaled(-1)), (to, all)] {
            self.add_pending(leaf, partition, &amounts);
            if ask == AskId::AM {
                self.add_am_used(app, partition, &amounts);
                self.apps[app].attempt.am_partition = to;
            }
        }
        self.unsettle(leaf);
        self.skips.changed_everywhere();
    }
}
