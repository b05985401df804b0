//! How many containers of one size fit, in words and as JSON.

use serde::Serialize;

use super::Shown;
use crate::diagnostic::words::{self, count};
use crate::explain::idle::{Executors, Job};
use crate::hadoop::MEMORY;
use crate::render::queues::Amounts;

/// How many containers of the size of `--container` one application gets, beside its AM.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ExecutorCount {
    /// When the application is alone on an idle cluster.
    idle: u64,
    /// How many of those fit in the queue's guarantee, which is what a busy cluster leaves it.
    within_guarantee: u64,
    /// Where they run. The default partition is `""`. Null if the application never gets to ask for them.
    partition: Option<String>,
    /// The size that each is granted, or null likewise.
    each: Option<Amounts>,
    /// The size that the AM is granted, or null likewise.
    am: Option<Amounts>,
    /// What keeps the application from one more, by the name that `explain` has for it.
    reason: Option<&'static str>,
    /// The same in words.
    summary: Option<String>,
}

impl Shown<'_> {
    pub(super) fn executor_count(&self, executors: &Executors) -> ExecutorCount {
        let granted = executors.granted.as_ref();
        ExecutorCount {
            idle: executors.on_idle_cluster,
            within_guarantee: executors.within_guarantee,
            partition: granted.map(|(label, ..)| label.as_str().to_owned()),
            each: granted.map(|(_, _, each)| Amounts::new(self.config, each)),
            am: granted.map(|(_, am, _)| Amounts::new(self.config, am)),
            reason: executors.stopped_by.as_ref().map(|(reason, _)| reason.name()),
            summary: executors.stopped_by.as_ref().map(|(_, why)| why.clone()),
        }
    }

    /// The answer comes first.
    pub(super) fn executor_lines(&self, executors: &Executors, job: Job) -> Vec<String> {
        let why = executors.stopped_by.as_ref().map(|(_, why)| why);
        let Some((label, am, each)) = &executors.granted else {
            return vec![why.map_or("none".to_owned(), |why| format!("none: {why}"))];
        };
        let scale = self.scale(label).exact();
        let place = label.label().map_or(String::new(), |label| format!(" in partition {label}"));
        let which = if job.am.is_none() { " (the smallest; choose with --am)" } else { "" };
        let mut lines = vec![
            format!(
                "{} of {}{place} on an idle cluster, beside an AM of {}{which}",
                executors.on_idle_cluster,
                scale.inline(each),
                scale.inline(am)
            ),
            format!(
                "{} within the queue's guarantee, which is what a busy cluster leaves it",
                executors.within_guarantee
            ),
        ];
        if each[MEMORY] != job.container.memory {
            let [asked, granted] = [job.container.memory, each[MEMORY]].map(words::exact_memory);
            lines.push(format!("a request of {asked} is rounded up to {granted}"));
        }
        lines.extend(why.map(|why| format!("after {}, {why}", count(executors.on_idle_cluster, "executor"))));
        lines
    }
}
