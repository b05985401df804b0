//! What happened to one application, in the words that the text and the page share.

use serde::Serialize;

use super::life::Life;
use super::played::Played;
use crate::cluster::time;
use crate::diagnostic::words::{self, count};
use crate::engine::{AppView, Stage};
use crate::explain::Reasons;

#[derive(Serialize)]
pub(super) struct Story<'a> {
    pub app: &'a str,
    /// Its user, and its queue unless it was rejected.
    pub owner: String,
    /// When it was submitted, started and ended.
    pub course: String,
    pub waits: Vec<ToldWait<'a>>,
}

#[derive(Serialize)]
pub(super) struct ToldWait<'a> {
    pub span: String,
    pub why: &'a str,
}

impl<'a> Story<'a> {
    pub fn new(played: &'a Played, life: &'a Life) -> Self {
        let engine = played.view();
        let app = engine.app(life.app);
        let user = &app.submission.user;
        let last = played.last.unwrap_or(0);
        let submitted = time::text(app.submission.at);
        let (owner, course) = match app.rejection {
            Some(rejection) => {
                let why = Reasons(engine).rejection(rejection);
                (user.to_string(), format!("Rejected at {submitted} ({}): {why}.", rejection.reason()))
            }
            None => (format!("{user} in {}", engine.queue(app.queue).path), course(app, life)),
        };
        let waits = life.waits.iter().map(|wait| ToldWait { span: wait.span(last), why: &wait.diagnostics });
        Self { app: &app.submission.name, owner, course, waits: waits.collect() }
    }
}

fn course(app: AppView, life: &Life) -> String {
    let at = |verb: &str, second: u32| format!("{verb} at {}", time::text(second));
    let mut steps = vec![at("Submitted", app.submission.at)];
    steps.extend(app.started_at.map(|second| at("started", second)));
    steps.push(match life.ended {
        Some(second) if app.stage == Stage::Killed => at("killed", second),
        Some(second) => at("finished", app.finished_at.unwrap_or(second)),
        None if app.started_at.is_some() => "not finished by the end".to_owned(),
        None => "not started by the end".to_owned(),
    });
    let mut text = words::list(steps, "and") + ".";
    text.extend(
        (app.preemptions > 0).then(|| format!(" It lost {} to preemption.", count(app.preemptions, "container"))),
    );
    text.extend(life.waits.is_empty().then_some(" Nothing held it back."));
    text
}

/// A sentence for each application that `--app` names, and that the run did not come to.
pub(super) fn unsubmitted(played: &Played) -> Vec<String> {
    let engine = played.view();
    let later = engine.setup().workload.apps.iter().skip(engine.apps().len());
    let named = later.filter(|app| played.history.followed.names().contains(&app.name));
    named.map(|app| format!("{} is submitted at {}, after the end of the run.", app.name, time::text(app.at))).collect()
}
