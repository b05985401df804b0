use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "undeclared-queue",
    severity: Severity::Warning,
    summary: "Keys are set for a queue that its parent's `queues` does not list.",
    why: "The queue does not exist, and submissions to it are rejected. The finding is a note if the keys are left \
          over from the stock `default` queue, or from a queue that was stopped in order to delete it.",
    example: Example {
        given: &["root.ml.maximum-capacity=50"],
        bad: &[],
        good: &["root.queues=default,etl,ml", "root.ml.capacity=10", "root.etl.capacity=50"],
    },
    needs: Needs::Loaded,
    check,
};

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let keys =
        cx.written.iter().filter(|written| written.is_set() && written.suggestion.is_none()).filter_map(|written| {
            let Meaning::Undeclared(path) = written.meaning else { return None };
            let parent = cx.config.owner(&written.property.name)?;
            // A whole missing subtree is one mistake, at its top.
            let name = path[parent.path.len() + 1..].split('.').next()?;
            Some(((parent.id, name), written.id))
        });
    for ((parent, name), keys) in grouped(keys) {
        let parent = &cx.config[parent];
        if cx.is_misspelt(&keys::QUEUES.on(&parent.path)) {
            continue;
        }
        let path = format!("{}.{name}", parent.path);
        let state = cx.settings.value(cx.config.profile, View::Scheduler, &keys::STATE.on(&path));
        let is_leftover =
            path == "root.default" || state.is_some_and(|state| state.text.eq_ignore_ascii_case("STOPPED"));
        let finding = RULE
            .finding(format!(
                "{path} has {}, but no such queue exists: {}.queues does not list it",
                words::count(keys.len(), "key"),
                parent.path
            ))
            .help(format!("add {name} to {}, or delete its keys", keys::QUEUES.on(&parent.path)))
            .queue(&path);
        let finding = keys.iter().fold(finding, |finding, &key| finding.at_name(cx.settings, key, "has no effect"));
        found.push(finding.at(cx.settings, parent.listing, format!("{name} is not here")).note_if(is_leftover));
    }
}
