//! A running cluster as one side, beside a file.
//!
//! The cluster's side is that file with the cluster's values, so that the two differ only in what the API shows.

use super::rewrite;
use crate::cli::Console;
use crate::cluster::rest::ClusterReport;
use crate::error::Unreadable;
use crate::hadoop::{PREFIX, Release};
use crate::input::{ClusterSource, Options, SiteOf, live};
use crate::plan::drop_unusable_mappings;
use crate::queues;

/// The cluster's side, and the file on that cluster.
pub fn beside<'a>(
    report: &ClusterReport,
    file: ClusterSource<'a>,
    options: &'a Options,
    console: &mut Console,
) -> Result<[ClusterSource<'a>; 2], Unreadable> {
    let release = live::release(report, None);
    let settings = Some(file.input()?.settings)
        .filter(|settings| settings.faults.is_empty() && report.stored.is_none() && !report.queues.is_empty());
    let scenario = live::scenario(report, settings.as_ref(), None)?;
    let mut cluster = file.clone().with_scenario(&scenario, SiteOf::Scenario);
    let file = file.with_scenario(&scenario, SiteOf::File);
    if report.stored.is_none() {
        console.remark(&format!("only what the API shows is compared, which leaves out {}", report.unrevealed("and")));
    }
    if settings.is_some() {
        take_values(&mut cluster, report, release)?;
        cluster.hides_mappings = true;
        cluster.config.name = report.name.clone();
        if queues::load(&cluster.input()?.settings, release)?.accepted().is_some() {
            return Ok([cluster, file]);
        }
    }
    // A fault of the file's is not the cluster's, which is then known by its replies alone.
    let alone = ClusterSource::of_scenario(live::scenario(report, None, None)?, options)?;
    Ok([alone, file])
}

fn take_values(side: &mut ClusterSource, report: &ClusterReport, release: Release) -> Result<(), Unreadable> {
    rewrite(side, |input, file| {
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
        for (key, value) in report.drift(settings, release)?.iter().filter(|(key, _)| key.starts_with(PREFIX)) {
            file.set(key, value);
        }
        Ok(())
    })?;
    // The cluster cannot have a mapping to a queue that only the file has.
    rewrite(side, |input, file| {
        if let Some(config) = queues::load(&input.settings, release)?.config {
            drop_unusable_mappings(file, &config, &input.settings);
        }
        Ok(())
    })
}
