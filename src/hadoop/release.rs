//! The modelled releases, and each difference between them under a name.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;
use std::str::FromStr;

/// A line of Apache Hadoop releases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Release {
    /// Hadoop 2.10, as 2.10.2 behaves.
    V2_10,
    /// Hadoop 3.2, as 3.2.4 behaves.
    V3_2,
    /// Hadoop 3.3, as 3.3.6 behaves.
    V3_3,
    /// Hadoop 3.4, as 3.4.2 behaves.
    #[default]
    V3_4,
    /// Hadoop 3.5, as 3.5.0 behaves.
    V3_5,
}

use Release::{V2_10, V3_2, V3_3, V3_4, V3_5};

macro_rules! facts {
    ($($(#[$doc:meta])* $fact:ident: $releases:expr,)*) => {
        #[doc(hidden)]
        impl Release {
            $($(#[$doc])* pub fn $fact(self) -> bool { ($releases).contains(&self) })*
        }

        impl Asked {
            $($(#[$doc])* #[inline] pub fn $fact(&self) -> bool { self.holds(Release::$fact) })*
        }
    };
}

facts! {
    /// `${env.NAME}` and `${env.NAME:-fallback}` are expanded.
    expands_environment: V3_2..,
    /// A variable whose value names itself stays as text, where 2.10 expands it until it gives up.
    tolerates_self_reference: V3_2..,
    /// The names in `yarn.resource-types` may have spaces around them.
    trims_resource_names: V3_3..,
    /// A resource name must be well formed, and must not be a built-in one.
    checks_resource_names: V3_2..,
    /// A third resource type is refused under the memory-only calculator.
    custom_resources_need_dominant: V3_2..,
    /// `[memory=…,vcores=…]` capacities, and with them sizes that each queue keeps for itself.
    has_absolute_resources: V3_2..,
    /// The `fs` store for a mutable configuration.
    has_file_system_store: V3_2..,
    /// A managed parent's leaves have application limits, but take submissions past them.
    exempts_managed_leaves: V3_4..,
    /// A managed parent's leaves may overdraw it by a thousandth of the partition; before, by a tenth of that.
    has_wide_leeway: V3_4..,
    /// A queue with no capacity has 0; 2.10 refuses it.
    capacity_defaults_to_zero: V3_2..,
    /// Root has 100% of each label that it knows, whatever the file says.
    root_owns_its_labels: V3_2..,
    /// Root knows every label that any key names, and every such key is parsed.
    root_knows_every_label: V3_4..,
    /// Weights such as `3w`, and capacity vectors.
    has_weights: V3_4..,
    /// An amount with a unit such as `GB` is passed over, not refused.
    skips_unknown_units: V3_4..,
    /// A vector with no memory counts as no vector at all.
    drops_vector_without_memory: V3_4..V3_5,
    /// Brackets make a sibling absolute even when they hold no memory.
    brackets_make_sibling_absolute: V3_5..,
    /// A percentage maximum below the capacity is refused.
    refuses_maximum_below_capacity: ..V3_4,
    /// So is an absolute maximum that a queue only inherits.
    refuses_inherited_maximum_below_capacity: V3_4..,
    /// Each queue sizes itself, from the start; before, a parent sizes its children once a node registers.
    queues_size_themselves: V3_4..,
    /// The memory-only calculator takes 0 / 0 as 0.
    divides_zero_safely: V3_3..,
    /// Queues are known by full path, so leaves may share a name.
    has_full_paths: V3_3..,
    /// A queue's maximum allocation is its parent's unless set.
    inherits_maximum_allocation: V3_3..,
    /// `minimum-user-limit-percent` may have decimals.
    has_fractional_user_limit: V3_4..,
    /// A `user-limit-factor` of -1, or a zero guarantee, leaves only the queue's maximum as a user's cap.
    has_unlimited_user_factor: V3_4..,
    /// The application limit follows the queue's best partition, and never passes `maximum-applications`.
    limits_applications_by_best_partition: V3_4..,
    /// A user's name in `user-settings` may hold more than letters, digits and underscores.
    weighs_any_user_name: V3_4..,
    /// A created leaf takes no user weights from its template.
    ignores_template_user_weights: V3_4..,
    /// Leaves take the cluster's highest priority from either file.
    leaves_read_cluster_priority: V3_4..,
    /// Root's default lifetime is held to its maximum like any other queue's.
    checks_root_lifetime: ..V3_4,
    /// `fifo-for-pending-apps` is an ordering policy.
    has_pending_apps_policy: V3_2..,
    /// `max-parallel-apps` and the asynchronous-scheduling numbers are parsed even where nothing uses them.
    parses_unused_numbers: ..V3_4,
    /// Scheduling is asynchronous unless switched off.
    schedules_asynchronously: V3_5..,
    /// `user-group` mappings apply whatever `queue-placement-rules` lists.
    always_maps_users: V3_2..V3_3,
    /// A `sched-conf` change unsets the ordering policy of a queue that gets its first child or loses its last.
    mutation_resets_ordering: V3_4..,
    /// An empty value for a queue's key in a `sched-conf` change is stored, and does not unset it.
    mutation_keeps_empty_values: ..V3_2,
    /// A placement rule listed twice is refused.
    refuses_repeated_placement_rule: V3_2..,
    /// `%secondary_group` is a placeholder in mappings.
    has_secondary_group: V3_3..,
    /// One engine reads user, application and JSON mappings, and knows both kinds of auto-created queue.
    has_mapping_rules: V3_4..,
    /// A `state` of `STOPPED` in the new file lets one refresh delete a running queue, or make it a parent.
    stops_and_deletes_at_once: V3_2..,
    /// Vcores that follow from the hardware are rounded to the nearest; before, down.
    rounds_detected_vcores: V3_2..,
    /// An opportunistic container has the least CPU weight, and no soft memory limit.
    demotes_opportunistic_containers: V3_2..,
    /// A NodeManager does not start with the memory cgroup while it polls containers' memory too.
    refuses_memory_cgroup_beside_polling: ..V3_2,
    /// A refresh starts the monitors that `yarn-site.xml` asks for, such as preemption.
    refresh_starts_monitors: V3_2..,
    /// A managed parent's leaf reads keys under its own path, where the template lacks them.
    managed_leaves_read_own_keys: V3_4..,
    /// A refused refresh is followed by one with the old settings, which may fail too.
    rolls_refresh_back: V3_4..,
    /// A submission's queue is created before its lifetime is looked up, and the scheduler then looks for it again.
    creates_queues_early: V3_5..,
    /// Recovery makes a stopped queue with applications DRAINING again. A parent then stays so when they have ended.
    recovers_draining_state: V3_2..,
    /// Daemons are started by `yarn --daemon`, and not by `yarn-daemon.sh`.
    has_daemon_option: V3_2..,
    /// A move is refused to a user who may not submit to the target.
    checks_move_target: V3_2..,
    /// An AM must fit its limits in every resource, not just by its dominant share.
    fits_ams_by_resource: V3_2..,
    /// A container must fit a node's total in every resource.
    fits_nodes_by_resource: V3_3..,
    /// A container must fit its queue's headroom in every resource.
    fits_headroom_by_resource: V3_4..,
    /// Any one resource over a limit calls for giving up a reservation.
    unreserves_by_resource: V3_2..,
    /// Headroom is tested, and an offer counted as missed, even for a request in another partition.
    tests_headroom_before_partition: V3_5..,
    /// Queues with no capacity are served after all their siblings.
    serves_zero_capacity_last: V3_2..,
    /// A fair order breaks ties by the age of the attempt; before, by that of the application.
    breaks_ties_by_attempt: V3_3..,
    /// A heartbeat ends once the node's reservation is settled.
    ends_heartbeat_at_reservation: V3_3..,
    /// In multi-node placement, only the last node is reserved, and the scheduler itself returns to reservations.
    reserves_last_node: V3_3..,
    /// In multi-node placement, a partition that counts as full is searched all the same.
    searches_full_partitions: V3_4..,
    /// Preemption shares out a resource of which a queue is guaranteed nothing by its capacity.
    shares_unguaranteed_resources: V3_4..,
    /// A managed parent without children makes every round of preemption fail.
    empty_managed_parent_stops_preemption: V3_4..V3_5,
}

impl Release {
    #[doc(hidden)]
    pub const ALL: [Self; 5] = [V2_10, V3_2, V3_3, V3_4, V3_5];

    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            V2_10 => "2.10",
            V3_2 => "3.2",
            V3_3 => "3.3",
            V3_4 => "3.4",
            V3_5 => "3.5",
        }
    }

    /// The first release of which `fact` holds.
    #[doc(hidden)]
    pub fn first(fact: fn(Self) -> bool) -> Self {
        Self::ALL.into_iter().find(|&release| fact(release)).unwrap_or(V3_5)
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A release that is known only by what is asked of it, so that work done for it is good for every release that
/// would have answered alike. A clone shares the record.
#[derive(Clone)]
pub struct Asked {
    release: Release,
    alike: Rc<Cell<[bool; Release::ALL.len()]>>,
}

impl Asked {
    pub fn new(release: Release) -> Self {
        Self { release, alike: Rc::new(Cell::new(Release::ALL.map(|_| true))) }
    }

    #[inline]
    pub fn holds(&self, fact: impl Fn(Release) -> bool) -> bool {
        let answer = fact(self.release);
        self.alike.update(|alike| std::array::from_fn(|at| alike[at] && fact(Release::ALL[at]) == answer));
        answer
    }

    /// No other release is alike after this.
    pub fn itself(&self) -> Release {
        self.holds(|other| other == self.release);
        self.release
    }

    /// The releases that have answered alike so far, this one included.
    pub fn alike(&self) -> Vec<Release> {
        Release::ALL.into_iter().zip(self.alike.get()).filter_map(|(release, is)| is.then_some(release)).collect()
    }
}

/// A version that is neither Hadoop 2 nor Hadoop 3.
#[derive(Debug, thiserror::Error)]
#[error("expected a Hadoop 2 or 3 release: 2.10, 3.2, 3.3, 3.4 or 3.5")]
#[non_exhaustive]
pub struct UnknownRelease;

/// Reads `3.3` or `3.3.6`. Another release of Hadoop 2 or 3 gives the nearest one that is modelled.
impl FromStr for Release {
    type Err = UnknownRelease;

    fn from_str(version: &str) -> Result<Self, UnknownRelease> {
        let mut numbers = version.trim().split('.').map(|part| part.parse::<u32>().ok());
        match (numbers.next().flatten(), numbers.next().flatten()) {
            (Some(2), Some(_)) => Ok(V2_10),
            (Some(3), Some(0..=2)) => Ok(V3_2),
            (Some(3), Some(3)) => Ok(V3_3),
            (Some(3), Some(4)) => Ok(V3_4),
            (Some(3), Some(_)) => Ok(V3_5),
            _ => Err(UnknownRelease),
        }
    }
}

/// A release as the operator named it, which may be one that is modelled as its neighbour.
#[derive(Clone, Debug)]
pub struct NamedRelease {
    pub name: String,
    pub release: Release,
}

impl FromStr for NamedRelease {
    type Err = UnknownRelease;

    fn from_str(name: &str) -> Result<Self, UnknownRelease> {
        Ok(Self { name: name.trim().to_owned(), release: name.parse()? })
    }
}
