//! A repository's list of clusters: each `capacity-scheduler.xml`, and each file that a `capsched.toml` declares.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::checkout::Checkout;
use super::holding::{self, Holding};
use super::project::ProjectFile;
use super::reads::{self, Dependencies};
use super::test_files::{is_scenario, is_test};
use super::{ClusterSource, Options, PROJECT_FILE, Project, SCHEDULER_FILE, inventory, paths, search};
use crate::diagnostic::words;
use crate::error::{ProjectError, Unreadable};

/// One cluster, before it is opened.
#[derive(Clone, Debug)]
pub struct ClusterFiles {
    /// Its file, or its variants.
    pub files: Vec<PathBuf>,
    /// Which one it is, where several clusters are made from one file.
    pub instance: Option<String>,
}

impl ClusterFiles {
    /// An input that stands for itself, whatever any list says.
    pub fn alone(path: &Path) -> Self {
        Self { files: vec![path.to_owned()], instance: None }
    }

    /// The clusters that a file is one of.
    pub(super) fn of(file: &Path, options: &Options) -> Result<Vec<Self>, Unreadable> {
        Ok(Self::under(options.projects.of(file)?, file, options))
    }

    fn under(project: Project, file: &Path, options: &Options) -> Vec<Self> {
        let files = if project.variants.is_empty() { vec![file.to_owned()] } else { project.variants };
        if project.instances.is_empty() || options.forms.choose_instance() {
            vec![Self { files, instance: None }]
        } else {
            project.instances.into_iter().map(|it| Self { files: files.clone(), instance: Some(it) }).collect()
        }
    }

    /// The options with which its files are opened.
    pub fn options<'a>(&self, options: &'a Options) -> Cow<'a, Options> {
        match &self.instance {
            Some(instance) => Cow::Owned(Options { instance: Some(instance.clone()), ..options.clone() }),
            None => Cow::Borrowed(options),
        }
    }

    /// Reads it, to learn which files that takes.
    pub(super) fn dependencies(&self, options: &Options) -> Dependencies {
        let options = self.options(options);
        let read = |file: &PathBuf| {
            let source = ClusterSource::on_disk(file, &options)?;
            for path in source.project.section.baseline.iter().chain(&source.refreshed_files()) {
                reads::note(path);
            }
            source.input().map(drop)
        };
        Dependencies::of(|| self.files.iter().map(read).filter(Result::is_err).count() == 0)
    }

    /// What tells one cluster from another. It is the same whichever symbolic link leads to the cluster.
    pub(super) fn identity(&self) -> (Option<PathBuf>, Option<String>) {
        (self.files.first().map(|file| paths::absolute(file)), self.instance.clone())
    }
}

/// What a command is to cover, and what it will not.
#[derive(Default)]
pub struct Coverage {
    pub clusters: Vec<ClusterFiles>,
    pub excluded: BTreeSet<PathBuf>,
    /// Files that hold the scheduler's settings, and that no cluster reads.
    pub undeclared: Vec<PathBuf>,
    /// Each with the file at fault. A gate does not pass with one of these, since it cannot know what it has missed.
    pub faults: Vec<(PathBuf, Unreadable)>,
    pub remarks: Vec<String>,
}

impl Coverage {
    pub(super) fn extend(&mut self, other: Self) {
        self.clusters.extend(other.clusters);
        self.excluded.extend(other.excluded);
        self.undeclared.extend(other.undeclared);
        self.faults.extend(other.faults);
        self.remarks.extend(other.remarks);
    }

    /// Adds the clusters of a file, unless it is excluded.
    pub(super) fn add(&mut self, file: &Path, options: &Options) {
        match options.projects.of(file) {
            Ok(project) if project.is_excluded => _ = self.excluded.insert(paths::absolute(file)),
            Ok(project) => self.clusters.extend(ClusterFiles::under(project, file, options)),
            Err(error) => self.faults.push((file.to_owned(), error)),
        }
    }

    /// Keeps each cluster once, by the name that has no link in it if there is one.
    pub(super) fn distinct(mut self) -> Self {
        let is_direct = |it: &ClusterFiles| it.files.iter().all(|file| paths::lexical(file) == paths::absolute(file));
        let direct =
            HashSet::<_>::from_iter(self.clusters.iter().filter(|it| is_direct(it)).map(ClusterFiles::identity));
        let mut seen = HashSet::new();
        self.clusters.retain(|it| (is_direct(it) || !direct.contains(&it.identity())) && seen.insert(it.identity()));
        let mut said = BTreeSet::new();
        self.faults.retain(|(_, fault)| said.insert(fault.to_string()));
        self
    }

    pub fn undeclared_remark(&self) -> Option<String> {
        let names = self.undeclared.iter().map(|file| file.display());
        let them = if self.undeclared.len() == 1 { "it" } else { "each" };
        (!self.undeclared.is_empty()).then(|| {
            format!(
                "the settings in {} are not covered; give {them} a [[cluster]] in {PROJECT_FILE}, or exclude it",
                words::list(names, "and")
            )
        })
    }
}

/// The clusters in and below a directory.
pub struct ClusterList {
    pub coverage: Coverage,
    /// The files that are no cluster's own.
    pub others: Vec<PathBuf>,
}

