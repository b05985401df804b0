//! From a path and the options to an [`Input`]: which files count, and which layer wins.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::converted::{Kept, Reader};
use super::files::{self, Checkout};
use super::live;
use super::scenario_file::ScenarioFile;
use super::{
    Input, Options, Project, Projects, Revision, SCHEDULER_FILE, SET_FLAG, SITE_FILE, STDIN, Site, TYPES_FILE,
};
use crate::cluster::rest::HIDES_MAPPINGS;
use crate::cluster::{Given, Nodes};
use crate::forms::{self, Content, Form};
use crate::hadoop::full_key;
use crate::settings::{Builder, File, Layer, Settings, Unreadable};

/// An input whose scheduler file is still bytes, so that it can be judged again with edits.
#[derive(Clone)]
pub struct Opened<'a> {
    pub config: File,
    /// `None` for standard input, and where a scenario holds the settings itself.
    pub(super) config_path: Option<PathBuf>,
    pub project: Project,
    pub(super) name: String,
    pub(super) scenario: Option<Rc<ScenarioFile>>,
    /// The operator's own file, where `config` only stands for it.
    pub kept: Option<Arc<Kept>>,
    pub(super) checkout: Checkout,
    site: Option<SiteFile>,
    pub options: &'a Options,
    /// A running cluster's values, where they are not the file's.
    drift: Vec<(String, String)>,
    /// Its settings were worked out from a ResourceManager's replies, which do not show the mappings.
    pub hides_mappings: bool,
}

#[derive(Clone)]
pub(super) enum SiteFile {
    At(PathBuf, Checkout),
    /// A scenario, or a document in another form, holds the settings itself.
    Inline(Vec<File>),
}

impl Site {
    fn or(&self, usual: Option<SiteFile>) -> Option<SiteFile> {
        match self {
            Self::Usual => usual,
            Self::File(path) if path.is_dir() => Some(SiteFile::At(path.join(SITE_FILE), Checkout::default())),
            Self::File(path) => Some(SiteFile::At(path.clone(), Checkout::default())),
            Self::None => None,
        }
    }
}

fn own_site(kept: &Option<Arc<Kept>>) -> Option<SiteFile> {
    kept.as_ref().filter(|kept| !kept.site.is_empty()).map(|kept| SiteFile::Inline(kept.site.clone()))
}

/// What lies beside a template is most likely one too.
fn has_neighbours(kept: &Option<Arc<Kept>>) -> bool {
    kept.as_ref().is_none_or(|kept| kept.form != Form::Jinja)
}

impl SiteFile {
    fn place(&self) -> Option<(&PathBuf, &Checkout)> {
        if let Self::At(path, checkout) = self { Some((path, checkout)) } else { None }
    }
}

impl<'a> Opened<'a> {
    /// Opens settings in any form, a conf directory or a scenario, on disk or as `REV:path`; `-` stands for `stdin`.
    pub fn new(
        path: &Path,
        options: &'a Options,
        projects: &mut Projects,
        stdin: &mut dyn Read,
    ) -> Result<Self, Unreadable> {
        if let Some(report) = live::report(path, &options.access, None)? {
            return Self::of_scenario(live::scenario(&report, None, None)?, options, projects);
        }
        match Revision::named_in(path)? {
            Some((revision, path)) => Self::in_revision(revision, &path, options, projects),
            None if path == Path::new("-") => {
                Self::of(files::read_all(STDIN, stdin)?, path, Checkout::default(), options, projects)
            }
            None => Self::in_checkout(Checkout::default(), path, options, projects),
        }
    }

    pub fn in_revision(
        revision: Revision,
        path: &Path,
        options: &'a Options,
        projects: &mut Projects,
    ) -> Result<Self, Unreadable> {
        Self::in_checkout(Checkout(Some(revision)), path, options, projects)
    }

    /// The file at `path`, as the temporary `copy` has it.
    pub fn of_copy(
        name: &str,
        [path, copy]: [&Path; 2],
        options: &'a Options,
        projects: &mut Projects,
    ) -> Result<Self, Unreadable> {
        Self::of(File { name: name.to_owned(), ..files::read(copy)? }, path, Checkout::default(), options, projects)
    }

