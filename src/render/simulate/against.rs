//! `simulate --against`: the same work on two configurations, and who gains and who loses by the second.

use owo_colors::Style;

use super::effect::{Effect, QueueEffect, Runs, Sums, Tally};
use super::played::Played;
use super::text::{caveats, groups, heading_line, section, stories};
use super::waits::Waits;
use crate::cluster::time;
use crate::diagnostic::words::{self, count};
use crate::engine::{AppId, AppView, Stage};
use crate::render::lists::{distinct, grouped};
use crate::render::{Terminal, safe, table};

/// The lead names this many queues.
const MOST_QUEUES: usize = 5;

pub(super) const LEGEND: &str = "An application feels whether it is accepted and finishes, and a change of a tenth in its \
                                 time: at least 10s to its finish or 1m to its start, and always 10m. WAIT and FINISH are \
                                 medians from submission; + means not yet.";

/// What comes first, in the text and on the page.
#[derive(serde::Serialize)]
pub(super) struct Lead {
    /// What cannot be told, on which all of the figures rest.
    doubt: Option<String>,
    summary: String,
    /// The queues that feel it most.
    queues: Vec<String>,
}

fn sum_text(seconds: u64) -> String {
    u32::try_from(seconds).map_or_else(|_| format!("{}d", seconds / 86_400), time::rough)
}

fn shift(&Sums { before, after, .. }: &Sums) -> String {
    let difference = before.abs_diff(after);
    let [old, new, by] = [before, after, difference].map(sum_text);
    let verb = if after < before { "fall" } else { "rise" };
    let percent = match 100.0 * difference as f64 / before as f64 {
        _ if after == before => return format!("stay at {old}"),
        ..0.1 => " (under 0.1%)".to_owned(),
        // The two figures show a multiple better than a percentage does.
        100.0.. => String::new(),
        percent => format!(" ({}%)", words::decimal(percent, usize::from(percent < 10.0))),
    };
    if old == new {
        format!("{verb} by {by} from {old}{percent}")
    } else {
        format!("{verb} from {old} to {new}{percent}")
    }
}

fn shifts(tally: &Tally) -> String {
    let outcomes = match tally.other_outcome {
        0 => String::new(),
        apps => format!("; for {}, it changes whether they are accepted or finish", count(apps, "application")),
    };
    // A sum of no applications is 0s on both sides, which would read as if nothing had changed.
    let times = match (tally.wait.apps, tally.finish.apps) {
        (0, _) => "no times can be compared, since no application is left that neither run rejects or kills".to_owned(),
        (_, 0) => format!("waits {}, and no application finishes in both runs", shift(&tally.wait)),
        _ => format!("waits {}, and submit-to-finish times {}", shift(&tally.wait), shift(&tally.finish)),
    };
    times + &outcomes
}

pub(super) fn lead(runs: Runs) -> Lead {
    let Effect { negligible, undecided, all, queues } = runs.effect();
    let felt: Vec<&QueueEffect> = queues.iter().filter(|queue| queue.tally.is_felt()).collect();
    let opening = match (negligible, all.is_felt(), felt.is_empty()) {
        _ if undecided.is_some() => "If they could, then in sum,",
        (true, ..) => "The effect is negligible. In sum,",
        (_, true, _) => "In sum,",
        (_, _, true) => "The effect is negligible for every queue as a whole. In sum,",
        _ => "The effect is small in sum, but some queues feel it. In sum,",
    };
    let apps = count(all.apps, "application");
    let fates = match (all.gain, all.lose) {
        (0, 0) => format!("Of {apps}, none would feel a difference."),
        (gain, 0) => format!("Of {apps}, {gain} would feel a gain and none a loss."),
        (0, lose) => format!("Of {apps}, {lose} would feel a loss and none a gain."),
        (gain, lose) => format!("Of {apps}, {gain} would feel a gain and {lose} a loss."),
    };
    let unfinished = match all.finish.cut_short {
        0 => String::new(),
        apps => format!(" The sums are only lower bounds, since {apps} did not finish in both runs."),
    };
    let line = |it: &&QueueEffect| format!("In {}, {}.", it.path.as_deref().unwrap_or("no queue"), shifts(&it.tally));
    let mut lines: Vec<String> = felt.iter().filter(|_| queues.len() > 1).take(MOST_QUEUES).map(line).collect();
    if felt.len() > MOST_QUEUES {
        lines.push(format!("Of the other queues, {} would feel it too.", felt.len() - MOST_QUEUES));
    }
    let doubt = undecided.map(|doubt| words::sentence(&doubt));
    Lead { doubt, summary: format!("{opening} {}. {fates}{unfinished}", shifts(&all)), queues: lines }
}

