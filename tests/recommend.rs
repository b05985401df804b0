//! `capsched recommend`.

#![allow(clippy::unwrap_used, clippy::panic, reason = "a helper may panic")]

mod common;

use common::{Directory, Run, run, xml};
use serde_json::{Value, json};

const PREFIX: &str = "yarn.scheduler.capacity.";
const NODES: &str = "nodes: {count: 10, memory: 16g, vcores: 16}";
const QUEUES: [&str; 4] =
    ["root.queues=etl,adhoc,idle", "root.etl.capacity=50", "root.adhoc.capacity=10", "root.idle.capacity=40"];
/// ann's job would fill the cluster for half an hour.
const HOG: &str = "- submit: {name: hog, user: ann, queue: etl, containers: {count: 240, memory: 2g, duration: 10m}}";
/// sam's job needs 64 GB for a minute.
const WIDE: &str =
    "- {at: 2m, submit: {name: wide, user: sam, queue: adhoc, containers: {count: 32, memory: 2g, duration: 1m}}}";
/// Many users start small jobs close together.
const CROWD: &str =
    "- {repeat: 6, every: 5s, submit: {name: small, user: sam, queue: adhoc, containers: {duration: 2m}}}";

fn home(settings: &[&str], events: &[&str], expect: &[&str]) -> Directory {
    let promises: String = expect.iter().map(|entry| format!("- {{{entry}}}\n")).collect();
    let scenario = format!("{NODES}\nevents:\n{}\nexpect:\n{promises}", events.join("\n"));
    let is_replaced = |usual: &&str| settings.iter().any(|own| own.split('=').next() == usual.split('=').next());
    let all = Vec::from_iter(QUEUES.into_iter().filter(|usual| !is_replaced(usual)).chain(settings.iter().copied()));
    let config = xml(&all).replace("<configuration>", "<configuration>\n  <!-- Agreed with the tenants. -->");
    Directory::with(&[("capacity-scheduler.xml", &config), ("s.yaml", &scenario)])
}

fn recommend(home: &Directory, flags: &[&str]) -> Run {
    run(&[&["recommend", &home.file("s.yaml"), "--format", "json"], flags].concat())
}

/// The keys without their prefix.
fn set(run: &Run) -> Value {
    let all = run.json()["set"].as_object().unwrap_or_else(|| panic!("{}", run.stderr)).clone();
    all.into_iter().map(|(key, value)| (key.trim_start_matches(PREFIX).to_owned(), value)).collect()
}

/// Writes the recommendation, which must turn `test` from failing to passing and leave `check` content.
fn mended(home: &Directory, flags: &[&str]) -> Value {
    assert_eq!(run(&["test", &home.file("s.yaml")]).code, 1);
    let result = recommend(home, &[&["--write"], flags].concat());
    assert_eq!(
        (result.code, &result.json()["met"], &result.json()["written"]),
        (0, &json!(true), &json!(true)),
        "{}",
        result.stdout
    );
    assert_eq!(run(&["test", &home.file("s.yaml")]).code, 0);
    assert!(home.read("capacity-scheduler.xml").contains("<!-- Agreed with the tenants. -->"));
    assert_eq!(set(&recommend(home, flags)), json!({}), "nothing more is needed");
    set(&result)
}

#[test]
fn the_limit_that_binds_is_raised_no_further_than_needed() {
    // The user limit lets one container past, so 4 times 16 GB is room for the AM and all 32.
    let wide = ["app: wide, finishes_within: 90s"];
    assert_eq!(mended(&home(&[], &[WIDE], &wide), &[]), json!({ "root.adhoc.user-limit-factor": "4" }));
    let capped = ["root.adhoc.user-limit-factor=10", "root.adhoc.maximum-capacity=10"];
    assert_eq!(mended(&home(&capped, &[WIDE], &wide), &[]), json!({ "root.adhoc.maximum-capacity": "45" }));
    let parallel = ["root.adhoc.max-parallel-apps=2", "root.adhoc.maximum-am-resource-percent=0.5"];
    let crowd = ["queue: adhoc, wait_p95: 10s"];
    assert_eq!(mended(&home(&parallel, &[CROWD], &crowd), &[]), json!({ "root.adhoc.max-parallel-apps": "10" }));
}

