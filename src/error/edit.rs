//! Edits of the scheduler's file that cannot be worked out, or cannot be put into the file.

use crate::diagnostic::words::{self, decimal, quoted};
use crate::hadoop::keys;

/// The file cannot take an edit.
#[derive(Clone, Debug, thiserror::Error)]
pub enum EditError {
    #[error("{file} cannot be edited: {refusal}")]
    Broken { file: String, refusal: String },
    #[error("{file} cannot be edited: its encoding cannot be written back unchanged")]
    Encoding { file: String },
    #[error("{file} cannot be fixed, since its encoding cannot be written back unchanged")]
    EncodingOfFix { file: String },
    #[error("{file} cannot be edited: {key} is final, or set where this file cannot change it")]
    WithoutEffect { file: String, key: String },
    #[error("nothing was written, since the site's settings do not come from an XML file that can be edited; in yarn-site.xml, or wherever they are set, set {}", words::list(.values, "and"))]
    NoSiteToEdit { values: Vec<String> },
    #[error("this change cannot be written into {file} as it is laid out; make it by hand")]
    Layout { file: String },
    #[error("{file} was not written, since {}; change that where it is set, or leave the queue out with --keep", words::list(.values, "and"))]
    Overrides { file: String, values: Vec<Overridden> },
}

/// A value that comes from a variable or an included file, and that an edit would replace with a number.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{key} is {was}{} and would be {now}", .included.as_ref().map_or(String::new(), |file| format!(" in {file}")))]
pub struct Overridden {
    pub key: String,
    pub was: String,
    pub now: String,
    /// The included file that sets it.
    pub included: Option<String>,
}

/// `edit` cannot give the shares that are asked for. Numbers are in percent of the parent.
#[derive(Clone, Debug, thiserror::Error)]
pub enum ShareError {
    #[error("{file} has no queues to take a share from")]
    NoQueues { file: String },
    #[error("root always has everything")]
    Root,
    #[error("{} cannot be a queue's name", quoted(.name))]
    BadName { name: String },
    #[error("{path} is there already; use --resize")]
    Exists { path: String },
    #[error("{parent} makes its own children, and takes none from the file")]
    CreatesItsChildren { parent: String },
    #[error("{name} is given two shares")]
    Twice { name: String },
    #[error("{name} is not a sibling: there is none")]
    NoSibling { name: String },
    #[error("{name} is not among the siblings that can give, which are {}", words::list(.siblings, "and"))]
    NotASibling { name: String, siblings: Vec<String> },
    #[error("the children of {parent} have vectors or a mix of forms, so edit them by hand")]
    MixedForms { parent: String },
    #[error("no sibling gives or takes (see --from), so the share under {parent} must be {}%, not {}%", decimal(*.free, 2), decimal(*.asked, 2))]
    NobodyGives { parent: String, asked: f64, free: f64 },
    #[error("{}% of {parent} is asked, but the siblings that do not give leave only {}%", decimal(*.asked, 2), decimal(*.free, 2))]
    TooMuch { parent: String, asked: f64, free: f64 },
    #[error("{path} may not use the label {label}; add it to its {}", keys::LABELS.name)]
    LabelNotAccessible { path: String, label: String },
}
