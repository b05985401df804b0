use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "policy-unmatched",
    severity: Severity::Note,
    summary: "A `[[policy.queues]]` in `capsched.toml` matches no queue.",
    why: "It then holds nothing to its demands, as happens after a slip in the pattern or when its queue is renamed. It is a \
          note because one policy may serve clusters with different queues. In a plan, it is a warning if the policy matched \
          a queue before the change.",
    example: Example {
        given: &["toml [[policy.queues]]", "toml match = \"root.etl.*\"", "toml max-capacity = 80"],
        bad: &[],
        good: &["root.etl.queues=daily,hourly", "root.etl.daily.capacity=50", "root.etl.hourly.capacity=50"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for demand in cx.policy.queues.iter().filter(|demand| !cx.config.queues.iter().any(|queue| demand.covers(queue))) {
        let (pattern, noun) = (demand.pattern.text(), if demand.leaves_only { "leaf" } else { "queue" });
        let finding = RULE.finding(format!("the policy for {pattern} matches no {noun}, so it checks nothing"));
        found.push(
            finding.queue(&pattern).help("change the match of that [[policy.queues]] in capsched.toml, or delete it"),
        );
    }
}
