//! `simulate` for a terminal: use over time, waiting times, and what did not run.

use owo_colors::Style;
use textwrap::core::display_width;

use super::bounds::{Bounds, spoil};
use super::played::{Played, Roster};
use super::story::{self, Story};
use super::waits::Waits;
use crate::algorithms::sort;
use crate::cluster::{MOST_SECONDS, time};
use crate::diagnostic::words::{self, count};
use crate::engine::{AppId, AppView, EngineView, PartitionId, QueueSerial, QueueView, Stage};
use crate::explain::Reasons;
use crate::hadoop::{MEMORY, Resources, VCORES};
use crate::render::lists::grouped;
use crate::render::{Terminal, safe, table};

const BLOCKS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const NARROWEST_SPARK: usize = 14;
const WIDEST_SPARK: usize = 60;
/// The column of the table of use that holds the sparkline.
const SPARK_COLUMN: usize = 1;
/// How many groups of applications each list shows.
const MOST_GROUPS: usize = 20;

pub fn render(played: &Played, terminal: Terminal) -> String {
    let mut text = terminal.paragraph("", &format!("{} on {}", played.name, summary(played)));
    text.extend(Bounds::of(played).map(|bounds| format!("\n{}", terminal.paragraph("", bounds.note()))));
    let engine = played.view();
    if engine.apps().len() > 0 {
        text.extend(engine.partition_ids().map(|partition| use_table(played, partition, terminal)));
        text += &wait_table(played, terminal);
    }
    text.extend(lists(played).map(|(heading, items)| section(heading, &items, terminal)));
    text += &stories(played, "", terminal);
    text += "\n";
    let legend = (engine.containers_allocated() > 0).then(|| legend(engine));
    for remark in legend.into_iter().chain(caveats(played)) {
        text += &terminal.paint(&terminal.paragraph("", &remark), Style::new().dimmed());
    }
    text
}

/// A section for each application that `--app` names. `suffix` tells the headings of two runs apart.
pub(super) fn stories(played: &Played, suffix: &str, terminal: Terminal) -> String {
    let mut text = String::new();
    for life in played.history.lives.iter().filter(|_| !played.history.followed.names().is_empty()) {
        let Story { app, owner, course, waits } = Story::new(played, life);
        text += &format!("\n{}", heading_line(&format!("{app}, of {owner}{suffix}"), terminal));
        text += &terminal.paragraph("", &course);
        text.extend(waits.iter().map(|wait| terminal.paragraph("- ", &format!("{}: {}.", wait.span, wait.why))));
    }
    text.extend(story::unsubmitted(played).iter().map(|note| format!("\n{}", terminal.paragraph("", note))));
    text
}

fn nodes(played: &Played) -> String {
    let engine = played.view();
    let words = |it: &Roster| format!("{} and {}", count(it.count, "node"), Reasons(engine).amounts(&it.total));
    let at_end = Roster::of(engine);
    match played.first_nodes.as_ref().filter(|&first| *first != at_end) {
        Some(first) => format!("{} at first, {} at the end", words(first), words(&at_end)),
        None => words(&at_end),
    }
}

/// The release, the nodes, the time and what became of the applications, to follow the word "on".
pub(super) fn summary(played: &Played) -> String {
    let Played { last, .. } = played;
    let engine = played.view();
    let standings: [(&str, &[Stage]); 5] = [
        ("killed", &[Stage::Killed]),
        ("finished", &[Stage::Finishing, Stage::Finished]),
        ("running", &[Stage::Running]),
        ("waiting", &[Stage::Accepted]),
        ("rejected", &[Stage::Rejected]),
    ];
    let counted = standings.into_iter().filter_map(|(word, stages)| {
        let apps = engine.apps().filter(|app| stages.contains(&app.stage)).count();
        (apps > 0).then(|| format!("{apps} {word}"))
    });
    let states: Vec<String> = counted.collect();
    let states = if states.is_empty() { String::new() } else { format!(" ({})", states.join(", ")) };
    let containers = if spoil(Bounds::of(played).as_ref(), "root") {
        String::new()
    } else {
        format!(", {}", count(engine.containers_allocated(), "container"))
    };
    format!(
        "Hadoop {}, {}, played for {}: {}{states}{containers}.",
        engine.config().profile,
        nodes(played),
        time::text(last.unwrap_or(0)),
        count(engine.apps().len(), "application"),
    )
}

