//! `show --format json`: Hadoop's raw values, as a ResourceManager has them once the nodes have registered.

mod access;
mod user;

use serde::Serialize;

use self::access::{AccessReport, EffectiveAccess};
use self::user::{ForUser, UserReport};
use super::audit::Audit;
use super::bookable::Bookable;
use super::executors::ExecutorCount;
use super::user::Prospects;
use super::{MOST_USERS, Shown};
use crate::cluster::Size;
use crate::explain::idle::{Executors, Outcome};
use crate::hadoop::{Partition, Release, Resources};
use crate::input::Input;
use crate::queues::{self, Limits, Load, Loaded, Queue, Sizing};
use crate::render::Located;
use crate::render::json::{JSON_VERSION, Object, json_text};
use crate::render::queues::{Amounts, PartitionFacts, QueueFacts, in_order};

/// The queues of a configuration that Hadoop starts on.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(test, schemars(rename = "Configuration"))]
pub(in crate::render) struct Document<'a> {
    #[serde(flatten)]
    head: Head<'a>,
    /// With `--user`: where that user's submissions go.
    #[serde(skip_serializing_if = "Option::is_none")]
    user: Option<UserReport>,
    /// With `--access`: who has a right anywhere in `queues`.
    #[serde(skip_serializing_if = "Option::is_none")]
    access: Option<AccessReport>,
    /// Depth first, siblings by path. With `--queue` alone, that queue. With `--user`, the leaves that the user is sure
    /// to get into. With `--access`, the matching queues that take applications.
    queues: Vec<ShownQueue>,
}

/// A configuration that Hadoop does not start on.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(in crate::render) struct NotLoaded<'a> {
    #[serde(flatten)]
    head: Head<'a>,
    /// What Hadoop refuses.
    findings: Vec<Located>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Head<'a> {
    /// The version of this format.
    version: u32,
    /// The input.
    path: &'a str,
    /// The line, such as `3.4`, or a vendor's release, such as `emr-6.15.0`.
    hadoop: String,
    /// Whether a ResourceManager starts on it.
    loaded: bool,
    /// Variables that had no value.
    unresolved: Vec<String>,
}

/// A queue on an idle cluster.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ShownQueue {
    #[serde(flatten)]
    facts: QueueFacts,
    /// For a leaf, and for a parent that creates queues: who can really use it.
    #[serde(skip_serializing_if = "Option::is_none")]
    effective_access: Option<EffectiveAccess>,
    /// With `--user`: what the leaf gives that user.
    #[serde(skip_serializing_if = "Option::is_none")]
    for_user: Option<ForUser>,
    /// With `--container`: how many fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    executors: Option<ExecutorCount>,
    /// By label. The default partition is `""`.
    partitions: Object<ShownPartition>,
    /// For a reservable queue: what can be booked.
    #[serde(skip_serializing_if = "Option::is_none")]
    bookable: Option<Bookable>,
    /// With `--queue`: every setting in effect.
    #[serde(skip_serializing_if = "Option::is_none")]
    settings: Option<Vec<Setting>>,
    /// With `--queue`, for a parent that creates queues: the first leaf that it would create.
    #[serde(skip_serializing_if = "Option::is_none")]
    new_leaf: Option<Box<ShownQueue>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct ShownPartition {
    #[serde(flatten)]
    facts: PartitionFacts,
    /// With `--queue`, for a leaf: the most that each user may hold, by the number of active users.
    #[serde(skip_serializing_if = "Option::is_none")]
    user_limits: Option<Vec<UserLimit>>,
    /// With `--queue`, for a leaf: how many applications can run at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    at_once: Option<AtOnce>,
}

/// The most that each of several users may hold.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct UserLimit {
    /// How many users are active.
    users: u32,
    /// On an idle cluster.
    idle: Amounts,
    /// On a busy cluster.
    busy: Amounts,
}

/// How many applications can run at once.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct AtOnce {
    /// The size that each AM is granted. Null where Hadoop rejects it.
    am: Option<Amounts>,
    /// On an idle cluster.
    idle: AppCounts,
    /// On a busy cluster.
    busy: AppCounts,
}

/// Numbers of applications.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct AppCounts {
    /// Of all users together.
    all_users: i64,
    /// Of one user.
    one_user: i64,
}

