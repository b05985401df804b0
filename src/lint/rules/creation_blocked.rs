use super::prelude::*;
use crate::hadoop::Partition;

pub static RULE: Rule = Rule {
    name: "creation-blocked",
    severity: Severity::Warning,
    summary: "A flexible parent (`auto-queue-creation-v2`) has children whose capacities are not weights.",
    why: "In legacy mode, such a parent creates no queue. The submission is rejected as if its queue were unknown.",
    example: Example {
        given: &["root.etl.auto-queue-creation-v2.enabled=true", "root.etl.queues=daily"],
        bad: &["root.etl.daily.capacity=100"],
        good: &["root.etl.daily.capacity=1w"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for parent in cx.config.queues.iter().filter(|queue| queue.flexible.value && cx.config.cluster.legacy_mode) {
        let capacities =
            || cx.config.children(parent).filter_map(|child| Some(&child.share(Partition::DEFAULT)?.capacity));
        if !parent.children.is_empty() && capacities().all(|capacity| capacity.weight.is_none()) {
            let finding = RULE
                .finding(format!("{} creates no queues, since its children do not have weights", parent.path))
                .at(cx.settings, parent.flexible.origin, "has no effect")
                .help("write the children's capacities as weights, such as 3w");
            found.push(
                capacities()
                    .fold(finding, |finding, capacity| finding.at(cx.settings, capacity.origin, "not a weight")),
            );
        }
    }
}
