use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "user-limit-factor-range",
    severity: Severity::Warning,
    summary: "`user-limit-factor` is 0 or negative, or is -1 before 3.4.",
    why: "Each user's application limit is then 0 or less, and every submission is rejected. The value -1 means no \
          limit only from 3.4.",
    example: Example {
        given: &["hadoop 3.3"],
        bad: &["root.etl.user-limit-factor=-1"],
        good: &["root.etl.user-limit-factor=100"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let all = cx.all_leaves();
    let wrong = all.filter(|limits| limits.leaf.user_factor.value <= 0.0 && !limits.has_no_user_factor());
    for (_, all) in grouped(wrong.map(|limits| (limits.leaf.user_factor.origin.property(), limits))) {
        let factor = all[0].leaf.user_factor;
        let paths = words::list(all.iter().map(|limits| &limits.queue.path), "and");
        let help = match factor.value {
            -1.0 => format!(
                "write a large factor such as 100: -1 means no limit only from Hadoop {}",
                cx.config.profile.next_in(Fact::has_unlimited_user_factor.versions())
            ),
            _ => "write a number above 0".to_owned(),
        };
        let effect =
            if all[0].rejects_all() { "rejects every submission to" } else { "is no share at all for the users of" };
        let finding = RULE.finding(format!("a user-limit-factor of {} {effect} {paths}", factor.value));
        found.push(finding.at(cx.settings, factor.origin, "set here").help(help));
    }
}
