//! The tables that the text and the page share.

use serde::Serialize;

use super::words::{self, amount, percent, share_of_time};
use crate::algorithms::sort;
use crate::hadoop::{MEMORY, Resources};
use crate::render::html::plots;
use crate::usage::{Certainty, Figures, Origin, PartitionUse, Report};

/// Of the queues that the configuration does not list, so many of the busiest have rows.
const MOST_UNLISTED: usize = 20;
const UNKNOWN: &str = "?";
/// Root can neither borrow nor be starved.
const NO_MEANING: &str = "-";

#[derive(Serialize)]
pub struct Table {
    pub heading: String,
    /// Without the first column, which has the queues.
    pub columns: Vec<&'static str>,
    pub rows: Vec<Row>,
}

#[derive(Serialize)]
pub struct Row {
    /// The figures' place in their partition.
    pub at: usize,
    pub name: String,
    pub depth: usize,
    pub cells: Vec<String>,
}

/// The queues that have rows, each with its place.
fn shown<'r>(report: &Report, partition: &'r PartitionUse<'r>) -> Vec<(usize, &'r Figures<'r>)> {
    let is_unlisted =
        |figures: &Figures| report.member(figures).origin != Origin::Configured && report.member(figures).is_leaf;
    let mut unlisted = Vec::from_iter(partition.queues.iter().filter(|it| is_unlisted(it)));
    sort::by(&mut unlisted, |a, b| b.mean[MEMORY].total_cmp(&a.mean[MEMORY]));
    unlisted.truncate(MOST_UNLISTED);
    let is_shown = |figures: &Figures| !is_unlisted(figures) || unlisted.iter().any(|it| it.queue == figures.queue);
    partition.queues.iter().enumerate().filter(|(_, it)| is_shown(it)).collect()
}

/// A row for each queue of which `cells` gives some.
pub fn rows(report: &Report, partition: &PartitionUse, cells: &dyn Fn(&Figures) -> Option<Vec<String>>) -> Vec<Row> {
    let row = |(at, figures): (usize, &Figures)| {
        let member = report.member(figures);
        let above = member.parent.map(|parent| format!("{}.", report.queues[parent].path));
        let name = above.and_then(|above| member.path.strip_prefix(&above)).unwrap_or(&member.path);
        let mark = match member.origin {
            Origin::Configured => "",
            Origin::Created => "*",
            Origin::Missing => "!",
        };
        Some(Row { at, name: format!("{name}{mark}"), depth: member.depth, cells: cells(figures)? })
    };
    shown(report, partition).into_iter().filter_map(row).collect()
}

/// One for each resource that counts. A column of which nothing is known is left out.
pub fn uses(report: &Report, partition: &PartitionUse) -> Vec<(usize, Table)> {
    let table = |resource: usize| {
        let of = |amounts: Option<&Resources>| amounts.map(|amounts| amount(resource, amounts[resource] as f64));
        // A time is of all resources together, so only the first table has it.
        let time = |time: Option<i64>| time.filter(|_| resource == MEMORY).map(|time| share_of_time(report, time));
        let cells = |figures: &Figures| {
            let (polled, times) = (figures.polled.as_ref(), figures.times());
            let least = if figures.certainty == Certainty::AtLeast { "≥" } else { "" };
            let cells = [
                figures.mean.get(resource).map(|&mean| amount(resource, mean)),
                of(polled.map(|it| &it.p95)),
                of(polled.map(|it| &it.peak)),
                of(figures.guaranteed.as_ref()).map(|size| format!("{least}{size}")),
                of(figures.maximum.as_ref()),
                time(times.and_then(|it| it.over_guarantee)),
                time(times.and_then(|it| it.starved)),
            ];
            let mut cells = cells.map(|cell| cell.unwrap_or_else(|| UNKNOWN.to_owned()));
            if report.member(figures).parent.is_none() {
                cells[5..].fill(NO_MEANING.to_owned());
            }
            Some(cells.to_vec())
        };
        let mut table = Table {
            heading: plots::heading(report.config, &partition.name, resource),
            columns: vec!["Mean", "95%", "Peak", "Guarantee", "Maximum", "Over", "Starved"],
            rows: rows(report, partition, &cells),
        };
        for column in (0..table.columns.len()).rev() {
            if table.rows.iter().all(|row| [UNKNOWN, NO_MEANING].contains(&row.cells[column].as_str())) {
                table.columns.remove(column);
                for row in &mut table.rows {
                    row.cells.remove(column);
                }
            }
        }
        (resource, table)
    };
    words::resources(report, partition).into_iter().map(table).collect()
}

/// The last column has at most `users` names.
pub fn waits(report: &Report, partition: &PartitionUse, users: usize) -> Table {
    let cells = |figures: &Figures| {
        let waits = figures.waits.map(|it| [it.median, it.p95, it.worst].map(words::wait));
        let top = figures.users.iter().take(users).map(|user| format!("{} {}", user.name, percent(user.share)));
        let mut cells = vec![figures.apps.to_string()];
        cells.extend(waits.unwrap_or_else(|| [UNKNOWN; 3].map(String::from)));
        cells.push(Vec::from_iter(top).join(", "));
        (figures.user_count > 0).then_some(cells)
    };
    Table {
        heading: format!("Waits and users{}", partition.name.qualifier()),
        columns: vec!["Apps", "Median", "95%", "Worst", "Top users"],
        rows: rows(report, partition, &cells),
    }
}

/// Whether the period has enough different hours for a pattern.
pub fn has_pattern(partition: &PartitionUse) -> bool {
    let root = &partition.queues[0];
    root.is_used() && root.pattern.by_hour.iter().flatten().count() > 2
}

pub fn pattern_heading(report: &Report, partition: &PartitionUse) -> String {
    format!("Memory by hour ({}) and weekday{}", report.zone.name, partition.name.qualifier())
}

/// What the columns and the marks mean.
pub fn legend(report: &Report) -> String {
    let all = || report.partitions.iter().flat_map(|partition| &partition.queues);
    let hidden: usize = report.partitions.iter().map(|it| it.queues.len() - shown(report, it).len()).sum();
    let more =
        format!("{hidden} less busy queues that the configuration does not list are only in the JSON and the CSV.");
    let parts = [
        (report.period.is_polled, "The 95th percentile of use is weighted by time."),
        (
            all().any(|it| it.times().is_some()),
            "Over is the time above the guarantee, and starved the time spent waiting below it.",
        ),
        (
            true,
            "A wait is from submission to the AM's launch; + means that it had not ended. Users' shares are of memory.",
        ),
        (report.queues.iter().any(|it| it.origin == Origin::Created), "* is a created queue."),
        (hidden > 0, &more),
    ];
    Vec::from_iter(parts.into_iter().filter(|&(applies, _)| applies).map(|(_, text)| text)).join(" ")
}