#[test]
fn two_limits_that_bind_at_once_are_both_raised() {
    let home = home(&["root.adhoc.maximum-capacity=10"], &[WIDE], &["app: wide, finishes_within: 90s"]);
    let both = json!({ "root.adhoc.maximum-capacity": "45", "root.adhoc.user-limit-factor": "4" });
    assert_eq!(mended(&home, &["--keep", "capacity"]), both);
}

#[test]
fn capacity_moves_from_the_queue_that_leaves_it_idle_in_the_form_of_the_file() {
    let moved = |settings: &[&str]| {
        mended(&home(settings, &[HOG, WIDE], &["app: wide, finishes_within: 90s"]), &["--only", "capacities"])
    };
    assert_eq!(moved(&[]), json!({ "root.adhoc.capacity": "40", "root.idle.capacity": "10" }));
    let weights = ["root.etl.capacity=10w", "root.adhoc.capacity=2w", "root.idle.capacity=8w"];
    assert_eq!(moved(&weights), json!({ "root.adhoc.capacity": "8w", "root.idle.capacity": "2w" }));
    let sizes = [("etl", 80), ("adhoc", 16), ("idle", 64)]
        .map(|(queue, size)| format!("root.{queue}.capacity=[memory={},vcores={size}]", size * 1024));
    let absolute = moved(&sizes.each_ref().map(String::as_str));
    assert_eq!(
        absolute,
        json!({ "root.adhoc.capacity": "[memory=66560,vcores=65]", "root.idle.capacity": "[memory=15360,vcores=15]" })
    );
}

#[test]
fn a_borrower_is_capped_or_preempted_as_the_promises_allow() {
    let borrowing = ["root.etl.user-limit-factor=2"];
    let starts = "app: wide, starts_within: 1m";
    // The borrower leaves 1 GB free.
    let wide = &WIDE.replace("containers", "am: 2g, containers");
    let capped = mended(&home(&borrowing, &[HOG, wide], &[starts]), &[]);
    assert!(capped.as_object().unwrap().keys().all(|key| key.starts_with("root.etl.")), "{capped}");
    let home = home(&borrowing, &[HOG, wide], &[starts, "queue: etl, at: 1m, holds_at_least: 99%"]);
    let before = recommend(&home, &[]).json();
    let etl = before["queues"].as_array().unwrap().iter().find(|queue| queue["path"] == "root.etl").unwrap();
    assert_eq!(etl["effect"], "loses", "{etl}");
    // Preemption is switched on in the site, and capsched makes none.
    let unwritten = recommend(&home, &["--write"]);
    assert!(unwritten.code == 2 && unwritten.stderr.contains("monitor.enable to true"), "{}", unwritten.stderr);
    assert_eq!((&unwritten.json()["met"], &unwritten.json()["written"]), (&json!(true), &json!(false)));
    std::fs::write(home.file("yarn-site.xml"), xml(&["ssl.server.keystore.password=secret"])).unwrap();
    std::fs::write(home.file("capsched.toml"), "").unwrap();
    let planned = recommend(&home, &[]);
    assert!(planned.code == 0 && !planned.stdout.contains("secret"), "{}", planned.stdout);
    assert_eq!(planned.json()["plan"]["refresh"]["accepted"], true);
    assert_eq!(mended(&home, &[])["yarn.resourcemanager.scheduler.monitor.enable"], "true");
    assert!(home.read("yarn-site.xml").contains("secret") && !home.read("capacity-scheduler.xml").contains("monitor"));
    assert_eq!(run(&["check", home.path()]).code, 0);
}

