//! A queue in JSON, under the names and with the raw values that a ResourceManager has.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::hadoop::{Resources, keys};
use crate::queues::{Config, Limits, Queue, Right, Sizing};

/// Depth first, siblings by path.
pub fn in_order(config: &Config) -> Vec<&Queue> {
    let (mut all, mut pending) = (Vec::new(), vec![config.root()]);
    while let Some(queue) = pending.pop() {
        let mut children: Vec<&Queue> = config.children(queue).collect();
        children.sort_by(|a, b| a.path.encode_utf16().cmp(b.path.encode_utf16()));
        pending.extend(children.into_iter().rev());
        all.push(queue);
    }
    all
}

/// All but its partitions, as on an idle cluster. Without `has_shares`, what rests on them is left out.
pub fn row(config: &Config, sizing: &Sizing, queue: &Queue, has_shares: bool) -> Value {
    let mut row = json!({
        "path": queue.path,
        "leaf": queue.is_leaf(),
        "state": queue.state.value.name(),
        "maximum_allocation": amounts(config, &queue.largest_container()),
        "preemption_disabled": config.preemption_disabled(queue),
        "intra_queue_preemption_disabled": config.intra_queue_preemption_disabled(queue),
        "priority": queue.priority.value,
        "maximum_lifetime": queue.maximum_lifetime.value,
        "default_lifetime": queue.default_lifetime.value,
        "accessible_labels": *queue.labels.value,
    });
    if let Some(label) = &queue.default_label {
        row["default_label"] = label.value.as_str().into();
    }
    if let Some(limits) = Limits::of(config, sizing, queue) {
        if has_shares || limits.leaf.applications.value >= 0 {
            row["max_applications"] = limits.applications().into();
            row["max_applications_per_user"] = limits.applications_per_user().into();
        }
        if keys::PARALLEL_APPS.exists_in(config.release) {
            row["max_parallel_apps"] = queue.parallel_apps.value.into();
        }
        row["minimum_user_limit_percent"] = float(limits.leaf.user_percent.value);
        row["user_limit_factor"] = float(limits.leaf.user_factor.value);
        (row["active_apps"], row["pending_apps"]) = (0.into(), 0.into());
    }
    row
}

/// Which of `users` each kind of list names, if any users are known.
pub fn add_access(
    row: &mut Value,
    users: &BTreeMap<String, Vec<String>>,
    lists: impl Fn(Right, &str, &[String]) -> bool,
) {
    for (key, right) in [("may_submit", Right::Submit), ("may_administer", Right::Administer)] {
        if !users.is_empty() {
            let listed = users.iter().filter(|(user, groups)| lists(right, user, groups));
            row[key] = listed.map(|(user, _)| user.as_str()).collect();
        }
    }
}

/// In percent.
pub fn shares(sizing: &Sizing, queue: &Queue, label: &str) -> Map<String, Value> {
    let part = sizing.part(queue, label);
    let shares = [
        ("capacity", part.capacity),
        ("maximum_capacity", part.maximum_capacity),
        ("absolute_capacity", part.absolute_capacity),
        ("absolute_maximum_capacity", part.absolute_maximum),
    ];
    let percent = |share: f32| (f64::from(share) * 1e6).round() / 1e4;
    shares
        .into_iter()
        .filter(|(_, share)| share.is_finite())
        .map(|(key, share)| (key.to_owned(), percent(share).into()))
        .collect()
}

/// The guarantee and the maximum, where the release keeps them.
pub fn sizes(config: &Config, sizing: &Sizing, queue: &Queue, label: &str) -> impl Iterator<Item = (String, Value)> {
    let part = sizing.part(queue, label);
    let sizes = [("guaranteed", &part.guaranteed), ("maximum", &part.maximum)]
        .map(|(key, size)| (key.to_owned(), amounts(config, size)));
    sizes.into_iter().take(if config.release.has_absolute_resources() { 2 } else { 0 })
}

pub fn amounts(config: &Config, amounts: &Resources) -> Value {
    config.cluster.types.names().iter().cloned().zip(amounts.iter().copied()).collect()
}

/// The shortest decimal of a 32-bit float, so that 0.1 does not come out as 0.10000000149. JSON has no infinity or NaN.
fn float(value: f32) -> Value {
    crate::hadoop::java::widened(value).into()
}
