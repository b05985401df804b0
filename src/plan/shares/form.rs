//! Capacities as numbers that can be shared out, whichever form they are written in.

use super::text;
use crate::error::ShareError;
use crate::hadoop::{Partition, Resources, java};
use crate::queues::{Config, Mode, Queue};

/// How a parent's children write their capacities.
pub struct Form {
    pub mode: Mode,
    /// What they share: one number, or one for each resource.
    pub wholes: Vec<f64>,
}

impl Form {
    pub fn of(
        config: &Config,
        parent: &Queue,
        label: &Partition,
        total: Option<&Resources>,
    ) -> Result<Self, ShareError> {
        let capacities = || config.children(parent).filter_map(|child| child.share(label)).map(|share| &share.capacity);
        let mut modes: Vec<Mode> = capacities().filter(|it| it.is_some()).map(|it| it.mode()).collect();
        modes.dedup();
        if modes.len() > 1
            || capacities().any(|it| {
                it.is_vector_only() && it.weight.is_none() || it.resources.is_some() && it.text.contains(['%', 'w'])
            })
        {
            return Err(ShareError::MixedForms { parent: parent.path.clone() });
        }
        let mode = modes.first().copied().unwrap_or(if parent.is_absolute { Mode::Absolute } else { Mode::Percentage });
        let mut form = Self {
            mode,
            wholes: vec![100.0; if mode == Mode::Absolute { config.cluster.types.names().len() } else { 1 }],
        };
        let sum = |resource| config.children(parent).map(|child| form.amounts(child, label)[resource]).sum::<f64>();
        let of_nodes = total
            .filter(|total| parent.is_root() && !total.is_zero())
            .map(|it| it.iter().map(|&it| it as f64).collect());
        let own = of_nodes.unwrap_or_else(|| form.amounts(parent, label));
        form.wholes = match mode {
            Mode::Percentage => return Ok(form),
            Mode::Absolute if own.iter().any(|&amount| amount > 0.0) => own,
            _ => (0..form.wholes.len()).map(sum).collect(),
        };
        Ok(form)
    }

    pub fn amounts(&self, queue: &Queue, label: &Partition) -> Vec<f64> {
        let capacity = queue.share(label).map(|share| &share.capacity);
        let amounts = capacity.and_then(|capacity| match self.mode {
            Mode::Percentage => Some(vec![capacity.written_percent()]),
            Mode::Weight => Some(vec![java::widened(capacity.weight?)]),
            Mode::Absolute => Some(capacity.resources.as_ref()?.iter().map(|&amount| amount as f64).collect()),
        });
        amounts.unwrap_or_else(|| vec![0.0; self.wholes.len()])
    }

    /// Weights are often small, so they get more decimals.
    pub fn per_unit(&self) -> f64 {
        match self.mode {
            Mode::Percentage => 100.0,
            Mode::Weight => 10_000.0,
            Mode::Absolute => 1.0,
        }
    }

    pub fn rounded(&self, amount: f64) -> f64 {
        if self.mode == Mode::Absolute { amount.round() } else { amount }
    }

    pub fn text(&self, config: &Config, amounts: &[f64]) -> String {
        let items =
            config.cluster.types.names().iter().zip(amounts).enumerate().filter(|&(at, (_, &it))| at < 2 || it > 0.0);
        match self.mode {
            Mode::Percentage => text(amounts[0]),
            Mode::Weight => text(amounts[0]) + "w",
            Mode::Absolute => format!(
                "[{}]",
                items.map(|(_, (name, amount))| format!("{name}={amount}")).collect::<Vec<_>>().join(",")
            ),
        }
    }
}
