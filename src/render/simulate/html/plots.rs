//! Use over time: all leaves stacked, then each beside its guarantee.

use std::collections::BTreeSet;

use crate::cluster::time;
use crate::diagnostic::words::{self, count};
use crate::hadoop::MEMORY;
use crate::render::html::{self, FILLS, escape};
use crate::render::simulate::Played;

const COLUMNS: usize = 200;
const MOST_SMALL_PLOTS: usize = 24;

struct Leaf<'a> {
    name: &'a str,
    used: Vec<f32>,
    guaranteed: Vec<f32>,
}

/// The axes of a plot, in the units of its `viewBox`.
struct Frame {
    size: (f32, f32),
    top: f32,
    ticks: u32,
}

const LEFT: f32 = 58.0;
const EDGE: f32 = 20.0;

impl Frame {
    fn y(&self, amount: f32) -> f32 {
        (self.size.1 - EDGE) - (self.size.1 - EDGE * 1.5) * amount / self.top
    }

    fn x(&self, part: f32) -> f32 {
        LEFT + (self.size.0 - LEFT - 2.0) * part
    }

    /// The corners of a line of steps.
    fn points(&self, amounts: &[f32]) -> Vec<String> {
        let (mut points, mut at) = (Vec::new(), 0);
        for run in amounts.chunk_by(|a, b| (self.y(*a) - self.y(*b)).abs() < 0.01) {
            points.extend(
                [at, at + run.len()]
                    .map(|edge| format!("{:.1},{:.1}", self.x(edge as f32 / amounts.len() as f32), self.y(run[0]))),
            );
            at += run.len();
        }
        points
    }

    fn area(&self, low: &[f32], high: &[f32], fill: usize, name: &str) -> String {
        let points: Vec<String> = self.points(high).into_iter().chain(self.points(low).into_iter().rev()).collect();
        format!(
            "<polygon class=\"edge fill{fill}\" points=\"{}\"><title>{}</title></polygon>",
            points.join(" "),
            escape(name)
        )
    }

    fn draw(&self, class: &str, shapes: &str, limit: &[f32], (resource, length): (usize, u32), about: &str) -> String {
        let tick = |at: u32| {
            let (part, (width, height)) = (at as f32 / self.ticks as f32, self.size);
            let (y, amount) = (self.y(self.top * part), (self.top * part).round() as i64);
            let amount = if resource == MEMORY { words::memory(amount) } else { amount.to_string() };
            let anchor = if at == 0 {
                "start"
            } else if at == self.ticks {
                "end"
            } else {
                "middle"
            };
            format!(
                "<path class=\"grid\" d=\"M{LEFT} {y:.1}H{width}\"/><text class=\"figures\" x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{amount}</text>\
                 <text class=\"figures\" x=\"{:.1}\" y=\"{}\" text-anchor=\"{anchor}\">{}</text>",
                LEFT - 5.0,
                y + 4.0,
                self.x(part),
                height - 4.0,
                time::rough(((length - 1) as f32 * part) as u32),
            )
        };
        format!(
            "<svg class=\"plot {class}\" viewBox=\"0 0 {} {}\" role=\"img\" aria-label=\"{}\">{}{shapes}<polyline class=\"limit\" points=\"{}\"/></svg>\n",
            self.size.0,
            self.size.1,
            escape(about),
            (0..=self.ticks).map(tick).collect::<String>(),
            self.points(limit).join(" "),
        )
    }
}

fn most(amounts: &[&[f32]]) -> f32 {
    amounts.concat().into_iter().fold(1.0, f32::max)
}

fn plus(a: &[f32], b: &[f32]) -> Vec<f32> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

fn dashes(text: &str) -> (String, String) {
    ("<path class=\"limit\" d=\"M0 8H28\"/>".to_owned(), text.to_owned())
}

pub fn render(played: &Played, length: u32) -> String {
    let plots: BTreeSet<(usize, usize)> =
        played.history.curves.keys().map(|&(partition, resource, _)| (partition, resource)).collect();
    plots.into_iter().filter_map(|plot| section(played, plot, length)).collect()
}

