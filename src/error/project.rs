//! A repository: its `capsched.toml`, its baseline, and paths that stand for no cluster of it.

use std::path::PathBuf;
use std::sync::Arc;

use super::Cause;
use crate::diagnostic::words::{self, shell_word};

/// A fault in `capsched.toml` or in a baseline. Each goes into [`super::Unreadable::in_file`].
#[derive(Clone, Debug, thiserror::Error)]
pub enum ProjectError {
    #[error("line {line}: {}", .cause.message())]
    Toml { line: usize, cause: Box<toml::de::Error> },
    #[error("version {0} needs a newer capsched")]
    Version(u32),
    #[error("{key} = \"{value}\": {cause}")]
    Value { key: &'static str, value: String, cause: Cause },
    #[error("each [[cluster]] needs a path, and nothing else takes one")]
    MisplacedPath,
    #[error("each [[ignore]] needs a rule, a queue or both")]
    EmptyIgnore,
    #[error("max-guarantee-cut is a percentage, from 0 to 100")]
    GuaranteeCut,
    #[error("variants belong in a [[cluster]] whose path has no wildcard")]
    MisplacedVariants,
    #[error("version, exclude and [[cluster]] belong at the top, not in a [[cluster]]")]
    OnlyAtTop,
    #[error("the [[cluster]] for {path:?} covers no capacity-scheduler.xml; give it the path of the cluster's file")]
    IdleSection { path: String },
    #[error("there is no {path}; mend the path of its [[cluster]], or take that out")]
    MissingPath { path: String },
    #[error("this is not a baseline: {0}")]
    NotABaseline(Arc<serde_json::Error>),
    #[error("this baseline has version {0}, which needs a newer capsched")]
    BaselineVersion(u32),
}

/// A path stands for no cluster or scenario, or for several where one is needed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum PathError {
    #[error("there is no capacity-scheduler.xml here and HADOOP_CONF_DIR is not set; name a file or a directory")]
    NoDefault,
    /// The remark names files that hold settings and are not declared.
    #[error("there is no capacity-scheduler.xml in or below {directory}{}", super::afterwards(.remark))]
    NoCluster { directory: PathBuf, remark: Option<String> },
    #[error("there is no capacity-scheduler.xml, in any form, in or below {directory}")]
    NoClusterInAnyForm { directory: PathBuf },
    #[error("there is no {usual}, so name one of {}", words::list(.declared.iter().map(|file| file.display()), "or"))]
    SeveralDeclared { usual: PathBuf, declared: Vec<PathBuf> },
    #[error("several files read {file}; --since HEAD covers each of them")]
    SeveralReaders { file: PathBuf },
    #[error("no cluster that is checked reads {site}; name its cluster with --site {}, or give it as that cluster's site in capsched.toml", shell_word(&site.to_string_lossy()))]
    UnreadSite { site: PathBuf },
    #[error("{cluster} reads {file}, which the commit deletes; add it again, or delete it on disk too")]
    Deleted { cluster: PathBuf, file: PathBuf },
    #[error("capsched.toml excludes every cluster in {directory}, so none is checked")]
    ClustersExcluded { directory: PathBuf },
    #[error("capsched.toml excludes every scenario in {directory}")]
    ScenariosExcluded { directory: PathBuf },
    #[error("there is no scenario with \"expect\" in or below {directory}")]
    NoScenario { directory: PathBuf },
    #[error("{file} exists already; change its exclude list there, and renew the baseline with check --write-baseline")]
    ProjectExists { file: PathBuf },
}
