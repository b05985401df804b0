//! Each way in which versions of Hadoop differ, and the versions of which it is true.
//!
//! A fact means one thing, and its sentence is printed in `docs/differences.md`. Where two behaviours changed in the same release they are still two facts, because a patch
//! release or a vendor can bring one without the other.
//!
//! Each bound was read in the sources, or the classes, of the neighbouring patch releases. One on 2.8 or 2.9 names only
//! the line, and holds for its last release.

use crate::hadoop::Versions;
use crate::hadoop::versions::{since, until};

macro_rules! facts {
    ($($(#[doc = $doc:literal])* $fact:ident: $versions:expr;)*) => {
        /// A variant is spelt like the method that asks for it, so that one search finds every use of a fact.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Fact {
            $($(#[doc = $doc])* $fact,)*
        }

        impl Fact {
            pub const ALL: &[Self] = &[$(Self::$fact),*];

            pub const fn about(self) -> &'static str {
                match self {
                    $(Self::$fact => concat!($($doc),*),)*
                }
            }

            /// Apache's own releases of which it is true.
            pub const fn versions(self) -> Versions {
                match self {
                    $(Self::$fact => const { $versions },)*
                }
            }
        }

        /// Gives a type that has `has(Fact)` a method for each fact.
        macro_rules! method_for_each_fact {
            () => {
                $($(#[doc = $doc])* #[inline] pub fn $fact(&self) -> bool { self.has(Fact::$fact) })*
            };
        }
        pub(super) use method_for_each_fact;
    };
}

facts! {
    // Reading the files.

    /// `${env.NAME}` and `${env.NAME:-fallback}` are expanded.
    expands_environment: since("3.0");
    /// A variable whose value refers to itself stays as text. Before, Hadoop expands it again and again until it gives
    /// up.
    tolerates_self_reference: since("3.0");
    /// The XML reader skips a CDATA section, as if it were not there.
    drops_cdata: since("2.9").until("2.10.1 3.1.4 3.2.2");
    /// The XML reader takes only the first piece of text in a value, and reads no attributes. It looks for an included
    /// file in the daemon's working directory.
    reads_xml_as_tree: until("2.9");
    /// The names in `yarn.resource-types` may have spaces around them.
    trims_resource_names: since("3.3.1");
    /// A resource name must be well formed, and must not be a built-in one.
    checks_resource_names: since("3.0");
    /// A resource name with white space in it is refused.
    refuses_spaced_resource_names: since("2.10.1");
    /// A custom resource type is refused under `DefaultResourceCalculator`.
    custom_resources_need_dominant: since("3.1");
    /// `fs` is one of the configuration stores.
    has_file_system_store: since("3.2");
    /// Every key under `accessible-node-labels.` is parsed, even one that belongs to no queue.
    parses_every_label_key: since("3.4");
    /// The scheduler-wide `max-parallel-apps` is parsed even for a queue that sets its own.
    parses_unused_parallel_apps: until("3.4");
    /// The numbers for asynchronous scheduling are parsed even while it is off.
    parses_unused_async_numbers: until("3.4");
    /// The scheduler-wide application limits are parsed even if every leaf sets its own.
    parses_unused_application_limits: since("3.4");

    // The forms of a capacity.

    /// A capacity may be absolute resources, such as `[memory=8192,vcores=4]`.
    has_absolute_resources: since("3.1");
    /// A label's capacity may be absolute resources too.
    has_absolute_labels: since("3.1.2");
    /// Absolute resources may include a custom resource. Before, that resource is ignored.
    has_absolute_custom_resources: since("3.2.4 3.3.1");
    /// A capacity may be a weight, such as `3w`.
    has_weights: since("3.4");
    /// A capacity may be a vector, such as `[memory=50%,vcores=3w]`, and legacy mode can be switched off.
    has_capacity_vectors: since("3.4");
    /// A queue with no `capacity` has 0. Before, it is refused.
    capacity_defaults_to_zero: since("3.1");
    /// Root has 100% of each label for which it has a key, whatever number the file gives.
    root_owns_its_labels: since("3.2.3 3.3.2");
    /// Root has a capacity in every label that a key of any queue names.
    root_knows_every_label: since("3.4");
    /// An amount with an unknown unit, such as `GB`, is ignored. Before, it is refused.
    skips_unknown_units: since("3.4");
    /// A capacity vector that has no memory is treated as if there were no vector.
    drops_vector_without_memory: since("3.4").until("3.5");
    /// A capacity in brackets makes a queue's mode absolute resources, even if it has no memory.
    brackets_make_queue_absolute: since("3.4");
    /// In the check that siblings do not mix modes, a capacity in brackets counts as absolute resources even if it has
    /// no memory.
    brackets_make_sibling_absolute: since("3.5");

    // What is refused between queues.

    /// A parent works out whether it and its children use percentages, weights or absolute resources, and checks the
    /// sum only for percentages.
    compares_capacity_modes: since("3.4");
    /// The capacities of a reservable queue's leaves need not add up to 100.
    exempts_plans_from_sums: since("2.7 2.8 3.4");
    /// The sum of children's capacities is checked in each label that the cluster has, and so only in a refresh. Later,
    /// it is checked in each label for which their parent has a key.
    sums_cluster_labels: until("2.8");
    /// A percentage maximum below the capacity is refused.
    refuses_maximum_below_capacity: until("3.4");
    /// A percentage maximum below the capacity is refused even where the parent's higher maximum makes up for it.
    compares_maximum_as_written: until("2.10 3.1");
    /// An absolute maximum below the capacity is refused even where the queue only inherits it.
    refuses_inherited_maximum_below_capacity: since("3.4");
    /// Absolute resources in a partition are refused if the parent has no share there.
    refuses_absolute_label_without_parent: since("3.4");

    // Sizing.

    /// Each queue stores its guarantee and maximum as amounts. Before, they are worked out from percentages whenever
    /// they are needed.
    keeps_effective_resources: since("3.1");
    /// Guarantees and maximums are worked out at the start. Before, that happens only once a node has registered.
    sizes_queues_without_nodes: since("3.4");
    /// A queue's guarantee and maximum are worked out in the partitions for which it has keys. Before, they are worked
    /// out in its parent's partitions.
    sizes_queues_in_own_partitions: since("3.4");
    /// A queue's absolute capacity is worked out again whenever its guarantee is. Before, it is fixed when the queue's
    /// settings are read.
    updates_shares_when_sized: since("3.4");
    /// If a queue has absolute resources and its parent sets no maximum, it may use as much as the parent may. Before,
    /// it may use as much as the grandparent may.
    bounds_absolute_child_by_parent: since("3.4");
    /// A queue's share of a parent that has no resources counts as 0. Before, it is infinite.
    zeroes_infinite_shares: since("3.4");
    /// `DefaultResourceCalculator` takes 0 / 0 to be 0.
    divides_zero_safely: since("3.3");
    /// `DominantResourceCalculator` ignores a resource that no node has. Before, such a resource makes it compare
    /// amounts as if the cluster had no nodes.
    ignores_absent_resources: since("2.10.2 3.1.3 3.2.1");
    /// When a queue is divided equally among its users for the user limit, its custom resources are divided too.
    /// Before, that equal part has none of them.
    splits_custom_resources: since("2.10.1 3.1.4 3.2.2");
    /// `DominantResourceCalculator` turns a product into a 32-bit float before it rounds it up.
    rounds_up_from_floats: since("2.8");
    /// AM limits are based on the queue's share of its partition. Before, they are based on that share of the whole
    /// cluster.
    measures_am_limit_by_partition: since("2.8");
    /// For a queue with absolute resources, the share of the cluster is its share of the parent divided by the parent's
    /// share, where it should be multiplied.
    divides_absolute_shares: since("3.1").until("3.2.1");

    // A queue's settings and limits.

    /// Queues are known by full path, so leaves may share a name.
    has_full_paths: since("3.3");
    /// `max-parallel-apps` limits the running applications of a queue or a user.
    has_parallel_app_limits: since("3.3.1");
    /// A queue inherits its parent's maximum allocation unless it sets its own.
    inherits_maximum_allocation: since("3.3");
    /// A queue's maximum allocation defaults to the maximums under `yarn.resource-types`, and so includes the custom
    /// resources.
    queue_maximum_has_resource_types: since("2.10 3.1");
    /// A request is checked against its queue's maximum allocation. Before, it is checked only against the cluster's.
    holds_requests_to_queue_maximum: since("2.10 3.1.2");
    /// A request for too much of a custom resource is refused. Before, it is cut down.
    refuses_large_custom_requests: since("2.10.1 3.1");
    /// A queue inherits its parent's application lifetimes unless it sets its own. Before, only a leaf has lifetimes,
    /// and a default lifetime is refused without a maximum one.
    inherits_lifetimes: since("2.10.1 3.1.4 3.2.2");
    /// Stopping a parent stops its children, and a stopped queue is DRAINING while it has applications. Before, each
    /// queue has just the state that its own key gives.
    inherits_state: since("2.9");
    /// A leaf with absolute resources keeps its own `maximum-applications`, and follows `global-queue-max-application`.
    absolute_leaves_keep_application_limit: since("3.2.2 3.3.1");
    /// There are AM limits for each partition, and a user's is at most the queue's. Before, there is one for the queue
    /// and one for a user, whatever the partition.
    limits_ams_by_partition: since("2.8");
    /// The AM limit is based on what a queue can reach, instead of its guarantee, only if that is no less in every
    /// resource. Before, only the dominant resource is compared.
    grows_am_limit_by_resource: since("2.10.2 3.2.4 3.3.2");
    /// A user whose applications are all waiting for an AM counts as active for the user's AM limit, but not for the
    /// user limit.
    sets_waiting_users_apart: since("2.10 3.1.2");
    /// `minimum-user-limit-percent` may have decimals.
    has_fractional_user_limit: since("3.4");
    /// A `user-limit-factor` of -1 leaves only the queue's maximum as a user's cap.
    has_unlimited_user_factor: since("3.4");
    /// In a queue with no guarantee, one user is capped only by the queue's maximum.
    lifts_user_cap_without_guarantee: since("3.4");
    /// A leaf's application limit follows the partition in which it has its largest share, and never exceeds the
    /// scheduler-wide `maximum-applications`.
    limits_applications_by_best_partition: since("3.4");
    /// A leaf's application limits are worked out whenever its guarantee is. Before, they are worked out when its
    /// settings are read.
    limits_applications_when_sized: since("3.4");
    /// The leaves of a reservable queue get their application limits as any leaf does. Before, they get them from the
    /// reservable queue.
    limits_plan_leaves_like_others: since("3.4");
    /// The resource limit that a parent hands to a child is capped at the parent's maximum. Before, it is capped at the
    /// child's.
    caps_child_limit_by_parent: since("3.4");
    /// A user's name in `user-settings` may hold more than letters, digits and underscores.
    weighs_any_user_name: since("3.4");
    /// Leaves read `yarn.cluster.max-application-priority` from `capacity-scheduler.xml` as well as from
    /// `yarn-site.xml`.
    leaves_read_cluster_priority: since("3.4");
    /// Root's default application lifetime may not exceed its maximum lifetime, as for any other queue.
    checks_root_lifetime: until("3.4");
    /// `fifo-for-pending-apps` is an ordering policy.
    has_pending_apps_policy: since("3.1.4 3.2.2");
    /// `fifo-with-partitions` is an ordering policy.
    has_partitions_policy: since("2.10 3.1.4 3.2.2");
    /// A parent has an ordering policy too. Before, `ordering-policy` is not read on a parent.
    parents_have_ordering_policy: since("2.9");

    // Queues that submissions create.

    /// `auto-create-child-queue` makes a parent that creates leaves from a template.
    has_managed_parents: since("3.1");
    /// `auto-queue-creation-v2` makes a parent that creates weighted leaves and parents.
    has_flexible_parents: since("3.4");
    /// Switching auto-creation on makes a queue a parent, just as listing children does. That holds even for root and
    /// for a reservable queue.
    auto_creation_makes_parent: since("3.4");
    /// A submission can have a queue created by naming its path. Before, only a mapping can have one created.
    creates_queues_without_mapping: since("3.4");
    /// A managed parent's leaves get the absolute resources in its template.
    has_absolute_templates: since("3.4");
    /// In legacy mode, a percentage in the template of a managed parent with absolute resources counts as 0.
    absolute_parent_ignores_percent_template: since("3.4");
    /// A managed parent's leaf reads keys under its own path, where the template lacks them.
    managed_leaves_read_own_keys: since("3.4");
    /// A managed parent's leaf takes scheduler-wide settings, where the template lacks the key.
    managed_leaves_read_scheduler_wide_keys: since("3.4");
    /// The maximum allocation of a managed parent's leaf includes custom resources. Before, its maximum for those is 0.
    managed_leaves_allow_custom_resources: since("3.3");
    /// A managed parent works out how much of it each leaf takes from its current share. Before, it uses the share that
    /// it had when the template was read.
    measures_template_by_current_share: since("3.4");
    /// A managed parent's leaves report application limits, but accept submissions beyond them.
    exempts_managed_leaves: since("3.4");
    /// The guarantees of a managed parent's leaves may exceed the parent's by 0.1% of the partition. Before, the
    /// tolerance is 0.01%.
    has_wide_leeway: since("3.4");
    /// A created leaf takes no user weights from its template.
    ignores_template_user_weights: since("3.4");
    /// When a queue is created, the guarantees and maximums of the queues below its parent are worked out again.
    resizes_parent_after_creation: since("3.4");
    /// A submission's queue is created before the application's lifetime is looked up, and the scheduler then looks for
    /// the queue again. Before, the application for which a queue is created escapes that queue's lifetime.
    creates_queues_early: since("3.5");

    // Mappings.

    /// `app-name` is a placement rule.
    has_application_mappings: since("3.1.4");
    /// `CSMappingPlacementRule` reads user, application and JSON mappings as one list of rules that each yield a path.
    has_mapping_rules: since("3.4");
    /// An application is submitted and stored under the full path that a mapping gives. Before, the leaf's short name
    /// is used.
    submits_by_mapped_path: since("3.4");
    /// `user-group` mappings apply whatever `queue-placement-rules` lists.
    always_maps_users: since("3.1.4").until("3.3.1");
    /// A placement rule listed twice is refused.
    refuses_repeated_placement_rule: since("3.1.4");
    /// `%secondary_group` is a placeholder in mappings.
    has_secondary_group: since("3.3");
    /// A mapping for a group may lead to `%user`.
    maps_group_to_user: since("3.1.2");
    /// A mapping for one user may lead to `%primary_group` or `%secondary_group`.
    maps_one_user_by_group: since("3.3");
    /// A mapping for every user may have a group placeholder as its parent, as in `%primary_group.%user`.
    maps_under_group_parents: since("3.3");
    /// If a mapping's target does not exist, the application stays in the queue to which it was submitted. Before, it
    /// is rejected.
    passes_over_missing_target: since("3.3.1");
    /// A mapping for every user assumes that a group's queue is directly under root.
    expects_groups_under_root: since("3.3").until("3.3.1");
    /// A submission to a managed parent's leaf is accepted where the mapping gives that parent by its full path.
    maps_under_full_path: since("3.3.1");
    /// A mapping by application name is refused unless its target is written with a parent, as in `parent.leaf`.
    needs_parent_in_application_mapping: since("3.3").until("3.3.1");

    // Refreshes and recovery.

    /// A refresh may delete a stopped queue, make a stopped leaf a parent, and make a parent a leaf.
    reshapes_on_refresh: since("2.9");
    /// A `state` of `STOPPED` in the new file lets one refresh delete a running queue.
    stops_and_deletes_at_once: since("3.1.4 3.2.2");
    /// A `state` of `STOPPED` in the new file lets one refresh make a running leaf a parent.
    stops_and_converts_at_once: since("3.2.2");
    /// A refresh may set a queue running again while it drains.
    starts_draining_queue: since("2.10.1 3.2.2 3.3.1");
    /// A refresh applies a new limit on the containers that are allocated in one heartbeat.
    refreshes_heartbeat_limit: since("2.10.2 3.2.3 3.3.2");
    /// A refresh may make a running leaf a parent if it is stopped in the new file, even if it only inherits that
    /// state.
    converts_leaf_that_loads_stopped: since("3.4");
    /// A refresh checks the capacities of each parent's running children again, including the auto-created ones.
    rechecks_children_on_refresh: since("3.4");
    /// A parent remembers a label after a refresh has removed its keys for that label. A leaf does so in every release.
    parents_keep_lost_labels: since("3.4");
    /// In a refresh, a leaf activates waiting applications as soon as its settings are read, while it still has its old
    /// guarantee.
    activates_before_resizing: until("3.4");
    /// In a refresh, the guarantee of a managed parent's leaf is worked out as soon as the parent gives it its
    /// capacity.
    sizes_leaf_when_entitled: until("3.4");
    /// A refresh starts the monitors that `yarn-site.xml` asks for, such as preemption.
    refresh_starts_monitors: since("3.1");
    /// After a refused refresh, Hadoop refreshes again with the old settings, and that may fail too.
    rolls_refresh_back: since("3.4");
    /// A `sched-conf` change unsets the ordering policy of a queue that gets its first child or loses its last.
    mutation_resets_ordering: since("3.4");
    /// An empty value for a queue's key in a `sched-conf` change is stored, and does not unset it.
    mutation_keeps_empty_values: until("3.1.4 3.2.2");
    /// Recovery puts a stopped queue that has applications back into DRAINING. A parent then stays DRAINING even after
    /// they have ended.
    recovers_draining_state: since("3.0.3 3.1.1");

    // Scheduling and preemption.

    /// Scheduling is asynchronous unless switched off.
    schedules_asynchronously: since("3.5");
    /// A move is refused to a user who may not submit to the target.
    checks_move_target: since("3.0");
    /// The leaf checks the submit ACLs, whatever `yarn.acl.enable` says. Later, they are checked before the application
    /// reaches the leaf, and only if that key is on.
    leaves_check_submit_acl: until("2.9");
    /// An AM must fit its limits in every resource, not just by its dominant share.
    fits_ams_by_resource: since("3.1.3 3.2.1");
    /// A container must fit a node's total in every resource.
    fits_nodes_by_resource: since("3.3");
    /// A container must fit its queue's headroom in every resource.
    fits_headroom_by_resource: since("3.4");
    /// If a leaf's request is blocked, its parent withholds only that leaf's headroom from the parent's siblings.
    /// Before, it withholds all of its own headroom.
    withholds_only_blocked_headroom: since("2.10 3.1.2");
    /// An application must give up a reserved container to get a new one if any one resource would be over a limit.
    unreserves_by_resource: since("3.1.2");
    /// In a labelled partition too, an application gives up a reserved container if another node has room. Before, it
    /// does so only in the default partition.
    keeps_looking_in_labels: since("2.10.1 3.2.2 3.3.1");
    /// The headroom is checked, and a scheduling opportunity is counted as missed, even for a request in another
    /// partition than the node's.
    tests_headroom_before_partition: since("3.5");
    /// Queues with no capacity are served after all their siblings.
    serves_zero_capacity_last: since("3.1");
    /// Siblings with the same utilization are ordered by their absolute resources if either of the two has some.
    /// Before, that happens only if all siblings have some.
    orders_mixed_siblings_by_amounts: since("3.4.2");
    /// The `fair` ordering policy breaks ties by the age of the application's attempt. Before, it uses the age of the
    /// application.
    breaks_ties_by_attempt: since("3.3");
    /// With `enable-size-based-weight`, a new application that has not asked for anything yet comes first. Before, it
    /// keeps its place by age.
    weighs_empty_applications: since("2.10.2 3.2.3 3.3.2");
    /// If a node has a reserved container, its heartbeat deals with that container and allocates no other.
    ends_heartbeat_at_reservation: since("3.3");
    /// In multi-node placement, the scheduler still tries to allocate the reserved containers of a partition that
    /// counts as full.
    returns_to_reservations_when_full: since("3.3");
    /// In multi-node placement, a container is reserved only on the last node that was tried, and a leaf no longer
    /// retries reserved containers itself.
    reserves_last_node: since("3.3.1");
    /// In multi-node placement, the scheduler looks for room even in a partition that counts as full.
    searches_full_partitions: since("3.4");
    /// Preemption divides each resource among the queues by their guarantees of that resource. Before, it divides all
    /// resources by the queues' dominant shares.
    slices_by_resource: since("2.10.1 3.1");
    /// Preemption looks at each resource separately, and never assigns more than is left. Before, it goes by dominant
    /// shares.
    preempts_by_resource: since("2.10.1 3.1.1");
    /// When preemption works out what a queue over its guarantee may keep, it counts no more of each resource than the
    /// queue uses.
    keeps_only_used_guarantee: since("2.10.1 3.1.2");
    /// Preemption within a queue looks only at the queues that are under-served now. Before, it looks at every queue
    /// that ever has been.
    forgets_underserved_queues: since("2.10 3.1.2");
    /// A container that begins as a reserved container remembers its label. Before, preemption treats it as borrowed
    /// from another partition.
    reservations_know_their_label: since("2.10 3.1.2");
    /// If a queue is guaranteed none of a resource, preemption divides that resource by the queues' capacities.
    shares_unguaranteed_resources: since("3.4");
    /// A managed parent without children makes every round of preemption fail.
    empty_managed_parent_stops_preemption: since("3.4").until("3.5");

    // NodeManagers and scripts.

    /// With hardware detection, a node's vcores are rounded to the nearest whole number. Before, they are rounded down.
    rounds_detected_vcores: since("3.1");
    /// An opportunistic container has the least CPU weight, and no soft memory limit.
    demotes_opportunistic_containers: since("3.0");
    /// A NodeManager does not start if the memory cgroup is on together with its physical or virtual memory check.
    refuses_memory_cgroup_beside_polling: until("3.2");
    /// Daemons are started by `yarn --daemon`, and not by `yarn-daemon.sh`.
    has_daemon_option: since("3.0");
    /// The classes that place bookings are in the package `reservation.planning`. Before, they are in `reservation`.
    has_planning_package: since("2.8");
}
