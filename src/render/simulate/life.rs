//! When one application waited, and why. The trace, the text, the JSON and the page all take their waits from here.
//!
//! The scheduler's own refusals would not do, since a full cluster offers no node and so refuses nobody. Instead the
//! engine is asked after a second why the application is not getting on.

use serde::Serialize;

use crate::cluster::time;
use crate::diagnostic::Reason;
use crate::engine::{AppId, EngineView, Why};
use crate::explain::Reasons;

/// After so many waits in a row, the reason is left open for a while. This bounds the time and the memory that an
/// application takes whose reason changes with every container that ends.
const MOST_IN_A_ROW: u32 = 30;
const MOST_PREEMPTIONS: usize = 60;
/// After this many seconds without a container, an application is not just waiting its turn.
const STANDSTILL: u32 = 5;
/// The reason for a wait is looked up again when the wait has grown by one part in this many.
const LOOK_AGAIN: u32 = 16;

const UNSETTLED: &str = "the reason had changed so often that it was not looked up in this time";

pub(super) struct Life {
    pub app: AppId,
    /// In order. They do not overlap, and only the last can be without an end.
    pub waits: Vec<Wait>,
    pub ended: Option<u32>,
    pub preempted_at: Vec<u32>,
    preemptions: u64,
    /// What it lacked at the last look, and since when.
    lack: Option<(Awaited, u32)>,
    /// How many waits it has had since then, or since its reason was last left open.
    in_a_row: u32,
    /// How many containers it has yet to get, and when that number last changed.
    missing: (u64, u32),
    next_look: u32,
}

/// An unbroken time in which an application waits for one reason.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Wait {
    /// The second at which it begins.
    pub from: u32,
    /// The second at which it ends, or null if it had not when the run did.
    pub to: Option<u32>,
    /// What the application waits for.
    #[serde(rename = "for")]
    pub awaited: Awaited,
    /// The name of the reason, or null for a time in which that kept changing.
    pub reason: Option<&'static str>,
    /// The same in words, with the figures of the first second.
    pub diagnostics: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(super) enum Awaited {
    Am,
    Containers,
}

/// A wait begins or ends.
pub struct Turn {
    pub(super) app: AppId,
    /// The wait's place among those of the application.
    pub(super) wait: usize,
    pub(super) is_end: bool,
}

impl Wait {
    /// `last` is the last second of the run.
    pub fn seconds(&self, last: u32) -> u32 {
        self.to.unwrap_or(last) - self.from
    }

    /// As in "for its AM (queue-am-limit)".
    pub fn cause(&self) -> String {
        let awaited = if self.awaited == Awaited::Am { "its AM" } else { "containers" };
        format!("for {awaited} ({})", self.reason_name())
    }

    pub fn reason_name(&self) -> &'static str {
        self.reason.unwrap_or("changing reasons")
    }

    /// As in "2m to 2m17s: waited 17s for its AM (partition-full)".
    pub fn span(&self, last: u32) -> String {
        let [from, length] = [self.from, self.seconds(last)].map(time::text);
        match self.to {
            Some(to) => format!("{from} to {}: waited {length} {}", time::text(to), self.cause()),
            None => format!("{from} to the end: waited {length}+ {}", self.cause()),
        }
    }
}

impl Life {
    pub fn new(app: AppId) -> Self {
        Self {
            app,
            waits: Vec::new(),
            ended: None,
            preempted_at: Vec::new(),
            preemptions: 0,
            lack: None,
            in_a_row: 0,
            missing: (0, 0),
            next_look: 0,
        }
    }

    /// The wait that it is in.
    pub fn current(&self) -> Option<&Wait> {
        self.waits.last().filter(|wait| wait.to.is_none())
    }

    /// The sum of its waits.
    pub fn waited(&self, last: u32) -> u32 {
        self.waits.iter().map(|wait| wait.seconds(last)).sum()
    }

    /// Notes how it stands after `second`.
    pub fn observe(&mut self, engine: EngineView, second: u32, turns: &mut Vec<Turn>) {
        let app = engine.app(self.app);
        if std::mem::replace(&mut self.preemptions, app.preemptions) < app.preemptions
            && self.preempted_at.len() < MOST_PREEMPTIONS
        {
            self.preempted_at.push(second);
        }
        self.ended = (!app.stage.is_unfinished()).then_some(second);
        let awaited = awaited(engine, self.app);
        if awaited != self.lack.map(|(awaited, _)| awaited) {
            self.end_wait(second, turns);
            self.lack = awaited.map(|awaited| (awaited, second));
            self.in_a_row = 0;
            self.missing = (app.waiting(), second);
            self.next_look = second;
        }
        let Some((awaited, since)) = self.lack else { return };
        if app.waiting() != self.missing.0 {
            self.missing = (app.waiting(), second);
        }
        // The engine skips seconds in which nothing can change, so the reason that is found now holds for all of them.
        let is_at_rest = engine.now() > second + 1;
        let is_unsettled = self.current().is_some_and(|wait| wait.reason.is_none());
        if engine.now() <= self.next_look && (is_unsettled || !is_at_rest) {
            return;
        }

        let plays_on = is_at_rest || second >= self.missing.1 + STANDSTILL;
        let why = if plays_on { engine.why(self.app) } else { engine.why_at_a_glance(self.app) };
        // An application that is being handed its containers, a few in each heartbeat, is getting on.
        let why = Some(why.unwrap_or(Why::AwaitsTurn))
            .filter(|why| awaited == Awaited::Am || why.reason() != Reason::AwaitsTurn);
        let reason = why.as_ref().map(|why| why.reason().name());
        if let Some(wait) = self.current().filter(|wait| reason.is_some() && wait.reason == reason) {
            self.next_look = second + 1 + (second - wait.from) / LOOK_AGAIN;
            return;
        }
        self.end_wait(second, turns);
        let Some(why) = why else { return };
        let (reason, diagnostics) = if self.in_a_row < MOST_IN_A_ROW || engine.now() > second + (second - since) {
            self.in_a_row += 1;
            (reason, Reasons(engine).why(self.app, &why))
        } else {
            self.in_a_row = 0;
            self.next_look = second + (second - since);
            (None, UNSETTLED.to_owned())
        };
        turns.push(Turn { app: self.app, wait: self.waits.len(), is_end: false });
        self.waits.push(Wait { from: second, to: None, awaited, reason, diagnostics });
    }

    fn end_wait(&mut self, second: u32, turns: &mut Vec<Turn>) {
        if let Some(wait) = self.waits.last_mut().filter(|wait| wait.to.is_none()) {
            wait.to = Some(second);
            turns.push(Turn { app: self.app, wait: self.waits.len() - 1, is_end: true });
        }
    }
}

/// An AM that is starting up lacks nothing, although its application is still ACCEPTED.
fn awaited(engine: EngineView, number: AppId) -> Option<Awaited> {
    let app = engine.app(number);
    match engine.wanted(number) {
        _ if !app.stage.is_unfinished() => None,
        _ if app.started_at.is_none() => Some(Awaited::Am),
        Some(wanted) if std::ptr::eq(wanted.ask, &app.submission.asks[0]) => Some(Awaited::Am),
        wanted => (wanted.is_some() || app.refused_request.is_some()).then_some(Awaited::Containers),
    }
}
