//! One running queue takes its new settings.

use super::Merge;
use crate::hadoop::Partition;
use crate::queues::live::tree::{RunState, Status};
use crate::queues::live::unrefreshed::Unrefreshed;
use crate::queues::refusals::refreshed_children;
use crate::queues::sizing::QueueHistory;
use crate::queues::{Capacity, Limits, Queue, QueueId, Share};

impl Merge<'_, '_> {
    /// Puts `new` in the place of `old`, and returns its id so that the caller can go on to its children. If this
    /// queue or an earlier one refuses, `old` is kept with all below it, and the result is `None`.
    ///
    /// Hadoop: `CSQueue.reinitialize`.
    pub(super) fn reinitialize(&mut self, old: &Queue, new: &Queue, parent: Option<QueueId>) -> Option<QueueId> {
        if self.fault.is_none() {
            self.fault = self.check_change(old, new).and_then(|()| self.change_state(old, new, parent)).err();
        }
        if self.fault.is_some() {
            self.keep(old, parent);
            return None;
        }
        let mut queue = Queue { parent, ..new.clone() };
        queue.shares.extend(self.lost_shares(old, new));
        let history = self.history_after(old, new, &queue);
        let before = self.old_statuses[old.id.index()];
        let status = Status { file: self.new.file, is_announced: true, was_reread: true, ..before };
        Some(self.merged.attach(queue, status, history))
    }

    /// What a queue refuses because of what it is now, though a start would take it.
    fn check_change(&self, old: &Queue, new: &Queue) -> Result<(), Unrefreshed> {
        if old.is_leaf() != new.is_leaf() {
            return Err(Unrefreshed::Unconvertible(old.path.clone()));
        }
        if old.is_leaf() && !old.is_created && old.takes_larger_containers_than(new) {
            let [from, to] = [old, new].map(|queue| Box::new(queue.largest_container()));
            return Err(Unrefreshed::LowerAllocation { queue: old.path.clone(), from, to });
        }
        // Hadoop compares the leaves' fractions of this queue with this queue's fraction of its parent
        // (`refresh/refused-half-way-by-managed-parent`).
        let capacity = |queue: &Queue| self.old_sizing.part(queue, Partition::DEFAULT).capacity;
        let leaves = self.old.config.children(old).map(capacity).sum();
        let own = capacity(old);
        if new.rejects_when_full && own < leaves {
            return Err(Unrefreshed::ManagedOverdrawn { queue: old.path.clone(), leaves, own });
        }
        match refreshed_children::template_below_capacity(&self.new.reader, self.old_sizing, old, new) {
            Some(finding) => Err(finding.into()),
            None => Ok(()),
        }
    }

    /// A state changes only where the new file sets one on this very queue. So taking the key away does not start a
    /// stopped queue (`refresh/state-removed-from-stopped-leaf`).
    fn change_state(&mut self, old: &Queue, new: &Queue, parent: Option<QueueId>) -> Result<(), Unrefreshed> {
        let profile = self.new.config.profile;
        let state = &mut self.old_statuses[old.id.index()].state;
        if !profile.inherits_state() {
            *state = RunState::of(new);
            return Ok(());
        }
        let is_running = *state == RunState::Running;
        let is_held = *state == RunState::Draining && !profile.starts_draining_queue();
        match new.state.is_own().then(|| RunState::of(new)) {
            Some(RunState::Stopped) if is_running => self.stop(old),
            Some(RunState::Running) if is_held => return Err(Unrefreshed::Draining(old.path.clone())),
            Some(RunState::Running) if !is_running => {
                if let Some(parent) = parent.filter(|&parent| self.merged.state(parent) != RunState::Running) {
                    let parent = self.merged.config[parent].path.clone();
                    return Err(Unrefreshed::StoppedParent { queue: old.path.clone(), parent });
                }
                self.old_statuses[old.id.index()].state = RunState::Running;
            }
            _ => {}
        }
        Ok(())
    }

    /// Hadoop: `AbstractParentQueue.stopQueue`.
    fn stop(&mut self, old: &Queue) {
        let has_applications = self.use_of(old).is_some_and(|it| it.oldest.is_some());
        self.old_statuses[old.id.index()].state = if has_applications { RunState::Draining } else { RunState::Stopped };
        for child in self.old.config.children(old) {
            self.stop(child);
        }
    }

    /// What is left of the shares in the labels that the new file has no key for on this queue.
    fn lost_shares(&self, old: &Queue, new: &Queue) -> Vec<Share> {
        let config = self.new.config;
        // Hadoop never clears a label's absolute resources, so the queue goes on claiming them
        // (`refresh/absolute-leaf-loses-a-label-to-its-sibling`).
        let keeps_resources = old.is_absolute && new.is_absolute && config.cluster.legacy_mode;
        if !(old.is_leaf() || old.is_managed_parent() || keeps_resources || config.profile.parents_keep_lost_labels()) {
            return Vec::new();
        }
        let remains = |share: &Share| Share {
            am_percent: share.am_percent,
            capacity: Capacity {
                resources: share.capacity.resources.clone().filter(|_| keeps_resources),
                ..Capacity::default()
            },
            ceiling: share.ceiling.clone().filter(|_| keeps_resources),
            ..Share::bare(&share.label)
        };
        old.shares.iter().filter(|share| new.share(&share.label).is_none()).map(remains).collect()
    }

    /// The figures of `old` that outlast the reading of `new`. `merged` is `new` with its lost shares.
    fn history_after(&self, old: &Queue, new: &Queue, merged: &Queue) -> QueueHistory {
        let mut history = QueueHistory::default();
        history.earlier_parts = self.parts_of(old);
        history.was_absolute = Some(old.is_absolute);
        history.earlier_per_user =
            Limits::of(&self.old.config, self.old_sizing, old).map(|limits| limits.applications_per_user());
        for Share { label, .. } in &merged.shares {
            let weight = self.old_weights.get(&(old.id, label)).copied();
            history.share_mut(label).earlier_weight =
                weight.unwrap_or(self.old.history.of(old.id).share(label).earlier_weight);
        }
        for Share { label, .. } in &new.shares {
            history.share_mut(label).earlier_capacity = Some(self.old_sizing.part(old, label).absolute_capacity);
            history.share_mut(label).had_ceiling = old.share(label).is_some_and(|share| share.ceiling.is_some());
        }
        history
    }
}
