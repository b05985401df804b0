//! What Hadoop makes of the new side, and who is affected, in words.

use std::collections::BTreeSet;

use super::page::{Block, Mood, Sides};
use super::{resize, tree};
use crate::cluster::time;
use crate::diagnostic::words::{self, count};
use crate::diagnostic::{Finding, Severity};
use crate::hadoop::keys;
use crate::plan::{AffectedApp, Excess, Impact, Plan, Restart, Side};
use crate::render::lists::grouped;

/// Turns findings into the blocks that show them.
type ListFindings<'a> = &'a dyn Fn(&mut dyn Iterator<Item = &Finding>) -> Vec<Block>;

/// For a side that Hadoop does not start on.
pub fn unloaded(side: &Side) -> Option<String> {
    let (first, others) = side.refusals.split_first()?;
    let more = if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
    let loss = if side.config.is_some() {
        "Sizes, limits and placements are not compared"
    } else {
        "Only the keys that could be read are compared"
    };
    Some(format!("Hadoop {} does not start on {}: {}{more}. {loss}.", side.profile, side.name, first.message))
}

pub fn notes(plan: &Plan) -> Option<String> {
    let rules: BTreeSet<&str> =
        plan.lints.iter().filter(|one| one.severity == Severity::Note).map(|one| one.rule).collect();
    (!rules.is_empty() && !plan.shows_notes)
        .then(|| format!("New notes, which check --notes shows: {}.", words::list(rules, "and")))
}

pub fn refresh((old, new): Sides, plan: &Plan, findings: ListFindings) -> Vec<Block> {
    let Some(refresh) = &plan.refresh else {
        let why = match old {
            None => "There is nothing to refresh: this is a first start.".to_owned(),
            Some(old) if !old.starts && old.profile == new.profile => {
                format!("Cannot tell, since no ResourceManager starts on {}. Name the file that runs as OLD.", old.name)
            }
            Some(_) => return Vec::new(),
        };
        return vec![Block::Paragraph(why)];
    };
    let cluster = plan.impact.as_ref().map_or("an idle cluster", |impact| &impact.cluster);
    let verb = if refresh.is_accepted() {
        "accepts"
    } else if new.is_in_doubt {
        "may refuse"
    } else {
        "refuses"
    };
    let mut blocks = vec![Block::Paragraph(format!("On {cluster}, yarn rmadmin -refreshQueues {verb} {}.", new.name))];
    blocks.extend(findings(&mut refresh.findings()));
    let trees = [
        ("It leaves these as they run, and says nothing (what runs → what the file says):", &refresh.unapplied),
        ("Though it is refused, these changes take effect and stay:", &refresh.partial),
    ];
    for (lead, changes) in trees.into_iter().filter(|(_, changes)| !changes.is_empty()) {
        blocks.extend([Block::Paragraph(lead.to_owned()), Block::Tree(tree::lines(changes))]);
    }
    blocks.extend(refresh.caveats.iter().cloned().map(Block::Paragraph));
    blocks
}

/// Returns a test for whether an earlier section has shown a finding. A restart or a failover repeats a finding with
/// words of its own before the message, such as "on the standby".
fn shown_in<'a>(earlier: impl Iterator<Item = &'a Finding>) -> impl Fn(&Finding) -> bool {
    let said: BTreeSet<&str> = earlier.map(|other| other.message.as_str()).collect();
    move |finding| said.contains(finding.message.as_str()) || said.contains(finding.without_lead_in())
}

pub fn restart((old, new): Sides, plan: &Plan, findings: ListFindings) -> Vec<Block> {
    let Restart { refusals, recovery } = &plan.restart;
    let is_shown = shown_in(plan.refresh.iter().flat_map(|it| &it.refusals));
    let outcome = match refusals.is_empty() {
        true if recovery.is_fatal => format!("reads {}, but exits in recovery", new.name),
        true if !recovery.findings.is_empty() => {
            format!("starts on {}, but does not recover every application", new.name)
        }
        true => format!("starts on {}", new.name),
        false if new.starts => format!("starts on {}, but only as a standby", new.name),
        false if new.is_in_doubt => format!("may not start on {}", new.name),
        false if refusals.iter().all(&is_shown) => format!("does not start on {}, for the same cause", new.name),
        false => format!("does not start on {}", new.name),
    };
    let mut blocks = vec![Block::Paragraph(format!("Hadoop {} {outcome}.", new.profile))];
    blocks.extend(findings(&mut plan.restart.findings().filter(|one| !is_shown(one))));
    blocks.extend(recovery.caveats.iter().cloned().map(Block::Paragraph));
    if old.is_some() && new.starts && !new.availability().recovers {
        let key = keys::RECOVERY.name;
        blocks.push(Block::Paragraph(format!("{key} is false, so any restart ends every application.")));
    }
    blocks
}

