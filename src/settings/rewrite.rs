//! Sets, renames and removes keys in the scheduler's file, in the style of the properties around them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::edit::{self, Edit};
use super::respell::respell;
use super::{Layer, List, Property, Settings, View, escape};
use crate::algorithms::sort;
use crate::hadoop::Profile;

pub struct Rewrite<'s> {
    settings: &'s Settings,
    /// Each with its place in the order of setting. An empty value removes a key, as it does in a file.
    values: BTreeMap<String, (usize, String)>,
    /// The new name of each key that gets one.
    names: BTreeMap<String, String>,
    /// Keys whose descriptions and comments go with them.
    erased: BTreeSet<String>,
}

/// A name, then less of it a part at a time, down to nothing.
fn beginnings(name: &str) -> impl Iterator<Item = &str> {
    [name].into_iter().chain(name.rmatch_indices('.').map(|(at, _)| &name[..at])).chain([""])
}

impl<'s> Rewrite<'s> {
    pub fn new(settings: &'s Settings) -> Self {
        Self { settings, values: BTreeMap::new(), names: BTreeMap::new(), erased: BTreeSet::new() }
    }

    /// The settings without the edits.
    pub fn before(&self) -> &'s Settings {
        self.settings
    }

    pub fn set(&mut self, key: &str, value: &str) {
        let next = self.values.len();
        self.values.entry(key.to_owned()).or_insert((next, String::new())).1 = value.to_owned();
    }

    /// The property stays where it is. To change its value as well, set it by its old name.
    pub fn rename(&mut self, key: &str, name: String) {
        self.names.insert(key.to_owned(), name);
    }

    /// Unlike an empty value, this also takes out a property that has a description.
    pub fn erase(&mut self, key: &str) {
        self.set(key, "");
        self.erased.insert(key.to_owned());
    }

    /// With the edits so far, and its variables as they are written.
    pub fn written(&self, key: &str) -> String {
        let written = || self.settings[self.settings.find(View::Scheduler, key)?].value.clone().map(Into::into);
        self.values.get(key).map(|(_, value)| value.clone()).or_else(written).unwrap_or_default()
    }

    /// With the edits so far, and its variables expanded.
    pub fn value(&self, key: &str, profile: Profile) -> String {
        let written = || Some(self.settings.value(profile, View::Scheduler, key)?.text.into_owned());
        self.values.get(key).map(|(_, value)| value.clone()).or_else(written).unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.names.is_empty()
    }

    /// What has been set, in that order.
    pub fn values(&self) -> Vec<(String, String)> {
        let mut all: Vec<_> = self.values.iter().collect();
        sort::by_key(&mut all, |(_, (order, _))| *order);
        all.into_iter().map(|(key, (_, value))| (key.clone(), value.clone())).collect()
    }

    /// Variables in the list stay, and so does the white space at its end.
    pub fn extend_list(&mut self, key: &str, item: &str) {
        let mut list = List::of(&self.written(key));
        list.insert(None, item);
        self.set(key, &list.to_string());
    }

    fn name_of<'k>(&'k self, key: &'k str) -> &'k str {
        self.names.get(key).map_or(key, String::as_str)
    }

    /// `bytes` are those that the settings were read from. `None` if their encoding cannot be written back.
    pub fn apply(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let settings = self.settings;
        let mut edits = Vec::<Edit>::new();
        let mut added = BTreeMap::<usize, String>::new();
        let own: Vec<&Property> = settings.all().map(|(_, it)| it).filter(|it| self.is_own(it)).collect();
        let text = &settings.sources[settings.root_element.source].text;
        let elements = own.iter().filter(|it| text[it.span.start..].starts_with("<property"));
        let models: HashMap<&str, &Property> =
            elements.flat_map(|&it| beginnings(self.name_of(&it.name)).map(move |part| (part, it))).collect();
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let new_value =
            |it: &Property, value| (it.value_span, respell(settings.sources.text(it.value_span), value, line_end));
        edits.extend(own.iter().filter_map(|it| settings.rename(it, self.names.get(&it.name)?)));
        let values = self.values();
        for (key, value) in &values {
            let winner = settings.find(View::Scheduler, key).map(|id| &settings[id]);
            match winner {
                _ if value.is_empty() => {
                    let is_erased = self.erased.contains(key);
                    for it in own.iter().filter(|it| it.name == *key && (is_erased || it.value.is_some())) {
                        let deleted = if is_erased {
                            settings.delete_whole(it)
                        } else {
                            settings.delete_property(it).map(|edit| vec![edit])
                        };
                        edits.extend(
                            deleted
                                .or_else(|| it.value.as_ref().map(|_| vec![new_value(it, "")]))
                                .into_iter()
                                .flatten(),
                        );
                    }
                }
                Some(winner) if winner.value.as_deref() == Some(value) => {}
                Some(winner) if self.is_own(winner) => edits.push(new_value(winner, value)),
                // What an included file sets is overridden only from after the include.
                _ => {
                    let model = beginnings(key).find_map(|part| models.get(part).copied());
                    let (at, text) = self.addition(
                        [key, value],
                        model,
                        line_end,
                        winner.is_some_and(|it| it.layer == Layer::Scheduler),
                    )?;
                    *added.entry(at).or_default() += &text;
                }
            }
        }
        edits.extend(added.into_iter().map(|(at, text)| (settings.root_element.source.span(at..at), text)));
        sort::by_key(&mut edits, |(span, _)| std::cmp::Reverse(span.end));
        edit::apply(bytes, &edits.iter().collect::<Vec<_>>())
    }

    /// A key that does not have its new value in the edited file's settings.
    pub fn first_without_effect(&self, edited: &Settings) -> Option<&str> {
        let value =
            |key: &str| edited.find(View::Scheduler, key).and_then(|id| edited[id].value.as_deref()).unwrap_or("");
        let is_lost = |key: &&String| value(self.name_of(key)) != self.written(key);
        let stays = |key: &&String| !value(key).is_empty();
        let lost = self.values.keys().chain(self.names.keys()).find(is_lost);
        lost.or_else(|| self.names.keys().find(stays)).map(String::as_str)
    }

    fn is_own(&self, property: &Property) -> bool {
        let source = self.settings.root_element.source;
        property.layer == Layer::Scheduler && property.span.source == source && property.value_span.source == source
    }

    /// A new property and its place: after `model`, the last of those whose names begin most alike, or else at the end.
    fn addition(
        &self,
        [key, value]: [&str; 2],
        model: Option<&Property>,
        line_end: &str,
        must_be_last: bool,
    ) -> Option<(usize, String)> {
        let text = &self.settings.sources[self.settings.root_element.source].text;
        let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |end| end + 1);
        let indent = |at: usize| {
            let line = &text[line_start(at)..at];
            &line[..line.len() - line.trim_start().len()]
        };
        let (outer, inner) = match model {
            Some(it) if line_start(it.span.start) == line_start(it.name_span.start) => (indent(it.span.start), None),
            Some(it) => (indent(it.span.start), Some(indent(it.name_span.start))),
            None => ("  ", Some("    ")),
        };
        let (within, close) =
            inner.map_or_else(Default::default, |inner| ([line_end, inner].concat(), [line_end, outer].concat()));
        let name = escape(key);
        let value = respell("", value, line_end);
        let element =
            format!("{outer}<property>{within}<name>{name}</name>{within}<value>{value}</value>{close}</property>");
        let Some(end) = model.filter(|_| !must_be_last).map(|it| it.span.end) else {
            return Some((self.closing_tag(text)?, element + line_end));
        };
        // A comment on the model's last line stays with it.
        let rest = text[end..].split_inclusive('\n').next().unwrap_or("");
        let is_remark =
            |rest: &str| rest.is_empty() || rest.starts_with("<!--") && rest.find("-->") == Some(rest.len() - 3);
        Some(if rest.ends_with('\n') && is_remark(rest.trim()) {
            (end + rest.len(), element + line_end)
        } else {
            (end, [line_end, &element].concat())
        })
    }

    fn closing_tag(&self, text: &str) -> Option<usize> {
        let mut rest = text.trim_end();
        while rest.ends_with("-->") {
            rest = rest[..rest.rfind("<!--")?].trim_end();
        }
        rest.rfind("</")
    }
}
