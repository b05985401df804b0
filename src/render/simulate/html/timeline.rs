//! Every application with its waits. Those that waited longest have a lane on an axis of time, and the others a line.

use std::cmp::Reverse;

use serde::Serialize;

use super::axis;
use crate::algorithms::sort;
use crate::diagnostic::words::count;
use crate::engine::Stage;
use crate::render::lists::grouped;
use crate::render::simulate::life::{Awaited, Life};
use crate::render::simulate::played::Played;
use crate::render::simulate::story::{self, Story};

const MOST_LANES: usize = 300;
/// With more lines, the page would be too large to send.
const MOST_LINES: usize = 20_000;
/// So many steps have room for their labels at 390 pixels.
const MOST_STEPS: u32 = 6;

#[derive(Serialize)]
pub struct Timeline<'a> {
    ticks: Vec<Tick>,
    /// From one tick to the next, in percent of a lane's width.
    step: String,
    lanes: Vec<Lane<'a>>,
    /// The applications that have no lane, by queue.
    others: Vec<Group<'a>>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Tick {
    /// Like all that is called `x` or `width` here, in percent of a lane's width.
    x: String,
    anchor: &'static str,
    label: String,
}

#[derive(Serialize)]
struct Lane<'a> {
    story: Story<'a>,
    /// From the start of its AM to its end.
    run: Option<Bar>,
    /// One for each wait of the story.
    waits: Vec<WaitBar>,
    /// Where it lost containers.
    crosses: Vec<String>,
}

#[derive(Serialize)]
struct Bar {
    x: String,
    width: String,
}

#[derive(Serialize)]
struct WaitBar {
    bar: Bar,
    is_for_am: bool,
}

#[derive(Serialize)]
struct Group<'a> {
    heading: String,
    stories: Vec<Story<'a>>,
}

impl<'a> Timeline<'a> {
    /// The axis ends with the second `end`, which is later than the run's last if it is held against a longer one.
    pub fn new(played: &'a Played, end: u32) -> Self {
        let last = played.last.unwrap_or(0);
        let mut lives = Vec::from_iter(&played.history.lives);
        sort::by_key(&mut lives, |life| Reverse(life.waited(last)));
        let mut others = lives.split_off(lives.len().min(MOST_LANES));
        let mut notes = story::unsubmitted(played);
        notes.extend((!others.is_empty()).then(|| {
            format!(
                "The {MOST_LANES} applications that waited longest have a lane, and the others are listed by queue \
                 after them. The browser's search finds any by its name."
            )
        }));
        notes.extend((others.len() > MOST_LINES).then(|| {
            let left_out = count(others.len() - MOST_LINES, "application");
            format!("The page leaves out the {left_out} that waited least; simulate --app NAME gives any of them.")
        }));
        others.truncate(MOST_LINES);
        for part in [&mut lives, &mut others] {
            sort::by_key(part, |life| life.app);
        }
        let ticks = axis::ticks(end, MOST_STEPS).into_iter().map(|tick| Tick {
            x: format!("{:.2}", tick.part * 100.0),
            anchor: tick.anchor(),
            label: tick.label,
        });
        Self {
            ticks: ticks.collect(),
            step: format!("{:.3}", percent(axis::step(end, MOST_STEPS), end)),
            lanes: lives.into_iter().map(|life| lane(played, life, end)).collect(),
            others: by_queue(played, others),
            notes,
        }
    }
}

fn percent(seconds: u32, end: u32) -> f32 {
    seconds as f32 * 100.0 / end.max(1) as f32
}

fn lane<'a>(played: &'a Played, life: &'a Life, end: u32) -> Lane<'a> {
    // However short it is, a bar can be seen.
    let bar = |from: u32, to: Option<u32>| Bar {
        x: format!("{:.2}", percent(from, end)),
        width: format!("{:.2}", percent(to.unwrap_or(end) - from, end).max(0.1)),
    };
    let waits = life.waits.iter().map(|it| WaitBar { bar: bar(it.from, it.to), is_for_am: it.awaited == Awaited::Am });
    // Crosses that would overlap are drawn as one.
    let mut crosses = Vec::from_iter(life.preempted_at.iter().map(|&second| percent(second, end)));
    crosses.dedup_by(|next, kept| *next - *kept < 4.0);
    Lane {
        story: Story::new(played, life),
        run: played.view().app(life.app).started_at.map(|from| bar(from, life.ended)),
        waits: waits.collect(),
        crosses: crosses.into_iter().map(|x| format!("{x:.2}")).collect(),
    }
}

fn by_queue<'a>(played: &'a Played, lives: Vec<&'a Life>) -> Vec<Group<'a>> {
    let engine = played.view();
    let home = |life: &Life| {
        let app = engine.app(life.app);
        if app.stage == Stage::Rejected { "Rejected" } else { engine.queue(app.queue).path }
    };
    let group = |(home, lives): (&str, Vec<&'a Life>)| Group {
        heading: format!("{home}: {}", count(lives.len(), "more application")),
        stories: lives.into_iter().map(|life| Story::new(played, life)).collect(),
    };
    grouped(lives.into_iter().map(|life| (home(life), life)).collect()).into_iter().map(group).collect()
}
