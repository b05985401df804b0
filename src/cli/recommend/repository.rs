//! What the repository has against a change: its policy, its guards, its rules and its other scenarios.

use std::cell::RefCell;
use std::path::Path;

use crate::cli::{Console, promises};
use crate::diagnostic::{Finding, Severity};
use crate::error::Unreadable;
use crate::input::{self, ClusterSource, Promises};
use crate::plan::Side;
use crate::queues::Loaded;
use crate::recommend::Values;
use crate::render::test::Suite;
use crate::settings::Settings;

/// A guard that forbids the change, or a new finding on which `check` would fail.
pub fn objections(
    source: &ClusterSource,
    old: &Side,
    settings: &Settings,
    loaded: &Loaded,
) -> Result<Vec<Finding>, Unreadable> {
    let project = &source.project;
    let new = Side::new((old.name, settings), (old.profile, loaded), old.nodes, old.users);
    let mut all = input::new_lints(Some(old), &new, old.name, project)?;
    let fails_on = project.section.check_fails_on().min(Severity::Warning);
    all.retain(|finding| finding.severity >= fails_on || finding.rule.starts_with("policy-"));
    all.extend(input::moved_outside_policy(old, &new, project)?);
    all.extend(project.section.plan.cuts(old, &new));
    Ok(all)
}

/// The repository's other scenarios that run on the same file. A change that broke one would fail its plan.
pub struct OtherScenarios<'a> {
    source: &'a ClusterSource<'a>,
    known: RefCell<Option<Promises>>,
    /// What fails as it is: each suite's name with a line.
    failing: Vec<(String, u32)>,
}

impl<'a> OtherScenarios<'a> {
    pub fn around(source: &'a ClusterSource<'a>, own: &Path) -> Result<Self, Unreadable> {
        let file = source.writable_path().ok().filter(|_| source.project.exists());
        let known = file.map(|file| Promises::around(file, source.options)).transpose()?;
        let mut others = Self { source, known: RefCell::new(known.map(|all| all.without(own))), failing: Vec::new() };
        others.failing = others.failing_with(&Values::new())?;
        Ok(others)
    }

    fn failing_with(&self, values: &Values) -> Result<Vec<(String, u32)>, Unreadable> {
        let new = self.source.clone().overridden(values);
        let play = |console: &mut Console| {
            promises::of_plan((&new, false), (None, None), &mut self.known.borrow_mut(), console)
        };
        let (suites, _) = Console::aside(play).0?;
        let failing = |suite: &Suite| {
            Vec::from_iter(
                suite.cases.iter().filter(|case| case.failure.is_some()).map(|case| (suite.name(), case.line)),
            )
        };
        Ok(suites.iter().flat_map(failing).collect())
    }

    pub fn are_broken_by(&self, values: &Values) -> Result<bool, Unreadable> {
        Ok(self.failing_with(values)?.iter().any(|case| !self.failing.contains(case)))
    }
}
