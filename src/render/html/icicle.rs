//! A queue and those below it: a column for each level, and a height for each guarantee.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::gauge::Gauge;
use crate::diagnostic::words::{self, count};
use crate::hadoop::Partition;
use crate::queues::{Queue, QueueId};
use crate::render::figures::Figures;
use crate::wording::Scale;

const MOST_LEVELS: usize = 4;

// Heights, in pixels.
const LOWEST_CHART: f32 = 240.0;
const HIGHEST_CHART: f32 = 640.0;
const ROOM_FOR_GAUGE: f32 = 56.0;
const ROOM_FOR_FIGURES: f32 = 38.0;
/// A lower cell is a sliver, which is not divided among its children.
const ROOM_FOR_NAME: f32 = 17.0;
/// Siblings that are lower than this share one cell.
const ROOM_FOR_CELL: f32 = 4.0;

pub struct Icicle<'a> {
    pub scale: Scale<'a>,
    pub label: &'a Partition,
    /// A sign before the name of a queue to look at.
    pub mark: &'a dyn Fn(&Queue) -> &'static str,
    pub link: &'a dyn Fn(&Queue) -> Option<String>,
}

/// What the macro `icicle` in `parts.html` draws.
#[derive(Serialize)]
pub struct Chart {
    /// The path of the queue at the left.
    top: String,
    height: String,
    cells: Vec<Cell>,
}

#[derive(Serialize)]
struct Cell {
    /// Like `width`, in percent.
    x: String,
    y: String,
    width: String,
    height: String,
    title: String,
    link: Option<String>,
    is_marked: bool,
    /// The Tab key passes it by. The table under its parent's chart still leads to it.
    is_sliver: bool,
    gauge: Option<Gauge>,
    lines: Vec<Line>,
    /// One queue, or the small siblings that share the cell.
    #[serde(skip)]
    queues: Vec<QueueId>,
}

#[derive(Serialize)]
struct Line {
    class: &'static str,
    y: u8,
    text: String,
}

#[derive(Clone, Copy)]
struct Place {
    column: usize,
    columns: usize,
    top: f32,
    height: f32,
}

impl Cell {
    fn empty(place: Place, title: String) -> Self {
        let width = 100.0 / place.columns as f32;
        Self {
            x: format!("{:.2}", place.column as f32 * width),
            y: format!("{:.1}", place.top),
            width: format!("{:.2}", width - 0.4),
            height: format!("{:.1}", place.height),
            title,
            link: None,
            is_marked: false,
            is_sliver: place.height < ROOM_FOR_NAME,
            gauge: None,
            lines: Vec::new(),
            queues: Vec::new(),
        }
    }
}

