//! `usage --format csv`: a row for each queue and partition, with an empty cell for what is not known.

use super::json::{origin, seconds};
use super::words::floats;
use crate::diagnostic::words::decimal;
use crate::render::sheet::{self, as_text};
use crate::usage::{Certainty, Figures, PartitionUse, Report};

const AMOUNTS: [&str; 5] = ["mean", "p95", "peak", "guaranteed", "maximum"];
const OTHERS: [&str; 11] = [
    "guaranteed_at_least",
    "seconds",
    "seconds_over_guarantee",
    "seconds_starved",
    "seconds_at_maximum",
    "apps",
    "wait_median",
    "wait_p95",
    "wait_worst",
    "top_user",
    "top_user_percent",
];

pub fn render(report: &Report) -> String {
    let names = report.config.cluster.types.names();
    let amounts = AMOUNTS.iter().flat_map(|amount| names.iter().map(move |name| format!("{amount}_{name}")));
    let header =
        ["queue", "partition", "origin"].map(String::from).into_iter().chain(amounts).chain(OTHERS.map(String::from));
    let rows = report.partitions.iter().flat_map(|it| it.queues.iter().map(move |figures| row(report, it, figures)));
    sheet::csv([header.collect()].into_iter().chain(rows))
}

fn row(report: &Report, partition: &PartitionUse, figures: &Figures) -> Vec<String> {
    let member = report.member(figures);
    let number = |number: Option<f64>| number.map_or(String::new(), |number| decimal(number, 2));
    let time = |time: Option<i64>| number(time.map(seconds));
    let (polled, times, user) = (figures.polled.as_ref(), figures.times(), figures.users.first());
    let mut row = vec![as_text(&member.path), as_text(partition.name.as_str()), origin(member.origin).to_owned()];
    let whole =
        [polled.map(|it| &it.p95), polled.map(|it| &it.peak), figures.guaranteed.as_ref(), figures.maximum.as_ref()];
    for amounts in [figures.mean.clone()].into_iter().chain(whole.map(|it| it.map(floats).unwrap_or_default())) {
        row.extend(
            (0..report.config.cluster.types.names().len()).map(|resource| number(amounts.get(resource).copied())),
        );
    }
    row.extend([
        (figures.certainty == Certainty::AtLeast).to_string(),
        time(Some(report.period.length())),
        time(times.and_then(|it| it.over_guarantee)),
        time(times.and_then(|it| it.starved)),
        time(times.map(|it| it.at_maximum)),
        figures.apps.to_string(),
        time(figures.waits.map(|it| it.median.length)),
        time(figures.waits.map(|it| it.p95.length)),
        time(figures.waits.map(|it| it.worst.length)),
        user.map_or(String::new(), |user| as_text(user.name)),
        number(user.map(|user| user.share * 100.0)),
    ]);
    row
}
