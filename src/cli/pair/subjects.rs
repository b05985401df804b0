//! From the paths and `--since` to what is compared.

use std::path::{Path, PathBuf};

use crate::cli::{Console, show};
use crate::error::{GitError, Unreadable, UsageError};
use crate::input::{self, Options, Revision, Since};

/// What is to be compared, before it is opened.
pub enum Subject {
    Named([PathBuf; 2]),
    /// A file that the working tree has, and the same in a revision.
    Against(Revision, PathBuf),
    /// A file that only the revision has.
    Deleted(PathBuf),
}

/// The files of one cluster.
pub struct Subjects {
    pub files: Vec<Subject>,
    pub instance: Option<String>,
}

/// With one path or none, `is_alone` compares a file with itself, and otherwise with `HEAD`.
pub fn named(paths: &[PathBuf], is_alone: bool, options: &Options, console: &Console) -> Result<Subjects, Unreadable> {
    let mut instance = None;
    let subject = match paths {
        [old, new] if old == new && old == Path::new("-") => {
            return Err(UsageError::TwoSidesFromStdin.into());
        }
        [old, new] => Subject::Named([old.clone(), new.clone()]),
        [] | [_] => {
            let path = show::path(paths.first(), console)?;
            match Revision::named_in(&path)? {
                _ if is_alone => Subject::Named([path.clone(), path]),
                Some((_, own)) => Subject::Named([path, own]),
                None => {
                    let head = Revision::new("HEAD", &path).map_err(|cause| GitError::NoHead(Box::new(cause)))?;
                    let cluster = input::to_compare(&path, options)?;
                    instance = cluster.1;
                    Subject::Against(head, cluster.0)
                }
            }
        }
        _ => return Err(UsageError::TooManyFiles.into()),
    };
    Ok(Subjects { files: vec![subject], instance })
}

/// The clusters that may have changed since the merge base with a revision.
pub fn since(revision: &str, paths: &[PathBuf], options: &Options) -> Result<(Vec<Subjects>, Since), Unreadable> {
    let path = match paths {
        [] => Path::new("."),
        [path] => path,
        _ => return Err(UsageError::TooManyDirectories.into()),
    };
    let base = Revision::merge_base(revision, path)?;
    let since = Since::find(&base, path, options)?;
    let changed = since.coverage.clusters.iter().map(|cluster| Subjects {
        files: cluster.files.iter().map(|file| Subject::Against(base.clone(), file.clone())).collect(),
        instance: cluster.instance.clone(),
    });
    let deleted =
        since.deleted.iter().map(|file| Subjects { files: vec![Subject::Deleted(file.clone())], instance: None });
    Ok((changed.chain(deleted).collect(), since))
}