pub fn failover((old, new): Sides, plan: &Plan, findings: ListFindings) -> Vec<Block> {
    let Some(failover) = &plan.failover else {
        let no_standby = format!("There is no standby, since {} is false.", keys::HA.name);
        return Vec::from_iter(plan.refresh.is_some().then_some(Block::Paragraph(no_standby)));
    };
    let is_shown = shown_in(plan.refresh.iter().flat_map(|it| &it.refusals).chain(plan.restart.findings()));
    let cause = if failover.findings().all(&is_shown) { ", for the same cause" } else { "" };
    let outcome = match failover.findings().next() {
        None if failover.has_own_store => "becomes active with the queues that it had".to_owned(),
        None => format!("becomes active on {}", new.name),
        Some(_) if failover.is_accepted() => format!("becomes active on {}, but loses applications{cause}", new.name),
        Some(_) if new.is_in_doubt => format!("may not become active on {}", new.name),
        Some(_) => format!("does not become active on {}{cause}", new.name),
    };
    let is_itself = old.is_some_and(|old| old.name == new.name || old.hides_mappings);
    let standby = if failover.is_assumed && is_itself { "the old side" } else { &failover.standby };
    let mut blocks = vec![Block::Paragraph(format!("A standby that started on {standby} {outcome}."))];
    blocks.extend(findings(&mut failover.findings().filter(|one| !is_shown(one))));
    if !failover.unapplied.is_empty() {
        let lead = "It keeps these as it had them, and says nothing (what would run → what the file says):";
        blocks.extend([Block::Paragraph(lead.to_owned()), Block::Tree(tree::lines(&failover.unapplied))]);
    }
    let own = failover.recovery.caveats.iter().filter(|caveat| !plan.restart.recovery.caveats.contains(caveat));
    blocks.extend(failover.caveats.iter().chain(own).cloned().map(Block::Paragraph));
    blocks.extend(failover.hint.clone().map(Block::Paragraph));
    blocks
}

pub fn impact(impact: &Impact, plan: &Plan) -> Vec<Block> {
    let by_queue = |affected_apps: &[AffectedApp], sentence: &dyn Fn(&str, String) -> String| {
        let queues = grouped(affected_apps.iter().map(|it| (&it.queue, format!("{} ({})", it.app, it.user))).collect());
        queues.into_iter().map(|(queue, apps)| sentence(queue, words::list(apps, "and"))).collect::<Vec<_>>()
    };
    let holds = |it: &Excess| {
        format!(
            "{} holds {}{}",
            it.queue,
            it.used,
            if it.partition.is_default() { String::new() } else { format!(" of {}", it.partition) }
        )
    };
    let soon = time::text(Impact::HORIZON);
    let items = [
        by_queue(&impact.in_removed_queues, &|queue, apps| format!("{queue} goes, and has {apps}.")),
        by_queue(&impact.in_stopping_queues, &|queue, apps| format!("{queue} stops, and drains of {apps}.")),
        impact
            .over_maximum
            .iter()
            .map(|it| {
                format!(
                    "{}, {} over its new maximum of {}; it gets nothing more until it is below.",
                    holds(it),
                    it.over,
                    it.limit
                )
            })
            .collect(),
        impact
            .preemptable
            .iter()
            .map(|it| {
                format!("{}; the {} above its new guarantee of {} can be preempted.", holds(it), it.over, it.limit)
            })
            .collect(),
        by_queue(&impact.starting, &|queue, apps| format!("In {queue}, the refresh starts {apps} within {soon}.")),
        by_queue(&impact.held_back, &|queue, apps| {
            format!("In {queue}, the refresh holds back {apps}, which would have started within {soon}.")
        }),
    ]
    .concat();
    let recovery = &plan.restart.recovery;
    let is_at_risk = !recovery.lost.is_empty() || !recovery.caveats.is_empty();
    let must_leave = plan
        .route
        .as_ref()
        .is_some_and(|it| !it.remaining_first.is_empty() || it.steps.iter().any(|it| !it.remaining.is_empty()));
    let end = if items.is_empty() && !must_leave && !is_at_risk { ", and none is hurt" } else { "" };
    let moment = if impact.at == 0 { String::new() } else { format!("At {}, ", time::text(impact.at)) };
    let lead = format!("{moment}{} has {}{end}.", impact.cluster, count(impact.applications, "application"));
    [Block::Paragraph(lead)]
        .into_iter()
        .chain(items.into_iter().map(|item| Block::Item("-".to_owned(), item)))
        .collect()
}

/// What to do in the place of one refresh.
fn way(plan: &Plan) -> String {
    match &plan.route {
        _ if plan.refresh.as_ref().is_some_and(|it| it.meets_store()) => {
            "--format mutation writes it for the store".to_owned()
        }
        Some(route) if route.needs_restart.is_some() => "it needs a restart".to_owned(),
        Some(route) if route.steps.len() > 1 => {
            let standby = if route.restarts_standby() { ", with a restart of the standby" } else { "" };
            format!("take the {} steps{standby}", route.steps.len())
        }
        Some(route) if route.restarts_standby() && route.wait_first.is_empty() => {
            "restart the standby as the steps say".to_owned()
        }
        Some(route) if !route.wait_first.is_empty() => {
            let standby = if route.restarts_standby() { ", and restart the standby" } else { "" };
            let verb = if route.steps.is_empty() { "stop and empty" } else { "empty" };
            format!("first {verb} {}{standby}", words::list(&route.wait_first, "and"))
        }
        _ if plan.refresh.as_ref().is_some_and(|it| it.is_accepted()) => "no order of steps avoids that".to_owned(),
        _ => "an idle cluster would take it".to_owned(),
    }
}

