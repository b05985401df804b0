use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "hadoop1-key",
    severity: Severity::Note,
    summary: "A key is one of Hadoop 1's.",
    why: "YARN ignores the JobTracker's keys. They are usually left over from an upgrade, but an old ACL among \
          them protects nothing.",
    example: Example {
        given: &[],
        bad: &["root.etl.acl_administer_jobs=*"],
        good: &["root.etl.acl_administer_queue=*"],
    },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let old: Vec<_> = cx.written.iter().filter(|written| matches!(written.meaning, Meaning::Hadoop1)).collect();
    if !old.is_empty() {
        let finding = RULE
            .finding(format!(
                "YARN ignores the Hadoop 1 settings {}",
                words::list(old.iter().map(|written| cx.name(written.id)), "and")
            ))
            .help("delete them; YARN's ACLs are acl_submit_applications and acl_administer_queue");
        found.push(
            old.iter().fold(finding, |finding, written| finding.at_name(cx.settings, written.id, "for Hadoop 1")),
        );
    }
}
