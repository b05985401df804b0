//! Recordings as workloads: made-up ones that each show one inference, and those of `conformance/replays`.

#![allow(clippy::unwrap_used, reason = "a test may panic")]

mod common;

use common::{Directory, Run, run, two_queues};
use serde_json::{Value, json};

const EVIDENCE: &str = "conformance/replay-evidence";
const START: i64 = 1_772_409_600_000;
const ROOMY: [&str; 2] = ["--nodes", "20x8g:8"];

fn at(second: i64) -> i64 {
    START + second * 1000
}

/// It was submitted and launched at this second, with an AM of 1 GB.
fn new(kind: &str, second: i64) -> Value {
    json!({
        "user": "ann", "queue": "root.etl", "type": kind, "submitted": at(second), "launched": at(second),
        "am": { "memory": 1024, "vcores": 1 }, "state": "RUNNING", "containers": [],
    })
}

/// In containers of 2 GB.
fn level(held: u32, pending: u32) -> Value {
    json!({ "containers": [{ "memory": 2048, "vcores": 1, "held": held, "pending": pending }] })
}

/// The end of one that was launched at second 0, and whose containers of 2 GB ran for `work` seconds in sum.
fn end(state: &str, second: i64, work: i64) -> Value {
    let totals = json!({ "memory_seconds": 1024 * (second + 1) + 2048 * work, "vcore_seconds": second + work });
    json!({ "state": state, "ended": at(second), "totals": totals })
}

/// Of one node of 8 GB, polled every 10 seconds from second 0.
fn recording(polls: &[(i64, Value)]) -> String {
    let watch = json!({ "after": "start", "every": 10, "hadoop": "3.5.0" });
    let first = json!({ "at": START, "watch": watch, "nodes": { "a:1": { "memory": 8192, "vcores": 8 } } });
    let line = |(second, poll): &(i64, Value)| {
        let mut poll = poll.clone();
        poll["at"] = at(*second).into();
        format!("{poll}\n")
    };
    format!("{{\"capsched_recording\":1}}\n{first}\n{}", polls.iter().map(line).collect::<String>())
}

fn of_one(changes: &[(i64, Value)]) -> String {
    recording(&Vec::from_iter(changes.iter().map(|(second, change)| (*second, json!({ "apps": { "one": change } })))))
}

fn play(text: &str, flags: &[&str]) -> Run {
    let config = two_queues(&["root.etl.user-limit-factor=10"]);
    let home = Directory::with(&[("r.jsonl", text), ("capacity-scheduler.xml", &config)]);
    run(&[
        &["simulate", home.path(), "--workload", &home.file("r.jsonl"), "--hadoop", "3.5", "--format", "json"],
        flags,
    ]
    .concat())
}

/// The replay's one application ends within 3 seconds of this.
#[track_caller]
fn assert_ends(text: &str, flags: &[&str], second: i64) -> Run {
    let run = play(text, flags);
    let app = &run.json()["apps"][0];
    assert!(app["finished_at"].as_i64().is_some_and(|own| own.abs_diff(second) <= 3), "{app} {}", run.stderr);
    run
}

/// Twelve tasks of a minute, three at a time, from second 5.
fn waves() -> Vec<(i64, Value)> {
    let levels = [(10, level(3, 9)), (70, level(3, 6)), (130, level(3, 3)), (190, level(3, 0))];
    [&[(0, new("YARN", 0))], &levels[..], &[(250, end("FINISHED", 246, 720))]].concat()
}

#[test]
fn tasks_that_waited_run_together_where_there_is_room() {
    assert_eq!(assert_ends(&of_one(&waves()), &[], 247).json()["apps"][0]["completed"], 12);
    assert_ends(&of_one(&waves()), &ROOMY, 66);
    assert_ends(&of_one(&waves()), &["--nodes", "1x4g:4"], 726);
}

