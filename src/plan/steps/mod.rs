//! The shortest safe way from one side to the other.
//!
//! `obstacles` finds what one refresh cannot do. `stop` writes the file that stops those queues, with `remap` for the
//! mappings into them, and `vacate` the one that deletes those that must be added again. Each candidate sequence is
//! replayed on the live tree, and only one that Hadoop accepts throughout is offered. `standby` then makes it safe for a
//! failover, and `alone` holds each step to the repository's gates.

mod alone;
mod obstacles;
mod remap;
mod standby;
mod stop;
mod vacate;

use std::borrow::Cow;

use super::diff::Change;
use super::recovery::Work;
use super::side::Subtrees;
use super::{Guards, Move, Refresh, Side, managed, refresh};
use crate::diagnostic::Finding;
use crate::error::Unreadable;
use crate::queues::{self, Config, Live, Loaded, Queue, Unrefreshed, lineage};
use crate::settings::Settings;
use obstacles::Obstacles;
pub use remap::drop_unusable_mappings;

/// A side's scheduler file, and how an edited copy of it is read.
pub trait Drafts {
    fn bytes(&self) -> &[u8];
    /// As a starting ResourceManager would.
    fn read(&self, bytes: &[u8]) -> Result<Settings, Unreadable>;
    /// As one that started on `running` would, given what [`Self::read`] makes of the same bytes.
    fn reread<'s>(
        &self,
        bytes: &[u8],
        fresh: Cow<'s, Settings>,
        running: &Settings,
    ) -> Result<Cow<'s, Settings>, Unreadable>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Refresh,
    Restart,
}

pub struct Step {
    pub bytes: Vec<u8>,
    pub action: Action,
    pub summary: String,
    /// Queues that must be empty before the next step.
    pub wait_for: Vec<String>,
    /// What is in those, where the cluster is known.
    pub remaining: Vec<Move>,
    /// Why the standby must be restarted on this file, before the next step.
    pub then_restarts_standby: Option<String>,
    /// What a failover or a restart during this step would cost, whatever is done about it.
    pub windows: Vec<String>,
    /// What `check` or `plan` would fail on, were this file committed after the one before it.
    pub fails_alone: Vec<Finding>,
    /// The file as it is read; `None` for the last, which is the new side.
    interim: Option<Box<(Settings, Loaded)>>,
}

#[derive(Default)]
pub struct Route {
    /// Queues that are stopped already, and must be empty before the first step.
    pub wait_first: Vec<String>,
    pub remaining_first: Vec<Move>,
    /// Those of them that are empty, and that Hadoop has left DRAINING after a recovery.
    pub stuck: Vec<String>,
    /// A standby that is older than assumed would need a restart before the first step.
    pub doubts_standby: bool,
    /// Why the standby must be restarted on the old side, before the first step.
    pub restarts_standby_first: Option<String>,
    /// The last is the new side. Empty where no edit of the old file stops the queues of `wait_first`.
    pub steps: Vec<Step>,
    /// Why no sequence of refreshes will do.
    pub needs_restart: Option<String>,
    /// Queues that are gone at the end, and that the standby still has.
    pub standby_remembers: Vec<String>,
}

impl Step {
    fn last(drafts: &dyn Drafts, action: Action, summary: String) -> Self {
        Self {
            bytes: drafts.bytes().to_vec(),
            action,
            summary,
            wait_for: Vec::new(),
            remaining: Vec::new(),
            then_restarts_standby: None,
            windows: Vec::new(),
            fails_alone: Vec::new(),
            interim: None,
        }
    }

    /// `None` unless a ResourceManager would also start on it, as the one that gives way in a failover must.
    fn interim(bytes: Vec<u8>, summary: String, old: &Side, drafts: &dyn Drafts) -> Result<Option<Self>, Unreadable> {
        let settings = drafts.read(&bytes)?;
        let loaded = queues::load(&settings, old.profile)?;
        let starts = loaded.accepted().is_some();
        let interim = Some(Box::new((settings, loaded)));
        Ok(starts.then(|| Self { bytes, interim, ..Self::last(drafts, Action::Refresh, summary) }))
    }

    /// The queues after it; `None` for the last.
    pub(super) fn config(&self) -> Option<&Config> {
        self.interim.as_ref()?.1.config.as_ref()
    }

    /// On the old side's cluster; `None` for the last.
    fn side<'a>(&'a self, old: &'a Side) -> Option<Side<'a>> {
        let (settings, loaded) = self.interim.as_deref()?;
        Some(Side::new((old.name, settings), (old.profile, loaded), old.nodes, old.users))
    }

