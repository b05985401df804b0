//! `check --format junit`: a suite for each file, and a case for each finding.

use quick_xml::escape::escape;

use super::annotation::{Annotated, Annotation};
use crate::render::safe;

pub fn document(files: &[Annotated]) -> String {
    let (tests, failures) = files.iter().map(counts).fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    let suites: String = files.iter().map(suite).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuites name=\"capsched\" tests=\"{tests}\" failures=\"{failures}\">\n{suites}</testsuites>\n"
    )
}

/// A file without findings is one case that passes.
fn counts(file: &Annotated) -> (usize, usize) {
    (file.annotations.len().max(1), file.annotations.iter().filter(|one| one.blocks).count())
}

fn suite(file: &Annotated) -> String {
    let (name, (tests, failures)) = (escape(safe(&file.name)), counts(file));
    let mut cases: String = file.annotations.iter().map(|one| case(one, &name)).collect();
    if cases.is_empty() {
        cases = format!("    <testcase name=\"capsched\" classname=\"{name}\"/>\n");
    }
    format!("  <testsuite name=\"{name}\" tests=\"{tests}\" failures=\"{failures}\">\n{cases}  </testsuite>\n")
}

fn case(one: &Annotation, class: &str) -> String {
    let (at, text) = (&one.at, escape(format!("{}\nhelp: {}", one.line(), one.at.help)));
    let body = match one.blocks {
        true => {
            format!("<failure type=\"{}\" message=\"{}\">{text}</failure>", at.severity.name(), escape(&at.message))
        }
        false => format!("<system-out>{text}</system-out>"),
    };
    let (rule, file, line, column) = (at.rule, escape(safe(&at.file)), at.line, at.column);
    format!(
        "    <testcase name=\"{rule} at {line}:{column}\" classname=\"{class}\" file=\"{file}\" line=\"{line}\">\n      {body}\n    </testcase>\n"
    )
}
