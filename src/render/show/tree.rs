//! The queue tree as a table, one for each partition.

use comfy_table::{CellAlignment, Table, presets};
use owo_colors::Style;
use textwrap::core::display_width;

use super::{Scale, Shown};
use crate::diagnostic::words::decimal;
use crate::hadoop::{MEMORY, Partition};
use crate::queues::{Amount, Capacity, Queue};
use crate::render::figures::{Figures, percent};
use crate::render::{Terminal, safe};

/// The bar's place among the columns after the name.
const BAR: usize = 6;
const LEAST_BAR: usize = 5;
const MOST_BAR: usize = 24;
const LEAST_NAME: usize = 8;
/// Sizing a new leaf loads the whole tree again, so only this many parents get figures for theirs.
const MOST_PREVIEWS: usize = 20;

pub fn render(shown: &Shown, only: Option<&Partition>, terminal: Terminal) -> String {
    let mut text = terminal.paragraph("", &shown.title());
    for label in shown.chosen(only) {
        text += &format!(
            "\n{}",
            terminal.paint(&terminal.paragraph("", &shown.partition_title(label)), Style::new().bold())
        );
        text += &table(&rows(shown, label), shown.scale(label), terminal);
    }
    text.extend(
        shown
            .config
            .queues
            .iter()
            .filter_map(|queue| shown.bookable(queue))
            .map(|line| format!("\n{}", terminal.paragraph("", &line))),
    );
    text += "\n";
    let legend = "SET is as written and ABS is the share of the partition: █ guaranteed, ░ up to the maximum. AM LIMIT and ONE \
                  USER are the most on an idle cluster. --queue NAME adds those of a busy cluster, and shows the working.";
    for remark in [legend.to_owned()].into_iter().chain(shown.caveats()) {
        text += &terminal.paint(&terminal.paragraph("", &remark), Style::new().dimmed());
    }
    text
}

/// The tree's lines before a name.
#[derive(Default)]
struct Branch {
    first_line: String,
    further_lines: String,
}

struct Row {
    branch: Branch,
    name: String,
    /// Every column after the name, with an item for each resource. The bar's stays empty.
    cells: [Vec<String>; 9],
    /// The guarantee and the maximum, as fractions of the partition.
    bar: Option<(f32, f32)>,
}

/// The queues of a partition, with a line for each kind of queue to be created.
fn rows(shown: &Shown, label: &Partition) -> Vec<Row> {
    let config = shown.config;
    let scale = shown.scale(label);
    let is_shown = shown.in_partition(label);
    let mut rows = Vec::new();
    let mut previews = 0..MOST_PREVIEWS;
    let mut pending = vec![(config.root(), String::new(), String::new())];
    while let Some((queue, first, rest)) = pending.pop() {
        let children: Vec<&Queue> = config.children(queue).filter(|child| is_shown[child.id.index()]).collect();
        let grown = (label.is_default() && queue.creates_queues() && previews.next().is_some())
            .then(|| config.with_new_leaf(&shown.input.settings, queue));
        let template = match grown.flatten() {
            Some((config, leaf)) => {
                Some(row(shown.with_config(&config).scale(label), &config[leaf], label, Default::default()))
            }
            None => template(scale, queue, label),
        };
        let below = if children.is_empty() && template.is_none() { "" } else { "│" };
        rows.push(row(scale, queue, label, Branch { first_line: first, further_lines: format!("{rest}{below}") }));
        if let Some(template) = template {
            let (first, more) = if children.is_empty() { ("└ ", "  ") } else { ("├ ", "│ ") };
            let branch = Branch { first_line: format!("{rest}{first}"), further_lines: format!("{rest}{more}") };
            rows.push(Row { branch, ..template });
        }
        for (at, &child) in children.iter().rev().enumerate() {
            let (first, more) = if at == 0 { ("└ ", "  ") } else { ("├ ", "│ ") };
            pending.push((child, format!("{rest}{first}"), format!("{rest}{more}")));
        }
    }
    rows
}

fn row(scale: Scale, queue: &Queue, label: &Partition, branch: Branch) -> Row {
    let figures = Figures::of(scale, queue, label);
    let name = figures.marked(&queue.name);
    let share = queue.share(label).filter(|_| !queue.is_root());
    let [capacity, maximum] =
        [figures.guarantee.percent, figures.maximum.percent].map(|share| vec![share.map_or("-".to_owned(), percent)]);
    let bar = (!scale.lacks_nodes_for(queue)).then_some((figures.guarantee.share, figures.maximum.share));
    let cells = [
        share.map_or_else(Vec::new, |share| written(scale, &share.capacity)),
        capacity,
        figures.guarantee.sizes,
        share.map_or_else(Vec::new, |share| written(scale, &share.maximum)),
        maximum,
        figures.maximum.sizes,
        Vec::new(),
        figures.am_limit,
        figures.one_user,
    ];
    Row { branch, name, cells, bar }
}

fn template(scale: Scale, parent: &Queue, label: &Partition) -> Option<Row> {
    let share = parent.template_shares.iter().find(|share| share.label == label);
    if share.is_none() && !(parent.flexible.value && parent.share(label).is_some()) {
        return None;
    }
    let mut cells: [Vec<String>; 9] = Default::default();
    for (column, key, capacity) in
        [(0, "capacity", share.map(|it| &it.capacity)), (3, "maximum-capacity", share.map(|it| &it.maximum))]
    {
        let flexible = || parent.leaf_template(label, key).map(|template| vec![template.value.value.trim().to_owned()]);
        let unset = || if column == 0 { vec!["1w".to_owned()] } else { Vec::new() };
        cells[column] = capacity.map(|capacity| written(scale, capacity)).or_else(flexible).unwrap_or_else(unset);
    }
    Some(Row { branch: Default::default(), name: "(auto-created)".to_owned(), cells, bar: None })
}