pub fn render(before: &Played, after: &Played, terminal: Terminal) -> String {
    let runs = Runs([before, after]);
    let apps = runs.apps();
    let Lead { doubt, summary, queues } = lead(runs);
    let title = format!("From {} to {}, on Hadoop {}:", before.name, after.name, before.view().config().profile);
    let mut text = terminal.paragraph("", &title);
    text.extend(doubt.map(|doubt| terminal.paint(&terminal.paragraph("", &doubt), Style::new().bold())));
    text += &terminal.paragraph("", &summary);
    text.extend(queues.iter().map(|line| terminal.paragraph("- ", line)));
    for (noun, rows) in tables(runs) {
        let noun_in_capitals = noun.to_uppercase();
        let header = [&noun_in_capitals, "APPS", "GAIN", "LOSE", "WAIT", "FINISH", "PREEMPTED"];
        let heading = heading_line(&format!("By {}", noun.to_lowercase()), terminal);
        text += &format!("\n{heading}{}", table::render(&header, &rows, 1, terminal));
    }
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
    text.extend(runs.0.map(|run| stories(run, &format!(", on {}", run.name), terminal)));
    let refused = |played: &Played| played.view().requests().iter().filter(|request| request.outcome.is_err()).count();
    let requests = (refused(before) != refused(after))
        .then(|| format!("Refused requests: {} → {}.", refused(before), refused(after)));
    let remarks = distinct([caveats(before), caveats(after)].concat());
    text += "\n";
    for remark in requests.into_iter().chain([LEGEND.to_owned()]).chain(remarks) {
        text += &terminal.paint(&terminal.paragraph("", &remark), Style::new().dimmed());
    }
    text
}

/// The rows by queue and by user. Each has a name, how many applications there are, gain and lose, their median wait
/// and time to finish, and their preempted containers.
pub(super) fn tables(runs: Runs) -> [(&'static str, Vec<Vec<String>>); 2] {
    let queue = |app: AppId| match runs.homes(app) {
        [Some(old), Some(new)] if old != new => format!("{old} → {new}"),
        [old, new] => old.or(new).map_or("(rejected)".to_owned(), String::from),
    };
    let user = |app: AppId| runs.0[0].view().app(app).submission.user.to_string();
    [("Queue", rows_by(runs, &queue)), ("User", rows_by(runs, &user))]
}

fn rows_by(runs: Runs, name_of: &dyn Fn(AppId) -> String) -> Vec<Vec<String>> {
    let row = |(name, numbers): (String, Vec<AppId>)| {
        let tally = runs.tally(&numbers);
        let both = |figure: &dyn Fn(Vec<AppView>, u32) -> String| {
            let [old, new] = runs
                .0
                .map(|run| figure(numbers.iter().map(|&app| run.view().app(app)).collect(), run.last.unwrap_or(0)));
            if old == new { old } else { format!("{old} → {new}") }
        };
        vec![
            safe(&name),
            numbers.len().to_string(),
            tally.gain.to_string(),
            tally.lose.to_string(),
            both(&|apps, last| Waits::to_start(apps.into_iter(), last).percentile(50)),
            both(&|apps, last| Waits::to_finish(apps.into_iter(), last).percentile(50)),
            both(&|apps, _| apps.iter().map(|app| app.preemptions).sum::<u64>().to_string()),
        ]
    };
    grouped(runs.apps().map(|app| (name_of(app), app)).collect()).into_iter().map(row).collect()
}
