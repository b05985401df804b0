use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "wrong-file",
    severity: Severity::Warning,
    summary: "A setting belongs in the other file.",
    why: "The ResourceManager reads `yarn.acl.enable`, the minimum and maximum allocation and its own switches from \
          `yarn-site.xml`. In spite of its prefix, `yarn.scheduler.capacity.application.fail-fast` belongs there too. \
          If the cluster's maximum allocation is set in `capacity-scheduler.xml`, a lower value than the site's \
          applies at once, but a higher one applies only from the first refresh until the next restart. Queue keys in \
          `yarn-site.xml` do work, so they give only a note.",
    example: Example {
        given: &[],
        bad: &["yarn.scheduler.minimum-allocation-mb=512"],
        good: &["site yarn.scheduler.minimum-allocation-mb=512"],
    },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    for written in cx.written.iter().filter(|written| written.is_set()) {
        let name = &written.property.name;
        let is_sites = match written.meaning {
            Meaning::Global(key) => key.scope == Scope::Site || key.name == keys::MONITOR.name,
            Meaning::Other if written.suggestion.is_none() => {
                ["yarn.nodemanager.", "yarn.resourcemanager."].iter().any(|daemon| name.starts_with(daemon))
                    && !name.contains(".monitor.")
            }
            _ => false,
        };
        if !is_sites || written.property.layer != Layer::Scheduler {
            continue;
        }
        let text = cx.text(written.id);
        let site = cx.settings.value(cx.config.profile, View::Site, name);
        let in_effect = site.as_ref().map(|site| &*site.text).or(written.key().and_then(|key| key.default));
        let number = |text: &str| java::integer::<i64>(text);
        let lowers = name.contains("maximum-allocation")
            && number(&text).zip(in_effect.and_then(number)).is_some_and(|(own, sites)| own < sites);
        if !lowers && in_effect.is_none_or(|in_effect| in_effect.trim() != text.trim()) {
            let effect = if name.contains("maximum-allocation") {
                "is not raised until the first refresh after each start,"
            } else if name == keys::ACLS_ENABLED.name {
                "switches only the priority ACLs"
            } else {
                "has no effect"
            };
            let finding =
                RULE.finding(format!("{name} {effect} while it is set in this file")).help("move it to yarn-site.xml");
            found.push(finding.at_name(cx.settings, written.id, "belongs in yarn-site.xml"));
        }
    }
    let in_site =
        cx.written.iter().filter(|it| it.property.layer == Layer::Site && matches!(it.meaning, Meaning::OnQueue(..)));
    let finding = RULE
        .finding("queues are configured in yarn-site.xml, where a reader will not look")
        .help("move these keys to capacity-scheduler.xml");
    let finding = in_site.fold(finding, |finding, written| finding.at_name(cx.settings, written.id, "a queue's key"));
    found.extend(Some(finding.note_if(true)).filter(|finding| !finding.labels.is_empty()));
}
