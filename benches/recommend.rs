//! Times `capsched recommend` on a week of work against one run of that week, and the engine against Hadoop's scheduler.
//!
//! `cargo bench --bench recommend [-- search|engine|hadoop]`. The last needs what `conformance/hadoop-ref` needs.

#![allow(clippy::print_stdout, clippy::unwrap_used, reason = "a benchmark reports, and may panic")]

mod common;
#[path = "common/week.rs"]
mod week;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use common::{median, xml};
use serde_json::Value;
use wait4::Wait4;

const MOST_TIMES: f64 = 30.0;
const MOST_MEGABYTES: u64 = 1024;
const PREEMPTION: &str = "yarn.resourcemanager.scheduler.monitor.enable";

/// The hour and a half that Hadoop plays: from 13:00 on the fourth day. The cluster fills from empty, and preempts.
const SLICE: std::ops::Range<u32> = 3 * week::DAY + 46_800..3 * week::DAY + 52_200;

fn write(name: &str, scenario: &Value) -> PathBuf {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("week");
    std::fs::create_dir_all(&directory).unwrap();
    std::fs::write(directory.join("capacity-scheduler.xml"), week::config()).unwrap();
    std::fs::write(directory.join(name), scenario.to_string()).unwrap();
    directory.join(name)
}

/// One whole process.
struct Timed {
    seconds: f64,
    processor_seconds: f64,
    megabytes: u64,
    output: String,
}

/// `recommend` exits with 1 where it keeps not every promise, which its report shows.
fn time(command: &str, scenario: &Path, flags: &[&str]) -> Timed {
    let report = scenario.with_extension(format!("{command}.out"));
    let mut process = common::capsched();
    process.arg(command).arg(scenario).args(flags).stdout(File::create(&report).unwrap());
    let start = Instant::now();
    let ended = process.spawn().unwrap().wait4().unwrap();
    let seconds = start.elapsed().as_secs_f64();
    assert!(ended.status.success() || command == "recommend" && ended.status.code() == Some(1));
    Timed {
        seconds,
        processor_seconds: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        megabytes: ended.rusage.maxrss >> 20,
        output: std::fs::read_to_string(report).unwrap(),
    }
}

/// The median seconds on the clock and in the processor.
fn medians(runs: &[Timed]) -> [f64; 2] {
    let figures: [fn(&Timed) -> f64; 2] = [|run| run.seconds, |run| run.processor_seconds];
    figures.map(|figure| median(runs.iter().map(figure).collect()))
}

fn plain_runs(scenario: &Path, flags: &[&str], count: usize) -> Vec<Timed> {
    (0..count).map(|_| time("simulate", scenario, flags)).collect()
}

/// Plain runs come before and after each search, since a shared machine's speed changes from one minute to the next.
fn search() {
    let mut scenario = week::scenario();
    let plain = write("scenario.json", &scenario);
    scenario["expect"] = week::promises();
    for (name, path) in [("five promises", write("promises.json", &scenario)), ("no goal", plain.clone())] {
        let mut runs = plain_runs(&plain, &[], 2);
        let search = time("recommend", &path, &["--format", "json"]);
        runs.extend(plain_runs(&plain, &[], 3));
        let [clock, processor] = medians(&runs);
        let times = search.seconds / clock;
        let answer: Value = serde_json::from_str(&search.output).unwrap();
        println!(
            "{name:<15}{:.1} s against {clock:.2} s: {times:.1} times as long ({:.1} in the processor), in {} MB; {} the \
             target of {MOST_TIMES} times and {MOST_MEGABYTES} MB. Met: {}, with {} keys",
            search.seconds,
            search.processor_seconds / processor,
            search.megabytes,
            if times <= MOST_TIMES && search.megabytes <= MOST_MEGABYTES { "within" } else { "OVER" },
            answer["met"],
            answer["set"].as_object().unwrap().len(),
        );
    }
}

fn engine() {
    let scenario = write("scenario.json", &week::scenario());
    let preempting = format!("--set={PREEMPTION}=true");
    for (name, flags) in [("plain", &[][..]), ("preempting", &[&*preempting]), ("asynchronous", &["--hadoop=3.5"])] {
        let runs = plain_runs(&scenario, flags, 5);
        let [clock, processor] = medians(&runs);
        println!("{name:<15}{clock:.2} s ({processor:.2} s in the processor), in {} MB", runs[0].megabytes);
    }
}

fn slice(range: std::ops::Range<u32>) -> Value {
    let mut scenario = week::scenario();
    scenario["events"].as_array_mut().unwrap().retain_mut(|event| {
        let at = event["at"].as_u64().unwrap() as u32;
        event["at"] = at.saturating_sub(range.start).into();
        range.contains(&at)
    });
    scenario["until"] = range.len().into();
    scenario
}

/// Only Hadoop's event handler is timed, and so not its rounds of preemption. A short slice warms its JIT first.
fn hadoop() {
    let warming = write("warming.json", &slice(SLICE.start..SLICE.start + 900));
    let mut scenario = slice(SLICE);
    let plain = write("slice.json", &scenario);
    scenario["set"][PREEMPTION] = "true".into();
    let times = |answer: &Value| -> Vec<[Value; 2]> {
        let apps = answer["apps"].as_array().unwrap();
        apps.iter().map(|app| [app["started_at"].clone(), app["finished_at"].clone()]).collect()
    };
    for (name, path) in [("plain", plain), ("preempting", write("preempting.json", &scenario))] {
        let mut runs = plain_runs(&path, &[], 20);
        let mut reference = Command::new("conformance/hadoop-ref");
        let answers = reference.args([&warming, &path]).env("REF_JAVA_OPTS", "-server").output().unwrap().stdout;
        runs.extend(plain_runs(&path, &[], 21));
        let answer: Value = serde_json::from_str(str::from_utf8(&answers).unwrap().lines().last().unwrap()).unwrap();
        let own: Value = serde_json::from_str(&time("simulate", &path, &["--format", "json"]).output).unwrap();
        assert!(times(&answer) == times(&own), "the two did not do the same work");
        let theirs = answer["seconds_in_scheduler"].as_f64().unwrap();
        let [ours, _] = medians(&runs);
        let preempted: u64 = own["apps"].as_array().unwrap().iter().filter_map(|app| app["preempted"].as_u64()).sum();
        println!(
            "{name:<15}{ours:.3} s for {} containers, {preempted} of them preempted; Hadoop's scheduler alone {theirs:.1} s: \
             {:.0} times as long",
            own["containers_allocated"],
            theirs / ours
        );
    }
}

fn main() {
    common::run(&[("search", search), ("engine", engine), ("hadoop", hadoop)]);
}
