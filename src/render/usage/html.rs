//! `usage` as a page: the text's findings and tables, with bars, plots over time, and a map of the week.

use serde::Serialize;

use super::findings::{self, Lead};
use super::tables::{self, Table};
use super::words::amount;
use super::{Reported, notes};
use crate::hadoop::{MEMORY, Resources};
use crate::render::html;
use crate::render::html::plots::{Levels, TimeAxis, TimeTick, Use};
use crate::usage::{Figures, PartitionUse, Report, WEEKDAYS};

const DAY: i64 = 86_400_000;

/// What `page.html` shows.
#[derive(Serialize)]
struct Page {
    title: html::Title,
    summary: String,
    lead: Lead,
    /// What the plots show.
    caption: &'static str,
    partitions: Vec<Section>,
    legend: String,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Section {
    uses: Vec<Resource>,
    waits: Table,
    week: Option<Week>,
}

#[derive(Serialize)]
struct Resource {
    table: Table,
    /// One for each row.
    bars: Vec<Bar>,
    has_peaks: bool,
    has_guarantees: bool,
    plots: Option<Use>,
}

/// In percent of the largest of them, since a small queue would not show on the scale of root.
#[derive(Serialize)]
struct Bar {
    mean: String,
    p95: Option<String>,
    peak: Option<String>,
    guarantee: Option<String>,
}

/// The mean memory of the partition in each hour of the week.
#[derive(Serialize)]
struct Week {
    heading: String,
    days: Vec<Day>,
    scale: String,
}

#[derive(Serialize)]
struct Day {
    name: &'static str,
    hours: Vec<Hour>,
    mean: String,
}

#[derive(Serialize)]
struct Hour {
    /// In percent of the busiest hour. `None` for one that was not seen.
    height: Option<u32>,
    about: String,
}

pub fn render(reported: &Reported) -> String {
    let report = reported.report;
    let section = |partition: &PartitionUse| Section {
        uses: tables::uses(report, partition)
            .into_iter()
            .map(|(at, table)| resource(report, partition, at, table))
            .collect(),
        waits: tables::waits(report, partition, 3),
        week: tables::has_pattern(partition).then(|| week(report, partition)),
    };
    let page = Page {
        title: html::Title::new("Recorded use of", reported.name, reported.name.to_owned()),
        summary: notes::summary(report),
        lead: findings::lead(reported),
        caption: if report.period.is_polled {
            "Each step is a mean, so a plot may stay below the peak."
        } else {
            "These plots are estimates: each application is spread evenly over its run, which hides bursts and can pass any limit."
        },
        partitions: report.partitions.iter().filter(|it| report.is_there(it)).map(section).collect(),
        legend: tables::legend(report),
        notes: notes::all(reported),
    };
    html::render(include_str!("page.html"), &page)
}

fn resource(report: &Report, partition: &PartitionUse, resource: usize, table: Table) -> Resource {
    let bars = Vec::from_iter(table.rows.iter().map(|row| bar(&partition.queues[row.at], resource)));
    Resource {
        has_peaks: bars.iter().any(|bar| bar.peak.is_some()),
        has_guarantees: bars.iter().any(|bar| bar.guarantee.is_some()),
        bars,
        table,
        plots: plots(report, partition, resource),
    }
}

fn bar(figures: &Figures, resource: usize) -> Bar {
    let of = |amounts: Option<&Resources>| amounts.map(|amounts| amounts[resource] as f64);
    let polled = figures.polled.as_ref();
    let mean = figures.mean.get(resource).copied().unwrap_or(0.0);
    let others = [of(polled.map(|it| &it.p95)), of(polled.map(|it| &it.peak)), of(figures.guaranteed.as_ref())];
    let most = others.into_iter().flatten().fold(mean.max(f64::MIN_POSITIVE), f64::max);
    let width = |amount: f64| format!("{:.1}", amount / most * 100.0);
    let [p95, peak, guarantee] = others.map(|amount| amount.map(width));
    Bar { mean: width(mean), p95, peak, guarantee }
}

fn plots(report: &Report, partition: &PartitionUse, resource: usize) -> Option<Use> {
    let levels = |figures: &Figures| {
        let curves = figures.curves.get(resource)?;
        // Within a gap nothing is drawn as used, and the guarantee goes on as it was.
        let guaranteed = curves.guaranteed.iter().scan(0.0, |last, mean| {
            *last = mean.unwrap_or(*last);
            Some(*last as f32)
        });
        let used = curves.used.iter().map(|mean| mean.unwrap_or(0.0) as f32).collect();
        Some(Levels { name: &report.member(figures).path, used, guaranteed: guaranteed.collect() })
    };
    let whole = &report.period.whole;
    let length = whole.end - whole.start;
    let zone = report.zone;
    let label = |part: f32| match whole.start + (length as f64 * f64::from(part)) as i64 {
        at if length > 8 * DAY => zone.date(at),
        at => format!("{} {}", zone.weekday(at), zone.time(at)),
    };
    let part = |at: i64| (at - whole.start) as f32 / length as f32;
    let gaps = Vec::from_iter(report.period.gaps().map(|gap| part(gap.start)..part(gap.end)));
    let leaves = partition.queues.iter().filter(|it| report.member(it).is_leaf).filter_map(levels).collect();
    let ticks = |parts: u32| {
        (0..=parts).map(|at| at as f32 / parts as f32).map(|part| TimeTick { part, label: label(part) }).collect()
    };
    let time = TimeAxis { ticks: &ticks, gaps: &gaps };
    Use::new(report.config, &partition.name, resource, &levels(&partition.queues[0])?, leaves, time)
}

fn week(report: &Report, partition: &PartitionUse) -> Week {
    let pattern = &partition.queues[0].pattern;
    let most = pattern.by_hour_of_week.iter().flatten().copied().fold(0.0, f64::max);
    let memory = |mean: Option<f64>| mean.map_or("not seen".to_owned(), |mean| amount(MEMORY, mean));
    let day = |(at, name): (usize, &'static str)| {
        let hour = |(hour, &mean): (usize, &Option<f64>)| Hour {
            height: mean.map(|mean| (mean / most * 100.0).ceil() as u32),
            about: format!("{name} {hour:02}:00: {}", memory(mean)),
        };
        let hours = pattern.by_hour_of_week[at * 24..][..24].iter().enumerate().map(hour).collect();
        Some(Day { name, hours, mean: memory(Some(pattern.by_weekday[at]?)) })
    };
    Week {
        heading: tables::pattern_heading(report, partition),
        days: WEEKDAYS.into_iter().enumerate().filter_map(day).collect(),
        scale: format!("mean use in that hour; full height is {}", amount(MEMORY, most)),
    }
}
