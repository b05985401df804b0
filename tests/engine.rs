//! What holds of every run, on seeded random clusters and workloads.

#![allow(clippy::unwrap_used, reason = "helpers of tests may panic")]

mod common;

use capsched::diagnostic::Reason;
use capsched::engine::{Engine, EngineView, Options, Setup};
use capsched::input::{self, ClusterSource};
use capsched::render::simulate::{Played, json};
use capsched::{Release, queues};
use common::{Directory, xml};
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

const TREE: &[&str] = &[
    "root.prod.capacity=70",
    "root.prod.queues=etl,web",
    "root.prod.etl.capacity=60",
    "root.prod.web.capacity=40",
    "root.accessible-node-labels.ssd.capacity=100",
    "root.dev.accessible-node-labels.ssd.capacity=100",
    "yarn.node-labels.enabled=true",
];

const DOMINANT: &str = "resource-calculator=org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";

const SETTINGS: &[&str] = &[
    DOMINANT,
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
    "root.prod.web.disable_preemption=true",
];

const SITE: &[(&str, &str)] = &[
    ("yarn.resourcemanager.scheduler.monitor.enable", "true"),
    ("yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill", "3000"),
    ("yarn.resourcemanager.monitor.capacity.preemption.total_preemption_per_round", "0.5"),
    ("yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled", "true"),
    ("yarn.resourcemanager.rm.container-allocation.expiry-interval-ms", "20000"),
    ("yarn.resourcemanager.monitor.capacity.preemption.max_ignored_over_capacity", "0.5"),
];

/// Each beside the monitor. The first is the usual case, in which a round keeps most of what the last one worked out.
const SELECTORS: &[&[(&str, &str)]] = &[
    &[],
    &[],
    &[("yarn.resourcemanager.monitor.capacity.preemption.select_based_on_reserved_containers", "true")],
    &[("yarn.resourcemanager.monitor.capacity.preemption.preemption-to-balance-queue-after-satisfied.enabled", "true")],
    &[("yarn.scheduler.capacity.lazy-preemption-enabled", "true")],
];

/// On heartbeats, or asynchronously with so many milliseconds between rounds.
const PAUSES: &[Option<u32>] = &[None, None, None, Some(5), Some(400)];

const LEAVES: &[&str] = &["etl", "web", "dev"];
const LAST: u32 = 150;

/// What a cluster has beside the plain tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Extra {
    Nothing,
    /// So many custom resources.
    Resources(usize),
    ManagedParent,
    FlexibleParent,
    Bookings,
    /// A tenants file stands in for the XML.
    Tenants,
}

const EXTRAS: &[Extra] = &[
    Extra::Nothing,
    Extra::Nothing,
    Extra::Resources(1),
    Extra::Resources(2),
    Extra::ManagedParent,
    Extra::FlexibleParent,
    Extra::Bookings,
    Extra::Tenants,
];

impl Extra {
    fn releases(self) -> &'static [Release] {
        match self {
            Self::Nothing | Self::Bookings => &Release::ALL[1..],
            Self::Resources(_) | Self::ManagedParent => &Release::ALL[3..],
            Self::Tenants => &Release::ALL[5..],
            Self::FlexibleParent => &Release::ALL[6..],
        }
    }

    fn settings(self) -> Vec<&'static str> {
        let plain = vec!["root.queues=prod,dev", "root.dev.capacity=30"];
        let with_third = vec!["root.queues=prod,dev,extra", "root.dev.capacity=10", "root.extra.capacity=20"];
        let (top, own): (_, &[&str]) = match self {
            Self::Nothing | Self::Tenants => (plain, &[]),
            Self::Resources(_) => (plain, &[DOMINANT]),
            Self::ManagedParent => (
                with_third,
                &[
                    "root.extra.auto-create-child-queue.enabled=true",
                    "root.extra.leaf-queue-template.capacity=60",
                    "queue-mappings=u:eve:extra.eve,u:bob:extra.bob",
                    "queue-mappings-override.enable=true",
                ],
            ),
            Self::FlexibleParent => (
                with_third,
                &[
                    "root.extra.auto-queue-creation-v2.enabled=true",
                    "queue-mappings=u:eve:root.extra.eve,u:bob:root.extra.team.bob",
                    "queue-mappings-override.enable=true",
                ],
            ),
            Self::Bookings => (with_third, &["root.extra.reservable=true", "root.extra.user-limit-factor=4"]),
        };
        [&top, own].concat()
    }

    fn resources(self) -> &'static [&'static str] {
        if let Self::Resources(count) = self { &["gpu", "fpga"][..count] } else { &[] }
    }

    fn each_resource(self, amount: i32) -> Value {
        self.resources().iter().map(|&name| (name, amount)).collect()
    }
}

