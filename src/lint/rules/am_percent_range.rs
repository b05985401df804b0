use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "am-percent-range",
    severity: Severity::Warning,
    summary: "`maximum-am-resource-percent` is not a fraction above 0 and up to 1.",
    why: "Despite its name it is a fraction: 20 means 2000%. At 0, one application still runs.",
    example: Example {
        given: &[],
        bad: &["maximum-am-resource-percent=20"],
        good: &["maximum-am-resource-percent=0.2"],
    },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let mut seen = BTreeSet::new();
    for queue in cx.all_queues().filter(|queue| queue.is_leaf()) {
        for percent in queue.shares.iter().map(|share| share.am_percent) {
            let value = percent.value;
            let is_sound = value > 0.0 && value <= 1.0;
            if is_sound || !percent.origin.property().is_some_and(|property| seen.insert(property)) {
                continue;
            }
            let is_own = percent.is_own();
            let place = if is_own { &queue.path } else { "each queue that sets none" };
            let (effect, help) = if value > 1.0 {
                let fraction = decimal((f64::from(value) / 100.0).min(1.0), 6);
                let effect = format!(
                    "means {}%, so AMs can fill {place} and leave no room for tasks",
                    decimal(f64::from(value) * 100.0, 2)
                );
                (effect, format!("write {fraction}: despite its name, this setting is a fraction"))
            } else {
                (
                    format!("lets {place} run only one application at a time"),
                    "write a fraction above 0; the default is 0.1".into(),
                )
            };
            let finding = RULE
                .finding(format!("an AM percent of {value} {effect}"))
                .at(cx.settings, percent.origin, "set here")
                .help(help);
            let meant = Some(decimal(f64::from(value) / 100.0, 6)).filter(|_| (2.0..=100.0).contains(&value));
            let edit = percent
                .origin
                .property()
                .zip(meant)
                .and_then(|(property, meant)| cx.settings.replace_value(property, &meant));
            found.push(finding.fix(Safety::Unsafe, [edit]));
        }
    }
}
