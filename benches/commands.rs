//! Times `check`, `show`, `diff` and `plan`, each beside its baseline.
//!
//! `cargo bench --bench commands [-- growth|everyday|large|repository|sweep]`. The second and third need what
//! `conformance/hadoop-ref` needs.

#![allow(clippy::print_stdout, clippy::unwrap_used, reason = "a benchmark reports, and may panic")]

mod common;

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use common::median;
use quick_xml::events::Event;
use serde_json::{Value, json};
use wait4::Wait4;

const EVERYDAY: &str = "fixtures/analytics/capacity-scheduler.xml";
const REFRESHES: usize = 12;
const ROUNDS: usize = 5;

/// Ten children to a parent. `shift` points move from the second child of root to the first.
fn tree(levels: u32, shift: i32) -> PathBuf {
    fn below(path: &str, levels: u32, shift: i32, all: &mut Vec<(String, String)>) {
        let own = path.rsplit('.').next().unwrap().replace("root", "q");
        let names: Vec<String> = (0..10).map(|number| format!("{own}{number}")).collect();
        all.push((format!("{path}.queues"), names.join(",")));
        for (name, shift) in names.iter().zip([shift, -shift].into_iter().chain([0; 8])) {
            all.push((format!("{path}.{name}.capacity"), (10 + shift).to_string()));
            all.push((format!("{path}.{name}.maximum-capacity"), "100".to_owned()));
            if levels > 1 {
                below(&format!("{path}.{name}"), levels - 1, 0, all);
            }
        }
    }
    let mut all = vec![("maximum-applications".to_owned(), "1000000".to_owned())];
    below("root", levels, shift, &mut all);
    write(&format!("tree-{levels}-{shift}/capacity-scheduler.xml"), &common::xml(&all))
}

fn write(name: &str, text: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text).unwrap();
    path
}