/// A capacity or maximum as the file gives it; nothing where it gives none.
fn written(scale: Scale, capacity: &Capacity) -> Vec<String> {
    let exact = scale.exact();
    match (capacity.vector.as_ref().filter(|_| !scale.config.cluster.legacy_mode), &capacity.resources, capacity.weight)
    {
        _ if capacity.origin.is_default() && capacity.weight.is_none() => Vec::new(),
        (Some(amounts), ..) => {
            let amount = |resource: usize| match amounts[resource] {
                Amount::Absolute(amount) => exact.one(resource, amount as i64),
                Amount::Percent(share) => percent(share),
                Amount::Weight(weight) => format!("{}w", decimal(weight, 2)),
            };
            let all: Vec<String> = scale.resources().map(amount).collect();
            if all.iter().all(|text| *text == all[MEMORY]) { all[..1].to_vec() } else { all }
        }
        (_, Some(resources), _) => exact.each(resources),
        (.., Some(weight)) => vec![format!("{}w", decimal(weight.into(), 2))],
        _ => vec![percent(capacity.percent.into())],
    }
}

/// Gives the names their room first, then puts each cell on one line, then widens the gaps and the bar.
fn table(rows: &[Row], scale: Scale, terminal: Terminal) -> String {
    let columns: Vec<usize> =
        (0..9).filter(|&at| at == BAR || rows.iter().any(|row| !row.cells[at].is_empty())).collect();
    let mut heads =
        ["\nSET", "\nABS", "\nSIZE", "\nSET", "\nABS", "\nSIZE", "", "AM\nLIMIT", "ONE\nUSER"].map(String::from);
    let groups = if scale.has_nodes && terminal.width < 100 { ["CAP", "MAX"] } else { ["CAPACITY", "MAXIMUM"] };
    for (group, first) in groups.into_iter().zip([0, 3]) {
        heads[if columns.contains(&first) { first } else { first + 1 }].insert_str(0, group);
    }
    let widest = |text: &str| text.lines().map(display_width).max().unwrap_or(0);
    let figures = |joint: &str| -> usize {
        let column = |&at: &usize| {
            rows.iter().map(|row| widest(&safe_cell(&row.cells[at], joint))).max().unwrap_or(0).max(widest(&heads[at]))
        };
        columns.iter().map(column).sum()
    };
    let names = rows
        .iter()
        .map(|row| display_width(&row.branch.first_line) + display_width(&safe(&row.name)))
        .max()
        .unwrap_or(0)
        .max("QUEUE".len());
    let fits = |joint, gap: usize| names + figures(joint) + columns.len() * gap + LEAST_BAR <= terminal.width;
    let joint = if fits(", ", 2) { ", " } else { "\n" };
    let gap = if fits(joint, 2) { 2 } else { 1 };
    let room = terminal.width.saturating_sub(figures(joint) + columns.len() * gap);
    let bar_width = room.saturating_sub(names).clamp(LEAST_BAR, MOST_BAR);

    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(["\nQUEUE"].into_iter().chain(columns.iter().map(|&at| heads[at].as_str())));
    for row in rows {
        let cell = |&at: &usize| if at == BAR { bar(row.bar, bar_width) } else { safe_cell(&row.cells[at], joint) };
        let cells: Vec<String> = columns.iter().map(cell).collect();
        let height = cells.iter().map(|cell| cell.lines().count()).max().unwrap_or(1);
        table.add_row([name(row, room.saturating_sub(bar_width), height)].into_iter().chain(cells));
    }
    for (at, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if at == 0 { 0 } else { gap as u16 }, 0));
        column.set_cell_alignment(if at == 0 { CellAlignment::Left } else { CellAlignment::Right });
    }
    let line = |(at, line): (usize, String)| {
        terminal.paint(line.trim_end(), if at < 2 { Style::new().dimmed() } else { Style::new() }) + "\n"
    };
    // The last two columns are too narrow to say this in their own heads.
    let width = table.lines().next().map_or(0, |head| display_width(&head));
    let over_limits = columns.contains(&(BAR + 1)).then(|| line((0, format!("{:>width$}", "idle cluster:"))));
    over_limits.into_iter().chain(table.lines().enumerate().map(line)).collect()
}

fn safe_cell(items: &[String], joint: &str) -> String {
    items.iter().map(|item| safe(item)).collect::<Vec<_>>().join(joint)
}

/// The name in its branch. One that is too long goes on over further lines, so that nothing of it is lost.
fn name(row: &Row, room: usize, height: usize) -> String {
    let indent = display_width(&row.branch.first_line);
    let name = safe(&row.name);
    let needs_more = indent + display_width(&name) > room;
    let hang = display_width(&row.branch.further_lines).max(indent + usize::from(needs_more));
    let pieces = textwrap::wrap(&name, room.saturating_sub(if needs_more { hang } else { indent }).max(LEAST_NAME));
    let line = |at: usize| match (at, pieces.get(at).map_or("", |piece| piece)) {
        (0, piece) => format!("{}{piece}", row.branch.first_line),
        (_, piece) => format!("{:hang$}{piece}", row.branch.further_lines),
    };
    (0..height.max(pieces.len())).map(line).collect::<Vec<_>>().join("\n")
}

fn bar(shares: Option<(f32, f32)>, width: usize) -> String {
    let Some((guaranteed, maximum)) = shares else { return " ".repeat(width) };
    let cells = |share: f32| ((share * width as f32).round() as usize).clamp(usize::from(share > 0.0), width);
    let full = cells(guaranteed);
    let reach = cells(maximum).max(cells(guaranteed));
    ["█".repeat(full), "░".repeat(reach - full), " ".repeat(width - reach)].concat()
}
