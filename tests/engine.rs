//! What holds of every run, on seeded random clusters and workloads.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use capsched::engine::{Engine, Options};
use capsched::input::{self, ClusterSource, Script};
use capsched::render::simulate::{Played, json};
use capsched::{Release, queues};
use common::{Directory, xml};
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use serde_json::{Value, json};

const TREE: &[&str] = &[
    "root.queues=prod,dev",
    "root.prod.capacity=70",
    "root.prod.queues=etl,web",
    "root.prod.etl.capacity=60",
    "root.prod.web.capacity=40",
    "root.dev.capacity=30",
    "root.accessible-node-labels.ssd.capacity=100",
    "root.dev.accessible-node-labels.ssd.capacity=100",
    "yarn.node-labels.enabled=true",
];

const SETTINGS: &[&str] = &[
    "resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
    "maximum-am-resource-percent=0.4",
    "reservations-continue-look-all-nodes=false",
    "per-node-heartbeat.maximum-offswitch-assignments=4",
    "node-locality-delay=2",
    "multi-node-placement-enabled=true",
    "root.ordering-policy=priority-utilization",
    "root.dev.priority=3",
    "root.dev.user-limit-factor=4",
    "root.dev.max-parallel-apps=2",
    "root.dev.maximum-application-lifetime=50",
    "root.prod.maximum-capacity=80",
    "root.prod.etl.user-limit-factor=3",
    "root.prod.etl.minimum-user-limit-percent=30",
    "root.prod.etl.user-settings.ann.weight=0.5",
    "root.prod.etl.ordering-policy=fair",
    "root.prod.etl.ordering-policy.fair.enable-size-based-weight=true",
    "root.prod.web.user-limit-factor=4",
];

const SITE: &[(&str, &str)] = &[
    ("yarn.resourcemanager.scheduler.monitor.enable", "true"),
    ("yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill", "3000"),
    ("yarn.resourcemanager.monitor.capacity.preemption.total_preemption_per_round", "0.5"),
    ("yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled", "true"),
    ("yarn.resourcemanager.rm.container-allocation.expiry-interval-ms", "20000"),
];

const LEAVES: &[&str] = &["etl", "web", "dev"];
const LAST: u32 = 150;

fn request() -> impl Strategy<Value = Value> {
    let extras = [json!({}), json!({}), json!({}), json!({ "nodes": ["node1"] }), json!({ "launch": false })];
    (1..25, select(&[1024, 2048, 3072, 5120][..]), 1..3, prop::option::weighted(0.8, 1..50), select(extras.to_vec()))
        .prop_map(|(count, memory, vcores, duration, mut request): (i32, i32, i32, Option<i32>, Value)| {
            (request["count"], request["memory"], request["vcores"]) = (count.into(), memory.into(), vcores.into());
            duration.into_iter().for_each(|seconds| request["duration"] = seconds.into());
            request
        })
}

fn submission() -> impl Strategy<Value = Value> {
    let users = select(&["ann", "bob", "eve"][..]);
    (0..40, select(LEAVES), users, prop::collection::vec(request(), 1..3), prop::bool::weighted(0.3)).prop_map(
        |(at, queue, user, containers, on_ssd)| {
            let label = if on_ssd && queue == "dev" { "ssd" } else { "" };
            json!({ "at": at, "submit": { "queue": queue, "user": user, "containers": containers, "label": label } })
        },
    )
}

/// After all submissions. No node shrinks, since Hadoop lets one keep more than it then has.
fn event(apps: usize) -> impl Strategy<Value = Value> {
    (40..120u32, 0..10, any::<Index>(), select(LEAVES)).prop_map(move |(at, kind, which, queue)| {
        let (app, node) = (format!("app{}", which.index(apps) + 1), format!("node{}", which.index(3) + 1));
        let mut event = match kind {
            0 => json!({ "kill": app }),
            1 => json!({ "move": app, "to": queue }),
            2 => json!({ "release": app, "count": 2 }),
            3 => json!({ "increase": app, "memory": 4096 }),
            4 => json!({ "decrease": app, "memory": 1024 }),
            5 => json!({ "unhealthy": node }),
            6 => json!({ "relabel": node, "label": "ssd" }),
            7 => json!({ "resize": node, "memory": 16384, "vcores": 16 }),
            8 => json!({ "add_nodes": { "memory": 6144, "vcores": 4 } }),
            _ => json!({ "refresh": "new.xml" }),
        };
        event["at"] = at.into();
        event
    })
}

