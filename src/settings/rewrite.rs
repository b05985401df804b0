//! Sets and removes keys in the scheduler's file, in the style of the properties around them.

use std::collections::{BTreeMap, HashMap};

use quick_xml::escape::escape;

use super::edit::{self, Edit};
use super::{Layer, Property, Settings, View};
use crate::algorithms::sort;
use crate::hadoop::Profile;

pub struct Rewrite<'s> {
    settings: &'s Settings,
    /// Each with its place in the order of setting. An empty value removes a key, as it does in a file.
    values: BTreeMap<String, (usize, String)>,
}

/// A name, then less of it a part at a time, down to nothing.
fn beginnings(name: &str) -> impl Iterator<Item = &str> {
    [name].into_iter().chain(name.rmatch_indices('.').map(|(at, _)| &name[..at])).chain([""])
}

impl<'s> Rewrite<'s> {
    pub fn new(settings: &'s Settings) -> Self {
        Self { settings, values: BTreeMap::new() }
    }

    pub fn set(&mut self, key: &str, value: &str) {
        let next = self.values.len();
        self.values.entry(key.to_owned()).or_insert((next, String::new())).1 = value.to_owned();
    }

    /// With the edits so far, and its variables expanded.
    pub fn value(&self, key: &str, profile: Profile) -> String {
        let written = || Some(self.settings.value(profile, View::Scheduler, key)?.text.into_owned());
        self.values.get(key).map(|(_, value)| value.clone()).or_else(written).unwrap_or_default()
    }

    /// What has been set, in that order.
    pub fn values(&self) -> Vec<(String, String)> {
        let mut all: Vec<_> = self.values.iter().collect();
        sort::by_key(&mut all, |(_, (order, _))| *order);
        all.into_iter().map(|(key, (_, value))| (key.clone(), value.clone())).collect()
    }

    /// Variables in the list stay, and so does the white space at its end.
    pub fn extend_list(&mut self, key: &str, item: &str) {
        let written = || self.settings[self.settings.find(View::Scheduler, key)?].value.clone().map(Into::into);
        let list = self.values.get(key).map(|(_, value)| value.clone()).or_else(written).unwrap_or_default();
        let items = list.trim_end().trim_end_matches(',');
        let comma = if items.is_empty() {
            ""
        } else if items.contains(", ") {
            ", "
        } else {
            ","
        };
        self.set(key, &[items, comma, item, &list[list.trim_end().len()..]].concat());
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
            elements.flat_map(|&it| beginnings(&it.name).map(move |part| (part, it))).collect();
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        for (key, value) in &self.values() {
            let winner = settings.find(View::Scheduler, key).map(|id| &settings[id]);
            match winner {
                _ if value.is_empty() => {
                    let blank = |it: &Property| (it.value_span, self.comments(it));
                    let all = own.iter().filter(|it| it.name == *key && it.value.is_some());
                    edits.extend(all.map(|it| settings.delete_property(it).unwrap_or_else(|| blank(it))));
                }
                Some(winner) if winner.value.as_deref() == Some(value) => {}
                Some(winner) if self.is_own(winner) => {
                    edits.push((winner.value_span, escape(value).into_owned() + &self.comments(winner)));
                }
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
        let value = |key| edited.find(View::Scheduler, key).and_then(|id| edited[id].value.as_deref()).unwrap_or("");
        self.values.iter().find(|(key, (_, wanted))| value(key) != wanted).map(|(key, _)| key.as_str())
    }

    /// The XML comments within a property's value, which an edit keeps.
    fn comments(&self, property: &Property) -> String {
        let parts = self.settings.sources.text(property.value_span).split("<!--").skip(1);
        parts.filter_map(|part| Some(format!("<!--{}-->", part.split_once("-->")?.0))).collect()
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
        let value = escape(value);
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
