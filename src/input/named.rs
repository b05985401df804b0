//! From the paths on a command line to the clusters, or the scenarios, that they stand for.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::clusters::{ClusterFiles, ClusterList, Coverage, repository_around};
use super::holding::Holding;
use super::reads::Dependencies;
use super::test_files::{is_scenario, is_test};
use super::{BASELINE_FILE, Options, PROJECT_FILE, SCHEDULER_FILE, SITE_FILE, TYPES_FILE, files, git, paths, promises};
use crate::error::{PathError, Unreadable};

/// How the paths came to be named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// The operator wants each one judged.
    Outright,
    /// The same, unless `capsched.toml` excludes it.
    UnlessExcluded,
    /// They are what a commit changes, whatever they are.
    Changed,
}

/// The current directory if it `has` a configuration, and else `$HADOOP_CONF_DIR`.
pub fn default_path(conf_dir: Option<&Path>, has: impl Fn(&Path) -> bool) -> Result<PathBuf, Unreadable> {
    let here = Path::new(".");
    Some(here).filter(|here| has(here)).or(conf_dir).map(Path::to_owned).ok_or_else(|| PathError::NoDefault.into())
}

/// The files that a commit deletes, which a hook is not told of.
fn deleted(paths: &[PathBuf]) -> Vec<PathBuf> {
    let near = paths.first().map_or(Path::new("."), PathBuf::as_path);
    let all = paths::repository_of(near).and_then(|top| git::deletions(&top).ok()).unwrap_or_default();
    all.iter().map(|path| paths::spelt_like(path, near)).collect()
}

/// Lists a repository's clusters or its scenarios.
type List = fn(&Path, &Options) -> Result<ClusterList, Unreadable>;

/// Finds who reads a file, and searches each repository once.
struct Readers {
    list: List,
    /// Without the flags, which would make every cluster a reader of the files that they name.
    options: Options,
    known: HashMap<PathBuf, (Coverage, Vec<(ClusterFiles, Dependencies)>)>,
}

impl Readers {
    fn new(list: List, options: &Options) -> Self {
        Self {
            list,
            options: Options { projects: options.projects.clone(), ..Options::default() },
            known: HashMap::new(),
        }
    }

    /// The clusters in the repository `top` that read `path`. After a change, a cluster that cannot be read counts too,
    /// since it may depend on any file.
    fn in_repository(&mut self, path: &Path, top: &Path, naming: Naming) -> Result<Coverage, Unreadable> {
        if !self.known.contains_key(top) {
            let list = (self.list)(top, &self.options)?;
            let all = list.dependencies(&self.options);
            self.known.insert(top.to_owned(), (list.coverage, all));
        }
        let place = paths::absolute(path);
        let is_change = naming == Naming::Changed;
        let (whole, all) = &self.known[top];
        let readers = all.iter().filter(|(_, read)| read.include(&place) || is_change && !read.are_complete);
        let faults = whole.faults.iter().filter(|_| is_change).cloned();
        Ok(Coverage {
            clusters: readers.map(|(it, _)| it.clone()).collect(),
            faults: faults.collect(),
            ..Coverage::default()
        })
    }

    /// Without a repository to search, only the clusters beside the file and above it are asked.
    fn of(&mut self, path: &Path, searches_repository: bool, naming: Naming) -> Result<Coverage, Unreadable> {
        if let Some(top) = repository_around(path, &self.options)?.filter(|_| searches_repository) {
            return self.in_repository(path, &top, naming);
        }
        let place = paths::absolute(path);
        let mut near = Coverage::default();
        let above = path.ancestors().skip(1).map(|directory| paths::join(directory, SCHEDULER_FILE));
        for file in above.filter(|file| file.is_file()) {
            near.add(&file, &self.options);
        }
        near.clusters.retain(|cluster| cluster.dependencies(&self.options).include(&place));
        Ok(near)
    }
}

