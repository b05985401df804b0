//! Times the whole `capsched simulate` process, beside the real scheduler and beside itself at other sizes.
//!
//! `cargo bench --bench simulate [-- hadoop|large|growth]`. The first needs what `conformance/hadoop-ref` needs.

#![allow(clippy::print_stdout, clippy::unwrap_used, reason = "a benchmark reports, and may panic")]

mod common;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use common::median;
use serde_json::{Value, json};
use wait4::Wait4;

/// Hadoop's first runs only warm its JIT.
const WARMING: usize = 2;
const ROUNDS: usize = 5;

/// Three users in each leaf. Applications arrive evenly, and ask for more than the nodes can run at once.
#[derive(Clone, Copy)]
struct Load {
    name: &'static str,
    nodes: usize,
    parents: usize,
    leaves_each: usize,
    apps: usize,
    containers_each: usize,
    /// The seconds over which applications arrive.
    arrivals: usize,
    /// A container runs from this many seconds to three times as many.
    shortest: usize,
    until: usize,
    preempts: bool,
    /// Vcores count too, and with `gpus` on each node so do those.
    is_dominant: bool,
    gpus: usize,
}

const EVERYDAY: Load = Load {
    name: "everyday",
    nodes: 200,
    parents: 10,
    leaves_each: 10,
    apps: 500,
    containers_each: 100,
    arrivals: 300,
    shortest: 20,
    until: 900,
    preempts: false,
    is_dominant: false,
    gpus: 0,
};

const LARGE: Load = Load {
    name: "large",
    nodes: 10_000,
    parents: 40,
    leaves_each: 25,
    apps: 10_000,
    containers_each: 200,
    arrivals: 2400,
    shortest: 120,
    until: 3600,
    preempts: false,
    is_dominant: false,
    gpus: 0,
};

impl Load {
    fn config(self) -> String {
        let names = |prefix: &str, count| (0..count).map(|n| format!("{prefix}{n}")).collect::<Vec<_>>().join(",");
        let mut settings = vec![
            ("root.queues".to_owned(), names("p", self.parents)),
            ("maximum-applications".into(), "100000".into()),
        ];
        if self.is_dominant {
            let class = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator";
            settings.push(("resource-calculator".into(), class.into()));
        }
        for parent in 0..self.parents {
            settings.push((format!("root.p{parent}.capacity"), (100.0 / self.parents as f64).to_string()));
            settings.push((format!("root.p{parent}.queues"), names(&format!("q{parent}_"), self.leaves_each)));
            for leaf in 0..self.leaves_each {
                let own = [
                    ("capacity", 100.0 / self.leaves_each as f64),
                    ("user-limit-factor", 4.0),
                    ("minimum-user-limit-percent", 25.0),
                ];
                settings.extend(
                    own.map(|(key, value)| (format!("root.p{parent}.q{parent}_{leaf}.{key}"), value.to_string())),
                );
            }
        }
        common::xml(&settings)
    }

    fn submission(self, app: usize) -> Value {
        // Steps that share no factor with the counts spread neighbours over queues, users and durations.
        let leaf = app * 37 % (self.parents * self.leaves_each);
        let duration = self.shortest + app * 13 % (2 * self.shortest + 1);
        json!({ "at": app * self.arrivals / self.apps, "submit": {
            "name": format!("app{app}"),
            "user": format!("user{leaf}_{}", app % 3),
            "queue": format!("q{}_{}", leaf / self.leaves_each, leaf % self.leaves_each),
            "containers": [{ "count": self.containers_each, "memory": 2048 << (app % 7 / 4), "duration": duration }],
        }})
    }

    fn write(self) -> PathBuf {
        let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join(self.name);
        let mut scenario = json!({
            "set": { "yarn.resourcemanager.scheduler.monitor.enable": self.preempts.to_string() },
            "nodes": [{ "count": self.nodes, "memory": if self.nodes > 200 { 49152 } else { 65536 }, "vcores": 32 }],
            "events": (0..self.apps).map(|app| self.submission(app)).collect::<Vec<_>>(),
            "until": self.until,
        });
        if self.gpus > 0 {
            scenario["set"]["yarn.resource-types"] = "gpu".into();
            scenario["nodes"][0]["resources"] = json!({ "gpu": self.gpus });
        }
        std::fs::create_dir_all(&directory).unwrap();
        std::fs::write(directory.join("capacity-scheduler.xml"), self.config()).unwrap();
        std::fs::write(directory.join("scenario.json"), scenario.to_string()).unwrap();
        directory.join("scenario.json")
    }
}

