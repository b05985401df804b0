//! An expectation and its outcome in words.

use crate::cluster::time;
use crate::diagnostic::words::{self, count};
use crate::diagnostic::{Finding, Reason, Sources};
use crate::engine::{AppId, EngineView, RequestKind, Stage};
use crate::expect::{self, Access, Actual, Amount, Bound, Claim, Delays, Expectation, Milestone, Outcome, Subject};
use crate::explain::Reasons;
use crate::render::Located;

pub struct Case {
    /// The operator's own, or else what is expected.
    pub name: String,
    pub line: u32,
    pub expected: String,
    pub failure: Option<Failure>,
}

pub struct Failure {
    pub actual: String,
    /// The name of the limit that binds.
    pub reason: Option<&'static str>,
    pub because: Option<String>,
    /// It may hold, but that rests on something that was not given.
    pub is_unknown: bool,
}

impl Failure {
    pub fn cause(&self) -> Option<String> {
        let reason = self.reason.map_or(String::new(), |reason| format!(" ({reason})"));
        self.because.as_ref().map(|because| format!("{because}{reason}"))
    }
}

impl Case {
    pub fn new(engine: EngineView, expectation: &Expectation, outcome: &Outcome) -> Self {
        let expected = expected(expectation);
        let failure = outcome.failure.as_ref().map(|failure| {
            let others = match outcome.failed_apps.len() {
                all @ 2.. if failure.app.is_some() => format!("; {} more failed too", all - 1),
                _ => String::new(),
            };
            let actual = actual(engine, expectation, failure) + &others;
            let (reason, because) = match (&failure.actual, &failure.delays) {
                (Actual::Configured(verdict), _) => (verdict.reason, verdict.because.clone()),
                (_, Some(delays)) => held_back(engine, delays, failure.app.is_none()),
                _ => (failure.because.as_ref().map(|(_, why)| why.reason()), because(engine, expectation, failure)),
            };
            let is_unknown = matches!(&failure.actual, Actual::Configured(verdict) if verdict.is_unknown);
            Failure { actual, reason: reason.map(Reason::name), because, is_unknown }
        });
        Self {
            name: expectation.name.clone().unwrap_or_else(|| expected.clone()),
            line: expectation.line,
            expected,
            failure,
        }
    }

    /// Stands for all of a scenario's expectations when its configuration does not load.
    pub fn refused(finding: &Finding, sources: &Sources, file: &str) -> Self {
        let Located { rule, message, file, line, .. } = Located::new(finding, sources, file);
        let because = format!("{file}:{line}: {message}");
        Self::implied("the configuration loads", "Hadoop does not start with it", Some(rule), because)
    }

    /// After a refused refresh, the other expectations are judged on queues that were not meant.
    pub fn of_refreshes<'a>(engine: EngineView<'a>) -> impl Iterator<Item = Self> + 'a {
        let reasons = Reasons(engine);
        engine.requests().iter().filter(|request| matches!(request.kind, RequestKind::Refresh(_))).filter_map(
            move |request| {
                let expected = format!("{} at {} is accepted", reasons.request(request), time::text(request.at));
                Some(Self::implied(
                    &expected,
                    "Hadoop refuses it",
                    None,
                    reasons.unfulfilled(request.outcome.as_ref().err()?),
                ))
            },
        )
    }

    /// The failure of something that every scenario expects.
    pub fn implied(expected: &str, actual: &str, reason: Option<&'static str>, because: String) -> Self {
        let failure = Some(Failure { actual: actual.to_owned(), reason, because: Some(because), is_unknown: false });
        Self { name: expected.to_owned(), line: 1, expected: expected.to_owned(), failure }
    }
}

pub fn expected(expectation: &Expectation) -> String {
    let amount = |amount: &Amount| match amount {
        Amount::Megabytes(megabytes) => words::memory(*megabytes),
        Amount::Percent(percent) => format!("{percent}%"),
    };
    let subject = match &expectation.subject {
        Subject::Queue { user: Some(user), .. } if expectation.claim.needs_no_workload() => user.clone(),
        Subject::Apps(name, _) | Subject::Queue { name, user: None } => name.clone(),
        Subject::Queue { name, user: Some(user) } => format!("{user} in {name}"),
    };
    let (Subject::Apps(queue, _) | Subject::Queue { name: queue, .. }) = &expectation.subject;
    let place = expectation.label.as_ref().map_or(String::new(), |label| format!(" of partition {label}"));
    let claim = match &expectation.claim {
        Claim::LandsIn(queue) => format!("lands in {queue}"),
        Claim::State(state) => format!("is {}", state.name()),
        Claim::Reason(reason) => format!("is held up by {reason}"),
        Claim::StartsWithin(seconds) => return format!("{subject} starts within {}", time::text(*seconds)),
        Claim::FinishesWithin(seconds) => return format!("{subject} finishes within {}", time::text(*seconds)),
        &Claim::Percentile { of, percent, within } => {
            let share = if percent == 100 { "all".to_owned() } else { format!("{percent}%") };
            let whose = subject.strip_prefix("each application of ").unwrap_or(&subject);
            let verb = if of == Milestone::Start { "start" } else { "finish" };
            let by = expectation.at.map_or(String::new(), |at| format!(", as of {}", time::text(at)));
            return format!("{share} of the applications of {whose} {verb} within {}{by}", time::text(within));
        }
        Claim::PreemptedAtMost(most) => format!("loses at most {} to preemption", count(most, "container")),
        Claim::HoldsAtLeast(least) => format!("holds at least {}{place}", amount(least)),
        Claim::HoldsAtMost(most) => format!("holds at most {}{place}", amount(most)),
        Claim::Size(Bound::GuaranteeAtLeast, least) => format!("is guaranteed at least {least}{place}"),
        Claim::Size(Bound::MaximumAtMost, most) => format!("has a maximum of at most {most}{place}"),
        Claim::Access(Access::LandsIn { naming: None }) => format!("lands in {queue}"),
        Claim::Access(Access::LandsIn { naming: Some(named) }) => format!("lands in {queue} when naming {named}"),
        Claim::Access(Access::MaySubmit) => format!("may submit to {queue}"),
        Claim::Access(Access::MayNotSubmit) => format!("may not submit to {queue}"),
    };
    format!("{subject} {claim}{}", expectation.at.map_or(String::new(), |at| format!(" at {}", time::text(at))))
}

