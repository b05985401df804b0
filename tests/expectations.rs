//! `capsched test`.

mod common;

use common::{Directory, Run, run, two_queues};
use serde_json::json;

const BORROWING: &str = "examples/borrowing";
const NO_PREEMPTION: &str = "yarn.resourcemanager.scheduler.monitor.enable=false";

/// ann's job runs in etl from 0 s to a minute, holding 5 GB of 16; sam's is rejected.
fn expect(entries: &[&str], flags: &[&str]) -> Run {
    let scenario = "nodes: {count: 2, memory: 8g, vcores: 8}\nevents:\n\
        - submit: {name: load, user: ann, queue: etl, containers: {count: 4, duration: 1m}}\n\
        - submit: {name: lost, user: sam, queue: nowhere}\nuntil: 2m\nexpect:\n";
    let scenario = entries.iter().fold(scenario.to_owned(), |text, entry| format!("{text}- {{{entry}}}\n"));
    let directory = Directory::with(&[("capacity-scheduler.xml", &two_queues(&[])), ("s.yaml", &scenario)]);
    run(&[&["test", directory.path()], flags].concat())
}

#[test]
fn the_examples_hold_on_every_release() {
    let result = run(&["test", "examples", "--hadoop", "2.10,3.2,3.3,3.4,3.5"]);
    assert!(result.code == 0 && result.stdout.contains("in 15 runs"), "{}", result.stdout);
}

#[test]
fn each_claim_can_hold_and_can_fail() {
    let pairs = [
        ("user: ann, lands_in: etl", "user: ann, lands_in: default"),
        ("app: lost, state: rejected", "app: load, state: rejected"),
        ("app: lost, reason: unknown-queue", "app: lost, reason: acl-denied"),
        ("app: load, starts_within: 0", "app: lost, starts_within: 1m"),
        ("app: load, preempted_at_most: 0", "app: lost, preempted_at_most: 0"),
        ("app: load, finishes_within: 70", "app: load, finishes_within: 1m"),
        ("queue: etl, at: 30, holds_at_least: 5g", "queue: etl, at: 30, holds_at_least: 6g"),
        ("queue: root, at: 30, holds_at_most: 32%", "queue: root, at: 30, holds_at_most: 31%"),
        ("queue: etl, user: sam, at: 30, holds_at_most: 0", "queue: etl, user: ann, at: 30, holds_at_most: 0"),
    ];
    for (holds, fails) in pairs {
        assert_eq!([holds, fails].map(|entry| expect(&[entry], &[]).code), [0, 1], "{holds}");
    }
}

#[test]
fn preemptions_are_counted() {
    let scenario = std::fs::read_to_string("examples/borrowing/scenario.yaml").unwrap()
        + "  - {queue: etl, preempted_at_most: 0}\n";
    let [config, site] = ["capacity-scheduler.xml", "yarn-site.xml"]
        .map(|name| std::fs::read_to_string(format!("{BORROWING}/{name}")).unwrap());
    let directory =
        Directory::with(&[("capacity-scheduler.xml", &config), ("yarn-site.xml", &site), ("s.yaml", &scenario)]);
    let last = |flags: &[&str]| {
        let result = run(&[&["test", directory.path(), "--format", "json"], flags].concat()).json();
        result["files"][0]["expectations"].as_array().unwrap().last().unwrap()["passed"].clone()
    };
    assert_eq!([last(&[]), last(&["--set", NO_PREEMPTION])], [json!(false), json!(true)]);
}

#[test]
fn a_failure_gives_expected_actual_and_the_binding_limit() {
    let result = run(&["test", BORROWING, "--set", NO_PREEMPTION]);
    assert_eq!(result.code, 1);
    insta::assert_snapshot!("text", result.stdout);
    insta::assert_snapshot!("junit", run(&["test", BORROWING, "--set", NO_PREEMPTION, "--format", "junit"]).stdout);
}

