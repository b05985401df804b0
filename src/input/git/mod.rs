//! Files as a Git revision has them. They keep the paths that they have in the working tree.

mod process;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use process::{Object, Objects, fields, output};

use super::{files, paths};
use crate::error::{GitError, Unreadable};
use crate::settings::File;

/// What Git tracks in and below a directory, from there.
pub(super) fn tracked(directory: &Path) -> Result<Vec<PathBuf>, GitError> {
    fields(directory, &["ls-files", "-z", "--cached", "--recurse-submodules"])
}

/// The files that the next commit deletes or renames; or, where pre-commit runs on a range, those that its commits do.
pub(super) fn deletions(top: &Path) -> Result<Vec<PathBuf>, GitError> {
    let [from, to] = ["PRE_COMMIT_FROM_REF", "PRE_COMMIT_TO_REF"].map(|name| std::env::var(name).ok());
    let range = from.zip(to).map(|(from, to)| format!("{from}...{to}"));
    let scope = range.as_deref().map_or(vec!["--cached"], |range| vec!["--end-of-options", range]);
    let names = fields(top, &[&["diff", "-z", "--name-only", "--no-renames", "--diff-filter=D"], &scope[..]].concat())?;
    Ok(names.iter().map(|name| top.join(name)).collect())
}

/// It is on disk, and Git neither tracks nor ignores it.
pub(super) fn is_untracked(file: &Path) -> bool {
    let name = format!(":(literal){}", file.file_name().unwrap_or_default().to_string_lossy());
    let arguments = ["ls-files", "--others", "--exclude-standard", "--", &name];
    file.is_file() && output(paths::directory(file), &arguments).is_ok_and(|names| !names.is_empty())
}

#[derive(Clone)]
pub struct Revision {
    /// As the operator knows it.
    pub name: String,
    /// Empty in a repository without a commit.
    pub(super) commit: String,
    pub(super) top: PathBuf,
    asked: Rc<Asked>,
}

/// What Git has been asked, so that it is asked once.
#[derive(Default)]
struct Asked {
    objects: RefCell<Option<Objects>>,
    /// From a file's path in the working tree to its earlier one.
    renames: OnceCell<Result<HashMap<PathBuf, PathBuf>, GitError>>,
    submodules: RefCell<HashMap<PathBuf, Revision>>,
}

impl Revision {
    /// In the repository that holds `near`.
    pub fn new(name: &str, near: &Path) -> Result<Self, GitError> {
        let start = paths::real(near).ancestors().find(|it| it.is_dir()).map(Path::to_owned).unwrap_or_default();
        let top = output(&start, &["rev-parse", "--show-toplevel"]).map(PathBuf::from);
        let top = top.map_err(|why| GitError::NoRepository {
            path: near.to_owned(),
            revision: name.to_owned(),
            cause: Box::new(why),
        })?;
        let commit =
            output(&top, &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{commit}}")]);
        let is_unborn = || name == "HEAD" && output(&top, &["symbolic-ref", "--quiet", "HEAD"]).is_ok();
        let commit = commit
            .or_else(|_| is_unborn().then(String::new).ok_or(()))
            .map_err(|()| GitError::NoRevision { revision: name.to_owned(), repository: top.clone() })?;
        Ok(Self { name: name.to_owned(), commit, top, asked: Rc::default() })
    }

    /// Where the history of `HEAD` left that of `name`.
    pub fn merge_base(name: &str, near: &Path) -> Result<Self, Unreadable> {
        let other = Self::new(name, near)?;
        let base = output(&other.top, &["merge-base", &other.commit, "HEAD"])
            .map_err(|_| GitError::NoMergeBase { revision: name.to_owned() })?;
        let name = if base == other.commit { other.name.clone() } else { base.chars().take(10).collect() };
        Ok(Self { name, commit: base, ..other })
    }

    /// Splits `REV:path`, unless a file has that very name. As in Git, the path is from the top of the repository
    /// unless it begins with a dot; one that only the current directory has is found too.
    pub fn named_in(argument: &Path) -> Result<Option<(Self, PathBuf)>, Unreadable> {
        let parts = argument
            .to_str()
            .filter(|_| !argument.exists() && !argument.is_absolute())
            .and_then(|it| it.split_once(':'));
        let Some((name, path)) = parts.filter(|(name, path)| !name.is_empty() && !path.starts_with("//")) else {
            return Ok(None);
        };
        let revision = Self::new(name, Path::new(path))?;
        let own = PathBuf::from(path);
        let from_top = revision.top.join(path);
        let is_own =
            own.is_absolute() || matches!(own.components().next(), Some(Component::CurDir | Component::ParentDir));
        let path = if is_own || !revision.has(&from_top)? && revision.has(&own)? {
            own
        } else {
            paths::spelt_like(&from_top, &own)
        };
        Ok(Some((revision, if path.as_os_str().is_empty() { ".".into() } else { path })))
    }

