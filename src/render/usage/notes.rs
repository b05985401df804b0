//! What a report covers, and what it cannot tell.

use super::Reported;
use super::words::{duration, stretch};
use crate::diagnostic::words::{count, list, sentence};
use crate::usage::{Certainty, Figures, Member, Origin, Report};

const MOST_GAPS: usize = 5;
const DAY: i64 = 86_400_000;

/// The period, and how much happened in it.
pub fn summary(report: &Report) -> String {
    let period = &report.period;
    let root = &report.overall()[0];
    let length = duration(period.length());
    let apps = count(root.apps, if period.is_polled { "application" } else { "finished application" });
    let what = match period.gaps().count() {
        _ if !period.is_polled => format!("{length}, known only from the totals of {apps}"),
        0 => format!("{length} recorded, with {apps}"),
        gaps => format!("{length} recorded around {}, with {apps}", count(gaps, "gap")),
    };
    format!("{} {}: {what} of {}.", stretch(report, &period.whole), report.zone.name, count(root.user_count, "user"))
}

pub fn all(reported: &Reported) -> Vec<String> {
    let report = reported.report;
    let mut notes = Vec::new();
    notes.extend(of_period(report).into_iter().flatten());
    notes.extend(of_queues(report).into_iter().flatten());
    notes.extend(of_nodes(report).into_iter().flatten());
    notes.extend(reported.remarks.iter().map(|remark| sentence(&format!("note: {remark}"))));
    notes
}

fn of_period(report: &Report) -> [Option<String>; 6] {
    let period = &report.period;
    let gaps = Vec::from_iter(period.gaps());
    let named =
        gaps.iter().take(MOST_GAPS).map(|gap| format!("{} ({})", stretch(report, gap), duration(gap.end - gap.start)));
    let more = (gaps.len() > MOST_GAPS).then(|| format!("{} more", gaps.len() - MOST_GAPS));
    [
        (!period.is_polled).then(|| {
            "Only totals are known, so percentiles, peaks and starvation are not. Whatever still ran at the end is missing, so \
             the means are lower bounds. By hour and over time, each application is spread evenly over its run."
                .to_owned()
        }),
        (!gaps.is_empty()).then(|| format!("Not recorded, and left out of every figure but the waits: {}.", list(named.chain(more), "and"))),
        period.begins_late.then(|| {
            "The period begins when the first application ended. A few began long before, and only their part within it counts."
                .to_owned()
        }),
        (period.length() < DAY).then(|| "This is less than a day, so it may not be typical.".to_owned()),
        (report.outside > 0).then(|| {
            format!("Left out: {} from outside the recording. Without the recording, they count.", count(report.outside, "application"))
        }),
        (report.rejected > 0).then(|| format!("Left out: {} that failed on submission.", count(report.rejected, "application"))),
    ]
}

fn of_queues(report: &Report) -> [Option<String>; 5] {
    let paths = |is_meant: &dyn Fn(&Member, &Figures) -> bool| {
        let has = |at: usize| {
            let mut all = report.partitions.iter().filter_map(|it| it.of(at));
            all.any(|figures| is_meant(&report.queues[at], figures))
        };
        let all = Vec::from_iter((0..report.queues.len()).filter(|&at| has(at)).map(|at| &report.queues[at].path));
        (!all.is_empty()).then(|| list(all, "and"))
    };
    let root = &report.overall()[0];
    let unknown_waits = root.apps - root.waits.map_or(0, |waits| waits.known);
    [
        paths(&|member, _| member.origin == Origin::Missing).map(|all| {
            format!("The configuration has no one place for {all} (!). Such use counts toward the nearest parent that it has.")
        }),
        paths(&|_, figures| report.period.is_polled && figures.polled.is_none())
            .map(|all| format!("Only means are known of {all}: over a tenth of the work came and went between two polls.")),
        paths(&|_, figures| figures.guaranteed.is_some() && figures.certainty == Certainty::AtLeast).map(|_| {
            "Created queues come and go, and with them their siblings' guarantees. One marked ≥ is with all of them there, so \
             the time starved is a lower bound too."
                .to_owned()
        }),
        paths(&|_, figures| figures.maximum.is_some() && figures.certainty == Certainty::Unknown).map(|all| {
            format!("The guarantees of {all} are unknown: their parent cannot give all of them the template's at once.")
        }),
        (unknown_waits > 0 && !report.period.is_polled)
            .then(|| format!("The waits leave out {}, with no launch time in the period.", count(unknown_waits, "application"))),
    ]
}

fn of_nodes(report: &Report) -> [Option<String>; 3] {
    let lacking = report.partitions.iter().filter(|it| it.queues[0].maximum.is_none() && it.queues[0].apps > 0);
    let lacking = Vec::from_iter(lacking.map(|partition| partition.name.name()));
    [
        (!report.has_nodes).then(|| "The nodes are not known, and so neither are guarantees and maximums. Give --nodes.".to_owned()),
        (report.has_nodes && !lacking.is_empty())
            .then(|| format!("No node is known of the partition {}. Give them with --nodes.", list(&lacking, "or"))),
        report.nodes_changed.then(|| {
            "The nodes changed. Use is held against the guarantees and maximums of each moment, and their means are shown.".to_owned()
        }),
    ]
}
