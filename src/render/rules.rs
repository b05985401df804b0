//! The rule reference: for a terminal, for programs and as the manual's page.

use owo_colors::Style;
use serde::Serialize;

use super::Terminal;
use super::json::{JSON_VERSION, json_text};
use super::properties::PropertyPage;
use crate::diagnostic::{Refusal, Severity};
use crate::lint::rules;

const NOTATION: &str = "Each example adds its lines to a file with two leaves, default at 40% and etl at 60%. A key that \
    does not begin with yarn. has the prefix yarn.scheduler.capacity. in the file. A line that begins with site belongs in \
    yarn-site.xml, one with toml in capsched.toml, and one with tenant in a tenants file. Lines that begin with hadoop, nodes \
    or groups stand for those flags. ␣ stands for a space, and ⏎ for the end of a line.";

/// The output of `capsched rules --format json`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Document<'a> {
    /// The version of this format.
    version: u32,
    /// What Hadoop refuses, and then the rules for what it accepts; or the one rule that was named. It is empty if a
    /// property was named.
    rules: &'a [RulePage],
    /// The properties that the name stands for, if it is a property's.
    #[serde(skip_serializing_if = "Option::is_none")]
    properties: Option<&'a [PropertyPage]>,
}

/// One rule.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RulePage {
    /// The name that findings and suppressions use.
    pub name: &'static str,
    /// The severity, unless `capsched.toml` gives another.
    severity: Severity,
    /// What it finds.
    pub summary: &'static str,
    /// Why that matters.
    pub why: &'static str,
    #[serde(skip)]
    examples: Vec<(&'static str, &'static [&'static str])>,
}

impl RulePage {
    pub fn all() -> impl Iterator<Item = Self> {
        let why = "Hadoop does not start, so this cannot be switched off.";
        let refusal = move |it: &Refusal| Self {
            name: it.name(),
            severity: Severity::Error,
            summary: it.summary(),
            why,
            examples: Vec::new(),
        };
        let lints = rules::ALL.iter().map(|rule| {
            let parts = [("Given", rule.example.given), ("Bad", rule.example.bad), ("Good", rule.example.good)];
            let examples = parts.into_iter().filter(|(_, lines)| !lines.is_empty()).collect();
            Self { name: rule.name, severity: rule.severity, summary: rule.summary, why: rule.why, examples }
        });
        Refusal::ALL.iter().map(refusal).chain(lints)
    }

    pub fn example(&self) -> String {
        let mut text = String::new();
        for (title, lines) in &self.examples {
            for (index, line) in lines.iter().enumerate() {
                text += &format!("{:7}{line}\n", if index == 0 { title } else { "" });
            }
        }
        text
    }
}

pub fn list(entries: &[RulePage], terminal: Terminal) -> String {
    let width = entries.iter().map(|entry| entry.name.len()).max().unwrap_or(0);
    let line = |entry: &RulePage| {
        terminal.paragraph(&format!("{:width$} {:8}", entry.name, entry.severity.name()), entry.summary)
    };
    entries.iter().map(line).collect::<String>()
        + "\ncapsched rules RULE explains one, and capsched rules KEY a property.\n"
}

pub fn page(entry: &RulePage, terminal: Terminal) -> String {
    let title = terminal.paint(&format!("{} ({})", entry.name, entry.severity.name()), Style::new().bold());
    let text = format!("{title}\n\n{}", terminal.paragraph("", &format!("{} {}", entry.summary, entry.why)));
    if entry.examples.is_empty() {
        text
    } else {
        format!("{text}\n{}\n{}", entry.example(), terminal.paragraph("", NOTATION))
    }
}

pub fn json(entries: &[RulePage], properties: Option<&[PropertyPage]>) -> String {
    json_text(&Document { version: JSON_VERSION, rules: entries, properties })
}

pub fn markdown() -> String {
    let (refusals, lints): (Vec<RulePage>, Vec<RulePage>) =
        RulePage::all().partition(|entry| entry.examples.is_empty());
    let mut page = String::from(
        "## What Hadoop refuses\n\nThese are errors, and cannot be switched off.\n\n| Rule | Finds |\n|---|---|\n",
    );
    page.extend(refusals.iter().map(|entry| format!("| `{}` | {} |\n", entry.name, entry.summary)));
    page += &format!("\n## What Hadoop accepts\n\n{NOTATION}\n");
    for entry in &lints {
        let RulePage { name, summary, why, .. } = entry;
        page += &format!(
            "\n### {name}\n\n*{}.* {summary} {why}\n\n```text\n{}```\n",
            entry.severity.name(),
            entry.example()
        );
    }
    page
}
