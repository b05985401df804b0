//! `check` for a terminal.

use std::collections::HashMap;

use owo_colors::Style;

use super::Checked;
use crate::diagnostic::{Finding, Severity, words};
use crate::hadoop::Release;
use crate::lint::Verdict;
use crate::render::finding::text as finding;
use crate::render::{Terminal, safe};

pub fn file(checked: &Checked, terminal: Terminal) -> String {
    let Checked { input, verdicts, .. } = checked;
    // A finding that several releases share is shown once.
    let mut releases = HashMap::<&Finding, Vec<Release>>::new();
    let all = || verdicts.iter().flat_map(|verdict| verdict.findings.iter().map(|finding| (finding, verdict.release)));
    all().for_each(|(finding, release)| releases.entry(finding).or_default().push(release));
    let mut text = String::new();
    for (one, releases) in all().filter_map(|(finding, _)| releases.remove_entry(finding)) {
        let aside = if releases.len() < verdicts.len() {
            format!(" [on Hadoop {}]", words::list(releases, "and"))
        } else {
            String::new()
        };
        text += &(finding::render(one, &aside, &input.settings.sources, terminal) + "\n");
    }
    // Verdicts stay on one line each, so that a log can be searched for them.
    for same in verdicts.chunk_by(|a, b| outcome(&input.name, a) == outcome(&input.name, b)) {
        let style = if same[0].loads { Style::new().green() } else { finding::style(Severity::Error) };
        let releases = words::list(same.iter().map(|verdict| verdict.release), "and");
        text +=
            &(terminal.paint(&safe(&format!("Hadoop {releases} {}", outcome(&input.name, &same[0]))), style) + "\n");
    }
    let mut names: Vec<String> = verdicts.iter().flat_map(|verdict| verdict.unresolved.clone()).collect();
    names.sort();
    names.dedup();
    for remark in other_releases(checked).into_iter().chain(unresolved(&names)) {
        text += &terminal.paragraph("  ", &remark);
    }
    text
}

/// The verdict, after "Hadoop 3.4".
fn outcome(name: &str, verdict: &Verdict) -> String {
    let of = |severity| verdict.findings.iter().filter(move |finding| finding.severity == severity);
    let counts =
        [Severity::Error, Severity::Warning, Severity::Note].map(|severity| (of(severity).count(), severity.name()));
    let counts: Vec<String> =
        counts.iter().filter(|&&(count, _)| count > 0).map(|&(count, noun)| words::count(count, noun)).collect();
    let counts = if counts.is_empty() { "no findings".to_owned() } else { counts.join(", ") };
    if verdict.loads {
        format!("will start with {name}: {}, {counts}.", words::count(verdict.queues, "queue"))
    } else if of(Severity::Error).all(|finding| finding.depends_on.is_some()) {
        format!(
            "will not start with {name} as it stands, but that depends on something not given (see above): {counts}."
        )
    } else {
        format!("will not start with {name}: {counts}.")
    }
}

fn other_releases(checked: &Checked) -> Option<String> {
    let loads = checked.verdicts.first()?.loads;
    let differing: Vec<Release> = checked.others.iter().filter(|other| other.1 != loads).map(|other| other.0).collect();
    let (latest, all) = (differing.last()?, words::list(&differing, "and"));
    Some(match loads {
        true => format!("Hadoop {all} would refuse it; --hadoop {latest} says why."),
        false => format!("Hadoop {all} would start; choose your release with --hadoop."),
    })
}

pub fn unresolved(names: &[String]) -> Option<String> {
    let (first, all) = (names.first()?, words::list(names.iter().map(|name| format!("${{{name}}}")), "and"));
    Some(format!("Unresolved: {all}. Give the ResourceManager's value with --set {first}=VALUE."))
}

/// The last line of a run over several files.
pub fn summary(files: usize, refused: usize, warned: usize, terminal: Terminal) -> String {
    let line = format!(
        "Checked {}: {refused} refused, {warned} with warnings, {} clean.",
        words::count(files, "file"),
        files - refused - warned
    );
    format!("\n{}\n", terminal.paint(&line, Style::new().bold()))
}
