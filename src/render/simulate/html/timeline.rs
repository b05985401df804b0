//! A lane for each application: when it waited and why, when it ran, and when it lost containers.

use std::cmp::Reverse;

use serde::Serialize;

use crate::algorithms::sort;
use crate::cluster::time;
use crate::diagnostic::Reason;
use crate::diagnostic::words::count;
use crate::engine::{AppId, Stage};
use crate::render::simulate::history::{Life, Spell};
use crate::render::simulate::played::Played;

const MOST_LANES: usize = 300;

#[derive(Serialize)]
pub struct Timeline<'a> {
    /// The last second, in words.
    end: String,
    lanes: Vec<Lane<'a>>,
    left_out: Option<String>,
}

#[derive(Serialize)]
struct Lane<'a> {
    app: &'a str,
    user: &'a str,
    queue: &'a str,
    bars: Vec<Bar>,
    /// Where it lost containers, in percent of the lane's width.
    crosses: Vec<String>,
    notes: Vec<String>,
}

/// One spell. A running application may also wait for more containers.
#[derive(Serialize)]
struct Bar {
    /// Like `width`, in percent of the lane's width.
    x: String,
    width: String,
    waits: bool,
    runs: bool,
}

fn is_wait(spell: &Spell) -> bool {
    !spell.is_running || spell.reason.is_some()
}

impl<'a> Timeline<'a> {
    pub fn new(played: &'a Played, length: u32) -> Self {
        let history = &played.history;
        let accepted =
            (0..history.apps.len()).filter(|&app| played.view().app(AppId::at(app)).stage != Stage::Rejected);
        let mut waits: Vec<(usize, u32)> = accepted.map(|app| (app, waited(&history.apps[app], length))).collect();
        let left_out = (waits.len() > MOST_LANES)
            .then(|| format!("These are the {MOST_LANES} of {} applications that waited longest.", waits.len()));
        sort::by_key(&mut waits, |&(_, waited)| Reverse(waited));
        waits.truncate(MOST_LANES);
        sort::by_key(&mut waits, |&(app, _)| app);
        let lanes = waits.into_iter().map(|(app, _)| lane(played, app, length)).collect();
        Self { end: time::rough(length - 1), lanes, left_out }
    }
}

fn waited(life: &Life, length: u32) -> u32 {
    life.spans(length).filter(|(spell, _)| is_wait(spell)).map(|(spell, end)| end - spell.from).sum()
}

fn lane<'a>(played: &'a Played, number: usize, length: u32) -> Lane<'a> {
    let engine = played.view();
    let app = engine.app(AppId::at(number));
    let life = &played.history.apps[number];
    let percent = |seconds: u32| seconds as f32 * 100.0 / length as f32;
    let bar = |(spell, end): (&Spell, u32)| Bar {
        x: format!("{:.2}", percent(spell.from)),
        width: format!("{:.2}", percent(end - spell.from).max(0.1)),
        waits: is_wait(spell),
        runs: spell.is_running,
    };
    // Crosses that would overlap are drawn as one.
    let mut crosses = life.preempted_at.clone();
    crosses.dedup_by_key(|second| (percent(*second) / 3.0) as u32);
    let mut notes = reasons(life, length);
    notes.extend((app.preemptions > 0).then(|| format!("✕ {} preempted.", count(app.preemptions, "container"))));
    Lane {
        app: &app.submission.name,
        user: &app.submission.user,
        queue: engine.queue(app.queue).path,
        bars: life.spans(length).map(bar).collect(),
        crosses: crosses.into_iter().map(|second| format!("{:.2}", percent(second))).collect(),
        notes,
    }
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
        let (name, why) =
            first.reason.as_ref().map_or((Reason::AwaitsTurn, "no limit binds"), |(name, why)| (*name, why));
        format!("Waited {} for {what} ({name}). At {}, {why}.", time::rough(seconds), time::text(first.from))
    };
    all.into_iter().map(line).collect()
}
