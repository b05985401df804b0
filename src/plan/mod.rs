//! From one configuration to another: what changes, what Hadoop makes of it, and how to get there.
//!
//! A [`Side`] is one of the two. [`diff`] compares them as they are in effect. A [`Plan`] adds three verdicts: of a
//! `refresh`, of a `restart` with its `recovery`, and of a `failover`. It also has what could go wrong on a busy cluster
//! (`impact`) or to created leaves (`managed`), the repository's `guards`, and the `steps` where one refresh will not do. Every verdict comes from
//! replaying the files on the queue model's live tree. `resize` is for a new side on other nodes. `shares` and
//! `mapping_text` change capacities and mappings in a file, for the steps and for whatever else edits one.

mod affected;
mod bounds;
pub mod diff;
mod exposed;
mod failover;
mod findings;
mod guards;
mod impact;
mod managed;
pub mod mapping_text;
mod moves;
mod recovery;
mod refresh;
mod resize;
mod restart;
pub mod shares;
mod side;
mod spelling;
mod stale;
mod steps;
mod transition;
mod variants;

use std::borrow::Cow;

pub use affected::{AffectedApp, Move};
pub use failover::Failover;
pub use guards::Guards;
pub use impact::{Cluster, Excess, Impact};
pub use recovery::Recovery;
pub use refresh::Refresh;
pub use resize::Resize;
pub use restart::Restart;
pub use side::Side;
pub use steps::{Action, BothDrafts, Drafts, Route, Step, drop_unusable_mappings};
pub use variants::between_variants;

use crate::cluster::Nodes;
use crate::cluster::rest::Mutation;
use crate::diagnostic::{Finding, Severity};
use crate::error::Unreadable;
use crate::queues::Store;
use diff::{Change, Diff, Doubt, Sameness};
use recovery::{Stored, Work};
use transition::Standby;

/// What a plan is made from.
pub struct Request<'a> {
    /// `None` for a first start.
    pub old: Option<&'a Side<'a>>,
    pub new: &'a Side<'a>,
    /// What the standby started on, if the operator has said.
    pub standby: Option<&'a Side<'a>>,
    /// Of the old file and of the new.
    pub drafts: BothDrafts<'a>,
    pub store: Store,
    pub gates: Gates<'a>,
    pub cluster: Option<Cluster<'a>>,
    /// Paths of queues that the operator knows to be empty.
    pub idle: Vec<String>,
    /// The operator has given the new side other nodes.
    pub is_resize: bool,
}

/// What the rules find in the second side, and neither in the first nor in the baseline.
type NewLints<'a> = dyn Fn(Option<&Side>, &Side) -> Result<Vec<Finding>, Unreadable> + 'a;

/// What the repository asks of a change.
pub struct Gates<'a> {
    pub guards: &'a Guards,
    pub new_lints: &'a NewLints<'a>,
    /// Those that a commit is judged on, which knows no cluster.
    pub nodes: Option<&'a Nodes>,
    pub check_fails_on: Severity,
    pub plan_fails_on: Severity,
}

pub struct Plan {
    pub diff: Diff,
    /// The new side's other files that differ from the old side's: its site, and what it includes.
    pub companions: Vec<String>,
    /// `None` where no ResourceManager runs on the old side.
    pub refresh: Option<Refresh>,
    pub restart: Restart,
    /// `None` there too, and where there is no standby.
    pub failover: Option<Failover>,
    pub lints: Vec<Finding>,
    pub guards: Vec<Finding>,
    pub resize: Option<Resize>,
    pub impact: Option<Impact>,
    /// `None` where the new side does not start, or no ResourceManager runs on the old.
    pub route: Option<Route>,
    /// From the new side back to the old, with what a direct refresh would meet.
    pub way_back: Option<(Refresh, Route)>,
    /// Some of the lints are at or above `--fail-on`.
    pub has_grave_lints: bool,
    /// Notes fail the plan too.
    pub shows_notes: bool,
}

