//! Finished applications as work to play again. A ResourceManager keeps only their totals, and those are kept here.

use std::ops::RangeInclusive;

use serde_json::json;

use super::Traces;
use crate::algorithms::sort;
use crate::cluster::SubmitFlag;
use crate::cluster::rest::Finished;
use crate::diagnostic::words::count;
use crate::error::ReplyError;
use crate::settings::File;

pub fn add(traces: &mut Traces, file: &File, sizes: RangeInclusive<i64>) -> Result<(), ReplyError> {
    let (least, most) = sizes.into_inner();
    let (mut apps, others) = Finished::all(&file.bytes)?;
    sort::by_key(&mut apps, |app| app.submitted);
    let first = apps.first().ok_or(ReplyError::NoFinishedApps)?.submitted;
    for app in &apps {
        // Most containers have one vcore, so the two totals give the mean size.
        let mean = (app.memory_seconds / app.vcore_seconds.max(app.seconds)).min(most as f64);
        let memory = ((mean / least.max(1) as f64).round() as i64 * least.max(1)).clamp(least.min(most), most).max(1);
        let task_seconds = (app.memory_seconds / memory as f64 - app.seconds).max(0.0);
        let tasks = (task_seconds / app.seconds).round().max(1.0);
        // An AM alone would end with its one short task, so that has the whole time.
        let duration = if task_seconds < app.seconds { app.seconds } else { task_seconds / tasks };
        let memory_each =
            if task_seconds < app.seconds { (app.memory_seconds / app.seconds / 2.0) as i64 } else { memory };
        let memory = memory_each.clamp(1, memory);
        let mut submit = json!({
            "name": app.id, "user": app.user, "queue": app.queue, "priority": app.priority.clamp(0, i32::MAX.into()), "am": { "memory": memory },
            "containers": [{ "count": tasks as u64, "memory": memory, "duration": duration.round() as u64 }],
        });
        if !app.label.is_default() {
            submit["label"] = app.label.as_str().into();
        }
        traces
            .submits
            .push(SubmitFlag::of(&json!({ "at": app.submitted.saturating_sub(first) / 1000, "submit": submit })));
    }
    traces.remarks.push(format!(
        "{} is approximated: each of its {} asks at once for equal containers of one vcore, which add up to its \
         memory-seconds and last about as long as it ran, so peaks and phases are lost",
        file.name,
        count(apps.len(), "finished application"),
    ));
    traces.remarks.extend((others > 0).then(|| {
        format!("left out of {}: {} still running or never started", file.name, count(others, "application"))
    }));
    Ok(())
}
