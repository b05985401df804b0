use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "priority-acl-default",
    severity: Severity::Warning,
    summary: "An entry of a priority ACL has no `default_priority`.",
    why: "While ACLs are on, the users whom the entry names are rejected with a NullPointerException whenever they \
          give no priority.",
    example: Example {
        given: &["site yarn.acl.enable=true", "site yarn.cluster.max-application-priority=5"],
        bad: &["root.etl.acl_application_max_priority=[user=ann max_priority=3]"],
        good: &["root.etl.acl_application_max_priority=[user=ann max_priority=3 default_priority=1]"],
    },
    needs: Needs::Acls,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for (property, text) in cx.priority_acls() {
        if let Some(entry) =
            text.split(['[', ']']).find(|entry| entry.contains("max_priority") && !entry.contains("default_priority"))
        {
            let finding = RULE
                .finding(format!("applications under [{entry}] are rejected unless they give a priority"))
                .at_item(cx.settings, Origin::Set(property), entry, "no default_priority")
                .help("add a default_priority to the entry");
            found.push(cx.resting_on(finding, cx.config.cluster.priority_acls_enabled.origin, &keys::ACLS_ENABLED));
        }
    }
}
