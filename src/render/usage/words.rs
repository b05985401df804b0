//! A report's amounts and times, as an operator reads them.

use std::ops::Range;

use crate::cluster::time;
use crate::diagnostic::words::{self, decimal};
use crate::hadoop::{MEMORY, Resources, VCORES};
use crate::usage::{Figures, PartitionUse, Report, Wait};

pub fn duration(milliseconds: i64) -> String {
    time::rough(u32::try_from((milliseconds + 500) / 1000).unwrap_or(u32::MAX))
}

pub fn wait(wait: Wait) -> String {
    format!("{}{}", duration(wait.length), if wait.is_cut_short { "+" } else { "" })
}

/// In whole percent, of which 0 and 100 are kept for nothing and all.
pub fn percent(share: f64) -> String {
    match share * 100.0 {
        percent if percent > 0.0 && percent < 0.5 => "<1%".to_owned(),
        percent if (99.5..100.0).contains(&percent) => ">99%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

pub fn share_of_time(report: &Report, time: i64) -> String {
    percent(time as f64 / report.period.length() as f64)
}

pub fn amount(resource: usize, amount: f64) -> String {
    match resource {
        MEMORY if amount == 0.0 => "0".to_owned(),
        MEMORY => words::memory(amount.round().max(1.0) as i64),
        _ if amount > 0.0 && amount < 0.05 => "<0.1".to_owned(),
        _ => decimal(amount, if amount < 100.0 { 1 } else { 0 }),
    }
}

pub fn floats(amounts: &Resources) -> Vec<f64> {
    amounts.iter().map(|&amount| amount as f64).collect()
}

/// The resources that the calculator counts, less custom ones of which the partition has no figure.
pub fn resources(report: &Report, partition: &PartitionUse) -> Vec<usize> {
    let counted = report.config.calculator().counted(&report.config.cluster.types.zero());
    let is_there = |figures: &Figures, resource: usize| {
        let is_guaranteed = figures.guaranteed.as_ref().is_some_and(|amounts| amounts[resource] > 0);
        figures.mean.get(resource).is_some_and(|&mean| mean > 0.0 || is_guaranteed)
    };
    (0..counted).filter(|&resource| resource <= VCORES || is_there(&partition.queues[0], resource)).collect()
}

/// As `12 GB`, or `12 GB and 4 vcores` where those count.
pub fn size(report: &Report, partition: &PartitionUse, amounts: &[f64]) -> String {
    if amounts.iter().all(|&amount| amount == 0.0) {
        return "nothing".to_owned();
    }
    let names = report.config.cluster.types.names();
    let one = |resource: usize| {
        let figure = amount(resource, *amounts.get(resource)?);
        Some(match resource {
            MEMORY => figure,
            VCORES => words::count(figure, "vcore"),
            _ => format!("{figure} {}", names[resource]),
        })
    };
    words::list(resources(report, partition).into_iter().filter_map(one), "and")
}

/// As `Mon 2026-03-02 09:00 to 17:30`.
pub fn stretch(report: &Report, &Range { start, end }: &Range<i64>) -> String {
    let zone = report.zone;
    let whole = |at| format!("{} {} {}", zone.weekday(at), zone.date(at), zone.time(at));
    format!("{} to {}", whole(start), if zone.date(start) == zone.date(end) { zone.time(end) } else { whole(end) })
}