#[test]
fn a_queue_that_one_job_holds_is_shared() {
    let waves = "- submit: {name: waves, user: ann, queue: etl, containers: {count: 2000, memory: 2g, duration: 20s}}";
    let short = "- {at: 1m, submit: {name: short, user: ann, queue: etl, containers: {count: 4, duration: 10s}}}";
    let home = home(&[], &[waves, short], &["app: short, finishes_within: 1m"]);
    assert_eq!(mended(&home, &["--only", "ordering,am-share"]), json!({ "root.etl.ordering-policy": "fair" }));
}

#[test]
fn promises_that_conflict_are_named_with_the_nodes_that_would_do() {
    let long = WIDE.replace("1m}", "10m}");
    let promises = [
        "name: etl is large, queue: etl, at: 5m, holds_at_least: 120g",
        "name: adhoc is large, queue: adhoc, at: 5m, holds_at_least: 64g",
    ];
    let settings =
        ["root.etl.capacity=75", "root.adhoc.capacity=20", "root.idle.capacity=5", "root.adhoc.user-limit-factor=5"];
    let home = home(&settings, &[HOG, &long], &promises);
    let before = home.read("capacity-scheduler.xml");
    let result = recommend(&home, &["--write"]);
    let answer = result.json();
    assert_eq!((result.code, &answer["met"]), (1, &json!(false)));
    let conflict = &answer["conflicts"][0];
    assert_eq!((&conflict["promise"], &conflict["with"]), (&json!("adhoc is large"), &json!(["etl is large"])));
    assert!(conflict["cause"].as_str().unwrap().contains("partition-full"));
    assert_eq!(home.read("capacity-scheduler.xml"), before);
    let nodes = answer["nodes"][0].as_str().unwrap();
    assert_eq!(run(&["test", &home.file("s.yaml"), "--nodes", nodes]).code, 0, "{nodes}");
}

#[test]
fn the_operator_and_the_repository_bound_the_search() {
    let home = home(&[], &[HOG, WIDE], &["app: wide, finishes_within: 90s"]);
    let keys = |flags: &[&str]| Vec::from_iter(set(&recommend(&home, flags)).as_object().unwrap().keys().cloned());
    assert_eq!(keys(&["--only", "capacity", "--keep", "idle"]), ["root.adhoc.capacity", "root.etl.capacity"]);
    assert_eq!(keys(&["--only", "capacity,adhoc,etl"]), ["root.adhoc.capacity", "root.etl.capacity"]);
    assert_eq!(recommend(&home, &["--keep", "adhoc"]).code, 1);
    assert_eq!(recommend(&home, &["--only", "ordering-policy"]).code, 1);
    let slip = recommend(&home, &["--keep", "adhok"]);
    assert!(slip.code == 2 && slip.stderr.contains("adhoc") && slip.stderr.contains("am-share"), "{}", slip.stderr);

    let bounded = |project: &str| {
        std::fs::write(home.file("capsched.toml"), project).unwrap();
        recommend(&home, &["--only", "capacity"])
    };
    let spread = set(&bounded("[plan]\nmax-guarantee-cut = 40\n"));
    assert_eq!(spread, json!({ "root.adhoc.capacity": "40", "root.etl.capacity": "35", "root.idle.capacity": "25" }));
    let forbidden = bounded("[[policy.queues]]\nmatch = \"root.adhoc\"\nmax-capacity = 20\n");
    assert!(forbidden.code == 1 && forbidden.stdout.contains("would report policy-capacity"), "{}", forbidden.stdout);
    assert_eq!(
        bounded("[[policy.queues]]\nmatch = \"root.adhoc\"\nmax-capacity = 5\n").code,
        1,
        "it is outside already"
    );
}