#[test]
fn an_expectation_that_could_never_fail_or_never_hold_is_an_error() {
    let mistakes = [
        ("app: load", "this expects nothing"),
        ("app: laod, state: running", "did you mean \"load\"?"),
        ("queue: etk, at: 5, holds_at_most: 1g", "did you mean etl?"),
        ("app: load, starts_whithin: 5", "did you mean \"starts_within\"?"),
        ("app: load, reason: user-limt", "did you mean user-limit?"),
        ("app: load, at: 1h, state: running", "played only until 2m"),
        ("queue: etl, at: 5, label: gpu, holds_at_most: 1g", "no node has the label gpu"),
        ("queue: etl, holds_at_most: 1g", "is about one moment"),
        ("queue: etl, at: 5, holds_at_least: 0.6", "give it a unit"),
        ("app: load, starts_within: 5, state: ", "state has no value"),
    ];
    for (entry, message) in mistakes {
        let result = expect(&[entry], &[]);
        assert!(
            result.code == 2 && result.stderr.contains("s.yaml:7:") && result.stderr.contains(message),
            "{}",
            result.stderr
        );
    }
    assert_eq!(run(&["test", "fixtures/analytics"]).code, 2);
}

#[test]
fn a_configuration_that_does_not_load_fails() {
    let result = expect(&["app: load, starts_within: 5"], &["--set", "root.etl.capacity=70"]);
    assert!(result.code == 1 && result.words().contains("(capacity-sum)"), "{}", result.stdout);
}

fn test_directory(files: &[(&str, &str)], flags: &[&str]) -> Run {
    let config = two_queues(&[]);
    let directory = Directory::with(&[&[("capacity-scheduler.xml", config.as_str())], files].concat());
    run(&[&["test", directory.path()], flags].concat())
}

const LONG_JOB: &str = "nodes: {memory: 8g}\nevents:\n- submit: {name: a, containers: {duration: 1h}}\n";
const FINISHES: &str =
    "expect: [{app: a, state: FINISHED}, {app: a, finishes_within: 2h}, {app: a, lands_in: default}]";

#[test]
fn without_until_a_scenario_is_played_to_its_end() {
    assert_eq!(test_directory(&[("s.yaml", &format!("{LONG_JOB}{FINISHES}"))], &[]).code, 0);
}

#[test]
fn a_slip_does_not_take_a_scenario_out_of_the_run() {
    let good = format!("{LONG_JOB}{FINISHES}");
    for (right, wrong) in
        [("expect:", "expects:"), ("expect:", "Expect:"), ("expect:", "  expect:"), ("events:", "event:")]
    {
        let result =
            test_directory(&[("good.yaml", &good), ("bad.yaml", &good.replace(right, wrong))], &["--format", "junit"]);
        assert!(result.code == 2 && result.stdout.contains("bad.yaml"), "{wrong}: {}", result.stdout);
    }
    assert_eq!(test_directory(&[("good.yaml", &good), ("play.yaml", "- expect:\n    command: ls")], &[]).code, 0);
}

#[test]
fn a_refused_refresh_fails_and_a_refused_move_is_remarked_on() {
    let files = |event: &str| {
        let scenario = format!("{LONG_JOB}- {{at: 5, {event}}}\n{FINISHES}");
        test_directory(&[("s.yaml", &scenario), ("new.xml", &two_queues(&["root.etl.capacity=65"]))], &[])
    };
    let refresh = files("refresh: new.xml");
    let moved = files("move: a, to: nowhere");
    assert!(refresh.code == 1 && refresh.words().contains("add up to 105%"), "{}", refresh.stdout);
    assert!(moved.code == 0 && moved.stderr.contains("the move of a was refused"), "{}", moved.stderr);
}

/// Ten jobs of a minute come at once to a queue that runs one at a time, so job N starts after about N - 1 minutes.
fn in_a_row(settings: &[&str], events: &str, entry: &str, flags: &[&str]) -> Run {
    let scenario = format!(
        "nodes: [{{count: 2, memory: 8g, vcores: 8, rack: /a}}, {{memory: 4g, vcores: 8, rack: /b}}]\nevents:\n\
         - {{repeat: 10, submit: {{name: job, user: ann, queue: etl, containers: {{duration: 58}}}}}}\n{events}\n\
         expect:\n- {{{entry}}}\n"
    );
    let config = two_queues(&[&["root.etl.max-parallel-apps=1"], settings].concat());
    test_directory(&[("capacity-scheduler.xml", &config), ("s.yaml", &scenario)], flags)
}

