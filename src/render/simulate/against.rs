//! `simulate --against`: the same work on two configurations, and who gains and who loses by the second.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use owo_colors::Style;
use serde::Serialize;

use super::text::{caveats, groups, heading_line, section};
use super::waits::Waits;
use super::{Played, table};
use crate::diagnostic::words::count;
use crate::engine::{App, Stage};
use crate::render::{Terminal, safe};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(super) enum Change {
    Gains,
    Loses,
}

/// How an application fares in the second run; `None` if no differently. What counts first is whether it is accepted, and then
/// when it finishes. If it does not finish, the containers that it got count, and then when it started.
pub(super) fn change(before: &Played, after: &Played, app: usize) -> Option<Change> {
    let fortune = |played: &Played| {
        let app = &played.engine.apps[app];
        let [finished, started] = [app.master.finished_at, app.master.started_at].map(|at| at.map(Reverse));
        (
            app.stage != Stage::Rejected,
            finished,
            app.master.completed + app.running(),
            started.filter(|_| finished.is_none()),
        )
    };
    match fortune(after).cmp(&fortune(before)) {
        Ordering::Greater => Some(Change::Gains),
        Ordering::Equal => None,
        Ordering::Less => Some(Change::Loses),
    }
}

pub fn render(before: &Played, after: &Played, terminal: Terminal) -> String {
    let apps = 0..before.engine.apps.len().min(after.engine.apps.len());
    let with = |wanted| apps.clone().filter(move |&app| change(before, after, app) == Some(wanted));
    let (gains, loses) = (with(Change::Gains).count(), with(Change::Loses).count());
    let (release, all) = (before.engine.config().release, count(apps.len(), "application"));
    let title = format!(
        "From {} to {}, on Hadoop {release}: of {all}, {gains} gained and {loses} lost.",
        before.name, after.name
    );
    let mut text = terminal.paragraph("", &title);
    let queue = |app: usize| {
        let homes = [before, after].map(|played| {
            (played.engine.apps[app].stage != Stage::Rejected)
                .then(|| &played.engine.queues[played.engine.apps[app].queue].path)
        });
        match homes {
            [Some(old), Some(new)] if old != new => format!("{old} → {new}"),
            [old, new] => old.or(new).map_or("(rejected)".to_owned(), String::clone),
        }
    };
    text += &by("QUEUE", apps.clone().map(|app| (queue(app), app)), [before, after], terminal);
    text += &by(
        "USER",
        apps.clone().map(|app| (before.engine.apps[app].submission.user.to_string(), app)),
        [before, after],
        terminal,
    );
    let progress =
        |app: &App| (app.stage != Stage::Rejected, app.master.started_at.is_some(), app.master.finished_at.is_some());
    let gets_further =
        |a: &Played, b: &Played, app: usize| progress(&a.engine.apps[app]) > progress(&b.engine.apps[app]);
    text += &section(
        &format!("Held up only by {}", after.name),
        &groups(&after.engine, apps.clone().filter(|&app| gets_further(before, after, app))),
        terminal,
    );
    text += &section(
        &format!("Held up only by {}", before.name),
        &groups(&before.engine, apps.filter(|&app| gets_further(after, before, app))),
        terminal,
    );
    let refused = |played: &Played| played.engine.requests.iter().filter(|request| request.outcome.is_err()).count();
    let requests = (refused(before) != refused(after))
        .then(|| format!("Refused requests: {} → {}.", refused(before), refused(after)));
    let legend = "An application gains if it is accepted, finishes sooner, or else gets more containers or starts sooner. WAIT \
                  and FINISH are medians from submission; + means not yet.";
    let mut remarks = [caveats(before), caveats(after)].concat();
    remarks.sort();
    remarks.dedup();
    text += "\n";
    for remark in requests.into_iter().chain([legend.to_owned()]).chain(remarks) {
        text += &terminal.paint(&terminal.paragraph("", &remark), Style::new().dimmed());
    }
    text
}

fn by(noun: &str, apps: impl Iterator<Item = (String, usize)>, runs: [&Played; 2], terminal: Terminal) -> String {
    let mut groups: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    apps.for_each(|(name, app)| groups.entry(name).or_default().push(app));
    let row = |(name, numbers): (String, Vec<usize>)| {
        let with =
            |wanted| numbers.iter().filter(|&&app| change(runs[0], runs[1], app) == Some(wanted)).count().to_string();
        let both = |figure: &dyn Fn(Vec<&App>, u32) -> String| {
            let [old, new] = runs
                .map(|run| figure(numbers.iter().map(|&app| &run.engine.apps[app]).collect(), run.last.unwrap_or(0)));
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
    let rows: Vec<Vec<String>> = groups.into_iter().map(row).collect();
    let header = [noun, "APPS", "GAIN", "LOSE", "WAIT", "FINISH", "PREEMPTED"];
    format!(
        "\n{}{}",
        heading_line(&format!("By {}", noun.to_lowercase()), terminal),
        table::render(&header, &rows, 1, terminal)
    )
}
