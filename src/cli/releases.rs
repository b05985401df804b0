//! The releases that a command judges by, and what the operator is told of them.

use std::collections::BTreeSet;

use super::Console;
use crate::error::{DistributionError, Unreadable};
use crate::hadoop::{NamedRelease, Release};
use crate::input::ClusterSource;

/// Refuses a flag that names a vendor's release which is not in the table.
pub fn listed(named: &[NamedRelease]) -> Result<(), Unreadable> {
    Ok(named.iter().try_for_each(|named| DistributionError::unless_listed(&named.name, None))?)
}

/// The release that stands for a name, with a word to the operator unless that is the very one, and has been run.
pub fn modelled(named: &NamedRelease, console: &mut Console) -> Release {
    let NamedRelease { name, release, is_stand_in } = named;
    if let Release::Vendor(distribution) = release {
        console.remark(&distribution.caveat());
    } else if *is_stand_in {
        let line = release.line();
        let changes = if line == *release { "" } else { " with the differences that are known" };
        let name = name.trim_start_matches("Hadoop ");
        console.remark(&format!("Hadoop {name} is modelled as {line}{changes}, and may differ from it"));
    }
    *release
}

/// The first release that is named for an input, or else the default.
pub fn release(source: &ClusterSource, console: &mut Console) -> Release {
    source.releases().first().map(|named| modelled(named, console)).unwrap_or_default()
}

/// For a command that plays applications or containers.
pub fn played(release: Release, console: &mut Console) -> Release {
    if !release.is_scheduling_modelled() {
        console.remark(&format!(
            "Hadoop {release} runs applications and containers here as 2.10 does, and may differ from it"
        ));
    }
    release
}

/// Empty if none is named.
pub fn releases(source: &ClusterSource, console: &mut Console) -> BTreeSet<Release> {
    source.releases().iter().map(|named| modelled(named, console)).collect()
}
