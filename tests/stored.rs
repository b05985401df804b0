//! Files that users have stored with an earlier release keep their meaning.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use common::{Directory, run, two_queues, xml};
use serde_json::{Value, json};

const STORED: &str = "tests/stored/first-release";

#[test]
fn settings_a_baseline_a_scenario_and_a_tenants_file_open() {
    let tenants = format!("{STORED}/tenants.yaml");
    assert_eq!([run(&["check", STORED]).code, run(&["test", STORED]).code, run(&["show", &tenants]).code], [0, 0, 0]);
}

/// Why a submission to a queue that does not exist is rejected. That is certain only where the mappings are known.
fn reason(scenario: &str) -> Value {
    let directory = Directory::with(&[("s.yaml", scenario)]);
    run(&["explain", &directory.file("s.yaml"), "--submit", "queue=nowhere", "--format", "json"]).json()["reason"]
        .clone()
}

#[test]
fn a_snapshot_without_a_version_still_knows_what_it_did_not_see() {
    for name in ["snapshot.yaml", "snapshot-without-mappings.yaml"] {
        let stored = std::fs::read_to_string(format!("{STORED}/{name}")).unwrap();
        let with = |unseen: &str| reason(&format!("version: 1\nunseen: [{unseen}]\n{stored}"));
        assert_eq!([reason(&stored), with("groups, mappings, site")], ["mappings-unknown", "mappings-unknown"]);
        assert_eq!(with("groups"), "unknown-queue");
    }
}

#[test]
fn a_snapshot_lists_what_it_did_not_see_and_one_from_a_later_release_is_refused() {
    let reply = r#"{"scheduler": {"schedulerInfo": {"type": "capacityScheduler", "queueName": "root", "capacity": 100,
        "queues": {"queue": [{"queueName": "default", "capacity": 100, "state": "RUNNING"}]}}}}"#;
    let replies = Directory::with(&[("scheduler.json", reply)]);
    let mut snapshot = run(&["snapshot", replies.path(), "--format", "json"]).json();
    assert_eq!(snapshot["unseen"], json!(["groups", "release", "nodes", "applications", "mappings", "site"]));
    snapshot["version"] = json!(snapshot["version"].as_u64().unwrap() + 1);
    let later = Directory::with(&[("s.json", &snapshot.to_string())]);
    assert!(run(&["show", &later.file("s.json")]).stderr.contains("version 2, which needs a newer capsched"));
}

#[test]
fn a_remark_does_not_make_a_scenario_a_snapshot() {
    let config = two_queues(&[
        "root.acl_submit_applications= ",
        "root.acl_administer_queue= ",
        "root.etl.acl_submit_applications= etl",
    ]);
    let scenario = "unknown: [a remark]\nnodes: {memory: 8g}\nevents: {submit: {name: job, user: sam, queue: etl}}";
    let site = xml(&["yarn.acl.enable=true"]);
    let directory =
        Directory::with(&[("capacity-scheduler.xml", &config), ("yarn-site.xml", &site), ("s.yaml", scenario)]);
    let answer = run(&["explain", &directory.file("s.yaml"), "--app", "job", "--format", "json"]).json();
    assert_eq!((&answer["reason"], &answer["unknown"]), (&json!("acl-denied"), &json!(["a remark"])));
}
