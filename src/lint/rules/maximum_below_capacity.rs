use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "maximum-below-capacity",
    severity: Severity::Warning,
    summary: "A queue's maximum is below its capacity, in a way that this release accepts.",
    why: "The queue can never use all of its guarantee, and no other queue is guaranteed the rest. Before 3.4 \
          Hadoop refuses it. On a stopped queue it is a note.",
    example: Example { given: &[], bad: &["root.etl.maximum-capacity=50"], good: &["root.etl.maximum-capacity=80"] },
    needs: Needs::Queues,
    check,
};

/// Shares that are meant to be equal can differ by this much after 32-bit arithmetic.
const ROUNDING: f32 = 1e-5;

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let config = cx.config;
    for label in config.partitions() {
        // Vectors are cut to their maximum as they are sized, so only what is written shows the fault.
        let written = (!config.cluster.legacy_mode).then(|| queues::as_configured(config, label));
        let part = |queue: &Queue| {
            written.as_ref().map_or_else(|| &cx.nominal.part(queue, label).fractions, |all| &all[queue.id.index()])
        };
        for (queue, share) in config.queues.iter().filter_map(|queue| Some((queue, queue.share(label)?))) {
            let is_short = part(queue).absolute_capacity > part(queue).absolute_maximum + ROUNDING;
            let finding = if share.capacity.resources.is_some() {
                absolute(cx, queue, share)
            } else if is_short
                && queue.kind.value != QueueKind::Unbooked
                && !config.profile.refuses_maximum_below_capacity()
            {
                queues::below_capacity(cx.settings, &queue.path, share, part(queue), config.parent(queue).map(part))
            } else {
                None
            };
            if let Some(finding) = finding {
                let message = format!("{}, so it can never use all of its guarantee", finding.message);
                found.push(
                    Finding { severity: RULE.severity, message, ..finding }
                        .queue(&queue.path)
                        .note_if(cx.is_closed(queue)),
                );
            }
        }
    }
}

/// Before any node registers, the dominant calculator cannot order amounts that are each larger in some resource.
fn absolute(cx: &Context, queue: &Queue, share: &Share) -> Option<Finding> {
    let capacity = share.capacity.resources.as_ref()?;
    let ceiling = share.ceiling.as_ref()?;
    let resource =
        (0..cx.config.calculator().counted(capacity)).find(|&resource| capacity[resource] > ceiling.value[resource])?;
    queues::resource_below_capacity(cx.settings, cx.config, queue, share, resource)
}
