//! A scheduler's file in any form, as the XML that stands for it, and an edit of that XML as the operator's file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checkout::Checkout;
use super::{ClusterSource, Options, Over, Project, SCHEDULER_FILE, files, resolve, write};
use crate::error::{EditError, FormError, Unreadable};
use crate::forms::patch::{Layout, in_effect};
use crate::forms::{self, Content, Form, Reading, Variables, base};
use crate::settings::{Builder, Entry, File, Layer, Place, Settings, edit};

/// How the operator wants a file in another form to be read.
#[derive(Clone, Debug, Default)]
pub struct FormOptions {
    pub form: Option<Form>,
    pub pick: Option<String>,
    pub base: Option<PathBuf>,
    pub vars: Vec<PathBuf>,
}

impl FormOptions {
    pub(super) fn are_given(&self) -> bool {
        self.form.is_some() || self.base.is_some() || self.choose_instance()
    }

    /// They say which cluster is meant, of several that are made from one file.
    pub(super) fn choose_instance(&self) -> bool {
        self.pick.is_some() || !self.vars.is_empty()
    }
}

/// A file that is not read as the XML that it is.
pub struct Kept {
    pub form: Form,
    /// What it is laid over.
    pub base: Option<String>,
    pub remarks: Vec<String>,
    pub(super) site: Vec<File>,
    file: File,
    layout: Option<Layout>,
}

pub(super) struct FormReader<'a> {
    pub reading: Reading,
    base: Option<PathBuf>,
    checkout: &'a Checkout,
}

impl<'a> FormReader<'a> {
    pub fn new(options: &Options, project: &Project, checkout: &'a Checkout) -> Result<Self, Unreadable> {
        let FormOptions { form, pick, base, vars } = resolve::forms(&options.forms, project);
        let mut variables = None::<Variables>;
        for path in &vars {
            variables.get_or_insert_default().add(&checkout.companion(path)?)?;
        }
        Ok(Self { reading: Reading { form, pick, variables }, base, checkout })
    }

    /// For the files that go with the one named, whose form `--input-format` does not give.
    pub fn for_others(&self) -> Reading {
        Reading { form: None, pick: self.reading.pick.clone(), variables: self.reading.variables.clone() }
    }

    fn alone(&self, file: &File, path: &Path) -> Result<Settings, Unreadable> {
        Builder::default().finish(file, &self.checkout.beside(path))
    }

    fn base(&self, path: &Path) -> Result<(String, Vec<Entry>), Unreadable> {
        let path = &if path.is_dir() { files::join(path, SCHEDULER_FILE) } else { path.to_owned() };
        let file = self.checkout.companion(path)?;
        let settings = match forms::read(&file, &Reading { pick: None, ..self.for_others() })? {
            Content::Xml => self.alone(&file, path)?,
            Content::Other(converted) => self.alone(&converted.config, path)?,
            Content::Scenario(..) => {
                return Err(FormError::BaseIsScenario { file: file.name }.into());
            }
        };
        match settings.faults.first() {
            Some(fault) => Err(FormError::BrokenBase { file: file.name, refusal: fault.message.clone() }.into()),
            None => Ok((file.name, settings.entries(Layer::Scheduler))),
        }
    }

    pub fn config(&self, file: File, content: Content, path: &Path) -> Result<(File, Option<Arc<Kept>>), Unreadable> {
        let (mut config, mut kept) = match content {
            Content::Scenario(..) => {
                return Err(FormError::Scenario { file: file.name }.into());
            }
            Content::Xml if self.base.is_none() => return Ok((file, None)),
            Content::Xml => (
                file.clone(),
                Kept { form: Form::Xml, base: None, remarks: Vec::new(), site: Vec::new(), file, layout: None },
            ),
            Content::Other(it) => (
                it.config,
                Kept { form: it.form, base: None, remarks: it.remarks, site: it.site, file, layout: it.layout },
            ),
        };
        let is_xml = matches!(kept.form, Form::Xml | Form::Configmap | Form::Jinja | Form::Tenants);
        if kept.form == Form::Tenants && self.base.is_some() {
            return Err(FormError::TenantsWithBase { file: config.name }.into());
        }
        let alone = self.alone(&config, path)?;
        let own = alone.entries(Layer::Scheduler);
        let base = match &self.base {
            _ if !alone.faults.is_empty() => None,
            Some(path) => Some(self.base(path)?),
            None => (!is_xml && base::is_fragment(kept.form, &own))
                .then(|| (base::STOCK_NAME.to_owned(), base::stock(&own))),
        };
        if let Some((name, entries)) = base {
            let (top, hint) = (
                alone.sources.home(alone.root_element),
                if self.base.is_some() { "" } else { "; --base FILE names your own" },
            );
            let top = Place::all(&config.name, alone.sources[top.source].text.clone()).at(top.start..top.end);
            let left = base::left(entries, &own);
            config = Entry::file(&[own, left].concat(), &top);
            kept.remarks.push(format!("{} is read as overrides of {name}{hint}", config.name));
            kept.layout = kept.layout.filter(|_| !is_xml);
            kept.base = Some(name);
        }
        Ok((config, Some(Arc::new(kept))))
    }
}

impl ClusterSource<'_> {
    /// For a diff. One of the operator's own file could show its other secrets.
    pub fn xml_name(&self) -> String {
        format!("{}{}", self.config.name, if self.config.copied.is_some() { " (as XML)" } else { "" })
    }

    /// Carries an edit of the XML into the operator's file, unless that has changed since it was read.
    pub fn write_edit(&self, xml: &[u8]) -> Result<(), Unreadable> {
        let read = self.kept.as_ref().map_or(&self.config, |kept| &kept.file);
        write(self.writable_path()?, &self.kept_bytes_for(xml)?, Over::Edited(&read.bytes))
    }

    /// The operator's file after the edit that made `xml` of the XML that stands for it.
    fn kept_bytes_for(&self, xml: &[u8]) -> Result<Vec<u8>, Unreadable> {
        let kept = match &self.kept {
            None => return Ok(xml.to_vec()),
            Some(kept) if xml == self.config.bytes => return Ok(kept.file.bytes.clone()),
            Some(kept) => kept,
        };
        let (reader, path) = (
            FormReader::new(self.options, &self.project, &self.checkout)?,
            self.config_path.as_deref().unwrap_or(Path::new("")),
        );
        let entries = |file: &File| {
            Some(reader.alone(file, path).ok().filter(|it| it.faults.is_empty())?.entries(Layer::Scheduler))
        };
        let patched = || {
            let new = entries(&self.config.with(xml))?;
            let text = kept.layout.as_ref()?.patch(&entries(&self.config)?, &new, &edit::text(xml))?;
            let file = kept.file.with(&edit::encode_like(&kept.file.bytes, &text)?);
            let (config, _) = reader.config(file.clone(), forms::read(&file, &reader.reading).ok()?, path).ok()?;
            (in_effect(&entries(&config)?) == in_effect(&new)).then_some(file.bytes)
        };
        patched().ok_or_else(|| EditError::Layout { file: kept.file.name.clone() }.into())
    }
}
