//! `plan` on refreshes that would leave the leaves of a managed parent without a guarantee.

mod common;

use common::pair::{Pair, column};
use common::xml;
use serde_json::json;

fn file([etl, home, template]: [&str; 3], more: &[&str]) -> String {
    let capacities = [
        format!("root.etl.capacity={etl}"),
        format!("root.home.capacity={home}"),
        format!("root.home.leaf-queue-template.capacity={template}"),
    ];
    let tree =
        ["root.queues=etl,home", "root.home.auto-create-child-queue.enabled=true", "queue-mappings=u:%user:home.%user"];
    xml(&[&tree, &capacities.each_ref().map(String::as_str), more].concat())
}

const PERCENT: [&str; 3] = ["50", "50", "50"];
const WEIGHTS: [&str; 3] = ["50w", "50w", "50"];
const ABSOLUTE: [&str; 3] = ["[memory=8192,vcores=8]", "[memory=8192,vcores=8]", "[memory=4096,vcores=4]"];
const MONITOR: [&str; 2] = [
    "--set=yarn.resourcemanager.scheduler.monitor.enable=true",
    "--set=yarn.resourcemanager.scheduler.monitor.policies=org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.QueueManagementDynamicEditPolicy",
];

/// Hadoop's answers are in `refresh/managed-parent-percent-to-weight` and `refresh/managed-parent-absolute-to-percent`.
#[test]
fn a_migration_that_starves_them_fails_and_ends_with_a_restart() {
    for [old, new] in [[PERCENT, WEIGHTS], [ABSOLUTE, PERCENT]] {
        let (code, plan) = Pair::new(&file(old, &[]), &file(new, &[])).json(&["--nodes", "2x8g:8"]);
        assert_eq!((code, column(&plan["refresh"]["findings"], "rule")), (1, json!(["refresh-managed-leaves"])));
        assert!(plan["refresh"]["findings"][0]["help"].to_string().contains("refresh a second time"));
        assert_eq!(column(&plan["steps"], "action"), json!(["restart"]));
        assert_ne!(plan["same_in_effect"], true);
    }
}

#[test]
fn outside_legacy_mode_any_refresh_starves_those_of_a_weighted_parent() {
    let mode = "legacy-queue-mode.enabled=false";
    let result = Pair::new(&file(WEIGHTS, &[mode]), &file(WEIGHTS, &[mode, "root.etl.user-limit-factor=2"])).run(&[]);
    assert!(result.code == 1 && result.words().contains("a second refresh does not give it back"), "{}", result.stdout);
}

#[test]
fn an_idle_parent_and_the_monitor_help_only_the_leaves_that_are_there() {
    let code = |[old, new]: [[&str; 3]; 2], flags: &[&str]| Pair::new(&file(old, &[]), &file(new, &[])).run(flags).code;
    for flags in [&["--assume-idle", "home"][..], &MONITOR] {
        assert_eq!([[PERCENT, WEIGHTS], [ABSOLUTE, PERCENT]].map(|pair| code(pair, flags)), [0, 1], "{flags:?}");
    }
    assert_eq!(code([PERCENT, ["40", "60", "50"]], &[]), 0);
}
