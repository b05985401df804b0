use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "namesake-stops-preemption",
    severity: Severity::Warning,
    summary: "A leaf has the same short name as another queue, which makes rounds of preemption fail.",
    why: "With intra-queue or balancing preemption on, Hadoop looks up the queue of each chosen container by its short \
          name. If that is ambiguous, the round ends in an exception, and nothing is preempted anywhere.",
    example: Example {
        given: &[
            "site yarn.resourcemanager.scheduler.monitor.enable=true",
            "root.etl.queues=eu,us",
            "root.etl.eu.capacity=50",
            "root.etl.eu.queues=day,night",
            "root.etl.eu.day.capacity=50",
            "root.etl.eu.night.capacity=50",
            "root.etl.us.capacity=50",
            "root.etl.us.queues=day,night",
            "root.etl.us.day.capacity=50",
            "root.etl.us.night.capacity=50",
        ],
        bad: &["site yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled=true"],
        good: &["site yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled=false"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let config = cx.config;
    if !config.cluster.preemption.value || !config.profile.has_full_paths() || config.has_distinct_names() {
        return;
    }
    let Some(preemption) = queues::Tuning::read(cx.settings, config.profile).preemption else { return };
    let switch = match (preemption.within_queues, preemption.balance_wait) {
        (true, _) => &keys::INTRA_PREEMPTION,
        (_, Some(_)) => &keys::BALANCE,
        _ => return,
    };
    let is_hit = |queue: &&Queue| {
        queue.is_leaf() && config.has_ambiguous_short_name(queue) && !config.preemption_disabled(queue)
    };
    let leaves: Vec<&Queue> = config.queues.iter().filter(is_hit).collect();
    let Some(first) = leaves.first().filter(|_| !preemption.observes_only) else { return };
    let paths = words::list(leaves.iter().map(|leaf| &leaf.path), "or");
    let finding = RULE
        .finding(format!("preemption fails for the whole cluster whenever it would take from {paths}"))
        .help(format!("give each a name that no other queue has, or switch {} off", switch.name))
        .queue(&first.path);
    found.push(
        leaves.iter().fold(finding, |finding, leaf| finding.at_listing(cx.settings, config, leaf, "not the only one")),
    );
}
