//! `simulate` as a page: `plots` of use over time, and a `timeline` of the applications, from the run's `history`.

mod axis;
mod plots;
mod timeline;

use serde::Serialize;

use super::bounds::Bounds;
use super::effect::Runs;
use super::played::Played;
use super::{against, text};
use crate::render::html;

/// A list shows this many groups of applications.
const MOST_GROUPS: usize = 100;

/// What `page.html` shows.
#[derive(Serialize)]
struct Page<'a> {
    title: html::Title,
    /// Only for two runs.
    comparison: Option<Comparison>,
    runs: Vec<Run<'a>>,
    remarks: &'a [String],
}

#[derive(Serialize)]
struct Comparison {
    lead: against::Lead,
    tables: [(&'static str, Vec<Vec<String>>); 2],
    legend: &'static str,
}

#[derive(Serialize)]
struct Run<'a> {
    name: &'a str,
    verdict: String,
    bounds: Option<String>,
    uses: Vec<html::plots::Use>,
    waits: Vec<Vec<String>>,
    timeline: timeline::Timeline<'a>,
    lists: Vec<List>,
    caveats: Vec<String>,
}

#[derive(Serialize)]
struct List {
    heading: &'static str,
    items: Vec<String>,
}

/// Several runs are the same work on other configurations.
pub fn render(runs: &[Played], remarks: &[String]) -> String {
    let length = runs.iter().filter_map(|played| played.last).max().unwrap_or(0) + 1;
    let names: Vec<&str> = runs.iter().map(|played| played.name.as_str()).collect();
    let page = Page {
        title: html::Title::new("Simulation of", names[0], names.join(" against ")),
        comparison: runs.get(1).map(|other| Runs([&runs[0], other])).map(|runs| Comparison {
            lead: against::lead(runs),
            tables: against::tables(runs),
            legend: against::LEGEND,
        }),
        runs: runs.iter().map(|played| run(played, length)).collect(),
        remarks,
    };
    html::render(include_str!("page.html"), &page)
}

fn run<'a>(played: &'a Played, length: u32) -> Run<'a> {
    Run {
        name: &played.name,
        verdict: format!("On {}", text::summary(played)),
        bounds: Bounds::of(played).map(|bounds| bounds.note().to_owned()),
        uses: plots::uses(played, length),
        waits: text::wait_rows(played),
        timeline: timeline::Timeline::new(played, length - 1),
        lists: text::lists(played).into_iter().filter_map(|(heading, items)| list(heading, items)).collect(),
        caveats: text::caveats(played),
    }
}

fn list(heading: &'static str, mut items: Vec<String>) -> Option<List> {
    if items.len() > MOST_GROUPS {
        let more = items.drain(MOST_GROUPS..).count();
        items.push(format!("And {more} more."));
    }
    (!items.is_empty()).then_some(List { heading, items })
}
