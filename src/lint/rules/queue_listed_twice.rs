use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "queue-listed-twice",
    severity: Severity::Warning,
    summary: "A name comes twice in one `queues` list.",
    why: "From 3.3 Hadoop builds the queue twice and counts its capacity twice, but only one of the two takes \
          applications.",
    example: Example {
        given: &["root.etl.capacity=30"],
        bad: &["root.queues=default,etl,etl"],
        good: &["root.default.capacity=70"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    if cx.config.has_distinct_names() {
        return;
    }
    let mut seen = foldhash::HashSet::default();
    let again = cx.config.queues.iter().filter(|queue| !seen.insert(&queue.path));
    // The children of a queue that is listed twice come twice as well.
    for (_, copies) in grouped(again.map(|queue| (&queue.path, queue))) {
        let queue = copies[0];
        if cx
            .config
            .parent(queue)
            .is_some_and(|parent| cx.config.children(parent).filter(|child| child.name == queue.name).count() > 1)
        {
            let finding = RULE.finding(format!(
                "{} is listed twice, so half of its capacity goes to a copy that takes no applications",
                queue.path
            ));
            let help = "list it once, and correct the siblings' capacities";
            found.push(finding.at_listing(cx.settings, cx.config, queue, "again").help(help).queue(&queue.path));
        }
    }
}
