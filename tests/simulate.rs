//! `simulate` as an operator runs it. `conformance.rs` holds its results to Hadoop's.

mod common;

use common::{Directory, Run, run, run_with, two_queues, xml};
use serde_json::json;

const AM_SHARE: &str = "examples/am-share/scenario.yaml";
const NODES: &str = "nodes: {count: 2, memory: 8g, vcores: 8}\n";

fn play(scenario: &str, flags: &[&str]) -> Run {
    let directory = Directory::with(&[("capacity-scheduler.xml", &two_queues(&[])), ("s.yaml", scenario)]);
    run(&[&["simulate", &directory.file("s.yaml")], flags].concat())
}

#[test]
fn reports_fit_80_columns() {
    let reports = [
        ("borrowing", &["examples/borrowing/scenario.yaml"][..]),
        ("waiting", &["examples/four-users/scenario.yaml"]),
        ("against", &[AM_SHARE, "--against", "examples/am-share/larger.xml"]),
    ];
    for (name, arguments) in reports {
        let text = run_with(&[&["simulate"], arguments].concat(), "", Some(80)).stdout;
        assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
        insta::assert_snapshot!(name, text);
    }
}

#[test]
fn units_and_streams_mean_what_plain_json_spells_out() {
    let short = format!(
        "{NODES}events:\n- {{at: 1m, repeat: 2, every: 1m30s, submit: {{name: a, containers: {{count: 3, memory: 2g, duration: 1m}}}}}}\nuntil: 10m"
    );
    let submit = |name, at| json!({ "at": at, "submit": { "name": name, "containers": [{ "count": 3, "memory": 2048, "duration": 60 }] } });
    let nodes = json!([{ "count": 2, "memory": 8192, "vcores": 8 }]);
    let long = json!({ "nodes": nodes, "events": [submit("a-1", 60), submit("a-2", 150)], "until": 600 });
    let [short, long] = [short, long.to_string()].map(|scenario| play(&scenario, &["--format", "json"]).json());
    assert_eq!(short["apps"][1]["state"], "FINISHED");
    assert_eq!(short["apps"], long["apps"]);
}

#[test]
fn a_quick_question_needs_no_file_and_is_played_to_its_end() {
    let submit = "queue=etl,user=ann,containers=100x4g:2,duration=10m";
    let played = run_with(
        &["simulate", "-", "--nodes", "10x64g:16", "--submit", submit, "--format", "json"],
        two_queues(&[]),
        None,
    )
    .json();
    assert_eq!((&played["apps"][0]["state"], &played["apps"][0]["completed"]), (&json!("FINISHED"), &json!(100)));
    // The user limit of 384 GB holds fewer than 100 containers, so there are two waves.
    assert!((1200..1260).contains(&played["apps"][0]["finished_at"].as_i64().unwrap()));
}

#[test]
fn the_trace_has_each_decision_with_its_numbers() {
    let text = run(&["simulate", AM_SHARE, "--trace", "--until", "15"]).words();
    assert!(text.contains("0s job-1 gets 2 GB on node1 for its AM"), "{text}");
    assert!(
        text.contains("10s job-2 waits (queue-am-limit): root.default allows 3 GB of AMs; they hold 2 GB"),
        "{text}"
    );
    let played = run(&["simulate", AM_SHARE, "--trace", "--until", "15", "--format", "json"]).json();
    assert_eq!(played["decisions"].as_array().unwrap().last().unwrap()["reason"], "queue-am-limit");
    assert_eq!(played["allocations"].as_array().unwrap().len(), 3);
}

#[test]
fn csv_has_a_row_for_each_change_and_the_last_second() {
    let text = run(&["simulate", AM_SHARE, "--format", "csv", "--until", "15"]).stdout;
    assert!(text.starts_with("second,queue,partition,used_memory,used_vcores,pending_memory,"));
    let rows = text.lines().map(|row| row.split(',').collect::<Vec<_>>()).filter(|row| row[1] == "root.default");
    let series: Vec<_> = rows.map(|row| [row[0], row[3], row[5]]).collect();
    assert_eq!(series, [["0", "2048", "4096"], ["1", "6144", "0"], ["10", "6144", "2048"], ["15", "6144", "2048"]]);
}

