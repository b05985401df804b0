//! Whether a parent's children fit it, in legacy mode. A start and a refresh both ask these conditions.
//!
//! Nothing here is worded. `modes` and `sums` report the faults of a start, and `refreshed_children` those of a
//! refresh.
//!
//! Hadoop: `AbstractParentQueue.setChildQueues`.

use crate::hadoop::{Partition, Profile, Resources};
use crate::queues::reader::SettingsReader;
use crate::queues::{Capacity, Config, Mode, Queue, Share};

/// How far the sum of 32-bit fractions may be from 1.
pub const TOLERANCE: f32 = 0.0005;

/// The modes that Hadoop finds among some capacities.
#[derive(Clone, Copy, Default)]
pub struct Modes {
    percentage: bool,
    weight: bool,
    absolute: bool,
}

impl Modes {
    /// Hadoop: `AbstractParentQueue.getCapacityConfigurationTypeForQueues`.
    fn among<'c>(profile: Profile, parent: &Queue, queues: impl Iterator<Item = &'c Queue>) -> Self {
        let mut modes = Self::default();
        for (_, Share { capacity, .. }) in shares_of(parent, queues) {
            modes.percentage |= capacity.percent > 0.0;
            modes.weight |= capacity.weight.is_some();
            if capacity.resources.is_some() || capacity.in_brackets && profile.brackets_make_sibling_absolute() {
                modes.absolute = true;
                // An absolute capacity makes Hadoop forget the percentages before it, so the order of siblings matters
                // (`load/mixed-absolute-sibling-listed-last`).
                modes.percentage = false;
            }
        }
        modes
    }

    pub fn has(self, mode: Mode) -> bool {
        match mode {
            Mode::Percentage => self.percentage,
            Mode::Weight => self.weight,
            Mode::Absolute => self.absolute,
        }
    }

    pub fn all(self) -> impl Iterator<Item = Mode> {
        [Mode::Percentage, Mode::Weight, Mode::Absolute].into_iter().filter(move |&mode| self.has(mode))
    }

    /// Capacities that are all 0 count as percentages too.
    fn are_percentages(self) -> bool {
        !self.weight && !self.absolute
    }
}

/// The shares that `queues` have in the partitions of `parent`. Hadoop looks at no others.
pub fn shares_of<'c>(
    parent: &Queue,
    queues: impl Iterator<Item = &'c Queue>,
) -> impl Iterator<Item = (&'c Queue, &'c Share)> {
    queues.flat_map(|queue| parent.shares.iter().filter_map(move |share| Some((queue, queue.share(&share.label)?))))
}

/// What is wrong with the children's percentages in one partition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SumFault {
    NotWhole,
    /// They have some, and the parent has nothing to hand out.
    ZeroParent,
}

/// A parent with the modes of its own capacities and of its children's.
#[derive(Clone, Copy)]
pub struct FamilyModes<'c> {
    parent: &'c Queue,
    pub own: Modes,
    pub children: Modes,
}

impl<'c> FamilyModes<'c> {
    pub fn of<'q>(profile: Profile, parent: &'c Queue, children: impl Iterator<Item = &'q Queue>) -> Self {
        let own = Modes::among(profile, parent, [parent].into_iter());
        Self { parent, own, children: Modes::among(profile, parent, children) }
    }

    pub fn children_are_mixed(self) -> bool {
        self.children.all().count() > 1
    }

    pub fn own_partitions_are_mixed(self) -> bool {
        !self.parent.is_root() && self.own.all().count() > 1
    }

    /// Below root, a parent and its children are all absolute or none is.
    pub fn levels_differ(self) -> bool {
        !self.parent.is_root() && self.own.absolute != self.children.absolute
    }

    /// Whether the children's absolute resources are held against the parent's.
    pub fn adds_up_resources(self) -> bool {
        [self.own, self.children].iter().any(|modes| modes.absolute && !modes.weight)
    }

    /// `own` is the parent's fraction in a partition, and `sum` its children's. They may add up to 0 under a parent
    /// that has nothing, has a weight, or says that it allows that.
    pub fn sum_fault(self, own: f32, sum: f32) -> Option<SumFault> {
        let is_strict = self.own.are_percentages() && !self.parent.allows_zero_sum;
        if !self.children.are_percentages() {
            None
        } else if is_off(sum) {
            (sum.abs() > TOLERANCE || is_strict && own.abs() > TOLERANCE).then_some(SumFault::NotWhole)
        } else {
            (is_strict && own == 0.0).then_some(SumFault::ZeroParent)
        }
    }
}

/// As [`FamilyModes::sum_fault`], on a release that does not compare modes.
pub fn sum_fault_without_modes(config: &Config, parent: &Queue, own: f32, sum: f32) -> Option<SumFault> {
    // One absolute child in the default partition switches the sums off in every partition.
    let is_absolute =
        |child: &Queue| child.share(Partition::DEFAULT).is_some_and(|share| share.capacity.resources.is_some());
    if is_off(sum) && own > 0.0 && !config.children(parent).any(is_absolute) {
        Some(SumFault::NotWhole)
    } else {
        (own == 0.0 && sum > 0.0).then_some(SumFault::ZeroParent)
    }
}

/// Added in 32-bit floats and in this order, as Hadoop does, since the last bit decides at the tolerance.
pub fn sum<'c>(capacities: impl Iterator<Item = &'c Capacity>) -> f32 {
    capacities.fold(0.0, |sum, capacity| sum + capacity.fraction())
}

fn is_off(sum: f32) -> bool {
    (1.0 - sum).abs() > TOLERANCE
}

/// Children whose absolute resources come to more than their parent's.
pub struct Overclaim<'c> {
    pub own: &'c Resources,
    pub sum: Resources,
    /// The first resource of which they claim too much.
    pub resource: usize,
}

/// `share` is the parent's in one partition, and `children` are its children's capacities there.
pub fn overclaim<'c, 'q>(
    reader: &SettingsReader,
    config: &Config,
    share: &'c Share,
    children: impl Iterator<Item = &'q Capacity>,
) -> Option<Overclaim<'c>> {
    let own = share.capacity.resources.as_deref()?;
    let sum = config.cluster.types.sum(children.filter_map(|capacity| capacity.resources.as_deref()));
    let resource = excess(reader, config, Some(&share.label), [&sum, own])?;
    Some(Overclaim { own, sum, resource })
}

/// If the calculator finds `amount` larger than `bound`, this is the first resource in which it is. The dominant
/// calculator compares their shares of `partition` (`refresh/absolute-sum-is-weighed-within-its-partition`), or without
/// one of the cluster. At the start no node has registered, so it can judge otherwise than in a refresh.
pub fn excess(
    reader: &SettingsReader,
    config: &Config,
    partition: Option<&Partition>,
    [amount, bound]: [&Resources; 2],
) -> Option<usize> {
    let totals = reader.running.iter().flat_map(|running| &running.totals);
    let counted = totals.filter(|(label, _)| partition.is_none_or(|it| *label == it));
    let whole = config.cluster.types.sum(counted.map(|(_, total)| total));
    let is_more = config.calculator().compare(&whole, amount, bound).is_gt();
    (0..amount.kinds()).find(|&resource| is_more && amount[resource] > bound[resource])
}
