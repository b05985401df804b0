//! The property catalogue: every key that the scheduler reads, declared once.

use super::Applied::{By, ByRefresh, ByRestart};
use super::Inherit::{AddsToParent, Parent as FromParent, SchedulerWide};
use super::Scope::{EitherFile, Leaf, Parent, Queue, Scheduler, Site};
use super::ValueKind::{Acl, Boolean, Capacity, Class, Float, Integer, Keyword, List, Long, Text};
use super::versions::{ALWAYS, since, until};
use super::{Key, classes};

macro_rules! keys {
    ($all:ident: $($id:ident: $scope:ident $name:literal, $kind:expr, $about:literal $(, $with:ident($($value:expr)?))*;)*) => {
        $(pub static $id: Key = Key::new($scope, $kind, $name, $about)$(.$with($($value)?))*;)*
        pub static $all: &[&Key] = &[$(&$id),*];
    };
}

const NODE_RESTART: super::Applied = By("a restart of the NodeManagers");

keys! { ALL:
    QUEUES: Queue "queues", List, "The queue's children";
    CAPACITY: Queue "capacity", Capacity, "Guaranteed share of the parent", default("0"), per_label();
    MAXIMUM_CAPACITY: Queue "maximum-capacity", Capacity, "Most that the queue may use; -1 is all of the parent's maximum",
        default("100"), per_label();
    STATE: Queue "state", Keyword(&["RUNNING", "STOPPED"]), "A stopped queue rejects new applications",
        default("RUNNING"), inherit(FromParent);
    PRIORITY: Queue "priority", Integer,
        "The queue's rank among its siblings, if the parent's ordering policy is `priority-utilization`",
        default("0"), since("2.9");
    ORDERING_POLICY: Queue "ordering-policy", Text,
        "`fifo` (the default) or `fair` on a leaf; `utilization` (the default) or `priority-utilization` on a parent, which passes it to parents below",
        since("2.8");
    SIZE_BASED_WEIGHT: Leaf "ordering-policy.fair.enable-size-based-weight", Boolean,
        "Under `fair`, favour applications that ask for more", default("false"), since("2.8");
    EXCLUSIVE_PARTITIONS: Leaf "ordering-policy.exclusive-enforced-partitions", List,
        "Under `fifo-with-partitions`, the partitions whose applications are ordered separately",
        since("2.10 3.1.4 3.2.2");
    LABELS: Queue "accessible-node-labels", List, "Labels that the queue may use; root has all", default("*"),
        inherit(FromParent);
    DEFAULT_LABEL: Queue "default-node-label-expression", Text, "The label that a request gets if it names none",
        inherit(FromParent);
    ALLOCATION: Queue "maximum-allocation", Text, "Largest container, as `memory-mb=8192,vcores=4`", inherit(FromParent),
        since("3.3");
    ALLOCATION_MB: Queue "maximum-allocation-mb", Integer, "Largest container's memory; inherited from 3.3",
        default("-1"), inherit(FromParent);
    ALLOCATION_VCORES: Queue "maximum-allocation-vcores", Integer, "Largest container's vcores; inherited from 3.3",
        default("-1"), inherit(FromParent);
    APPLICATIONS: Leaf "maximum-applications", Integer,
        "Most running and pending applications in the queue; -1 derives the limit from the capacity",
        default("-1");
    PARALLEL_APPS: Queue "max-parallel-apps", Integer,
        "Most applications that may run at once in the queue and below it",
        default("2147483647"), inherit(SchedulerWide(since("3.3.1"))), since("3.3.1");
    AM_PERCENT: Leaf "maximum-am-resource-percent", Float, "Fraction of the queue that AMs may hold", default("0.1"),
        inherit(SchedulerWide(ALWAYS)), per_label();
    USER_PERCENT: Leaf "minimum-user-limit-percent", Float,
        "Least share of the queue for each active user; a whole number before 3.4", default("100"),
        inherit(SchedulerWide(since("3.4")));
    USER_FACTOR: Leaf "user-limit-factor", Float, "Multiple of the guarantee that one user may hold; from 3.4, -1 is no limit",
        default("1"), inherit(SchedulerWide(since("3.4")));
    USER_WEIGHT: Queue "user-settings.<name>.weight", Float, "Multiplies one user's limit", default("1"), inherit(FromParent),
        since("2.8");
    SUBMIT_ACL: Queue "acl_submit_applications", Acl,
        "Who may submit, written as users, then a space, then groups; root's is open to everyone unless set",
        default(" "), inherit(AddsToParent);
    ADMINISTER_ACL: Queue "acl_administer_queue", Acl,
        "Who may administer the queue, and so also submit to it; root's is open to everyone unless set",
        default(" "), inherit(AddsToParent);
    PRIORITY_ACL: Leaf "acl_application_max_priority", Text, "Highest application priority for each user or group",
        since("2.9");
    DEFAULT_PRIORITY: Leaf "default-application-priority", Integer, "Priority of an application that names none", default("0"),
        since("2.8");
    MAXIMUM_LIFETIME: Queue "maximum-application-lifetime", Long, "Seconds until any application is killed; -1 is never",
        default("-1"), inherit(FromParent), since("2.9");
    DEFAULT_LIFETIME: Queue "default-application-lifetime", Long,
        "Seconds until an application is killed, if it gives no lifetime of its own",
        default("-1"), inherit(FromParent), since("2.9");
    NO_PREEMPTION: Queue "disable_preemption", Boolean, "Keeps the queue's containers from being preempted",
        default("false"), inherit(FromParent);
    NO_INTRA_PREEMPTION: Queue "intra-queue-preemption.disable_preemption", Boolean,
        "Keeps its applications from preempting each other", default("false"), inherit(FromParent), since("2.10 3.0.3");
    NODE_SORTING: Queue "multi-node-sorting.policy", Text, "Name of the policy that orders nodes",
        inherit(SchedulerWide(since("3.2"))), since("3.2");
    ZERO_SUM: Parent "allow-zero-capacity-sum", Boolean,
        "Lets the children's capacities add up to 0, or to 100 under a parent whose own capacity is 0",
        default("false"), since("3.4");

    MANAGED: Queue "auto-create-child-queue.enabled", Boolean,
        "Makes a managed parent, whose leaves are created from `leaf-queue-template.*`", default("false"), since("3.1");
    MANAGED_QUEUES: Parent "auto-create-child-queue.max-queues", Integer, "Most leaves under a managed parent",
        default("1000"), since("3.1");
    MANAGED_STRICT: Parent "auto-create-child-queue.fail-on-exceeding-parent-capacity", Boolean,
        "Rejects a new leaf when the parent's capacity is used up", default("false"), since("3.1");
    MANAGED_POLICY: Parent "auto-create-child-queue.management-policy", Class(classes::QUEUE_MANAGEMENT_POLICIES),
        "The class that shares a managed parent's capacity among its leaves", since("3.1");
    FLEXIBLE: Queue "auto-queue-creation-v2.enabled", Boolean,
        "Makes a flexible parent, whose queues are created from `auto-queue-creation-v2.template.*`, `.leaf-template.*` and `.parent-template.*`",
        default("false"), since("3.4");
    FLEXIBLE_QUEUES: Parent "auto-queue-creation-v2.max-queues", Integer, "Most children of a flexible parent",
        default("1000"), since("3.4");
    FLEXIBLE_DEPTH: Parent "auto-queue-creation-v2.maximum-queue-depth", Integer,
        "How many levels of queues may be auto-created", default("2"),
        inherit(SchedulerWide(since("3.4"))), since("3.4");
    FLEXIBLE_REMOVAL: Queue "auto-queue-creation-v2.queue-auto-removal.enable", Boolean,
        "Removes a created queue once it is idle", default("true"), since("3.4");

    RESERVABLE: Queue "reservable", Boolean,
        "Lets users book the leaf's capacity ahead of time, through the reservation system", default("false");
    RESERVATION_WINDOW: Queue "reservation-window", Long, "Milliseconds over which a user's bookings are averaged",
        default("86400000");
    RESERVATION_AVERAGE: Queue "average-capacity", Float,
        "Percent of a reservable queue that one user may book on average", default("100");
    RESERVATION_PEAK: Queue "instantaneous-max-capacity", Float,
        "Percent of a reservable queue that one user may book at once",
        default("100");
    RESERVATION_ENFORCEMENT: Queue "reservation-enforcement-window", Long,
        "Milliseconds that the `reservation-planner` looks ahead",
        default("3600000");
    RESERVATION_POLICY: Queue "reservation-policy", Class(classes::RESERVATION_POLICIES),
        "The class that decides whether a booking is admitted";
    RESERVATION_AGENT: Queue "reservation-agent", Class(classes::RESERVATION_AGENTS),
        "The class that chooses the time of each booking";
    RESERVATION_PLANNER: Queue "reservation-planner", Class(classes::RESERVATION_PLANNERS),
        "The class that replans the bookings when the cluster shrinks";
    RESERVATION_QUEUES: Queue "show-reservations-as-queues", Boolean, "Lists bookings as queues", default("false");
    RESERVATION_MOVE: Queue "reservation-move-on-expiry", Boolean,
        "Moves the applications that outlive their booking to the reservable queue; if false, they are killed",
        default("true");
    RESERVATION_SUBMIT_ACL: Queue "acl_submit_reservations", Acl, "Who may book", default("*"), since("2.8");
    RESERVATION_LIST_ACL: Queue "acl_list_reservations", Acl, "Who may list bookings", default("*"), since("2.8");
    RESERVATION_ADMINISTER_ACL: Queue "acl_administer_reservations", Acl, "Who may change any booking", default("*"),
        since("2.8");

    CALCULATOR: Scheduler "resource-calculator", Class(classes::CALCULATORS),
        "The class that decides whether only memory counts, or every resource",
        applied(ByRestart);
    LEGACY_MODE: Scheduler "legacy-queue-mode.enabled", Boolean, "When false, capacities are vectors and modes may be mixed",
        default("true"), since("3.4");
    CLUSTER_APPLICATIONS: Scheduler "maximum-applications", Integer,
        "Most running and pending applications in the cluster; each leaf gets a part according to its capacity",
        default("10000");
    APPLICATIONS_PER_QUEUE: Scheduler "global-queue-max-application", Integer,
        "The application limit of each leaf that has no `maximum-applications` of its own",
        default("-1"), since("2.9");
    USERS_PARALLEL_APPS: Scheduler "user.max-parallel-apps", Integer,
        "Most applications that each user may run at once, over all queues",
        default("2147483647"), since("3.3.1");
    USER_PARALLEL_APPS: Scheduler "user.<name>.max-parallel-apps", Integer,
        "Most applications that this user may run at once",
        since("3.3.1");
    MAPPINGS: Scheduler "queue-mappings", List, "Mappings as `u:user:queue` or `g:group:queue`";
    MAPPINGS_OVERRIDE: Scheduler "queue-mappings-override.enable", Boolean, "Applies mappings even when a queue is named",
        default("false");
    MAPPING_FORMAT: Scheduler "mapping-rule-format", Text, "`legacy` or `json`", default("legacy"), since("3.4");
    MAPPING_JSON: Scheduler "mapping-rule-json", Text, "Mapping rules as JSON", since("3.4");
    MAPPING_FILE: Scheduler "mapping-rule-json-file", Text, "File of JSON mapping rules, read when there are none inline",
        since("3.4");
    WORKFLOW_MAPPINGS: Scheduler "workflow-priority-mappings", List, "Priorities as `workflow:queue:priority`",
        since("2.10 3.1.4 3.2.2");
    NODE_DELAY: Scheduler "node-locality-delay", Integer,
        "Scheduling opportunities that a request lets pass before it takes a rack-local container", default("40");
    RACK_DELAY: Scheduler "rack-locality-additional-delay", Integer,
        "Further opportunities that a request lets pass before it takes a container on any node",
        default("-1"), since("2.9");
    HEARTBEAT_CONTAINERS: Scheduler "per-node-heartbeat.maximum-container-assignments", Integer,
        "Most containers that are allocated in one node heartbeat",
        default("100"), since("2.9"), older_default((until("2.10 3.1.2 3.2.1"), -1));
    HEARTBEAT_OFF_SWITCH: Scheduler "per-node-heartbeat.maximum-offswitch-assignments", Integer,
        "Most off-switch containers that are allocated in one node heartbeat", default("1"), since("2.8");
    ASYNC: Scheduler "schedule-asynchronously.enable", Boolean, "Schedules between heartbeats; on by default from 3.5",
        default("false"), applied(ByRestart);
    ASYNC_INTERVAL: Scheduler "schedule-asynchronously.scheduling-interval-ms", Long,
        "Milliseconds between rounds of asynchronous scheduling", default("5"),
        applied(ByRestart);
    ASYNC_THREADS: Scheduler "schedule-asynchronously.maximum-threads", Integer,
        "The number of threads for asynchronous scheduling", default("1"),
        applied(ByRestart), since("2.9");
    ASYNC_BACKLOG: Scheduler "schedule-asynchronously.maximum-pending-backlogs", Integer,
        "Most proposed allocations that may wait to be committed",
        default("100"), applied(ByRestart), since("3.0.3 3.1.1");
    NODE_SORTING_NAMES: Scheduler "multi-node-sorting.policy.names", List,
        "The names of the policies that order nodes for multi-node placement", since("3.2"),
        applied(ByRestart);
    NODE_SORTING_CLASS: Scheduler "multi-node-sorting.policy.<name>.class", Class(classes::NODE_SORTING_POLICIES),
        "The class of that policy; only the policy named `default` has a default class",
        since("3.2"), applied(ByRestart);
    NODE_SORTING_INTERVAL: Scheduler "multi-node-sorting.policy.<name>.sorting-interval.ms", Long,
        "Milliseconds between one sorting of the nodes and the next",
        default("1000"), since("3.2"), applied(ByRestart);
    MULTI_NODE: Scheduler "multi-node-placement-enabled", Boolean,
        "Switches on multi-node placement, which chooses among several nodes for each container", default("false"),
        since("3.2"), applied(ByRestart);
    HEARTBEAT_MANY: Scheduler "per-node-heartbeat.multiple-assignments-enabled", Boolean,
        "Allows several containers for each heartbeat", default("true"), since("2.9");
    RACK_RESET: Scheduler "rack-locality-full-reset", Boolean,
        "Whether a rack-local container resets the count of missed scheduling opportunities",
        default("true"), since("2.7.3");
    KEEP_LOOKING: Scheduler "reservations-continue-look-all-nodes", Boolean,
        "Lets an application give up a reserved container if another node has room for it", default("true");
    SKIP_RESERVED: Scheduler "skip-allocate-on-nodes-with-reserved-containers", Boolean,
        "Passes over reserved nodes in multi-node placement", default("false"), since("3.4");
    WORKFLOW_OVERRIDE: Scheduler "workflow-priority-mappings-override.enable", Boolean,
        "Applies `workflow-priority-mappings` even if the application names a priority",
        default("false"), since("2.10 3.1.4 3.2.2");
    USER_METRICS: Scheduler "user-metrics.enable", Boolean, "Publishes metrics for each user", default("false");
    FLEXIBLE_EXPIRY: Scheduler "auto-queue-creation-v2.queue-expiration-time", Long,
        "Idle seconds until a created queue is removed", default("300"), since("3.4");
    AUTO_REFRESH: Scheduler "queue.auto.refresh.monitoring-interval", Long,
        "Milliseconds between checks for a changed file, under the auto-refresh policy", default("5000"), since("3.4");
    LAZY_PREEMPTION: Scheduler "lazy-preemption-enabled", Boolean,
        "Kills a preempted container only when another container is about to use its resources",
        default("false"), since("2.8");
    PRIORITY_PREEMPTION: Scheduler "ordering-policy.priority-utilization.underutilized-preemption.enabled", Boolean,
        "Preempts for a queue of higher priority", default("false"), since("2.9");
    PRIORITY_PREEMPTION_DELAY: Scheduler "ordering-policy.priority-utilization.underutilized-preemption.reserved-container-delay-ms", Long,
        "Milliseconds for which that queue's reserved container must have waited first", default("60000"), since("2.9");
    PRIORITY_PREEMPTION_MOVE: Scheduler "ordering-policy.priority-utilization.underutilized-preemption.allow-move-reservation", Boolean,
        "Lets that queue's reserved container move to another node", default("false"), since("2.9");

    PLACEMENT_RULES: EitherFile "yarn.scheduler.queue-placement-rules", List, "`user-group`, `app-name` or both",
        default("user-group"), since("2.9");
    APPLICATION_MAPPINGS: EitherFile "yarn.scheduler.queue-placement-rules.app-name", List, "Mappings as `application:queue`",
        since("3.1.4");
    MONITOR: EitherFile "yarn.resourcemanager.scheduler.monitor.enable", Boolean, "Switches preemption on", default("false"),
        read_twice();
    OBSERVE_ONLY: EitherFile "yarn.resourcemanager.monitor.capacity.preemption.observe_only", Boolean,
        "Only logs what preemption would take", default("false");
    PREEMPTION_INTERVAL: EitherFile "yarn.resourcemanager.monitor.capacity.preemption.monitoring_interval", Long,
        "Milliseconds between rounds of preemption", default("3000");
    PREEMPTION_WAIT: EitherFile "yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill", Long,
        "Milliseconds between asking an application to give up a container and killing it", default("15000");
    PREEMPTION_PER_ROUND: EitherFile "yarn.resourcemanager.monitor.capacity.preemption.total_preemption_per_round", Float,
        "The largest fraction of the cluster that is preempted in one round", default("0.1");
    PREEMPTION_DEAD_ZONE: EitherFile "yarn.resourcemanager.monitor.capacity.preemption.max_ignored_over_capacity", Float,
        "The fraction by which a queue may exceed its guarantee without being preempted", default("0.1");
    PREEMPTION_FACTOR: EitherFile "yarn.resourcemanager.monitor.capacity.preemption.natural_termination_factor", Float,
        "The fraction of a queue's excess that is preempted in one round", default("0.2");
    BALANCE_WAIT: EitherFile
        "yarn.resourcemanager.monitor.capacity.preemption.preemption-to-balance-queue-after-satisfied.max-wait-before-kill",
        Long, "Milliseconds from warning to kill when evening out queues that are over their guarantees", default("300000"),
        since("3.1.1");
    BALANCE: EitherFile
        "yarn.resourcemanager.monitor.capacity.preemption.preemption-to-balance-queue-after-satisfied.enabled", Boolean,
        "Also evens out queues that are over their guarantees", default("false"), since("3.1.1");
    PREEMPTION_FOR_RESERVED: EitherFile
        "yarn.resourcemanager.monitor.capacity.preemption.select_based_on_reserved_containers", Boolean,
        "Makes room on the nodes that waiting containers have reserved", default("false"), since("2.8");
    PREEMPTION_COUNTS_RESERVED: EitherFile
        "yarn.resourcemanager.monitor.capacity.preemption.additional_res_balance_based_on_reserved_containers", Boolean,
        "Counts a reserved container as still wanted", default("false"), since("2.8");
    PREEMPTION_CONSERVATIVE: EitherFile "yarn.resourcemanager.monitor.capacity.preemption.conservative-drf", Boolean,
        "Stops preempting from a queue once enough of any one resource has been taken",
        default("false"), since("2.10.2 3.2.3 3.3.1");
    INTRA_CONSERVATIVE: EitherFile
        "yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.conservative-drf", Boolean,
        "Like `conservative-drf`, for preemption within a queue", default("true"), since("2.10.2 3.2.3 3.3.1");
    INTRA_PREEMPTION: EitherFile "yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled", Boolean,
        "Switches preemption within queues on", default("false"), since("2.8");
    INTRA_THRESHOLD: EitherFile "yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.minimum-threshold",
        Float, "The fraction of its guarantee that a queue must use before preemption within it begins",
        default("0.5"), since("2.8");
    INTRA_LIMIT: EitherFile "yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.max-allowable-limit",
        Float, "The largest fraction of a queue's guarantee that is preempted within it in one round",
        default("0.2"), since("2.8");
    INTRA_ORDER: EitherFile "yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.preemption-order-policy",
        Keyword(&["userlimit_first", "priority_first"]),
        "Whether user limits (`userlimit_first`) or priorities (`priority_first`) come first in preemption within a queue",
        default("userlimit_first"), since("2.8");

    MINIMUM_MB: Site "yarn.scheduler.minimum-allocation-mb", Integer, "Smallest container's memory, and the step between sizes",
        default("1024"), read_twice();
    MAXIMUM_MB: Site "yarn.scheduler.maximum-allocation-mb", Integer, "Largest container's memory", default("8192"),
        applied(ByRefresh), read_twice();
    MINIMUM_VCORES: Site "yarn.scheduler.minimum-allocation-vcores", Integer, "Smallest container's vcores", default("1"),
        read_twice();
    MAXIMUM_VCORES: Site "yarn.scheduler.maximum-allocation-vcores", Integer, "Largest container's vcores", default("4"),
        applied(ByRefresh), read_twice(), older_default((until("2.8"), 32));
    RESOURCE_TYPES: Site "yarn.resource-types", List, "Custom resources, such as `yarn.io/gpu`", read_twice(),
        since("2.10");
    RESOURCE_UNITS: Site "yarn.resource-types.<name>.units", Text, "A resource's unit", read_twice(), since("2.10");
    RESOURCE_KIND: Site "yarn.resource-types.<name>.type", Text, "Always `COUNTABLE`", read_twice(), since("2.10");
    RESOURCE_MINIMUM: Site "yarn.resource-types.<name>.minimum-allocation", Long, "Least of a resource in a container",
        default("0"), read_twice(), since("2.10");
    RESOURCE_MAXIMUM: Site "yarn.resource-types.<name>.maximum-allocation", Long, "Most of a resource in a container",
        default("9223372036854775807"), applied(ByRefresh), read_twice(), since("2.10");
    SCHEDULER_CLASS: Site "yarn.resourcemanager.scheduler.class", Text, "The scheduler; only the Capacity Scheduler reads this file",
        default("org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler");
    STORE: Site "yarn.scheduler.configuration.store.class", Text, "`file`, or a store that is changed through the REST API",
        default("file"), since("2.9");
    HA: Site "yarn.resourcemanager.ha.enabled", Boolean, "Runs the ResourceManager with a standby", default("false");
    RECOVERY: Site "yarn.resourcemanager.recovery.enabled", Boolean, "Keeps applications through a restart or a failover",
        default("false");
    APPLICATION_FAIL_FAST: Site "yarn.scheduler.capacity.application.fail-fast", Boolean,
        "If recovery finds that an application's queue is gone, fails the start instead of killing the application",
        default("false"),
        since("3.1.1");
    MANAGER_FAIL_FAST: Site "yarn.resourcemanager.fail-fast", Boolean,
        "Before 3.1.1, does what `yarn.scheduler.capacity.application.fail-fast` does; its default is `yarn.fail-fast`",
        default("false");
    FAIL_FAST: Site "yarn.fail-fast", Boolean, "The default of `yarn.resourcemanager.fail-fast`", default("false");
    ACLS_ENABLED: Site "yarn.acl.enable", Boolean, "Enforces queue ACLs", default("false"), read_twice();
    ADMIN_ACL: Site "yarn.admin.acl", Acl, "Cluster administrators, who may kill and move any application", default("*"),
        applied(By("yarn rmadmin -refreshAdminAcls"));
    AUTHORIZER: Site "yarn.authorization-provider", Text, "Another authorizer, such as Ranger, which then decides access";
    LABELS_ENABLED: Site "yarn.node-labels.enabled", Boolean, "Switches node labels on", default("false");
    CLUSTER_PRIORITY: Site "yarn.cluster.max-application-priority", Integer, "Highest application priority", default("0"),
        applied(By("yarn rmadmin -refreshClusterMaxPriority")), read_twice(), since("2.8");
    AM_ATTEMPTS: Site "yarn.resourcemanager.am.max-attempts", Integer, "Attempts for each application", default("2");
    CONTAINER_EXPIRY: Site "yarn.resourcemanager.rm.container-allocation.expiry-interval-ms", Integer,
        "Milliseconds until a container that is not launched is taken back", default("600000");
    MONITOR_POLICIES: Site "yarn.resourcemanager.scheduler.monitor.policies", List, "Policies that the monitor runs",
        default(classes::PREEMPTION_POLICY[0]), applied(ByRefresh);
    RESERVATIONS: Site "yarn.resourcemanager.reservation-system.enable", Boolean,
        "Switches on the reservation system, in which users book containers ahead of time", default("false");
    RESERVATION_SYSTEM: Site "yarn.resourcemanager.reservation-system.class", Class(classes::RESERVATION_SYSTEMS),
        "The reservation system; the Capacity Scheduler's own unless set";
    PLAN_FOLLOWER: Site "yarn.resourcemanager.reservation-system.plan.follower", Class(classes::PLAN_FOLLOWERS),
        "Turns bookings into queues; the Capacity Scheduler's own unless set";
    PLAN_STEP: Site "yarn.resourcemanager.reservation-system.planfollower.time-step", Text,
        "Milliseconds, or a time such as `5s`, between the follower's rounds; bookings are placed in such steps", default("1000");
    PLAN_EARLY: Site "yarn.resourcemanager.reservation-system.favor-early-allocation", Boolean,
        "Places a booking near its arrival, not its deadline", default("true"), since("2.8");
    PLAN_SMOOTHNESS: Site "yarn.resourcemanager.reservation-system.smoothness-factor", Integer,
        "How finely a booking is spread over its window", default("10"), since("2.9");
    RESERVATION_ACLS: Site "yarn.acl.reservation-enable", Boolean, "Enforces the reservation ACLs, together with `yarn.acl.enable`",
        default("false"), since("2.8");
    NODE_MB: Site "yarn.nodemanager.resource.memory-mb", Integer, "A node's memory", default("-1"), applied(NODE_RESTART);
    NODE_VCORES: Site "yarn.nodemanager.resource.cpu-vcores", Integer, "A node's vcores", default("-1"), applied(NODE_RESTART);
    NODE_DETECTION: Site "yarn.nodemanager.resource.detect-hardware-capabilities", Boolean,
        "Takes a node's size from its hardware where it is -1", default("false"), applied(NODE_RESTART), since("2.8");
    NODE_RESOURCE: Site "yarn.nodemanager.resource-type.<name>", Long, "A node's amount of a custom resource", default("0"),
        applied(NODE_RESTART), since("2.10");
    NODE_MULTIPLIER: Site "yarn.nodemanager.resource.pcores-vcores-multiplier", Float, "Vcores for each detected core",
        default("1.0"), applied(NODE_RESTART), since("2.8");
    NODE_LOGICAL: Site "yarn.nodemanager.resource.count-logical-processors-as-cores", Boolean, "Counts hyperthreads as cores",
        default("false"), applied(NODE_RESTART), since("2.8");
    NODE_CPU_PERCENT: Site "yarn.nodemanager.resource.percentage-physical-cpu-limit", Integer,
        "The part of a host's CPU that all containers together may use", default("100"), applied(NODE_RESTART);
    EXECUTOR: Site "yarn.nodemanager.container-executor.class", Text,
        "The class that launches containers; only `LinuxContainerExecutor` uses cgroups",
        default(classes::DEFAULT_EXECUTOR), applied(NODE_RESTART);
    CGROUP_HANDLER: Site "yarn.nodemanager.linux-container-executor.resources-handler.class", Text,
        "`CgroupsLCEResourcesHandler` is the older way to switch the CPU cgroup on", default(classes::DEFAULT_HANDLER),
        applied(NODE_RESTART);
    CGROUP_CPU: Site "yarn.nodemanager.resource.cpu.enabled", Boolean, "Switches the CPU cgroup on", default("false"),
        applied(NODE_RESTART), since("2.9");
    CGROUP_STRICT: Site "yarn.nodemanager.linux-container-executor.cgroups.strict-resource-usage", Boolean,
        "Holds a container to its share of the CPU, even on an idle node", default("false"), applied(NODE_RESTART);
    CGROUP_MEMORY: Site "yarn.nodemanager.resource.memory.enabled", Boolean, "Switches the memory cgroup on", default("false"),
        applied(NODE_RESTART), since("2.9");
    CGROUP_ENFORCED: Site "yarn.nodemanager.resource.memory.enforced", Boolean, "When false, the memory cgroup has no limits",
        default("true"), applied(NODE_RESTART), since("3.1");
    CGROUP_SOFT_PERCENT: Site "yarn.nodemanager.resource.memory.cgroups.soft-limit-percentage", Float,
        "The part of its memory that a container keeps when the host runs short", default("90.0"), applied(NODE_RESTART),
        since("2.9");
    CGROUP_SWAPPINESS: Site "yarn.nodemanager.resource.memory.cgroups.swappiness", Integer,
        "How readily a container is swapped out, from 0 to 100", default("0"), applied(NODE_RESTART), since("2.9");
    CGROUP_HIERARCHY: Site "yarn.nodemanager.linux-container-executor.cgroups.hierarchy", Text, "YARN's parent cgroup",
        default("/hadoop-yarn"), applied(NODE_RESTART);
    CGROUP_MOUNT: Site "yarn.nodemanager.linux-container-executor.cgroups.mount-path", Text, "Where cgroups are mounted",
        applied(NODE_RESTART);
    CGROUP_V2: Site "yarn.nodemanager.linux-container-executor.cgroups.v2.enabled", Boolean, "Uses cgroup v2", default("false"),
        since("3.5"), applied(NODE_RESTART);
    CGROUP_V2_MOUNT: Site "yarn.nodemanager.linux-container-executor.cgroups.v2.mount-path", Text,
        "Where cgroup v2 is mounted, if that differs", since("3.5"), applied(NODE_RESTART);
    PHYSICAL_CHECK: Site "yarn.nodemanager.pmem-check-enabled", Boolean, "Polls each container's physical memory",
        default("true"), applied(NODE_RESTART);
    VIRTUAL_CHECK: Site "yarn.nodemanager.vmem-check-enabled", Boolean, "Polls each container's virtual memory",
        default("true"), applied(NODE_RESTART);
}

