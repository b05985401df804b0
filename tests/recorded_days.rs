//! Recordings with more than one file, attempt or queue for an application.

#![allow(clippy::unwrap_used, reason = "a helper may panic")]

mod common;

use common::{Directory, Run, run, two_queues};
use serde_json::{Value, json};

const START: i64 = 1_800_000_000_000;

/// A file whose polls are each at a second, and whose first has a node of 16 GB.
fn file(node: &str, polls: &[(i64, Value)]) -> String {
    let line = |(at, (second, apps)): (usize, &(i64, Value))| {
        let mut poll = json!({ "at": START + second * 1000, "apps": apps });
        if at == 0 {
            poll["watch"] = json!({ "after": "start", "every": 10, "addresses": [] });
            poll["nodes"] = json!({ node: { "memory": 16384, "vcores": 16 } });
        }
        format!("{poll}\n")
    };
    format!("{{\"capsched_recording\":1}}\n{}", polls.iter().enumerate().map(line).collect::<String>())
}

/// It has an AM of 2 GB from this second on, and so many containers of 1 GB.
fn running(user: &str, queue: &str, second: i64, held: u32) -> Value {
    let at = START + second * 1000;
    json!({
        "user": user, "queue": queue, "submitted": at, "launched": at, "state": "RUNNING", "am": { "memory": 2048, "vcores": 1 },
        "containers": [{ "memory": 1024, "vcores": 1, "held": held }],
    })
}

fn command(name: &str, recording: &str, flags: &[&str]) -> Run {
    let closed = ["root.acl_submit_applications= ", "root.acl_administer_queue= "];
    let config = |acl: &str| two_queues(&[closed[0], closed[1], &format!("root.etl.acl_submit_applications={acl}")]);
    let files = [
        ("capacity-scheduler.xml", &*config("ann,bob")),
        ("bob.xml", &config("bob")),
        ("staff.xml", &config("bob staff")),
        ("r.jsonl", recording),
    ];
    let home = Directory::with(&files);
    let flags = Vec::from_iter(flags.iter().map(|flag| flag.replace("DIR", home.path())));
    let own = [name, home.path(), "--set=yarn.acl.enable=true", "--workload", &home.file("r.jsonl")];
    let format = flags.iter().all(|flag| flag != "--format").then_some("--format=json");
    run(&Vec::from_iter(own.into_iter().chain(format).chain(flags.iter().map(String::as_str))))
}

fn mean(usage: &Run, path: &str) -> Value {
    let all = usage.json()["queues"].as_array().unwrap_or_else(|| unreachable!("{}", usage.stderr)).clone();
    all.iter().find(|queue| queue["path"] == path).unwrap()["mean"]["memory"].clone()
}

#[test]
fn what_a_later_file_lacks_has_gone() {
    let first = file("n1", &[(0, json!({ "a": running("ann", "root.etl", 0, 6) })), (100, json!({}))]);
    let joined = first + &file("n2", &[(200, json!({})), (500, json!({}))]);
    let usage = command("usage", &joined, &[]);
    assert_eq!(mean(&usage, "root.etl"), 2048, "8 GB for 100 of the 400 seconds that were watched");
    assert_eq!(usage.json()["queues"][0]["partitions"][""]["guaranteed"]["memory"], 16384);
}

#[test]
fn an_am_that_is_awaited_again_is_no_use() {
    let state = |state: &str| json!({ "a": { "state": state } });
    let polls = [
        (0, json!({ "a": running("ann", "root.etl", 0, 0) })),
        (100, state("ACCEPTED")),
        (900, state("RUNNING")),
        (1000, json!({})),
    ];
    let usage = command("usage", &file("n1", &polls), &[]);
    assert_eq!(mean(&usage, "root.etl"), 410);
    assert!(usage.stdout.contains("It was mostly AMs that waited"), "{}", usage.stdout);
}

#[test]
fn a_queue_whose_work_was_moved_away_or_hidden_is_not_called_idle() {
    let is_called_idle = |first: Value, last: Value| {
        let usage = command("usage", &file("n1", &[(0, first), (990, last), (1000, json!({}))]), &[]);
        usage.json()["findings"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["kind"] == "idle" && it.to_string().contains("root.etl"))
    };
    assert!(is_called_idle(json!({ "a": running("ann", "root.default", 0, 6) }), json!({})));
    assert!(!is_called_idle(
        json!({ "a": running("ann", "root.etl", 0, 6) }),
        json!({ "a": { "queue": "root.default" } })
    ));
    let hidden = json!({ "user": "bob", "queue": "root.etl", "state": "RUNNING", "hidden": true });
    assert!(!is_called_idle(json!({ "a": running("ann", "root.default", 0, 6), "b": hidden }), json!({})));
}

#[test]
fn a_user_is_blamed_only_for_waits_while_that_user_had_work() {
    let is_blamed = |arrival: i64| {
        let mut late = running("bob", "root.etl", arrival, 0);
        late["launched"] = (START + (arrival + 100) * 1000).into();
        late["ended"] = (START + (arrival + 110) * 1000).into();
        let polls =
            [(0, json!({})), (990, json!({ "a": running("ann", "root.etl", 500, 6), "b": late })), (2000, json!({}))];
        command("usage", &file("n1", &polls), &[]).stdout.contains("dominant-user")
    };
    assert_eq!([10, 600].map(is_blamed), [false, true]);
}

#[test]
fn that_a_job_ran_does_not_show_that_other_acls_would_let_it_in() {
    let recording = file("n1", &[(0, json!({ "a": running("ann", "root.etl", 0, 6) })), (100, json!({}))]);
    let locked_out = command("simulate", &recording, &["--against", "DIR/bob.xml"]).json();
    assert_eq!(
        (&locked_out["against"]["apps"][0]["reason"], &locked_out["effect"]["negligible"]),
        (&json!("acl-denied"), &json!(false))
    );
    let undecided = |format| command("simulate", &recording, &["--against", "DIR/staff.xml", "--format", format]);
    for report in ["text", "html", "json"].map(|format| undecided(format).words()) {
        assert!(report.contains("whether ann could still submit") && !report.contains("is negligible"), "{report}");
    }
    assert_eq!(undecided("json").json()["effect"]["negligible"], false);
}
