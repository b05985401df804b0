use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "policy-name",
    severity: Severity::Warning,
    summary: "A queue's name does not match the pattern in `capsched.toml`.",
    why: "The pattern must match the whole short name.",
    example: Example {
        given: &["toml [policy]", "toml name-pattern = \"[a-z]+\""],
        bad: &["root.queues=default,ETL_2", "root.ETL_2.capacity=60"],
        good: &[],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let Some(pattern) = &cx.policy.name_pattern else { return };
    for queue in cx
        .config
        .queues
        .iter()
        .skip(1)
        .filter(|queue| queue.kind.value != QueueKind::Unbooked && !pattern.whole.is_match(&queue.name))
    {
        let finding =
            RULE.finding(format!("the name {} does not match {}, as policy requires", queue.name, pattern.text));
        found.push(
            finding
                .at_listing(cx.settings, cx.config, queue, "this name")
                .help("rename it, in the list and in its keys")
                .queue(&queue.path),
        );
    }
}