fn section(
    Played { engine, history, .. }: &Played,
    (partition, resource): (usize, usize),
    length: u32,
) -> Option<String> {
    let columns = COLUMNS.min(length as usize);
    let all = history.curves.range((partition, resource, 0)..=(partition, resource, usize::MAX)).map(
        |(&(.., queue), curves)| {
            let [used, guaranteed] = curves.each_ref().map(|curve| curve.levels(length - 1, columns));
            Leaf { name: &engine.queues[queue].path, used, guaranteed }
        },
    );
    let (mut root, mut leaves): (Vec<Leaf>, Vec<Leaf>) = all.partition(|queue| queue.name == "root");
    let (root, area) = (root.pop()?, |leaf: &Leaf| leaf.used.iter().sum::<f32>());
    leaves.retain(|leaf| area(leaf) > 0.0);
    leaves.sort_by(|a, b| area(b).total_cmp(&area(a)));
    leaves.first()?;

    let nothing = vec![0.0; columns];
    let (named, others) = leaves.split_at(if leaves.len() > FILLS { FILLS - 1 } else { leaves.len() });
    let rest = others.iter().fold(nothing.clone(), |sum, leaf| plus(&sum, &leaf.used));
    let rest = (!others.is_empty()).then(|| (count(others.len(), "other queue"), &rest));
    let layers: Vec<(String, &Vec<f32>)> =
        named.iter().map(|leaf| (leaf.name.to_owned(), &leaf.used)).chain(rest).collect();
    let (frame, mut floor) =
        (Frame { size: (960.0, 260.0), top: most(&[&root.used, &root.guaranteed]), ticks: 4 }, nothing.clone());
    let layer = |(fill, (name, used)): (usize, &(String, &Vec<f32>))| {
        let top = plus(&floor, used);
        frame.area(&std::mem::replace(&mut floor, top.clone()), &top, fill, name)
    };
    let shapes: String = layers.iter().enumerate().map(layer).collect();
    let samples = layers.iter().enumerate().map(|(fill, (name, _))| html::sample(&format!("fill{fill}"), name));

    let small = |(at, leaf): (usize, &Leaf)| {
        let frame = Frame { size: (300.0, 110.0), top: most(&[&leaf.used, &leaf.guaranteed]), ticks: 1 };
        let shape = frame.area(&nothing, &leaf.used, at.min(FILLS - 1), leaf.name);
        let plot = frame.draw(
            "",
            &shape,
            &leaf.guaranteed,
            (resource, length),
            &format!("The use and the guarantee of {}", leaf.name),
        );
        format!("<figure><figcaption>{}</figcaption>{plot}</figure>", escape(leaf.name))
    };
    let what = if resource == MEMORY { "memory" } else { &engine.config().cluster.types.names()[resource] };
    let place = Some(&engine.partitions[partition].name).filter(|name| !name.is_empty());
    let heading = format!("Use of {what}{}", place.map_or(String::new(), |name| format!(" in partition {name}")));
    let cut = (leaves.len() > MOST_SMALL_PLOTS).then(|| {
        format!("These are the {MOST_SMALL_PLOTS} busiest of {} queues; --format csv has them all.", leaves.len())
    });
    Some(format!(
        "<h2>{}</h2>\n{}{}<div class=\"multiples\">{}</div>\n{}{}",
        escape(&heading),
        html::wide(&frame.draw(
            "stacked",
            &shapes,
            &root.guaranteed,
            (resource, length),
            &format!("{heading} over time, by queue")
        )),
        html::legend(samples.chain([dashes("all nodes")])),
        leaves.iter().take(MOST_SMALL_PLOTS).enumerate().map(small).collect::<String>(),
        html::legend([dashes("the queue's guarantee; above it, the queue borrows")]),
        html::paragraphs("faint", cut),
    ))
}
