use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "acl-asterisk-in-list",
    severity: Severity::Warning,
    summary: "An asterisk stands among names in an ACL.",
    why: "In `ann,*` it is an ordinary name, so only ann is allowed. In `ann *` it opens the queue to everyone.",
    example: Example {
        given: &[
            "site yarn.acl.enable=true",
            "root.acl_submit_applications=␣",
            "root.acl_administer_queue=yarn",
            "root.default.acl_submit_applications=*",
        ],
        bad: &["root.etl.acl_submit_applications=ann,*"],
        good: &["root.etl.acl_submit_applications=*"],
    },
    needs: Needs::Acls,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for (queue, right, property, text) in cx.acls() {
        let acl = &queue.acl(right).value;
        let has_names = text.contains(|c: char| !c.is_whitespace() && !"*,".contains(c));
        let message = match acl.users.iter().chain(&acl.groups).find(|name| name.contains('*')) {
            Some(name) => format!("{name} is an ordinary name in this list, and matches nobody"),
            None if acl.everyone && has_names => {
                "the asterisk opens this list to everyone, whatever the names beside it".to_owned()
            }
            None => continue,
        };
        let finding = RULE.finding(message).at(cx.settings, Origin::Set(property), "an asterisk among names");
        found.push(finding.help("write * alone for everyone, or else only names"));
    }
}