    /// From the top of the repository; `None` for a path outside it. Links within the repository stay, for Git to follow
    /// as the revision had them.
    fn inside(&self, path: &Path) -> Option<PathBuf> {
        let whole = paths::lexical(path);
        let direct = whole.strip_prefix(&self.top).map(Path::to_owned);
        direct.or_else(|_| paths::absolute(path).strip_prefix(&self.top).map(Path::to_owned)).ok()
    }

    /// The submodule that holds a path, at the commit that this revision has of it.
    fn submodule(&self, inside: &Path) -> Result<Option<Self>, Unreadable> {
        let is_nested = |part: &&Path| !part.as_os_str().is_empty() && self.top.join(part).join(".git").exists();
        let Some(part) = inside.ancestors().filter(is_nested).last() else { return Ok(None) };
        if let Some(known) = self.asked.submodules.borrow().get(part) {
            return Ok(Some(known.clone()));
        }
        let entry = output(&self.top, &["ls-tree", &self.commit, "--", &paths::with_slashes(part)])?;
        let Some(commit) = entry.strip_prefix("160000 commit ").and_then(|rest| rest.split('\t').next()) else {
            return Ok(None);
        };
        let own = Self::new(commit, &self.top.join(part))?;
        self.asked.submodules.borrow_mut().insert(part.to_owned(), own.clone());
        Ok(Some(own))
    }

    fn object(&self, path: &Path) -> Result<Object, Unreadable> {
        let on_disk = || Ok(if path.is_file() { Object::File(files::read(path)?.bytes) } else { Object::Missing });
        let Some(inside) = self.inside(path) else { return on_disk() };
        if self.commit.is_empty() {
            return Ok(Object::Missing);
        } else if let Some(submodule) = self.submodule(&inside)? {
            return submodule.object(path);
        }
        let failed = |why| GitError::Object { name: self.label(path), cause: Box::new(why) };
        let mut objects = self.asked.objects.take().map_or_else(|| Objects::new(&self.top), Ok).map_err(failed)?;
        let object = objects.get(&format!("{}:{}", self.commit, paths::with_slashes(&inside))).map_err(failed)?;
        self.asked.objects.replace(Some(objects));
        if matches!(object, Object::Outside) { on_disk() } else { Ok(object) }
    }

    fn label(&self, path: &Path) -> String {
        format!("{}:{}", self.name, paths::with_slashes(&self.inside(path).unwrap_or_else(|| path.to_owned())))
    }

    pub fn has(&self, path: &Path) -> Result<bool, Unreadable> {
        Ok(!matches!(self.object(path)?, Object::Missing))
    }

    pub(super) fn is_dir(&self, path: &Path) -> Result<bool, Unreadable> {
        Ok(matches!(self.object(path)?, Object::Directory))
    }

    pub(super) fn file(&self, path: &Path) -> Result<Option<File>, Unreadable> {
        Ok(if let Object::File(bytes) = self.object(path)? { Some(File::new(&self.label(path), bytes)) } else { None })
    }

    /// Git is told to leave it out, as a site file with secrets often is.
    pub(super) fn ignores(&self, path: &Path) -> bool {
        let ask = |inside: PathBuf| output(&self.top, &["check-ignore", "--", &paths::with_slashes(&inside)]).is_ok();
        path.is_file() && self.inside(path).is_some_and(ask)
    }

    /// The absolute path of each file that the working tree has otherwise, or that only one of the two has.
    pub(super) fn changed_files(&self) -> Result<BTreeSet<PathBuf>, Unreadable> {
        let differing = ["diff", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", &self.commit, "--"];
        let lists =
            [&differing[..], &["ls-files", "-z", "--others", "--exclude-standard"]].map(|it| fields(&self.top, it));
        let lists = lists.into_iter().collect::<Result<Vec<_>, _>>()?;
        Ok(lists.iter().flatten().map(|name| self.top.join(name)).collect())
    }

    /// Where it has a file of the working tree: at the same path, or at the one that Git takes it to be renamed from.
    pub fn earlier_path(&self, path: &Path) -> Result<Option<PathBuf>, Unreadable> {
        if self.has(path)? || self.commit.is_empty() {
            return Ok(self.has(path)?.then(|| path.to_owned()));
        }
        let renames = self.asked.renames.get_or_init(|| {
            let all = fields(
                &self.top,
                &["diff", "-z", "--find-renames", "--diff-filter=R", "--name-status", &self.commit, "--"],
            )?;
            Ok(all.as_chunks().0.iter().map(|[_, from, to]| (to.clone(), from.clone())).collect())
        });
        let renames = renames.as_ref().map_err(GitError::clone)?;
        Ok(self
            .inside(path)
            .and_then(|own| renames.get(&own))
            .map(|from| paths::spelt_like(&self.top.join(from), path)))
    }
}
