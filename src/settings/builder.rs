//! Collects properties from files and overrides.

use std::borrow::Cow;
use std::sync::Arc;

use super::{Copied, Layer, Property, Settings, limits, xml};
use crate::diagnostic::{Finding, SourceId, Sources, Span};
use crate::error::Unreadable;

/// A file's bytes, and the name to show for it.
#[derive(Clone)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
    /// Where its XML came from, if it stands for a file in another form.
    pub copied: Option<Arc<Copied>>,
}

impl File {
    pub fn new(name: &str, bytes: Vec<u8>) -> Self {
        Self { name: name.to_owned(), bytes, copied: None }
    }

    /// The same file after an edit.
    pub fn with(&self, bytes: &[u8]) -> Self {
        Self { name: self.name.clone(), bytes: bytes.to_vec(), copied: self.copied.clone() }
    }

    /// UTF-8, or what a byte-order mark says.
    pub fn text(&self) -> Cow<'_, str> {
        encoding_rs::UTF_8.decode(&self.bytes).0
    }
}

/// Finds the files that a configuration names.
pub trait Files {
    /// `None` when there is no such file.
    fn open(&self, name: &str) -> Result<Option<File>, Unreadable>;
}

/// What stands in the files and means nothing to Hadoop.
#[derive(Clone, Debug, Default)]
pub struct Asides {
    /// The text of each comment that begins with `capsched:`, its span, and whether it is outside `<configuration>`.
    pub directives: Vec<(String, Span, bool)>,
    /// Names that never became a property: one of two in an element, or one outside `<property>`.
    pub lost_names: Vec<(String, Span)>,
}

#[derive(Default)]
pub struct Builder {
    pub(super) sources: Sources,
    pub(super) properties: Vec<Property>,
    pub(super) faults: Vec<Finding>,
    pub(super) asides: Asides,
    pub(super) has_site: bool,
}

impl Builder {
    /// Adds a `yarn-site.xml`.
    pub fn site(&mut self, file: &File, files: &dyn Files) -> Result<(), Unreadable> {
        self.has_site = true;
        self.resource_types(file, files)
    }

    pub fn resource_types(&mut self, file: &File, files: &dyn Files) -> Result<(), Unreadable> {
        xml::read(self, file, Layer::Site, files).map(drop)
    }

    /// Adds a text that properties can point into with [`Self::set`].
    pub fn source(&mut self, name: &str, text: impl Into<Arc<str>>, private: bool) -> SourceId {
        self.sources.add(name, text, private)
    }

    pub fn set(&mut self, layer: Layer, name: (&str, Span), value: (&str, Span)) {
        self.properties.push(Property {
            name: name.0.to_owned(),
            value: (!value.0.is_empty()).then(|| value.0.into()),
            is_final: false,
            description: None,
            span: value.1,
            name_span: name.1,
            value_span: value.1,
            layer,
        });
    }

    /// Adds the `capacity-scheduler.xml`, and settles which property wins for each key.
    pub fn finish(mut self, file: &File, files: &dyn Files) -> Result<Settings, Unreadable> {
        let root_element = xml::read(&mut self, file, Layer::Scheduler, files)?;
        let mut settings = Settings::new(self, root_element);
        settings.is_of_tenants = file.copied.as_ref().is_some_and(|copied| copied.is_of_tenants);
        limits::once_read(&settings).map_err(|passed| Unreadable::in_file(&file.name, passed))?;
        settings.attach_mapping_file(files)?;
        Ok(settings)
    }
}
