//! A recording as work to play again: what each application asked for, whatever it was given.
//!
//! `course` dates the changes that the polls found. `tasks` makes requests of them where each container runs one task, and
//! `work` where containers are kept from task to task. `nodes` plays the nodes that came and went.

mod course;
mod nodes;
mod tasks;
mod work;

use serde_json::{Value, json};

use super::{RecordedApp, Traces};
use crate::cluster::recording::Circumstances;
use crate::cluster::{Framework, MOST_SECONDS, Size, SubmitFlag, time};
use crate::diagnostic::words::count;
use crate::hadoop::Partition;
use course::{Course, Fate};
pub use nodes::add_nodes;

/// Adds a submission for each application whose demand was seen. `origin` is the time of second 0, and `least` the memory
/// of the smallest container.
pub fn submit_demands(traces: &mut Traces, origin: i64, least: i64) {
    let circumstances = &traces.circumstances;
    let Some(span) = circumstances.span() else { return };
    let [mut played, mut earlier, mut unfinished, mut cut_short, mut unmanaged, mut unstarted, mut too_late] = [0; 7];
    for app in traces.recorded.apps.iter().filter(|app| !app.samples.is_empty()) {
        let at = (app.submitted.max(span.start) - origin + 500) / 1000;
        let Some(course) = Course::of(app, circumstances) else {
            unstarted += 1;
            continue;
        };
        if at > MOST_SECONDS.into() {
            too_late += 1;
            continue;
        }
        played += 1;
        earlier += usize::from(app.launched < Some(span.start));
        unfinished += usize::from(course.fate == Fate::Unfinished);
        cut_short += usize::from(course.fate == Fate::CutShort);
        unmanaged += usize::from(circumstances.unmanaged.contains(&app.id));
        let mut event = json!({ "at": at });
        // `json!` would copy it.
        event["submit"] = submission(app, &course, circumstances, least);
        traces.submits.push(SubmitFlag::of(&event));
    }
    let late = format!("not played, since the longest run is {}", time::text(MOST_SECONDS));
    let remarks = [
        (played, "demand is inferred from polls, and tasks are taken to last as long as they did"),
        (earlier, "running before the recording began, and so submitted at its start with the work that was left"),
        (unfinished, "still running when the recording ended, and so played only that far"),
        (cut_short, "killed or failed, and so played with only the work that was done"),
        (unmanaged, "the AM ran outside the cluster, and the smallest container stands for it"),
        (unstarted, "not played, since no AM was launched and so no demand was seen"),
        (too_late, &late),
    ];
    let remarks = remarks.into_iter().filter(|&(apps, _)| apps > 0);
    traces.remarks.extend(remarks.map(|(apps, what)| format!("{}: {what}", count(apps, "recorded application"))));
}

fn submission(app: &RecordedApp, course: &Course, circumstances: &Circumstances, least: i64) -> Value {
    let is_mapreduce = app.framework == Some(Framework::MapReduce);
    let as_tasks = if app.keeps_containers() { None } else { tasks::requests(course, is_mapreduce) };
    let requests = as_tasks.unwrap_or_else(|| work::requests(course));
    let mut am = match app.am.as_ref().filter(|_| !circumstances.unmanaged.contains(&app.id)) {
        Some((size, label)) => request(size, label),
        None => json!({ "memory": least.max(1) }),
    };
    if requests.is_empty() {
        am["duration"] = whole(course.length).max(1).into();
    } else {
        am["startup"] = whole(course.startup()).into();
        am["shutdown"] = whole(course.shutdown()).into();
    }
    let mut submit = json!({ "name": app.id, "user": app.user, "queue": app.queue, "recorded": true });
    submit["am"] = am;
    submit["containers"] = requests.into();
    if app.priority > 0 {
        submit["priority"] = app.priority.into();
    }
    submit
}

fn request(size: &Size, label: &Partition) -> Value {
    let mut request = size.document();
    if let Some(label) = label.label() {
        request["label"] = label.into();
    }
    request
}

fn whole(seconds: f64) -> u32 {
    seconds.round() as u32
}
