//! `recommend` for a terminal: the answer, the changes, what they do to promises and queues, and then the plan.

use owo_colors::Style;

use super::{Advice, nodes_flag};
use crate::diagnostic::words::{self, count, decimal, shell_word};
use crate::expect::{Figure, Took};
use crate::hadoop::{PREFIX, is_scheduler_key, keys};
use crate::input::SET_FLAG;
use crate::recommend::{Effect, Figures, QueueFigures, Step, Verdict};
use crate::render::answer::{home, placed, section};
use crate::render::{Terminal, safe, table};

pub fn render(advice: &Advice, terminal: Terminal) -> String {
    let found = advice.found;
    let style = match advice.is_met() {
        Some(true) => Style::new().green(),
        Some(false) => Style::new().red(),
        None => Style::new().yellow(),
    };
    let mut summary = terminal.paint(&terminal.paragraph("", &advice.summary()), style.bold());
    if let Some(nodes) = &found.min_nodes {
        let flags = nodes.iter().map(|group| format!("--nodes {}", shell_word(&nodes_flag(group))));
        summary += &format!("  {}\n", safe(&Vec::from_iter(flags).join(" ")));
    }
    let steps = found.steps.iter().enumerate().map(|(at, one)| step(advice, at + 1, one, terminal));
    let promises = found.promises.iter().enumerate().map(|(at, verdicts)| promise(advice, at, verdicts, terminal));
    let doubts = advice.doubts().into_iter().map(|doubt| terminal.paragraph("- ", &doubt));
    let parts = [
        summary,
        section("Recommended", steps.collect(), terminal),
        section("Promises", promises.collect(), terminal),
        section("Queues", queues(advice, terminal), terminal),
        section("Bear in mind", doubts.collect(), terminal),
        advice.plan.map_or(String::new(), |plan| format!("The plan for {}", plan.text())),
    ];
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join("\n")
}

fn step(advice: &Advice, number: usize, step: &Step, terminal: Terminal) -> String {
    let mut text = String::new();
    for (at, (key, value)) in step.values.iter().enumerate() {
        let now = advice.present(key);
        let name = key.strip_prefix(PREFIX).filter(|short| short.starts_with("root.")).unwrap_or(key);
        let change = match now.value.trim() {
            old if old.is_empty() || old == value => format!("{name} = {value}"),
            old if name.len() + old.len() + value.len() + 8 > terminal.width => format!("{name}:\n{old} → {value}"),
            old => format!("{name}: {old} → {value}"),
        };
        let place = match &now.place {
            None if is_scheduler_key(key) => "a new line".to_owned(),
            Some((file, _)) if file == SET_FLAG => home(key, None),
            _ => home(key, Some(&now)),
        };
        // A key is never broken, so values that do not fit beside it go below it.
        let line = match change.split_once(":\n") {
            Some((_, values)) => format!("   {}:\n{}", safe(name), placed("     ", safe(values), &place, terminal)),
            None => placed("   ", safe(&change), &place, terminal),
        };
        text += &if at == 0 { line.replacen("   ", &format!("{:<3}", format!("{number}.")), 1) } else { line };
    }
    let costs = match step.costs.strip_prefix("from then on, ").unwrap_or(&step.costs) {
        "" => String::new(),
        costs => format!(" With the change, {costs}."),
    };
    let is_named = step.values.iter().any(|(key, _)| key == keys::MONITOR_POLICIES.name);
    let policy = if is_named { " A refresh starts only a policy that the site names." } else { "" };
    text + &terminal.paragraph("   ", &format!("{}{costs}{policy}", step.reason))
}

/// One side is enough where nothing changes.
fn arrow([before, after]: [String; 2]) -> String {
    if before == after { after } else { format!("{before} → {after}") }
}

