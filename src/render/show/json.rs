//! `show --format json`: Hadoop's raw values, as a ResourceManager has them once the nodes have registered.

use serde_json::{Map, Value, json};

use super::{MOST_USERS, Shown};
use crate::cluster::Size;
use crate::hadoop::{Release, Resources, keys};
use crate::input::Input;
use crate::queues::{Limits, Load, Loaded, Origin, Queue, Right, Sizing};
use crate::render::{JSON_VERSION, Located};

/// With `only`, that one queue, with its settings and its limits for more users too.
pub fn document(
    shown: &Shown,
    loaded: &Loaded,
    only: Option<&Queue>,
    partition: Option<&str>,
    am: Option<&Size>,
) -> String {
    let mut queues = Vec::new();
    let mut pending = vec![only.unwrap_or(shown.config.root())];
    let labels: Vec<&str> =
        shown.partitions().into_iter().filter(|&label| partition.is_none_or(|only| only == label)).collect();
    while let Some(queue) = pending.pop() {
        let mut row = row(shown, queue, &labels);
        if only.is_some() {
            row["settings"] = settings(shown, queue);
            if let Some((config, leaf)) = shown.config.with_new_leaf(&shown.input.settings, queue) {
                row["new_leaf"] = self::row(&Shown::new(shown.input, &config), &config[leaf], &[""]);
            }
            if let Some(limits) = shown.sized.as_ref().and_then(|sizing| Limits::of(shown.config, sizing, queue)) {
                labels.iter().for_each(|label| add_working(&mut row["partitions"][label], shown, limits, label, am));
            }
        } else {
            let mut children: Vec<&Queue> = shown.config.children(queue).collect();
            children.sort_by(|a, b| a.path.encode_utf16().cmp(b.path.encode_utf16()));
            pending.extend(children.into_iter().rev());
        }
        queues.push(row);
    }
    envelope(shown.input, shown.config.release, loaded, Some(queues))
}

pub fn refused(input: &Input, release: Release, loaded: &Loaded) -> String {
    envelope(input, release, loaded, None)
}

fn envelope(input: &Input, release: Release, loaded: &Loaded, queues: Option<Vec<Value>>) -> String {
    let findings = loaded.refusals.iter().map(|finding| Located::new(finding, &input.settings.sources, &input.name));
    let mut document = json!({
        "version": JSON_VERSION,
        "path": input.name,
        "hadoop": release.name(),
        "loaded": queues.is_some(),
        "unresolved": loaded.unresolved_names(),
    });
    match queues {
        Some(queues) => document["queues"] = queues.into(),
        None => document["findings"] = json!(findings.collect::<Vec<_>>()),
    }
    crate::render::json_text(&document)
}

