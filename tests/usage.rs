//! `usage`, on recordings that are small enough to work out on paper.

#![allow(clippy::unwrap_used, reason = "a test may panic")]

mod common;

use common::{BEGAN, Directory, Run, run, xml};
use serde_json::{Value, json};

const GB: i64 = 1024;
/// Of 100 GB: 40 GB, 50 GB up to 60 GB, and 10 GB.
const QUEUES: [&str; 5] = [
    "root.queues=adhoc,etl,spare",
    "root.adhoc.capacity=40",
    "root.etl.capacity=50",
    "root.etl.maximum-capacity=60",
    "root.spare.capacity=10",
];

/// So many minutes after midnight UTC on a Monday.
fn at(minute: i64) -> i64 {
    BEGAN.as_millis() as i64 + minute * 60_000
}

#[derive(Default)]
struct Recording(std::collections::BTreeMap<i64, Value>);

impl Recording {
    /// On one node of 100 GB and 100 vcores.
    fn of(minutes: i64) -> Self {
        let mut recording = Self::default();
        recording.resume(0).node(0, "n1", 100, "").poll(minutes);
        recording
    }

    fn poll(&mut self, minute: i64) -> &mut Value {
        self.0.entry(minute).or_insert_with(|| json!({ "at": at(minute) }))
    }

    fn resume(&mut self, minute: i64) -> &mut Self {
        self.poll(minute)["watch"] = json!({ "after": "start", "every": 15 });
        self
    }

    fn node(&mut self, minute: i64, name: &str, size: i64, label: &str) -> &mut Self {
        self.poll(minute)["nodes"][name] = json!({ "memory": size * GB, "vcores": size, "label": label });
        self
    }

    /// Its AM has 1 GB. It is submitted, launched and ends at `life`, and each step has a minute, and how many containers
    /// of `shape` it holds and waits for from then on.
    fn app_of(&mut self, shape: &Value, (user, queue): (&str, &str), life: [i64; 3], steps: &[[i64; 3]]) -> &mut Self {
        let [submitted, launched, ended] = life;
        let id = format!("{user}-{queue}-{submitted}");
        let am = json!({ "memory": GB, "vcores": 1, "label": shape["label"].as_str().unwrap_or("") });
        self.poll(submitted)["apps"][&id] =
            json!({ "user": user, "queue": queue, "submitted": at(submitted), "am": am, "containers": [] });
        self.poll(launched)["apps"][&id]["launched"] = at(launched).into();
        for &[minute, held, pending] in steps {
            let mut containers = shape.clone();
            containers["held"] = held.into();
            containers["pending"] = pending.into();
            self.poll(minute)["apps"][&id]["containers"] = json!([containers]);
        }
        self.poll(ended)["apps"][&id]["ended"] = at(ended).into();
        self
    }

    fn app(&mut self, who: (&str, &str), life: [i64; 3], steps: &[[i64; 3]]) -> &mut Self {
        self.app_of(&json!({ "memory": GB, "vcores": 1 }), who, life, steps)
    }

    fn text(&self) -> String {
        self.0.values().fold("{\"capsched_recording\":1}\n".to_owned(), |text, poll| format!("{text}{poll}\n"))
    }
}

/// etl holds 30 GB for 40 minutes, 60 GB for 20 and 10 GB for 20. adhoc waits for 10, and holds 4 GB for 47 and 20 GB for 3.
fn morning() -> Recording {
    let mut recording = Recording::of(100);
    recording.app(("ann", "root.etl"), [0, 0, 80], &[[0, 29, 0], [40, 59, 5], [60, 9, 0]]);
    recording.app(("bob", "root.adhoc"), [10, 20, 70], &[[20, 3, 0], [50, 19, 0], [53, 3, 0]]);
    recording
}

fn usage(settings: &[&str], workload: &str, flags: &[&str]) -> Run {
    let directory = Directory::with(&[("c.xml", &xml(settings)), ("work", workload)]);
    run(&[&["usage", &directory.file("c.xml"), "--workload", &directory.file("work")], flags].concat())
}

