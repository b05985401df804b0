//! `check --format sarif`: SARIF 2.1.0.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::annotation::{Annotated, fingerprinted};
use crate::render::json_text;
use crate::render::rules::Entry;

const NOT_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn document(files: &[Annotated]) -> String {
    let found = fingerprinted(files);
    let used = Entry::all().filter(|entry| found.iter().any(|(one, _)| one.at.rule == entry.name));
    let rules: BTreeMap<&str, Value> = used
        .map(|Entry { name, summary, why, .. }| {
            (name, json!({ "id": name, "shortDescription": { "text": summary }, "fullDescription": { "text": why } }))
        })
        .collect();
    let results = found.iter().map(|(one, fingerprint)| {
        let scheme = if one.at.file.starts_with('/') { "file://" } else { "" };
        json!({
            "ruleId": one.at.rule,
            "level": one.at.severity.name(),
            "message": { "text": literal(&one.text()) },
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": format!("{scheme}{}", utf8_percent_encode(&one.at.file, NOT_IN_PATH)) },
                "region": { "startLine": one.at.line, "startColumn": one.at.column },
            } }],
            "partialFingerprints": { "capsched/v1": fingerprint },
        })
    });
    let driver = json!({ "name": "capsched", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(rules.into_values()) });
    json_text(&json!({
        "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": Value::from_iter(results) }],
    }))
}

/// Even in plain text, SARIF takes `[a](b)` for a link and `{0}` for a placeholder.
fn literal(text: &str) -> String {
    let text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") { text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") } else { text }
}
