use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "ams-can-fill-queue",
    severity: Severity::Note,
    summary: "AMs may hold nearly all of a queue.",
    why: "If enough applications start at once, their AMs leave no room for any task, and all of them wait for ever.",
    example: Example {
        given: &[],
        bad: &["maximum-am-resource-percent=1"],
        good: &["maximum-am-resource-percent=0.5"],
    },
    needs: Needs::Loaded,
    check,
};

const NEARLY_ALL: f32 = 0.9;

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let percents = cx
        .leaves()
        .filter(|leaf| leaf.parallel_apps.origin.is_default())
        .flat_map(|leaf| &leaf.shares)
        .map(|share| share.am_percent);
    let high = percents
        .filter(|percent| (NEARLY_ALL..=1.0).contains(&percent.value))
        .map(|percent| (percent.origin.property(), percent));
    for (_, all) in grouped(high) {
        let finding =
            RULE.finding(format!("AMs may hold {} of a queue, leaving no room for their tasks", percent(all[0].value)));
        found.push(
            finding
                .at(cx.settings, all[0].origin, "AM percent")
                .help("lower it, unless the applications have no tasks"),
        );
    }
}
