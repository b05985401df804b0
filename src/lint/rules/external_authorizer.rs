use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "external-authorizer",
    severity: Severity::Note,
    summary: "Another authorizer, such as Ranger, decides access.",
    why: "The ACLs in this file then do not tell who may do what, so the rules about them do not run.",
    example: Example {
        given: &[],
        bad: &["site yarn.authorization-provider=org.apache.ranger.authorization.yarn.authorizer.RangerYarnAuthorizer"],
        good: &[],
    },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    found.extend(cx.config.cluster.authorizer.iter().map(|authorizer| {
        RULE.finding(format!(
            "access is decided elsewhere, by {}, so the ACLs are not checked",
            classes::simple_name(&authorizer.value)
        ))
        .at(cx.settings, authorizer.origin, "the authorizer")
        .help("review the queues' policies there")
    }));
}
