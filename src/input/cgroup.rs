//! A container's cgroup directory, or a copy of it.

use std::path::{Component, Path, PathBuf};

use super::files;
use crate::cgroup::{Observation, Reading};
use crate::error::{CgroupError, FileError, Unreadable};

/// Version 1 has the memory files under another mount.
fn read(directory: &Path) -> Result<Reading, Unreadable> {
    let is_cpu = |part: &Component| part.as_os_str().to_string_lossy().split(',').any(|name| name == "cpu");
    let parts: Vec<Component> = directory.components().collect();
    let twin = parts.iter().rposition(is_cpu).map(|at| {
        parts[..at].iter().collect::<PathBuf>().join("memory").join(parts[at + 1..].iter().collect::<PathBuf>())
    });
    let mut reading = Reading::default();
    for name in Reading::FILES {
        let mut places = [directory].into_iter().chain(twin.as_deref()).map(|home| home.join(name));
        if let Some(file) = places.find(|file| file.is_file()) {
            reading.0.insert(name.to_owned(), files::read_text(&file)?.trim().to_owned());
        }
    }
    match reading.garbled() {
        Some(file) => Err(CgroupError::Garbled { file: file.to_owned(), directory: directory.to_owned() }.into()),
        None => Ok(reading),
    }
}

pub fn read_cgroup(path: &Path) -> Result<Observation, Unreadable> {
    let name = path.display().to_string();
    let directory = path.canonicalize().map_err(|error| FileError::Open { name: name.clone(), cause: error.into() })?;
    let container = read(&directory)?;
    let version = container.version().ok_or_else(|| CgroupError::NotACgroup { directory: name.clone() })?;
    Ok(Observation { name, version, container, parent: directory.parent().map(read).transpose()?.unwrap_or_default() })
}
