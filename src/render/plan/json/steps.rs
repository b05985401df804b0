//! The steps that lead from the old side to the new.

use serde::Serialize;

use super::impact::AffectedApp;
use crate::diagnostic::{Finding, Severity};
use crate::explain::move_command;
use crate::plan::{self, Route};
use crate::render::plan::steps::step_file;

/// One step on the way to the new side.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Step {
    /// The file to put in place. A restart of the standby has the file that is in place already, or null for the old side.
    file: Option<String>,
    /// What makes it take effect.
    action: Action,
    /// The step in words.
    summary: String,
    #[serde(flatten)]
    wait: Wait,
    /// What a failover or a restart during this step would cost.
    windows: Vec<String>,
    /// What `check` or `plan` would fail on if this step were committed by itself.
    fails_alone: Vec<StepFinding>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum Action {
    Refresh,
    Restart,
    RestartStandby,
}

/// Queues to be drained.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Wait {
    /// The queues that must be empty before the next step.
    wait_for: Vec<String>,
    /// The applications in them, where the cluster is known.
    remaining: Vec<RemainingApp>,
}

/// An application in a queue that is to drain.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct RemainingApp {
    #[serde(flatten)]
    app: AffectedApp,
    /// Whether it runs until it is killed. Null where that is not known.
    never_ends: Option<bool>,
    /// A queue that has access and room for it.
    move_to: Option<String>,
    /// The command that moves it there.
    command: Option<String>,
}

/// A finding in a step's file. It has no place, since that file may not have been written.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct StepFinding {
    /// The rule's name.
    rule: &'static str,
    /// How much it matters.
    severity: Severity,
    /// The path of the queue concerned.
    queue: Option<String>,
    /// What is wrong.
    message: String,
}

impl Wait {
    pub fn new(queues: &[String], remaining: &[plan::Move]) -> Self {
        let app = |one: &plan::Move| RemainingApp {
            app: AffectedApp::new(&one.affected),
            never_ends: one.never_ends,
            move_to: one.target.clone(),
            command: one.target.as_ref().map(|target| move_command(&one.affected.app, target)),
        };
        Self { wait_for: queues.to_vec(), remaining: remaining.iter().map(app).collect() }
    }
}

pub fn steps(route: &Route) -> Vec<Step> {
    let mut all = Vec::from_iter(route.restarts_standby_first.iter().map(|why| standby_restart(None, why)));
    for (at, step) in route.steps.iter().enumerate() {
        all.push(Step {
            file: Some(step_file(at)),
            action: match step.action {
                plan::Action::Refresh => Action::Refresh,
                plan::Action::Restart => Action::Restart,
            },
            summary: step.summary.clone(),
            wait: Wait::new(&step.wait_for, &step.remaining),
            windows: step.windows.clone(),
            fails_alone: step.fails_alone.iter().map(step_finding).collect(),
        });
        all.extend(step.then_restarts_standby.iter().map(|why| standby_restart(Some(step_file(at)), why)));
    }
    all
}

fn standby_restart(file: Option<String>, why: &str) -> Step {
    Step {
        file,
        action: Action::RestartStandby,
        summary: format!("restart the standby: {why}"),
        wait: Wait::new(&[], &[]),
        windows: Vec::new(),
        fails_alone: Vec::new(),
    }
}

fn step_finding(it: &Finding) -> StepFinding {
    StepFinding { rule: it.rule, severity: it.severity, queue: it.queue.clone(), message: it.message.clone() }
}