impl Icicle<'_> {
    /// The height that the chart of `top` needs.
    pub fn height(&self, top: &Queue) -> f32 {
        let leaves =
            self.scale.config.subtree(top).iter().filter(|queue| queue.is_leaf() && queue.share(self.label).is_some());
        (leaves.count() as f32 * 100.0).clamp(LOWEST_CHART, HIGHEST_CHART)
    }

    pub fn draw(&self, top: &Queue, height: f32) -> Chart {
        let columns = self.levels(top, height).min(MOST_LEVELS);
        let mut cells = Vec::new();
        self.add(top, Place { column: 0, columns, top: 0.0, height }, &mut cells);
        Chart { top: top.path.clone(), height: height.to_string(), cells }
    }

    /// As [`Self::draw`], for one side of a change. The figures are amounts, since a share can fall while the amount rises.
    /// A marked queue whose name does not fit in the chart is counted in the nearest cell above it that has a name.
    pub fn draw_changes(&self, top: &Queue, height: f32) -> Chart {
        let config = self.scale.config;
        let mut chart = self.draw(top, height);
        let mut cell_of = HashMap::new();
        for (at, cell) in chart.cells.iter_mut().enumerate() {
            cell_of.extend(cell.queues.iter().map(|&id| (id, at)));
            if let ([id], [figures, _], true) = (&cell.queues[..], &mut cell.lines[..], self.scale.has_nodes) {
                figures.text = self.scale.inline(&self.scale.sizing.part(&config[*id], self.label).guaranteed);
            }
        }
        let mut unnamed = BTreeMap::<usize, Vec<&str>>::new();
        for queue in config.subtree(top).iter().filter(|queue| !(self.mark)(queue).is_empty()) {
            for at in config.lineage(queue).filter_map(|it| cell_of.get(&it.id).copied()) {
                let cell = &mut chart.cells[at];
                cell.is_marked = true;
                if cell.lines.iter().any(|line| line.class == "name") {
                    if cell.queues != [queue.id] {
                        unnamed.entry(at).or_default().push(&queue.path);
                    }
                    break;
                }
            }
        }
        for (at, paths) in unnamed {
            let cell = &mut chart.cells[at];
            cell.title += &format!("; changes within it: {}", words::list(&paths, "and"));
            if let Some(name) = cell.lines.last_mut() {
                name.text = format!("●{} {}", paths.len(), name.text);
            }
        }
        chart
    }

    fn share(&self, queue: &Queue) -> f32 {
        Some(self.scale.sizing.part(queue, self.label).absolute_capacity)
            .filter(|share| share.is_finite())
            .unwrap_or(0.0)
            .max(0.0)
    }

    /// The children that have a guarantee, with their heights.
    fn divide(&self, queue: &Queue, height: f32) -> Vec<(&Queue, f32)> {
        let config = self.scale.config;
        let children =
            config.children(&config[queue.id]).filter(|child| self.share(child) > 0.0 && height >= ROOM_FOR_NAME);
        let whole = children.clone().map(|child| self.share(child)).sum::<f32>().max(self.share(queue));
        children.map(|child| (child, height * self.share(child) / whole)).collect()
    }

    fn levels(&self, queue: &Queue, height: f32) -> usize {
        1 + self.divide(queue, height).into_iter().map(|(child, own)| self.levels(child, own)).max().unwrap_or(0)
    }

    /// Adds the cells of a queue and of those below it.
    fn add(&self, queue: &Queue, place: Place, cells: &mut Vec<Cell>) {
        cells.push(self.cell(queue, place));
        if place.column + 1 >= place.columns {
            return;
        }
        let mut next = Place { column: place.column + 1, ..place };
        let mut too_small = Vec::new();
        for (child, height) in self.divide(queue, place.height) {
            if height < ROOM_FOR_CELL {
                too_small.push((child.id, height));
            } else {
                self.add(child, Place { height, ..next }, cells);
                next.top += height;
            }
        }
        if !too_small.is_empty() {
            let text = count(too_small.len(), "smaller queue");
            let (queues, heights): (Vec<QueueId>, Vec<f32>) = too_small.into_iter().unzip();
            let mut cell = Cell { queues, ..Cell::empty(Place { height: heights.iter().sum(), ..next }, text.clone()) };
            if !cell.is_sliver {
                cell.lines.push(Line { class: "figures", y: 14, text });
            }
            cells.push(cell);
        }
    }

    fn cell(&self, queue: &Queue, place: Place) -> Cell {
        let figures = Figures::of(self.scale, queue, self.label);
        let mark = (self.mark)(queue);
        let mut lines = Vec::new();
        if place.height >= ROOM_FOR_FIGURES {
            lines.push(Line { class: "figures", y: 33, text: figures.brief() });
        }
        if place.height >= ROOM_FOR_NAME {
            let y = if place.height < 22.0 { 13 } else { 17 };
            lines.push(Line { class: "name", y, text: format!("{mark}{}", queue.name) });
        }
        let title = format!(
            "{mark}{}: guaranteed {}; at most {}",
            queue.path,
            figures.guarantee.words(),
            figures.maximum.words()
        );
        Cell {
            link: (self.link)(queue),
            is_marked: !mark.is_empty(),
            gauge: (place.height >= ROOM_FOR_GAUGE).then(|| Gauge::new(&figures)),
            lines,
            queues: vec![queue.id],
            ..Cell::empty(place, title)
        }
    }
}
