use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "acls-not-enforced",
    severity: Severity::Warning,
    summary: "Queues have ACLs, but `yarn.acl.enable` is off.",
    why: "Anyone may then submit to and administer any queue. Without a `yarn-site.xml` this is a note.",
    example: Example {
        given: &[
            "root.acl_submit_applications=␣",
            "root.acl_administer_queue=yarn",
            "root.default.acl_submit_applications=*",
            "root.etl.acl_submit_applications=ann",
        ],
        bad: &["site yarn.acl.enable=false"],
        good: &["site yarn.acl.enable=true"],
    },
    needs: Needs::Acls,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let switch = cx.config.cluster.acls_enabled;
    let key = &keys::ACLS_ENABLED;
    let restricted = cx.acls().find(|&(queue, right, ..)| !queue.acl(right).value.everyone);
    if let Some((.., property, _)) = restricted.filter(|_| !switch.value && !cx.is_attempted(key)) {
        let finding = RULE
            .finding(format!("no ACL is enforced, since {} is off", key.name))
            .at(cx.settings, switch.origin, "off")
            .at(cx.settings, Origin::Set(property), "restricts nobody")
            .help(format!(
                "set {} to true in yarn-site.xml, and {} to the administrators",
                key.name,
                keys::ADMIN_ACL.name
            ));
        found.push(cx.resting_on(Finding { property: Some(key.global()), ..finding }, switch.origin, key));
    }
}
