//! From a path and the options to an [`Input`]: which files count, and which layer wins.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::files::{self, ConfDirectory};
use super::{Input, Options, Project, Projects, SCHEDULER_FILE, SET_FLAG, SITE_FILE, STDIN, Site, TYPES_FILE};
use crate::cluster::{Nodes, Scenario};
use crate::hadoop::PREFIX;
use crate::settings::{Builder, File, Layer, Settings, Unreadable};

/// An input whose scheduler file is still bytes, so that it can be judged again with edits.
pub struct Opened<'a> {
    pub config: File,
    /// `None` for standard input.
    pub config_path: Option<PathBuf>,
    pub project: Project,
    pub(super) name: String,
    pub(super) scenario: Option<(Scenario, String)>,
    site: Option<PathBuf>,
    options: &'a Options,
}

impl<'a> Opened<'a> {
    /// Opens an XML file, a conf directory or a scenario; `-` stands for `stdin`.
    pub fn new(
        path: &Path,
        options: &'a Options,
        projects: &mut Projects,
        stdin: &mut dyn Read,
    ) -> Result<Self, Unreadable> {
        let path = &if path.is_dir() { files::join(path, SCHEDULER_FILE) } else { path.to_owned() };
        let is_stdin = path == Path::new("-");
        let file = if is_stdin { files::read_all(STDIN, stdin)? } else { files::read(path)? };
        let (name, project) = (file.name.clone(), projects.of(path)?);
        let (config, config_path, scenario, usual_site) = if is_scenario(path, &file) {
            let text = encoding_rs::UTF_8.decode(&file.bytes).0.into_owned();
            let scenario = Scenario::parse(&text).map_err(|fault| Unreadable(fault.in_file(&name)))?;
            let beside = |name: &String| files::join(files::directory(path), name);
            let (config, site) = (beside(&scenario.config), scenario.site.as_ref().map(beside));
            (files::read(&config)?, Some(config), Some((scenario, text)), site.or(project.section.site.clone()))
        } else {
            let path = Some(path.clone()).filter(|_| !is_stdin);
            let site = path.as_ref().map(|path| path.with_file_name(SITE_FILE)).filter(|site| site.exists());
            (file, path, None, project.section.site.clone().or(site))
        };
        let site = match &options.site {
            Site::Usual => usual_site,
            Site::File(path) if path.is_dir() => Some(path.join(SITE_FILE)),
            Site::File(path) => Some(path.clone()),
            Site::None => None,
        };
        Ok(Self { config, config_path, project, name, scenario, site, options })
    }

    /// The same scenario and options with another configuration. A `yarn-site.xml` that stands beside the file gives
    /// way to the one beside the other.
    pub fn with_config(self, path: &Path) -> Result<Self, Unreadable> {
        let path = if path.is_dir() { files::join(path, SCHEDULER_FILE) } else { path.to_owned() };
        let config = files::read(&path)?;
        if is_scenario(&path, &config) {
            return Err(Unreadable(format!(
                "{} is a scenario; name an XML file or a conf directory here",
                config.name
            )));
        }
        let is_beside =
            |site: &PathBuf| Some(site) == self.config_path.as_ref().map(|own| own.with_file_name(SITE_FILE)).as_ref();
        let is_found =
            matches!(self.options.site, Site::Usual) && self.site.as_ref().map_or(!self.is_scenario(), is_beside);
        let site = Some(path.with_file_name(SITE_FILE)).filter(|site| is_found && site.exists()).or(self.site);
        let name = if self.scenario.is_some() { self.name } else { config.name.clone() };
        Ok(Self { config, config_path: Some(path), site, name, ..self })
    }

    pub fn is_scenario(&self) -> bool {
        self.scenario.is_some()
    }

    pub fn input(&self) -> Result<Input, Unreadable> {
        self.input_with(&self.config.bytes)
    }

