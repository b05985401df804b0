//! Where things come from. A path and the flags become one [`Input`], the same for every command.

mod baselines;
mod cgroup;
mod converted;
mod discover;
mod drafts;
mod files;
mod git;
pub mod groups;
pub mod live;
mod opened;
mod project;
mod scenario_file;
mod script;
mod traces;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use baselines::{BASELINE_FILE, Baselines};
pub use cgroup::read_cgroup;
pub use converted::{FormOptions, Kept};
pub use discover::{below, default_path, some_below, to_check, to_test};
pub use files::{join, read_named, read_pasted, relative, replace, replace_all, with_slashes};
pub use git::Revision;
pub use opened::Opened;
pub use project::{PROJECT_FILE, Project, Projects, Section};
pub use scenario_file::{ScenarioFile, read_scenario};
pub use script::Script;
pub use traces::read_traces;

use crate::cluster::{NodeLabel, Nodes, NodesFlag};
use crate::forms::Form;
use crate::lint::{Policy, Review, Selection};
use crate::settings::{Settings, Unreadable};

pub const SCHEDULER_FILE: &str = "capacity-scheduler.xml";
pub const SITE_FILE: &str = "yarn-site.xml";
pub const TYPES_FILE: &str = "resource-types.xml";
/// What stands for a file's name where there is no file.
const STDIN: &str = "<stdin>";
pub const SET_FLAG: &str = "--set";

#[derive(Clone, Debug, Default)]
pub enum Site {
    /// The one beside an XML file, or the one that a scenario names.
    #[default]
    Usual,
    File(PathBuf),
    None,
}

/// What the operator adds to the files.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub site: Site,
    pub set: Vec<(String, String)>,
    pub nodes: Vec<NodesFlag>,
    pub users: BTreeMap<String, Vec<String>>,
    pub access: live::Access,
    pub forms: FormOptions,
}

#[derive(Debug)]
pub struct Input {
    /// The XML file or scenario, as the operator would name it.
    pub name: String,
    pub settings: Settings,
    /// `None` when nobody said what the nodes are.
    pub nodes: Option<Nodes>,
    pub labels: Vec<NodeLabel>,
    pub users: BTreeMap<String, Vec<String>>,
    /// The form of the scheduler's file, and what it is laid over.
    pub form: Form,
    pub base: Option<String>,
}

impl Input {
    pub fn read(path: &Path, options: &Options, stdin: &mut dyn Read) -> Result<Self, Unreadable> {
        Opened::new(path, options, &mut Projects::default(), stdin)?.input()
    }

    pub fn review<'a>(&'a self, policy: &'a Policy, selection: &'a Selection) -> Review<'a> {
        Review { settings: &self.settings, nodes: self.nodes.as_ref(), users: &self.users, policy, selection }
    }
}