impl Plan {
    pub fn new(request: &Request) -> Result<Self, Unreadable> {
        let &Request { old, new, drafts, ref gates, .. } = request;
        old.into_iter().chain([new]).chain(request.standby).try_for_each(bounds::admit)?;
        // A ResourceManager has one set of nodes at a time, so the verdicts are of one that has the new ones already.
        let [resized, resized_standby] =
            [old, request.standby].map(|side| side.filter(|_| request.is_resize).map(|side| side.on_nodes(new.nodes)));
        let unresized = old.filter(|_| request.is_resize);
        let running = resized.as_ref().or(old).filter(|old| old.starts);
        let engine = request.cluster.as_ref().map(Cluster::engine).transpose()?;
        let apps = engine.as_ref().map(|engine| Stored::all(engine.view()));
        let work = Work { apps: apps.as_deref(), idle: &request.idle };
        let diff = diff::between(old, new);
        let mut lints = (gates.new_lints)(old, new)?;
        // A policy may be meant for other clusters, but not one that matched here until this change.
        for finding in lints.iter_mut().filter(|it| it.rule == "policy-unmatched" && running.is_some()) {
            finding.severity = finding.severity.max(Severity::Warning);
        }
        let resize = unresized.and_then(|old| Resize::between(old, new));
        // That the queues were promised too much before is no excuse for nodes that give them less still.
        let is_overcommit = |finding: &Finding| finding.rule == "guarantees-exceed-cluster";
        if resize.as_ref().is_some_and(|it| it.lower_guarantees > 0) && !lints.iter().any(is_overcommit) {
            lints.extend((gates.new_lints)(None, new)?.into_iter().filter(is_overcommit));
        }
        let is_pair = request.standby.is_some() || new.availability().has_standby;
        let mut plan = Self {
            guards: old.map_or_else(Vec::new, |old| gates.guards.check(old, new, &diff)),
            resize,
            has_grave_lints: lints.iter().any(|finding| finding.severity >= gates.plan_fails_on),
            shows_notes: gates.plan_fails_on == Severity::Note,
            companions: old.map_or_else(Vec::new, |old| new.companions(old, &diff)),
            restart: Restart::judge(running, new, is_pair.then_some(request.store), work)?,
            diff,
            lints,
            refresh: None,
            failover: None,
            impact: None,
            route: None,
            way_back: None,
        };
        let Some(old) = running else { return Ok(plan) };
        if old.profile != new.profile {
            plan.route = new.starts.then(|| Route::upgrade(new, drafts.new));
            return Ok(plan);
        }
        let sides = [old, new];
        let reread = drafts.new.reread(drafts.new.bytes(), Cow::Borrowed(new.settings), old.settings)?;
        let mut refresh = Refresh::when_idle(old, new, &reread, &request.idle)?;
        if let Some(old) = unresized.filter(|_| refresh.is_accepted())
            && !Refresh::when_idle(old, &new.on_nodes(old.nodes), &reread, &request.idle)?.is_accepted()
        {
            refresh.caveats.push("On the old nodes the refresh is refused, so change the nodes first.".to_owned());
        }
        // No edit of the file reaches a store, so there are no steps to take with it.
        if new.starts && !refresh.meets_store() {
            plan.route = Some(Route::find(sides, drafts, &refresh, gates.guards)?);
            plan.way_back = Some(way_back(sides, drafts)?);
        }
        if let Some((cluster, engine)) = request.cluster.as_ref().zip(engine) {
            plan.impact = Some(cluster.assess(engine, sides, &reread, &mut refresh, plan.route.as_mut())?);
        }
        let standby = resized_standby.as_ref().or(request.standby).or(old.availability().has_standby.then_some(old));
        let standby = standby.map(|side| Standby { side, store: request.store });
        if let Some(standby) = standby {
            plan.failover = Some(Failover::judge(sides, standby, drafts.new, &refresh.unapplied, work)?);
        }
        if let Some(route) = &mut plan.route {
            route.fit_to(&refresh, sides, drafts.new);
            route.spare_managed_leaves(&mut refresh, sides, drafts, work)?;
            let is_direct = route.steps.len() == 1 && plan.failover.as_ref().is_some_and(Failover::is_clean);
            match standby.filter(|standby| standby.store != Store::Local) {
                Some(standby) if is_direct => route.note_what_standby_remembers(standby.side, new),
                Some(standby) => route.restart_standby_where_needed(sides, drafts, standby)?,
                None => {}
            }
            route.name_losses(sides, work);
            if route.steps.len() > 1 {
                route.judge_each_alone(sides, drafts, gates)?;
            }
        }
        if let Some(failover) = plan.failover.as_mut().filter(|it| it.is_assumed && !it.has_own_store) {
            failover.doubt_standby(sides, request.store, plan.route.as_mut());
            failover.hint = stale::hint(&plan.diff, new);
        }
        let is_applied = refresh.unapplied.is_empty()
            && refresh.unentitled.is_empty()
            && plan.failover.as_ref().is_none_or(|it| it.unapplied.is_empty());
        if !is_applied && matches!(plan.diff.sameness, Sameness::Same(_)) {
            plan.diff.sameness = Sameness::Unknown(Doubt::Unapplied);
        }
        plan.refresh = Some(refresh);
        Ok(plan)
    }

    /// Each step as a change to a configuration store.
    pub fn mutations(&self, old: &Side, drafts: &dyn Drafts) -> Result<Vec<Mutation>, Unreadable> {
        let mut stored = old.settings.stored();
        let body = |step: &Step| {
            let before = std::mem::replace(&mut stored, drafts.read(&step.bytes)?.stored());
            Ok(Mutation::between(&before, &stored, old.profile))
        };
        self.route.iter().flat_map(|route| &route.steps).map(body).collect()
    }

    pub fn changes(&self) -> &[Change] {
        &self.diff.changes
    }

    /// Whether it is safe to hand the new side to Hadoop as it is.
    pub fn passes(&self) -> bool {
        let refreshes = self.refresh.as_ref().is_none_or(|refresh| refresh.findings().next().is_none());
        let mut findings = self.restart.findings().chain(self.failover.iter().flat_map(Failover::findings));
        let fits = self.resize.as_ref().is_none_or(|resize| resize.findings.is_empty());
        refreshes && fits && findings.next().is_none() && self.guards.is_empty() && !self.has_grave_lints
    }
}

fn way_back([old, new]: [&Side; 2], drafts: BothDrafts) -> Result<(Refresh, Route), Unreadable> {
    let undone = drafts.old.reread(drafts.old.bytes(), Cow::Borrowed(old.settings), new.settings)?;
    let refresh = Refresh::when_idle(new, old, &undone, &[])?;
    let route = Route::find([new, old], BothDrafts { old: drafts.new, new: drafts.old }, &refresh, &Guards::default())?;
    Ok((refresh, route))
}
