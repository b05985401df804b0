use super::prelude::*;
use crate::hadoop::Partition;

pub static RULE: Rule = Rule {
    name: "creation-blocked",
    severity: Severity::Warning,
    summary: "A flexible parent has children that are not weighted.",
    why: "In legacy mode it then creates no queue, and the submission is rejected as one to an unknown queue.",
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
