//! Levers for node labels: a queue's access to one, its capacity there, and its default.

use super::{Act, Change, Edit, Lever, Rank};
use crate::algorithms::sort;
use crate::diagnostic::words;
use crate::engine::PartitionId;
use crate::explain::Case;
use crate::hadoop::{MEMORY, Partition, keys};
use crate::plan::shares::{Resizing, Wish};
use crate::queues::Queue;
use crate::settings::Rewrite;

const MOST_LABELS: usize = 2;

impl Case<'_> {
    pub(super) fn label_access(self, queue: &Queue, label: &Partition) -> Option<Lever> {
        Lever::ladder(Rank::Limit, self.access_to(queue, label))
    }

    /// `None` if the queue and its ancestors have it.
    fn access_to(self, queue: &Queue, label: &Partition) -> Option<Change> {
        let lacking =
            self.engine.config().lineage(queue).filter(|queue| !queue.may_use(label) && queue.labels.is_own());
        let list = |queue: &Queue| {
            queue.labels.value.iter().map(String::as_str).chain([label.as_str()]).collect::<Vec<_>>().join(",")
        };
        let (values, paths): (Vec<_>, Vec<_>) = lacking
            .map(|queue| ((self.key_on(queue, &keys::LABELS, Partition::DEFAULT), list(queue)), &queue.path))
            .unzip();
        let says = format!("let {} use the label {label}", words::list(&paths, "and"));
        Some(Change { values, says, ..Change::default() }).filter(|_| !paths.is_empty())
    }

    /// Gives the leaf and each ancestor that has none a part of a partition, from their siblings.
    pub(super) fn share_of(self, leaf: &Queue, partition: PartitionId) -> Option<Lever> {
        let config = self.engine.config();
        let label = self.label(partition);
        let has_some = |queue: &Queue| queue.share(label).is_some_and(|share| share.capacity.is_some());
        let lacking: Vec<&Queue> =
            config.lineage(leaf).filter(|queue| !queue.is_root() && !queue.is_created && !has_some(queue)).collect();
        let change = |percent: f64| {
            let has_rival =
                |queue: &Queue| config.parent(queue).is_some_and(|parent| config.children(parent).any(has_some));
            let wish = |queue: &&Queue| Wish {
                queue: queue.path.clone(),
                percent: if has_rival(queue) { percent } else { 100.0 },
            };
            let wishes: Vec<Wish> = lacking.iter().map(wish).collect();
            let mut file = Rewrite::new(self.engine.live().settings);
            let root = keys::CAPACITY.on_partition("root", label);
            if !label.is_default() && self.citer().written(&root).is_none() {
                file.set(&root, "100");
            }
            let total = Some(self.engine.partition(partition).total.clone()).filter(|total| total[MEMORY] > 0);
            Resizing { added: &[], resized: &wishes, from: &[], kept: &[], label, total }
                .apply(config, &mut file)
                .ok()?;
            let shares =
                words::list(wishes.iter().rev().map(|wish| format!("{} {}%", wish.queue, wish.percent)), "and");
            let whole = crate::explain::Reasons(self.engine).whole(partition);
            let says = format!("give {} of {whole}", if wishes.is_empty() { "root all" } else { &shares });
            Some(Change { values: file.values(), says, ..Change::default() }).filter(|change| !change.values.is_empty())
        };
        Lever::ladder(Rank::Limit, [10.0, 20.0, 25.0, 50.0].into_iter().filter_map(change))
    }

    /// A request keeps the label that it was given, so the application has to come again.
    pub(super) fn without_default_label(self) -> Option<Lever> {
        let queue = self.target()?;
        let now = self.citer().of_queue(queue).property(queue.default_label.as_ref()?.origin.property()?)?;
        let says = format!("take the default label {} away from {}", now.value.trim(), queue.path);
        let change = Change::set(now.key, "", says)
            .costing("the queue's applications run on nodes without a label unless they name one".to_owned());
        Lever::one(Rank::Limit, Change { act: Some(Act::Resubmit(Edit::DefaultLabel)), ..change })
    }

    /// Where the partition that its queue sends it to has no nodes, as when every node has a label. The search then adds the
    /// capacity, if the queue has none there.
    pub(super) fn other_default_labels(self, empty: PartitionId) -> Vec<Option<Lever>> {
        let Some(leaf) = self.leaf() else { return Vec::new() };
        let now = leaf.home_partition();
        let mut others: Vec<_> =
            self.engine.partitions().filter(|it| !it.nodes.is_empty() && !it.name.is_default()).collect();
        others.retain(|_| self.label(empty) == now);
        let guarantee = |partition| self.engine.account(self.engine.serial(leaf.id), partition).guaranteed[MEMORY];
        sort::by_key(&mut others, |it| std::cmp::Reverse((guarantee(it.id), leaf.may_use(it.name), it.total[MEMORY])));
        let lever = |label: &Partition| {
            let mut change = self.access_to(leaf, label).unwrap_or_default();
            change.values.push((self.key_on(leaf, &keys::DEFAULT_LABEL, Partition::DEFAULT), label.to_string()));
            let own = format!("make {label} the default label of {}", leaf.path);
            change.says = if change.says.is_empty() { own } else { format!("{}, {own}", change.says) };
            change.costs = format!("every application of {} that names no label then runs on {label} nodes", leaf.path);
            Lever::one(Rank::Limit, Change { act: Some(Act::Resubmit(Edit::DefaultLabel)), ..change })
        };
        others.iter().take(MOST_LABELS).map(|it| lever(it.name)).collect()
    }
}