/// The gravest reason for which the plan fails, if it does.
fn failure(new: &Side, plan: &Plan) -> Option<String> {
    let starts = plan.restart.refusals.is_empty();
    let is_standby_refusing = plan.failover.as_ref().is_some_and(|it| !it.refusals.is_empty());
    let recoveries = || [&plan.restart.recovery].into_iter().chain(plan.failover.iter().map(|it| &it.recovery));
    Some(match &plan.refresh {
        _ if !starts && new.is_in_doubt => {
            "Not passed: whether Hadoop accepts it turns on a default that is not known".to_owned()
        }
        None if !starts && new.starts => "Refused: neither of an HA pair becomes active on it".to_owned(),
        None if !starts => format!("Refused: Hadoop {} does not start on it", new.profile),
        Some(refresh) if !starts && !refresh.is_accepted() => {
            "Refused: neither a refresh nor a restart accepts it".to_owned()
        }
        Some(_) if !starts => {
            format!(
                "Not safe: a refresh accepts it, but the next restart {}fails",
                if is_standby_refusing { "or failover " } else { "" }
            )
        }
        Some(refresh) if !refresh.is_accepted() => format!("Refused: a refresh does not accept it; {}", way(plan)),
        Some(refresh) if !refresh.orphans.is_empty() => {
            format!("Not safe: a refresh would orphan running applications; {}", way(plan))
        }
        Some(refresh) if !refresh.unentitled.is_empty() => {
            format!("Not safe: a refresh would leave created leaves without a guarantee; {}", way(plan))
        }
        _ if is_standby_refusing => format!("Not safe: a refresh accepts it, but a failover would fail; {}", way(plan)),
        _ if recoveries().any(|it| it.is_fatal) => {
            "Not safe: no ResourceManager would come up after a restart or failover".to_owned()
        }
        _ if recoveries().any(|it| !it.findings.is_empty()) => {
            "Not safe: a restart or failover would kill applications".to_owned()
        }
        _ if plan.resize.as_ref().is_some_and(|it| !it.findings.is_empty()) => {
            "Not safe: some containers would have nowhere to run, or some nodes nothing to run".to_owned()
        }
        _ if !plan.guards.is_empty() => {
            format!("Not allowed: {} against the guards of capsched.toml", count(plan.guards.len(), "change"))
        }
        _ if plan.has_grave_lints => "Accepted, but with new findings that fail the plan".to_owned(),
        _ => return None,
    })
}

pub fn last_line((old, new): Sides, plan: &Plan) -> (String, Mood) {
    if let Some(text) = failure(new, plan) {
        return (text + ".", Mood::Bad);
    }
    let failover = plan.failover.as_ref();
    let has_caveats = plan.refresh.as_ref().is_some_and(|it| !it.caveats.is_empty())
        || !plan.restart.recovery.caveats.is_empty()
        || failover.is_some_and(|it| !it.caveats.is_empty() || !it.recovery.caveats.is_empty());
    let mood = if has_caveats { Mood::Careful } else { Mood::Good };
    let (verdicts, all) = if failover.is_some() {
        ("a refresh, a restart and a failover", "all")
    } else {
        ("a refresh and a restart", "both")
    };
    let (text, mood) = match &plan.refresh {
        Some(refresh) if !refresh.unapplied.is_empty() => {
            (format!("Accepted, but a refresh does not apply all of it; {}", way(plan)), Mood::Careful)
        }
        Some(_) if failover.is_some_and(|it| !it.unapplied.is_empty()) => {
            (format!("Accepted, but a failover would not apply all of it; {}", way(plan)), Mood::Careful)
        }
        _ if let Some(resize) = plan.resize.as_ref().filter(|_| old.is_some_and(|old| old.starts)) => {
            resize::last_line(resize, mood)
        }
        Some(_) if has_caveats => (format!("Accepted by {verdicts}, with the cautions above"), mood),
        Some(_) if plan.changes().is_empty() && old.is_some_and(|old| old.hides_mappings) => {
            (format!("No change that the API shows; {verdicts} {all} accept it"), mood)
        }
        Some(_) if plan.changes().is_empty() => (format!("No change in effect; {verdicts} {all} accept it"), mood),
        Some(_) => (format!("Safe to apply: {verdicts} {all} accept it"), mood),
        None if old.is_some_and(|old| !old.starts && old.profile == new.profile) => {
            ("A restart accepts it; whether a refresh does is not known".to_owned(), mood)
        }
        None if has_caveats => (format!("Hadoop {} accepts it, with the cautions above", new.profile), mood),
        None => (format!("Safe to start: Hadoop {} accepts it", new.profile), mood),
    };
    (text + ".", mood)
}
