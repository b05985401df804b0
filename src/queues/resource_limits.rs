//! How much a queue can come to hold, as its ancestors hand down what the other queues leave.

use super::{Config, Sizing};
use crate::hadoop::{Any, Calculator, Resources, Shape};

#[derive(Clone, Debug)]
pub struct ResourceLimits<S = Any> {
    calculator: Calculator,
    cluster: Resources<S>,
    step: Resources<S>,
    /// From 3.4 a parent holds what it hands down to its own maximum; before, to each child's.
    by_parent: bool,
}

impl<S: Shape> ResourceLimits<S> {
    pub fn new(config: &Config, sizing: &Sizing) -> Self {
        Self {
            calculator: config.calculator(),
            cluster: sizing.cluster.cast(),
            step: config.cluster.minimum_allocation.cast(),
            by_parent: config.release.queues_size_themselves(),
        }
    }

    /// In whole containers.
    #[inline(always)]
    pub fn whole(&self, amounts: &Resources<S>) -> Resources<S> {
        self.calculator.round_down(amounts, &self.step)
    }

    /// What a parent shares among its children, of the `limit` that it was handed.
    #[inline(always)]
    pub fn shared(&self, limit: &Resources<S>, maximum: &Resources<S>) -> Resources<S> {
        self.calculator.least(&self.cluster, limit, if self.by_parent { maximum } else { limit })
    }

    /// A child's limit, while its parent has `free` left. Here and below, the maximum is in whole containers.
    ///
    /// Hadoop: `AbstractParentQueue.getResourceLimitsOfChild`.
    #[inline(always)]
    pub fn of_child(&self, free: &Resources<S>, used: &Resources<S>, maximum: &Resources<S>) -> Resources<S> {
        let limit = free.plus(used);
        self.whole(&if self.by_parent { limit } else { self.calculator.least(&self.cluster, &limit, maximum) })
    }

    /// What a leaf's AM limit is a percentage of. It takes the default partition's maximum, whichever `limit` is of.
    ///
    /// Hadoop: `AbstractLeafQueue.setQueueResourceLimitsInfo`.
    #[inline(always)]
    pub fn of_leaf(&self, limit: &Resources<S>, maximum: &Resources<S>) -> Resources<S> {
        self.calculator.least(&self.cluster, maximum, limit)
    }
}