fn report(settings: &[&str], workload: &str, flags: &[&str]) -> Value {
    let said = usage(settings, workload, &[flags, &["--format", "json"]].concat());
    assert_eq!(said.code, 0, "{}{}", said.stdout, said.stderr);
    said.json()
}

fn queue<'a>(report: &'a Value, path: &str) -> &'a Value {
    report["queues"].as_array().unwrap().iter().find(|queue| queue["path"] == path).unwrap()
}

fn memory(figures: &Value) -> [Option<i64>; 3] {
    ["mean", "p95", "peak"].map(|key| figures[key]["memory"].as_i64())
}

/// Over the guarantee, starved, and at the maximum.
fn minutes(report: &Value, path: &str) -> [Option<f64>; 3] {
    let figures = &queue(report, path)["partitions"][""];
    ["seconds_over_guarantee", "seconds_starved", "seconds_at_maximum"].map(|key| Some(figures[key].as_f64()? / 60.0))
}

fn findings(report: &Value) -> Vec<String> {
    let brief = |it: &Value| format!("{} {}", it["kind"].as_str().unwrap(), it["queues"][0].as_str().unwrap());
    report["findings"].as_array().unwrap().iter().map(brief).collect()
}

/// A summary of an application that holds so many GB from its launch to its end.
fn summary((user, queue): (&str, &str), [submitted, launched, ended]: [i64; 3], size: i64) -> String {
    let seconds = (ended - launched) * 60;
    format!(
        "appId=application_{submitted}_{ended}{size},name=secret,user={user},queue={queue},startTime={},launchTime={},\
         finishTime={},memorySeconds={},vcoreSeconds={},applicationType=YARN\n",
        at(submitted),
        at(launched),
        at(ended),
        seconds * size * GB,
        seconds * size
    )
}

#[test]
fn use_is_weighted_by_time_and_adds_up_to_the_parent() {
    let report = report(&QUEUES, &morning().text(), &[]);
    assert_eq!(memory(queue(&report, "root.etl")), [26 * GB, 60 * GB, 60 * GB].map(Some));
    assert_eq!(memory(queue(&report, "root.adhoc")), [2540, 4 * GB, 20 * GB].map(Some));
    assert_eq!(memory(queue(&report, "root.spare")), [Some(0); 3]);
    assert_eq!(memory(queue(&report, "root")), [26 * GB + 2540, 64 * GB, 80 * GB].map(Some));
    assert_eq!(minutes(&report, "root.etl"), [20.0, 0.0, 20.0].map(Some));
    assert_eq!(minutes(&report, "root.adhoc"), [0.0, 10.0, 0.0].map(Some));
    let root = queue(&report, "root");
    assert_eq!(root["waits"], json!({ "known": 2, "median": 0.0, "p95": 600.0, "worst": 600.0 }));
    assert_eq!(root["top_users"][0], json!({ "user": "ann", "apps": 1, "percent": 91.3 }));
    assert_eq!(findings(&report), ["starved root.adhoc", "at-maximum root.etl", "idle root.spare"]);
}

#[test]
fn the_text_leads_with_the_findings_and_fits_a_terminal() {
    let mut recording = morning();
    recording.app((&"long-user".repeat(9), &"long-queue".repeat(9)), [0, 0, 1], &[]).poll(200);
    let said = usage(&QUEUES, &recording.text(), &["--set", "root.spare.maximum-capacity=20"]);
    let words = said.words();
    assert!(
        words.contains(
            "1. root.adhoc was starved. It waited for 10m (5% of the time) while under its guarantee of 40 GB."
        ),
        "{words}"
    );
    assert!(words.contains("etl 13 GB 60 GB 60 GB 50 GB 60 GB 10% 0%"), "{words}");
    assert!(words.contains("c.xml --set 'root.spare.maximum-capacity=20' --workload "), "{words}");
    let tables =
        said.stdout.lines().skip_while(|line| !line.starts_with("Use of")).take_while(|line| !line.starts_with('-'));
    assert_eq!(tables.map(|line| line.chars().count()).max(), Some(80), "{}", said.stdout);
}

