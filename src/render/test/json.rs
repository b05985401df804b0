//! `test --format json`, whose entries are also the `promises` of a plan.

use serde::Serialize;

use super::cases::Case;
use super::suite::Suite;
use crate::render::json::{JSON_VERSION, json_text};

/// The output of `capsched test --format json`.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Document {
    /// The version of this format.
    version: u32,
    /// An entry for each scenario and release.
    files: Vec<Scenario>,
}

/// One scenario, played on one release.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Scenario {
    /// The scenario's file.
    path: String,
    /// The `vars` or `pick` of its cluster, where one file makes several.
    instance: Option<String>,
    /// The line, such as `3.4`, or a vendor's release, such as `emr-6.15.0`.
    hadoop: String,
    /// With `--lose`: the nodes that it was played without.
    #[serde(skip_serializing_if = "Option::is_none")]
    lost: Option<String>,
    /// Whether every expectation holds.
    passed: bool,
    /// Its expectations.
    expectations: Vec<Expectation>,
}

/// One expectation, and whether it holds.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Expectation {
    /// The name that the scenario gives it, or else what is expected.
    name: String,
    /// Its line in the scenario, from 1.
    line: u32,
    /// Whether it holds.
    passed: bool,
    /// What is expected, in words.
    expected: String,
    #[serde(flatten)]
    failure: Option<Failure>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Failure {
    /// For a failure: what happened instead.
    actual: String,
    /// For a failure: the name of the limit that binds.
    reason: Option<&'static str>,
    /// For a failure: the cause, in words.
    because: Option<String>,
    /// For a failure: true if the claim may be true, but rests on something that was not given, such as a user's groups.
    unknown: bool,
}

pub fn json(suites: &[Suite]) -> String {
    json_text(&Document { version: JSON_VERSION, files: suites.iter().map(scenario).collect() })
}

pub fn scenario(suite: &Suite) -> Scenario {
    Scenario {
        path: suite.path.clone(),
        instance: suite.instance.clone(),
        hadoop: suite.release.line_or_vendor(),
        lost: suite.lost.clone(),
        passed: suite.failures() == 0,
        expectations: suite.cases.iter().map(expectation).collect(),
    }
}

fn expectation(case: &Case) -> Expectation {
    let failure = case.failure.as_ref().map(|failure| Failure {
        actual: failure.actual.clone(),
        reason: failure.reason,
        because: failure.because.clone(),
        unknown: failure.is_unknown,
    });
    Expectation {
        name: case.name.clone(),
        line: case.line,
        passed: failure.is_none(),
        expected: case.expected.clone(),
        failure,
    }
}
