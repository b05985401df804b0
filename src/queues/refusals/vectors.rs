//! Capacity vectors on which Hadoop's first sizing fails.

use crate::diagnostic::{Finding, Refusal};
use crate::hadoop::keys;
use crate::queues::reader::SettingsReader;
use crate::queues::{Config, Mode, Origin, QueueKind, Vector};

pub fn check(reader: &mut SettingsReader, config: &Config) {
    let settings = reader.settings;
    for queue in config.queues.iter().filter(|queue| !config.cluster.legacy_mode && queue.kind.value != QueueKind::Plan)
    {
        for share in &queue.shares {
            let is_sized = share.capacity.vector.is_some()
                && config.parent(queue).is_some_and(|parent| parent.share(&share.label).is_some());
            if is_sized && share.maximum.amounts().iter().any(|amount| amount.mode() == Mode::Weight) {
                let finding =
                    Finding::refusal(Refusal::WeightedMaximum, format!("the maximum of {} holds a weight", queue.path))
                        .at(settings, share.maximum.origin, "a maximum cannot be a weight")
                        .help("write each resource's maximum as a percentage or an amount");
                reader.refuse([share.maximum.origin], finding);
            }
            // Only a parent's own vector is looked up in the cluster's resources, as it shares them out.
            if let (Some(name), false, QueueKind::Parent) = (
                share.capacity.vector.as_ref().and_then(Vector::stray_resource),
                queue.children.is_empty(),
                queue.kind.value,
            ) {
                let message =
                    format!("the capacity of {} names {name}, but the cluster has no such resource", queue.path);
                let finding = Finding::refusal(Refusal::InvalidResources, message)
                    .at_item(settings, share.capacity.origin, name, "not declared")
                    .help(format!("take it out, or declare it in {}", keys::RESOURCE_TYPES.name))
                    .assuming_default(settings, Origin::Default, keys::RESOURCE_TYPES.name);
                reader.refuse([share.capacity.origin], finding);
            }
        }
    }
}
