//! `check --format gitlab`: a Code Quality report.

use serde_json::json;

use super::annotation::{Annotated, fingerprinted};
use crate::diagnostic::Severity;
use crate::render::json_text;

pub fn document(files: &[Annotated]) -> String {
    let issues = fingerprinted(files).into_iter().map(|(one, fingerprint)| {
        json!({
            "description": format!("{}; {}", one.at.message, one.at.help),
            "check_name": one.at.rule,
            "fingerprint": fingerprint,
            "severity": match one.at.severity {
                Severity::Error => "blocker",
                Severity::Warning => "major",
                Severity::Note => "info",
            },
            "location": { "path": one.at.file, "lines": { "begin": one.at.line } },
        })
    });
    json_text(&issues.collect::<Vec<_>>())
}
