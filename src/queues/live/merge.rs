//! Applies a new configuration to the running tree, from root down, until a queue refuses.

use std::collections::HashMap;

use super::refresh::Uses;
use super::{Live, RunState, Status, Unrefreshed, managed};
use crate::hadoop::{java, keys};
use crate::queues::config::Unsized;
use crate::queues::reader::{At, SettingsReader};
use crate::queues::refusals::refreshed_children;
use crate::queues::{Capacity, Config, Limits, Queue, QueueId, QueueKind, Share, Sizing, sizing};
use crate::settings::Settings;

pub(super) struct Merge<'a> {
    old: &'a Config,
    new: &'a Config,
    /// Of the new file.
    reader: SettingsReader<'a>,
    /// Of the old tree.
    sizing: &'a Sizing,
    weights: HashMap<(QueueId, &'a str), f32>,
    uses: Uses<'a>,
    /// By the old ids. Stopping a parent changes those below it before they are visited.
    before: Vec<Status>,
    merged: Config,
    statuses: Vec<Status>,
    queues_ever: usize,
    /// The new file's number.
    file: usize,
    fault: Option<Unrefreshed>,
}

impl Merge<'_> {
    pub fn run(live: &mut Live, new: &Config, settings: &Settings, sizing: &Sizing, uses: Uses) -> Option<Unrefreshed> {
        let (cluster, placement) = (new.cluster.clone(), new.placement.clone());
        let mut merge = Merge {
            old: &live.config,
            new,
            reader: live.reader(settings, sizing),
            sizing,
            weights: sizing::weights(&live.config),
            uses,
            before: live.statuses.iter().map(|status| Status { was_reread: false, ..*status }).collect(),
            merged: Config {
                profile: new.profile,
                release: new.release,
                cluster,
                queues: Vec::new(),
                placement,
                keeps_sizes: true,
                has_lost_nodes: live.config.has_lost_nodes,
                names: Default::default(),
            },
            statuses: Vec::new(),
            queues_ever: live.queues_ever,
            file: live.refreshes_applied(),
            fault: None,
        };
        merge.update(live.config.root(), new.root(), None, true);
        managed::entitle_busy_leaves(merge.old, &mut merge.merged, &merge.statuses, &sizing.totals(), uses);
        merge.keep_orphans();
        merge.merged.keeps_sizes = merge.fault.is_some();
        let Merge { mut merged, statuses, queues_ever, fault, .. } = merge;
        merged.register_names();
        if fault.is_none() {
            merged.forget_booked();
        }
        (live.config, live.statuses, live.queues_ever) = (merged, statuses, queues_ever);
        fault
    }

    fn push(&mut self, queue: &Queue, parent: Option<QueueId>, status: Status) -> QueueId {
        self.statuses.push(status);
        self.merged.attach(Queue { parent, ..queue.clone() })
    }

    fn keep(&mut self, old: &Queue, parent: Option<QueueId>) {
        let id = self.push(old, parent, self.before[old.id.index()]);
        self.remember_parts(old, id);
        let queue = &mut self.merged.queues[id.index()];
        queue.keeps_shares = true;
        queue.leaf.iter_mut().filter(|_| !self.old.keeps_sizes).for_each(|leaf| leaf.earlier_per_user = None);
        self.old.children(old).for_each(|child| self.keep(child, Some(id)));
    }

    /// The created queues of a parent that is deleted, or is now a leaf, are orphans. Until Hadoop forgets one, it takes
    /// submissions, as it was.
    fn keep_orphans(&mut self) {
        let old = self.old;
        let mut ids: HashMap<usize, QueueId> =
            self.statuses.iter().zip(&self.merged.queues).map(|(status, queue)| (status.serial, queue.id)).collect();
        for orphan in old.queues.iter().filter(|queue| queue.is_created) {
            let status = |queue: &Queue| self.before[queue.id.index()];
            let Some(parent) = old.parent(orphan) else { continue };
            if ids.contains_key(&status(orphan).serial) || !self.is_remembered(orphan, parent) {
                continue;
            }
            let above = old.lineage(parent).find_map(|queue| ids.get(&status(queue).serial).copied());
            let (own, parents) = (status(orphan), status(parent));
            let home = *ids.entry(parents.serial).or_insert_with(|| {
                self.push(&Queue { is_stranded: true, is_removed: true, ..parent.clone() }, above, parents)
            });
            let unsized_yet = Unsized::of(old, self.sizing, orphan);
            let id = self.push(&Queue { is_stranded: true, unsized_yet, ..orphan.clone() }, Some(home), own);
            ids.insert(own.serial, id);
        }
    }

    fn is_remembered(&self, orphan: &Queue, parent: &Queue) -> bool {
        match parent.kind.value {
            QueueKind::Managed => {
                let at = At::Queue(self.reader.settings.queue(&parent.path));
                self.fault.is_some()
                    || self.reader.lenient().boolean(&keys::MANAGED, at).value
                    || self.new.find_as_hadoop(self.old.name_for_hadoop(orphan)).one().is_some()
            }
            QueueKind::Parent => {
                let is_listed = |queue: &Queue| self.new.at_path(&queue.path).is_some();
                let creator = self.old.lineage(parent).find(|queue| !queue.is_created || is_listed(queue));
                creator.is_some_and(is_listed) && (orphan.is_stranded || !is_listed(orphan))
            }
            _ => false,
        }
    }

    fn remember_parts(&mut self, old: &Queue, id: QueueId) {
        let part = |label: &str| (label.to_owned(), self.sizing.part(old, label).clone());
        self.merged.queues[id.index()].earlier_parts = self.sizing.partitions().map(part).collect();
    }

    /// From 3.4 a queue's application limit is set only when it is sized, which a stranded one never is.
    fn strand(&mut self, new: &Queue, parent: QueueId) {
        let mut queue = Queue { is_stranded: true, ..new.clone() };
        if let Some(leaf) = queue.leaf.as_mut().filter(|_| self.new.profile.limits_applications_when_sized()) {
            leaf.applications.value = leaf.applications.value.max(0);
        }
        self.add(&queue, parent);
    }

    fn add(&mut self, new: &Queue, parent: QueueId) {
        self.queues_ever += 1;
        let status = Status {
            serial: self.queues_ever - 1,
            file: self.file,
            state: RunState::of(new),
            is_announced: true,
            was_reread: false,
        };
        let id = self.push(new, Some(parent), status);
        self.new.children(new).for_each(|child| self.add(child, id));
    }

    /// `new` is in the new file if `is_listed`, and else read again from its parent's template.
    fn update(&mut self, old: &Queue, new: &Queue, parent: Option<QueueId>, is_listed: bool) {
        if self.fault.is_none() {
            self.fault = self.change_state(old, new, parent).err();
        }
        if self.fault.is_some() {
            return self.keep(old, parent);
        }
        let status = Status { file: self.file, is_announced: true, was_reread: true, ..self.before[old.id.index()] };
        let id = self.push(new, parent, status);
        self.remember_parts(old, id);
        if let Some(leaf) = &mut self.merged.queues[id.index()].leaf {
            leaf.earlier_per_user = Limits::of(self.old, self.sizing, old).map(|old| old.applications_per_user());
        }
        let weight_of = |share: &Share| {
            let by_weight = self.weights.get(&(old.id, &share.label)).copied();
            by_weight.or_else(|| Some(old.share(&share.label)?.earlier_weight)).unwrap_or(0.0)
        };
        for share in &mut self.merged.queues[id.index()].shares {
            share.earlier_weight = weight_of(share);
            share.earlier_capacity = Some(self.sizing.part(old, &share.label).absolute_capacity);
        }
        // Hadoop never clears a label's absolute resources, so the queue goes on claiming them.
        let keeps_resources = old.is_absolute && new.is_absolute && self.new.cluster.legacy_mode;
        let remembers = old.is_leaf()
            || old.kind.value == QueueKind::Managed
            || keeps_resources
            || self.new.profile.parents_keep_lost_labels();
        let lost = old.shares.iter().filter(|share| remembers && new.share(&share.label).is_none());
        let bare = |share: &Share| Share {
            am_percent: share.am_percent,
            earlier_weight: weight_of(share),
            capacity: Capacity {
                resources: share.capacity.resources.clone().filter(|_| keeps_resources),
                ..Capacity::default()
            },
            ceiling: share.ceiling.clone().filter(|_| keeps_resources),
            ..Share::bare(&share.label)
        };
        self.merged.queues[id.index()].shares.extend(lost.map(bare));
        self.update_children(old, if is_listed { self.new.children(new).collect() } else { Vec::new() }, id);
    }

    /// Hadoop: `AbstractParentQueue.reinitialize`.
    fn update_children(&mut self, old: &Queue, mut listed: Vec<&Queue>, id: QueueId) {
        let (before, after, profile) = (self.old, self.new, self.new.profile);
        if let (QueueKind::Plan, &[model]) = (old.kind.value, &listed[..])
            && before.children(old).any(|leaf| leaf.shares[0].booked.is_some())
        {
            // A plan keeps the leaves that its follower has made, and gives them its new settings.
            for leaf in before.children(old) {
                let (name, path, shares, unsized_yet) =
                    (leaf.name.clone(), leaf.path.clone(), leaf.shares.clone(), leaf.unsized_yet.clone());
                let again = Queue { name, path, shares, unsized_yet, is_created: leaf.is_created, ..model.clone() };
                self.update(leaf, &again, Some(id), false);
            }
            if before.children(old).all(|leaf| leaf.name != model.name) {
                self.add(&Queue { is_stranded: true, ..model.clone() }, id);
            }
            return;
        }
        // Hadoop passes the children through hash tables, and from then on breaks ties between them in that order.
        let bucket = |queue: &Queue, most| {
            java::bucket(java::hash(if profile.has_full_paths() { &queue.path } else { &queue.name }), most)
        };
        let most = listed.len();
        listed.sort_by_key(|child| bucket(child, most));
        let twin =
            |child: &Queue| before.at_path(&child.path).filter(|twin| twin.parent == Some(old.id) && !twin.is_stranded);
        // A managed parent's leaf stays one when the file lists it.
        let is_managed = |child: &Queue| child.is_created && old.kind.value == QueueKind::Managed;
        listed.retain(|child| !twin(child).is_some_and(is_managed));
        let most = old.children.len() + listed.iter().filter(|child| twin(child).is_none()).count();
        let unlisted = before.children(old).filter(|child| is_managed(child) || after.at_path(&child.path).is_none());
        for child in unlisted.clone().filter(|child| child.is_created) {
            match self.merged.read_created(self.reader.settings, &self.merged[id], &child.name, child.is_leaf()) {
                Ok(again) => self.update(child, &again, Some(id), false),
                Err(faults) => {
                    let first = faults.into_iter().next().map(|fault| Unrefreshed::File(Box::new(fault)));
                    self.fault = self.fault.take().or(first);
                    self.keep(child, Some(id));
                }
            }
        }
        let mut added = Vec::new();
        for child in listed {
            match twin(child) {
                Some(twin) if twin.is_leaf() == child.is_leaf() => self.update(twin, child, Some(id), true),
                twin => added.push((child, twin)),
            }
        }
        let places: HashMap<QueueId, usize> = old.children.iter().copied().zip(0..).collect();
        let place = |child: &Queue| twin(child).and_then(|twin| places.get(&twin.id).copied()).unwrap_or(usize::MAX);
        if self.fault.is_none() && old.kind.value == QueueKind::Parent {
            let parent = &self.merged[id];
            let mut all: Vec<&Queue> =
                self.merged.children(parent).chain(added.iter().map(|&(child, _)| child)).collect();
            all.sort_by_cached_key(|child| (bucket(child, most), place(child)));
            let used = self.uses.get(self.before[old.id.index()].serial).map_or(&[][..], |it| &it.labels);
            let finding = refreshed_children::check(&self.reader, &self.merged, parent, used, &all);
            self.fault = finding.map(|finding| Unrefreshed::File(Box::new(finding)));
        }
        // Hadoop casts each child of a managed parent to a created leaf (`started-with-a-leaf-under-a-managed-parent`).
        if old.kind.value == QueueKind::Managed
            && before.children(old).any(|child| !child.is_created && !child.is_stranded)
        {
            self.fault.get_or_insert_with(|| Unrefreshed::ListedUnderManaged(old.path.clone()));
        }
        if self.fault.is_some() {
            let others = added.iter().filter_map(|&(_, twin)| twin).chain(unlisted.filter(|child| !child.is_created));
            others.for_each(|child| self.keep(child, Some(id)));
            added.into_iter().filter(|(_, twin)| twin.is_none()).for_each(|(child, _)| self.strand(child, id));
        } else if old.kind.value == QueueKind::Managed {
            // It reads no children from the new file, though Hadoop registers them.
            added.into_iter().for_each(|(child, _)| self.strand(child, id));
        } else {
            added.into_iter().for_each(|(child, _)| self.add(child, id));
        }
        let mut children = std::mem::take(&mut self.merged.queues[id.index()].children);
        let keeps_order = self.fault.is_some() || old.kind.value == QueueKind::Managed;
        children.sort_by_cached_key(|&child| {
            let child = &self.merged[child];
            (if keeps_order { 0 } else { bucket(child, most) }, place(child))
        });
        self.merged.queues[id.index()].children = children;
    }

    /// A state changes only where the new file sets one on this very queue.
    fn change_state(&mut self, old: &Queue, new: &Queue, parent: Option<QueueId>) -> Result<(), Unrefreshed> {
        if old.is_leaf() && !old.is_created && old.takes_larger_containers_than(new) {
            let [from, to] = [old, new].map(|queue| Box::new(queue.largest_container()));
            return Err(Unrefreshed::LowerAllocation { queue: old.path.clone(), from, to });
        }
        let capacity = |queue: &Queue| self.sizing.part(queue, "").capacity;
        let (leaves, own) = (self.old.children(old).map(capacity).sum(), capacity(old));
        if new.rejects_when_full && own < leaves {
            return Err(Unrefreshed::ManagedOverdrawn { queue: old.path.clone(), leaves, own });
        }
        if let Some(finding) = refreshed_children::template_below_capacity(&self.reader, self.sizing, old, new) {
            return Err(Unrefreshed::File(Box::new(finding)));
        }
        let is_running = self.before[old.id.index()].state == RunState::Running;
        match (new.state.is_own().then(|| RunState::of(new)), is_running) {
            (Some(RunState::Stopped), true) => self.stop(old),
            (Some(RunState::Running), false) => {
                if let Some(parent) = parent.filter(|parent| self.statuses[parent.index()].state != RunState::Running) {
                    let parent = self.merged[parent].path.clone();
                    return Err(Unrefreshed::StoppedParent { queue: old.path.clone(), parent });
                }
                self.before[old.id.index()].state = RunState::Running;
            }
            _ => {}
        }
        Ok(())
    }

    fn stop(&mut self, old: &Queue) {
        let status = &mut self.before[old.id.index()];
        status.state = if self.uses.get(status.serial).is_some_and(|it| it.oldest.is_some()) {
            RunState::Draining
        } else {
            RunState::Stopped
        };
        self.old.children(old).for_each(|child| self.stop(child));
    }
}
