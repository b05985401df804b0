use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "newer-key",
    severity: Severity::Warning,
    summary: "A key is newer than the chosen release.",
    why: "This release ignores the key. If the key is only set to its default value, the finding is a note.",
    example: Example { given: &["hadoop 3.3"], bad: &["user-limit-factor=2"], good: &["root.etl.user-limit-factor=2"] },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let profile = cx.config.profile;
    let release = profile.release();
    let newer = cx.written.iter().filter(|written| written.is_set()).filter_map(|written| {
        let (key, since) = match written.meaning {
            Meaning::OnQueue(_, QueueKey { template: Some(switch), .. })
            | Meaning::ForCreated(_, QueueKey { template: Some(switch), .. })
                if !profile.has_key(switch) =>
            {
                (switch, switch.versions)
            }
            Meaning::Global(key @ &Key { inherit: Inherit::SchedulerWide(since), .. }) => {
                (!profile.is_scheduler_wide(key)).then_some((key, since))?
            }
            _ => written.key().filter(|key| !profile.has_key(key)).map(|key| (key, key.versions))?,
        };
        Some(((key.name, profile.next_in(since)), written))
    });
    for ((_, since), keys) in grouped(newer) {
        let first = keys[0];
        let is_harmless =
            keys.iter().all(|written| written.key().is_some_and(|key| key.is_default(&cx.text(written.id))));
        let instead =
            if first.key().is_some_and(|key| profile.has_key(key)) && matches!(first.meaning, Meaning::Global(_)) {
                "set it on each leaf"
            } else {
                "delete it"
            };
        let finding = RULE
            .finding(format!("Hadoop {release} ignores {}, which needs {since} or later", cx.name(first.id)))
            .help(format!("{instead}; if the cluster runs {since} or later, say so with --hadoop"));
        found.push(
            keys.iter()
                .fold(finding, |finding, written| finding.at_name(cx.settings, written.id, "has no effect"))
                .note_if(is_harmless),
        );
    }
}
