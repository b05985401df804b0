//! The clusters that have changed since a revision.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::clusters::{ClusterFiles, ClusterList, Coverage};
use super::named::{self, Naming};
use super::{ClusterSource, Input, Options, Revision, paths};
use crate::error::{PathError, Unreadable};
use crate::settings::Layer;

pub struct Since {
    /// Its clusters read a file that differs, or cannot be read.
    pub coverage: Coverage,
    /// Clusters that only the revision has.
    pub deleted: Vec<PathBuf>,
    /// How many clusters were looked at.
    pub total: usize,
}

impl Since {
    /// Of the clusters that `path` stands for. Only the working tree is read, so this costs little for those that are as
    /// they were.
    pub fn find(base: &Revision, path: &Path, options: &Options) -> Result<Self, Unreadable> {
        let changed = base.changed_files()?;
        let mut list = match path {
            _ if path.is_dir() => ClusterList::below(path, options)?,
            _ if path.exists() => ClusterList {
                coverage: named::to_check(&[path.into()], Naming::Outright, None, options)?,
                others: Vec::new(),
            },
            _ => ClusterList { coverage: Coverage::default(), others: Vec::new() },
        };
        let deleted = deleted(base, path, &changed, &list.coverage, options)?;
        let Coverage { clusters, excluded, faults, .. } = &list.coverage;
        if clusters.is_empty() && faults.is_empty() && deleted.is_empty() {
            // A directory of variables, say, stands for the clusters that read from it. One with only excluded clusters
            // is a fault, as it is for `check`.
            let has_excluded = !excluded.is_empty();
            list.coverage = named::to_check(&[path.into()], Naming::Outright, None, options)?;
            if !path.exists() || list.coverage.clusters.is_empty() && !has_excluded {
                return Err(PathError::NoCluster { directory: path.to_owned(), remark: None }.into());
            }
        }
        let total =
            HashSet::<_>::from_iter(list.coverage.clusters.iter().map(ClusterFiles::identity)).len() + deleted.len();
        let mut touched = Vec::new();
        for (cluster, read) in list.dependencies(options) {
            let is_new = cluster.files.iter().any(|file| !base.has(file).unwrap_or(false));
            if is_new || !read.are_complete || read.include_any(&changed) {
                touched.push(cluster);
            }
        }
        list.others.retain(|file| changed.contains(&paths::absolute(file)));
        let undeclared = list.strays(options).into_iter().map(|(file, _)| file).collect();

        // Where a link has been turned to another directory, the cluster behind it has changed under that name alone.
        let is_turned = |it: &ClusterFiles| {
            it.files.iter().any(|file| {
                paths::lexical(file).ancestors().skip(1).any(|link| link.is_symlink() && changed.contains(link))
            })
        };
        let (turned, clusters): (Vec<_>, Vec<_>) = touched.into_iter().partition(is_turned);
        let mut coverage = Coverage { clusters, undeclared, ..list.coverage }.distinct();
        coverage.clusters.extend(turned);
        Ok(Self { coverage, deleted, total })
    }
}

/// A file that Git takes to be renamed to another cluster's is not deleted.
fn deleted(
    base: &Revision,
    path: &Path,
    changed: &BTreeSet<PathBuf>,
    now: &Coverage,
    options: &Options,
) -> Result<Vec<PathBuf>, Unreadable> {
    let top = paths::real(path);
    let was_cluster =
        |file: &&PathBuf| file.starts_with(&top) && !file.exists() && options.projects.was_cluster(file, base);
    let mut gone: BTreeSet<PathBuf> = changed.iter().filter(was_cluster).cloned().collect();
    for file in now.clusters.iter().flat_map(|cluster| &cluster.files) {
        if !gone.is_empty()
            && let Some(earlier) = &base.earlier_path(file)?
        {
            gone.remove(&paths::absolute(earlier));
        }
    }
    let mut all = Vec::new();
    for file in gone {
        if base.has(&file)? && !options.projects.of(&file)?.is_excluded {
            all.push(paths::spelt_like(&file, path));
        }
    }
    Ok(all)
}

impl ClusterSource<'_> {
    /// Every file that the two read is the same, and so is what `capsched.toml` says of the cluster.
    pub fn is_unchanged_since(&self, old: &Self) -> Result<bool, Unreadable> {
        if old.config.bytes != self.config.bytes || old.project.was_otherwise {
            return Ok(false);
        }
        let project = self.project.file.to_string_lossy();
        let contents = |input: Input| {
            let texts = input.settings.sources.iter().filter(|it| it.name != project).map(|it| it.text.clone());
            let set = input.settings.all().map(|(_, it)| it).filter(|it| it.layer == Layer::Scenario);
            (
                Vec::from_iter(texts),
                HashSet::<_>::from_iter(set.map(|it| (it.name.clone(), it.value.clone()))),
                input.users,
            )
        };
        Ok(contents(old.input()?) == contents(self.input()?))
    }
}
