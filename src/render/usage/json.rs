//! `usage --format json`.

use std::ops::Range;

use serde::Serialize;

use super::{Reported, findings, notes};
use crate::hadoop::Resources;
use crate::render::json::{JSON_VERSION, Object, json_text};
use crate::render::queues::Amounts;
use crate::usage::{self, Certainty, Figures, FindingKind, Origin, Report};

/// What each queue used. Whatever the data cannot tell is null.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(rename = "Usage"))]
pub(in crate::render) struct Document<'a> {
    /// The version of this format.
    version: u32,
    /// The configuration.
    path: &'a str,
    /// The line, such as `3.4`, or a vendor's release, such as `emr-6.15.0`.
    hadoop: String,
    /// Always true.
    loaded: bool,
    /// What the period is that of.
    basis: Basis,
    /// From the first moment to the last.
    period: Stretch,
    /// The times within it that were not recorded. They count toward no figure but the waits.
    gaps: Vec<Stretch>,
    /// The length of the period without its gaps.
    seconds: f64,
    /// The zone of `by_hour` and `by_weekday`.
    timezone: &'a str,
    /// The gravest first.
    findings: Vec<Finding<'a>>,
    /// Depth first, siblings by path.
    queues: Vec<Queue<'a>>,
    /// What was left out or cannot be told.
    notes: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum Basis {
    /// A recording, which shows use and demand at each poll.
    Polls,
    /// The totals of finished applications. Percentiles, peaks and times are null, and the pattern is an estimate.
    Totals,
}

/// In milliseconds since 1970.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Stretch {
    /// Its start.
    from: i64,
    /// Its end.
    to: i64,
}

/// Something that is worth attention.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(rename = "UsageFinding"))]
struct Finding<'a> {
    /// What was found.
    kind: FindingKind,
    /// The label, or `""` for the default partition.
    partition: &'a str,
    /// The paths of the queues that it is about.
    queues: Vec<&'a str>,
    /// What happened.
    message: String,
    /// What to do.
    advice: String,
}

/// A queue with all below it, in all partitions together.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Queue<'a> {
    /// Its full path, or for a missing queue the name that was reported.
    path: &'a str,
    /// Whether it is a leaf.
    leaf: bool,
    /// `configured`, `created`, or `missing` if the configuration has no one place for it.
    origin: &'static str,
    #[serde(flatten)]
    used: Used<'a>,
    /// Its mean memory in MB in each hour of the day, or null for an hour that was not seen.
    by_hour: Vec<Option<i64>>,
    /// The same on each day of the week, from Monday.
    by_weekday: Vec<Option<i64>>,
    /// By label. The default partition is `""`.
    partitions: Object<InPartition<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Used<'a> {
    /// What its figures rest on. It is `totals` in a recording too, if over a tenth of its work fell between polls.
    basis: Basis,
    /// Its mean use, rounded. From totals it has only memory and vcores, and lacks whatever still ran at the end.
    mean: Amounts,
    /// The use of each resource that it did not exceed for 95% of the time.
    p95: Option<Amounts>,
    /// The most of each resource that was seen.
    peak: Option<Amounts>,
    /// How many applications it had.
    apps: usize,
    /// From submission to the launch of the AM.
    waits: Option<Waits>,
    /// The five who used most memory.
    top_users: Vec<User<'a>>,
}

/// A queue in one partition.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct InPartition<'a> {
    #[serde(flatten)]
    used: Used<'a>,
    /// Its guarantee, as a mean over the period.
    guaranteed: Option<Amounts>,
    /// Whether it shares its parent with created queues, which makes `guaranteed` and `seconds_starved` lower bounds.
    guaranteed_at_least: bool,
    /// Its maximum, as a mean over the period.
    maximum: Option<Amounts>,
    /// How long it used more than its guarantee. Null for root.
    seconds_over_guarantee: Option<f64>,
    /// How long it waited for containers while it used less than its guarantee; for a parent, while there was no room
    /// for it. Null for root.
    seconds_starved: Option<f64>,
    /// How long it waited for a container that would have taken it over its maximum.
    seconds_at_maximum: Option<f64>,
}

/// In seconds, by nearest rank. An application that never started counts with the time for which it waited.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Waits {
    /// Of how many applications the wait is known.
    known: usize,
    /// The median.
    median: f64,
    /// The 95th percentile.
    p95: f64,
    /// The longest.
    worst: f64,
}

