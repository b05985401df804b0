//! Inputs from a Git revision.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use common::repository::{Repository, TOOL};
use common::{two_queues, xml};
use serde_json::{Value, json};

const FILE: &str = "a/capacity-scheduler.xml";

/// Two clusters, on the branch `main`.
fn two_clusters() -> Repository {
    let site = xml(&["yarn.scheduler.maximum-allocation-mb=16384"]);
    Repository::with(&[
        (FILE, &*two_queues(&[])),
        ("a/yarn-site.xml", &site),
        ("b/capacity-scheduler.xml", &two_queues(&[])),
    ])
}

fn resized() -> String {
    two_queues(&["root.default.capacity=50", "root.etl.capacity=50"])
}

#[test]
#[ignore = "needs Git"]
fn the_working_file_is_compared_with_head_however_it_is_named() {
    let repository = two_clusters();
    repository.write(FILE, &resized());
    let ways: [(&str, &[&str]); 7] = [
        ("a", &["main:a"]),
        ("a", &[]),
        ("", &["a"]),
        ("", &["HEAD:a"]),
        ("b", &["HEAD:a/capacity-scheduler.xml", "../a"]),
        ("b", &["main:../a", "../a"]),
        ("a", &["HEAD:capacity-scheduler.xml", "."]),
    ];
    for (directory, paths) in ways {
        let (code, result) = repository.json(directory, &[&["diff", "--exit-code"], paths].concat());
        assert_eq!((code, &result["changes"][0]["new"]), (3, &json!("50")), "{paths:?}");
    }
    assert_eq!(repository.json("", &["show", "HEAD:a"]).1["queues"][1]["partitions"][""]["capacity"], 40.0);
}

#[test]
#[ignore = "needs Git"]
fn each_side_has_the_site_of_its_revision() {
    let repository = two_clusters();
    repository.write("a/yarn-site.xml", &xml(&["yarn.scheduler.maximum-allocation-mb=4096", "ssl.password=secret"]));
    let (code, plan) = repository.json("", &["plan", "a"]);
    assert_eq!((code, &plan["changes"][0]["old"], &plan["needs_restart"]), (1, &json!("16384"), &json!(true)));
    assert!(!plan.to_string().contains("secret"));
}

#[test]
#[ignore = "needs Git"]
fn a_site_that_git_ignores_holds_for_both_sides() {
    let repository = two_clusters();
    repository.write(".gitignore", "b/yarn-site.xml");
    repository.write("b/yarn-site.xml", &xml(&["yarn.acl.enable=true"]));
    assert_eq!(repository.json("", &["diff", "b"]).1["changes"], json!([]));
}

#[test]
#[ignore = "needs Git"]
fn since_covers_what_changed_after_the_merge_base() {
    let repository = two_clusters();
    repository.git(&["branch", "topic"]);
    repository.write("b/capacity-scheduler.xml", &resized());
    repository.commit();
    repository.git(&["switch", "topic"]);
    assert_eq!(
        repository.json("", &["plan", "--since", "main", "--exit-code"]),
        (0, json!({ "version": 1, "clusters": [] }))
    );
    repository.write(FILE, &resized());
    repository.write("c/capacity-scheduler.xml", &resized());
    repository.commit();
    let (code, result) = repository.json("", &["plan", "--since", "main", "--exit-code"]);
    let verdict = |it: &Value| json!([it["path"], it["refresh"]["accepted"], it["restart"]["accepted"]]);
    let verdicts: Vec<Value> = result["clusters"].as_array().unwrap().iter().map(verdict).collect();
    assert_eq!((code, verdicts), (3, vec![json!([FILE, true, true]), json!(["c/capacity-scheduler.xml", null, true])]));
    std::fs::remove_dir_all(repository.0.file("b")).unwrap();
    assert_eq!(repository.json("", &["diff", "--since", "main", "b"]).1["clusters"][0]["deleted"], true);
}

#[test]
#[ignore = "needs Git"]
fn a_missing_revision_is_never_no_change() {
    let repository = two_clusters();
    let cases: [&[&str]; 4] = [&["--since", "origin/main"], &["gone:a", "a"], &["HEAD:c", "a"], &["--since=--all"]];
    for (command, arguments) in ["diff", "plan"].into_iter().flat_map(|command| cases.map(|case| (command, case))) {
        assert_eq!(repository.json("", &[&[command], arguments].concat()), (2, Value::Null), "{arguments:?}");
    }
}

#[test]
#[ignore = "needs Git"]
fn git_can_use_it_as_a_diff_driver() {
    let repository = two_clusters();
    repository.write(".git/info/attributes", "capacity-scheduler.xml diff=capsched");
    repository.write(FILE, "<configuration>");
    repository.write("b/capacity-scheduler.xml", &resized());
    repository.write("c/capacity-scheduler.xml", &xml(&["root.queues=x", "root.x.capacity=100"]));
    repository.git(&["add", "c"]);
    let text = repository.git(&["-c", &format!("diff.capsched.command='{TOOL}' diff"), "diff", "HEAD"]);
    assert!(
        ["does not start on b/a/", "capacity: 40 → 50", "x (added"].iter().all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
#[ignore = "needs Git"]
fn a_renamed_cluster_is_no_first_start() {
    let repository = two_clusters();
    repository.git(&["mv", "a", "c"]);
    repository.write("c/capacity-scheduler.xml", &two_queues(&[]).replace("default,etl", "default"));
    let clusters = repository.json("", &["plan", "--since", "main"]).1["clusters"].clone();
    assert_eq!((clusters.as_array().unwrap().len(), &clusters[0]["refresh"]["accepted"]), (1, &json!(false)));
}

#[test]
#[ignore = "needs Git"]
fn a_standby_may_have_started_on_an_earlier_revision() {
    let repository = two_clusters();
    repository.write(FILE, &two_queues(&["root.etl.state=STOPPED"]));
    repository.commit();
    repository.write(FILE, &xml(&["root.queues=default", "root.default.capacity=100"]));
    let verdict = |standby: &str| {
        let (code, plan) = repository.json("", &["plan", "a", "--standby", standby]);
        (code, plan["failover"]["accepted"].clone())
    };
    assert_eq!([verdict("HEAD:a"), verdict("HEAD~1:a")], [(0, json!(true)), (1, json!(false))]);
}
