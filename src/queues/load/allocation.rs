//! The largest container that a queue grants.

use crate::diagnostic::words::quoted;
use crate::diagnostic::{Finding, Refusal};
use crate::hadoop::{MEMORY, ResourceTypes, Resources, VCORES, java, keys, units};
use crate::queues::reader::{At, SettingsReader};
use crate::queues::{Cluster, Origin, Queue, Sourced};
use crate::settings::{QueuePath, Value};

pub fn read(
    reader: &mut SettingsReader,
    cluster: &Cluster,
    path: QueuePath,
    parent: Option<&Queue>,
) -> Vec<Sourced<i64>> {
    let mut allocation: Vec<_> = cluster.maximum_allocation.iter().map(|most| most.widened()).collect();
    if let Some(parent) = parent
        && parent.maximum_allocation != allocation
        && reader.profile.inherits_maximum_allocation()
    {
        allocation = parent.maximum_allocation.iter().map(|most| most.inherited(parent.id)).collect();
    }
    let at = At::Queue(path);
    if let Some(value) = reader.value(&keys::ALLOCATION, at).filter(|value| !value.text.is_empty()) {
        // This key replaces every resource, so one that it leaves out becomes 0.
        if let Some(amounts) = parse(reader, &value, &cluster.types) {
            allocation = amounts.iter().map(|&amount| Sourced::new(amount, value.property)).collect();
        }
    } else {
        for (resource, key) in [(MEMORY, &keys::ALLOCATION_MB), (VCORES, &keys::ALLOCATION_VCORES)] {
            let own = reader.integer(key, at);
            if own.value != -1 {
                allocation[resource] = own.map(i64::from);
            }
        }
    }
    for (resource, (own, most)) in allocation.iter().zip(&cluster.maximum_allocation).enumerate() {
        if own.is_own() && own.value > most.value {
            let key = match resource {
                MEMORY => keys::MAXIMUM_MB.global(),
                VCORES => keys::MAXIMUM_VCORES.global(),
                _ => keys::RESOURCE_MAXIMUM.name.replace("<name>", &cluster.types.names()[resource]),
            };
            let [asked, allowed] = [own, most].map(|amount| cluster.types.exact(resource, amount.value));
            let message = format!("{path} allows containers of {asked}, but the cluster's maximum is {allowed}");
            let finding = Finding::refusal(Refusal::MaximumAllocation, message)
                .at(reader.settings, own.origin, "the queue's maximum")
                .at(reader.settings, most.origin, &key)
                .help(format!("lower it to {allowed} or less, or raise {key} in yarn-site.xml"))
                .assuming_default(reader.settings, most.origin, &key);
            reader.refuse([own.origin, most.origin], finding);
        }
    }
    allocation
}

/// A list such as `memory-mb=8g,vcores=4`. Its grammar is not that of capacities: here `g` and `G` are both binary.
fn parse(reader: &mut SettingsReader, value: &Value, types: &ResourceTypes) -> Option<Resources> {
    let mut amounts = types.zero();
    for item in java::split(java::trim(&value.text), ',').map(java::trim) {
        let Some((name, amount)) = pair(item) else {
            let help = "write it as memory-mb=8192,vcores=4, without brackets; memory may take the unit M or G";
            let fault = format!("in which {} is not a resource and a whole amount", quoted(item));
            reader.refuse_value(value, Refusal::InvalidResources, &fault, help);
            return None;
        };
        let name = if ["gpu", "fpga"].contains(&name) { &format!("yarn.io/{name}") } else { name };
        let Some(resource) = types.index(name) else {
            let fault = format!("but the cluster has no resource {}", quoted(name));
            let finding = reader
                .about(value, Refusal::InvalidResources, &fault)
                .help(format!("take it out, or declare it in {}", keys::RESOURCE_TYPES.name))
                .assuming_default(reader.settings, Origin::Default, keys::RESOURCE_TYPES.name);
            reader.refuse_property(value.property, finding);
            return None;
        };
        amounts[resource] = if resource == VCORES { amount.min(i32::MAX.into()) } else { amount };
    }
    Some(amounts)
}

fn pair(item: &str) -> Option<(&str, i64)> {
    let (name, text) = item.split_once('=').filter(|(name, _)| !name.is_empty())?;
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = text.strip_suffix(rest)?.parse().ok()?;
    let unit = match rest.strip_prefix(|c: char| c.is_ascii_whitespace()).unwrap_or(rest) {
        "m" | "M" => "Mi",
        "g" | "G" => "Gi",
        "" => "",
        _ => return None,
    };
    // Under the name `memory`, a bare number is bytes.
    let converts = name == "memory" || name == "memory-mb" && !unit.is_empty();
    Some((name, if converts { units::to_mebibytes(number, unit)? } else { number }))
}