fn of_directory(directory: &Path, options: &Options, readers: &mut Readers) -> Result<Coverage, Unreadable> {
    let list = ClusterList::below(directory, options)?;
    let undeclared = list.strays(options).into_iter().map(|(file, _)| file).collect();
    let own = Coverage { undeclared, ..list.coverage };
    if !(own.clusters.is_empty() && own.excluded.is_empty() && own.faults.is_empty()) {
        return Ok(own);
    }
    let has_project = options.projects.file_over(&directory.join(SCHEDULER_FILE))?.is_some();
    let others = if has_project { readers.of(directory, true, Naming::Outright)? } else { Coverage::default() };
    if others.clusters.is_empty() {
        return Err(PathError::NoCluster { directory: directory.to_owned(), remark: own.undeclared_remark() }.into());
    }
    Ok(others)
}

fn of_file(path: &Path, naming: Naming, options: &Options, readers: &mut Readers) -> Result<Coverage, Unreadable> {
    let project = options.projects.file_over(path)?;
    let is_change = naming == Naming::Changed;
    let mut coverage = Coverage::default();
    if options.projects.is_cluster(path)? && (path.exists() || files::is_file(path)) {
        match naming {
            Naming::Outright => coverage.clusters = ClusterFiles::of(path, options)?,
            _ => coverage.add(path, options),
        }
        if is_change || project.is_some_and(|project| project.lends(path)) {
            coverage.extend(readers.of(path, true, naming)?);
        }
        return Ok(coverage);
    }
    let holding = Holding::of(path, options);
    let is_whole = || matches!(holding, Holding::Queues) || is_scenario(path);
    if is_change || !options.forms.are_given() {
        coverage = readers.of(path, is_change || project.is_some() || !is_whole(), naming)?;
    }
    let is_read = |cluster: &ClusterFiles| cluster.dependencies(&readers.options).include(&paths::absolute(path));
    if matches!(holding, Holding::Nothing) && is_change || coverage.clusters.iter().any(is_read) {
        return Ok(coverage);
    }
    let is_site = [SITE_FILE, TYPES_FILE].iter().any(|name| path.ends_with(name));
    match holding {
        _ if naming != Naming::Outright && options.projects.of(path)?.is_excluded => coverage.add(path, options),
        Holding::Queues => coverage.clusters.push(ClusterFiles::alone(path)),
        _ if is_change => coverage.undeclared.push(path.to_owned()),
        _ if !is_site => coverage.clusters.push(ClusterFiles::alone(path)),
        _ if naming == Naming::Outright => {
            return Err(PathError::UnreadSite { site: path.to_owned() }.into());
        }
        _ => coverage.remarks.push(format!("no cluster that is checked reads {}", path.display())),
    }
    Ok(coverage)
}

/// A file that the commit deletes, though it stays on disk. A cluster that reads it cannot be judged as committed.
fn of_uncommitted(path: &Path, readers: &mut Readers) -> Result<Coverage, Unreadable> {
    let all = readers.of(path, true, Naming::UnlessExcluded)?.clusters;
    match all.iter().flat_map(|cluster| &cluster.files).find(|file| paths::absolute(file) != paths::absolute(path)) {
        Some(file) => Err(PathError::Deleted { cluster: file.clone(), file: path.to_owned() }.into()),
        None => Ok(Coverage::default()),
    }
}

