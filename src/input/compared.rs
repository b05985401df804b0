//! A running cluster as one side, beside a file.
//!
//! The cluster's side is that file with the cluster's values, so that the two differ only in what the API shows.

use super::{ClusterSource, Options, SiteOf, live};
use crate::cluster::rest::ClusterReport;
use crate::error::Unreadable;
use crate::hadoop::{PREFIX, Release, Scope};
use crate::plan::diff::{Change, ChangeKind};
use crate::plan::drop_unusable_mappings;
use crate::queues;

pub struct Compared<'a> {
    pub cluster: ClusterSource<'a>,
    /// On that cluster's nodes.
    pub file: ClusterSource<'a>,
}

impl<'a> Compared<'a> {
    pub fn new(report: &ClusterReport, file: ClusterSource<'a>, options: &'a Options) -> Result<Self, Unreadable> {
        let release = live::release(report, None);
        let settings = Some(file.input()?.settings)
            .filter(|settings| settings.faults.is_empty() && report.stored.is_none() && !report.queues.is_empty());
        let scenario = live::scenario(report, settings.as_ref(), None)?;
        let mut cluster = file.clone().with_scenario(&scenario, SiteOf::Scenario);
        let file = file.with_scenario(&scenario, SiteOf::File);

        if settings.is_some() {
            take_values(&mut cluster, report, release)?;
            cluster.hides_mappings = true;
            cluster.config.name = report.name.clone();
            if queues::load(&cluster.input()?.settings, release)?.accepted().is_some() {
                return Ok(Self { cluster, file });
            }
        }
        // A fault of the file's is not the cluster's, which is then known by its replies alone.
        let alone = ClusterSource::of_scenario(live::scenario(report, None, None)?, options)?;
        Ok(Self { cluster: alone, file })
    }
}

fn take_values(side: &mut ClusterSource, report: &ClusterReport, release: Release) -> Result<(), Unreadable> {
    side.rewrite(&mut |input, file| {
        let settings = &input.settings;
        let config = queues::load(settings, release)?.config;
        for queue in config.iter().flat_map(|config| &config.queues).filter(|queue| report.queue(&queue.path).is_none())
        {
            for (id, _) in
                settings.under(&[PREFIX, &queue.path, "."].concat()).filter(|&(id, _)| settings.is_removable(id))
            {
                file.set(&settings[id].name, "");
            }
        }
        for (key, value) in report.drift(settings, release.profile())?.iter().filter(|(key, _)| key.starts_with(PREFIX))
        {
            file.set(key, value);
        }
        Ok(())
    })?;
    // The cluster cannot have a mapping to a queue that only the file has.
    side.rewrite(&mut |input, file| {
        if let Some(config) = queues::load(&input.settings, release)?.config {
            drop_unusable_mappings(file, &config, &input.settings);
        }
        Ok(())
    })
}

/// Of the changes from a cluster to a file, those that show that the cluster has yet to take the file. The site's keys are
/// left out, since the API has them as they were at the start, and so is what only follows from another change.
pub fn unmatched(mut changes: Vec<Change>) -> Vec<Change> {
    let is_sites = |change: &Change| change.key.is_some_and(|key| matches!(key.scope, Scope::Site | Scope::EitherFile));
    changes.retain(|change| {
        !matches!(change.kind, ChangeKind::Limit | ChangeKind::Access | ChangeKind::Placement) && !is_sites(change)
    });
    if changes.iter().any(|change| !change.is_inherited) {
        changes.retain(|change| !change.is_inherited || change.queue.is_none());
    }
    changes
}
