//! `diff` and `plan` for programs.

use serde::Serialize;
use serde_json::{Value, json};

use super::{PlanReport, Runbook, Sides, step_file};
use crate::diagnostic::Finding;
use crate::explain::move_command;
use crate::plan::diff::{Change, Diff};
use crate::plan::{Action, AffectedApp, Excess, Failover, Impact, Move, Plan, Recovery, Route, Side};
use crate::render::{JSON_VERSION, Located, json_text};

impl PlanReport {
    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct Cluster<'a> {
            #[serde(flatten)]
            keys: &'a Value,
            changes: &'a [ChangeRow],
        }
        #[derive(Serialize)]
        struct Document<'a> {
            version: u32,
            #[serde(skip_serializing_if = "Option::is_none")]
            clusters: Option<Vec<Cluster<'a>>>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            left_out: Vec<&'a str>,
            #[serde(flatten)]
            only: Option<Cluster<'a>>,
        }
        let mut pages = self.pages.iter().map(|page| Cluster { keys: &page.json, changes: &page.changes });
        let (clusters, only) = if self.is_sweep() { (Some(pages.collect()), None) } else { (None, pages.next()) };
        json_text(&Document {
            version: JSON_VERSION,
            clusters,
            left_out: self.gaps().map(|(_, why)| why).collect(),
            only,
        })
    }
}

pub fn findings<'a>(all: impl IntoIterator<Item = &'a Finding>, side: &Side) -> Value {
    all.into_iter().map(|one| json!(Located::new(one, &side.settings.sources, side.name))).collect()
}

/// There may be several for each of many thousand queues, which as a `Value` each would take ten times the room.
#[derive(Serialize)]
pub struct ChangeRow {
    queue: Option<String>,
    kind: &'static str,
    setting: Option<String>,
    partition: String,
    old: Option<String>,
    new: Option<String>,
    inherited: bool,
    meaning: Option<String>,
    file: Option<String>,
    line: Option<usize>,
}

pub fn changes(all: &[Change], side: &Side) -> Vec<ChangeRow> {
    let one = |change: &Change| {
        let Change { queue, setting, partition, old, new, meaning, is_inherited, .. } = change.clone();
        let (file, line) = change.place.map(|span| side.settings.sources.place(span)).unzip();
        let (kind, file) = (change.kind.name(), file.map(String::from));
        ChangeRow { queue, kind, setting, partition, old, new, inherited: is_inherited, meaning, file, line }
    };
    all.iter().map(one).collect()
}

pub fn diff((old, new): Sides, diff: &Diff) -> Value {
    let side = |side: &Side| json!({ "path": side.name, "hadoop": side.release.name(), "loads": side.starts, "findings": findings(side.refusals, side) });
    json!({
        "path": new.name,
        "hadoop": new.release.name(),
        "old": old.map(side),
        "new": side(new),
        "unread": diff.unread,
    })
}

fn recovery(recovery: &Recovery, accepted: Option<bool>, findings: Value, caveats: &[String]) -> Value {
    json!({
        "accepted": accepted,
        "findings": findings,
        "lost": recovery.lost.iter().map(affected).collect::<Value>(),
        "caveats": ([caveats, &recovery.caveats].concat()),
    })
}

fn failover(failover: Option<&Failover>, route: &Route, new: &Side) -> Value {
    let none = Failover::default();
    let own = failover.unwrap_or(&none);
    let mut keys =
        recovery(&own.recovery, failover.map(Failover::is_accepted), findings(own.findings(), new), &own.caveats);
    keys["unapplied"] = json!(changes(&own.unapplied, new));
    let standby = |it: &Failover| {
        json!({
            "path": it.standby, "assumed": it.is_assumed, "restart_if_older": route.doubts_standby, "hint": it.hint,
            "remembers": route.standby_remembers,
        })
    };
    keys["standby"] = json!(failover.map(standby));
    keys
}

