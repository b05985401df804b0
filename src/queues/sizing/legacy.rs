//! Sizing by percentages, weights or absolute resources, one mode to a family.

use super::Part;

use crate::hadoop::{Resources, java};
use crate::queues::{Config, Queue, Share};

/// Hadoop: `AbstractParentQueue.calculateEffectiveResourcesAndCapacity`.
pub fn size(config: &Config, label: &str, total: &Resources, cluster: &Resources, parts: &mut [Part]) {
    let profile = config.profile;
    if !profile.keeps_effective_resources() {
        // 2.10 keeps no sizes. These are the ones that its formulas work out when they need them.
        let (calculator, step) = (config.calculator(), &config.cluster.minimum_allocation);
        for part in parts {
            part.guaranteed = calculator.times_up(total, part.absolute_capacity, step);
            part.maximum = calculator.round_down(&total.times(part.absolute_maximum), step);
        }
        return;
    }
    if cluster.is_zero() && !config.has_lost_nodes && !profile.sizes_queues_without_nodes() {
        return;
    }
    if config.root().share(label).is_some() {
        (parts[0].guaranteed, parts[0].maximum) = (total.clone(), total.clone());
    }
    for parent in config.queues.iter().filter(|queue| !queue.children.is_empty()) {
        let family = Family { config, label, total, cluster, parent };
        // Before 3.4 a parent sizes all its children in its own partitions; later each child sizes itself in its own.
        let is_sized = |child: &&Queue| match profile.sizes_queues_in_own_partitions() {
            true => child.share(label).is_some(),
            false => parent.share(label).is_some_and(|share| !share.is_bare),
        };
        let (above, weights) = (parts[parent.id.index()].clone(), super::by_weight(config, parent, label));
        let scale = family.scale(&above);
        for child in config.children(parent).filter(is_sized) {
            let keeps_sizes =
                profile.sizes_queues_in_own_partitions() && child.share(label).is_some_and(|share| share.is_bare);
            if child.is_absolute && !keeps_sizes {
                let bound = family.bound(parts);
                family.size_absolute(child, &mut parts[child.id.index()], &above, scale.as_deref(), bound);
                continue;
            }
            let part = &mut parts[child.id.index()];
            if profile.updates_shares_when_sized() {
                let earlier = child.share(label).map_or(0.0, |share| share.earlier_weight);
                let is_reweighed = child.is_created || child.share(label).is_none_or(|share| !share.is_bare);
                let weight = weights.as_ref().filter(|_| is_reweighed).map_or(earlier, |weight| weight(child));
                part.fractions.place_under(Some(&above), java::max(part.fractions.capacity, weight));
            } else if parent.is_absolute && child.is_created && child.earlier_parts.is_empty() {
                // It is created once its parent has a size.
                part.fractions.place_under(Some(&above), part.fractions.capacity);
            }
            if !keeps_sizes {
                part.size_by_shares(total);
            }
        }
    }
}

struct Family<'a> {
    config: &'a Config,
    label: &'a str,
    total: &'a Resources,
    cluster: &'a Resources,
    parent: &'a Queue,
}

impl Family<'_> {
    /// When absolute children ask for more than the parent has, the ratio that brings each resource to the parent's.
    /// It raises a resource of which they ask for less.
    fn scale(&self, above: &Part) -> Option<Vec<f32>> {
        let children = self.config.children(self.parent);
        let asked = self.config.cluster.types.sum(children.filter_map(|child| child.share(self.label)?.claimed()));
        let is_short = self.config.calculator().compare(self.cluster, &above.guaranteed, &asked).is_lt();
        let ratios = above.guaranteed.iter().zip(asked.iter()).map(|(&has, &asked)| has as f32 / asked.max(1) as f32);
        (is_short && !(self.parent.is_root() && self.total.is_zero())).then(|| ratios.collect())
    }

    /// The most that an absolute child may use. Before 3.4, a parent with no maximum passes on its own parent's.
    fn bound(&self, parts: &[Part]) -> Resources {
        let ceiling = self.parent.share(self.label).and_then(|share| share.ceiling.as_ref());
        match (self.config.profile.bounds_absolute_child_by_parent(), ceiling, self.parent.parent) {
            (false, _, None) => self.total,
            (_, Some(ceiling), _) => &ceiling.value,
            (false, None, Some(grandparent)) => &parts[grandparent.index()].maximum,
            (true, None, _) => &parts[self.parent.id.index()].maximum,
        }
        .clone()
    }

    fn size_absolute(&self, child: &Queue, part: &mut Part, above: &Part, scale: Option<&[f32]>, bound: Resources) {
        let share = child.share(self.label);
        part.guaranteed = self.config.cluster.types.zero();
        if let Some(asked) = share.and_then(Share::claimed) {
            let scaled = |ratios: &[f32]| {
                asked.iter().zip(ratios).map(|(&amount, ratio)| (amount as f32 * ratio) as i64).collect()
            };
            part.guaranteed = scale.map_or_else(|| asked.clone(), scaled);
        }
        part.maximum = match share.and_then(|share| share.ceiling.as_ref()) {
            Some(ceiling) => self.config.calculator().least(self.total, &ceiling.value, &bound),
            None => bound,
        };
        part.derive_shares(self.config, self.cluster, above);
        part.absolute_capacity = part.capacity * above.absolute_capacity;
        part.absolute_maximum = part.maximum_capacity * above.absolute_maximum;
    }
}