    /// Those of the side whose other files, such as its site, are on disk during this step.
    fn drafts<'d>(&self, BothDrafts { old, new }: BothDrafts<'d>) -> &'d dyn Drafts {
        if self.interim.is_some() { old } else { new }
    }
}

impl Route {
    pub(super) fn upgrade(new: &Side, drafts: &dyn Drafts) -> Self {
        let step = Step::last(drafts, Action::Restart, format!("start Hadoop {} on {}", new.profile, new.name));
        Self { steps: vec![step], needs_restart: Some("the release changes".to_owned()), ..Self::default() }
    }

    fn direct(new: &Side, drafts: &dyn Drafts) -> Self {
        Self { steps: vec![Self::arrival(new, drafts, Action::Refresh)], ..Self::default() }
    }

    /// The route was found for any cluster, and `refresh` may know what runs on this one.
    pub(super) fn fit_to(&mut self, refresh: &Refresh, [old, new]: [&Side; 2], drafts: &dyn Drafts) {
        // Queues that are known to be empty need no step of their own, and nor does a parent whose leaves are stopped.
        if refresh.is_accepted() && refresh.orphans.is_empty() && refresh.unapplied.is_empty() && self.steps.len() > 1 {
            let draining = Subtrees::of(&self.steps[0].wait_for);
            let is_stopped = |path: &str| old.at_path(path).is_some_and(|queue| old.is_stopped(queue));
            let must_drain = |path: &str| is_stopped(path) && draining.contain(path);
            let paths = old.queues().iter().map(|queue| queue.path.clone());
            let topmost = paths.filter(|path| must_drain(path) && !lineage(path).skip(1).any(must_drain));
            *self = Self { wait_first: topmost.collect(), ..Self::direct(new, drafts) };
        }
        // What runs can keep a change from applying where an idle cluster would take it.
        if !refresh.unapplied.is_empty() && self.steps.len() == 1 {
            self.steps = vec![Self::arrival(new, drafts, Action::Restart)];
            self.needs_restart.get_or_insert_with(|| not_applied(&refresh.unapplied));
        }
    }

    /// Ends with a restart where the refreshes would leave the leaves of a managed parent without a guarantee.
    pub(super) fn spare_managed_leaves(
        &mut self,
        refresh: &mut Refresh,
        sides: [&Side; 2],
        drafts: BothDrafts,
        work: Work,
    ) -> Result<(), Unreadable> {
        if self.needs_restart.is_some() || !sides[0].queues().iter().any(Queue::is_managed_parent) {
            return Ok(());
        }
        let interim = self.interim_sides(sides[0]);
        let files = self.refreshes(&interim, sides, drafts)?;
        managed::weigh(refresh, sides, &Vec::from_iter(files.iter().map(|(_, file)| &**file)), work)?;
        if let Some(finding) = refresh.unentitled.first() {
            self.steps.pop();
            self.steps.push(Self::arrival(sides[1], drafts.new, Action::Restart));
            self.needs_restart = Some(finding.message.clone());
        }
        Ok(())
    }

