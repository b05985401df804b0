//! What MRS does not allow in a tenant's settings.

use std::collections::BTreeMap;

use crate::diagnostic::{Finding, Refusal};
use crate::hadoop::{OwnedPartition, Partition};
use crate::queues::reader::SettingsReader;
use crate::queues::{Config, Origin, Queue, Sourced};

/// Returns whether it refused anything. If so, the labels that are derived from the pools mean nothing, and no other
/// check should run.
pub fn check(reader: &mut SettingsReader, config: &Config) -> bool {
    let settings = reader.settings;
    let before = reader.findings.len();
    let mut owners = BTreeMap::<&Partition, (&Queue, Origin)>::new();
    for (queue, tenant) in config.queues.iter().filter_map(|queue| Some((queue, queue.tenant.as_ref()?))) {
        let above = config.lineage(queue).skip(1).find_map(|it| it.tenant.as_ref()?.bound_pool());
        let mut bound: Option<&Sourced<OwnedPartition>> = above;
        for pool in tenant.pools().into_iter().filter(|pool| pool.is_own() && !pool.value.is_default()) {
            let (owner, named) = *owners.entry(&pool.value).or_insert((queue, pool.origin));
            let first = *bound.get_or_insert(pool);
            let (message, other, help) = if first.value != pool.value {
                let message = format!("{} is bound to the pools {} and {}", queue.path, first.value, pool.value);
                (message, first.origin, "keep one pool other than the default")
            } else if config.lineage(queue).all(|it| it.id != owner.id) {
                let message = format!("the pool {} is bound to both {} and {}", pool.value, owner.path, queue.path);
                (message, named, "give each its own pool, or bind it to a parent of both")
            } else {
                continue;
            };
            let finding = Finding::refusal(Refusal::TenantPool, message).at(settings, pool.origin, "bound here");
            reader.refuse([], finding.at(settings, other, "and here").help(help));
        }
        for switch in tenant.crossings().into_iter().filter(|switch| switch.value && queue.path == "root.default") {
            let finding = Finding::refusal(Refusal::TenantCrossPool, "root.default may not schedule across pools");
            reader.refuse(
                [],
                finding
                    .at(settings, switch.origin, "switched on")
                    .help("delete this, and use another queue for such work"),
            );
        }
    }
    reader.findings.len() > before
}
