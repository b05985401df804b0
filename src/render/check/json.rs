//! `check --format json`.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::Checked;
use crate::render::{JSON_VERSION, Located, json_text};

/// One entry for each release that the input was judged under.
pub fn entries(checked: &Checked) -> impl Iterator<Item = Value> {
    let Checked { input, verdicts, others, .. } = checked;
    verdicts.iter().map(|verdict| {
        let findings = verdict.findings().map(|finding| Located::new(finding, &input.settings.sources, &input.name));
        json!({
            "path": input.name,
            "instance": input.instance,
            "hadoop": verdict.release.name(),
            "loads": verdict.loads(),
            "form": input.form.name(),
            "base": input.base,
            "other_releases": Value::from_iter(others.iter().map(|&(release, loads)| (release.name(), loads))),
            "unresolved": verdict.unresolved,
            "baselined": verdict.baselined,
            "findings": findings.collect::<Vec<_>>(),
        })
    })
}

pub fn document(files: &[Value], unreadable: &[Value], undeclared: &[PathBuf]) -> String {
    let undeclared = Vec::from_iter(undeclared.iter().map(|file| file.to_string_lossy()));
    json_text(&json!({ "version": JSON_VERSION, "files": files, "unreadable": unreadable, "undeclared": undeclared }))
}
