//! Which files a piece of work has asked for.
//!
//! They are noted where files are opened, so that no reader can forget to declare one. This is how capsched knows what a
//! cluster depends on, and which files a command must not write over.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::paths;

#[derive(Default)]
struct Noted {
    paths: BTreeSet<PathBuf>,
    lacks_a_file: bool,
}

thread_local! {
    static NOTED: RefCell<Option<Noted>> = const { RefCell::new(None) };
}

/// A file that is looked for counts even if it is not there, since adding it would change the answer.
pub(super) fn note(path: &Path) {
    NOTED.with_borrow_mut(|noted| {
        for noted in noted.iter_mut() {
            noted.paths.insert(path.to_owned());
        }
    });
}

/// A file that the settings name is nowhere.
pub(super) fn note_lack() {
    NOTED.with_borrow_mut(|noted| {
        for noted in noted.iter_mut() {
            noted.lacks_a_file = true;
        }
    });
}

fn noting<T>(work: impl FnOnce() -> T) -> (T, Noted) {
    let outer = NOTED.replace(Some(Noted::default()));
    let result = work();
    (result, NOTED.replace(outer).unwrap_or_default())
}

/// Runs a command, so that its writes can be told from its inputs.
pub fn as_one_command<T>(command: impl FnOnce() -> T) -> T {
    noting(command).0
}

/// Whether the running command has read this file, under whichever name.
pub(super) fn is_input(file: &Path) -> bool {
    let is_same = |other: &PathBuf| other.is_file() && same_file::is_same_file(file, other).unwrap_or(false);
    file.is_file() && NOTED.with_borrow(|noted| noted.iter().flat_map(|noted| &noted.paths).any(is_same))
}

/// The files that one input depends on.
pub struct Dependencies {
    /// Each by its own name and by what that links to, and every directory above those.
    places: BTreeSet<PathBuf>,
    /// False where the input could not be read to its end, so that it may depend on more.
    pub are_complete: bool,
}

impl Dependencies {
    /// `read` says whether it could read everything.
    pub(super) fn of(read: impl FnOnce() -> bool) -> Self {
        let (is_read, noted) = noting(read);
        let names = noted
            .paths
            .iter()
            .flat_map(|path| [paths::lexical(path), paths::absolute(path)].into_iter().chain(path.canonicalize().ok()));
        let places = names.flat_map(|name| Vec::from_iter(name.ancestors().map(Path::to_owned))).collect();
        Self { places, are_complete: is_read && !noted.lacks_a_file }
    }

    /// `place` is a file, a link or a directory, as [`paths::absolute`] names it.
    pub(super) fn include(&self, place: &Path) -> bool {
        self.places.contains(place)
    }

    pub(super) fn include_any(&self, places: &BTreeSet<PathBuf>) -> bool {
        !self.places.is_disjoint(places)
    }
}