fn row(shown: &Shown, queue: &Queue, labels: &[&str]) -> Value {
    let config = shown.config;
    let sizing = shown.sized.as_ref().unwrap_or(&shown.nominal);
    let has_shares = shown.sized.is_some() || !queue.needs_node_sizes;
    let mut row = json!({
        "path": queue.path,
        "leaf": queue.is_leaf(),
        "state": queue.state.value.name(),
        "maximum_allocation": amounts(shown, &queue.largest_container()),
        "preemption_disabled": config.preemption_disabled(queue),
        "intra_queue_preemption_disabled": config.intra_queue_preemption_disabled(queue),
        "priority": queue.priority.value,
        "maximum_lifetime": queue.maximum_lifetime.value,
        "default_lifetime": queue.default_lifetime.value,
        "accessible_labels": queue.labels.value,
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
    if !shown.input.users.is_empty() {
        for (key, right) in [("may_submit", Right::Submit), ("may_administer", Right::Administer)] {
            let listed = shown.input.users.iter().filter(|(user, groups)| config.lists(queue, right, user, groups));
            row[key] = listed.map(|(user, _)| user.as_str()).collect();
        }
    }
    row["partitions"] =
        labels.iter().map(|&label| (label, partition(shown, sizing, queue, label, has_shares))).collect();
    row
}

/// What cannot be known without the nodes is left out.
fn partition(shown: &Shown, sizing: &Sizing, queue: &Queue, label: &str, has_shares: bool) -> Value {
    let (config, part) = (shown.config, sizing.part(queue, label));
    let shares = [
        ("capacity", part.capacity),
        ("maximum_capacity", part.maximum_capacity),
        ("absolute_capacity", part.absolute_capacity),
        ("absolute_maximum_capacity", part.absolute_maximum),
    ];
    let percent = |share: f32| (f64::from(share) * 1e6).round() / 1e4;
    let known = shares.into_iter().filter(|(_, share)| has_shares && share.is_finite());
    let mut all: Map<String, Value> = known.map(|(key, share)| (key.to_owned(), percent(share).into())).collect();
    let mut add = |key: &str, size: &Resources| _ = all.insert(key.to_owned(), amounts(shown, size));
    if shown.sized.is_some() {
        let nothing = config.cluster.types.zero();
        if config.release.has_absolute_resources() {
            add("guaranteed", &part.guaranteed);
            add("maximum", &part.maximum);
        }
        if let Some(limits) = Limits::of(config, sizing, queue) {
            add("am_limit", &limits.am_limit(label, Load::Idle));
            add("user_am_limit", &limits.user_am_limit(label, Load::Idle, 1));
            add("user_limit", &limits.user_most(label, Load::Idle, 1));
            add("am_used", &nothing);
        }
        ["used", "pending", "reserved"].into_iter().for_each(|key| add(key, &nothing));
    }
    all.into()
}

/// The figures that only `--queue` gives, each on an idle and on a busy cluster.
fn add_working(partition: &mut Value, shown: &Shown, limits: Limits, label: &str, am: Option<&Size>) {
    let user_limit = |users| {
        let [idle, busy] = [Load::Idle, Load::Busy].map(|load| amounts(shown, &limits.user_most(label, load, users)));
        json!({ "users": users, "idle": idle, "busy": busy })
    };
    partition["user_limits"] =
        (1..=limits.users_at_least_share(MOST_USERS).unwrap_or(MOST_USERS)).map(user_limit).collect();
    let granted = shown.granted(limits, am).ok();
    let [idle, busy] = [Load::Idle, Load::Busy].map(|load| {
        let count = |one_user| granted.as_ref().map_or(0, |am| limits.at_once(label, load, am, one_user).0);
        json!({ "all_users": count(false), "one_user": count(true) })
    });
    partition["at_once"] = json!({ "am": granted.map(|am| amounts(shown, &am)), "idle": idle, "busy": busy });
}

fn settings(shown: &Shown, queue: &Queue) -> Value {
    let settings = &shown.input.settings;
    let all = shown.config.settings_of(settings, queue).into_iter().map(|setting| {
        let (origin, from) = match setting.origin {
            Origin::Default => ("default", None),
            Origin::Set(_) => ("set", None),
            Origin::Wider(_) => ("all-queues", None),
            Origin::Inherited(ancestor, _) => ("inherited", Some(&shown.config[ancestor].path)),
        };
        let property = setting.origin.property().map(|property| &settings[property]);
        let source =
            property.map(|property| (&settings.sources[property.value_span.source], property.value_span.start));
        json!({
            "name": setting.name,
            "value": setting.value,
            "origin": origin,
            "inherited_from": from,
            "property": property.map(|property| &property.name),
            "file": source.map(|(source, _)| &source.name),
            "line": source.map(|(source, at)| source.line_of(at)),
        })
    });
    all.collect()
}

fn amounts(shown: &Shown, amounts: &Resources) -> Value {
    shown.config.cluster.types.names().iter().cloned().zip(amounts.iter().copied()).collect()
}

/// The shortest decimal of a 32-bit float, so that 0.1 does not come out as 0.10000000149. JSON has no infinity or NaN.
fn float(value: f32) -> Value {
    value.to_string().parse::<f64>().ok().into()
}
