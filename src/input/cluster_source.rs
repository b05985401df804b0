//! An input whose scheduler file has been found and read, with all that is said of its cluster.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::checkout::Checkout;
use super::converted::{FormReader, Kept};
use super::defaults::Laid;
use super::resolve::{SiteFile, SiteOf, Statement, Statements};
use super::scenario_file::{ScenarioFile, config_at, refreshed_files};
use super::{Options, Project, Revision, SCHEDULER_FILE, SITE_FILE, STDIN, files, groups, live, paths};
use crate::cluster::{Given, Nodes, Unseen};
use crate::diagnostic::words;
use crate::error::{DistributionError, FileError, ScenarioError, Unreadable};
use crate::forms::deployment::StatedRelease;
use crate::forms::{self, Content, Form, Reading};
use crate::hadoop::{NamedRelease, Release, keys};
use crate::settings::File;

/// Its scheduler file is still bytes, so that it can be judged again with edits.
#[derive(Clone)]
pub struct ClusterSource<'a> {
    pub config: File,
    /// `None` for standard input, and where a scenario or the site holds the settings.
    pub(super) config_path: Option<PathBuf>,
    /// The operator's own file, where `config` only stands for it.
    pub kept: Option<Arc<Kept>>,
    /// The defaults that `config` and the site are laid over.
    pub(super) laid: Option<Laid>,
    pub(super) checkout: Checkout,
    pub project: Project,
    pub(super) name: String,
    pub(super) scenario: Option<Rc<ScenarioFile>>,
    pub(super) said: Statements,
    pub options: &'a Options,
    /// A running cluster's values, where they are not the file's.
    pub(super) drift: Vec<(String, String)>,
    pub site_edit: super::site_edit::SiteEdit,
    /// Its settings were worked out from a ResourceManager's replies, which do not show the mappings.
    pub hides_mappings: bool,
}

/// The scheduler's file as XML, and the operator's file if that is another.
type Converted = (File, Option<Arc<Kept>>);

impl<'a> ClusterSource<'a> {
    /// Opens settings in any form, a conf directory or a scenario, on disk or as `REV:path`; `-` stands for `stdin`.
    pub fn new(path: &Path, options: &'a Options, stdin: &mut dyn Read) -> Result<Self, Unreadable> {
        if let Some(report) = live::report(path, &options.access, None)? {
            return Self::of_scenario(live::scenario(&report, None, None)?, options);
        }
        match Revision::named_in(path)? {
            Some((revision, path)) => Self::in_revision(revision, &path, options),
            None if path == Path::new("-") => {
                Self::of(files::read_all(STDIN, stdin)?, path, Checkout::default(), options)
            }
            None => Self::on_disk(path, options),
        }
    }

    pub fn on_disk(path: &Path, options: &'a Options) -> Result<Self, Unreadable> {
        Self::in_checkout(Checkout::default(), path, options)
    }

    pub fn in_revision(revision: Revision, path: &Path, options: &'a Options) -> Result<Self, Unreadable> {
        Self::in_checkout(Checkout(Some(revision)), path, options)
    }

    /// The file at `path`, as the temporary `copy` has it.
    pub fn of_copy(name: &str, path: &Path, copy: &Path, options: &'a Options) -> Result<Self, Unreadable> {
        Self::of(File { name: name.to_owned(), ..files::read(copy)? }, path, Checkout::default(), options)
    }

    fn in_checkout(checkout: Checkout, path: &Path, options: &'a Options) -> Result<Self, Unreadable> {
        let path = &options.projects.file_at(path, &checkout)?;
        match path.with_file_name(SCHEDULER_FILE) {
            _ if !path.ends_with(SITE_FILE) => Self::of(checkout.read(path)?, path, checkout, options),
            scheduler if checkout.has_file(&scheduler) => {
                Self::of(checkout.read(&scheduler)?, &scheduler, checkout, options)
            }
            // Hadoop needs no scheduler's file where the site has the queues.
            _ => {
                let empty = checkout.read(path)?.with(b"<configuration/>");
                let project = options.projects.of_cluster(path, None, options.instance.as_deref(), &checkout)?;
                let mut source = Self::assemble((empty, None), None, project, checkout.clone(), options)?;
                source.said.in_document = Some(SiteFile::At(path.clone(), checkout));
                Ok(source)
            }
        }
    }