fn simulate(scenario: &Path) -> Command {
    let mut command = common::capsched();
    command.arg("simulate").arg(scenario);
    command
}

/// The median seconds that the text report takes, and its line for the table.
fn time(load: Load, scenario: &Path, runs: usize) -> (f64, String) {
    let report = scenario.with_file_name("report.txt");
    let mut peak = 0;
    let mut run = || {
        let output = File::create(&report).unwrap();
        let start = Instant::now();
        let ended = simulate(scenario).env("COLUMNS", "250").stdout(output).spawn().unwrap().wait4().unwrap();
        assert!(ended.status.success());
        peak = peak.max(ended.rusage.maxrss >> 20);
        start.elapsed().as_secs_f64()
    };
    let seconds = median((0..runs).map(|_| run()).collect());
    let text = std::fs::read_to_string(report).unwrap();
    let (_, work) = text.lines().next().unwrap().split_once("played for ").unwrap();
    (seconds, format!("{:<18}{seconds:>7.3} s{peak:>5} MB  {work}", load.name))
}

fn measure(load: Load, runs: usize) -> f64 {
    let (seconds, line) = time(load, &load.write(), runs);
    println!("{line}");
    seconds
}

fn everyday() {
    let dominant = Load { name: "dominant", is_dominant: true, ..EVERYDAY };
    for load in [EVERYDAY, dominant, Load { name: "gpus", gpus: 4, ..dominant }] {
        beside_hadoop(load);
    }
}

/// The two take turns, since a shared machine's speed changes from one minute to the next.
fn beside_hadoop(load: Load) {
    let scenario = load.write();
    let mut reference = Command::new("conformance/hadoop-ref");
    reference.args([&scenario; WARMING + ROUNDS]).env("REF_JAVA_OPTS", "-server").stdout(Stdio::piped());
    let mut hadoop = reference.spawn().unwrap();
    let answers = BufReader::new(hadoop.stdout.take().unwrap()).lines();
    let id = hadoop.id().to_string();
    let signal = |name| Command::new("sh").args(["-c", r#"kill -s "$0" "$1""#, name, &id]).status().unwrap();
    let ends = |answer: &Value| -> Vec<Value> {
        answer["apps"].as_array().unwrap().iter().map(|app| app["finished_at"].clone()).collect()
    };
    let own = simulate(&scenario).args(["--format", "json"]).output().unwrap().stdout;
    let own = ends(&serde_json::from_slice(&own).unwrap());
    let mut theirs = Vec::new();
    let mut ours = Vec::new();
    for answer in answers.skip(WARMING) {
        // Hadoop is setting up its next run, which it does not time.
        signal("STOP");
        ours.push(time(load, &scenario, 41).0);
        signal("CONT");
        let answer: Value = serde_json::from_str(&answer.unwrap()).unwrap();
        assert!(ends(&answer) == own, "the two did not do the same work");
        theirs.push(answer["seconds_in_scheduler"].as_f64().unwrap());
    }
    assert!(hadoop.wait().unwrap().success());
    let ratios: Vec<f64> = theirs.iter().zip(&ours).map(|(theirs, ours)| (theirs / ours).round()).collect();
    let name = load.name;
    let [theirs, ours] = [theirs, ours].map(median);
    println!(
        "{name:<18}{ours:>7.3} s; Hadoop's scheduler alone {theirs:.2} s: {:.0} times as long {ratios:?}",
        theirs / ours
    );
}

fn large() {
    measure(LARGE, 3);
    measure(Load { name: "large-preempting", preempts: true, ..LARGE }, 1);
    measure(Load { name: "large-dominant", is_dominant: true, ..LARGE }, 1);
}

/// The same cluster, as busy for a tenth of the time.
fn growth() {
    let long =
        Load { name: "long", nodes: 1000, parents: 10, leaves_each: 10, arrivals: 24_000, until: 36_000, ..LARGE };
    let short =
        Load { name: "short", apps: long.apps / 10, arrivals: long.arrivals / 10, until: long.until / 10, ..long };
    let [short, long] = [(short, 21), (long, 5)].map(|(load, runs)| measure(load, runs));
    println!("Ten times the containers take {:.1} times as long", long / short);
}

fn main() {
    common::run(&[("hadoop", everyday), ("large", large), ("growth", growth)]);
}
