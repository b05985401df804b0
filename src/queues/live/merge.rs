//! Applies a new configuration to the running tree, from root down, until a queue refuses.

use super::refresh::{Oldest, Unrefreshed};
use super::{Live, RunState, Status, create};
use crate::hadoop::java;
use crate::queues::{Config, Kind, Queue, QueueId, Sizing, sizing};
use crate::settings::Settings;

pub(super) struct Merge<'a> {
    old: &'a Config,
    new: &'a Config,
    settings: &'a Settings,
    oldest: Oldest<'a>,
    /// By the old ids. Stopping a parent changes those below it before they are visited.
    before: Vec<Status>,
    merged: Config,
    statuses: Vec<Status>,
    queues_ever: usize,
    fault: Option<Unrefreshed>,
}

impl Merge<'_> {
    pub fn run(
        live: &mut Live,
        new: &Config,
        settings: &Settings,
        totals: &sizing::Totals,
        oldest: Oldest,
    ) -> Option<Unrefreshed> {
        let (cluster, placement) = (new.cluster.clone(), new.placement.clone());
        let mut merge = Merge {
            old: &live.config,
            new,
            settings,
            oldest,
            before: live.statuses.clone(),
            merged: Config { release: new.release, cluster, queues: Vec::new(), placement, names: Default::default() },
            statuses: Vec::new(),
            queues_ever: live.queues_ever,
            fault: None,
        };
        merge.update(live.config.root(), new.root(), None, true);
        merge.entitle_busy_leaves(totals);
        let Merge { mut merged, statuses, queues_ever, fault, .. } = merge;
        merged.register_names();
        (live.config, live.statuses, live.queues_ever) = (merged, statuses, queues_ever);
        fault
    }

    fn push(&mut self, queue: &Queue, parent: Option<QueueId>, status: Status) -> QueueId {
        self.statuses.push(status);
        self.merged.attach(Queue { parent, ..queue.clone() })
    }

    fn keep(&mut self, old: &Queue, parent: Option<QueueId>) {
        let id = self.push(old, parent, self.before[old.id.0]);
        self.old.children(old).for_each(|child| self.keep(child, Some(id)));
    }

    fn add(&mut self, new: &Queue, parent: QueueId) {
        self.queues_ever += 1;
        let status = Status { serial: self.queues_ever - 1, state: RunState::of(new), has_acls: true };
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
        let id = self.push(new, parent, Status { has_acls: true, ..self.before[old.id.0] });
        for share in &mut self.merged.queues[id.0].shares {
            let by_weight = self.old.parent(old).and_then(|parent| sizing::by_weight(self.old, parent, &share.label));
            let earlier = old.share(&share.label).map_or(0.0, |share| share.earlier_weight);
            let weight = by_weight.map_or(earlier, |weight| weight(old));
            share.earlier_weight = weight;
        }
        self.update_children(old, if is_listed { self.new.children(new).collect() } else { Vec::new() }, id);
    }

    fn update_children(&mut self, old: &Queue, mut listed: Vec<&Queue>, id: QueueId) {
        let (before, after, release) = (self.old, self.new, self.new.release);
        // Hadoop passes the children through hash tables, and from then on breaks ties between them in that order.
        let bucket = |queue: &Queue, most| {
            java::bucket(java::hash(if release.has_full_paths() { &queue.path } else { &queue.name }), most)
        };
        let most = listed.len();
        listed.sort_by_key(|child| bucket(child, most));
        let twin = |child: &Queue| before.at_path(&child.path).filter(|twin| twin.parent == Some(old.id));
        let most = old.children.len() + listed.iter().filter(|child| twin(child).is_none()).count();
        let unlisted = before.children(old).filter(|child| after.at_path(&child.path).is_none());
        for child in unlisted.clone().filter(|child| child.is_created) {
            match self.merged.read_created(self.settings, &self.merged[id], &child.name, child.is_leaf()) {
                Ok(again) => self.update(child, &again, Some(id), false),
                Err(_) => self.keep(child, Some(id)),
            }
        }
        let mut added = Vec::new();
        for child in listed {
            match twin(child) {
                Some(twin) if twin.is_leaf() == child.is_leaf() => self.update(twin, child, Some(id), true),
                twin => added.push((child, twin)),
            }
        }
        if self.fault.is_some() {
            let others = added.iter().filter_map(|&(_, twin)| twin).chain(unlisted.filter(|child| !child.is_created));
            others.for_each(|child| self.keep(child, Some(id)));
        } else {
            added.into_iter().for_each(|(child, _)| self.add(child, id));
        }
        let mut children = std::mem::take(&mut self.merged.queues[id.0].children);
        children.sort_by_cached_key(|&child| {
            let child = &self.merged[child];
            let place = twin(child).and_then(|twin| old.children.iter().position(|&id| id == twin.id));
            (if self.fault.is_some() { 0 } else { bucket(child, most) }, place.unwrap_or(usize::MAX))
        });
        self.merged.queues[id.0].children = children;
    }

    /// A state changes only where the new file sets one on this very queue.
    fn change_state(&mut self, old: &Queue, new: &Queue, parent: Option<QueueId>) -> Result<(), Unrefreshed> {
        let (from, to) = (old.largest_container(), new.largest_container());
        if old.is_leaf() && !old.is_created && !from.all(&to, |from, to| from <= to) {
            return Err(Unrefreshed::LowerAllocation { queue: old.path.clone(), from, to });
        }
        let is_running = self.before[old.id.0].state == RunState::Running;
        match (new.state.is_own().then(|| RunState::of(new)), is_running) {
            (Some(RunState::Stopped), true) => self.stop(old),
            (Some(RunState::Running), false) => {
                if let Some(parent) = parent.filter(|parent| self.statuses[parent.0].state != RunState::Running) {
                    let parent = self.merged[parent].path.clone();
                    return Err(Unrefreshed::StoppedParent { queue: old.path.clone(), parent });
                }
                self.before[old.id.0].state = RunState::Running;
            }
            _ => {}
        }
        Ok(())
    }

    fn stop(&mut self, old: &Queue) {
        let status = &mut self.before[old.id.0];
        status.state = if (self.oldest)(status.serial).is_some() { RunState::Draining } else { RunState::Stopped };
        self.old.children(old).for_each(|child| self.stop(child));
    }

    /// A managed parent takes all its capacity back, and hands it to the leaves that have applications, oldest first.
    fn entitle_busy_leaves(&mut self, totals: &sizing::Totals) {
        let config = &mut self.merged;
        let is_managed =
            |queue: &&Queue| queue.is_created && config.parent(queue).is_some_and(|it| it.kind.value == Kind::Managed);
        let oldest = |queue: &Queue| ((self.oldest)(self.statuses[queue.id.0].serial), queue.id);
        let mut leaves: Vec<_> = config.queues.iter().filter(is_managed).map(oldest).collect();
        leaves.sort();
        for (_, id) in &leaves {
            config.queues[id.0].shares.iter_mut().for_each(|share| share.is_withheld = true);
        }
        let sizing = Sizing::new(config, totals);
        for (_, id) in leaves.into_iter().filter(|(oldest, _)| oldest.is_some()) {
            let mut leaf = config[id].clone();
            create::entitle(config, &sizing, &mut leaf);
            config.queues[id.0] = leaf;
        }
    }
}