prop_compose! {
    fn cluster()(submissions in prop::collection::vec(submission(), 1..10))(
        events in prop::collection::vec(event(submissions.len()), 0..4),
        mut submissions in Just(submissions),
        configs in [subsequence(SETTINGS, 0..10), subsequence(SETTINGS, 0..10)],
        site in subsequence(SITE, 0..=SITE.len()),
        nodes in 3..9,
        ssd in prop::option::of(any::<bool>()),
    ) -> [(&'static str, String); 3] {
        let set: serde_json::Map<_, _> = site.iter().map(|&(key, value)| (key.to_owned(), value.into())).collect();
        submissions.extend(events);
        let scenario = json!({
            "set": set,
            "labels": [{ "name": "ssd", "exclusive": ssd != Some(false) }],
            "nodes": [
                { "count": nodes, "memory": 8192, "vcores": 6 },
                { "count": 2, "memory": 12288, "vcores": 8, "label": ssd.map_or("", |_| "ssd") },
            ],
            "events": submissions,
        });
        let [old, new] = configs.map(|own| xml(&[TREE, &own].concat()));
        [("capacity-scheduler.xml", old), ("new.xml", new), ("scenario.json", scenario.to_string())]
    }
}

/// The whole JSON result. `look` sees the engine after each second that is played.
fn play(directory: &Directory, release: Release, options: Options, look: impl Fn(&Engine)) -> String {
    with_script(directory, release, |script| play_in(script, options, &look))
}

fn with_script(directory: &Directory, release: Release, play: impl Fn(&Script) -> String) -> String {
    let (path, flags) = (directory.file("scenario.json"), input::Options::default());
    let source = ClusterSource::new(path.as_ref(), &flags, &mut std::io::empty()).unwrap();
    let input = source.input().unwrap();
    let (loaded, workload) = (queues::load(&input.settings, release).unwrap(), source.workload(&input, &[]).unwrap());
    assert!(loaded.refusals.is_empty(), "{:?}", loaded.refusals);
    play(&source.script(&input, loaded.accepted().unwrap(), &workload).unwrap())
}

fn play_in(script: &Script, options: Options, look: &dyn Fn(&Engine)) -> String {
    let mut engine = Engine::new(script.setup(), Options { keeps_allocations: true, ..options });
    let last = engine.play_watched(Some(LAST), &mut |engine, _| {
        look(engine);
        Ok(())
    });
    json::document(
        &Played {
            name: String::new(),
            allocations: Some(engine.take_allocations()),
            engine,
            usage: Default::default(),
            history: Default::default(),
            last: last.ok(),
        },
        None,
        None,
    )
}

fn directory(files: &[(&str, String); 3]) -> Directory {
    Directory::with(&files.each_ref().map(|(name, text)| (*name, text.as_str())))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(300, |cases| cases.parse().unwrap()),
        failure_persistence: None,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_node_is_overcommitted_and_use_adds_up(files in cluster(), release in select(&Release::ALL[..])) {
        play(&directory(&files), release, Options::default(), |engine| {
            assert_eq!(engine.overcommitted_node(), None);
            assert_eq!(engine.audit(), Ok(()));
        });
    }

    #[test]
    fn the_same_input_gives_the_same_output(files in cluster(), release in select(&Release::ALL[..])) {
        let (directory, options) = (directory(&files), Options { keeps_decisions: true, ..Options::default() });
        prop_assert_eq!(play(&directory, release, options, |_| {}), play(&directory, release, options, |_| {}));
    }

    #[test]
    fn skipping_idle_heartbeats_changes_nothing(files in cluster(), release in select(&Release::ALL[..])) {
        let (directory, every) = (directory(&files), Options { plays_every_heartbeat: true, ..Options::default() });
        prop_assert_eq!(play(&directory, release, Options::default(), |_| {}), play(&directory, release, every, |_| {}));
    }
}
