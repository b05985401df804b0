//! `record` against a mock ResourceManager. `tests/replays.rs` plays recordings.

#![allow(clippy::unwrap_used, reason = "the mock may panic")]

mod common;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use common::{BEGAN, Directory, Run, mock, run};
use serde_json::{Value, json};

fn at(second: i64) -> i64 {
    BEGAN.as_millis() as i64 + second * 1000
}

fn id(number: u32) -> String {
    format!("application_1_{number:04}")
}

fn size(memory: i64, vcores: i64) -> Value {
    json!({ "memory": memory, "vCores": vcores })
}

fn with(mut value: Value, more: Value) -> Value {
    value.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    value
}

/// It has an AM of 1 GB, and `held` and `pending` are as MB and count.
fn running(number: u32, held: &[(i64, i64)], pending: &[(i64, i64)]) -> Value {
    let count = 1 + held.iter().map(|(_, count)| count).sum::<i64>();
    let memory = 1024 + held.iter().map(|(memory, count)| memory * count).sum::<i64>();
    let request = |&(memory, count): &(i64, i64)| json!({ "priority": memory, "resourceName": "*", "capability": size(memory, 1), "numContainers": count });
    json!({
        "id": id(number), "user": "ann", "queue": "root.etl", "state": "RUNNING", "applicationType": "YARN",
        "name": "select secret", "applicationTags": "secret", "diagnostics": "secret",
        "startedTime": at(-20), "launchTime": at(-19), "finishedTime": 0, "runningContainers": count,
        "resourceRequests": Value::from_iter(pending.iter().map(request)),
        "resourceInfo": { "resourceUsagesByPartition": [{ "partitionName": "", "used": size(memory, count), "amUsed": size(1024, 1) }] },
    })
}

fn finished(number: u32, second: i64) -> Value {
    let end = json!({
        "state": "FINISHED", "finishedTime": at(second), "runningContainers": -1, "resourceInfo": null,
        "memorySeconds": 90_000, "vcoreSeconds": 60,
    });
    with(running(number, &[], &[]), end)
}

/// What the cluster is like at one poll.
#[derive(Clone)]
struct Moment {
    apps: Vec<Value>,
    nodes: u32,
    used: i64,
    active_since: i64,
    is_up: bool,
    /// More lines for the head of each reply.
    headers: &'static str,
}

fn moment(apps: &[Value]) -> Moment {
    Moment { apps: apps.to_vec(), nodes: 2, used: 0, active_since: at(-1000), is_up: true, headers: "" }
}

fn down() -> Moment {
    Moment { is_up: false, ..moment(&[]) }
}

/// Each question for the unfinished applications gets the next moment, and the last stays.
fn cluster(moments: Vec<Moment>) -> (String, mpsc::Receiver<String>) {
    let polls = Arc::new(AtomicUsize::new(0));
    mock(move |request| {
        assert!(request.starts_with("GET "));
        let path = request.split(' ').nth(1).unwrap().strip_prefix("/ws/v1/cluster/").unwrap();
        polls.fetch_add(usize::from(path.starts_with("apps?states=NEW")), Ordering::SeqCst);
        let now = &moments[polls.load(Ordering::SeqCst).clamp(1, moments.len()) - 1];
        let apps = |is_meant: &dyn Fn(i64) -> bool| {
            let meant = now.apps.iter().filter(|app| is_meant(app["finishedTime"].as_i64().unwrap()));
            json!({ "apps": { "app": Value::from_iter(meant.cloned()) } })
        };
        let node = |number| json!({ "id": format!("n{number}:8041"), "state": "RUNNING", "rack": "/r1", "totalResource": size(8192, 8), "usedResource": size(now.used, 1) });
        let container = |(number, memory): (usize, i64)| json!({ "containerId": format!("container_1_0001_01_{number:06}"), "allocatedMB": memory, "allocatedVCores": 1, "assignedNodeId": "n1:8041" });
        let body = match path.split(['?', '/']).collect::<Vec<_>>()[..] {
            ["scheduler", ..] => {
                serde_json::from_slice(&std::fs::read("tests/replies/running/scheduler.json").unwrap()).unwrap()
            }
            _ if !now.is_up => return ("503 Service Unavailable".into(), String::new()),
            ["apps", query] if query.starts_with("states=NEW") => apps(&|ended| ended == 0),
            ["apps", query] if query.starts_with("states=") => {
                let since = query.split(['=', '&']).nth(3).unwrap().parse().unwrap();
                apps(&|ended| ended >= since)
            }
            ["apps", _, "appattempts"] => {
                json!({ "appAttempts": { "appAttempt": [{ "id": 1, "appAttemptId": "appattempt_1_0001_000001" }] } })
            }
            [.., "containers"] => {
                json!({ "container": Value::from_iter([1024, 1024, 3072].into_iter().enumerate().map(container)) })
            }
            ["info", ..] => {
                json!({ "clusterInfo": { "startedOn": now.active_since, "resourceManagerVersion": "3.4.2" } })
            }
            ["nodes", ..] => json!({ "nodes": { "node": Value::from_iter((1..=now.nodes).map(node)) } }),
            _ => return ("404 Not Found".into(), String::new()),
        };
        (format!("200 OK{}", now.headers), body.to_string())
    })
}

