//! The rule name of each kind of refusal.

macro_rules! refusals {
    ($($kind:ident $name:literal $summary:literal,)*) => {
        /// A reason for which a ResourceManager does not start.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Refusal { $($kind),* }

        impl Refusal {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name),* }
            }

            pub fn summary(self) -> &'static str {
                match self { $(Self::$kind => $summary),* }
            }
        }
    };
}

refusals! {
    MalformedXml "malformed-xml" "The file is not well-formed XML.",
    Encoding "encoding" "The file's bytes are not in the encoding that it declares.",
    MergeConflict "merge-conflict" "The file holds a merge-conflict marker.",
    UnrenderedTemplate "unrendered-template" "The file is a template that has not been rendered.",
    MissingFile "missing-file" "An included file, a DTD or the file of mapping rules is not there.",
    FairSchedulerFile "fair-scheduler-file" "The file is the Fair Scheduler's.",
    Hadoop1File "hadoop1-file" "The file is for Hadoop 1's JobTracker.",
    NoQueues "no-queues" "`root.queues` is not set.",
    VariableCycle "variable-cycle" "A value still has `${…}` variables to expand after 20 substitutions.",
    UnresolvedVariable "unresolved-variable" "A value that Hadoop must parse holds a `${…}` variable that has no value.",
    InvalidValue "invalid-value" "A number or keyword cannot be read, or is outside its range.",
    NeedsNewerRelease "needs-newer-release" "A value is written in a form that this release does not have.",
    CapacityMissing "capacity-missing" "A queue is listed in `queues`, but has no `capacity` (before 3.1).",
    CapacityRange "capacity-range" "A percentage is outside 0 to 100, or a weight outside 0 to 10000.",
    CapacitySum "capacity-sum" "The children of a queue do not add up to 100%.",
    ZeroCapacityParent "zero-capacity-parent" "A parent has a capacity of 0, but its children have capacity.",
    MixedModes "mixed-modes" "Percentages, weights and absolute resources are mixed where Hadoop does not allow it.",
    InvalidResources "invalid-resources" "A list of resources cannot be read, or names an undeclared resource.",
    ChildrenExceedParent "children-exceed-parent" "Absolute capacities add up to more than their parent's.",
    MaximumBelowCapacity "maximum-below-capacity" "A queue's maximum is below its capacity.",
    MaximumAboveParent "maximum-above-parent" "An absolute maximum is above the parent's.",
    WeightedMaximum "weighted-maximum" "A maximum is written as a weight.",
    LabelKey "label-key" "A key under `accessible-node-labels` names no queue or no setting.",
    LabelNotInParent "label-not-in-parent" "A queue or template uses a label that its parent lacks.",
    DefaultLabel "default-label" "A leaf's `default-node-label-expression` is a label that it may not use.",
    RunningUnderStopped "running-under-stopped" "A queue is set to RUNNING under a STOPPED parent.",
    DuplicateLeaf "duplicate-leaf" "Two leaves have the same short name (before 3.3).",
    UserWeight "user-weight" "A user's weight is negative, or above 100 / minimum-user-limit-percent.",
    Lifetime "lifetime" "The default application lifetime is above the maximum.",
    OrderingPolicy "ordering-policy" "An ordering policy is unknown, or a leaf has a parent's policy, or the reverse.",
    PriorityAcl "priority-acl" "An entry of `acl_application_max_priority` is incomplete or cannot be read.",
    MaximumAllocation "maximum-allocation" "A queue's maximum allocation is above the cluster's.",
    AllocationBounds "allocation-bounds" "The cluster's minimum allocation is not positive, or is above its maximum.",
    ResourceType "resource-type" "A resource type is declared wrongly, or needs `DominantResourceCalculator`.",
    UnknownClass "unknown-class" "A setting names a class that Hadoop does not have.",
    ReservableQueue "reservable-queue" "A reservable queue is a parent, or has capacities that the reservation system does not take.",
    TenantPool "tenant-pool" "In a tenants file, a queue is bound to two pools other than the default, or a pool to two queues.",
    TenantCrossPool "tenant-cross-pool" "In a tenants file, the tenant `default` is set to schedule across pools.",
    MappingSyntax "mapping-syntax" "A queue, placement or workflow mapping cannot be read.",
    MappingTarget "mapping-target" "A mapping leads to a queue that is missing, ambiguous or not a leaf.",
}
