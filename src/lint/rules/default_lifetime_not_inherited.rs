use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "default-lifetime-not-inherited",
    severity: Severity::Warning,
    summary: "A parent's default lifetime does not reach a leaf below it.",
    why: "A queue inherits the default application lifetime only if it has a maximum lifetime. Without one, its \
          applications can run for ever.",
    example: Example {
        given: &["root.default-application-lifetime=3600"],
        bad: &[],
        good: &["root.maximum-application-lifetime=86400"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let unreached = cx.leaves().filter(|leaf| leaf.default_lifetime.value < 0).filter_map(|leaf| {
        let sets_it = |queue: &&Queue| queue.default_lifetime.value > 0 && queue.default_lifetime.is_own();
        Some((cx.config.lineage(leaf).find(sets_it)?.id, &leaf.path))
    });
    for (parent, leaves) in grouped(unreached) {
        let parent = &cx.config[parent];
        let finding = RULE
            .finding(format!("the default lifetime of {} does not reach {}", parent.path, words::list(leaves, "or")))
            .at(cx.settings, parent.default_lifetime.origin, "passes down only beside a maximum");
        found.push(
            finding
                .help(format!("set {} too, or set the default on each leaf", keys::MAXIMUM_LIFETIME.on(&parent.path))),
        );
    }
}
