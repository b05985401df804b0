//! How much a queue can come to hold, as its ancestors hand down what the other queues leave.

use super::{Config, Sizing};
use crate::hadoop::{Calculator, Resources};

#[derive(Clone, Debug)]
pub struct ResourceLimits {
    calculator: Calculator,
    cluster: Resources,
    step: Resources,
    /// From 3.4 a parent holds what it hands down to its own maximum; before, to each child's.
    by_parent: bool,
}

impl ResourceLimits {
    pub fn new(config: &Config, sizing: &Sizing) -> Self {
        Self {
            calculator: config.calculator(),
            cluster: sizing.cluster.clone(),
            step: config.cluster.minimum_allocation.clone(),
            by_parent: config.profile.caps_child_limit_by_parent(),
        }
    }

    /// Rounds down to whole containers.
    #[inline(always)]
    pub fn whole(&self, amounts: &Resources) -> Resources {
        self.calculator.round_down(amounts, &self.step)
    }

    /// What a parent shares among its children, of the `limit` that it was handed.
    #[inline(always)]
    pub fn shared(&self, limit: &Resources, maximum: &Resources) -> Resources {
        self.calculator.least(&self.cluster, limit, if self.by_parent { maximum } else { limit })
    }

    /// A child's limit is what it holds, and the `free` part of its parent's limit. `maximum` is the child's, in whole
    /// containers.
    ///
    /// Hadoop: `AbstractParentQueue.getResourceLimitsOfChild`.
    #[inline(always)]
    pub fn of_child(&self, free: &Resources, used: &Resources, maximum: &Resources) -> Resources {
        let limit = free.plus(used);
        self.whole(&if self.by_parent { limit } else { self.calculator.least(&self.cluster, &limit, maximum) })
    }

    /// The amount of which a leaf's AM limit is a percentage, given the `limit` that it was handed. `maximum` is the
    /// leaf's in the default partition, in whole containers, whichever partition `limit` is for.
    ///
    /// Hadoop: `AbstractLeafQueue.setQueueResourceLimitsInfo`.
    #[inline(always)]
    pub fn of_leaf(&self, limit: &Resources, maximum: &Resources) -> Resources {
        self.calculator.least(&self.cluster, maximum, limit)
    }
}
