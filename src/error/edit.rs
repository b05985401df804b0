//! Edits of the scheduler's file that cannot be worked out, or cannot be put into the file.

use super::afterwards;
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
    #[error("the mapping rules are in {file}, and only the scheduler's own file is written; make the change by hand")]
    RulesInFile { file: String },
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
    #[error("{} cannot be a queue's name; use letters, digits, - and _", quoted(.name))]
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
    #[error("the children of {parent} have vectors or a mix of forms, which Hadoop reads only with {} set to false", keys::LEGACY_MODE.global())]
    MixedForms { parent: String },
    #[error(
        "absolute resources under {parent} must be turned into shares, which needs the size of the cluster; give it with --nodes"
    )]
    NeedsNodes { parent: String },
    #[error("no sibling is left to take the share of {path}{place}; name one with --to, or fewer with --keep")]
    NobodyTakes { path: String, place: String },
    #[error("no sibling gives or takes (see --from), so the share under {parent} must be {}%, not {}%", decimal(*.free, 2), decimal(*.asked, 2))]
    NobodyGives { parent: String, asked: f64, free: f64 },
    #[error("{}% of {parent} is asked, but the siblings that do not give leave only {}%", decimal(*.asked, 2), decimal(*.free, 2))]
    TooMuch { parent: String, asked: f64, free: f64 },
    #[error("{path} may not use the label {label}; add it to its {}", keys::LABELS.name)]
    LabelNotAccessible { path: String, label: String },
}

/// `edit` cannot do what is asked to a queue or its people.
#[derive(Clone, Debug, thiserror::Error)]
pub enum TenantError {
    #[error("{path} is in no parent's list of queues, so it cannot be removed, renamed, moved or split")]
    NotListed { path: String },
    #[error("{path} is there already")]
    Taken { path: String },
    #[error("{path} is the only child of {parent}, which would become a leaf; add another child first{}", if .parent == "root" { "" } else { ", or remove the parent" })]
    OnlyChild { path: String, parent: String },
    #[error("{name} is not a sibling of {path}; those are {}", words::list(.siblings, "and"))]
    NotASibling { name: String, path: String, siblings: Vec<String> },
    #[error("--rename keeps a queue under its parent; use --move {path}={parent} as well")]
    RenameElsewhere { path: String, parent: String },
    #[error("{path} cannot move under itself")]
    UnderItself { path: String },
    #[error(
        "{leaf} is a leaf, and could run no applications with {path} under it; split it first, or name a new parent by its full path"
    )]
    UnderALeaf { path: String, leaf: String },
    #[error("{path} is a parent, and only a leaf can be split; use --add for another child")]
    SplitOfParent { path: String },
    #[error("{path} is a parent, and has no limits for applications; name a leaf after --like")]
    LikeAParent { path: String },
    #[error(
        "a weight or a list of resources is written as it is, and takes nothing from a sibling; give percentages, or none and no --from"
    )]
    WrittenBesidePercent,
    #[error("say which queue {flag} is for, as in {flag} root.etl=g:analysts")]
    WhichQueue { flag: &'static str },
    #[error("the ACL of {path} does not name {person}: it lets in {acl}")]
    NotInAcl { path: String, person: String, acl: String },
    #[error("no mapping sends {person} to {path}")]
    NotMapped { person: String, path: String },
    #[error("{path} is a parent that creates no queues, so no job can be mapped to it; name one of its leaves")]
    MapToParent { path: String },
    #[error("on Hadoop {release}, a mapping would not send {person} to {path}{}", afterwards(.cause))]
    NotReached { person: String, path: String, release: String, cause: Option<String> },
    #[error(
        "{form} need Hadoop {since} or later, and this is {release}; if the cluster is newer, say so with --hadoop"
    )]
    TooOld { form: &'static str, release: String, since: String },
    #[error(
        "{key} is set although it is not in use, and a migration would replace it or switch it on; remove it first"
    )]
    UnusedRules { key: &'static str },
    #[error(
        "{key} comes from a variable or from another file, which Hadoop would no longer read; put its value into this file first"
    )]
    MappingsFromElsewhere { key: String },
    #[error("--set {key} would only set a variable that nothing uses; write the key in full, as {meant}")]
    ShortKey { key: String, meant: String },
    #[error("say what to change, with a flag such as --add, --remove or --migrate")]
    NothingAsked,
}
