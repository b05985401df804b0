//! Settings that shape no queue, but decide how containers are handed out and taken back.

use std::collections::BTreeMap;

use super::reader::{At, SettingsReader};
use crate::hadoop::{Key, Profile, classes, java, keys};
use crate::settings::{Settings, View};

#[derive(Clone, Debug)]
pub struct Tuning {
    pub node_delay: i64,
    pub rack_delay: i64,
    pub rack_resets: bool,
    /// `None` for no limit.
    pub per_heartbeat: Option<i32>,
    pub off_switch_per_heartbeat: i32,
    pub keeps_looking: bool,
    /// How often in a second each node is offered, where scheduling is asynchronous.
    pub asynchronous_rounds: Option<u32>,
    pub is_multi_node: bool,
    pub skips_reserved_nodes: bool,
    /// Milliseconds between sorts, for each policy that orders nodes.
    pub node_sorting: BTreeMap<String, i64>,
    pub highest_priority: i32,
    pub expiry_seconds: u32,
    /// The store is not the file, so `refreshQueues` is refused.
    pub has_store: bool,
    /// A monitor shares out each managed parent's capacity anew. The engine does not play it.
    pub manages_leaves: bool,
    /// The ResourceManager runs the preemption policy's thread, whether or not that does anything.
    pub(super) has_monitor: bool,
    /// `None` when its policy does not run.
    pub preemption: Option<Preemption>,
}

/// Times are in milliseconds.
#[derive(Clone, Debug)]
pub struct Preemption {
    pub interval: i64,
    pub wait: i64,
    pub per_round: f32,
    pub dead_zone: f64,
    pub factor: f64,
    pub observes_only: bool,
    pub is_lazy: bool,
    pub is_conservative: bool,
    pub clears_reserved_nodes: bool,
    pub counts_reserved: bool,
    /// The wait when evening out queues over their guarantees, if that is on.
    pub balance_wait: Option<i64>,
    /// How old a reservation must be to preempt for its queue's priority, if that is on.
    pub priority_delay: Option<i64>,
    pub moves_reservations: bool,
    pub within_queues: bool,
    pub within_threshold: f32,
    pub within_limit: f32,
    pub within_is_conservative: bool,
    pub user_limit_first: bool,
}

impl Tuning {
    pub fn read(settings: &Settings, profile: impl Into<Profile>) -> Self {
        let reader = &mut SettingsReader::new(settings, profile.into());
        let at = At::Global;
        let per_heartbeat = if reader.boolean(&keys::HEARTBEAT_MANY, at).value {
            Some(reader.integer(&keys::HEARTBEAT_CONTAINERS, at).value).filter(|&most| most != -1)
        } else {
            Some(1)
        };
        let policies = reader.text(&keys::NODE_SORTING_NAMES, at).value;
        let interval = |name: &str| {
            (name.to_owned(), reader.long(&keys::NODE_SORTING_INTERVAL, At::Named(name, View::Scheduler)).value)
        };
        Self {
            node_sorting: java::trimmed_list(&policies).map(interval).collect(),
            node_delay: reader.integer(&keys::NODE_DELAY, at).value.into(),
            rack_delay: reader.integer(&keys::RACK_DELAY, at).value.into(),
            rack_resets: reader.boolean(&keys::RACK_RESET, at).value,
            per_heartbeat,
            off_switch_per_heartbeat: reader.integer(&keys::HEARTBEAT_OFF_SWITCH, at).value.max(1),
            keeps_looking: reader.boolean(&keys::KEEP_LOOKING, at).value,
            asynchronous_rounds: is_asynchronous(reader).then(|| asynchronous_rounds(reader)),
            is_multi_node: reader.boolean(&keys::MULTI_NODE, at).value,
            skips_reserved_nodes: reader.boolean(&keys::SKIP_RESERVED, at).value,
            highest_priority: reader.integer(&keys::CLUSTER_PRIORITY, at).value,
            expiry_seconds: (reader.integer(&keys::CONTAINER_EXPIRY, at).value / 1000).max(1).unsigned_abs(),
            has_store: reader.value(&keys::STORE, at).is_some_and(|store| store.text != "file"),
            manages_leaves: runs_monitor(reader, classes::QUEUE_MANAGEMENT_POLICY[0]),
            has_monitor: runs_preemption(reader),
            preemption: runs_preemption(reader).then(|| Preemption::read(reader)),
        }
    }

