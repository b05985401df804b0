//! A plan: what a refresh, a restart and a failover make of the new side.

use serde::Serialize;

use super::diff::{Change, Comparison, changes, findings};
use super::impact::{AffectedApp, Impact};
use super::steps::{Step, Wait, steps};
use crate::plan::{self, Plan, Route, Side};
use crate::render::Located;
use crate::render::plan::page::Sides;
use crate::render::plan::resize::UNCHECKED;
use crate::render::plan::runbook::Instruction;
use crate::render::test::json::Scenario;

/// What Hadoop makes of a change, and how to roll it out.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Planned {
    #[serde(flatten)]
    comparison: Comparison,
    /// Whether the plan passes.
    pub passed: bool,
    /// The last line of the text.
    pub verdict: String,
    /// What `yarn rmadmin -refreshQueues` does.
    refresh: Refresh,
    /// What a restart does.
    restart: Restart,
    /// What a failover does.
    failover: Failover,
    /// What the rules find on the new side and not on the old.
    findings: Vec<Located>,
    /// What the guards forbid.
    guards: Vec<Located>,
    /// What goes wrong in refreshes between the cluster's variants.
    pub variants: Vec<Located>,
    /// The scenarios that were played on the new side.
    pub promises: Vec<Scenario>,
    /// With `--to-nodes`: what the new nodes take away.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resize: Option<Resize>,
    /// Who is affected, where the cluster is known.
    impact: Option<Impact>,
    /// Whether no sequence of refreshes will do.
    needs_restart: bool,
    /// Queues that are stopped already, and must be empty before the first step.
    wait_first: Wait,
    /// The steps. The last file is the new side.
    steps: Vec<Step>,
    /// The steps as commands.
    runbook: Vec<Instruction>,
    /// How to return to the old side.
    way_back: Option<WayBack>,
}

/// A new side on other nodes.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Resize {
    /// Partitions that have no node left, and containers that no node holds any more.
    findings: Vec<Located>,
    /// How many queues that take applications have a lower guarantee in some partition.
    lower_guarantees: usize,
    /// What the plan does not tell.
    pub unchecked: Vec<String>,
}

/// A refresh from the old side to the new.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Refresh {
    /// Whether Hadoop accepts it. Null where no ResourceManager runs on the old side, and for an upgrade.
    accepted: Option<bool>,
    /// Why it is refused, or the queues that it takes from under their applications.
    findings: Vec<Located>,
    /// What an accepted refresh leaves as it runs: from what runs to what the file says.
    unapplied: Vec<Change>,
    /// What a refused refresh changes all the same.
    partial: Vec<Change>,
    /// Where the verdict rests on something that is not known.
    caveats: Vec<String>,
}

/// A ResourceManager that comes up on the new side, and recovers its applications.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Restart {
    /// Whether it becomes active, even if it kills applications. For a failover, null without a standby or a refresh.
    accepted: Option<bool>,
    /// Why it does not, or which applications the change costs.
    findings: Vec<Located>,
    /// The applications that it does not recover.
    lost: Vec<AffectedApp>,
    /// Where the verdict rests on something that is not known.
    caveats: Vec<String>,
}

/// A standby that becomes active on the new side.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Failover {
    #[serde(flatten)]
    restart: Restart,
    /// What it keeps as it had it: from what would run to what the file says.
    unapplied: Vec<Change>,
    /// The standby, if there is one.
    standby: Option<Standby>,
}

/// What is known of the standby.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Standby {
    /// The configuration that it started on.
    path: String,
    /// True if nobody said so, and the old side stands for it.
    assumed: bool,
    /// True if a standby that started before the old side must be restarted before the first step.
    restart_if_older: bool,
    /// A further way in which the assumption could matter.
    hint: Option<String>,
    /// The deleted queues that it still has after the last step.
    remembers: Vec<String>,
}

/// The way from the new side back to the old.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct WayBack {
    /// Whether Hadoop accepts a direct refresh.
    accepted: bool,
    /// How many steps it takes.
    steps: usize,
    /// Whether no sequence of refreshes will do.
    needs_restart: bool,
}