/// A restart of the standby has the file that it starts on, which is none before the first step.
fn steps(route: &Route) -> Value {
    let restart = |file: Option<String>, why: &String| {
        json!({
            "file": file, "action": "restart-standby", "summary": format!("restart the standby: {why}"),
            "wait_for": [], "remaining": [], "windows": [], "fails_alone": [],
        })
    };
    // Their lines would be those of a file that may not have been written.
    let alone =
        |it: &Finding| json!({ "rule": it.rule, "severity": it.severity, "queue": it.queue, "message": it.message });
    let mut all = Vec::from_iter(route.restarts_standby_first.iter().map(|why| restart(None, why)));
    for (at, step) in route.steps.iter().enumerate() {
        all.push(json!({
            "file": step_file(at),
            "action": if step.action == Action::Restart { "restart" } else { "refresh" },
            "summary": step.summary,
            "wait_for": step.wait_for,
            "remaining": moves(&step.remaining),
            "windows": step.windows,
            "fails_alone": step.fails_alone.iter().map(alone).collect::<Value>(),
        }));
        all.extend(step.then_restarts_standby.iter().map(|why| restart(Some(step_file(at)), why)));
    }
    all.into()
}

pub fn plan(sides: Sides, plan: &Plan, runbook: Option<&Runbook>, verdict: &str) -> Value {
    let (new, none, no_route) = (sides.1, Default::default(), Route::default());
    let (refresh, route) = (plan.refresh.as_ref().unwrap_or(&none), plan.route.as_ref().unwrap_or(&no_route));
    let restart = &plan.restart;
    let back = |(refresh, route): &(crate::plan::Refresh, Route)| json!({ "accepted": refresh.is_accepted(), "steps": route.steps.len(), "needs_restart": route.needs_restart.is_some() });
    let mut own = json!({
        "passed": plan.passes(),
        "verdict": verdict,
        "refresh": {
            "accepted": plan.refresh.as_ref().map(|it| it.is_accepted()),
            "findings": findings(refresh.refusals.iter().chain(&refresh.orphans), new),
            "unapplied": changes(&refresh.unapplied, new),
            "partial": changes(&refresh.partial, new),
            "caveats": refresh.caveats,
        },
        "restart": recovery(&restart.recovery, Some(restart.is_accepted()), findings(restart.findings(), new), &[]),
        "failover": failover(plan.failover.as_ref(), route, new),
        "findings": null,
        "guards": findings(&plan.guards, new),
        "variants": [],
        "promises": [],
        "impact": plan.impact.as_ref().map(impact),
        "needs_restart": route.needs_restart.is_some(),
        "wait_first": { "wait_for": route.wait_first, "remaining": moves(&route.remaining_first) },
        "steps": steps(route),
        "runbook": runbook.map_or(&[][..], |runbook| &runbook.instructions),
        "way_back": plan.way_back.as_ref().map(back),
    });
    // Within the macro it would be copied.
    own["findings"] = findings(&plan.lints, new);
    let both = [diff(sides, &plan.diff), own];
    both.into_iter()
        .filter_map(|part| if let Value::Object(keys) = part { Some(keys) } else { None })
        .flatten()
        .collect()
}

fn affected(affected: &AffectedApp) -> Value {
    json!({ "app": affected.app, "user": affected.user, "queue": affected.queue, "state": affected.state })
}

fn moves(all: &[Move]) -> Value {
    let one = |one: &Move| {
        let mut row = affected(&one.affected);
        (row["never_ends"], row["move_to"]) = (one.never_ends.into(), json!(one.target));
        row["command"] = json!(one.target.as_ref().map(|target| move_command(&one.affected.app, target)));
        row
    };
    all.iter().map(one).collect()
}

fn impact(impact: &Impact) -> Value {
    let affected_apps = |all: &[AffectedApp]| all.iter().map(affected).collect::<Value>();
    let excess = |it: &Excess| json!({ "queue": it.queue, "partition": it.partition, "used": it.used, "limit": it.limit, "over": it.over });
    json!({
        "at": impact.at,
        "applications": impact.applications,
        "in_removed_queues": affected_apps(&impact.in_removed_queues),
        "in_stopping_queues": affected_apps(&impact.in_stopping_queues),
        "over_maximum": impact.over_maximum.iter().map(excess).collect::<Value>(),
        "preemptable": impact.preemptable.iter().map(excess).collect::<Value>(),
        "starting": affected_apps(&impact.starting),
        "held_back": affected_apps(&impact.held_back),
    })
}
