//! `simulate --trace`: every decision, one to a line.

use serde::Serialize;

use crate::cluster::time;
use crate::engine::{Decision, Ending, EngineView, NodeId, TraceEntry};
use crate::explain::Reasons;
use crate::render::safe;

pub fn line(engine: EngineView, entry: &TraceEntry) -> String {
    let (kind, text) = describe(engine, entry);
    safe(format!("{:>7} {} {kind} {text}", time::text(entry.at), engine.app(entry.app).submission.name).trim_end())
        + "\n"
}

/// One decision of the scheduler.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(rename = "Decision"))]
pub(in crate::render) struct DecisionRow<'a> {
    /// The second at which it is made.
    at: u32,
    /// The name of the application.
    app: &'a str,
    /// What happens to it, such as `accepted`, `waits` or `gets`.
    kind: &'static str,
    /// The rest of the trace's line.
    text: String,
    /// For a wait: the name of the limit that binds.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
}

pub(super) fn row<'a>(engine: EngineView<'a>, entry: &TraceEntry) -> DecisionRow<'a> {
    let (kind, text) = describe(engine, entry);
    let reason = match &entry.decision {
        Decision::PassedOver(refusal) => Some(refusal.reason().name()),
        _ => None,
    };
    DecisionRow { at: entry.at, app: &engine.app(entry.app).submission.name, kind, text, reason }
}

fn describe(engine: EngineView, entry: &TraceEntry) -> (&'static str, String) {
    let reasons = Reasons(engine);
    let app = engine.app(entry.app);
    let queue = engine.queue(entry.queue).path;
    let on = |size, node: &NodeId| format!("{} on {}", reasons.amounts(size), engine.node(*node).name);
    match &entry.decision {
        Decision::Accepted => ("accepted", format!("in {queue} for {}", app.submission.user)),
        Decision::Rejected => (
            "rejected",
            app.rejection.as_ref().map_or(String::new(), |it| format!("({}): {}", it.reason(), reasons.rejection(it))),
        ),
        Decision::RequestRefused => (
            "refused",
            app.refused_request
                .as_ref()
                .map_or(String::new(), |it| format!("({}): {}", it.reason(), reasons.rejection(it))),
        ),
        Decision::Activated => ("activated", String::new()),
        Decision::PassedOver(refusal) => {
            ("waits", format!("({}): {}", refusal.reason(), reasons.refusal(entry.app, entry.queue, refusal)))
        }
        Decision::Allocated { node, size, is_am } => ("gets", on(size, node) + if *is_am { " for its AM" } else { "" }),
        Decision::Reserved { node, size } => ("reserves", on(size, node)),
        Decision::Unreserved { node } => ("unreserves", engine.node(*node).name.to_owned()),
        Decision::Resized { node, size } => ("resizes", format!("a container to {}", on(size, node))),
        Decision::Marked { node, size } => ("warned", format!("of preemption: {}", on(size, node))),
        Decision::Ended { node, size, ending } => {
            let (kind, cause) = match ending {
                Ending::Completed => ("completes", ""),
                Ending::Released => ("releases", ""),
                Ending::Killed => ("releases", ", as its attempt is over"),
                Ending::Preempted => ("loses", " to preemption"),
                Ending::NodeLost => ("loses", " with the node"),
                Ending::Expired => ("loses", ", which it never launched"),
            };
            (kind, on(size, node) + cause)
        }
        Decision::NewAttempt => ("restarts", "with a new attempt".to_owned()),
        Decision::Moved => ("moved", format!("to {queue}")),
        Decision::Finished => ("finished", String::new()),
        Decision::Killed => ("killed", if app.has_expired { "at the end of its lifetime" } else { "" }.to_owned()),
    }
}
