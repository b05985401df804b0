//! What a report on every changed cluster says of them all.

use super::{Mood, Page, PlanReport};
use crate::diagnostic::words::count;
use crate::input::Coverage;
use crate::render::left_out;

#[derive(Default)]
pub struct Sweep {
    /// For each cluster that was opened: whether it has changed, and whether the change fails.
    clusters: Vec<(bool, bool)>,
    /// Which of the clusters that are made from one file the last one is.
    instance: Option<String>,
    /// What was not covered, and how grave that is.
    gaps: Vec<(Mood, String)>,
    total: String,
}

impl PlanReport {
    /// The pages that are added from here on are one cluster's.
    pub fn begin_cluster(&mut self, instance: Option<String>) {
        if let Some(sweep) = &mut self.sweep {
            sweep.clusters.push((false, false));
            sweep.instance = instance;
        }
    }

    pub(super) fn push(&mut self, mut page: Page) {
        if let Some(instance) = self.sweep.as_ref().and_then(|sweep| sweep.instance.as_ref()) {
            page.name = format!("{} for {instance}", page.name);
            page.title = if page.title.is_empty() { String::new() } else { format!("{}, for {instance}", page.title) };
            page.json["instance"] = instance.as_str().into();
        }
        self.pages.push(page);
        self.count_last_page();
    }

    pub(super) fn count_last_page(&mut self) {
        let is_bad = self.pages.last().is_some_and(|page| page.mood == Mood::Bad);
        if let Some((has_changed, fails)) = self.sweep.as_mut().and_then(|sweep| sweep.clusters.last_mut()) {
            (*has_changed, *fails) = (true, *fails || is_bad);
        }
    }

    pub fn add_unreadable(&mut self, why: &str) {
        self.sweep.iter_mut().for_each(|sweep| sweep.gaps.push((Mood::Bad, why.to_owned())));
    }

    /// `all` is how many clusters were looked at.
    pub fn end_sweep(&mut self, all: usize, coverage: &Coverage) {
        let Some(sweep) = &mut self.sweep else { return };
        let changed = sweep.clusters.iter().filter(|(has_changed, _)| *has_changed).count();
        let (failed, unreadable) = (sweep.clusters.iter().filter(|(_, fails)| *fails).count(), sweep.gaps.len());
        let outcome = match (changed, failed) {
            (0, _) if unreadable + coverage.faults.len() > 0 => "No change was found".to_owned(),
            (0, _) => "No cluster has changed".to_owned(),
            (_, 0) => format!("{} edited", count(changed, "cluster")),
            _ => format!("{} edited, {failed} not safe", count(changed, "cluster")),
        };
        sweep.total = format!("{outcome}; {} in all.{}", count(all, "cluster"), left_out(unreadable, coverage));
        sweep.gaps.extend(coverage.faults.iter().map(|(_, fault)| (Mood::Bad, fault.to_string())));
        sweep.gaps.extend(coverage.undeclared_remark().map(|remark| (Mood::Careful, remark)));
    }

    pub(super) fn total(&self) -> Option<String> {
        self.sweep.as_ref().map(|sweep| sweep.total.clone())
    }

    pub(super) fn gaps(&self) -> impl Iterator<Item = (Mood, &str)> {
        self.sweep.iter().flat_map(|sweep| &sweep.gaps).map(|(mood, why)| (*mood, why.as_str()))
    }
}
