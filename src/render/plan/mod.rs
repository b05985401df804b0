//! The output of `diff`, `plan` and `edit`, for one cluster or several.
//!
//! `tree`, `verdicts`, `steps` and `runbook` put a result into words, as a `Page` of sections. `text`, `markdown` and `html`
//! lay pages out, `duties` adds variants and promises to one, `sweep` sums several up, `json` is for programs, and `mutation` for a configuration store.

mod duties;
mod html;
mod json;
mod markdown;
mod mutation;
mod runbook;
mod steps;
mod sweep;
mod text;
mod tree;
mod verdicts;

use runbook::Runbook;
pub use runbook::{Delivery, NewFile};
use serde_json::Value;
use sweep::Sweep;

use super::Terminal;
use super::check::diff::unified;
use super::finding::text as finding;
use crate::diagnostic::{Finding, Severity};
use crate::forms::MODELLED;
use crate::plan::diff::{self, Diff};
use crate::plan::{Plan, Side};

/// A list of findings shows this many. JSON has them all.
const MOST_FINDINGS: usize = 20;

const RUNBOOK: &str = "Runbook";

/// The old side, unless this is a first start, and the new.
type Sides<'a> = (Option<&'a Side<'a>>, &'a Side<'a>);

enum Block {
    Paragraph(String),
    /// After its marker, such as "-" or "1.".
    Item(String, String),
    /// To be copied, under the last item.
    Command(String),
    Tree(Vec<tree::Line>),
    /// A unified diff, safe to print.
    Patch(String),
    /// For a terminal, and as one line.
    Finding(String, String),
}

struct Section {
    title: String,
    blocks: Vec<Block>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mood {
    Good,
    Careful,
    Bad,
}

/// All that is said of one cluster.
struct Page {
    name: String,
    title: String,
    sections: Vec<Section>,
    verdict: String,
    mood: Mood,
    has_changes: bool,
    /// The keys of its JSON, but for `changes`.
    json: Value,
    changes: Vec<json::ChangeRow>,
    /// The queues before and after, as HTML.
    picture: String,
}

impl Section {
    fn heading(&self) -> &str {
        if self.title.is_empty() { "Changes" } else { &self.title }
    }
}

impl Page {
    fn heading(&self) -> &str {
        if self.title.is_empty() { &self.name } else { &self.title }
    }
}

/// What a page has besides its words. Both are large, so they are made only for the format that prints them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extra {
    Pictures,
    Json,
}

pub struct PlanReport {
    terminal: Terminal,
    /// Where it covers whichever clusters have changed.
    sweep: Option<Sweep>,
    pages: Vec<Page>,
    extra: Option<Extra>,
    bodies: Vec<String>,
}

/// The name of a step's file, by its place from 0.
pub fn step_file(at: usize) -> String {
    format!("step-{}.xml", at + 1)
}

fn title((old, new): Sides) -> String {
    match old {
        Some(old) if old.release != new.release && old.name == new.name => {
            format!("{}, from Hadoop {} to {}", new.name, old.release, new.release)
        }
        Some(old) if old.release != new.release => {
            format!("{} on Hadoop {} → {} on {}", old.name, old.release, new.name, new.release)
        }
        Some(old) if old.name != new.name => format!("{} → {}, on Hadoop {}", old.name, new.name, new.release),
        Some(_) => format!("{}, on Hadoop {}", new.name, new.release),
        None => format!("{}, a new file, on Hadoop {}", new.name, new.release),
    }
}

impl PlanReport {
    pub fn new(terminal: Terminal, is_sweep: bool, extra: Option<Extra>) -> Self {
        Self { terminal, sweep: is_sweep.then(Sweep::default), pages: Vec::new(), extra, bodies: Vec::new() }
    }

    pub fn is_sweep(&self) -> bool {
        self.sweep.is_some()
    }

    pub fn has_changes(&self) -> bool {
        self.pages.iter().any(|page| page.has_changes)
    }

    fn if_json<T: Default>(&self, make: impl FnOnce() -> T) -> T {
        if self.extra == Some(Extra::Json) { make() } else { T::default() }
    }

    fn finding(&self, one: &Finding, side: &Side) -> Block {
        let at = super::Located::new(one, &side.settings.sources, side.name);
        let place = if one.labels.is_empty() { String::new() } else { format!(" ({}:{})", at.file, at.line) };
        let line = format!("{}[{}]: {}{place}. Help: {}", one.severity.name(), one.rule, one.message, one.help);
        Block::Finding(finding::render(one, "", &side.settings.sources, self.terminal), line)
    }