    /// What a refresh to `settings` leaves in effect. Some settings are read only at the start. The heartbeat's limits
    /// are read in turn, and from the first that is no number on they keep their old values
    /// (`refresh/unreadable-heartbeat-limit`).
    pub(super) fn refreshed(&self, settings: &Settings, profile: Profile) -> Self {
        let mut new = Self {
            is_multi_node: self.is_multi_node,
            node_sorting: self.node_sorting.clone(),
            asynchronous_rounds: self.asynchronous_rounds,
            ..Self::read(settings, profile)
        };
        let reader = &mut SettingsReader::new(settings, profile);
        let mut is_unreadable = |key: &Key| {
            reader.integer(key, At::Global);
            !reader.findings.is_empty()
        };
        if !profile.refreshes_heartbeat_limit() || is_unreadable(&keys::HEARTBEAT_CONTAINERS) {
            new.per_heartbeat = self.per_heartbeat;
        }
        if is_unreadable(&keys::HEARTBEAT_OFF_SWITCH) {
            new.off_switch_per_heartbeat = self.off_switch_per_heartbeat;
        }
        new.has_monitor = if profile.refresh_starts_monitors() {
            new.has_monitor && (self.has_monitor || refresh_starts_preemption(settings, profile))
        } else {
            self.has_monitor
        };
        new.preemption = new.preemption.filter(|_| new.has_monitor && !Self::stops_preemption(settings, profile));
        new
    }

    /// Whether a key takes this value only at a restart. `settings` are the new ones.
    pub fn needs_restart(key: &Key, value: &str, settings: &Settings, profile: Profile) -> bool {
        let starts_monitor = *key == keys::MONITOR && java::boolean(value) == Some(true);
        key.needs_restart() || starts_monitor && !refresh_starts_preemption(settings, profile)
    }

    /// A running policy reads its settings anew in each round, and skips the round if it cannot
    /// (`refresh/unreadable-preemption-setting`).
    pub fn stops_preemption(settings: &Settings, profile: Profile) -> bool {
        let reader = &mut SettingsReader::new(settings, profile);
        check_preemption(reader);
        !reader.findings.is_empty() && runs_preemption(reader)
    }
}

pub(super) fn check_heartbeat(reader: &mut SettingsReader, is_refresh: bool) {
    if !is_refresh || reader.profile.refreshes_heartbeat_limit() {
        reader.check(&keys::HEARTBEAT_CONTAINERS, At::Global);
    }
    reader.check(&keys::HEARTBEAT_OFF_SWITCH, At::Global);
}

pub(super) fn check_preemption(reader: &mut SettingsReader) {
    reader.check_global(&[&keys::PREEMPTION_INTERVAL, &keys::PREEMPTION_WAIT, &keys::PREEMPTION_PER_ROUND]);
    reader.check_global(&[&keys::PREEMPTION_DEAD_ZONE, &keys::PREEMPTION_FACTOR, &keys::BALANCE_WAIT]);
    reader.check_global(&[&keys::INTRA_THRESHOLD, &keys::INTRA_LIMIT, &keys::INTRA_ORDER]);
}

pub(super) fn is_asynchronous(reader: &mut SettingsReader) -> bool {
    let switch = reader.boolean(&keys::ASYNC, At::Global);
    switch.value || switch.origin.is_default() && reader.profile.schedules_asynchronously()
}

