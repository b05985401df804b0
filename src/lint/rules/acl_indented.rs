use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "acl-indented",
    severity: Severity::Warning,
    summary: "An ACL's value stands on a line of its own.",
    why: "Hadoop takes the indentation for the space that separates users from groups, so it reads every name as a \
          group.",
    example: Example {
        given: &[
            "site yarn.acl.enable=true",
            "root.acl_submit_applications=␣",
            "root.acl_administer_queue=yarn",
            "root.default.acl_submit_applications=*",
        ],
        bad: &["root.etl.acl_submit_applications=⏎␣␣ann⏎"],
        good: &["root.etl.acl_submit_applications=ann"],
    },
    needs: Needs::Acls,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for (queue, right, property, text) in cx.acls() {
        let acl = &queue.acl(right).value;
        let indent = &text[..text.len() - text.trim_start().len()];
        if indent.contains(' ') && indent != " " && !acl.groups.is_empty() {
            let finding = RULE
                .finding(format!("the white space before the names makes this list mean {acl}"))
                .at(cx.settings, Origin::Set(property), "indented")
                .help("put the value right after <value>: users first, then one space, then groups");
            found.push(finding.fix(Safety::Unsafe, [cx.settings.replace_value(property, text.trim())]));
        }
    }
}
