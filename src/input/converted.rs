//! A scheduler's file in any form, as the XML that stands for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checkout::Checkout;
use super::{FormOptions, Options, Project, SCHEDULER_FILE, paths, resolve};
use crate::error::{FormError, Unreadable};
use crate::forms::patch::Layout;
use crate::forms::{self, Content, Form, Reading, Variables, base};
use crate::settings::{Builder, Entry, File, Layer, Place, Settings};

/// A file that is not read as the XML that it is.
pub struct Kept {
    pub form: Form,
    /// What it is laid over.
    pub base: Option<String>,
    pub remarks: Vec<String>,
    pub(super) site: Vec<File>,
    pub(super) file: File,
    pub(super) layout: Option<Layout>,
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

    pub fn alone(&self, file: &File, path: &Path) -> Result<Settings, Unreadable> {
        Builder::default().finish(file, &self.checkout.beside(path))
    }

    fn base(&self, path: &Path) -> Result<(String, Vec<Entry>), Unreadable> {
        let path = &if path.is_dir() { paths::join(path, SCHEDULER_FILE) } else { path.to_owned() };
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
            let top = alone.sources.home(alone.root_element);
            let hint = if self.base.is_some() { "" } else { "; --base FILE names your own" };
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
