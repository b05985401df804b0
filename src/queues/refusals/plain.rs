//! Recognises a tree of sound percentages and nothing else, as most are. No release refuses its sizes, so one pass
//! over it spares the checks that each release would make.

use super::sums;
use crate::queues::{Config, Kind, Mode, Queue};

pub fn is_plain(config: &Config) -> bool {
    let adds_up = |parent: &Queue| {
        parent.children.is_empty() || !sums::is_off(sums::of(config.children(parent).map(|it| &it.shares[0].capacity)))
    };
    config.cluster.legacy_mode && config.queues.iter().all(has_plain_share) && config.queues.iter().all(adds_up)
}

fn has_plain_share(queue: &Queue) -> bool {
    let [share] = &queue.shares[..] else { return false };
    matches!(queue.kind.value, Kind::Leaf | Kind::Parent)
        && share.capacity.mode() == Mode::Percentage
        && share.capacity.fraction() > 0.0
        && share.capacity.percent <= share.maximum.percent
        && share.ceiling.is_none()
        && queue.user_weights.is_empty()
}
