//! Where an input's files are read from.

use std::path::{Path, PathBuf};

use super::{Revision, files, paths, reads};
use crate::diagnostic::words;
use crate::error::{FileError, GitError, Unreadable};
use crate::settings::{File, Files};

/// A Git revision, or else the disk.
#[derive(Clone, Default)]
pub struct Checkout(pub Option<Revision>);

impl Checkout {
    /// For a file that goes with the scheduler's. One that Git ignores is taken from disk.
    pub fn find(&self, path: &Path) -> Result<Option<File>, Unreadable> {
        reads::note(path);
        match &self.0 {
            Some(revision) if revision.has(path)? || !revision.ignores(path) => revision.file(path),
            _ => files::is_file(path).then(|| files::read(path)).transpose(),
        }
    }

    pub fn read(&self, path: &Path) -> Result<File, Unreadable> {
        let Some(revision) = &self.0 else { return files::read(path) };
        revision
            .file(path)?
            .ok_or_else(|| GitError::NoFile { path: path.to_owned(), revision: revision.name.clone() }.into())
    }

    /// True also for a file that exists and will not open.
    pub fn has_file(&self, path: &Path) -> bool {
        !matches!(self.find(path), Ok(None))
    }

    /// As [`Self::find`], for a file that has to be there.
    pub fn companion(&self, path: &Path) -> Result<File, Unreadable> {
        self.find(path)?.map_or_else(|| self.read(path), Ok)
    }

    pub fn beside(&self, file: &Path) -> ConfDirectory<'_> {
        ConfDirectory(paths::directory(file).to_owned(), self)
    }
}

/// The conf directory, which is on the ResourceManager's class path and so is where it finds what a file names.
pub struct ConfDirectory<'a>(PathBuf, &'a Checkout);

impl Files for ConfDirectory<'_> {
    fn open(&self, name: &str) -> Result<Option<File>, Unreadable> {
        let path = Path::new(name.strip_prefix("file://").or_else(|| name.strip_prefix("file:")).unwrap_or(name));
        if name.contains("://") && !name.starts_with("file:") {
            return Err(FileError::Remote { address: words::address(name) }.into());
        }
        // An absolute path is the cluster host's. In a repository, that file is kept beside the others.
        let beside = path.file_name().filter(|_| path.is_absolute()).map(|name| self.0.join(name));
        let mut places = beside.into_iter().chain([self.0.join(path), path.to_owned()]);
        let found = places.find_map(|place| self.1.find(&place).transpose()).transpose()?;
        if found.is_none() {
            reads::note_lack();
        }
        Ok(found)
    }
}
