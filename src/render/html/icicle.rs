//! A queue and those below it: a column for each level, and a height for each guarantee.

use super::{escape, gauge_shapes, legend, sample, wide};
use crate::diagnostic::words::count;
use crate::queues::{Queue, Scale};
use crate::render::figures::Figures;

const MOST_LEVELS: usize = 4;
/// In pixels: the chart's bounds, and what a cell needs for its gauge, its figures, its name, and to be drawn at all.
const HEIGHTS: (f32, f32) = (240.0, 640.0);
const ROOM: [f32; 4] = [56.0, 38.0, 17.0, 4.0];

pub struct Icicle<'a> {
    pub scale: Scale<'a>,
    pub label: &'a str,
    /// A sign before the name of a queue to look at.
    pub mark: &'a dyn Fn(&Queue) -> &'static str,
    pub link: &'a dyn Fn(&Queue) -> Option<String>,
}

pub fn key() -> String {
    legend([
        sample("solid", "guaranteed"),
        sample("reach", "can borrow, up to its maximum"),
        sample("box", "height: its part of the guarantee"),
    ])
}

impl Icicle<'_> {
    /// Charts that stand side by side share the larger.
    pub fn height(&self, top: &Queue) -> f32 {
        let leaves =
            self.scale.config.subtree(top).iter().filter(|queue| queue.is_leaf() && queue.share(self.label).is_some());
        (leaves.count() as f32 * 100.0).clamp(HEIGHTS.0, HEIGHTS.1)
    }

    pub fn draw(&self, top: &Queue, height: f32) -> String {
        let levels = self.levels(top, height).min(MOST_LEVELS);
        let mut cells = String::new();
        self.add(top, (0, levels), (0.0, height), &mut cells);
        let name = escape(&top.path);
        wide(&format!(
            "<svg class=\"icicle\" height=\"{height}\" role=\"group\" aria-label=\"The guarantees within {name}\">\n{cells}</svg>"
        ))
    }

    fn share(&self, queue: &Queue) -> f32 {
        Some(self.scale.sizing.part(queue, self.label).absolute_capacity)
            .filter(|share| share.is_finite())
            .unwrap_or(0.0)
            .max(0.0)
    }

    /// The children that have a guarantee, with their heights. A sliver is not divided.
    fn divide(&self, queue: &Queue, height: f32) -> Vec<(&Queue, f32)> {
        let config = self.scale.config;
        let children = config.children(&config[queue.id]).filter(|child| self.share(child) > 0.0 && height >= ROOM[2]);
        let whole = children.clone().map(|child| self.share(child)).sum::<f32>().max(self.share(queue));
        children.map(|child| (child, height * self.share(child) / whole)).collect()
    }

    fn levels(&self, queue: &Queue, height: f32) -> usize {
        1 + self.divide(queue, height).into_iter().map(|(child, own)| self.levels(child, own)).max().unwrap_or(0)
    }

    fn add(&self, queue: &Queue, (level, levels): (usize, usize), (top, height): (f32, f32), cells: &mut String) {
        let (figures, mark) = (Figures::of(self.scale, queue, self.label), (self.mark)(queue));
        let [guarantee, maximum] = [figures.guarantee(), figures.maximum()].map(|text| escape(&text));
        let inner = [
            format!(
                "<svg x=\"5%\" y=\"41\" width=\"90%\" height=\"9\">{}</svg>",
                gauge_shapes(figures.shares[0], figures.shares[1])
            ),
            format!("<text class=\"figures\" x=\"5%\" y=\"33\">{}</text>", escape(&figures.brief())),
            format!(
                "<text class=\"name\" x=\"5%\" y=\"{}\">{mark}{}</text>",
                if height < 22.0 { 13 } else { 17 },
                escape(&queue.name)
            ),
        ];
        let inner: String =
            inner.into_iter().zip(ROOM).filter(|&(_, room)| height >= room).map(|(shape, _)| shape).collect();
        let title = format!("<title>{mark}{}: guaranteed {guarantee}; at most {maximum}</title>", escape(&queue.path));
        let (class, cell) =
            (if mark.is_empty() { "" } else { " class=\"marked\"" }, cell((level, levels), (top, height), &inner));
        // A sliver is reached by keyboard from its parent.
        let order = if height < ROOM[2] { " tabindex=\"-1\"" } else { "" };
        *cells += &match (self.link)(queue) {
            Some(id) => format!("<a href=\"#{id}\"{class}{order}>{title}{cell}</a>\n"),
            None => format!("<g{class}>{title}{cell}</g>\n"),
        };
        let (mut next, mut slivers) = (top, (0, 0.0));
        for (child, own) in self.divide(queue, height).into_iter().filter(|_| level + 1 < levels) {
            if own < ROOM[3] {
                slivers = (slivers.0 + 1, slivers.1 + own);
            } else {
                self.add(child, (level + 1, levels), (next, own), cells);
                next += own;
            }
        }
        if slivers.0 > 0 {
            let words = count(slivers.0, "smaller queue");
            let text = if slivers.1 < ROOM[2] {
                String::new()
            } else {
                format!("<text class=\"figures\" x=\"5%\" y=\"14\">{words}</text>")
            };
            *cells += &format!(
                "<g><title>{words}</title>{}</g>\n",
                self::cell((level + 1, levels), (next, slivers.1), &text)
            );
        }
    }
}

/// An inner `svg` cuts off what does not fit.
fn cell((level, levels): (usize, usize), (top, height): (f32, f32), inner: &str) -> String {
    let width = 100.0 / levels as f32;
    format!(
        "<svg x=\"{:.2}%\" y=\"{top:.1}\" width=\"{:.2}%\" height=\"{height:.1}\"><rect class=\"box\" width=\"100%\" height=\"100%\"/>{inner}</svg>",
        level as f32 * width,
        width - 0.4,
    )
}
