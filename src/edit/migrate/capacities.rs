//! Writes every capacity as a weight, or as a percentage.

use super::numbers;
use crate::diagnostic::words::{self, decimal};
use crate::edit::add::has_share;
use crate::edit::draft::{Draft, Stage};
use crate::edit::maximums;
use crate::error::{ShareError, Unreadable};
use crate::hadoop::{MEMORY, Partition, keys};
use crate::plan::shares::{Form, divide_finely};
use crate::queues::{self, Mode, Queue, QueueKind, Share, Sizing};
use crate::settings::Rewrite;

pub fn migrate(draft: &mut Draft, mode: Mode) -> Result<(), Unreadable> {
    let before = draft.now();
    let notes = draft.change(|stage, file| {
        let config = &stage.config;
        let sizing = Sizing::new(config, stage.totals());
        let mut migration = Capacities { stage, sizing: &sizing, mode, file, notes: Vec::new() };
        for parent in config.queues.iter().filter(|it| !it.children.is_empty() && it.kind.value != QueueKind::Plan) {
            if mode == Mode::Percentage && parent.flexible.value && config.cluster.legacy_mode && !parent.is_absolute {
                migration.notes.push(format!(
                    "The children of {} keep their weights, since it creates queues only beside weighted ones.",
                    parent.path
                ));
                continue;
            }
            config.partitions().into_iter().try_for_each(|label| migration.family(parent, label))?;
        }
        for queue in &config.queues {
            queue.shares.iter().try_for_each(|share| migration.own(queue, share))?;
        }
        let Capacities { file, mut notes, .. } = migration;
        let count = words::count(file.values().len(), "value");
        let form = mode.plural();
        let first = if file.is_empty() {
            format!("The capacities are {form} already.")
        } else {
            format!("The capacities become {form}, which changes {count}.")
        };
        notes.insert(0, first);
        Ok(notes)
    })?;
    draft.notes.extend(notes);
    if before.config.queues.iter().any(|it| it.needs_node_sizes) { maximums::fit(draft, &before, true) } else { Ok(()) }
}

struct Capacities<'a, 's> {
    stage: &'a Stage,
    sizing: &'a Sizing,
    mode: Mode,
    file: &'a mut Rewrite<'s>,
    notes: Vec<String>,
}

impl Capacities<'_, '_> {
    /// An absolute amount is a share only of nodes that are known.
    fn require_nodes(&self, parent: &Queue, label: &Partition) -> Result<(), ShareError> {
        self.stage
            .total(label)
            .map(|_| ())
            .ok_or_else(|| ShareError::NeedsNodes { parent: parent.path.clone() + &label.qualifier() })
    }

    fn family(&mut self, parent: &Queue, label: &Partition) -> Result<(), ShareError> {
        let config = &self.stage.config;
        let is_set = |child: &&Queue| child.share(label).is_some_and(|share| !share.capacity.origin.is_default());
        let children = Vec::from_iter(config.children(parent).filter(is_set));
        let capacities = Vec::from_iter(children.iter().filter_map(|child| Some(&child.share(label)?.capacity)));
        if capacities.iter().all(|it| it.mode() == self.mode && !it.is_list()) {
            return Ok(());
        }
        let form = Form::of(config, parent, label, self.stage.total(label))?;
        let is_shared = capacities.iter().any(|it| it.is_some());
        if is_shared && children.iter().any(|child| child.needs_node_sizes) {
            self.require_nodes(parent, label)?;
        }
        let sizes = Vec::from_iter(children.iter().map(|child| form.amounts(child, label)[MEMORY]));
        let unclaimed = 100.0 - sizes.iter().sum::<f64>() / form.wholes[MEMORY] * 100.0;
        // Hadoop's own test of a sum of percentages leaves this much.
        if is_shared && unclaimed > 0.05 {
            self.notes.push(format!(
                "The children of {}{} left {}% of its memory unclaimed. As {} they share all of it, so their guarantees rise.",
                parent.path,
                label.qualifier(),
                decimal(unclaimed, 1),
                self.mode.plural()
            ));
        }
        let percents = match form.mode {
            _ if !is_shared => vec![0.0; sizes.len()],
            Mode::Percentage if form.is_plain() => sizes,
            _ => divide_finely(100.0, &sizes),
        };
        // Hadoop refuses percentages under a parent that has none, and anything but a whole under one that has.
        let has_some = parent.is_root() || has_share(parent, label);
        let weights = queues::normalized(config, parent, label).filter(|_| form.is_plain());
        let texts = match (self.mode, weights) {
            (Mode::Weight, _) => numbers::weights(&percents),
            _ if !has_some => vec!["0".to_owned(); children.len()],
            (_, Some(weight)) => children.iter().map(|child| numbers::percent(weight(child))).collect(),
            _ => percents.iter().map(|&percent| decimal(percent, 6)).collect(),
        };
        for (child, text) in children.iter().zip(texts) {
            self.file.set(&keys::CAPACITY.on_partition(&child.path, label), &text);
        }
        Ok(())
    }

    /// What a queue has besides its capacity that must go with the form.
    fn own(&mut self, queue: &Queue, share: &Share) -> Result<(), ShareError> {
        let config = &self.stage.config;
        let label = &*share.label;
        let is_unshared = !queue.children.is_empty() && !config.children(queue).any(|child| has_share(child, label));
        if self.mode == Mode::Percentage
            && share.capacity.mode() != self.mode
            && share.capacity.is_some()
            && is_unshared
            && config.profile.has_key(&keys::ZERO_SUM)
        {
            self.file.set(&keys::ZERO_SUM.on(&queue.path), "true");
        }
        let Some(parent) = config.parent(queue) else {
            if share.capacity.is_list() || share.capacity.weight.is_some() && self.mode == Mode::Percentage {
                self.file.set(&keys::CAPACITY.on_partition(&queue.path, label), "100");
            }
            return Ok(());
        };
        let percent = |part: i64, whole: i64| {
            if whole > 0 { decimal((part as f64 / whole as f64 * 100.0).min(100.0), 6) } else { "100".to_owned() }
        };
        let [own, above] = [queue, parent].map(|it| self.sizing.part(it, label));
        // In legacy mode, only an absolute queue reads an absolute maximum.
        if queue.is_absolute && config.cluster.legacy_mode && share.maximum.origin.is_own() {
            self.require_nodes(parent, label)?;
            self.file.set(
                &keys::MAXIMUM_CAPACITY.on_partition(&queue.path, label),
                &percent(own.maximum[MEMORY], above.maximum[MEMORY]),
            );
        }
        for template in queue.template_shares.iter().filter(|it| it.label == *label) {
            for (capacity, whole) in [(&template.capacity, &own.guaranteed), (&template.maximum, &own.maximum)] {
                let memory = capacity.items().find(|(name, _)| config.cluster.types.index(name) == Some(MEMORY));
                let memory = capacity.resources.as_ref().map(|it| it[MEMORY]).or_else(|| memory?.1.parse().ok());
                if let Some((memory, property)) = memory.zip(capacity.origin.property()) {
                    self.file.set(&self.stage.settings[property].name, &percent(memory, whole[MEMORY]));
                }
            }
        }
        Ok(())
    }
}
