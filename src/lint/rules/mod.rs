//! One file for each rule, with its documentation and examples, and the one list of them.

mod prelude;

use super::Rule;

mod acl_asterisk_in_list;
mod acl_empty;
mod acl_indented;
mod acl_open_ancestor;
mod acl_stray_space;
mod acls_not_enforced;
mod allocation_exceeds_nodes;
mod am_percent_range;
mod ambiguous_queue_name;
mod ams_can_fill_queue;
mod capacity_without_label;
mod cgroups_not_in_force;
mod cpu_share_too_small;
mod memory_cgroup_beside_polling;
mod node_below_minimum;
mod node_percentage_range;

mod creation_blocked;
mod default_lifetime_not_inherited;
mod duplicate_key;
mod external_authorizer;
mod final_override;
mod guarantee_can_be_borrowed;
mod guarantees_exceed_cluster;
mod hadoop1_key;
mod ignored_created_setting;
mod ignored_template_capacity;
mod invalid_boolean;
mod label_without_capacity;
mod labels_off;
mod listed_under_managed_parent;
mod lone_user_held_back;
mod lost_property;
mod mappings_not_in_use;
mod maximum_above_100;
mod maximum_below_capacity;
mod maximum_in_other_form;
mod memory_unit;
mod misplaced_setting;
mod misread_value;
mod mutable_store;
mod namesake_stops_preemption;
mod newer_key;
mod no_default_queue;
mod no_reservable_queue;
mod nobody_can_submit;
mod other_scheduler;
mod percentages_above_100;
mod policy_capacity;
mod policy_depth;
mod policy_name;
mod policy_open_acl;
mod policy_required;
mod policy_unmatched;
mod preemption_off;
mod priority_acl_default;
mod priority_acl_group;
mod queue_listed_twice;
mod reject_rule_evaded;
mod rejects_every_application;
mod reservation_acl_open;
mod reservation_quota_range;
mod reservations_off;
mod room_for_one_am;
mod stopped_queue_guarantee;
mod tenant_setting_unused;
mod tiny_guarantee;
mod truncated_share;
mod undeclared_queue;
mod uneven_label;
mod unknown_key;
mod unknown_mapping_field;
mod unknown_resource;
mod unreachable_mapping;
mod unresolved_variable;
mod unusable_default_label;
pub(super) mod unusable_mapping_target;
mod unusable_template;
pub(super) mod unused_suppression;
mod user_limit_factor_range;
mod user_limit_percent_range;
mod vcores_ignored;
mod vector_in_legacy_mode;
mod vendor_key;
mod wrong_file;
mod zero_allocation;

/// In the order of the manual: keys, capacity, AMs and users, access, placement and labels, the cluster, the repository.
pub static ALL: &[&Rule] = &[
    &unknown_key::RULE,
    &hadoop1_key::RULE,
    &vendor_key::RULE,
    &newer_key::RULE,
    &undeclared_queue::RULE,
    &misplaced_setting::RULE,
    &wrong_file::RULE,
    &duplicate_key::RULE,
    &final_override::RULE,
    &lost_property::RULE,
    &misread_value::RULE,
    &invalid_boolean::RULE,
    &unresolved_variable::RULE,
    &memory_unit::RULE,
    &unknown_resource::RULE,
    &maximum_below_capacity::RULE,
    &maximum_above_100::RULE,
    &maximum_in_other_form::RULE,
    &vector_in_legacy_mode::RULE,
    &percentages_above_100::RULE,
    &tiny_guarantee::RULE,
    &truncated_share::RULE,
    &rejects_every_application::RULE,
    &guarantees_exceed_cluster::RULE,
    &queue_listed_twice::RULE,
    &ambiguous_queue_name::RULE,
    &no_default_queue::RULE,
    &stopped_queue_guarantee::RULE,
    &allocation_exceeds_nodes::RULE,
    &node_below_minimum::RULE,
    &zero_allocation::RULE,
    &creation_blocked::RULE,
    &listed_under_managed_parent::RULE,
    &unusable_template::RULE,
    &ignored_template_capacity::RULE,
    &ignored_created_setting::RULE,
    &default_lifetime_not_inherited::RULE,
    &am_percent_range::RULE,
    &room_for_one_am::RULE,
    &ams_can_fill_queue::RULE,
    &lone_user_held_back::RULE,
    &user_limit_factor_range::RULE,
    &user_limit_percent_range::RULE,
    &vcores_ignored::RULE,
    &acl_open_ancestor::RULE,
    &acls_not_enforced::RULE,
    &acl_stray_space::RULE,
    &acl_indented::RULE,
    &acl_empty::RULE,
    &acl_asterisk_in_list::RULE,
    &nobody_can_submit::RULE,
    &priority_acl_group::RULE,
    &priority_acl_default::RULE,
    &external_authorizer::RULE,
    &unreachable_mapping::RULE,
    &unusable_mapping_target::RULE,
    &mappings_not_in_use::RULE,
    &unknown_mapping_field::RULE,
    &reject_rule_evaded::RULE,
    &label_without_capacity::RULE,
    &uneven_label::RULE,
    &capacity_without_label::RULE,
    &unusable_default_label::RULE,
    &labels_off::RULE,
    &other_scheduler::RULE,
    &mutable_store::RULE,
    &preemption_off::RULE,
    &namesake_stops_preemption::RULE,
    &guarantee_can_be_borrowed::RULE,
    &reservations_off::RULE,
    &no_reservable_queue::RULE,
    &reservation_quota_range::RULE,
    &reservation_acl_open::RULE,
    &tenant_setting_unused::RULE,
    &cgroups_not_in_force::RULE,
    &cpu_share_too_small::RULE,
    &memory_cgroup_beside_polling::RULE,
    &node_percentage_range::RULE,
    &policy_capacity::RULE,
    &policy_required::RULE,
    &policy_name::RULE,
    &policy_depth::RULE,
    &policy_open_acl::RULE,
    &policy_unmatched::RULE,
    &unused_suppression::RULE,
];

pub(super) fn has(name: &str) -> bool {
    ALL.iter().any(|rule| rule.name == name)
}