fn legend(engine: EngineView) -> String {
    let vcores = if engine.config().calculator().is_dominant() {
        " Sizes are memory/vcores, and the line follows the scarcer."
    } else {
        ""
    };
    format!(
        "▁▂▃▄ is use up to the guarantee, and ▅▆▇█ above it, up to the maximum; root's line is its use of all nodes.{vcores} A wait is from submission to the AM's \
         start; + means still waiting. Idle queues are left out."
    )
}

pub(super) fn caveats(played: &Played) -> Vec<String> {
    let engine = played.view();
    let is_broken = Reasons(engine).preemption_fault();
    let has_work =
        engine.apps().len() < engine.setup().workload.apps.len() || engine.apps().any(|app| app.stage.is_unfinished());
    let is_cut_short = (has_work && !engine.is_at_end()).then(|| {
        let advice =
            if played.last == Some(MOST_SECONDS) { "no run is longer" } else { "--until done plays it to its end" };
        format!("The run was cut off while things were still happening; {advice}.")
    });
    engine.live().settings.dialect.caveat().into_iter().chain(is_broken).chain(is_cut_short).collect()
}

fn size(engine: EngineView, amounts: &Resources) -> String {
    let memory = words::memory(amounts[MEMORY]);
    if engine.config().calculator().is_dominant() { format!("{memory}/{}", amounts[VCORES]) } else { memory }
}

fn spark(levels: &[f32]) -> String {
    // A mean of equal levels may come out a hair above them.
    levels
        .iter()
        .map(|&level| if level > 0.0 { BLOCKS[((level * 4.0 - 0.001).ceil() as usize).clamp(1, 8) - 1] } else { '·' })
        .collect()
}

fn use_table(played: &Played, partition: PartitionId, terminal: Terminal) -> String {
    let Played { usage, last, .. } = played;
    let engine = played.view();
    let is_busy = |queue: QueueSerial| {
        usage
            .of(queue, partition)
            .filter(|series| !series.peak.is_zero() || !engine.account(queue, partition).pending.is_zero())
    };
    let mut queues: Vec<_> = engine.queues().filter_map(|queue| Some((queue, is_busy(queue.serial)?))).collect();
    sort::by(&mut queues, |(a, _), (b, _)| a.path.cmp(b.path));
    let bounds = Bounds::of(played);
    let row = |(queue, series): &(QueueView, &crate::engine::Series)| {
        let account = engine.account(queue.serial, partition);
        let mut sizes = [&series.peak, account.guaranteed, account.maximum].map(|amounts| size(engine, amounts));
        if spoil(bounds.as_ref(), queue.path) {
            sizes[0] = "?".to_owned();
        }
        [safe(queue.path), String::new()].into_iter().chain(sizes).collect()
    };
    let mut rows: Vec<Vec<String>> = queues.iter().map(row).collect();
    if rows.is_empty() {
        return String::new();
    }
    let mut header = ["QUEUE", "", "PEAK", "GUARANTEE", "MAXIMUM"];
    let taken: usize = (0..header.len())
        .map(|at| rows.iter().map(|row| display_width(&row[at])).fold(header[at].len(), usize::max) + 1)
        .sum();
    let last = last.unwrap_or(0);
    let width = terminal.width.saturating_sub(taken).clamp(NARROWEST_SPARK, WIDEST_SPARK);
    let axis = format!("0s{:>1$}", time::rough(last), width - 2);
    header[SPARK_COLUMN] = &axis;
    for (row, (queue, series)) in rows.iter_mut().zip(&queues) {
        // Root's guarantee is its maximum, so it gets the whole height.
        let scale = if queue.parent.is_none() { 2.0 } else { 1.0 };
        row[SPARK_COLUMN] =
            spark(&series.level.levels(last, width).iter().map(|level| level * scale).collect::<Vec<_>>());
    }
    let name = engine.partition(partition).name;
    let heading = if name.is_default() { "Use".to_owned() } else { format!("Use of partition {name}") };
    format!("\n{}{}", heading_line(&heading, terminal), table::render(&header, &rows, 2, terminal))
}

pub(super) fn heading_line(text: &str, terminal: Terminal) -> String {
    terminal.paint(&safe(text), Style::new().bold().underline()) + "\n"
}

