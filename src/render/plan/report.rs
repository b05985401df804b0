//! Collects the results of `diff`, `plan` or `edit`, cluster by cluster, until a format prints them.

use super::json::{self, Outcome};
use super::page::{Block, MOST_FINDINGS, Mood, Page, Section, Sides, Topic};
use super::picture::{self, Picture};
use super::runbook::{Delivery, Runbook};
use super::sweep::Sweep;
use super::{resize, steps, tree, verdicts};
use crate::diagnostic::{Finding, Severity};
use crate::input::Coverage;
use crate::plan::diff::{self, Diff};
use crate::plan::{Plan, Side};
use crate::render::check::diff::unified;
use crate::render::finding::text as finding;
use crate::render::{Located, Terminal};

/// What a report has besides its words. Both are large, so they are made only for the format that prints them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extra {
    Pictures,
    Json,
}

pub struct PlanReport {
    pub(super) terminal: Terminal,
    /// Set where the report covers whichever clusters have changed.
    pub(super) sweep: Option<Sweep>,
    pub(super) clusters: Vec<Reported>,
    extra: Option<Extra>,
    /// The steps as `sched-conf` bodies.
    pub(super) bodies: Vec<String>,
}

/// The result for one cluster.
pub(super) struct Reported {
    pub page: Page,
    pub json: Option<json::Cluster>,
    pub pictures: Vec<Picture>,
}

fn title((old, new): Sides) -> String {
    match old {
        Some(old) if old.profile != new.profile && old.name == new.name => {
            format!("{}, from Hadoop {} to {}", new.name, old.profile, new.profile)
        }
        Some(old) if old.profile != new.profile => {
            format!("{} on Hadoop {} → {} on {}", old.name, old.profile, new.name, new.profile)
        }
        Some(old) if old.name != new.name => format!("{} → {}, on Hadoop {}", old.name, new.name, new.profile),
        Some(_) => format!("{}, on Hadoop {}", new.name, new.profile),
        None => format!("{}, a new file, on Hadoop {}", new.name, new.profile),
    }
}

impl PlanReport {
    pub fn new(terminal: Terminal, is_sweep: bool, extra: Option<Extra>) -> Self {
        Self { terminal, sweep: is_sweep.then(Sweep::default), clusters: Vec::new(), extra, bodies: Vec::new() }
    }

    pub fn is_sweep(&self) -> bool {
        self.sweep.is_some()
    }

    pub fn has_changes(&self) -> bool {
        self.pages().any(|page| page.has_changes)
    }

    pub(super) fn pages(&self) -> impl Iterator<Item = &Page> {
        self.clusters.iter().map(|cluster| &cluster.page)
    }

    /// The last line of a sweep.
    pub(super) fn total(&self) -> Option<String> {
        self.sweep.as_ref().map(|sweep| sweep.total.clone())
    }

    /// What a sweep did not cover, and how grave that is.
    pub(super) fn gaps(&self) -> impl Iterator<Item = (Mood, &str)> {
        self.sweep.iter().flat_map(|sweep| &sweep.gaps).map(|(mood, why)| (*mood, why.as_str()))
    }

    pub fn json(&self) -> String {
        let clusters = self.clusters.iter().filter_map(|cluster| cluster.json.as_ref()).collect();
        json::document(clusters, self.is_sweep(), self.gaps().map(|(_, why)| why).collect())
    }

    /// Of a report on one cluster, for a document that holds it.
    pub(in crate::render) fn only_json(&self) -> Option<&json::Cluster> {
        self.clusters.first()?.json.as_ref()
    }

    /// The pages that are added from here on are one cluster's.
    pub fn begin_cluster(&mut self, instance: Option<String>) {
        if let Some(sweep) = &mut self.sweep {
            sweep.begin_cluster(instance);
        }
    }

    pub fn add_unreadable(&mut self, why: &str) {
        if let Some(sweep) = &mut self.sweep {
            sweep.gaps.push((Mood::Bad, why.to_owned()));
        }
    }

    /// `all` is how many clusters were looked at.
    pub fn end_sweep(&mut self, all: usize, coverage: &Coverage) {
        if let Some(sweep) = &mut self.sweep {
            sweep.end(all, coverage);
        }
    }

    fn push(&mut self, mut page: Page, mut json: Option<json::Cluster>, pictures: Vec<Picture>) {
        if let Some(sweep) = &mut self.sweep {
            sweep.count(page.mood);
            if let Some(instance) = &sweep.instance {
                page.name += &format!(" for {instance}");
                if !page.title.is_empty() {
                    page.title += &format!(", for {instance}");
                }
            }
            if let Some(json) = &mut json {
                json.instance = sweep.instance.clone();
            }
        }
        self.clusters.push(Reported { page, json, pictures });
    }

    fn wants_json(&self) -> bool {
        self.extra == Some(Extra::Json)
    }

    fn pictures(&self, sides: Sides, diff: &Diff) -> Vec<Picture> {
        if self.extra == Some(Extra::Pictures) { picture::of_partitions(sides, diff) } else { Vec::new() }
    }

    pub(super) fn finding(&self, one: &Finding, side: &Side) -> Block {
        let at = Located::new(one, &side.settings.sources, side.name);
        let place = if one.labels.is_empty() { String::new() } else { format!(" ({}:{})", at.file, at.line) };
        let line = format!("{}[{}]: {}{place}. Help: {}", one.severity.name(), one.rule, one.message, one.help);
        Block::Finding(finding::render(one, "", &side.settings.sources, self.terminal), line)
    }

