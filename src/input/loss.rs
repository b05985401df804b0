//! Whether a new file has all that the old one had.

use std::collections::HashSet;
use std::path::Path;

use super::checkout::Checkout;
use crate::settings::{Builder, File, Layer};

pub fn loses_nothing(old: &[u8], new: &[u8]) -> bool {
    let mut later = lines(new);
    let keeps_lines = lines(old).all(|line| later.any(|other| other == line));
    let keeps_properties = || properties(old).zip(properties(new)).is_some_and(|(old, new)| old.is_subset(&new));
    keeps_lines || keeps_properties()
}

/// In JSON, a line gets a comma when another is added after it.
fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let all = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).filter(|line| !line.is_empty());
    all.map(|line| line.strip_suffix(b",").unwrap_or(line))
}

/// Each as its name, value, finality and description.
type Properties = HashSet<(String, String, bool, Option<String>)>;

/// `None` unless it is Hadoop's XML with nothing but properties in it.
fn properties(bytes: &[u8]) -> Option<Properties> {
    const ELEMENTS: [&str; 6] = ["configuration", "property", "name", "value", "final", "description"];
    let file = File::new("", bytes.to_vec());
    let is_known = |tag: &str| {
        tag.starts_with('?')
            || tag.split_once('>').is_some_and(|(name, _)| ELEMENTS.contains(&name.trim_matches(['/', ' '])))
    };
    // Text between the properties is somebody's too.
    let has_no_loose_text =
        |tag: &str| tag.trim_end().ends_with('>') || ELEMENTS[2..].iter().any(|name| tag.starts_with(name));
    if !file.text().split('<').skip(1).all(|tag| is_known(tag) && has_no_loose_text(tag)) {
        return None;
    }
    let settings = Builder::default().finish(&file, &Checkout::default().beside(Path::new(""))).ok()?;
    let entries = settings.entries(Layer::Scheduler).into_iter();
    settings.faults.is_empty().then(|| entries.map(|it| (it.name, it.value, it.is_final, it.description)).collect())
}