    /// The side of each step that is a refresh, with its file as a running ResourceManager reads that.
    fn refreshes<'a>(
        &self,
        interim: &'a [Side<'a>],
        [old, new]: [&'a Side<'a>; 2],
        drafts: BothDrafts,
    ) -> Result<Vec<(&'a Side<'a>, Cow<'a, Settings>)>, Unreadable> {
        let steps = self.steps.iter().zip(interim.iter().chain([new]));
        let reread = |(step, side): (&Step, &'a Side<'a>)| {
            Ok((side, step.drafts(drafts).reread(&step.bytes, Cow::Borrowed(side.settings), old.settings)?))
        };
        steps.filter(|(step, _)| step.action == Action::Refresh).map(reread).collect()
    }

    pub fn restarts_standby(&self) -> bool {
        self.restarts_standby_first.is_some() || self.steps.iter().any(|step| step.then_restarts_standby.is_some())
    }

    /// Those that may be on the disk of the standby as it is now.
    pub(super) fn files_before_standby_restart<'a>(&self, interim: &'a [Side], new: &'a Side) -> Vec<&'a Side<'a>> {
        let restarted_after = self.steps.iter().position(|step| step.then_restarts_standby.is_some());
        let count = if self.restarts_standby_first.is_some() {
            0
        } else {
            restarted_after.map_or(self.steps.len(), |at| at + 1)
        };
        interim.iter().chain([new]).take(count).collect()
    }

    pub(super) fn interim_sides<'a>(&'a self, old: &'a Side) -> Vec<Side<'a>> {
        self.steps.iter().filter_map(|step| step.side(old)).collect()
    }

    /// Both sides start. `direct` is what one refresh would do.
    pub(super) fn find(
        sides: [&Side; 2],
        drafts: BothDrafts,
        direct: &Refresh,
        guards: &Guards,
    ) -> Result<Self, Unreadable> {
        let [old, new] = sides;
        let mut obstacles = Obstacles::between(sides);
        if obstacles.is_empty() && direct.is_accepted() && direct.unapplied.is_empty() {
            return Ok(Self::direct(new, drafts.new));
        }
        let mut why = direct.refusals.first().map_or(String::new(), |finding| finding.message.clone());
        if obstacles.spares_a_leaf(old) {
            for route in Self::candidates(sides, drafts, &obstacles, guards, Action::Refresh)? {
                match route.replay(sides, drafts)?.map(|mut left| left.pop().unwrap_or_default()) {
                    Ok(left) if left.is_empty() => return Ok(route),
                    Ok(left) => why = not_applied(&left),
                    Err(fault) if why.is_empty() => why = fault.to_string(),
                    Err(_) => {}
                }
            }
        }
        obstacles.leave_to_restart();
        let mut candidates = Self::candidates(sides, drafts, &obstacles, guards, Action::Restart)?.into_iter();
        let route = candidates.find(|route| route.replay(sides, drafts).is_ok_and(|outcome| outcome.is_ok()));
        Ok(match route {
            Some(route) => Self { needs_restart: Some(why), ..route },
            None => Self { wait_first: obstacles.to_drain(), ..Self::default() },
        })
    }

    fn arrival(new: &Side, drafts: &dyn Drafts, action: Action) -> Step {
        let verb = if action == Action::Restart { "restart on" } else { "apply" };
        Step::last(drafts, action, format!("{verb} {}", new.name))
    }

    /// The best first.
    fn candidates(
        sides: [&Side; 2],
        drafts: BothDrafts,
        obstacles: &Obstacles,
        guards: &Guards,
        action: Action,
    ) -> Result<Vec<Self>, Unreadable> {
        let [old, new] = sides;
        let mut routes = Vec::new();
        let firsts = if obstacles.needs_first_step(old) {
            stop::steps(sides, drafts.old, obstacles, guards)?.into_iter().map(Some).collect()
        } else {
            vec![None]
        };
        for first in firsts {
            let wait_first = if first.is_none() { obstacles.to_drain() } else { Vec::new() };
            let mut steps: Vec<Step> =
                first.map(|step| Step { wait_for: obstacles.to_drain(), ..step }).into_iter().collect();
            if obstacles.anew().next().is_some() {
                let from = steps.first().map_or(drafts.old.bytes(), |step| &step.bytes);
                let Some(step) = vacate::step(from, sides, drafts.old, obstacles)? else { continue };
                steps.push(step);
            }
            steps.push(Self::arrival(new, drafts.new, action));
            routes.push(Self { wait_first, steps, ..Self::default() });
        }
        Ok(routes)
    }

    /// Plays the refreshes on an idle cluster, and gives what is unapplied after each, or the first refusal.
    fn replay(
        &self,
        [old, new]: [&Side; 2],
        drafts: BothDrafts,
    ) -> Result<Result<Vec<Vec<Change>>, Unrefreshed>, Unreadable> {
        let Some(config) = old.config else { return Ok(Ok(Vec::new())) };
        let interim = self.interim_sides(old);
        let files = self.refreshes(&interim, [old, new], drafts)?;
        let mut live = Live::new(old.settings, config.clone());
        let mut left = Vec::new();
        for (side, reread) in &files {
            if let Err(fault) = live.refresh(reread, &old.totals(&live.config), &[])? {
                return Ok(Err(fault));
            }
            left.push(refresh::unapplied(old, &live, side));
        }
        Ok(Ok(left))
    }
}

fn not_applied(changes: &[Change]) -> String {
    format!("a refresh does not apply {}", refresh::names(changes))
}

/// The drafts of each side's file.
#[derive(Clone, Copy)]
pub struct BothDrafts<'a> {
    pub old: &'a dyn Drafts,
    pub new: &'a dyn Drafts,
}
