//! What a report on every changed cluster says of them all.

use super::page::Mood;
use crate::diagnostic::words::count;
use crate::input::Coverage;
use crate::render::coverage::left_out;

#[derive(Default)]
pub struct Sweep {
    /// One for each cluster that was opened.
    clusters: Vec<Visited>,
    /// The current cluster's `vars` or `pick`, where one file makes several.
    pub instance: Option<String>,
    /// What was not covered, and how grave that is.
    pub gaps: Vec<(Mood, String)>,
    /// The last line, once the sweep has ended.
    pub total: String,
}

#[derive(Default)]
struct Visited {
    has_changed: bool,
    fails: bool,
}

impl Sweep {
    pub fn begin_cluster(&mut self, instance: Option<String>) {
        self.clusters.push(Visited::default());
        self.instance = instance;
    }

    /// Notes that the current cluster has changed, with a verdict of this mood.
    pub fn count(&mut self, mood: Mood) {
        if let Some(cluster) = self.clusters.last_mut() {
            cluster.has_changed = true;
            cluster.fails |= mood == Mood::Bad;
        }
    }

    pub fn end(&mut self, all: usize, coverage: &Coverage) {
        let changed = self.clusters.iter().filter(|cluster| cluster.has_changed).count();
        let failed = self.clusters.iter().filter(|cluster| cluster.fails).count();
        let unreadable = self.gaps.len();
        let outcome = match (changed, failed) {
            (0, _) if unreadable + coverage.faults.len() > 0 => "No change was found".to_owned(),
            (0, _) => "No cluster has changed".to_owned(),
            (_, 0) => format!("{} edited", count(changed, "cluster")),
            _ => format!("{} edited, {failed} not safe", count(changed, "cluster")),
        };
        self.total = format!("{outcome}; {} in all.{}", count(all, "cluster"), left_out(unreadable, coverage));
        self.gaps.extend(coverage.faults.iter().map(|(_, fault)| (Mood::Bad, fault.to_string())));
        self.gaps.extend(coverage.undeclared_remark().map(|remark| (Mood::Careful, remark)));
    }
}
