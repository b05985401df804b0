//! From the paths and `--since` to what is compared.

use std::path::{Path, PathBuf};

use crate::cli::{Console, show};
use crate::input::{self, Projects, Revision, SCHEDULER_FILE};
use crate::settings::Unreadable;

/// What is to be compared, before it is opened.
pub enum Subject {
    Named([PathBuf; 2]),
    /// A file that the working tree has, and the same in a revision.
    Against(Revision, PathBuf),
    /// A file that only the revision has.
    Deleted(PathBuf),
}

/// With one path or none, `is_alone` compares a file with itself, and otherwise with `HEAD`.
pub fn all(
    since: Option<&str>,
    paths: &[PathBuf],
    is_alone: bool,
    console: &Console,
) -> Result<Vec<Subject>, Unreadable> {
    let file = |path: PathBuf| if path.is_dir() { input::join(&path, SCHEDULER_FILE) } else { path };
    match (since, paths) {
        (None, [old, new]) if old == new && old == Path::new("-") => {
            Err(Unreadable("only one side can be standard input".into()))
        }
        (None, [old, new]) => Ok(vec![Subject::Named([old.clone(), new.clone()])]),
        (None, [] | [_]) => {
            let path = show::path(paths.first(), console)?;
            Ok(vec![match Revision::named_in(&path)? {
                _ if is_alone => Subject::Named([path.clone(), path]),
                Some((_, own)) => Subject::Named([path, own]),
                None => {
                    let advice = |error: Unreadable| Unreadable(format!("{error}; name two files, OLD and NEW"));
                    Subject::Against(Revision::new("HEAD", &path).map_err(advice)?, file(path))
                }
            }])
        }
        (Some(since), [] | [_]) => sweep(since, paths.first().map_or(Path::new("."), PathBuf::as_path)),
        (Some(_), _) => Err(Unreadable("--since takes one directory at most".to_owned())),
        (None, _) => Err(Unreadable("name at most two files, OLD and NEW".to_owned())),
    }
}

fn sweep(since: &str, path: &Path) -> Result<Vec<Subject>, Unreadable> {
    let base = Revision::merge_base(since, path)?;
    if path.is_file() {
        return Ok(vec![Subject::Against(base, path.to_owned())]);
    }
    let (mut projects, mut subjects) = (Projects::default(), Vec::new());
    let (now, then) = (if path.exists() { input::below(path)? } else { Vec::new() }, base.find(path, SCHEDULER_FILE)?);
    if now.is_empty() && then.is_empty() {
        return Err(Unreadable(format!("there is no {SCHEDULER_FILE} in or below {}", path.display())));
    }
    let mut gone: Vec<PathBuf> = then.into_iter().filter(|file| !file.exists()).collect();
    for file in now.iter().take(if gone.is_empty() { 0 } else { usize::MAX }) {
        let earlier = base.earlier_path(file)?;
        gone.retain(|other| Some(other) != earlier.as_ref());
    }
    for file in now.into_iter().chain(gone) {
        if !projects.of(&file)?.is_excluded {
            subjects.push(if file.exists() { Subject::Against(base.clone(), file) } else { Subject::Deleted(file) });
        }
    }
    Ok(subjects)
}
