use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "lost-property",
    severity: Severity::Warning,
    summary: "A `<name>` is outside any `<property>`, or one `<property>` has several names.",
    why: "At each `</property>`, Hadoop keeps one name and one value, and silently drops the rest. In an Ambari stack \
          definition, whose `<depends-on>` nests properties, the finding is a note.",
    example: Example {
        given: &[],
        bad: &["<proprety><name>yarn.scheduler.capacity.root.etl.maximum-capacity</name><value>80</value></proprety>"],
        good: &["root.etl.maximum-capacity=80"],
    },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let is_ours = |name: &str| !matches!(vocabulary::meaning(cx.config, name), Meaning::Other | Meaning::Hadoop1);
    for (name, span) in cx.settings.asides.lost_names.iter().filter(|(name, _)| is_ours(name)) {
        let after = &cx.settings.sources[span.source].text[span.end..];
        let is_ambaris = after.split("<name>").next().is_some_and(|rest| rest.contains("<depends-on>"));
        let finding = RULE
            .finding(format!("Hadoop never sees {}", name.trim_start_matches(PREFIX)))
            .label(*span, "no </property> follows before the next name")
            .help(if is_ambaris {
                "check the file that Ambari renders from this one"
            } else {
                "give it a <property> of its own, and check the spelling of that tag"
            });
        found.push(Finding { property: Some(name.clone()), ..finding }.note_if(is_ambaris));
    }
}
