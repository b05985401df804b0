//! Files on disk, and their paths.

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use super::reads;
use crate::error::{FileError, LimitError, Unreadable};
use crate::settings::File;

pub const MOST_MEGABYTES: u64 = 64;
const MOST_PASTED_MEGABYTES: usize = 2;

pub fn read(path: &Path) -> Result<File, Unreadable> {
    reads::note(path);
    let name = path.display().to_string();
    let mut file =
        std::fs::File::open(path).map_err(|error| FileError::Open { name: name.clone(), cause: error.into() })?;
    let size = file.metadata().map_or(0, |about| about.len().min(MOST_MEGABYTES << 20));
    read_into(Vec::with_capacity(size as usize + 1), &name, &mut file)
}

pub fn read_all(name: &str, from: &mut dyn Read) -> Result<File, Unreadable> {
    read_into(Vec::new(), name, from)
}

fn read_into(mut bytes: Vec<u8>, name: &str, from: &mut dyn Read) -> Result<File, Unreadable> {
    let most = MOST_MEGABYTES << 20;
    match from.take(most + 1).read_to_end(&mut bytes) {
        Err(error) => Err(FileError::Read { name: name.to_owned(), cause: error.into() }.into()),
        Ok(length) if length as u64 > most => {
            Err(LimitError::File { name: name.to_owned(), megabytes: MOST_MEGABYTES }.into())
        }
        Ok(_) => Ok(File::new(name, bytes)),
    }
}

/// UTF-8, or what a byte-order mark says.
pub fn read_text(path: &Path) -> Result<String, Unreadable> {
    Ok(read(path)?.text().into_owned())
}

/// The text of a file that a search has come upon, which does not make it an input.
pub fn peek(path: &Path) -> Option<String> {
    let mut file = std::fs::File::open(path)
        .ok()
        .filter(|file| file.metadata().is_ok_and(|it| it.len() <= MOST_MEGABYTES << 20))?;
    Some(read_all("", &mut file).ok()?.text().into_owned())
}

/// It is there, but will not open.
pub fn is_locked(path: &Path) -> bool {
    path.is_file() && std::fs::File::open(path).is_err()
}

/// A file, or standard input for `-`.
pub fn read_named(path: &Path, stdin: &mut dyn Read) -> Result<File, Unreadable> {
    if path == Path::new("-") { read_all(super::STDIN, stdin) } else { read(path) }
}

pub fn read_pasted(path: &Path, stdin: &mut dyn Read) -> Result<String, Unreadable> {
    let file = read_named(path, stdin)?;
    if file.bytes.len() > MOST_PASTED_MEGABYTES << 20 {
        return Err(LimitError::Paste { name: file.name, megabytes: MOST_PASTED_MEGABYTES }.into());
    }
    Ok(file.text().into_owned())
}

/// Without links, as far as the path exists.
pub fn real(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let found = path.ancestors().find_map(|part| Some((part.canonicalize().ok()?, path.strip_prefix(part).ok()?)));
    found.map_or_else(|| path.clone(), |(existing, rest)| existing.components().chain(rest.components()).collect())
}

/// The file's own name stays, even if it is a link.
pub fn absolute(file: &Path) -> PathBuf {
    file.file_name().map_or_else(|| real(file), |name| real(directory(file)).join(name))
}

/// Absolute, with the names of the links that lead to it.
pub fn lexical(path: &Path) -> PathBuf {
    let mut whole = PathBuf::new();
    for part in std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned()).components() {
        if part == Component::ParentDir {
            whole = real(&whole);
            whole.pop();
        } else {
            whole.push(part);
        }
    }
    whole
}

/// From the current directory, unless the operator wrote `like` as an absolute path.
pub fn spelt_like(path: &Path, like: &Path) -> PathBuf {
    let path = lexical(path);
    let relative = pathdiff::diff_paths(&path, real(Path::new(""))).filter(|_| like.is_relative());
    relative.map_or(path, |path| if path.as_os_str().is_empty() { ".".into() } else { path })
}

/// The top of the Git repository that holds a file or directory.
pub fn repository_of(path: &Path) -> Option<PathBuf> {
    lexical(path).ancestors().find(|directory| directory.join(".git").exists()).map(Path::to_owned)
}

pub fn relative(file: &Path, to: &Path) -> PathBuf {
    pathdiff::diff_paths(absolute(file), real(to)).unwrap_or_else(|| file.to_owned())
}

/// The same on every system.
pub fn with_slashes(path: &Path) -> String {
    tidy(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

pub fn directory(of: &Path) -> &Path {
    of.parent().unwrap_or(Path::new(""))
}

/// Joins without a leading `./`, which would only lengthen every message.
pub fn join(directory: &Path, name: impl AsRef<Path>) -> PathBuf {
    tidy(&directory.join(name))
}

pub fn tidy(path: &Path) -> PathBuf {
    path.strip_prefix(".").unwrap_or(path).to_owned()
}
