//! `usage` for a terminal: the findings, then use, waits and the pattern of each partition.

use owo_colors::Style;
use textwrap::core::display_width;

use super::tables::{self, Row, Table};
use super::{Reported, findings, notes};
use crate::diagnostic::words::count;
use crate::render::{Terminal, safe, table};
use crate::usage::{Figures, PartitionUse, Report};

const BLOCKS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// However narrow the terminal, so much of a queue's name is shown.
const SHORTEST_NAME: usize = 16;

pub fn render(reported: &Reported, terminal: Terminal) -> String {
    let report = reported.report;
    let title = format!("{}, {}", reported.name, notes::summary(report));
    let mut text = terminal.paragraph("", &title) + &lead(reported, terminal);
    for partition in report.partitions.iter().filter(|it| report.is_there(it)) {
        text.extend(tables::uses(report, partition).iter().map(|(_, table)| section(table, false, terminal)));
        text += &waits(report, partition, terminal);
        text.extend(tables::has_pattern(partition).then(|| pattern(report, partition, terminal)));
    }
    text += "\n";
    text.extend(notes::all(reported).iter().map(|note| terminal.paragraph("- ", note)));
    text + &terminal.paint(&terminal.paragraph("- ", &tables::legend(report)), Style::new().dimmed())
}

fn lead(reported: &Reported, terminal: Terminal) -> String {
    let lead = findings::lead(reported);
    let mut text = String::new();
    for (finding, number) in lead.findings.iter().zip(1..) {
        text += "\n";
        text += &terminal.paint(&terminal.paragraph(&format!("{number}. "), &finding.headline), Style::new().bold());
        text += &terminal.paragraph("   ", &format!("{} {}", finding.evidence, finding.advice));
    }
    let more = || format!("--format html or json has {}.", count(lead.others.len(), "more finding"));
    text.extend(
        lead.remark
            .or((!lead.others.is_empty()).then(more))
            .map(|remark| format!("\n{}", terminal.paragraph("", &remark))),
    );
    // A command is not wrapped, so that it can be pasted.
    text.extend(lead.next.map(|step| format!("\n{}  {}\n", terminal.paragraph("", step.purpose), safe(&step.command))));
    text
}

/// With as many users as there is room for.
fn waits(report: &Report, partition: &PartitionUse, terminal: Terminal) -> String {
    let mut table = tables::waits(report, partition, 3);
    let names = table.rows.iter().map(|row| display_width(&name(row))).fold(5, usize::max);
    let figures: usize = widths(&table).iter().take(table.columns.len() - 1).map(|width| width + 1).sum();
    let room = terminal.width.saturating_sub(names + figures + 2).max(SHORTEST_NAME);
    for users in table.rows.iter_mut().filter_map(|row| row.cells.last_mut()) {
        *users = safe(users);
        while let Some((fewer, _)) = users.rsplit_once("%, ").filter(|_| display_width(users) > room) {
            *users = format!("{fewer}%");
        }
        if let Some((user, share)) = users.rsplit_once(' ').filter(|_| display_width(users) > room) {
            *users = format!("{} {share}", cut(user, room - share.len() - 1));
        }
    }
    section(&table, true, terminal)
}

fn pattern(report: &Report, partition: &PartitionUse, terminal: Terminal) -> String {
    let cells = |figures: &Figures| {
        let pattern = &figures.pattern;
        let busiest = pattern
            .by_hour
            .iter()
            .enumerate()
            .rev()
            .max_by(|a, b| a.1.unwrap_or(0.0).total_cmp(&b.1.unwrap_or(0.0)))?
            .0;
        figures.is_used().then(|| vec![spark(&pattern.by_hour), spark(&pattern.by_weekday), format!("{busiest:02}:00")])
    };
    let table = Table {
        heading: tables::pattern_heading(report, partition),
        columns: vec!["0     6     12    18  23", "MTWTFSS", "Busiest"],
        rows: tables::rows(report, partition, &cells),
    };
    section(&table, false, terminal)
}

/// Each line is as high as its own busiest time. A time that was not seen is blank.
fn spark(means: &[Option<f64>]) -> String {
    let most = means.iter().flatten().copied().fold(0.0, f64::max);
    let block = |mean: &Option<f64>| match *mean {
        None => ' ',
        Some(mean) if mean <= 0.0 => '·',
        Some(mean) => BLOCKS[((mean / most * 8.0).round() as usize).clamp(1, 8) - 1],
    };
    means.iter().map(block).collect()
}

fn name(row: &Row) -> String {
    " ".repeat(row.depth) + &safe(&row.name)
}

fn widths(table: &Table) -> Vec<usize> {
    let width = |(at, column): (usize, &&str)| {
        table.rows.iter().map(|row| display_width(&row.cells[at])).fold(column.len(), usize::max)
    };
    table.columns.iter().enumerate().map(width).collect()
}

/// Keeps both ends, since names often differ only in their last letters.
fn cut(name: &str, room: usize) -> String {
    let letters = Vec::from_iter(name.chars());
    if letters.len() <= room {
        return name.to_owned();
    }
    let tail = room / 3;
    letters[..room - tail - 1].iter().chain(&['…']).chain(&letters[letters.len() - tail..]).collect()
}

fn section(table: &Table, ends_with_text: bool, terminal: Terminal) -> String {
    if table.rows.is_empty() {
        return String::new();
    }
    let widths = widths(table);
    let taken = widths.iter().map(|width| width + 1).sum::<usize>() + usize::from(ends_with_text);
    let room = terminal.width.saturating_sub(taken).max(SHORTEST_NAME);
    let line = |first: String, mut cells: Vec<String>| {
        if let Some((last, width)) = cells.last_mut().zip(widths.last()).filter(|_| ends_with_text) {
            *last = format!(" {last}{}", " ".repeat(width - display_width(last)));
        }
        [vec![first], cells].concat()
    };
    let header = line("QUEUE".to_owned(), table.columns.iter().map(|column| column.to_uppercase()).collect());
    let rows = Vec::from_iter(table.rows.iter().map(|row| line(cut(&name(row), room), row.cells.clone())));
    let heading = terminal.paint(&safe(&table.heading), Style::new().bold().underline());
    format!("\n{heading}\n{}", table::render(&Vec::from_iter(header.iter().map(String::as_str)), &rows, 1, terminal))
}
