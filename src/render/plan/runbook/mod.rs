//! A route as commands, in the order in which they are run, each with the host to run it on.

mod book;
mod delivery;
mod transfer;

use book::{Host, USUAL_DIRECTORY, path_word};
pub use book::{Instruction, Runbook};
pub use delivery::{Delivery, NewFile};

use super::page::{Block, Sides};
use crate::cluster::application_id;
use crate::diagnostic::words::{self, count, shell_word};
use crate::explain::move_command;
use crate::plan::diff::{Change, ChangeKind};
use crate::plan::{Action, Move, Plan, Step};

/// Before a wait, this many applications get a command that moves them. JSON's `remaining` has them all.
const MOST_MOVES: usize = 20;

impl<'a> Runbook<'a> {
    /// `None` where there is nothing to do, or no way to do it.
    pub fn of((old, new): Sides<'a>, plan: &'a Plan, delivery: &'a Delivery) -> Option<Self> {
        let route = plan.route.as_ref().filter(|route| plan.refresh.is_some() && !route.steps.is_empty())?;
        // Limits follow the nodes without a refresh.
        let is_edit = |change: &Change| plan.resize.is_none() || change.kind != ChangeKind::Limit;
        let may_differ = plan.changes().iter().any(is_edit) || old.is_some_and(|old| old.hides_mappings);
        if !may_differ && !route.restarts_standby() {
            return None;
        }
        let mut book = Self { new, plan, route, delivery, needs_steps: false, instructions: Vec::new() };
        let draining: Vec<String> = route.wait_first.iter().filter(|it| !route.stuck.contains(it)).cloned().collect();
        book.wait(&draining, &route.remaining_first);
        if route.restarts_standby_first.is_some() {
            book.restart_standby("");
        } else if route.doubts_standby {
            book.restart_standby(", unless it has started since the last change");
        }
        if !route.stuck.is_empty() {
            book.restart_active(&format!(", so that {} stops DRAINING", words::list(&route.stuck, "and")));
            book.wait(&route.stuck, &[]);
        }
        for (at, step) in route.steps.iter().enumerate() {
            book.apply(at, step);
            book.wait(&step.wait_for, &step.remaining);
            if step.then_restarts_standby.is_some() {
                book.restart_standby("");
            }
        }
        if route.steps.len() > 1 || route.needs_restart.is_some() {
            book.verify();
        }
        Some(book)
    }

    fn apply(&mut self, at: usize, step: &Step) {
        if self.delivery.goes_by_store {
            self.send(at);
        } else {
            self.copy(at);
        }
        match step.action {
            Action::Refresh if self.delivery.goes_by_store => {}
            Action::Refresh => self.refresh(at),
            Action::Restart => self.restart(),
        }
    }

    fn wait(&mut self, queues: &[String], remaining: &[Move]) {
        for Move { affected, target, .. } in remaining.iter().take(MOST_MOVES) {
            let Some(target) = target else { continue };
            let id =
                if application_id(&affected.app).is_some() { "" } else { ", with its id in the place of its name" };
            let summary = format!(
                "move {} ({}) to {target}{id}, unless it has ended or may run to its end",
                affected.app, affected.user
            );
            self.add(Host::Any, summary, Some(move_command(&affected.app, target)));
        }
        if !queues.is_empty() {
            let summary = format!(
                "wait until {} {} empty",
                words::list(queues, "and"),
                if queues.len() > 1 { "are" } else { "is" }
            );
            let names: Vec<String> = queues.iter().map(|path| shell_word(path)).collect();
            self.add(Host::Any, summary, Some(format!("{} --drained {}", self.wait_command(), names.join(" "))));
        }
    }

