//! What a file holds, where nobody has said.

use std::path::Path;

use super::test_files::is_scenario;
use super::{ClusterSource, Options, SCHEDULER_FILE, SITE_FILE, files, live, paths};
use crate::forms::Form;
use crate::hadoop::{PREFIX, keys};
use crate::settings::{Settings, View, template_marker};

/// Files with other endings are source code, prose or data, however often they name the scheduler's keys.
const SETTINGS_ENDINGS: [&str; 20] = [
    "",
    "xml",
    "json",
    "yaml",
    "yml",
    "properties",
    "env",
    "conf",
    "cfg",
    "ini",
    "txt",
    "sls",
    "j2",
    "jinja",
    "jinja2",
    "erb",
    "template",
    "tmpl",
    "tpl",
    "tf",
];

pub enum Holding {
    /// A cluster's queues.
    Queues,
    /// A Jinja template of them, which needs its variables.
    Template,
    /// Some of the scheduler's settings, and why they do not make a cluster.
    Doubtful(String),
    Nothing,
}

/// A quick look, after which most files are out of the question.
fn text_that_may_hold_settings(path: &Path) -> Option<String> {
    let text = (paths::has_ending(path, &SETTINGS_ENDINGS) && files::is_file(path)).then(|| files::peek(path))??;
    let has_tenants = ["tenants:", "\"tenants\""].iter().any(|key| text.contains(key)) && text.contains("capacity");
    (text.contains(PREFIX) || has_tenants).then_some(text)
}

pub fn may_hold_settings(path: &Path) -> bool {
    text_that_may_hold_settings(path).is_some()
}

/// Whether a path is a command's configuration, where it could also be one more file of recorded work.
pub fn stands_for_settings(path: &Path, options: &Options) -> bool {
    // A path that is not there is a URL, a Git revision or standard input. A pipe is there, and can be read only once.
    if !path.is_file() {
        return path.is_dir() || !path.exists();
    }
    match Holding::of(path, options) {
        Holding::Queues | Holding::Template => true,
        Holding::Doubtful(_) if paths::has_ending(path, &["xml"]) => true,
        _ if path.ends_with(SITE_FILE) || options.projects.is_cluster(path).unwrap_or(false) => true,
        _ => !live::is_cluster(path) && is_scenario(path),
    }
}

impl Holding {
    pub fn of(path: &Path, options: &Options) -> Self {
        let Some(text) = text_that_may_hold_settings(path) else { return Self::Nothing };
        let is_site = path.ends_with(SITE_FILE);
        if live::is_cluster(path) || is_site && path.with_file_name(SCHEDULER_FILE).exists() {
            return Self::Nothing;
        }
        let is_template = template_marker(&text).is_some_and(|(_, language)| language.may_be_jinja());
        let source = ClusterSource::on_disk(path, options);
        let input = match source.and_then(|source| Ok((!source.is_scenario()).then_some(source.input()?))) {
            Ok(Some(input)) => input,
            Err(_) if is_template => return Self::Template,
            Err(error) if text.contains(PREFIX) && !is_scenario(path) => return Self::Doubtful(error.to_string()),
            Ok(None) | Err(_) => return Self::Nothing,
        };
        let settings = &input.settings;
        let queues = keys::QUEUES.on("root");
        let lists_queues = settings.find(View::Scheduler, &queues).is_some() && text.contains(&queues);
        if is_template && (text.contains("{%") && input.form == Form::Xml || has_template_values(settings)) {
            Self::Template
        } else if lists_queues || matches!(input.form, Form::Emr | Form::Dataproc | Form::Tenants) {
            Self::Queues
        } else if is_site {
            Self::Nothing
        } else {
            let why = settings.faults.first().map_or("it does not list root's queues", |fault| &fault.message);
            Self::Doubtful(why.to_owned())
        }
    }
}

pub fn has_template_values(settings: &Settings) -> bool {
    settings
        .under(PREFIX)
        .filter_map(|(id, _)| settings[id].value.as_deref())
        .any(|value| template_marker(value).is_some())
}