    fn in_checkout(
        checkout: Checkout,
        path: &Path,
        options: &'a Options,
        projects: &mut Projects,
    ) -> Result<Self, Unreadable> {
        let path = &if checkout.is_dir(path)? { files::join(path, SCHEDULER_FILE) } else { path.to_owned() };
        Self::of(checkout.read(path)?, path, checkout, options, projects)
    }

    fn of(
        file: File,
        path: &Path,
        checkout: Checkout,
        options: &'a Options,
        projects: &mut Projects,
    ) -> Result<Self, Unreadable> {
        let (name, project) = (file.name.clone(), projects.of(path)?);
        let reader = Reader::new(options, &project, &checkout)?;
        let (config, kept) = match forms::read(&file, &reader.reading)? {
            Content::Scenario(document, text) => {
                return Self::of_scenario(ScenarioFile::read(document, &text, path, &checkout)?, options, projects);
            }
            content => reader.config(file, content, path)?,
        };
        let config_path = Some(path.to_owned()).filter(|path| path != Path::new("-"));
        let beside = config_path.as_ref().map(|path| path.with_file_name(SITE_FILE));
        let beside = beside.filter(|site| has_neighbours(&kept) && !matches!(checkout.find(site), Ok(None)));
        let named = project.section.site.clone().or(beside).map(|site| SiteFile::At(site, checkout.clone()));
        let site = options.site.or(own_site(&kept).or(named));
        Ok(Self {
            config,
            kept,
            config_path,
            project,
            name,
            scenario: None,
            checkout,
            site,
            options,
            drift: Vec::new(),
            hides_mappings: false,
        })
    }

    /// A file of settings that a scenario or a flag names.
    pub(super) fn settings_at(
        path: &Path,
        checkout: &Checkout,
        options: &Options,
        project: &Project,
    ) -> Result<(File, Option<Arc<Kept>>), Unreadable> {
        let (file, reader) = (checkout.read(path)?, Reader::new(options, project, checkout)?);
        let content = forms::read(&file, &reader.for_others())?;
        reader.config(file, content, path)
    }

    pub fn of_scenario(
        file: Rc<ScenarioFile>,
        options: &'a Options,
        projects: &mut Projects,
    ) -> Result<Self, Unreadable> {
        let checkout = file.checkout.clone();
        // A running cluster has nothing to do with the repository that one happens to stand in.
        let project = if file.path.as_os_str().is_empty() { Project::default() } else { projects.of(&file.path)? };
        let ((config, kept), config_path) = match &file.scenario.config {
            Given::Path(name) => {
                (Self::settings_at(&file.beside(name), &checkout, options, &project)?, Some(file.beside(name)))
            }
            Given::Inline(xml) => ((xml.clone(), None), None),
        };
        let named = project.section.site.clone().map(|site| SiteFile::At(site, checkout.clone()));
        let site = options.site.or(own_site(&kept).or(named));
        let mut opened = Self {
            config,
            kept,
            config_path,
            project,
            name: String::new(),
            scenario: None,
            checkout,
            site,
            options,
            drift: Vec::new(),
            hides_mappings: file.scenario.unknown.iter().any(|remark| remark.starts_with(HIDES_MAPPINGS)),
        };
        opened.run_on(&file);
        Ok(opened)
    }

    /// Takes the nodes, users, events, release and site settings from a scenario.
    pub fn run_on(&mut self, scenario: &Rc<ScenarioFile>) {
        if let (Site::Usual, Some(site)) = (&self.options.site, scenario.site()) {
            self.site = Some(site);
        }
        if let Some(release) = &scenario.scenario.release {
            self.project.releases = vec![release.clone()];
        }
        self.run_as(scenario);
    }

    /// Takes only the nodes and the events.
    pub fn run_as(&mut self, scenario: &Rc<ScenarioFile>) {
        (self.name, self.scenario) = (scenario.name.clone(), Some(scenario.clone()));
    }

    pub fn scenario_nodes(&self) -> Option<Nodes> {
        Some(self.scenario.as_ref()?.scenario.nodes.clone())
    }

    pub fn lay_over(&mut self, drift: Vec<(String, String)>) {
        self.drift = drift;
    }

    /// Its scenario was made from a running cluster, or from a message of one.
    pub fn is_snapshot(&self) -> bool {
        self.scenario
            .as_ref()
            .is_some_and(|file| file.path.as_os_str().is_empty() || file.scenario.document.get("unknown").is_some())
    }