fn actual(engine: EngineView, expectation: &Expectation, failure: &expect::Failure) -> String {
    let subject = failure.app.map_or("it", |app| &engine.setup().workload.apps[app.index()].name);
    let at = time::text(failure.at);
    let fact = match &failure.actual {
        Actual::Configured(verdict) => return verdict.actual.clone(),
        Actual::NotSubmitted => format!("has not been submitted at {at}"),
        Actual::InQueue(queue) => format!("is in {queue}"),
        Actual::State(stage) => format!("is {} at {at}", stage.name()),
        Actual::Reason(reason) => format!("is held up by {} at {at}", reason.map_or("nothing", |reason| reason.name())),
        Actual::Preempted(lost) => format!("has lost {} by {at}", count(lost, "container")),
        Actual::Holds { held, bound, .. } => {
            // Two amounts that would read the same when rounded are given exactly.
            let are_close = words::memory(*held) == words::memory(*bound);
            let [held, bound] =
                [*held, *bound].map(|it| if are_close { format!("{it} MB") } else { words::memory(it) });
            format!("holds {held} at {at}, against {bound}")
        }
        Actual::NoApps => format!("has no application by {at}"),
        Actual::TooManyLate { late, all, took } => {
            let figure = if took.is_unreached {
                "some of them were rejected, were killed or were still at it when the run ended".to_owned()
            } else {
                format!("the figure is {}", time::text(took.seconds))
            };
            return format!("{late} of {} did not, and {figure}", count(all, "application"));
        }
        Actual::Late => failure.app.map_or(String::new(), |app| lateness(engine, app, &expectation.claim)),
    };
    format!("{subject} {fact}")
}

fn lateness(engine: EngineView, app: AppId, claim: &Claim) -> String {
    let app = engine.app(app);
    let (verb, reached) = if matches!(claim, Claim::StartsWithin(_)) {
        ("started", app.started_at)
    } else {
        ("finished", app.finished_at)
    };
    match (reached, app.stage) {
        (Some(at), _) => format!("{verb} after {}", time::text(at - app.submission.at)),
        (None, Stage::Rejected | Stage::Killed) => format!("is {}", app.stage.name()),
        (None, _) => {
            format!("has not {verb} after {}, when the run ends", time::text(engine.now() - 1 - app.submission.at))
        }
    }
}

fn because(engine: EngineView, expectation: &Expectation, failure: &expect::Failure) -> Option<String> {
    match (&failure.because, &failure.actual, &expectation.claim) {
        (_, Actual::Holds { maximum, .. }, Claim::HoldsAtMost(_)) => {
            Some(format!("it asked for more, and the queue's maximum of {} allows it", words::memory(*maximum)))
        }
        (Some((app, why)), ..) if failure.app.is_none() => {
            Some(format!("for {}, {}", engine.app(*app).submission.name, Reasons(engine).why(*app, why)))
        }
        (Some((app, why)), ..) => Some(Reasons(engine).why(*app, why)),
        (None, Actual::Holds { .. }, _) => Some("no limit binds: nothing more is asked for".to_owned()),
        (None, ..) => None,
    }
}

/// What kept an application from finishing sooner, with the limit that it waited for longest.
fn held_back(engine: EngineView, delays: &Delays, is_one_of_many: bool) -> (Option<Reason>, Option<String>) {
    let app = engine.app(delays.app);
    let subject = if is_one_of_many { format!("the slowest, {},", app.submission.name) } else { "it".to_owned() };
    let waited: u32 = delays.waits.iter().map(|wait| wait.seconds).sum();
    let [waited_text, life] = [waited, delays.seconds].map(time::text);
    let limit = delays.waits.iter().find(|wait| wait.reason != Reason::AwaitsTurn);
    let mut parts = Vec::new();
    if app.has_expired {
        parts.push(format!("the application lifetime of {} ran out", engine.queue(app.queue).path));
    }
    if app.preemptions > 0 {
        parts.push(format!("preemption took {} from {}", count(app.preemptions, "container"), app.submission.name));
    }
    parts.push(match limit {
        None if waited == 0 => format!("{subject} met no limit, and had all that it asked for throughout its {life}"),
        None => {
            format!("{subject} met no limit, and waited only {waited_text} of its {life} for the nodes' heartbeats")
        }
        Some(longest) => {
            let each = delays.waits.iter().map(|wait| format!("{} for {}", time::text(wait.seconds), wait.reason));
            let split = if delays.waits.len() > 1 { format!(": {}", words::list(each, "and")) } else { String::new() };
            let since = time::text(longest.first_at);
            format!(
                "{subject} waited for containers in {waited_text} of its {life}{split}; at {since}, {}",
                longest.words
            )
        }
    });
    (limit.map(|wait| wait.reason), Some(parts.join("; ")))
}
