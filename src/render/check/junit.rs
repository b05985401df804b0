//! `check --format junit`: a suite for each file, and a case for each finding.

use super::annotation::{Annotated, Annotation};
use crate::render::junit::{self, Body, Case, Suite};

pub fn document(files: &[Annotated]) -> String {
    junit::document(&files.iter().map(suite).collect::<Vec<_>>())
}

/// A file without findings is one case that passes.
fn suite(file: &Annotated) -> Suite {
    let passed =
        file.annotations.is_empty().then(|| Case { name: "capsched".to_owned(), place: None, body: Body::Passed });
    Suite { name: file.name.clone(), cases: file.annotations.iter().map(case).chain(passed).collect() }
}

fn case(one: &Annotation) -> Case {
    let at = &one.at;
    let lines = vec![one.headline(), format!("help: {}", one.at.help)];
    let body = if one.blocks {
        Body::Failure { kind: at.severity.name(), message: at.message.clone(), lines }
    } else {
        Body::Noted(lines)
    };
    Case { name: format!("{} at {}:{}", at.rule, at.line, at.column), place: Some((at.file.clone(), at.line)), body }
}
