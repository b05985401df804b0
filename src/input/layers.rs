//! From a cluster's source to its settings: the site's files, the scheduler's and the overrides, laid on one another.

use std::path::Path;

use super::cluster_source::has_neighbours;
use super::converted::FormReader;
use super::resolve::{NodeList, SiteFile};
use super::scenario_file::ScenarioFile;
use super::{ClusterSource, Input, SET_FLAG, Site, TYPES_FILE, machines};
use crate::cluster::{Nodes, NodesFlag, NodesOption};
use crate::error::Unreadable;
use crate::forms::{self, Form};
use crate::hadoop::full_key;
use crate::settings::{Builder, File, Layer, Settings};

impl ClusterSource<'_> {
    pub fn input(&self) -> Result<Input, Unreadable> {
        self.input_of(&self.config)
    }

    /// As it would be if the scheduler's file held `bytes`.
    pub fn input_with(&self, bytes: &[u8]) -> Result<Input, Unreadable> {
        self.input_of(&self.config.with(bytes))
    }

    /// The same cluster on the nodes of `--to-nodes`, whatever else says which it has.
    pub fn on_nodes(mut self, flags: &[NodesFlag]) -> Self {
        if !flags.is_empty() {
            self.said.flags.nodes = Some(NodeList::Flags(flags.to_vec(), NodesOption::ToNodes));
        }
        self
    }

    /// Those of `--nodes`, or else of `capsched.toml`, or else of the document.
    pub fn nodes_without_scenario(&self, settings: &Settings) -> Result<Option<Nodes>, Unreadable> {
        self.nodes(self.said.resolve_without_scenario().nodes, settings)
    }

    fn nodes(&self, list: Option<NodeList>, settings: &Settings) -> Result<Option<Nodes>, Unreadable> {
        match list {
            Some(NodeList::Listed(nodes)) => Ok(Some(nodes)),
            Some(NodeList::Flags(flags, option)) if settings.faults.is_empty() => {
                let groups = flags.iter().map(|flag| flag.group(settings, option)).collect::<Result<_, _>>()?;
                Ok(Some(Nodes::new(groups)?))
            }
            Some(NodeList::Flags(..)) => Ok(None),
            None => {
                let workers = self.kept.as_ref().and_then(|kept| kept.deployment.workers.as_ref());
                workers.map_or(Ok(None), |workers| machines::nodes(workers, settings))
            }
        }
    }

    fn input_of(&self, config: &File) -> Result<Input, Unreadable> {
        self.refuse_unlisted_releases()?;
        let settings = self.settings(config, self.config_path.as_deref(), &[])?;
        let resolved = self.said.resolve();
        Ok(Input {
            name: self.name.clone(),
            instance: self.project.instance.clone(),
            // A scenario may begin without nodes, and add them later.
            nodes: self.nodes(resolved.nodes, &settings)?.or_else(|| self.scenario_nodes()),
            labels: self.scenario.as_ref().map_or(Vec::new(), |file| file.scenario.labels.clone()),
            users: resolved.users,
            settings,
            form: self.kept.as_ref().map_or(Form::Xml, |kept| kept.form),
            base: self.base_name(),
            doubt: self.laid.as_ref().and_then(|laid| laid.doubt.clone()),
        })
    }

    /// `more` are further overrides.
    pub(super) fn settings(
        &self,
        config: &File,
        path: Option<&Path>,
        more: &[(String, String)],
    ) -> Result<Settings, Unreadable> {
        let mut builder = Builder::default();
        let blank = builder.source("", "", true);
        for (text, set) in self.project.sets.iter().filter(|(_, set)| !set.is_empty()) {
            let source = builder.source(&self.project.file.to_string_lossy(), text.clone(), true);
            for (key, value) in set {
                let span = source.span(value.span());
                builder.set(Layer::Scenario, (&full_key(key), span), (value.get_ref(), span));
            }
        }
        if let Some(ScenarioFile { scenario, text, .. }) = self.scenario.as_deref() {
            let source = builder.source(&self.name, text.clone(), true);
            for (key, value, place) in &scenario.set {
                let span = source.span(place.clone());
                builder.set(Layer::Scenario, (key, span), (value, span));
            }
        }
        let has_whole_site = self.add_site(&mut builder)?;
        for (key, value) in &self.options.set {
            let source = builder.source(SET_FLAG, format!("{key}={value}"), false);
            let spans = [0..key.len(), key.len() + 1..key.len() + 1 + value.len()].map(|place| source.span(place));
            builder.set(Layer::Override, (&full_key(key), spans[0]), (value, spans[1]));
        }
        // These add no source, so the files' sources keep their numbers whether there are any or not.
        let nowhere = blank.span(0..0);
        for (key, value) in self.drift.iter().chain(&self.site_edit.overrides).chain(more) {
            builder.set(Layer::Override, (key, nowhere), (value, nowhere));
        }
        let mut settings = builder.finish(config, &self.checkout.beside(path.unwrap_or(Path::new(""))))?;
        settings.has_whole_site = has_whole_site;
        Ok(settings)
    }

    /// Adds `yarn-site.xml` and `resource-types.xml`. Says whether that is the whole site, or only some of its settings.
    fn add_site(&self, builder: &mut Builder) -> Result<bool, Unreadable> {
        let site = self.said.resolve().site;
        let (files, is_whole, home) = match &site {
            Some(SiteFile::Inline { files, is_whole }) => (files.clone(), *is_whole, None),
            Some(SiteFile::At(path, checkout)) => {
                // Where a revision lacks the site that `capsched.toml` names, it had none yet.
                let file = if checkout.0.is_some() { checkout.find(path)? } else { Some(checkout.read(path)?) };
                let file = self.site_edit.file_at(path).cloned().or(file);
                let reading = FormReader::new(self.options, &self.project, checkout)?.for_others();
                let files = file.map(|file| forms::read_site(file, &reading)).transpose()?.unwrap_or_default();
                let is_whole = files.iter().any(|file| file.copied.is_none());
                (files, is_whole, Some((path.as_path(), checkout)))
            }
            Some(SiteFile::None) | None => (Vec::new(), false, None),
        };
        let (path, checkout) = home.unwrap_or((Path::new(""), &self.checkout));
        for file in files.iter() {
            builder.site(file, &checkout.beside(path))?;
        }
        if let Some(laid) = self.laid.as_ref().filter(|_| !is_whole && !matches!(site, Some(SiteFile::None))) {
            let mut own = Vec::new();
            for file in &files {
                own.extend(Builder::default().finish(file, &checkout.beside(path))?.entries(Layer::Scheduler));
            }
            // These do not count as a site that was given, since they are only the few defaults that are known.
            if let Some(defaults) = laid.site_beneath(&own) {
                builder.resource_types(&defaults, &checkout.beside(path))?;
            }
        }
        let own = self.config_path.as_deref().filter(|_| has_neighbours(&self.kept)).map(|path| (path, &self.checkout));
        for (path, checkout) in home.into_iter().chain(own).filter(|_| !matches!(self.options.site, Site::None)) {
            if let Some(types) = checkout.find(&path.with_file_name(TYPES_FILE))? {
                builder.resource_types(&types, &checkout.beside(path))?;
                break;
            }
        }
        Ok(is_whole)
    }
}