#[test]
fn a_gap_is_left_out_and_named() {
    let mut recording = Recording::of(100);
    recording.app(("ann", "root.etl"), [0, 0, 100], &[[0, 9, 0], [80, 29, 0]]).resume(80).poll(20);
    let report = report(&QUEUES, &recording.text(), &[]);
    assert_eq!(memory(queue(&report, "root.etl")), [20 * GB, 30 * GB, 30 * GB].map(Some));
    assert_eq!((&report["seconds"], &report["gaps"]), (&json!(2400.0), &json!([{ "from": at(20), "to": at(80) }])));
    assert!(report["notes"][0].as_str().unwrap().contains("Mon 2026-03-02 00:20 to 01:20 (1h)"));
}

#[test]
fn guarantees_follow_the_nodes_of_the_time() {
    let mut recording = Recording::of(100);
    recording.app(("ann", "root.etl"), [0, 0, 100], &[[0, 54, 1]]).node(25, "n2", 100, "");
    let report = report(&QUEUES, &recording.text(), &[]);
    assert_eq!(minutes(&report, "root.etl"), [25.0, 75.0, 0.0].map(Some));
    assert_eq!(queue(&report, "root.etl")["partitions"][""]["guaranteed"]["memory"], (50 * 25 + 100 * 75) * GB / 100);
}

#[test]
fn vcores_count_only_where_the_calculator_counts_them() {
    let mut recording = Recording::of(100);
    recording.app_of(&json!({ "memory": GB, "vcores": 10 }), ("ann", "root.adhoc"), [0, 0, 30], &[[0, 5, 1]]);
    assert_eq!(minutes(&report(&QUEUES, &recording.text(), &[]), "root.adhoc"), [0.0, 30.0, 0.0].map(Some));
    let dominant = "resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
    let settings = [&QUEUES[..], &[dominant]].concat();
    assert_eq!(minutes(&report(&settings, &recording.text(), &[]), "root.adhoc"), [30.0, 0.0, 0.0].map(Some));
    assert!(usage(&settings, &recording.text(), &[]).words().contains("adhoc 15.3 51 51 40 100"));
}

#[test]
fn starvation_on_a_full_cluster_is_laid_to_the_borrowers() {
    let mut recording = Recording::of(100);
    recording.app(("bob", "root.adhoc"), [0, 0, 100], &[[0, 99, 0], [50, 69, 0]]);
    recording.app(("ann", "root.etl"), [10, 50, 100], &[[50, 19, 0]]).app(("sam", "root.adhoc"), [20, 50, 60], &[]);
    let report = report(&QUEUES, &recording.text(), &[]);
    assert_eq!(findings(&report), ["starved root.etl", "full root", "idle root.spare", "dominant-user root.adhoc"]);
    assert!(report["findings"][0]["advice"].as_str().unwrap().starts_with("Turn preemption on if it is off"));
    assert_eq!(minutes(&report, "root"), [None, None, Some(40.0)]);
}

#[test]
fn waiting_above_the_guarantee_with_room_to_spare_points_to_the_user_limit() {
    let mut recording = Recording::of(100);
    recording.app(("bob", "root.adhoc"), [0, 0, 100], &[[0, 39, 50]]);
    let report = report(&QUEUES, &recording.text(), &[]);
    assert_eq!(findings(&report), ["idle root.etl", "held-back root.adhoc"]);
    assert!(report["findings"][1]["advice"].as_str().unwrap().contains("user-limit-factor"));
}

