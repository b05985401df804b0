//! How large the sides of a plan may be. It holds several trees and all their differences at once, so it takes less
//! than the other commands do.

use super::Side;
use crate::error::{LimitError, Unreadable};

const MOST_QUEUES: usize = 12_000;
const MOST_SHARES: usize = 50_000;
const MOST_PROPERTIES: usize = 75_000;
const MOST_ACL_NAMES: usize = 1_000_000;
const MOST_MEGABYTES: usize = 16;

pub fn admit(side: &Side) -> Result<(), Unreadable> {
    let queues = side.queues().len();
    let partitions = side.config.map_or(1, |config| config.partitions().len());
    let bytes: usize = side.settings.sources.iter().map(|source| source.text.len()).sum();
    let all = [
        (queues, MOST_QUEUES, "queues"),
        (queues * partitions, MOST_SHARES, "queues times partitions"),
        (side.settings.all().count(), MOST_PROPERTIES, "properties"),
        (
            side.config.map_or(0, |config| config.names_in_acls()),
            MOST_ACL_NAMES,
            "names in ACLs, counted for each queue",
        ),
        (bytes.div_ceil(1 << 20), MOST_MEGABYTES, "MB"),
    ];
    match all.into_iter().find(|(count, most, _)| count > most) {
        Some((_, most, unit)) => Err(LimitError::Plan { side: side.name.to_owned(), most, unit }.into()),
        None => Ok(()),
    }
}
