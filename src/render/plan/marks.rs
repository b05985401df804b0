//! The marks and the table of a page. Both are made from the diff's changes, in the words that the text has for them.

use serde::Serialize;

use super::page::GLUE;
use super::tree;
use crate::hadoop::{LABEL_INFIX, Partition};
use crate::plan::diff::{Change, ChangeKind, LimitKind, Trend};

/// One figure or setting of a queue, as `page.html` shows it.
#[derive(Serialize)]
pub struct Row {
    mark: &'static str,
    name: String,
    old: String,
    new: String,
    /// What the values mean, where that is not plain.
    note: Option<String>,
}

/// Whether a change of a queue that both sides have belongs to this partition's picture. What holds in every partition is
/// with the default one. A key that only sizes the queue is left to the figures that follow from it.
pub fn is_in(change: &Change, label: &Partition) -> bool {
    match change.kind {
        ChangeKind::Limit => change.partition == label,
        _ if change.is_of_sizing_key() => false,
        _ => label.is_default() && !change.setting.as_ref().is_some_and(|name| name.starts_with(LABEL_INFIX)),
    }
}

/// The mark of a queue that has these changes, with a space after it. A solid arrow is for the queue's guarantee, and a
/// hollow one for anything else.
pub fn mark(changes: &[&Change]) -> &'static str {
    let trend = |is_guarantee: bool| {
        let own =
            changes.iter().filter(|it| (it.limit == Some(LimitKind::Guaranteed) && !it.is_of_new_leaf) == is_guarantee);
        own.map(|it| it.trend).fold(Trend::default(), Trend::and)
    };
    let (guarantee, other) = (trend(true), trend(false));
    let has = |kind| changes.iter().any(|change| change.kind == kind);
    match [guarantee.falls, guarantee.rises, other.falls, other.rises] {
        _ if changes.is_empty() => "",
        _ if has(ChangeKind::Added) => "+ ",
        _ if has(ChangeKind::Removed) => "− ",
        [true, true, ..] => "▼▲ ",
        [true, false, _, true] => "▼△ ",
        [true, false, _, false] => "▼ ",
        [false, true, true, _] => "▽▲ ",
        [false, true, false, _] => "▲ ",
        [false, false, true, true] => "▽△ ",
        [false, false, true, false] => "▽ ",
        [false, false, false, true] => "△ ",
        [false, false, false, false] => "~ ",
    }
}

impl Row {
    /// For a queue that only one side has.
    pub fn lone(name: &str, value: String, is_added: bool) -> Self {
        let (old, new) = if is_added { ("none".to_owned(), value) } else { (value, "none".to_owned()) };
        Self { mark: "", name: name.to_owned(), old, new, note: None }
    }

    fn of(change: &Change) -> Self {
        let [old, new] = tree::values(change).map(|value| value.replace(GLUE, " "));
        let name = match change.kind {
            ChangeKind::Moved => "moved".to_owned(),
            ChangeKind::Renamed if change.is_guess => "probably renamed".to_owned(),
            ChangeKind::Renamed => "renamed".to_owned(),
            ChangeKind::Access => tree::name(change).replace("may_", "who may "),
            _ if change.is_of_new_leaf => format!("a created leaf's {}", tree::name(change)),
            _ => tree::name(change).to_owned(),
        };
        Self { mark: mark(&[change]), name, old, new, note: change.meaning.clone() }
    }
}

/// For a queue that both sides have. The figures come before the settings.
pub fn rows(changes: &[&Change]) -> Vec<Row> {
    let of = |kinds: &'static [ChangeKind]| changes.iter().copied().filter(move |change| kinds.contains(&change.kind));
    let moves = of(&[ChangeKind::Moved, ChangeKind::Renamed]);
    let rest = of(&[ChangeKind::Access]).chain(of(&[ChangeKind::Changed]));
    moves.chain(tree::shown_limits(of(&[ChangeKind::Limit]))).chain(rest).map(Row::of).collect()
}
