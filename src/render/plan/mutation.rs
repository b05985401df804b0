//! A plan's steps as `sched-conf` bodies, each under a comment that says when to send it.

use super::report::PlanReport;
use crate::cluster::rest::Mutation;
use crate::diagnostic::words;
use crate::plan::{Action, Plan};
use crate::render::safe;

impl PlanReport {
    /// Returns each body as a file.
    pub fn add_mutations(&mut self, plan: &Plan, bodies: Vec<Mutation>) -> Vec<Vec<u8>> {
        let Some(route) = &plan.route else { return Vec::new() };
        let waits = [&route.wait_first].into_iter().chain(route.steps.iter().map(|step| &step.wait_for));
        let restarts =
            [&route.restarts_standby_first].into_iter().chain(route.steps.iter().map(|it| &it.then_restarts_standby));
        for (at, ((step, body), (queues, restart))) in
            route.steps.iter().zip(&bodies).zip(waits.zip(restarts)).enumerate()
        {
            let standby = if restart.is_some() { ", after a restart of the standby" } else { "" };
            let wait = if queues.is_empty() {
                String::new()
            } else {
                format!(", once no application is left in {}", words::list(queues, "and"))
            };
            let restart = if step.action == Action::Restart {
                " Only a restart applies all of it, and the running ResourceManager may refuse it."
            } else {
                ""
            };
            let comment = format!(
                "Step {} of {}{wait}{standby}: PUT this to /ws/v1/cluster/scheduler-conf.{restart}",
                at + 1,
                bodies.len()
            );
            self.bodies.push(format!("<!-- {} -->\n{}", safe(&comment).replace("--", "- -"), body.xml()));
        }
        self.bodies.iter().map(|body| body.clone().into_bytes()).collect()
    }

    pub fn mutations(&self) -> String {
        self.bodies.join("\n")
    }

    pub fn verdicts(&self) -> impl Iterator<Item = &str> {
        self.pages().map(|page| page.verdict.as_str())
    }
}
