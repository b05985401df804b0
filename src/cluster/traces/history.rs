//! Finished applications as work to play again. A ResourceManager keeps only their totals, and those are kept here.
//!
//! The totals say what an application was given, and not what it asked for. So each asks for the mean of what it held,
//! and lasts at least as long as it did. `render/simulate/bounds.rs` says what such a run can tell.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::{RecordedApp, Spent, Traces, summary};
use crate::cluster::rest::Finished;
use crate::cluster::{MOST_SECONDS, SubmitFlag, time};
use crate::diagnostic::words::{self, count};
use crate::error::ReplyError;
use crate::settings::File;

/// Containers that came and went are played in so many rounds at most, each at least so long.
const MOST_ROUNDS: f64 = 8.0;
const SHORTEST_ROUND: f64 = 30.0;
/// The heartbeats from the end of one round to the start of the next.
const SECONDS_BETWEEN_ROUNDS: f64 = 2.0;
/// No cluster runs more containers at once, so a larger figure is a damaged one.
const MOST_AT_ONCE: f64 = 1e6;

/// The API's list of applications.
pub fn add_list(traces: &mut Traces, file: &File) -> Result<(), ReplyError> {
    let Finished { apps, unfinished, hidden } = Finished::read(&file.bytes)?;
    if apps.is_empty() {
        return Err(ReplyError::NoFinishedApps);
    }
    traces.recorded.apps.extend(apps);
    traces.recorded.unfinished.extend(unfinished);
    traces.remarks.extend((hidden > 0).then(|| {
        format!("left out of {}: {} without a user, a queue, times or totals", file.name, count(hidden, "application"))
    }));
    Ok(())
}

/// A log with the summaries of applications.
pub fn add_log(traces: &mut Traces, name: &str, text: &str) {
    let summary::Summaries { apps, torn } = summary::read(text);
    if !torn.is_empty() {
        let lines = format!("{} {}", if torn.len() == 1 { "line" } else { "lines" }, words::list(&torn, "and"));
        traces.remarks.push(format!("left out of {name}: {lines}, where an application's summary is not whole"));
    } else if apps.is_empty() {
        traces.remarks.push(format!("{name} has no summary of an application"));
    }
    traces.recorded.apps.extend(apps);
}

/// Adds a submission for each application that is known only by its totals. `origin` is the time of second 0, and `sizes`
/// are those that a container may have, in MB.
pub fn submit_totals(traces: &mut Traces, origin: i64, sizes: &RangeInclusive<i64>) {
    let mut never_ran = 0;
    let mut too_late = 0;
    for app in traces.recorded.apps.iter().filter(|app| app.samples.is_empty()) {
        let Some((spent, ended)) = app.totals.zip(app.ended) else {
            never_ran += usize::from(app.launched.is_none());
            continue;
        };
        let at = (app.submitted - origin).max(0) / 1000;
        if spent.memory_seconds <= 0.0 {
            never_ran += 1;
        } else if at > MOST_SECONDS.into() {
            too_late += 1;
        } else {
            traces.submits.push(SubmitFlag::of(&json!({ "at": at, "submit": submission(app, spent, ended, sizes) })));
            traces.without_demand += 1;
        }
    }
    let late = format!("submitted more than {} after the first, which is the longest run", time::text(MOST_SECONDS));
    for (apps, why) in [(never_ran, "that never had a container"), (too_late, &late)] {
        traces.remarks.extend((apps > 0).then(|| format!("not played: {} {why}", count(apps, "application"))));
    }
}

fn submission(app: &RecordedApp, spent: Spent, ended: i64, sizes: &RangeInclusive<i64>) -> Value {
    let allowed = |memory: f64, round: fn(f64) -> f64| {
        let step = (*sizes.start()).max(1) as f64;
        (round(memory / step).max(1.0) * step).min((*sizes.end()).max(1) as f64)
    };
    let ran = ((ended - app.launched.unwrap_or(app.submitted)) as f64 / 1000.0).clamp(1.0, MOST_SECONDS.into());
    let memory_seconds = app.useful_memory_seconds(spent).max(1.0);

    // Containers of one vcore and of this size keep both totals.
    let mut memory = allowed(spent.memory_seconds / spent.vcore_seconds.max(1.0), f64::round);
    let guessed_am = memory.min(allowed(memory_seconds / ran, f64::floor));
    let (am, am_vcores) = app.am.as_ref().map_or((guessed_am, 1), |(size, _)| (size.memory.max(1) as f64, size.vcores));
    // Without the time of its launch, `ran` has its wait in it too, for which it held nothing.
    let lasts = if app.launched.is_some() { ran } else { ran.min(memory_seconds / am).max(1.0) };
    let mut task_seconds = ((memory_seconds - am * lasts) / memory).max(0.0);

    let tasks = spent.containers.map(|all| all.saturating_sub(spent.preempted_containers.saturating_add(1)) as f64);
    let mut vcores = 1.0;
    // It cannot have held more containers at once than it had in all, so they were larger.
    if let Some(tasks) = tasks.filter(|&tasks| tasks > 0.0 && task_seconds / lasts > tasks + 0.5) {
        let larger = allowed(memory * task_seconds / lasts / tasks, f64::ceil);
        vcores = (larger / memory).round();
        task_seconds *= memory / larger;
        memory = larger;
    }
    // Short tasks give their room back as they go, which lets another queue in without preemption.
    let turns = tasks.map_or(1.0, |tasks| tasks / (task_seconds / lasts).ceil().max(1.0));
    let rounds = turns.min(lasts / SHORTEST_ROUND).clamp(1.0, MOST_ROUNDS).floor();
    let at_once = (task_seconds / (lasts - (rounds - 1.0) * SECONDS_BETWEEN_ROUNDS)).ceil().min(MOST_AT_ONCE);
    let work = (task_seconds / rounds).round() as u32;
    let round = json!({ "count": at_once as u32, "memory": memory as i64, "vcores": vcores as i64, "work": work });

    let mut submit = json!({
        "name": app.id, "user": app.user, "queue": app.queue, "recorded": true, "demand_unknown": true,
        "am": { "memory": am as i64, "vcores": am_vcores, "duration": lasts.round() as u32 },
        "stages": vec![round; if work > 0 { rounds as usize } else { 0 }],
    });
    if app.priority > 0 {
        submit["priority"] = app.priority.into();
    }
    if let Some(label) = app.label.label() {
        submit["label"] = label.into();
    }
    if let Some(label) = app.am.as_ref().and_then(|(_, partition)| partition.label()) {
        submit["am"]["label"] = label.into();
    }
    submit
}