fn request(extra: Extra) -> impl Strategy<Value = Value> {
    let quirks = [json!({}), json!({}), json!({}), json!({ "nodes": ["node1"] }), json!({ "launch": false })];
    let size = (select(&[1024, 2048, 3072, 5120][..]), 1..3i32, 0..3);
    let pace = (0..12, 1..20);
    (1..25, size, prop::option::weighted(0.8, 1..50), select(quirks.to_vec()), pace).prop_map(
        move |(count, (memory, vcores, custom), duration, mut request, (kind, time)): (
            i32,
            _,
            Option<i32>,
            Value,
            _,
        )| {
            request["count"] = count.into();
            request["memory"] = json!(memory);
            request["vcores"] = json!(vcores);
            request["resources"] = extra.each_resource(custom);
            match (duration, kind) {
                (Some(seconds), 0) => request["work"] = json!(seconds * count),
                (Some(seconds), 1) => {
                    let stretches = [(count, seconds * count / 2), (0, time), ((count + 1) / 2, seconds * 2)];
                    request["work"] = stretches.map(|(count, time)| json!({ "count": count, "time": time })).into();
                }
                (Some(seconds), _) => request["duration"] = seconds.into(),
                (None, _) => {}
            }
            if kind % 5 == 1 {
                request["delay"] = json!(time);
            }
            request
        },
    )
}

fn submission(extra: Extra) -> impl Strategy<Value = Value> {
    let users = select(&["ann", "bob", "eve"][..]);
    let requests = prop::collection::vec(request(extra), 1..3);
    let overhead = prop::option::weighted(0.3, (0..12, 0..6));
    (0..40, select(LEAVES), users, requests, prop::bool::weighted(0.3), overhead, 0..4).prop_map(
        move |(at, queue, user, mut containers, on_ssd, overhead, order)| {
            if let ([first, second], 0) = (&mut containers[..], order) {
                second["after"] = (first["count"].as_i64().unwrap() / 2).into();
            }
            let key = if order == 1 { "stages" } else { "containers" };
            let mut submit = json!({ "queue": queue, "user": user, key: containers });
            if let Some((startup, shutdown)) = overhead {
                submit["am"] = json!({ "startup": startup, "shutdown": shutdown });
            }
            if on_ssd && queue == "dev" {
                submit["label"] = "ssd".into();
            } else if extra == Extra::Bookings && user != "ann" {
                // Which of its two names a plan answers to depends on the release.
                submit["queue"] = if at % 2 == 0 { "extra" } else { "root.extra" }.into();
                submit["reservation"] = format!("of-{user}").into();
            }
            json!({ "at": at, "submit": submit })
        },
    )
}

fn booking(user: &'static str) -> impl Strategy<Value = Value> {
    (0..10, 10..60, 0..40, 1..4).prop_map(move |(arrival, duration, slack, count): (i32, i32, i32, i32)| {
        json!({ "at": 0, "reserve": {
            "name": format!("of-{user}"), "user": user, "queue": "root.extra",
            "arrival": arrival, "duration": duration, "deadline": arrival + duration + slack,
            "containers": { "count": count, "memory": 2048 },
        }})
    })
}

prop_compose! {
    fn tenants()(
        limits in [select(&[-1, 1, 2][..]), select(&[-1, 1, 2][..]), select(&[-1, 2, 3][..])],
        crosses in any::<[bool; 2]>(),
        am_pool in select(&["ssd", "default"][..]),
        activity in select(&["ACTIVE", "ACTIVE", "INACTIVE"][..]),
    ) -> String {
        let [per_user, pending, running] = limits;
        json!({ "version": 1, "tenants": [
            { "name": "prod", "capacity": 70, "max_running_apps": running, "tenants": [
                { "name": "etl", "capacity": 60, "max_running_apps_per_user": per_user, "max_pending_apps": pending },
                { "name": "web", "capacity": 40, "activity": activity, "allocation": "FAIR" },
            ]},
            { "name": "dev", "capacity": 30, "pool": "ssd", "am_pool": am_pool, "cross_pool": crosses[0], "am_cross_pool": crosses[1] },
        ], "site": { "yarn.node-labels.enabled": true }})
        .to_string()
    }
}