    fn of(file: File, path: &Path, checkout: Checkout, options: &'a Options) -> Result<Self, Unreadable> {
        let project = options.projects.of_cluster(path, None, options.instance.as_deref(), &checkout)?;
        let name = file.name.clone();
        let reader = FormReader::new(options, &project, &checkout)?;
        let converted = match forms::read(&file, &reader.reading)? {
            Content::Scenario(document, text) => {
                return Self::of_scenario(ScenarioFile::read(document, &text, path, &checkout)?, options);
            }
            content => reader.config(file, content, path)?,
        };
        let path = Some(path.to_owned()).filter(|path| path != Path::new("-"));
        Self { name, ..Self::assemble(converted, path, project, checkout, options)? }.over_defaults()
    }

    pub fn of_scenario(file: Rc<ScenarioFile>, options: &'a Options) -> Result<Self, Unreadable> {
        let checkout = file.checkout.clone();
        let instance = options.instance.as_deref();
        let source = match &file.scenario.config {
            Given::Path(name) => {
                let path = config_at(&file.path, name, &checkout, &options.projects)?;
                let project = options.projects.of_cluster(&path, Some(&file.path), instance, &checkout)?;
                Self::assemble(
                    Self::settings_at(&path, &checkout, options, &project)?,
                    Some(path),
                    project,
                    checkout,
                    options,
                )?
            }
            Given::Inline(xml) => {
                // A running cluster has nothing to do with the repository that one happens to stand in.
                let project = if file.is_made_up() {
                    Project::default()
                } else {
                    options.projects.of_cluster(&file.path, None, instance, &checkout)?
                };
                Self::assemble((xml.clone(), None), None, project, checkout, options)?
            }
        };
        let hides_mappings = file.scenario.unseen.as_ref().is_some_and(|all| all.contains(&Unseen::Mappings));
        Self { hides_mappings, ..source.with_scenario(&file, SiteOf::Scenario) }.over_defaults()
    }

    /// Gathers what each source says, for the resolver.
    fn assemble(
        (config, kept): Converted,
        config_path: Option<PathBuf>,
        project: Project,
        checkout: Checkout,
        options: &'a Options,
    ) -> Result<Self, Unreadable> {
        let users = match &project.section.groups_file {
            // Where a revision lacks the file, the groups were not written down yet.
            Some(path) if checkout.0.is_none() || checkout.has_file(path) => groups::parse(&checkout.companion(path)?)?,
            _ => Vec::new(),
        };
        let beside = config_path.as_ref().filter(|_| has_neighbours(&kept)).map(|path| path.with_file_name(SITE_FILE));
        let beside = beside.into_iter().chain(project.site_of_variants.clone()).find(|site| checkout.has_file(site));
        let in_document = kept.as_ref().filter(|kept| !kept.site.is_empty());
        let is_whole = |form| matches!(form, Form::Configmap | Form::Env);
        let stated = kept.as_ref().and_then(|kept| kept.deployment.release.as_ref());
        let said = Statements {
            flags: Statement::of_flags(options),
            in_document: in_document.map(|it| SiteFile::Inline { files: it.site.clone(), is_whole: is_whole(it.form) }),
            stated_release: stated.map(|stated| stated.named()),
            project: project.exists().then(|| Statement::of_project(&project, users.into_iter().collect(), &checkout)),
            beside: beside.map(|site| SiteFile::At(site, checkout.clone())),
            ..Statements::default()
        };
        let name = config.name.clone();
        let drift = Vec::new();
        Ok(Self {
            config,
            config_path,
            kept,
            laid: None,
            checkout,
            project,
            name,
            scenario: None,
            said,
            options,
            drift,
            site_edit: Default::default(),
            hides_mappings: false,
        })
    }

    /// A file of settings that a scenario or a flag names.
    fn settings_at(
        path: &Path,
        checkout: &Checkout,
        options: &Options,
        project: &Project,
    ) -> Result<Converted, Unreadable> {
        let file = checkout.read(path)?;
        let reader = FormReader::new(options, project, checkout)?;
        let content = forms::read(&file, &reader.for_others())?;
        reader.config(file, content, path)
    }