    /// With `as_text`, the changes are a line diff.
    pub fn add_diff(&mut self, sides: Sides, diff: &Diff, as_text: bool) {
        let (old, new) = sides;
        let mut blocks = tree::blocks(sides, diff);
        blocks.extend(new.settings.is_of_tenants.then(|| Block::Paragraph(MODELLED.to_owned())));
        if as_text {
            let [before, after] = diff::text([old, Some(new)]);
            blocks = vec![Block::Patch(unified([old.map_or("/dev/null", |old| old.name), new.name], &before, &after))];
        }
        blocks.extend(old.into_iter().chain([new]).filter_map(verdicts::unloaded).map(Block::Paragraph));
        self.push(Page {
            name: new.name.to_owned(),
            title: if as_text { String::new() } else { title(sides) },
            sections: vec![Section { title: String::new(), blocks }],
            verdict: if as_text && !self.is_sweep() { String::new() } else { tree::summary(sides, diff) + "." },
            mood: if new.starts { Mood::Good } else { Mood::Bad },
            has_changes: !diff.changes.is_empty(),
            json: self.if_json(|| json::diff(sides, diff)),
            changes: self.if_json(|| json::changes(&diff.changes, new)),
            picture: self.picture(sides),
        });
    }

    pub fn add_plan(&mut self, sides: Sides, plan: &Plan, delivery: &Delivery) {
        let runbook = Runbook::of(sides, plan, delivery);
        let findings = |all: &mut dyn Iterator<Item = &Finding>| {
            let mut blocks: Vec<Block> = all.take(MOST_FINDINGS).map(|one| self.finding(one, sides.1)).collect();
            blocks.extend(
                Some(all.count())
                    .filter(|&more| more > 0)
                    .map(|more| Block::Paragraph(format!("--format json lists {more} more."))),
            );
            blocks
        };
        let mut changes = tree::blocks(sides, &plan.diff);
        changes.extend(sides.1.settings.is_of_tenants.then(|| Block::Paragraph(MODELLED.to_owned())));
        changes.extend(sides.0.and_then(verdicts::unloaded).map(Block::Paragraph));
        changes.push(Block::Paragraph(tree::summary(sides, &plan.diff) + "."));
        let mut lints =
            findings(&mut plan.lints.iter().filter(|one| one.severity > Severity::Note || plan.shows_notes));
        lints.extend(verdicts::notes(plan).map(Block::Paragraph));
        let sections = [
            ("Changes", changes),
            ("New findings", lints),
            ("Guards", findings(&mut plan.guards.iter())),
            ("Refresh", verdicts::refresh(sides, plan, findings)),
            ("Restart", verdicts::restart(sides, plan, findings)),
            ("Failover", verdicts::failover(sides, plan, findings)),
            ("Who is affected", plan.impact.as_ref().map_or_else(Vec::new, |it| verdicts::impact(it, plan))),
            ("Steps", steps::steps(plan)),
            (RUNBOOK, runbook.as_ref().map_or_else(Vec::new, Runbook::blocks)),
        ];
        let sections = sections.into_iter().filter(|(_, blocks)| !blocks.is_empty());
        let (verdict, mood) = verdicts::last_line(sides, plan);
        self.push(Page {
            name: sides.1.name.to_owned(),
            title: title(sides),
            sections: sections.map(|(title, blocks)| Section { title: title.to_owned(), blocks }).collect(),
            has_changes: !plan.changes().is_empty(),
            json: self.if_json(|| json::plan(sides, plan, runbook.as_ref(), &verdict)),
            changes: self.if_json(|| json::changes(plan.changes(), sides.1)),
            picture: self.picture(sides),
            verdict,
            mood,
        });
    }

    /// Puts the edit of a file before the last plan.
    pub fn add_patch(&mut self, name: &str, [before, after]: [&str; 2]) {
        if let Some(page) = self.pages.last_mut().filter(|_| before != after) {
            let patch = unified([name; 2], before, after);
            page.json["patch"] = patch.as_str().into();
            page.sections.insert(0, Section { title: "Edit".to_owned(), blocks: vec![Block::Patch(patch)] });
        }
    }

    /// Returns whether that is allowed.
    pub fn add_deleted(&mut self, name: &str, is_allowed: bool) -> bool {
        let why = if is_allowed { "" } else { ", which allow-delete under [plan] in capsched.toml forbids" };
        self.push(Page {
            name: name.to_owned(),
            title: name.to_owned(),
            sections: Vec::new(),
            verdict: format!("The file is deleted{why}."),
            mood: if is_allowed { Mood::Careful } else { Mood::Bad },
            has_changes: true,
            json: serde_json::json!({ "path": name, "deleted": true }),
            changes: Vec::new(),
            picture: String::new(),
        });
        is_allowed
    }

    /// For a `sched-conf` change that gives no new side.
    pub fn add_refused(&mut self, name: &str, why: &str) {
        let (verdict, refused) = (format!("Refused: {why}."), serde_json::json!({ "accepted": false, "findings": [] }));
        self.push(Page {
            name: name.to_owned(),
            title: name.to_owned(),
            sections: Vec::new(),
            json: serde_json::json!({ "path": name, "verdict": verdict, "refresh": refused, "restart": null, "failover": null, "steps": [] }),
            changes: Vec::new(),
            verdict,
            mood: Mood::Bad,
            has_changes: true,
            picture: String::new(),
        });
    }
}
