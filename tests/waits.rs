//! The waits that `simulate` gives for an application, in the trace, the text, the JSON and the page.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use common::{Directory, Run, run, two_queues};
use serde_json::{Value, json};

/// `job` has two stages. Each time it asks, another application has just taken the rest of the 8 GB.
const TWO_WAITS: &str = "
- submit: {name: job, queue: etl, stages: [{duration: 10, delay: 20}, {duration: 10, delay: 60}]}
- {at: 10, submit: {name: first, containers: {count: 6, duration: 40}}}
- {at: 100, submit: {name: second, containers: {count: 6, duration: 100}}}";

fn play(events: &str, flags: &[&str]) -> Run {
    let open = ["root.etl.user-limit-factor=9", "root.default.user-limit-factor=9", "maximum-am-resource-percent=1"];
    let scenario = format!("nodes: {{count: 1, memory: 8g}}\nuntil: done\nevents:{events}");
    let directory = Directory::with(&[("capacity-scheduler.xml", &two_queues(&open)), ("s.yaml", &scenario)]);
    run(&[&["simulate", &directory.file("s.yaml")], flags].concat())
}

fn apps(events: &str, flags: &[&str]) -> Vec<Value> {
    play(events, &[&["--trace", "--format", "json"], flags].concat()).json()["apps"].as_array().unwrap().clone()
}

fn spans(app: &Value) -> Value {
    app["waits"].as_array().unwrap().iter().map(|it| json!([it["from"], it["to"], it["for"], it["reason"]])).collect()
}

#[test]
fn two_waits_for_one_reason_have_a_span_each_in_every_format() {
    let played = play(TWO_WAITS, &["--trace", "--format", "json"]).json();
    let granted = played["allocations"].as_array().unwrap().iter().filter(|it| it["app"] == "job" && it["am"] == false);
    assert_eq!(Vec::from_iter(granted.map(|it| &it["at"])), [51, 201]);
    assert_eq!(
        spans(&played["apps"][0]),
        json!([[20, 51, "containers", "partition-full"], [121, 201, "containers", "partition-full"]])
    );
    for flags in [["--app", "job"], ["--format", "html"]] {
        let report = play(TWO_WAITS, &flags).words();
        assert!(report.contains("20s to 51s: waited 31s for containers (partition-full)"), "{report}");
        assert!(report.contains("2m1s to 3m21s: waited 1m20s for containers (partition-full)"), "{report}");
    }
    let trace = play(TWO_WAITS, &["--trace"]).words();
    assert!(trace.contains("51s job waited 31s for containers (partition-full), since 20s"), "{trace}");
    assert!(trace.contains("3m21s job waited 1m20s for containers (partition-full), since 2m1s"), "{trace}");
}

#[test]
fn the_trace_lists_a_wait_on_a_full_cluster_in_which_no_node_is_offered() {
    let trace = run(&["simulate", "examples/borrowing/scenario.yaml", "--trace", "--app", "report"]).words();
    assert!(trace.contains("2m report waits (partition-full): the cluster has 0 MB free"), "{trace}");
    assert!(trace.contains("2m17s report waited 17s for its AM (partition-full), since 2m"), "{trace}");
    assert!(!trace.contains("nightly"), "{trace}");
}

#[test]
fn the_waits_for_an_am_end_with_its_start_and_not_with_its_start_up() {
    let events =
        "\n- {repeat: 12, every: 7, submit: {queue: etl, am: {memory: 3g, startup: 20}, containers: {duration: 30}}}";
    let apps = apps(events, &[]);
    for app in &apps {
        let mut reached = &app["submitted_at"];
        for wait in app["waits"].as_array().unwrap().iter().filter(|wait| wait["for"] == "am") {
            assert_eq!(&wait["from"], reached, "{app}");
            reached = &wait["to"];
        }
        assert_eq!(reached, &app["started_at"], "{app}");
    }
    assert_ne!(apps[11]["started_at"], apps[11]["submitted_at"]);
}

#[test]
fn a_wait_that_the_run_cuts_off_is_as_long_as_in_the_table() {
    let events = "\n- submit: {am: {memory: 8g}}\n- {at: 1m, submit: {name: late}}";
    assert_eq!(apps(events, &["--until", "5m"])[1]["waits"][0]["to"], Value::Null);
    let text = play(events, &["--until", "5m", "--app", "late"]).words();
    assert!(text.contains("1m to the end: waited 4m+ for its AM") && text.contains("0s 4m+ 4m+"), "{text}");
}

#[test]
fn the_hundredth_wait_of_an_application_is_still_listed() {
    let stages = ["{count: 8, duration: 9}"; 100].join(", ");
    let events = format!("\n- submit: {{queue: etl, stages: [{stages}]}}");
    let waits = &apps(&events, &[])[0]["waits"];
    assert_eq!(waits.as_array().unwrap().iter().filter(|wait| wait["reason"] == "partition-full").count(), 100);
}

#[test]
fn a_reason_that_keeps_changing_is_said_to_do_so_until_it_settles() {
    // By turns, the node is too small for the container and has too little free.
    let turns: String = (0..400)
        .map(|turn| format!("\n- {{at: {}, resize: node1, memory: {}g}}", 10 + turn, [3, 8][turn % 2]))
        .collect();
    let events = format!("\n- submit: {{queue: etl, containers: {{count: 2, memory: 4g}}}}{turns}");
    let app = &apps(&events, &["--until", "1h"])[0];
    let waits = app["waits"].as_array().unwrap();
    assert!(waits.len() < 200 && waits.iter().any(|wait| wait["reason"].is_null()), "{}", spans(app));
    assert!(waits.windows(2).all(|pair| pair[0]["to"] == pair[1]["from"]), "{}", spans(app));
    assert_eq!(waits.last().unwrap()["reason"], app["reason"]);
}

#[test]
fn any_application_of_a_large_run_can_be_looked_up() {
    let events = "
- {repeat: 320, submit: {name: slow, queue: etl, am: {memory: 2g, duration: 5}}}
- {at: 2h, submit: {name: quick, user: ann, queue: etl, am: {duration: 5}}}
- {at: 2h, submit: {name: lost, queue: nowhere}}";
    let page = play(events, &["--format", "html"]).stdout;
    assert_eq!([page.matches("class=\"lane\"").count(), page.matches(" id=\"app-").count()], [300, 322]);
    assert!(page.contains("<b>quick</b>, of ann in root.etl. Submitted at 2h, started at 2h and finished at 2h5s."));
    assert!(page.contains("Rejected at 2h (unknown-queue)"));
    assert_eq!(play(events, &["--format", "html", "--app", "quick"]).stdout.matches("class=\"lane\"").count(), 1);

    let alone = play(events, &["--format", "json", "--app", "slow-200"]).json();
    assert_eq!(alone["apps"][199]["waits"], apps(events, &[])[199]["waits"]);
    assert!(alone["apps"][199]["waits"][0].is_object() && alone["apps"][0].get("waits").is_none());
}

#[test]
fn an_application_that_is_not_in_the_run_is_not_passed_over() {
    let misspelt = play(TWO_WAITS, &["--app", "secnod"]);
    assert!(misspelt.code == 2 && misspelt.stderr.contains("did you mean second?"), "{}", misspelt.stderr);
    for format in ["text", "html"] {
        let early = play(TWO_WAITS, &["--app", "second", "--until", "30", "--format", format]).words();
        assert!(early.contains("second is submitted at 1m40s, after the end of the run."), "{early}");
    }
}
