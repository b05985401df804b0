//! The one way in which files are written.
//!
//! A file is replaced in one step by a complete copy that has its owner, group, mode and extended attributes. Where a
//! copy cannot be the same file, as with a hard link or another user's file, it is written in place.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::{paths, reads};
use crate::error::{FileError, Unreadable};

/// What may be at a path before it is written.
#[derive(Clone, Copy)]
pub enum Over<'a> {
    /// The bytes from which an edit was made. Anything else there is somebody's newer work.
    Edited(&'a [u8]),
    /// No file.
    Nothing,
    /// A command's output replaces no input, and another file only if that loses nothing, or by `force`.
    Output { force: bool },
}

/// Writes a whole file or nothing.
pub fn write(path: &Path, bytes: &[u8], over: Over) -> Result<(), Unreadable> {
    write_all([(path, bytes)], over)
}

/// None is replaced until all are ready, so that a refusal or a full disk leaves no mix of old and new.
pub fn write_all<'a>(all: impl IntoIterator<Item = (&'a Path, &'a [u8])>, over: Over) -> Result<(), Unreadable> {
    let failed = |path: &Path, error: io::Error| {
        Unreadable::from(FileError::Write { path: path.to_owned(), cause: error.into() })
    };
    let prepare =
        |(path, bytes)| Ok((path, bytes, Prepared::new(path, bytes, over).map_err(|error| failed(path, error))?));
    let ready: Vec<_> = all.into_iter().map(prepare).collect::<Result<_, Unreadable>>()?;
    ready.into_iter().try_for_each(|(path, bytes, one)| one.commit(bytes).map_err(|error| failed(path, error)))
}

/// Why capsched leaves a file alone. Each sentence completes "cannot write FILE:".
#[derive(Clone, Debug, thiserror::Error)]
enum Withheld {
    #[error("it is an input of this command; name another file")]
    IsInput,
    #[error("it is not a regular file")]
    NotRegular,
    #[error("it has been deleted since it was read")]
    Deleted,
    #[error("it is read-only")]
    ReadOnly,
    #[error("it exists already")]
    Exists,
    #[error("it has changed since it was read; run the command again")]
    Changed,
    #[error("what it holds now would be lost; name another file, or replace it with --force")]
    WouldLose,
    #[error("its links lead round in a circle")]
    LinkLoop,
}

enum Prepared {
    /// A device or a pipe, which keeps nothing that could be lost.
    Stream(File),
    New(TempPath, PathBuf),
    /// The old file stays locked until its copy has taken its place.
    Copy(TempPath, PathBuf, File),
    InPlace(File),
}

impl Prepared {
    fn new(path: &Path, bytes: &[u8], over: Over) -> io::Result<Self> {
        if matches!(over, Over::Output { .. }) && reads::is_input(path) {
            return Err(io::Error::other(Withheld::IsInput));
        }
        if is_stream(path) {
            return match over {
                Over::Output { .. } => OpenOptions::new().append(true).open(path).map(Self::Stream),
                _ => Err(io::Error::other(Withheld::NotRegular)),
            };
        }
        let target = final_target(path)?;
        if !target.exists() {
            return match over {
                Over::Edited(_) => Err(io::Error::other(Withheld::Deleted)),
                _ => Ok(Self::New(copy_beside(&target, bytes, None)?, target)),
            };
        }
        if target.metadata()?.permissions().readonly() {
            return Err(io::Error::other(Withheld::ReadOnly));
        }
        let old = OpenOptions::new().write(true).open(&target)?;
        // Some network file systems have no locks. The comparison below then still catches all but a dead heat.
        let _ = old.lock();
        // The file is read by its name, since whoever held the lock may have put another file there.
        permit(over, || fs::read(&target), bytes)?;
        if has_other_names(&old)? {
            return Ok(Self::InPlace(old));
        }
        match copy_beside(&target, bytes, Some(&old)) {
            Ok(copy) => Ok(Self::Copy(copy, target, old)),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(Self::InPlace(old)),
            Err(error) => Err(error),
        }
    }

