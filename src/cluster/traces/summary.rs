//! The line that a ResourceManager logs for each application that ends, in a log of its own or among its other lines.
//!
//! A line has all its times as numbers, so whatever log4j puts before it is passed over. Its name, tags and diagnostics
//! are never kept.
//!
//! Hadoop: `RMAppManager.ApplicationSummary`.

use std::borrow::Cow;

use memchr::memmem;
use serde_json::Value;

use super::{RecordedApp, Spent, instant};
use crate::cluster::Framework;

/// No value can hold this, since an equals sign in a value is escaped.
const START: &str = "appId=application_";

#[derive(Default)]
pub struct Summaries {
    pub apps: Vec<RecordedApp>,
    /// The numbers of the lines that have only a part of a summary.
    pub torn: Vec<usize>,
}

/// Whether some text has a summary, or a part of one.
pub fn is_in(text: &[u8]) -> bool {
    let has = |mark: &str| memmem::find(text, mark.as_bytes()).is_some();
    has("ApplicationSummary: ") || has(",vcoreSeconds=") || has(START) && has(",name=")
}

pub fn read(text: &str) -> Summaries {
    let mut all = Summaries::default();
    for (line, number) in text.lines().zip(1..).filter(|(line, _)| is_in(line.as_bytes())) {
        let line = message(line);
        // A daemon that is killed in mid-line writes its next one straight after it.
        let apps: Vec<_> = line.split(START).skip(1).map(app).collect();
        if apps.is_empty() || apps.iter().any(Option::is_none) {
            all.torn.push(number);
        }
        all.apps.extend(apps.into_iter().flatten());
    }
    all
}

/// A log that is kept as JSON has the summary in one of its strings, escaped once more.
fn message(line: &str) -> Cow<'_, str> {
    let object = Some(line).filter(|line| line.starts_with('{')).and_then(|line| serde_json::from_str(line).ok());
    let Some(Value::Object(object)) = object else { return line.into() };
    let message = object.values().filter_map(Value::as_str).find(|text| text.contains(START));
    message.map_or(line.into(), |text| text.trim_end().to_owned().into())
}

/// The parts between the commas that no backslash escapes.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let mut is_escaped = false;
    text.split(move |c| {
        let was_escaped = is_escaped;
        is_escaped = c == '\\' && !was_escaped;
        c == ',' && !was_escaped
    })
}

fn unescaped(value: &str) -> String {
    let mut chars = value.chars();
    std::iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) })).collect()
}

/// From what follows [`START`]. `None` if that is cut short.
fn app(text: &str) -> Option<RecordedApp> {
    let mut parts = parts(text.trim_end());
    let id = parts.next().filter(|id| id.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_'))?;
    let pairs: Vec<(&str, &str)> = parts.filter_map(|part| part.split_once('=')).collect();
    let value = |key: &str| pairs.iter().find(|pair| pair.0 == key).map(|pair| pair.1);
    let amount = |key| value(key)?.parse::<i64>().ok().map(|amount| amount.max(0) as u64);
    let or_none = |key| amount(key).unwrap_or(0);
    let time = |key| instant(value(key)?.parse().ok()?);
    // Every release has this key, and has it after the times and the totals, so those are whole.
    let kind = value("applicationType")?;
    Some(RecordedApp {
        id: format!("application_{id}"),
        user: unescaped(value("user").filter(|user| !user.is_empty())?),
        queue: unescaped(value("queue")?),
        label: unescaped(value("applicationNodeLabel").unwrap_or_default()).trim().into(),
        framework: Framework::named(kind),
        // This is the API's `startedTime`, which every release has. `submitTime` is a moment earlier.
        submitted: time("startTime")?,
        launched: time("launchTime"),
        ended: Some(time("finishTime")?),
        totals: Some(
            Spent {
                memory_seconds: amount("memorySeconds")? as f64,
                vcore_seconds: amount("vcoreSeconds")? as f64,
                containers: amount("totalAllocatedContainers").filter(|&containers| containers > 0),
                preempted_containers: or_none("preemptedAMContainers") + or_none("preemptedNonAMContainers"),
                preempted_memory_seconds: or_none("preemptedMemorySeconds") as f64,
            }
            .credible(),
        ),
        ..RecordedApp::default()
    })
}