/// The clusters that `check` covers, each once. A path that stands for nothing does not hide the others.
pub fn to_check(
    paths: &[PathBuf],
    naming: Naming,
    conf_dir: Option<&Path>,
    options: &Options,
) -> Result<Coverage, Unreadable> {
    let has_any = |here: &Path| {
        conf_dir.is_none()
            || ClusterList::below(here, options)
                .map_or(true, |it| !(it.coverage.clusters.is_empty() && it.coverage.faults.is_empty()))
    };
    let gone = if naming == Naming::Changed { deleted(paths) } else { Vec::new() };
    let paths = match naming {
        Naming::Changed => [paths, &gone].concat(),
        _ if paths.is_empty() => vec![default_path(conf_dir, has_any)?],
        _ => paths.to_vec(),
    };
    let mut all = Coverage::default();
    let mut readers = Readers::new(ClusterList::below, options);
    for path in &paths {
        let is_project = [PROJECT_FILE, BASELINE_FILE].iter().any(|name| path.ends_with(name));
        let found = match path {
            _ if gone.contains(path) && git::is_untracked(path) => of_uncommitted(path, &mut readers),
            _ if naming == Naming::Changed => of_file(path, naming, options, &mut readers),
            _ if path.is_dir() => of_directory(path, options, &mut readers),
            _ if !files::is_file(path) => {
                Ok(Coverage { clusters: vec![ClusterFiles::alone(path)], ..Coverage::default() })
            }
            _ if is_project => of_directory(&Path::new(".").join(paths::directory(path)), options, &mut readers),
            _ => of_file(path, naming, options, &mut readers),
        };
        match found {
            Ok(own) if own.clusters.is_empty() && own.faults.is_empty() && naming == Naming::Outright => {
                all.faults.push((path.clone(), PathError::ClustersExcluded { directory: path.clone() }.into()));
            }
            Ok(own) => all.extend(own),
            Err(error) => all.faults.push((path.clone(), error)),
        }
    }
    Ok(all.distinct())
}

/// The one file, and which of its clusters, that a path stands for in a comparison with its own past.
pub fn to_compare(path: &Path, options: &Options) -> Result<(PathBuf, Option<String>), Unreadable> {
    if path.is_dir() {
        return Ok((options.projects.file_in(path)?, None));
    } else if options.projects.file_over(path)?.is_none() || options.projects.is_cluster(path)? {
        return Ok((path.to_owned(), None));
    }
    match &to_check(&[path.to_owned()], Naming::Outright, None, options)?.clusters[..] {
        [] => Ok((path.to_owned(), None)),
        [only] if only.files.len() == 1 => Ok((only.files[0].clone(), only.instance.clone())),
        _ => Err(PathError::SeveralReaders { file: path.to_owned() }.into()),
    }
}

/// The scenarios that `test` plays, each as a cluster of one file: those named, those in a directory, and those that read
/// what is named.
pub fn to_test(paths: &[PathBuf], naming: Naming, options: &Options) -> Coverage {
    let paths = match naming {
        Naming::Changed => [paths, &deleted(paths)].concat(),
        _ if paths.is_empty() => vec![".".into()],
        _ => paths.to_vec(),
    };
    let mut all = Coverage::default();
    let mut readers = Readers::new(promises::below, options);
    let mut of_path = |path: &Path| {
        let is_played = || is_test(path) || is_scenario(path);
        let mut found = if path.is_dir() { promises::below(path, options)?.coverage } else { Coverage::default() };
        let top = repository_around(path, options)?.filter(|top| paths::real(top) != paths::real(path));
        let has_project = options.projects.file_over(&path.join(SCHEDULER_FILE)).is_ok_and(|it| it.is_some());
        let beside = path.is_file().then(|| Path::new(".").join(paths::directory(path)));
        let scope = top.filter(|_| naming == Naming::Changed || has_project && path.exists()).or(beside);
        if let Some(scope) = scope.filter(|_| naming == Naming::Changed || !is_played()) {
            found.extend(readers.in_repository(path, &scope, naming)?);
        }
        match found.clusters.is_empty() && found.faults.is_empty() && naming != Naming::Changed {
            true if !found.excluded.is_empty() => {
                Err(Unreadable::from(PathError::ScenariosExcluded { directory: path.to_owned() }))
            }
            true if path.is_dir() => Err(PathError::NoScenario { directory: path.to_owned() }.into()),
            true => Ok(Coverage { clusters: promises::runs_of(path, options), ..found }),
            false => Ok(found),
        }
    };
    for path in &paths {
        match of_path(path) {
            Ok(own) => all.extend(own),
            Err(error) => all.faults.push((path.clone(), error)),
        }
    }
    all.distinct()
}