fn seconds(runs: usize, mut work: impl FnMut()) -> f64 {
    let mut once = || {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    median((0..runs).map(|_| once()).collect())
}

/// The whole process: its median seconds, and its peak memory in MB.
fn process(runs: usize, name: &str, paths: &[&Path], threads: &str) -> (f64, f64) {
    let mut command = common::capsched();
    let mut peak = 0;
    command.arg(name).args(paths).env("RAYON_NUM_THREADS", threads).stdout(Stdio::null()).stderr(Stdio::null());
    // Cargo adds directories that the loader would search for each library.
    command.env_remove("LD_LIBRARY_PATH");
    let time = seconds(runs, || {
        let ended = command.spawn().unwrap().wait4().unwrap();
        assert!(ended.status.code().is_some_and(|code| code < 2));
        peak = peak.max(ended.rusage.maxrss);
    });
    (time, peak as f64 / f64::from(1 << 20))
}

fn hadoop(file: &Path) -> Value {
    let output = Command::new("conformance/hadoop-ref").arg(file).env("REF_JAVA_OPTS", "-server").output().unwrap();
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(answer["loaded"], true);
    answer
}

fn everyday() {
    let old = Path::new(EVERYDAY);
    let new = write("everyday.xml", &std::fs::read_to_string(old).unwrap().replacen(">30<", ">35<", 1));
    let start = seconds(3, || _ = hadoop(old));
    for (name, paths) in [("--version", &[][..]), ("check", &[old]), ("show", &[old]), ("plan", &[old, &new])] {
        let (time, _) = process(101, name, paths, "");
        println!(
            "{name}, everyday: {:.1} ms; Hadoop starts in {start:.1} s, {:.0} times that",
            time * 1e3,
            start / time
        );
    }
}

fn large() {
    let file = tree(3, 0);
    let events: Vec<Value> = (0..REFRESHES).map(|at| json!({ "at": at, "refresh": file })).collect();
    let scenario = json!({ "config": file, "nodes": [{ "count": 10 }], "events": events, "until": REFRESHES });
    let scenario = write("refreshes.json", &scenario.to_string());
    // They take turns, since a shared machine's speed changes from one second to the next.
    let round = |_| {
        let answer = hadoop(&scenario);
        let warm = answer["requests"].as_array().unwrap().iter().skip(REFRESHES / 2);
        let refresh = median(warm.map(|request| request["seconds"].as_f64().unwrap()).collect());
        (refresh, process(301, "check", &[&file], "").0)
    };
    let (refreshes, checks): (Vec<f64>, Vec<f64>) = (0..ROUNDS).map(round).unzip();
    let ratios: Vec<f64> = refreshes.iter().zip(&checks).map(|(refresh, check)| (refresh / check).round()).collect();
    let [refresh, time] = [refreshes, checks].map(median);
    println!(
        "check, 1,111 queues: {:.1} ms; a warm refresh takes {refresh:.2} s, {:.0} times that {ratios:?}",
        time * 1e3,
        refresh / time
    );
    let scan = seconds(31, || {
        let text = std::fs::read_to_string(&file).unwrap();
        let mut reader = quick_xml::Reader::from_str(&text);
        while black_box(reader.read_event().unwrap()) != Event::Eof {}
    });
    let own = seconds(31, || _ = black_box(capsched::check(&file, capsched::Release::default()).unwrap()));
    println!("in process: {:.1} ms, {:.0} times a bare scan's {:.2} ms", own * 1e3, own / scan, scan * 1e3);
}

fn growth() {
    for (name, sides) in [("check", 1), ("show", 1), ("diff", 2), ("plan", 2)] {
        // They take turns, so that a busy spell of the machine slows both.
        let round = |_| {
            [(3, 5), (4, 1)]
                .map(|(levels, runs)| process(runs, name, &[&*tree(levels, 0), &tree(levels, 2)][..sides], ""))
        };
        let rounds: Vec<_> = (0..9).map(round).collect();
        let of = |figure: fn(&[(f64, f64); 2]) -> f64| median(rounds.iter().map(figure).collect());
        let time = of(|[small, large]| large.0 / small.0);
        let memory = of(|[small, large]| large.1 / small.1);
        println!(
            "{name}, 11,111 queues: {:.2} s; {time:.1} times the time of 1,111, {memory:.1} times the memory",
            of(|[_, large]| large.0)
        );
    }
}

fn repository() {
    let text = std::fs::read_to_string(EVERYDAY).unwrap();
    let files: Vec<_> =
        (0..1000).map(|number| write(&format!("many/{number}/capacity-scheduler.xml"), &text)).collect();
    let [all, one] = ["", "1"].map(|threads| process(5, "check", &[files[0].ancestors().nth(2).unwrap()], threads).0);
    println!("check, 1,000 configs: {all:.2} s on all cores, {one:.2} s on one");
}

/// `plan --since` in a repository of 500 declared clusters, of which one has changed.
fn sweep() {
    let text = std::fs::read_to_string(tree(1, 0)).unwrap();
    let edited = std::fs::read_to_string(tree(1, 2)).unwrap();
    let sections: String = (0..500).map(|number| format!("[[cluster]]\npath = '{number}'\n")).collect();
    let top = write("sweep/capsched.toml", &sections).with_file_name("");
    for number in 0..500 {
        write(&format!("sweep/{number}/capacity-scheduler.xml"), &text);
    }
    for command in
        ["init -q", "add .", "-c user.name=bench -c user.email=bench@example.com commit -qm all --allow-empty"]
    {
        assert!(Command::new("git").current_dir(&top).args(command.split(' ')).status().unwrap().success());
    }
    write("sweep/0/capacity-scheduler.xml", &edited);
    let plan = ("plan", &["--since=HEAD".as_ref(), &*top][..]);
    let check = ("check", &[&*top][..]);
    let [plan, check] = [plan, check].map(|(name, arguments)| process(9, name, arguments, "").0);
    println!("plan --since, 1 cluster of 500: {plan:.2} s, {:.1} times a check of them all", plan / check);
}

fn main() {
    // A child's peak memory counts from this process's, so growth comes while that is still small.
    common::run(&[
        ("growth", growth),
        ("everyday", everyday),
        ("large", large),
        ("repository", repository),
        ("sweep", sweep),
    ]);
}
