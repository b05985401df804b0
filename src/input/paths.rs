//! The several names that one path may have. Nothing here reads a file.

use std::path::{Component, Path, PathBuf};

/// Absolute, with symbolic links resolved as far as the path exists.
pub fn real(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let found = path.ancestors().find_map(|part| Some((part.canonicalize().ok()?, path.strip_prefix(part).ok()?)));
    found.map_or_else(|| path.clone(), |(existing, rest)| existing.components().chain(rest.components()).collect())
}

/// Resolves the links in the directory, and keeps the file's own name even if that is a link.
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

/// With `/` between its parts on every system.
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

pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    endings.iter().any(|known| path.extension().unwrap_or_default().eq_ignore_ascii_case(known))
}

/// It is named as JSON or YAML.
pub fn is_document(path: &Path) -> bool {
    has_ending(path, &["json", "yaml", "yml"])
}