impl ClusterList {
    /// One cluster may be listed under several names, which links give it.
    pub fn below(directory: &Path, options: &Options) -> Result<Self, Unreadable> {
        let found = search::below(directory)?;
        let mut coverage = Coverage::default();
        let mut projects = BTreeMap::new();
        let own_project = paths::join(directory, PROJECT_FILE);
        for path in [&own_project].into_iter().chain(found.files.iter().filter(|file| file.ends_with(PROJECT_FILE))) {
            match options.projects.file_over(path) {
                Ok(project) => projects.extend(project.map(|project| (project.directory.clone(), project))),
                Err(error) => coverage.faults.push((path.clone(), error)),
            }
        }
        let tops = [paths::lexical(directory), paths::real(directory)];
        let within = |path: &Path| {
            let path = paths::lexical(path);
            tops.iter().find_map(|top| Some(paths::join(directory, path.strip_prefix(top).ok()?)))
        };
        let mut all: BTreeSet<PathBuf> =
            found.files.iter().filter(|file| file.ends_with(SCHEDULER_FILE)).cloned().collect();
        // The file of a directory that is named outright counts even where it is ignored, as a rendered one often is.
        all.extend(Some(paths::join(directory, SCHEDULER_FILE)).filter(|own| own.is_file()));
        all.extend(
            projects.values().flat_map(|project| project.declared(&found.files)).filter_map(|file| within(&file)),
        );
        for file in &all {
            coverage.add(file, options);
        }

        coverage.remarks.extend(found.remark_on(|file| file.ends_with(SCHEDULER_FILE) && !all.contains(file)));
        let others: Vec<PathBuf> = found.files.into_iter().filter(|file| !all.contains(file)).collect();
        for project in projects.values().filter(|project| within(&project.directory).is_some()) {
            coverage.faults.extend(idle_sections(project, &all, &others));
        }
        Ok(Self { coverage, others })
    }

    /// Each cluster, with the files that it reads.
    pub(super) fn dependencies(&self, options: &Options) -> Vec<(ClusterFiles, Dependencies)> {
        self.coverage.clusters.par_iter().map(|cluster| (cluster.clone(), cluster.dependencies(options))).collect()
    }

    /// The other files that give a cluster's template its variables, in an inventory or beside those that it reads.
    fn variables(&self, options: &Options) -> BTreeSet<PathBuf> {
        let mut templates = BTreeMap::<&PathBuf, BTreeSet<PathBuf>>::new();
        for cluster in &self.coverage.clusters {
            let project =
                options.projects.of_cluster(&cluster.files[0], None, cluster.instance.as_deref(), &Checkout::default());
            for vars in project.into_iter().flat_map(|project| project.section.vars) {
                templates.entry(&cluster.files[0]).or_default().insert(paths::real(&vars));
            }
        }
        let of_template = |(template, own): (&&PathBuf, &BTreeSet<PathBuf>)| {
            let is_beside = |file: &Path| own.iter().any(|it| it.parent() == paths::absolute(file).parent());
            let near = self
                .others
                .iter()
                .filter(|file| inventory::is_in_inventory(file) || paths::is_document(file) && is_beside(file));
            let mut found = inventory::feeding(template, near.chain(own));
            found.retain(|file| !own.contains(&paths::real(file)));
            found
        };
        templates.iter().flat_map(of_template).collect()
    }

    /// The other files that hold some of the scheduler's settings, and are neither excluded nor read by a cluster.
    pub fn strays(&self, options: &Options) -> Vec<(PathBuf, Holding)> {
        let is_stray = |file: &&PathBuf| {
            holding::may_hold_settings(file) && options.projects.of(file).is_ok_and(|project| !project.is_excluded)
        };
        let holdings = self.others.par_iter().filter(is_stray).map(|file| (file.clone(), Holding::of(file, options)));
        let mut strays: Vec<_> = holdings.filter(|(_, holding)| !matches!(holding, Holding::Nothing)).collect();
        for file in self.variables(options) {
            let is_new = strays.iter().all(|(other, _)| *other != file);
            if is_new && options.projects.of(&file).is_ok_and(|project| !project.is_excluded) {
                strays.push((file, Holding::Doubtful("it has a template's variables".to_owned())));
            }
        }
        if !strays.is_empty() {
            let known = self.dependencies(options);
            strays.retain(|(file, _)| !known.iter().any(|(_, read)| read.include(&paths::absolute(file))));
        }
        strays
    }
}

/// A section that applies to nothing has a slip in its path, or stands for a cluster that no search finds.
fn idle_sections(
    project: &ProjectFile,
    clusters: &BTreeSet<PathBuf>,
    others: &[PathBuf],
) -> Vec<(PathBuf, Unreadable)> {
    if project.idle_sections(clusters.iter()).is_empty() {
        return Vec::new();
    }
    let scenarios = others.iter().filter(|file| is_test(file) || is_scenario(file));
    let fault = |path: String| {
        let why = if project.directory.join(&path).exists() || path.contains(['*', '?', '[', '{']) {
            ProjectError::IdleSection { path }
        } else {
            ProjectError::MissingPath { path }
        };
        (project.path.clone(), Unreadable::in_file(project.path.display(), why))
    };
    project.idle_sections(clusters.iter().chain(scenarios)).into_iter().map(fault).collect()
}

/// Where the clusters are that may read a file: its Git repository, or else the directory of its `capsched.toml`.
pub(super) fn repository_around(path: &Path, options: &Options) -> Result<Option<PathBuf>, Unreadable> {
    let project =
        options.projects.file_over(&if path.is_dir() { path.join(SCHEDULER_FILE) } else { path.to_owned() })?;
    let project = project.map(|project| project.directory.clone());
    let top = paths::repository_of(project.as_deref().unwrap_or(path)).or(project);
    Ok(top.map(|top| paths::spelt_like(&top, path)))
}
