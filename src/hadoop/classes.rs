//! The classes that Hadoop ships for each setting that names one.

macro_rules! manager {
    ($($class:literal),*) => { &[$(concat!("org.apache.hadoop.yarn.server.resourcemanager.", $class)),*] };
}

pub const MEMORY_ONLY_CALCULATOR: &str = "org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator";
pub const DOMINANT_CALCULATOR: &str = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
pub const CALCULATORS: &[&str] = &[MEMORY_ONLY_CALCULATOR, DOMINANT_CALCULATOR];

pub const DEFAULT_EXECUTOR: &str = "org.apache.hadoop.yarn.server.nodemanager.DefaultContainerExecutor";
pub const LINUX_EXECUTOR: &str = "org.apache.hadoop.yarn.server.nodemanager.LinuxContainerExecutor";
pub const DEFAULT_HANDLER: &str = "org.apache.hadoop.yarn.server.nodemanager.util.DefaultLCEResourcesHandler";
pub const CGROUPS_HANDLER: &str = "org.apache.hadoop.yarn.server.nodemanager.util.CgroupsLCEResourcesHandler";

pub const APPLICATION_ORDERS: &[&str] = manager![
    "scheduler.policy.FifoOrderingPolicy",
    "scheduler.policy.FairOrderingPolicy",
    "scheduler.policy.FifoOrderingPolicyWithExclusivePartitions",
    "scheduler.policy.FifoOrderingPolicyForPendingApps"
];

pub const QUEUE_MANAGEMENT_POLICIES: &[&str] =
    manager!["scheduler.capacity.queuemanagement.GuaranteedOrZeroCapacityOverTimePolicy"];
pub const NODE_SORTING_POLICIES: &[&str] = manager!["scheduler.placement.ResourceUsageMultiNodeLookupPolicy"];

pub const USER_MAPPING_RULE: &[&str] = manager!["placement.UserGroupMappingPlacementRule"];
pub const APPLICATION_MAPPING_RULE: &[&str] = manager!["placement.AppNameMappingPlacementRule"];
pub const MAPPING_RULE: &[&str] = manager!["placement.CSMappingPlacementRule"];

pub const RESERVATION_SYSTEMS: &[&str] = manager!["reservation.CapacityReservationSystem"];
pub const PLAN_FOLLOWERS: &[&str] = manager!["reservation.CapacitySchedulerPlanFollower"];
pub const RESERVATION_POLICIES: &[&str] =
    manager!["reservation.CapacityOverTimePolicy", "reservation.NoOverCommitPolicy"];
pub const RESERVATION_AGENTS: &[&str] =
    manager!["reservation.planning.AlignedPlannerWithGreedy", "reservation.planning.GreedyReservationAgent"];
pub const RESERVATION_PLANNERS: &[&str] = manager!["reservation.planning.SimpleCapacityReplanner"];

pub const QUEUE_ACL_AUTHORIZER: &str = "org.apache.hadoop.yarn.security.ConfiguredYarnAuthorizer";
pub const PREEMPTION_POLICY: &[&str] = manager!["monitor.capacity.ProportionalCapacityPreemptionPolicy"];
/// It hands a managed parent's capacity to the leaves that have applications, between refreshes too.
pub const QUEUE_MANAGEMENT_POLICY: &[&str] = manager!["scheduler.capacity.QueueManagementDynamicEditPolicy"];

/// The last part of a class name.
pub fn simple_name(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}