fn record(home: &Directory, url: &str, limit: &str) -> Run {
    run(&["record", url, "-o", &home.file("r.jsonl"), "--for", limit, "--format", "json"])
}

/// The lines after the header.
fn polls(home: &Directory) -> Vec<Value> {
    let text = home.read("r.jsonl");
    assert_eq!(text.lines().next().unwrap().trim_start_matches('\u{feff}'), r#"{"capsched_recording":1}"#);
    text.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn recorded(moments: Vec<Moment>, limit: &str) -> (Run, Vec<Value>, Vec<String>) {
    let home = Directory::with(&[]);
    let (url, asked) = cluster(moments);
    (record(&home, &url, limit), polls(&home), asked.try_iter().collect())
}

fn seconds(polls: &[Value]) -> Vec<i64> {
    polls.iter().map(|poll| (poll["at"].as_i64().unwrap() - at(0)) / 1000).collect()
}

#[test]
fn only_changes_are_written_and_no_names() {
    let waiting = moment(&[running(1, &[(2048, 1)], &[(2048, 3)])]);
    let moments = vec![waiting.clone(), waiting, moment(&[running(1, &[(2048, 4)], &[])]), moment(&[finished(1, 40)])];
    let (run, polls, asked) = recorded(moments, "150s");
    let summary = run.json();
    assert_eq!((run.code, &summary["watched"], &summary["polls"]), (0, &json!(150), &json!(11)), "{}", run.stderr);
    assert_eq!([&summary["applications"], &summary["ended"], &summary["gaps"]], [1, 1, 0]);
    assert_eq!(seconds(&polls), [0, 30, 45, 105, 150]);
    assert_eq!(polls[0]["nodes"]["n2:8041"], json!({ "memory": 8192, "vcores": 8, "rack": "/r1" }));
    assert_eq!(
        polls[0]["apps"][id(1)],
        json!({
            "user": "ann", "queue": "root.etl", "type": "YARN", "priority": 0, "submitted": at(-20),
            "am": { "memory": 1024, "vcores": 1 }, "launched": at(-19), "state": "RUNNING",
            "containers": [{ "memory": 2048, "vcores": 1, "held": 1, "pending": 3 }],
        })
    );
    assert_eq!(
        polls[1],
        json!({ "at": at(30), "apps": { id(1): { "containers": [{ "memory": 2048, "vcores": 1, "held": 4 }] } } })
    );
    let totals = json!({ "memory_seconds": 90_000, "vcore_seconds": 60 });
    assert_eq!(polls[2]["apps"][id(1)], json!({ "state": "FINISHED", "ended": at(40), "totals": totals }));
    assert_eq!(polls[3], json!({ "at": at(105) }));
    assert!(!Value::from(polls).to_string().contains("secret"));
    assert_eq!(asked.len(), 1 + 4 * 11);
}

#[test]
fn containers_are_listed_only_where_known_sizes_do_not_explain_their_sum() {
    let mixed = moment(&[running(1, &[(1024, 1), (3072, 1)], &[])]);
    let both = json!([{ "memory": 1024, "vcores": 1, "held": 1 }, { "memory": 3072, "vcores": 1, "held": 1 }]);
    let lists = |asked: &[String]| asked.iter().filter(|it| it.contains("/containers")).count();

    let (_, polls, asked) = recorded(vec![moment(&[running(1, &[], &[(1024, 1), (3072, 1)])]), mixed.clone()], "1m");
    assert_eq!((&polls[1]["apps"][id(1)]["containers"], lists(&asked)), (&both, 0));
    let (_, polls, asked) = recorded(vec![mixed], "1m");
    assert_eq!((&polls[0]["apps"][id(1)]["containers"], lists(&asked)), (&both, 1));

    let many: Vec<Value> = (2..100).map(|number| running(number, &[(2048, 3)], &[])).collect();
    let (_, polls, asked) = recorded(vec![moment(&many)], "0s");
    let app = &polls[0]["apps"][id(99)];
    assert_eq!(
        (&app["estimated"], &app["containers"]),
        (&json!(true), &json!([{ "memory": 2048, "vcores": 1, "held": 3 }]))
    );
    assert!(asked.len() <= 15, "{asked:?}");
}

#[test]
fn totals_are_taken_when_the_last_container_has_gone() {
    let lingering = with(finished(1, 10), json!({ "runningContainers": 1, "memorySeconds": 170_000 }));
    let (_, polls, _) =
        recorded(vec![moment(&[running(1, &[], &[])]), moment(&[lingering]), moment(&[finished(1, 10)])], "30s");
    assert_eq!(polls[1]["apps"][id(1)], json!({ "state": "FINISHED", "ended": at(10) }));
    assert_eq!(polls[2]["apps"][id(1)]["totals"]["memory_seconds"], 90_000);
}

#[test]
fn an_outage_is_marked_and_what_ended_in_it_is_kept() {
    let before = moment(&[running(1, &[], &[]), running(2, &[], &[]), finished(3, -5)]);
    let after = moment(&[finished(1, 20), finished(3, -5), finished(4, 25)]);
    let (run, polls, _) = recorded([vec![before; 2], vec![down(); 9], vec![after]].concat(), "165s");
    assert_eq!([&run.json()["gaps"], &run.json()["watched"]], [1, 30]);
    assert!(run.code == 0 && run.stderr.contains("after gap 1 of 2m15s"), "{}", run.stderr);
    assert_eq!(seconds(&polls), [0, 15, 150, 165]);
    assert_eq!(polls[2]["watch"]["after"], "outage");
    let apps = &polls[2]["apps"];
    assert_eq!([&apps[id(1)]["ended"], &apps[id(4)]["ended"]], [at(20), at(25)]);
    assert_eq!(apps[id(2)], json!({ "forgotten": true }));
    assert!(!Value::from(polls).to_string().contains(&id(3)));

    let (run, ..) = recorded(vec![moment(&[]), down()], "1m");
    assert!(run.code == 1 && run.json()["outage"].as_str().unwrap().contains("503"));
}

#[test]
fn what_has_not_reported_again_after_a_failover_is_not_gone() {
    let recovering = with(running(1, &[], &[]), json!({ "state": "ACCEPTED", "runningContainers": 0 }));
    let busy = moment(&[running(1, &[(2048, 1)], &[(2048, 1)])]);
    let taken_over = Moment { nodes: 0, active_since: at(10), ..moment(&[recovering]) };
    let (_, polls, _) =
        recorded(vec![busy.clone(), taken_over, Moment { nodes: 1, active_since: at(10), ..busy }], "75s");
    assert_eq!(
        (&polls[1]["watch"]["after"], polls[1].get("apps"), polls[1].get("nodes")),
        (&json!("failover"), None, None)
    );
    assert_eq!(polls[2], json!({ "at": at(75), "nodes": { "n2:8041": null } }));
}

#[test]
fn the_other_of_a_pair_is_asked() {
    let home = Directory::with(&[]);
    let (first, second) =
        (cluster(vec![moment(&[]), down()]).0, cluster(vec![Moment { active_since: at(5), ..moment(&[]) }]).0);
    let run = run(&["record", &first, &second, "-o", &home.file("r.jsonl"), "--for", "30s"]);
    assert!(run.words().contains("Recorded 15s in") && run.words().contains("3 polls and 1 gap"), "{}", run.stdout);
    assert_eq!(polls(&home)[1]["watch"]["addresses"], json!([first, second]));
}

#[test]
fn times_are_those_of_the_resource_manager() {
    let (_, polls, asked) =
        recorded(vec![Moment { headers: "\r\nDate: Sun, 01 Mar 2026 23:00:00 GMT", ..moment(&[]) }], "0s");
    assert_eq!(polls[0]["at"], at(-3600) + 500);
    assert!(asked.iter().any(|it| it.contains(&format!("finishedTimeBegin={}", at(-3600) + 500))));
}

#[test]
fn a_recording_is_resumed_whatever_became_of_its_last_line() {
    type Damage = fn(&str) -> String;
    let damages: [Damage; 5] = [
        |text| text.to_owned(),
        |text| text.trim_end().to_owned(),
        |text| format!("{text}{{\"at\":17724096,\"apps\":{{\"appl"),
        |text| format!("{text}\0\0\0\0"),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")),
    ];
    for damage in damages {
        let home = Directory::with(&[]);
        let url = cluster(vec![
            moment(&[running(1, &[], &[]), running(2, &[], &[])]),
            moment(&[running(1, &[], &[]), finished(2, 0)]),
        ])
        .0;
        record(&home, &url, "0s");
        std::fs::write(home.file("r.jsonl"), damage(&home.read("r.jsonl"))).unwrap();
        assert!(record(&home, &url, "0s").stderr.contains("resuming"));
        record(&home, &url, "0s");
        let polls = polls(&home);
        assert_eq!((polls.len(), &polls[1]["watch"]["after"]), (3, &json!("start")));
        assert_eq!(polls[1]["apps"].as_object().unwrap().keys().collect::<Vec<_>>(), [&id(2)]);
        assert_eq!([polls[1].get("nodes"), polls[2].get("apps")], [None, None]);
    }
}

#[test]
fn a_file_that_is_not_this_recording_is_left_alone() {
    let url = cluster(vec![moment(&[])]).0;
    let of = |address: &str| {
        let watch = json!({ "after": "start", "every": 15, "active_since": 5, "addresses": [address] });
        format!("{{\"capsched_recording\":1}}\n{}\n{{\"at\"", json!({ "at": at(-100), "watch": watch }))
    };
    for (text, message) in [
        ("notes".to_owned(), "is not a recording"),
        ("{\"apps\":null}\n".to_owned(), "is not a recording"),
        ("{\"capsched_recording\":2}\n".to_owned(), "r.jsonl:1:1: this recording has version 2"),
        ("{\"capsched_recording\":1}\n{\"at\":x}\n{}".to_owned(), "r.jsonl:2:7: this line of the recording is damaged"),
        (of("http://other:8088"), "a recording of another cluster, which was at http://other:8088"),
        // The one at this address was active while the recorded one was.
        (of(&url), "a recording of another cluster"),
    ] {
        let home = Directory::with(&[("r.jsonl", &text)]);
        let run = record(&home, &url, "0s");
        assert!(run.code == 2 && run.stderr.contains(message), "{}", run.stderr);
        assert_eq!(home.read("r.jsonl"), text);
    }
    let home = Directory::with(&[("r.jsonl", &of(&url).replace(&at(-100).to_string(), &at(-2000).to_string()))]);
    assert_eq!((record(&home, &url, "0s").code, &polls(&home)[1]["watch"]["after"]), (0, &json!("failover")));
}

#[test]
fn a_file_has_one_recorder() {
    let home = Directory::with(&[("r.jsonl", "")]);
    let other = std::fs::File::open(home.file("r.jsonl")).unwrap();
    other.lock().unwrap();
    let run = record(&home, &cluster(vec![moment(&[])]).0, "0s");
    assert!(run.code == 2 && run.stderr.contains("another capsched record is writing"), "{}", run.stderr);
}

#[test]
fn a_start_that_fails_leaves_no_file() {
    let home = Directory::with(&[]);
    let (url, file) = (cluster(vec![down()]).0, home.file("r.jsonl"));
    for (arguments, message) in [
        (vec![&url, "-o", &file], "status 503"),
        (vec![&url, "-o", &file, "--every", "0"], "1s or more"),
        (vec![&url, "-o", home.path()], "not a regular file"),
        (vec!["conf", "-o", &file], "is not a URL"),
    ] {
        let run = run(&[&["record"], &arguments[..]].concat());
        assert!(run.code == 2 && run.stderr.contains(message), "{}", run.stderr);
        assert!(!std::path::Path::new(&file).exists());
    }
}

#[test]
fn hidden_applications_are_named_as_a_problem() {
    let hidden = with(running(1, &[], &[]), json!({ "startedTime": 0, "launchTime": 0, "runningContainers": 0 }));
    let (run, polls, _) = recorded(vec![moment(&[hidden])], "30s");
    assert!(run.code == 1 && run.json()["hidden"] == 1 && run.stderr.contains("yarn.admin.acl"), "{}", run.stderr);
    assert_eq!((&polls[0]["apps"][id(1)]["hidden"], polls[0]["apps"][id(1)].get("containers")), (&json!(true), None));

    let (run, polls, _) = recorded(vec![Moment { used: 4096, ..moment(&[]) }], "1m");
    assert!(run.stderr.contains("filter-entity-list-by-user") && polls[1]["unlisted"] == 8192, "{}", run.stderr);
}