    /// The scheduler's file that the same cluster would make of the settings at `path`.
    pub(super) fn config_of(&self, path: &Path, checkout: &Checkout) -> Result<File, Unreadable> {
        let (config, kept) = Self::settings_at(path, checkout, self.options, &self.project)?;
        let other = Self { config, kept, config_path: Some(path.to_owned()), laid: None, ..self.clone() };
        Ok(other.over_defaults()?.config)
    }

    /// The same file on a scenario's nodes, with its users and events.
    pub fn with_scenario(self, scenario: &Rc<ScenarioFile>, site_of: SiteOf) -> Self {
        let said = self.said.with_scenario(scenario.statement(), site_of);
        Self { name: scenario.name.clone(), scenario: Some(scenario.clone()), said, ..self }
    }

    /// On nodes that a recording has told of.
    pub fn with_nodes(mut self, nodes: Nodes) -> Self {
        self.said.flags.nodes = Some(super::resolve::NodeList::Listed(nodes));
        self
    }

    pub fn with_drift(self, drift: Vec<(String, String)>) -> Self {
        Self { drift, ..self }
    }

    /// As if the cluster had no configuration store. A store judges a change as a refresh judges a file.
    pub fn without_store(&self) -> Self {
        self.clone().with_drift(vec![(keys::STORE.name.to_owned(), "file".to_owned())])
    }

    /// The same scenario and cluster with another configuration. A `yarn-site.xml` that stands beside the file gives way
    /// to the one beside the other.
    pub fn with_config(self, path: &Path) -> Result<Self, Unreadable> {
        let (checkout, path) = Revision::named_in(path)?
            .map_or((Checkout::default(), path.to_owned()), |(it, path)| (Checkout(Some(it)), path));
        let path = self.options.projects.file_at(&path, &checkout)?;
        let converted = Self::settings_at(&path, &checkout, self.options, &self.project)?;
        let mut other = Self::assemble(converted, Some(path), self.project.clone(), checkout, self.options)?;
        let own_beside = self.config_path.map(|own| own.with_file_name(SITE_FILE));
        let site = self.said.resolve().site;
        let is_beside = matches!(&site, Some(SiteFile::At(site, _)) if Some(site) == own_beside.as_ref());
        let site_of = if is_beside || other.said.in_document.is_some() { SiteOf::File } else { SiteOf::Scenario };
        other.said.stand_in = site;
        if let Some(scenario) = &self.scenario {
            other = other.with_scenario(scenario, site_of);
        }
        Self { hides_mappings: self.hides_mappings, ..other }.over_defaults()
    }

    /// The old and the new side of one cluster, which have one `capsched.toml`. A side that is on its own, such as a
    /// copy in another directory or standard input, has the other's site too.
    pub fn as_sides([mut old, mut new]: [Self; 2]) -> [Self; 2] {
        let are_on_disk = old.checkout.0.is_none() && new.checkout.0.is_none();
        [old.said, new.said] = Statements::of_sides([old.said, new.said], are_on_disk);
        if !new.project.exists() {
            new.project = old.project.clone();
        } else if old.checkout.0.is_none() || !old.project.exists() {
            old.project = new.project.clone();
        }
        [old.over_doubts_of(&new), new]
    }

    /// The site that it has only from the other side.
    pub fn borrowed_site(&self) -> Option<PathBuf> {
        let own = Statements { stand_in: None, ..self.said.clone() }.resolve().site;
        match (own, &self.said.stand_in) {
            (None, Some(SiteFile::At(path, _))) => Some(path.clone()),
            _ => None,
        }
    }

    /// The scheduler's file, whichever scenario runs on it.
    pub fn cluster_name(&self) -> PathBuf {
        let file = self.project.variants.first().or(self.config_path.as_ref());
        paths::real(file.map_or(Path::new(&self.name), PathBuf::as_path))
    }

    /// Empty where nobody has named one, unless a release that the cluster may run would refuse it.
    pub fn releases(&self) -> Vec<NamedRelease> {
        let mut named = self.said.resolve().releases;
        let supposed = self.laid.as_ref().and_then(|laid| laid.supposed).filter(|_| named.is_empty());
        named.extend(supposed.and_then(|distribution| distribution.name.parse().ok()));
        named
    }

    /// Its release is the one that a document names.
    pub fn follows_document(&self) -> bool {
        self.said.follows_document()
    }

    pub(super) fn stated_release(&self) -> Option<&StatedRelease> {
        self.kept.as_ref()?.deployment.release.as_ref()
    }

