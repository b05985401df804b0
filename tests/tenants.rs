//! A tenants file: each setting's effect, its rules, and `convert`.

mod common;

use common::{Directory, Run, run};
use serde_json::{Value, json};

/// `default`, and the parent `sales` with its one leaf `daily`.
fn tenants(parent: &str, leaf: &str) -> String {
    format!(
        "tenants:\n- {{name: default, capacity: 50}}\n- name: sales\n  capacity: 50\n  {parent}\n  tenants:\n  - name: daily\n    capacity: 100\n    {}\n",
        leaf.replace(", ", "\n    ")
    )
}

/// One application each second in `daily`, on 32 GB and a pool `gpu` of 4 GB.
fn play(file: &str, apps: &[&str]) -> Value {
    let event = |(at, app): (usize, &&str)| format!("- {{at: {at}, submit: {{name: a{at}, queue: daily, {app}}}}}\n");
    let scenario = format!(
        "config: t.yaml\nuntil: 60\ntrace: true\nnodes:\n- {{count: 2, memory: 16g, vcores: 8}}\n- {{count: 1, memory: 4g, vcores: 8, label: gpu}}\nevents:\n{}",
        apps.iter().enumerate().map(event).collect::<String>()
    );
    let directory = Directory::with(&[("t.yaml", file), ("s.yaml", &scenario)]);
    run(&["simulate", &directory.file("s.yaml"), "--format", "json"]).json()
}

/// Each application's reason, or its state if nothing holds it up.
fn fates(file: &str, apps: &[&str]) -> Vec<String> {
    let played = play(file, apps);
    let fate = |app: &Value| app["reason"].as_str().or(app["state"].as_str()).unwrap_or_default().to_owned();
    played["apps"].as_array().map_or_else(|| vec![played.to_string()], |apps| apps.iter().map(fate).collect())
}

fn on(command: &[&str], file: &str) -> Run {
    let directory = Directory::with(&[("t.yaml", file)]);
    run(&[command, &[&directory.file("t.yaml")]].concat())
}

const ANN: &str = "user: ann";
const BOB: &str = "user: bob";

#[test]
fn the_am_share_is_in_percent_and_comes_from_the_parent() {
    let large = ["user: ann, am: {memory: 3g}", "user: bob, am: {memory: 3g}"];
    assert_eq!(fates(&tenants("am_share: 10", ""), &large), ["RUNNING", "queue-am-limit"]);
    assert_eq!(fates(&tenants("am_share: 10", "am_share: 50"), &large), ["RUNNING", "RUNNING"]);
}

#[test]
fn container_limits_count_only_together() {
    let large = ["am: {memory: 4g}"];
    let both = "max_container_memory: 2g, max_container_vcores: 2";
    assert_eq!(fates(&tenants("", both), &large), ["request-too-large"]);
    assert_eq!(fates(&tenants("", both), &["am: {memory: 1g, vcores: 3}"]), ["request-too-large"]);
    assert_eq!(fates(&tenants("", "max_container_memory: 2g, max_container_vcores: -1"), &large), ["RUNNING"]);
    let unlimited = "max_container_memory: -1, max_container_vcores: -1";
    assert_eq!(fates(&tenants(&both.replace(", ", "\n  "), unlimited), &large), ["request-too-large"]);
}

#[test]
fn running_applications_are_limited_by_the_tenant_or_its_parent() {
    for (key, reason, other_user) in [
        ("max_running_apps", "max-parallel-apps", "max-parallel-apps"),
        ("max_running_apps_per_user", "max-running-apps-per-user", "RUNNING"),
    ] {
        let [none, one, unlimited] = [0, 1, -1].map(|count| format!("{key}: {count}"));
        for file in [tenants("", &one), tenants(&one, &unlimited)] {
            assert_eq!(fates(&file, &[ANN, ANN, BOB]), ["RUNNING", reason, other_user], "{file}");
        }
        assert_eq!(fates(&tenants("", &none), &[ANN]), [reason]);
        assert_eq!(fates(&tenants("", &unlimited), &[ANN, ANN]), ["RUNNING", "RUNNING"]);
    }
}

#[test]
fn a_held_application_starts_when_its_users_other_one_ends() {
    let short = "user: ann, containers: [{count: 1, duration: 5}]";
    assert_eq!(fates(&tenants("", "max_running_apps_per_user: 1"), &[short, ANN]), ["FINISHED", "RUNNING"]);
}

#[test]
fn one_pending_application_too_many_is_rejected() {
    let file = tenants("max_pending_apps: 1", "max_running_apps: 1, max_pending_apps: -1");
    assert_eq!(fates(&file, &[ANN; 3]), ["RUNNING", "max-parallel-apps", "max-pending-apps"]);
    let file = tenants("", "max_running_apps: 1, max_pending_apps: 0");
    assert_eq!(fates(&file, &[ANN; 2]), ["RUNNING", "max-pending-apps"]);
}

