use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "misread-value",
    severity: Severity::Warning,
    summary: "The XML reader of the chosen release loses a value, or part of it.",
    why: "Releases before 2.10.1, 3.1.4 and 3.2.2 skip CDATA sections. Hadoop 2.7 does not read a property that is \
          written with attributes or included by a relative path. It also reads a value only up to the first markup in \
          it.",
    example: Example {
        given: &["hadoop 3.1.1"],
        bad: &[
            "<property><name>yarn.scheduler.capacity.root.etl.user-limit-factor</name><value><![CDATA[2]]></value></property>",
        ],
        good: &["root.etl.user-limit-factor=2"],
    },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let profile = cx.config.profile;
    for written in cx.written.iter().filter(|written| written.is_set() && written.key().is_some()) {
        let property = &cx.settings[written.id];
        let read = property.value_in(profile);
        if read == property.value.as_deref() {
            continue;
        }
        let what = if read.is_some() { "only part of" } else { "nothing of" };
        let finding = RULE.finding(format!("Hadoop {profile} reads {what} {}", cx.name(written.id)));
        found.push(
            finding
                .at(cx.settings, Origin::Set(written.id), "lost")
                .help("write it in this file, as plain text in a <value> element"),
        );
    }
}