    /// The address of the ResourceManager whose replies it runs on.
    pub fn url(&self) -> Option<&str> {
        self.scenario.as_ref().map(|file| file.name.as_str()).filter(|name| live::is_url(Path::new(name)))
    }

    /// What a snapshot could not learn.
    pub fn unknown(&self) -> &[String] {
        self.scenario.as_ref().map_or(&[], |file| &file.scenario.unknown)
    }

    /// As [`Self::run_on`], but a site file of its own stays.
    pub fn run_beside(&mut self, scenario: &Rc<ScenarioFile>) {
        let own = self.site.clone();
        self.run_on(scenario);
        self.site = own.or(self.site.take());
    }

    /// Two sides of one cluster have one `capsched.toml`. A side that is on its own, such as a copy in another
    /// directory or standard input, has the other's site too, and that is returned.
    pub fn borrow_from(&mut self, other: &mut Self) -> Option<PathBuf> {
        let named = |side: &Self| side.scenario.as_ref().and_then(|file| file.scenario.release.clone());
        let release = named(other).or_else(|| named(self));
        if other.project.text.is_empty() {
            other.project = self.project.clone();
        }
        release.into_iter().for_each(|release| other.project.releases = vec![release]);
        self.project = other.project.clone();
        let are_on_disk = self.checkout.0.is_none() && other.checkout.0.is_none();
        let site = self.site.clone().xor(other.site.clone()).filter(|_| are_on_disk)?;
        (self.site, other.site) = (Some(site.clone()), Some(site.clone()));
        site.place().map(|(path, _)| path.clone())
    }

    /// After its file has been written.
    pub fn reopen(&self) -> Result<Self, Unreadable> {
        let path = self.scenario.as_ref().map_or(self.writable_path()?, |scenario| &scenario.path);
        Self::in_checkout(Checkout::default(), path, self.options, &mut Projects::default())
    }

    pub fn writable_path(&self) -> Result<&Path, Unreadable> {
        let path = self.config_path.as_deref().filter(|_| self.checkout.0.is_none());
        path.ok_or_else(|| Unreadable(format!("{} is not a file that can be written", self.config.name)))
    }

    /// The same scenario and options with another configuration. A `yarn-site.xml` that stands beside the file gives
    /// way to the one beside the other.
    pub fn with_config(self, path: &Path) -> Result<Self, Unreadable> {
        let (checkout, path) = Revision::named_in(path)?
            .map_or((Checkout::default(), path.to_owned()), |(it, path)| (Checkout(Some(it)), path));
        let path = if checkout.is_dir(&path)? { files::join(&path, SCHEDULER_FILE) } else { path };
        let (config, kept) = Self::settings_at(&path, &checkout, self.options, &self.project)?;
        let is_beside = |site: &SiteFile| {
            site.place()
                .zip(self.config_path.as_ref())
                .is_some_and(|((site, _), own)| *site == own.with_file_name(SITE_FILE))
        };
        let is_found =
            matches!(self.options.site, Site::Usual) && self.site.as_ref().map_or(!self.is_scenario(), is_beside);
        let site =
            Some(path.with_file_name(SITE_FILE)).filter(|site| is_found && !matches!(checkout.find(site), Ok(None)));
        let own = own_site(&kept).filter(|_| matches!(self.options.site, Site::Usual));
        let site = own.or(site.map(|site| SiteFile::At(site, checkout.clone()))).or(self.site);
        let name = if self.scenario.is_some() { self.name } else { config.name.clone() };
        Ok(Self { config, kept, config_path: Some(path), site, name, checkout, ..self })
    }

    /// What was assumed in reading it.
    pub fn remarks(&self) -> &[String] {
        self.kept.as_ref().map_or(&[], |kept| &kept.remarks)
    }

    pub fn is_scenario(&self) -> bool {
        self.scenario.is_some()
    }

    pub fn input(&self) -> Result<Input, Unreadable> {
        self.input_of(&self.config)
    }

    /// As it would be if the scheduler's file held `bytes`.
    pub fn input_with(&self, bytes: &[u8]) -> Result<Input, Unreadable> {
        self.input_of(&self.config.with(bytes))
    }

    /// Those of `--nodes`, or else of `capsched.toml`.
    pub fn nodes_without_scenario(&self, settings: &Settings) -> Result<Option<Nodes>, Unreadable> {
        let given = if self.options.nodes.is_empty() { &self.project.nodes } else { &self.options.nodes };
        if given.is_empty() || !settings.faults.is_empty() {
            return Ok(None);
        }
        let groups = given.iter().map(|flag| flag.group(settings)).collect::<Result<_, _>>();
        groups.and_then(Nodes::new).map(Some).map_err(Unreadable)
    }

