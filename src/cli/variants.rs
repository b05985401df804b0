//! The refreshes between files that take turns on one cluster.

use super::pair::{Pair, Read};
use crate::cluster::NodesFlag;
use crate::diagnostic::Finding;
use crate::error::Unreadable;
use crate::hadoop::Release;
use crate::input::{self, ClusterSource};
use crate::plan;
use crate::render::plan::PlanReport;

/// What goes wrong in a refresh from one variant to another, and the file that those findings point into.
pub fn turn(from: &ClusterSource, to: &ClusterSource, release: Release) -> Result<(Vec<Finding>, Read), Unreadable> {
    let from = from.without_store();
    let to = to.without_store();
    let old = Read::new(&from, release)?;
    let new = Read::new(&to, release)?;
    Ok((plan::between_variants(&old.side(), &new.side(), &to)?, new))
}

/// Adds to a plan the refreshes between its new side and each other variant, which may still run as the revision had
/// it. Says whether all of them work. `nodes` are those of a resize.
pub fn add_to_plan(
    pair: &Pair,
    release: Release,
    nodes: &[NodesFlag],
    report: &mut PlanReport,
) -> Result<bool, Unreadable> {
    let new = &pair.new;
    let mut are_sound = true;
    let own = new.writable_path().ok().map(input::lexical);
    for path in new.project.variants.iter().filter(|path| own.as_ref().is_some_and(|own| *own != input::lexical(path)))
    {
        let other = ClusterSource::on_disk(path, new.options)?.on_nodes(nodes);
        let earlier = match &pair.revision {
            Some(revision) if revision.has(path)? => {
                Some(ClusterSource::in_revision(revision.clone(), path, new.options)?.on_nodes(nodes))
            }
            _ => None,
        };
        let earlier = earlier.filter(|earlier| earlier.config.bytes != other.config.bytes);
        for (from, to) in
            [(&other, new), (new, &other)].into_iter().chain(earlier.as_ref().map(|earlier| (earlier, new)))
        {
            let (findings, read) = turn(from, to, release)?;
            report.add_turn(&read.side(), &findings);
            are_sound &= findings.is_empty();
        }
    }
    Ok(are_sound)
}