#[test]
fn a_leaf_whose_ams_wait_with_room_to_spare_does_not_starve_its_parent() {
    let settings = ["root.queues=prod", "root.prod.capacity=100", "root.prod.queues=etl", "root.prod.etl.capacity=100"];
    let mut recording = Recording::of(100);
    recording.app(("ann", "root.prod.etl"), [0, 30, 100], &[]);
    let report = report(&settings, &recording.text(), &[]);
    assert_eq!(["root.prod", "root.prod.etl"].map(|path| minutes(&report, path)[1]), [0.0, 30.0].map(Some));
    assert!(report["findings"][0]["advice"].as_str().unwrap().contains("maximum-am-resource-percent"));
}

#[test]
fn an_am_that_starts_between_polls_does_not_overfill_the_nodes() {
    let mut recording = Recording::of(100);
    recording.app(("bob", "root.adhoc"), [0, 0, 100], &[[0, 99, 0], [51, 9, 0]]).app(
        ("ann", "root.etl"),
        [0, 50, 100],
        &[],
    );
    assert_eq!(memory(queue(&report(&QUEUES, &recording.text(), &[]), "root"))[2], Some(100 * GB));
}

#[test]
fn each_partition_has_its_own_figures() {
    let labels = ["root.accessible-node-labels.gpu.capacity=100", "root.etl.accessible-node-labels.gpu.capacity=100"];
    let mut recording = morning();
    let shape = json!({ "memory": GB, "vcores": 1, "label": "gpu" });
    recording.node(0, "g1", 20, "gpu").app_of(&shape, ("sam", "root.etl"), [50, 50, 100], &[[50, 9, 0]]);
    let report = report(&[&QUEUES[..], &labels].concat(), &recording.text(), &[]);
    let etl = queue(&report, "root.etl");
    assert_eq!(memory(&etl["partitions"]["gpu"]), [5 * GB, 10 * GB, 10 * GB].map(Some));
    assert_eq!(etl["partitions"]["gpu"]["guaranteed"]["memory"], 20 * GB);
    assert_eq!(memory(&etl["partitions"][""])[0], Some(26 * GB));
    assert_eq!(memory(etl), [31 * GB, 70 * GB, 70 * GB].map(Some));
    assert!(queue(&report, "root.adhoc")["partitions"]["gpu"].is_null());
}

#[test]
fn created_and_missing_queues_are_shown_and_count_for_their_parents() {
    let settings = [
        "root.queues=etl,users",
        "root.etl.capacity=1w",
        "root.users.capacity=1w",
        "root.users.auto-queue-creation-v2.enabled=true",
    ];
    let mut recording = Recording::of(100);
    for who in [("ann", "root.users.ann"), ("bob", "root.users.bob"), ("sam", "root.old")] {
        recording.app(who, [0, 0, 100], &[[0, 9, 0]]);
    }
    let report = report(&settings, &recording.text(), &[]);
    let paths = Vec::from_iter(report["queues"].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap()));
    assert_eq!(paths, ["root", "root.etl", "root.users", "root.users.ann", "root.users.bob", "root.old"]);
    assert_eq!(["root", "root.users"].map(|path| memory(queue(&report, path))[0]), [30 * GB, 20 * GB].map(Some));
    let ann = &queue(&report, "root.users.ann")["partitions"][""];
    assert!(
        ann["guaranteed"]["memory"] == 25 * GB
            && ann["guaranteed_at_least"] == true
            && ann["seconds_over_guarantee"].is_null()
    );
    assert_eq!(findings(&report), ["wrong-queues root.old"]);
    let old = queue(&report, "root.old");
    assert!(old["origin"] == "missing" && old["partitions"][""]["guaranteed"].is_null());
}

