//! A path in `capsched.toml`, which may have wildcards.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub enum PathPattern {
    Exact(PathBuf),
    Wild(GlobMatcher),
}

impl TryFrom<String> for PathPattern {
    type Error = globset::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        let pattern = pattern.trim_start_matches("./").trim_matches('/');
        if let Some(path) = unescaped(pattern) {
            return Ok(Self::Exact(if path == "." { PathBuf::new() } else { path.into() }));
        }
        let glob = GlobBuilder::new(pattern).literal_separator(true).backslash_escape(false).build()?;
        Ok(Self::Wild(glob.compile_matcher()))
    }
}

/// The one path that a pattern stands for, if it has no wildcard. `[*]` is how a pattern spells a real asterisk.
fn unescaped(mut pattern: &str) -> Option<String> {
    let mut path = String::new();
    while let Some(at) = pattern.find(WILDCARDS) {
        let mut rest = pattern[at..].strip_prefix('[')?.chars();
        path.extend(pattern[..at].chars().chain(rest.next()));
        pattern = rest.as_str().strip_prefix(']')?;
    }
    Some(path + pattern)
}

impl PathPattern {
    pub fn exact(&self) -> Option<&Path> {
        if let Self::Exact(path) = self { Some(path) } else { None }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Exact(path) => Path::new(".").join(path).display().to_string().trim_start_matches("./").to_owned(),
            Self::Wild(glob) => glob.glob().glob().to_owned(),
        }
    }

    /// It matches the file or a directory above it. `file` is relative to `capsched.toml`.
    pub fn covers(&self, file: &Path) -> bool {
        match self {
            Self::Exact(path) => file.starts_with(path),
            Self::Wild(glob) => file.ancestors().any(|path| !path.as_os_str().is_empty() && glob.is_match(path)),
        }
    }

    /// `emr/*.json` names files. `clusters/*` does not, or a README there would be a cluster.
    pub fn names_file(&self, file: &Path) -> bool {
        match self {
            Self::Exact(path) => file == path,
            Self::Wild(glob) => {
                let ending = Path::new(glob.glob().glob()).extension().and_then(|ending| ending.to_str());
                ending.is_some_and(|ending| !ending.contains(['*', '?'])) && glob.is_match(file)
            }
        }
    }
}
