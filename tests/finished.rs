//! Applications that are known only by their totals: the summary log, the API's list, and what a run on them may claim.

#![allow(clippy::unwrap_used, reason = "a test may panic")]

mod common;

use std::io::Write;

use capsched::cluster::traces::{RecordedApp, Traces};
use common::{Directory, Run, run, two_queues};

/// From Hadoop 3.4.2: two jobs, and both once more after a restart.
const REAL: &str = include_str!("../fixtures/usage/rm-appsummary.log");

fn read(files: &[&[u8]]) -> Traces {
    let directory = Directory::with(&[]);
    let write = |(number, bytes): (usize, &&[u8])| {
        let path = directory.file(&format!("log.{number}"));
        std::fs::write(&path, bytes).unwrap();
        path.into()
    };
    capsched::input::read_recorded(&Vec::from_iter(files.iter().enumerate().map(write))).unwrap()
}

fn brief(app: &RecordedApp) -> (&str, f64, f64, Option<u64>) {
    let spent = app.totals.unwrap();
    (&app.user, spent.memory_seconds, spent.preempted_memory_seconds, spent.containers)
}

fn assert_is_real(traces: &Traces) {
    let apps = Vec::from_iter(traces.recorded.apps.iter().map(brief));
    assert_eq!(apps, [("ann", 46_695.0, 0.0, Some(3)), ("bob", 152_751.0, 0.0, Some(4))]);
}

/// A job that is launched after 2 s and runs for 600 s.
fn line(memory_seconds: u64, vcore_seconds: u64, more: &str) -> String {
    format!(
        "appId=application_1_0001,name=n,user=ann,queue=etl,state=FINISHED,startTime=1700000000000,\
         launchTime=1700000002000,finishTime=1700000602000,memorySeconds={memory_seconds},\
         vcoreSeconds={vcore_seconds},{more}\n"
    )
}

fn simulate(log: &str, flags: &[&str]) -> Run {
    let directory = Directory::with(&[("c.xml", &two_queues(&[])), ("log", log)]);
    let (config, log) = (directory.file("c.xml"), directory.file("log"));
    run(&[&["simulate", &config, "--workload", &log, "--nodes", "8x32g:8"], flags].concat())
}

#[test]
fn an_application_that_is_logged_again_counts_once_with_its_true_totals() {
    let traces = read(&[REAL.as_bytes()]);
    assert_is_real(&traces);
    let app = &traces.recorded.apps[0];
    assert_eq!((app.submitted, app.launched), (1_798_745_207_160, Some(1_798_745_211_202)));
    assert_eq!((app.ended, app.queue.as_str()), (Some(1_798_745_232_012), "root.default"));
    assert!(traces.remarks.is_empty());
}

#[test]
fn what_a_restart_calls_preempted_is_not_believed() {
    let traces = read(&[REAL.lines().last().unwrap().as_bytes()]);
    assert_eq!(brief(&traces.recorded.apps[0]), ("ann", 45_816.0, 0.0, Some(3)));
}

#[test]
fn rotated_and_compressed_files_are_read_in_any_order() {
    let (old, new) = REAL.split_at(REAL.match_indices('\n').nth(1).unwrap().0 + 1);
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(old.as_bytes()).unwrap();
    let quiet = b"2026-12-31 19:00:00,000 INFO resourcemanager.ResourceManager: Transitioned to standby state\n";
    let traces = read(&[new.as_bytes(), b"", quiet, &packed.finish().unwrap()]);
    assert_is_real(&traces);
    assert!(traces.remarks.len() == 2 && traces.remarks.iter().all(|it| it.contains("has no summary")));
}

#[test]
fn any_layout_is_read() {
    let message = |line: &str| line[line.find("appId=").unwrap()..].to_owned();
    let layouts: [&dyn Fn(&str) -> String; 3] = [
        &|line| message(line) + "\r\n",
        &|line| format!("26/12/31 19:00:00 INFO other: appId=application_1_0009 has moved\nrm.log:{line}\n"),
        &|line| serde_json::json!({ "level": "INFO", "message": message(line) }).to_string() + "\n",
    ];
    for layout in layouts {
        let traces = read(&[REAL.lines().map(layout).collect::<String>().as_bytes()]);
        assert_is_real(&traces);
        assert!(traces.remarks.is_empty());
    }
}