/// A setting in effect for a queue.
#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Setting {
    /// The key after the queue's path.
    name: String,
    /// The value in effect.
    value: String,
    /// Where the value comes from.
    origin: Origin,
    /// The path of the ancestor that it is inherited from.
    inherited_from: Option<String>,
    /// The full key that sets it.
    property: Option<String>,
    /// The file that sets it.
    file: Option<String>,
    /// The line in that file, from 1.
    line: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum Origin {
    Default,
    Set,
    AllQueues,
    Inherited,
}

/// How much is said of a queue.
#[derive(Clone, Copy)]
enum Depth<'a> {
    Brief,
    /// With its settings and the working of its limits, for AMs of this size.
    Full {
        am: Option<&'a Size>,
    },
}

/// With `only`, that one queue in full.
pub fn document(
    shown: &Shown,
    loaded: &Loaded,
    only: Option<&Queue>,
    partition: Option<&Partition>,
    am: Option<&Size>,
    executors: Option<&Executors>,
) -> String {
    let labels: Vec<&Partition> = shown.chosen(partition).collect();
    let queues = match only {
        Some(queue) => {
            let executors = executors.map(|executors| shown.executor_count(executors));
            vec![ShownQueue { executors, ..shown_queue(shown, queue, &labels, Depth::Full { am }) }]
        }
        None => in_order(shown.config).into_iter().map(|it| shown_queue(shown, it, &labels, Depth::Brief)).collect(),
    };
    json_text(&Document::new(shown, loaded, queues))
}

pub fn of_user(prospects: &Prospects, loaded: &Loaded) -> String {
    let labels: Vec<&Partition> = prospects.shown.chosen(prospects.question.partition).collect();
    let mut queues = Vec::new();
    prospects.for_each_leaf(|usable| {
        if matches!(usable.way.outcome, Outcome::Accepted) {
            queues.push(ShownQueue {
                for_user: Some(ForUser::new(prospects, &usable)),
                executors: usable.executors.map(|executors| usable.shown.executor_count(executors)),
                ..shown_queue(usable.shown, usable.leaf, &labels, Depth::Brief)
            });
        }
    });
    json_text(&Document { user: Some(UserReport::new(prospects)), ..Document::new(prospects.shown, loaded, queues) })
}

pub fn of_audit(shown: &Shown, loaded: &Loaded, audit: &Audit) -> String {
    let labels: Vec<&Partition> = shown.chosen(None).collect();
    let queues = audit.queues.iter().map(|queue| shown_queue(shown, queue, &labels, Depth::Brief)).collect();
    json_text(&Document { access: Some(AccessReport::new(shown, audit)), ..Document::new(shown, loaded, queues) })
}

impl<'a> Document<'a> {
    fn new(shown: &Shown<'a>, loaded: &Loaded, queues: Vec<ShownQueue>) -> Self {
        Self { head: head(shown.input, shown.config.profile.release(), loaded, true), user: None, access: None, queues }
    }
}

pub fn refused(input: &Input, release: Release, loaded: &Loaded) -> String {
    let findings = Located::all(&mut loaded.refusals.iter(), &input.settings.sources, &input.name);
    json_text(&NotLoaded { head: head(input, release, loaded, false), findings })
}

fn head<'a>(input: &'a Input, release: Release, loaded: &Loaded, starts: bool) -> Head<'a> {
    Head {
        version: JSON_VERSION,
        path: &input.name,
        hadoop: release.line_or_vendor(),
        loaded: starts,
        unresolved: loaded.unresolved_names(),
    }
}

