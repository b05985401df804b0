//! `check --format sarif`: SARIF 2.1.0.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::annotation::{Annotated, UNREADABLE, fingerprinted};
use crate::render::json_text;
use crate::render::rules::RulePage;

const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn document(files: &[Annotated]) -> String {
    let found = fingerprinted(files);
    let names = BTreeSet::from_iter(found.iter().map(|(one, _)| one.at.rule));
    let results = found.iter().map(|(one, fingerprint)| {
        let scheme = if one.at.file.starts_with('/') { "file://" } else { "" };
        json!({
            "ruleId": one.at.rule,
            "level": one.at.severity.name(),
            "message": { "text": literal(&one.text()) },
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": format!("{scheme}{}", utf8_percent_encode(&one.at.file, NOT_IN_PATH)) },
                "region": { "startLine": one.at.line, "startColumn": one.at.column, "endLine": one.at.end.0, "endColumn": one.at.end.1 },
            } }],
            "partialFingerprints": { "primaryLocationLineHash": fingerprint, "capsched/v1": fingerprint },
        })
    });
    let driver = json!({ "name": "capsched", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(names.into_iter().map(rule)) });
    json_text(&json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": Value::from_iter(results) }],
    }))
}

/// GitHub requires both descriptions and the help.
fn rule(name: &str) -> Value {
    let entry = RulePage::all().find(|entry| entry.name == name);
    let (summary, why) = match &entry {
        Some(entry) => (entry.summary, entry.why),
        None if name == UNREADABLE => ("A cluster could not be read.", "It was not checked, so the run does not pass."),
        None => {
            ("A refresh from one variant to another goes wrong.", "The variants take turns with nobody to mend that.")
        }
    };
    let example = entry.map(|entry| entry.example()).unwrap_or_default();
    json!({
        "id": name,
        "shortDescription": { "text": summary },
        "fullDescription": { "text": why },
        "help": { "text": literal(format!("{summary} {why}\n\n{example}").trim_end()) },
    })
}

/// Even in plain text, SARIF takes `[a](b)` for a link and `{0}` for a placeholder.
fn literal(text: &str) -> String {
    let text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") { text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") } else { text }
}
