//! An editor's unsaved text, which stands in for one file on disk.
//!
//! It is laid under `files`, where every input is opened, so the file may be of any kind that a cluster reads: the
//! scheduler's, the site's, an included one or `capsched.toml`. Only the thread that set it sees it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use super::paths;

thread_local! {
    static BUFFER: RefCell<Option<(PathBuf, Vec<u8>)>> = const { RefCell::new(None) };
}

/// Does some work as if the file at `path`, which need not exist, held `bytes`.
pub fn with_buffer<T>(path: &Path, bytes: Vec<u8>, work: impl FnOnce() -> T) -> T {
    let outer = BUFFER.replace(Some((paths::real(path), bytes)));
    let result = work();
    BUFFER.set(outer);
    result
}

/// The text that stands in for this file, under whichever name.
pub(super) fn bytes_of(path: &Path) -> Option<Vec<u8>> {
    BUFFER.with_borrow(|buffer| {
        buffer.as_ref().filter(|(own, _)| *own == paths::real(path)).map(|(_, bytes)| bytes.clone())
    })
}
