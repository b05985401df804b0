use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "policy-required",
    severity: Severity::Warning,
    summary: "A queue lacks a setting or a description that `capsched.toml` requires.",
    why: "The queue must set it itself: an inherited value does not count.",
    example: Example {
        given: &[
            "toml [[policy.queues]]",
            "toml match = \"root.*\"",
            "toml require = [\"maximum-capacity\"]",
            "root.default.maximum-capacity=60",
        ],
        bad: &[],
        good: &["root.etl.maximum-capacity=90"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let described = cx
        .written
        .iter()
        .filter(|written| written.property.description.as_ref().is_some_and(|text| !text.trim().is_empty()));
    let described: BTreeSet<&String> =
        described.filter_map(|written| Some(&cx.config.owner(&written.property.name)?.path)).collect();
    for (queue, demand) in cx.policy.demands(cx.config) {
        let new = |what: &str| {
            RULE.finding(format!("{} has no {what}, which policy requires", queue.path)).at_queue(
                cx.settings,
                cx.config,
                queue,
                "this queue",
            )
        };
        for setting in &demand.require {
            let key = [PREFIX, &queue.path, ".", &setting.0].concat();
            if cx.settings.find(View::Scheduler, &key).is_none() {
                found.push(Finding { help: format!("set {key}"), property: Some(key), ..new(&setting.0) });
            }
        }
        if demand.require_description && !described.contains(&queue.path) {
            found.push(
                new("description")
                    .help("add a <description> to one of its properties, saying whose it is and what it is for"),
            );
        }
    }
}
