//! A runbook as it is being written, and its instructions.

use std::path::Path;

use serde::Serialize;

use super::delivery::Delivery;
use crate::diagnostic::words::shell_word;
use crate::input::with_slashes;
use crate::plan::{Plan, Route, Side};
use crate::render::plan::steps::step_file;

/// Where the commands look for the steps' files when nobody has written them yet.
pub(super) const USUAL_DIRECTORY: &str = "steps";

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(super) enum Host {
    /// The host of every ResourceManager.
    Each,
    /// The host of the standby ResourceManager.
    Standby,
    /// The host of the active ResourceManager.
    Active,
    /// Any host with the cluster's client configuration.
    Any,
}

/// One thing for the operator to do.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Instruction {
    /// Where to do it.
    pub(super) on: Host,
    /// What to do, in words.
    pub(super) summary: String,
    /// The command. Null where it is the operator's own deploy tool.
    pub(super) command: Option<String>,
    /// A command to run on every ResourceManager at once if the first one fails.
    pub(super) undo: Option<String>,
    /// What `undo` does, in words.
    #[serde(skip)]
    pub(super) if_refused: Option<String>,
}

pub struct Runbook<'a> {
    pub(super) new: &'a Side<'a>,
    pub(super) plan: &'a Plan,
    pub(super) route: &'a Route,
    pub(super) delivery: &'a Delivery,
    /// A command names a step's file.
    pub(super) needs_steps: bool,
    pub instructions: Vec<Instruction>,
}

pub(super) fn path_word(path: &Path) -> String {
    let text = with_slashes(path);
    shell_word(&if text.starts_with('-') { format!("./{text}") } else { text })
}

impl Runbook<'_> {
    pub(super) fn add(&mut self, on: Host, summary: String, command: Option<String>) {
        self.instructions.push(Instruction { on, summary, command, undo: None, if_refused: None });
    }

    pub(super) fn is_last(&self, at: usize) -> bool {
        at + 1 == self.route.steps.len()
    }

    /// The path of a step's file, as a shell word. Notes that the steps must be written out.
    pub(super) fn written(&mut self, at: usize) -> String {
        self.needs_steps = true;
        path_word(&self.delivery.directory.as_deref().unwrap_or(Path::new(USUAL_DIRECTORY)).join(step_file(at)))
    }
}
