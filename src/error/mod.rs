//! Why capsched cannot do its job, which gives exit code 2. A file that Hadoop refuses is no error: that is a finding.
//!
//! Each job has an enum whose variants carry the facts, with the sentence in the variant's `#[error]`. They all convert
//! into `Unreadable`. They stand this early because the callbacks that low folders call, such as the one that opens an
//! included file, can fail with any of them. An error that only a flag's parser gives stays beside that parser.

mod cgroup;
mod cluster;
mod distribution;
mod edit;
mod file;
mod form;
mod limit;
mod project;
mod recording;
mod reply;
mod scenario;
mod show;
mod template;
mod usage;

use std::fmt::Display;
use std::sync::Arc;

pub use cgroup::{CgroupError, NeedsHost};
pub use cluster::{ClusterError, RequestError};
pub use distribution::DistributionError;
pub use edit::{EditError, Overridden, ShareError, TenantError};
pub use file::{FileError, GitError};
pub use form::{ConvertError, FormError, GcloudError, TraceKind, ValueError};
pub use limit::LimitError;
pub use project::{PathError, ProjectError};
pub use recording::{LineError, RecordingError};
pub use reply::{BrokenXml, ReplyError};
pub use scenario::{NameError, ScenarioError, SizeError};
pub use show::ShowError;
pub use template::JinjaError;
pub use usage::UsageError;

use crate::document::Fault;

/// Another module's error, which is only ever shown.
pub type Cause = Arc<dyn std::error::Error + Send + Sync>;

/// The input cannot be judged: a file will not open, say, or a stated limit is passed. This is no verdict on it.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Unreadable {
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error(transparent)]
    Form(#[from] FormError),
    #[error(transparent)]
    Distribution(#[from] DistributionError),
    #[error(transparent)]
    Convert(#[from] ConvertError),
    #[error(transparent)]
    Project(#[from] ProjectError),
    #[error(transparent)]
    Path(#[from] PathError),
    #[error(transparent)]
    Cluster(#[from] ClusterError),
    #[error(transparent)]
    Reply(#[from] ReplyError),
    #[error(transparent)]
    Recording(#[from] RecordingError),
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    #[error(transparent)]
    Name(#[from] NameError),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error(transparent)]
    Share(#[from] ShareError),
    #[error(transparent)]
    Tenant(#[from] TenantError),
    #[error(transparent)]
    Cgroup(#[from] CgroupError),
    #[error(transparent)]
    Usage(#[from] UsageError),
    #[error(transparent)]
    Show(#[from] ShowError),
    #[error("{}", .fault.in_file(.file))]
    Document { file: String, fault: Fault },
    #[error("{file}: {cause}")]
    InFile { file: String, cause: Box<Self> },
    #[error("{file} cannot be used: {cause}")]
    Unusable { file: String, cause: ReplyError },
}

impl Unreadable {
    /// A fault at a line of a JSON or YAML file.
    pub fn located(file: &str, fault: Fault) -> Self {
        Self::Document { file: file.to_owned(), fault }
    }

    /// For an error whose sentence does not name the file.
    pub fn in_file(file: impl Display, cause: impl Into<Self>) -> Self {
        Self::InFile { file: file.to_string(), cause: Box::new(cause.into()) }
    }

    pub fn unusable(file: impl Display, cause: ReplyError) -> Self {
        Self::Unusable { file: file.to_string(), cause }
    }
}

/// A further clause, if there is one.
fn afterwards(clause: &Option<impl Display>) -> String {
    clause.as_ref().map_or(String::new(), |clause| format!("; {clause}"))
}
