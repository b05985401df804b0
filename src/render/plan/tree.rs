//! Changes as a queue tree.

use super::page::{Block, GLUE, Line, Sides};
use super::{placement, sameness};
use crate::algorithms::sort;
use crate::diagnostic::words::{self, count};
use crate::hadoop::keys;
use crate::plan::diff::{Change, ChangeKind, Diff, LimitKind, Rules};
use crate::render::lists::{distinct, grouped};

pub fn blocks((old, new): Sides, diff: &Diff) -> Vec<Block> {
    let lines = lines_with(&diff.changes, diff.mappings.as_ref());
    let mut blocks = Vec::from_iter(Some(lines).filter(|lines| !lines.is_empty()).map(Block::Tree));
    if !diff.unread.is_empty() {
        blocks.push(Block::Paragraph(format!(
            "Hadoop {} does not read {}.",
            new.profile,
            words::list(&diff.unread, "or")
        )));
    }
    if old.is_some() && new.nodes.is_none() && diff.changes.iter().any(|change| change.kind == ChangeKind::Limit) {
        blocks.push(Block::Paragraph("Limits are shares of the partition; --nodes gives sizes.".to_owned()));
    }
    blocks.extend(sameness::sentence(diff).map(Block::Sameness));
    blocks
}

pub fn lines(changes: &[Change]) -> Vec<Line> {
    lines_with(changes, None)
}

/// Without `rules`, a key that lists mappings is shown with its whole value.
fn lines_with(changes: &[Change], rules: Option<&Rules>) -> Vec<Line> {
    let of_scheduler = changes.iter().filter(|change| change.queue.is_none() && change.kind == ChangeKind::Changed);
    let of_scheduler = of_scheduler.map(|change| {
        let text = rules.and_then(|_| placement::list_of_rules(change)).unwrap_or_else(|| setting(change));
        Line::new(mark(change), 1, text)
    });
    let mut all = Line::under("scheduler", of_scheduler.collect());
    if let Some(rules) = rules {
        all.extend(placement::rules(rules, changes.iter().any(Change::is_of_placement_key)));
    }
    all.extend(placement::landings(changes));
    for (path, changes) in by_queue(changes) {
        let depth = path.len() - 1;
        let name = path[path.len() - 1];
        let of =
            |kinds: &'static [ChangeKind]| changes.iter().copied().filter(move |change| kinds.contains(&change.kind));
        let mut fates =
            of(&[ChangeKind::Added, ChangeKind::Removed, ChangeKind::Moved, ChangeKind::Renamed]).peekable();
        all.extend(fates.peek().is_none().then(|| Line::heading(' ', depth, name.to_owned())));
        all.extend(fates.map(|change| Line::heading(mark(change), depth, format!("{name} ({})", fate(change)))));
        all.extend(of(&[ChangeKind::Changed]).map(|change| Line::new(mark(change), depth + 2, setting(change))));
        let limits = shown_limits(of(&[ChangeKind::Limit]));
        for limits in limits.chunk_by(|a, b| (a.is_of_new_leaf, &a.partition) == (b.is_of_new_leaf, &b.partition)) {
            let whose = if limits[0].is_of_new_leaf { "for a leaf that it creates, " } else { "" };
            let label = limits[0].partition.label().map_or(String::new(), |label| format!("in {label} "));
            let figures = Vec::from_iter(limits.iter().map(|it| setting(it).replace(' ', GLUE))).join("; ");
            all.push(Line::new(' ', depth + 2, format!("so {whose}{label}{figures}")));
        }
        let access = of(&[ChangeKind::Access]).filter_map(|change| change.meaning.as_ref());
        all.extend(access.map(|meaning| Line::new(' ', depth + 2, format!("so {meaning}"))));
    }
    all
}

/// One queue's limits, less those of one user that only repeat the queue's own.
pub fn shown_limits<'a>(limits: impl Iterator<Item = &'a Change>) -> Vec<&'a Change> {
    let mut limits: Vec<&Change> = limits.collect();
    limits.dedup_by(|each, all| {
        use LimitKind::{AmLimit, Applications, ApplicationsPerUser, UserAmLimit};
        matches!(all.limit.zip(each.limit), Some((AmLimit, UserAmLimit) | (Applications, ApplicationsPerUser)))
            && (&each.partition, &each.old, &each.new) == (&all.partition, &all.old, &all.new)
    });
    limits
}

