use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "acl-empty",
    severity: Severity::Warning,
    summary: "One of root's ACLs has an empty value.",
    why: "Hadoop drops an empty value, so root stays open to everyone. A single space closes it.",
    example: Example {
        given: &[
            "site yarn.acl.enable=true",
            "root.acl_administer_queue=yarn",
            "root.default.acl_submit_applications=*",
            "root.etl.acl_submit_applications=*",
        ],
        bad: &["root.acl_submit_applications="],
        good: &["root.acl_submit_applications=␣"],
    },
    needs: Needs::Acls,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for right in
        [Right::Submit, Right::Administer].into_iter().filter(|&right| cx.config.root().acl(right).origin.is_default())
    {
        let name = right.key().on("root", "");
        if let Some(written) = cx.written.iter().find(|written| written.property.name == name && !written.is_set()) {
            let finding = RULE
                .finding(format!("{} is empty, which leaves it open to everyone", cx.name(written.id)))
                .at(cx.settings, Origin::Set(written.id), "dropped, so the default of * holds");
            found.push(finding.help("to close it, write a single space: <value> </value>"));
        }
    }
}