#[test]
fn a_torn_line_is_named_and_the_others_count() {
    let whole = line(1_234_567, 600, "applicationType=YARN");
    let torn = &whole[..whole.find("4567").unwrap()];
    let traces = read(&[format!("{torn}{REAL}{}{torn}", &whole[60..]).as_bytes()]);
    assert_is_real(&traces);
    assert!(traces.remarks[0].contains("lines 1, 5 and 6,"), "{:?}", traces.remarks);
}

#[test]
fn a_list_and_a_log_complete_each_other() {
    let list = r#"{"apps": {"app": [{"id": "application_1798745182044_0002", "user": "ann", "queue": "root.default",
        "priority": 7, "startedTime": 1798745207160, "finishedTime": 1798745232012, "memorySeconds": 45816},
        {"id": "application_1798745182044_0001", "user": "bob", "queue": "root.default",
        "startedTime": 1798745208589, "finishedTime": 0, "memorySeconds": 1}]}}"#;
    let traces = read(&[list.as_bytes(), REAL.as_bytes()]);
    assert_is_real(&traces);
    assert!(traces.recorded.apps[0].priority == 7 && traces.recorded.unfinished.is_empty());
}

#[test]
fn the_count_of_containers_and_what_was_preempted_shape_the_requests() {
    // An AM and ten more of 2 GB, for 600 s.
    let tasks = |more: &str| {
        let json = simulate(&line(11 * 2048 * 600, 11 * 600, more), &["--format=json", "--trace"]).json();
        let app = &json["apps"][0];
        let ran = app["finished_at"].as_u64().unwrap() - app["started_at"].as_u64().unwrap();
        assert!((600..620).contains(&ran), "{more}: {ran}");
        let tasks = &json["allocations"].as_array().unwrap()[1..];
        (tasks.len(), tasks[0]["memory"].as_u64().unwrap())
    };
    assert_eq!(tasks("applicationType=YARN"), (10, 2048));
    assert_eq!(tasks("applicationType=SPARK,totalAllocatedContainers=6"), (5, 4096));
    // Four rounds, with one more container in each to make up for the pauses between them.
    assert_eq!(tasks("applicationType=MAPREDUCE,totalAllocatedContainers=41"), (44, 2048));
    let lost = format!("preemptedMemorySeconds={},preemptedNonAMContainers=4", 2 * 2048 * 600);
    assert_eq!(tasks(&format!("{lost},applicationType=MAPREDUCE")), (8, 2048));
    assert_eq!(tasks(&format!("{lost},applicationType=SPARK")), (10, 2048));
}

#[test]
fn every_answer_says_that_it_is_a_bound_and_names_no_application() {
    for format in ["text", "json", "html"] {
        let said = simulate(REAL, &["--format", format]);
        assert!(said.words().contains("running time is an upper bound"), "{format}: {}", said.stdout);
        assert!(!said.stdout.contains("secret") && !said.stderr.contains("secret"));
    }
    let text = simulate(REAL, &[]).words();
    assert!(text.contains("2 applications (2 finished). These") && text.contains(" ? 102 GB 256 GB"), "{text}");
    let json = simulate(REAL, &["--format=json"]).json();
    assert_eq!(json["bounds"]["queues"], serde_json::json!(["root", "root.default"]));
    assert_eq!(json["apps"][0]["demand_unknown"], true);
    let against = simulate(REAL, &["--against", "fixtures/analytics"]);
    assert!(against.stdout.starts_with("These answers are only bounds"));
}

#[test]
fn damaged_figures_do_not_panic() {
    let most = i64::MAX as u64;
    for (memory, vcores, containers) in [(most, 0, most), (1, most, 2), (most, most, 2)] {
        let log = line(memory, vcores, &format!("applicationType=YARN,totalAllocatedContainers={containers}"));
        assert_eq!(simulate(&log, &["--until", "5"]).code, 0);
    }
}