    /// With `as_text`, the changes are a line diff.
    pub fn add_diff(&mut self, sides: Sides, diff: &Diff, as_text: bool) {
        let (old, new) = sides;
        let mut blocks = tree::blocks(sides, diff);
        blocks.extend(new.settings.dialect.caveat().map(Block::Paragraph));
        if as_text {
            let [before, after] = diff::text([old, Some(new)]);
            blocks = vec![Block::Patch(unified([old.map_or("/dev/null", |old| old.name), new.name], &before, &after))];
        }
        blocks.extend(old.into_iter().chain([new]).filter_map(verdicts::unloaded).map(Block::Paragraph));
        let page = Page {
            name: new.name.to_owned(),
            old_name: old.map(|old| old.name.to_owned()),
            title: if as_text { String::new() } else { title(sides) },
            sections: vec![Section { topic: Topic::Diff, blocks }],
            verdict: if as_text && !self.is_sweep() { String::new() } else { tree::summary(sides, diff) + "." },
            mood: if new.starts { Mood::Good } else { Mood::Bad },
            has_changes: !diff.changes.is_empty(),
        };
        let json = self.wants_json().then(|| {
            let comparison = json::Comparison::new(sides, diff);
            json::Cluster::new(Outcome::Compared(Box::new(comparison)), json::changes(&diff.changes, new))
        });
        self.push(page, json, self.pictures(sides, diff));
    }

    pub fn add_plan(&mut self, sides: Sides, plan: &Plan, delivery: &Delivery) {
        let (old, new) = sides;
        let runbook = Runbook::of(sides, plan, delivery);
        let findings = |all: &mut dyn Iterator<Item = &Finding>| {
            let mut blocks: Vec<Block> = all.take(MOST_FINDINGS).map(|one| self.finding(one, new)).collect();
            blocks.extend(
                Some(all.count())
                    .filter(|&more| more > 0)
                    .map(|more| Block::Paragraph(format!("--format json lists {more} more."))),
            );
            blocks
        };
        let mut changes = tree::blocks(sides, &plan.diff);
        changes.extend(new.settings.dialect.caveat().map(Block::Paragraph));
        changes.extend(old.and_then(verdicts::unloaded).map(Block::Paragraph));
        changes.push(Block::Paragraph(tree::summary(sides, &plan.diff) + "."));
        let mut lints =
            findings(&mut plan.lints.iter().filter(|one| one.severity > Severity::Note || plan.shows_notes));
        lints.extend(verdicts::notes(plan).map(Block::Paragraph));
        let nodes = plan.resize.as_ref().map_or_else(Vec::new, |it| {
            let unchecked = Block::Paragraph(resize::UNCHECKED.to_owned());
            resize::partitions(it).chain(findings(&mut it.findings.iter())).chain([unchecked]).collect()
        });
        let sections = [
            (Topic::Nodes, nodes),
            (Topic::Changes, changes),
            (Topic::NewFindings, lints),
            (Topic::Guards, findings(&mut plan.guards.iter())),
            (Topic::Refresh, verdicts::refresh(sides, plan, &findings)),
            (Topic::Restart, verdicts::restart(sides, plan, &findings)),
            (Topic::Failover, verdicts::failover(sides, plan, &findings)),
            (Topic::Impact, plan.impact.as_ref().map_or_else(Vec::new, |it| verdicts::impact(it, plan))),
            (Topic::Steps, steps::steps(plan, new.profile)),
            (Topic::Runbook, runbook.as_ref().map_or_else(Vec::new, Runbook::blocks)),
        ];
        let sections = sections.into_iter().filter(|(_, blocks)| !blocks.is_empty());
        let (verdict, mood) = verdicts::last_line(sides, plan);
        let json = self.wants_json().then(|| {
            let instructions = runbook.map_or_else(Vec::new, |runbook| runbook.instructions);
            let planned = json::Planned::new(sides, plan, instructions, &verdict);
            json::Cluster::new(Outcome::Planned(Box::new(planned)), json::changes(plan.changes(), new))
        });
        let page = Page {
            name: new.name.to_owned(),
            old_name: old.map(|old| old.name.to_owned()),
            title: title(sides),
            sections: sections.map(|(topic, blocks)| Section { topic, blocks }).collect(),
            verdict,
            mood,
            has_changes: !plan.changes().is_empty(),
        };
        self.push(page, json, self.pictures(sides, &plan.diff));
    }

    /// Puts the edit of a file after the last plan.
    pub fn add_patch(&mut self, name: &str, [before, after]: [&str; 2]) {
        if let Some(last) = self.clusters.last_mut().filter(|_| before != after) {
            let patch = unified([name; 2], before, after);
            if let Some(json) = &mut last.json {
                json.patch = Some(patch.clone());
            }
            last.page.add(Topic::Patch, vec![Block::Patch(patch)]);
        }
    }

    /// Returns whether the deletion is allowed.
    pub fn add_deleted(&mut self, name: &str, is_allowed: bool) -> bool {
        let why = if is_allowed { "" } else { ", which allow-delete under [plan] in capsched.toml forbids" };
        let mood = if is_allowed { Mood::Careful } else { Mood::Bad };
        let json = json::Cluster::new(Outcome::Deleted(json::Deleted::new(name)), Vec::new());
        self.push(Page::of_verdict(name, format!("The file is deleted{why}."), mood), Some(json), Vec::new());
        is_allowed
    }

    /// For a `sched-conf` change that gives no new side.
    pub fn add_refused(&mut self, name: &str, why: &str) {
        let verdict = format!("Refused: {why}.");
        let json = json::Cluster::new(Outcome::Rejected(json::Rejected::new(name, &verdict)), Vec::new());
        self.push(Page::of_verdict(name, verdict, Mood::Bad), Some(json), Vec::new());
    }
}
