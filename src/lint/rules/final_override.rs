use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "final-override",
    severity: Severity::Warning,
    summary: "A key is set again after it was made final.",
    why: "Hadoop keeps the final value. It ignores the later one, and says so only in its log.",
    example: Example {
        given: &["root.etl.maximum-capacity=80"],
        bad: &[
            "site <property><name>yarn.scheduler.capacity.root.etl.maximum-capacity</name><value>70</value><final>true</final></property>",
        ],
        good: &[],
    },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let mut finals = BTreeMap::new();
    for written in cx.written.iter().filter(|written| matches!(written.property.layer, Layer::Site | Layer::Scheduler))
    {
        let (Some(key), name) = (written.key(), &written.property.name) else { continue };
        match finals.get(name) {
            Some(&first) if written.is_set() && !key.means_the_same(&cx.text(first), &cx.text(written.id)) => {
                let message = format!(
                    "{} stays {}, since an earlier property made it final",
                    cx.name(first),
                    quoted(&cx.text(first))
                );
                let finding = RULE.finding(message).at(cx.settings, Origin::Set(written.id), "ignored").at(
                    cx.settings,
                    Origin::Set(first),
                    "final",
                );
                found.push(finding.help("change the final property, and delete this one"));
            }
            None if written.property.is_final => _ = finals.insert(name, written.id),
            _ => {}
        }
    }
}