#[test]
fn the_smallest_cluster_passes_and_one_node_fewer_does_not() {
    let home = home(&["root.adhoc.user-limit-factor=5"], &[WIDE], &["app: wide, finishes_within: 90s"]);
    let passes = |nodes: u64, flags: &[&str]| {
        run(&[&["test", &home.file("s.yaml"), "--nodes", &format!("{nodes}x16g:16")], flags].concat()).code == 0
    };
    let as_it_is = recommend(&home, &["--min-nodes", "--keep", "root"]).json();
    assert_eq!([&as_it_is["min_nodes"], &as_it_is["min_nodes_unchanged"]], [8, 8]);
    assert_eq!([8, 7].map(|nodes| passes(nodes, &[])), [true, false]);
    assert_eq!(recommend(&home, &["--min-nodes", "--keep", "root", "--lose", "2"]).json()["min_nodes"], 10);
    // 65 GB need five nodes, whatever the queues are.
    let changed = recommend(&home, &["--min-nodes", "--write"]).json();
    assert_eq!([&changed["min_nodes"], &changed["min_nodes_unchanged"]], [5, 8]);
    assert!(passes(5, &[]));
}

#[test]
fn a_change_can_be_made_to_outlast_a_loss() {
    let home = home(&["root.adhoc.user-limit-factor=4"], &[WIDE], &["app: wide, finishes_within: 90s"]);
    assert_eq!(set(&recommend(&home, &[])), json!({}));
    assert_eq!(set(&recommend(&home, &["--lose", "2", "--write"])), json!({ "root.adhoc.user-limit-factor": "5" }));
    assert_eq!(run(&["test", &home.file("s.yaml"), "--lose", "2"]).code, 0);
}

#[test]
fn without_promises_guarantees_follow_use_and_a_sound_cluster_is_left_alone() {
    let busy = WIDE.replace("at: 2m", "repeat: 12, every: 3m");
    let result = recommend(&home(&[], &[&busy], &[]), &["--only", "capacity"]);
    let share = |queue: &str| set(&result)[format!("root.{queue}.capacity")].as_str().unwrap().parse::<u32>().unwrap();
    assert!(share("adhoc") > 40 && share("adhoc") + share("etl") + share("idle") == 100, "{}", set(&result));
    let total = &result.json()["total"];
    assert!(total["after"]["mean_time"].as_u64().unwrap() * 2 < total["before"]["mean_time"].as_u64().unwrap());
    let sound = recommend(&home(&["root.adhoc.user-limit-factor=10"], &[&busy], &[]), &[]);
    assert_eq!((sound.code, set(&sound)), (0, json!({})));
}

/// A trace in which each job of adhoc asks for so many containers, and comes ten minutes after the last.
fn trace(widths: impl Iterator<Item = u32>) -> String {
    let job = |(at, count): (usize, u32)| {
        let tasks = json!([{ "count": count, "container.duration.ms": 60_000, "container.memory-mb": 2048 }]);
        json!({ "job.start.ms": at * 600_000, "job.queue.name": "adhoc", "job.user": "sam", "job.tasks": tasks })
            .to_string()
    };
    Vec::from_iter(widths.enumerate().map(job)).join("\n")
}

fn on_trace(trace: &str, flags: &[&str]) -> Run {
    let home = Directory::with(&[("capacity-scheduler.xml", &xml(&QUEUES)), ("jobs.json", trace)]);
    let work = ["--workload", &home.file("jobs.json"), "--nodes", "10x16g:16", "--format", "json"];
    run(&[&["recommend", home.path()], &work[..], flags].concat())
}

