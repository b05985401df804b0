//! Edits the XML that stands for a scheduler's file, and carries the result back into the operator's own file.

use std::path::Path;

use super::converted::FormReader;
use super::{ClusterSource, Input, Over, write};
use crate::cluster::rest::{Mutation, MutationRefusal};
use crate::edit::EditedFile;
use crate::error::{EditError, Overridden, Unreadable};
use crate::forms;
use crate::forms::patch::in_effect;
use crate::hadoop::{PREFIX, Release, keys};
use crate::settings::{Entry, File, Layer, Place, Rewrite, Settings, View, edit};

/// A scheduler's file that `edit` changes in several steps.
pub struct Editing<'s, 'a> {
    pub source: &'s mut ClusterSource<'a>,
    /// Why the result may not be written. A later step can hide that, by giving the key another name.
    pub obstacle: Option<Unreadable>,
}

impl EditedFile for Editing<'_, '_> {
    fn name(&self) -> &str {
        &self.source.config.name
    }

    fn is_xml(&self) -> bool {
        self.source.kept.is_none()
    }

    fn take(&mut self, edits: &Rewrite) -> Result<Settings, Unreadable> {
        let settings = self.source.take(edits)?;
        self.obstacle = self.obstacle.take().or_else(|| overrides(self.name(), [edits.before(), &settings]).err());
        Ok(settings)
    }
}

/// Refuses an edit that puts a number in the place of a variable, or overrides an included file. Whoever sets the value
/// there would no longer be heard.
fn overrides(file: &str, [settings, after]: [&Settings; 2]) -> Result<(), Unreadable> {
    let after = after.stored();
    let lost = settings.stored().into_iter().filter_map(|(key, was)| {
        let now = after.get(&key).filter(|now| **now != was)?;
        let source = settings[settings.find(View::Scheduler, &key)?].span.source;
        let is_included = source != settings.root_element.source;
        (is_included || now.matches("${").count() < was.matches("${").count()).then(|| Overridden {
            key: key.strip_prefix(PREFIX).unwrap_or(&key).to_owned(),
            was,
            now: now.clone(),
            included: is_included.then(|| settings.sources[source].name.clone()),
        })
    });
    match Vec::from_iter(lost) {
        none if none.is_empty() => Ok(()),
        values => Err(EditError::Overrides { file: file.to_owned(), values }.into()),
    }
}