#[test]
fn names_stay_text_in_a_spreadsheet_and_a_terminal() {
    let scenario =
        "nodes: [{memory: 8g}, {memory: 8g, label: '=1+1'}]\nevents: [{submit: {name: \"a\\e[2Jb\", queue: nowhere}}]";
    assert!(play(scenario, &["--format", "csv"]).stdout.contains(",'=1+1,"));
    let text = play(scenario, &["--trace"]).stdout;
    assert!(text.contains("[2Jb") && !text.contains('\x1b'), "{text}");
}

#[test]
fn against_names_who_gains() {
    let played = run(&["simulate", AM_SHARE, "--against", "examples/am-share/larger.xml", "--format", "json"]).json();
    let gains = ["job-2", "job-3", "job-4"].map(|app| json!({ "app": app, "change": "gains" }));
    assert_eq!(played["changes"], json!(gains));
    assert_eq!(played["against"]["apps"][1]["started_at"], 10);
}

/// What `--against` prints for some work, where the other configuration has these settings too.
fn against(events: &str, settings: &[&str], format: &str) -> common::Run {
    let usual = ["root.etl.user-limit-factor=4", "root.default.user-limit-factor=4", "maximum-am-resource-percent=1"];
    let directory = Directory::with(&[
        ("capacity-scheduler.xml", &common::two_queues(&usual)),
        ("other.xml", &common::two_queues(&[&usual, settings].concat())),
        ("s.yaml", &format!("nodes: {{count: 4, memory: 8g}}\nuntil: done\nevents:\n{events}")),
    ]);
    run(&["simulate", &directory.file("s.yaml"), "--against", &directory.file("other.xml"), "--format", format])
}

#[test]
fn against_sums_the_times_and_names_the_queue_that_feels_it() {
    let events = "- submit: {name: big, queue: etl, containers: {count: 24, duration: 100}}\n\
                  - submit: {name: small, containers: {count: 2, duration: 100}}";
    let capped = ["root.etl.maximum-capacity=60"];
    let played = against(events, &capped, "json").json();
    let sum = |run: &serde_json::Value| -> u64 {
        run["apps"].as_array().unwrap().iter().map(|app| app["finished_at"].as_u64().unwrap()).sum()
    };
    let effect = &played["effect"];
    assert_eq!([&effect["finish"]["before"], &effect["finish"]["after"]], [sum(&played), sum(&played["against"])]);
    assert_eq!([&effect["negligible"], &effect["queues"][0]["path"]], [&json!(false), &json!("root.etl")]);
    assert_eq!(played["changes"], json!([{ "app": "big", "change": "loses" }]));
    for text in ["text", "html"].map(|format| against(events, &capped, format).words()) {
        assert!(text.contains("In root.etl, waits stay at 0s, and submit-to-finish times rise from 1m"), "{text}");
        assert!(!text.contains("In root.default,") && !text.contains("negligible"), "{text}");
    }
}

#[test]
fn against_calls_a_few_seconds_negligible() {
    let events = "- submit: {queue: etl, containers: {count: 24, duration: 10m}}";
    let faster = ["per-node-heartbeat.maximum-offswitch-assignments=8"];
    let played = against(events, &faster, "json").json();
    assert_ne!(played["apps"][0]["finished_at"], played["against"]["apps"][0]["finished_at"]);
    assert_eq!([&played["effect"]["negligible"], &played["changes"]], [&json!(true), &json!([])]);
    assert!(against(events, &faster, "text").words().contains("The effect is negligible. In sum,"));
}

#[test]
fn against_does_not_call_a_rejection_negligible() {
    let events = "- submit: {queue: etl, containers: {duration: 5}}";
    let effect = &against(events, &["root.etl.state=STOPPED"], "json").json()["effect"];
    assert_eq!(
        [&effect["negligible"], &effect["lose"], &effect["finish"]["apps"]],
        [&json!(false), &json!(1), &json!(0)]
    );
    for text in ["text", "html"].map(|format| against(events, &["root.etl.state=STOPPED"], format).words()) {
        assert!(text.contains("no times can be compared") && !text.contains("stay at"), "{text}");
    }
}

