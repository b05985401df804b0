use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "preemption-off",
    severity: Severity::Warning,
    summary: "Preemption has settings, but `yarn.resourcemanager.scheduler.monitor.enable` is off.",
    why: "Nothing is ever preempted. The finding is a note if no `yarn-site.xml` was read, or if the only such \
          settings are `disable_preemption`.",
    example: Example {
        given: &["site yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill=5000"],
        bad: &["site yarn.resourcemanager.scheduler.monitor.enable=false"],
        good: &["site yarn.resourcemanager.scheduler.monitor.enable=true"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let switch = cx.config.cluster.preemption;
    let key = &keys::MONITOR;

    let word = memchr::memmem::Finder::new("preemption");
    let is_tuning = |written: &&Written| {
        written.is_set()
            && written
                .key()
                .is_some_and(|key| word.find(key.name.as_bytes()).is_some() && !key.is_default(&cx.text(written.id)))
    };
    let tuning: Vec<&Written> = cx.written.iter().filter(is_tuning).collect();
    if !switch.value && !tuning.is_empty() && !cx.is_attempted(key) {
        let finding = RULE
            .finding(format!("preemption is configured but never happens, since {} is off", key.name))
            .at(cx.settings, switch.origin, "off");
        let finding =
            tuning.iter().fold(finding, |finding, written| finding.at_name(cx.settings, written.id, "has no effect"));
        let finding = Finding { property: Some(key.global()), ..finding }
            .help("set that to true in yarn-site.xml, or delete these settings");
        let only_exempts = tuning.iter().all(|written| written.property.name.ends_with(keys::NO_PREEMPTION.name));
        found.push(cx.resting_on(finding, switch.origin, key).note_if(only_exempts));
    }
}
