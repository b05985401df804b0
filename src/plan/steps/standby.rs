//! Keeps a failover safe along a route. A refresh never reaches the standby, so it is restarted before any file that it
//! could not take over on. What no restart cures is named as a window.

use std::borrow::Cow;

use super::{Action, BothDrafts, Route};
use crate::diagnostic::words;
use crate::error::Unreadable;
use crate::plan::diff::Change;
use crate::plan::recovery::{Recovery, Work};
use crate::plan::transition::{Standby, Transition};
use crate::plan::{Side, refresh};
use crate::queues::lineage;

impl Transition {
    /// What goes wrong, to follow "a failover". `None` if nothing does.
    fn harm(&self, action: Action) -> Option<String> {
        match self.refusals.first() {
            Some(refusal) => Some(format!("leaves no ResourceManager active: {}", refusal.message)),
            // Until its restart, the active ResourceManager has not applied the file either.
            None if self.unapplied.is_empty() || action == Action::Restart => None,
            None => Some(format!("does not apply {}", refresh::names(&self.unapplied))),
        }
    }
}

impl Route {
    pub(in crate::plan) fn restart_standby_where_needed(
        &mut self,
        [old, new]: [&Side; 2],
        drafts: BothDrafts,
        standby: Standby,
    ) -> Result<(), Unreadable> {
        let interim = self.interim_sides(old);
        let files: Vec<&Side> = [old].into_iter().chain(&interim).chain([new]).collect();
        let left = self.replay([old, new], drafts)?.unwrap_or_default();
        // By file, the old side first: why the standby is restarted on it. And by step, its window.
        let mut restarts = vec![None; files.len()];
        let mut windows = vec![None; self.steps.len()];
        let mut started_on = standby.side;
        for (at, step) in self.steps.iter().enumerate() {
            let previous = files[at];
            let file = files[at + 1];
            let active: &[Change] = left.get(at).map_or(&[], Vec::as_slice);
            let harm_from = |side: &Side| -> Result<_, Unreadable> {
                let reread = step.drafts(drafts).reread(&step.bytes, Cow::Borrowed(file.settings), side.settings)?;
                let transition = Standby { side, ..standby }.transition(file, &reread, |_| {})?;
                Ok(transition.beside(active).harm(step.action))
            };
            let Some(harm) = harm_from(started_on)? else { continue };
            if !std::ptr::eq(started_on, previous) && harm_from(previous)?.is_none() {
                restarts[at] = Some(format!("otherwise, with the next file, a failover {harm}"));
                started_on = previous;
            } else if let Some(harm) = harm_from(file)? {
                windows[at] =
                    Some(format!("With this file, even from a standby that started on it, a failover {harm}."));
            } else {
                windows[at] = Some(format!("From the copy until the standby has been restarted, a failover {harm}."));
                restarts[at + 1] =
                    (step.action == Action::Refresh).then(|| "no refresh takes it to this file".to_owned());
                started_on = file;
            }
        }
        let remembered = self.remembered(started_on, new);
        let mut restarts = restarts.into_iter();
        self.restarts_standby_first = restarts.next().flatten();
        self.standby_remembers = remembered;
        for ((step, restart), window) in self.steps.iter_mut().zip(restarts).zip(windows) {
            step.then_restarts_standby = restart;
            step.windows.extend(window);
        }
        Ok(())
    }

    /// For a route on which the standby needs no restart.
    pub(in crate::plan) fn note_what_standby_remembers(&mut self, standby: &Side, new: &Side) {
        self.standby_remembers = self.remembered(standby, new);
    }

    /// The topmost queues that the standby still has at the end, and the new side does not.
    fn remembered(&self, standby: &Side, new: &Side) -> Vec<String> {
        if self.steps.last().is_none_or(|step| step.action == Action::Restart) {
            return Vec::new();
        }
        let is_gone = |path: &str| standby.at_path(path).is_some_and(|queue| new.lacks(queue));
        let gone = standby.queues().iter().filter(|it| new.lacks(it) && !lineage(&it.path).skip(1).any(is_gone));
        gone.map(|queue| queue.path.clone()).collect()
    }

    /// Names the applications that a restart or failover would lose during each step.
    pub(in crate::plan) fn name_losses(&mut self, [old, new]: [&Side; 2], work: Work) {
        let interim = self.interim_sides(old);
        let files = interim.iter().chain([new]);
        let mut drained = [work.idle, &self.wait_first].concat();
        let mut losses = Vec::new();
        for (step, file) in self.steps.iter().zip(files) {
            let recovery = Recovery::after_start([old, file], Work { idle: &drained, ..work });
            let certain = recovery.findings.iter().map(|finding| words::sentence(&finding.message));
            losses.push(certain.chain(recovery.caveats).chain(stuck_parents(old, &step.wait_for)).collect::<Vec<_>>());
            drained.extend(step.wait_for.iter().cloned());
        }
        for (step, losses) in self.steps.iter_mut().zip(losses) {
            step.windows.extend(losses);
        }
    }
}

fn stuck_parents(old: &Side, draining: &[String]) -> Option<String> {
    let parents = draining.iter().filter(|path| old.at_path(path).is_some_and(|queue| !queue.is_leaf()));
    let paths = words::list(parents, "and");
    let can_stick = old.profile.recovers_draining_state() && old.availability().recovers && !paths.is_empty();
    can_stick.then(|| {
        format!(
            "A restart or failover during the wait leaves {paths} DRAINING even when it is empty, since Hadoop then \
             miscounts a parent's applications. Another one, once it is empty, makes it STOPPED."
        )
    })
}
