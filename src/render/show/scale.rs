//! Words for amounts: sizes where the nodes are known, and shares of the partition where they are not.

use crate::diagnostic::words::{self, decimal};
use crate::hadoop::{MEMORY, Resources, VCORES};
use crate::queues::{Config, Sizing};

/// On the nominal cluster, an amount below this is one that the file spells out, and a larger one is a share.
const LEAST_SHARE: i64 = Sizing::NOMINAL >> 20;

#[derive(Clone, Copy)]
pub struct Scale<'a> {
    pub config: &'a Config,
    pub sizing: &'a Sizing,
    pub has_nodes: bool,
}

impl Scale<'_> {
    pub fn is_share(self, amount: i64) -> bool {
        !self.has_nodes && amount.abs() >= LEAST_SHARE
    }

    pub fn one(self, resource: usize, amount: i64) -> String {
        match resource {
            _ if self.is_share(amount) => format!("{}%", decimal(amount as f64 * 100.0 / Sizing::NOMINAL as f64, 2)),
            _ if amount == 0 && !self.has_nodes => "0".to_owned(),
            MEMORY => words::memory(amount),
            VCORES => format!("{amount} vc"),
            _ => format!("{amount} {}", self.short_name(resource)),
        }
    }

    fn short_name(&self, resource: usize) -> &str {
        let name = &self.config.cluster.types.names()[resource];
        name.rsplit('/').next().unwrap_or(name)
    }

    /// Each resource that the calculator counts. One share stands for all when they are the same.
    pub fn each(self, amounts: &Resources) -> Vec<String> {
        let counted = &amounts[..self.config.calculator().counted(amounts)];
        let all: Vec<String> =
            counted.iter().enumerate().map(|(resource, &amount)| self.one(resource, amount)).collect();
        if all.iter().all(|text| *text == all[MEMORY]) {
            return all[..1].to_vec();
        }
        let named = |(resource, text): (usize, String)| match resource {
            _ if resource == MEMORY || text.contains(' ') => text,
            VCORES => text + " vc",
            _ => format!("{text} {}", self.short_name(resource)),
        };
        all.into_iter().enumerate().map(named).collect()
    }

    pub fn inline(self, amounts: &Resources) -> String {
        self.each(amounts).join(", ")
    }
}