#[test]
fn a_later_stage_waits_for_the_one_before() {
    let levels = [(10, level(2, 2)), (70, level(2, 0)), (130, level(0, 0)), (160, level(1, 0))];
    let changes = [&[(0, new("YARN", 0))], &levels[..], &[(200, end("FINISHED", 196, 280))]].concat();
    assert_ends(&of_one(&changes), &ROOMY, 5 + 60 + 30 + 40 + 3);
}

#[test]
fn a_wait_for_room_does_not_delay_a_later_request() {
    let changes = [(0, new("YARN", 0)), (10, level(0, 2)), (310, level(3, 0)), (370, end("FINISHED", 366, 180))];
    assert_ends(&of_one(&changes), &ROOMY, 66);
}

#[test]
fn a_reduce_that_started_early_lasts_only_until_its_own_work_is_done() {
    // Five maps of a minute. The reduce holds a container from second 75, and needs 30 s after the last map.
    let levels = [(10, level(2, 3)), (70, level(2, 1)), (80, level(3, 1)), (130, level(2, 0)), (190, level(1, 0))];
    let changes = [&[(0, new("MAPREDUCE", 0))], &levels[..], &[(220, end("FINISHED", 216, 300 + 140))]].concat();

    assert_ends(&of_one(&changes), &ROOMY, 5 + 60 + 30 + 2);
}

#[test]
fn executors_share_their_work_and_keep_their_pauses() {
    let levels = [(10, level(2, 6)), (210, level(0, 0)), (310, level(1, 0))];
    let changes = [&[(0, new("SPARK", 0))], &levels[..], &[(360, end("FINISHED", 356, 450))]].concat();
    assert_ends(&of_one(&changes), &ROOMY, 5 + 50 + 100 + 50 + 3);
}

#[test]
fn a_backlog_that_drains_is_one_stage() {
    let levels = (0..8).map(|wave| (10 + 60 * i64::from(wave), level(1, 8 - wave)));
    let changes =
        Vec::from_iter([(0, new("TEZ", 0))].into_iter().chain(levels).chain([(490, end("FINISHED", 486, 480))]));
    assert_ends(&of_one(&changes), &ROOMY, 5 + 480 / 9 + 2);
}

#[test]
fn a_preempted_task_is_played_once() {
    let mut last = end("FINISHED", 146, 2 * 100 + 30);
    last["totals"]["preempted_containers"] = 1.into();
    last["totals"]["preempted_memory_seconds"] = (2048 * 30).into();
    let levels = [(10, level(2, 0)), (40, level(1, 1)), (50, level(2, 0)), (110, level(1, 0))];
    let run = assert_ends(&of_one(&[&[(0, new("YARN", 0))], &levels[..], &[(150, last)]].concat()), &ROOMY, 107);
    assert_eq!(run.json()["apps"][0]["completed"], 2);
}

#[test]
fn what_was_not_seen_whole_is_played_as_far_as_it_was_and_said() {
    let said = |run: Run, words: &str| assert!(run.stderr.contains(words), "{}", run.stderr);
    let killed = [(0, new("YARN", 0)), (10, level(3, 90)), (70, end("KILLED", 65, 180))];
    let run = assert_ends(&of_one(&killed), &[], 66);
    assert_eq!(run.json()["apps"][0]["completed"], 3);
    said(run, "1 recorded application: killed or failed");

    let unfinished = of_one(&waves()[..3]) + &format!("{{\"at\":{}}}\n", at(125));
    let run = assert_ends(&unfinished, &ROOMY, 66);
    assert_eq!(run.json()["apps"][0]["completed"], 12);
    said(run, "still running when the recording ended");

    let mut earlier = new("YARN", -5000);
    earlier["containers"] = level(3, 0)["containers"].take();
    let mut on_old_release = earlier.clone();
    on_old_release["launched"] = Value::Null;
    said(
        assert_ends(&of_one(&[(0, on_old_release), (50, end("FINISHED", 46, 15_000))]), &[], 46),
        "reported no launch",
    );
    said(
        assert_ends(&of_one(&[(0, earlier), (50, end("FINISHED", 46, 15_000))]), &[], 46),
        "running before the recording began",
    );

    assert_ends(&of_one(&[(0, new("YARN", 0)), (100, end("FINISHED", 95, 0))]), &[], 95);

    let mut waiting = new("YARN", 0);
    waiting["launched"] = Value::Null;
    waiting["state"] = "ACCEPTED".into();
    let hidden = json!({ "user": "bob", "queue": "root.etl", "hidden": true });
    let polls = [(0, json!({ "apps": { "one": new("YARN", 0), "two": waiting, "three": hidden } })), (50, json!({}))];
    let run = assert_ends(&recording(&polls), &[], 50);
    assert!(run.stderr.contains("no AM was launched") && run.json()["apps"][1].is_null());
    said(run, "1 application that the ResourceManager hid");
}

