//! The lines on mapping rules, and on where submissions land.

use super::page::{GLUE, Line};
use crate::diagnostic::words::{self, count};
use crate::hadoop::keys;
use crate::plan::diff::{ANY_QUEUE, Change, ChangeKind, RuleChange, Rules};

/// For a key whose value is a list of rules, which is too long to read as a whole.
pub fn list_of_rules(change: &Change) -> Option<String> {
    let lists = [&keys::MAPPINGS, &keys::APPLICATION_MAPPINGS, &keys::MAPPING_JSON, &keys::MAPPING_FILE];
    let key = change.key.filter(|key| lists.contains(key))?;
    let what = match [&change.old, &change.new].map(|value| value.as_deref().is_none_or(str::is_empty)) {
        [true, _] => "now set",
        [_, true] => "no longer set",
        _ => "edited",
    };
    Some(format!("{}: {what}", key.name))
}

/// `is_edited` says that a key which holds or chooses the rules has changed.
pub fn rules(rules: &Rules, is_edited: bool) -> Vec<Line> {
    let same = match rules.count {
        0 => "no rule is in effect, as before".to_owned(),
        1 => "the one rule in effect means the same as before".to_owned(),
        all => format!("the {all} rules in effect mean the same as before, in the same order"),
    };
    let mut lines: Vec<Line> = rules.changes.iter().map(rule).collect();
    if lines.is_empty() && is_edited {
        lines.push(Line::new(' ', 1, same));
    }
    Line::under("mapping rules", lines)
}

fn rule(change: &RuleChange) -> Line {
    let subject = &change.subject;
    let (mark, text) = match (&change.old, &change.new) {
        (Some(old), Some(new)) => {
            let moved = change.is_moved.then(|| format!("moved from rule {}", old.position));
            let was = change.is_changed.then(|| format!("was: {}", old.action));
            let asides = Vec::from_iter(moved.into_iter().chain(was)).join("; ");
            ('~', format!("rule {}: {subject} {} ({asides})", new.position, new.action))
        }
        (None, Some(new)) => ('+', format!("rule {}: {subject} {}", new.position, new.action)),
        (Some(old), None) => ('-', format!("old rule {}: {subject} {}", old.position, old.action)),
        (None, None) => (' ', String::new()),
    };
    Line::new(mark, 1, text)
}

/// As "2 mapping rules added", for each fate that some rule has.
pub fn counts(rules: &Rules) -> impl Iterator<Item = String> {
    ["added", "removed", "changed", "moved"].into_iter().filter_map(|fate| {
        let number = rules.changes.iter().filter(|change| change.fate() == fate).count();
        (number > 0).then(|| format!("{} {fate}", count(number, "mapping rule")))
    })
}

/// The placements that get a line each. A queue's short name and its path share one where they fare alike.
pub fn grouped(changes: &[Change]) -> impl Iterator<Item = &[Change]> {
    let is_by_name = |change: &Change| change.named_queue.as_ref().is_some_and(|name| name != ANY_QUEUE);
    let groups = changes.chunk_by(move |a, b| is_by_name(a) && is_by_name(b) && (&a.old, &a.new) == (&b.old, &b.new));
    groups.filter(|group| group[0].kind == ChangeKind::Placement)
}

pub fn landings(changes: &[Change]) -> Vec<Line> {
    let line = |group: &[Change]| {
        let first = &group[0];
        let who = match first.named_queue.as_deref() {
            None | Some(ANY_QUEUE) => first.setting.clone().unwrap_or_default(),
            Some(_) => format!("naming {}", words::list(group.iter().flat_map(|it| &it.named_queue), "or")),
        };
        let [old, new] = [&first.old, &first.new].map(|place| place.as_deref().unwrap_or(""));
        let aside = first.meaning.as_ref().map_or(String::new(), |meaning| format!(" ({meaning})"));
        Line::new(' ', 1, format!("{who}: {old}{GLUE}→ {new}{aside}"))
    };
    let section = |title, is_named: bool| {
        Line::under(title, grouped(changes).filter(|it| it[0].named_queue.is_some() == is_named).map(line).collect())
    };
    let mut lines = section("a submission that names no queue", false);
    lines.extend(section("a submission that names a queue", true));
    lines
}
