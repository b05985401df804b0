//! `check --format sarif`: SARIF 2.1.0.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::annotation::{Annotated, Annotation, UNREADABLE, fingerprinted};
use crate::render::json_text;
use crate::render::lists::distinct;
use crate::render::rules::RulePage;

const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    tool: Tool<'a>,
    column_kind: &'static str,
    results: Vec<RuleResult<'a>>,
}

#[derive(Serialize)]
struct Tool<'a> {
    driver: Driver<'a>,
}

#[derive(Serialize)]
struct Driver<'a> {
    name: &'static str,
    version: &'static str,
    rules: Vec<Rule<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Rule<'a> {
    id: &'a str,
    short_description: Message,
    full_description: Message,
    help: Message,
}

#[derive(Serialize)]
struct Message {
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RuleResult<'a> {
    rule_id: &'a str,
    level: &'static str,
    message: Message,
    locations: [Location; 1],
    partial_fingerprints: Fingerprints<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Location {
    physical_location: PhysicalLocation,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PhysicalLocation {
    artifact_location: ArtifactLocation,
    region: Region,
}

#[derive(Serialize)]
struct ArtifactLocation {
    uri: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: usize,
    start_column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize)]
struct Fingerprints<'a> {
    /// The only key that GitHub reads.
    #[serde(rename = "primaryLocationLineHash")]
    github: &'a str,
    #[serde(rename = "capsched/v1")]
    own: &'a str,
}

pub fn document(files: &[Annotated]) -> String {
    let found = fingerprinted(files);
    let names = distinct(found.iter().map(|(one, _)| one.at.rule).collect());
    let driver =
        Driver { name: "capsched", version: env!("CARGO_PKG_VERSION"), rules: names.into_iter().map(rule).collect() };
    let results = found.iter().map(|(one, fingerprint)| result(one, fingerprint)).collect();
    let run = Run { tool: Tool { driver }, column_kind: "unicodeCodePoints", results };
    json_text(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] })
}

fn result<'a>(one: &'a Annotation, fingerprint: &'a str) -> RuleResult<'a> {
    let at = &one.at;
    let scheme = if at.file.starts_with('/') { "file://" } else { "" };
    let (end_line, end_column) = at.end;
    let physical_location = PhysicalLocation {
        artifact_location: ArtifactLocation { uri: format!("{scheme}{}", utf8_percent_encode(&at.file, NOT_IN_PATH)) },
        region: Region { start_line: at.line, start_column: at.column, end_line, end_column },
    };
    RuleResult {
        rule_id: at.rule,
        level: at.severity.name(),
        message: Message { text: literal(&one.text()) },
        locations: [Location { physical_location }],
        partial_fingerprints: Fingerprints { github: fingerprint, own: fingerprint },
    }
}

/// GitHub requires both descriptions and the help.
fn rule(name: &str) -> Rule<'_> {
    let entry = RulePage::all().find(|entry| entry.name == name);
    let (summary, why) = match &entry {
        Some(entry) => (entry.summary, entry.why),
        None if name == UNREADABLE => ("A cluster could not be read.", "It was not checked, so the run does not pass."),
        None => {
            ("A refresh from one variant to another goes wrong.", "The variants take turns with nobody to mend that.")
        }
    };
    let example = entry.map(|entry| entry.example()).unwrap_or_default();
    Rule {
        id: name,
        short_description: Message { text: summary.to_owned() },
        full_description: Message { text: why.to_owned() },
        help: Message { text: literal(format!("{summary} {why}\n\n{example}").trim_end()) },
    }
}

/// Even in plain text, SARIF takes `[a](b)` for a link and `{0}` for a placeholder.
fn literal(text: &str) -> String {
    let text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") { text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") } else { text }
}
