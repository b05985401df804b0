//! One `capsched.toml`: the clusters that it declares, and what its sections add up to for one input.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::section::parse_each;
use super::{Project, Section};
use crate::error::{ProjectError, Unreadable};
use crate::input::{SCHEDULER_FILE, SITE_FILE, paths};

pub struct ProjectFile {
    /// From the current directory.
    pub path: PathBuf,
    /// Absolute.
    pub directory: PathBuf,
    text: Arc<str>,
    top: Section,
    clusters: Vec<Section>,
    /// The clusters with no wildcard, by each absolute name of their path and their variants. There may be hundreds.
    by_path: HashMap<PathBuf, Vec<usize>>,
    with_wildcards: Vec<usize>,
}

/// A file or directory may be reached through a link, and `capsched.toml` may know it by either name.
fn names(path: &Path) -> [PathBuf; 2] {
    [paths::lexical(path), if path.is_dir() { paths::real(path) } else { paths::absolute(path) }]
}

impl ProjectFile {
    pub(super) fn parse(path: PathBuf, text: &str) -> Result<Self, Unreadable> {
        let fault = |why: ProjectError| Unreadable::in_file(path.display(), why);
        let mut top: Section = toml::from_str(text).map_err(|error: toml::de::Error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            fault(ProjectError::Toml { line: before.filter(|&byte| byte == b'\n').count() + 1, cause: Box::new(error) })
        })?;
        top.check().map_err(fault)?;
        let clusters = std::mem::take(&mut top.cluster);
        let directory = paths::real(paths::directory(&path));
        let mut by_path = HashMap::<PathBuf, Vec<usize>>::new();
        let mut with_wildcards = Vec::new();
        for (at, cluster) in clusters.iter().enumerate() {
            let Some(own) = cluster.exact_path() else {
                with_wildcards.push(at);
                continue;
            };
            let paths = cluster.variants.iter().map(PathBuf::as_path).chain([own]);
            for name in BTreeSet::from_iter(paths.flat_map(|path| names(&directory.join(path)))) {
                by_path.entry(name).or_default().push(at);
            }
        }
        Ok(Self { path, directory, text: text.into(), top, clusters, by_path, with_wildcards })
    }

    fn inside<'a>(&self, names: &'a [PathBuf]) -> impl Iterator<Item = &'a Path> + Clone {
        names.iter().filter_map(|name| name.strip_prefix(&self.directory).ok())
    }

    /// The sections whose path is this very file, or that have it as a variant.
    fn naming(&self, names: &[PathBuf]) -> BTreeSet<usize> {
        names.iter().filter_map(|name| self.by_path.get(name)).flatten().copied().collect()
    }

    /// The sections that apply to an input, in the order of the file. A variant has those of its cluster.
    fn covering(&self, input: &Path) -> BTreeSet<usize> {
        let mut all = names(input).to_vec();
        let homes = self.naming(&all).into_iter().filter_map(|at| self.clusters[at].exact_path());
        all.extend(homes.map(|home| self.directory.join(home)).collect::<Vec<_>>());
        let exact = all.iter().flat_map(|name| name.ancestors()).filter_map(|name| self.by_path.get(name)).flatten();
        let covers = |at: &&usize| {
            self.clusters[**at].path.as_ref().is_some_and(|path| self.inside(&all).any(|name| path.covers(name)))
        };
        exact.chain(self.with_wildcards.iter().filter(covers)).copied().collect()
    }

    pub(super) fn has_section_for(&self, input: &Path) -> bool {
        !self.covering(input).is_empty()
    }

    pub fn declares(&self, file: &Path) -> bool {
        let names = names(file);
        let mut patterns = self.with_wildcards.iter().filter_map(|&at| self.clusters[at].path.as_ref());
        !self.naming(&names).is_empty() || patterns.any(|path| self.inside(&names).any(|name| path.names_file(name)))
    }

    /// The files that are declared by their exact paths. `found` may have more, which wildcards declare.
    pub fn declared(&self, found: &[PathBuf]) -> Vec<PathBuf> {
        let own = self.clusters.iter().filter_map(Section::exact_path).map(|path| self.directory.join(path));
        let variants = self.clusters.iter().flat_map(|it| &it.variants).map(|path| self.directory.join(path));
        let patterns = || self.with_wildcards.iter().filter_map(|&at| self.clusters[at].path.as_ref());
        let is_named = |file: &PathBuf| {
            file.strip_prefix(&self.directory).is_ok_and(|name| patterns().any(|path| path.names_file(name)))
        };
        let matched = found.iter().filter(|_| !self.with_wildcards.is_empty()).map(|file| paths::lexical(file));
        own.filter(|path| path.is_file()).chain(variants).chain(matched.filter(is_named)).collect()
    }

    /// The path of each section that applies to none of `inputs`.
    pub fn idle_sections<'a>(&self, inputs: impl Iterator<Item = &'a PathBuf>) -> Vec<String> {
        let used: BTreeSet<usize> = inputs.flat_map(|input| self.covering(input)).collect();
        let idle = self.clusters.iter().enumerate().filter(|(at, _)| !used.contains(at));
        idle.filter_map(|(_, cluster)| Some(cluster.path.as_ref()?.text())).collect()
    }

    /// Whether some cluster is laid over this file, or takes its site from it.
    pub fn lends(&self, file: &Path) -> bool {
        let lent = self.clusters.iter().chain([&self.top]).flat_map(|it| it.base.iter().chain(&it.site));
        let file = paths::real(file);
        lent.map(|path| paths::real(&self.directory.join(path))).any(|it| it == file || it.join(SCHEDULER_FILE) == file)
    }

    /// Sections for one file that each have their own `vars`, or their own `pick`, are clusters of their own.
    fn instances(&self, input: &Path) -> Vec<usize> {
        let naming = self.naming(&names(input));
        let with =
            |has: fn(&Section) -> bool| Vec::from_iter(naming.iter().copied().filter(|&at| has(&self.clusters[at])));
        let kinds = [with(|it| !it.vars.is_empty()), with(|it| it.pick.is_some())];
        let are_several =
            |all: &Vec<usize>| all.iter().any(|&at| self.clusters[at].instance() != self.clusters[all[0]].instance());
        kinds.into_iter().find(are_several).unwrap_or_default()
    }

    pub(super) fn sole_instance(&self, input: &Path) -> Option<String> {
        self.naming(&names(input)).into_iter().rev().find_map(|at| self.clusters[at].instance())
    }

    /// The files that take turns with `input`, itself among them, and the directory of their cluster.
    fn variants(&self, input: &Path, sections: &BTreeSet<usize>) -> Option<(Vec<PathBuf>, PathBuf)> {
        let own = names(input);
        sections.iter().map(|&at| &self.clusters[at]).filter(|it| !it.variants.is_empty()).find_map(|cluster| {
            let path = self.directory.join(cluster.exact_path()?);
            let first = if path.is_dir() { path.join(SCHEDULER_FILE) } else { path };
            let mut all = Vec::from_iter(Some(first.clone()).filter(|first| first.exists()));
            all.extend(cluster.variants.iter().map(|variant| self.directory.join(variant)));
            let mut seen = BTreeSet::new();
            all.retain(|file| seen.insert(paths::lexical(file)));
            let is_member = all.iter().flat_map(|file| names(file)).any(|name| own.contains(&name));
            is_member.then(|| (all.iter().map(|file| paths::spelt_like(file, input)).collect(), first))
        })
    }

    /// What applies to `input`. The sections of a `scenario` that runs on it come first, so the cluster's own win.
    pub(super) fn project(
        &self,
        input: &Path,
        scenario: Option<&Path>,
        instance: Option<&str>,
    ) -> Result<Project, Unreadable> {
        let mut own = self.covering(input);
        let of_scenario = Vec::from_iter(&scenario.map(|path| self.covering(path)).unwrap_or_default() - &own);
        let instances = self.instances(input);
        let name = |at: &usize| self.clusters[*at].instance();
        let asked = instance.map(String::from).or_else(|| of_scenario.iter().rev().find_map(name));
        let chosen = instances.iter().find(|at| name(at) == asked);
        own.retain(|at| !instances.contains(at) || chosen.or(instances.last()).is_some_and(|it| name(it) == name(at)));

        let mut section = self.top.clone();
        for &at in of_scenario.iter().chain(&own) {
            section.extend(self.clusters[at].clone());
        }
        for path in section.files_mut() {
            *path = paths::join(paths::directory(&self.path), &path);
        }
        let fault = |why: ProjectError| Unreadable::in_file(self.path.display(), why);
        let (variants, first) = self.variants(input, &own).unzip();
        let names = names(scenario.unwrap_or(input));
        Ok(Project {
            file: self.path.clone(),
            releases: parse_each("hadoop", &section.hadoop).map_err(fault)?,
            nodes: parse_each("nodes", &section.nodes).map_err(fault)?,
            is_excluded: section.exclude.iter().any(|pattern| self.inside(&names).any(|name| pattern.covers(name))),
            sets: vec![(self.text.clone(), section.set.clone())],
            variants: variants.unwrap_or_default(),
            site_of_variants: first.map(|first| paths::spelt_like(&first.with_file_name(SITE_FILE), input)),
            instance: chosen.and_then(name),
            instances: instances.iter().filter_map(name).collect(),
            was_otherwise: false,
            section,
        })
    }
}