    fn input_of(&self, config: &File) -> Result<Input, Unreadable> {
        let settings = self.settings(config, self.config_path.as_deref(), &[])?;
        let scenario = self
            .scenario
            .as_ref()
            .map(|file| &file.scenario)
            .map(|it| (Some(it.nodes.clone()), it.labels.clone(), it.users.clone()));
        let (mut nodes, labels, mut users) = scenario.unwrap_or_default();
        if nodes.is_none() || !self.options.nodes.is_empty() {
            nodes = self.nodes_without_scenario(&settings)?.or(nodes);
        }
        users.extend(self.options.users.clone());
        let (form, base) = self.kept.as_ref().map_or((Form::Xml, None), |kept| (kept.form, kept.base.clone()));
        Ok(Input { name: self.name.clone(), settings, nodes, labels, users, form, base })
    }

    /// Lays the site's files, the scheduler's and the overrides on one another. `more` are further overrides.
    pub(super) fn settings(
        &self,
        config: &File,
        path: Option<&Path>,
        more: &[(String, String)],
    ) -> Result<Settings, Unreadable> {
        let mut builder = Builder::default();
        let blank = builder.source("", "", true);
        let source = builder.source(&self.project.file.to_string_lossy(), &self.project.text, true);
        for (key, value) in &self.project.section.set {
            let span = source.span(value.span());
            builder.set(Layer::Scenario, (&full_key(key), span), (value.get_ref(), span));
        }
        if let Some(ScenarioFile { scenario, text, .. }) = self.scenario.as_deref() {
            let source = builder.source(&self.name, text, true);
            for (key, value, place) in &scenario.set {
                let span = source.span(place.clone());
                builder.set(Layer::Scenario, (key, span), (value, span));
            }
        }
        let mut has_whole_site = false;
        if let Some(SiteFile::Inline(files)) = &self.site {
            let is_scenarios = self.scenario.as_ref().is_some_and(|file| file.scenario.site.is_some());
            let is_embedded = self.kept.as_ref().is_some_and(|kept| kept.form == Form::Configmap);
            has_whole_site = if is_scenarios { !self.is_snapshot() } else { is_embedded };
            files.iter().try_for_each(|file| builder.site(file, &self.checkout.beside(Path::new(""))))?;
        } else if let Some(SiteFile::At(site, checkout)) = &self.site {
            // Where a revision lacks the site that `capsched.toml` names, it had none yet.
            let file = if checkout.0.is_some() { checkout.find(site)? } else { Some(files::read(site)?) };
            let reading = Reader::new(self.options, &self.project, checkout)?.for_others();
            let files = file.map(|file| forms::read_site(file, &reading)).transpose()?;
            has_whole_site = files.iter().flatten().any(|file| file.copied.is_none());
            files.iter().flatten().try_for_each(|file| builder.site(file, &checkout.beside(site)))?;
        }
        let homes =
            self.site.iter().filter_map(SiteFile::place).chain(
                self.config_path.iter().filter(|_| has_neighbours(&self.kept)).map(|path| (path, &self.checkout)),
            );
        for (home, checkout) in homes.filter(|_| !matches!(self.options.site, Site::None)) {
            if let Some(types) = checkout.find(&home.with_file_name(TYPES_FILE))? {
                builder.resource_types(&types, &checkout.beside(home))?;
                break;
            }
        }
        for (key, value) in &self.options.set {
            let source = builder.source(SET_FLAG, &format!("{key}={value}"), false);
            let spans = [0..key.len(), key.len() + 1..key.len() + 1 + value.len()].map(|place| source.span(place));
            builder.set(Layer::Override, (&full_key(key), spans[0]), (value, spans[1]));
        }
        // These have no source of their own, so that places in the files are the same with them as without.
        let nowhere = blank.span(0..0);
        self.drift
            .iter()
            .chain(more)
            .for_each(|(key, value)| builder.set(Layer::Override, (key, nowhere), (value, nowhere)));
        let mut settings = builder.finish(config, &self.checkout.beside(path.unwrap_or(Path::new(""))))?;
        settings.has_whole_site = has_whole_site;
        Ok(settings)
    }
}