#[test]
fn one_whose_containers_no_poll_saw_is_played_from_its_totals() {
    let run = assert_ends(&of_one(&[(0, new("YARN", 0)), (10, end("FINISHED", 9, 16))]), &ROOMY, 9);
    assert!(run.json()["containers_allocated"].as_u64() > Some(1) && run.json().get("bounds").is_some());
}

#[test]
fn nodes_come_and_go_unless_others_are_given() {
    let node = json!({ "memory": 65_536, "vcores": 64, "rack": "/r2" });
    let with_nodes = |second: i64, nodes: Value| {
        let mut polls =
            Vec::from_iter(waves().into_iter().map(|(second, change)| (second, json!({ "apps": { "one": change } }))));
        polls.insert(2, (second, json!({ "nodes": nodes })));
        recording(&polls)
    };
    assert_ends(&with_nodes(30, json!({ "b:1": node })), &[], 91);
    assert_ends(&with_nodes(30, json!({ "b:1": node })), &["--nodes", "1x8g:8"], 247);
    // The AM and its three tasks stay on the node that has left.
    let run = assert_ends(
        &with_nodes(30, json!({ "a:1": null, "b:1": { "memory": 8192, "vcores": 8, "rack": "/r2" } })),
        &[],
        247,
    );
    assert_eq!(run.json()["apps"][0]["attempts"], 1);
}

#[test]
fn a_container_on_a_borrowed_node_is_asked_for_without_its_label() {
    let mut borrowed = level(2, 0);
    borrowed["containers"][0]["label"] = "spot".into();
    let polls = [
        (0, json!({ "labels": { "spot": false }, "apps": { "one": new("YARN", 0) } })),
        (10, json!({ "apps": { "one": borrowed } })),
        (70, json!({ "apps": { "one": end("FINISHED", 66, 120) } })),
    ];
    assert_ends(&recording(&polls), &ROOMY, 66);
}