#[test]
fn a_percentile_is_by_nearest_rank() {
    let code = |entry: &str| in_a_row(&[], "", entry, &[]).code;
    // Every third job waits a second more, for a node's heartbeat.
    let wait = |job: u32| (job - 1) * 60 + (job - 1) / 3;
    for subject in ["queue: etl", "queue: root", "user: ann", "app: job", "queue: etl, user: ann"] {
        for (claim, seconds) in
            [("wait_p50", wait(5)), ("wait_p90", wait(9)), ("wait_p95", wait(10)), ("finish_p50", wait(5) + 59)]
        {
            assert_eq!(
                [seconds, seconds - 1].map(|it| code(&format!("{subject}, {claim}: {it}"))),
                [0, 1],
                "{subject} {claim}"
            );
        }
    }
    assert_eq!(["queue: etl, starts_within: 543", "queue: etl, starts_within: 542"].map(code), [0, 1]);
    let words = in_a_row(&[], "", "queue: etl, wait_p90: 1m", &[]).words();
    assert!(
        words.contains("8 of 10 applications did not, and the figure is 8m2s") && words.contains("(max-parallel-apps)"),
        "{words}"
    );
}

#[test]
fn a_percentile_does_not_hold_by_leaving_applications_out() {
    let within_all = "queue: etl, wait_p90: 1h";
    assert_eq!(in_a_row(&[], "", within_all, &[]).code, 0);
    assert_eq!(in_a_row(&["root.etl.maximum-applications=5"], "", within_all, &[]).code, 1, "rejected");
    assert_eq!(in_a_row(&["root.etl.maximum-application-lifetime=200"], "", within_all, &[]).code, 1, "expired");
    assert_eq!(in_a_row(&[], "until: 3m", within_all, &[]).code, 1, "cut off");
    let empty = in_a_row(&[], "", "queue: default, wait_p90: 1h", &[]);
    assert!(empty.code == 1 && empty.words().contains("has no application"), "{}", empty.stdout);
    // One that its owner gave up on counts only if it had waited too long by then.
    let withdrawn =
        |at| in_a_row(&[], &format!("- {{at: {at}, kill: job-10}}"), "queue: etl, wait_p99: 8m10s", &[]).code;
    assert_eq!([10, 500].map(withdrawn), [0, 1]);
}

#[test]
fn a_loss_is_played_in_its_worst_ways() {
    let play = |loss: &str| {
        let big = "- submit: {name: big, queue: default, containers: {memory: 6g, duration: 1m}}";
        in_a_row(&[], big, "app: big, finishes_within: 2m", &["--lose", loss, "--format", "json"])
    };
    let verdicts = |loss| {
        let all = play(loss).json()["files"].as_array().unwrap().clone();
        json!(Vec::from_iter(all.iter().map(|file| [file["lost"].clone(), file["passed"].clone()])))
    };
    assert_eq!(verdicts("1"), json!([["1 node", true]]));
    assert_eq!(verdicts("2"), json!([["2 nodes", false]]));
    assert_eq!(verdicts("rack"), json!([["the rack /a", false], ["the rack /b", true]]));
    let mixed =
        expect(&["app: load, finishes_within: 2m"], &["--lose", "1", "--nodes", "2x64g:1", "--nodes", "1x60g:48"]);
    assert!(mixed.stdout.contains("without 1 node with most vcores"), "{}", mixed.stdout);
    assert!(play("3").stderr.contains("leaves none of the 3 nodes"));
    assert!(
        expect(&["app: load, state: FINISHED"], &["--lose", "rack"]).stderr.contains("needs nodes in several racks")
    );
}
