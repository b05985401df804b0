//! `check --format gitlab`: a Code Quality report.

use serde::Serialize;

use super::annotation::{Annotated, fingerprinted};
use crate::diagnostic::Severity;
use crate::render::json_text;

#[derive(Serialize)]
struct Issue<'a> {
    description: String,
    check_name: &'a str,
    fingerprint: String,
    severity: &'static str,
    location: Location<'a>,
}

#[derive(Serialize)]
struct Location<'a> {
    path: &'a str,
    lines: Lines,
}

#[derive(Serialize)]
struct Lines {
    begin: usize,
}

pub fn document(files: &[Annotated]) -> String {
    let issues = fingerprinted(files).into_iter().map(|(one, fingerprint)| Issue {
        description: format!("{}; {}", one.at.message, one.at.help),
        check_name: one.at.rule,
        fingerprint,
        severity: match one.at.severity {
            Severity::Error => "blocker",
            Severity::Warning => "major",
            Severity::Note => "info",
        },
        location: Location { path: &one.at.file, lines: Lines { begin: one.at.line } },
    });
    json_text(&issues.collect::<Vec<_>>())
}