    fn wait_command(&self) -> String {
        let access = &self.delivery.access;
        let words = [
            Some("capsched wait".to_owned()),
            self.address(),
            access.user_name.as_deref().map(|user| format!("--user-name {}", shell_word(user))),
            access.netrc_file.as_deref().map(|file| format!("--netrc-file {}", path_word(file))),
            access.ca_cert.as_deref().map(|file| format!("--ca-cert {}", path_word(file))),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    fn restart_command(&self) -> String {
        self.new.profile.restart_command("resourcemanager")
    }

    fn restart_standby(&mut self, condition: &str) {
        let summary =
            format!("restart the ResourceManager{condition}; yarn rmadmin -getAllServiceState names the host");
        self.add(Host::Standby, summary, Some(self.restart_command()));
        let poll = "until yarn rmadmin -getAllServiceState | grep \" standby *$\"; do sleep 2; done";
        let summary = "wait until the standby is back, since until then nothing can take over";
        self.add(Host::Any, summary.to_owned(), Some(format!("timeout 300 sh -c '{poll}'")));
    }

    fn restart(&mut self) {
        if self.plan.failover.is_some() {
            self.restart_standby("");
        }
        self.restart_active("");
    }

    fn restart_active(&mut self, why: &str) {
        let recovers = self.new.availability().recovers;
        let loss = if recovers { "" } else { "; that ends every application, since recovery is off" };
        let (host, summary) = match self.plan.failover {
            Some(_) => (
                Host::Active,
                format!(
                    "restart the ResourceManager{why}{loss}; without automatic failover, make the other one active"
                ),
            ),
            None => (Host::Each, format!("restart it{why}{loss}")),
        };
        self.add(host, summary, Some(self.restart_command()));
    }

    fn verify(&mut self) {
        if let Some(file) = self.file_to_match() {
            let command = format!("{} --matches {file} --for 5m", self.wait_command());
            self.add(Host::Any, "verify that the cluster has the new queues".to_owned(), Some(command));
        }
    }

    pub(super) fn blocks(&self) -> Vec<Block> {
        let mut blocks: Vec<Block> = self.preconditions().into_iter().map(Block::Paragraph).collect();
        for (at, one) in self.instructions.iter().enumerate() {
            let text = match one.on {
                Host::Each if self.plan.failover.is_some() => {
                    format!("on each ResourceManager, the standby too, {}", one.summary)
                }
                Host::Each => format!("on the ResourceManager, {}", one.summary),
                Host::Standby => format!("on the standby, {}", one.summary),
                Host::Active => format!("on the active one, {}", one.summary),
                Host::Any => one.summary.clone(),
            };
            blocks.push(Block::Item(format!("{}.", at + 1), words::sentence(&text)));
            blocks.extend(one.command.clone().map(Block::Command));
            blocks.extend(one.if_refused.iter().map(|text| Block::Item("  ".to_owned(), words::sentence(text))));
            blocks.extend(one.undo.clone().map(Block::Command));
        }
        blocks.extend(self.afterwards().into_iter().map(Block::Paragraph));
        blocks
    }

    fn preconditions(&self) -> Vec<String> {
        let mut all = Vec::new();
        if self.needs_steps && self.delivery.directory.is_none() {
            let format = if self.delivery.goes_by_store { "--format mutation " } else { "" };
            let how = if self.delivery.can_be_repeated {
                "run this command again".to_owned()
            } else {
                format!("run capsched plan from the earlier file to {}", self.new.name)
            };
            all.push(format!("First {how} with {format}--write-steps {USUAL_DIRECTORY}, which writes the files."));
        }
        if matches!(self.delivery.new, NewFile::InPlace(_)) && self.route.steps.len() > 1 {
            all.push(format!(
                "{} is in place on this host already, where a restart or failover would read it, so begin at once.",
                self.new.name
            ));
        }
        if self.delivery.goes_by_store {
            let address = "Set RM_URL to a ResourceManager's address, as in http://rm:8088.";
            // That flag would let a password follow a redirect.
            let kerberos = "With Kerberos, give curl --negotiate --user : --location-trusted too.";
            let said = [(self.delivery.url.is_none(), address), (self.delivery.access.netrc_file.is_none(), kerberos)];
            let said: Vec<&str> = said.into_iter().filter_map(|(holds, text)| holds.then_some(text)).collect();
            all.extend((!said.is_empty()).then(|| said.join(" ")));
        }
        all
    }

    fn afterwards(&self) -> Vec<String> {
        let mut all = Vec::new();
        if !self.route.standby_remembers.is_empty() {
            all.push(format!(
                "The standby keeps its old {} until it is restarted. Do that before a later change brings such a queue \
                 back or sets its state, or plan that change with --standby.",
                words::list(&self.route.standby_remembers, "and")
            ));
        }
        all.extend(self.plan.way_back.as_ref().map(|(refresh, route)| {
            match (&route.needs_restart, refresh.refusals.first().or(refresh.orphans.first())) {
                (Some(why), _) => format!("Going back needs a restart: {why}."),
                (None, None) if route.steps.len() == 1 => {
                    let standby = if self.route.standby_remembers.is_empty() { "" } else { "restart the standby and " };
                    format!("To go back, {standby}apply the old side; Hadoop accepts that.")
                }
                (None, fault) => format!(
                    "Going back takes {}, which a plan with the sides swapped gives. With one refresh, {}.",
                    count(route.steps.len(), "step"),
                    fault.map_or("not all of it would be applied", |it| &it.message)
                ),
            }
        }));
        all
    }
}
