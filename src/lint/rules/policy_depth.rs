use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "policy-depth",
    severity: Severity::Warning,
    summary: "A queue lies deeper than `capsched.toml` allows.",
    why: "Root's children are at depth 1.",
    example: Example {
        given: &["toml [policy]", "toml max-depth = 1"],
        bad: &["root.etl.queues=daily,hourly", "root.etl.daily.capacity=50", "root.etl.hourly.capacity=50"],
        good: &[],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let Some(most) = cx.policy.max_depth else { return };
    for parent in cx
        .config
        .queues
        .iter()
        .filter(|queue| !queue.listing.is_default() && cx.config.lineage(queue).count() == most + 1)
    {
        let finding = RULE.finding(format!(
            "the children of {} are at depth {}, but policy allows {most}",
            parent.path,
            most + 1
        ));
        found.push(
            finding.at(cx.settings, parent.listing, "too deep").help("move them up the tree").queue(&parent.path),
        );
    }
}
