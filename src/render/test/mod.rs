//! The output of `test`, as `text`, JSON or `junit`. `cases` puts each expectation and its failure into words.

mod cases;
pub mod junit;
pub mod text;

use std::path::{Path, PathBuf};

pub use cases::{Case, Failure};
use serde_json::{Value, json};

use super::{JSON_VERSION, json_text};
use crate::engine::Engine;
use crate::explain::Reasons;
use crate::hadoop::Release;

/// One scenario on one release.
pub struct Suite {
    pub path: String,
    /// The scheduler's file that it ran on, unless it could not be played.
    pub cluster: Option<PathBuf>,
    pub instance: Option<String>,
    pub release: Release,
    pub cases: Vec<Case>,
}

impl Suite {
    pub fn unplayable(path: &Path, why: String) -> Self {
        let cases = vec![Case::implied("the scenario can be played", "it is bad input", None, why)];
        Self { path: path.display().to_string(), cluster: None, instance: None, release: Release::default(), cases }
    }

    pub fn name(&self) -> String {
        let instance = self.instance.as_ref().map_or(String::new(), |name| format!(" for {name}"));
        format!("{}{instance} on Hadoop {}", self.path, self.release)
    }

    pub fn failures(&self) -> usize {
        self.cases.iter().filter(|case| case.failure.is_some()).count()
    }
}

/// The bookings, kills and moves that Hadoop refused, which a scenario may well mean to show.
pub fn refused_actions<'a>(engine: &'a Engine) -> impl Iterator<Item = String> + 'a {
    engine
        .requests
        .iter()
        .filter(|request| request.kind != "refresh")
        .filter_map(|request| Reasons(engine).refused(request))
}

pub fn json(suites: &[Suite]) -> String {
    json_text(&json!({ "version": JSON_VERSION, "files": files(suites) }))
}

pub fn files(suites: &[Suite]) -> Value {
    let case = |case: &Case| {
        let mut row = json!({ "name": case.name, "line": case.line, "passed": case.failure.is_none(), "expected": case.expected });
        if let Some(failure) = &case.failure {
            (row["actual"], row["reason"], row["because"]) =
                (json!(failure.actual), json!(failure.reason), json!(failure.because));
        }
        row
    };
    let file = |suite: &Suite| {
        let cases: Vec<Value> = suite.cases.iter().map(case).collect();
        json!({ "path": suite.path, "instance": suite.instance, "hadoop": suite.release.name(), "passed": suite.failures() == 0, "expectations": cases })
    };
    suites.iter().map(file).collect()
}
