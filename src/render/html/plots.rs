//! Use over time: all leaves stacked, then each beside its guarantee.

use std::ops::Range;

use serde::Serialize;

use super::FILLS;
use crate::algorithms::sort;
use crate::diagnostic::words::{self, count};
use crate::hadoop::{MEMORY, Partition};
use crate::queues::Config;

const MOST_SMALL_PLOTS: usize = 24;

/// The room for the labels of the axes, to the left of a plot and below it.
const LEFT: f32 = 62.0;
const BELOW: f32 = 22.0;

/// The use of one resource in one partition.
#[derive(Serialize)]
pub struct Use {
    heading: String,
    stacked: Plot,
    /// The same for a narrow screen, on which the labels of a wide plot would be too small to read.
    narrow: Plot,
    leaves: Vec<LeafPlot>,
    left_out: Option<String>,
}

#[derive(Serialize)]
struct LeafPlot {
    name: String,
    plot: Plot,
}

/// What the macro `plot` in `parts.html` draws.
#[derive(Serialize)]
struct Plot {
    width: u32,
    height: u32,
    /// For those who cannot see it.
    about: String,
    /// A path along each amount that has a label.
    grid: String,
    /// A path with a stroke above each time that has one.
    ticks: String,
    labels: Vec<AxisLabel>,
    areas: Vec<Area>,
    /// The points of the dashed line.
    limit: String,
    /// A path around the times of which nothing is known.
    gaps: String,
}

#[derive(Serialize)]
struct AxisLabel {
    x: String,
    y: String,
    anchor: &'static str,
    text: String,
}

#[derive(Serialize)]
struct Area {
    name: String,
    fill: usize,
    points: String,
}

/// A queue's amounts, with one for each column of a plot.
pub struct Levels<'a> {
    pub name: &'a str,
    pub used: Vec<f32>,
    /// Empty where it is not known.
    pub guaranteed: Vec<f32>,
}

/// Its places are fractions of the whole time.
#[derive(Clone, Copy)]
pub struct TimeAxis<'a> {
    /// The times to mark on an axis that has room for the longest labels at the ends of so many parts.
    pub ticks: &'a dyn Fn(u32) -> Vec<TimeTick>,
    pub gaps: &'a [Range<f32>],
}

pub struct TimeTick {
    pub part: f32,
    pub label: String,
}

impl TimeTick {
    /// The `text-anchor` that keeps its label within the axis.
    pub fn anchor(&self) -> &'static str {
        match self.part {
            ..0.05 => "start",
            0.92.. => "end",
            _ => "middle",
        }
    }
}

impl Levels<'_> {
    fn total_use(&self) -> f32 {
        self.used.iter().sum()
    }

    fn highest(&self) -> f32 {
        self.used.iter().chain(&self.guaranteed).copied().fold(1.0, f32::max)
    }
}

/// The axes of a plot.
struct Frame<'a> {
    /// Like `height`, in the units of the plot's `viewBox`.
    width: f32,
    height: f32,
    /// The amount at the top.
    top: f32,
    /// Into how many parts the axis of amounts is divided.
    parts: u32,
    resource: usize,
    time: TimeAxis<'a>,
}