    /// As it would be if the scheduler's file held `bytes`.
    pub fn input_with(&self, bytes: &[u8]) -> Result<Input, Unreadable> {
        let config = File { name: self.config.name.clone(), bytes: bytes.to_vec() };
        let settings = self.settings(&config, self.config_path.as_deref(), &[])?;
        let scenario =
            self.scenario.as_ref().map(|(it, _)| (Some(it.nodes.clone()), it.labels.clone(), it.users.clone()));
        let (mut nodes, labels, mut users) = scenario.unwrap_or_default();
        let given =
            if self.options.nodes.is_empty() && nodes.is_none() { &self.project.nodes } else { &self.options.nodes };
        if !given.is_empty() && settings.faults.is_empty() {
            let groups = given.iter().map(|flag| flag.group(&settings)).collect::<Result<_, _>>();
            nodes = Some(groups.and_then(Nodes::new).map_err(Unreadable)?);
        }
        users.extend(self.options.users.clone());
        Ok(Input { name: self.name.clone(), settings, nodes, labels, users })
    }

    /// Lays the site's files, the scheduler's and the overrides on one another. `more` are further overrides.
    pub(super) fn settings(
        &self,
        config: &File,
        path: Option<&Path>,
        more: &[(String, String)],
    ) -> Result<Settings, Unreadable> {
        let mut builder = Builder::default();
        let full = |key: &str| if key.starts_with("root.") { [PREFIX, key].concat() } else { key.to_owned() };
        let source = builder.source(&self.project.file.to_string_lossy(), &self.project.text, true);
        for (key, value) in &self.project.section.set {
            let span = source.span(value.span());
            builder.set(Layer::Scenario, (&full(key), span), (value.get_ref(), span));
        }
        if let Some((scenario, text)) = &self.scenario {
            let source = builder.source(&self.name, text, true);
            for (key, value, place) in &scenario.set {
                let span = source.span(place.clone());
                builder.set(Layer::Scenario, (key, span), (value, span));
            }
        }
        if let Some(site) = &self.site {
            builder.site(&files::read(site)?, &ConfDirectory::of(site))?;
        }
        let mut types =
            [&self.site, &self.config_path].into_iter().flatten().map(|path| path.with_file_name(TYPES_FILE));
        if let Some(types) = types.find(|types| types.exists() && !matches!(self.options.site, Site::None)) {
            builder.resource_types(&files::read(&types)?, &ConfDirectory::of(&types))?;
        }
        for (key, value) in self.options.set.iter().chain(more) {
            let source = builder.source(SET_FLAG, &format!("{key}={value}"), false);
            let spans = [0..key.len(), key.len() + 1..key.len() + 1 + value.len()].map(|place| source.span(place));
            builder.set(Layer::Override, (&full(key), spans[0]), (value, spans[1]));
        }
        builder.finish(config, &ConfDirectory::of(path.unwrap_or(Path::new(""))))
    }
}

pub(super) fn has_scenario_ending(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["json", "yaml", "yml"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// By its ending, or where it has none of the usual ones, by a first line that only JSON or a scenario has.
fn is_scenario(path: &Path, file: &File) -> bool {
    match path.extension().map(|extension| extension.to_ascii_lowercase()) {
        _ if has_scenario_ending(path) => true,
        Some(extension) if extension == "xml" => false,
        _ => {
            let (text, ..) = encoding_rs::UTF_8.decode(&file.bytes);
            let first = text
                .lines()
                .map(str::trim)
                .find(|line| !line.is_empty() && !["#", "//", "```"].iter().any(|remark| line.starts_with(remark)))
                .unwrap_or("");
            let is_json = first.strip_prefix('{').is_some_and(|rest| !rest.starts_with(['{', '%', '#']));
            is_json
                || first == "---"
                || first.split_once(':').is_some_and(|(key, _)| key.chars().all(|c| c.is_ascii_lowercase()))
        }
    }
}
