//! The files in and below a directory.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{git, paths};
use crate::diagnostic::words;
use crate::error::{FileError, Unreadable};

pub struct Found {
    /// In order of path.
    pub files: Vec<PathBuf>,
    /// What `.gitignore` matches outside a repository, where nothing says whether it was tracked.
    passed_over: Vec<PathBuf>,
}

impl Found {
    /// Names the wanted files among those that were passed over, if there are any.
    pub fn remark_on(&self, is_wanted: impl Fn(&PathBuf) -> bool) -> Option<String> {
        let names =
            words::list(self.passed_over.iter().filter(|file| is_wanted(file)).map(|file| file.display()), "and");
        (!names.is_empty()).then(|| format!("passed over {names}, which .gitignore matches"))
    }
}

/// Every file but those that Git ignores and does not track. Links are followed.
pub fn below(directory: &Path) -> Result<Found, Unreadable> {
    let (all, passed_over) = match paths::repository_of(directory).map(|_| git::tracked(directory)) {
        Some(Ok(tracked)) => {
            let mut all = walk(directory, true)?;
            for path in tracked.iter().map(|name| paths::join(directory, name)) {
                match path.symlink_metadata() {
                    Ok(_) if all.contains(&path) => {}
                    Ok(_) if path.is_dir() => all.extend(walk(&path, true)?),
                    Ok(_) => _ = all.insert(path),
                    Err(_) => {}
                }
            }
            (all, Vec::new())
        }
        // Git cannot say what it tracks, so nothing is left out.
        Some(Err(_)) => (walk(directory, false)?, Vec::new()),
        None => {
            let all = walk(directory, true)?;
            let others = walk(directory, false).unwrap_or_default().difference(&all).cloned().collect();
            (all, others)
        }
    };
    Ok(Found { files: Vec::from_iter(all), passed_over })
}

fn walk(directory: &Path, heeds_gitignore: bool) -> Result<BTreeSet<PathBuf>, Unreadable> {
    let mut walk = ignore::WalkBuilder::new(directory);
    walk.standard_filters(heeds_gitignore).hidden(false).ignore(false).require_git(false).follow_links(true);
    let mut found = BTreeSet::new();
    for entry in walk.filter_entry(|entry| entry.file_name() != ".git").build() {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => {
                _ = found.insert(paths::tidy(entry.path()));
            }
            Ok(_) => {}
            Err(error) => match link_of(&error) {
                // A link to nothing is reported by whoever wants that file, and one that leads back up adds nothing.
                Some(link) => found.extend((!link.is_dir()).then(|| paths::tidy(link))),
                None => return Err(FileError::Search { directory: directory.to_owned(), cause: error }.into()),
            },
        }
    }
    Ok(found)
}

/// The link that cannot be followed, if that is the cause.
fn link_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::Loop { child, .. } => Some(child),
        ignore::Error::WithPath { path, .. } if path.is_symlink() && !path.exists() => Some(path),
        ignore::Error::WithPath { err, .. } | ignore::Error::WithDepth { err, .. } => link_of(err),
        _ => None,
    }
}
