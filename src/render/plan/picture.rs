//! The queues before and after a change, as charts and a table.

use std::collections::BTreeSet;

use super::page::Sides;
use crate::plan::Side;
use crate::queues::Queue;
use crate::render::figures::Figures;
use crate::render::html::icicle::{self, Icicle};
use crate::render::html::{self, escape};

pub type Picture = String;

pub fn of_partitions((old, new): Sides) -> Vec<Picture> {
    let configs = old.into_iter().chain([new]).filter(|side| side.starts).filter_map(|side| side.config);
    let labels: BTreeSet<&str> = configs.flat_map(|config| config.partitions()).collect();
    labels.into_iter().map(|label| partition([old, Some(new)], label)).collect()
}

fn figures<'a>(side: Option<&'a Side>, path: &str, label: &str) -> Option<Figures<'a>> {
    let queue = side?.at_path(path).filter(|queue| queue.share(label).is_some())?;
    Some(Figures::of(side?.sizes.as_ref()?.scale(label), queue, label))
}

fn partition(sides: [Option<&Side>; 2], label: &str) -> String {
    let words = |it: &Figures| [it.marked(&it.guarantee()), it.maximum()];
    let both = |path: &str| sides.map(|side| figures(side, path, label));
    let is_comparable = sides.iter().all(|side| side.is_some_and(|side| side.starts));
    let mark = |queue: &Queue| match both(&queue.path) {
        _ if !is_comparable => "",
        [None, Some(_)] => "+ ",
        [Some(_), None] => "− ",
        [Some(old), Some(new)] if new.shares[0] > old.shares[0] && old.guarantee() != new.guarantee() => "▲ ",
        [Some(old), Some(new)] if old.guarantee() != new.guarantee() => "▼ ",
        [Some(old), Some(new)] if words(&old) != words(&new) => "~ ",
        _ => "",
    };
    let mut seen = BTreeSet::new();
    let queues = sides.into_iter().rev().flatten().flat_map(Side::queues);
    let changed: Vec<&Queue> = queues.filter(|queue| !mark(queue).is_empty() && seen.insert(&queue.path)).collect();
    if changed.is_empty() && !label.is_empty() {
        return String::new();
    }
    // The charts begin at the lowest parent that holds every change, so that a small one is seen in a large tree.
    let holds_all =
        |path: &&str| changed.iter().all(|it| it.path.strip_prefix(path).is_some_and(|rest| rest.starts_with('.')));
    let parents = changed.first().into_iter().flat_map(|it| it.path.rmatch_indices('.').map(|(at, _)| &it.path[..at]));
    let top = parents.filter(holds_all).find(|path| both(path).iter().all(Option::is_some)).unwrap_or("root");
    let charts = sides.map(|side| {
        let (sizes, top) = side.and_then(|side| side.sizes.as_ref().zip(side.at_path(top)))?;
        Some((Icicle { scale: sizes.scale(label), label, mark: &mark, link: &|_| None }, top))
    });
    let height = charts.iter().flatten().map(|(chart, top)| chart.height(top)).fold(0.0, f32::max);
    let chart = |(at, name): (usize, &str)| {
        let (side, drawn) = (sides[at], charts[at].as_ref().map(|(chart, top)| chart.draw(top, height)));
        let missing = || {
            html::paragraphs(
                "faint",
                [if side.is_some() { "Hadoop does not start on this." } else { "There was no file." }],
            )
        };
        format!("<figure><figcaption><h3>{name}</h3></figcaption>{}</figure>\n", drawn.unwrap_or_else(missing))
    };
    let cell = |it: Option<Figures>| {
        it.map_or("none".to_owned(), |it| {
            let [guarantee, maximum] = words(&it).map(|text| escape(&text));
            format!("{} {guarantee}, up to {maximum}", html::gauge(it.shares[0], it.shares[1]))
        })
    };
    let row = |queue: &&Queue| {
        [format!("{}{}", mark(queue), escape(&queue.path))].into_iter().chain(both(&queue.path).map(cell)).collect()
    };
    format!(
        "<h2>{}</h2>\n<div class=\"pair\">{}</div>\n{}{}{}",
        if label.is_empty() {
            format!("Guarantees within {}", escape(top))
        } else {
            format!("Partition {}", escape(label))
        },
        ["Before", "After"].into_iter().enumerate().map(chart).collect::<String>(),
        icicle::key(),
        html::paragraphs(
            "faint",
            ["+ added, − removed, ▲ a larger guarantee, ▼ a smaller one, ~ another maximum or state."]
        ),
        if changed.is_empty() {
            String::new()
        } else {
            html::table(&["Queue", "Before", "After"], changed.iter().map(row))
        },
    )
}