// What only a tenants file can set. They stand where a queue's keys do, and mean nothing to Hadoop.
keys! { TENANT:
    TENANT_VCORES: Queue "tenant.max_container_vcores", Integer, "Most vcores for a container", default("-1");
    TENANT_MEMORY: Queue "tenant.max_container_memory", Integer, "Most memory for a container", default("-1");
    TENANT_USER_APPS: Queue "tenant.max_running_apps_per_user", Integer, "Most running applications of each user", default("-1");
    TENANT_PENDING: Queue "tenant.max_pending_apps", Integer, "Most pending applications", default("-1");
    TENANT_POOL: Queue "tenant.pool", Text, "The pool of its containers";
    TENANT_AM_POOL: Queue "tenant.am_pool", Text, "The pool of its AMs";
    TENANT_CROSSES: Queue "tenant.cross_pool", Boolean, "Containers may go to its other pool", default("false");
    TENANT_AM_CROSSES: Queue "tenant.am_cross_pool", Boolean, "AMs may go to its other pool", default("false");
    TENANT_ACTIVITY: Queue "tenant.activity", Keyword(&["ACTIVE", "INACTIVE"]), "An inactive queue leaves applications pending",
        default("ACTIVE");
}

/// The keys of a reservable queue that the reservation system reads.
pub static PLAN: &[&Key] = &[
    &RESERVATION_WINDOW,
    &RESERVATION_AVERAGE,
    &RESERVATION_PEAK,
    &RESERVATION_ENFORCEMENT,
    &RESERVATION_POLICY,
    &RESERVATION_AGENT,
    &RESERVATION_PLANNER,
    &RESERVATION_QUEUES,
    &RESERVATION_MOVE,
    &RESERVATION_SUBMIT_ACL,
    &RESERVATION_LIST_ACL,
    &RESERVATION_ADMINISTER_ACL,
];

/// The keys that decide where a submission lands.
pub static PLACEMENT: &[&Key] = &[
    &MAPPINGS,
    &MAPPINGS_OVERRIDE,
    &MAPPING_FORMAT,
    &MAPPING_JSON,
    &MAPPING_FILE,
    &PLACEMENT_RULES,
    &APPLICATION_MAPPINGS,
];
