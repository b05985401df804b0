use crate::diagnostic::{Finding, Severity};
use crate::lint::{Context, Rule};
use crate::queues::{self, Kind, Queue, Share};

pub static RULE: Rule = Rule {
    name: "maximum-below-capacity",
    severity: Severity::Warning,
    summary: "A queue's maximum is below its capacity, in a way that this release accepts.",
    check,
};

/// Shares that are meant to be equal can differ by this much after 32-bit arithmetic.
const ROUNDING: f32 = 1e-5;

fn check(context: &Context, findings: &mut Vec<Finding>) {
    let config = context.config;
    for label in config.partitions() {
        let written = queues::as_configured(config, label);
        // Vectors are cut to their maximum as they are sized, so only what is written shows the fault.
        let part = |queue: &Queue| if config.cluster.legacy_mode { context.nominal.part(queue, label) } else { &written[queue.id.index()] };
        for (queue, share) in config.queues.iter().filter_map(|queue| Some((queue, queue.share(label)?))) {
            let is_short = part(queue).absolute_capacity > part(queue).absolute_maximum + ROUNDING;
            let finding = if share.capacity.resources.is_some() {
                absolute(context, queue, share)
            } else if is_short && queue.kind.value != Kind::Unbooked && !config.release.refuses_maximum_below_capacity() {
                queues::below_capacity(context.settings, &queue.path, share, part(queue), config.parent(queue).map(part))
            } else {
                None
            };
            // Where Hadoop refuses it, the error already says so.
            let is_new = |new: &Finding| !findings.iter().any(|old| old.rule == RULE.name && old.property == new.property);
            if let Some(finding) = finding.filter(is_new) {
                let message = format!("{}, so it can never use all of its guarantee", finding.message);
                findings.push(Finding { severity: RULE.severity, message, ..finding }.queue(&queue.path));
            }
        }
    }
}

/// Before any node registers, the dominant calculator cannot order amounts that are each larger in some resource.
fn absolute(context: &Context, queue: &Queue, share: &Share) -> Option<Finding> {
    let (capacity, ceiling) = (share.capacity.resources.as_ref()?, share.ceiling.as_ref()?);
    let resource = (0..context.config.calculator().counted(capacity)).find(|&resource| capacity[resource] > ceiling.value[resource])?;
    queues::resource_below_capacity(context.settings, context.config, queue, share, resource)
}