impl ClusterSource<'_> {
    fn take(&mut self, edits: &Rewrite) -> Result<Settings, Unreadable> {
        let file = self.config.name.clone();
        let Some(bytes) = edits.apply(&self.config.bytes) else { return Err(EditError::Encoding { file }.into()) };
        let settings = self.input_with(&bytes)?.settings;
        if let Some(key) = edits.first_without_effect(&settings) {
            return Err(EditError::WithoutEffect { file, key: key.to_owned() }.into());
        }
        self.config.bytes = bytes;
        Ok(settings)
    }

    /// Edits the scheduler's file, in memory.
    pub fn rewrite(
        &mut self,
        edit: &mut dyn FnMut(&Input, &mut Rewrite) -> Result<(), Unreadable>,
    ) -> Result<(), Unreadable> {
        let input = self.editable_input()?;
        let mut file = Rewrite::new(&input.settings);
        edit(&input, &mut file)?;
        self.take(&file).map(|_| ())
    }

    pub fn editable_input(&self) -> Result<Input, Unreadable> {
        let input = self.input()?;
        match input.settings.faults.first() {
            Some(fault) => {
                Err(EditError::Broken { file: self.config.name.clone(), refusal: fault.message.clone() }.into())
            }
            None => Ok(input),
        }
    }

    /// The same settings as one file, in which those of included files can be edited too. It is only for a plan.
    pub fn flattened(&self) -> Result<Self, Unreadable> {
        let entries = self.input()?.settings.entries(Layer::Scheduler);
        let entries = Vec::from_iter(entries.into_iter().map(|entry| Entry { is_final: false, ..entry }));
        let config = Entry::file(&entries, &Place::all(&self.config.name, edit::text(&self.config.bytes)));
        Ok(Self { config, ..self.clone() })
    }

    /// Each key that has another value in `edited`, with that value. It is `None` for a key that is gone.
    pub fn values_to_set(&self, edited: &Self) -> Result<Vec<(String, Option<String>)>, Unreadable> {
        let [before, after] = [self.input()?.settings.stored(), edited.input()?.settings.stored()];
        let set = after.iter().filter(|(key, value)| before.get(*key) != Some(value));
        let gone = before.keys().filter(|key| !after.contains_key(*key)).map(|key| (key.clone(), None));
        Ok(set.map(|(key, value)| (key.clone(), Some(value.clone()))).chain(gone).collect())
    }

    /// Says why the operator's file cannot take the edit that made `xml`, if it cannot.
    pub fn check_writable(&self, xml: &[u8]) -> Result<(), Unreadable> {
        self.writable_path()?;
        self.refuse_overrides(xml)?;
        let [before, after] = [self.input()?.settings, self.input_with(xml)?.settings];
        let has_inline_rules = |settings: &Settings| settings.find_wide(&keys::MAPPING_JSON).is_some();
        // Inline rules would hide those of the file, which whoever keeps that file would not expect.
        let rules_file = before.find_wide(&keys::MAPPING_FILE).and_then(|key| before[key].value.as_deref());
        if let Some(file) = rules_file.filter(|_| has_inline_rules(&after) && !has_inline_rules(&before)) {
            return Err(EditError::RulesInFile { file: file.to_owned() }.into());
        }
        self.kept_bytes_for(xml).map(|_| ())
    }

    /// Applies a `sched-conf` change in memory, and gives the reason if Hadoop refuses it unread.
    pub fn mutate(&mut self, mutation: &Mutation, release: Release) -> Result<Option<MutationRefusal>, Unreadable> {
        let mut refusal = None;
        self.rewrite(&mut |input, file| {
            let before = input.settings.stored();
            let mut after = before.clone();
            refusal = mutation.apply(&mut after, release.profile()).err();
            for key in before.keys().filter(|key| !after.contains_key(*key)) {
                file.set(key, "");
            }
            for (key, value) in after.iter().filter(|(key, value)| before.get(*key) != Some(value)) {
                file.set(key, value);
            }
            Ok(())
        })?;
        Ok(refusal)
    }

    pub fn refuse_overrides(&self, bytes: &[u8]) -> Result<(), Unreadable> {
        overrides(&self.config.name, [&self.input()?.settings, &self.input_with(bytes)?.settings])
    }

    /// The name for a diff, which is always of the XML: a diff of the operator's own file could show secrets near it.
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
        let reader = FormReader::new(self.options, &self.project, &self.checkout)?;
        let path = self.config_path.as_deref().unwrap_or(Path::new(""));
        let entries = |file: &File| {
            Some(reader.alone(file, path).ok().filter(|it| it.faults.is_empty())?.entries(Layer::Scheduler))
        };
        let patched = || {
            let new = entries(&self.config.with(xml))?;
            let text = kept.layout.as_ref()?.patch(&entries(&self.config)?, &new, &edit::text(xml))?;
            let file = kept.file.with(&edit::encode_like(&kept.file.bytes, &text)?);
            let (config, again) = reader.config(file.clone(), forms::read(&file, &reader.reading).ok()?, path).ok()?;
            let config = self.laid.as_ref().zip(again).map_or(config, |(laid, again)| laid.merge(&again));
            (in_effect(&entries(&config)?) == in_effect(&new)).then_some(file.bytes)
        };
        patched().ok_or_else(|| EditError::Layout { file: kept.file.name.clone() }.into())
    }
}