    /// A vendor's release that is not in the table is never judged as the Apache release whose numbers it has.
    pub(super) fn refuse_unlisted_releases(&self) -> Result<(), Unreadable> {
        for NamedRelease { name, .. } in self.releases().iter().filter(|_| !self.options.needs_no_release) {
            let in_project = self.project.releases.iter().any(|named| named.name == *name);
            let place = match self.stated_release().filter(|stated| stated.name == *name) {
                Some(stated) => stated.place.clone(),
                None if in_project => self.project.file.display().to_string(),
                None => self.name.clone(),
            };
            DistributionError::unless_listed(name, Some(&place))?;
        }
        Ok(())
    }

    fn remark_on_stated_release(&self) -> Option<String> {
        let stated = self.stated_release()?;
        let judged = self.releases();
        let is_stated = |named: &NamedRelease| stated.name.parse().is_ok_and(|own: Release| own == named.release);
        let names = words::list(judged.iter().map(|named| &named.name), "and");
        let is_judged = judged.iter().any(|named| named.name == stated.name || is_stated(named));
        (!is_judged).then(|| format!("{} names {}, but it is judged as {names}", stated.place, stated.name))
    }

    pub fn scenario_nodes(&self) -> Option<Nodes> {
        Some(self.scenario.as_ref()?.scenario.nodes.clone().unwrap_or_default())
    }

    pub(super) fn refreshed_files(&self) -> Vec<PathBuf> {
        self.scenario.as_ref().map_or(Vec::new(), |file| refreshed_files(&file.path, &file.scenario.document))
    }

    pub fn is_scenario(&self) -> bool {
        self.scenario.is_some()
    }

    /// Its scenario was made from a running cluster, or from a message of one.
    pub fn is_snapshot(&self) -> bool {
        self.scenario.as_ref().is_some_and(|file| file.is_snapshot())
    }

    /// The address of the ResourceManager whose replies it runs on.
    pub fn url(&self) -> Option<&str> {
        self.scenario.as_ref().map(|file| file.name.as_str()).filter(|name| live::is_url(Path::new(name)))
    }

    /// The remarks that its scenario wants repeated.
    pub fn unknown(&self) -> &[String] {
        self.scenario.as_ref().map_or(&[], |file| &file.scenario.unknown)
    }

    /// What was assumed in reading it.
    pub fn remarks(&self) -> Vec<String> {
        let Project { instances, instance, .. } = &self.project;
        let taken =
            instances.last().filter(|_| instance.is_none() && !self.options.forms.choose_instance()).map(|last| {
                let name = &self.config.name;
                let clusters = words::count(instances.len(), "cluster");
                format!("{name} makes {clusters}, and is read for {last}; --vars or --pick gives another")
            });
        let own = self.kept.iter().flat_map(|kept| &kept.remarks).cloned();
        own.chain(self.remark_on_stated_release()).chain(self.remarks_on_defaults()).chain(taken).collect()
    }

    /// After its file has been written.
    pub fn reopen(&self) -> Result<Self, Unreadable> {
        Self::on_disk(self.scenario.as_ref().map_or(self.writable_path()?, |scenario| &scenario.path), self.options)
    }

    pub fn writable_path(&self) -> Result<&Path, Unreadable> {
        let path = self.config_path.as_deref().filter(|_| self.checkout.0.is_none());
        path.ok_or_else(|| FileError::NotWritable { name: self.config.name.clone() }.into())
    }
}

/// Whether the files beside it are read. Those beside a Jinja template are most likely templates too, so they are not.
pub(super) fn has_neighbours(kept: &Option<Arc<Kept>>) -> bool {
    kept.as_ref().is_none_or(|kept| kept.form != Form::Jinja)
}

/// A scenario without the configuration that it names, or a snapshot of a running cluster.
pub fn read_scenario(path: &Path, options: &Options, stdin: &mut dyn Read) -> Result<Rc<ScenarioFile>, Unreadable> {
    if let Some(report) = live::report(path, &options.access, None)? {
        return live::scenario(&report, None, None);
    }
    let file = files::read_named(path, stdin)?;
    match forms::read(&file, &Reading::default())? {
        Content::Scenario(document, text) => ScenarioFile::read(document, &text, path, &Checkout::default()),
        _ => Err(ScenarioError::NotAScenario { file: file.name }.into()),
    }
}