fn figure(holds: bool, figure: Option<Figure>) -> String {
    match figure {
        Some(Figure::Time(took)) => took.to_string(),
        Some(Figure::Preempted(lost)) => count(lost, "container"),
        Some(Figure::Megabytes(held)) => words::memory(held),
        None => if holds { "holds" } else { "fails" }.to_owned(),
    }
}

fn promise(advice: &Advice, at: usize, verdicts: &[Verdict; 2], terminal: Terminal) -> String {
    let [before, after] = verdicts;
    let mut text =
        format!("{}: {}", advice.promise(at), arrow(verdicts.each_ref().map(|it| figure(it.holds, it.figure))));
    text.extend(after.lost.as_ref().or(before.lost.as_ref()).map(|lost| format!(", without {lost}")));
    if let Some((old, new)) =
        before.on_rest.zip(after.on_rest).filter(|(_, new)| new.1.is_some() && advice.plan.is_some())
    {
        text += &format!("; on the work held out, {}", arrow([old, new].map(|(holds, it)| figure(holds, it))));
    }
    text += ".";
    text.extend(advice.conflict(at).map(|conflict| format!(" {conflict}")));
    let (word, style) = if after.holds { ("ok  ", Style::new().green()) } else { ("FAIL", Style::new().red().bold()) };
    terminal.paragraph(&format!("{word} "), &text).replacen(word, &terminal.paint(word, style), 1)
}

fn queues(advice: &Advice, terminal: Terminal) -> String {
    let found = advice.found;
    let time = |took: Option<Took>| took.map_or("-".to_owned(), |took| took.to_string());
    let has_preemption = found.total.iter().any(|side| side.preempted > 0);
    let row = |name: &str, sides: [Figures; 2], effect: Effect| {
        let mark = match effect {
            Effect::Gains => "+",
            Effect::Loses => "-",
            Effect::Mixed => "~",
            Effect::None => " ",
        };
        let cells = [
            format!("{mark} {}", safe(name)),
            sides[1].apps.to_string(),
            arrow(sides.map(|side| decimal(side.guarantee * 100.0, 1))) + "%",
            arrow(sides.map(|side| time(side.wait_p95))),
            arrow(sides.map(|side| time(side.mean_time))),
        ];
        Vec::from_iter(
            cells.into_iter().chain(has_preemption.then(|| arrow(sides.map(|side| side.preempted.to_string())))),
        )
    };
    let all = QueueFigures { path: "all".to_owned(), sides: found.total };
    let short = |path: &'_ str| path.strip_prefix("root.").unwrap_or(path).to_owned();
    let rows: Vec<_> =
        found.queues.iter().chain([&all]).map(|it| row(&short(&it.path), it.sides, it.effect())).collect();
    let header = ["  QUEUE", "APPS", "GUARANTEE", "WAIT 95%", "MEAN TIME", "PREEMPTED"];
    let losers = found.queues.iter().filter(|queue| matches!(queue.effect(), Effect::Loses | Effect::Mixed));
    let losers = match Vec::from_iter(losers.map(|queue| &queue.path)) {
        _ if found.steps.is_empty() && !advice.request.seeks_min_nodes => String::new(),
        none if none.is_empty() => "No queue's applications fare worse. ".to_owned(),
        one if one.len() == 1 => format!("{} loses. ", one[0]),
        several => format!("{} lose. ", words::list(several, "and")),
    };
    let falls = |queue: &&QueueFigures| queue.sides[1].guarantee < queue.sides[0].guarantee - 0.0005;
    let smaller = match Vec::from_iter(found.queues.iter().filter(falls).map(|queue| &queue.path)) {
        none if none.is_empty() => String::new(),
        some => format!("The guarantee falls for {}. ", words::list(some, "and")),
    };
    let legend = "WAIT is from submission until the AM starts, and TIME until the application finishes.";
    table::render(&header[..rows[0].len()], &rows, 1, terminal)
        + &terminal.paragraph("", &format!("{losers}{smaller}{legend}"))
}
