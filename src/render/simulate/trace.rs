//! `simulate --trace`: every decision, and the beginning and the end of every wait, one to a line.

use serde::Serialize;

use super::history::History;
use super::life::{Turn, Wait};
use crate::cluster::time;
use crate::engine::{Decision, Ending, EngineView, NodeId, TraceEntry};
use crate::explain::Reasons;
use crate::render::safe;

/// The rows of one second, for the applications that `history` follows.
pub fn rows<'a>(
    engine: EngineView<'a>,
    history: &History,
    decisions: &[TraceEntry],
    turns: &[Turn],
) -> Vec<DecisionRow<'a>> {
    let decided = |entry: &TraceEntry| {
        let waits_for = history.life(entry.app)?.current().and_then(|wait| wait.reason);
        let reason = match &entry.decision {
            Decision::PassedOver(refusal) => Some(refusal.reason().name()),
            _ => None,
        };
        // The row of the wait says as much.
        if reason.is_some() && reason == waits_for {
            return None;
        }
        let (kind, text) = describe(engine, entry);
        Some(DecisionRow { at: entry.at, app: &engine.app(entry.app).submission.name, kind, text, reason })
    };
    let turned = |turn: &Turn| {
        let wait = &history.life(turn.app)?.waits[turn.wait];
        Some(wait_row(&engine.app(turn.app).submission.name, wait, wait.to.filter(|_| turn.is_end)))
    };
    decisions.iter().filter_map(decided).chain(turns.iter().filter_map(turned)).collect()
}

fn wait_row<'a>(app: &'a str, wait: &Wait, end: Option<u32>) -> DecisionRow<'a> {
    let Some(at) = end else {
        let text = format!("({}): {}", wait.reason_name(), wait.diagnostics);
        return DecisionRow { at: wait.from, app, kind: "waits", text, reason: wait.reason };
    };
    let text = format!("{} {}, since {}", time::text(wait.seconds(at)), wait.cause(), time::text(wait.from));
    DecisionRow { at, app, kind: "waited", text, reason: None }
}

impl DecisionRow<'_> {
    pub fn line(&self) -> String {
        let Self { at, app, kind, text, .. } = self;
        safe(format!("{:>7} {app} {kind} {text}", time::text(*at)).trim_end()) + "\n"
    }
}

/// One decision of the scheduler, or the beginning or the end of a wait.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(rename = "Decision"))]
pub struct DecisionRow<'a> {
    /// The second at which it is made.
    at: u32,
    /// The name of the application.
    app: &'a str,
    /// What happens to it, such as `accepted`, `waits`, `waited`, `skipped` or `gets`.
    kind: &'static str,
    /// The rest of the trace's line.
    text: String,
    /// For `waits` and `skipped`: the name of the limit that binds.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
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
            ("skipped", format!("({}): {}", refusal.reason(), reasons.refusal(entry.app, entry.queue, refusal)))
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
