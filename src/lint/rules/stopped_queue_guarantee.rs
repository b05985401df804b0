use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "stopped-queue-guarantee",
    severity: Severity::Note,
    summary: "A stopped queue still holds a guarantee.",
    why: "Its siblings' application limits and user limits stay as small as if it were in use. That is \
          intended while it drains.",
    example: Example {
        given: &["root.etl.state=STOPPED"],
        bad: &[],
        good: &["root.default.capacity=100", "root.etl.capacity=0"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let is_stopped = |queue: &Queue| queue.state.value == State::Stopped;
    let busy_parents: BTreeSet<QueueId> =
        cx.config.queues.iter().filter(|it| !is_stopped(it)).filter_map(|it| it.parent).collect();
    for queue in cx.config.queues.iter().filter(|queue| is_stopped(queue)) {
        let has_running_sibling =
            cx.config.parent(queue).is_some_and(|it| !is_stopped(it) && busy_parents.contains(&it.id));
        if let Some(share) = queue.shares.iter().find(|share| has_running_sibling && share.capacity.is_some()) {
            let finding = RULE
                .finding(format!("{} is STOPPED, but keeps its capacity of {}", queue.path, share.capacity.text))
                .at(cx.settings, share.capacity.origin, "held back from its siblings")
                .at(cx.settings, queue.state.origin, "stopped");
            found.push(finding.help("once it has drained, give its capacity to the running queues"));
        }
    }
}
