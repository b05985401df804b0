use super::prelude::*;

pub static RULE: Rule = Rule {
    name: "no-default-queue",
    severity: Severity::Warning,
    summary: "There is no leaf called `default`, and no mapping places applications that name no queue.",
    why: "Spark, Hive and MapReduce submit to `default` unless told otherwise, and are then rejected. Many clusters \
          want everyone to name a queue, so the finding is a note unless a default queue seems to be intended: there \
          are keys for it, a queue called `Default`, or a parent of that name. There is no finding if a mapping \
          matches every user.",
    example: Example {
        given: &["root.queues=Default,etl", "root.Default.capacity=40"],
        bad: &[],
        good: &["queue-mappings=u:%user:Default"],
    },
    needs: Needs::Loaded,
    check,
};

const STOPPED: &str = "default is stopped";

fn check(cx: &Context, found: &mut Vec<Finding>) {
    let config = cx.config;
    let root = cx.config.root();
    let is_covered = config.placement.covers_every_user();
    let fault = match config.find_as_hadoop("default") {
        Found::Missing => "there is no queue called default",
        Found::One(queue) if !queue.is_leaf() && queue.kind.value != QueueKind::Plan => "default is a parent",
        Found::One(queue) if queue.state.value == State::Stopped => STOPPED,
        _ => return,
    };
    if !is_covered {
        let finding = RULE
            .finding(format!(
                "an application that names no queue is rejected: {fault}, and no mapping covers every user"
            ))
            .at(cx.settings, root.listing, "no running default leaf")
            .help("have a running leaf called default, or end queue-mappings with u:%user:QUEUE");
        let was_meant = config.queues.iter().any(|queue| queue.name.eq_ignore_ascii_case("default"))
            || cx.written.iter().any(|written| matches!(written.meaning, Meaning::Undeclared("root.default")));
        found.push(finding.queue("root").note_if(!was_meant || fault == STOPPED));
    }
}
