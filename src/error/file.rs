//! Files that cannot be read or written, on disk or in Git.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

/// The operating system, or the guard against losing a file, has refused.
#[derive(Clone, Debug, thiserror::Error)]
pub enum FileError {
    #[error("cannot open {name}: {cause}")]
    Open { name: String, cause: Arc<io::Error> },
    #[error("cannot read {name}: {cause}")]
    Read { name: String, cause: Arc<io::Error> },
    #[error("cannot search {directory}: {cause}")]
    Search { directory: PathBuf, cause: ignore::Error },
    /// The address has no password in it.
    #[error("{address} is not fetched: only local files are read")]
    Remote { address: String },
    #[error("cannot write {path}: {cause}")]
    Write { path: PathBuf, cause: Arc<io::Error> },
    #[error("cannot create {directory}: {cause}")]
    Create { directory: PathBuf, cause: Arc<io::Error> },
    #[error("{name} is not a file that can be written")]
    NotWritable { name: String },
    #[error("{name} is not a file that can be written; use --diff")]
    NotFixable { name: String },
    #[error("cannot write the result: {0}")]
    Output(Arc<io::Error>),
    #[error("cannot keep the allocations in a temporary file: {0}; TMPDIR names its directory")]
    Spool(Arc<io::Error>),
    #[error("cannot make the page: {0}")]
    ManPage(Arc<io::Error>),
}

/// Git cannot give what was asked of it.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GitError {
    #[error("git cannot be run: {0}")]
    Start(Arc<io::Error>),
    #[error("git failed: {0}")]
    Wait(Arc<io::Error>),
    #[error("{0}")]
    Pipe(Arc<io::Error>),
    /// The first line of Git's own standard error.
    #[error("{0}")]
    Complaint(String),
    #[error("git has no output")]
    NoOutput,
    #[error("git cat-file has stopped")]
    Stopped,
    #[error("its name has a line end")]
    LineEndInName,
    #[error("it passes the limit of {megabytes} MB")]
    TooLarge { megabytes: u64 },
    #[error("cannot read {path} at {revision}: {cause}")]
    NoRepository { path: PathBuf, revision: String, cause: Box<Self> },
    #[error("cannot read {name}: {cause}")]
    Object { name: String, cause: Box<Self> },
    #[error("there is no revision {revision} in {repository}; a shallow clone must fetch it first")]
    NoRevision { revision: String, repository: PathBuf },
    #[error("{revision} and HEAD have no commit in common; a shallow clone must fetch more history")]
    NoMergeBase { revision: String },
    #[error("there is no {path} in {revision}")]
    NoFile { path: PathBuf, revision: String },
    /// One file was named, and so was to be compared with `HEAD`.
    #[error("{0}; name two files, OLD and NEW")]
    NoHead(Box<Self>),
}
