//! `simulate --against`: the same work on two configurations, and who gains and who loses by the second.

use std::cmp::{Ordering, Reverse};

use owo_colors::Style;
use serde::Serialize;

use super::played::Played;
use super::text::{caveats, groups, heading_line, section};
use super::waits::Waits;
use crate::diagnostic::words::count;
use crate::engine::{AppId, AppView, Stage};
use crate::render::lists::{distinct, grouped};
use crate::render::{Terminal, safe, table};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(super) enum Change {
    Gains,
    Loses,
}

/// How an application fares in the second run; `None` if no differently. What counts first is whether it is accepted, and then
/// when it finishes. If it does not finish, the containers that it got count, and then when it started.
pub(super) fn change(before: &Played, after: &Played, app: AppId) -> Option<Change> {
    let fortune = |played: &Played| {
        let app = played.view().app(app);
        let [finished, started] = [app.finished_at, app.started_at].map(|at| at.map(Reverse));
        (app.stage != Stage::Rejected, finished, app.completed + app.running(), started.filter(|_| finished.is_none()))
    };
    match fortune(after).cmp(&fortune(before)) {
        Ordering::Greater => Some(Change::Gains),
        Ordering::Equal => None,
        Ordering::Less => Some(Change::Loses),
    }
}

pub fn render(before: &Played, after: &Played, terminal: Terminal) -> String {
    let apps = before.view().app_ids().take(after.view().apps().len());
    let with = |wanted| apps.clone().filter(move |&app| change(before, after, app) == Some(wanted));
    let gains = with(Change::Gains).count();
    let loses = with(Change::Loses).count();
    let release = before.view().config().profile;
    let all = count(apps.len(), "application");
    let title = format!(
        "From {} to {}, on Hadoop {release}: of {all}, {gains} gained and {loses} lost.",
        before.name, after.name
    );
    let mut text = terminal.paragraph("", &title);
    let queue = |app: AppId| {
        let homes = [before, after].map(|played| {
            (played.view().app(app).stage != Stage::Rejected)
                .then(|| played.view().queue(played.view().app(app).queue).path)
        });
        match homes {
            [Some(old), Some(new)] if old != new => format!("{old} → {new}"),
            [old, new] => old.or(new).map_or("(rejected)".to_owned(), String::from),
        }
    };
    text += &by("QUEUE", apps.clone().map(|app| (queue(app), app)).collect(), before, after, terminal);
    text += &by(
        "USER",
        apps.clone().map(|app| (before.view().app(app).submission.user.to_string(), app)).collect(),
        before,
        after,
        terminal,
    );
    let progress = |app: AppView| (app.stage != Stage::Rejected, app.started_at.is_some(), app.finished_at.is_some());
    let gets_further = |a: &Played, b: &Played, app: AppId| progress(a.view().app(app)) > progress(b.view().app(app));
    text += &section(
        &format!("Held up only by {}", after.name),
        &groups(after.view(), apps.clone().filter(|&app| gets_further(before, after, app))),
        terminal,
    );
    text += &section(
        &format!("Held up only by {}", before.name),
        &groups(before.view(), apps.filter(|&app| gets_further(after, before, app))),
        terminal,
    );
    let refused = |played: &Played| played.view().requests().iter().filter(|request| request.outcome.is_err()).count();
    let requests = (refused(before) != refused(after))
        .then(|| format!("Refused requests: {} → {}.", refused(before), refused(after)));
    let legend = "An application gains if it is accepted, finishes sooner, or else gets more containers or starts sooner. WAIT \
                  and FINISH are medians from submission; + means not yet.";
    let remarks = distinct([caveats(before), caveats(after)].concat());
    text += "\n";
    for remark in requests.into_iter().chain([legend.to_owned()]).chain(remarks) {
        text += &terminal.paint(&terminal.paragraph("", &remark), Style::new().dimmed());
    }
    text
}

/// A table with a row for each name that `apps` are listed under.
fn by(noun: &str, apps: Vec<(String, AppId)>, before: &Played, after: &Played, terminal: Terminal) -> String {
    let row = |(name, numbers): (String, Vec<AppId>)| {
        let with =
            |wanted| numbers.iter().filter(|&&app| change(before, after, app) == Some(wanted)).count().to_string();
        let both = |figure: &dyn Fn(Vec<AppView>, u32) -> String| {
            let [old, new] = [before, after]
                .map(|run| figure(numbers.iter().map(|&app| run.view().app(app)).collect(), run.last.unwrap_or(0)));
            if old == new { old } else { format!("{old} → {new}") }
        };
        vec![
            safe(&name),
            numbers.len().to_string(),
            with(Change::Gains),
            with(Change::Loses),
            both(&|apps, last| Waits::to_start(apps.into_iter(), last).percentile(50)),
            both(&|apps, last| Waits::to_finish(apps.into_iter(), last).percentile(50)),
            both(&|apps, _| apps.iter().map(|app| app.preemptions).sum::<u64>().to_string()),
        ]
    };
    let rows: Vec<Vec<String>> = grouped(apps).into_iter().map(row).collect();
    let header = [noun, "APPS", "GAIN", "LOSE", "WAIT", "FINISH", "PREEMPTED"];
    format!(
        "\n{}{}",
        heading_line(&format!("By {}", noun.to_lowercase()), terminal),
        table::render(&header, &rows, 1, terminal)
    )
}