#[test]
fn against_gives_no_time_to_finish_for_work_that_is_killed() {
    let events = "- submit: {queue: etl, containers: {duration: 10m}}";
    let text = against(events, &["root.etl.maximum-application-lifetime=60"], "text").words();
    assert!(text.contains("waits stay at 0s, and no application finishes in both runs"), "{text}");
}

#[test]
fn the_header_counts_the_nodes_that_are_in_service() {
    // A recording's node leaves by shrinking to nothing.
    for leaves in ["remove_node: node1", "resize: node1, memory: 0, vcores: 0"] {
        let text = play(&format!("{NODES}events: [{{at: 10, {leaves}}}]"), &[]).words();
        assert!(text.contains("2 nodes and 16 GB at first, 1 node and 8 GB at the end, played"), "{text}");
    }
}

#[test]
fn a_mistake_in_a_scenario_is_located() {
    let mistakes = [
        ("- submit: {queu: etl}", "s.yaml:3:12: a submission has the unknown key \"queu\"; did you mean \"queue\"?"),
        ("- {at: -3, submit: {}}", "s.yaml:3:8: \"-3\" is not a time"),
        ("- submit: {containers: {memory: 4x}}", "s.yaml:3:33: \"4x\" is not an amount of memory"),
        ("- kill: nobody", "s.yaml:3:9: no application \"nobody\" has been submitted by then"),
        ("- remove_node: node9", "they are called node1 to node2"),
        ("- stop_queue: etk", "s.yaml:3:15: there is no queue etk; did you mean etl?"),
        ("- refresh: new.xml", "s.yaml:3:12: cannot open"),
        ("- {repeat: 900000, submit: {}}", "passes the limit of 500000 events"),
        ("- {at: 40d, submit: {}}", "passes the limit of 31d"),
    ];
    for (event, message) in mistakes {
        let result = play(&format!("{NODES}events:\n{event}\n"), &[]);
        assert!(result.code == 2 && result.stderr.contains(message), "{event}: {}", result.stderr);
    }
    assert!(play("nodes: {count: 200000}", &[]).stderr.contains("limit of 100000"));
}

#[test]
fn a_near_miss_of_a_queue_is_rejected_as_hadoop_would_with_a_suggestion() {
    let result = play(&format!("{NODES}events: [submit: {{queue: etll}}]"), &[]);
    assert_eq!(result.code, 0);
    assert!(result.words().contains("app1 (unknown-queue): Hadoop 3.4 knows no queue etll; did you mean etl?"));
}

#[test]
fn a_configuration_that_does_not_load_is_not_played() {
    let file = xml(&["root.queues=default", "root.default.capacity=90"]);
    let result = run_with(&["simulate", "-", "--nodes", "2x8g:8", "--submit", "containers=1"], file, None);
    assert!(result.code == 1 && result.stdout.contains("capacity-sum"), "{}", result.stdout);
}

#[test]
fn against_reads_the_site_beside_the_other_configuration() {
    let config = std::fs::read_to_string("examples/borrowing/capacity-scheduler.xml").unwrap();
    let other = Directory::with(&[("capacity-scheduler.xml", &config), ("yarn-site.xml", &xml(&[]))]);
    let played =
        run(&["simulate", "examples/borrowing/scenario.yaml", "--against", other.path(), "--format", "json"]).json();
    assert_eq!(played["changes"], json!([{ "app": "report", "change": "loses" }]));
}

#[test]
fn a_submission_after_the_end_is_not_dropped_in_silence() {
    assert!(play(NODES, &["--submit", "at=5m", "--until", "1m"]).words().contains("The run was cut off"));
}

#[test]
fn a_key_given_twice_is_refused_in_the_operators_words() {
    assert!(play(NODES, &["--submit", "queue=etl,queue=default"]).stderr.contains("queue is given twice"));
    let message = play("until: 1\nuntil: 2", &[]).stderr;
    assert!(message.contains("s.yaml:2:1") && message.contains("\"until\" is given twice"), "{message}");
}

#[test]
fn a_blacklist_that_names_no_node_is_remarked_on() {
    let remarks = ["node1", "/default-rack", "node99"]
        .map(|place| play(&format!("{NODES}\nevents: [{{submit: {{name: a, blacklist: [{place}]}}}}]"), &[]).stderr);
    assert_eq!(remarks.map(|text| text.contains("is no node or rack")), [false, false, true]);
}