#[test]
fn fair_allocation_lets_a_users_second_application_in() {
    let hungry = "user: ann, containers: [{count: 900, memory: 2g, duration: 5}]";
    let second = |rule| play(&tenants("", rule), &[hungry, hungry])["apps"][1]["running"].as_i64().unwrap();
    assert!(second("allocation: FAIR") >= 5 && second("allocation: FIFO") <= 1);
}

#[test]
fn pools_and_crossing_decide_where_containers_run() {
    // The nodes of the AM and of five containers, of which the pool has room for some.
    let in_pool = |leaf: &str, am: &str| {
        let played = play(&tenants("", leaf), &[&format!("am: {{memory: {am}}}, containers: [{{count: 5}}]")]);
        let all = played["allocations"].as_array().unwrap().iter();
        all.map(|one| if one["node"] == "node3" { 'g' } else { 'd' }).collect::<String>()
    };
    assert_eq!(in_pool("", "1g"), "dddddd");
    assert_eq!(in_pool("pool: gpu", "1g"), "gggg");
    assert_eq!(in_pool("pool: gpu, am_pool: default", "1g"), "dgggg");
    assert_eq!(in_pool("am_pool: gpu", "1g"), "gddddd");
    assert_eq!(in_pool("pool: gpu, cross_pool: true", "1g"), "ggggdd");
    assert_eq!(in_pool("am_pool: gpu", "6g"), "");
    assert_eq!(in_pool("am_pool: gpu, am_cross_pool: true", "6g"), "dddddd");
}

#[test]
fn inactive_holds_and_closed_rejects() {
    assert_eq!(fates(&tenants("activity: INACTIVE", ""), &[ANN]), ["queue-inactive"]);
    assert_eq!(fates(&tenants("", "state: CLOSED"), &[ANN]), ["queue-stopped"]);
    assert_eq!(fates(&tenants("activity: ACTIVE", "state: OPEN"), &[ANN]), ["RUNNING"]);
}

#[test]
fn check_enforces_the_rules_of_pools() {
    let default = |more: &str, leaf| tenants("", leaf).replace("50}", &format!("50, {more}}}"));
    for (file, faults) in [
        (tenants("", "pool: gpu, am_pool: ssd"), &["tenant-pool"][..]),
        (default("pool: gpu", "pool: gpu"), &["tenant-pool"]),
        (default("cross_pool: true", ""), &["tenant-cross-pool"]),
        (default("am_cross_pool: true", ""), &["tenant-cross-pool"]),
        (tenants("", "max_container_vcores: 2"), &["tenant-setting-unused"]),
        (tenants("pool: gpu", "cross_pool: true"), &[]),
    ] {
        assert_eq!(on(&["check", "--format", "json"], &file).faults(), faults, "{file}");
    }
}

#[test]
fn a_bad_value_is_refused_at_its_line() {
    for leaf in ["am_share: 140", "max_running_apps: -2", "allocation: DRF", "state: RUNNING", "max_runing_apps: 1"] {
        let refused = on(&["show"], &tenants("", leaf));
        assert!(refused.code != 0 && (refused.stdout + &refused.stderr).contains("t.yaml:9"), "{leaf}");
    }
}

#[test]
fn diff_shows_a_limit_that_hadoop_lacks() {
    let [old, new] = [1, 3].map(|count| tenants("", &format!("max_pending_apps: {count}")));
    let directory = Directory::with(&[("old.yaml", &old), ("new.yaml", &new)]);
    let changes = run(&["diff", &directory.file("old.yaml"), &directory.file("new.yaml")]).words();
    assert!(changes.contains("max_pending_apps") && changes.contains("1 → 3"), "{changes}");
}

#[test]
fn convert_writes_a_file_that_hadoop_starts_on_and_lists_what_is_lost() {
    let converted = run(&["convert", "fixtures/tenants/tenants.yaml", "--to", "xml"]);
    assert_eq!(common::check(&converted.stdout, &[]).json()["files"][0]["loads"], json!(true));
    assert!(!converted.stdout.contains("tenant."));
    for lost in ["max_running_apps_per_user", "max_pending_apps", "activity", "cross_pool", "am_pool"] {
        assert!(converted.stderr.contains(&format!("no equivalent: {lost}:")), "{lost}");
    }
}

#[test]
fn every_report_says_that_the_limits_are_modelled() {
    for [command, file] in [["check", "tenants"], ["show", "tenants"], ["simulate", "morning"], ["explain", "morning"]]
    {
        assert!(
            run(&[command, &format!("fixtures/tenants/{file}.yaml")]).words().contains("are modelled"),
            "{command}"
        );
    }
}
