use super::prelude::*;
use crate::hadoop::Partition;

pub static RULE: Rule = Rule {
    name: "policy-capacity",
    severity: Severity::Warning,
    summary: "A queue's guarantee is outside the bounds in `capsched.toml`.",
    why: "The bounds are in percent of the default partition, so they also apply to weights and absolute resources. If \
          a queue's share cannot be worked out because no nodes are given, the finding is a note.",
    example: Example {
        given: &["toml [[policy.queues]]", "toml match = \"root.*\"", "toml max-capacity = 50"],
        bad: &[],
        good: &["root.default.capacity=50", "root.etl.capacity=50"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for (queue, demand) in
        cx.policy.demands(cx.config).filter(|(_, demand)| demand.min_capacity.or(demand.max_capacity).is_some())
    {
        let share = cx.shares_of(queue).map(|sizing| sizing.part(queue, Partition::DEFAULT).absolute_capacity);
        let has = |share| format!("{} is guaranteed {} of the cluster, but policy", queue.path, percent(share));
        let (finding, help) = match (share, demand.min_capacity, demand.max_capacity) {
            (None, ..) => (
                RULE.finding(format!("the share of {} cannot be held to policy without the nodes", queue.path))
                    .note_if(true),
                "give the nodes",
            ),
            (Some(share), Some(least), _) if share * 100.0 < least - 1e-3 => {
                (RULE.finding(format!("{} asks for at least {least}%", has(share))), "raise its capacity")
            }
            (Some(share), _, Some(most)) if share * 100.0 > most + 1e-3 => {
                (RULE.finding(format!("{} allows at most {most}%", has(share))), "lower its capacity")
            }
            _ => continue,
        };
        found.push(finding.at_queue(cx.settings, cx.config, queue, "its capacity").help(help));
    }
}
