//! Flags and arguments that each parse, and that cannot be followed.

use std::path::PathBuf;

use super::Unreadable;

/// What is wrong with a command line as a whole.
#[derive(Clone, Debug, thiserror::Error)]
pub enum UsageError {
    #[error("only one input can be standard input")]
    TwoInputsFromStdin,
    #[error("--stdin-filename names the one file whose text is on standard input, so give - and no other path")]
    StdinFilenameWithPaths,
    #[error("--stdin-filename takes the path of a file, and {0} is not one")]
    StdinFilenameNotAFile(PathBuf),
    #[error("{flag} writes to disk, where the text on standard input may never be saved; {instead}")]
    WritesFromBuffer { flag: &'static str, instead: &'static str },
    #[error("only one side can be standard input")]
    TwoSidesFromStdin,
    #[error("name at most two files, OLD and NEW")]
    TooManyFiles,
    #[error("--since takes one directory at most")]
    TooManyDirectories,
    #[error("--text is for people, and does not go with --format json")]
    TextWithJson,
    #[error("--format mutation is for plan, which knows the steps")]
    MutationInDiff,
    #[error(
        "--cluster, --standby, --write-steps and --format mutation are for one cluster, and do not go with --since"
    )]
    OneClusterWithSince,
    #[error("--to-nodes needs the nodes that the cluster has now; give --nodes, or nodes in capsched.toml")]
    ResizeFromNothing,
    #[error(
        "--to-nodes does not say which nodes go, so it cannot tell what becomes of running applications; plan the file with \
         --nodes, or play remove_node in a scenario"
    )]
    ResizeWhileRunning,
    #[error("--format csv is one run's time series, and goes with none of --trace, --app, --cgroups and --against")]
    CsvWithDetails,
    #[error("--format html goes with neither --trace nor --cgroups")]
    HtmlWithDetails,
    #[error("--goal: {}", .0.message)]
    Goal(crate::document::Fault),
    #[error("{flag} needs a promise to keep; give --goal, or a scenario with \"expect\"")]
    NeedsPromise { flag: &'static str },
    #[error("{flag} takes queues and kinds of setting ({kinds}), but {why}")]
    NeitherQueueNorKind { flag: &'static str, kinds: String, why: Box<Unreadable> },
    #[error("no application of the workload is covered by the promise that {0}")]
    PromiseAboutNothing(String),
    #[error(
        "recommend weighs a change by its effect on applications, so it needs --workload, --submit or a scenario with \
         events; capsched test judges these promises without any"
    )]
    PromisesWithoutWork,
    #[error("the search was interrupted")]
    Interrupted,
    #[error("--drained needs a queue")]
    NothingToDrain,
    #[error("--every must be 1s or more")]
    NoPause,
    #[error("--at passes the limit of {limit}")]
    AtTooLate { limit: String },
    #[error("--assume-idle: {0}")]
    AssumeIdle(Box<Unreadable>),
    #[error("{file} is from a longer plan; remove it, or name another directory")]
    StaleStep { file: PathBuf },
    #[error(
        "no --workload tells of an application that ran; name a recording, a summary log or a list of finished applications"
    )]
    NothingRecorded,
    #[error("the --workload covers no time; a recording needs two polls at least")]
    NoTimeRecorded,
    #[error("the --workload spans more than {years} years, so one of its times must be damaged")]
    RecordedTooLong { years: i64 },
}
