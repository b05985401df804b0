use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "user-limit-percent-range",
    severity: Severity::Warning,
    summary: "`minimum-user-limit-percent` is not from 1 to 100.",
    why: "It is a percentage, not a fraction, and it also scales each user's application limit: at 0 every \
          submission is rejected.",
    example: Example {
        given: &[],
        bad: &["root.etl.minimum-user-limit-percent=0.25"],
        good: &["root.etl.minimum-user-limit-percent=25"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let all = cx.all_leaves();
    let wrong = all.filter(|limits| !(1.0..=100.0).contains(&limits.leaf.user_percent.value));
    for (_, all) in grouped(wrong.map(|limits| (limits.leaf.user_percent.origin.property(), limits))) {
        let Sourced { value, origin } = all[0].leaf.user_percent;
        let (effect, help) = match value {
            100.0.. => (
                "is more than the whole queue",
                "write 100 or less; user-limit-factor is what lets a user pass the guarantee".to_owned(),
            ),
            ..=0.0 if all[0].rejects_all() => ("rejects every submission", "write a number from 1 to 100".to_owned()),
            ..=0.0 => ("is no share at all", "write a number from 1 to 100".to_owned()),
            _ => (
                "is under one percent",
                format!("write {}: this setting is a percentage", decimal(f64::from(value) * 100.0, 2)),
            ),
        };
        found.push(
            RULE.finding(format!("a minimum-user-limit-percent of {value} {effect}"))
                .at(cx.settings, origin, "set here")
                .help(help),
        );
    }
}
