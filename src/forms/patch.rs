//! Carries an edit of the XML that stands for a file back into that file, keeping its comments and layout.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Form, docker};
use crate::algorithms::sort;
use crate::document::yaml11::Scalar;
use crate::settings::{Entry, Place};

pub enum Layout {
    Slots(Vec<(Entry, Slot)>, Form),
    /// XML within one value.
    Block(Place),
}

/// How one setting is written.
pub enum Slot {
    Line(Place),
    /// In a map, which may be in braces.
    Pair {
        whole: Place,
        value: Place,
        is_flow: bool,
    },
    /// In a list of gcloud's.
    Item {
        whole: Place,
        delimiter: String,
    },
    /// Its value can be changed, but it is no model for another.
    Value,
    Fixed,
}

type Edit = (Range<usize>, String);

/// The last value of each key that has one.
pub fn in_effect(entries: &[Entry]) -> BTreeMap<&str, &str> {
    entries
        .iter()
        .filter(|entry| !entry.value.is_empty())
        .map(|entry| (entry.name.as_str(), entry.value.as_str()))
        .collect()
}

impl Layout {
    /// The operator's file with the settings `new` for `old`, where `xml` has the new ones. The caller reads it again,
    /// since a value may need quoting that its place does not have.
    pub fn patch(&self, old: &[Entry], new: &[Entry], xml: &str) -> Option<String> {
        let (text, mut edits) = match self {
            Self::Block(place) => (&place.original.text, vec![block(place, xml)]),
            Self::Slots(slots, form) => (&slots.first()?.0.name_at.original.text, edits(slots, *form, old, new)?),
        };
        let mut text = text.to_string();
        edits.reverse();
        sort::by_key(&mut edits, |(range, _)| std::cmp::Reverse(range.end));
        let mut limit = text.len();
        for (range, new) in edits {
            // Two keys may share one place, through a YAML alias.
            limit = Some(range.start).filter(|_| range.end <= limit)?;
            text.replace_range(range, &new);
        }
        Some(text)
    }
}

/// What stands before a place on its line, what stands after it, and the file's line end.
fn around(place: &Place) -> (&str, &str, &'static str) {
    let text = &place.original.text;
    let before = &text[..place.range.start];
    let after = &text[place.range.end..];
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    (before.rsplit('\n').next().unwrap_or(""), after.split(['\r', '\n']).next().unwrap_or(""), line_end)
}

fn block(place: &Place, xml: &str) -> Edit {
    if place.text().starts_with('"') {
        return (place.range.clone(), serde_json::Value::from(xml).to_string());
    }
    let inner = place.narrow(place.text().trim());
    let (indent, _, line_end) = around(&inner);
    let lines = xml.trim().lines().map(|line| if line.is_empty() { String::new() } else { [indent, line].concat() });
    (inner.range.clone(), lines.collect::<Vec<_>>().join(line_end).trim_start().to_owned())
}

fn edits(slots: &[(Entry, Slot)], form: Form, old: &[Entry], new: &[Entry]) -> Option<Vec<Edit>> {
    let before = in_effect(old);
    let after = in_effect(new);
    let mut edits = Vec::new();
    let count = |entries: &[Entry], name: &str| entries.iter().filter(|entry| entry.name == name).count();
    let mut seen = std::collections::HashSet::new();
    for (slot, entry, name) in renamed(slots, [&before, &after], new) {
        seen.extend([entry.name.as_str(), name]);
        edits.push((entry.name_at.range.clone(), name.to_owned()));
        if after[name] != entry.value {
            edits.push(slot.set(entry, &spelt(form, after[name])?)?);
        }
    }
    for name in new.iter().chain(old).map(|entry| entry.name.as_str()).filter(|name| seen.insert(*name)) {
        let own = slots.iter().filter(|(entry, _)| entry.name == name);
        let value = after.get(name).copied();
        let own: Vec<&(Entry, Slot)> = own.collect();
        let is_changed = before.get(name).copied() != value;
        let kept = if value.is_some() { count(new, name).max(1) } else { count(new, name) };
        let surplus = own.len().saturating_sub(kept);
        edits.extend(own[..surplus].iter().map(|(entry, slot)| slot.delete(entry)).collect::<Option<Vec<_>>>()?);
        let value = value.unwrap_or("");
        let spelt = || spelt(form, value);
        match own.last() {
            Some((entry, slot)) if is_changed && surplus < own.len() => {
                edits.push(slot.set(entry, &spelt()?)?);
            }
            // An empty value unsets what a base has.
            None if is_changed => {
                let likeness = |it: &Entry| it.name.split('.').zip(name.split('.')).take_while(|(a, b)| a == b).count();
                let models = slots.iter().filter(|(entry, slot)| {
                    matches!(slot, Slot::Line(_) | Slot::Pair { .. } | Slot::Item { .. })
                        && after.contains_key(entry.name.as_str())
                });
                let (model, slot) = models.max_by_key(|(entry, _)| likeness(entry))?;
                edits.push(slot.add_after(model, name, &spelt()?)?);
            }
            _ => {}
        }
    }
    Some(edits)
}

