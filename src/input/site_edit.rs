//! Edits of `yarn-site.xml`, where the switch for preemption has to stand.

use std::path::{Path, PathBuf};

use super::resolve::SiteFile;
use super::{ClusterSource, Over, paths, write};
use crate::error::{EditError, Unreadable};
use crate::settings::{Builder, File, Layer, Rewrite, View};

#[derive(Clone, Default)]
pub struct SiteEdit {
    /// The site's path, and its file before and after the edit.
    file: Option<(PathBuf, [File; 2])>,
    /// The values that the file cannot give, since there is none or something else has the last word.
    pub(super) overrides: Vec<(String, String)>,
    /// Those of them that will not hold in the next command either.
    unwritable: Vec<(String, String)>,
}

impl SiteEdit {
    pub(super) fn file_at(&self, path: &Path) -> Option<&File> {
        self.file.as_ref().filter(|(own, _)| paths::real(own) == paths::real(path)).map(|(_, [_, edited])| edited)
    }

    pub fn check_writable(&self) -> Result<(), EditError> {
        let values = Vec::from_iter(self.unwritable.iter().map(|(key, value)| format!("{key} to {value}")));
        if values.is_empty() { Ok(()) } else { Err(EditError::NoSiteToEdit { values }) }
    }

    /// Returns the name of the file, if there was one to write.
    pub fn write(&self) -> Result<Option<&str>, Unreadable> {
        let Some((path, [read, edited])) = &self.file else { return Ok(None) };
        write(path, &edited.bytes, Over::Edited(&read.bytes)).map(|()| Some(read.name.as_str()))
    }
}

impl ClusterSource<'_> {
    /// With these values above all of its files, and those of the scenarios that are played for its plan.
    pub fn overridden(mut self, values: &[(String, String)]) -> Self {
        self.site_edit.overrides.extend_from_slice(values);
        self
    }

    /// Sets keys of the site, in memory.
    pub fn rewrite_site(&mut self, values: &[(String, String)]) -> Result<(), Unreadable> {
        if values.is_empty() {
            return Ok(());
        }
        let settings = self.input()?.settings;
        let layer = |key: &str| settings.find(View::Site, key).map(|id| settings[id].layer);
        let file = self.edited_site(values)?;
        let those = |is_meant: &dyn Fn(Option<Layer>) -> bool| {
            Vec::from_iter(values.iter().filter(|(key, _)| file.is_none() || is_meant(layer(key))).cloned())
        };
        let overrides = those(&|layer| layer > Some(Layer::Site));
        let unwritable = those(&|layer| layer == Some(Layer::Scenario));
        self.site_edit = SiteEdit { file, overrides, unwritable };
        Ok(())
    }

    /// `None` unless the site is a file of plain XML on disk. No site is made, since it could be deployed over the real one.
    fn edited_site(&self, values: &[(String, String)]) -> Result<Option<(PathBuf, [File; 2])>, Unreadable> {
        let Some(SiteFile::At(path, checkout)) = self.said.resolve().site else { return Ok(None) };
        let file =
            checkout.find(&path)?.filter(|_| checkout.0.is_none() && path.extension().is_some_and(|it| it == "xml"));
        let Some(file) = file else { return Ok(None) };
        let read = |file: &File| Builder::default().finish(file, &checkout.beside(&path));
        let settings = read(&file)?;
        let mut rewrite = Rewrite::new(&settings);
        for (key, value) in values {
            rewrite.set(key, value);
        }
        let bytes = settings.faults.is_empty().then(|| rewrite.apply(&file.bytes)).flatten();
        let Some(edited) = bytes.map(|bytes| file.with(&bytes)) else { return Ok(None) };
        let takes_effect = rewrite.first_without_effect(&read(&edited)?).is_none();
        Ok(takes_effect.then_some((path, [file, edited])))
    }
}
