//! The output of `cgroup`, as `text` or `json`.

pub mod json;
pub mod text;

use crate::cgroup::{Answer, Fault, Row, Step};
use crate::hadoop::Key;
use crate::settings::Cited;

impl Answer<'_> {
    /// The one size that is shown in full.
    fn lone(&self) -> Option<&Row<'_>> {
        self.rows.first().filter(|row| self.rows.len() == 1 && row.portion.is_none())
    }

    fn steps(&self) -> Vec<&Step> {
        let mut all: Vec<&Step> = Vec::new();
        for step in self.rows.iter().flat_map(|row| row.grant.iter().chain(&row.node.steps).chain(&row.written.steps)) {
            if all.iter().all(|known| known.text != step.text) {
                all.push(step);
            }
        }
        all
    }

    fn cite(&self, keys: impl IntoIterator<Item = &'static Key>) -> Vec<Cited> {
        let mut seen = std::collections::BTreeSet::new();
        let new = keys.into_iter().filter(|key| seen.insert(key.name) && self.site.profile.has_key(key));
        new.map(|key| Cited::global(self.site.settings, self.site.profile, key, self.reported_by.as_deref())).collect()
    }

    /// Every setting that a figure or a path rests on.
    fn settings(&self) -> Vec<Cited> {
        let of_paths = self
            .rows
            .iter()
            .take(1)
            .flat_map(|row| row.node.mount_key().into_iter().chain([&crate::hadoop::keys::CGROUP_HIERARCHY]));
        self.cite(self.steps().into_iter().flat_map(|step| step.keys.clone()).chain(of_paths))
    }

    fn refusals(&self) -> impl Iterator<Item = (&String, &String, Vec<Cited>)> {
        self.faults.iter().filter_map(|fault| match fault {
            Fault::Refused { message, help, keys } => Some((message, help, self.cite(keys.clone()))),
            Fault::NeedsHost(_) => None,
        })
    }
}