fn shown_queue(shown: &Shown, queue: &Queue, labels: &[&Partition], depth: Depth) -> ShownQueue {
    let config = shown.config;
    let sized = shown.sizes.sized.as_ref();
    let has_shares = sized.is_some() || !queue.needs_node_sizes;
    let facts = QueueFacts::new(config, sized.unwrap_or(&shown.sizes.nominal), queue, has_shares)
        .with_access(&shown.input.users, &|right, user, groups| config.lists(queue, right, user, groups));
    let partition = |label: &Partition| {
        let facts = match sized {
            Some(sizing) => return sized_partition(shown, sizing, queue, label, depth),
            None if has_shares => PartitionFacts::of_shares(&shown.sizes.nominal, queue, label),
            None => PartitionFacts::default(),
        };
        ShownPartition { facts, user_limits: None, at_once: None }
    };
    let is_full = matches!(depth, Depth::Full { .. });
    ShownQueue {
        facts,
        effective_access: queue.takes_applications().then(|| EffectiveAccess::new(shown, queue)),
        for_user: None,
        executors: None,
        partitions: labels.iter().map(|&label| (label.as_str(), partition(label))).collect(),
        bookable: shown.bookable_amounts(queue),
        settings: is_full.then(|| settings(shown, queue)),
        new_leaf: is_full.then(|| new_leaf(shown, queue)).flatten().map(Box::new),
    }
}

fn new_leaf(shown: &Shown, parent: &Queue) -> Option<ShownQueue> {
    let (config, leaf) = shown.config.with_new_leaf(&shown.input.settings, parent)?;
    Some(shown_queue(&shown.with_config(&config), &config[leaf], &[Partition::DEFAULT], Depth::Brief))
}

fn sized_partition(shown: &Shown, sizing: &Sizing, queue: &Queue, label: &Partition, depth: Depth) -> ShownPartition {
    let config = shown.config;
    let nothing = || Some(amounts(shown, &config.cluster.types.zero()));
    let mut facts = PartitionFacts::of_sizes(config, sizing, queue, label);
    facts.used = nothing();
    facts.pending = nothing();
    facts.reserved = nothing();
    let mut partition = ShownPartition { facts, user_limits: None, at_once: None };
    let Some(limits) = Limits::of(config, sizing, queue) else { return partition };
    partition.facts.am_limit = Some(amounts(shown, &limits.am_limit(label, Load::Idle)));
    partition.facts.user_am_limit = Some(amounts(shown, &limits.user_am_limit(label, Load::Idle, 1)));
    partition.facts.user_limit = Some(amounts(shown, &limits.user_most(label, Load::Idle, 1)));
    partition.facts.am_used = nothing();
    if let Depth::Full { am } = depth {
        partition.user_limits = Some(user_limits(shown, limits, label));
        partition.at_once = Some(at_once(shown, limits, label, am));
    }
    partition
}

fn user_limits(shown: &Shown, limits: Limits, label: &Partition) -> Vec<UserLimit> {
    let limit = |users| {
        let most = |load| amounts(shown, &limits.user_most(label, load, users));
        UserLimit { users, idle: most(Load::Idle), busy: most(Load::Busy) }
    };
    (1..=limits.users_at_least_share(MOST_USERS).unwrap_or(MOST_USERS)).map(limit).collect()
}

fn at_once(shown: &Shown, limits: Limits, label: &Partition, am: Option<&Size>) -> AtOnce {
    let granted = shown.granted(limits, am).ok();
    let counts = |load| {
        let count = |one_user| granted.as_ref().map_or(0, |am| limits.at_once(label, load, am, one_user).0);
        AppCounts { all_users: count(false), one_user: count(true) }
    };
    AtOnce { am: granted.as_ref().map(|am| amounts(shown, am)), idle: counts(Load::Idle), busy: counts(Load::Busy) }
}

fn settings(shown: &Shown, queue: &Queue) -> Vec<Setting> {
    let settings = &shown.input.settings;
    let all = shown.config.settings_of(settings, queue).into_iter().map(|setting| {
        let (origin, inherited_from) = match setting.origin {
            queues::Origin::Default => (Origin::Default, None),
            queues::Origin::Set(_) => (Origin::Set, None),
            queues::Origin::Wider(_) => (Origin::AllQueues, None),
            queues::Origin::Inherited(ancestor, _) => (Origin::Inherited, Some(shown.config[ancestor].path.clone())),
        };
        let property = setting.origin.property().map(|property| &settings[property]);
        let (file, line) = property.map(|property| settings.sources.place(property.value_span)).unzip();
        Setting {
            name: setting.name.into_owned(),
            value: setting.value,
            origin,
            inherited_from,
            property: property.map(|property| property.name.to_string()),
            file: file.map(String::from),
            line,
        }
    });
    all.collect()
}

fn amounts(shown: &Shown, amounts: &Resources) -> Amounts {
    Amounts::new(shown.config, amounts)
}
