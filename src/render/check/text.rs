//! `check` for a terminal.

use std::collections::{BTreeMap, BTreeSet};

use owo_colors::Style;

use super::checked::Checked;
use crate::diagnostic::{Severity, words};
use crate::hadoop::Release;
use crate::lint::Verdict;
use crate::render::finding::text as finding;
use crate::render::lists::distinct;
use crate::render::{Terminal, safe};

/// More would bury the other findings.
const MOST_OF_A_RULE: usize = 50;

pub fn file(checked: &Checked, terminal: Terminal) -> String {
    let Checked { input, verdicts, .. } = checked;
    let parts = [(" for ", &input.instance), (" over ", &input.base)];
    let name = &parts
        .into_iter()
        .fold(input.name.clone(), |name, (word, part)| part.iter().fold(name, |name, it| name + word + it));
    let mut text = String::new();
    let mut counts = BTreeMap::<&str, usize>::new();
    for (one, aside) in checked.shown() {
        let count = counts.entry(one.rule).or_default();
        *count += 1;
        if *count <= MOST_OF_A_RULE {
            text += &(finding::render(one, &aside, &input.settings.sources, terminal) + "\n");
        }
    }
    for (rule, count) in counts.into_iter().filter(|&(_, count)| count > MOST_OF_A_RULE) {
        let more = format!("{rule}: {MOST_OF_A_RULE} of {count} are shown; --format concise lists all.");
        text += &(terminal.paragraph("", &more) + "\n");
    }
    let outcome = |verdict: &Verdict| outcome(name, verdict, input.doubt.is_some());
    // Verdicts stay on one line each, so that a log can be searched for them.
    for same in verdicts.chunk_by(|a, b| outcome(a) == outcome(b)) {
        let style = if same[0].loads() { Style::new().green() } else { finding::style(Severity::Error) };
        let releases = words::list(same.iter().map(|verdict| verdict.release), "and");
        text += &(terminal.paint(&safe(&format!("Hadoop {releases} {}", outcome(&same[0]))), style) + "\n");
    }
    let names = distinct(verdicts.iter().flat_map(|verdict| verdict.unresolved.clone()).collect());
    let modelled = input.settings.dialect.caveat();
    for remark in
        modelled.into_iter().chain(hidden_notes(checked)).chain(other_releases(checked)).chain(unresolved(&names))
    {
        text += &terminal.paragraph("  ", &remark);
    }
    text
}

/// The verdict, after "Hadoop 3.4".
fn outcome(name: &str, verdict: &Verdict, is_in_doubt: bool) -> String {
    let of = |severity| verdict.findings().filter(move |finding| finding.severity == severity);
    let counts =
        [Severity::Error, Severity::Warning, Severity::Note].map(|severity| (of(severity).count(), severity.name()));
    let counts: Vec<String> =
        counts.iter().filter(|&&(count, _)| count > 0).map(|&(count, noun)| words::count(count, noun)).collect();
    let counts = match (counts.join(", "), verdict.baselined) {
        (counts, 0) if counts.is_empty() => "no findings".to_owned(),
        (counts, 0) => counts,
        (counts, known) if counts.is_empty() => format!("no new findings ({known} in the baseline)"),
        (counts, known) => format!("{counts} ({} in the baseline)", words::count(known, "other finding")),
    };
    if verdict.loads() {
        format!("will start with {name}: {}, {counts}.", words::count(verdict.queues, "queue"))
    } else if is_in_doubt {
        format!("may not start with {name}, since that turns on a default that is not known (see above): {counts}.")
    } else if verdict.refusals.iter().all(|finding| finding.depends_on.is_some()) {
        format!(
            "will not start with {name} as it stands, but that depends on something not given (see above): {counts}."
        )
    } else {
        format!("will not start with {name}: {counts}.")
    }
}

fn hidden_notes(checked: &Checked) -> Option<String> {
    let hidden = checked.verdicts.iter().flat_map(Verdict::findings).filter(|finding| !checked.is_shown(finding));
    let rules: BTreeSet<&str> = hidden.map(|finding| finding.rule).collect();
    (!rules.is_empty()).then(|| format!("--notes shows {}.", words::list(rules, "and")))
}

fn other_releases(checked: &Checked) -> Option<String> {
    let loads = checked.verdicts.first()?.loads();
    let differing: Vec<Release> =
        checked.others.iter().filter(|&&(_, other_loads)| other_loads != loads).map(|&(release, _)| release).collect();
    let latest = differing.last()?;
    let is_all_before = differing.len() > 2 && Release::ALL.starts_with(&differing);
    let all = if is_all_before { format!("{latest} and earlier") } else { words::list(&differing, "and") };
    Some(if loads {
        format!("Hadoop {all} would refuse it; --hadoop {latest} says why.")
    } else {
        format!("Hadoop {all} would start; choose your release with --hadoop.")
    })
}

pub fn unresolved(names: &[String]) -> Option<String> {
    let first = names.first()?;
    let all = words::list(names.iter().map(|name| format!("${{{name}}}")), "and");
    Some(format!("Unresolved: {all}. Give the ResourceManager's value with --set {}=VALUE.", words::shell_word(first)))
}