#[test]
fn short_names_of_old_releases_find_their_queues() {
    let settings = [
        "root.queues=etl,users",
        "root.etl.capacity=50",
        "root.users.capacity=50",
        "root.users.auto-create-child-queue.enabled=true",
        "root.users.leaf-queue-template.capacity=50",
        "queue-mappings=u:%user:users.%user",
    ];
    let guarantee = |users: &[&str]| {
        let mut log = summary(("eve", "etl"), [0, 0, 100], 5);
        log.extend(users.iter().zip(1..).map(|(user, size)| summary((user, user), [0, 0, 100], size)));
        let report = report(&settings, &log, &["--hadoop", "3.2", "--nodes", "1x100g:100"]);
        assert_eq!(memory(queue(&report, "root.etl"))[0], Some(5 * GB));
        queue(&report, "root.users.ann")["partitions"][""]["guaranteed"]["memory"].as_i64()
    };
    assert_eq!(guarantee(&["ann", "bob"]), Some(25 * GB));
    assert_eq!(guarantee(&["ann", "bob", "sam"]), None);
}

#[test]
fn a_short_name_that_two_queues_have_makes_neither_idle() {
    let tree = ["root.queues=a,b,c", "root.a.queues=etl", "root.b.queues=etl"];
    let shares = ["a", "b", "c", "a.etl", "b.etl"].map(|queue| format!("root.{queue}.capacity=1w"));
    let settings = [&tree[..], &shares.each_ref().map(String::as_str)].concat();
    let log = summary(("ann", "etl"), [0, 0, 100], 5) + &summary(("bob", "c"), [0, 0, 100], 30);
    let report = report(&settings, &log, &["--nodes", "1x100g:100"]);
    assert!(queue(&report, "etl")["origin"] == "missing" && findings(&report).is_empty(), "{}", report["findings"]);
}

/// Eight real jobs on Hadoop 3.4.2, polled every 3 s. The MB-seconds are sums from its own summary log.
#[test]
fn the_means_of_a_real_recording_agree_with_the_resource_managers_totals() {
    let report =
        run(&["usage", "fixtures/usage", "--workload", "fixtures/usage/recording.jsonl", "--format=json"]).json();
    for (path, total) in [("root.adhoc", 572_742.0), ("root.default", 567_642.0), ("root.etl", 1_741_628.0)] {
        let seen = queue(&report, path)["mean"]["memory"].as_f64().unwrap() * report["seconds"].as_f64().unwrap();
        assert!((seen / total - 1.0).abs() < 0.03, "{path}: {seen}");
    }
}

#[test]
fn totals_give_means_and_waits_and_nothing_else() {
    let log = summary(("ann", "root.etl"), [0, 0, 50], 40) + &summary(("bob", "root.etl"), [70, 75, 100], 40);
    let sized = report(&QUEUES, &log, &["--nodes", "1x100g:100"]);
    assert_eq!(memory(queue(&sized, "root.etl")), [Some(30 * GB), None, None]);
    assert_eq!(minutes(&sized, "root.etl"), [None; 3]);
    assert_eq!(queue(&sized, "root.etl")["waits"]["worst"], 300.0);
    assert_eq!(findings(&sized), ["idle root.adhoc", "long-waits root.etl"]);
    let text = usage(&QUEUES, &log, &[]).words();
    assert!(
        text.contains("QUEUE MEAN root 30 GB") && text.contains("Give --nodes") && !text.contains("secret"),
        "{text}"
    );
    assert_eq!(findings(&report(&QUEUES, &log, &[])), ["long-waits root.etl"]);
    assert_eq!(findings(&report(&QUEUES, &log, &["--nodes", "1x10g:10"])), ["wrong-nodes root"]);
}

#[test]
fn a_queue_whose_job_still_runs_is_not_called_idle() {
    let app = |id: &str, queue: &str, ended: i64| json!({ "id": id, "user": "ann", "queue": queue, "startedTime": at(0), "finishedTime": ended, "memorySeconds": 60 * 40 * GB });
    let list = json!({ "apps": { "app": [app("1", "etl", at(1)), app("2", "adhoc", 0)] } });
    let report = report(&QUEUES, &list.to_string(), &["--nodes", "1x100g:100"]);
    assert_eq!(report["findings"][0]["queues"], json!(["root.spare"]));
}

