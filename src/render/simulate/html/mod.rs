//! `simulate` as a page: `plots` of use over time, and a `timeline` of the applications, from the run's `history`.

mod history;
mod plots;
mod timeline;

pub use history::History;

use super::{Played, text};
use crate::render::html::{self, escape};

/// A list shows this many groups of applications.
const MOST_GROUPS: usize = 100;

/// Several runs are the same work on other configurations.
pub fn render(runs: &[Played], remarks: &[String]) -> String {
    let length = runs.iter().filter_map(|played| played.last).max().unwrap_or(0) + 1;
    let run = |played: &Played| {
        let header = ["Queue", "Applications", "Finished", "Median wait", "95%", "Worst", "Containers preempted"];
        let waits = text::wait_rows(played).into_iter().map(|row| row.iter().map(|cell| escape(cell)).collect());
        let list = |(heading, items): (&str, Vec<String>)| {
            let more = (items.len() > MOST_GROUPS).then(|| format!("And {} more.", items.len() - MOST_GROUPS));
            let items = html::paragraphs("", items.iter().take(MOST_GROUPS).chain(&more));
            if items.is_empty() { items } else { format!("<h2>{heading}</h2>\n{items}") }
        };
        [
            html::paragraphs("verdict", [text::title(played)]),
            plots::render(played, length),
            format!("<h2>Waits for the AM</h2>\n{}", html::table(&header, waits)),
            timeline::render(played, length),
            text::lists(played).map(list).concat(),
            html::paragraphs("faint", text::caveats(played)),
        ]
        .concat()
    };
    let names: Vec<&str> = runs.iter().map(|played| played.name.as_str()).collect();
    let body = runs.iter().map(run).collect::<String>() + &html::paragraphs("faint", remarks);
    html::page(&format!("Simulation of {}", names.join(" and ")), "", &body)
}
