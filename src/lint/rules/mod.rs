//! One file for each rule, and the one list of them.

use super::Rule;

macro_rules! rules {
    ($($rule:ident,)*) => {
        $(mod $rule;)*
        pub static ALL: &[&Rule] = &[$(&$rule::RULE),*];
    };
}

rules! {
    acl_open_ancestor,
    am_percent_range,
    maximum_below_capacity,
}