#[test]
fn recorded_work_is_tuned_on_one_part_and_reported_on_the_rest() {
    let goal = ["--goal", "queue=adhoc,finish_p95=90s", "--only", "user-limit"];
    let steady = on_trace(&trace((0..30).map(|_| 16)), &goal);
    assert_eq!(set(&steady), json!({ "root.adhoc.user-limit-factor": "2" }));
    let answer = steady.json();
    assert_eq!(answer["held_out"], json!({ "tuned_on": 20, "apps": 10, "from": 12_000 }));
    assert_eq!(
        (&answer["total"]["after"]["apps"], &answer["promises"][0]["after"]["passed_held_out"]),
        (&json!(10), &json!(true))
    );

    let growing = on_trace(&trace((0..30).map(|at| if at < 20 { 16 } else { 32 })), &goal);
    assert_eq!(set(&growing), json!({ "root.adhoc.user-limit-factor": "4" }));
    assert!(growing.json()["held_out"].is_null() && growing.stdout.contains("failed on the rest"));
    assert!(on_trace(&trace((0..9).map(|_| 16)), &goal).stdout.contains("too few applications"));
    let early = trace((0..30).map(|_| 16)).replacen("adhoc", "etl", 20);
    let untested = on_trace(
        &early,
        &[
            "--goal",
            "queue=etl,finish_p95=1m",
            "--set",
            "root.etl.user-limit-factor=0.1",
            "--goal",
            "queue=etl,finish_p90=2m",
        ],
    );
    assert!(
        untested.json()["held_out"].is_null() && untested.stdout.contains("no application in the last third"),
        "{}",
        untested.stdout
    );
    // What helps only the first part is no recommendation.
    assert_eq!(set(&on_trace(&trace((0..30).map(|at| if at < 20 { 32 } else { 2 })), &[])), json!({}));
}

#[test]
fn a_promise_that_shifted_arrivals_keep_by_themselves_is_called_noise() {
    // The second job waits only because it comes a second before the first one's AM has gone.
    let events = [
        "- submit: {queue: adhoc, containers: {duration: 198}}",
        "- {at: 199, submit: {name: next, queue: adhoc, containers: {duration: 1}}}",
    ];
    let answer =
        recommend(&home(&["root.adhoc.max-parallel-apps=1"], &events, &["app: next, starts_within: 0"]), &[]).json();
    assert_eq!((&answer["met"], &answer["noise"]["within_noise"]), (&json!(true), &json!(true)), "{}", answer["noise"]);
}

#[test]
fn finished_applications_alone_confirm_no_promise() {
    let home =
        Directory::with(&[("capacity-scheduler.xml", &common::two_queues(&["root.default.max-parallel-apps=1"]))]);
    let flags = [
        "--workload",
        "fixtures/usage/rm-appsummary.log",
        "--nodes",
        "10x16g:16",
        "--goal",
        "queue=default,wait_p95=1h",
    ];
    let result = run(&[&["recommend", home.path(), "--format", "json"], &flags[..]].concat());
    assert_eq!((result.code, &result.json()["met"]), (1, &Value::Null), "{}", result.stderr);
    assert!(result.json()["summary"].as_str().unwrap().contains("only an estimate"));
    let flags = [
        "--workload",
        flags[1],
        "--nodes",
        "10x16g:16",
        "--goal",
        "queue=default,wait_p95=1s",
        "--write",
        "--format",
        "json",
    ];
    let result = run(&[&["recommend", home.path()], &flags[..]].concat());
    assert_eq!((result.code, &result.json()["written"]), (1, &json!(false)), "{}", result.stdout);
    assert_ne!(set(&result), json!({}));
}

#[test]
fn the_answer_is_the_same_on_any_number_of_cores_and_a_budget_ends_the_search() {
    let home = home(&["root.etl.user-limit-factor=2"], &[HOG, WIDE, CROWD], &["queue: adhoc, finish_p90: 4m"]);
    let on = |cores: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_capsched"));
        command.args(["recommend", &home.file("s.yaml")]).env("RAYON_NUM_THREADS", cores).output().unwrap().stdout
    };
    assert_eq!(String::from_utf8(on("1")).unwrap(), String::from_utf8(on("5")).unwrap());
    let stopped = recommend(&home, &["--budget", "0s"]);
    assert_eq!((stopped.code, &stopped.json()["stopped"], set(&stopped)), (1, &json!(true), json!({})));
}

