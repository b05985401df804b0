//! What is known of how a change reaches the cluster.

use std::path::PathBuf;

use crate::input::live::Access;

/// Where the new side is.
pub enum NewFile {
    /// Hadoop reads it as it stands.
    Xml(PathBuf),
    /// The same, and it is this host's own, so the earlier file is gone from here already.
    InPlace(PathBuf),
    /// A deploy tool makes the XML of it.
    OtherForm(PathBuf),
    /// A `sched-conf` change.
    Body { path: PathBuf, is_json: bool },
    /// Only in a revision, on standard input, or with edits that were not written.
    Nowhere,
}

/// What the command line knows of how the change reaches the cluster.
pub struct Delivery {
    pub new: NewFile,
    /// Those of the plan's other files that belong in the conf directory under their own names.
    pub companions: Vec<PathBuf>,
    /// Where the steps were written, in the form that the cluster takes.
    pub directory: Option<PathBuf>,
    /// The same command would give the same plan, and takes `--write-steps`.
    pub can_be_repeated: bool,
    /// The change is sent to a configuration store, and not copied as a file.
    pub goes_by_store: bool,
    pub url: Option<String>,
    pub access: Access,
}
