//! A repository's scenarios with expectations, and the cluster that each is about.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::checkout::Checkout;
use super::clusters::{ClusterFiles, ClusterList, Coverage, repository_around};
use super::scenario_file::{config_at, refreshed_files};
use super::test_files::is_test;
use super::{Options, SCHEDULER_FILE, files, paths, search};
use crate::algorithms::sort;
use crate::document::Node;
use crate::error::Unreadable;

/// The scheduler's files that a scenario names, first the one that it starts on. `None` if that cannot be told.
fn subjects(scenario: &Path, options: &Options) -> Option<Vec<PathBuf>> {
    let document = Node::parse(&files::peek(scenario)?).ok()?;
    let config = match document.get("config").map_or(Ok(SCHEDULER_FILE), Node::text) {
        Ok(name) => config_at(scenario, name, &Checkout::default(), &options.projects).ok()?,
        // It holds the settings itself.
        Err(_) => scenario.to_owned(),
    };
    Some([config].into_iter().chain(refreshed_files(scenario, &document)).collect())
}

/// A scenario is played on each cluster that its file makes, unless a section of its own chooses one.
pub(super) fn runs_of(scenario: &Path, options: &Options) -> Vec<ClusterFiles> {
    let config = subjects(scenario, options).and_then(|all| all.into_iter().next());
    let project =
        config.and_then(|it| options.projects.of_cluster(&it, Some(scenario), None, &Checkout::default()).ok());
    let instances = project
        .filter(|_| !options.forms.choose_instance())
        .map(|it| it.instance.map_or(it.instances, |one| vec![one]));
    match instances.unwrap_or_default() {
        none if none.is_empty() => vec![ClusterFiles::alone(scenario)],
        all => all.into_iter().map(|it| ClusterFiles { instance: Some(it), ..ClusterFiles::alone(scenario) }).collect(),
    }
}

/// The scenarios in and below a directory.
pub(super) fn below(directory: &Path, options: &Options) -> Result<ClusterList, Unreadable> {
    let found = search::below(directory)?;
    let mut coverage = Coverage::default();
    // Those of a directory that is named outright count even where they are ignored.
    let own = directory.read_dir().into_iter().flatten().flatten().map(|entry| paths::tidy(&entry.path()));
    let mut all: Vec<PathBuf> = found.files.iter().cloned().chain(own).collect();
    sort::by(&mut all, Ord::cmp);
    all.dedup();
    for scenario in all.par_iter().filter(|file| is_test(file)).collect::<Vec<_>>() {
        match options.projects.of(scenario) {
            Ok(project) if project.is_excluded => _ = coverage.excluded.insert(paths::absolute(scenario)),
            Ok(_) => coverage.clusters.extend(runs_of(scenario, options)),
            Err(error) => coverage.faults.push((scenario.clone(), error)),
        }
    }
    coverage.remarks.extend(found.remark_on(|file| all.binary_search(file).is_err() && is_test(file)));
    Ok(ClusterList { coverage: coverage.distinct(), others: Vec::new() })
}

/// The scenarios of one repository, by the files that they name.
pub struct Promises(Vec<(ClusterFiles, Option<Vec<PathBuf>>)>);

impl Promises {
    /// Those of the repository that holds `file`, or else those in and below its directory.
    pub fn around(file: &Path, options: &Options) -> Result<Self, Unreadable> {
        let top = repository_around(file, options)?.unwrap_or_else(|| paths::directory(file).to_owned());
        let real = |all: Vec<PathBuf>| all.iter().map(|file| paths::real(file)).collect();
        let all = below(&top, options)?.coverage.clusters.into_par_iter();
        Ok(Self(all.map(|run| (run.clone(), subjects(&run.files[0], options).map(real))).collect()))
    }

    pub fn without(mut self, scenario: &Path) -> Self {
        self.0.retain(|(run, _)| paths::real(&run.files[0]) != paths::real(scenario));
        self
    }

    /// The scenarios that run on `file`. A scenario that cannot be read is among them, since it may run on any cluster.
    pub fn about(&self, file: &Path, instance: Option<&str>) -> Vec<&Path> {
        let file = paths::real(file);
        let is_about = |(run, subjects): &&(ClusterFiles, Option<Vec<PathBuf>>)| {
            subjects
                .as_ref()
                .is_none_or(|all| all.contains(&file) && run.instance.as_deref().is_none_or(|it| Some(it) == instance))
        };
        self.0.iter().filter(is_about).map(|(run, _)| run.files[0].as_path()).collect()
    }
}
