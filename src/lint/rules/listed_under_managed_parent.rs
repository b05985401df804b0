use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "listed-under-managed-parent",
    severity: Severity::Warning,
    summary: "A managed parent (`auto-create-child-queue`) lists children in its `queues`.",
    why: "A ResourceManager starts on such a file, but then refuses every refresh. In an HA pair it never becomes \
          active, since that takes a refresh. A ResourceManager that is already running ignores the children until its \
          next restart.",
    example: Example {
        given: &["root.etl.auto-create-child-queue.enabled=true", "root.etl.leaf-queue-template.capacity=10"],
        bad: &["root.etl.queues=daily", "root.etl.daily.capacity=100"],
        good: &[],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let managed = cx.config.queues.iter().filter(|queue| queue.kind.value == QueueKind::Managed);
    for parent in managed.filter(|parent| !parent.children.is_empty()) {
        let finding = RULE
            .finding(format!(
                "after a start with children listed under {}, no refresh or failover succeeds",
                parent.path
            ))
            .at(cx.settings, parent.listing, "listed here")
            .at(cx.settings, parent.kind.origin, "a managed parent");
        found.push(finding.help("move these queues to another parent"));
    }
}
