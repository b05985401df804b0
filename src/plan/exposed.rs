//! The queues in which recovery would lose an application, for a plan that does not know what runs.

use super::Side;
use crate::diagnostic::words;
use crate::hadoop::Key;
use crate::queues::placement::Mapping;
use crate::queues::{Config, Found, Queue, QueueKind};

#[derive(Clone, Copy, PartialEq)]
enum Exposure {
    Goes,
    /// The queues that submissions have created under it are not created again.
    NotCreatedAgain,
    AmbiguousName,
    Stops,
}

/// One sentence for each way of losing an application. `busy` are queues of the old side that may have some.
pub fn caveats([old, new]: [&Side; 2], busy: &[&Queue], fails_fast: Option<&Key>) -> Vec<String> {
    let exposed: Vec<_> = busy.iter().filter_map(|&queue| Some((exposure([old, new], queue)?, queue))).collect();
    let fatal = fails_fast.map_or(String::new(), |key| {
        format!(" Since {} is true, the ResourceManager then does not come up at all.", key.name)
    });
    let sentence = |kind: Exposure| {
        let queues: Vec<&Queue> = exposed.iter().filter(|(own, _)| *own == kind).map(|&(_, queue)| queue).collect();
        let paths = words::list(queues.iter().map(|queue| &queue.path), "or");
        let names = words::list(queues.iter().map(|queue| words::quoted(&queue.name)), "or");
        (!queues.is_empty()).then(|| match kind {
            Exposure::Goes => format!("A restart or failover kills any application that is still in {paths}.{fatal}"),
            Exposure::NotCreatedAgain => format!(
                "A restart or failover kills any application in a queue that was created under {paths}, unless the new \
                 settings create that queue again.{fatal}"
            ),
            Exposure::AmbiguousName => format!(
                "A restart or failover kills any application that was submitted to {names}, since that name is no \
                 longer one queue's. This lasts until those now in {paths} have ended.{fatal}"
            ),
            Exposure::Stops => format!(
                "A restart or failover fails any application in {paths} that is still waiting for its AM, since \
                 recovery submits it anew to a stopped queue."
            ),
        })
    };
    [Exposure::Goes, Exposure::NotCreatedAgain, Exposure::AmbiguousName, Exposure::Stops]
        .into_iter()
        .filter_map(sentence)
        .collect()
}

fn exposure([old, new]: [&Side; 2], queue: &Queue) -> Option<Exposure> {
    let (before, after) = old.config.zip(new.config)?;
    // A plan's leaf is named by its plan.
    let queue = before.parent(queue).filter(|_| queue.kind.value == QueueKind::Unbooked).unwrap_or(queue);
    let Some(twin) = new.at_path(&queue.path).filter(|_| !new.lacks(queue)) else { return Some(Exposure::Goes) };
    if queue.creates_queues() && !creates_again([before, after], [queue, twin], old.hides_mappings) {
        Some(Exposure::NotCreatedAgain)
    } else if queue.is_leaf()
        && !before.has_ambiguous_short_name(queue)
        && matches!(after.find_as_hadoop(&queue.name), Found::Ambiguous(_))
    {
        Some(Exposure::AmbiguousName)
    } else {
        (new.is_stopped(twin) && !old.is_stopped(queue)).then_some(Exposure::Stops)
    }
}

/// Before 3.4 the store has only a created leaf's own name, and the mappings must lead to its parent again.
fn creates_again([before, after]: [&Config; 2], [queue, twin]: [&Queue; 2], hides_mappings: bool) -> bool {
    let mut leading_there = before.placement.mappings.iter().filter(|mapping| mapping.can_reach(before, queue));
    let is_kept = |old: &Mapping| {
        after.placement.mappings.iter().any(|new| new.subject == old.subject && new.can_reach(after, twin))
    };
    let is_mapped = !hides_mappings || after.placement.mappings.iter().any(|it| it.can_reach(after, twin));
    twin.creates_queues() && (after.profile.submits_by_mapped_path() || is_mapped && leading_there.all(is_kept))
}