/// A `sched-conf` change that Hadoop rejects, so that there is no new side.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Rejected {
    /// The change.
    path: String,
    /// Why it is rejected.
    verdict: String,
    /// As in a plan.
    refresh: RejectedRefresh,
    /// Always null.
    restart: (),
    /// Always null.
    failover: (),
    /// Always empty.
    steps: Vec<Step>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct RejectedRefresh {
    /// Always false.
    accepted: bool,
    /// Always empty.
    findings: Vec<Located>,
}

impl Rejected {
    pub fn new(path: &str, verdict: &str) -> Self {
        Self {
            path: path.to_owned(),
            verdict: verdict.to_owned(),
            refresh: RejectedRefresh { accepted: false, findings: Vec::new() },
            restart: (),
            failover: (),
            steps: Vec::new(),
        }
    }
}

impl Planned {
    pub fn new(sides: Sides, plan: &Plan, runbook: Vec<Instruction>, verdict: &str) -> Self {
        let (_, new) = sides;
        let no_route = Route::default();
        let route = plan.route.as_ref().unwrap_or(&no_route);
        let way_back = plan.way_back.as_ref().map(|(refresh, route)| WayBack {
            accepted: refresh.is_accepted(),
            steps: route.steps.len(),
            needs_restart: route.needs_restart.is_some(),
        });
        Self {
            comparison: Comparison::new(sides, &plan.diff),
            passed: plan.passes(),
            verdict: verdict.to_owned(),
            refresh: refresh(plan.refresh.as_ref(), new),
            restart: restart(&plan.restart, new),
            failover: failover(plan.failover.as_ref(), route, new),
            findings: findings(&mut plan.lints.iter(), new),
            guards: findings(&mut plan.guards.iter(), new),
            variants: Vec::new(),
            promises: Vec::new(),
            resize: plan.resize.as_ref().map(|resize| Resize {
                findings: findings(&mut resize.findings.iter(), new),
                lower_guarantees: resize.lower_guarantees,
                unchecked: vec![UNCHECKED.to_owned()],
            }),
            impact: plan.impact.as_ref().map(Impact::new),
            needs_restart: route.needs_restart.is_some(),
            wait_first: Wait::new(&route.wait_first, &route.remaining_first),
            steps: steps(route),
            runbook,
            way_back,
        }
    }
}

fn refresh(judged: Option<&plan::Refresh>, new: &Side) -> Refresh {
    let none = plan::Refresh::default();
    let refresh = judged.unwrap_or(&none);
    Refresh {
        accepted: judged.map(plan::Refresh::is_accepted),
        findings: findings(&mut refresh.findings(), new),
        unapplied: changes(&refresh.unapplied, new),
        partial: changes(&refresh.partial, new),
        caveats: refresh.caveats.clone(),
    }
}

fn restart(restart: &plan::Restart, new: &Side) -> Restart {
    Restart {
        accepted: Some(restart.is_accepted()),
        findings: findings(&mut restart.findings(), new),
        lost: AffectedApp::all(&restart.recovery.lost),
        caveats: restart.recovery.caveats.clone(),
    }
}

fn failover(judged: Option<&plan::Failover>, route: &Route, new: &Side) -> Failover {
    let none = plan::Failover::default();
    let failover = judged.unwrap_or(&none);
    let restart = Restart {
        accepted: judged.map(plan::Failover::is_accepted),
        findings: findings(&mut failover.findings(), new),
        lost: AffectedApp::all(&failover.recovery.lost),
        caveats: failover.caveats.iter().chain(&failover.recovery.caveats).cloned().collect(),
    };
    let standby = judged.map(|it| Standby {
        path: it.standby.clone(),
        assumed: it.is_assumed,
        restart_if_older: route.doubts_standby,
        hint: it.hint.clone(),
        remembers: route.standby_remembers.clone(),
    });
    Failover { restart, unapplied: changes(&failover.unapplied, new), standby }
}