#[test]
fn files_as_editors_and_crashes_leave_them_are_read() {
    let text = of_one(&waves());
    assert_ends(&format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")), &[], 247);
    assert_ends(&text.replace("\"state\"", "\"later\":[1],\"state\""), &[], 247);
    assert!(assert_ends(&format!("{text}{{\"at\":17"), &[], 247).stderr.contains("line 9, which is the last"));
}

#[test]
fn a_damaged_recording_is_refused_at_its_line() {
    let text = of_one(&waves());
    let without = |line: usize| {
        text.split_inclusive('\n').enumerate().filter(|(at, _)| at + 1 != line).map(|(_, it)| it).collect::<String>()
    };
    for (text, message) in [
        (text.replace("recording\":1", "recording\":2"), "r.jsonl:1:1: this recording has version 2"),
        (text.replace("\"pending\":6", "\"pending\":-6"), "r.jsonl:5:"),
        (text.replace(&at(70).to_string(), "-1"), "r.jsonl:5:1: -1 is not a time"),
        (text.repeat(2), "r.jsonl:10:1: this poll is earlier"),
        (without(2), "r.jsonl:2:1: the first poll has no \"watch\""),
        (without(3), "r.jsonl:3:1: \"one\" comes without its user"),
        ("{\"capsched_recording\":1}\n".to_owned(), "has no whole poll yet"),
    ] {
        let run = play(&text, &[]);
        assert!(run.code == 2 && run.stderr.contains(message), "{message}: {}", run.stderr);
    }
}

#[test]
fn a_recording_is_no_configuration() {
    let run = run(&["simulate", "fixtures/recording/interrupted.jsonl"]);
    assert!(run.code == 2 && run.stderr.contains("give this with --workload"), "{}", run.stderr);
}

#[test]
fn no_number_in_a_recording_causes_a_panic() {
    for kind in ["YARN", "MAPREDUCE", "SPARK"] {
        let text = of_one(&waves()).replace("YARN", kind);
        for (colon, _) in text.match_indices("\":").filter(|(at, _)| text.as_bytes()[at + 2].is_ascii_digit()) {
            let (before, rest) = text.split_at(colon + 2);
            for number in ["0", "4294967295", "31000000000000", "9223372036854775807"] {
                let run = play(
                    &[before, number, rest.trim_start_matches(|c: char| c.is_ascii_digit())].concat(),
                    &["--until", "5m"],
                );
                assert!(run.code == 0 || run.code == 2 && !run.stderr.is_empty());
            }
        }
    }
}

#[test]
fn a_load_simulator_trace_has_stages_and_delays() {
    let job = |kind: &str, second: Value| {
        json!({ "am.type": kind, "job.queue.name": "etl", "job.start.ms": 0, "job.tasks": [{ "count": 2, "container.duration.ms": 60_000 }, second] }).to_string()
    };
    assert_ends(&job("mapreduce", json!({ "container.type": "reduce", "container.duration.ms": 30_000 })), &ROOMY, 92);
    assert_ends(
        &job("dag", json!({ "container.request.delay": 100_000, "container.duration.ms": 30_000 })),
        &ROOMY,
        131,
    );
}

fn real(run: &str) -> Value {
    serde_json::from_slice(&std::fs::read(format!("{EVIDENCE}/{run}/real.json")).unwrap()).unwrap()
}

fn sum(apps: &Value, from: &str, to: &str) -> f64 {
    apps.as_array().unwrap().iter().map(|app| app[to].as_f64().unwrap() - app[from].as_f64().unwrap()).sum()
}

#[test]
fn real_runs_are_predicted_within_a_fifth() {
    for mix in ["serial", "elastic", "held-out"] {
        for variant in ["same", "queues", "nodes", "recommended"] {
            let real = real(&format!("{mix}/{variant}"));
            let config = format!("{EVIDENCE}/{mix}/{variant}/capacity-scheduler.xml");
            let workload = format!("--workload={EVIDENCE}/{mix}/same/every-3s.jsonl");
            let nodes = format!("--nodes={}x8g:8", real["nodes"]);
            let mut arguments =
                vec!["simulate", &config, &workload, "--hadoop", real["release"].as_str().unwrap(), "--format=json"];
            arguments.extend((variant == "nodes").then_some(nodes.as_str()));
            let predicted = sum(&run(&arguments).json()["apps"], "submitted_at", "finished_at");
            let real = sum(&real["apps"], "submitted", "finished") / 1000.0;
            assert!((predicted / real - 1.0).abs() <= 0.2, "{mix}, {variant}: {predicted} s for a real {real} s");
        }
    }
}

/// The sample is as the first version wrote it, through a kill and a failover, and must always be read.
#[test]
fn the_first_version_is_read() {
    let run =
        run(&["simulate", "fixtures/recording", "--workload", "fixtures/recording/interrupted.jsonl", "--format=json"]);
    assert!(run.stderr.contains("2 gaps"), "{}", run.stderr);
    let played =
        Vec::from_iter(run.json()["apps"].as_array().unwrap().iter().map(|app| json!([app["queue"], app["state"]])));
    assert_eq!(played, ["root.etl", "root.default", "root.adhoc"].map(|queue| json!([queue, "FINISHED"])));
}
