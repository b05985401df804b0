//! `test --format junit`: a suite for each scenario and release, and a case for each expectation.

use super::cases::Case;
use super::suite::Suite;
use crate::render::junit::{self, Body};

pub fn document(suites: &[Suite]) -> String {
    let suites = suites.iter().map(|suite| junit::Suite {
        name: suite.name(),
        cases: suite.cases.iter().map(|one| case(one, &suite.path)).collect(),
    });
    junit::document(&suites.collect::<Vec<_>>())
}

fn case(case: &Case, path: &str) -> junit::Case {
    let body = case.failure.as_ref().map_or(Body::Passed, |failure| {
        let because = failure.cause().map(|cause| format!("because: {cause}"));
        let lines =
            [format!("expected: {}", case.expected), format!("actual: {}", failure.actual)].into_iter().chain(because);
        Body::Failure {
            kind: failure.reason.unwrap_or("expectation"),
            message: failure.actual.clone(),
            lines: lines.collect(),
        }
    });
    junit::Case { name: case.name.clone(), place: Some((path.to_owned(), case.line as usize)), body }
}