/// A refresh reads `yarn-site.xml` without Hadoop's defaults, so it starts only a policy that the file itself names.
///
/// Hadoop: `AdminService.loadNewConfiguration` and `SchedulingMonitorManager.updateSchedulingMonitors`.
pub(super) fn refresh_starts_preemption(settings: &Settings, profile: Profile) -> bool {
    let policies = SettingsReader::new(settings, profile).text(&keys::MONITOR_POLICIES, At::Global);
    profile.refresh_starts_monitors() && !policies.origin.is_default()
}

pub(super) fn runs_preemption(reader: &mut SettingsReader) -> bool {
    runs_monitor(reader, classes::PREEMPTION_POLICY[0])
}

fn runs_monitor(reader: &mut SettingsReader, class: &str) -> bool {
    let policies = reader.text(&keys::MONITOR_POLICIES, At::Global).value;
    reader.boolean(&keys::MONITOR, At::Site).value && policies.contains(class)
}

impl Preemption {
    /// The most milliseconds that can pass before the first kill.
    pub fn longest_wait(&self) -> i64 {
        let balancing = self.balance_wait.filter(|&wait| !self.outlasts_marks(wait));
        let wait = self.wait.max(balancing.unwrap_or(0));
        wait.saturating_add(self.priority_delay.unwrap_or(0)).saturating_add(self.interval.saturating_mul(2))
    }

    /// Whether a warned container's mark is forgotten before so many milliseconds have passed, so that it is never killed.
    pub fn outlasts_marks(&self, wait: i64) -> bool {
        wait > self.wait.saturating_mul(2).saturating_add(self.interval)
    }

    fn read(reader: &mut SettingsReader) -> Self {
        let at = At::Global;
        let is_on = |key: &Key| reader.lenient().boolean(key, at).value;
        let long = |key: &Key| reader.lenient().long(key, at).value;
        let float = |key: &Key| reader.lenient().float(key, at).value;
        Self {
            interval: long(&keys::PREEMPTION_INTERVAL),
            wait: long(&keys::PREEMPTION_WAIT),
            per_round: float(&keys::PREEMPTION_PER_ROUND),
            dead_zone: java::widened(float(&keys::PREEMPTION_DEAD_ZONE)),
            factor: java::widened(float(&keys::PREEMPTION_FACTOR)),
            observes_only: is_on(&keys::OBSERVE_ONLY),
            is_lazy: is_on(&keys::LAZY_PREEMPTION),
            is_conservative: is_on(&keys::PREEMPTION_CONSERVATIVE),
            clears_reserved_nodes: is_on(&keys::PREEMPTION_FOR_RESERVED),
            counts_reserved: is_on(&keys::PREEMPTION_COUNTS_RESERVED),
            balance_wait: is_on(&keys::BALANCE).then(|| long(&keys::BALANCE_WAIT)),
            priority_delay: is_on(&keys::PRIORITY_PREEMPTION).then(|| long(&keys::PRIORITY_PREEMPTION_DELAY)),
            moves_reservations: is_on(&keys::PRIORITY_PREEMPTION_MOVE),
            within_queues: is_on(&keys::INTRA_PREEMPTION),
            within_threshold: float(&keys::INTRA_THRESHOLD),
            within_limit: float(&keys::INTRA_LIMIT),
            within_is_conservative: is_on(&keys::INTRA_CONSERVATIVE),
            user_limit_first: reader
                .keyword(&keys::INTRA_ORDER, at)
                .is_none_or(|order| order.value != "priority_first"),
        }
    }
}

/// Each thread pauses after a round, and a round itself takes about a millisecond.
fn asynchronous_rounds(reader: &mut SettingsReader) -> u32 {
    let pause = reader.long(&keys::ASYNC_INTERVAL, At::Global).value.clamp(1, 1000);
    let threads = reader.integer(&keys::ASYNC_THREADS, At::Global).value.clamp(1, 64);
    1000 / pause as u32 * threads.unsigned_abs()
}
