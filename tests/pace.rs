//! Applications that take time to start and ask in stages, and asynchronous scheduling.

mod common;

use common::{Directory, ON_HEARTBEATS, Run, run, two_queues};
use serde_json::{Value, json};

fn play(events: &str, more: &[&str], flags: &[&str]) -> Run {
    let scenario = format!("nodes: {{count: 2, memory: 8g, vcores: 8}}\nuntil: done\nevents:\n{events}\n");
    let config = two_queues(&[&["root.etl.user-limit-factor=10"], more].concat());
    let home = Directory::with(&[("s.yaml", &scenario), ("capacity-scheduler.xml", &config)]);
    run(&[&["simulate", &home.file("s.yaml"), "--format", "json"], flags].concat())
}

/// When the one application starts and finishes, with all that fits granted in the next second.
fn times(keys: &str) -> Value {
    let app = &play(&format!("- submit: {{queue: etl, {keys}}}"), &[], &["--hadoop", "3.5"]).json()["apps"][0];
    json!([app["started_at"], app["finished_at"]])
}

#[test]
fn an_am_takes_time_to_start_and_to_end() {
    assert_eq!(times("containers: {count: 4, duration: 10m}"), json!([0, 601]));
    assert_eq!(times("am: {startup: 8s}, containers: {count: 4, duration: 10m}"), json!([0, 609]));
    assert_eq!(times("am: {startup: 8s, shutdown: 3s}, containers: {count: 4, duration: 10m}"), json!([0, 612]));
    assert_eq!(times("am: {duration: 5m}"), json!([0, 300]));
    assert_eq!(times("am: {duration: 5m}, containers: {duration: 1m}"), json!([0, 300]));
    assert_eq!(times("am: {shutdown: 5s}"), json!([0, null]));
}

#[test]
fn a_stage_waits_for_those_before_it() {
    let maps = "{count: 4, duration: 100}";
    assert_eq!(times(&format!("containers: [{maps}, {{duration: 50}}]")), json!([0, 101]));
    assert_eq!(times(&format!("stages: [{maps}, {{duration: 50}}]")), json!([0, 152]));
    assert_eq!(times(&format!("containers: {maps}, stages: {{duration: 50, delay: 20}}")), json!([0, 172]));
    assert_eq!(times(&format!("containers: [{{duration: 10}}, {maps}, {{duration: 200, after: 1}}]")), json!([0, 212]));
}

#[test]
fn executors_finish_sooner_the_more_there_are() {
    assert_eq!(times("containers: {count: 2, work: 1000}"), json!([0, 501]));
    assert_eq!(times("containers: {count: 10, work: 1000}"), json!([0, 101]));
    // Only three fit beside the AM, and the others are no longer asked for once the work is done.
    assert_eq!(times("containers: {count: 10, memory: 4g, work: 900}"), json!([0, 301]));
    let bursts = "[{count: 4, time: 400}, {count: 1, time: 50}, {count: 0, time: 30}, {count: 2, time: 20}]";
    assert_eq!(times(&format!("containers: {{work: {bursts}}}")), json!([0, 192]));
    assert_eq!(times("stages: [{count: 10, memory: 4g, work: 900}, {duration: 10}]"), json!([0, 312]));
}

#[test]
fn work_outlasts_a_lost_am() {
    let events =
        "- submit: {queue: etl, am: {startup: 5}, containers: {count: 2, work: 1000}}\n- {at: 206, remove_node: node1}";
    let app = &play(events, &[], &["--hadoop", "3.5"]).json()["apps"][0];
    assert_eq!([&app["attempts"], &app["finished_at"]], [2, 512]);
}

#[test]
fn a_later_stage_is_refused_only_when_it_is_asked_for() {
    let app =
        &play("- submit: {queue: etl, stages: [{count: 3, duration: 10}, {memory: 99g}]}", &[], &[]).json()["apps"][0];
    assert_eq!((&app["completed"], &app["reason"]), (&json!(3), &json!("request-too-large")));
}

#[test]
fn asynchronous_scheduling_fills_a_cluster_at_once() {
    let finish = |flags: &[&str]| {
        play("- submit: {queue: etl, containers: {count: 14, duration: 60}}", &[], flags).json()["apps"][0]["finished_at"].clone()
    };
    assert_eq!(finish(&["--hadoop", "3.4"]), 67);
    assert_eq!(finish(&["--hadoop", "3.5"]), 61);
    assert_eq!(finish(&["--hadoop", "emr-7.7.0"]), 61);
    assert_eq!(finish(&[&["--hadoop", "3.5"], &ON_HEARTBEATS[..]].concat()), 67);
    assert_eq!(finish(&["--set", "yarn.scheduler.capacity.schedule-asynchronously.enable=true"]), 61);
}

#[test]
fn an_application_that_really_ran_is_not_turned_away_for_unknown_groups() {
    let closed =
        ["root.acl_submit_applications= ", "root.acl_administer_queue= ", "root.etl.acl_submit_applications= staff"];
    let mapped = ["queue-mappings=g:staff:etl,u:%user:default", "queue-mappings-override.enable=true"];
    let by_user = ["queue-mappings=u:ann:default", "queue-mappings-override.enable=true"];
    let lands = |settings: &[&str], is_recorded: bool, flags: &[&str]| {
        let events =
            format!("- submit: {{user: ann, queue: etl, recorded: {is_recorded}, containers: {{duration: 1}}}}");
        let app = &play(&events, settings, &[&["--set", "yarn.acl.enable=true"], flags].concat()).json()["apps"][0];
        app[if app["state"] == "REJECTED" { "reason" } else { "queue" }].clone()
    };
    assert_eq!(lands(&closed, false, &[]), "acl-denied");
    assert_eq!(lands(&closed, true, &[]), "root.etl");
    assert_eq!(lands(&closed, true, &["--groups", "ann=guests"]), "acl-denied");
    assert_eq!(lands(&mapped, true, &[]), "root.etl");
    assert_eq!(lands(&mapped, true, &["--groups", "ann=guests"]), "root.default");
    assert_eq!(lands(&by_user, true, &[]), "root.default");
}

#[test]
fn requests_that_could_never_be_made_are_refused() {
    for (keys, message) in [
        ("containers: [{count: 2}, {after: 3}]", "the requests before this one have only 2 containers"),
        ("containers: {duration: 5, work: 10}", "and not both"),
        ("containers: {work: [{count: 2}]}", "needs \"time\""),
    ] {
        let run = play(&format!("- submit: {{{keys}}}"), &[], &[]);
        assert!(run.code == 2 && run.stderr.contains(message), "{}", run.stderr);
    }
}