impl Frame<'_> {
    fn y(&self, amount: f32) -> f32 {
        (self.height - BELOW) - (self.height - BELOW * 1.5) * amount / self.top
    }

    fn x(&self, part: f32) -> f32 {
        LEFT + (self.width - LEFT - 2.0) * part
    }

    /// The corners of a line of steps.
    fn points(&self, amounts: &[f32]) -> Vec<String> {
        let mut points = Vec::new();
        let mut at = 0;
        for run in amounts.chunk_by(|a, b| (self.y(*a) - self.y(*b)).abs() < 0.01) {
            points.extend(
                [at, at + run.len()]
                    .map(|edge| format!("{:.1},{:.1}", self.x(edge as f32 / amounts.len() as f32), self.y(run[0]))),
            );
            at += run.len();
        }
        points
    }

    fn area(&self, low: &[f32], high: &[f32], fill: usize, name: &str) -> Area {
        let mut points = self.points(high);
        points.extend(self.points(low).into_iter().rev());
        Area { name: name.to_owned(), fill, points: points.join(" ") }
    }

    fn amounts(&self) -> impl Iterator<Item = f32> {
        (0..=self.parts).map(|at| self.top * at as f32 / self.parts as f32)
    }

    fn amount_label(&self, amount: f32) -> AxisLabel {
        let whole = amount.round() as i64;
        AxisLabel {
            x: (LEFT - 5.0).to_string(),
            y: format!("{:.1}", self.y(amount) + 4.0),
            anchor: "end",
            text: if self.resource == MEMORY { words::memory(whole) } else { whole.to_string() },
        }
    }

    fn time_label(&self, tick: TimeTick) -> AxisLabel {
        let x = format!("{:.1}", self.x(tick.part));
        AxisLabel { x, y: (self.height - 4.0).to_string(), anchor: tick.anchor(), text: tick.label }
    }

    /// Wide enough to be seen, however short it is.
    fn band(&self, times: &Range<f32>) -> String {
        let left = self.x(times.start);
        let right = self.x(times.end).max(left + 1.0);
        format!("M{left:.1} {:.1}H{right:.1}V{:.1}H{left:.1}Z", self.y(self.top), self.y(0.0))
    }

    fn plot(&self, areas: Vec<Area>, limit: &[f32], about: String) -> Plot {
        let times = (self.time.ticks)(self.parts);
        Plot {
            width: self.width as u32,
            height: self.height as u32,
            about,
            grid: self.amounts().map(|amount| format!("M{LEFT} {:.1}H{}", self.y(amount), self.width)).collect(),
            ticks: times.iter().map(|tick| format!("M{:.1} {:.1}v5", self.x(tick.part), self.y(0.0))).collect(),
            labels: (self.amounts().map(|amount| self.amount_label(amount)))
                .chain(times.into_iter().map(|tick| self.time_label(tick)))
                .collect(),
            areas,
            limit: self.points(limit).join(" "),
            gaps: self.time.gaps.iter().map(|gap| self.band(gap)).collect(),
        }
    }

    /// An area for each leaf, one on another. Where the fills run out, the last stands for all other leaves.
    ///
    /// Between two polls a recording can count the same room for two leaves. `whole` does not, so they are shrunk to it.
    fn stack(&self, leaves: &[Levels], whole: &[f32]) -> Vec<Area> {
        let nothing = vec![0.0; whole.len()];
        let sum = leaves.iter().fold(nothing.clone(), |sum, leaf| plus(&sum, &leaf.used));
        let shrunk =
            |(at, &amount): (usize, &f32)| if sum[at] > whole[at] { amount * whole[at] / sum[at] } else { amount };
        let (named, others) = leaves.split_at(if leaves.len() > FILLS { FILLS - 1 } else { leaves.len() });
        let mut layers: Vec<(String, Vec<f32>)> =
            named.iter().map(|it| (it.name.to_owned(), it.used.clone())).collect();
        if !others.is_empty() {
            let rest = others.iter().fold(nothing.clone(), |sum, leaf| plus(&sum, &leaf.used));
            layers.push((count(others.len(), "other queue"), rest));
        }
        let mut areas = Vec::new();
        let mut floor = nothing;
        for (fill, (name, used)) in layers.iter().enumerate() {
            let ceiling = plus(&floor, &Vec::from_iter(used.iter().enumerate().map(shrunk)));
            areas.push(self.area(&floor, &ceiling, fill, name));
            floor = ceiling;
        }
        areas
    }
}

fn plus(a: &[f32], b: &[f32]) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

impl Use {
    /// `None` if no leaf used any.
    pub fn new(
        config: &Config,
        partition: &Partition,
        resource: usize,
        root: &Levels,
        mut leaves: Vec<Levels>,
        time: TimeAxis,
    ) -> Option<Self> {
        leaves.retain(|leaf| leaf.total_use() > 0.0);
        sort::by(&mut leaves, |a, b| b.total_use().total_cmp(&a.total_use()));
        let nothing = vec![0.0; leaves.first()?.used.len()];
        let heading = heading(config, partition, resource);
        let large = Frame { width: 960.0, height: 260.0, top: root.highest(), parts: 4, resource, time };
        let small = |(at, leaf): (usize, &Levels)| {
            let frame = Frame { width: 300.0, height: 110.0, top: leaf.highest(), parts: 1, ..large };
            let area = frame.area(&nothing, &leaf.used, at.min(FILLS - 1), leaf.name);
            let about = format!("The use and the guarantee of {}", leaf.name);
            LeafPlot { name: leaf.name.to_owned(), plot: frame.plot(vec![area], &leaf.guaranteed, about) }
        };
        let left_out = (leaves.len() > MOST_SMALL_PLOTS).then(|| {
            format!("These are the {MOST_SMALL_PLOTS} busiest of {} queues; --format csv has them all.", leaves.len())
        });
        let stacked = |frame: &Frame| {
            frame.plot(frame.stack(&leaves, &root.used), &root.guaranteed, format!("{heading} over time, by queue"))
        };
        Some(Self {
            stacked: stacked(&large),
            narrow: stacked(&Frame { width: 350.0, height: 200.0, parts: 2, ..large }),
            leaves: leaves.iter().take(MOST_SMALL_PLOTS).enumerate().map(small).collect(),
            heading,
            left_out,
        })
    }
}

pub fn heading(config: &Config, partition: &Partition, resource: usize) -> String {
    let what = if resource == MEMORY { "memory" } else { &config.cluster.types.names()[resource] };
    format!("Use of {what}{}", partition.qualifier())
}