/// After all submissions. No node shrinks, since Hadoop lets one keep more than it then has.
fn event(apps: usize, extra: Extra) -> impl Strategy<Value = Value> {
    (40..120u32, 0..10, any::<Index>(), select(LEAVES)).prop_map(move |(at, kind, which, queue)| {
        let app = format!("app{}", which.index(apps) + 1);
        let node = format!("node{}", which.index(3) + 1);
        let mut event = match kind {
            0 => json!({ "kill": app }),
            1 => json!({ "move": app, "to": queue }),
            2 => json!({ "release": app, "count": 2 }),
            3 => json!({ "increase": app, "memory": 4096 }),
            4 => json!({ "decrease": app, "memory": 1024 }),
            5 => json!({ "unhealthy": node }),
            6 => json!({ "relabel": node, "label": "ssd" }),
            7 => json!({ "resize": node, "memory": 16384, "vcores": 16, "resources": extra.each_resource(8) }),
            8 => json!({ "add_nodes": { "memory": 6144, "vcores": 4 } }),
            _ => json!({ "refresh": "new" }),
        };
        event["at"] = at.into();
        event
    })
}

#[derive(Clone, Debug)]
struct Cluster {
    release: Release,
    old: String,
    new: String,
    scenario: String,
}

prop_compose! {
    fn cluster_with(extra: Extra)(submissions in prop::collection::vec(submission(extra), 1..10))(
        events in prop::collection::vec(event(submissions.len(), extra), 0..4),
        submissions in Just(submissions),
        bookings in [booking("bob"), booking("eve")],
        configs in [subsequence(SETTINGS, 0..10), subsequence(SETTINGS, 0..10)],
        tenants in [tenants(), tenants()],
        site in subsequence(SITE, 0..=SITE.len()),
        selectors in select(SELECTORS),
        pause in select(PAUSES),
        nodes in 3..9,
        ssd in prop::option::of(any::<bool>()),
        release in select(extra.releases()),
    ) -> Cluster {
        let mut set: Value = site.into_iter().chain(selectors.iter().copied()).collect();
        let asynchronous = "yarn.scheduler.capacity.schedule-asynchronously";
        set[format!("{asynchronous}.enable")] = pause.is_some().into();
        if let Some(pause) = pause {
            set[format!("{asynchronous}.scheduling-interval-ms")] = pause.into();
        }
        let mut all = [submissions, events].concat();
        if extra == Extra::Bookings {
            set["yarn.resourcemanager.reservation-system.enable"] = "true".into();
            all.splice(0..0, bookings);
        } else if !extra.resources().is_empty() {
            set["yarn.resource-types"] = extra.resources().join(",").into();
        }
        let scenario = json!({
            "config": "old",
            "set": set,
            "labels": [{ "name": "ssd", "exclusive": ssd != Some(false) }],
            "nodes": [
                { "count": nodes, "memory": 8192, "vcores": 6, "resources": extra.each_resource(4) },
                { "count": 2, "memory": 12288, "vcores": 8, "label": ssd.map_or("", |_| "ssd") },
            ],
            "events": all,
        });
        let files = configs.map(|own| xml(&[TREE, &extra.settings(), &own].concat()));
        let [old, new] = if extra == Extra::Tenants { tenants } else { files };
        Cluster { release, old, new, scenario: scenario.to_string() }
    }
}

fn cluster() -> impl Strategy<Value = Cluster> {
    select(EXTRAS).prop_flat_map(cluster_with)
}

impl Cluster {
    fn with_setup<T>(&self, read: impl FnOnce(Setup) -> T) -> T {
        let directory = Directory::with(&[("old", &self.old), ("new", &self.new), ("scenario.json", &self.scenario)]);
        let path = directory.file("scenario.json");
        let flags = input::Options::default();
        let source = ClusterSource::new(path.as_ref(), &flags, &mut std::io::empty()).unwrap();
        let input = source.input().unwrap();
        let loaded = queues::load(&input.settings, self.release).unwrap();
        let workload = source.workload(&input, &[]).unwrap();
        assert!(loaded.refusals.is_empty(), "{:?}", loaded.refusals);
        read(source.script(&input, loaded.accepted().unwrap(), &workload).unwrap().setup())
    }
}

/// Plays to the end, and gives the whole JSON result. `look` sees the engine after each second that is played.
fn finish(mut engine: Engine, mut look: impl FnMut(&Engine)) -> String {
    let last = engine.play_watched(Some(LAST), &mut |engine, _| {
        look(engine);
        Ok(())
    });
    let allocations = Some(engine.take_allocations());
    let played = Played {
        name: String::new(),
        engine,
        allocations,
        usage: Default::default(),
        history: Default::default(),
        first_nodes: None,
        doubt: None,
        last: last.ok(),
    };
    json::document(&played, None, None)
}