fn spelt(form: Form, value: &str) -> Option<String> {
    if form == Form::Env { docker::spell(value) } else { Some(value.to_owned()) }
}

/// Pairs each new key with one that is gone and ends alike, in the order of the file. A renamed queue's lines then stay
/// where they are, with their comments.
fn renamed<'a>(
    slots: &'a [(Entry, Slot)],
    [before, after]: [&BTreeMap<&str, &str>; 2],
    new: &'a [Entry],
) -> Vec<(&'a Slot, &'a Entry, &'a str)> {
    let is_alone = |name: &str| slots.iter().filter(|(entry, _)| entry.name == name).count() == 1;
    let is_gone = |(entry, slot): &&(Entry, Slot)| {
        let is_plain =
            entry.name_at.text() == entry.name && matches!(slot, Slot::Line(_) | Slot::Pair { .. } | Slot::Item { .. });
        is_plain && before.contains_key(&*entry.name) && !after.contains_key(&*entry.name) && is_alone(&entry.name)
    };
    let mut gone = Vec::from_iter(slots.iter().filter(is_gone));
    let is_new = |it: &&Entry| {
        !it.value.is_empty() && !before.contains_key(&*it.name) && slots.iter().all(|(own, _)| own.name != it.name)
    };
    let pair = |new: &'a Entry| {
        let ends_alike = |old: &Entry| old.name.rsplit('.').next() == new.name.rsplit('.').next();
        let (entry, slot) = gone.remove(gone.iter().position(|(old, _)| ends_alike(old))?);
        Some((slot, entry, new.name.as_str()))
    };
    new.iter().filter(is_new).filter_map(pair).collect()
}

impl Slot {
    fn set(&self, entry: &Entry, value: &str) -> Option<Edit> {
        match self {
            Self::Fixed => None,
            Self::Pair { value: place, .. } => {
                let is_bare = !place.text().is_empty() && place.text() == entry.value;
                let is_plain = match Scalar::of_plain(value) {
                    Scalar::Text(_) => {
                        place.text().parse::<f64>().is_err()
                            && value.starts_with(char::is_alphabetic)
                            && value.chars().all(|c| c.is_alphanumeric() || "._-,".contains(c))
                    }
                    Scalar::Bool(_) => [place.text(), value].iter().all(|text| ["true", "false"].contains(text)),
                    // Without quotes, a tool may read `010` as 8.
                    number => {
                        place.text().parse::<f64>().is_ok()
                            && number.printed().is_some_and(|read| !read.is_empty() && read == value)
                            && docker::scalar(value) == value
                    }
                };
                let gap = if place.text().is_empty() { " " } else { "" };
                Some((
                    place.range.clone(),
                    if is_bare && is_plain {
                        value.to_owned()
                    } else {
                        format!("{gap}{}", serde_json::Value::from(value))
                    },
                ))
            }
            // Reading the file again does not show what a shell would expand.
            Self::Item { .. } if !value.chars().all(|c| c.is_alphanumeric() || " ._-,:=%*@/[]".contains(c)) => None,
            _ => Some((entry.value_at.range.clone(), value.to_owned())),
        }
    }

    /// With its line, if nothing else is on that; otherwise its value is emptied.
    fn delete(&self, entry: &Entry) -> Option<Edit> {
        if let Self::Item { whole, delimiter } = self {
            let before = &whole.original.text[..whole.range.start];
            if let Some(kept) = before.strip_suffix(delimiter) {
                return Some((kept.len()..whole.range.end, String::new()));
            }
        } else if let Self::Line(whole) | Self::Pair { whole, .. } = self {
            let (before, after, _) = around(whole);
            let comma = if matches!(self, Self::Pair { is_flow: true, .. }) { "," } else { "" };
            if before.trim().is_empty() && after.trim() == comma {
                let text = &whole.original.text;
                let end = whole.range.end;
                return Some((
                    whole.range.start - before.len()..text[end..].find('\n').map_or(text.len(), |at| end + at + 1),
                    String::new(),
                ));
            }
        }
        self.set(entry, "")
    }

    fn add_after(&self, model: &Entry, name: &str, value: &str) -> Option<Edit> {
        let (Self::Line(whole) | Self::Pair { whole, .. } | Self::Item { whole, .. }) = self else { return None };
        let (before, after, line_end) = around(whole);
        let text = &whole.original.text;
        let (range, value) = self.set(model, value)?;
        let part = |from: usize, to: usize| text.get(from..to);
        let key = &model.name_at.range;
        let end = whole.range.end;
        let new =
            [part(whole.range.start, key.start)?, name, part(key.end, range.start)?, &value, part(range.end, end)?]
                .concat();
        let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
        Some(match self {
            Self::Item { delimiter, .. } => (end..end, format!("{delimiter}{new}")),
            Self::Pair { is_flow: true, .. } if before.trim().is_empty() => {
                (end..end, format!(",{line_end}{indent}{new}"))
            }
            Self::Pair { is_flow: true, .. } => (end..end, format!(", {new}")),
            _ => (end + after.len()..end + after.len(), format!("{line_end}{indent}{new}")),
        })
    }
}
