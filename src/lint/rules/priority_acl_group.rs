use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "priority-acl-group",
    severity: Severity::Warning,
    summary: "An entry of a priority ACL has a group and no user.",
    why: "Hadoop takes the first name of an entry for a user, so the members of that group are rejected.",
    example: Example {
        given: &["site yarn.acl.enable=true", "site yarn.cluster.max-application-priority=5"],
        bad: &["root.etl.acl_application_max_priority=[group=eng max_priority=3 default_priority=1]"],
        good: &["root.etl.acl_application_max_priority=[user=ann group=eng max_priority=3 default_priority=1]"],
    },
    needs: Needs::Acls,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for (property, text) in cx.priority_acls() {
        let mut first_names = text.split('[').filter_map(|entry| {
            entry.split([' ', ']']).find(|item| item.starts_with("user=") || item.starts_with("group="))
        });
        if let Some(item) = first_names.find(|item| item.starts_with("group=") && *item != "group=*") {
            let finding = RULE.finding(format!("{item} comes first in its entry, so Hadoop reads it as a user"));
            let finding = finding
                .at_item(cx.settings, Origin::Set(property), item, "read as a user")
                .help("put a user= before it, even one that nobody is called");
            found.push(cx.resting_on(finding, cx.config.cluster.priority_acls_enabled.origin, &keys::ACLS_ENABLED));
        }
    }
}