    fn commit(self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Stream(mut stream) => stream.write_all(bytes),
            Self::New(copy, target) => copy.persist_noclobber(target).map_err(|it| it.error),
            Self::Copy(copy, target, _locked) => copy.persist(target).map_err(|it| it.error),
            Self::InPlace(file) => overwrite(file, bytes),
        }
    }
}

fn permit(over: Over, old: impl Fn() -> io::Result<Vec<u8>>, new: &[u8]) -> io::Result<()> {
    let why = match over {
        Over::Nothing => Withheld::Exists,
        Over::Edited(read) if old()? != read => Withheld::Changed,
        Over::Output { force: false } if !super::loss::loses_nothing(&old()?, new) => Withheld::WouldLose,
        _ => return Ok(()),
    };
    Err(io::Error::other(why))
}

/// `/dev/stdout` is a stream even where the shell has pointed it at a file.
fn is_stream(path: &Path) -> bool {
    let is_descriptor =
        ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|name| path.starts_with(name));
    is_descriptor || path.metadata().is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// What a link leads to, even if that is not there yet.
fn final_target(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut target = paths::absolute(path);
    for _ in 0..MOST_LINKS {
        match fs::read_link(&target) {
            Ok(next) => target = paths::absolute(&target.with_file_name("").join(next)),
            Err(_) => return Ok(target),
        }
    }
    Err(io::Error::other(Withheld::LinkLoop))
}

fn copy_beside(target: &Path, bytes: &[u8], like: Option<&File>) -> io::Result<TempPath> {
    let builder = tempfile::Builder::new();
    let directory = paths::directory(target);
    let mut copy = match like {
        // It is private until it has the old file's permissions.
        Some(_) => builder.tempfile_in(directory)?,
        None => builder.make_in(directory, |path| File::create_new(path))?,
    };
    copy.write_all(bytes)?;
    if let Some(old) = like {
        take_attributes(copy.as_file(), old)?;
    }
    copy.as_file().sync_all()?;
    Ok(copy.into_temp_path())
}

/// What is new at the end goes first, so that a full disk is met before anything old is gone.
fn overwrite(mut file: File, bytes: &[u8]) -> io::Result<()> {
    let length = file.seek(io::SeekFrom::End(0))?;
    let (start, end) = bytes.split_at(bytes.len().min(length as usize));
    if let Err(error) = file.write_all(end).and_then(|()| file.sync_all()) {
        return file.set_len(length).and(Err(error));
    }
    file.rewind()?;
    file.write_all(start)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}

#[cfg(unix)]
fn has_other_names(file: &File) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) > 1)
}

/// Extended attributes hold a file's access control list and its SELinux label.
#[cfg(unix)]
fn take_attributes(copy: &File, old: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    let wanted = old.metadata()?;
    let own = copy.metadata()?;
    if (own.uid(), own.gid()) != (wanted.uid(), wanted.gid()) {
        fchown(copy, Some(wanted.uid()), Some(wanted.gid()))?;
    }
    let names = |file: &File| match file.list_xattr() {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(Vec::new()),
        all => all.map(Vec::from_iter),
    };
    // The copy may have inherited some from its directory.
    for name in [names(old)?, names(copy)?].concat() {
        match old.get_xattr(&name)? {
            value if value == copy.get_xattr(&name)? => {}
            Some(value) => copy.set_xattr(&name, &value)?,
            None => copy.remove_xattr(&name)?,
        }
    }
    copy.set_permissions(wanted.permissions())
}

/// Attributes cannot be copied on these systems, so every file is written in place.
#[cfg(not(unix))]
fn has_other_names(_: &File) -> io::Result<bool> {
    Ok(true)
}

#[cfg(not(unix))]
fn take_attributes(copy: &File, old: &File) -> io::Result<()> {
    copy.set_permissions(old.metadata()?.permissions())
}