const USUAL: Options =
    Options { keeps_allocations: true, keeps_decisions: false, keeps_refusals: false, plays_every_heartbeat: false };

/// The properties below would hold just as well of clusters in which these never came about.
#[test]
fn each_extra_comes_into_play() {
    type Sign = fn(EngineView) -> bool;
    let signs: [(Extra, Sign); 6] = [
        (Extra::Resources(1), |engine| engine.allocations().iter().any(|one| one.size[2] > 0)),
        (Extra::Resources(2), |engine| engine.allocations().iter().any(|one| one.size[3] > 0)),
        (Extra::ManagedParent, |engine| runs_in(engine, |path| path == "root.extra.eve")),
        (Extra::FlexibleParent, |engine| runs_in(engine, |path| path == "root.extra.team.bob")),
        (Extra::Bookings, |engine| runs_in(engine, |path| path.starts_with("root.extra.of-"))),
        (Extra::Tenants, |engine| {
            let is_held =
                |app| engine.why_at_a_glance(app).is_some_and(|why| why.reason() == Reason::MaxRunningAppsPerUser);
            engine.app_ids().any(is_held)
        }),
    ];
    let mut runner = TestRunner::deterministic();
    for (extra, shows) in signs {
        let mut has_shown = false;
        for _ in 0..60 {
            let cluster = cluster_with(extra).new_tree(&mut runner).unwrap().current();
            cluster.with_setup(|setup| finish(Engine::new(setup, USUAL), |engine| has_shown |= shows(engine.view())));
            if has_shown {
                break;
            }
        }
        assert!(has_shown, "{extra:?}");
    }
}

#[test]
fn effort_repeats_and_counts_rounds_that_choose_nothing() {
    let effort = |preempts: bool| {
        let scenario = json!({
            "config": "old",
            "set": { SITE[0].0: preempts },
            "nodes": { "count": 4, "memory": 8192 },
            "events": { "submit": { "queue": "etl", "containers": { "count": 40, "duration": 20 } } },
        });
        let old = common::two_queues(&[]);
        let cluster = Cluster { release: Release::default(), old, new: String::new(), scenario: scenario.to_string() };
        cluster.with_setup(|setup| {
            let mut engine = Engine::new(setup, USUAL);
            engine.play(None).unwrap();
            assert!(engine.view().apps().all(|app| app.preemptions == 0));
            engine.view().effort()
        })
    };
    assert_eq!(effort(true), effort(true));
    assert!(effort(true) > effort(false) && effort(false) > 0);
}

fn runs_in(engine: EngineView, is_wanted: fn(&str) -> bool) -> bool {
    engine.apps().any(|app| app.running() > 0 && is_wanted(engine.queue(app.queue).path))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(300, |cases| cases.parse().unwrap()),
        failure_persistence: None,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_node_is_overcommitted_and_use_adds_up(cluster in cluster()) {
        // Lazy preemption kills no container of the queue that it serves, and Hadoop then overfills the node.
        let may_overfill = cluster.scenario.contains("lazy-preemption");
        let audit = |engine: &Engine| {
            assert_eq!(engine.overcommitted_node().filter(|_| !may_overfill), None);
            assert_eq!(engine.audit(), Ok(()));
        };
        cluster.with_setup(|setup| finish(Engine::new(setup, USUAL), audit));
    }

    #[test]
    fn a_copy_on_another_thread_comes_to_the_same_end(cluster in cluster(), second in 0..LAST) {
        let [whole, copied] = cluster.with_setup(|setup| {
            let options = Options { keeps_decisions: true, keeps_refusals: true, ..USUAL };
            let mut begun = Engine::new(setup, options);
            begun.play(Some(second)).unwrap();
            let copy = begun.clone();
            std::thread::scope(|scope| {
                let copied = scope.spawn(move || finish(copy, |_| {}));
                [finish(Engine::new(setup, options), |_| {}), copied.join().unwrap()]
            })
        });
        prop_assert_eq!(whole, copied);
    }

    #[test]
    fn skipping_idle_heartbeats_changes_nothing(cluster in cluster()) {
        let every = Options { plays_every_heartbeat: true, ..USUAL };
        let [skipping, whole] =
            cluster.with_setup(|setup| [USUAL, every].map(|options| finish(Engine::new(setup, options), |_| {})));
        prop_assert_eq!(skipping, whole);
    }
}