/// A user of a queue.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct User<'a> {
    /// The user's name.
    user: &'a str,
    /// How many applications the user had.
    apps: usize,
    /// The user's part of the queue's memory over time.
    percent: f64,
}

pub(super) fn seconds(milliseconds: i64) -> f64 {
    milliseconds as f64 / 1000.0
}

pub(super) fn origin(origin: Origin) -> &'static str {
    match origin {
        Origin::Configured => "configured",
        Origin::Created => "created",
        Origin::Missing => "missing",
    }
}

fn basis(is_polled: bool) -> Basis {
    if is_polled { Basis::Polls } else { Basis::Totals }
}

pub fn document(reported: &Reported) -> String {
    let report = reported.report;
    let stretch = |Range { start, end }| Stretch { from: start, to: end };
    json_text(&Document {
        version: JSON_VERSION,
        path: reported.name,
        hadoop: report.config.profile.release().line_or_vendor(),
        loaded: true,
        basis: basis(report.period.is_polled),
        period: stretch(report.period.whole.clone()),
        gaps: report.period.gaps().map(stretch).collect(),
        seconds: seconds(report.period.length()),
        timezone: &report.zone.name,
        findings: report.findings.iter().map(|it| finding(report, it)).collect(),
        queues: report.overall().iter().map(|figures| queue(report, figures)).collect(),
        notes: notes::all(reported),
    })
}

fn finding<'a>(report: &'a Report, finding: &usage::Finding) -> Finding<'a> {
    let partition = &report.partitions[finding.partition];
    let worded = findings::worded(report, finding);
    Finding {
        kind: finding.kind,
        partition: partition.name.as_str(),
        queues: finding.queues.iter().map(|&at| report.member(&partition.queues[at]).path.as_str()).collect(),
        message: format!("{} {}", worded.headline, worded.evidence),
        advice: worded.advice,
    }
}

fn queue<'a>(report: &'a Report, figures: &'a Figures) -> Queue<'a> {
    let member = report.member(figures);
    let rounded = |means: &[Option<f64>]| means.iter().map(|mean| mean.map(|mean| mean.round() as i64)).collect();
    let partitions =
        report.partitions.iter().filter_map(|it| Some((it.name.as_str(), in_partition(report, it.of(figures.queue)?))));
    Queue {
        path: &member.path,
        leaf: member.is_leaf,
        origin: origin(member.origin),
        used: used(report, figures),
        by_hour: rounded(&figures.pattern.by_hour),
        by_weekday: rounded(&figures.pattern.by_weekday),
        partitions: partitions.collect(),
    }
}

fn used<'a>(report: &Report, figures: &'a Figures) -> Used<'a> {
    let config = report.config;
    let mean = config.cluster.types.names().iter().zip(figures.mean.iter().map(|mean| mean.round() as i64));
    let user =
        |it: &'a usage::UserUse| User { user: it.name, apps: it.apps, percent: (it.share * 1000.0).round() / 10.0 };
    Used {
        basis: basis(figures.polled.is_some()),
        mean: Amounts(mean.collect()),
        p95: figures.polled.as_ref().map(|it| Amounts::new(config, &it.p95)),
        peak: figures.polled.as_ref().map(|it| Amounts::new(config, &it.peak)),
        apps: figures.apps,
        waits: figures.waits.map(|it| Waits {
            known: it.known,
            median: seconds(it.median.length),
            p95: seconds(it.p95.length),
            worst: seconds(it.worst.length),
        }),
        top_users: figures.users.iter().map(user).collect(),
    }
}

fn in_partition<'a>(report: &Report, figures: &'a Figures) -> InPartition<'a> {
    let amounts = |amounts: &Option<Resources>| amounts.as_ref().map(|amounts| Amounts::new(report.config, amounts));
    let times = figures.times();
    InPartition {
        used: used(report, figures),
        guaranteed: amounts(&figures.guaranteed),
        guaranteed_at_least: figures.certainty == Certainty::AtLeast,
        maximum: amounts(&figures.maximum),
        seconds_over_guarantee: times.and_then(|it| it.over_guarantee).map(seconds),
        seconds_starved: times.and_then(|it| it.starved).map(seconds),
        seconds_at_maximum: times.map(|it| seconds(it.at_maximum)),
    }
}