#[test]
fn a_goal_that_cannot_be_judged_is_an_error() {
    let home = home(&[], &[WIDE], &[]);
    for (flags, message) in [
        (&["--goal", "queue=adhoc,wait_p96=1m"][..], "did you mean"),
        (&["--goal", "queue=adhok,wait_p95=1m"], "adhoc"),
        (&["--goal", "queue=adhoc"], "expects nothing"),
        (&["--goal", "adhoc"], "KEY=VALUE"),
        (&["--goal", "queue=idle,wait_p95=1m"], "no application of the workload"),
        (&["--goal", "queue=idle,preempted_at_most=0"], "no application of the workload"),
        (&["--min-nodes"], "needs a promise"),
        (&["--lose", "0"], "nor a number of nodes"),
    ] {
        let result = recommend(&home, flags);
        assert!(result.code == 2 && result.stderr.contains(message), "{flags:?}: {}", result.stderr);
    }
}

#[test]
fn a_queue_that_is_kept_is_not_changed_by_the_back_door() {
    let wide = &WIDE.replace("containers", "am: 2g, containers");
    let borrowed = home(&["root.etl.user-limit-factor=2"], &[HOG, wide], &["app: wide, starts_within: 1m"]);
    assert_eq!(
        ["etl", "root"].map(|kept| set(&recommend(&borrowed, &["--keep", kept]))),
        [json!({}), json!({})],
        "preemption"
    );
    let tied = [
        "root.adhoc.user-limit-factor=1",
        "root.etl.user-limit-factor=${yarn.scheduler.capacity.root.adhoc.user-limit-factor}",
    ];
    let tied = home(&tied, &[WIDE], &["app: wide, finishes_within: 90s"]);
    assert_eq!(set(&recommend(&tied, &["--keep", "etl,capacity"])), json!({}), "a variable");
}

#[test]
fn another_scenario_of_the_repository_stays_true() {
    let home = home(&[], &[WIDE], &["app: wide, finishes_within: 90s"]);
    let modest = format!("{NODES}\nevents:\n{WIDE}\nexpect: {{queue: adhoc, at: 150, holds_at_most: 20g}}");
    std::fs::write(home.file("modest.yaml"), modest).unwrap();
    std::fs::write(home.file("capsched.toml"), "").unwrap();
    let result = recommend(&home, &["--write"]);
    assert_eq!((result.code, set(&result)), (1, json!({})));
    assert!(result.stdout.contains("another scenario"), "{}", result.stdout);
}

#[test]
fn a_refresh_reads_the_changed_file_and_a_created_leaf_its_template() {
    let again = "- {at: 1m, refresh: capacity-scheduler.xml}";
    let wide = ["app: wide, finishes_within: 90s"];
    assert_eq!(mended(&home(&[], &[again, WIDE], &wide), &[]), json!({ "root.adhoc.user-limit-factor": "4" }));
    let template = "root.adhoc.auto-queue-creation-v2.leaf-template.user-limit-factor";
    let flexible = ["root.adhoc.auto-queue-creation-v2.enabled=true", &format!("{template}=1")];
    assert_eq!(
        mended(&home(&flexible, &[&WIDE.replace("adhoc", "root.adhoc.sam")], &wide), &[]),
        json!({ template: "4" })
    );
}

#[test]
fn a_smaller_cluster_still_suffers_the_scenarios_losses() {
    let events = ["- {at: 1m, remove_node: node10}", "- {at: 1m, remove_node: node9}", WIDE];
    let home = home(&["root.adhoc.user-limit-factor=10"], &events, &["app: wide, finishes_within: 90s"]);
    assert_eq!(recommend(&home, &["--min-nodes", "--keep", "root"]).json()["min_nodes"], 7);
    assert_eq!(["3", "4"].map(|lost| run(&["test", &home.file("s.yaml"), "--lose", lost]).code), [0, 1]);
}

#[test]
fn an_application_that_never_ends_is_not_made_faster_and_is_not_starved_in_silence() {
    let stream = "- submit: {name: stream, queue: etl, containers: {count: 70}}";
    assert_eq!(set(&recommend(&home(&[], &[&stream.replace("70", "200")], &[]), &[])), json!({}));
    let home = home(&[], &[stream, CROWD], &["app: small-1, starts_within: 1m"]);
    assert!(recommend(&home, &["--min-nodes", "--keep", "root"]).stdout.contains("never end are left waiting for"));
}
