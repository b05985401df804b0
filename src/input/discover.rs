//! Finding configurations when the operator names a directory, or nothing.

use std::path::{Path, PathBuf};

use super::{SCHEDULER_FILE, files};
use crate::settings::Unreadable;

/// Every `capacity-scheduler.xml` below a directory that Git does not ignore, in order of path.
pub fn below(directory: &Path) -> Result<Vec<PathBuf>, Unreadable> {
    let mut walk = ignore::WalkBuilder::new(directory);
    walk.hidden(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git").sort_by_file_name(Ord::cmp);
    let mut found = Vec::new();
    for entry in walk.build() {
        let entry = entry.map_err(|error| Unreadable(format!("cannot search {}: {error}", directory.display())))?;
        if entry.file_name() == SCHEDULER_FILE && !entry.path().is_dir() {
            found.push(files::tidy(entry.path()));
        }
    }
    // The file of a conf directory named outright counts even where it is ignored, as a rendered one often is.
    let own = files::join(directory, SCHEDULER_FILE);
    if found.is_empty() && own.is_file() {
        found.push(own);
    }
    Ok(found)
}

/// The current directory if it `has` a configuration, and else `$HADOOP_CONF_DIR`.
pub fn default_path(conf_dir: Option<&Path>, has: impl Fn(&Path) -> bool) -> Result<PathBuf, Unreadable> {
    let here = Path::new(".");
    Some(here).filter(|here| has(here)).or(conf_dir).map(Path::to_owned).ok_or_else(|| {
        Unreadable(format!(
            "there is no {SCHEDULER_FILE} here and HADOOP_CONF_DIR is not set; name a file or a directory"
        ))
    })
}
