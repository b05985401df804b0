use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "policy-open-acl",
    severity: Severity::Warning,
    summary: "An ACL is open to everyone, which `capsched.toml` forbids.",
    why: "Root's ACLs count as open to everyone unless they are set.",
    example: Example {
        given: &[
            "toml [policy]",
            "toml no-open-acls = true",
            "site yarn.acl.enable=true",
            "root.acl_administer_queue=yarn",
        ],
        bad: &["root.acl_submit_applications=*"],
        good: &["root.acl_submit_applications=␣staff"],
    },
    needs: Needs::Acls,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for queue in cx.config.queues.iter().filter(|_| cx.policy.no_open_acls == Some(true)) {
        for right in [Right::Submit, Right::Administer].into_iter().filter(|&right| queue.acl(right).value.everyone) {
            let key = right.key().on(&queue.path);
            let origin = queue.acl(right).origin;
            let finding = RULE
                .finding(format!("{}.{} is open to everyone, which policy forbids", queue.path, right.key().name))
                .at(
                    cx.settings,
                    if origin.is_default() { queue.listing } else { origin },
                    if origin.is_default() { "root is open unless set" } else { "open" },
                )
                .help(format!("name users or groups in {key}, or close it with {}", cx.acl_of_nobody()));
            found.push(Finding { property: Some(key), ..finding.queue(&queue.path) });
        }
    }
}