/// For each queue: its applications, those finished, three waits, and the containers preempted.
pub(super) fn wait_rows(played: &Played) -> Vec<Vec<String>> {
    let Played { last, .. } = played;
    let engine = played.view();
    let accepted = engine.apps().filter(|app| app.stage != Stage::Rejected);
    let by_queue = accepted.map(|app| (engine.queue(app.queue).path, app));
    let bounds = Bounds::of(played);
    let row = |(path, apps): (&str, Vec<AppView>)| {
        let is_rough = spoil(bounds.as_ref(), path);
        let waits = Waits::to_start(apps.iter().copied(), last.unwrap_or(0));
        let finished = apps.iter().filter(|app| app.finished_at.is_some()).count();
        let counts = [safe(path), apps.len().to_string(), finished.to_string()];
        let preempted: u64 = apps.iter().map(|app| app.preemptions).sum();
        counts
            .into_iter()
            .chain(
                [50, 95, 100]
                    .map(|percent| format!("{}{}", if is_rough { "~" } else { "" }, waits.percentile(percent))),
            )
            .chain([if is_rough { "?".to_owned() } else { preempted.to_string() }])
            .collect()
    };
    grouped(by_queue.collect()).into_iter().map(row).collect()
}

fn wait_table(played: &Played, terminal: Terminal) -> String {
    let rows = wait_rows(played);
    let header = ["QUEUE", "APPS", "FINISHED", "MEDIAN WAIT", "95%", "WORST", "PREEMPTED"];
    if rows.is_empty() {
        String::new()
    } else {
        format!("\n{}{}", heading_line("Applications", terminal), table::render(&header, &rows, 1, terminal))
    }
}

pub(super) fn lists(played: &Played) -> [(&'static str, Vec<String>); 5] {
    let engine = played.view();
    let refused = engine.requests().iter().filter_map(|request| Reasons(engine).refused(request));
    let of =
        |is_listed: fn(AppView) -> bool| groups(engine, engine.app_ids().filter(|&app| is_listed(engine.app(app))));
    [
        ("Bookings", engine.bookings().filter_map(|(booking, _)| Reasons(engine).booked(booking)).collect()),
        ("Refused requests", refused.collect()),
        ("Rejected", of(|app| app.stage == Stage::Rejected)),
        ("Never started", of(|app| app.stage != Stage::Rejected && app.started_at.is_none())),
        ("Not finished", of(|app| app.started_at.is_some() && app.finished_at.is_none())),
    ]
}

pub(super) fn section(heading: &str, items: &[String], terminal: Terminal) -> String {
    let more = items
        .len()
        .checked_sub(MOST_GROUPS)
        .filter(|&more| more > 0)
        .map(|more| format!("and {more} more; --format json has them all"));
    let lines: String =
        items.iter().take(MOST_GROUPS).chain(&more).map(|item| terminal.paragraph("- ", item)).collect();
    if items.is_empty() { lines } else { format!("\n{}{lines}", heading_line(heading, terminal)) }
}

/// One item for each set of applications that stand the same, in the order of their first application.
pub(super) fn groups(engine: EngineView, apps: impl Iterator<Item = AppId>) -> Vec<String> {
    let mut groups = grouped(apps.map(|app| (standing(engine, app), app)).collect());
    sort::by(&mut groups, |(_, a), (_, b)| a.first().cmp(&b.first()));
    let item = |(text, apps): (String, Vec<AppId>)| {
        format!("{}{text}", words::list(apps.iter().map(|&app| &engine.app(app).submission.name), "and"))
    };
    groups.into_iter().map(item).collect()
}

fn standing(engine: EngineView, number: AppId) -> String {
    let app = engine.app(number);
    let queue = engine.queue(app.queue).path;
    match (engine.why(number), app.stage) {
        (Some(why), Stage::Running) if app.refused_request.is_none() => {
            format!(
                " ({}), with {} to go: {}",
                why.reason(),
                count(app.waiting(), "container"),
                Reasons(engine).why(number, &why)
            )
        }
        (Some(why), _) => format!(" ({}): {}", why.reason(), Reasons(engine).why(number, &why)),
        (None, Stage::Killed) if app.has_expired => format!(": killed at the end of the lifetime that {queue} allows"),
        (None, Stage::Killed) if app.has_outlived_booking => ": killed at the end of its booking".to_owned(),
        (None, Stage::Killed) => ": killed".to_owned(),
        _ if app.submission.never_ends() => {
            format!(": in {queue} with all containers, and no duration to end it")
        }
        _ => format!(": still running in {queue}, with all that it has asked for"),
    }
}
