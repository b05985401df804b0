//! A recording that cannot be read, or that must not be added to.

use std::path::PathBuf;

use crate::diagnostic::words::{self, quoted};

#[derive(Clone, Debug, thiserror::Error)]
pub enum RecordingError {
    #[error("{file} is not a recording, and is left as it is; name a new file")]
    Foreign { file: String },
    #[error("{path} is not a regular file, which a recording needs so that it can be resumed")]
    NotRegular { path: PathBuf },
    #[error("another capsched record is writing to {path}; stop that one, or name another file")]
    Busy { path: PathBuf },
    #[error(
        "{path} is a recording of another cluster, which was at {}, and is left as it is; name a new file",
        words::list(.addresses, "and")
    )]
    OtherCluster { path: PathBuf, addresses: Vec<String> },
    #[error("{file} has no whole poll yet")]
    NoPoll { file: String },
    #[error("{file}:{line}:{}: {cause}", .cause.column())]
    Line { file: String, line: u64, cause: LineError },
}

/// What is wrong with one line.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LineError {
    #[error("this line of the recording is damaged: {complaint}")]
    Json { complaint: String, column: usize },
    #[error("this recording has version {version}, and this capsched knows only {known}; use a newer capsched")]
    Version { version: u32, known: u32 },
    #[error("this line passes the limit of {megabytes} MB")]
    TooLong { megabytes: u64 },
    #[error("{0} is not a time in milliseconds since 1970")]
    NoTime(i64),
    #[error("this poll is earlier than the one before it; give recordings in order of time, and none twice")]
    Backwards,
    #[error("the first poll has no \"watch\", so lines before it are missing")]
    NoWatch,
    #[error("{} comes without its user, queue and submission, so lines before this are missing", quoted(.0))]
    Stranger(String),
}

impl LineError {
    fn column(&self) -> usize {
        if let Self::Json { column, .. } = self { (*column).max(1) } else { 1 }
    }
}

impl From<serde_json::Error> for LineError {
    /// The library's own sentence ends with a place, whose line is always 1.
    fn from(error: serde_json::Error) -> Self {
        let sentence = error.to_string();
        let complaint = sentence.rsplit_once(" at line ").map_or(&*sentence, |(complaint, _)| complaint).to_owned();
        Self::Json { complaint, column: error.column() }
    }
}
