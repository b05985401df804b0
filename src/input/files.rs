//! Files on disk, and standard input.

use std::io::Read;
use std::path::Path;

use super::{buffer, reads};
use crate::error::{FileError, LimitError, Unreadable};
use crate::settings::File;

pub const MOST_MEGABYTES: u64 = 64;

pub fn read(path: &Path) -> Result<File, Unreadable> {
    reads::note(path);
    let name = path.display().to_string();
    if let Some(bytes) = buffer::bytes_of(path) {
        return Ok(File::new(&name, bytes));
    }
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
    if let Some(bytes) = buffer::bytes_of(path) {
        return Some(File::new("", bytes).text().into_owned());
    }
    let mut file = std::fs::File::open(path)
        .ok()
        .filter(|file| file.metadata().is_ok_and(|it| it.len() <= MOST_MEGABYTES << 20))?;
    Some(read_all("", &mut file).ok()?.text().into_owned())
}

/// Whether it is a file on disk, or one that an editor has yet to save.
pub fn is_file(path: &Path) -> bool {
    path.is_file() || buffer::bytes_of(path).is_some()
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
    Ok(file.text().into_owned())
}
