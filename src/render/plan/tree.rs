//! Changes as a queue tree.

use super::page::{Block, GLUE, Line, Sides};
use crate::algorithms::sort;
use crate::diagnostic::words::{self, count};
use crate::plan::diff::{Change, ChangeKind, Diff, LimitKind};
use crate::render::lists::{distinct, grouped};

pub fn blocks((old, new): Sides, diff: &Diff) -> Vec<Block> {
    let mut blocks = Vec::from_iter(Some(lines(&diff.changes)).filter(|lines| !lines.is_empty()).map(Block::Tree));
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
    blocks
}

pub fn lines(changes: &[Change]) -> Vec<Line> {
    let line = |mark, depth, text: String| Line { mark, depth, text, is_heading: false };
    let heading = |mark, depth, text: String| Line { is_heading: true, ..line(mark, depth, text) };
    let mut all = Vec::new();
    for (kind, title) in
        [(ChangeKind::Changed, "scheduler"), (ChangeKind::Placement, "a submission that names no queue")]
    {
        let own: Vec<&Change> = changes.iter().filter(|change| change.queue.is_none() && change.kind == kind).collect();
        all.extend((!own.is_empty()).then(|| heading(' ', 0, title.to_owned())));
        all.extend(own.into_iter().map(|change| line(mark(change), 1, setting(change))));
    }
    for (path, changes) in by_queue(changes) {
        let depth = path.len() - 1;
        let name = path[path.len() - 1];
        let of =
            |kinds: &'static [ChangeKind]| changes.iter().copied().filter(move |change| kinds.contains(&change.kind));
        let mut fates =
            of(&[ChangeKind::Added, ChangeKind::Removed, ChangeKind::Moved, ChangeKind::Renamed]).peekable();
        all.extend(fates.peek().is_none().then(|| heading(' ', depth, name.to_owned())));
        all.extend(fates.map(|change| heading(mark(change), depth, format!("{name} ({})", fate(change)))));
        all.extend(of(&[ChangeKind::Changed]).map(|change| line(mark(change), depth + 2, setting(change))));
        let mut limits: Vec<&Change> = of(&[ChangeKind::Limit]).collect();
        limits.dedup_by(|each, all| all.is_of("max_applications") && (&each.old, &each.new) == (&all.old, &all.new));
        for limits in limits.chunk_by(|a, b| a.partition == b.partition) {
            let label =
                if limits[0].partition.is_default() { String::new() } else { format!("in {} ", limits[0].partition) };
            all.push(line(
                ' ',
                depth + 2,
                format!(
                    "so {label}{}",
                    limits.iter().map(|it| setting(it).replace(' ', GLUE)).collect::<Vec<_>>().join("; ")
                ),
            ));
        }
        all.extend(
            of(&[ChangeKind::Access])
                .filter_map(|change| Some(line(' ', depth + 2, format!("so {}", change.meaning.as_ref()?)))),
        );
    }
    all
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
        ChangeKind::Renamed => format!("probably renamed from {old}"),
        kind => format!("{}{size}", kind.name()),
    }
}

fn setting(change: &Change) -> String {
    let name = match change.limit {
        Some(LimitKind::Guaranteed) => "guarantee",
        Some(LimitKind::Maximum) => "maximum",
        Some(LimitKind::AmLimit) => "AM limit",
        Some(LimitKind::UserLimit) => "one user",
        Some(LimitKind::Applications) => "applications",
        Some(LimitKind::ApplicationsPerUser) => "for each user",
        None => change.setting.as_deref().unwrap_or(""),
    };
    let [old, new] = [&change.old, &change.new].map(|value| match value.as_deref() {
        None | Some("") => "unset".to_owned(),
        // In an ACL, a space decides between users and groups.
        Some(value) if change.meaning.is_some() => format!("\"{}\"", value.replace(' ', GLUE)),
        Some(value) => value.to_owned(),
    });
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
        (of(ChangeKind::Placement).count(), "placement", "changed"),
    ];
    let parts = fates.into_iter().chain(rest).filter(|(number, ..)| *number > 0);
    let parts: Vec<String> = parts.map(|(number, noun, verb)| format!("{} {verb}", count(number, noun))).collect();
    match (parts.is_empty(), new.config.is_some() && old.is_none_or(|old| old.config.is_some())) {
        (true, true) => "No change in effect".to_owned(),
        (true, false) => "No change in the keys that could be read".to_owned(),
        _ => parts.join(", "),
    }
}
