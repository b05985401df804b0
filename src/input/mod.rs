//! Where things come from, and where they go.
//!
//! `named` and `since` turn a command's paths into the `clusters` that it covers. Each is opened as a [`ClusterSource`]: its scheduler's
//! file is read, and `resolve` settles its site, release, nodes and users from the flags, a scenario and the `project`.
//! `defaults` lays a fragment over its deploy tool's file, and `layers` makes an [`Input`] of that. Every file is written by [`write()`].

mod baselines;
mod buffer;
mod cgroup;
mod checkout;
mod cluster_source;
mod clusters;
mod compared;
mod converted;
mod defaults;
mod drafts;
mod edits;
mod files;
mod git;
pub mod groups;
mod holding;
mod inventory;
mod layers;
pub mod live;
mod logs;
mod loss;
mod machines;
mod named;
mod new_lints;
mod paths;
mod project;
mod promises;
mod reads;
mod recording;
mod resolve;
mod scenario_file;
mod script;
mod search;
mod since;
mod site_edit;
mod survey;
mod test_files;
mod traces;
mod write;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};

pub use baselines::{BASELINE_FILE, Baselines};
pub use buffer::with_buffer;
pub use cgroup::read_cgroup;
pub use cluster_source::{ClusterSource, read_scenario};
pub use clusters::{ClusterFiles, Coverage};
pub use compared::{Compared, unmatched};
pub use converted::Kept;
pub use defaults::Doubt;
pub use edits::Editing;
pub use files::{is_file, read_named, read_pasted};
pub use git::Revision;
pub use holding::stands_for_settings;
pub use named::{Naming, default_path, to_check, to_compare, to_test};
pub use new_lints::{moved_outside_policy, new_lints};
pub use paths::{join, lexical, real, relative, repository_of, with_slashes};
pub use project::{PROJECT_FILE, Project, Projects, Section};
pub use promises::Promises;
pub use reads::as_one_command;
pub use recording::RecordingFile;
pub use resolve::SiteOf;
pub use scenario_file::ScenarioFile;
pub use script::Script;
pub use since::Since;
pub use survey::{Survey, Surveyed};
pub use traces::{read_recorded, read_traces};
pub use write::{Over, write, write_all};

use crate::cluster::{NodeLabel, Nodes, NodesFlag};
use crate::diagnostic::Finding;
use crate::error::Unreadable;
use crate::forms::Form;
use crate::hadoop::NamedRelease;
use crate::lint::{Policy, Review, Selection};
use crate::settings::Settings;

pub const SCHEDULER_FILE: &str = "capacity-scheduler.xml";
pub const SITE_FILE: &str = "yarn-site.xml";
pub const TYPES_FILE: &str = "resource-types.xml";
/// What stands for a file's name where there is no file.
const STDIN: &str = "<stdin>";
pub const SET_FLAG: &str = "--set";

#[derive(Clone, Debug, Default)]
pub enum Site {
    /// Whichever the files name.
    #[default]
    Usual,
    File(PathBuf),
    None,
}

/// How the operator wants a file in another form to be read.
#[derive(Clone, Debug, Default)]
pub struct FormOptions {
    pub form: Option<Form>,
    pub pick: Option<String>,
    pub base: Option<PathBuf>,
    pub vars: Vec<PathBuf>,
}

impl FormOptions {
    fn are_given(&self) -> bool {
        self.form.is_some() || self.base.is_some() || self.choose_instance()
    }

    /// They say which cluster is meant, of several that are made from one file.
    fn choose_instance(&self) -> bool {
        self.pick.is_some() || !self.vars.is_empty()
    }
}

/// What the operator adds to the files.
#[derive(Clone, Default)]
pub struct Options {
    pub releases: Vec<NamedRelease>,
    /// The command judges nothing, so a release that is not known does not stop it.
    pub needs_no_release: bool,
    pub site: Site,
    pub set: Vec<(String, String)>,
    pub nodes: Vec<NodesFlag>,
    pub users: BTreeMap<String, Vec<String>>,
    pub access: live::Access,
    pub forms: FormOptions,
    /// Which cluster is meant, of several that `capsched.toml` makes from one file.
    pub instance: Option<String>,
    pub projects: Projects,
}

#[derive(Debug)]
pub struct Input {
    /// The XML file or scenario, as the operator would name it.
    pub name: String,
    pub instance: Option<String>,
    pub settings: Settings,
    /// `None` when nobody said what the nodes are.
    pub nodes: Option<Nodes>,
    pub labels: Vec<NodeLabel>,
    pub users: BTreeMap<String, Vec<String>>,
    /// The form of the scheduler's file, and what it is laid over.
    pub form: Form,
    pub base: Option<String>,
    pub doubt: Option<Doubt>,
}

impl Input {
    pub fn read(path: &Path, options: &Options, stdin: &mut dyn Read) -> Result<Self, Unreadable> {
        ClusterSource::new(path, options, stdin)?.input()
    }

    /// Marks Hadoop's refusals of it, if they turn on a default that is not known.
    pub fn qualify(&self, refusals: &mut [Finding]) {
        if let Some(doubt) = &self.doubt {
            doubt.qualify(refusals);
        }
    }

    pub fn review<'a>(&'a self, policy: &'a Policy, selection: &'a Selection) -> Review<'a> {
        Review { settings: &self.settings, nodes: self.nodes.as_ref(), users: &self.users, policy, selection }
    }
}