/// The changed queues and their ancestors, depth first, each by the parts of its path.
fn by_queue(changes: &[Change]) -> Vec<(Vec<&str>, Vec<&Change>)> {
    let of_queues = changes.iter().filter_map(|change| Some((change.queue.as_deref()?, change)));
    let changed = grouped(of_queues.collect()).into_iter().map(|(path, own)| (Vec::from_iter(path.split('.')), own));
    let mut changed: Vec<_> = changed.collect();
    sort::by(&mut changed, |(a, _), (b, _)| a.cmp(b));
    let mut all: Vec<(Vec<&str>, Vec<&Change>)> = Vec::new();
    for (path, own) in changed {
        // The ancestors that it shares with the queue before it are listed already.
        let listed = all.last().map_or(0, |(last, _)| last.iter().zip(&path).take_while(|(a, b)| a == b).count());
        all.extend((listed + 1..path.len()).map(|length| (path[..length].to_vec(), Vec::new())));
        all.push((path, own));
    }
    all
}

fn mark(change: &Change) -> char {
    match change.kind {
        ChangeKind::Added => '+',
        ChangeKind::Removed => '-',
        _ if change.is_inherited => ' ',
        _ => '~',
    }
}

fn fate(change: &Change) -> String {
    let old = change.old.as_deref().unwrap_or("");
    let size = change.meaning.as_ref().map_or(String::new(), |it| format!(": {it}"));
    match change.kind {
        ChangeKind::Moved => format!("moved from {old}"),
        ChangeKind::Renamed if change.is_guess => format!("probably renamed from {old}"),
        ChangeKind::Renamed => format!("renamed from {old}"),
        kind => format!("{}{size}", kind.name()),
    }
}

/// What a reader calls the limit or the setting.
pub fn name(change: &Change) -> &str {
    match change.limit {
        Some(LimitKind::Guaranteed) => "guarantee",
        Some(LimitKind::Maximum) => "maximum",
        Some(LimitKind::AmLimit) => "AM limit (busy cluster)",
        Some(LimitKind::UserAmLimit) => "one user's AMs (busy cluster)",
        Some(LimitKind::IdleAmLimit) => "AM limit (idle cluster)",
        Some(LimitKind::UserLimit) => "one user (idle cluster)",
        Some(LimitKind::Applications) => "applications",
        Some(LimitKind::ApplicationsPerUser) => "one user's applications",
        None => change.setting.as_deref().unwrap_or(""),
    }
}

/// The old value and the new.
pub fn values(change: &Change) -> [String; 2] {
    [&change.old, &change.new].map(|value| match value.as_deref() {
        // A queue without the key would have its parent's labels.
        Some("") if change.is_of(keys::LABELS.name) => "none".to_owned(),
        None | Some("") => "unset".to_owned(),
        // In an ACL, a space decides between users and groups.
        Some(value) if change.kind == ChangeKind::Changed && change.meaning.is_some() => {
            format!("\"{}\"", value.replace(' ', GLUE))
        }
        Some(value) => value.to_owned(),
    })
}

fn setting(change: &Change) -> String {
    let name = name(change);
    let [old, new] = values(change);
    let aside = match (change.kind, change.meaning.as_deref()) {
        (ChangeKind::Changed, Some(meaning)) => format!(" ({meaning})"),
        (ChangeKind::Changed, None) if change.is_inherited && change.queue.is_some() => " (inherited)".to_owned(),
        _ => String::new(),
    };
    format!("{name}{} {old}{GLUE}→ {new}{aside}", if change.kind == ChangeKind::Limit { "" } else { ":" })
}

/// Without a full stop.
pub fn summary((old, new): Sides, diff: &Diff) -> String {
    let of = |kind| diff.changes.iter().filter(move |change| change.kind == kind);
    let fates = [ChangeKind::Added, ChangeKind::Removed, ChangeKind::Moved, ChangeKind::Renamed]
        .map(|kind| (of(kind).count(), "queue", kind.name()));
    let followers =
        distinct(diff.changes.iter().filter(|it| it.is_inherited).filter_map(|it| it.queue.as_deref()).collect());
    let rest = [
        (of(ChangeKind::Changed).filter(|it| !it.is_inherited || it.queue.is_none()).count(), "setting", "changed"),
        (followers.len(), "queue", "affected"),
        (placement::grouped(&diff.changes).count(), "placement", "changed"),
    ];
    let parts = fates.into_iter().chain(rest).filter(|(number, ..)| *number > 0);
    let parts = parts.map(|(number, noun, verb)| format!("{} {verb}", count(number, noun)));
    let parts: Vec<String> = parts.chain(diff.mappings.iter().flat_map(placement::counts)).collect();
    match (parts.is_empty(), new.config.is_some() && old.is_none_or(|old| old.config.is_some())) {
        (true, true) => "No change in effect".to_owned(),
        (true, false) => "No change in the keys that could be read".to_owned(),
        _ => parts.join(", "),
    }
}
