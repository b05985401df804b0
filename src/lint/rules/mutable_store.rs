use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "mutable-store",
    severity: Severity::Warning,
    summary: "The scheduler's settings are kept in a configuration store.",
    why: "Hadoop uses this file only to fill an empty store, and the `memory` store is empty at every start. After \
          that, edits to the file change nothing, and `refreshQueues` is refused.",
    example: Example {
        given: &[],
        bad: &["site yarn.scheduler.configuration.store.class=zk"],
        good: &["site yarn.scheduler.configuration.store.class=file"],
    },
    needs: Needs::Queues,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    found.extend(cx.global(&keys::STORE).filter(|store| !keys::STORE.is_default(&store.value)).map(|store| {
        RULE.finding(format!("this file is not the live configuration, which is kept in the {} store", store.value))
            .at(cx.settings, store.origin, "a mutable store")
            .help("make changes with `yarn schedulerconf`, or set this to file")
    }));
}