#[test]
fn one_old_job_does_not_stretch_a_log_over_time_that_it_lacks() {
    let day = 24 * 60;
    let hourly = (0..25).map(|hour| summary(("ann", "etl"), [0, 0, 60].map(|it| 30 * day + hour * 60 + it), 10));
    let log = summary(("bob", "adhoc"), [0, 0, 31 * day + 60], 4) + &hourly.collect::<String>();
    let report = report(&QUEUES, &log, &[]);
    assert_eq!(report["seconds"], 86_400.0);
    assert_eq!(["root.etl", "root.adhoc"].map(|path| memory(queue(&report, path))[0]), [10 * GB, 4 * GB].map(Some));
}

#[test]
fn hours_and_weekdays_are_those_of_the_zone() {
    let etl = |zone: &str| queue(&report(&QUEUES, &morning().text(), &["--timezone", zone]), "root.etl").clone();
    let utc = etl("UTC");
    assert_eq!(utc["by_hour"].as_array().unwrap()[..3], [json!(40 * GB), json!(5 * GB), Value::Null]);
    assert_eq!(utc["by_weekday"][0], 26 * GB);
    // Half an hour to the west, the first half hour is Sunday's.
    let west = etl("-00:30");
    assert!(west["by_hour"][23] == 30 * GB && west["by_weekday"][6] == 30 * GB);
    assert_eq!(west["by_hour"][0], (10 * 30 + 20 * 60 + 20 * 10) * GB / 60);
    assert_eq!(usage(&QUEUES, &morning().text(), &["--timezone", "Mars/Olympus"]).code, 2);
}

#[test]
fn a_name_becomes_neither_a_formula_nor_markup() {
    let mut recording = morning();
    recording.app(("=1+<b>", "root.spare"), [0, 0, 100], &[[0, 1, 0]]).poll(200);
    let csv = usage(&QUEUES, &recording.text(), &["--format", "csv"]).stdout;
    let row = "root.spare,,configured,1024,1,2048,2,2048,2,10240,10,102400,100,false,12000,0,0,0,1,0,0,0,'=1+<b>,100";
    assert_eq!(csv.lines().last(), Some(row));
    let page = usage(&QUEUES, &recording.text(), &["--format", "html"]).stdout;
    assert!(page.contains("=1+&lt;b&gt;") && !page.contains("<b>") && page.contains("root.adhoc was starved."));
}

#[test]
fn no_plot_rises_above_the_nodes() {
    // bob's AM is launched in room that ann gave up, which only the next poll shows.
    let mut recording = Recording::of(100);
    recording.app(("ann", "root.adhoc"), [0, 0, 100], &[[0, 99, 0], [55, 98, 0]]);
    recording.app(("bob", "root.etl"), [40, 50, 100], &[]);
    let page = usage(&QUEUES, &recording.text(), &["--format", "html"]).stdout;
    let stacked = page.split("</svg>").find(|svg| svg.contains("plot stacked")).unwrap();
    let highest = |shape: &str| {
        let lists = stacked.split(shape).skip(1).map(|rest| rest.split("points=\"").nth(1).unwrap());
        let points = lists.flat_map(|list| list.split('"').next().unwrap().split(' '));
        points.map(|point| point.split_once(',').unwrap().1.parse().unwrap()).fold(f64::MAX, f64::min)
    };
    assert_eq!(highest("<polygon"), highest("<polyline"));
    assert!(stacked.contains(">100 GB<"), "{stacked}");
}

#[test]
fn a_file_that_tells_of_no_time_is_refused() {
    let one_poll = Recording::of(0).text();
    for (workload, cause) in [("", "no --workload tells of an application"), (&one_poll, "two polls")] {
        let said = usage(&QUEUES, workload, &[]);
        assert!(said.code == 2 && said.stderr.contains(cause), "{}", said.stderr);
    }
}
