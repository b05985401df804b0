//! A lane for each application: when it waited and why, when it ran, and when it lost containers.

use super::history::{Life, Spell};
use crate::cluster::time;
use crate::diagnostic::words::count;
use crate::engine::Stage;
use crate::render::html::{self, escape};
use crate::render::simulate::Played;

const MOST_LANES: usize = 300;

fn is_wait(spell: &Spell) -> bool {
    !spell.is_running || spell.reason.is_some()
}

pub fn render(Played { engine, history, .. }: &Played, length: u32) -> String {
    let waited = |life: &Life| {
        life.spans(length).filter(|(spell, _)| is_wait(spell)).map(|(spell, end)| end - spell.from).sum::<u32>()
    };
    let mut shown: Vec<usize> =
        (0..history.apps.len()).filter(|&app| engine.apps[app].stage != Stage::Rejected).collect();
    let cut = (shown.len() > MOST_LANES)
        .then(|| format!("These are the {MOST_LANES} of {} applications that waited longest.", shown.len()));
    shown.sort_by_cached_key(|&app| std::cmp::Reverse(waited(&history.apps[app])));
    shown.truncate(MOST_LANES);
    shown.sort_unstable();
    let row = |&number: &usize| {
        let (app, life) = (&engine.apps[number], &history.apps[number]);
        let whose = escape(&format!("{} in {}", app.submission.user, engine.queues[app.queue].path));
        let lost = (app.preemptions > 0).then(|| format!("✕ {} preempted.", count(app.preemptions, "container")));
        let words = html::paragraphs("faint", reasons(life, length).into_iter().chain(lost));
        vec![
            format!("{}<br><span class=\"faint\">{whose}</span>", escape(&app.submission.name)),
            lane(life, length) + &words,
        ]
    };
    let half = (
        "<rect class=\"wait\" width=\"100%\" height=\"100%\"/><rect class=\"solid\" width=\"100%\" height=\"50%\"/>"
            .to_owned(),
        "running, and waiting for more containers".to_owned(),
    );
    let cross = ("<text class=\"cross\" x=\"50%\" y=\"13\">✕</text>".to_owned(), "preempted".to_owned());
    format!(
        "<h2>Applications</h2>\n{}<div class=\"timeline\">{}</div>\n{}",
        html::legend([html::sample("wait", "waiting for its AM"), html::sample("solid", "running"), half, cross]),
        html::table(&["Application", &format!("From 0s to {}", time::rough(length - 1))], shown.iter().map(row)),
        html::paragraphs("faint", cut),
    )
}

fn lane(life: &Life, length: u32) -> String {
    let part = |seconds: u32| seconds as f32 * 100.0 / length as f32;
    let bar = |(spell, end): (&Spell, u32)| {
        let place = format!("x=\"{:.2}%\" width=\"{:.2}%\"", part(spell.from), part(end - spell.from).max(0.1));
        let wait =
            if is_wait(spell) { format!("<rect class=\"wait\" {place} height=\"100%\"/>") } else { String::new() };
        let height = if is_wait(spell) { 50 } else { 100 };
        if spell.is_running { format!("{wait}<rect class=\"solid\" {place} height=\"{height}%\"/>") } else { wait }
    };
    let mut crosses = life.preempted_at.clone();
    crosses.dedup_by_key(|second| (part(*second) / 3.0) as u32);
    let crosses =
        crosses.iter().map(|&second| format!("<text class=\"cross\" x=\"{:.2}%\" y=\"14\">✕</text>", part(second)));
    let shapes: String = life.spans(length).map(bar).chain(crosses).collect();
    format!(
        "<svg class=\"lane\" aria-hidden=\"true\"><rect class=\"track\" width=\"100%\" height=\"100%\"/>{shapes}</svg>"
    )
}

/// A line for each reason, with the figures of its first time.
fn reasons(life: &Life, length: u32) -> Vec<String> {
    let mut all: Vec<(&Spell, u32)> = Vec::new();
    let name = |spell: &Spell| (spell.is_running, spell.reason.as_ref().map(|(name, _)| *name));
    for (spell, end) in life.spans(length).filter(|(spell, _)| is_wait(spell)) {
        match all.iter_mut().find(|(first, _)| name(first) == name(spell)) {
            Some((_, seconds)) => *seconds += end - spell.from,
            None => all.push((spell, end - spell.from)),
        }
    }
    let line = |(first, seconds): (&Spell, u32)| {
        let what = if first.is_running { "containers" } else { "its AM" };
        let (name, why) = first.reason.as_ref().map_or(("awaits-turn", "no limit binds"), |(name, why)| (name, why));
        format!("Waited {} for {what} ({name}). At {}, {why}.", time::rough(seconds), time::text(first.from))
    };
    all.into_iter().map(line).collect()
}
